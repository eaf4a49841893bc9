"""A script whose answers are those of another variant than the one that it names."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from flint import fmpq

from symbn.asking.reading.precision import Written, fraction
from symbn.errors import SymbnError
from symbn.marking.classes.marker import Mark, Marker
from symbn.marking.diagnosis import telling_digits
from symbn.marking.papers import Paper
from symbn.marking.verdicts import is_real

_SPARE_DIGITS = 1.5
"""Beyond the digits that tell the variants apart: chance then fits one script in thirty."""


class Match(NamedTuple):
    variant: str
    places: list[int]
    """Of the answers that are right there, and not here."""


class OtherVariants:
    def __init__(
        self, papers: Iterable[Paper], markers_of: Callable[[Paper], Sequence[Marker]]
    ) -> None:
        self._papers, self._markers_of = list(papers), markers_of

    @cached_property
    def _firsts(self) -> Mapping[int, list[tuple[fmpq, int]]]:
        """For each question, the first value of each variant's answer, in order."""
        found = defaultdict(list)
        for number, paper in enumerate(self._papers):
            with suppress(SymbnError):
                for place, marker in enumerate(self._markers_of(paper)):
                    values = getattr(marker.key.expected.shape, "values", ())
                    if values and is_real(values[0]):
                        found[place].append((fraction(values[0]), number))
        return {place: sorted(own) for place, own in found.items()}

    def _near(self, place: int, written: Written) -> list[int]:
        values, half = self._firsts.get(place, []), (written.unit or fmpq(0)) / 2
        start = bisect_left(values, written.number - half, key=lambda own: own[0])
        end = bisect_right(values, written.number + half, key=lambda own: own[0])
        return [number for _, number in values[start:end]]

    def find(self, markers: Sequence[Marker], marks: Sequence[Mark]) -> Match | None:
        """A variant for which more answers are right, with digits enough to rule out luck."""
        votes: dict[int, list[int]] = defaultdict(list)
        for place, (marker, mark) in enumerate(zip(markers, marks, strict=True)):
            # The digits of a choice are the sheet's, and no work of the student's.
            if mark.numbers and not (mark or marker.choices):
                for number in self._near(place, mark.numbers[0]):
                    votes[number].append(place)
        digits = {
            number: sum(telling_digits(own) for place in places for own in marks[place].numbers)
            for number, places in votes.items()
        }
        best = max(digits, key=digits.__getitem__, default=None)
        if best is None or digits[best] < math.log10(len(self._papers)) + _SPARE_DIGITS:
            return None
        paper = self._papers[best]
        there = [m.mark(own.answer) for m, own in zip(self._markers_of(paper), marks, strict=True)]
        places = [at for at, mark in enumerate(marks) if there[at] and not mark]
        is_better = sum(map(bool, there)) > sum(map(bool, marks))
        return Match(Path(paper.source).stem, places) if is_better else None
