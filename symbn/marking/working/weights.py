"""Where working may mean something else by `Z`, a factor's name or a message."""

from collections.abc import Iterator

from symbn.marking.working.messages import MessageNames
from symbn.marking.working.steps import MarkedStep
from symbn.model.events import Is, atoms
from symbn.model.evidence import events_in
from symbn.working import expressions as ex
from symbn.working.partition import LETTER, Partition


def _nodes(step: MarkedStep) -> Iterator[ex.Question]:
    sides = (own for own in (*step.left, *step.right) if isinstance(own, ex.Question))
    return (node for side in sides for node in ex.walk(side))


class OtherMeanings:
    """`goal` is the question or, without one, what the working seems to be after."""

    def __init__(self, goal: ex.Expression | None, messages: MessageNames) -> None:
        self._goal, self._messages = goal, messages
        self._reused: set[str] = set()
        """The names of factors that the writer seems to have taken for new ones."""

    def could_be_true(self, step: MarkedStep) -> bool:
        """Whether a step that is false as it is read may be meant in a way that is not."""
        nodes = list(_nodes(step))
        weights = [node for node in nodes if isinstance(node, ex.Weight)]
        is_number = all(isinstance(own, ex.Constant) for own in step.right)
        if self._messages.are_open(nodes, is_number):
            return True
        if weights and step.left == (weights[0],) and not is_number:
            self._reused.add(weights[0].factor)
        if any(weight.factor in self._reused for weight in weights):
            return True
        # People call whatever they divide by Z, also after they have rescaled a factor.
        has_letter = any(isinstance(node, Partition) and node.word == LETTER for node in nodes)
        if has_letter and not isinstance(self._goal, Partition):
            return True
        return bool(weights) and self._leaves_state_out(step, nodes)

    def _leaves_state_out(self, step: MarkedStep, nodes: list[ex.Question]) -> bool:
        """As `f(A, B)` does where B has been observed."""
        sides = tuple(own for own in (*step.left, *step.right) if isinstance(own, ex.Expression))
        events = [event for node in nodes for event in ex.own_events(node)]
        events += events_in(ex.evidence_of(self._goal)) if self._goal else ()
        settings = (atom for event in events for atom in atoms(event))
        fixed = {setting.variable for setting in settings if isinstance(setting, Is)}
        return not fixed.isdisjoint(ex.free_variables(ex.Add(sides)))
