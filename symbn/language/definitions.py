"""The lines `X := …` of a `.bn` file, and the states that they and binomials give to variables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from symbn.errors import ModelError, ParseError, Place, SymbnError, located
from symbn.language.fields import leading_labels
from symbn.language.lines import ModelLine
from symbn.language.parent_formulas import distribution_in
from symbn.language.roster import Roster, shifted
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.language.table_lines import Head, TableLine, parse_line
from symbn.language.variable_formulas import AmbiguousNumeral, is_sentence, names_in
from symbn.model.constructors import logical
from symbn.model.dag import Cycle
from symbn.model.defined import DefinedTable
from symbn.model.events import Event, Indicator, has_comparison, ranging_in, variables_of
from symbn.model.names import base_name, folded, timed
from symbn.model.table import Table
from symbn.model.variable import Variable


def definition(line: ModelLine) -> Node:
    node = parse_line(line.place).only()
    if node is None or node.signs != (":=",) or not node.children[0].is_name:
        raise ParseError("a definition looks like Either := A or B, or Sum := X + Y.", line.place)
    return node


def _bare(node: Node) -> Node:
    while node.kind == "brackets" and (inner := node.only()):
        node = inner
    return node


def _may_be_event(node: Node) -> bool:
    """As `A`, `-A` and `(A, B)` may."""
    if (node := _bare(node)).kind == "prefix":
        return _may_be_event(node.children[0])
    return is_sentence(node) or node.kind in ("name", "quoted", "number", "brackets")


def _negated_number(body: Node, variables: Sequence[Variable]) -> Variable | None:
    """The X of `-X`, if its states are numbers. `variables` are those of the body as an event."""
    body = _bare(body)
    if (body.kind, body.text) != ("prefix", "-") or len(variables) != 1:
        return None
    is_named = folded(_bare(body.children[0]).text) == folded(variables[0].name)
    return variables[0] if is_named and variables[0].is_numeric else None


class Definitions:
    """Gives their states to the variables that have none declared, parents first."""

    def __init__(self, roster: Roster, nodes: Sequence[Node], heads: Mapping[str, list[Head]]):
        self._roster, self._heads = roster, heads
        self.sentences = Sentences(roster.scope(), counts=roster.counts, takes_digits=False)
        self._as_declared = Scope(
            list(map(roster.variable, roster.places)), self.sentences.scope.exactly
        )
        self._made: dict[Node, Table] = {}
        self._numeric: dict[str, list[Node]] = {}
        for node in nodes:
            name, body = shifted(node.children[0].text), _bare(node.children[1])
            if self._is_arithmetic(body):
                roster.let_count(name)
            if self._is_arithmetic(body) or (_may_be_event(body) and not is_sentence(body)):
                self._numeric.setdefault(name, []).append(node)
        needs = {name: self._names_under(name) for name in (*self._numeric, *self._binomials())}
        for name in self._in_order({n: own for n, own in needs.items() if self._is_open(n)}):
            if name in self._numeric:
                self._define(name, self._numeric[name][0])
            else:
                self._count_trials(name)

    def _is_arithmetic(self, body: Node) -> bool:
        """Whether it can be no event. A state may be called `x+y`."""
        return not _may_be_event(body) and self._as_declared.find(_bare(body).source) is None

    def _is_open(self, name: str) -> bool:
        return name in self._roster.places and not self._roster.is_declared(name)

    def _binomials(self) -> Iterator[str]:
        """On the way, it notes which variables are given a distribution by name."""
        for name, heads in self._heads.items():
            kinds = {kind for head in heads for kind in _distributions(head)}
            if "binomial" in kinds or (kinds and self._roster.variable(name).is_numeric):
                self._roster.let_count(name)
            if "binomial" in kinds:
                yield name

    def _names_under(self, name: str) -> set[str]:
        nodes = [own.children[1] for own in self._numeric.get(name, ())]
        nodes += (node for head in self._heads.get(name, ()) for node in head.parents)
        names = [n for own in nodes for n in names_in(own)]
        names += [letter for n in names for letter in self.sentences.letters(n)]
        found = (self.sentences.scope.find(n.text, False) for n in names)
        return {own.name for own in found if isinstance(own, Variable)}

    def _in_order(self, needs: dict[str, set[str]]) -> list[str]:
        def giver(name: str) -> str:
            return name if name in self._roster.places else f"{base_name(name)}[t]"

        while True:
            graph = {name: set(map(giver, own)) & needs.keys() for name, own in needs.items()}
            try:
                return list(TopologicalSorter(graph).static_order())
            except CycleError as error:
                circle = error.args[1]
            arithmetic = [name for name in circle if not self._is_logical(name)]
            if arithmetic:
                raise self._circular(circle, arithmetic[0])
            needs = {name: own for name, own in needs.items() if name not in circle}

    def _is_logical(self, name: str) -> bool:
        return name in self._numeric and _may_be_event(self._numeric[name][0].children[1])

    def _circular(self, circle: list[str], name: str) -> ModelError:
        time, place = timed(name), self._place(name)
        if time is None or not time.relative:
            error = Cycle(circle)
            error.place = max(map(self._place, circle), key=lambda own: own.line)
            return error
        return ModelError(
            f"the states of {name} depend on its earlier ones, so they could grow with each step. "
            f"Declare them, as in '{time.base}: 0..10', and keep it among them with min(…) or "
            f"max(…). For a total, ask about the sum itself, as in E(X[1] + X[2]).",
            place,
        )

    def _place(self, name: str) -> Place:
        return (
            self._numeric[name][0].place
            if name in self._numeric
            else self._heads[name][0].line.place
        )

    def _define(self, name: str, node: Node) -> None:
        with located(node.place):
            if self._event(node.children[1]) is None:
                table = DefinedTable(
                    node.children[0].text, self.sentences.formula(node.children[1])
                )
                self._roster.derive(name, table.variable.states, node.place)
                self._made[node] = table

    def _count_trials(self, name: str) -> None:
        most, heads = 0, self._heads[name]
        for head in (head for head in heads if "binomial" in _distributions(head)):
            with located(head.line.place):
                line = TableLine(head, heads, self.sentences, self._roster)
                rows = (row for row in line.formulas() if row[1].kind == "binomial")
                most = max([most, *(formula.trials(states) for states, formula, _ in rows)])
        self._roster.derive(name, list(map(str, range(most + 1))), heads[0].line.place)

    def _event(self, body: Node) -> Event | None:
        """None if it is arithmetic. What may be both is an event, as `-A` is for a Boolean A."""
        if self._is_arithmetic(body):
            return None
        if not is_sentence(_bare(body)):
            event = None
            with suppress(SymbnError):
                event = self.sentences.event(body)
            variables = variables_of(event) if event else ()
            is_number = not any(names_in(body)) and any(
                self._roster.counts(v.name) for v in variables
            )
            if is_number or (event and ranging_in(event) and all(v.is_numeric for v in variables)):
                return None
            if (negated := _negated_number(body, variables)) and self._roster.counts(negated.name):
                return None
            if event is None and self._is_formula(body):
                return None
        try:
            event = self.sentences.event(body)
            if bare := next(iter(ranging_in(event)), None):
                raise ModelError(f"name a state, as in {bare}={bare.states[0]}.")
        except SymbnError as error:
            if re.search("<-[0-9.]", body.source):
                error.message += " Here <- is an arrow. For a comparison, write a space: X < -1."
            raise
        return event

    def _is_formula(self, body: Node) -> bool:
        try:
            self.sentences.formula(body)
        except AmbiguousNumeral:
            raise
        except SymbnError:
            return False
        return True

    def table(self, node: Node) -> Table:
        if node in self._made:
            return self._made[node]
        (variable,), body = self.sentences.variables(node.children[:1]), node.children[1]
        is_constant = not variable.true_state and not any(names_in(body))
        event = None if is_constant else self._event(body)
        if event is None:
            return DefinedTable(variable, self.sentences.formula(body))
        if negated := _negated_number(body, variables_of(event)):
            self._roster.note(
                f"in the definition of {variable}, the minus means 'not {negated}'. Write "
                f"~{negated} for that, or 0 - {negated} for the negative number."
            )
        if has_comparison(event) or (variable.is_numeric and not variable.true_state):
            return DefinedTable(variable, Indicator(event))
        return logical(variable, event)


def _distributions(head: Head) -> set[str]:
    """Those that its line, or any of its rows, calls by name."""
    places = [head.rest]
    for row in head.line.rows:
        if "(" in row.text:
            places.append(leading_labels(row, len(head.parents))[1])
    return set(filter(None, map(distribution_in, places)))
