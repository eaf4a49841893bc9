"""The networks on which questions about a graph are asked of a causal graph, or across worlds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from symbn.model.base import Model
from symbn.model.causes import Pair
from symbn.model.constructors import bare_graph
from symbn.model.names import Counterfactual, folded
from symbn.model.twin import Twin, is_function
from symbn.model.variable import Variable
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.reference import Reference


def on_arrows(evaluator: Evaluator) -> Evaluator:
    if evaluator.model.with_arrows_alone is evaluator.model:
        return evaluator
    return evaluator.about("arrows", lambda model: model.with_arrows_alone)


def with_confounders(evaluator: Evaluator) -> Evaluator:
    if evaluator.model.with_confounders is evaluator.model:
        return evaluator
    return evaluator.about("confounders", lambda model: model.with_confounders)


def twin_graph(model: Model, names: Iterable[str]) -> Model:
    """The bare twin network. Copies of a variable that is left to chance share its noise."""
    assert model.graph is not None
    twin = Twin(model.graph, model.variable, map(model.variable, names))
    edges = [(own.variable.name, c.variable.name) for c in twin.copies for own in c.inputs]
    edges += ((same.name, alias.name) for alias, same in twin.aliases.items())
    taken = {folded(variable.name) for variable in model.variables}
    for variable, copies in twin.responses.items():
        equation = model.equations.get(variable.name)
        if copies[1:] and (
            equation.has_noise if equation else not is_function(model.tables[variable.name])
        ):
            free = (f"U{'_' * length}{variable.name}" for length in count(1))
            noise = next(name for name in free if folded(name) not in taken)
            edges += ((noise, copy.variable.name) for copy in copies)
    nodes = *(copy.variable for copy in twin.copies), *twin.aliases
    return bare_graph(edges, [Variable(own.name) if own.is_continuous else own for own in nodes])


def across_worlds(evaluator: Evaluator, names: tuple[str, ...]) -> Evaluator:
    """With the confounders and, if some of the names are counterfactual, on their twin network."""
    whole = with_confounders(evaluator)
    if not any(isinstance(name, Counterfactual) for name in names):
        return whole
    return whole.about(("twin", names), lambda model: twin_graph(model, names))


@dataclass(frozen=True)
class Confounders(rec.Fact):
    """The hidden variables that stand for edges X ↔ Y, in the graph that the working is about."""

    pairs: tuple[tuple[str, Pair], ...]

    def shown(self) -> Iterator[rec.Record]:
        meanings = (
            (
                rec.Path(pair, ("<->",)),
                " stands for ",
                rec.Path((pair[0], u, pair[1]), ("<-", "->")),
            )
            for u, pair in self.pairs
        )
        listed = rec.joined(meanings, "; ")
        hidden = rec.Names(tuple(name for name, _ in self.pairs))
        yield rec.remark(*listed, ", with ", hidden, " hidden.")

    def is_true(self, reference: Reference) -> bool:
        dag = reference.model.graph
        return dag is not None and all(
            not dag.parents[name] and set(dag.children[name]) == set(pair)
            for name, pair in self.pairs
        )
