"""How well a graph fits complete data. A score is a product with one factor for each family.

With N(x, u) the counts of a family, N(u) those of its parents, and a⁽ⁿ⁾ = a (a + 1) … (a + n - 1):

- K2 and BDeu are P(data | graph) = Π α⁽ᴺ⁽ˣ˒ᵘ⁾⁾ / Π (rα)⁽ᴺ⁽ᵘ⁾⁾, for a variable of r states. K2 has
  α = 1. BDeu spreads an equivalent sample size evenly over each table.
- BIC is the logarithm of Π N(x, u)^N(x, u) / Π N(u)^N(u) / N^(k/2), for k free parameters.

So each family's factor is made of a few pieces that depend on the counts of one set of variables.
Floats compare two graphs where they are far apart. Otherwise equal pieces cancel, and the rest is
compared exactly.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from symbn.algebra.numbers import Value
from symbn.errors import Message, Option, QuestionError
from symbn.topics.learning.data import Array, Data, Families, sums_by
from symbn.topics.learning.products import Product, Rising

ScoreName: TypeAlias = Literal["bdeu", "k2", "bic"]
TITLES: Mapping[str, str] = {"bdeu": "BDeu", "k2": "K2", "bic": "BIC"}

Family: TypeAlias = tuple[int, int]
"""A variable's place among the columns, and its parents' places as the bits of an integer."""

# Of the size of the terms that are added. Floats err by about a millionth of this.
_MARGIN = 1e-9


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


@dataclass(frozen=True)
class Criterion:
    """The score, and a prior: P(graph) is proportional to the product of its edges' weights."""

    name: ScoreName = "bdeu"
    sample_size: fmpq = field(default_factory=lambda: fmpq(1))
    edge_weight: fmpq = field(default_factory=lambda: fmpq(1))
    edge_weights: Mapping[tuple[str, str], fmpq] = field(default_factory=dict)

    @property
    def has_prior(self) -> bool:
        return any(weight != 1 for weight in (self.edge_weight, *self.edge_weights.values()))

    def weight(self, parent: str, child: str) -> fmpq:
        return self.edge_weights.get((parent, child), self.edge_weight)

    def pseudocount(self, cells: int) -> fmpq:
        """α, for a table with so many entries."""
        return self.sample_size / cells if self.name == "bdeu" else fmpq(1)


class _Piece(NamedTuple):
    """Over the counts n of a set of variables: Π (top/bottom)⁽ⁿ⁾, or Π nⁿ if `top` is 0."""

    mask: int
    top: int = 0
    bottom: int = 1


