"""What `check` gives back, and the verdict on one value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

from flint import fmpq

from symbn.algebra.branches import signs_agree
from symbn.algebra.numbers import Value
from symbn.algebra.printing import decimal, python_text
from symbn.algebra.region import Region
from symbn.algebra.simplify import is_finite, is_zero
from symbn.asking.answer import Answer
from symbn.asking.reading.precision import ANY_PRECISION, Precision, StandIns, Written, fraction
from symbn.asking.shapes.base import as_json
from symbn.errors import ParseError, Undecided
from symbn.formats import bn
from symbn.model.base import Model
from symbn.render.documents import plain, render
from symbn.render.models import model_blocks
from symbn.render.style import Style
from symbn.working.records import Block, Outcome, Remark, Text, Typed

Verdict: TypeAlias = Literal["exact", "rounded", "close", "wrong"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""From the best to the worst."""
PASSING: tuple[Verdict, ...] = ("exact", "rounded")
NEAR = fmpq(1, 100)
"""How far off a value may be after ≈, or after rounding on the way."""
FROM_ROUNDED = "This calculates with a rounded number."

_LONGEST_QUOTE = 200
_FLOAT_DIGITS = 15
"""What a float holds for sure. Programs print up to two more."""


def quotation(answer: str) -> Typed:
    """An answer, cut short and on one line, with nothing in it that a terminal would obey."""
    text = "".join(c if c.isprintable() else " " for c in answer[:_LONGEST_QUOTE]).strip()
    return Typed(f"{text}…" if len(answer) > _LONGEST_QUOTE else text)


@dataclass(frozen=True, repr=False)
class Cause:
    """A known mistake that leads to the answer."""

    name: str
    text: Text

    @cached_property
    def message(self) -> str:
        return plain(self.text)

    def __repr__(self) -> str:
        return f"<Cause {self.name}: {self.message}>"


@dataclass(frozen=True, repr=False)
class Check:
    verdict: Verdict
    answer: str
    """As it was given."""
    expected: Answer
    causes: list[Cause] = field(default_factory=list)
    """Each explains the answer by itself, unless `together`. The likeliest is first."""
    together: bool = False
    remark: Text = ()
    differs_at: Mapping[str, Value] = field(default_factory=dict)
    """For a wrong closed form, values of the symbols that show it."""
    written: Sequence[Written] = field(default=(), compare=False)
    """The values that were read, one for each row of the right answer."""
    has_false_reason: bool = False
    """Whether a wrong value has a false claim beside it, which may or may not be the same error."""

    counterexample: Model | None = field(default=None, compare=False)
    """For a wrong formula, a model on which it gives the wrong value."""

    @property
    def passes(self) -> bool:
        return self.verdict in PASSING

    @property
    def likeliest(self) -> list[Cause]:
        """The first cause, or the two that explain the answer together."""
        return self.causes[: 1 + self.together]

    def __bool__(self) -> bool:
        return self.passes

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        data = {
            "question": self.expected.question,
            "answer": self.answer,
            "verdict": self.verdict,
            "expected": as_json(self.expected.value),
            "causes": [{"name": cause.name, "message": cause.message} for cause in self.causes],
        }
        optional = {
            "assignments": self.expected.assignments,
            "together": self.together,
            "remark": plain(self.remark),
            "counterexample": self.counterexample and bn.write(self.counterexample),
            "differs_at": {name: python_text(value) for name, value in self.differs_at.items()},
        }
        return data | {key: value for key, value in optional.items() if value}

    def reasons(self) -> list[Text]:
        """The remark, then a paragraph for each cause."""
        link = "and " if self.together else "or "
        causes = (
            (f"{link if number else ''}{cause.name}: ", *cause.text)
            for number, cause in enumerate(self.causes)
        )
        return [text for text in (self.remark, *causes) if text]

    def tables(self) -> list[Block]:
        """Those of the `counterexample`."""
        return model_blocks(self.counterexample) if self.counterexample else []

    def blocks(self) -> list[Block]:
        verdict = Outcome((f"{self.verdict}: ", quotation(self.answer)))
        return [verdict, *self.expected.blocks(), *map(Remark, self.reasons()), *self.tables()]

    def __repr__(self) -> str:
        return render(self.blocks(), Style(abridge=True))


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    written: Written
    remark: str = ""


