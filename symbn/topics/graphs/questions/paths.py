"""The paths between variables, and whether there is ever more than one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.paths import Paths, route
from symbn.asking.shapes.words import Truth
from symbn.errors import QuestionError, listing
from symbn.graph.orientation import skeleton_of
from symbn.graph.paths import find_loop, simple_paths
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.topics.graphs.questions.base import at_most, dag_for, skeleton_for
from symbn.topics.graphs.working.edges import drawn
from symbn.topics.graphs.working.paths import EveryPath, Forest, Loop
from symbn.topics.independence.questions.base import Finding, OfModel, Solution, time_note
from symbn.topics.independence.questions.causal_views import with_confounders
from symbn.working.evaluation import Evaluator
from symbn.working.records import Names, Path, Text, call


@dataclass(frozen=True)
class AllPaths(Finding[list[Path]]):
    """Those from `left` to `right` that repeat no node, and meet the two only at their ends."""

    allows_decisions = True
    word = "paths"
    is_directed: ClassVar[bool] = False

    left: tuple[str, ...]
    right: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.left or not self.right:
            raise QuestionError(f"a path needs a variable at each end, as in {self.word}(A; B).")
        if both := [name for name in self.left if name in self.right]:
            raise QuestionError(f"{both[0]} stands at both ends. A path joins two variables.")

    @property
    def about(self) -> Iterable[str]:
        return self.left + self.right

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        left, right = reader.sections(node, ";", "")
        if not right:
            if len(left) != 2:
                raise reader.misused(node)
            left, right = left[:1], left[1:]
        return cls(*(structure.names(reader.sentences, end) for end in (left, right)))

    def text(self) -> Text:
        return call(self.word, Names(self.left), Names(self.right))

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return with_confounders(evaluator)

    def _links(self, model: Model) -> Mapping[str, Sequence[str]]:
        return skeleton_for(self.word, model).neighbours

    def paths_in(self, model: Model) -> list[Path]:
        """In the finite `model`, the shortest first."""
        every = simple_paths(self._links(model), self.left, set(self.right))
        advice = "Ask dsep whether one of them is open, or name variables that lie closer."
        found = at_most(limits.LISTED_PATHS, every, "such paths", advice)
        arrows = set(model.graph.edges if model.graph else ())
        return [drawn(nodes, arrows) for nodes in sorted(found, key=len)]

    def solve(self, evaluator: Evaluator) -> Solution[list[Path]]:
        found = self.paths_in(self._model(evaluator))
        note = [] if self.is_directed else time_note(evaluator.model, self.about)
        reason = EveryPath(self.left, self.right, self.is_directed, tuple(found))
        shape = Paths(found, evaluator.model.confounders, evaluator.model.graph)
        return Solution(found, Report(shape, remarks=note), lambda _: [reason])

    def objection(self, claimed: Paths, evaluator: Evaluator) -> str:
        model, right = self._model(evaluator), self.find(evaluator)
        edges = set(skeleton_for(self.word, model).edges)
        arrows = set(model.graph.edges if model.graph else ())
        for a, b in (pair for path in claimed.paths for pair in pairwise(path.nodes)):
            if edges.isdisjoint([(a, b), (b, a)]):
                return f"No edge joins {a} and {b}."
        for a, b in claimed.arrows if arrows else ():
            if (a, b) not in arrows:
                return f"The graph has {b} -> {a}, and not {a} -> {b}."
        known, named = (set(map(route, own)) for own in (right, claimed.paths))
        for path in claimed.paths:
            if len(set(path.nodes)) < len(path.nodes):
                return f"{claimed.text_of(path)} comes to a variable twice."
            if route(path) not in known:
                kind = "directed path" if self.is_directed else "path"
                ends = f"from {listing(self.left)} to {listing(self.right)}"
                return f"{claimed.text_of(drawn(path.nodes, arrows))} is no {kind} {ends}."
        missing = [path for path in right if route(path) not in named]
        more = f", and {len(missing) - 1:,} more" if missing[1:] else ""
        return f"This leaves out {claimed.text_of(missing[0])}{more}."


class DirectedPaths(AllPaths):
    word = "directed_paths"
    is_directed = True

    def _links(self, model: Model) -> Mapping[str, Sequence[str]]:
        return dag_for(self.word, model).children


class IsPolytree(OfModel[bool]):
    """Whether at most one path joins any two nodes. The graph may be in several pieces."""

    allows_decisions = True
    word = "is_polytree"

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        dag = dag_for(self.word, self._model(evaluator))
        if nodes := find_loop(skeleton_of(dag)):
            loop = drawn(nodes, set(dag.edges))
            report = Report(Truth(False, noun="polytree"), remarks=[("it has the loop ", loop)])
            return Solution(False, report, lambda _: [Loop(loop)])
        forest = Forest(len(dag.parents), len(dag.edges))
        pieces = f"it is in {forest.pieces:,} pieces, which some books call a polyforest"
        remarks = [(pieces,)] if forest.pieces > 1 else []
        report = Report(
            Truth(True, noun="polytree"), remarks=[*remarks, *self._time_note(evaluator)]
        )
        return Solution(True, report, lambda _: [forest])
