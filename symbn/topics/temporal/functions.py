"""The typed function of this topic."""

from typing import cast

from symbn.algebra.numbers import Value
from symbn.asking.asking import checked_model
from symbn.asking.shapes.base import ValueTable
from symbn.asking.topics import reader_for
from symbn.model.base import Model
from symbn.model.events import Ranging
from symbn.topics.probability.functions import answer_to
from symbn.topics.temporal.questions.stationary import Stationary, check_over_time


def stationary(model: Model, variable: str) -> dict[str, Value]:
    """The long-run probability of each state of a variable such as `Rain`."""
    template = reader_for(checked_model(model)).templates().scope.variable(variable)
    check_over_time(model)
    table = cast(ValueTable, answer_to(model, Stationary(Ranging(template))).value)
    return {state: table[state] for state in template.states}
