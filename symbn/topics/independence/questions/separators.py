"""Sets that d-separate two others: all the minimal ones, any one of them, or a smallest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self, TypeAlias

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.sets import NameSet, NameSets
from symbn.errors import QuestionError, TooLarge
from symbn.graph.markov import in_order
from symbn.graph.separators import (
    is_minimal_separator,
    joining_edge,
    minimal_separators,
    smallest_separator,
)
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import names_in
from symbn.topics.independence.questions.base import Finding
from symbn.topics.independence.working.graphs import (
    NoneSmaller,
    arrow,
    separator_steps,
)
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Names, Record, Text, call

Sets: TypeAlias = list[tuple[str, ...]]


@dataclass(frozen=True)
class _Separating(Finding[Sets]):
    sides: Statement

    @property
    def about(self) -> Iterable[str]:
        return names_in(self.sides)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        parts = [section.children for section in node.children]
        if not node.signs:
            parts = [(item,) for item in parts[0]]
        if len(parts) != 2 or node.signs not in ((), (";",), ("⊥",)):
            raise reader.misused(node)
        left, right = (structure.names(reader.sentences, part) for part in parts)
        if not left or not right:
            raise QuestionError(f"both sides need a variable, as in {cls.word}(X; Y).")
        return cls(Statement(left, right))

    def text(self) -> Text:
        return call(self.word, Names(self.sides.left), Names(self.sides.right))

    def _none(self, evaluator: Evaluator) -> list[Text]:
        """Why nothing separates the sides."""
        if edge := joining_edge(self._dag(evaluator), self.sides):
            return [("nothing can block the edge ", arrow(*edge))]
        return [("whatever blocks one path between them opens another",)]

    def reasons(
        self, evaluator: Evaluator, found: Sets, derivation: DerivationOptions
    ) -> Iterable[Record]:
        return separator_steps(self._dag(evaluator), self.sides, found, derivation)


class Separators(_Separating):
    """All the minimal ones, the smaller first."""

    word = "separators"

    def find(self, evaluator: Evaluator) -> Sets:
        dag = self._dag(evaluator)
        found = list(islice(minimal_separators(dag, self.sides), limits.LISTED_SEPARATORS + 1))
        if len(found) > limits.LISTED_SEPARATORS:
            raise TooLarge(
                f"there are more than {limits.LISTED_SEPARATORS:,} minimal separators, which is "
                "the limit. Ask for one, with separator(…) or smallest_separator(…)."
            )
        return sorted((in_order(dag, nodes) for nodes in found), key=lambda s: (len(s), s))

    def report(self, evaluator: Evaluator, found: Sets) -> Report:
        return Report(NameSets(found), remarks=[] if found else self._none(evaluator))


class Separator(_Separating):
    """Any minimal one."""

    word = "separator"

    def _one(self, dag: Dag) -> frozenset[str] | None:
        return next(minimal_separators(dag, self.sides), None)

    def find(self, evaluator: Evaluator) -> Sets:
        dag = self._dag(evaluator)
        found = self._one(dag)
        return [] if found is None else [in_order(dag, found)]

    def report(self, evaluator: Evaluator, found: Sets) -> Report:
        shape = NameSet(found[0] if found else None, may_be_none=True)
        return Report(shape, remarks=[] if found else self._none(evaluator))

    def is_also_right(self, claimed: NameSet, evaluator: Evaluator) -> bool:
        if claimed.names is None:
            return False
        dag, nodes = self._dag(evaluator), frozenset(claimed.names)
        return nodes <= dag.parents.keys() and is_minimal_separator(dag, self.sides, nodes)


class SmallestSeparator(Separator):
    word = "smallest_separator"

    def _one(self, dag: Dag) -> frozenset[str] | None:
        return smallest_separator(dag, self.sides)

    def reasons(
        self, evaluator: Evaluator, found: Sets, derivation: DerivationOptions
    ) -> Iterable[Record]:
        yield from super().reasons(evaluator, found, derivation)
        if any(found):
            yield NoneSmaller(replace(self.sides, given=found[0]))

    def is_also_right(self, claimed: NameSet, evaluator: Evaluator) -> bool:
        is_as_small = list(map(len, self.find(evaluator))) == [len(claimed.names or ())]
        return is_as_small and super().is_also_right(claimed, evaluator)
