"""The places to answer a part in, as far as a platform can mark them.

What an answer earns, and what is said to it, is what symbn's own marking gives for it.
"""

import math
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.asking.reading.precision import Rounding, Written, fraction
from symbn.asking.shapes.intervals import ENDS, Interval
from symbn.asking.shapes.numbers import BestAssignments, Solutions, TableOfValues, Valued
from symbn.asking.shapes.policies import BestPolicy
from symbn.asking.shapes.sets import NameSet, set_text
from symbn.asking.shapes.words import Truth
from symbn.exams.decimals import places_of, rounded, rounding_for, to_places
from symbn.exams.handed import Part, choice_text, row_names
from symbn.marking.classes.marker import Mark
from symbn.marking.verdicts import PASSING, RightValue, is_real
from symbn.model.names import folded, state_text, variable_text
from symbn.render.values import value_text
from symbn.working.quantities import Quantity

_MOST_CELLS, _MOST_OPTIONS = 16, 16
_WAYS_OF_A_MISTAKE = 8
_KEY_DIGITS, _FINE_DIGITS = 14, 6
"""What a platform's floats hold, and past which no student rounds."""
USUAL_ROUNDING = Rounding(3)
NONE_OF_THESE = "None of these"


class Option(NamedTuple):
    text: str
    answer: str
    """What symbn marks for it."""
    share: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Choice:
    options: tuple[Option, ...]
    is_multiple: bool = False
    """Whether the options are the members of a set."""

    @property
    def is_truth(self) -> bool:
        return [option.text for option in self.options] == ["True", "False"]


class Band(NamedTuple):
    """The numbers that lie within `radius` of the `centre`, the bounds included."""

    centre: str
    radius: str
    share: Fraction
    feedback: str = ""


@dataclass(frozen=True)
class Numerical:
    name: str
    """Which value it is, if the answer has several."""
    bands: tuple[Band, ...]
    """The first that holds a number counts. Those of right answers come first."""
    spellings: tuple[str, ...]
    """The usual ways to type a right answer, for where only text is compared."""


Field: TypeAlias = Choice | Numerical


def _share(part: Part, mark: Mark) -> Fraction:
    if mark or not (mark.points and part.terms.points):
        return Fraction(bool(mark))
    return Fraction(mark.points) / Fraction(part.terms.points)


def _causes(mark: Mark) -> str:
    """Without the names of mistakes, which are the teacher's."""
    return " And then: ".join(cause.message for cause in mark.causes)


def _feedback(mark: Mark) -> str:
    return "" if mark else f"{mark.remark} {_causes(mark)}".strip()


def _spaced(text: str) -> str:
    """An export of responses takes a `<` for the start of a tag, unless a space follows."""
    return re.sub("<(?! )", "< ", text.replace("<=", "≤"))


def _option(part: Part, text: str, answer: str) -> Option:
    mark = part.marker.mark(answer)
    return Option(_spaced(text), answer, _share(part, mark), _feedback(mark))


def _lettered(part: Part, texts: Sequence[str], answers: Sequence[str]) -> list[Field]:
    """Nothing if the options are too many, or symbn itself could not mark one."""
    is_marked = all(part.marker.mark(own).points is not None for own in answers)
    if not (is_marked and 1 < len(answers) <= _MOST_OPTIONS):
        return []
    letters = part.marker.choices or string.ascii_lowercase
    options = zip(letters, texts, answers, strict=False)
    return [Choice(tuple(_option(part, f"({x}) {text}", own) for x, text, own in options))]


def _assignments(part: Part, shape: BestAssignments) -> list[Field]:
    variables = list(map(part.key.model.variable, shape.assignments[0]))
    if math.prod(variable.size for variable in variables) > _MOST_OPTIONS:
        return []
    worlds = [
        list(zip(variables, states, strict=True))
        for states in product(*(v.states for v in variables))
    ]
    texts = [", ".join(f"{v.name} = {state}" for v, state in world) for world in worlds]
    typed = [", ".join(f"{variable_text(v.name)}={state_text(s)}" for v, s in w) for w in worlds]
    return _lettered(part, texts, typed)


def _members(part: Part, members: Sequence[str]) -> list[Field]:
    named = getattr(part.key.body, "names", ())
    names = [v.name for v in part.key.model.variables if v.name in members or v.name not in named]
    options = [Option(_spaced(n), variable_text(n), Fraction(n in members)) for n in sorted(names)]
    options.append(Option(NONE_OF_THESE, "", Fraction(not members)))
    are_distinct = len({folded(own.text) for own in options}) == len(options) <= _MOST_OPTIONS
    if part.key.model.runs_over_time or not {*members} <= {*names} or not are_distinct:
        return []
    return [Choice(tuple(options), is_multiple=True)]


def _digits(number: fmpq, count: int = _KEY_DIGITS) -> str:
    text = to_places(number, places_of(Rounding(count).unit(number)))
    return text.rstrip("0").rstrip(".") if "." in text else text


def _around(number: fmpq, unit: fmpq, radius: fmpq) -> Iterator[str]:
    """The multiples of the unit that lie within the radius, and the next on each side."""
    steps = range(
        int(((number - radius) / unit).floor()), int(((number + radius) / unit).ceil()) + 1
    )
    return (to_places(step * unit, places_of(unit)) for step in steps)


def _is_count(part: Part) -> bool:
    return isinstance(part.key.body, Quantity) and part.key.body.is_count


def _spellings(text: str) -> Iterator[str]:
    yield text
    yield text.rstrip("0").rstrip(".") if "." in text else text
    yield re.sub(r"^(-?)0\.", r"\1.", text)
    if text.lstrip("-").startswith("0.000"):
        yield f"{Decimal(text):e}"


class _Cells:
    """An answer that is one number or a few."""

    def __init__(self, part: Part, values: Sequence[Value]) -> None:
        self._part, self._values, self._precision = part, values, part.key.precision
        self._is_count = _is_count(part)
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
                    yield Band(text, "0", _share(self._part, mark), _feedback(mark))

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
        mark = self._part.marker.mark("; ".join(rounded(own, rounding) for own in values))
        # What symbn says of a whole table would be false beside one of its cells.
        said = _feedback(mark) if len(values) == 1 else _causes(mark)
        return [
            Band(_digits(own), _digits(self._radius(own, rounding)), _share(self._part, mark), said)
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


def _numbers(part: Part, shape: Valued) -> list[Field]:
    values = [own for own in shape.values if own is not None and is_real(own)]
    is_fraction = part.key.precision.is_exact and not _is_count(part)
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


def fields_of(part: Part) -> list[Field]:
    """None for a part that only symbn, or a person, can mark."""
    if choices := part.marker.choices:
        return _lettered(part, [choice_text(own.answer) for own in choices.values()], [*choices])
    match part.shape:
        case Truth():
            return [Choice(tuple(_option(part, own, own.lower()) for own in ("True", "False")))]
        case BestAssignments() as shape:
            return _assignments(part, shape)
        case BestPolicy(policy) if not policy.variables and policy.symbol is None:
            states = part.key.model.variable(policy.decision).states
            return _lettered(part, states, list(map(state_text, states)))
        case NameSet(names, may_be_none=False) if names is not None:
            return _members(part, names)
        case Valued() as shape:
            return _numbers(part, shape)
    return []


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
            text = "; ".join(rounded(own, rounding) for own in slip.values)
        else:
            continue
        if slip.name not in told and (mark := part.marker.mark(text)).causes and not mark:
            told.update([slip.name, *(cause.name for cause in mark.causes)])
            yield text, _feedback(mark)
