"""Marks one chain. Each side is compared with the one before it, so a slip is marked only once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain as chained
from typing import NamedTuple

from symbn.algebra.numbers import ONE
from symbn.errors import ParseError
from symbn.inference.conditional import assignments
from symbn.language.prose.claims import EQUALITIES, Side, Unread
from symbn.marking.reading import WorkingReader, entry, length_of, with_states
from symbn.marking.working import normalising
from symbn.marking.working.generality import generality
from symbn.marking.working.links import Case, Link, Links
from symbn.marking.working.normalising import Distribution, has_constant, with_constant
from symbn.marking.working.rounding import literal, literals_in
from symbn.marking.working.steps import MarkedStep
from symbn.model.events import Assignment, Is, Ranging, atoms
from symbn.model.variable import worlds_of
from symbn.working import expressions as ex
from symbn.working.building import at_states, chance, key, operands, plus, table_rows
from symbn.working.records import Text, separated

_SHOWN = {"!=": "≠", "<=": "≤", ">=": "≥"}
_MOST_CASES_COMPARED = 4
Cells = list[ex.Expression]


def is_closed(expression: ex.Expression) -> bool:
    """Whether it is a number or a closed form, with nothing left to look up."""
    return all(isinstance(part, ex.Constant) for part in operands(expression))


class Term(NamedTuple):
    """A side that has been read."""

    side: Side
    expression: ex.Expression

    def shown(self) -> Text:
        own, length = self.expression, length_of(self.expression)
        return ("⟨", *separated(entry(own, at) for at in range(length)), "⟩") if length else (own,)


@dataclass
class Equality:
    """Sides that are all equal, in one case of a chain that is right."""

    sides: Cells
    case: Case
    line: int


@dataclass
class MarkedChain:
    steps: list[MarkedStep] = field(default_factory=list)
    equalities: list[Equality] = field(default_factory=list)
    doubts: list[Side] = field(default_factory=list)
    """The sides that do not follow, if the words before them are read as a sign."""


class Guess(NamedTuple):
    """A constant that one probability alone has fixed. Another of its distribution must agree."""

    subject: ex.Expression
    doubt: Unread


class ChainMarker:
    def __init__(self, reader: WorkingReader, links: Links) -> None:
        self._reader, self._links = reader, links
        self._constant: ex.Expression | None = None
        self._is_binding = False
        """Whether the writer has just said what the constant is."""
        self._factors: dict[Distribution | None, tuple[ex.Expression, ex.Expression]] = {}
        self.guesses: dict[Distribution | None, Guess] = {}

    def factors(self) -> Cells:
        """What each distribution was last normalised by."""
        return [factor for _, factor in self._factors.values()]

    def _with_ranging(self, terms: Sequence[Term], length: int) -> list[Term]:
        """Beside a vector, `P(B | j, m)` is the distribution of B."""
        first = terms[0]
        if ex.free_variables(first.expression) or not isinstance(first.expression, ex.Probability):
            return list(terms)
        settings = [a for own in ex.own_events(first.expression) for a in atoms(own)]
        targets = list(atoms(first.expression.event))
        words = re.findall(r"[^\W\d][\w\[\]]*", first.side.text)[1:]
        capitals = [self._reader.names.find(word) for word in words if word[0].isupper()]
        named = [own for own in settings if own.variable in capitals]
        for own in [named] * (len(named) < len(settings)) + [targets, targets[:1]]:
            are_true = all(isinstance(a, Is) and a.state == a.variable.true_state for a in own)
            if own and are_true and worlds_of(a.variable for a in own) == length:
                new = {a: Ranging(a.variable) for a in own if isinstance(a, Is)}
                return [t._replace(expression=with_states(t.expression, new)) for t in terms]
        return list(terms)

    def _cases(self, terms: Sequence[Term]) -> tuple[list[Term], list[Assignment], list[Cells]]:
        """The states of what ranges, and for each side its expression in each of them."""
        length = length_of(ex.Add(tuple(term.expression for term in terms)))
        terms = self._with_ranging(terms, length) if length else terms
        whole = ex.Add(tuple(term.expression for term in terms))
        ranging, first = ex.free_variables(whole), terms[0].expression
        is_first_whole = ex.free_variables(first) == ranging
        rows: list[Assignment] = list(
            table_rows(first) if is_first_whole else assignments(ranging, "a table")
        )
        if length and not ranging:
            if ex.mentioned(first) and not length_of(first):
                raise ParseError("one side is a single probability, and another a list of values.")
            rows = [{}] * length
        if length and len(rows) != length:
            raise ParseError(f"this table has {len(rows)} rows, but {length} values are given.")
        cells = [
            [
                at_states(entry(t.expression, n) if length else t.expression, at)
                for n, at in enumerate(rows)
            ]
            for t in terms
        ]
        return list(terms), rows, cells

    def mark(self, typed: Sequence[Term]) -> MarkedChain:
        terms, rows, cells = self._cases(typed)
        subjects = lefts = self._opening(cells, terms)
        cases = [self._links.start(at, cell) for at, cell in zip(rows, lefts, strict=True)]
        marked, equal, scale = MarkedChain(), [[cell] for cell in lefts], None
        for number, term in enumerate(terms[1:], 1):
            for cell in lefts:
                self._meet(cell)
            link, rights, scale = self._link(cases, subjects, cells[number], term.side, scale)
            if link.truth == "false" and not term.side.is_firm:
                marked.doubts.append(term.side)
            else:
                marked.steps.append(
                    self._step(terms[number - 1], term, link, (lefts, rights), number)
                )
            if link.truth == "false" or term.side.relation not in (*EQUALITIES, "∝"):
                marked.equalities += self._equalities(equal, cases, terms[number - 1].side)
                subjects, equal = rights, [[] for _ in rights]
            for own, cell in zip(equal, rights, strict=True):
                own += [cell] if scale is None and not has_constant(term.expression) else []
            cases, lefts = link.cases, rights
        for cell in lefts:
            self._meet(cell)
        marked.equalities += self._equalities(equal, cases, terms[-1].side)
        return marked

    def _meet(self, cell: ex.Expression) -> None:
        self._links.roundings.meet(cell)
        if isinstance(cell, ex.Probability) and all(isinstance(own, Is) for own in cell.given):
            for part in self._tacit_parts(cell):
                self._links.roundings.meet(part)

    def _tacit_parts(self, cell: ex.Probability) -> Iterator[ex.Expression]:
        """Those of Bayes' rule and of total probability, which working often gives as numbers."""
        evidence, event = [own for own in cell.given if isinstance(own, Is)], cell.event
        yield from (chance(evidence), chance([event, *evidence]))
        if not isinstance(event, Is):
            return
        target = event.variable
        if worlds_of([target]) <= _MOST_CASES_COMPARED:
            yield from (chance([Is(target, state), *evidence]) for state in target.states)
        table = self._reader.model.tables.get(target.name)
        known = {own.variable for own in evidence}
        hidden = [own for own in table.parents if own not in known] if table else []
        if hidden and worlds_of(hidden) <= _MOST_CASES_COMPARED:
            for row in assignments(hidden, "a sum"):
                states = [Is(variable, state) for variable, state in row.items()]
                yield from (chance(states, evidence), chance([event, *states], evidence))

    def _equalities(self, equal: list[Cells], cases: list[Case], side: Side) -> Iterator[Equality]:
        for sides, case in zip(equal, cases, strict=True):
            written = literal(case.last)
            is_worked_out = side.relation == "=" and len(sides) > 2
            if (
                written
                and case.exact not in (None, written.value)
                and (is_worked_out or written.digits == 1)
            ):
                self._links.roundings.note_result(written.value, case.exact)
            if sides:
                yield Equality(sides, case, side.line)

    def _opening(self, cells: list[Cells], terms: Sequence[Term]) -> Cells:
        """The first side. If it has a constant, that has its last value, or normalises a vector."""
        first = cells[0]
        if not has_constant(terms[0].expression):
            return first
        if len(first) > 1:
            total = plus(map(normalising.bare, first))
            self._constant = normalising.scaling(first[0], ex.Divide(ex.Constant(ONE), total))
        elif self._constant is None and cells[1:] and not has_constant(cells[1][0]):
            factor = ex.Divide(cells[1][0], normalising.bare(first[0]))
            self._constant, self._is_binding = normalising.scaling(first[0], factor), True
        elif self._constant is None:
            self._constant = ex.Constant(ONE)
        return [with_constant(cell, self._constant) for cell in first]

    def _link(
        self, cases: list[Case], subjects: Cells, cells: Cells, side: Side, scale: Cells | None
    ) -> tuple[Link, Cells, Cells | None]:
        """The link, its right side, and the factor that a side after ∝ is understood to have."""
        is_tacit = not has_constant(cells[0])
        if side.relation != "∝" and is_tacit:
            ways = [None] if scale is None or side.relation not in EQUALITIES else [scale, None]
            tried = ((self._scaled(cells, way), way) for way in ways)
            return self._first_true(cases, tried, side)
        side = side._replace(relation="=") if side.relation == "∝" else side
        rights = list(map(normalising.proportional, cells))
        group = Distribution.of(subjects[0])
        link, found, factor = self._first_true(cases, self._ways(subjects, rights, is_tacit), side)
        known = self._factors.get(group)
        is_number = len(rights) == 1 and any(literals_in(rights[0]))
        is_partner = known is not None and key(known[0]) != key(subjects[0])
        if link.truth == "false" and is_number and not (is_partner or self._is_binding):
            factor = [ex.Divide(subjects[0], normalising.bare(rights[0]))]
            link, found, _ = self._first_true(
                cases, iter([(self._with(rights, factor), factor)]), side
            )
            why = "one number is proportional to any other. Give the other states' values too."
            self.guesses[group] = Guess(subjects[0], Unread(side.text, side.line, why))
        elif link.truth != "false" and is_partner:
            self.guesses.pop(group, None)
        if factor is not None and link.truth != "false":
            self._factors[group] = subjects[0], factor[0]
            self._meet(factor[0])
            self._constant = normalising.scaling(rights[0], factor[0])
        self._is_binding = False
        return link, found, factor if is_tacit else None

    def _ways(
        self, subjects: Cells, rights: Cells, is_tacit: bool
    ) -> Iterator[tuple[Cells, Cells | None]]:
        if self._is_binding and self._constant is not None and not is_tacit:
            yield [with_constant(cell, self._constant) for cell in rights], None
            return
        known = self._factors.get(Distribution.of(subjects[0]))
        earlier = [[known[1]] * len(rights)] if known else []
        ways = normalising.factors(subjects, rights)
        for factor in chained(ways, earlier) if len(rights) > 1 else chained(earlier, ways):
            yield self._with(rights, factor), factor
        yield [with_constant(cell, self._constant or ex.Constant(ONE)) for cell in rights], None

    def _with(self, rights: Cells, factors: Cells) -> Cells:
        pairs = zip(rights, factors, strict=True)
        return [with_constant(cell, normalising.scaling(cell, own)) for cell, own in pairs]

    def _scaled(self, cells: Cells, factors: Cells | None) -> Cells:
        return (
            cells
            if factors is None
            else self._with(list(map(normalising.proportional, cells)), factors)
        )

    def _first_true(
        self, cases: list[Case], ways: Iterator[tuple[Cells, Cells | None]], side: Side
    ) -> tuple[Link, Cells, Cells | None]:
        """If no way is, the first tells why."""
        failed = []
        for rights, factor in ways:
            link = self._links.link(cases, rights, side)
            if link.truth != "false":
                return link, rights, factor
            failed.append((link, rights, factor))
        return failed[0]

    def _step(
        self, left: Term, right: Term, link: Link, cells: tuple[Cells, Cells], number: int
    ) -> MarkedStep:
        relation, typed = right.side.relation, (left.expression, right.expression)
        is_plain = not any(has_constant(own) or length_of(own) for own in typed)
        is_plain &= cells[1][0] == at_states(typed[1], link.cases[0].at)
        is_plain &= cells[0][0] == at_states(typed[0], link.cases[0].at)
        pairs = [typed] if is_plain else list(zip(*cells, strict=True))[:_MOST_CASES_COMPARED]
        is_equation = relation in (*EQUALITIES, "∝")
        is_arithmetic = not any(ex.mentioned(own) for own in typed) and not is_plain
        reach = partial(generality, self._reader.model, [] if is_arithmetic else pairs, is_equation)
        sign = (
            "≈" if link.truth == "rounded" and relation == "=" else _SHOWN.get(relation, relation)
        )
        reason = link.reason
        if link.truth == "false" and (relation == "∝" or has_constant(right.expression)):
            reason = ("no one constant makes the two sides equal in all states",)
        return MarkedStep(
            right.side.line,
            left.shown(),
            sign,
            right.shown(),
            link.truth,
            reason,
            reach,
            goes_on=number > 1,
        )
