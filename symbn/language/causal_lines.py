"""The lines `X <-> Y`, `hidden U` and `P(Y | do(X)) = …`, and the numbers beside such a graph."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE
from symbn.algebra.simplify import reduced
from symbn.errors import ModelError, ParseError, Place, listing, located, suggestion
from symbn.language import table_rows
from symbn.language.drafts import TableDraft
from symbn.language.fields import Cell, entries
from symbn.language.lines import ROLE, ROLE_WORDS, ModelLine, masked
from symbn.language.roster import Roster
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node
from symbn.language.table_lines import Head, TableLine, one_state, parse_line, setting
from symbn.language.tokens import at
from symbn.model.causal_graph import CausalGraph, Measurement
from symbn.model.causes import Pair, Roles
from symbn.model.events import Assignment, Is
from symbn.model.joint import Joint
from symbn.model.names import timed
from symbn.model.network import Network
from symbn.model.rows import spread
from symbn.model.table import Table, parent_states
from symbn.model.variable import Variable, worlds_of

_BOTH_WAYS = re.compile(r"<--?>|[↔⟷]")


def is_confounding(left: Node, right: Node) -> bool:
    """Whether `<->` stands between two names, and not the `<=>` or `iff` of logic."""
    return bool(_BOTH_WAYS.search(masked(left.place.text[left.place.end : right.place.start])))


def _is_do(node: Node) -> bool:
    return node.kind == "call" and node.text.lower() == "do"


def is_measurement(head: Head) -> bool:
    """A trial, or several variables given others. Neither is the table of a variable."""
    return any(map(_is_do, head.parents)) or bool(head.parents and head.targets[1:])


def without_do(head: Head) -> Head:
    """With each setting as a plain parent."""
    parents: list[Node] = []
    for node in head.parents:
        if _is_do(node) and (node.signs or not node.children[0].children):
            raise ParseError("a trial is written P(Y | do(X)) = .3.", node.place)
        parents += node.children[0].children if _is_do(node) else [node]
    return head._replace(parents=tuple(parents))


def _states(variables: Sequence[Variable], world: Assignment) -> tuple[Is, ...]:
    return tuple(Is(variable, world[variable]) for variable in variables)


class CausalLines:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._roles: dict[str, dict[str, Place]] = {word: {} for word in Roles().by_word()}
        self._confounded: list[Pair] = []
        self._measured: dict[tuple[frozenset[Is], ...], tuple[Measurement, Place]] = {}
        self.first: Place | None = None
        """The first line of any of these kinds."""

    def add_role(self, line: ModelLine) -> None:
        place, self.first = line.place, self.first or line.place
        word = ROLE.match(masked(place.text), place.start)
        assert word is not None
        names = parse_line(at(place, word.end(), len(place.text[: place.end].rstrip(";,"))))
        if names.signs or not all(item.is_name for item in names.children[0].children):
            raise ParseError(f"this line lists names, with commas: {word[1]} A, B", place)
        role = self._roles[ROLE_WORDS[word[1].lower()]]
        role |= {item.text: item.place for item in names.children[0].children}

    def check_no_colon(self, line: ModelLine, named: Collection[str]) -> None:
        """`hidden: U` declares a variable of that name, which its author hardly meant."""
        word, _, rest = (own.strip() for own in line.place.content.partition(":"))
        names = [own.strip() for own in rest.split(",")]
        if word.lower() in ROLE_WORDS and word not in named and all(own in named for own in names):
            said = f"this declares a variable called {word}. To mark others, leave out the colon."
            if not names[1:]:
                raise ModelError(said, line.place)
            self._roster.note(f"{line.place.source}, line {line.place.line}: {said}")

    def confound(self, left: Node, right: Node) -> None:
        if left.text == right.text:
            raise ModelError("this joins a variable to itself. Remove it.", right.place)
        self.first = self.first or left.place
        self._confounded.append((left.text, right.text))

    def measure(self, head: Head, sentences: Sentences) -> None:
        self.first = self.first or head.line.place
        plain = without_do(head)
        inside = (node for own in filter(_is_do, head.parents) for node in own.children[0].children)
        are_set = [setting(sentences, node)[0] for node in inside]
        for world, targets, cell in self._cells(plain, sentences):
            others = [own for own in world if own not in (*targets, *are_set)]
            event, settings, seen = (_states(own, world) for own in (targets, are_set, others))
            with located(cell.place):
                self._add(Measurement(event, settings, seen, cell.value, cell.written), cell.place)

    def _cells(
        self, head: Head, sentences: Sentences
    ) -> Iterator[tuple[Assignment, Sequence[Variable], Cell]]:
        """Each number, with the states of all its variables, and those before the bar."""
        named = [setting(sentences, node)[0] for node in (*head.parents, *head.targets)]
        if len(set(named)) < len(named):
            raise ModelError("a variable stands twice in this line. Name it once.")
        targets = named[len(head.parents) :]
        if len(targets) == 1:
            line = TableLine(head, [head], sentences, self._roster)
            for world, cells, place in line.rows():
                own = world.get(line.variable, line.state)
                with located(place):
                    states = line.variable.states if own is None else [own]
                    row = spread(line.variable, cells, "") if own is None else _one(cells)
                for state, cell in zip(states, row, strict=True):
                    if cell is not None:
                        yield {**world, line.variable: state}, targets, cell
        elif head.line.kind == "entry":
            world = dict(one_state(sentences, node) for node in (*head.parents, *head.targets))
            yield world, targets, _one(entries(head.rest))[0]
        else:
            layout = table_rows.layout_of_worlds(head.line.rows, named)
            for world, cells, place in table_rows.read_rows(layout.rows, layout.variables):
                with located(place):
                    yield world, targets, _one(cells)[0]

    def _add(self, new: Measurement, place: Place) -> None:
        key = tuple(map(frozenset, (new.event, new.settings, new.seen)))
        if key in self._measured:
            line = self._measured[key][1].line
            raise ModelError(f"{new} is given twice: here and on line {line}. Remove one.", place)
        self._measured[key] = new, place

    def _check_totals(self) -> None:
        rows: dict[object, list[tuple[Measurement, Place]]] = {}
        for (event, *given), own in self._measured.items():
            rows.setdefault((frozenset(e.variable for e in event), *given), []).append(own)
        for row in rows.values():
            last, place = row[-1]
            total = reduced(arithmetic.total(own.value for own, _ in row))
            is_whole = len(row) == worlds_of(own.variable for own in last.event)
            if total.is_number and (total > 1 or (is_whole and total != ONE)):
                raise ModelError(f"{last} and the others of its row sum to {total}, not 1.", place)

    def roles(self) -> Roles:
        for name, place in (pair for own in self._roles.values() for pair in own.items()):
            if name not in self._roster.places:
                hint = suggestion(name, self._roster.places) or " Give it an arrow."
                raise ModelError(f"no variable is called '{name}'.{hint}", place)
        if self.first and any(time.relative for time in map(timed, self._roster.places) if time):
            raise ModelError("a model over time takes no hidden causes or trials.", self.first)
        with located(self.first):
            return Roles(*map(tuple, self._roles.values()))

    def has_no_own_tables(self, tables: Mapping[str, Table | TableDraft]) -> bool:
        """Whether the numbers of the file are what was measured, and not mechanisms."""
        hidden = self._roles["hidden"]
        named = {v.name for own in tables.values() for v in (own.variable, *own.parents)}
        is_unused = bool(hidden and tables) and named.isdisjoint(hidden)
        return bool(self._confounded or self._measured) or is_unused

    def graph(
        self, edges: list[Pair], joint: Joint | None, tables: Sequence[Table], place: Place
    ) -> CausalGraph:
        """`place` is for a fault that lies in no one line."""
        roles, confounded, notes = self.roles(), list(self._confounded), []
        self._check_totals()
        measured = [own for own, _ in self._measured.values()]
        if measured and not (confounded or roles.hidden or any(m.settings for m in measured)):
            raise ModelError("a table with parents is for one variable. Give each its own.", place)
        if hidden := [v for table in tables for v in table.family if v.name in roles.hidden]:
            raise ModelError(
                f"beside X <-> Y or a trial, tables say what was measured, and {hidden[0]} is "
                "hidden. For a whole model, give each hidden cause a name and a table.",
                place,
            )
        if tables and joint:
            raise ModelError(f"the joint already has the table of {tables[0].variable}.", place)
        if not (edges or confounded):
            observed = [name for name in self._roster.places if name not in roles.hidden]
            ((x, y),) = edges = confounded = _assumed(measured, observed, place)
            notes.append(
                f"{place.source} has no arrows, so it is read as {x} -> {y} with {x} <-> {y}: "
                "the two may have a hidden common cause."
            )
        variables = map(self._roster.variable, self._roster.places)
        with located(place):
            bare = CausalGraph(
                edges,
                confounded,
                variables,
                hidden=roles.hidden,
                exposure=roles.exposure,
                outcome=roles.outcome,
                notes=notes,
            )
            return _with_numbers(bare, joint, tables, measured, place.source)


def _with_numbers(
    bare: CausalGraph,
    joint: Joint | None,
    tables: Sequence[Table],
    measured: list[Measurement],
    source: str | None,
) -> CausalGraph:
    # Most files have no causal graph, and need not load this code.
    from symbn.proof.distribution.fitting import contradiction, left_out

    network = Network(tables) if len(tables) == len(bare.variables) else None
    claim = network and left_out(bare.causes, network)
    if network is None or claim:
        entries = (own for table in tables for own in _entries_of(table))
        model = bare.with_data(joint, [*measured, *entries])
    else:
        model = bare.with_data(network, measured)
    if claim:
        model.notes += (
            f"{source}: the graph does not say that {claim}, so the tables give only a part of "
            f"the joint. For all of it, put {claim.right[0]} after the bar of {claim.left[0]}.",
        )
    if broken := contradiction(model):
        model.notes += (
            f"{source}: the graph says that {broken}, and the numbers do not. Each effect is "
            "worked out by one formula, and another that the graph allows may differ.",
        )
    return model


def _one(cells: list[Cell]) -> list[Cell]:
    if len(cells) != 1:
        raise ModelError("this names one event, so it takes one probability.")
    return cells


def _entries_of(table: Table) -> Iterator[Measurement]:
    for place, states in enumerate(parent_states(table.family)):
        *seen, event = map(Is, table.family, states)
        value, written = table.values.flat[place], table.written.get(place)
        yield Measurement((event,), (), tuple(seen), value, written)


def _assumed(measured: Sequence[Measurement], observed: Sequence[str], place: Place) -> list[Pair]:
    """The one arrow of a trial on two variables."""
    pairs = {
        (x.variable.name, y.variable.name) for m in measured for x in m.settings for y in m.event
    }
    if len(pairs) != 1 or len(observed) != 2:
        raise ModelError(
            f"this needs a graph of {listing(observed)}. Draw it with -> and <->.",
            place,
        )
    return list(pairs)
