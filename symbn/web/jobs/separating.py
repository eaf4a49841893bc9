"""The paths of an independence statement, and its proof or counterexample."""

from symbn.graph.paths import Trail, paths_between
from symbn.graph.separation import reachable
from symbn.model.statement import Statement
from symbn.render.notebook import abridged_html
from symbn.render.spelling import with_options_spelled
from symbn.topics.independence.proving.prover import prove
from symbn.topics.independence.working.valves import path_of, valve_reasons
from symbn.web.jobs.form import Form, Reply, spelling
from symbn.working.records import Block, remark

_MOST_PATHS = 12


def _path(trail: Trail) -> Reply:
    reasons: Block = remark("An arrow has no valve to close.")
    if trail.valves:
        reasons = valve_reasons(trail.valves)
    return {
        "isOpen": trail.is_open,
        "edges": trail.edges,
        "valves": [{"node": v.node, "kind": v.kind, "isOpen": v.is_open} for v in trail.valves],
        "pathHtml": abridged_html([remark(path_of(trail))]),
        "reasonsHtml": abridged_html([reasons]),
    }


def paths(form: Form) -> Reply:
    """`roles` has rows of a variable and its set: `x`, `y` or `given`."""
    shown, roles = form.shown, form.pairs("roles")
    left, right, given = (
        tuple(shown.variable(name).name for name, role in roles.items() if role == wanted)
        for wanted in ("x", "y", "given")
    )
    if not (left and right):
        if not left or shown.graph is None:
            return {}
        reached = reachable(shown.graph, left, given).union(left, given)
        return {"cutOff": [name for name in shown.tables if name not in reached]}
    statement = Statement(left, right, given)
    reply: Reply = {"statement": str(statement)}
    heading = remark(statement)
    if shown.graph is not None:
        found = paths_between(shown.graph, statement, _MOST_PATHS)
        stretches = (Trail(valve.nodes, valve.links, (valve,)) for valve in found.frontier)
        reply |= {
            "isSeparated": found.is_separated,
            "isComplete": found.is_complete,
            "paths": list(map(_path, (*found.trails, *stretches))),
        }
        if not found.is_separated:
            heading = remark("Is ", statement, "?")
    return reply | {"statementHtml": abridged_html([heading])}


def premises(form: Form) -> list[str]:
    return [line for line in form.text("given").replace(";", "\n").split("\n") if line.strip()]


def proof(form: Form) -> Reply:
    """From the `given` statements or, without any, from the model's graph."""
    given = premises(form)
    model = None if given else form.model
    found = prove(form.text("goal"), given, model=model, positive=form.flag("positive"))
    return {
        "verdict": found.verdict,
        "workingHtml": abridged_html(with_options_spelled(found.blocks(), spelling)),
    }
