"""Logarithms and roots of closed forms, whose laws hold only where their arguments are positive.

`simplify.is_zero` applies those laws without asking. The functions here add what it cannot know:
the signs that the arguments have in a region.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import sympy

from symbn.algebra import arithmetic
from symbn.algebra.intervals import sign_at
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.polynomials import Polynomials
from symbn.algebra.readable import factorise
from symbn.algebra.region import Point, Region
from symbn.algebra.simplify import reduced

# Each takes a search for roots.
_MOST_LINES = 6


def _radicands(*values: Value) -> set[Value]:
    """The closed forms that stand under a root, or under any power that is not whole."""
    powers = (power for value in values for power in value.atoms(sympy.Pow))
    return {p.base for p in powers if not (p.exp.is_Integer or p.base.is_number)}


def arguments(*values: Value) -> list[Value]:
    """The closed forms that must not be negative for the values to be real."""
    logs = (log.args[0] for value in values for log in value.atoms(sympy.log))
    found = _radicands(*values).union(form for form in logs if not form.is_number)
    return sorted(found, key=sympy.default_sort_key)


def root(value: Value, region: Region) -> Value:
    """The square root of a closed form. A square comes out if what is squared is never negative."""
    ring = Polynomials([value])
    outside = ONE
    for side, sign in zip(ring.quotient(value), (1, -1), strict=True):
        for factor, count in factorise(side)[1] if side else ():
            if count > 1 and -1 not in region.signs(own := ring.expression(factor)):
                outside *= own ** (sign * (count // 2))
    inside = value if outside == 1 else reduced(value / outside**2)
    return outside * arithmetic.apply("sqrt", inside)


def _test_points(region: Region, symbols: set[sympy.Symbol], cuts: list[Value]) -> Iterator[Point]:
    """A few valid points, then one on each side of each cut along lines through the first.

    Symbols without bounds of their own start positive. So in k/(k + m), which only both together
    can make negative, they stay so.
    """
    region = region.around(symbols)
    unbounded = [s for s in symbols if region.bounds(s) == (-sympy.oo, sympy.oo)]
    positive = Region([*region.constraints, *unbounded])
    points = list(positive.points(symbols)) or list(region.points(symbols))
    yield from points
    moving = sorted(set().union(*(cut.free_symbols for cut in cuts)), key=str)
    for symbol in islice(moving, _MOST_LINES if points else 0):
        yield from region.points_along(symbol, points[0], cuts)


def _are_positive(forms: Iterable[Value], signs: dict[Value, int | None]) -> bool:
    return all(signs[form] == 1 for form in forms)


def signs_agree(left: Value, right: Value, region: Callable[[], Region]) -> bool:
    """Whether two values that the laws make equal are real, and equal, at the same points.

    For one symbol every stretch between the zeros of the arguments is tried. Most values have no
    such arguments, and then the region is not worked out.
    """
    if left == right:
        return True
    ours, theirs = arguments(left), arguments(right)
    if not (ours or theirs):
        return True
    cuts, has_roots = list(dict.fromkeys(ours + theirs)), bool(_radicands(left, right))
    for point in _test_points(region(), left.free_symbols | right.free_symbols, cuts):
        signs = {cut: sign_at(cut, point) for cut in cuts}
        if None in signs.values():
            continue
        is_real = _are_positive(ours, signs)
        if is_real != _are_positive(theirs, signs):
            return False
        # A root forgets a sign, as sqrt(t^2) does.
        if is_real and has_roots and sign_at(left - right, point):
            return False
    return True
