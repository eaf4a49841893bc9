"""Rules that turn the probability of a sentence into probabilities of plain conjunctions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symbn.algebra.rings import Cells
from symbn.inference.updating import interventions
from symbn.model.events import (
    Compound,
    Event,
    Is,
    Not,
    conjuncts,
    negated,
    truth_table,
    variables_of,
)
from symbn.model.evidence import Do, Given, observed
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import chance, one_minus, plus, whole_number
from symbn.working.rules.probability import (
    ByLogic,
    CaseAnalysis,
    Complement,
    Conditioning,
    InclusionExclusion,
)

TOO_MANY_CASES = (
    "This sentence has too many cases to list. Its value comes from variable elimination, with "
    "one more factor that is 1 where the sentence holds and 0 elsewhere."
)

_MOST_SPLIT_VARIABLES = 10


def conditioning(event: Event, evidence: Sequence[Event], rest: Given) -> rec.Step:
    quotient = ex.Divide(chance([event, *evidence], rest), chance(evidence, rest))
    return rec.Step(quotient, Conditioning())


def _clash(events: Sequence[Event]) -> bool:
    states: dict[Variable, str] = {}
    parts = (part for event in events for part in conjuncts(event) if isinstance(part, Is))
    return any(states.setdefault(part.variable, part.state) != part.state for part in parts)


def settled(node: ex.Probability) -> rec.Step | None:
    """What can be said without the tables, where the events repeat or contradict each other."""
    parts, seen = conjuncts(node.event), observed(node.given)
    done = [Is(*pair) for pair in interventions(node.given).items()]
    if _clash([*parts, *seen, *done]):
        return rec.Step(whole_number(0), ByLogic("the events exclude each other"))
    certain = {*seen, *done}
    left = [part for part in parts if part not in certain]
    if not left:
        return rec.Step(whole_number(1), ByLogic("the event is certain"))
    if len(left) < len(parts):
        return rec.Step(chance(left, node.given), ByLogic("what is given is certain"))
    if not set(done).isdisjoint(seen):
        actions = (item for item in node.given if isinstance(item, Do))
        kept = (*actions, *(event for event in seen if event not in done))
        return rec.Step(chance(parts, kept), ByLogic("what is set is certain"))
    return None


def _cases(event: Event, variables: Sequence[Variable]) -> Iterator[list[Is]]:
    """Conjunctions that exclude each other, and that together make up the event."""
    truth = truth_table(event, variables)

    def split(table: Cells, rest: Sequence[Variable], case: list[Is]) -> Iterator[list[Is]]:
        if table.all():
            yield case
        elif table.any():
            matters = (table != table[:1]).any()
            for place, state in enumerate(rest[0].states if matters else rest[0].states[:1]):
                longer = [*case, Is(rest[0], state)] if matters else case
                yield from split(table[place], rest[1:], longer)

    return split(truth, variables, [])


def _sentences_in(event: Event) -> Event:
    return Compound("and", tuple(part for part in conjuncts(event) if not isinstance(part, Is)))


def plain_cases(event: Event, most: int) -> list[list[Is]] | None:
    """The event as conjunctions that exclude each other. None if they are more than `most`."""
    plain, others = [p for p in conjuncts(event) if isinstance(p, Is)], _sentences_in(event)
    variables = variables_of(others)
    if len(variables) > _MOST_SPLIT_VARIABLES or worlds_of(variables) > 2**16:
        return None
    cases = ([*plain, *case] for case in _cases(others, variables))
    possible = list(islice((case for case in cases if not _clash(case)), most + 1))
    return None if len(possible) > most else possible


def _inclusion_exclusion(events: Sequence[Event], given: Given) -> rec.Step:
    if all(map(_clash, combinations(events, 2))):
        terms = plus(chance([event], given) for event in events)
        return rec.Step(terms, CaseAnalysis())
    signed = (
        chance(group, given) if size % 2 else ex.Negative(chance(group, given))
        for size in range(1, len(events) + 1)
        for group in combinations(events, size)
    )
    return rec.Step(plus(signed), InclusionExclusion())


def reduction(node: ex.Probability, most_terms: int) -> rec.Step | None:
    """A step towards plain conjunctions. None if the sentence is too large to take apart."""
    evidence = observed(node.given)
    if not all(isinstance(event, Is) for event in evidence):
        return conditioning(node.event, evidence, tuple(i for i in node.given if isinstance(i, Do)))
    event, given = chance([node.event]).event, node.given
    if isinstance(event, Not):
        return rec.Step(one_minus(chance([event.operand], given)), Complement())
    if isinstance(event, Compound) and event.connective == "or" and len(event.operands) > 1:
        options = event.operands
        is_short = len(options) <= most_terms
        if len(options) == 2 or (is_short and all(map(_clash, combinations(options, 2)))):
            return _inclusion_exclusion(options, given)
        opposites = list(map(negated, options))
        if all(isinstance(opposite, Is) for opposite in opposites):
            return rec.Step(one_minus(chance(opposites, given)), Complement())
        if len(options) == 3:
            return _inclusion_exclusion(options, given)
    if (possible := plain_cases(event, most_terms)) is None:
        return None
    if possible == [[]] or not possible:
        return rec.Step(
            whole_number(len(possible)),
            ByLogic("it always holds" if possible else "it never holds"),
        )
    terms = plus(chance(case, given) for case in possible)
    if len(possible) == 1:
        return rec.Step(terms, ByLogic("the two events are the same"))
    return rec.Step(terms, CaseAnalysis(variables_of(_sentences_in(event))))
