"""Whether any values of the symbols keep some constraints at 0 or above.

A conflict is reported only with a proof. It is always found among linear constraints, and among
rational functions of one symbol, up to the sizes below. Others are tested in ways that can miss it.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, TypeAlias

import sympy
from flint import arb, fmpq
from sympy.solvers.simplex import linprog

from symbn.algebra.branches import arguments
from symbn.algebra.intervals import interval
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.printing import abridged, python_text
from symbn.algebra.region import Region, connected
from symbn.algebra.simplify import reduced, sign_of_number
from symbn.errors import SymbnError, UndefinedValue

Of: TypeAlias = Literal["root", "logarithm"]

# A proof leaves out what is larger, so that no model takes long to open.
_MOST_CONSTRAINTS, _MOST_TERMS = 100, 200
_MOST_TO_BOUND = 16


def _guesses(symbols: list[sympy.Symbol]) -> Iterator[dict[Value, arb]]:
    """Nearly every model allows small positive values, which come first."""
    count = len(symbols)
    for size in fmpq(1, 1009 * count), fmpq(50, 101), fmpq(90, 101), fmpq(-1, 7), fmpq(200, 101):
        yield {s: arb(size * (1 + fmpq(at, 11 * count))) for at, s in enumerate(symbols)}


def _is_guessed(constraints: list[Value]) -> bool:
    """Whether all hold at one of a few points. That is quick to see."""
    symbols = sorted(set().union(*(c.free_symbols for c in constraints)), key=str)
    return any(all(interval(c, point) >= 0 for c in constraints) for point in _guesses(symbols))


def _terms(value: Value) -> int:
    """A bound on the degree of `value`, and on its terms once it is multiplied out."""
    if value.is_Pow and value.exp.is_Rational:
        base, power = _terms(value.base), min(abs(value.exp.p), _MOST_TERMS)
        return 5 * power if base == 1 else base**power
    parts = list(map(_terms, value.args))
    return math.prod(parts) if value.is_Mul else max(1, sum(parts))


def _as_real(value: Value) -> Value:
    """With what is known of the signs of its symbols and roots, for sympy to reason from."""
    roots = (power for power in value.atoms(sympy.Pow) if not power.exp.is_Integer)
    known = {
        root: sympy.Dummy(positive=True) if root.base.is_positive else sympy.Dummy(nonnegative=True)
        for root in roots
        if not root.is_number
    }
    return value.xreplace(known | {symbol: sympy.Dummy(real=True) for symbol in value.free_symbols})


def _sum_to_negative(constraints: list[Value]) -> list[Value]:
    """Constraints of which a positive combination is a negative number (Farkas' lemma).

    A term that is not linear counts as one more unknown.
    """
    rows = [sympy.expand(constraint).as_coefficients_dict() for constraint in constraints]
    terms = list(dict.fromkeys(term for row in rows for term in row if term != ONE))
    if not terms:
        return []
    rows += [{term: ONE} for term in terms if _as_real(term).is_nonnegative]
    constants = sympy.Matrix([[row.get(ONE, ZERO) for row in rows]])
    slopes = sympy.Matrix([[row.get(term, ZERO) for row in rows] for term in terms])
    sides = sympy.Matrix.vstack(slopes, -slopes, sympy.ones(1, len(rows)))
    limits = sympy.Matrix([ZERO] * (sides.rows - 1) + [ONE])
    weights = sympy.Matrix(linprog(constants, sides, limits)[1])
    is_proof = min(weights) >= 0 and (slopes * weights).is_zero_matrix
    if not (is_proof and (constants * weights)[0] < 0):
        return []
    return [constraint for constraint, weight in zip(constraints, weights, strict=False) if weight]


def _have_no_cell(constraints: list[Value]) -> list[Value]:
    """Constraints on one symbol that leave it no value, with none to spare."""
    for own in connected(c for c in constraints if len(c.free_symbols) == 1):
        if Region(own).leaves_no_value():
            for constraint in list(own) if len(own) <= _MOST_TO_BOUND else ():
                if Region(fewer := [c for c in own if c != constraint]).leaves_no_value():
                    own = fewer
            return own
    return []


def _are_negative_by_bounds(constraints: list[Value]) -> list[Value]:
    """A constraint that is negative wherever the others hold, and those that bear on it."""
    for constraint in constraints:
        if _as_real(constraint).is_negative or _as_real(reduced(constraint)).is_negative:
            return [constraint]
    for constraint in constraints if len(constraints) <= _MOST_TO_BOUND else ():
        near = [c for c in constraints if c.free_symbols & constraint.free_symbols]
        if Region(c for c in near if c != constraint).signs(constraint) == {-1}:
            return near
    return []


def may_be_positive(form: Value, region: Region) -> bool:
    """False only where a closed form is shown to be nowhere positive in the region."""
    region = region.around(form.free_symbols)
    return _is_guessed([*region.constraints, form]) or 1 in region.signs(form)


def check_real(form: Value, of: Of, region: Region) -> None:
    """Refuses the root or logarithm of a closed form that is nowhere positive in the region."""
    if not may_be_positive(form, region) and region.around(form.free_symbols).signs(form) != {0}:
        raise UndefinedValue(
            f"{abridged(python_text(reduced(form)))} is never positive in this model, "
            f"so it has no real {of}."
        )


def conflict(constraints: Iterable[Value]) -> list[Value]:
    """Some of the constraints that are never all real and at least 0. Empty if none are found."""
    constraints = list(constraints)
    if negative := [c for c in constraints if c.is_number and sign_of_number(c) == -1]:
        return negative[:1]
    for group in connected(constraints):
        # Each condition, with the constraint that needs it.
        owners = {form: c for c in group for form in arguments(c)} | {c: c for c in group}
        if _is_guessed(list(owners)):
            continue
        small = sorted((c for c in owners if _terms(c) <= _MOST_TERMS), key=_terms)
        for proof in _have_no_cell, _sum_to_negative, _are_negative_by_bounds:
            with suppress(SymbnError):
                if found := proof(small[:_MOST_CONSTRAINTS]):
                    return list(dict.fromkeys(owners[form] for form in found))
    return []
