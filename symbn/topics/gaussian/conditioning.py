"""The engine: the joint distribution of some combinations, given the values of others.

It takes the variables in stages, parents first, and holds the joint distribution of only those
that are still needed. A stage adds its variables, conditions on its observations, and forgets what
it can. A small network is one stage. On a model over time, this is the Kalman filter.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from symbn import limits
from symbn.algebra import arithmetic
from symbn.algebra.fields import Fractions, Matrix, Scalar, field_for
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.numerals import check_digits
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, TooLarge
from symbn.topics.gaussian.combinations import Combination
from symbn.topics.gaussian.equations import NormalEquation

Equations: TypeAlias = Callable[[str], NormalEquation]


class Contradiction(ImpossibleEvidence):
    """The observation at this `place` is sure to be `gap`, given the others, and not 0."""

    def __init__(self, place: int, gap: Value) -> None:
        super().__init__("the evidence contradicts a definition.")
        self.observation, self.gap = place, gap


class _Node(NamedTuple):
    """A variable, by its name. An observation or a target has a number instead."""

    key: Hashable
    mean: Combination
    variance: Value = ZERO


def parents_first(names: Iterable[str], equation: Equations) -> dict[str, NormalEquation]:
    """The equations of these variables and of their ancestors, each as late as it can be."""
    found: dict[str, NormalEquation] = {}
    _add_ancestors(names, equation, found)
    return found


def _add_ancestors(
    names: Iterable[str], equation: Equations, found: dict[str, NormalEquation]
) -> list[NormalEquation]:
    """Gives the new ones."""
    new: list[NormalEquation] = []
    pending: list[tuple[NormalEquation | None, Iterator[str]]] = [(None, iter(names))]
    while pending:
        for name in pending[-1][1]:
            if name not in found:
                own = equation(name)
                pending.append((own, iter(own.mean.weights)))
                break
        else:
            if (done := pending.pop()[0]) is not None:
                found[done.name] = done
                new.append(done)
    return new


def _stages(outputs: Sequence[Combination], equation: Equations, size: int) -> list[list[_Node]]:
    """Each has so many variables at most. An output follows the last of its own."""
    found, stages, room = dict[str, NormalEquation](), [list[_Node]()], size
    for place, output in enumerate(outputs):
        for own in _add_ancestors(output.weights, equation, found):
            if not room:
                stages.append([])
                room = size
            stages[-1].append(_Node(own.name, own.mean, own.variance))
            room -= 1
        stages[-1].append(_Node(place, output))
    return stages


@dataclass(frozen=True)
class Posterior:
    """Of the targets, in their order."""

    field: Fractions
    means: Matrix
    """A column for each of the `units`, of which it holds the multiples."""
    units: Sequence[Value]
    covariances: Matrix
    divisor: Scalar
    """Where symbols make it 0, some evidence follows from the rest, and none of this holds."""

    def mean(self, place: int) -> Value:
        return _in_units(self.field, self.means, place, self.units)

    def covariance(self, one: int, other: int) -> Value:
        return self.field.value(self.covariances[one, other])

    @cached_property
    def covariance_rows(self) -> tuple[tuple[Value, ...], ...]:
        rows: list[tuple[Value, ...]] = []
        for place, row in enumerate(self.covariances.tolist()):
            rows.append((*[above[place] for above in rows], *map(self.field.value, row[place:])))
        return tuple(rows)


def _in_units(field: Fractions, matrix: Matrix, row: int, units: Sequence[Value]) -> Value:
    if len(units) == 1:
        return field.value(matrix[row, 0])
    multiples = (field.value(matrix[row, place]) * unit for place, unit in enumerate(units))
    return reduced(arithmetic.total(multiples))


class _Frontier:
    """The joint distribution of the nodes that are still needed.

    A constant that is no fraction gets a column of its own among the means, so that symbols in the
    evidence leave the matrices to FLINT.
    """

    def __init__(self, nodes: Sequence[_Node]) -> None:
        weights = [weight for node in nodes for weight in node.mean.weights.values()]
        self._field = field = field_for(weights + [node.variance for node in nodes])
        others = dict.fromkeys(n.mean.constant for n in nodes if not n.mean.constant.is_Rational)
        self._units = {unit: place for place, unit in enumerate((ONE, *others))}
        self._keys: list[Hashable] = []
        self._means, self._covariances = field.zeros(0, len(self._units)), field.zeros(0, 0)
        self._divisor = self._one = field.scalar(ONE)

    def _rows(self, stage: Sequence[_Node]) -> tuple[Mapping[Hashable, Matrix], Matrix, Matrix]:
        """Each node as a row of multiples of some sources, and the means and covariances of those.

        The sources are the nodes so far, the noises of the new ones, and the units.
        """
        field, scalar, old = self._field, self._field.scalar, len(self._keys)
        first_unit = old + sum(node.variance is not ZERO for node in stage)
        width = first_unit + len(self._units)
        means, covariances = field.zeros(width, len(self._units)), field.zeros(width, width)
        for block, whole in (self._means, means), (self._covariances, covariances):
            for down, entries in enumerate(block.tolist()):
                for across, entry in enumerate(entries):
                    whole[down, across] = entry
        for place in self._units.values():
            means[first_unit + place, place] = self._one
        rows = {key: field.zeros(1, width) for key in self._keys}
        for place, row in enumerate(rows.values()):
            row[0, place] = self._one
        source = old
        for key, (weights, constant), variance in stage:
            row = field.zeros(1, width)
            if variance is not ZERO:
                row[0, source], covariances[source, source] = self._one, scalar(variance)
                source += 1
            if constant.is_Rational:
                row[0, first_unit] = scalar(constant)
            else:
                row[0, first_unit + self._units[constant]] = self._one
            for parent, weight in weights.items():
                row += rows[parent] if weight is ONE else rows[parent] * scalar(weight)
            rows[key] = row
        return rows, means, covariances

    def advance(
        self, stage: Sequence[_Node], kept: list[Hashable], seen: list[int], is_checked: bool
    ) -> None:
        """Adds these nodes, learns that those `seen` are 0, and forgets all but the `kept`."""
        if len(kept) > limits.JOINT_NORMALS:
            raise TooLarge(
                f"this needs the joint distribution of more than {limits.JOINT_NORMALS:,} normal "
                "variables at once, which is the limit. Ask about fewer."
            )
        field, (rows, means, covariances) = self._field, self._rows(stage)

        def stacked(keys: Sequence[Hashable]) -> Matrix:
            entries = [entry for key in keys for entry in rows[key].entries()]
            return field.matrix(len(keys), covariances.nrows(), entries)

        own = stacked(kept)
        weighted = covariances * own.transpose()
        self._keys, self._means, self._covariances = kept, own * means, own * weighted
        if seen:
            sensor = stacked(seen)
            gaps, spread = sensor * means, sensor * (covariances * sensor.transpose())
            across = sensor * weighted
            gains, dependent, determinant = field.solve(spread, across)
            if dependent and is_checked:
                self._check(seen, gaps - spread * field.solve(spread, gaps).unknowns)
            gains = gains.transpose()
            self._means -= gains * gaps
            self._covariances -= gains * across
            self._divisor *= determinant
        if kept:
            check_digits(field.digits(self._means[0, 0]))
            check_digits(field.digits(self._covariances[0, 0]))

    def _check(self, seen: Sequence[int], gaps: Matrix) -> None:
        for row, place in enumerate(seen):
            if not is_zero(gap := _in_units(self._field, gaps, row, list(self._units))):
                raise Contradiction(place, gap)

    def posterior(self) -> Posterior:
        units = list(self._units)
        return Posterior(self._field, self._means, units, self._covariances, self._divisor)


def condition(
    equation: Equations,
    targets: Sequence[Combination],
    zeros: Sequence[Combination],
    stage_size: int,
    is_checked: bool = True,
) -> Posterior:
    """The distribution of the `targets`, given that the `zeros` are 0. Early ones come first.

    One that follows from the others is passed over. If it `is_checked`, it must agree with them.
    """
    stages = _stages([*zeros, *targets], equation, stage_size)
    frontier = _Frontier([node for stage in stages for node in stage])
    last_use: dict[Hashable, int] = {
        parent: place
        for place, stage in enumerate(stages)
        for node in stage
        for parent in node.mean.weights
    }
    last_use |= dict.fromkeys(range(len(zeros), len(zeros) + len(targets)), len(stages))
    kept: list[Hashable] = []
    for place, stage in enumerate(stages):
        keys = [node.key for node in stage]
        kept = [key for key in kept + keys if last_use.get(key, 0) > place]
        seen = [key for key in keys if isinstance(key, int) and key < len(zeros)]
        frontier.advance(stage, kept, seen, is_checked)
    return frontier.posterior()
