"""The open base of all questions whose answer is no number, such as `dsep(…)`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from symbn.asking.answer import Answer, Report
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

if TYPE_CHECKING:
    from symbn.asking.shapes.numbers import Valued
    from symbn.render.pictures.records import Diagram


class Query(rec.Worded):
    """A subclass is listed in the `KINDS` of its module, by the words that call it.

    A `Quantity` may be one too, if asked by itself it has more to say than its value.
    """

    allows_decisions: ClassVar[bool] = False
    """Whether it has a meaning for an influence diagram."""
    allows_continuous: ClassVar[bool] = False
    """Whether it needs no states, and so has one for continuous variables too."""

    def check_model(self, model: Model) -> None:
        if not self.allows_continuous:
            model.check_has_states("this question")
        if not self.allows_decisions:
            model.check_no_decisions("this question")

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        """That of the model which it is really about, such as the arrows of a causal graph."""
        return evaluator

    def is_idle(self, model: Model) -> bool:
        """Whether the graph leaves it without a point, as for an effect of what is no cause."""
        return False

    @abstractmethod
    def answer(self, evaluator: Evaluator) -> Report: ...

    @abstractmethod
    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> Sequence[rec.Record]:
        """What `--steps` shows, once it has been replayed. It ends with the answer."""

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram | None":
        """Its own picture, or `None` to leave that to the shape of its answer."""
        return None

    def other_answers(self, evaluator: Evaluator) -> Iterable["Valued"]:
        """Other values that are right too, by a choice that the question leaves open."""
        return ()

    def quantities(self) -> Iterable[ex.Expression]:
        """If its answer is the values of some, those, in the order of its shape's values."""
        return ()

    def unwrapped(self) -> ex.Question:
        """The number that it tells of, as `bounds(…)` does of what it holds. Else, itself."""
        return self

    def separations(self) -> Iterable[Statement]:
        """Those that it turns on. They give the evidence for a path that an answer calls open."""
        return filter(None, [statement_of(self)])

    def goes_by(self, label: str) -> bool:
        """Whether books call its answer so, as they call a message μ with its two ends below."""
        return False

    def is_also_right(self, claimed: Any, evaluator: Evaluator) -> bool:
        """Whether an answer of the same shape is right, though it is not the one found."""
        return False

    def counterexample(self, claimed: Any, evaluator: Evaluator) -> Model | None:
        """A model that shows a wrong answer to be so, of which the `objection` speaks."""
        return None

    def objection(self, claimed: Any, evaluator: Evaluator) -> str | None:
        """Why such an answer is wrong, or `None` if it is right. It may be wrong without a word.

        A question that can say why has this in place of `is_also_right`.
        """
        return None if self.is_also_right(claimed, evaluator) else ""


def unwrapped(question: ex.Question) -> ex.Question:
    return question.unwrapped() if isinstance(question, Query) else question


def statement_of(question: ex.Question | None) -> Statement | None:
    """The independence that a question asks about, if it has no further context."""
    own = getattr(question, "statement", None)
    return own if isinstance(own, Statement) and not getattr(question, "context", ()) else None
