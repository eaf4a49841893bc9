"""What the zeros of a model, or their absence, mean for its independences."""

from collections.abc import Iterable
from contextlib import suppress

import sympy

from symbn.algebra.numbers import Value
from symbn.errors import TooLarge
from symbn.inference.conditional import no_weight, weigh
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.markov_network import MarkovNetwork
from symbn.model.potential import Potential
from symbn.model.statement import Statement
from symbn.model.variable import worlds_of
from symbn.proof.triples import names_in


def _is_never_zero(value: Value) -> bool:
    if isinstance(value, sympy.Mul):
        return all(map(_is_never_zero, value.args))
    return isinstance(value, sympy.exp) or bool(value.is_number and value.is_positive)


def _are_never_zero(values: Iterable[Value]) -> bool:
    return all(map(_is_never_zero, set(values)))


def _has_zero(factor: Potential) -> bool:
    return any(value == 0 for value in factor.values.flat)


def is_positive(model: Model) -> bool:
    """Whether every world is seen to have a probability above 0, for all values of the symbols."""
    if model.worlds is not None:
        is_whole = len(model.worlds) == worlds_of(model.variables)
        return is_whole and _are_never_zero(model.worlds.values())
    return all(_are_never_zero(factor.values.flat) for factor in model.potentials.values())


def check_some_weight(model: Model, options: Options) -> None:
    """Refuses factors with Z = 0, in which every equation of an independence would read 0 = 0."""
    if model.is_normalised or not any(map(_has_zero, model.potentials.values())):
        return
    conditioned = ConditionedModel(model, options)
    ring = conditioned.ring(())
    # What a graph too wide for this guarantees is still true of any distribution that it has.
    with suppress(TooLarge):
        weights = weigh(conditioned, (), ring, up_to_scale=True)
        if ring.is_zero(weights.cells.item() * weights.apart):
            raise no_weight()


def without_idle_factors(model: Model, statement: Statement) -> Model:
    """A model with the same probabilities for the two sides, given any possible condition.

    A factor that the condition cuts off from both sides cancels. It stays if it may have a zero,
    since that bears on which conditions are possible.
    """
    if not isinstance(model, MarkovNetwork):
        return model
    near = model.undirected.reachable(statement.left + statement.right, statement.given)
    kept = [
        factor
        for factor in model.potentials.values()
        if not (near.isdisjoint(factor.axes) and _are_never_zero(factor.values.flat))
    ]
    if len(kept) == len(model.potentials):
        return model
    return MarkovNetwork(kept, variables=map(model.variable, names_in(statement)))
