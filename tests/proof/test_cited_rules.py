"""The cited rules on exact random tables. Only their text comes from symbn."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import pytest

from symbn.proof.kernel.cited import RULES

PLACES = range(4)


def scattered(rng):
    """A few worlds with small weights, among which independences are common by coincidence."""
    worlds = list(product(*(range(rng.choice((2, 2, 2, 3))) for _ in PLACES)))
    return {w: rng.choice((1, 1, 1, 2)) for w in rng.sample(worlds, rng.choice((3, 4, 4, 4, 5, 6)))}


def of_hidden_sources(rng):
    """Each variable is some function of some independent sources."""
    sources = [[rng.randint(1, 3) for _ in range(2)] for _ in range(rng.choice((2, 3, 3)))]
    heeded = [rng.sample(range(len(sources)), rng.randint(1, 2)) for _ in PLACES]
    functions = [{key: rng.randrange(3) for key in product((0, 1), repeat=len(h))} for h in heeded]
    weights = Counter()
    for draw in product((0, 1), repeat=len(sources)):
        keys = (tuple(draw[n] for n in own) for own in heeded)
        world = tuple(f[key] for f, key in zip(functions, keys, strict=True))
        weights[world] += math.prod(own[n] for own, n in zip(sources, draw, strict=True))
    return weights


def of_a_network(rng):
    """Entries come from so few values that rows repeat, and parities arise."""
    values = [Fraction(n, 12) for n in rng.choice([(0, 12), (3, 9), (0, 6, 12), (2, 5, 8, 11)])]
    weights = {(): Fraction(1)}
    for place in PLACES:
        parents = [n for n in range(place) if rng.random() < 0.6]
        entries = values if parents else [Fraction(1, 2), Fraction(1, 2), Fraction(1, 3)]
        rows = {key: rng.choice(entries) for key in product((0, 1), repeat=len(parents))}
        weights = {
            (*world, state): p * abs(state - rows[tuple(world[n] for n in parents)])
            for world, p in weights.items()
            for state in (0, 1)
        }
    return {world: p for world, p in weights.items() if p}


def of_parities(rng):
    """Each variable shows one or two parities of some coins."""
    masks = [rng.sample(range(1, 8), rng.choice((1, 1, 2))) for _ in PLACES]
    biases = [rng.choice((1, 1, 2)) for _ in range(3)]
    weights = Counter()
    for coins in range(8):
        world = tuple(tuple((coins & mask).bit_count() % 2 for mask in own) for own in masks)
        weights[world] += math.prod(bias for n, bias in enumerate(biases) if coins >> n & 1)
    return weights


class Table:
    def __init__(self, weights):
        total = sum(weights.values())
        self.worlds = {world: Fraction(weight, total) for world, weight in weights.items()}
        self.margin, self.holds = cache(self._margin), cache(self._holds)

    def _margin(self, places):
        sums = Counter()
        for world, p in self.worlds.items():
            sums[tuple(world[n] for n in places)] += p
        return sums

    def _holds(self, x, y, z):
        """P(x | y, z) = P(x | z), wherever P(y, z) is not 0."""
        xyz, xz, yz, zs = map(self.margin, (x + y + z, x + z, y + z, z))
        return all(
            xyz[a + b] / p == xz[a + b[len(y) :]] / zs[b[len(y) :]]
            for b, p in yz.items()
            for a in self.margin(x)
        )

    def satisfies(self, pattern, roles):
        x, y, z = (tuple(sorted(roles[letter] for letter in letters)) for letters in pattern)
        return self.holds(min(x, y), max(x, y), z)

    def is_entangled(self):
        """Whether each variable depends on the other three, and so none is constant."""
        return not any(self.holds((n,), tuple(m for m in PLACES if m != n), ()) for n in PLACES)


@cache
def cases():
    """Tables in which no variable is idle, with each way to cast the letters."""
    rng = random.Random(0)
    makers = (
        [scattered] * 300 + [of_hidden_sources] * 100 + [of_a_network] * 200 + [of_parities] * 200
    )
    tables = filter(Table.is_entangled, (Table(make(rng)) for make in makers))
    castings = [dict(zip("ABCD", order, strict=True)) for order in permutations(PLACES)]
    return list(product(tables, castings))


def satisfying(premises):
    return (case for case in cases() if all(case[0].satisfies(p, case[1]) for p in premises))


def is_refuted(premises, conclusion):
    return any(not table.satisfies(conclusion, roles) for table, roles in satisfying(premises))


@pytest.mark.parametrize("name", RULES)
def test_the_rule_holds_in_tables_with_real_dependences(name):
    *premises, conclusion = RULES[name]
    assert len({table for table, _ in satisfying(premises)}) >= 10
    assert not is_refuted(premises, conclusion)


@pytest.mark.parametrize("name", RULES)
def test_a_falsified_rule_is_refuted(name):
    """Some premises are needed only in tables too rare to be drawn, so one may go unnoticed."""
    *premises, conclusion = RULES[name]
    assert sum(is_refuted(fewer, conclusion) for fewer in combinations(premises, 3)) >= 3
