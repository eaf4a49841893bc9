"""Probability notation as an immutable tree."""
