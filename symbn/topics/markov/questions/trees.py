"""`jointree` and `is_jointree`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from symbn.asking.answer import Answer, Report
from symbn.errors import counted
from symbn.graph.junction import Flaw, flaws, homes
from symbn.language.clique_trees import read_tree
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.clique_tree import CliqueTree, clique_text
from symbn.topics.independence.questions.base import Solution
from symbn.topics.markov import triangulation as tri
from symbn.topics.markov.questions.triangulation import OfOrder, OnMoralGraph
from symbn.topics.markov.shapes import Tree, TreeTruth, tree_text
from symbn.topics.markov.working import trees as facts
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram

_MOST_SAID = 12


def with_homes(tree: CliqueTree, model: Model) -> CliqueTree:
    """With a clique for each factor that fits into one."""
    found = homes(tree, {name: factor.axes for name, factor in model.potentials.items()})
    return replace(tree, homes=tuple((n, place) for n, place in found.items() if place is not None))


def _sentence(message: str) -> str:
    """Names keep their case."""
    is_word = message.startswith(("it is no", "no clique"))
    return f"{message[0].upper() if is_word else message[0]}{message[1:]}."


class Jointree(OfOrder[CliqueTree]):
    """The tree of this order. Without one it is the model's own, and any other is right too."""

    word = "jointree"

    def solve(self, evaluator: Evaluator) -> Solution[CliqueTree]:
        model, graph = self._model(evaluator), self.graph(evaluator)
        fixed = None if self.names else model.tree
        removals = [] if fixed else tri.eliminated(graph, tri.completed_order(graph, self.names))
        tree = with_homes(fixed or tri.tree_of(graph, removals), model)

        def reasons(how: DerivationOptions) -> Iterator[rec.Record]:
            if fixed:
                yield rec.remark("The model fixes its junction tree.")
            else:
                yield from self._eliminating(evaluator, removals, how)
                yield facts.KeptCliques(tuple(removals), tree.cliques)
            yield facts.TreeLayout(tree, how.limits.lines)

        separators = [clique_text(tree.separator(*edge)) for edge in tree.edges]
        said = counted(len(separators), "separator")
        remarks: list[rec.Text] = [*self._on_marriages(evaluator), *self._time_note(evaluator)]
        if 0 < len(separators) <= _MOST_SAID:
            remarks.insert(0, (f"{said}: {', '.join(separators)}",))
        keys = {"cliques": list(map(clique_text, tree.cliques)), "separators": separators}
        return Solution(tree, Report(Tree(tree), remarks=remarks, keys=keys), reasons)

    def objection(self, claimed: Tree, evaluator: Evaluator) -> str | None:
        """Cliques may often be joined in several ways, and smaller ones may stand beside them."""
        tree, graph = claimed.tree, self.graph(evaluator)
        if claimed.slip or not graph.rank.keys() >= set().union(*tree.cliques):
            return claimed.slip
        if flaw := next(flaws(tree, self._model(evaluator)), None):
            return _sentence(flaw.message)
        turn = {name: place for place, name in enumerate(self.names)}
        removals = tri.eliminated(graph, self.names)
        made = {node: {node, *near} for node, near, _ in removals}
        for node, own in made.items():
            if not any(own <= set(tree.cliques[place]) for place in tree.holders(node)):
                missing = clique_text(graph.in_order(own))
                return f"Eliminating {node} makes the clique {missing}, which is missing."
        for clique in tree.cliques:
            first = min(turn.keys() & clique, key=turn.__getitem__, default=None)
            if first is not None and not made[first].issuperset(clique):
                return f"This order does not make the clique {clique_text(clique)}."
        return None

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        from symbn.render.pictures.graphs import clique_tree_diagram

        return clique_tree_diagram(self.find(evaluator))


@dataclass(frozen=True)
class IsJointree(OnMoralGraph[list[Flaw]]):
    word = "is_jointree"

    tree: CliqueTree

    @property
    def about(self) -> Iterable[str]:
        return dict.fromkeys(name for clique in self.tree.cliques for name in clique)

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        return cls(read_tree(reader.model, reader.sentences, [node]))

    def text(self) -> rec.Text:
        return f"{self.word}(", *tree_text(self.tree), ")"

    def solve(self, evaluator: Evaluator) -> Solution[list[Flaw]]:
        held = self.graph(evaluator).in_order(self.about)
        found = list(flaws(self.tree, self._model(evaluator)))
        broken = [flaw.names[0] for flaw in found if flaw.kind == "running intersection"]

        def reasons(how: DerivationOptions) -> Iterator[rec.Record]:
            if not any(flaw.kind == "cycle" for flaw in found):
                joined = tuple((name, name not in broken) for name in held)
                yield facts.RunningIntersection(self.tree, joined, how.limits.lines)
            yield facts.IsJunctionTree(self.tree, not found)

        remarks = [(flaw.message,) for flaw in found[:_MOST_SAID]]
        report = Report(
            TreeTruth(not found, noun="junction tree", blamed=frozenset(broken)),
            remarks=remarks,
            keys={"broken_by": broken},
        )
        return Solution(found, report, reasons)

    def objection(self, claimed: TreeTruth, evaluator: Evaluator) -> str:
        broken = {name for flaw in self.find(evaluator) if flaw.path for name in flaw.names}
        innocent = sorted(claimed.blamed - broken)
        return f"{innocent[0]} is not what is at fault." if innocent else ""

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        from symbn.render.pictures.graphs import clique_tree_diagram

        path = next((flaw.path for flaw in self.find(evaluator)), ())
        edges = [edge for edge in self.tree.edges if set(edge) <= set(path)]
        return clique_tree_diagram(self.tree, broken_cliques=path, broken_edges=edges)


KINDS = {
    "jointree": Kind("jointree or jointree(A, B, C)", Jointree.read, may_be_bare=True),
    "is_jointree": Kind("is_jointree({A, B} -- {B, C})", IsJointree.read),
}
