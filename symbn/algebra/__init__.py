"""Exact numbers, polynomials and logarithms, with sympy values at the surface."""
