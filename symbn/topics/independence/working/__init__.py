"""The working behind answers about independence and graphs."""
