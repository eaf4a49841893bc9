"""What the page shows of a model before anything is asked."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import islice

from symbn import limits
from symbn.asking.claims import split_claim
from symbn.asking.pictures.marked_evidence import open_decisions_above
from symbn.errors import SymbnError, TooLarge
from symbn.graph.markov import markov_statement
from symbn.graph.separation import own_graph
from symbn.language.lines import ModelLine
from symbn.language.model_file import Document
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.dag import Dag
from symbn.model.names import state_text
from symbn.model.potential import Potential
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.undirected import UndirectedGraph
from symbn.render.models import measured_blocks, model_blocks
from symbn.render.notebook import abridged_html
from symbn.render.pictures import graphviz
from symbn.render.pictures.models import diagram_of, roles_of, table_grid
from symbn.render.pictures.records import Diagram
from symbn.web.jobs.form import Form, Reply
from symbn.web.jobs.layout import card_size, diamond_size, layout, oval_size

_MOST_QUESTIONS, _MOST_GOALS = 40, 4
_MOST_ENTRIES = 10_000


def own_questions(document: Document) -> dict[str, ModelLine]:
    """The `ask` and `check` lines, by their questions without the answers."""
    found: dict[str, ModelLine] = {}
    for line in document.requests:
        with suppress(SymbnError):
            place = line.place if line.kind == "ask" else split_claim(line.place)[0]
            # An answer that stands before `where` leaves a gap.
            question = re.sub(r" {3,}(?=where )", " ", place.content)
            found.setdefault(question, line)
    return found


def _about_decisions(model: Model) -> Iterator[str]:
    yield "MEU()"
    yield from (f"policy({decision})" for decision in model.choices.values())
    for first in model.decisions[:1]:
        yield f"EU({first.variable}=*)"
        not_to_learn = {*open_decisions_above(model), *(own.name for own in first.known)}
        yield from (f"VPI({own})" for own in model.variables if own.name not in not_to_learn)


def _about_causes(model: CausalGraph) -> Iterator[str]:
    """About the exposure and the outcome or, without them, the first variable and the last."""
    observed, roles = model.causes.observed, model.roles
    causes, effects = roles.exposure or observed[:1], roles.outcome or observed[-1:]
    if causes and effects and causes[0] != effects[0]:
        cause, effect = model.variable(causes[0]), model.variable(effects[0])
        yield f"paths({cause}; {effect})"
        yield f"backdoor({cause}; {effect})"
        x, y = (f"{own}={state_text(own.states[0])}" for own in (cause, effect))
        yield f"identify(P({y} | do({x})))"


def _questions(document: Document, shown: Model) -> Iterator[Reply]:
    """The file's own, or else one or two that fit the model."""
    for question, line in own_questions(document).items():
        terms = f"[{line.terms.content}]" if line.terms else ""
        yield {"question": question, "wording": f"{line.wording} {terms}".strip()}
    if not document.requests and isinstance(shown, CausalGraph):
        yield from ({"question": own} for own in _about_causes(shown))
    elif not document.requests:
        order = shown.graph.order if shown.graph else [v.name for v in shown.variables]
        if shown.utilities:
            yield from ({"question": own} for own in _about_decisions(shown))
            return
        waiting = open_decisions_above(shown)
        if not (order := [name for name in order if name not in waiting]):
            return
        first, last = shown.variable(order[0]), shown.variable(order[-1])
        if shown.is_bare:
            yield {"question": f"blanket({last})"}
            return
        yield {"question": f"P({last})"}
        if first != last:
            state = "0" if last.is_continuous else state_text(last.states[0])
            yield {"question": f"P({first} | {last}={state})"}


def _goals(dag: Dag) -> Iterator[str]:
    """Independences that take a few steps from a Markov statement."""
    for name in reversed(dag.order):
        markov = markov_statement(dag, name)
        # Two roots would otherwise be offered both ways round.
        if markov and dag.rank[markov.right[0]] < dag.rank[name]:
            given = markov.given + markov.right[1:2]
            yield str(replace(markov, left=markov.right[:1], right=(name,), given=given))


