"""Statements, sets of names and graphs, from syntax. Questions and claimed answers share them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product
from typing import TypeAlias

from symbn.errors import ParseError, located
from symbn.language.sentences import Sentences, set_members
from symbn.language.syntax import Node
from symbn.model.statement import Statement

Edge: TypeAlias = tuple[str, str]
Items: TypeAlias = tuple[Node, ...]

_STATEMENT = (
    "a statement is written X _|_ Y | Z, or I(X, Z, Y) with the conditioning set in the middle. "
    "There, a set goes in braces: I(A, {}, {B, C})."
)


def members(nodes: Sequence[Node]) -> Items:
    return tuple(member for node in nodes for member in set_members(node))


def names(sentences: Sentences, nodes: Sequence[Node]) -> tuple[str, ...]:
    """A set of variables, in the order of first mention."""
    return tuple(dict.fromkeys(variable.name for variable in sentences.variables(nodes)))


def statement_parts(node: Node) -> tuple[Items, Items, Items]:
    """Left, right and given: of `X _|_ Y | Z`, or of a call that holds this or `X, Z, Y`."""
    sections = [section.children for section in node.children]
    if not node.signs and len(sections[0]) == 3:
        left, given, right = ((item,) for item in sections[0])
        return left, right, given
    if "".join(node.signs) not in ("⊥", "⊥|", ";", ";|"):
        raise ParseError(_STATEMENT, node.place)
    if not sections[0] or not sections[1]:
        raise ParseError("both sides of an independence need a variable, as in A _|_ B | C.")
    if not sections[-1]:
        raise ParseError("nothing follows '|'. Add it, or leave the sign out.")
    return sections[0], sections[1], sections[2] if len(sections) > 2 else ()


def statement(sentences: Sentences, node: Node) -> Statement:
    return Statement(*(names(sentences, part) for part in statement_parts(node)))


def _as_line(node: Node) -> Node:
    if node.kind in ("sections", "brackets", "call"):
        return node
    items = node if node.kind == "items" else Node("items", node.place, children=(node,))
    return Node("sections", node.place, children=(items,))


def _between_semicolons(line: Node) -> Iterator[Node]:
    cuts = [place + 1 for place, sign in enumerate(line.signs) if sign == ";"]
    for start, end in pairwise([0, *cuts, len(line.children)]):
        yield replace(line, children=line.children[start:end], signs=line.signs[start : end - 1])


def says_none(claimed: Node) -> bool:
    """Whether an answer is the word `none`. A variable of that name goes in quotes."""
    only = _as_line(claimed).only()
    return only is not None and only.kind == "name" and only.text.lower() == "none"


def items_of(node: Node) -> Items:
    """What a line or a call lists, with or without braces around it."""
    line = _as_line(node)
    if set(line.signs) - {";"}:
        raise ParseError("expected a list with commas, such as A, B or A -> B, B -> C.", node.place)
    return () if says_none(node) else members([i for part in line.children for i in part.children])


def groups_of(node: Node) -> list[Node]:
    """Several sets or graphs: each in braces of its own, or with semicolons between them."""
    line = _as_line(node)
    if says_none(line):
        return []
    if line.signs:
        parts = [part for part in _between_semicolons(line) if part.children[0].children]
        return [own for part in parts for own in ([part] if part.signs else groups_of(part))]
    items = line.children[0].children
    are_bare = [item.kind != "brackets" and item.text != "∅" for item in items]
    if all(are_bare):
        return [line] if items else []
    if any(map(all, pairwise(are_bare))):
        raise ParseError("some of these are in braces, and some not. Put each in its own.")
    return [
        group
        for item in items
        for group in (groups_of(item) if item.kind == "brackets" and _inside(item) else [item])
    ]


def _inside(node: Node) -> Items:
    return tuple(item for part in node.children for item in part.children)


def statements(sentences: Sentences, node: Node) -> Iterator[Statement]:
    """A list, in either notation. One with an empty side says nothing, and is left out."""
    for part in _between_semicolons(_as_line(node)):
        if part.signs:
            yield from _unless_empty(sentences, part)
        elif not says_none(part):
            for item in part.children[0].children:
                if item.kind == "brackets":
                    yield from statements(sentences, item)
                elif item.kind == "call" and item.text.lower() in ("i", "dsep"):
                    yield from _unless_empty(sentences, item)
                elif item.text != "∅":
                    raise ParseError(f"{_STATEMENT} Put ; between statements.", item.place)


def _check_single(node: Node) -> None:
    if node.signs.count("⊥") > 1:
        raise ParseError("put ; between statements, as in A _|_ B | C; D _|_ E.")


def _unless_empty(sentences: Sentences, node: Node) -> Iterator[Statement]:
    with located(node.place):
        _check_single(node)
        if all(map(members, statement_parts(node)[:2])):
            yield statement(sentences, node)


@dataclass(frozen=True)
class Demand:
    """A statement that must hold, or must not."""

    statement: Statement
    holds: bool


def _without_not(node: Node) -> tuple[Node, bool]:
    """What follows any `not`, and whether that leaves it affirmed."""
    if node.kind == "prefix" and node.text not in "+-":
        inner, holds = _without_not(node.children[0])
        return inner, not holds
    if node.kind == "brackets" and (only := node.only()):
        return _without_not(only)
    return node, True


def demands(sentences: Sentences, node: Node) -> tuple[tuple[Demand, ...], tuple[str, ...]]:
    """The statements of `A _|_ B; not A _|_ B | C; D, E`, and the names that stand alone."""
    found: list[Demand] = []
    alone: list[str] = []
    for part in _between_semicolons(_as_line(node)):
        first, *others = part.children
        if part.signs and first.children:
            head, holds = _without_not(first.children[0])
            left = replace(first, children=(head, *first.children[1:]))
            found.append(_demand(sentences, replace(part, children=(left, *others)), holds))
        elif part.signs:
            raise ParseError(_STATEMENT, part.place)
        for item, holds in () if part.signs else map(_without_not, first.children):
            if item.kind == "brackets" and item.signs and ";" not in item.signs:
                (own,), _ = demands(sentences, item)
                found.append(Demand(own.statement, own.holds == holds))
            elif item.kind == "call" and item.text.lower() in ("i", "dsep", "separated"):
                found.append(_demand(sentences, item, holds))
            elif holds:
                alone += names(sentences, [item])
            else:
                raise ParseError("'not' stands before a statement, as in not A _|_ B.", item.place)
    return tuple(found), tuple(dict.fromkeys(alone))


def _demand(sentences: Sentences, node: Node, holds: bool) -> Demand:
    with located(node.place):
        _check_single(node)
        return Demand(statement(sentences, node), holds)


def _links(sentences: Sentences, item: Node, steps: Sequence[Node]) -> Iterator[Edge]:
    groups = [names(sentences, [step]) for step in steps]
    for sign, (before, after) in zip(item.signs, pairwise(groups), strict=True):
        tails, heads = (after, before) if sign == "<-" else (before, after)
        yield from ((tail, head) for tail in tails for head in heads)


def _pairs(node: Node) -> Items:
    """The items of a list that is all pairs in brackets, such as `(A, B), (B, C)`."""
    items = tuple(item for part in _as_line(node).children for item in part.children)
    if not all(item.kind == "brackets" for item in items):
        return ()
    insides = [[inner for part in item.children for inner in part.children] for item in items]
    if all(len(two) == 2 and all(n.is_name or n.kind == "number" for n in two) for two in insides):
        return items
    return _pairs(items[0]) if len(items) == 1 else ()


def _edge(sentences: Sentences, pair: Node) -> Edge:
    tail, head = (names(sentences, [end])[0] for end in items_of(pair))
    return tail, head


def graph(sentences: Sentences, node: Node) -> tuple[tuple[str, ...], tuple[Edge, ...]]:
    """The nodes and arrows of a list such as `A -> C <- B, C -> {D, E}, F`."""
    nodes: list[str] = []
    pairs = _pairs(node)
    in_braces = [pair for pair in pairs if pair.source.startswith("{")]
    if len(in_braces) > 1:
        raise ParseError("a pair in braces has no direction. Write A -> B.", in_braces[0].place)
    edges = [] if in_braces else [_edge(sentences, pair) for pair in pairs]
    for item in () if edges else items_of(node):
        if item.kind == "arrows" and set(item.signs) <= {"->", "<-"}:
            edges += _links(sentences, item, item.children)
        elif item.is_name or item.kind == "number":
            nodes += names(sentences, [item])
        else:
            raise ParseError("expected arrows, such as A -> C <- B, or a name alone.", item.place)
    nodes += (name for edge in edges for name in edge)
    return tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(edges))


def _without_dashes(step: Node) -> Node:
    """The grammar takes each dash after the first for the sign of what follows it."""
    while (step.kind, step.text) == ("prefix", "-"):
        step = step.children[0]
    return step


def dashed_steps(item: Node) -> Items:
    """What the dashes of `A -- B - C` join. Empty for anything else."""
    if item.kind != "sum" or set(item.signs) != {"-"}:
        return ()
    return tuple(map(_without_dashes, item.children))


def chain(item: Node) -> tuple[Items, tuple[str, ...]]:
    """The steps of `A -- B -> C <- D`, and the signs between them. A dash comes as `--`."""
    parts, between = (item.children, item.signs) if item.kind == "arrows" else ((item,), ())
    steps: list[Node] = []
    signs: list[str] = []
    for sign, part in zip(("", *between), parts, strict=True):
        own = dashed_steps(part) or (part,)
        steps += own
        signs += [sign, *["--"] * (len(own) - 1)]
    return tuple(steps), tuple(signs[1:])


def mixed_graph(
    sentences: Sentences, node: Node
) -> tuple[tuple[str, ...], tuple[Edge, ...], tuple[Edge, ...]]:
    """The nodes, arrows and undirected edges of a list such as `A -- B -> C, D`.

    Some books draw an undirected edge as arrows both ways, so `A <-> B` is one too.
    """
    nodes: list[str] = []
    links: list[Edge] = []
    loops: list[Edge] = []
    for pair in (pairs := _pairs(node)):
        edge = _edge(sentences, pair)
        links += [edge, edge[::-1]] if pair.source.startswith("{") else [edge]
    for item in () if pairs else items_of(node):
        steps, signs = chain(item)
        is_named = all(s.is_name or s.kind in ("number", "brackets") for s in steps)
        if "implies" in signs or not is_named:
            raise ParseError("expected edges, such as A -> B or B -- C.", item.place)
        groups = [names(sentences, [step]) for step in steps]
        nodes += (name for group in groups for name in group)
        for sign, (before, after) in zip(signs, pairwise(groups), strict=True):
            loops += ((name, name) for name in before if name in after and sign == "--")
            links += product(before, after) if sign != "<-" else ()
            links += product(after, before) if sign != "->" else ()
    every = dict.fromkeys(links)
    arrows = tuple(
        (a, b) for a, b in every if (b, a) not in every or (a == b and (a, b) not in loops)
    )
    lines = tuple((a, b) for a, b in every if (a < b and (b, a) in every) or (a, b) in loops)
    return tuple(dict.fromkeys([*nodes, *(name for link in links for name in link)])), arrows, lines


def _entries(items: Items) -> Iterator[Node]:
    """The items without the brackets around lists. Brackets that hold only names stay."""
    for item in items:
        is_list = item.kind == "brackets" and not set(item.signs) - {";"}
        if is_list and not (_inside(item)[1:] and _is_group(item)):
            yield from _entries(_inside(item))
        elif item.text != "∅":
            yield item


def _is_group(item: Node) -> bool:
    inside = _inside(item) if item.kind == "brackets" and not item.signs else ()
    return bool(inside) and all(own.is_name or own.kind == "number" for own in inside)


def cliques_apart(sentences: Sentences, node: Node) -> tuple[list[Edge], Node]:
    """The edges that a list gives by cliques, such as `{A, B, C}`, and the list without those.

    A set that holds every node of the other items is no clique: it lists the nodes.
    """
    listed = _inside(_as_line(node)) if items_of(node) else ()
    entries = list(_entries(listed))
    named = [names(sentences, chain(item)[0]) for item in entries]
    everyone = set().union(*named)
    has_others = sum(len(own) > 1 for own in named) > 1
    edges: list[Edge] = []
    rest: list[Node] = []
    for item, own in zip(entries, named, strict=True):
        if not (_is_group(item) and item.source.startswith("{")):
            rest.append(item)
        elif not (has_others and own[2:] and set(own) == everyone):
            edges += combinations(own, 2)
        elif all(map(_is_group, listed)):
            raise ParseError("this may be a clique, or the list of nodes. Write the edges alone.")
    return edges, Node("items", node.place, children=tuple(rest))


def undirected_edges(sentences: Sentences, node: Node) -> set[frozenset[str]]:
    """Of a list such as `A -- B -- C, A - C, (C, D), {D, E, F}`. A name alone adds nothing."""
    edges, rest = cliques_apart(sentences, node)
    for item in rest.children:
        if steps := dashed_steps(item):
            own = list(_links(sentences, item, steps))
            if any(a == b for a, b in own) and any(map(_is_group, steps)):
                raise ParseError("these sets overlap. List the edges, or the cliques.", item.place)
            edges += own
        elif _is_group(item) and len(_inside(item)) == 2:
            edges.append(_edge(sentences, item))
        elif not ((item.is_name or item.kind == "number") and names(sentences, [item])):
            raise ParseError("expected edges without a direction, such as A -- B.", item.place)
    return set(map(frozenset, edges))
