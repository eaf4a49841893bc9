"""Each axiom, for a table whose every entry is a symbol.

`gap` is the polynomial that vanishes where an independence holds. A conclusion's gap, times a
factor, is written as a combination of the premises' gaps, so it vanishes where they do.
"""

from itertools import product

import pytest
import sympy

WORLDS = list(product((0, 1), repeat=4))
RING, *ENTRIES = sympy.ring([f"p{n}" for n in range(len(WORLDS))], sympy.ZZ)


def p(world, names):
    places = ["xywz".index(name) for name in names]
    agrees = (all(own[place] == world[place] for place in places) for own in WORLDS)
    return sum(entry for entry, is_in in zip(ENTRIES, agrees, strict=True) if is_in)


def gap(world, x, y, z):
    return p(world, x + y + z) * p(world, z) - p(world, x + z) * p(world, y + z)


def varied(world, name):
    place = "xywz".index(name)
    return [(*world[:place], state, *world[place + 1 :]) for state in (0, 1)]


pytestmark = pytest.mark.parametrize("at", WORLDS)


def test_symmetry(at):
    assert gap(at, "y", "x", "z") == gap(at, "x", "y", "z") != 0


def test_decomposition(at):
    assert gap(at, "x", "y", "z") == sum(gap(own, "x", "yw", "z") for own in varied(at, "w"))


def test_weak_union(at):
    """Where P(z) is 0, so is every term of the conclusion."""
    by_decomposition = gap(at, "x", "y", "z")
    combination = p(at, "yz") * gap(at, "x", "yw", "z") - p(at, "ywz") * by_decomposition
    assert p(at, "z") * gap(at, "x", "w", "yz") == combination


def test_contraction(at):
    """Where P(y, z) is 0, so are both terms of the conclusion."""
    combination = p(at, "z") * gap(at, "x", "w", "yz") + p(at, "ywz") * gap(at, "x", "y", "z")
    assert p(at, "yz") * gap(at, "x", "yw", "z") == combination


def test_intersection(at):
    """This gives X ⊥ Y | Z, and contraction the rest. Only positivity keeps the factors from 0."""
    others = varied(at, "w")
    factors = [p(own, "ywz") for own in others]
    differences = [
        p(at, "yz") * gap(own, "x", "y", "wz") - p(own, "wz") * gap(own, "x", "w", "yz")
        for own in others
    ]
    combination = factors[1] * differences[0] + factors[0] * differences[1]
    assert factors[0] * factors[1] * gap(at, "x", "y", "z") == combination
