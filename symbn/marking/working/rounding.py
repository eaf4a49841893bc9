"""Whether a person's decimals could be the rounded values of working that is right."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.numerals import DECIMAL
from symbn.asking.reading.precision import Written, fraction
from symbn.errors import SymbnError
from symbn.marking.verdicts import NEAR, is_near, is_real
from symbn.working import expressions as ex
from symbn.working.building import mapped
from symbn.working.reference import Reference

_MOST_DECIMALS, _MOST_RESTORED, _MOST_SOURCES = 64, 200, 3
_ROUGH = fmpq(1, 20)
"""How far off a value may be that rests on numbers from nowhere."""


def literal(expression: ex.Expression) -> Written | None:
    """The number as it was typed, if it is a plain decimal or percentage."""
    is_negative = isinstance(expression, ex.Negative)
    number = expression.operand if isinstance(expression, ex.Negative) else expression
    written = number.written if isinstance(number, ex.Constant) else None
    match = re.fullmatch(rf"({DECIMAL})(%?)", written or "")
    return Written.decimal("-" * is_negative + match[1], bool(match[2])) if match else None


def literals_in(expression: ex.Expression) -> Iterator[ex.Constant]:
    return (own for own in ex.walk(expression) if isinstance(own, ex.Constant) and literal(own))


def is_roughly(value: Value, exact: Value) -> bool:
    return is_near(value, exact, _ROUGH)


def _replaced(node: ex.Expression, values: Mapping[ex.Constant, Value]) -> ex.Expression:
    if isinstance(node, ex.Constant):
        return ex.Constant(values.get(node, node.value))
    return mapped(node, lambda part: _replaced(part, values))


def _decimals(typed: ex.Expression) -> dict[ex.Constant, Written]:
    """Those that may have been rounded. `1.0` is a whole number, and has not."""
    return {c: own for c in literals_in(typed) if (own := literal(c)) and not c.value.is_Integer}


class Roundings:
    """Knows the exact values that the working has met, which its decimals may stand for."""

    def __init__(self, reference: Reference, entries: Collection[Value]) -> None:
        self._reference, self.entries = reference, entries
        self._waiting: list[ex.Expression] = []
        self._numbers: list[fmpq] = []
        self._values: dict[fmpq, Value] = {}
        self._reached: dict[Value, Value] = {}

    def meet(self, expression: ex.Expression) -> None:
        self._waiting.append(expression)

    def note_result(self, typed: Value, exact: Value) -> None:
        """The writer has rounded `exact` to `typed`, perhaps on the way, and may go on with it."""
        self._reached[typed] = exact

    def parts(self, expression: ex.Expression, is_typed: bool = True) -> Iterator[Value]:
        """The real values of the expression and of all in it, with its decimals if `is_typed`."""
        for node in dict.fromkeys(ex.walk(expression)):
            if isinstance(node, ex.Expression) and not ex.free_variables(node):
                with suppress(SymbnError):
                    value = self._reference.value(node, {})
                    if is_real(value) and (is_typed or literal(node) is None):
                        yield value

    def _known(self) -> Mapping[fmpq, Value]:
        while self._waiting:
            for value in self.parts(self._waiting.pop(), is_typed=False):
                if (number := fraction(value)) not in self._values:
                    self._values[number] = value
                    insort(self._numbers, number)
        return self._values

    def _sources(self, written: Written, fewest_digits: int) -> list[Value]:
        """The values so far of which this is a rounding, the nearest first."""
        known, own, half = self._known(), written.number, (written.unit or fmpq(0)) / 2
        start, end = bisect_left(self._numbers, own - half), bisect_right(self._numbers, own + half)
        near = self._numbers[start:end] if written.digits >= fewest_digits else []
        found = [known[n] for n in sorted(near, key=lambda n: abs(n - own)) if n != own]
        value, reached = written.value, self._reached
        results = [reached[value]] if value in reached else []
        results += [ONE - reached[ONE - value]] if ONE - value in reached else []
        return list(dict.fromkeys([*results, *found]))[:_MOST_SOURCES]

    def restored(self, typed: ex.Expression, fewest_digits: int = 2) -> Iterator[Value]:
        """Its values, if some of its decimals are taken for what they were rounded from."""
        decimals = _decimals(typed) if literal(typed) is None else {}
        sources = {
            c: found for c, own in decimals.items() if (found := self._sources(own, fewest_digits))
        }
        ways = product(*([node.value, *found] for node, found in sources.items()))
        for way in islice(ways, 1, _MOST_RESTORED):
            value = self._reference.defined(
                _replaced(typed, dict(zip(sources, way, strict=True))), {}
            )
            if value is not None:
                yield value

    def may_be_carried(self, typed: ex.Expression, exact: Value) -> bool:
        """Whether a calculation is off by no more than a result that was rounded above it."""
        if literal(typed) or not any(own.digits > 2 for own in _decimals(typed).values()):
            return False
        errors = (abs(fraction(own) / fraction(v) - 1) for own, v in self._reached.items() if v)
        share = min(max(errors, default=fmpq(0)), NEAR)
        return is_near(self._reference.value(typed, {}), exact, share)

    def reaches(self, typed: ex.Expression, exact: Value, is_approximate: bool = False) -> bool:
        if not is_real(exact):
            return False
        if (written := literal(typed)) is not None:
            return self._is_rounding(written, exact, is_approximate)
        # One digit fits many values, so it counts as rounded only if that changes little.
        value = self._reference.defined(typed, {})
        fewest = (2, 1) if value is not None and is_near(value, exact) else (2,)
        restored = (own for digits in fewest for own in self.restored(typed, digits))
        is_equal = self._reference.are_equal
        return self._may_move_to(typed, exact) or any(is_equal(own, exact) for own in restored)

    def _is_rounding(self, written: Written, exact: Value, is_approximate: bool) -> bool:
        number, unit = fraction(exact), written.unit or fmpq(0)
        if written.digits > 1 and self._reached.get(written.value) == exact:
            return True
        if not is_approximate:
            is_telling = unit < 1 and (written.digits > 1 or (written.digits and unit <= NEAR))
            return bool(is_telling) and written.is_rounding_of(number)
        own = written.number
        if not written.digits:
            return bool(2 * abs(number) <= min(unit, NEAR))
        # In `about 30%` the zero only fills a place.
        is_round = unit == NEAR and written.digits == 2 and (own * 10).q == 1 and own < 1
        is_whole = unit >= 1 and not is_roughly(written.value, exact)
        return not is_whole and bool(2 * abs(own - number) <= unit * (10 if is_round else 1))

    def _may_move_to(self, typed: ex.Expression, exact: Value) -> bool:
        """Whether `typed` reaches `exact` when each decimal moves by half its last place at most.

        One of a single digit stays put, as does one that the model or the working has exactly.
        """
        halves = {
            node: ONE * own.unit.p / own.unit.q / 2
            for node, own in _decimals(typed).items()
            if own.unit and own.digits > 1 and own.number not in self._known()
            if {own.value, ONE - own.value}.isdisjoint(self.entries)
        }
        if not 0 < len(halves) <= _MOST_DECIMALS:
            return False
        are_chances = all(node.value < 1 for node in halves)
        is_plain = isinstance(typed, ex.Add) and (are_chances or all(map(literal, typed.terms)))
        if is_plain and (exact / (2 * min(halves.values()))).is_Integer:
            # The sum is no longer than its terms, so nothing had to be rounded.
            return False

        def value(shifts: Mapping[ex.Constant, Value]) -> Value:
            moved = {node: node.value + shift for node, shift in shifts.items()}
            return self._reference.value(_replaced(typed, moved), {})

        with suppress(SymbnError):
            if is_roughly(middle := value({}), exact):
                up = {
                    n: half if value({n: half}) >= middle else -half for n, half in halves.items()
                }
                return bool(value({n: -shift for n, shift in up.items()}) <= exact <= value(up))
        return False
