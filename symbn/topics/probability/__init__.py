"""Probabilities, odds, information and the most probable assignment."""
