"""Variants of a sheet: their numbers, their choices, and the files that are handed out."""
