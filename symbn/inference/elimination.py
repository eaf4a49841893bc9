"""Variable elimination on a network: build the factors, make a plan, run it."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from symbn.algebra.rings import Element, Integers, Ring, cells
from symbn.inference.factor import Factor, product, sum_out
from symbn.inference.memory import check_memory, peak_bytes
from symbn.inference.plan import Axis, Plan, make_plan
from symbn.inference.sentences import Encoding, SignedEncoding
from symbn.inference.situation import Options, Situation, Weights
from symbn.model.events import Is
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable

# Below this many multiplications no plan can come near a sensible limit on memory.
_SURELY_FITS = 1000


@dataclass(frozen=True, slots=True)
class Factors:
    """The product of `factors`, over the product of `denominators`, weighs each world."""

    factors: list[Factor]
    denominators: list[Element]


def balanced_product(elements: Sequence[Element]) -> Element:
    """Multiplied in halves, which for thousands of integers beats one at a time."""
    if len(elements) <= 16:
        return math.prod(elements)
    middle = len(elements) // 2
    return balanced_product(elements[:middle]) * balanced_product(elements[middle:])


def _factor(table: Table, positions: dict[Axis, int], ring: Ring) -> tuple[Factor, Element]:
    scope = tuple(variable.name for variable in table.family)
    if table.numerators is not None:
        return Factor(scope, table.numerators).restricted(positions), table.denominator
    left, values = Factor(scope, table.values).restricted(positions)
    scaled, denominator = ring.scaled(values.flat)
    return Factor(left, cells(scaled, values.shape)), denominator


def factors_of(situation: Situation, asked: Sequence[Variable], encoding: Encoding) -> Factors:
    """The relevant tables and the evidence. Observed variables leave the scopes unless `asked`."""
    assert isinstance(situation.model, Network)
    kept = {variable.name for variable in asked}
    tables = [situation.model.tables[name] for name in situation.relevant(asked)]
    positions: dict[Axis, int] = {}
    for event in situation.events:
        if isinstance(event, Is) and event.variable.name not in kept:
            place = event.variable.index(event.state)
            if positions.setdefault(event.variable.name, place) == place:
                continue
        encoding.require(event)
    for weighting in situation.weightings:
        encoding.weight(weighting)
    for table in tables:
        if table.variable.size == 1 and table.variable.name not in kept:
            positions[table.variable.name] = 0
    scaled = [_factor(table, positions, encoding.ring) for table in tables]
    return Factors(
        [factor for factor, _ in scaled] + [f.restricted(positions) for f in encoding.factors],
        [denominator for _, denominator in scaled] + [encoding.denominator],
    )


def _bits(factor: Factor) -> int:
    """The length of the entries. A polynomial counts as a long integer; its ring watches it."""
    if not isinstance(factor.cells.flat[0], int):
        return 100
    return int(factor.cells.max()).bit_length()


def checked_plan(
    factors: Sequence[Factor],
    stages: Iterable[Collection[Axis]],
    options: Options,
    whole_products: bool = False,
) -> Plan:
    """A plan that takes the stages in turn, each starting with the user's order, and that fits."""
    scopes = [factor.scope for factor in factors]
    sizes = {axis: size for factor in factors for axis, size in factor.sizes().items()}
    ordered: list[Collection[Axis]] = []
    for stage in stages:
        first = [name for name in options.order if name in stage]
        ordered += ([name] for name in first)
        ordered.append([axis for axis in stage if axis not in first] if first else stage)
    plan = make_plan(scopes, sizes, ordered)
    if plan.cost > min(_SURELY_FITS, options.max_memory // 2**20):
        needed = peak_bytes(plan, scopes, sizes, list(map(_bits, factors)), whole_products)
        check_memory(plan, needed, options.max_memory)
    return plan


def _eliminate(
    factors: Sequence[Factor], kept: Collection[Axis], ring: Ring, options: Options
) -> Factor:
    hidden = {axis: None for factor in factors for axis in factor.scope if axis not in kept}
    plan = checked_plan(factors, [hidden], options)
    live = dict(enumerate(factors))
    for number, step in enumerate(plan.steps, len(factors)):
        live[number] = sum_out(step.variable, [live.pop(i) for i in step.inputs], ring)
    return product(live.values(), ring)


def _components(factors: Sequence[Factor], kept: Iterable[Axis]) -> list[list[Factor]]:
    """The factors linked to the kept axes, then each other connected group."""
    holders: dict[Axis, list[int]] = {}
    for number, factor in enumerate(factors):
        for axis in factor.scope:
            holders.setdefault(axis, []).append(number)
    waiting = dict(enumerate(factors))

    def gather(axes: Iterable[Axis]) -> list[Factor]:
        found, pending = [], list(axes)
        while pending:
            for number in holders.pop(pending.pop(), ()):
                if number in waiting:
                    found.append(number)
                    pending += waiting.pop(number).scope
        return [factors[number] for number in sorted(found)]

    groups = [gather(kept)]
    for number, factor in enumerate(factors):
        if number in waiting:
            groups.append(gather(factor.scope) or [factor])
    return groups


def weigh(
    situation: Situation, variables: Sequence[Variable], ring: Ring, up_to_scale: bool = False
) -> Weights:
    """The weight of each assignment to `variables`.

    With `up_to_scale`, a part that is cut off from them only has to be shown not to weigh 0.
    """
    built = factors_of(situation, variables, SignedEncoding(ring))
    names = [variable.name for variable in variables]
    linked, *others = _components(built.factors, names)
    if up_to_scale and isinstance(ring, Integers):
        others = [group for group in others if not all((f.cells > 0).all() for f in group)]
    apart = [_eliminate(group, (), ring, situation.options).cells.item() for group in others]
    result = _eliminate(linked, set(names), ring, situation.options)
    return Weights(
        result.along(names),
        1 if up_to_scale else balanced_product(built.denominators),
        balanced_product(apart),
    )
