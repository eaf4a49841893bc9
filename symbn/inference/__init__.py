"""Exact inference: plans, factors, evidence, and the value of each kind of expression."""
