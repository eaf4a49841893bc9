"""Marks a class: from a sheet and a table of answers to marks, feedback and a summary."""
