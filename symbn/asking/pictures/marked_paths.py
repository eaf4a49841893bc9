"""A diagram with the paths of an independence statement, and their valves, marked on it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from symbn.asking.asking import guarded
from symbn.asking.topics import reader_for
from symbn.errors import ParseError
from symbn.graph.paths import Paths, Trail, Valve, paths_between
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.render.pictures.records import Caption, Diagram, EdgeLook, Node

_MOST_PATHS = 12
_ARROWS = {"->": "→", "<-": "←"}


def read_statement(model: Model, text: str) -> Statement:
    """`X _|_ Y | Z`, `I(X, Z, Y)` or `dsep(…)`."""
    place, reader = whole(text), reader_for(model)
    with guarded(place):
        line = reader.parse(place)
        only = line.only()
        if only is not None and only.kind == "call" and only.text.lower() in ("i", "dsep"):
            return reader.statement(only)
        if line.signs not in (("⊥",), ("⊥", "|")) or not all(s.children for s in line.children):
            raise ParseError("expected a statement, such as X _|_ Y | Z or I(X, Z, Y).")
        return reader.statement(line)


def _look(part: Trail | Valve) -> EdgeLook:
    return "open" if part.is_open else "closed"


def _edge_looks(paths: Paths) -> dict[tuple[str, str], EdgeLook]:
    """An arrow that lies on paths of both kinds is open."""
    looks: dict[tuple[str, str], EdgeLook] = {}
    for valve in paths.frontier:
        looks |= dict.fromkeys(Trail(valve.nodes, valve.links, (valve,)).edges, "closed")
    for trail in sorted(paths.trails, key=lambda trail: trail.is_open):
        looks |= dict.fromkeys(trail.edges, _look(trail))
    return looks


def _valve_remarks(paths: Paths) -> dict[str, list[Caption]]:
    """A node can be a different valve on each path, so paths are named where there are several."""
    numbers = defaultdict[tuple[str, str, EdgeLook], list[str]](list)
    for valve in paths.frontier:
        numbers[valve.node, valve.kind, "closed"] = []
    for number, trail in enumerate(paths.trails, 1):
        for valve in trail.valves:
            numbers[valve.node, valve.kind, _look(valve)].append(str(number))
    remarks = defaultdict[str, list[Caption]](list)
    for (name, kind, look), on in numbers.items():
        noun = "paths" if len(on) > 1 else "path"
        where = f" on {noun} {', '.join(on)}" if len(paths.trails) > 1 else ""
        remarks[name].append(Caption(f"{kind}, {look}{where}", look))
    return remarks


def _trail_text(trail: Trail) -> str:
    steps = zip(trail.links, trail.nodes[1:], strict=True)
    text = trail.nodes[0] + "".join(f" {_ARROWS[link]} {node}" for link, node in steps)
    if not trail.is_open:
        return f"{text}: closed at {', '.join(v.node for v in trail.valves if not v.is_open)}"
    opened = (v for v in trail.valves if v.observed not in (None, v.node))
    return f"{text}: open" + "".join(
        f"; {v.observed}, a descendant of {v.node}, is given" for v in opened
    )


def _caption(paths: Paths, statement: Statement) -> Iterator[Caption]:
    verdict = "d-separated" if paths.is_separated else "not d-separated"
    yield Caption(f"{statement}: {verdict}")
    if not paths.is_complete:
        many = f"There are more than {_MOST_PATHS} paths."
        if paths.trails:
            yield Caption(f"{many} This is a shortest open one.")
        else:
            yield Caption(f"{many} Each is closed at a marked valve.", "closed")
    elif not paths.trails:
        yield Caption("No path joins the two sides.")
    for number, trail in enumerate(paths.trails, 1):
        label = f"{number}. " if len(paths.trails) > 1 else ""
        yield Caption(label + _trail_text(trail), _look(trail))


def with_paths(diagram: Diagram, network: Network, statement: Statement) -> Diagram:
    paths = paths_between(network.dag, statement, _MOST_PATHS)
    looks, valves = _edge_looks(paths), _valve_remarks(paths)
    on_a_path = {name for edge in looks for name in edge}

    def marked(node: Node, name: str) -> Node:
        remarks = (*valves.get(name, ()), *node.remarks)
        for side, names in ("left", statement.left), ("right", statement.right):
            if name in names:
                return replace(node, look="end", remarks=(Caption(f"{side} of ⊥"), *remarks))
        if name in statement.given:
            return replace(node, look="observed", remarks=(Caption("given"), *remarks))
        return replace(node, look="plain" if name in on_a_path else "faint", remarks=remarks)

    edges = (
        replace(edge, look=looks.get(names, "faint"))
        for edge, names in zip(diagram.edges, network.edges, strict=True)
    )
    return replace(
        diagram,
        nodes=tuple(map(marked, diagram.nodes, network.tables)),
        edges=tuple(edges),
        caption=tuple(_caption(paths, statement)),
    )
