"""`pc`: the graph that the PC algorithm finds from a model's exact independences."""

from symbn.asking.answer import Report
from symbn.asking.shapes.graphs import Graph
from symbn.errors import Undecided
from symbn.proof.distribution.deciding import is_bare_above
from symbn.render.documents import plain
from symbn.topics.graphs.faithfulness import Discovery, discover
from symbn.topics.graphs.objections import direction_flaw
from symbn.topics.graphs.questions.classes import shape_of
from symbn.topics.graphs.working.faithfulness import problems
from symbn.topics.graphs.working.pc import pc_steps
from symbn.topics.independence.questions.base import OfObserved, Solution
from symbn.topics.independence.questions.objections import skeleton_flaw
from symbn.working.evaluation import Evaluator
from symbn.working.records import Text

_NOT_COMPARED = "(the statements are too many to confirm that the model is faithful to this graph)"


class Pc(OfObserved[Discovery]):
    """On the `names`, with the other variables hidden, or else on all."""

    word = "pc"

    def solve(self, evaluator: Evaluator) -> Solution[Discovery]:
        model, names = self._model(evaluator), self._names(evaluator)
        found, is_bare = discover(model, names, evaluator.options), is_bare_above(model, names)
        wrong = problems(found)
        remarks: list[Text] = [("no DAG has just these independences: ", *own) for own in wrong[:1]]
        remarks += (("also, ", *own) for own in wrong[1:])
        if found.is_faithful is None:
            remarks.append((_NOT_COMPARED,))
        keys = {"faithful": found.is_faithful, "problems": list(map(plain, wrong))}
        shape = shape_of(found.run.oriented.graph)
        report = Report(shape, remarks=[*remarks, *self._time_note(evaluator)], keys=keys)
        return Solution(found, report, lambda how: pc_steps(found, is_bare, how.detail))

    def objection(self, claimed: Graph, evaluator: Evaluator) -> str:
        found = self.find(evaluator)
        run = found.run
        if flaw := skeleton_flaw(shape_of(run.oriented.graph), claimed):
            return flaw
        if run.ambiguous or run.oriented.conflicts or found.cycle:
            raise Undecided(
                "the skeleton is right. No DAG has just these independences, and versions of PC "
                "direct the edges differently here, so a person must judge the arrows."
            )
        return direction_flaw(run.oriented, run.immoralities, claimed)
