"""The working: by equations, paths and conditioning, by the filter, and across worlds."""
