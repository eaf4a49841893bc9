"""The partition function, for callers who have names and not text."""

from symbn.algebra.numbers import Value
from symbn.asking.arguments import EventLike, event_of
from symbn.model.base import Model
from symbn.model.events import ALWAYS
from symbn.topics.probability.functions import answer_to
from symbn.working.partition import Partition


def partition(model: Model, event: EventLike | None = None) -> Value:
    """Z, or the total weight of the worlds in which the event holds.

    >>> import symbn
    >>> model = symbn.parse("A, B: 0, 1\\nfactor f(A, B) = 1, 2, 3, w")
    >>> partition(model), partition(model, {"A": 0})
    (w + 6, 3)
    """
    return answer_to(model, Partition(ALWAYS if event is None else event_of(model, event))).value
