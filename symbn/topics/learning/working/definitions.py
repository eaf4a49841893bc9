"""What the working on data is checked against: each notion by its definition, case by case.

Nothing here is shared with the code that learns: no tally, no junction tree, no product of powers.
Counts are exact. All else is worked out to 150 digits, and a closed form at one valid point.
"""

import math
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import sympy
from flint import arb, ctx, fmpq

from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.algebra.rings import cells
from symbn.errors import TooLarge, Undecided
from symbn.model.base import Model
from symbn.model.variable import Variable, worlds_of
from symbn.topics.learning.data import MISSING, Array, Arrays, Data, Families, Family
from symbn.topics.learning.estimation import Prior
from symbn.topics.learning.structure.scores import Criterion
from symbn.working import records as rec
from symbn.working.reference import Reference

Point: TypeAlias = Mapping[sympy.Symbol, Value]
Cell: TypeAlias = tuple[int, ...]
"""The positions of some variables' states."""

BITS = 512

_EXACT = 1e-100
"""How near an exact value must be to its definition."""
_ROUNDED = 1e-7
"""How near, for its size, a value must be that is shown to eight digits."""
_FLOATS = 1e-6
"""How near the result of a run in floats must be. Beyond 1,000, nine digits must agree."""

_MOST_ROWS = 20_000
_WORK = 200_000
"""For one claim: the rows that are counted, and the entries that are multiplied."""


def real(number: Any, point: Point | None = None) -> arb:
    """Any number or closed form. One that is infinite becomes NaN, as the logarithm of 0 does."""
    if not isinstance(number, sympy.Expr):
        return arb(number)
    if number.is_Rational or number.is_Float:
        fraction = sympy.Rational(number)
        return arb(fraction.p) / fraction.q
    if number.is_Atom:
        if number.is_Symbol and point:
            return real(point[number])
        return arb(1).exp() if number is sympy.E else arb.nan()
    parts = [real(part, point) for part in number.args]
    if number.is_Add or number.is_Mul:
        return total(parts) if number.is_Add else math.prod(parts, start=arb(1))
    if number.is_Pow:
        return parts[0] ** parts[1]
    if isinstance(number, sympy.log | sympy.exp):
        return parts[0].log() if isinstance(number, sympy.log) else parts[0].exp()
    if isinstance(number, sympy.rf):
        return log_rising(*parts).exp()
    raise Undecided("this function is not known here.")


def total(terms: Iterable[arb]) -> arb:
    return sum(terms, arb(0))


def log_rising(start: arb, length: arb) -> arb:
    return (start + length).lgamma() - start.lgamma()


def agrees(claimed: Any, truth: arb, point: Point | None = None) -> bool:
    """Within the tolerance for its kind: a float, a rounded `sympy.Float`, or an exact value."""
    own = real(claimed, point)
    if not (own.is_finite() and truth.is_finite()):
        return own.is_finite() == truth.is_finite()
    tolerance = (1 + abs(truth)) * _EXACT
    if isinstance(claimed, float):
        tolerance += (1 + abs(truth) / 1000) * _FLOATS
    elif isinstance(claimed, sympy.Float):
        tolerance += abs(truth) * _ROUNDED
    return bool(abs(own - truth).mid() <= tolerance.mid())


def is_above(first: arb, second: arb) -> bool:
    return bool(first - second > _EXACT)


def point_in(*models: Model) -> Point:
    """Values in general position that make every entry of the models a probability."""
    symbols = {symbol for model in models for symbol in model.symbols}
    if not symbols:
        return {}
    region = Region([own for model in models for own in model.region.constraints])
    point = next(region.points(symbols), None)
    if point is None:
        raise Undecided("no valid values of the symbols were found.")
    return point


class Tables(NamedTuple):
    """A network whose entries are numbers of any kind."""

    families: Families
    entries: Arrays

    @staticmethod
    def of(model: Model) -> "Tables":
        tables = model.tables.items()
        return Tables({n: t.family for n, t in tables}, {n: t.values for n, t in tables})


class Completed(NamedTuple):
    """A row of the data, with P(x, z) for each way to fill its gaps."""

    times: arb
    worlds: list[Cell]
    joints: list[arb]

    @property
    def posteriors(self) -> list[arb]:
        """A row without gaps counts in full, even where the tables rule it out."""
        chance = total(self.joints)
        return [joint / chance for joint in self.joints] if self.joints[1:] else [arb(1)]


