"""The lines of a `.bn` file that make an influence diagram: `decision D | X`, `utility U(D, Y)`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from symbn import limits
from symbn.errors import ModelError, ParseError, Place, TooLarge, listing, located
from symbn.language.declarations import declare
from symbn.language.fields import Cell, entries, entry_nodes, has_names
from symbn.language.lines import ModelLine, masked
from symbn.language.named_rows import Head, listed_names, own_names, read_cells, read_head
from symbn.language.parent_formulas import Evaluated, case_notes, check_listed, evaluated, worlds
from symbn.language.questions import function_name
from symbn.language.roster import Roster
from symbn.language.sentences import Sentences
from symbn.language.syntax import Node, parse
from symbn.language.tokens import at
from symbn.language.variable_formulas import AmbiguousNumeral, names_in
from symbn.model.decision import Decision, Utility
from symbn.model.events import Assignment
from symbn.model.influence_diagram import InfluenceDiagram, OutOfOrder
from symbn.model.names import timed
from symbn.model.table import Table
from symbn.model.variable import worlds_of

_DECISION = "a decision looks like 'decision Bet', or 'decision Bet | Die' if Die is known."
_UTILITY = (
    "a utility looks like 'utility U(Bet, Win) = 10, -5, 0, 0' or 'utility U(Money) = "
    "sqrt(Money)', or ends in ':' and has a row for each combination of states below it."
)

Edges = Mapping[str, Mapping[str, Place]]
"""For each node, the parents that graph lines give it."""


class _DecisionHead(NamedTuple):
    name: Node
    known: tuple[Node, ...]
    place: Place


class DecisionLines:
    """Collects the lines. Once the chance variables have their tables, it makes the diagram."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._decisions: dict[str, _DecisionHead] = {}
        self._utilities: list[Head] = []
        self.first: Place | None = None
        """The first such line, if there is any."""

    def add(self, line: ModelLine) -> Iterator[tuple[str, Place]]:
        """Yields the variable that the line brings in, if any."""
        self.first = self.first or line.place
        if line.kind == "utility":
            self._utilities.append(read_head(line, _UTILITY))
            return
        head = self._decision_head(line.place)
        if earlier := self._decisions.get(name := head.name.text):
            raise ModelError(
                f"{name} is a decision already, on line {earlier.place.line}. Remove one.",
                line.place,
            )
        self._decisions[name] = head
        self._roster.let_count(name)
        yield name, head.name.place

    def _decision_head(self, place: Place) -> _DecisionHead:
        """The choices may follow the name: `decision Bet: small, large | Die`."""
        start, mask = place.start + len("decision"), masked(place.text[: place.end])
        bar = mask.index("|", start) if "|" in mask[start:] else place.end
        colon = mask.index(":", start) if ":" in mask[start:bar] else bar
        names = listed_names(at(place, start, colon), _DECISION)
        if names[1:]:
            raise ParseError("each decision has a line of its own, in their order.", place)
        if colon < bar:
            declare(self._roster, at(place, start, len(mask[:bar].rstrip())))
        known = listed_names(at(place, bar + 1, place.end), _DECISION) if bar < place.end else ()
        return _DecisionHead(names[0], known, place)

    def is_decision(self, name: str) -> bool:
        return name in self._decisions

    def is_utility(self, name: str) -> bool:
        return any(head.name == name for head in self._utilities)

    def diagram(self, tables: Sequence[Table], edges: Edges) -> InfluenceDiagram:
        roster = self._roster
        for name, place in roster.places.items():
            if (time := timed(name)) and time.relative:
                raise ModelError(
                    f"an influence diagram has no steps in time. Write out {name}.", place
                )
        sentences = Sentences(roster.scope(), takes_digits=False)
        decisions = [self._decision(head, sentences, edges) for head in self._decisions.values()]
        utilities = list(self._read_utilities(sentences, edges))
        variables = list(map(roster.variable, roster.places))
        try:
            return InfluenceDiagram(
                tables, decisions, utilities, variables=variables, notes=self._notes(utilities)
            )
        except OutOfOrder as error:
            error.place = self._decisions[error.nodes[0]].place
            raise

    def _notes(self, utilities: Sequence[Utility]) -> Iterator[str]:
        typed = (text for utility in utilities for text in utility.written.values())
        if short := next((text for text in typed if re.fullmatch(r"-?[0-9.]+[kKM]", text)), None):
            yield f"in the utility {short}, {short[-1]} is a symbol. For a number, write it out."
        for utility in utilities:
            symbols = sorted({s.name for value in utility.expressions for s in value.free_symbols})
            yield from case_notes(symbols, utility.scope, f"the utility {utility.name}")
        pairs = zip(utilities, self._utilities, strict=True)
        if new := [utility.name for utility, head in pairs if head.name not in ("", utility.name)]:
            yield f"utilities that share a name are called {listing(new)}. They add."

    def _decision(self, head: _DecisionHead, sentences: Sentences, edges: Edges) -> Decision:
        with located(head.place):
            known = sentences.variables(head.known)
            drawn = map(self._roster.variable, edges.get(head.name.text, ()))
            variable = self._roster.variable(head.name.text)
            return Decision(variable, [*known, *(own for own in drawn if own not in known)])

    def _read_utilities(self, sentences: Sentences, edges: Edges) -> Iterator[Utility]:
        heads, size = self._utilities, 0
        is_lone = len(heads) == 1 and not heads[0].name and "U" not in self._roster.places
        for name, head in zip(
            ["U"] if is_lone else own_names(heads, self._roster, "U"), heads, strict=True
        ):
            with located(head.line.place):
                utility = self._utility(name, head, sentences)
                _check_symbols(utility)
                if (size := size + worlds_of(utility.scope)) > limits.MODEL_CELLS:
                    raise TooLarge(f"the utilities have more than {limits.MODEL_CELLS:,} values.")
            for parent, place in edges.get(head.name, {}).items():
                if parent not in utility.axes:
                    raise ModelError(
                        f"the graph has {parent} -> {name}, but the utility {utility.label} does "
                        f"not have {parent}. Add it there, or remove the arrow.",
                        place,
                    )
            yield utility

    def _utility(self, name: str, head: Head, sentences: Sentences) -> Utility:
        scope, formula = sentences.variables(head.scope), _formula(head, sentences, name)
        if not (scope := scope or (formula.variables if formula else ())):
            raise ParseError(f"this utility depends on no variable: {_UTILITY}")
        Utility.check_scope(name, scope)
        if formula and formula.variables:
            check_listed(formula.variables, scope, name)
            return Utility(
                name, scope, list(map(formula.at, worlds(scope, Utility.when_too_large)))
            )

        def read(place: Place, world: Assignment) -> list[Cell]:
            """The entry of a row may be a formula of that row's states, too."""
            nodes = entry_nodes(place, "values") if has_names(place) else []
            if not any(sentences.scope.exactly(own.text) for n in nodes for own in names_in(n)):
                return entries(place, "values")
            parts = [evaluated(node, sentences.scope.exactly, sentences, name) for node in nodes]
            with located(place):
                check_listed([v for part in parts for v in part.variables], scope, name)
            if world:
                return [part.cell(world) for part in parts]
            pairs = zip(parts, cycle(worlds(scope, Utility.when_too_large)), strict=False)
            return [part.cell(own) for part, own in pairs]

        cells = read_cells(head, scope, Utility, _UTILITY, read)
        written = {place: cell.written for place, cell in enumerate(cells) if cell.written}
        return Utility(name, scope, [cell.value for cell in cells], written=written)


def _check_symbols(utility: Utility) -> None:
    """Any word is a symbol, and these are surely not meant as one."""
    for name in (own.name for value in utility.expressions for own in value.free_symbols):
        if name.lower() in ("if", "then", "else"):
            raise ParseError(
                f"a utility takes no '{name}'. Write a row for each case, or a product such as "
                "10 * (Die = 6)."
            )
        if name.lower() in ("inf", "infinity", "oo"):
            raise ParseError("a utility is finite. To forbid a choice, make its value very low.")


def _formula(head: Head, sentences: Sentences, name: str) -> Evaluated | None:
    """What follows the `=`, unless that is a list."""
    if head.line.rows or not has_names(head.rest):
        return None
    try:
        node = parse(head.rest, lambda word: function_name(word) is not None).only()
        return evaluated(node, sentences.scope.exactly, sentences, name) if node else None
    except ParseError as error:
        if head.scope and not isinstance(error, AmbiguousNumeral):
            return None
        raise
