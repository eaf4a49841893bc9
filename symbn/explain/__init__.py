"""Derivations of numbers and closed forms, and the replay that checks them."""
