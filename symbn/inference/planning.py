"""From factors to a plan that is quick and fits in memory. A cheap one gets no second look."""

from collections.abc import Collection, Sequence

from flint import fmpz_mpoly

from symbn.inference.conditioned import Options
from symbn.inference.factor import Factor, sizes_of
from symbn.inference.memory import Holding, check_memory, peak_bytes
from symbn.inference.ordering import MIN_SIZE
from symbn.inference.plan import Axis, Plan, Stages, greedy_plans
from symbn.inference.search import Shapes, improved

# Products for each factor, past which a better plan is looked for.
DEAR = 500
# Memory for each product, which no elimination of a few products comes near.
_AMPLE_BYTES = 2**16


def surely_fits(products: int, options: Options) -> bool:
    return products * _AMPLE_BYTES <= options.max_memory


def entry_bits(factor: Factor) -> int:
    """The length of the entries. A polynomial counts as a long integer; its ring watches it."""
    if isinstance(factor.cells.flat[0], fmpz_mpoly):
        return 100
    return int(factor.cells.max()).bit_length() if factor.cells.dtype == object else 0


class Draft:
    """A first plan, by the heuristic that takes the least time itself.

    It takes the stages in turn, and starts each with the user's order.
    """

    def __init__(self, factors: Sequence[Factor], stages: Stages, options: Options) -> None:
        self._factors, self._options = factors, options
        self._scopes, self._sizes = [factor.scope for factor in factors], sizes_of(factors)
        self._stages: list[Collection[Axis]] = []
        for stage in stages:
            first = dict.fromkeys([name for name in options.order if name in stage])
            self._stages += [[name] for name in first]
            self._stages.append([axis for axis in stage if axis not in first] if first else stage)
        (self._plan,) = greedy_plans(self._scopes, self._sizes, self._stages, [MIN_SIZE])
        self.cost = self._plan.cost

    def costs_more_than(self, products_for_each_factor: int) -> bool:
        return self.cost > products_for_each_factor * len(self._factors)

    def finished(self, holding: Holding) -> Plan:
        """Improved if that pays, and refused if it does not fit."""
        plan, is_dear = self._plan, self.costs_more_than(DEAR)
        if is_dear or not surely_fits(self.cost, self._options):
            shapes = Shapes(self._scopes, self._sizes, list(map(entry_bits, self._factors)))
            passes = 3 if holding == "results" else 1
            plan = improved(plan, shapes, self._stages, passes) if is_dear else plan
            if not surely_fits(plan.cost, self._options):
                check_memory(plan, peak_bytes(plan, shapes, holding), self._options.max_memory)
        return plan
