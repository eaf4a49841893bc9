"""A model as a paper states it, in tables, words and pictures, without what the sheet hides."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from symbn.exams.layout import Layout
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.events import Ranging
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.render.models import (
    graph_blocks,
    measured_blocks,
    model_blocks,
    role_blocks,
    states_block,
)
from symbn.render.pictures.graphs import clique_tree_diagram
from symbn.render.pictures.models import diagram_of
from symbn.render.pictures.records import Diagram
from symbn.render.table_style import in_one_style
from symbn.topics.markov.questions.trees import with_homes
from symbn.working import expressions as ex
from symbn.working.records import (
    Block,
    Grid,
    Names,
    Outcome,
    Tabulation,
    Text,
    names_of,
    remark,
    separated,
)

_MOST_NODES, _MOST_COLUMNS = 30, 12


def _tree(model: Model) -> Iterator[Block]:
    """The junction tree in words, with the clique of every factor, since messages depend on it."""
    if model.tree is None:
        return
    tree = with_homes(model.tree, model)
    yield remark("The junction tree is:")
    for link in tree.links():
        yield Outcome(separated((Names(clique, is_set=True) for clique in link), " — "), indent=2)
    for place, clique in enumerate(tree.cliques):
        factors = (model.potentials[name] for name, home in tree.homes if home == place)
        if held := separated(ex.Weight(f.name, tuple(map(Ranging, f.scope))) for f in factors):
            yield Outcome((Names(clique, is_set=True), " holds ", *held), indent=2)


def _variables(model: Model) -> Block:
    """Their states, where no table tells them."""
    if all(own.is_continuous or own == Variable(own.name) for own in model.variables):
        return remark("The variables are ", names_of(model.variables), ".")
    return states_block(model.variables)


def _compact(block: Block) -> Iterator[Block]:
    """A table that comes with a row for each entry, as one with a column for each state."""
    match block:
        case Tabulation((*parents, child), (ex.Probability(_, (_, *_)) as entry,)) if (
            child.size <= _MOST_COLUMNS
        ):
            cells = iter(row.cells[0] for row in in_one_style(block).rows)
            rows: list[tuple[Text, ...]] = [
                (*zip(states), *islice(cells, child.size)) for states in parent_states(parents)
            ]
            yield remark(entry, ", with a column for each state of ", child, ":")
            yield Grid((*zip(parents), *zip(child.states)), tuple(rows))
        case _:
            yield block


def _rules_of_deciding(model: Model) -> Iterator[Block]:
    if utilities := tuple(model.utilities):
        total = "the sum of " if utilities[1:] else ""
        yield remark(f"The utility is {total}", Names(utilities), ".")
    if model.decisions[1:]:
        yield remark("The decisions are taken in that order. Nothing seen or chosen is forgotten.")


def stated(model: Model, layout: Layout) -> Iterator[Block]:
    has_numbers = model.has_numbers and not layout.hides_tables
    has_arrows = model.graph is not None or isinstance(model, CausalGraph)
    if has_arrows and (isinstance(model, CausalGraph) or not has_numbers):
        yield from role_blocks(model) if layout.hides_graph else graph_blocks(model)
    if isinstance(model, CausalGraph) and not layout.hides_tables:
        yield from measured_blocks(model, layout.hidden)
    elif has_numbers or not (has_arrows or layout.hides_graph or model.has_numbers):
        yield from (own for block in model_blocks(model, layout.hidden) for own in _compact(block))
    is_cut = layout.hides_tables or (layout.hidden and not model.is_continuous)
    if is_cut or (layout.hides_graph and not model.has_numbers):
        yield _variables(model)
    yield from _rules_of_deciding(model)
    yield from _tree(model)


def diagrams(model: Model, layout: Layout) -> Iterator[tuple[str, Diagram]]:
    """Each that is small enough for a page, with what it shows."""
    graph, named = model.with_confounders.graph or model.undirected, model.with_arrows_alone
    is_worth_it = graph and (graph.edges or model.utilities) and len(named.variables) <= _MOST_NODES
    if is_worth_it and not layout.hides_graph:
        diagram = diagram_of(model)
        if layout.hides_tables or layout.hidden:
            # The weights on the arrows are those of the equations.
            diagram = replace(diagram, edges=tuple(replace(e, weight="") for e in diagram.edges))
        yield "graph", diagram
    if model.tree and len(model.tree.cliques) <= _MOST_NODES:
        yield "junction tree", clique_tree_diagram(with_homes(model.tree, model))
