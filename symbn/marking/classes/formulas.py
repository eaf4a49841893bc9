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
        if variable not in variables_of(*events, *seen) and 0 < len(variable.states) <= _MOST_CASES:
            yield plus(times([p(events, c, *seen), p([c], *seen)]) for c in _cases(variable))
            yield plus(p([*events, c], *seen) for c in _cases(variable))
    for some, rest in _splits(events):
        if rest:
            yield times([p(some, *rest, *seen), p(rest, *seen)])
    either = asked.event
    if isinstance(either, Compound) and either.connective == "or" and len(either.operands) == 2:
        overlap = ex.Negative(p(either.operands, *seen))
        yield plus([*(p([own], *seen) for own in either.operands), overlap])
    rivals = _cases(asked.event.variable) if isinstance(asked.event, Is) else []
    for new, known in _splits(seen):
        hypotheses = [events, *([own] for own in rivals if len(rivals) <= _MOST_CASES)]
        by_bayes = [times([p(new, *own, *known), p(own, *known)]) for own in hypotheses]
        for top, *terms in by_bayes, [p([*own, *new], *known) for own in hypotheses]:
            yield ex.Divide(top, p(new, *known))
            yield from [ex.Divide(top, plus(terms))] if terms else ()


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
