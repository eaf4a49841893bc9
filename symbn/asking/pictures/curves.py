"""The plot of an answer that depends on one symbol.

Each point is worked out exactly, at a fraction. Floats only choose the points and place the ink.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TypeAlias

import sympy
from sympy.solvers.simplex import InfeasibleLPError, UnboundedLPError, lpmax, lpmin

from symbn.algebra.arithmetic import fraction_at
from symbn.algebra.numbers import ONE, ZERO, Entry, Value, exact
from symbn.algebra.region import Region, real_roots
from symbn.asking.asking import guarded, with_values
from symbn.asking.queries import Query
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import TableOfValues
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, TooLarge, UndefinedValue, listing
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.limits import PLOT_LINES
from symbn.model.base import Model
from symbn.model.variable import worlds_of
from symbn.render.notation import question_text
from symbn.render.pictures.models import value_label
from symbn.render.pictures.records import Guideline, Plot, Point, Series, shortened
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.quantities import unit_of

_SAMPLES, _HALVINGS, _SMOOTH = 64, 7, 0.002
_WIDEST = 1e100
_LONGEST_TITLE = 200

Stretch: TypeAlias = tuple[Value, Value]
_Sample: TypeAlias = tuple[Value, float | None]


@dataclass(frozen=True)
class _Curve:
    label: str
    form: Value
    symbol: sympy.Symbol

    def at(self, x: Value) -> float | None:
        with suppress(KeyError, ZeroDivisionError):
            point = {self.symbol: fraction_at(x, {})}
            top, bottom = int((height := fraction_at(self.form, point)).p), int(height.q)
            return top / bottom if abs(top) < int(_WIDEST) * bottom else None
        value = self.form.xreplace({self.symbol: x}).evalf(20)
        return float(value) if value.is_real and abs(value) < _WIDEST else None

    def roots(self, divisors: Iterable[Value]) -> list[Value]:
        """Where a divisor is 0, as far as it is a polynomial in the symbol with fractions."""
        found = []
        for divisor in divisors:
            if divisor.free_symbols == {self.symbol}:
                polynomial = divisor.as_poly(self.symbol)
                if polynomial is not None and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
                    found += real_roots(divisor, self.symbol)
        return found

    def poles(self) -> list[Value]:
        powers = self.form.atoms(sympy.Pow)
        roots = self.roots(power.base for power in powers if power.exp.is_negative)
        return [root for root in roots if self._grows_towards(root)]

    def _grows_towards(self, root: Value) -> bool:
        """False for a gap that the curve merely passes, as in an entropy at probability 0."""
        for side in 1, -1:
            centre = sympy.Rational(root.evalf(60))
            far, near = (self.at(centre + side * sympy.Rational(1, 10**n)) for n in (20, 30))
            if far and (near is None or abs(near) > 1.2 * abs(far)):
                return True
        return False

    def limit(self) -> Value | None:
        """The finite value that a quotient of polynomials nears at an infinite end."""
        if not self.form.is_rational_function(self.symbol):
            return None
        top, bottom = (sympy.Poly(part, self.symbol) for part in self.form.as_numer_denom())
        if top.degree() == bottom.degree():
            return top.LC() / bottom.LC()
        return ZERO if top.degree() < bottom.degree() else None


def _check_lines(count: int) -> None:
    if count > PLOT_LINES:
        raise TooLarge(f"a plot holds at most {PLOT_LINES} lines, not {count:,}. Name some states.")


def row_label(model: Model, table: ValueTable, states: Sequence[str]) -> str:
    """`A=0, B=1`. A column that is no variable of the model gives its entry alone."""
    pairs = zip(table.variables, states, strict=True)
    return ", ".join(f"{key}={own}" if model.find_variable(key) else own for key, own in pairs)


def _forms(evaluator: Evaluator, body: ex.Question) -> dict[str, Value]:
    """The closed form of each row of the answer that has one, by the row's states."""
    if not isinstance(body, ex.Expression):
        shape = body.answer(evaluator).shape if isinstance(body, Query) else None
        if not isinstance(shape, TableOfValues):
            raise QuestionError("only a number or a table can be plotted, such as P(A | B).")
        _check_lines(len(shape.table))
        rows = ((states, form) for states, form in shape.table.items() if form is not None)
        return {row_label(evaluator.model, shape.table, states): form for states, form in rows}
    variables = ex.free_variables(body)
    _check_lines(worlds_of(variables))
    forms, errors = {}, []
    for row in assignments(variables, "a plot"):
        label = ", ".join(f"{variable.name}={row[variable]}" for variable in variables)
        try:
            forms[label] = evaluator.simplified(body, row)
        except UndefinedValue as error:
            errors.append(error)
    if not forms:
        raise errors[0]
    return forms


