"""The formulas by which a course gets one probability from others: one rule, used once."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from symbn.model.base import Model
from symbn.model.events import Compound, Event, Is, conjuncts, variables_of
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import ARITHMETIC, chance, mapped, plus, times
from symbn.working.quantities import Quantity

_MOST_SPLIT, _MOST_CASES = 4, 12


def _splits(events: list[Event]) -> Iterator[tuple[list[Event], list[Event]]]:
    sizes = range(1, len(events) + 1) if len(events) <= _MOST_SPLIT else (1, len(events))
    for some in (own for size in sizes for own in combinations(events, size)):
        yield list(some), [event for event in events if event not in some]


def _cases(variable: Variable) -> list[Event]:
    return [Is(variable, state) for state in variable.states]


def _by_rules(asked: ex.Probability, over: Iterable[Variable]) -> Iterator[ex.Expression]:
    """Case analysis is tried `over` these variables."""
    events = conjuncts(asked.event)
    seen = [part for item in asked.given if isinstance(item, Event) for part in conjuncts(item)]
    others = [item for item in asked.given if not isinstance(item, Event)]

    def p(targets: Iterable[Event], *given: Event) -> ex.Expression:
        return chance(targets, (*others, *given))

    for variable in over:
        if variable not in variables_of(*events, *seen) and variable.size <= _MOST_CASES:
            yield plus(times([p(events, c, *seen), p([c], *seen)]) for c in _cases(variable))
            yield plus(p([*events, c], *seen) for c in _cases(variable))
    for some, rest in _splits(events):
        if rest:
            yield times([p(some, *rest, *seen), p(rest, *seen)])
    if isinstance(either := asked.event, Compound) and either.connective == "or":
        if len(either.operands) == 2:
            overlap = ex.Negative(p(either.operands, *seen))
            yield plus([*(p([own], *seen) for own in either.operands), overlap])
    rivals = _cases(asked.event.variable) if isinstance(asked.event, Is) else []
    for new, known in _splits(seen):
        for weight in (
            lambda own: times([p(new, *own, *known), p(own, *known)]),  # noqa: B023
            lambda own: p([*own, *new], *known),  # noqa: B023
        ):
            yield ex.Divide(weight(events), p(new, *known))
            if 0 < len(rivals) <= _MOST_CASES:
                yield ex.Divide(weight(events), plus(weight([own]) for own in rivals))


def formulas(model: Model, asked: ex.Expression, over: list[Variable]) -> Iterator[ex.Expression]:
    """The expression itself comes first. In arithmetic, one operand at a time is worked out."""
    yield asked
    if isinstance(asked, ex.Probability):
        yield from _by_rules(asked, over)
    elif isinstance(asked, Quantity):
        if isinstance(definition := asked.definition(model), ARITHMETIC):
            yield from formulas(model, definition, over)
    elif isinstance(asked, ARITHMETIC):
        for part in ex.parts(asked):
            assert isinstance(part, ex.Expression)
            for new in list(formulas(model, part, over))[1:]:
                yield mapped(asked, lambda own: new if own is part else own)  # noqa: B023
