"""What the zeros of a model, or their absence, mean for its independences."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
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
    if model.is_continuous:
        return model.has_density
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


def vanishing_total(model: Model, options: Options) -> tuple[Value, ...]:
    """The irreducible factors of Z. Where one of them is 0, the model has no distribution."""
    if model.is_normalised or not model.symbols or is_positive(model):
        return ()
    conditioned = ConditionedModel(model, options)
    ring = conditioned.ring(())
    weights = weigh(conditioned, (), ring)
    return tuple(ring.vanishing_factors(weights.cells.item() * weights.apart))


def _with_a_safe_state(factors: Iterable[Potential]) -> set[str]:
    """The variables that have a state at which none of their factors can be 0."""
    safe: dict[str, set[int]] = {}
    for factor in factors:
        is_nonzero = factor.numerators
        if is_nonzero is None:
            is_nonzero = np.vectorize(_is_never_zero)(factor.values)
        zeros = np.nonzero(is_nonzero == 0)
        for name, size, states in zip(factor.axes, factor.shape, zeros, strict=True):
            safe.setdefault(name, set(range(size))).difference_update(states.tolist())
    return {name for name, states in safe.items() if states}


def without_idle_factors(model: Model, statement: Statement) -> Model:
    """A model with the same probabilities for the two sides, given any possible condition.

    A factor that the condition cuts off from both sides cancels. It stays if it may have a zero,
    since that bears on which conditions are possible, unless a variable that is not given has a
    state that avoids all its zeros.
    """
    if not isinstance(model, MarkovNetwork):
        return model
    near = model.undirected.reachable(statement.left + statement.right, statement.given)
    kept = [
        factor
        for factor in model.potentials.values()
        if not (near.isdisjoint(factor.axes) and _are_never_zero(factor.values.flat))
    ]
    far = (factor for factor in kept if near.isdisjoint(factor.axes))
    safe = _with_a_safe_state(far).difference(statement.given)
    kept = [factor for factor in kept if safe.isdisjoint(factor.axes)]
    if len(kept) == len(model.potentials):
        return model
    return MarkovNetwork(kept, variables=map(model.variable, names_in(statement)))
