"""Running a plan. Posteriors, MPE and MAP, all marginals and EM's counts all go through `run`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from symbn.algebra.rings import Ring
from symbn.inference.factor import Factor, contract, product, reduced_to
from symbn.inference.plan import Axis, PlanStep


class Semiring(Protocol):
    """How factors are multiplied, and how axes are removed from their product."""

    def product(self, factors: Sequence[Factor]) -> Factor: ...

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        """The product of the factors, with all axes removed but those that are `kept`."""


class SumOrMax:
    """Removes the `maximised` axes by max, after it has removed the others by sum.

    Cells are integers, polynomials, or Booleans, whose sum is `or`.
    """

    def __init__(self, ring: Ring, maximised: Collection[Axis] = ()) -> None:
        self.ring, self._maximised = ring, maximised

    def product(self, factors: Sequence[Factor]) -> Factor:
        return product(factors, self.ring)

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        if not self._maximised:
            return contract(factors, kept, self.ring)
        maximised = [axis for scope, _ in factors for axis in scope if axis in self._maximised]
        return reduced_to(contract(factors, {*kept, *maximised}, self.ring), kept, np.maximum)


class Done(NamedTuple):
    """A step that was carried out. `product` is that of its inputs, if it was asked for."""

    number: int
    step: PlanStep
    result: Factor
    product: Factor | None


def run(
    steps: Mapping[int, PlanStep],
    live: dict[int, Factor],
    semiring: Semiring,
    products_of: Collection[Axis] = (),
) -> Iterator[Done]:
    """Yields each step, once its result has taken the place of its inputs in `live`.

    A whole product is dear, so it is formed only where one of `products_of` is eliminated.
    """
    for number, step in steps.items():
        inputs = [live.pop(i) for i in step.inputs]
        whole = semiring.product(inputs) if step.variable in products_of else None
        live[number] = semiring.marginal([whole] if whole else inputs, step.scope)
        yield Done(number, step, live[number], whole)
