"""Independence by brute force, in Python's own fractions."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

from symbn.model.joint import Joint


def worlds_of(model):
    """Pairs of a world, which maps names to states, and its probability."""
    names = [variable.name for variable in model.variables]
    if isinstance(model, Joint):
        pairs = model.worlds.items()
        return [(dict(zip(names, states, strict=True)), Fraction(p.p, p.q)) for states, p in pairs]

    def entry(table, world):
        value = table.values[tuple(v.index(world[v.name]) for v in table.family)]
        return Fraction(value.p, value.q)

    combinations = product(*(variable.states for variable in model.variables))
    worlds = [dict(zip(names, states, strict=True)) for states in combinations]
    return [(w, math.prod(entry(t, w) for t in model.tables.values())) for w in worlds]


def independent_in(worlds, statement):
    """By the lecture's first definition: P(x | y, z) = P(x | z), or P(y, z) = 0."""
    xyz, yz, xz, zs = Counter(), Counter(), Counter(), Counter()
    sets = statement.left, statement.right, statement.given
    for world, p in worlds:
        x, y, z = (tuple(world[name] for name in names) for names in sets)
        for totals, key in (xyz, (x, y, z)), (yz, (y, z)), (xz, (x, z)), (zs, z):
            totals[key] += p
    return all(
        yz[y, z] == 0 or xyz[x, y, z] / yz[y, z] == xz[x, z] / zs[z]
        for x in {x for x, _ in xz}
        for y, z in yz
    )