class Scorer:
    def __init__(self, data: Data, criterion: Criterion) -> None:
        if criterion.name != "bic" and data.unit != 1:
            raise QuestionError(
                f"{TITLES[criterion.name]} is exact for whole counts only, and {data.source} has "
                "others." + Message(" Use ", Option("score", "bic"), ".")
            )
        self.data, self.criterion = data, criterion
        self._sizes = [variable.size for variable in data.variables]
        self._keys = lru_cache(maxsize=24)(self._make_keys)
        self._counts = cache(self._count)
        self._rough_piece = cache(self._estimate_piece)
        self._pieces = cache(self._make_pieces)
        self.rough = cache(self._estimate)
        """The logarithm of a family's factor, as a float."""
        largest = float(data.total + criterion.sample_size) + 1
        self.margin = _MARGIN * len(self._sizes) * largest * (10 + math.log(largest))
        """Rough sums that lie further apart than this are in the right order."""

    def cells(self, mask: int) -> int:
        return math.prod(self._sizes[place] for place in members(mask))

    def _make_keys(self, mask: int) -> tuple[Array, int]:
        """A number for each row that tells its states in these columns, and a bound on those."""
        if not mask:
            return np.zeros(len(self.data), dtype=np.intp), 1
        place = next(members(mask))
        keys, size = self._keys(mask ^ 1 << place)
        keys, size = keys * self._sizes[place] + self.data.codes[place], size * self._sizes[place]
        if size > 4 * len(keys):
            found, keys = np.unique(keys, return_inverse=True)
            size = len(found)
        return keys, size

    def _count(self, mask: int) -> list[tuple[int, int]]:
        """Each weight that a combination of states has, and how many have it."""
        keys, size = self._keys(mask)
        sums = sums_by(keys, self.data.weights, size)
        weights, times = np.unique(sums[sums > 0], return_counts=True)
        return list(zip(weights.tolist(), times.tolist(), strict=True))

    def _make_pieces(self, child: int, parents: int) -> tuple[_Piece, _Piece]:
        """Above the line, and below it."""
        if self.criterion.name == "bic":
            return _Piece(parents | 1 << child), _Piece(parents)
        each = self.criterion.pseudocount(self.cells(parents | 1 << child))
        row = each * self._sizes[child]
        return (
            _Piece(parents | 1 << child, int(each.p), int(each.q)),
            _Piece(parents, int(row.p), int(row.q)),
        )

    def _exact_piece(self, piece: _Piece) -> Product:
        counts, unit = self._counts(piece.mask), self.data.unit
        if not piece.top:
            return Product.of((fmpq(n, unit), fmpq(n * times, unit)) for n, times in counts)
        return Product((Rising(piece.top, piece.bottom, n), times) for n, times in counts)

    def _estimate_piece(self, piece: _Piece) -> float:
        counts, unit = self._counts(piece.mask), self.data.unit
        if not piece.top:
            return math.fsum(n / unit * times * _log(n, unit) for n, times in counts)
        # The first factor stands apart, since a pseudocount may be too small for a float.
        start = piece.top / piece.bottom
        base = _log(piece.top, piece.bottom) - math.lgamma(start + 1)
        return math.fsum(times * (base + math.lgamma(start + n)) for n, times in counts)

    def free_parameters(self, child: int, parents: int) -> int:
        return self.cells(parents) * (self._sizes[child] - 1)

    def _penalties(self, child: int, parents: int) -> list[tuple[fmpq, fmpq | int]]:
        """The powers that do not depend on the counts: the edges' weights, and BIC's penalty."""
        powers: list[tuple[fmpq, fmpq | int]] = []
        if self.criterion.has_prior:
            names = [self.data.variables[place].name for place in (child, *members(parents))]
            powers += ((self.criterion.weight(parent, names[0]), 1) for parent in names[1:])
        if self.criterion.name == "bic":
            powers.append((self.data.total, fmpq(-self.free_parameters(child, parents), 2)))
        return powers

    def _estimate(self, child: int, parents: int) -> float:
        above, below = map(self._rough_piece, self._pieces(child, parents))
        penalties = self._penalties(child, parents)
        return above - below + sum(float(e) * _log(int(b.p), int(b.q)) for b, e in penalties)

    def exact(self, families: Iterable[Family], over: Iterable[Family] = ()) -> Product:
        """The product of these families' factors, divided by that of the families `over`."""
        times = Counter(families)
        times.subtract(over)
        pieces: Counter[_Piece] = Counter()
        powers: list[tuple[Rising, fmpq]] = []
        for family, power in times.items():
            if power:
                above, below = self._pieces(*family)
                pieces[above] += power
                pieces[below] -= power
                powers += Product.of((b, e * power) for b, e in self._penalties(*family))
        for piece, power in pieces.items():
            if power:
                powers += self._exact_piece(piece) ** power
        return Product(powers)

    def value(self, families: Families) -> Value:
        """The score of a graph: K2 and BDeu as probabilities, and BIC as a logarithm."""
        product = self.exact(self.numbered(families))
        return product.logarithm() if self.criterion.name == "bic" else product.value()

    def compare(self, first: Iterable[Family], second: Iterable[Family]) -> int:
        """1, 0 or -1 as the first families score higher than the second, alike, or lower."""
        first, second = list(first), list(second)
        ours, theirs = (math.fsum(self.rough(*family) for family in f) for f in (first, second))
        if abs(ours - theirs) > self.margin + _MARGIN * abs(ours):
            return 1 if ours > theirs else -1
        return self.exact(first, second).sign()

    def dependence(self, first: int, second: int) -> Product:
        """What an edge between two columns multiplies the likelihood by: e to the N · MI."""
        both, none, one, other = map(self._exact_piece, _pair_pieces(first, second))
        return both * none / (one * other)

    def rough_dependence(self, first: int, second: int) -> float:
        both, none, one, other = map(self._rough_piece, _pair_pieces(first, second))
        return both + none - one - other

    def numbered(self, families: Families) -> list[Family]:
        places = self.data.places
        return [
            (places[name], sum(1 << places[parent.name] for parent in family[:-1]))
            for name, family in families.items()
        ]

    def named(self, parents: Iterable[int]) -> Families:
        """The graph in which each column has these parents."""
        variables = self.data.variables
        return {
            variable.name: (*(variables[place] for place in members(mask)), variable)
            for variable, mask in zip(variables, parents, strict=True)
        }


def _log(top: int, bottom: int) -> float:
    return math.log(top) - math.log(bottom)


def _pair_pieces(first: int, second: int) -> Iterator[_Piece]:
    return map(_Piece, (1 << first | 1 << second, 0, 1 << first, 1 << second))
