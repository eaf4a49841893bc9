"""What the exact questions share. Each looks like `word(… | evidence; …; …)`."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeVar

from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import report_of_value
from symbn.asking.queries import Query
from symbn.errors import ParseError, listing, suggestion
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.events import Assignment, literals
from symbn.model.evidence import Given
from symbn.topics.sampling.questions.case import check_plain, states_in
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.quantities import Quantity

Word = TypeVar("Word", bound=str)
Section: TypeAlias = tuple[Node, ...]


def read_parts(reader: Reader, call: Node, most: int = 0) -> tuple[Section, Given, list[Section]]:
    """What stands before the bar, the evidence, and at `most` so many sections after those."""
    head, *rest = sections = [section.children for section in call.children]
    has_bar = call.signs[:1] == ("|",)
    if not all(sections) or set(call.signs[has_bar:]) - {";"} or len(rest) > most + has_bar:
        raise reader.misused(call)
    given = reader.given(rest.pop(0)) if has_bar else ()
    check_plain(given)
    return head, given, rest


def read_states(reader: Reader, nodes: Sequence[Node]) -> Assignment:
    return states_in(map(reader.sentences.event, nodes))


def read_word(node: Node, words: Sequence[Word]) -> Word:
    for word in words:
        if node.source.lower() == word:
            return word
    hint = suggestion(node.source, words)
    raise ParseError(f"expected one of {listing(words)} here.{hint}", node.place)


def read_number(reader: Reader, node: Node) -> ex.Constant:
    value = reader.numbers.constant(node)
    return ex.Constant(value, node.source if value.is_Rational else None)


def call_text(word: str, head: Iterable[rec.Inline], given: Given, *sections: rec.Text) -> rec.Text:
    """`word(head | given; section; …)`. In `rec.call`, nothing can follow the evidence."""
    evidence = (" | ", rec.Conditions(given)) if given else ()
    rest = (part for section in sections for part in ("; ", *section))
    return f"{word}(", *head, *evidence, *rest, ")"


def bracketed(states: Assignment) -> rec.Text:
    return "(", literals(states), ")"


class ExactQuantity(Quantity, Query):
    """It is a `Query` too, by which `symbn sample` knows not to estimate it."""

    def answer(self, evaluator: Evaluator) -> Report:
        return report_of_value(evaluator, self)

    def for_diagnosis(self) -> ex.Expression | None:
        return None

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return derivations.of_expression(evaluator, self, derivation)
