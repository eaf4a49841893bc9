"""Numbers as a paper writes them: in its tables, and as an answer is demanded."""

import re
from dataclasses import replace
from decimal import Context, Decimal
from itertools import count
from typing import TypeVar

import sympy
from flint import fmpq

from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal
from symbn.asking.reading.precision import Precision, Rounding, fraction
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.defined import DefinedTable
from symbn.model.influence_diagram import InfluenceDiagram
from symbn.model.joint import Joint
from symbn.model.markov_network import MarkovNetwork
from symbn.model.named_potential import NamedPotential
from symbn.model.network import Network
from symbn.model.potential import Potential
from symbn.model.table import Table
from symbn.render.values import value_text

Named = TypeVar("Named", bound=NamedPotential)

_DECIMAL_DIGITS = 6


def friendly(value: Value, written: str | None = None) -> str:
    """As it was written, but with the zero of 0.95. Else a decimal where a short one is exact."""
    if written:
        return re.sub(r"(?<![\w.])\.(?=[0-9])", "0.", written)
    if value.is_Rational and not value.is_Integer:
        text, is_exact = decimal(value, _DECIMAL_DIGITS)
        if is_exact and "e" not in text:
            return text
    return value_text(value)


def _written(factor: Potential) -> dict[int, str]:
    numbers = (own for own in enumerate(factor.values.flat) if own[1].is_Rational)
    return {**factor.written} | {at: friendly(own, factor.written.get(at)) for at, own in numbers}


def _table(table: Table) -> Table:
    if table.is_bare or table.trials or isinstance(table, DefinedTable):
        return table
    return Table.of_values(table.variable, table.parents, list(table.values.flat), _written(table))


def _entries(own: Named) -> Named:
    return type(own)(own.name, own.scope, list(own.values.flat), written=_written(own))


def _joint(joint: Joint) -> Joint:
    numbers = ((world, p) for world, p in joint.worlds.items() if p.is_Rational)
    written = {world: friendly(p, joint.written.get(world)) for world, p in numbers}
    return Joint(joint.variables, joint.worlds, written={**joint.written} | written)


def _measured(model: CausalGraph) -> CausalGraph:
    measurements = (
        replace(own, written=friendly(own.value, own.written)) if own.value.is_Rational else own
        for own in model.measurements
    )
    survey = model.survey
    if isinstance(survey, Network):
        return model.with_data(Network(map(_table, survey.tables.values())), measurements)
    return model.with_data(survey and _joint(survey), measurements)


def in_decimals(model: Model) -> Model:
    """With each entry written in the `friendly` way."""
    if isinstance(model, InfluenceDiagram):
        model = model.changed(utilities=map(_entries, model.utilities.values()))
    if model.tables:
        return model.with_tables(map(_table, model.tables.values()))
    if isinstance(model, MarkovNetwork) and not model.is_bare:
        return model.with_factors(map(_entries, model.potentials.values()))
    if isinstance(model, CausalGraph):
        return _measured(model)
    return _joint(model) if isinstance(model, Joint) else model


def to_places(number: fmpq, places: int) -> str:
    """Rounded, with the zeros at its end. Fewer than no places round to tens."""
    size = int((abs(number) * fmpq(10) ** places + fmpq(1, 2)).floor())
    digits = Decimal(-size if number < 0 else size)
    return f"{digits.scaleb(-places, Context(prec=digits.adjusted() + 1)):f}"


def without_last_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def places_of(unit: fmpq) -> int:
    """The fewest with which the last digit counts no more than this."""
    start = len(str(unit.q)) - len(str(unit.p)) - 1
    return next(places for places in count(start) if fmpq(10) ** -places <= unit)


def rounding_for(precision: Precision) -> Rounding | None:
    """What is demanded, or else fine enough for the tolerance. None if fractions will do."""
    if precision.within is None:
        return precision.least
    if precision.within.text.endswith("%"):
        return Rounding(max(2, 1 + places_of(2 * precision.within.size)))
    return Rounding(max(1, places_of(2 * precision.within.size)), is_significant=False)


def rounded(value: Value, rounding: Rounding) -> str:
    # Rounding up to a power of ten gives a digit more.
    number = fraction(rounding(value))
    return to_places(number, places_of(rounding.unit(number)))


def with_rounded_fractions(text: str, rounding: Rounding | None) -> str:
    if rounding is None:
        return text
    return re.sub(
        r"(?<![\w.^/])([0-9]+)/([0-9]+)(?![\w.^/]|\*\*)",
        lambda own: rounded(sympy.Rational(int(own[1]), int(own[2])), rounding),
        text,
    )
