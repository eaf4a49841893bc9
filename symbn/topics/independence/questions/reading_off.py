"""What is read off a graph node by node: Markov statements, blankets, the moral graph."""

from dataclasses import dataclass
from functools import partial

from symbn import limits
from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.sets import NameSet, Statements
from symbn.errors import QuestionError, TooLarge
from symbn.graph.markov import blanket, in_order, markov_statement, marriages
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.names import Timed, timed
from symbn.model.statement import Statement
from symbn.model.temporal import TemporalModel
from symbn.proof.distribution.imaps import screening_set
from symbn.proof.distribution.independences import decider
from symbn.topics.independence.questions.base import OfVariables, Solution, time_note
from symbn.topics.independence.working.graphs import MarkovTable, MoralGraph, blanket_steps
from symbn.topics.independence.working.maps import joint_blanket_steps
from symbn.working.evaluation import Evaluator


class Markov(OfVariables[list[Statement]]):
    word = "markov"

    def solve(self, evaluator: Evaluator) -> Solution[list[Statement]]:
        dag = self._dag(evaluator)
        nodes = self.names or dag.parents
        if len(nodes) * len(dag.parents) > limits.MARKOV_NODES**2:
            raise TooLarge(
                f"all the Markov statements are listed for {limits.MARKOV_NODES:,} variables at "
                "most. Name a few, as in markov(A, B)."
            )
        found = [statement for node in nodes if (statement := markov_statement(dag, node))]
        report = Report(Statements(found), remarks=time_note(evaluator.model, self.names))
        return Solution(found, report, lambda _: [MarkovTable.of(dag, nodes, found)])


@dataclass(frozen=True)
class Blanket(OfVariables[tuple[str, ...]]):
    """In a joint table: a minimal set that screens the variables off from all the others."""

    word = "blanket"

    def __post_init__(self) -> None:
        if not self.names:
            raise QuestionError("a blanket is that of a variable, as in blanket(A).")

    def _model(self, evaluator: Evaluator) -> Model:
        return self.with_children(evaluator.model)

    def with_children(self, model: Model) -> Model:
        """A finite model. One over time goes far enough to hold all the children."""
        if not isinstance(model, TemporalModel):
            return model
        heeded = {parent.name for table in model.templates.values() for parent in table.parents}
        if endless := [name for name in self.names if name in heeded]:
            raise QuestionError(
                f"{endless[0]} has a child in every step, so its blanket has no end."
            )
        steps = [time.step for time in map(timed, self.names) if time is not None]
        last = max([model.last_explicit_step, *steps]) + model.lag
        later = (str(Timed(base, last)) for base in model.templates if last > model.first_step)
        return model.unrolled(last, [*self.names, *later])

    def _rest(self, model: Model, screen: tuple[str, ...] = ()) -> tuple[str, ...]:
        return tuple(v.name for v in model.variables if v.name not in self.names + screen)

    def solve(self, evaluator: Evaluator) -> Solution[tuple[str, ...]]:
        model = self._model(evaluator)
        if (dag := model.graph) is None:
            found = screening_set(self.names, self._rest(model), decider(model, evaluator.options))
            steps = partial(joint_blanket_steps, self.names, found, self._rest(model, found))
        else:
            found = in_order(dag, blanket(dag, self.names))
            steps = partial(blanket_steps, dag, self.names, found)
        return Solution(found, Report(NameSet(found)), lambda _: steps())

    def is_also_right(self, claimed: NameSet, evaluator: Evaluator) -> bool:
        """A joint with zeros may have several."""
        model, names = self._model(evaluator), claimed.names or ()
        if model.graph is not None or set(names) & set(self.names):
            return False
        holds = decider(model, evaluator.options)
        rest = self._rest(model, names)
        is_screen = not rest or holds(Statement(self.names, rest, names))
        return is_screen and screening_set(self.names, names, holds) == names


class Moral(OfVariables[list[tuple[str, str]]]):
    """Of the whole graph, or of some variables with their ancestors."""

    word = "moral"

    def solve(self, evaluator: Evaluator) -> Solution[list[tuple[str, str]]]:
        whole = self._dag(evaluator)
        kept = in_order(whole, whole.with_ancestors(self.names or whole.parents))
        dag = Dag({node: whole.parents[node] for node in kept})
        joined = marriages(dag, kept)
        edges = [*dag.edges, *joined]
        report = Report(Graph(edges, link="--"), remarks=self._time_note(evaluator))
        reason = MoralGraph(self.names, kept, tuple(joined.items()), tuple(edges))
        return Solution(edges, report, lambda _: [reason])
