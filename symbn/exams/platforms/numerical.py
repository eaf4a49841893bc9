"""The boxes of a part whose answer is one number or a few, with what each number earns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from flint import fmpq

from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.asking.queries import Query
from symbn.asking.reading.precision import Rounding, Written, fraction
from symbn.asking.shapes.intervals import ENDS, Interval
from symbn.asking.shapes.numbers import BestAssignments, Solutions, TableOfValues, Valued
from symbn.asking.shapes.sets import NameSet, set_text
from symbn.exams.decimals import places_of, rounded, rounding_for, to_places, without_last_zeros
from symbn.exams.handed import Part, row_names
from symbn.exams.platforms.fields import (
    Band,
    Choice,
    Field,
    Numerical,
    causes_of,
    feedback_on,
    share_of,
)
from symbn.marking.verdicts import PASSING, RightValue, is_real
from symbn.render.values import value_text
from symbn.working.quantities import is_count

_MOST_CELLS, _WAYS_OF_A_MISTAKE = 16, 8
_KEY_DIGITS, _FINE_DIGITS = 14, 6
"""What a platform's floats hold, and past which no student rounds."""
_LARGEST = 10**_KEY_DIGITS
USUAL_ROUNDING = Rounding(3)


def _digits(number: fmpq) -> str:
    return without_last_zeros(to_places(number, places_of(Rounding(_KEY_DIGITS).unit(number))))


def _around(number: fmpq, unit: fmpq, radius: fmpq) -> Iterator[str]:
    """The multiples of the unit that lie within the radius, and the next on each side."""
    steps = range(
        int(((number - radius) / unit).floor()), int(((number + radius) / unit).ceil()) + 1
    )
    return (to_places(step * unit, places_of(unit)) for step in steps)


def _typed(values: Iterable[Value], rounding: Rounding) -> str:
    return "; ".join(value_text(v) if v.is_Integer else rounded(v, rounding) for v in values)


def _spellings(text: str) -> Iterator[str]:
    yield text
    yield without_last_zeros(text)
    yield re.sub(r"^(-?)0\.", r"\1.", text)
    if text.lstrip("-").startswith("0.000"):
        yield f"{Decimal(text):e}"


class _Cells:
    """An answer that is one number or a few."""

    def __init__(self, part: Part, values: Sequence[Value]) -> None:
        self._part, self._values, self._precision = part, values, part.key.precision
        self._is_count = is_count(part.key.body)
        self._rounding = rounding_for(self._precision)

    def fields(self, names: Sequence[str]) -> list[Field]:
        mistakes = list(self._mistakes())
        return [
            self._field(name, value, [bands[at] for bands in mistakes])
            for at, (name, value) in enumerate(zip(names, self._values, strict=True))
        ]

    def _field(self, name: str, value: Value, mistakes: Sequence[Band]) -> Numerical:
        number = fraction(value)
        right = RightValue(value, self._precision, self._is_count, lambda: Region(()))
        is_exact = self._is_count and not self._precision.within
        margin = fmpq(0) if is_exact else self._precision.margin(number)
        units = [Rounding(1).unit(number) * fmpq(10) ** n for n in range(1 - _FINE_DIGITS, 2)]
        near = [text for unit in units for text in _around(number, unit, fmpq(0))]
        if margin and self._rounding:
            unit = self._rounding.unit(number)
            near += _around(number, unit, fmpq(0))
            near += _around(number, max(unit, fmpq(10) ** -places_of(margin / 2)), margin)
        passing = [
            text
            for text in dict.fromkeys(near)
            if right.judge(Written.decimal(text), len(self._values) > 1).verdict in PASSING
        ]
        radius = (units[0] / 2 if number else fmpq(0)) if margin is None else margin
        bands = [Band(_digits(number), _digits(radius), Fraction(1))]
        for band in (
            *(Band(text, "0", Fraction(1)) for text in passing),
            *(self._imprecise(near) if len(self._values) == 1 else ()),
        ):
            bands += [] if _holding(bands, band.centre) else [band]
        spellings = (own for text in reversed(passing) for own in _spellings(text))
        exact = [value_text(value)] if value.is_Rational else []
        every = tuple(dict.fromkeys([*spellings, *exact]))
        return Numerical(name, tuple(_with_mistakes(bands, mistakes)), every)

    def _imprecise(self, near: Sequence[str]) -> Iterator[Band]:
        """Cut off, or rounded to too few digits."""
        for text in near:
            if len(text.lstrip("-0.").replace(".", "")) <= USUAL_ROUNDING.count + 1:
                mark = self._part.marker.mark(text)
                if mark.verdict == "close":
                    yield Band(text, "0", share_of(self._part, mark), feedback_on(mark))

    def _mistakes(self) -> Iterator[list[Band]]:
        """For each, a band in every cell."""
        diagnoser, ways, seen = self._part.key.diagnoser, Counter[str](), set()
        coarsest = self._rounding or USUAL_ROUNDING
        for slip in diagnoser.singles if diagnoser else ():
            is_new = slip.numbers not in seen and ways[slip.name] < _WAYS_OF_A_MISTAKE
            if is_new and len(slip.values) == len(self._values) and all(map(is_real, slip.values)):
                seen.add(slip.numbers)
                finer = (replace(coarsest, count=coarsest.count + more) for more in range(3))
                # As wide as the first rounding at which symbn names a cause.
                if bands := next(filter(None, (self._bands(slip.values, r) for r in finer)), None):
                    ways[slip.name] += 1
                    yield bands
                    yield from self._with_fewer_digits(slip.values) if bands[0].share else ()

    def _bands(self, values: Sequence[Value], rounding: Rounding) -> list[Band]:
        mark = self._part.marker.mark(_typed(values, rounding))
        # What symbn says of a whole table would be false beside one of its cells.
        said = feedback_on(mark) if len(values) == 1 else causes_of(mark)
        return [
            Band(
                _digits(own), _digits(self._radius(own, rounding)), share_of(self._part, mark), said
            )
            for own in (map(fraction, values) if mark.causes and not mark else ())
        ]

    def _with_fewer_digits(self, values: Sequence[Value]) -> Iterator[list[Band]]:
        """A mistake earns its share even so, where symbn still names it."""
        for rounding in map(Rounding, (2, 3)):
            bands = self._bands(list(map(rounding, values)), rounding)
            yield from [[band._replace(radius="0") for band in bands]] if bands else ()

    def _radius(self, number: fmpq, rounding: Rounding) -> fmpq:
        return rounding.unit(number) / 2 if number and not self._is_count else fmpq(0)


