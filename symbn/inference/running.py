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


class SumProduct:
    """Cells are integers, polynomials, or Booleans, whose sum is `or`."""

    def __init__(self, ring: Ring) -> None:
        self.ring = ring

    def product(self, factors: Sequence[Factor]) -> Factor:
        return product(factors, self.ring)

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        return contract(factors, kept, self.ring)


class MaxProduct(SumProduct):
    """Takes the largest cell in place of the sum."""

    def marginal(self, factors: Sequence[Factor], kept: Collection[Axis]) -> Factor:
        whole = factors[0] if len(factors) == 1 else self.product(factors)
        return reduced_to(whole, kept, np.maximum)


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
    with_products: bool = False,
) -> Iterator[Done]:
    """Yields each step, once its result has taken the place of its inputs in `live`.

    A plan that sums some axes and maximises others is run a stretch at a time, on the same `live`.
    A step's whole product is dear, so it is formed only `with_products`.
    """
    for number, step in steps.items():
        inputs = [live.pop(i) for i in step.inputs]
        whole = semiring.product(inputs) if with_products else None
        live[number] = semiring.marginal([whole] if whole else inputs, step.scope)
        yield Done(number, step, live[number], whole)
