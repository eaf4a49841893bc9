"""From factors to a plan that is quick and fits in memory. A cheap one gets no second look."""

from collections.abc import Collection, Sequence

from flint import fmpz_mpoly

from symbn.inference.factor import Factor, sizes_of
from symbn.inference.memory import Holding, check_memory, peak_bytes
from symbn.inference.plan import Axis, Plan, Stages
from symbn.inference.search import Shapes, first_plan, improved
from symbn.inference.situation import Options
from symbn.inference.support import narrowed

# Products for each factor, past which a plan is worth improving, and worth a look at the zeros.
DEAR = 150
VERY_DEAR = 3_000
# Memory for each product, which no elimination of a few products comes near.
_AMPLE_BYTES = 2**16


def _bits(factor: Factor) -> int:
    """The length of the entries. A polynomial counts as a long integer; its ring watches it."""
    if isinstance(factor.cells.flat[0], fmpz_mpoly):
        return 100
    return int(factor.cells.max()).bit_length() if factor.cells.dtype == object else 0


def _with_users_order(stages: Stages, options: Options) -> Stages:
    ordered: list[Collection[Axis]] = []
    for stage in stages:
        first = dict.fromkeys(name for name in options.order if name in stage)
        ordered += ([name] for name in first)
        ordered.append([axis for axis in stage if axis not in first] if first else stage)
    return ordered


def _checked(
    plan: Plan, factors: Sequence[Factor], stages: Stages, options: Options, holding: Holding
) -> Plan:
    is_dear = plan.cost > DEAR * len(factors)
    if is_dear or plan.cost * _AMPLE_BYTES > options.max_memory:
        scopes = [factor.scope for factor in factors]
        shapes = Shapes(scopes, sizes_of(factors), list(map(_bits, factors)))
        plan = improved(plan, shapes, stages) if is_dear else plan
        if plan.cost * _AMPLE_BYTES > options.max_memory:
            check_memory(plan, peak_bytes(plan, shapes, holding), options.max_memory)
    return plan


def checked_plan(
    factors: Sequence[Factor], stages: Stages, options: Options, holding: Holding
) -> Plan:
    """A plan that takes the stages in turn, each starting with the user's order."""
    stages = _with_users_order(stages, options)
    plan = first_plan([factor.scope for factor in factors], sizes_of(factors), stages)
    return _checked(plan, factors, stages, options, holding)


def planned(
    factors: Sequence[Factor], kept: Collection[Axis], options: Options
) -> tuple[Sequence[Factor], Plan]:
    """A plan that sums out all but the `kept` axes, and the factors, perhaps narrowed, for it."""
    sizes = sizes_of(factors)
    stages = _with_users_order([{axis: None for axis in sizes if axis not in kept}], options)
    plan = first_plan([factor.scope for factor in factors], sizes, stages)
    if plan.cost > VERY_DEAR * len(factors):
        factors = narrowed(factors, kept)
        return factors, checked_plan(factors, stages, options, "inputs")
    return factors, _checked(plan, factors, stages, options, "inputs")
