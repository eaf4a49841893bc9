"""A model's graph and tables as a diagram, and exact values as labels."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

import sympy

from symbn import limits
from symbn.algebra.cases import has_cases
from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.algebra.stretches import Stretch, stretches_of
from symbn.errors import QuestionError
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.dag import Dag
from symbn.model.equation import Equation
from symbn.model.events import Is
from symbn.model.names import timed
from symbn.model.potential import Potential
from symbn.model.table import Table, parent_states
from symbn.model.temporal import OverTime
from symbn.render.arithmetic import as_tree
from symbn.render.notation import question_text
from symbn.render.pictures.graphs import check_count, factor_graph_diagram, graph_diagram
from symbn.render.pictures.output import svg
from symbn.render.pictures.records import (
    Bar,
    Caption,
    CardTable,
    Diagram,
    Edge,
    EdgeLook,
    Node,
    Role,
    shortened,
)
from symbn.render.values import decimal_text, value_text
from symbn.working import expressions as ex

STEPS = 3
_LONGEST_FRACTION, _LONGEST_THRESHOLD = 21, 40
_SIGNS = {"<=": "≤", ">=": "≥"}
_DIGITS, _TYPED_DIGITS = 4, 12
_TABLE_ROWS, _TABLE_COLUMNS = 32, 12
_LISTED_WEIGHTS = 16
_WIDEST_LAYER = 24
_LONGEST_MESSAGE, _MOST_SHOWN = 120, 16


def decimal_label(value: Value) -> str:
    if value.is_Integer and abs(value) >= 10**_LONGEST_FRACTION:
        text, is_exact = decimal(value, _DIGITS)
        return text if is_exact else f"≈ {text}"
    return decimal_text(value, _DIGITS).removeprefix("= ") or value_text(value)


def value_label(value: Value) -> str:
    """Exact where that is short. A long number becomes a decimal, marked ≈ if it is rounded."""
    text = value_text(value)
    is_long = value.is_number and len(text) > _LONGEST_FRACTION
    return decimal_label(value) if is_long else shortened(text)


def with_decimal(value: Value) -> str:
    """`1409/20 = 70.45`. An integer, a closed form or a long number has just its label."""
    label = value_label(value)
    beside = decimal_text(value, _DIGITS) if label == value_text(value) else ""
    return f"{label} {beside}".rstrip()


def threshold_label(value: Value) -> str:
    """Exact, unless it is long or a root that has no formula."""
    text = value_text(value)
    is_readable = len(text) <= _LONGEST_THRESHOLD and not value.has(sympy.CRootOf)
    return text if is_readable or not value.is_number else decimal_label(value)


def stretch_label(stretch: Stretch) -> str:
    """`1/3 < p ≤ 1/2`."""
    (first, *sides), signs = stretch.comparison()
    rest = (f" {_SIGNS.get(a, a)} {threshold_label(b)}" for a, b in zip(signs, sides, strict=True))
    label = (threshold_label(first) + "".join(rest)).replace("= ≈", "≈")
    return re.sub(r"(?<=[<>≤≥] )≈|^≈", "about", label)


def case_labels(value: Value, label: Callable[[Value], str]) -> list[str]:
    """A line for each case of a closed form, or just one if it has none."""
    if not has_cases(value):
        return [label(value)]
    return [f"{label(part)} if {stretch_label(where)}" for part, where in stretches_of(value)]


def message_label(values: Iterable[Value]) -> str:
    """`(510, 240)`. Past the room on an edge, the first values and how many there are."""
    every = list(values)
    labels = [shortened(value_label(value), _LONGEST_MESSAGE // 2) for value in every[:_MOST_SHOWN]]
    while len(labels) > 1 and len(", ".join(labels)) > _LONGEST_MESSAGE:
        labels.pop()
    rest = f", … {len(every):,} in all" if len(labels) < len(every) else ""
    return f"({', '.join(labels)}{rest})"


def bars_of(distribution: Mapping[str, Value]) -> tuple[Bar, ...]:
    """If one number is too long, all are decimals, so that they can be compared."""
    labels = {state: value_text(value) for state, value in distribution.items()}
    numbers = (labels[state] for state, value in distribution.items() if value.is_number)
    longest = max(map(len, numbers), default=0)
    bars = []
    for state, value in distribution.items():
        if not value.is_number:
            bars.append(Bar(state, shortened(labels[state]), None))
        elif longest > _LONGEST_FRACTION:
            bars.append(Bar(state, decimal_label(value), float(value)))
        else:
            beside = decimal_text(value, _DIGITS) if longest > len("99/100") else ""
            bars.append(Bar(state, labels[state], float(value), beside))
    return tuple(bars)


def _thetas(table: Table) -> Iterator[str]:
    for *states, state in parent_states(table.family):
        given = tuple(map(Is, table.parents, states))
        yield shortened(question_text(ex.Entry(Is(table.variable, state), given)))


def _entries(table: Potential) -> Iterator[str]:
    """As they were typed. One that was filled in follows the others: `.05` beside `.95`."""
    typed = [text for text in table.written.values() if not text.isdigit()]
    in_decimals = bool(typed) and all("." in text for text in typed)
    omits_zero = in_decimals and all(text.startswith(".") for text in typed)
    for place, value in enumerate(table.values.flat):
        text = table.written.get(place, "")
        if not text and in_decimals and decimal_text(value, _TYPED_DIGITS).startswith("="):
            text = decimal_text(value, _TYPED_DIGITS).removeprefix("= ")
            text = text.removeprefix("0") if omits_zero else text
        yield text if 0 < len(text) <= _LONGEST_FRACTION else value_label(value)


def table_grid(table: Potential) -> CardTable:
    """A column for each state of the last variable. A small factor has a row for each weight."""
    *keys, last = table.scope
    entries = list(
        _thetas(table) if isinstance(table, Table) and table.is_bare else _entries(table)
    )
    if isinstance(table, Table):
        columns = last.states
    elif len(entries) <= _LISTED_WEIGHTS or not keys:
        keys, columns = [*keys, last], (table.name,)
    else:
        columns = tuple(f"{last.name}={state}" for state in last.states)
    size = len(columns)
    rows = (
        (*map(shortened, states), *entries[row * size : (row + 1) * size])
        for row, states in enumerate(parent_states(keys))
    )
    header = (*(variable.name for variable in keys), *columns)
    return CardTable(tuple(map(shortened, header)), tuple(rows), len(keys))


def _with_table(node: Node, table: Potential) -> Node:
    rows, columns = math.prod(table.shape[:-1]), table.shape[-1]
    if rows <= _TABLE_ROWS and columns <= _TABLE_COLUMNS:
        return replace(node, table=table_grid(table))
    too_large = Caption(f"table of {rows:,} × {columns:,} entries not shown", "faint")
    return replace(node, remarks=(too_large,))


def _with_equation(node: Node, equation: Equation) -> Node:
    parts = (f"{word} {question_text(as_tree(formula))}" for word, formula in equation.words())
    return replace(node, remarks=tuple(Caption(shortened(part)) for part in parts))


def model_to_draw(model: Model, steps: int | None = None, named: Iterable[str] = ()) -> Model:
    """A model with a graph that a picture can hold.

    One over time is unrolled for `steps` after its first, and as far as `named` reach.
    """
    if isinstance(model, OverTime):
        named = list(named)
        last = model.first_step + (max(STEPS, model.lag) if steps is None else steps)
        last = max([last, *(time.step for time in map(timed, named) if time)])
        count = (last - model.first_step) * len(model.templates)
        check_count(count, limits.PICTURE_NODES, "variables")
        model = model.unrolled(last, named)
    elif steps is not None:
        raise QuestionError("this model does not run over time, so it has no steps to unroll.")
    if isinstance(model, CausalGraph):
        causes = model.causes
        check_count(len(model.with_arrows_alone.variables), limits.PICTURE_NODES, "variables")
        check_count(len(causes.arrows.edges + causes.confounded), limits.PICTURE_EDGES, "edges")
        return model
    if (graph := model.graph or model.undirected) is None:
        raise QuestionError(
            "a joint table has no graph to draw. Ask imap(…) or sparsest for a graph that fits it."
        )
    check_count(len(model.variables), limits.PICTURE_NODES, "variables")
    if not model.decisions:  # Their graph has arrows that are not drawn.
        check_count(len(graph.edges), limits.PICTURE_EDGES, "arrows" if model.graph else "edges")
    return model


def _is_broad(dag: Dag) -> bool:
    """Names are wider than they are high, so a long row of nodes is better stood on end."""
    depths: dict[str, int] = {}
    for name in dag.order:
        depths[name] = max((depths[parent] + 1 for parent in dag.parents[name]), default=0)
    return max(Counter(depths.values()).values()) > _WIDEST_LAYER


def _arrows_with_decisions(model: Model, remembered: bool) -> dict[tuple[str, str], EdgeLook]:
    """Those that were listed, and one from a decision to the next where no path leads there."""
    assert model.graph is not None
    parents = {name: [own.name for own in table.parents] for name, table in model.tables.items()}
    parents |= {own.variable.name: [seen.name for seen in own.known] for own in model.decisions}
    listed = Dag(parents)
    found: dict[tuple[str, str], EdgeLook] = {
        (tail, head): "seen" if head in model.choices else "plain" for tail, head in listed.edges
    }
    in_turn = (
        own for own in pairwise(model.choices) if own[0] not in listed.with_ancestors(own[1:])
    )
    for pair in model.graph.edges if remembered else in_turn:
        found.setdefault(pair, "order")
    return found | {(a, name): "plain" for name, own in model.utilities.items() for a in own.axes}


def _influence_diagram(model: Model, tables: bool, remembered: bool) -> Diagram:
    potentials: dict[str, Potential] = {**model.tables, **model.utilities}

    def node(name: str) -> Node:
        if name in model.choices:
            choices = Caption(shortened(f"choose: {', '.join(model.choices[name].states)}"))
            return Node(name, kind="decision", remarks=(choices,) if tables else ())
        bare = Node(name, kind="utility" if name in model.utilities else "variable")
        return _with_table(bare, potentials[name]) if tables else bare

    names = [*(variable.name for variable in model.variables), *model.utilities]
    arrows = _arrows_with_decisions(model, remembered)
    check_count(len(names), limits.PICTURE_NODES, "nodes")
    check_count(len(arrows), limits.PICTURE_EDGES, "arrows")
    places = {name: place for place, name in enumerate(names)}
    edges = (Edge(places[tail], places[head], look) for (tail, head), look in arrows.items())
    return Diagram(tuple(map(node, names)), tuple(edges))


def roles_of(model: Model) -> dict[str, Role]:
    return {name: cast(Role, word) for word, own in model.roles.by_word().items() for name in own}


def _card(title: str, header: Sequence[str], rows: Sequence[tuple[str, ...]]) -> Node:
    """Its last column holds the numbers."""
    node = Node(title, kind="factor")
    if len(rows) > _TABLE_ROWS:
        return replace(node, remarks=(Caption(f"table of {len(rows):,} rows not shown", "faint"),))
    head, *body = (tuple(map(shortened, row)) for row in (header, *rows))
    return replace(node, table=CardTable(head, tuple(body), len(head) - 1))


def _measured(model: CausalGraph) -> Iterator[Node]:
    def entry(value: Value, written: str | None) -> str:
        return written if written and len(written) <= _LONGEST_FRACTION else value_label(value)

    if model.worlds is not None:
        names = [variable.name for variable in model.variables]
        rows = [(*own, entry(p, model.written.get(own))) for own, p in model.worlds.items()]
        yield _card("The joint", [*names, "P"], rows)
    if rows := [(str(own), entry(own.value, own.written)) for own in model.measurements]:
        yield _card("Measured", ["probability", "value"], rows)


def diagram_of(
    model: Model, tables: bool = False, over_time: bool = False, remembered: bool = False
) -> Diagram:
    """Nodes are in the order of `model.variables`, and then come any utilities.

    A table stands in its variable's node. Factors belong to no one node, and stand beneath.
    With `remembered`, a decision has an arrow from all that it knows, as in `model.graph`.
    A causal graph has its hidden variables too, and its bidirected edges follow the arrows.
    """
    if isinstance(model, CausalGraph):
        arrows = diagram_of(model.with_arrows_alone)
        places = {node.name: place for place, node in enumerate(arrows.nodes)}
        pairs = model.causes.confounders.items()
        arcs = (Edge(places[a], places[b], confounder=name) for name, (a, b) in pairs)
        numbers = tuple(_measured(model)) if tables else ()
        return replace(arrows, edges=(*arrows.edges, *arcs), cards=numbers)
    if is_diagram(model):
        return _influence_diagram(model, tables, remembered)
    if (graph := model.undirected) is not None:
        factors = model.potentials.values() if tables else ()
        check_count(len(factors), limits.PICTURE_NODES, "factors")
        cards = (_with_table(Node(factor.name, kind="factor"), factor) for factor in factors)
        return replace(graph_diagram(graph.nodes, graph.edges), cards=tuple(cards))

    def node(name: str) -> Node:
        time = timed(name) if over_time else None
        bare = Node(name, step=time.step if time else None, track=time.base if time else "")
        bare = replace(bare, role=roles.get(name))
        if tables and name in model.equations:
            return _with_equation(bare, model.equations[name])
        return _with_table(bare, model.tables[name]) if tables else bare

    def edge(parent: str, child: str) -> Edge:
        equation = model.equations.get(child)
        weight = value_label(equation.weights[parent]) if equation else ""
        return Edge(places[parent], places[child], weight=weight)

    roles = roles_of(model)
    dag, places = model.graph, {own.name: place for place, own in enumerate(model.variables)}
    assert dag is not None
    return Diagram(
        tuple(map(node, places)),
        tuple(edge(*own) for own in dag.edges),
        direction="right" if over_time or _is_broad(dag) else "down",
    )


def factor_diagram_of(model: Model, tables: bool = False) -> Diagram:
    """Its factor graph. The nodes are `model.variables`, and then `model.potentials`."""
    if isinstance(model, CausalGraph) or model.is_continuous:
        raise model.lacks("factors", "a factor graph", "Draw its own graph.")
    if model.is_bare:
        advice = "Give its cliques weights, as in: factor f1(A, B) = 30, 5, 1, w"
        raise model.lacks("factors", "a factor graph", advice)
    if is_diagram(model):
        raise QuestionError(
            f"{model.noun} has no factor graph, since a decision has no table and utilities are "
            "not multiplied. Draw its own graph, or its decision tree."
        )
    scopes = {name: factor.axes for name, factor in model.potentials.items()}
    diagram = factor_graph_diagram((variable.name for variable in model.variables), scopes)
    if not tables:
        return diagram
    count = len(model.variables)
    factors = map(_with_table, diagram.nodes[count:], model.potentials.values())
    return replace(diagram, nodes=(*diagram.nodes[:count], *factors))


def model_svg(model: Model, tables: bool = False) -> str:
    """Raises a `SymbnError` for a joint table, and for a network past the limits."""
    return svg(diagram_of(model_to_draw(model), tables, model.runs_over_time))
