"""Conditions that stand in words, and not inside the probability that they belong to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symbn.algebra.numerals import is_number
from symbn.errors import ParseError
from symbn.language.prose.claims import Chain, Condition
from symbn.marking.reading import WorkingReader
from symbn.marking.working.chains import Term
from symbn.marking.working.links import Links
from symbn.marking.working.naming import ReadChain
from symbn.model.events import Is, atoms
from symbn.model.evidence import Given, observed, unobserved
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Moment
from symbn.working import expressions as ex
from symbn.working.building import chance, mapped

_MOST_NAMED, _MOST_READINGS = 4, 12
_UNIT = re.compile(r"(?i)\bin (?:thousands|millions|units of)\b")
_OF_A_SENSOR = re.compile(r"(?i)\b(?:likelihood|sensor|measurement|noise)\b.{0,99}\b(?:E|Var|SD)\(")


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


def _under(node: ex.Expression, evidence: Given) -> ex.Expression:
    if isinstance(node, Moment | ex.Probability):
        return replace(node, given=node.given or evidence)  # type: ignore[type-var]
    return mapped(node, lambda part: _under(part, evidence))


def with_evidence(terms: Sequence[Term], given: Given) -> Iterator[list[Term]]:
    """The chain with this evidence where it has none: all, and each start, as a filter takes it."""
    given = *unobserved(given), *observed(given)
    counts = dict.fromkeys([len(given), *range(min(len(given), _MOST_READINGS))])
    for count in filter(None, counts):
        yield [term._replace(expression=_under(term.expression, given[:count])) for term in terms]


def first_setting(chains: Iterable[Chain]) -> int | None:
    """The line from which a normal variable has a value in words, as after `Given X = 2`."""
    for chain in chains:
        first = chain.sides[0].text
        is_set = is_number(first) and not chain.sides[1:] and chain.before[-1:] == ["to"]
        if (
            chain.condition
            or (is_set and chain.named)
            or (chain.sides[1:] and first in chain.named)
        ):
            return chain.line
    return None


def in_another_sense(text: str) -> Iterator[int]:
    """The lines whose words may make `Var(Y) = 4` one of a sensor's noise, or change its unit."""
    is_scaled = False
    for number, line in enumerate(text.split("\n"), 1):
        is_scaled = is_scaled or bool(_UNIT.search(line))
        if is_scaled or _OF_A_SENSOR.search(line):
            yield number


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