def _curves(forms: dict[str, Value]) -> list[_Curve]:
    symbols = sorted({symbol for form in forms.values() for symbol in form.free_symbols}, key=str)
    if not symbols:
        raise QuestionError("the answer depends on no symbol, so there is no curve to plot.")
    if len(symbols) > 1:
        raise QuestionError(
            f"a plot has one symbol, and the answer depends on {listing(symbols)}. "
            f"Give the others values, as in: where {value_text(symbols[-1])} = 1/2"
        )
    # Equal curves would hide one another, so they are one line with both names.
    labels = defaultdict[Value, list[str]](list)
    for label, form in forms.items():
        labels[form].append(label)
    return [_Curve("; ".join(names), form, symbols[0]) for form, names in labels.items()]


def _valid_range(region: Region, symbol: sympy.Symbol) -> Stretch:
    """Other symbols bound this one too: in the row p, q, 1 - p - q, p is at most 1."""
    ends = list(region.bounds(symbol))
    linked = {s for c in region.constraints if c.has(symbol) for s in c.free_symbols}
    linear = [
        constraint >= 0
        for constraint in region.constraints
        if constraint.free_symbols <= linked
        and all(
            term.as_coeff_Mul()[1] in (ONE, *linked) for term in sympy.Add.make_args(constraint)
        )
    ]
    if len(linked) > 1:
        for side, (optimum, tighter) in enumerate(((lpmin, max), (lpmax, min))):
            with suppress(UnboundedLPError, InfeasibleLPError):
                ends[side] = tighter(ends[side], optimum(symbol, linear)[0])
    return ends[0], ends[1]


def _has_settled(curve: _Curve, start: Value, end: Value) -> bool:
    """Whether the curve has come nine tenths of the way to where it stays."""
    span = end - start
    first, last = curve.at(start + span / 1000), curve.at(end)
    later, latest = curve.at(start + 100 * span), curve.at(start + 1000 * span)
    if first is None or last is None or later is None or latest is None:
        return False
    return max(abs(last - latest), abs(later - latest)) <= abs(first - latest) / 10


def _window(curves: Sequence[_Curve], low: Value, high: Value) -> Stretch:
    """A finite stretch of the range, long enough for the curves to level off if they ever do."""
    if low.is_finite and high.is_finite:
        return low, high
    if not (low.is_finite or high.is_finite):
        return sympy.Integer(-10), sympy.Integer(10)
    start, sign = (low, 1) if low.is_finite else (high, -1)
    spans = (sign * part * sympy.Integer(10) ** n for n in range(-2, 8) for part in (1, 2, 5))
    # Only a quotient of polynomials or a decay is cheap to work out far away.
    cheap = all(p.exp.is_number for curve in curves for p in curve.form.atoms(sympy.Pow))
    settled = (s for s in spans if cheap and all(_has_settled(c, start, start + s) for c in curves))
    end = start + next(settled, 10 * sign)
    return min(start, end), max(start, end)


def _chosen(between: tuple[Entry, Entry], low: Value, high: Value, symbol: Value) -> Stretch:
    start, end = map(exact, between)
    if not (start.is_number and end.is_number and -_WIDEST < start < end < _WIDEST):
        raise QuestionError("between takes two numbers within ±1e100, the smaller first.")
    if end <= low or start >= high:
        raise QuestionError(f"{symbol} is valid only from {value_text(low)} to {value_text(high)}.")
    return max(start, low), min(end, high)


class _Tracer:
    """Follows one curve through a window, with more points where it bends."""

    def __init__(self, curve: _Curve, region: Region, window: Stretch) -> None:
        self._curve, self._region = curve, region
        low, high = (end if end.is_Rational else sympy.Rational(end.evalf(30)) for end in window)
        self.poles = [pole for pole in curve.poles() if window[0] <= pole <= window[1]]
        steps = (low + (high - low) * sympy.Rational(n, _SAMPLES) for n in range(_SAMPLES + 1))
        self._even = [(x, self._height(x)) for x in steps]
        self.heights = sorted(y for _, y in self._even if y is not None)
        if self.poles:
            extremes = len(self.heights) // 12
            self.heights = self.heights[extremes : -extremes or None]
        self._slack = _SMOOTH * (self.heights[-1] - self.heights[0]) if self.heights else 0

    def _height(self, x: Value) -> float | None:
        return self._curve.at(x) if self._region.contains({self._curve.symbol: x}) else None

    def _between(self, left: _Sample, right: _Sample, halvings: int) -> Iterator[_Sample]:
        (a, first), (b, last) = left, right
        has_pole = any(a < pole < b for pole in self.poles)
        if not halvings or (first is None and last is None):
            if has_pole:
                yield a, None
            return
        middle = (a + b) / 2, self._height((a + b) / 2)
        if first is not None and last is not None and middle[1] is not None and not has_pole:
            halvings = halvings if abs(middle[1] - (first + last) / 2) > self._slack > 0 else 1
        yield from self._between(left, middle, halvings - 1)
        yield middle
        yield from self._between(middle, right, halvings - 1)

    def pieces(self) -> Iterator[tuple[Point, ...]]:
        samples = self._even[:1]
        for left, right in pairwise(self._even):
            samples += (*self._between(left, right, _HALVINGS), right)
        for is_gap, run in groupby(samples, key=lambda sample: sample[1] is None):
            if not is_gap:
                yield tuple((float(x), y) for x, y in run if y is not None)


