"""Strategies for property tests with hypothesis. All numbers are exact, and examples shrink.

A random table holds no independence, so a test of "if these hold, then that does" would pass
without testing anything. `planted` draws only tables in which the premises do hold.

>>> from hypothesis import find
>>> example = find(planted(["X _|_ Y", "X _|_ W"]), lambda joint: not holds(joint, "X _|_ Y, W"))
>>> holds(example, "X _|_ Y")
True
"""

from symbn.testing.planting import holds, planted
from symbn.testing.strategies import (
    gaussian_networks,
    graphs,
    joints,
    markov_networks,
    networks,
    statements,
    undirected_graphs,
)

__all__ = [
    "gaussian_networks",
    "graphs",
    "holds",
    "joints",
    "markov_networks",
    "networks",
    "planted",
    "statements",
    "undirected_graphs",
]
