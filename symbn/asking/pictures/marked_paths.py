"""A diagram with the paths of an independence statement, and their valves, marked on it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from symbn.asking.asking import guarded
from symbn.asking.shapes.paths import with_confounding
from symbn.asking.topics import offered, reader_for
from symbn.errors import Message, Option, ParseError, QuestionError
from symbn.graph.paths import Paths, Trail, Valve, paths_between, simple_paths
from symbn.graph.separation import path_around
from symbn.language.questions import whole
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.names import Counterfactual
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.render.pictures.models import diagram_of, model_to_draw
from symbn.render.pictures.records import Caption, Diagram, Edge, EdgeLook, Node, shortened
from symbn.working.records import Path

_MOST_PATHS = 12
LINKS = {"->": "→", "<-": "←", "--": "—", "<->": "↔"}


def read_statement(model: Model, text: str) -> Statement:
    """`X _|_ Y | Z`, `I(X, Z, Y)` or `dsep(…)`."""
    place, reader = whole(text), reader_for(model)
    with guarded(place):
        line = reader.parse(place)
        only = line.only()
        if (
            only is not None
            and only.kind == "call"
            and only.text.lower() in ("i", "dsep", "separated")
        ):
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


def _trail_text(trail: Trail, confounders: Container[str]) -> str:
    path = with_confounding(Path(trail.nodes, trail.links), confounders)
    steps = zip(path.links, path.nodes[1:], strict=True)
    text = trail.nodes[0] + "".join(f" {LINKS[link]} {node}" for link, node in steps)
    if not trail.is_open:
        return f"{text}: closed at {', '.join(v.node for v in trail.valves if not v.is_open)}"
    opened = (v for v in trail.valves if v.observed not in (None, v.node))
    return f"{text}: open" + "".join(
        f"; {v.observed}, a descendant of {v.node}, is given" for v in opened
    )


def _caption(paths: Paths, statement: Statement, confounders: Container[str]) -> Iterator[Caption]:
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
        yield Caption(label + _trail_text(trail, confounders), _look(trail))


@dataclass(frozen=True)
class _Marks:
    edges: Mapping[frozenset[str], EdgeLook]
    remarks: Mapping[str, Sequence[Caption]]
    caption: Sequence[Caption]


def _directed_marks(dag: Dag, statement: Statement, confounders: Container[str]) -> _Marks:
    paths = paths_between(dag, statement, _MOST_PATHS)
    looks = {frozenset(edge): look for edge, look in _edge_looks(paths).items()}
    return _Marks(looks, _valve_remarks(paths), list(_caption(paths, statement, confounders)))


def undirected_paths(
    graph: UndirectedGraph, statement: Statement, most: int
) -> tuple[list[tuple[str, ...]], bool]:
    """The paths between the two sides, shortest first, and whether they are all.

    Past `most`, there is a shortest open one or, if none is, each edge by which the left side's
    part of the graph comes to a given node.
    """
    every = simple_paths(graph.neighbours, statement.left, set(statement.right))
    if len(found := list(islice(every, most + 1))) <= most:
        return sorted(found, key=len), True
    if path := path_around(graph, statement):
        return [path], False
    reached = graph.in_order(graph.reachable(statement.left, statement.given))
    return [(a, b) for a in reached for b in graph.neighbours[a] if b in statement.given], False


def _undirected_marks(graph: UndirectedGraph, statement: Statement) -> _Marks:
    paths, is_complete = undirected_paths(graph, statement, _MOST_PATHS)
    blockers = {path: [node for node in path if node in statement.given] for path in paths}
    is_separated = all(blockers.values())
    looks: dict[frozenset[str], EdgeLook] = {}
    for path in sorted(paths, key=lambda own: not blockers[own]):
        look: EdgeLook = "closed" if blockers[path] else "open"
        looks |= dict.fromkeys(map(frozenset, pairwise(path)), look)
    caption = [Caption(f"{statement}: {'separated' if is_separated else 'not separated'}")]
    many = f"There are more than {_MOST_PATHS} paths."
    if not is_complete and is_separated:
        caption.append(Caption(f"{many} Each comes to a given node by such an edge.", "closed"))
        return _Marks(looks, {}, caption)
    if not is_complete:
        caption.append(Caption(f"{many} This is a shortest open one."))
    elif not paths:
        caption.append(Caption("No path joins the two sides."))
    for number, (path, at) in enumerate(blockers.items(), 1):
        label = f"{number}. " if len(paths) > 1 else ""
        route = f" {LINKS['--']} ".join(map(shortened, path))
        verdict = f"blocked at {', '.join(map(shortened, at))}" if at else "open"
        caption.append(Caption(f"{label}{route}: {verdict}", "closed" if at else "open"))
    return _Marks(looks, {}, caption)


def with_edge_looks(diagram: Diagram, looks: Mapping[frozenset[str], EdgeLook]) -> Diagram:
    """All other edges become faint, and so do the nodes that have only such.

    A bidirected edge goes by the arrows from its confounder, and is open if one of them is.
    """
    names, touched = [node.name for node in diagram.nodes], set[str]().union(*looks)

    def look(edge: Edge) -> EdgeLook:
        ends = names[edge.tail], names[edge.head]
        pairs = [(edge.confounder, end) for end in ends] if edge.is_bidirected else [ends]
        found = [looks[own] for own in map(frozenset, pairs) if own in looks]
        return "open" if "open" in found else found[0] if found else "faint"

    edges = (replace(edge, look=look(edge)) for edge in diagram.edges)
    nodes = (
        node if node.name in touched or node.look == "set" else replace(node, look="faint")
        for node in diagram.nodes
    )
    return replace(diagram, nodes=tuple(nodes), edges=tuple(edges))


def with_path(diagram: Diagram, path: Path, look: EdgeLook = "marked") -> Diagram:
    """With this one path, in which A ↔ B may stand as such or as A ← U → B."""
    names = [node.name for node in diagram.nodes]
    arcs = (edge for edge in diagram.edges if edge.is_bidirected)
    between = {frozenset((names[own.tail], names[own.head])): own.confounder for own in arcs}
    looks: dict[frozenset[str], EdgeLook] = {}
    for step, link in zip(map(frozenset, pairwise(path.nodes)), path.links, strict=True):
        halves = [frozenset((between[step], end)) for end in step] if link == "<->" else [step]
        looks |= dict.fromkeys(halves, look)
    diagram, ends = with_edge_looks(diagram, looks), (path.nodes[0], path.nodes[-1])
    nodes = (replace(node, look="end") if node.name in ends else node for node in diagram.nodes)
    return replace(diagram, nodes=tuple(nodes))


def diagram_of_statement(
    model: Model, statement: Statement, tables: bool = False, steps: int | None = None
) -> Diagram:
    """The model's graph or its twin network, with the paths between the two sides."""
    named = statement.left + statement.right + statement.given
    shown = model_to_draw(model, steps, named)
    if any(isinstance(name, Counterfactual) for name in named):
        if tables:
            leave_out = Message("a twin network has no tables. Leave out ", Option("tables"), ".")
            raise QuestionError(leave_out)
        (twin_diagram,) = offered("pictures", "twin_diagram")
        shown, whole_graph = twin_diagram(shown, named)
    else:
        whole_graph = diagram_of(shown, tables, model.runs_over_time, remembered=True)
    shown = shown.with_confounders
    if shown.undirected is not None:
        marks = _undirected_marks(shown.undirected, statement)
    else:
        assert shown.graph is not None
        marks = _directed_marks(shown.graph, statement, shown.confounders)

    def marked(node: Node) -> Node:
        if node.role == "hidden" and model.find_variable(node.name) is None:
            # Noise has no parents and cannot be given, so its valve is always open.
            return node
        remarks = (*marks.remarks.get(node.name, ()), *node.remarks)
        for side, names in ("left", statement.left), ("right", statement.right):
            if node.name in names:
                return replace(node, look="end", remarks=(Caption(f"{side} of ⊥"), *remarks))
        if node.name in statement.given:
            return replace(node, look="observed", remarks=(Caption("given"), *remarks))
        return replace(node, remarks=remarks)

    diagram = with_edge_looks(whole_graph, marks.edges)
    caption = (*marks.caption, *diagram.caption)
    return replace(diagram, nodes=tuple(map(marked, diagram.nodes)), caption=caption)
