"""How widely an equation holds: in every distribution, on the graph, or only for the numbers.

Random exact tables refute a wider claim, which is certain. What they do not refute is proved on
tables of symbols, if those are small enough; otherwise it counts as tested.
"""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import get_args

import numpy as np
import sympy

from symbn.algebra.numbers import ONE, Entry, ratio
from symbn.errors import TooLarge, Undecided
from symbn.marking.working.steps import Generality, Reach
from symbn.model.base import Model, is_diagram
from symbn.model.causal_graph import CausalGraph
from symbn.model.evidence import Do
from symbn.model.joint import Joint
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.model.table import Table, parent_states
from symbn.model.theta import ThetaTable
from symbn.model.twin import Unsettled
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working.building import ARITHMETIC
from symbn.working.quantities import Quantity, is_about_all
from symbn.working.reference import Reference
from symbn.working.replay import differences

_TRIALS = 4
_MOST_WORLDS, _MOST_SYMBOLS = 4096, 32
_MOST_WEIGHTS = 8
"""Fewer than in tables, since here no sum is 1 and drops out."""
_ARITHMETIC = ex.Constant | ARITHMETIC


def _needs_a_graph(node: ex.Question) -> bool:
    is_set = any(isinstance(item, Do) for item in ex.evidence_of(node))
    is_listed = isinstance(node, ex.Entry | ex.Weight)
    return is_set or is_listed or (isinstance(node, Quantity) and node.needs_graph)


def _weights(count: int, chance: random.Random) -> list[int]:
    """Of very different sizes, so that maxima move about too."""
    return [chance.randrange(1, 2**28) << chance.randrange(6) for _ in range(count)]


def _random_joint(variables: ex.Variables, chance: random.Random) -> Joint:
    weights = _weights(worlds_of(variables), chance)
    total = sum(weights)
    values = (ratio(weight, total) for weight in weights)
    return Joint(variables, dict(zip(parent_states(variables), values, strict=True)))


def _generic_joint(variables: ex.Variables) -> Joint:
    free = [sympy.Symbol(f" {number}") for number in range(worlds_of(variables) - 1)]
    values = [*free, ONE - sympy.Add(*free)]
    return Joint(variables, dict(zip(parent_states(variables), values, strict=True)))


def _random_table(table: Table, chance: random.Random) -> Table:
    """All rows have the same sum, which keeps the common denominator short."""
    rows = []
    for _ in range(worlds_of(table.parents)):
        cuts = sorted(chance.sample(range(1, 2**32), table.variable.size - 1))
        rows.append(np.diff([0, *cuts, 2**32]))
    return Table.of_weights(table.variable, table.parents, np.array(rows))


def _holds(
    equation: tuple[ex.Expression, ex.Expression],
    drawn: Callable[[random.Random], Model],
    generic: Callable[[], Model],
    is_provable: bool,
) -> bool | None:
    """None if it held on the random models, but could not be proved."""

    def fails(model: Model) -> bool:
        return any(differences(Reference.of(model), *equation))

    if any(fails(drawn(random.Random(seed))) for seed in range(_TRIALS)):
        return False
    try:
        return not fails(generic()) if is_provable else None
    except (TooLarge, Undecided):
        return None


def _on_factors(model: MarkovNetwork, equation: tuple[ex.Expression, ex.Expression]) -> Generality:
    """Whether it holds whatever weights the factors have."""
    factors = model.potentials.values()

    def with_weights(weights: Callable[[int], Sequence[Entry]]) -> Model:
        return model.with_factors(
            MarkovFactor(own.name, own.scope, weights(worlds_of(own.scope))) for own in factors
        )

    symbols = sympy.numbered_symbols("_w")
    nodes = ex.walk(ex.Add(equation))
    is_rational = all(
        isinstance(n, ex.Total) or not isinstance(n, Quantity | ex.Maximum) for n in nodes
    )
    is_provable = is_rational and sum(worlds_of(own.scope) for own in factors) <= _MOST_WEIGHTS
    holds = _holds(
        equation,
        lambda chance: with_weights(lambda count: _weights(count, chance)),
        lambda: with_weights(lambda count: list(islice(symbols, count))),
        is_provable,
    )
    return Generality("numbers") if holds is False else Generality("graph", bool(holds))


def general_model(names: Sequence[str]) -> Model:
    """A joint of true-or-false variables in general position."""
    return _random_joint(tuple(map(Variable, names)), random.Random(_TRIALS))


def generality(
    model: Model, cases: Sequence[tuple[ex.Expression, ex.Expression]], is_equation: bool
) -> Generality:
    """Of a step that holds on the model, by the case in which it holds least widely."""
    found = (_of_case(model, *case, is_equation) for case in cases)
    return max(
        found,
        key=lambda own: (get_args(Reach).index(own.reach), not own.is_proved),
        default=Generality("arithmetic"),
    )


def _of_case(
    model: Model, left: ex.Expression, right: ex.Expression, is_equation: bool
) -> Generality:
    nodes = [*ex.walk(left), *ex.walk(right)]
    if all(isinstance(node, _ARITHMETIC) for node in nodes):
        return Generality("arithmetic")
    if not is_equation:
        return Generality("numbers")
    equation = left, right
    named = ex.mentioned(ex.Add((left, right)))
    if model.is_continuous:
        return Generality("model" if all(map(ex.mentioned, equation)) else "numbers")
    if any(map(is_about_all, nodes)):
        named = model.finite_part(named).variables
    is_imagined = any(own.is_counterfactual for own in named)
    needs_a_graph = is_imagined or any(map(_needs_a_graph, nodes))
    if named and not needs_a_graph and worlds_of(named) <= _MOST_WORLDS:
        holds = _holds(
            equation,
            lambda chance: _random_joint(named, chance),
            lambda: _generic_joint(named),
            worlds_of(named) <= _MOST_SYMBOLS,
        )
        if holds is not False:
            return Generality("always", bool(holds))
    if isinstance(model, MarkovNetwork):
        return _on_factors(model, equation)
    if not (isinstance(model, CausalGraph) or is_imagined):
        # Random tables are no functions of noise, and may leave a quantity open.
        with suppress(Unsettled):
            return _on_tables(model, equation, named)
    return Generality("model" if all(map(ex.mentioned, equation)) else "numbers")


def _on_tables(
    model: Model, equation: tuple[ex.Expression, ex.Expression], named: Sequence[Variable]
) -> Generality:
    if not model.tables:
        return Generality("numbers")
    kind, tables = model.with_tables, list(model.tables.values())
    if model.graph and named and not is_diagram(model):
        above = model.graph.with_ancestors(variable.name for variable in named)
        tables = [table for table in tables if table.variable.name in above]
    if all(table.is_bare for table in tables):
        return Generality("graph")
    holds = _holds(
        equation,
        lambda chance: kind(_random_table(table, chance) for table in tables),
        lambda: kind(ThetaTable(table.variable, table.parents) for table in tables),
        sum(table.free_parameters for table in tables) <= _MOST_SYMBOLS,
    )
    return Generality("numbers") if holds is False else Generality("graph", bool(holds))