def plot_of(
    model: Model,
    text: str,
    between: tuple[Entry, Entry] | None,
    options: Options,
    with_formula: bool = True,
) -> Plot:
    place = whole(text)
    with guarded(place):
        question = read_question(model, place)
        evaluator, body = with_values(Evaluator(model, options), question)
        curves = _curves(_forms(evaluator, body))
    symbol, region = curves[0].symbol, evaluator.region()
    low, high = _valid_range(region, symbol)
    window = _window(curves, low, high) if between is None else _chosen(between, low, high, symbol)
    tracers = [_Tracer(curve, region, window) for curve in curves]
    heights = [height for tracer in tracers for height in tracer.heights]
    if not heights or math.isclose(*window, rel_tol=1e-9):
        raise QuestionError(f"there is no stretch of {symbol} here on which to plot the answer.")
    gaps = [x for x in curves[0].roots(evaluator.nonzero()) if region.contains({symbol: x})]
    gaps = [x for x in gaps if window[0] <= x <= window[1] and len(curves) == 1]
    series = tuple(
        Series(shortened(curve.label), tuple(tracer.pieces()), _holes(curve, gaps))
        for curve, tracer in zip(curves, tracers, strict=True)
    )
    poles = dict.fromkeys(pole for tracer in tracers for pole in tracer.poles)
    references = [
        Guideline(float(x), f"{symbol} = {value_label(x)}" if x.is_Rational else "", "x")
        for x in poles
    ]
    if between is None and not (low.is_finite and high.is_finite):
        limits = dict.fromkeys(curve.limit() for curve in curves)
        references += (
            Guideline(float(y), f"limit {value_label(y)}") for y in limits if y is not None
        )
    heights += (line.at for line in references if line.axis == "y")
    caption = list(_caption(symbol, (low, high), window, series))
    formula = value_text(curves[0].form) if with_formula and len(curves) == 1 else ""
    if 0 < len(formula) <= _LONGEST_TITLE:
        caption.insert(0, f"The curve is {formula}.")
    unit = f", in {unit_of(body)}" if unit_of(body) else ""
    return Plot(
        series,
        x_label=shortened(symbol.name),
        y_label=shortened(question_text(question), _LONGEST_TITLE) + unit,
        references=tuple(references),
        x_range=(float(window[0]), float(window[1])),
        y_range=_y_range(heights, series, bool(poles)),
        caption=tuple(caption),
    )


def _holes(curve: _Curve, places: Iterable[Value]) -> tuple[Point, ...]:
    """Where the closed form has a value, but the question divides by 0."""
    heights = ((float(x), curve.at(x)) for x in dict.fromkeys(places) if x not in curve.poles())
    return tuple((x, y) for x, y in heights if y is not None)


def _y_range(
    heights: Sequence[float], series: Sequence[Series], has_poles: bool
) -> tuple[float, float] | None:
    low, high = min(heights), max(heights)
    if has_poles and low < high:
        margin = (high - low) / 4
        return (max(low - margin, 0) if low >= 0 else low - margin), high + margin
    every = [*heights, *(y for line in series for piece in line.pieces for _, y in piece)]
    return (0, 1) if min(every) >= 0 and 0.5 <= max(every) <= 1 else None


def _caption(
    symbol: Value, valid: Stretch, window: Stretch, series: Sequence[Series]
) -> Iterator[str]:
    if window != valid:
        low, high = (
            value_label(end) if end.is_finite else "−∞" if end < 0 else "∞" for end in valid
        )
        yield f"{symbol} ranges from {low} to {high}. Only a part is shown."
    if any(line.holes for line in series):
        yield "The answer is undefined at an open circle."
