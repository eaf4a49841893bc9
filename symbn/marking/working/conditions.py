"""Conditions that stand in words, and not inside the probability that they belong to."""

from collections.abc import Iterable

from symbn.errors import ParseError
from symbn.language.prose.claims import Condition
from symbn.marking.reading import WorkingReader
from symbn.marking.working.links import Links
from symbn.marking.working.naming import ReadChain
from symbn.model.events import Is, atoms
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import chance

_MOST_NAMED = 4


def _variables(names: Iterable[str], reader: WorkingReader) -> list[Variable]:
    found = (reader.names.find(name.partition("=")[0].strip('"')) for name in names)
    return list(dict.fromkeys(own for own in found if isinstance(own, Variable)))


def check_is_inside(condition: Condition, subject: ex.Expression, reader: WorkingReader) -> None:
    """Words beside a probability may only repeat what it is conditioned on."""
    if not isinstance(subject, ex.Probability):
        return
    events = [atom for own in ex.own_events(subject) for atom in atoms(own)]
    for variable in _variables(condition.names, reader):
        true = Is(variable, variable.true_state) if variable.true_state else None
        own = [event for event in events if event.variable == variable]
        if not own or (condition.is_denied and own == [true]):
            raise ParseError("write the condition inside the brackets, as in P(A | B).")


def may_be_tacit(read: ReadChain, reader: WorkingReader, links: Links) -> bool:
    """Whether a probability has the value claimed, given a variable that the words name."""
    subject, claimed = read.terms[0].expression, read.terms[-1].expression
    if not (read.terms[1:] and isinstance(subject, ex.Probability)):
        return False
    if ex.free_variables(ex.Add((subject, claimed))):
        return False
    named = _variables(read.chain.named[:_MOST_NAMED], reader)
    others = (own for own in named if own not in ex.mentioned(subject))
    for setting in (Is(own, state) for own in others for state in own.states):
        exact = links.reference.defined(chance([subject.event], (*subject.given, setting)), {})
        if exact is not None:
            is_equal = links.reference.defined(claimed, {}) == exact
            if is_equal or links.roundings.reaches(claimed, exact):
                return True
    return False
