"""Derivations by the methods of a first course."""
