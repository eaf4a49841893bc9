"""Asking: the one path from a question to its answer."""
