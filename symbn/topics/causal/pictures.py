"""The picture of a question about counterfactuals: the twin network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace

from symbn.asking.pictures.marked_evidence import with_evidence
from symbn.asking.queries import statement_of
from symbn.inference.updating import is_beyond_tables
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.events import fixed_states, variables_of
from symbn.model.evidence import Evidence, Given, events_in, observed
from symbn.model.names import Counterfactual, Settings
from symbn.model.variable import Variable
from symbn.render.pictures.graphs import captions
from symbn.render.pictures.models import diagram_of, model_to_draw, roles_of
from symbn.render.pictures.records import Caption, Diagram, Node, World, shortened
from symbn.topics.expectation.quantities import Moment
from symbn.topics.independence.questions.causal_views import twin_graph
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.quantities import Quantity

_LONGEST_TITLE = 48


def _original(name: str) -> str:
    return name.base if isinstance(name, Counterfactual) else name


def _depths(dag: Dag) -> dict[str, int]:
    """A variable without parents stands just above its first child."""
    depths: dict[str, int] = {}
    for name in dag.order:
        depths[name] = max((depths[parent] + 1 for parent in dag.parents[name]), default=0)
    roots = (name for name in dag.order if not dag.parents[name] and dag.children[name])
    return depths | {name: min(map(depths.__getitem__, dag.children[name])) - 1 for name in roots}


def _title(settings: Settings) -> str:
    said = " and ".join(f"{name} been {state}" for name, state in settings)
    return shortened(f"had {said}", _LONGEST_TITLE)


def _worlds(names: Sequence[str], dag: Dag) -> tuple[World, ...]:
    """The actual world, what the worlds share, and then the imagined ones."""
    imagined = {at: own for at, own in enumerate(names) if isinstance(own, Counterfactual)}
    every = {frozenset(own.settings): own.settings for own in imagined.values()}
    # A copy has only the settings that bear on it, which may be fewer than those of its world.
    widest = sorted((own for own in every if not any(own < other for other in every)), key=len)
    members: dict[frozenset[tuple[str, str]], list[int]] = {own: [] for own in widest}
    for place, name in imagined.items():
        members[next(own for own in widest if own.issuperset(name.settings))].append(place)
    above = dag.with_ancestors(imagined.values())
    others = [place for place in range(len(names)) if place not in imagined]
    worlds = (
        World("the actual world", tuple(own for own in others if names[own] not in above)),
        World("", tuple(own for own in others if names[own] in above)),
        *(World(_title(every[settings]), tuple(own)) for settings, own in members.items()),
    )
    return tuple(world for world in worlds if world.nodes)


def twin_diagram(model: Model, names: Iterable[str]) -> tuple[Model, Diagram]:
    """The bare twin network of these variables and of their actual selves, and its picture."""
    names, whole = list(names), model.with_confounders
    if whole.causes is None:
        raise model.lacks("a causal graph", "a twin network")
    imagined = [name for name in names if isinstance(name, Counterfactual)]
    actual = (own for name in imagined for own in (name.base, *dict(name.settings)))
    twin = model_to_draw(twin_graph(whole, dict.fromkeys([*names, *actual])))
    dag, depths, roles = twin.graph, _depths(whole.causes.arrows), roles_of(whole)
    assert dag is not None

    def placed(node: Node) -> Node:
        name, parents = node.name, dag.parents[node.name]
        if (original := _original(name)) not in depths:
            # The noise of a variable that is left to chance.
            return replace(node, role="hidden", step=depths[_original(dag.children[name][0])] - 1)
        role = roles.get(original) if roles.get(original) == "hidden" else None
        node = replace(node, role=role, step=depths[original])
        if same := next((own for own in parents if _original(own) == original), None):
            return replace(node, remarks=(Caption(shortened(f"the same as {same}"), "faint"),))
        if isinstance(name, Counterfactual) and (state := dict(name.settings).get(original)):
            return replace(node, look="set", remarks=(Caption(f"set to {shortened(state)}"),))
        return node

    diagram = diagram_of(twin)
    nodes = tuple(map(placed, diagram.nodes))
    worlds = _worlds([node.name for node in nodes], dag)
    pairs = (f"{u} for {a} ↔ {b}" for u, (a, b) in whole.confounders.items() if u in dag.parents)
    caption = [f"Hidden causes: {listed}."] if (listed := ", ".join(pairs)) else []
    if any(not world.title for world in worlds):
        caption.insert(0, "The worlds share what stands outside their frames.")
    return twin, Diagram(nodes, diagram.edges, captions(caption), worlds=worlds)


def _parts(part: object, model: Model) -> Iterator[object]:
    """All that a question holds, and that the definitions of its quantities hold."""
    yield part
    if isinstance(part, Variable):
        inside: list[object] = [part.name]
    elif isinstance(part, tuple):
        inside = list(part)
    else:
        inside = [getattr(part, own.name) for own in fields(part)] if is_dataclass(part) else []
    if isinstance(part, Quantity):
        inside.append(part.definition(model))
    for own in inside:
        yield from _parts(own, model)


def _shared_evidence(parts: Iterable[object]) -> Given:
    """What stands after the bar of every probability or expectation that has any."""
    givens = [own for part in parts if isinstance(part, ex.Question) if (own := _given(part))]
    first = givens[0] if givens else ()
    return tuple(item for item in first if all(item in own for own in givens))


def _given(question: ex.Question) -> Given:
    given = getattr(question, "given", ())
    return tuple(observed(tuple(own for own in given if isinstance(own, Evidence))))


def _as_evidence(node: Node, states: Mapping[str, str], mentioned: set[str]) -> Node:
    if node.look == "set":
        return node
    if node.name in states:
        remark = Caption(f"observed: {shortened(states[node.name])}")
        return replace(node, look="observed", remarks=(remark, *node.remarks))
    if node.name in mentioned:
        return replace(node, look="soft", remarks=(Caption("in the evidence"), *node.remarks))
    return node


def _without_bars(evaluator: Evaluator, asked: Moment) -> Diagram | None:
    """The graph, for a mean or variance whose distribution no table gives."""
    model, given = evaluator.model, ex.evidence_of(asked)
    if not is_beyond_tables(model, (), given):
        return None
    graph = diagram_of(model_to_draw(model))
    return replace(with_evidence(graph, model, given, False, evaluator.options), caption=())


def figure(evaluator: Evaluator, asked: ex.Question) -> Diagram | None:
    """The twin network, but not for an independence, whose picture has paths."""
    model = evaluator.model
    if model.causes is None or statement_of(asked):
        return None
    parts = list(_parts(asked, model))
    imagined = [own for own in parts if isinstance(own, Counterfactual)]
    if not imagined:
        return _without_bars(evaluator, asked) if isinstance(asked, Moment) else None
    named = (own.name for own in parts if isinstance(own, Variable))
    _, diagram = twin_diagram(model, [*named, *imagined])
    given = _shared_evidence(parts)
    states = {own.name: state for own, state in fixed_states(observed(given)).items()}
    mentioned = {own.name for own in variables_of(*events_in(given))}

    def marked(node: Node) -> Node:
        node = _as_evidence(node, states, mentioned)
        return replace(node, look="end") if node.look == "plain" and node.name in imagined else node

    return replace(diagram, nodes=tuple(map(marked, diagram.nodes)))
