"""Words and letters beside an answer that say which moment of a normal variable it is."""

import re

from symbn.marking.parting import Remark
from symbn.topics.expectation.quantities import Covariance, Expectation, Variance
from symbn.topics.expectation.questions.spread import StandardDeviation
from symbn.working import expressions as ex

_NAMED = re.compile(
    r"(?i)\b(?:means?|variances?|var|deviations?|s\.?d|std|precision|sigma|mu"
    r"|(?:un)?correlated)\b|[μµσ]"
)
_LETTERS: dict[str, tuple[type, ...]] = {
    "μ": (Expectation,),
    "σ": (StandardDeviation,),
    "Σ": (Variance, Covariance),
}


def may_qualify(remark: Remark, has_claims: bool, passes: bool, is_value: bool) -> bool:
    """Whether words beside an answer may say what its numbers are, or go on with its formula."""
    if passes and remark.is_because:
        return False
    more = r"(?i)\bthey\b.*dependent" if passes else r"[^\W\d]{2}\([-0-9.]"
    is_more = is_value and re.search(more, remark.text)
    return bool(is_more or (not has_claims and _NAMED.search(remark.text)))


def is_of_another(label: str, question: ex.Question) -> bool:
    """As σ is, where a variance is asked for. σ2 may be its square."""
    letter = label[0] if re.fullmatch(r".(?:_\w+|(?!2$)[0-9]*)", label) else label
    return not isinstance(question, _LETTERS.get(letter, object))
