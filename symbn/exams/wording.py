"""A question in plain words, for a paper on which the teacher has given it none."""

from symbn.model.base import Model
from symbn.working import expressions as ex
from symbn.working.records import Text


def in_words(question: ex.Question, model: Model) -> Text:
    """One or more whole sentences that set the question."""
    if isinstance(question, ex.Comparison):
        return ("True or false: ", question, ".")
    return ("Find ", question, ".")
