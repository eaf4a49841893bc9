"""Causes: back doors and instruments, identification, counterfactuals and bounds."""
