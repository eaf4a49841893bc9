"""Questions and prose as one line of plain text, in a spelling that reads back."""

from symbn.model.evidence import Given
from symbn.render.dialect import Dialect
from symbn.render.formulas import Layout
from symbn.render.linear import linear
from symbn.working import expressions as ex
from symbn.working.records import Text


def plain(text: Text) -> str:
    """As JSON has it."""
    return linear(Layout(Dialect()).spans(text))


def question_text(question: ex.Question) -> str:
    """As it was understood. It reads back as the same question."""
    return plain((question,))


def evidence_text(given: Given) -> str:
    return linear(Layout(Dialect()).evidence(given))
