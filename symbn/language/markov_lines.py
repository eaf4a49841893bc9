"""The lines of a `.bn` file that make a Markov network: `factor f(A, B)` and `A -- B`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from symbn import limits
from symbn.errors import ModelError, ParseError, Place, TooLarge, listing, located
from symbn.language import table_rows
from symbn.language.declarations import declare
from symbn.language.fields import Cell, entries
from symbn.language.lines import ModelLine, call_end, masked, unknown_line
from symbn.language.questions import function_name
from symbn.language.roster import Roster
from symbn.language.structure import dashed_steps
from symbn.language.syntax import Node, parse
from symbn.language.tokens import at
from symbn.model.markov_network import (
    BareMarkovNetwork,
    MarkovFactor,
    MarkovNetwork,
    check_scope,
    check_weight,
)
from symbn.model.names import timed
from symbn.model.table import parent_states
from symbn.model.variable import Variable, worlds_of

_ONE_NUMBER = re.compile(r" *+(?!0[0-9])[0-9./]++ *+")
_USAGE = (
    "a factor looks like 'factor f1(A, B) = 30, 5, 1, 10', or ends in ':' and has a row for "
    "each combination of states below it."
)


class _Head(NamedTuple):
    name: str
    """Empty if it has none."""
    scope: tuple[Node, ...]
    line: ModelLine
    rest: Place
    """What follows its `=` or `:`."""


def _names(place: Place, usage: str) -> tuple[Node, ...]:
    parsed = parse(place, lambda _: False)
    nodes = parsed.children[0].children
    if parsed.signs or not nodes or not all(n.is_name or n.kind == "number" for n in nodes):
        raise ParseError(usage, place)
    return nodes


def _factor_head(line: ModelLine) -> _Head:
    place = line.place
    mask = masked(place.text[: place.end])
    start, opening = place.start + len("factor"), mask.index("(", place.start)
    end = call_end(mask, opening)
    after = mask[end:].lstrip()
    if not after.startswith((":", "=", "＝")) or after.startswith(":="):
        raise ParseError(_USAGE, place)
    names = _names(at(place, start, opening), _USAGE) if mask[start:opening].strip() else ()
    scope = _names(at(place, opening + 1, end - 1), _USAGE)
    rest = at(place, place.end - len(after[1:].lstrip()), place.end)
    return _Head(names[0].text if names else "", scope, line, rest)


def _drawn_edges(line: ModelLine) -> Iterator[tuple[Node, Node]]:
    """A node that stands by itself comes as an edge to itself."""
    parsed = parse(line.place, lambda _: False)
    for item in (item for section in parsed.children for item in section.children):
        nodes = dashed_steps(item) or (item,)
        if not all(node.is_name or node.kind == "number" for node in nodes):
            raise ParseError("an undirected graph is written like A -- B -- C.", item.place)
        yield from pairwise(nodes) if nodes[1:] else [(item, item)]


def _weight_rows(head: _Head, scope: Sequence[Variable]) -> list[Place]:
    """Without a last column of a heading, such as `f1`, `f1(A, B)` or `weight`, that says so."""
    rows = head.line.rows
    word = rf"{re.escape(head.name)}|weights?|values?|factor|phi|psi|[fφϕψ]"
    title = rf"(?i)(?:{word})(?: *\(.*\))?[ |,;]*$"
    if rows and (match := re.search(title, masked(rows[0].text[: rows[0].end]))):
        shorter = [at(rows[0], rows[0].start, match.start()), *rows[1:]]
        if len(table_rows.layout_of_worlds(shorter, scope).rows) < len(rows):
            return shorter
    return rows


def _listed(place: Place, size: int) -> list[Cell]:
    """`30,5,1,10` has no decimal comma if that would leave too few weights."""
    if re.fullmatch(r"\[[^\[\]]*\]|\([^()]*,[^()]*\)", masked(place.content)):
        place = at(place, place.start + 1, place.end - 1)
    mask = masked(place.text[: place.end])
    parts = list(re.compile(r"[^,]+").finditer(mask, place.start))
    if len(parts) != size or not all(_ONE_NUMBER.fullmatch(part[0]) for part in parts):
        return entries(place, "weights")
    return [cell for part in parts for cell in entries(at(place, *part.span()))]


def _cells(head: _Head, scope: Sequence[Variable]) -> list[Cell]:
    if head.rest.content and head.line.rows:
        raise ParseError("give the weights on this line or in rows below it, not both.", head.rest)
    if not head.line.rows:
        if not head.rest.content:
            raise ParseError(f"the weights are missing: {_USAGE}", head.line.place)
        return _listed(head.rest, worlds_of(scope))
    layout = table_rows.layout_of_worlds(_weight_rows(head, scope), scope)
    found: dict[tuple[str, ...], Cell] = {}
    for states, cells, place in table_rows.read_rows(layout.rows, layout.variables, "weight"):
        key = tuple(states[variable] for variable in scope)
        if len(cells) != 1:
            raise ModelError("a row of a factor has one weight, after its states.", place)
        if key in found:
            raise ModelError(
                f"the row for {listing(key)} is given twice: here and on line "
                f"{found[key].place.line}. Remove one.",
                place,
            )
        found[key] = cells[0]
    if missing := next((key for key in parent_states(scope) if key not in found), None):
        named = (f"{variable}={state}" for variable, state in zip(scope, missing, strict=True))
        raise ModelError(
            f"this factor has no row for {listing(named)}. Give a weight for each combination "
            "of states, even if it is 0 or 1."
        )
    return [found[key] for key in parent_states(scope)]


def _own_names(heads: Sequence[_Head], roster: Roster) -> list[str]:
    """Books call every factor φ. Those that share a name, or have none, are numbered."""
    uses = Counter(head.name for head in heads)
    numbers = {name: count(1) for name in uses}

    def numbered(name: str) -> str:
        stem = f"{name}_" if name[-1:].isdigit() else name or "f"
        names = (f"{stem}{number}" for number in numbers[name])
        return next(own for own in names if own not in uses and own not in roster.places)

    return [h.name if h.name and uses[h.name] == 1 else numbered(h.name) for h in heads]


def _notes(heads: Sequence[_Head], names: Sequence[str], roster: Roster) -> Iterator[str]:
    if new := [name for name, head in zip(names, heads, strict=True) if name != head.name]:
        yield (
            f"factors that share a name, or have none, are called {listing(new)}, in the order "
            "of their lines. Each counts, even if two are equal."
        )
    in_lists = (node.text for head in heads if not head.line.rows for node in head.scope)
    if guessed := [name for name in dict.fromkeys(in_lists) if not roster.is_declared(name)]:
        yield (
            f"no states are declared for {listing(guessed)}, so a list of weights takes true "
            f"first, then false. For other states, write '{guessed[0]}: 0, 1'."
        )


def _factors(
    heads: Sequence[_Head], names: Sequence[str], roster: Roster
) -> Iterator[MarkovFactor]:
    size = 0
    for name, head in zip(names, heads, strict=True):
        with located(head.line.place):
            if name in roster.places:
                raise ModelError(f"{name} is the name of a factor and of a variable. Rename one.")
            if function_name(name):
                raise ModelError(f"{name}(…) has a meaning already. Give this factor another name.")
            scope = [roster.variable(node.text) for node in head.scope]
            check_scope(name, scope)
            if (size := size + worlds_of(scope)) > limits.MODEL_CELLS:
                raise TooLarge(f"the factors have more than {limits.MODEL_CELLS:,} weights.")
            cells = _cells(head, scope)
            for cell in cells:
                with located(cell.place):
                    check_weight(cell.value, name)
            written = dict(enumerate(cell.written for cell in cells))
            yield MarkovFactor(name, scope, [cell.value for cell in cells], written=written)


def _check_names(heads: Sequence[_Head], roster: Roster) -> None:
    """A name that nothing declares, beside a declared one in other letters, is a slip."""
    declared = {name.casefold(): name for name in roster.places if roster.is_declared(name)}
    for node in (node for head in heads for node in head.scope):
        if not roster.is_declared(node.text) and (meant := declared.get(node.text.casefold())):
            raise ModelError(
                f"{node.text} is not declared, and {meant} is. Write {meant}, or declare "
                f"{node.text} too.",
                node.place,
            )
    for name, place in roster.places.items():
        if (time := timed(name)) and time.relative:
            raise ModelError(f"a Markov network has no steps in time. Write out {name}.", place)


def _network(
    heads: Sequence[_Head], edges: Sequence[tuple[Node, Node]], roster: Roster
) -> MarkovNetwork:
    """The `roster` has all the variables."""
    _check_names(heads, roster)
    variables = list(map(roster.variable, roster.places))
    joined = [(a, b) for a, b in edges if a is not b]
    if loop := next((b for a, b in joined if a.text == b.text), None):
        raise ModelError(f"an edge joins {loop.text} to itself. Remove it.", loop.place)
    if not heads:
        return BareMarkovNetwork(variables, [(a.text, b.text) for a, b in joined])
    names = _own_names(heads, roster)
    factors = list(_factors(heads, names, roster))
    with located(heads[-1].line.place):
        network = MarkovNetwork(factors, variables=variables, notes=_notes(heads, names, roster))
    for a, b in joined:
        if not network.undirected.joins(a.text, b.text):
            raise ModelError(
                f"the graph has {a.text} -- {b.text}, but no factor has both. Add one, or remove "
                "the edge. If this line is a title or a remark, start it with #.",
                b.place,
            )
    return network


def markov_network(lines: list[ModelLine], first: ModelLine) -> MarkovNetwork:
    """`first` is the first line that only a Markov network has."""
    roster, heads = Roster(), []
    edges: list[tuple[Node, Node]] = []
    for line in lines:
        if line.has_arrows or line.kind in ("table", "entry", "definition"):
            raise ModelError(
                f"line {line.place.line} belongs to a Bayesian network, and line "
                f"{first.place.line} to a Markov network. A model has tables and arrows, or else "
                "factors and edges such as A -- B. Start a title or a remark with #.",
                max(line.place, first.place, key=lambda place: place.line),
            )
        if line.kind == "declaration":
            declare(roster, line.place)
        elif line.kind == "factor":
            heads.append(_factor_head(line))
        elif line.kind in ("graph", "undirected"):
            edges += _drawn_edges(line)
        elif line.kind == "other":
            raise unknown_line(line)
    nodes = [*(end for edge in edges for end in edge), *(n for head in heads for n in head.scope)]
    roster.settle([(node.text, node.place) for node in nodes], [])
    return _network(heads, edges, roster)
