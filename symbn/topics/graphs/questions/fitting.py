"""`graphs(…)`: every DAG whose d-separations agree with some statements."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph, Graphs
from symbn.errors import QuestionError, TooLarge
from symbn.graph.enumeration import all_dags
from symbn.graph.orientation import Pdag
from symbn.graph.separation import is_separated
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.structure import Demand
from symbn.language.syntax import Node
from symbn.model.dag import Dag
from symbn.proof.triples import names_in
from symbn.topics.graphs.objections import as_dag, missing_graphs
from symbn.topics.graphs.questions.base import at_most
from symbn.topics.graphs.questions.classes import cpdag_of
from symbn.topics.graphs.working.fitting import Classes, Sieve, demand_text
from symbn.topics.independence.questions.base import Finding, Solution
from symbn.topics.independence.questions.objections import graph_text
from symbn.working.evaluation import Evaluator
from symbn.working.records import Names, Text, joined


@dataclass(frozen=True)
class Fitting(Finding[list[Dag]]):
    """The DAGs are on the variables that the question names. The model only supplies the names."""

    word = "graphs"

    demands: tuple[Demand, ...]
    listed: tuple[str, ...] = ()
    """Variables that the graphs have, though no statement may name them."""

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError(
                "graphs needs statements or variables, as in graphs(B _|_ C; not B _|_ C | D)."
            )

    @property
    def names(self) -> tuple[str, ...]:
        stated = (name for demand in self.demands for name in names_in(demand.statement))
        return tuple(dict.fromkeys([*self.listed, *stated]))

    @property
    def about(self) -> Iterable[str]:
        return self.names

    @classmethod
    def read(cls, reader: Reader, node: Node) -> Self:
        demands, listed = structure.demands(reader.sentences, node)
        distinct = {(own.statement.key, own.holds): own for own in demands}
        return cls(tuple(distinct.values()), listed)

    def text(self) -> Text:
        listed = [(Names(self.listed),)] if self.listed else []
        parts = [*listed, *map(demand_text, self.demands)]
        return f"{self.word}(", *joined(parts, "; "), ")"

    def sifted(self, nodes: tuple[str, ...]) -> Iterator[list[Dag]]:
        """All the DAGs, and then those that are left after each demand."""
        if len(nodes) > limits.FITTED_VARIABLES:
            raise TooLarge(
                f"graphs goes through every DAG, which it does for {limits.FITTED_VARIABLES} "
                f"variables at most, and here are {len(nodes)}. Name fewer."
            )
        left = list(all_dags(nodes))
        yield left
        for own in self.demands:
            left = [dag for dag in left if is_separated(dag, own.statement) == own.holds]
            yield left

    def solve(self, evaluator: Evaluator) -> Solution[list[Dag]]:
        model = self._model(evaluator)
        nodes = tuple(variable.name for variable in model.variables if variable.name in self.names)
        stages = list(self.sifted(nodes))
        fitting = at_most(limits.LISTED_GRAPHS, stages[-1], "such graphs", "Add a statement.")
        classes: dict[Pdag, list[Dag]] = {}
        for dag in sorted(fitting, key=lambda own: len(own.edges)):
            classes.setdefault(cpdag_of(dag).graph, []).append(dag)
        found = [dag for members in classes.values() for dag in members]
        sieve = Sieve(nodes, self.demands, tuple(map(len, stages)), tuple(found))
        grouped = Classes(tuple((graph, tuple(own)) for graph, own in classes.items()))
        is_part = len(nodes) < len(model.variables)
        remarks = [("(the graphs on ", Names(nodes), " alone)")] if is_part else []
        report = Report(Graphs(list(map(Graph.of, found))), remarks=remarks)
        return Solution(found, report, lambda _: [sieve, grouped])

    def objection(self, claimed: Graphs, evaluator: Evaluator) -> str:
        for graph in claimed.graphs:
            if isinstance(dag := as_dag(graph, self.names), str):
                return dag
            for own in self.demands:
                if is_separated(dag, own.statement) != own.holds:
                    verdict = "is no d-separation" if own.holds else "is a d-separation"
                    return f"In {graph_text(graph)}, {own.statement} {verdict}."
        return missing_graphs(self.find(evaluator), claimed)
