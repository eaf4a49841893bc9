"""The parents, children, ancestors, descendants, non-descendants and neighbours of variables."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from symbn.asking.answer import Report
from symbn.asking.shapes.sets import NameSet
from symbn.errors import QuestionError, listing
from symbn.graph.markov import in_order
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.topics.graphs.questions.base import dag_for, skeleton_for
from symbn.topics.graphs.working.relatives import Generations, Relation, TheRest
from symbn.topics.independence.questions.base import OfVariables, Solution, time_note
from symbn.topics.independence.questions.causal_views import on_arrows
from symbn.topics.independence.questions.reading_off import Blanket
from symbn.working.evaluation import Evaluator
from symbn.working.records import Record, remark


def _with_first_children(model: Model, name: str) -> Model:
    """A model over time as far as the children of a variable or, if they have no end, a few."""
    try:
        return Blanket((name,)).with_children(model)
    except QuestionError:
        return model.representative_part()


@dataclass(frozen=True)
class Relatives(OfVariables[tuple[str, ...]]):
    """Of several variables: those of any of them, without the variables themselves."""

    allows_decisions = True
    noun: ClassVar[str]
    """What one of them is called, with its article."""
    grows_with_time: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError(f"{self.word} needs a variable, as in {self.word}(A).")

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        reader.sections(node, "")
        return super().read(reader, node)

    @abstractmethod
    def members(self, model: Model) -> set[str]:
        """In the finite `model`."""

    @abstractmethod
    def _reason(self, model: Model, found: tuple[str, ...]) -> Record: ...

    def _nouns(self) -> str:
        """The word, however it is spelt."""
        return self.word.replace("non", "non[- ]?").replace("our", "ou?r")

    def part(self, model: Model) -> Model:
        """As much of the model as the answer is about."""
        if not (self.grows_with_time and model.runs_over_time):
            return model.representative_part(self.names)
        parts = (_with_first_children(model, name) for name in self.names)
        return model.representative_part(v.name for part in parts for v in part.variables)

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return on_arrows(evaluator)

    def _model(self, evaluator: Evaluator) -> Model:
        return self.part(evaluator.model)

    def solve(self, evaluator: Evaluator) -> Solution[tuple[str, ...]]:
        model = self._model(evaluator)
        members = self.members(model).difference(self.names)
        found = tuple(variable.name for variable in model.variables if variable.name in members)
        reached = (variable.name for variable in model.variables)
        note = time_note(evaluator.model, reached) if self.grows_with_time else []
        report = Report(NameSet(found, nouns=self._nouns()), remarks=note)
        cut = [remark("Take the model as far as ", model.variables[-1], ".")] if note else []
        return Solution(found, report, lambda _: [*cut, self._reason(model, found)])

    def objection(self, claimed: NameSet, evaluator: Evaluator) -> str:
        right, named = self.find(evaluator), claimed.names or ()
        of = f"{self.noun} of {listing(self.names)}"
        if extra := [name for name in named if name not in right]:
            if extra[0] in self.names and self.names[1:]:
                return f"{extra[0]} is in the set itself, and only those outside it count."
            return f"{extra[0]} is not {of}."
        return f"{next(name for name in right if name not in named)} is {of} too."


class _Following(Relatives):
    """Those that one link leads to or, if `is_repeated`, any number of links."""

    relation: ClassVar[Relation]
    is_repeated: ClassVar[bool] = False

    def _links(self, model: Model) -> Mapping[str, Sequence[str]]:
        if self.relation == "neighbours":
            return skeleton_for(self.word, model).neighbours
        dag = dag_for(self.word, model)
        return dag.parents if self.relation == "parents" else dag.children

    def _generations(self, model: Model) -> tuple[tuple[tuple[str, str], ...], ...]:
        """For each number of links, the links by which new nodes are reached."""
        links, seen = self._links(model), set(self.names)
        latest: Iterable[str] = self.names
        found = []
        while steps := tuple((a, b) for a in latest for b in links[a] if b not in seen):
            found.append(steps)
            latest = dict.fromkeys(b for _, b in steps) if self.is_repeated else ()
            seen.update(latest)
        return tuple(found)

    def members(self, model: Model) -> set[str]:
        return {node for steps in self._generations(model) for _, node in steps}

    def _reason(self, model: Model, found: tuple[str, ...]) -> Generations:
        steps = self._generations(model)
        arrows = frozenset(model.graph.edges) if model.graph else frozenset()
        return Generations.of(self.names, self.relation, self.is_repeated, steps, arrows, found)


class _NextDoor(_Following):
    """In a model over time, these may lie in later steps."""

    def part(self, model: Model) -> Model:
        try:
            return Blanket(self.names).with_children(model)
        except QuestionError:
            raise QuestionError(
                f"{listing(self.names)} has a child in every step, so its {self.word} have no end."
            ) from None


class Parents(_Following):
    word, noun, relation = "parents", "a parent", "parents"


class Children(_NextDoor):
    word, noun, relation = "children", "a child", "children"


class Neighbours(_NextDoor):
    """In a directed graph, the parents and the children."""

    word, noun, relation = "neighbours", "a neighbour", "neighbours"


class Ancestors(_Following):
    word, noun, relation = "ancestors", "an ancestor", "parents"
    is_repeated = True


class Descendants(_Following):
    word, noun, relation = "descendants", "a descendant", "children"
    is_repeated = grows_with_time = True


class Nondescendants(Relatives):
    """The parents are among them."""

    word, noun = "nondescendants", "a non-descendant"
    grows_with_time = True

    def members(self, model: Model) -> set[str]:
        dag = dag_for(self.word, model)
        return dag.parents.keys() - dag.with_descendants(self.names)

    def _reason(self, model: Model, found: tuple[str, ...]) -> TheRest:
        dag, below = dag_for(self.word, model), Descendants(self.names)
        return TheRest(below._reason(model, in_order(dag, below.members(model))), found)
