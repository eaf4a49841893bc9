"""Words and letters that say which moment of a normal variable a number is."""

import re
from contextlib import suppress

from symbn.algebra.numbers import read_number
from symbn.algebra.numerals import DECIMAL
from symbn.errors import SymbnError
from symbn.language.prose.claims import Unread
from symbn.marking.parting import Remark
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
_LABELS: dict[type[Expectation | Variance | StandardDeviation], str] = {
    Expectation: r"mean|μ|µ|mu",
    Variance: r"variance|var|(?:σ|sigma)(?:²|\^2)",
    StandardDeviation: r"standard deviation|sd|std|σ|sigma",
}
_BEFORE = r"(?i)(?:^|[,;:] |\b(?:so|the|and|posterior) )"
_VALUE = rf" ?(?:[=≈:]|is )(?:[^,;]*[=≈])? ?(?P<number>-?{DECIMAL}(?:/[0-9]+)?)(?=[,;]|\.?$)"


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


def doubtful_labels(text: str, mean: Expectation, evaluator: Evaluator) -> list[Unread]:
    """The last line that gives `the variance` or the like, if that is not the one asked for."""
    doubts, lines = [], list(enumerate(map(str.strip, text.split("\n")), 1))
    for kind, label in _LABELS.items():
        stated = re.compile(f"{_BEFORE}(?:{label}){_VALUE}")
        said = [(number, line, own) for number, line in lines for own in stated.finditer(line)]
        for number, line, match in said[-1:]:
            with suppress(SymbnError):
                right = evaluator.simplified(kind(mean.formula, mean.given), {})
                # Rounded steps may have led to it.
                if right.is_number and 20 * abs(read_number(match["number"]) - right) > abs(right):
                    why = f"this is not the {kind.noun} that is asked for. Say whose it is."
                    doubts.append(Unread(line, number, why))
    return doubts