class Cases:
    """The rows of the data, and what follows from them."""

    def __init__(self, data: Data) -> None:
        self.data, self._work = data, _WORK
        self._counts: dict[Family, dict[Cell, fmpq]] = {}
        self._scores: dict[tuple[Family, int], arb] = {}
        self._expected: dict[int, tuple[Tables, Arrays]] = {}

    def start_claim(self) -> None:
        self._work = _WORK

    def spend(self, work: int) -> None:
        self._work -= work
        if self._work < 0 or len(self.data) > _MOST_ROWS:
            raise TooLarge("this is too large to check.")

    def counts(self, family: Family) -> dict[Cell, fmpq]:
        """The number of cases with each combination of states that occurs."""
        if family not in self._counts:
            self.spend(len(self.data))
            columns = (self.data.column(variable).tolist() for variable in family)
            weights: Counter[Cell] = Counter()
            for weight, *cell in zip(self.data.weights.tolist(), *columns, strict=True):
                weights[tuple(cell)] += weight
            self._counts[family] = {cell: fmpq(n, self.data.unit) for cell, n in weights.items()}
        return self._counts[family]

    @property
    def size(self) -> fmpq:
        return self.counts(())[()]

    def information(self, first: Variable, second: Variable) -> arb:
        """The mutual information of the frequencies, in bits."""
        left, right, size = self.counts((first,)), self.counts((second,)), self.size
        terms = (
            arb(n * size / (left[x,] * right[y,])).log() * (n / size)
            for (x, y), n in self.counts((first, second)).items()
        )
        return total(terms) / arb(2).log()

    def score(self, family: Family, criterion: Criterion) -> arb:
        """The logarithm of a family's share of the score."""
        key = family, id(criterion)
        if key not in self._scores:
            inner, outer = self.counts(family), self.counts(family[:-1])
            if criterion.name == "bic":
                fit = total(arb(n / outer[cell[:-1]]).log() * n for cell, n in inner.items())
                score = fit + log_prior(family, criterion) - self.penalty(family)
            else:
                self.spend(20 * (len(inner) + len(outer)))
                alpha = arb(pseudocount(family, criterion))
                above = total(log_rising(alpha, arb(n)) for n in inner.values())
                below = total(log_rising(alpha * family[-1].size, arb(n)) for n in outer.values())
                score = above - below + log_prior(family, criterion)
            self._scores[key] = score
        return self._scores[key]

    def penalty(self, family: Family) -> arb:
        return arb(self.size).log() * free_parameters(family) / 2

    @cached_property
    def _choices(self) -> list[list[Sequence[int]]]:
        """For each row and variable, the states that fit."""
        ranges = [range(variable.size) for variable in self.data.variables]
        return [
            [every if code == MISSING else [code] for code, every in zip(row, ranges, strict=True)]
            for row in self.data.codes.T.tolist()
        ]

    @cached_property
    def _cost_of_completing(self) -> int:
        width = len(self.data.variables)
        if len(self.data) * width > _WORK:
            return _WORK + 1
        return width * sum(math.prod(map(len, row)) for row in self._choices)

    def _cells(self, families: Families, world: Cell) -> Iterator[tuple[str, Cell]]:
        places = self.data.places
        return ((n, tuple(world[places[v.name]] for v in own)) for n, own in families.items())

    def completed(self, tables: Tables, point: Point | None = None) -> Iterator[Completed]:
        self.spend(self._cost_of_completing + sum(own.size for own in tables.entries.values()))
        entries = {name: _reals(own, point) for name, own in tables.entries.items()}
        for row, choices in enumerate(self._choices):
            worlds = list(product(*choices))
            used = (self._cells(tables.families, world) for world in worlds)
            joints = [math.prod(entries[name][cell] for name, cell in own) for own in used]
            yield Completed(arb(self.data.count(row)), worlds, joints)

    def log_likelihood(self, tables: Tables, point: Point | None = None) -> arb:
        return total(row.times * total(row.joints).log() for row in self.completed(tables, point))

    def expected_counts(self, tables: Tables) -> Arrays:
        if id(tables) not in self._expected:
            sums: dict[tuple[str, Cell], arb] = defaultdict(arb)
            for row in self.completed(tables):
                for world, share in zip(row.worlds, row.posteriors, strict=True):
                    for place in self._cells(tables.families, world):
                        sums[place] += row.times * share
            found = {
                name: cells((sums[name, cell] for cell in np.ndindex(own.shape)), own.shape)
                for name, own in tables.entries.items()
            }
            self._expected[id(tables)] = tables, found
        return self._expected[id(tables)][1]

    def after_step(self, tables: Tables, prior: Prior) -> Tables:
        """One step of EM. A row without a count stays as it is."""
        found = {}
        for name, counts in self.expected_counts(tables).items():
            tops = counts + _reals(prior.values(tables.families[name]))
            found[name] = _reals(tables.entries[name])
            for row in np.ndindex(tops.shape[:-1]):
                if not (below := total(tops[row])).is_zero():
                    found[name][row] = [(top / below).mid() for top in tops[row]]
        return Tables(tables.families, found)


def _reals(numbers: Array, point: Point | None = None) -> Array:
    return cells((real(number, point) for number in numbers.flat), numbers.shape)


def free_parameters(family: Family) -> int:
    return worlds_of(family[:-1]) * (family[-1].size - 1)


def pseudocount(family: Family, criterion: Criterion) -> fmpq:
    entries = worlds_of(family)
    return fmpq(1) if criterion.name == "k2" else criterion.sample_size / entries


def log_prior(family: Family, criterion: Criterion) -> arb:
    return total(arb(criterion.weight(p.name, family[-1].name)).log() for p in family[:-1])


@dataclass(frozen=True)
class DataFact(rec.Fact):
    """A fact that is checked against the rows of the data."""

    cases: Cases = field(compare=False)

    @abstractmethod
    def holds(self, reference: Reference) -> bool: ...

    def is_true(self, reference: Reference) -> bool:
        self.cases.start_claim()
        with ctx.workprec(BITS):
            return self.holds(reference)
