"""Marks a person's chain of equations."""
