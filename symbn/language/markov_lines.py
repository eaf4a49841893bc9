"""The lines of a `.bn` file that make a Markov network: `factor f(A, B)` and `A -- B`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbn import limits
from symbn.errors import ModelError, ParseError, TooLarge, listing, located
from symbn.language.declarations import declare
from symbn.language.lines import ModelLine, unknown_line
from symbn.language.named_rows import Head, own_names, read_cells, read_head
from symbn.language.questions import function_name
from symbn.language.roster import Roster
from symbn.language.structure import dashed_steps
from symbn.language.syntax import Node, parse
from symbn.model.markov_network import (
    BareMarkovNetwork,
    MarkovFactor,
    MarkovNetwork,
)
from symbn.model.names import timed
from symbn.model.variable import worlds_of

_USAGE = (
    "a factor looks like 'factor f1(A, B) = 30, 5, 1, 10', or ends in ':' and has a row for "
    "each combination of states below it."
)


def _drawn_edges(line: ModelLine) -> Iterator[tuple[Node, Node]]:
    """A node that stands by itself comes as an edge to itself."""
    parsed = parse(line.place, lambda _: False)
    for item in (item for section in parsed.children for item in section.children):
        nodes = dashed_steps(item) or (item,)
        if not all(node.is_name or node.kind == "number" for node in nodes):
            raise ParseError("an undirected graph is written like A -- B -- C.", item.place)
        yield from pairwise(nodes) if nodes[1:] else [(item, item)]


def _notes(heads: Sequence[Head], names: Sequence[str], roster: Roster) -> Iterator[str]:
    yield from roster.notes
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


def _factors(heads: Sequence[Head], names: Sequence[str], roster: Roster) -> Iterator[MarkovFactor]:
    size = 0
    for name, head in zip(names, heads, strict=True):
        with located(head.line.place):
            if name in roster.places:
                raise ModelError(f"{name} is the name of a factor and of a variable. Rename one.")
            if function_name(name):
                raise ModelError(f"{name}(…) has a meaning already. Give this factor another name.")
            scope = [roster.variable(node.text) for node in head.scope]
            MarkovFactor.check_scope(name, scope)
            if (size := size + worlds_of(scope)) > limits.MODEL_CELLS:
                raise TooLarge(f"the factors have more than {limits.MODEL_CELLS:,} weights.")
            cells = read_cells(head, scope, MarkovFactor, _USAGE)
            for cell in cells:
                with located(cell.place):
                    MarkovFactor.check_entry(cell.value, name)
            written = dict(enumerate(cell.written for cell in cells))
            yield MarkovFactor(name, scope, [cell.value for cell in cells], written=written)


def _check_names(heads: Sequence[Head], roster: Roster) -> None:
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
    heads: Sequence[Head], edges: Sequence[tuple[Node, Node]], roster: Roster
) -> MarkovNetwork:
    """The `roster` has all the variables."""
    _check_names(heads, roster)
    variables = list(map(roster.variable, roster.places))
    joined = [(a, b) for a, b in edges if a is not b]
    if loop := next((b for a, b in joined if a.text == b.text), None):
        raise ModelError(f"an edge joins {loop.text} to itself. Remove it.", loop.place)
    if not heads:
        return BareMarkovNetwork(variables, [(a.text, b.text) for a, b in joined])
    names = own_names(heads, roster, "f")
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
        is_deciding = line.kind in ("decision", "utility")
        if line.has_arrows or is_deciding or line.kind in ("table", "entry", "definition", "role"):
            kind = "an influence diagram" if is_deciding else "a Bayesian network"
            raise ModelError(
                f"line {line.place.line} belongs to {kind}, and line "
                f"{first.place.line} to a Markov network. A model has tables and arrows, or else "
                "factors and edges such as A -- B. Start a title or a remark with #.",
                max(line.place, first.place, key=lambda place: place.line),
            )
        if line.kind == "declaration":
            declare(roster, line.place)
        elif line.kind == "factor":
            heads.append(read_head(line, _USAGE))
        elif line.kind in ("graph", "undirected"):
            edges += _drawn_edges(line)
        elif line.kind == "other":
            raise unknown_line(line)
    nodes = [*(end for edge in edges for end in edge), *(n for head in heads for n in head.scope)]
    roster.settle([(node.text, node.place) for node in nodes], [])
    return _network(heads, edges, roster)
