"""The open base of all questions that have a value."""

from collections.abc import Iterable
from typing import ClassVar

from symbn.model.base import Model
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluable, Evaluator
from symbn.working.page import Page
from symbn.working.rules.substitution import ByDefinition


class Quantity(Evaluable, rec.Worded):
    """A number or closed form that a topic adds, as a frozen dataclass.

    With its `text` and its `definition` it works in arithmetic, `where`, `diff`, `solve`, plots,
    working and marking. `value` and `derive` are for one that has a better way of its own.
    """

    unit: ClassVar[str] = ""
    other_nouns: ClassVar[tuple[str, ...]] = ()
    """What people call it, beside its `noun`."""
    needs_graph: ClassVar[bool] = False
    """Whether it means something else, or nothing, on a joint table."""
    is_count: ClassVar[bool] = False
    """Whether only the whole number itself is right, and `1,000` is a thousand."""
    is_amount: ClassVar[bool] = False
    """Whether it may be money, with any sign and size."""
    is_ratio: ClassVar[bool] = False
    """Whether `3:1` is an answer."""

    def notes(self, evaluator: Evaluator) -> tuple[str, ...]:
        """For whoever asked, such as how a file was read."""
        return ()

    def other_models(self, model: Model) -> list[Model]:
        """Those that its working speaks of in the same words, as of the diagram with more seen."""
        return []

    @property
    def kin(self) -> Iterable[str]:
        """The words that `akin` knows."""
        return ()

    def akin(self, model: Model, word: str) -> "Quantity | None":
        """What a bare word means in working on it, as NIE does where NDE(X; Y; M) is asked for."""
        return None

    def for_diagnosis(self) -> ex.Expression | None:
        """What the known mistakes are made on. None if they would fit only by chance."""
        return self

    @property
    def is_about_all(self) -> bool:
        """Whether it depends on variables that it does not name."""
        return False

    def derive(self, page: Page) -> None:
        """Writes its working, and leaves its value known. Nothing ranges in it."""
        definition = self.definition(page.evaluator.model)
        if definition is None:
            return page.state(self)
        return page.expand(self, rec.Step(definition, ByDefinition(self.noun)))


def unit_of(question: ex.Question) -> str:
    return question.unit if isinstance(question, Quantity) else ""


def is_amount(question: ex.Question) -> bool:
    return any(isinstance(node, Quantity) and node.is_amount for node in ex.walk(question))


def is_count(question: ex.Question) -> bool:
    return isinstance(question, Quantity) and question.is_count


def is_about_all(question: ex.Question) -> bool:
    return isinstance(question, Quantity) and question.is_about_all
