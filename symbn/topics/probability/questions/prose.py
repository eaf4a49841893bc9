"""A part of a sheet that is answered in words: `prose("the model answer")`."""

from dataclasses import dataclass

from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.words import Prose
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.names import in_quotes
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions


@dataclass(frozen=True)
class InProse(Query):
    allows_decisions = allows_continuous = True

    model_answer: str

    def text(self) -> rec.Text:
        return rec.call("prose", in_quotes(self.model_answer))

    def answer(self, evaluator: Evaluator) -> Report:
        shape = Prose(self.model_answer)
        return Report(shape, blocks=[rec.Remark(shape.heading(self))])

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return found.lines()


def _read(reader: Reader, call: Node) -> InProse:
    (items,) = reader.sections(call, "")
    if [item.kind for item in items] != ["quoted"] or not items[0].text.strip():
        raise reader.misused(call)
    return InProse(items[0].text)


KINDS = {"prose": Kind('prose("The model answer, in quotes.")', _read)}
