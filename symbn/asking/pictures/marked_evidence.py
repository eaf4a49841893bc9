"""A diagram with evidence marked on it, and with each variable's probabilities."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO
from symbn.asking.asking import guarded
from symbn.asking.topics import offered
from symbn.errors import Message, Option, TooLarge
from symbn.inference.conditional import Conditional
from symbn.inference.conditioned import Options
from symbn.inference.marginals import Marginals, propagated, propagates
from symbn.inference.updating import condition_on, interventions
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Compound, Is, conjuncts, fixed_states, variables_of
from symbn.model.evidence import Do, Given, Soft, events_in
from symbn.model.twin import Unsettled
from symbn.model.variable import Variable
from symbn.render.notation import evidence_text
from symbn.render.pictures.models import bars_of
from symbn.render.pictures.records import Caption, Diagram, Edge, Node, shortened
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_LONGEST_CAPTION = 600


def with_evidence(
    diagram: Diagram, model: Model, given: Given, bars: bool | None, options: Options
) -> Diagram:
    """`diagram` is the graph or the factor graph of this finite model."""
    mentioned, settings = variables_of(*events_in(given)), interventions(given, model)
    is_causal = isinstance(model, CausalGraph)
    if bars is None:
        is_bare = model.is_bare or any(table.is_bare for table in model.tables.values())
        is_unmeasured = model.worlds is None or not set(model.variables).issuperset(mentioned)
        bars = bool(given) and not is_bare and not (is_causal and is_unmeasured)
    # A model that cannot be intervened on refuses here, with or without bars.
    intervened = model.with_arrows_alone.intervened(settings)
    waiting = open_decisions_above(intervened) if bars else {}
    hard = (part for item in given if not isinstance(item, Do | Soft) for part in conjuncts(item))
    observed = fixed_states(hard)
    with guarded(None):
        skipped = {*waiting, *model.choices}
        defined = [own for own in model.variables if own.name not in skipped]
        posteriors = (
            _posteriors(model, defined, given, options) if bars and not model.equations else {}
        )
        summaries = _summaries(model, given, options) if bars and model.equations else {}
    set_names = {variable.name for variable in settings}
    replaced = {table.name: name for name, table in model.tables.items() if name in set_names}
    stays_round = not bars and any(node.kind == "factor" for node in diagram.nodes)

    def marked(node: Node) -> Node:
        if node.kind == "factor":
            return replace(node, table=None, remarks=()) if node.name in replaced else node
        if node.kind == "utility":
            return node
        variable = model.variable(node.name)
        node = replace(node, bars=bars_of(posteriors.get(variable, {})))
        if variable in summaries and variable not in observed:
            lines = (Caption(shortened(own)) for own in summaries[variable])
            word = Caption("posterior:" if given else "prior:")
            equation = (*node.remarks, word) if node.remarks else ()
            node = replace(node, remarks=(*equation, *lines))
        if variable in settings:
            verb = "chosen:" if node.kind == "decision" else "set to"
            remark = Caption(f"{verb} {shortened(settings[variable])}")
            return replace(node, look="set", remarks=(remark,), table=None)
        if variable in observed and stays_round:
            return replace(node, look="observed", state=observed[variable])
        if variable in observed:
            remark = Caption(f"observed: {shortened(observed[variable])}")
            return replace(node, look="observed", remarks=(remark, *node.remarks))
        if variable in mentioned:
            return replace(node, look="soft", remarks=(Caption("in the evidence"), *node.remarks))
        if bars and is_causal and variable not in posteriors and node.role != "hidden":
            why = "not identifiable" if model.worlds else "not settled by the numbers"
            return replace(node, remarks=(Caption(why, "faint"),))
        if node.kind == "variable" and node.name in waiting:
            remark = Caption(shortened(f"depends on {', '.join(waiting[node.name])}"), "faint")
            return replace(node, remarks=(remark, *node.remarks))
        return node

    def is_cut(edge: Edge) -> bool:
        tail, head = diagram.nodes[edge.tail], diagram.nodes[edge.head]
        if tail.kind == "factor":
            return replaced.get(tail.name, head.name) != head.name
        if edge.is_bidirected and tail.name in set_names:
            return True
        return head.name in set_names and edge.look != "order"

    edges = (replace(edge, look="cut") if is_cut(edge) else edge for edge in diagram.edges)
    nodes, caption = map(marked, diagram.nodes), _caption(given, bars, model)
    return replace(diagram, nodes=tuple(nodes), edges=tuple(edges), caption=caption)


def open_decisions_above(model: Model) -> dict[str, list[str]]:
    """For each variable that has no probabilities until some choices are made, those decisions."""
    found: dict[str, list[str]] = {}
    for name in model.graph.order if model.graph and model.decisions else ():
        parents = model.tables[name].parents if name in model.tables else ()
        above = {name, *(own for parent in parents for own in found.get(parent.name, ()))}
        if decisions := [own for own in model.choices if own in above]:
            found[name] = decisions
    return found


def _caption(given: Given, bars: bool, model: Model) -> tuple[Caption, ...]:
    shown = "distributions" if model.is_continuous else "probabilities"
    if not given:
        return (Caption(f"Prior {shown}"),) if bars else ()
    text = shortened(evidence_text(given), _LONGEST_CAPTION)
    return (Caption(f"{shown.capitalize()} given {text}" if bars else f"Given {text}"),)


def _summaries(model: Model, given: Given, options: Options) -> dict[Variable, tuple[str, ...]]:
    """What a continuous variable has in the place of bars."""
    (summaries,) = offered("pictures", "summaries")
    return dict(summaries(Evaluator(model, options), given))


def identified(evaluator: Evaluator, given: Given) -> Marginals:
    """The distributions of a causal graph's variables, as far as its numbers settle them."""
    if (model := evaluator.model).is_bare:
        raise model.lacks("numbers", "a bar of probabilities", "Give it a joint table.")
    settings, found = interventions(given), {}
    for variable in model.variables:
        if variable in settings:
            found[variable] = {s: ONE if s == settings[variable] else ZERO for s in variable.states}
            continue
        with suppress(Unsettled):
            found[variable] = {
                state: evaluator.simplified(ex.Probability(Is(variable, state), given), {})
                for state in variable.states
            }
    return found


def _posteriors(
    model: Model, variables: Sequence[Variable], given: Given, options: Options
) -> Marginals:
    count = sum(variable.size for variable in variables)
    if count > limits.PICTURE_BARS:
        raise TooLarge(
            f"a picture holds at most {limits.PICTURE_BARS:,} bars, not {count:,}. "
            + Message("Leave them out with ", Option("bars", False), ".")
        )
    if isinstance(model, CausalGraph) and (model.worlds is None or interventions(given)):
        return identified(Evaluator(model, options), given)
    conditioned, _ = condition_on(model, given, (), options)
    if propagates(conditioned, variables):
        return propagated(conditioned, variables)
    found = {}
    for variable in variables:
        table = Conditional(conditioned, Compound("and", ()), (variable,))
        found[variable] = {state: table({variable: state}) for state in variable.states}
    return found
