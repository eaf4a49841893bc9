"""The mark for one answer. Each distinct answer to a question is looked at once."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, TypeAlias

import sympy

from symbn.asking.attempts import Mistake
from symbn.asking.reading.precision import ANY_PRECISION, Written
from symbn.asking.shapes.words import Prose
from symbn.errors import ParseError, SymbnError, UnknownName, listing, suggestion
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from symbn.marking.classes.dates import typed_as
from symbn.marking.papers import Paper, Task
from symbn.marking.terms import mistake_key
from symbn.marking.verdicts import PASSING, Cause, Check, Verdict, is_real, quotation
from symbn.render.documents import plain, render
from symbn.render.style import Style

Status: TypeAlias = Verdict | Literal["blank", "review"]

FOLLOW_THROUGH, OTHER_VARIANT, _CLOSE = "follow-through", "other-variant", "close"

_CHOICES = (
    re.compile(r"(?i)(?:option |choice )?\(?(?P<letter>[a-z])(?:[).:]?|[).:] +(?P<value>.+))"),
    re.compile(r"(?i)(?P<value>.+) \((?P<letter>[a-z])\)"),
)
_FORMULA = re.compile(r"=(?:[A-Z]+\()?\$?[A-Z]{1,2}\$?[0-9]+\b")
_PADDED = re.compile(r"-?[0-9]*[.,](?=[0-9]{4}$)[0-9]*[1-9]0+")
"""To four places."""
_CALCULATED = re.compile(r"-?[0-9]*[.,][0-9]{9,}")


def as_number(points: Decimal) -> int | float:
    return int(points) if points == int(points) else float(points)


@dataclass(frozen=True, eq=False)
class Mark:
    answer: str
    verdict: Status
    points: Decimal | None
    """None until a person has looked at it."""
    check: Check | None = None
    doubt: str = ""
    """Why a person must."""

    def __bool__(self) -> bool:
        return self.verdict in PASSING

    @property
    def causes(self) -> list[Cause]:
        return self.check.likeliest if self.check is not None else []

    @cached_property
    def numbers(self) -> Sequence[Written]:
        """The values of the answer, if all are real numbers."""
        written = self.check.written if self.check is not None else ()
        return written if all(is_real(own.value) for own in written) else ()

    @property
    def remark(self) -> str:
        return plain(self.check.remark) if self.check is not None and self.check.remark else ""

    @cached_property
    def explanation(self) -> str:
        if self.check is None:
            return self.doubt
        causes = " ".join(f"{cause.name}: {cause.message}" for cause in self.causes)
        return f"{self.remark} {causes}".strip()

    def as_dict(self) -> dict[str, Any]:
        points = None if self.points is None else as_number(self.points)
        data = self.check.as_dict() if self.check is not None else {"causes": []}
        doubt = {"remark": self.doubt} if self.doubt else {}
        return data | {"answer": self.answer, "verdict": self.verdict, "points": points, **doubt}


def _best_only(choices: Mapping[str, Check]) -> dict[str, Check]:
    """`0.9` is a right rounding of 6/7, but no right choice beside `0.86`."""

    def fineness(check: Check) -> float:
        digits = re.sub("[^0-9]", "", check.answer).lstrip("0")
        return math.inf if check.verdict == "exact" else len(digits)

    finest = max((fineness(check) for check in choices.values() if check.passes), default=0)
    return {
        letter: replace(check, verdict="wrong", remark=("Another choice is nearer.",))
        if check.passes and fineness(check) < finest
        else check
        for letter, check in choices.items()
    }


class Marker:
    """For one question of one sheet. A `close` answer earns that share of the points."""

    def __init__(
        self,
        paper: Paper,
        task: Task,
        close: Decimal,
        mistakes: Mapping[str, Mistake],
        options: Options,
    ) -> None:
        self.task, self._marks = task, {"": Mark("", "blank", Decimal(0))}
        self._earned = {_CLOSE: task.terms.points * close, **task.terms.earned}
        known = [*map(mistake_key, mistakes), FOLLOW_THROUGH, OTHER_VARIANT, _CLOSE]
        if unknown := [name for name in task.terms.earned if name not in known]:
            hint = suggestion(unknown[0], known) or f" The names are {listing(known, 40)}."
            raise UnknownName(f"no mistake is called '{unknown[0]}'.{hint}", task.line.terms)
        precision = ANY_PRECISION if task.choices else task.terms.precision
        self.key = Key(paper.document.model, task.line.place, options, precision, mistakes)
        self.is_prose = isinstance(self.key.expected.shape, Prose)
        self.choices = _best_only({x: self.key.check(text) for x, text in task.choices.items()})
        if self.choices and not any(check.passes for check in self.choices.values()):
            raise ParseError(f"none of the choices is right: {self.solution}", task.line.place)

    @cached_property
    def solution(self) -> str:
        """The question and its answer, on one line."""
        if self.is_prose:
            return self.key.expected.shape.typed()
        letters = "".join(f"({x}) " for x, check in self.choices.items() if check.passes)
        shown = render(self.key.expected.blocks(abridge=True), Style(abridge=True))
        lines = (line.strip() for line in shown.splitlines())
        text = re.sub(r"(?<=:); ", " ", "; ".join(filter(None, lines)))
        return letters + quotation(" ".join(text.split())).text

    def mark(self, answer: str) -> Mark:
        if answer not in self._marks:
            self._marks[answer] = self._mark(answer)
        return self._marks[answer]

    def _mark(self, answer: str) -> Mark:
        if self.is_prose:
            return Mark(answer, "review", None, doubt=f"in prose: '{quotation(answer).text}'")
        check, doubt = self._read(answer)
        if check is None or not check.passes:
            doubt = self._spreadsheets_doing(answer, check) or doubt
        if check is None or doubt:
            return Mark(answer, "review", None, doubt=f"'{quotation(answer).text}' {doubt}")
        return self._with_points(answer, check, self._points(check))

    def _with_points(self, answer: str, check: Check, points: Decimal) -> Mark:
        if points and check.has_false_reason:
            doubt = (
                f"would earn a share for {check.causes[0].name}, but has a false claim beside it."
            )
            return Mark(answer, "review", None, doubt=f"'{quotation(answer).text}' {doubt}")
        return Mark(answer, check.verdict, points, check)

    def _points(self, check: Check) -> Decimal:
        """Of causes that each explain the answer, the kindest counts. Of a pair, the harsher."""
        if check.passes:
            return self.task.terms.points
        earned = [self._earned.get(mistake_key(own.name), Decimal(0)) for own in check.causes]
        for_cause = (min if check.together else max)(earned, default=Decimal(0))
        return max(for_cause, self._earned[_CLOSE] if check.verdict == "close" else Decimal(0))

    def with_cause(self, mark: Mark, cause: Cause) -> Mark:
        """With a likelier cause, which the rest of the script shows. It never costs points."""
        assert mark.check is not None and mark.points is not None
        others = [] if mark.check.together else mark.check.causes
        check = replace(mark.check, causes=[cause, *others], together=False)
        return self._with_points(mark.answer, check, max(mark.points, self._points(check)))

    def _read(self, answer: str) -> tuple[Check | None, str]:
        try:
            chosen = self._chosen(answer)
            return self.key.check(whole(answer)) if chosen is None else chosen, ""
        except SymbnError as error:
            return None, f"cannot be read: {error.message[:300]}"
        except Exception as error:  # No answer may cost the rest of the class their marks.
            return None, f"cannot be checked ({type(error).__name__})."

    def _chosen(self, answer: str) -> Check | None:
        if not self.choices:
            return None
        spellings = answer.replace(",", "."), f"{{{answer}}}"
        as_value = next((c for c in self.choices.values() if c.answer in spellings), None)
        match = next(filter(None, (form.fullmatch(answer) for form in _CHOICES)), None)
        check = self.choices.get(match["letter"].lower()) if match else None
        if match is None or (check is None and as_value is not None):
            return as_value
        if check is None:
            raise ParseError(f"the choices are {listing(self.choices, 26)}.")
        if as_value is not None and as_value.passes != check.passes:
            raise ParseError(f"it may be the letter of {check.answer}, or mean {as_value.answer}.")
        value = match["value"] or check.answer
        if value != check.answer and self.key.check(whole(value)).passes != check.passes:
            raise ParseError("its letter and its value do not agree.")
        return replace(check, answer=answer if match["value"] else f"{answer} ({check.answer})")

    def _spreadsheets_doing(self, answer: str, check: Check | None) -> str:
        right = self.key.expected.value
        is_large = isinstance(right, sympy.Expr) and right.is_Rational and right > 1000
        typed = None if is_large and answer.isdigit() else typed_as(answer)
        if typed is not None:
            flipped = ("/".join(text.split("/")[::-1]) for text in typed[:1])
            checks = ((text, self._read(text)[0]) for text in (*typed, *flipped))
            fitting = [text for text, own in checks if own is not None and own.passes]
            guess = f" It may have been {(fitting or typed)[0]}, which is " if typed else ""
            verdict = ("right." if fitting else "wrong.") if typed else ""
            return f"is a date or time that a spreadsheet made of the answer.{guess}{verdict}"
        if _FORMULA.match(answer):
            return "is a formula of the spreadsheet, without its result."
        unpadded = self._read(answer.rstrip("0"))[0] if _PADDED.fullmatch(answer) else None
        if unpadded is not None and unpadded.passes:
            return "is right without its last zeros, which a platform may have added."
        is_all_but_exact = check is not None and check.verdict == "close" and not check.causes
        if is_all_but_exact and self.key.precision.is_exact and _CALCULATED.fullmatch(answer):
            return "may be the exact fraction, which a spreadsheet turned into a decimal."
        return ""