def best(judgements: Iterable[Judgement]) -> Judgement:
    return min(judgements, key=lambda judgement: VERDICTS.index(judgement.verdict))


def worst(judgements: Iterable[Judgement]) -> Judgement:
    return max(judgements, key=lambda judgement: VERDICTS.index(judgement.verdict))


def is_real(value: Value | None) -> bool:
    return value is not None and (value.is_Rational or (value.is_number and is_finite(value)))


def is_near(value: Value, exact: Value, share: fmpq = NEAR) -> bool:
    if not (is_real(value) and is_real(exact)):
        return False
    return bool(abs(fraction(value) - fraction(exact)) <= abs(fraction(exact)) * share)


def are_equal(left: Value | None, right: Value | None) -> bool:
    if left is None or right is None or (left.is_Rational and right.is_Rational):
        return bool(left == right)
    return is_zero(left - right) if is_finite(left) and is_finite(right) else bool(left == right)


class RightValue:
    """One right value, against which many are judged. Only a real number can be rounded."""

    def __init__(
        self,
        value: Value | None,
        precision: Precision,
        is_count: bool,
        region: Callable[[], Region],
    ) -> None:
        """`region` gives the valid values of the symbols, which few answers need."""
        self.value, self._precision, self._region = value, precision, region
        is_rounded = is_real(value) and (not is_count or precision.within)
        self._number = fraction(value) if is_rounded else None
        self._margin = None if self._number is None else precision.margin(self._number)

    def judge(self, written: Written, in_table: bool = False) -> Judgement:
        """Among the other values of a table, `0.00` does say something."""
        judgement = (
            self._by_its_digits(written, in_table)
            if not written.unrounded
            else self._by_cases(written)
        )
        if judgement.verdict in PASSING or self._margin is None or not is_real(written.value):
            return judgement
        is_within = abs(fraction(written.value) - self._number) <= self._margin
        return Judgement("rounded", written) if is_within else judgement

    def _by_cases(self, written: Written) -> Judgement:
        """With a threshold that is a decimal, which may be rounded."""
        assert written.unrounded is not None
        found, (meant, stand_ins) = self._by_its_digits(written, False), written.unrounded
        if found.verdict != "wrong" or not are_equal(meant, self.value):
            return found
        return replace(judge_thresholds(stand_ins, self._precision), written=written)

    def _by_its_digits(self, written: Written, in_table: bool) -> Judgement:
        if self._number is None or written.unit is None:
            if are_equal(written.value, self.value):
                return self._by_signs(written)
            if self._is_from_rounded(written):
                return Judgement("close", written, FROM_ROUNDED)
            return Judgement("wrong", written)
        if written.value == self.value:
            return Judgement("exact", written)
        number = self._number if written.digits <= 20 else fraction(self.value, written.digits)
        is_cut = written.is_truncation_of(number)
        is_rounded = (
            written.is_rounding_of(number)
            or (is_cut and written.goes_on)
            or _is_float_of(written, number)
        )
        if not (is_cut or is_rounded):
            return self._missed(written, number)
        if are_equal(written.value, self.value):
            return Judgement("exact", written)
        if not (written.says_something or (in_table and written.unit < 1)):
            return Judgement("wrong", written, "These are too few digits to say anything.")
        if not is_rounded:
            return Judgement("close", written, "The last digit is cut off, where it should go up.")
        if not self._precision.is_met(written, number):
            remark = f"This is rounded rightly, but the question asks for {self._precision}."
            return Judgement("close", written, remark)
        return Judgement("rounded", written)

    def _by_signs(self, written: Written) -> Judgement:
        """The verdict on a value that is right by the laws of logarithms and roots."""
        ours, theirs = self.value, written.value
        if ours is None or theirs is None or signs_agree(ours, theirs, self._region):
            return Judgement("exact", written)
        return Judgement("wrong", written, "A sign is wrong inside a logarithm or a root.")

    def _is_from_rounded(self, written: Written) -> bool:
        """As `1 - 0.9546` is: a calculation whose result is the right value, rounded."""
        if self._number is None or not written.has_decimals or not is_real(written.value):
            return False
        text, is_exact = decimal(written.value, _FLOAT_DIGITS)
        result = Written.decimal(text)
        return is_exact and result.digits > 2 and result.is_rounding_of(self._number)

    def _missed(self, written: Written, number: fmpq) -> Judgement:
        error = abs(fraction(written.value) - number)
        if written.digits >= _FLOAT_DIGITS and error * 10 ** (_FLOAT_DIGITS - 2) < abs(number):
            remark = "The last digits are wrong, as a calculator's are. Give fewer, or a fraction."
            return Judgement("close", written, remark)
        if self._precision == ANY_PRECISION and _is_rounded_to_tens(written, number):
            return Judgement("rounded", written)
        if written.digits > 1 and 0 < number < 1 and written.is_rounding_of(100 * number):
            return Judgement("wrong", written, "As a percentage this would be right: add the %.")
        return Judgement("wrong", written)

    def _is_far(self, written: Written) -> bool:
        """Further off than rounding on the way would take it."""
        if self._number is None or not is_real(written.value):
            return False
        return not is_near(written.value, self.value)

    def judge_chain(self, chain: Sequence[Written], in_table: bool = False) -> Judgement:
        """Values that are said to be equal, such as `95/2093 ≈ 0.045`."""
        judgements = [self.judge(written, in_table) for written in chain]
        last = judgements[-1]
        if len(chain) == 1:
            return last
        finest = min(judgements, key=lambda j: (j.written.has_decimals, j.written.unit or 0))
        if all(_agree(finest.written, written) for written in chain):
            is_decisive = not finest.written.has_decimals or best(judgements).verdict == "wrong"
            if not is_decisive and finest.verdict == "wrong" and self._is_far(finest.written):
                raise Undecided("a wrong value is rounded until it is right.")
            return finest if is_decisive else best(judgements)
        if all(judgement.verdict == "wrong" for judgement in judgements):
            return last
        if all(judgement.verdict in PASSING for judgement in judgements):
            return last
        raise ParseError("the answer gives values that are not equal. Which one is meant?")


