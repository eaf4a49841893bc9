"""Diagrams of graphs on names: undirected or partly directed, of factors, and of cliques."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from symbn import limits
from symbn.errors import TooLarge
from symbn.model.clique_tree import CliqueTree
from symbn.render.pictures.placements import outwards
from symbn.render.pictures.records import (
    Caption,
    Diagram,
    Direction,
    Edge,
    EdgeLook,
    EdgeMessage,
    Node,
    shortened,
)

Pair: TypeAlias = tuple[str, str]
Captions: TypeAlias = Iterable[str | Caption]
_End = TypeVar("_End", str, int)

_LONGEST_CAPTION, _LONGEST_MESSAGE, _MOST_BRANCHES = 600, 160, 12


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise TooLarge(f"a picture holds at most {most:,} {what}, not {count:,}.")


def captions(lines: Captions) -> tuple[Caption, ...]:
    """The lines, each cut to a length that can be read."""
    whole = (Caption(line) if isinstance(line, str) else line for line in lines)
    return tuple(Caption(shortened(own.text, _LONGEST_CAPTION), own.look) for own in whole)


def _hangs_well(nodes: Sequence[Node], edges: Sequence[Edge]) -> bool:
    """Whether it is a forest of factors or cliques, which is tidiest hung from its first node.

    A chain lies flat, unless messages make it too long for that.
    """
    links = [(edge.tail, edge.head) for edge in edges]
    is_forest = len(links) + len(outwards(len(nodes), links)) == len(nodes)
    degree = max(Counter(end for link in links for end in link).values(), default=0)
    is_flat = degree <= 2 and not any(edge.messages for edge in edges)
    has_others = any(node.kind != "variable" for node in nodes)
    return is_forest and has_others and not is_flat and degree <= _MOST_BRANCHES


def _diagram(nodes: Sequence[Node], edges: Sequence[Edge], caption: Captions) -> Diagram:
    check_count(len(nodes), limits.PICTURE_NODES, "nodes")
    check_count(len(edges), limits.PICTURE_EDGES, "edges")
    has_arrows = any(edge.is_directed for edge in edges)
    is_layered = has_arrows or _hangs_well(nodes, edges)
    direction: Direction = "down" if is_layered else "right"
    return Diagram(tuple(nodes), tuple(edges), captions(caption), direction, is_layered)


def graph_diagram(
    nodes: Iterable[str],
    edges: Iterable[Pair] = (),
    arrows: Iterable[Pair] = (),
    *,
    added: Iterable[Pair] = (),
    highlighted: Collection[str] = (),
    caption: Captions = (),
) -> Diagram:
    """A graph whose `edges` have no direction. Those `added` are dashed, listed there or not."""
    arrows, added = list(arrows), list(added)
    lines = {frozenset(pair): pair for pair in [*edges, *added]}
    for pair in arrows:
        lines.pop(frozenset(pair), None)
    names = dict.fromkeys([*nodes, *(end for pair in [*arrows, *lines.values()] for end in pair)])
    places = {name: place for place, name in enumerate(names)}
    dashed = set(map(frozenset, added))

    def edge(pair: Pair, is_directed: bool) -> Edge:
        look: EdgeLook = "added" if frozenset(pair) in dashed else "plain"
        return Edge(places[pair[0]], places[pair[1]], look, is_directed)

    return _diagram(
        [Node(name, "marked" if name in highlighted else "plain") for name in names],
        [*(edge(pair, True) for pair in arrows), *(edge(pair, False) for pair in lines.values())],
        caption,
    )


def _messages(
    tail: _End,
    head: _End,
    messages: Mapping[tuple[_End, _End], str],
    highlighted: tuple[_End, _End] | None,
) -> tuple[EdgeMessage, ...]:
    return tuple(
        EdgeMessage(shortened(messages[ends], _LONGEST_MESSAGE), is_forward, ends == highlighted)
        for ends, is_forward in (((tail, head), True), ((head, tail), False))
        if ends in messages
    )


def factor_graph_diagram(
    variables: Iterable[str],
    scopes: Mapping[str, Sequence[str]],
    *,
    observed: Mapping[str, str] | None = None,
    messages: Mapping[Pair, str] | None = None,
    highlighted: Pair | None = None,
    caption: Captions = (),
) -> Diagram:
    """The variables, and then a node for each factor, joined to the variables of its scope.

    `observed` gives states. `messages` are by sender and receiver, as is the one `highlighted`.
    """
    places, observed = {name: place for place, name in enumerate(variables)}, observed or {}
    nodes = [
        Node(name, "observed" if name in observed else "plain", state=observed.get(name))
        for name in places
    ]
    edges = []
    for factor, scope in scopes.items():
        for name in scope:
            sent = _messages(factor, name, messages or {}, highlighted)
            look: EdgeLook = (
                "marked" if highlighted in ((factor, name), (name, factor)) else "plain"
            )
            edges.append(Edge(len(nodes), places[name], look, is_directed=False, messages=sent))
        nodes.append(Node(factor, kind="factor"))
    return _diagram(nodes, edges, caption)


def clique_tree_diagram(
    tree: CliqueTree,
    *,
    messages: Mapping[tuple[int, int], str] | None = None,
    highlighted: tuple[int, int] | None = None,
    broken_cliques: Collection[int] = (),
    broken_edges: Iterable[tuple[int, int]] = (),
    caption: Captions = (),
) -> Diagram:
    """The cliques with the factors of `tree.homes`, and a separator on each edge.

    A clique is named by its place. `messages` are by sender and receiver, as is the one
    `highlighted`. The edges need not make a tree.
    """
    held: list[list[str]] = [[] for _ in tree.cliques]
    for factor, place in tree.homes:
        held[place].append(factor)
    nodes = [
        Node(
            ", ".join(map(shortened, clique)),
            "broken" if place in broken_cliques else "plain",
            remarks=(Caption(shortened(", ".join(factors))),) if factors else (),
            kind="clique",
        )
        for place, (clique, factors) in enumerate(zip(tree.cliques, held, strict=True))
    ]
    broken = set(map(frozenset, broken_edges))

    def edge(a: int, b: int) -> Edge:
        look: EdgeLook = "marked" if highlighted in ((a, b), (b, a)) else "plain"
        return Edge(
            a,
            b,
            "closed" if frozenset((a, b)) in broken else look,
            is_directed=False,
            separator=shortened(", ".join(tree.separator(a, b))) or "∅",
            messages=_messages(a, b, messages or {}, highlighted),
        )

    return _diagram(nodes, [edge(a, b) for a, b in tree.edges], caption)
