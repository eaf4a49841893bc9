"""Reads the text of a `.bn` file into a model and its `ask` and `check` lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbn import beyond_tables, limits
from symbn.algebra.numerals import LIKE_PRODUCT
from symbn.errors import ModelError, ParseError, Place, SymbnError, TooLarge, listing, located
from symbn.language import table_rows
from symbn.language.causal_lines import CausalLines, is_confounding, is_measurement, without_do
from symbn.language.clique_trees import with_fixed_tree
from symbn.language.decision_lines import DecisionLines
from symbn.language.declarations import declare
from symbn.language.definitions import Definitions, definition
from symbn.language.drafts import JointDraft, TableDraft
from symbn.language.fields import entries
from symbn.language.formulas import Formulas
from symbn.language.lines import ModelLine, masked, replaced, sorted_lines, unknown_line
from symbn.language.markov_lines import markov_network
from symbn.language.roster import Roster, lead, shifted
from symbn.language.scope import Scope
from symbn.language.syntax import Node
from symbn.language.table_lines import Head, TableLine, one_state, parse_line, read_head, subject
from symbn.model.base import Model
from symbn.model.constructors import noisy_or
from symbn.model.dag import Cycle
from symbn.model.defined import DefinedTable, hold_back_large
from symbn.model.events import Is
from symbn.model.joint import Joint
from symbn.model.names import timed
from symbn.model.network import Conflict, Network
from symbn.model.table import Table, parent_states
from symbn.model.temporal import TemporalModel, TimeError
from symbn.model.theta import ThetaTable
from symbn.model.variable import Variable

_NOISY_OR = re.compile(r"noisy[-_ ]?or *\(", re.IGNORECASE)
"""With its likely misspellings, which then get the right usage."""
_LONE_RANGE = re.compile(r"(?m)(:[ {]*+)(-?[0-9]++\.\.-?[0-9]++)(?=[ }]*+(?:#|\r?$))")
_PERCENT_BELOW = re.compile(r"(?<=/)( *[0-9]+ *%)")


@dataclass(frozen=True)
class Document:
    """`requests` are the `ask` and `check` lines. They are read only when they are answered."""

    model: Model
    requests: tuple[ModelLine, ...] = ()
    ranges: tuple[ModelLine, ...] = ()
    """Lines such as `p in 0.1..0.4`, which only exercises read."""
    layout: tuple[ModelLine, ...] = ()
    """Lines such as `hide graph`, which only exercises read too."""

    def sheet_lines(self) -> list[str]:
        """All that is no part of the model, as it was typed."""
        lines = (*self.ranges, *self.layout, *self.requests)
        return [place.text for line in lines for place in (line.place, *line.rows)]


def graph_parts(line: ModelLine) -> Iterator[tuple[Node, str, Node]]:
    """Each node that the line names, without a sign, and each edge as `->` or `<->`."""
    parsed = parse_line(line.place)
    for item in (item for section in parsed.children for item in section.children):
        nodes = item.children if item.kind == "arrows" else (item,)
        links = [
            (a, "<->" if sign == "iff" and is_confounding(a, b) else sign, b)
            for a, sign, b in zip(nodes, item.signs, nodes[1:], strict=False)
        ]
        are_names = all(node.is_name for node in nodes)
        if not are_names or not {sign for _, sign, _ in links} <= {"->", "<-", "<->"}:
            raise ParseError(
                "a graph is written like A -> C <- B, or without arrows like A -- B. A hidden "
                "common cause is A <-> B.",
                item.place,
            )
        yield from ((node, "", node) for node in nodes)
        yield from ((b, "->", a) if sign == "<-" else (a, sign, b) for a, sign, b in links)


def _as_joint(root: Table) -> Joint:
    worlds = list(parent_states(root.family))
    written = {worlds[place]: text for place, text in root.written.items()}
    return Joint(root.family, dict(zip(worlds, root.values, strict=True)), written=written)


class _Builder:
    def __init__(self, lines: list[ModelLine]) -> None:
        self._roster = Roster()
        self._edges: dict[str, dict[str, Place]] = {}
        self._tables: dict[str, Table | TableDraft] = {}
        self._starts: dict[str, Place] = {}
        self._joint: JointDraft | None = None
        self._is_one_list = False
        self._deciding = DecisionLines(self._roster)
        self._causal = CausalLines(self._roster)
        drawn: list[tuple[str, Place]] = []
        heads: list[Head] = []
        definitions: list[Node] = []
        for line in lines:
            if line.kind == "declaration":
                declare(self._roster, line.place)
            elif line.kind == "graph":
                drawn += self._draw(line)
            elif line.kind in ("table", "entry"):
                heads.append(read_head(line))
            elif line.kind == "definition":
                definitions.append(definition(line))
            elif line.kind in ("decision", "utility"):
                drawn += self._deciding.add(line)
            elif line.kind == "role":
                self._causal.add_role(line)
            elif line.kind == "other":
                raise unknown_line(line)
        drawn = [(name, place) for name, place in drawn if not self._deciding.is_utility(name)]
        subjects = [subject(target) for head in heads for target in head.targets]
        subjects += (node.children[0] for node in definitions)
        measured = list(filter(is_measurement, heads))
        heads = [head for head in heads if not is_measurement(head)]
        subjects += (subject(node) for head in measured for node in without_do(head).parents)
        named = {*(name for name, _ in drawn), *(node.text for node in subjects)}
        for line in (own for own in lines if own.kind == "declaration"):
            self._causal.check_no_colon(line, named)
        self._roster.settle(drawn, [(shifted(n.text), n.place) for n in subjects])
        by_variable = self._by_variable(heads)
        self._siblings = {id(head): alike for alike in by_variable.values() for head in alike}
        defined = Definitions(self._roster, definitions, by_variable)
        self._sentences = defined.sentences
        self._cells = 0
        for head in heads:
            with located(head.line.place):
                (self._read_worlds if len(head.targets) > 1 else self._read_table)(head)
        for head in measured:
            with located(head.line.place):
                self._causal.measure(head, self._sentences)
        for node in definitions:
            with located(node.place):
                self._add_whole(defined.table(node), node.place)
        hold_back_large(t for t in self._tables.values() if isinstance(t, DefinedTable))

    def _by_variable(self, heads: list[Head]) -> dict[str, list[Head]]:
        found: dict[str, list[Head]] = {}
        scope = self._roster.scope()
        for head in (head for head in heads if len(head.targets) == 1):
            found.setdefault(self._owner(head, scope), []).append(head)
        return found

    @staticmethod
    def _owner(head: Head, scope: Scope) -> str:
        """The name of the variable whose table it is. The head may name just a state."""
        meaning = scope.find(name := shifted(subject(head.targets[0]).text))
        return (
            meaning.variable.name if isinstance(meaning, Is) else meaning.name if meaning else name
        )

    def notes(self) -> Iterator[str]:
        return iter(self._roster.notes)

    def _draw(self, line: ModelLine) -> Iterator[tuple[str, Place]]:
        for parent, sign, node in graph_parts(line):
            name = shifted(node.text)
            if not sign:
                yield name, node.place
            elif sign == "<->":
                self._causal.confound(parent, node)
            else:
                parents = self._edges.setdefault(name, {})
                parents.setdefault(shifted(parent.text, node.text), node.place)

    def _read_worlds(self, head: Head) -> None:
        if head.line.kind == "entry":
            world = dict(one_state(self._sentences, node) for node in head.targets)
            self._joint = self._joint or JointDraft(list(world), head.line.place)
            self._joint.add(world, entries(head.rest), head.line.place)
            return
        variables = self._sentences.variables(head.targets)
        if len(set(variables)) < len(variables):
            raise ModelError("a variable stands twice in this joint. List it once.")
        self._joint = self._joint or JointDraft(variables, head.line.place)
        layout = table_rows.layout_of_worlds(head.line.rows, variables)
        for row in table_rows.read_rows(layout.rows, layout.variables):
            self._joint.add(*row)

    def _read_table(self, head: Head) -> None:
        siblings = self._siblings[id(head)]
        line, place = TableLine(head, siblings, self._sentences, self._roster), head.line.place
        variable, state = line.variable, line.state
        if _NOISY_OR.match(masked(place.text[head.rest.start : place.end])):
            self._read_noisy_or(head, variable, state)
            return
        rows = list(line.rows())
        parents, self._is_one_list = line.parents, line.is_one_list
        moved = {v: self._moved(v, variable) for v in (*parents, variable)}
        name, parents = moved[variable].name, [moved[parent] for parent in parents]
        draft = self._tables.get(name)
        if not isinstance(draft, TableDraft):
            self._add(draft := TableDraft(moved[variable], parents, place), place)
        draft.check_parents(parents, place)
        draft.trials = line.trials
        for states, cells, row_place in rows:
            given = {moved[v]: s for v, s in states.items()}
            draft.add(given, states.get(variable, state), cells, row_place)

    def _moved(self, variable: Variable, child: Variable) -> Variable:
        name = shifted(variable.name, child.name)
        return variable if name == variable.name else Variable(name, variable.states)

    def _read_noisy_or(self, head: Head, variable: Variable, state: str | None) -> None:
        is_spelt_right = head.rest.text[head.rest.start :].lower().startswith("noisy_or")
        call = parse_line(head.rest).only() if is_spelt_right else None
        items = call.children[0].children if call and call.kind == "call" and not call.signs else ()
        usage = "a noisy-OR looks like P(A) = noisy_or(B: .9, C: .5, leak: .01)."
        if not items or any(item.signs != (":",) for item in items):
            raise ParseError(usage, head.rest)
        if state not in (None, variable.true_state):
            raise ParseError(usage, head.targets[0].place)
        strengths: dict[Variable | None, object] = {}
        for name, value in (item.children for item in items):
            is_leak = name.kind == "name" and name.text.lower() == "leak"
            cause = None if is_leak else self._sentences.variables([name])[0]
            if cause in strengths:
                raise ModelError(f"{name.text} stands twice. List it once.", name.place)
            strengths[cause] = Formulas().constant(value)
        causes = {cause: strength for cause, strength in strengths.items() if cause is not None}
        if head.parents and set(self._sentences.variables(head.parents)) != set(causes):
            raise ModelError(f"the parents after the bar must be the causes, {listing(causes)}.")
        self._add_whole(noisy_or(variable, causes, strengths.get(None, 0)), head.line.place)

    def _add_whole(self, table: Table, place: Place) -> None:
        # A short line can stand for a large table.
        self._cells += 0 if isinstance(table, DefinedTable) else 2 * table.free_parameters
        if self._cells > limits.MODEL_CELLS:
            raise TooLarge(f"the tables have more than {limits.MODEL_CELLS:,} entries, the limit.")
        *parents, variable = (self._moved(v, table.variable) for v in table.family)
        self._add(table.renamed(variable, parents), place)

    def _add(self, table: Table | TableDraft, place: Place) -> None:
        name = table.variable.name
        if self._deciding.is_decision(name):
            raise ModelError(f"{name} is a decision, so it has no table. Remove one.", place)
        if name in self._tables:
            first, second = sorted((self._starts[name], place), key=lambda own: own.line)
            message = f"{table.variable} has a table already, on line {first.line}. Remove one."
            raise ModelError(message, second)
        self._tables[name], self._starts[name] = table, place

    def _table(self, name: str) -> Table:
        drawn, given = self._edges.get(name, {}), self._tables.get(name)
        if given is None:
            return ThetaTable(self._roster.variable(name), list(map(self._roster.variable, drawn)))
        table = given.table() if isinstance(given, TableDraft) else given
        listed = {parent.name for parent in table.parents}
        if parent := next((own for own in drawn if own not in listed), None):
            raise ModelError(
                f"the graph has {parent} -> {name}, but the table of {name} does not have {parent} "
                "after its bar. Add it there, or remove the arrow.",
                drawn[parent],
            )
        return table

    def _place(self, name: str) -> Place:
        """Where the parents of a variable are given."""
        if name in self._starts:
            return self._starts[name]
        return list(self._edges.get(name, {}).values() or self._roster.places.values())[-1]

    def _diagram(self, first: Place) -> Model:
        if self._joint is not None:
            raise ModelError(
                f"the joint on line {self._joint.place.line} is the whole model, so it takes no "
                "decisions or utilities. Write a table for each variable.",
                first,
            )
        for parents in self._edges.values():
            if name := next(filter(self._deciding.is_utility, parents), None):
                raise ModelError(f"{name} is a utility, so no arrow leaves it.", parents[name])
        chance = (name for name in self._roster.places if not self._deciding.is_decision(name))
        tables = list(map(self._table, chance))
        try:
            with located(first):
                return self._deciding.diagram(tables, self._edges)
        except (Cycle, Conflict) as error:
            error.place = max(map(self._place, error.nodes), key=lambda place: place.line)
            raise

    def _causal_graph(self, place: Place) -> Model:
        edges = [(parent, child) for child, parents in self._edges.items() for parent in parents]
        tables = [t.table() if isinstance(t, TableDraft) else t for t in self._tables.values()]
        joint = self._joint.joint() if self._joint else None
        try:
            return self._causal.graph(edges, joint, tables, place)
        except (Cycle, Conflict) as error:
            error.place = max(map(self._place, error.nodes), key=lambda place: place.line)
            raise

    def model(self) -> Model:
        if self._deciding.first is not None:
            if self._causal.first is not None:
                raise ModelError("a file with decisions takes no such line.", self._causal.first)
            return self._diagram(self._deciding.first)
        if self._joint is not None and self._edges:
            return self._causal_graph(self._joint.place)
        if self._causal.first and (self._joint or self._causal.has_no_own_tables(self._tables)):
            return self._causal_graph(self._causal.first)
        roles = self._causal.roles()
        if self._joint is not None:
            for name, place in self._roster.places.items():
                alone = name not in self._tables and name not in self._edges
                if not alone or self._roster.variable(name) not in self._joint.variables:
                    raise ModelError(
                        f"the joint on line {self._joint.place.line} is the whole model, so {name} "
                        "cannot be given apart from it. Put it in the joint, or write a network.",
                        self._place(name) if not alone else place,
                    )
            return self._joint.joint()
        tables = [self._table(name) for name in self._roster.places]
        if self._is_one_list and len(tables) == 1:
            return _as_joint(tables[0])
        templates = [t for t in tables if (time := timed(t.variable.name)) and time.relative]
        try:
            if templates:
                return TemporalModel([*self._bare_beginnings(tables, templates), *tables])
            return Network(tables).with_roles(roles)
        except (Cycle, Conflict, TimeError) as error:
            error.place = max(map(self._place, error.nodes), key=lambda place: place.line)
            raise
        except ModelError as error:
            error.place = self._place((templates or tables)[0].variable.name)
            raise

    def _bare_beginnings(self, tables: list[Table], templates: list[Table]) -> Iterator[Table]:
        """A template without numbers that looks back needs none for its first steps either."""
        times = [time for t in tables if (time := timed(t.variable.name)) and not time.relative]
        first = min((time.step for time in times), default=0)
        for template in (own for own in templates if own.is_bare):
            lag = max((-lead(parent.name) for parent in template.parents), default=0)
            for step in range(first, first + min(lag, limits.TIME_STEPS)):
                name = f"{template.variable.name[:-2]}{step}]"
                if name not in self._roster.places:
                    yield ThetaTable(self._roster.variable(name))


def _recurring_notes(lines: list[ModelLine]) -> list[str]:
    """A note on the first entry like `0.1(6)`, which its author may have meant as a product."""
    tables = (line for line in lines if line.kind in ("table", "entry", "factor", "utility"))
    for place in (place for line in tables for place in (line.place, *line.rows)):
        if found := LIKE_PRODUCT.search(masked(place.text[: place.end])):
            return [
                f"{place.source}, line {place.line}: {found[2]} after decimals repeats for ever. "
                "For a product, write * before the bracket."
            ]
    return []


def _earlier_readings(text: str) -> Iterator[tuple[str, str]]:
    """The text as earlier versions took it, where that differs, each with a note."""
    products = replaced(_PERCENT_BELOW, r"(\1)", replaced(LIKE_PRODUCT, r"\1*\2", text))
    if products != text:
        note = (
            "a number like 0.1(6) or 1/200%. So throughout it, the first is the product 0.1*6, "
            "not a recurring decimal, and the second is 1/(200%). Write them that way, or as "
            "fractions."
        )
        yield products, note
    if (named := replaced(_LONE_RANGE, r'\1"\2"', text)) != text:
        yield named, "a range like 1..6. So that is the name of a single state. Put it in quotes."


def _model(lines: list[ModelLine], text: str, source: str) -> Model:
    """A file that opens only as an earlier version read it is read that way."""
    if any(line.kind == "distribution" for line in lines):
        of_equations: Model = beyond_tables.first("reading", "model", lines)
        return of_equations
    if first := next((line for line in lines if line.kind in ("factor", "undirected")), None):
        model: Model = markov_network(lines, first)
        model.notes += tuple(_recurring_notes(lines))
        return model
    try:
        model = (builder := _Builder(lines)).model()
        notes = _recurring_notes(lines) if LIKE_PRODUCT.search(text) else []
        notes += builder.notes()
    except SymbnError as error:
        for spelt_out, note in _earlier_readings(text):
            with suppress(SymbnError):
                model = _Builder(list(sorted_lines(spelt_out, source))).model()
                model.notes += (f"{source} would be refused for {note}",)
                return model
        raise error from None
    model.notes += tuple(notes)
    return model


def read_document(text: str, source: str) -> Document:
    lines = list(sorted_lines(text, source))
    layout = tuple(line for line in lines if line.kind == "layout")
    lines = [line for line in lines if line.kind != "layout"]
    requests = tuple(line for line in lines if line.kind in ("ask", "check"))
    ranges = tuple(line for line in lines if line.kind == "range")
    of_tree = [line for line in lines if line.kind in ("jointree", "clique")]
    if len(requests) + len(ranges) + len(of_tree) == len(lines):
        raise ModelError(f"{source} has no variables. Give at least one table, as in P(A) = 1/2.")
    model = with_fixed_tree(_model(lines, text, source), of_tree)
    return Document(model, requests, ranges, layout)
