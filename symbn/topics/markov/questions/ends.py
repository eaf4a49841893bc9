"""The sender and the receiver of a message, from syntax and on a model."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import permutations
from typing import TypeAlias

from symbn.errors import QuestionError, UnknownName, listing, suggestion
from symbn.language.clique_trees import read_clique
from symbn.language.factor_names import find_factor
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.clique_tree import Clique, CliqueTree, clique_text
from symbn.model.evidence import Given, check_states_named
from symbn.model.names import variable_text
from symbn.model.variable import Variable
from symbn.topics.markov import triangulation as tri
from symbn.topics.markov.clusters import (
    ClusterGraph,
    check_has_factors,
    clique_graph,
    factor_graph,
)
from symbn.topics.markov.questions.trees import with_homes
from symbn.topics.markov.shapes import braced
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator

_MOST_REORDERED = 4

End: TypeAlias = Variable | str | Clique
"""A variable, the name of a factor, or a clique."""


def read_end(reader: Reader, node: Node) -> End:
    model, scope = reader.model, reader.sentences.scope
    if node.kind == "brackets":
        return read_clique(model, reader.sentences, node)
    if variable := model.find_variable(node.text):
        return variable
    name = find_factor(model, reader.sentences, node)
    if name is not None:
        return name
    found = scope.find(node.text, states=False) if node.is_name else None
    if isinstance(found, Variable):
        return found
    if model.runs_over_time and node.is_name:
        return scope.variable(node.text.removeprefix("f_"))
    hint = suggestion(node.source, [*model.potentials, *(v.name for v in model.variables)])
    hint = hint or f" The factors are {listing(model.potentials)}."
    raise UnknownName(f"no variable or factor is called '{node.source}'.{hint}", node.place)


def end_text(end: End) -> rec.Inline:
    if isinstance(end, tuple):
        return braced(end)
    return rec.Names((end if isinstance(end, str) else end.name,))


def squeezed(text: str) -> str:
    """Without the signs and spaces that only set a subscript."""
    return re.sub(r"[\s_{}\\]", "", unicodedata.normalize("NFKC", text))


def spellings(end: End) -> str:
    """A pattern for it in the squeezed name of a message. A factor may have a letter before it."""
    if isinstance(end, tuple):
        orders = permutations(end) if len(end) <= _MOST_REORDERED else [end]
        return "|".join(",?".join(re.escape(squeezed(name)) for name in own) for own in orders)
    if isinstance(end, str):
        return f"(?:f|φ|phi|ψ|psi)?{re.escape(squeezed(end))}"
    return re.escape(squeezed(end.name))


def variables_at(model: Model, end: End) -> tuple[Variable, ...]:
    if isinstance(end, Variable):
        return (end,)
    if isinstance(end, tuple):
        return tuple(map(model.variable, end))
    part = model.finite_part([model.variable(end.removeprefix("f_"))]) if model.tables else model
    return part.potentials[end].scope


def check_joined(model: Model, sender: End, receiver: End) -> None:
    """That a factor graph has an edge between them."""
    if isinstance(sender, tuple) != isinstance(receiver, tuple):
        raise QuestionError(
            "a message goes between two cliques, as in {A, B} -> {B, C}, or between a factor and "
            "a variable, as in f1 -> B."
        )
    if isinstance(sender, tuple):
        return
    factor, other = (sender, receiver) if isinstance(sender, str) else (receiver, sender)
    if isinstance(factor, str) and other in variables_at(model, factor):
        return
    if isinstance(sender, str):
        near = list(map(str, variables_at(model, sender)))
    else:
        part = model.finite_part([sender])
        near = [variable_text(name) for name, own in part.potentials.items() if sender in own.scope]
    name = variable_text(sender) if isinstance(sender, str) else str(sender)
    raise QuestionError(
        "a message goes between a factor and one of its variables. "
        f"{name} sends to {listing(near) or 'no factor'}."
    )


def graph_for(
    evaluator: Evaluator,
    word: str,
    given: Given,
    about: Iterable[Variable],
    cliques: tuple[Clique, ...] | None = None,
) -> ClusterGraph:
    """The factor graph or, for a question about some `cliques`, the junction tree.

    That is the model's own, or else that of `jointree`, with two cliques joined if they can be.
    """
    about = tuple(about)

    def make() -> ClusterGraph:
        check_has_factors(evaluator.model, word)
        check_states_named(given)
        conditioned = evaluator.conditioned(given, about, {})
        if cliques is None:
            return factor_graph(conditioned)
        whole = evaluator.model.finite_part(conditioned.model.variables)
        tree = whole.tree or tri.junction_tree(tri.interaction_graph(whole, word))
        if whole.tree is None and len(cliques) == 2:
            tree = tri.with_edge(tree, *cliques)
        return clique_graph(conditioned, with_homes(tree, whole))

    key = about if evaluator.model.runs_over_time else ()
    return evaluator.remember((ClusterGraph, given, key, cliques), make)


def place_of(graph: ClusterGraph, end: End) -> int:
    if isinstance(end, Variable):
        return graph.model.variables.index(end)
    if isinstance(end, str):
        return len(graph.model.variables) + list(graph.model.potentials).index(end)
    assert graph.tree is not None
    if (place := graph.tree.place_of(end)) is None:
        raise not_in_tree(graph, f"no clique {clique_text(end)}")
    return place


def tree_words(tree: CliqueTree) -> str:
    return listing((" -- ".join(map(clique_text, link)) for link in tree.links()), 8)


def not_in_tree(graph: ClusterGraph, what: str) -> QuestionError:
    assert graph.tree is not None
    links = tree_words(graph.tree)
    return QuestionError(
        f"the junction tree has {what}. It is {links}. For another tree, give the model a line "
        "such as: jointree {A, B} -- {B, C}"
    )
