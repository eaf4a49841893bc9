"""The picture of an answer: the question's own, or else one that suits the answer's shape."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from symbn import limits
from symbn.asking.answer import Answer
from symbn.asking.asking import answer, with_values
from symbn.asking.pictures.curves import row_label
from symbn.asking.pictures.marked_evidence import with_evidence
from symbn.asking.pictures.marked_paths import diagram_of_statement, with_path
from symbn.asking.queries import Query, statement_of
from symbn.asking.shapes.base import Shape, Structured
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.numbers import OneValue, TableOfValues
from symbn.asking.shapes.paths import Paths
from symbn.asking.shapes.sets import NameSet, NameSets, Order
from symbn.asking.topics import offered
from symbn.graph.separation import own_graph
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.events import variables_of
from symbn.model.evidence import Evidence
from symbn.model.names import timed
from symbn.model.variable import Variable
from symbn.render.notation import plain
from symbn.render.pictures.graphs import captions, check_count, graph_diagram
from symbn.render.pictures.models import diagram_of, model_to_draw, value_label
from symbn.render.pictures.records import Caption, Diagram, Figure, Gallery, Node, Plot, Tree
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator

_MOST_LINES, _MOST_GRAPHS = 12, 12
_Part = TypeVar("_Part")


def picture_of_answer(
    model: Model, question: ex.Question, options: Options
) -> tuple[Figure, tuple[str, ...]]:
    """With the notes on the answer."""
    found = answer(model, question, options)
    evaluator, body = with_values(Evaluator(model, options), question)
    own = _own_figure(evaluator, body, found)
    if isinstance(own, Plot):
        said = _answer_lines(model, found, is_drawn=isinstance(found.value, Structured))
        above = (line.text for line in captions(said))
        return replace(own, caption=(*above, *own.caption)), found.notes
    figure = own or _by_shape(model, body, found, options)
    if isinstance(figure, Tree):
        is_drawn = not isinstance(found.shape, OneValue | TableOfValues)
    else:
        is_drawn = own is None and _is_all_drawn(found.shape)
    said = _answer_lines(model, found, is_drawn)
    return replace(figure, caption=(*captions(said), *figure.caption)), found.notes


def _own_figure(evaluator: Evaluator, body: ex.Question, found: Answer) -> Figure | None:
    """A query's `diagram`, or else what `figure` in the `pictures` of some topic makes of it.

    A later topic comes first, since it may know more of an earlier one's questions.
    """
    if isinstance(body, Query) and (diagram := body.diagram(evaluator, found)):
        return diagram
    figures = (figure(evaluator, body) for figure in reversed(offered("pictures", "figure")))
    return next(filter(None, figures), None)


def _is_all_drawn(shape: Shape) -> bool:
    """Whether the picture of this shape is the whole answer. It cannot say that there is none."""
    return isinstance(shape, Graph | Graphs | NameSets | Paths) and bool(shape.value)


def _short(part: rec.Inline) -> rec.Inline:
    return value_label(part.value) if isinstance(part, rec.Number | ex.Constant) else part


def _answer_lines(model: Model, found: Answer, is_drawn: bool) -> list[str]:
    """The question with its answer, as far as that fits beneath a graph."""
    below = (own.text for own in found.report.tables or () if isinstance(own, rec.Remark))
    remarks = [plain(tuple(map(_short, own))) for own in (*found.report.remarks, *below)]
    match found.shape:
        case _ if is_drawn:
            lines = [found.question, *remarks]
        case OneValue(number, unit) if not found.ties and value_label(number).startswith("≈"):
            lines = [f"{found.question} {value_label(number)} {unit}", *remarks]
        case TableOfValues(table) if not found.conditions:
            lines = [found.question, *remarks]
            for states, value in table.items():
                row = row_label(model, table, states)
                lines.append(f"{row}: {'undefined' if value is None else value_label(value)}")
        case shape if shape.value is False and found.report.tables:
            # The tables are a counterexample, of which a part would show nothing.
            lines = [plain(shape.heading(found.asked)), *map(plain, found.report.remarks)]
        case _:
            lines = found.text(abridge=True).splitlines()
    lines = [" ".join(line.split()) for line in lines if line.strip(" -─")]
    if len(lines) > _MOST_LINES + 1:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES:,} more lines."]
    return lines


def _names_in(text: rec.Text) -> Iterator[str]:
    for part in text:
        match part:
            case rec.Call(arguments=arguments, conditions=conditions):
                yield from _names_in((*arguments, *conditions))
            case rec.Names(names):
                yield from names
            case Variable():
                yield part.name


def _by_shape(
    model: Model, body: ex.Question, found: Answer, options: Options
) -> Diagram | Gallery:
    shape = found.shape
    if isinstance(shape, Graph) and shape.nodes:
        return _of_graph(model, shape)
    if isinstance(shape, Graphs) and shape.graphs:
        return _side_by_side(shape.graphs, lambda own: _of_member(model, own))
    if found.model is not None and (own_graph(found.model) or found.model.causes):
        return diagram_of(model_to_draw(found.model), tables=True)
    if (statement := statement_of(body)) and isinstance(shape.value, bool):
        return diagram_of_statement(model, statement)
    asked = list(_names_in(body.text())) if isinstance(body, rec.Worded) else []
    in_events = variables_of(*(e for node in ex.walk(body) for e in ex.own_events(node)))
    named = [*asked, *(variable.name for variable in in_events), *_names_of(found)]
    at_steps = (name for name in named if (time := timed(name)) and not time.relative)
    shown = model_to_draw(model, None, at_steps)
    is_about_graph = isinstance(shape, NameSet | NameSets | Order | Paths)
    diagram = diagram_of(shown, over_time=model.runs_over_time, remembered=is_about_graph)
    match shape:
        case NameSet(names):
            return _with_set(diagram, names or (), asked)
        case NameSets(sets) if sets:
            return _side_by_side(
                sets, lambda own: _titled(_with_set(diagram, own, asked), rec.Names(own, True))
            )
        case Order(names):
            places = {name: f"place {place}" for place, name in enumerate(names, 1)}
            return _with_nodes(diagram, places, lambda n: _remarked(n, places[n.name]))
        case Paths(paths) if paths:
            return _side_by_side(shape.shown, lambda own: _titled(with_path(diagram, own), own))
    given = tuple(item for item in getattr(body, "given", ()) if isinstance(item, Evidence))
    diagram = replace(with_evidence(diagram, shown, given, False, options), caption=())
    best = found.assignments[0] if found.ties else {}
    return _with_nodes(diagram, best, lambda node: replace(node, state=best[node.name]))


def _names_of(found: Answer) -> Iterable[str]:
    """The variables in the answer, which a model over time must be unrolled for."""
    match found.shape:
        case NameSet(names) | Order(names):
            return names or ()
        case NameSets(sets):
            return (name for own in sets for name in own)
        case Paths(paths):
            return (name for path in paths for name in path.nodes)
    return ()


def _side_by_side(parts: Sequence[_Part], diagram: Callable[[_Part], Diagram]) -> Gallery:
    first = diagram(parts[0])
    room = limits.PICTURE_NODES // len(first.nodes), limits.PICTURE_EDGES // (len(first.edges) or 1)
    most = min(_MOST_GRAPHS, *room)
    caption = [f"These are the first {most} of {len(parts):,}."] if len(parts) > most else []
    return Gallery((first, *map(diagram, parts[1:most])), captions(caption))


def _titled(diagram: Diagram, title: rec.Inline) -> Diagram:
    return replace(diagram, caption=captions([plain((title,))]))


def _in_order(model: Model, names: Collection[str]) -> list[str]:
    known = [variable.name for variable in model.variables if variable.name in names]
    return [*known, *sorted(set(names).difference(known))]


def _of_graph(model: Model, graph: Graph) -> Diagram:
    """An edge that the model's own graph lacks, such as a marriage, is dashed."""
    check_count(len(graph.nodes), limits.PICTURE_NODES, "variables")
    own, edges = own_graph(model), [*graph.arrows, *graph.lines]
    known = set(map(frozenset, own.edges if own else ()))
    added = [edge for edge in edges if known and frozenset(edge) not in known]
    caption = [Caption("not an edge of the model's graph", "added")] if added else []
    nodes = _in_order(model, graph.nodes)
    return graph_diagram(nodes, graph.lines, graph.arrows, added=added, caption=caption)


def _of_member(model: Model, graph: Graph) -> Diagram:
    """Without layers, so that graphs of one skeleton differ in nothing but their arrowheads."""
    diagram = graph_diagram(_in_order(model, graph.nodes), graph.lines, graph.arrows)
    return replace(diagram, is_layered=False, direction="right")


def _with_nodes(
    diagram: Diagram, names: Collection[str], change: Callable[[Node], Node]
) -> Diagram:
    nodes = (change(node) if node.name in names else node for node in diagram.nodes)
    return replace(diagram, nodes=tuple(nodes))


def _remarked(node: Node, words: str) -> Node:
    return replace(node, remarks=(Caption(words),))


def _with_set(diagram: Diagram, members: Collection[str], asked: Collection[str]) -> Diagram:
    diagram = _with_nodes(
        diagram, asked, lambda node: replace(_remarked(node, "in the question"), look="end")
    )
    return _with_nodes(diagram, members, lambda node: replace(node, look="marked"))
