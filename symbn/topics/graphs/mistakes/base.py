"""What these mistakes share: the right answer, and answers that stand for many."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from symbn.asking.attempts import Attempt
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.asking.shapes.paths import Paths, Triples
from symbn.asking.shapes.sets import Order
from symbn.inference.conditioned import Options
from symbn.model.dag import Dag
from symbn.topics.graphs.questions.relatives import (
    Relatives,
)
from symbn.topics.independence.questions.base import Finding
from symbn.working.evaluation import Evaluator


@dataclass(frozen=True)
class _Typical:
    """One mistaken answer that stands for all that `fits` takes, where those are too many."""

    fits: Callable[[Any], bool] = field(kw_only=True)

    def is_same(self, other: Any) -> bool:
        return self.fits(other)


@dataclass(frozen=True)
class TypicalOrder(_Typical, Order): ...


@dataclass(frozen=True)
class TypicalPaths(_Typical, Paths): ...


@dataclass(frozen=True)
class TypicalTriples(_Typical, Triples): ...


@dataclass(frozen=True)
class TypicalGraph(_Typical, Graph): ...


@dataclass(frozen=True)
class TypicalGraphs(_Typical, Graphs): ...


@lru_cache(maxsize=1)
def right_answer(attempt: Attempt) -> Any:
    """The right answer, which several mistakes start from."""
    assert isinstance(attempt.question, Finding)
    return attempt.question.find(Evaluator(attempt.model, Options()))


def dag_asked(attempt: Attempt, *kinds: type) -> Dag | None:
    """The graph that the question is about, if it is of one of these kinds."""
    asked = attempt.question
    if type(asked) not in kinds or not isinstance(asked, Finding):
        return None
    if isinstance(asked, Relatives):
        return asked.part(attempt.model).graph
    return attempt.model.representative_part(asked.about).graph
