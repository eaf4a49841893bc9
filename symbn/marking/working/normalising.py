"""`∝`, and the α of `P(A | b) = α P(b | A) P(A)`: a constant that may change from line to line."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple, TypeVar

from symbn.algebra.numbers import ONE
from symbn.errors import ParseError
from symbn.marking.reading import with_states
from symbn.model.events import Is, conjuncts, variables_of
from symbn.model.evidence import observed
from symbn.working import expressions as ex
from symbn.working.building import chance, key, mapped, plus, times

T = TypeVar("T")

_ONE = ex.Constant(ONE)
_MOST_SPLIT, _MOST_STATES = 4, 64


def has_constant(expression: ex.Expression) -> bool:
    return any(isinstance(node, ex.Named) for node in ex.walk(expression))


def with_constant(expression: ex.Expression, value: ex.Expression) -> ex.Expression:
    if isinstance(expression, ex.Named):
        return value
    if not has_constant(expression):
        return expression
    return mapped(expression, lambda part: with_constant(part, value))


def _power(expression: ex.Expression) -> int:
    """1 where the constant multiplies, and -1 where it divides."""
    match expression:
        case ex.Named():
            return 1
        case ex.Multiply(factors):
            return sum(map(_power, factors))
        case ex.Divide(top, bottom):
            return _power(top) - _power(bottom)
    inner = {_power(part) for part in ex.parts(expression) if isinstance(part, ex.Expression)}
    if len(inner) > 1 or (inner - {0} and not isinstance(expression, ex.Add | ex.Sum)):
        raise ParseError("a normalising constant must be a factor of the whole side.")
    return max(inner, default=0)


def scaling(expression: ex.Expression, factor: ex.Expression) -> ex.Expression:
    """The value of the constant with which it multiplies the rest of the expression by `factor`."""
    if abs(power := _power(expression)) != 1:
        raise ParseError("a normalising constant must be a factor of the whole side.")
    return factor if power == 1 else ex.Divide(_ONE, factor)


def bare(expression: ex.Expression) -> ex.Expression:
    return with_constant(expression, _ONE)


def splits(given: Sequence[T]) -> list[tuple[tuple[T, ...], tuple[T, ...]]]:
    """The evidence as what is new and what was known before, with all of it new at first."""
    sizes = range(len(given), 0, -1) if len(given) <= _MOST_SPLIT else (len(given), 1)
    news = (new for size in sizes for new in combinations(given, size))
    return [(new, tuple(item for item in given if item not in new)) for new in news]


class Distribution(NamedTuple):
    """The probabilities that share a constant: all states of the targets, on one evidence."""

    targets: ex.Variables
    given: Hashable

    @staticmethod
    def of(subject: ex.Expression) -> "Distribution | None":
        if not isinstance(subject, ex.Probability):
            return None
        return Distribution(
            variables_of(subject.event), key(ex.Probability(chance(()).event, subject.given))
        )


def factors(
    subjects: Sequence[ex.Expression], rights: Sequence[ex.Expression]
) -> Iterator[list[ex.Expression]]:
    """For each case, what the constant may multiply by, so that `rights` equal `subjects`."""
    groups = [Distribution.of(subject) for subject in subjects]
    if len(set(map(key, subjects))) > len(set(groups)):
        ratios = {
            group: ex.Divide(
                plus(s for s, own in zip(subjects, groups, strict=True) if own == group),
                plus(bare(r) for r, own in zip(rights, groups, strict=True) if own == group),
            )
            for group in dict.fromkeys(groups)
        }
        yield [ratios[group] for group in groups]
        return
    if not all(isinstance(subject, ex.Probability) for subject in subjects):
        return
    yield [_over_all_states(s, bare(r)) for s, r in zip(subjects, rights, strict=True)]
    seen = [list(observed(ex.evidence_of(subject))) for subject in subjects]
    for ways in zip(*map(splits, seen), strict=False):
        yield [ex.Divide(_ONE, chance(new, known)) for new, known in ways]
    yield [_ONE] * len(subjects)


def _over_all_states(subject: ex.Expression, right: ex.Expression) -> ex.Expression:
    """A formula for one state is one for all, with the other states in its place."""
    assert isinstance(subject, ex.Probability)
    settings = [part for part in conjuncts(subject.event) if isinstance(part, Is)]
    rows = product(*([Is(s.variable, state) for state in s.variable.states] for s in settings))
    changes = [dict(zip(settings, row, strict=True)) for row in islice(rows, _MOST_STATES)]
    if not ex.mentioned(right):
        return _ONE
    totals = (plus(with_states(side, new) for new in changes) for side in (subject, right))
    return ex.Divide(*totals)


def proportional(expression: ex.Expression) -> ex.Expression:
    return expression if has_constant(expression) else times([ex.Named("α"), expression])