def _undirected_goals(graph: UndirectedGraph) -> Iterator[str]:
    """Each variable's neighbours separate it from an earlier one."""
    for place, name in enumerate(graph.nodes):
        if other := next((n for n in graph.nodes[:place] if not graph.joins(n, name)), None):
            yield str(Statement((other,), (name,), graph.neighbours[name]))


def _table(table: Potential, room: int) -> Reply:
    """`variables` are those whose own table it is: one in a network, and all of a factor's."""
    title, variables = f"{table.name}({', '.join(table.axes)})", table.axes
    if isinstance(table, Table):
        name, parents = table.variable.name, ", ".join(parent.name for parent in table.parents)
        title, variables = f"P({name} | {parents})" if parents else f"P({name})", (name,)
    entries = math.prod(table.shape)
    grid = asdict(table_grid(table)) if entries <= room else None
    return {"variables": variables, "title": title, "entries": entries, "grid": grid}


def _with_decisions(model: Model, diagram: Diagram) -> Reply:
    """All arrows, in the order of the layouts. Those that say what is remembered are for paths."""

    def looks(own: Diagram) -> dict[tuple[str, str], str]:
        return {(own.nodes[e.tail].name, own.nodes[e.head].name): e.look for e in own.edges}

    if not is_diagram(model):
        return {}
    every, drawn = looks(diagram), looks(diagram_of(model))
    return {"edges": list(every), "edgeKinds": [drawn.get(own, "remembered") for own in every]}


def _layouts(model: Model, edges: int, over_time: bool) -> Reply:
    edges += sum(len(utility.scope) for utility in model.utilities.values())
    named = model.with_arrows_alone.variables
    if len(named) + len(model.utilities) > limits.DRAWN_NODES or edges > limits.DRAWN_EDGES:
        return {"whyListed": "This graph is too large to draw."}
    if not graphviz.is_installed():
        return {"whyListed": f"{graphviz.MISSING} The graph is not drawn."}
    diagram = diagram_of(model, over_time=over_time, remembered=True)
    diamonds = list(map(diamond_size, model.utilities))
    return {
        "ovals": layout(diagram, [*map(oval_size, named), *diamonds], "ellipse"),
        "cards": layout(diagram, [*map(card_size, named), *diamonds], "box"),
    } | _with_decisions(model, diagram)


def outline(form: Form) -> Reply:
    model, shown = form.model, form.shown
    named, roles = shown.with_arrows_alone.variables, roles_of(shown)
    if (count := sum(len(variable.states) for variable in named)) > limits.WORKBENCH_STATES:
        raise TooLarge(
            f"the workbench shows at most {limits.WORKBENCH_STATES:,} states, and this model has "
            f"{count:,}. Use symbn ask."
        )
    over_time, graph = model.runs_over_time, own_graph(shown.with_arrows_alone)
    tables = (model.tables if over_time else model.potentials).values()
    reply = {
        "variables": [{"name": v.name, "states": v.states} for v in named],
        "roles": [roles.get(variable.name, "") for variable in named],
        "decisions": list(model.choices),
        "utilities": list(model.utilities),
        "edges": [],
        "hasGraph": graph is not None,
        "isUndirected": shown.undirected is not None,
        "overTime": over_time,
        "notes": model.notes,
        "hasSymbols": any(t.is_bare for t in model.tables.values()) or bool(model.symbols),
        "tables": [_table(table, _MOST_ENTRIES // len(tables)) for table in tables],
        "jointHtml": "" if tables else abridged_html(model_blocks(model)),
        "questions": list(islice(_questions(form.document, shown), _MOST_QUESTIONS)),
        "goals": [],
    }
    if isinstance(shown, CausalGraph):
        arrows, arcs = shown.causes.arrows.edges, shown.causes.confounded
        kinds = ["plain"] * len(arrows) + ["bidirected"] * len(arcs)
        reply |= {"edges": arrows + arcs, "edgeKinds": kinds} | _layouts(shown, len(kinds), False)
        if "whyListed" not in reply:
            reply["jointHtml"] = abridged_html(list(measured_blocks(shown)))
    elif graph is not None:
        goals = _goals(graph) if isinstance(graph, Dag) else _undirected_goals(graph)
        reply |= {"edges": graph.edges, "goals": list(islice(goals, _MOST_GOALS))}
        reply |= _layouts(shown, len(graph.edges), over_time)
    return reply
