"""Verdicts on answers and working, their diagnosis, and the marks of a class."""
