"""d-separation: one statement, and all that Bayes ball can reach."""

from collections.abc import Iterable
from dataclasses import dataclass

from symbn.asking.answer import Report
from symbn.asking.shapes.sets import NameSet
from symbn.asking.shapes.words import Truth
from symbn.errors import QuestionError
from symbn.graph.markov import in_order
from symbn.graph.separation import is_separated, reachable
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.topics.independence.questions.base import Finding, OfStatement, time_note
from symbn.topics.independence.working.valves import Ball, Separation
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Call, Names, Record, Text


class Separated(OfStatement[bool]):
    word = "dsep"

    def find(self, evaluator: Evaluator) -> bool:
        return is_separated(self._dag(evaluator), self.statement)

    def report(self, evaluator: Evaluator, found: bool) -> Report:
        return Report(Truth(found, is_independence=True))

    def reasons(
        self, evaluator: Evaluator, found: bool, derivation: DerivationOptions
    ) -> Iterable[Record]:
        yield Separation.of(self._dag(evaluator), self.statement, found, derivation)


@dataclass(frozen=True)
class Reachable(Finding[tuple[str, ...]]):
    """The other variables that are not given and not d-separated from the sources."""

    word = "reachable"

    sources: tuple[str, ...]
    given: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.sources:
            raise QuestionError("the ball needs a variable to start from, as in reachable(A | B).")
        if both := [name for name in self.sources if name in self.given]:
            raise QuestionError(f"{both[0]} stands on both sides of the bar. Leave one out.")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> "Reachable":
        if node.signs not in ((), ("|",)):
            raise reader.misused(node)
        sources, *given = (structure.names(reader.sentences, s.children) for s in node.children)
        return cls(sources, given[0] if given else ())

    @property
    def about(self) -> Iterable[str]:
        return self.sources + self.given

    def text(self) -> Text:
        return (
            Call(self.word, (Names(self.sources),), (Names(self.given),) if self.given else ()),
        )

    def find(self, evaluator: Evaluator) -> tuple[str, ...]:
        dag = self._dag(evaluator)
        return in_order(dag, reachable(dag, self.sources, self.given).difference(self.sources))

    def report(self, evaluator: Evaluator, found: tuple[str, ...]) -> Report:
        return Report(NameSet(found), remarks=time_note(evaluator.model, self.about))

    def reasons(
        self, evaluator: Evaluator, found: tuple[str, ...], derivation: DerivationOptions
    ) -> Iterable[Record]:
        yield Ball.of(self._dag(evaluator), self.sources, self.given, found, derivation)

    def is_also_right(self, claimed: NameSet, evaluator: Evaluator) -> bool:
        """The sources may be listed too: the ball is there."""
        return set(claimed.names or ()).difference(self.sources) == set(self.find(evaluator))
