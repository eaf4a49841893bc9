"""The paths of an independence statement, and its proof or counterexample."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from symbn.asking.pictures.marked_paths import undirected_paths
from symbn.asking.shapes.paths import arrows_of, with_confounding
from symbn.graph.paths import Trail, Valve, paths_between
from symbn.graph.separation import AnyGraph, own_graph, reachable
from symbn.model.causes import Pair
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.render.notebook import abridged_html
from symbn.render.spelling import with_options_spelled
from symbn.topics.independence.proving.prover import prove
from symbn.topics.independence.working.valves import valve_reasons
from symbn.web.jobs.form import Form, Reply, spelling
from symbn.working.records import Block, Items, Names, Path, remark

_MOST_PATHS = 12


def _shown(part: Trail | Valve, confounders: Mapping[str, Pair]) -> Path:
    """With A ↔ B for A ← U → B, also where the part ends at such a U."""
    nodes, links = list(part.nodes), list(part.links)
    if nodes[0] in confounders:
        nodes[:0], links[:0] = set(confounders[nodes[0]]) - {nodes[1]}, ["<-"]
    if nodes[-1] in confounders:
        nodes += set(confounders[nodes[-1]]) - {nodes[-2]}
        links.append("->")
    return with_confounding(Path(tuple(nodes), tuple(links)), confounders)


def _path(trail: Trail, confounders: Mapping[str, Pair]) -> Reply:
    """A bidirected edge is listed both ways round, with that word as a third entry."""
    path = _shown(trail, confounders)
    steps = zip(pairwise(path.nodes), path.links, strict=True)
    arcs = (own for pair, link in steps if link == "<->" for own in (pair, pair[::-1]))
    valves = [valve for valve in trail.valves if valve.node not in confounders]
    edge = "An edge" if "<->" in path.links else "An arrow"
    reasons: Block = remark(f"{edge} has no valve to close.")
    if valves:
        lines = zip(valves, valve_reasons(valves).items, strict=True)
        reasons = Items(tuple((_shown(own, confounders), *line[1:]) for own, line in lines))
    return {
        "isOpen": trail.is_open,
        "edges": [*arrows_of(path), *((a, b, "bidirected") for a, b in arcs)],
        "valves": [{"node": v.node, "kind": v.kind, "isOpen": v.is_open} for v in valves],
        "pathHtml": abridged_html([remark(path)]),
        "reasonsHtml": abridged_html([reasons]),
    }


def _undirected_path(nodes: tuple[str, ...], given: Sequence[str]) -> Reply:
    blockers = tuple(node for node in nodes if node in given)
    reason = remark("It passes no given node.")
    if blockers:
        reason = remark("It is blocked, since ", Names(blockers[:1]), " is given.")
    return {
        "isOpen": not blockers,
        "edges": [pair for a, b in pairwise(nodes) for pair in ((a, b), (b, a))],
        "valves": [{"node": node, "kind": "given", "isOpen": False} for node in blockers],
        "pathHtml": abridged_html([remark(Path(nodes, tuple("--" for _ in nodes[1:])))]),
        "reasonsHtml": abridged_html([reason]),
    }


def _listed(
    graph: AnyGraph, statement: Statement, confounders: Mapping[str, Pair]
) -> tuple[list[Reply], bool]:
    """The paths or what stands for them, and whether they are all."""
    if isinstance(graph, UndirectedGraph):
        some, is_complete = undirected_paths(graph, statement, _MOST_PATHS)
        return [_undirected_path(nodes, statement.given) for nodes in some], is_complete
    found = paths_between(graph, statement, _MOST_PATHS)
    stretches = (Trail(valve.nodes, valve.links, (valve,)) for valve in found.frontier)
    return [_path(own, confounders) for own in (*found.trails, *stretches)], found.is_complete


def paths(form: Form) -> Reply:
    """`roles` has rows of a variable and its set: `x`, `y` or `given`."""
    shown, roles = form.shown, form.pairs("roles")
    graph = own_graph(whole := shown.with_confounders)
    left, right, given = (
        tuple(shown.variable(name).name for name, role in roles.items() if role == wanted)
        for wanted in ("x", "y", "given")
    )
    if not (left and right):
        if not left or graph is None:
            return {}
        reached = reachable(graph, left, given).union(left, given)
        return {
            "cutOff": [v.name for v in shown.with_arrows_alone.variables if v.name not in reached]
        }
    statement = Statement(left, right, given)
    reply: Reply = {"statement": str(statement)}
    heading = remark(statement)
    if graph is not None:
        listed, is_complete = _listed(graph, statement, whole.confounders)
        is_separated = not any(path["isOpen"] for path in listed)
        reply |= {"isSeparated": is_separated, "isComplete": is_complete, "paths": listed}
        if not is_separated:
            heading = remark("Is ", statement, "?")
    return reply | {"statementHtml": abridged_html([heading])}


def premises(form: Form) -> list[str]:
    return [line for line in form.text("given").replace(";", "\n").split("\n") if line.strip()]


def proof(form: Form) -> Reply:
    """From the `given` statements or, without any, from the model's graph."""
    given = premises(form)
    model = None if given else form.model.with_confounders
    found = prove(form.text("goal"), given, model=model, positive=form.flag("positive"))
    blocks = with_options_spelled(found.blocks(), spelling)
    causes = (
        remark(Names((name,)), " is the hidden cause in ", Path(pair, ("<->",)), ".")
        for name, pair in (model.confounders.items() if model else ())
    )
    return {"verdict": found.verdict, "workingHtml": abridged_html([*causes, *blocks])}
