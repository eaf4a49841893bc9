"""Separation: one statement, all that open paths can reach, and the sets that separate two."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Self, TypeAlias

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.base import Shape
from symbn.asking.shapes.sets import NameSet, NameSets, set_text
from symbn.asking.shapes.words import Truth
from symbn.errors import QuestionError, TooLarge, listing
from symbn.graph.markov import in_order
from symbn.graph.separation import AnyGraph, is_separated, reachable
from symbn.graph.separators import (
    joining_edge,
    minimal_separators,
    smallest_separator,
)
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.questions.base import OfStatement, OfVariables, Solution, time_note
from symbn.topics.independence.questions.causal_views import across_worlds
from symbn.topics.independence.questions.objections import left_out, open_path_text, separator_flaw
from symbn.topics.independence.working.blocking import Reach, line, separation_fact
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.separators import none_smaller, separator_steps
from symbn.topics.independence.working.valves import ball_steps
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Call, Names, Record, Text, call

Sets: TypeAlias = list[tuple[str, ...]]


class Separated(OfStatement[bool]):
    """In a DAG by d-separation, and in an undirected graph by plain separation."""

    allows_decisions = True
    word = "dsep"

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return across_worlds(evaluator, tuple(self.about))

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        graph = self._graph(evaluator)
        found = is_separated(graph, self.statement)
        report = Report(Truth(found, is_independence=True))
        return Solution(
            found, report, lambda how: [separation_fact(graph, self.statement, found, how)]
        )


class PlainlySeparated(Separated):
    """The same, by the word that suits both kinds of graph."""

    word = "separated"


@dataclass(frozen=True)
class Reachable(OfVariables[tuple[str, ...]]):
    """The other variables that are not given and not separated from the `names`."""

    allows_decisions = True
    word = "reachable"

    given: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError("the ball needs a variable to start from, as in reachable(A | B).")
        if both := [name for name in self.names if name in self.given]:
            raise QuestionError(f"{both[0]} stands on both sides of the bar. Leave one out.")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> "Reachable":
        if node.signs not in ((), ("|",)):
            raise reader.misused(node)
        sources, *given = (structure.names(reader.sentences, s.children) for s in node.children)
        return cls(sources, given[0] if given else ())

    @property
    def about(self) -> Iterable[str]:
        return self.names + self.given

    def text(self) -> Text:
        conditions = (Names(self.given),) if self.given else ()
        return (Call(self.word, (Names(self.names),), conditions),)

    def solve(self, evaluator: Evaluator) -> Solution[tuple[str, ...]]:
        graph, sources, given = self._graph(evaluator), self.names, self.given
        found = in_order(graph, reachable(graph, sources, given).difference(sources))
        report = Report(NameSet(found), remarks=time_note(evaluator.model, self.about))
        if isinstance(graph, Dag):
            return Solution(found, report, partial(ball_steps, graph, sources, given, found))
        reach = replace(Reach.of(graph, sources, given), reached=found)
        return Solution(found, report, lambda _: [reach])

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str | None:
        """The sources may be listed too: the ball is there."""
        right, named = self.find(evaluator), claimed.names or ()
        if extra := [name for name in named if name not in right + self.names]:
            if extra[0] in self.given:
                return f"{extra[0]} is given, and so does not count as reached."
            return f"No open path leads from {listing(self.names)} to {extra[0]}."
        if missing := [name for name in right if name not in named]:
            to_it = Statement(self.names, (missing[0],), self.given)
            path = open_path_text(self._graph(evaluator), to_it)
            return f"This leaves out {missing[0]}: the path {path} is open."
        return None


class _Separating(OfStatement[Sets]):
    """The `statement` has the two sides, and nothing given."""

    allows_decisions = True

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
        return call(self.word, Names(self.statement.left), Names(self.statement.right))

    @abstractmethod
    def _search(self, graph: AnyGraph) -> Sets: ...

    def _shape(self, found: Sets) -> Shape:
        return NameSet(found[0] if found else None, may_be_none=True)

    def _reasons(
        self, graph: AnyGraph, found: Sets, derivation: DerivationOptions
    ) -> Iterable[Record]:
        return separator_steps(graph, self.statement, found, derivation)

    def solve(self, evaluator: Evaluator) -> Solution[Sets]:
        graph = self._graph(evaluator)
        found = self._search(graph)
        why: Text = ("whatever blocks one path between them opens another",)
        if not found and (edge := joining_edge(graph, self.statement)):
            why = (
                "nothing can block the edge ",
                arrow(*edge) if isinstance(graph, Dag) else line(*edge),
            )
        report = Report(self._shape(found), remarks=[] if found else [why])
        return Solution(found, report, partial(self._reasons, graph, found))


class Separators(_Separating):
    """All the minimal ones, the smaller first."""

    word = "separators"

    def _search(self, graph: AnyGraph) -> Sets:
        found = list(
            islice(minimal_separators(graph, self.statement), limits.LISTED_SEPARATORS + 1)
        )
        if len(found) > limits.LISTED_SEPARATORS:
            raise TooLarge(
                f"there are more than {limits.LISTED_SEPARATORS:,} minimal separators, which is "
                "the limit. Ask for one, with separator(…) or smallest_separator(…)."
            )
        return sorted((in_order(graph, nodes) for nodes in found), key=lambda s: (len(s), s))

    def _shape(self, found: Sets) -> Shape:
        return NameSets(found)

    def objection(self, claimed: NameSets, evaluator: Evaluator) -> str:
        for names in claimed.sets:
            if flaw := separator_flaw(self._graph(evaluator), self.statement, names):
                return flaw
        named = set(map(frozenset, claimed.sets))
        right = self.find(evaluator)
        return left_out([set_text(own) for own in right if frozenset(own) not in named])


class Separator(_Separating):
    """Any minimal one."""

    word = "separator"

    def _search(self, graph: AnyGraph) -> Sets:
        return [
            in_order(graph, nodes) for nodes in islice(minimal_separators(graph, self.statement), 1)
        ]

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str | None:
        if claimed.names is None:
            return f"There is one: {set_text(self.find(evaluator)[0])} separates them."
        return separator_flaw(self._graph(evaluator), self.statement, claimed.names)


class SmallestSeparator(Separator):
    word = "smallest_separator"

    def _search(self, graph: AnyGraph) -> Sets:
        found = smallest_separator(graph, self.statement)
        return [] if found is None else [in_order(graph, found)]

    def _reasons(
        self, graph: AnyGraph, found: Sets, derivation: DerivationOptions
    ) -> Iterable[Record]:
        yield from super()._reasons(graph, found, derivation)
        if any(found):
            yield none_smaller(graph, replace(self.statement, given=found[0]))

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str | None:
        if flaw := super().objection(claimed, evaluator):
            return flaw
        (smallest,) = self.find(evaluator)
        if len(smallest) < len(claimed.names or ()):
            return f"This separates them, but {set_text(smallest)} is smaller."
        return None
