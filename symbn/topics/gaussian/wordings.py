"""The questions of this topic in plain words, for exam papers."""

from symbn.asking import phrases as say
from symbn.asking.phrases import Tasks, fill
from symbn.model.base import Model
from symbn.topics.gaussian.questions.distributions import Precision
from symbn.working.records import Text


def _precision(question: Precision, model: Model) -> Text:
    variables = say.in_order(question.variables or model.representative_part().variables)
    template = "Find the precision matrix of ({}){}. Keep its rows and columns in that order."
    return fill(template, variables, say.given(question.given))


TASKS: Tasks = {Precision: _precision}
