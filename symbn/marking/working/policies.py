"""Working that ends in a policy, or that finds the thresholds of an answer by cases."""

import re

from symbn.algebra.cases import cases_of, has_cases, symbol_of
from symbn.asking.shapes.numbers import OneValue
from symbn.asking.shapes.policies import BestPolicy
from symbn.errors import SymbnError
from symbn.marking.keys import BareKey
from symbn.marking.working.spoken_answers import step_of
from symbn.marking.working.steps import MarkedStep
from symbn.working import expressions as ex

_LEAD = re.compile(r"(?i)(?:(?:so|thus|hence|therefore|final|answer)\b[ ,:]*)*")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|unless|otherwise|else)\b|->|→")
_MOST_LINES = 80


def without_closing_answer(key: BareKey, text: str) -> tuple[str, MarkedStep | None]:
    """The working, and the verdict on its last lines if those are a whole answer."""
    lines = text.rstrip().splitlines()
    for start in range(max(0, len(lines) - _MOST_LINES), len(lines)):
        ending = "\n".join(lines[start:]).strip()
        try:
            found = key.check_text(_LEAD.sub("", ending, count=1))
        except SymbnError:
            continue
        return "\n".join(lines[:start]), step_of(found, start + 1)
    return text, None


def may_be_a_rule(key: BareKey, sentence: str) -> bool:
    """Whether it could be a part of the policy."""
    sign = key.more_of_the_answer() or ""
    return bool(_CONDITIONAL.search(sentence) and re.search(sign, _CONDITIONAL.sub("", sentence)))


def thresholds(key: BareKey) -> list[ex.Bindings]:
    """The values of the symbol at which the answer passes from one case to the next."""
    shape = key.expected.shape
    if isinstance(shape, OneValue) and has_cases(shape.number):
        return [((symbol_of(shape.number), end),) for end in cases_of(shape.number).ends]
    if not isinstance(shape, BestPolicy):
        return []
    stretches = (case.where for row in shape.policy.rows.values() for case in row if case.where)
    ends = {(own.symbol, end) for own in stretches for end in (own.low, own.high) if end.is_finite}
    return [(own,) for own in ends]
