"""Expressions and their values, the records of working, and the replay that checks them."""
