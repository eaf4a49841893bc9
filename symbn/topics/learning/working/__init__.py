"""The working behind what was learned, as records."""
