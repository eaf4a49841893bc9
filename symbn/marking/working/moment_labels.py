"""What working calls `the mean`, `σ_Y` or the like. No equation checks such a name.

A filter passes many numbers on its way, and one of them is easily equal to the answer. So a
calculation gives a part of the answer only under its name, or at the very end.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import DECIMAL
from symbn.asking.reading.precision import Written, fraction
from symbn.errors import SymbnError
from symbn.language.prose.claims import Unread
from symbn.marking.verdicts import is_near
from symbn.model.names import timed
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import Covariance, Expectation, Variance
from symbn.topics.expectation.questions.spread import StandardDeviation
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

_Kind: TypeAlias = type[Expectation | Variance | StandardDeviation]
_SQUARED = r"(?:²|\^2)"
_INDEX = r"(?:_\{?[^\W²]+(?:\|[^\W²]+)?\}?|[0-9]+(?:\|[0-9]+)?)?"
_LABELS: dict[_Kind, str] = {
    Expectation: rf"(?i:mean|estimate)|(?:[μµm]|mu){_INDEX}",
    Variance: rf"(?i:variance|var)|(?:σ|sigma)(?:{_SQUARED}{_INDEX}|{_INDEX}{_SQUARED})",
    StandardDeviation: rf"(?i:standard deviation|sd|std)|(?:σ|sigma)(?!2\b){_INDEX}",
}
_IN_A_FILTER: dict[_Kind, str] = {Expectation: f"|x̂?{_INDEX}", Variance: f"|P{_INDEX}"}
_AS_ASKED = "", "t", "post", "posterior", "new"
_NUMBER = rf"-?{DECIMAL}(?:/[0-9]+)?"
_BEFORE = r"(?:^|(?<=[,;:] )|(?<=[^\W\d]{2} ))"
_VALUE = (
    r"(?: of (?P<of>[^\W\d][\w\[\]]*))? ?(?:[=≈:]|is )(?:[^,;]{0,400}[=≈])? ?"
    rf"(?P<number>{_NUMBER})(?=[,;]|\.?$| and )"
)
_ON_THE_WAY = re.compile(
    r"(?i)\b(?:(?P<prediction>predict)|prior|noise|process|measure|sensor|innovation|initial)[^,;=≈]*$"
)
_OWNER = re.compile(r"([^\W\d][\w\[\]]*)(?: has(?: an?| the)?|['’]s|:) $")
_RESULT = re.compile(rf".*(?:[=≈:]|is) ?({_NUMBER})")
_CORRELATION = re.compile(r"(?i)(?:\bcorr\w*|\brho|ρ)(?:_\w+)? ?(?:[=≈:]|is )")
_GAIN = re.compile(rf"(?:(?i:gain)|\bK{_INDEX}) ?[=≈:]")


class _Statement(NamedTuple):
    """A line, with those below it that start with a sign."""

    lines: range
    text: str


class _Label(NamedTuple):
    kind: _Kind
    statement: _Statement
    number: str
    variable: Variable | None
    is_asked: bool
    """False where it names another variable or step than the question."""
    is_sure: bool
    """False where it may be of a stage on the way, as `predicted mean` is."""


def _index(label: str) -> str:
    """`Y` for σ_Y², and `2|1` for P2|1."""
    match = re.search(r"_\{?([\w|]+)|([0-9|]+)", re.sub(_SQUARED, "", label))
    return match[1] or match[2] if match else ""


def _statements(text: str) -> list[_Statement]:
    found: list[_Statement] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if found and line.startswith(("=", "≈")):
            lines, start = found[-1]
            found[-1] = _Statement(range(lines.start, number + 1), f"{start} {line}")
        elif line:
            found.append(_Statement(range(number, number + 1), line))
    return found


class MomentLabels:
    """`asked` are the parts of the answer."""

    def __init__(self, text: str, asked: Sequence[ex.Question], evaluator: Evaluator) -> None:
        self._asked, self._evaluator = asked, evaluator
        own = (q for q in asked if isinstance(q, Expectation | Variance | StandardDeviation))
        subjects = {(question.formula, question.given) for question in own}
        self._subject = subjects.pop() if len(subjects) == 1 else None
        self._formula = self._subject[0] if self._subject else None
        time = timed(self._formula.name) if isinstance(self._formula, Variable) else None
        self._own_indices = (*_AS_ASKED, str(time.step)) if time else _AS_ASKED
        statements = _statements(text)
        self._end = next((s for s in reversed(statements) if re.search("[0-9]", s.text)), None)
        self._labels = [own for kind in _LABELS for own in self._of_kind(kind, statements)]
        self._kinds: dict[int, set[type]] = {}
        for label in self._labels:
            for line in label.statement.lines:
                self._kinds.setdefault(line, set()).add(label.kind)
        self._last: dict[type, _Label] = {own.kind: own for own in self._labels if own.is_asked}

    def _of_kind(self, kind: _Kind, statements: Sequence[_Statement]) -> Iterator[_Label]:
        more = _IN_A_FILTER.get(kind, "") if self._evaluator.model.runs_over_time else ""
        pattern = re.compile(f"{_BEFORE}(?P<label>{_LABELS[kind]}{more}){_VALUE}")
        for statement in statements:
            found = (self._label(kind, statement, own) for own in pattern.finditer(statement.text))
            yield from filter(None, found)

    def _label(self, kind: _Kind, statement: _Statement, match: re.Match[str]) -> _Label | None:
        """None for σ_XY, which is a covariance."""
        name = match["of"] or _index(match["label"])
        before = statement.text[max(0, match.start() - 80) : match.start()]
        owner = _OWNER.search(before)
        variable = self._variable(name) or (self._variable(owner[1]) if owner else None)
        if not variable and len(name) == 2 and all(map(self._variable, name)):
            return None
        (step, _, seen), stage = name.partition("|"), _ON_THE_WAY.search(before)
        is_asked = variable == self._formula if variable else step in self._own_indices
        is_sure = bool(variable or is_asked) and seen in ("", step) and not stage
        is_asked &= not stage or bool(stage["prediction"])
        return _Label(kind, statement, match["number"], variable, is_asked, is_sure)

    def _variable(self, name: str) -> Variable | None:
        try:
            find = self._evaluator.model.find_variable
            return find(name) or find(name.upper())
        except SymbnError:
            return None

    def allow(self, line: int, subject: ex.Expression) -> bool:
        """Whether a number on this line may be `subject`, by what the line calls it."""
        return line not in self._kinds or type(subject) in self._kinds[line]

    def named_on(self, line: int) -> list[ex.Expression]:
        """The parts of the answer that this line is the last to name."""
        kinds = [kind for kind, own in self._last.items() if line in own.statement.lines]
        asked = self._asked if self._subject else ()
        return [own for own in asked if isinstance(own, ex.Expression) and type(own) in kinds]

    def may_give(self, line: int, part: ex.Expression) -> bool:
        """Whether a calculation on this line counts as that part of the answer."""
        end = self._end
        is_plain = (
            end is not None
            and line in end.lines
            and not (self._asked[1:] or line in self._kinds or self._ends_in_a_gain())
            and not (isinstance(part, Covariance) and _CORRELATION.search(end.text))
        )
        return is_plain or part in self.named_on(line)

    def _ends_in_a_gain(self) -> bool:
        return bool(self._subject and self._end and _GAIN.match(self._end.text))

    def _is_near(self, number: str, asked: ex.Expression) -> bool:
        """Rounded steps may have led to it."""
        try:
            right = self._evaluator.simplified(asked, {})
            own = Written(read_number(number)) if "/" in number else Written.decimal(number)
        except SymbnError:
            return False
        is_rounded = right.is_number and own.says_something and own.is_rounding_of(fraction(right))
        return is_rounded or is_near(own.value, right)

    def doubts(self) -> Iterator[Unread]:
        """The last line with each name is about what is asked, unless it names a variable."""
        subject, given = self._subject or (None, ())
        last = {own.kind: own for own in self._labels if own.is_sure and not own.variable}
        for label in (own for own in self._labels if own.is_sure):
            kind, (lines, text), number, variable, *_ = label
            meant = [kind(variable, ()), kind(variable, given)] if variable else []
            meant += [kind(subject, given)] if subject and last.get(kind) is label else []
            if meant and not any(self._is_near(number, own) for own in meant):
                why = f"this is not the {kind.noun} that it seems to name. Write an equation."
                yield Unread(text, lines.start, why)
        if self._end and self._ends_in_a_gain():
            yield Unread(self._end.text, self._end.lines.start, "the working ends in a gain.")
        elif self._end and self._goes_on(self._end):
            why = "the working goes on after its answer, to another value."
            yield Unread(self._end.text, self._end.lines.start, why)

    def _goes_on(self, end: _Statement) -> bool:
        """Whether a name has given the answer, which this last line may be meant to replace."""
        named = [own for kind, own in self._last.items() if kind in map(type, self._asked)]
        if not (self._subject and named) or any(
            own.statement is end for own in self._last.values()
        ):
            return False
        result = _RESULT.match(end.text)
        parts = (own for own in self._asked if isinstance(own, ex.Expression))
        return not (result and any(self._is_near(result[1], own) for own in parts))