def judge_thresholds(stand_ins: StandIns, precision: Precision) -> Judgement:
    """The worst verdict on decimals that stand for exact thresholds."""
    targets = (RightValue(exact, precision, False, lambda: Region(())) for _, exact in stand_ins)
    return worst(target.judge(own) for target, (own, _) in zip(targets, stand_ins, strict=True))


def _is_rounded_to_tens(written: Written, number: fmpq) -> bool:
    """As 22900 is, for 22857.14: its zeros only fill places. A whole number needs no rounding."""
    digits = str(abs(written.number)).rstrip("0") if written.unit == 1 and number.q != 1 else ""
    unit = fmpq(10) ** (written.digits - len(digits))
    return len(digits) > 1 and replace(written, unit=unit).is_rounding_of(number)


def _is_float_of(written: Written, number: fmpq) -> bool:
    """Whether only the noise that a program prints past a float's digits is wrong."""
    if not _FLOAT_DIGITS < written.digits <= _FLOAT_DIGITS + 2:
        return False
    return bool(abs(fraction(written.value) - number) * 10**_FLOAT_DIGITS < abs(number))


def _agree(fine: Written, other: Written) -> bool:
    if other.unit is None or not is_real(fine.value):
        return are_equal(fine.value, other.value)
    number = fraction(fine.value)
    is_short_for = other.is_rounding_of(number) or other.is_truncation_of(number)
    return other.value == fine.value or (is_short_for and other.says_something)
