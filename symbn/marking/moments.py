"""Words and letters that say which moment of a normal variable a number is."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import DECIMAL
from symbn.asking.reading.precision import Written, fraction
from symbn.errors import SymbnError
from symbn.language.prose.claims import Unread
from symbn.marking.parting import Remark
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Covariance, Expectation, Variance
from symbn.topics.expectation.questions.spread import StandardDeviation
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_NAMED = re.compile(
    r"(?i)\b(?:means?|variances?|var|deviations?|s\.?d|std|precision|sigma|mu"
    r"|(?:un)?correlated)\b|[μµσ]"
)
_LETTERS: dict[str, tuple[type, ...]] = {
    "μ": (Expectation,),
    "σ": (StandardDeviation,),
    "Σ": (Variance, Covariance),
}
_Kind: TypeAlias = type[Expectation | Variance | StandardDeviation]
_STEP = r"(?:_?\{?[0-9|]+\}?)?"
_LABELS: dict[_Kind, str] = {
    Expectation: rf"(?i:mean|mu)|[μµm]{_STEP}",
    Variance: r"(?i:variance|var)|(?:σ|sigma)(?:²|\^2)",
    StandardDeviation: r"(?i:standard deviation|sd|std)|σ|sigma",
}
_IN_A_FILTER: dict[_Kind, str] = {Expectation: f"|x̂?{_STEP}", Variance: f"|P{_STEP}"}
_BEFORE = r"(?:^|[,;:] |\b(?i:so|the|and|posterior|updated) )"
_VALUE = (
    r"(?: of (?P<of>[^\W\d][\w\[\]]*))? ?(?:[=≈:]|is )(?:[^,;]{0,400}[=≈])? ?"
    rf"(?P<number>-?{DECIMAL}(?:/[0-9]+)?)(?=[,;]|\.?$)"
)
_GAIN = re.compile(rf"(?:(?i:gain)|K{_STEP}) ?[=≈:]")


def may_qualify(remark: Remark, has_claims: bool, passes: bool, is_value: bool) -> bool:
    """Whether words beside an answer may say what its numbers are, or go on with its formula."""
    if passes and remark.is_because:
        return False
    more = r"(?i)\bthey\b.*dependent" if passes else r"[^\W\d]{2}\([-0-9.]"
    is_more = is_value and re.search(more, remark.text)
    return bool(is_more or (not has_claims and _NAMED.search(remark.text)))


def is_of_another(letter: str, question: ex.Question) -> bool:
    """As σ is, where a variance is asked for."""
    return not isinstance(question, _LETTERS.get(letter, object))


class MomentLabels:
    """What working calls `the mean`, `σ` or the like. No equation checks such a name."""

    def __init__(self, text: str, asked: Iterable[ex.Question], evaluator: Evaluator) -> None:
        self._lines = [
            (n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()
        ]
        self._evaluator = evaluator
        own = (q for q in asked if isinstance(q, Expectation | Variance | StandardDeviation))
        subjects = {(question.formula, question.given) for question in own}
        self._subject = subjects.pop() if len(subjects) == 1 else None

    def _stated(self, kind: _Kind) -> list[tuple[int, str, re.Match[str]]]:
        more = _IN_A_FILTER.get(kind, "") if self._evaluator.model.runs_over_time else ""
        pattern = re.compile(f"{_BEFORE}(?:{_LABELS[kind]}{more}){_VALUE}")
        return [(n, line, own) for n, line in self._lines for own in pattern.finditer(line)]

    def names(self, asked: ex.Question) -> bool:
        """Whether some line has a name for this part of the answer."""
        return bool(self._subject) and any(self._stated(k) for k in _LABELS if type(asked) is k)

    def _is_near(self, number: str, asked: ex.Expression) -> bool:
        """Rounded steps may have led to it."""
        try:
            right = self._evaluator.simplified(asked, {})
            own = Written(read_number(number)) if "/" in number else Written.decimal(number)
        except SymbnError:
            return False
        if not right.is_number:
            return False
        is_rounded = own.says_something and own.is_rounding_of(fraction(right))
        return is_rounded or bool(100 * abs(own.value - right) <= abs(right))

    def _variable(self, name: str) -> Variable | None:
        try:
            return self._evaluator.model.find_variable(name)
        except SymbnError:
            return None

    def doubts(self) -> Iterator[Unread]:
        """The last line with each name is about what is asked, unless it names a variable."""
        subject, given = self._subject or (None, ())
        for kind in _LABELS:
            stated = self._stated(kind)
            last = [own for own in stated if not own[2]["of"]][-1:]
            for number, line, match in [own for own in stated if own[2]["of"]] + last:
                variable = self._variable(match["of"] or "")
                meant = [kind(variable, ()), kind(variable, given)] if variable else []
                meant += [kind(subject, given)] if subject and not match["of"] else []
                if meant and not any(self._is_near(match["number"], own) for own in meant):
                    why = f"this is not the {kind.noun} that it seems to name. Write an equation."
                    yield Unread(line, number, why)
        if subject and self._lines and _GAIN.match(self._lines[-1][1]):
            yield Unread(*self._lines[-1][::-1], "the working ends in a gain.")