def _holding(bands: Sequence[Band], text: str) -> Band | None:
    number = Fraction(text)
    return next((b for b in bands if abs(Fraction(b.centre) - number) <= Fraction(b.radius)), None)


def _with_mistakes(right: Sequence[Band], mistakes: Sequence[Band]) -> list[Band]:
    """A mistake that lies in the band of another is told from it by its further digits."""
    narrow, wide = list[Band](), list[Band]()
    for band in mistakes:
        if not _holding([*right, *narrow], band.centre):
            other = _holding(wide, band.centre)
            if other and other.centre != band.centre and other.feedback != band.feedback:
                finer = Fraction(band.radius) / 10
                radius = _digits(fmpq(finer.numerator, finer.denominator))
                narrow.append(band._replace(radius=radius))
            wide += [] if other and (other.centre == band.centre or band.radius == "0") else [band]
    return [*right, *narrow, *wide]


def _fits_a_float(value: Value | None) -> bool:
    return is_real(value) and (value == 0 or 1 < abs(fraction(value)) * _LARGEST < _LARGEST**2)


def numerical_fields(part: Part) -> list[Field]:
    """None if the answer is of another kind, or a platform could not tell all right ones."""
    shape, asked = part.shape, part.key.body
    if not isinstance(shape, Valued) or isinstance(shape, BestAssignments) or part.marker.choices:
        return []
    if isinstance(asked, Query) and list(asked.other_answers(part.key.evaluator)):
        return []
    values = list(filter(_fits_a_float, shape.values))
    is_fraction = part.key.precision.is_exact and not is_count(asked)
    # The boxes would tell how many solutions there are.
    most = 1 if isinstance(shape, Solutions) else _MOST_CELLS
    if is_fraction or not 0 < len(values) == len(shape.values) <= most:
        return []
    names = shape.parts or [""]
    if isinstance(shape, TableOfValues):
        # Boxes for what is observed would be points for nothing.
        names = [] if shape.understood else row_names(shape)
    elif isinstance(shape, Interval):
        names = [f"the {end} bound" for end in ENDS]
    as_typed = "; ".join(map(value_text, values))
    is_read_back = len(names) == len(values) and part.marker.mark(as_typed)
    return _Cells(part, values).fields(names) if is_read_back else []


def mistakes_beside(part: Part, fields: Sequence[Field]) -> Iterator[tuple[str, str]]:
    """Known wrong answers, with what is said to them, where options do not carry that."""
    diagnoser = part.key.diagnoser if fields else None
    if diagnoser is None or (isinstance(fields[0], Choice) and not fields[0].is_multiple):
        return
    rounding = rounding_for(part.key.precision) or USUAL_ROUNDING
    told: set[str] = set()
    for slip in diagnoser.singles:
        result = slip.result.value if isinstance(slip.result, NameSet) else slip.result
        if isinstance(result, frozenset):
            text = set_text(sorted(result))
        elif slip.values and all(map(is_real, slip.values)):
            text = _typed(slip.values, rounding)
        else:
            continue
        if slip.name not in told and (mark := part.marker.mark(text)).causes and not mark:
            told.update([slip.name, *(cause.name for cause in mark.causes)])
            yield text, feedback_on(mark)
