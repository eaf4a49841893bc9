"""The open base of all questions whose answer is no number, such as `dsep(…)`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from symbn.asking.answer import Answer
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Record


class Query(rec.Worded):
    """A subclass is listed in the `KINDS` of its module, by the words that call it."""

    is_replayed: ClassVar[bool] = False

    @abstractmethod
    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        """`text` is the whole question as it was understood."""

    @abstractmethod
    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> Sequence[Record]:
        """What `--steps` shows. It ends with the answer, and is replayed before it is shown."""

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """Whether an answer is right, be it the one found or another. `claimed` is a parsed line.

        A kind whose value is true or false, a number or a table has no need of this.
        """
        raise NotImplementedError
