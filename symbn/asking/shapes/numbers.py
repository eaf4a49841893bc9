"""Answers that are values: one, a table, the solutions of an equation, or a best assignment.

Whether a value that was read is exact, rounded or close is for `marking.verdicts`.
"""

import re
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from symbn.algebra.cases import has_cases
from symbn.algebra.numbers import Value
from symbn.algebra.printing import abridged, decimal, integer_text, python_text
from symbn.algebra.simplify import is_finite
from symbn.algebra.stretches import irrational_ends, stretches_of
from symbn.asking.reading import lists, words
from symbn.asking.reading.numbers import Copied, NumberReader
from symbn.asking.reading.precision import Written
from symbn.asking.shapes.base import Shape, ValueTable, indented
from symbn.errors import SymbnError
from symbn.language.questions import Reader
from symbn.model.base import Model
from symbn.model.events import Assignment, Is
from symbn.model.variable import Variable
from symbn.render.documents import plain
from symbn.render.style import Style
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.records import Block, Inline, Number, Text, condition, separated

_TIES_SHOWN = 10


_BEFORE_PROBABILITY = (
    r"(?P<assignment>.+?)[ ,;:]*(?P<open>\()? ?(?:with |and )?(?:an? |the )?(?:joint |posterior )?"
    r"(?:(?:posterior|joint|probability|prob\.?|score|value)(?: of| is)? ?[=:≈]?|\b[pP] ?[=≈])"
)
_WITH_PROBABILITY = re.compile(
    rf"{_BEFORE_PROBABILITY} ?(?P<number>(?:[^A-Za-z]|(?<=[0-9])[eE]-)+)(?(open)\))", re.DOTALL
)
_WITH_FORMULA = re.compile(rf"{_BEFORE_PROBABILITY} ?(?P<number>.+)(?(open)\))", re.DOTALL)
"""Its letters may also be more of the assignment, so it is tried last."""
_WITH_NUMBER = re.compile(
    r"(?P<assignment>.+?)(?:[,;:=] | ?(?P<open>\())"
    r"(?P<number>[0-9]*[./][0-9]+(?:%|[eE]-[0-9]+)?|[0-9]+%)(?(open)\))",
    re.DOTALL,
)
_PROBABILITY_FIRST = re.compile(r"probability (?P<number>[^\n]+)\n(?P<assignment>[^\n]+)")

Chains: TypeAlias = list[list[Written]]
"""For each value that is given, all the forms in which it is, as in `95/2093 ≈ 0.045`."""


class Valued(Shape):
    @property
    @abstractmethod
    def values(self) -> Sequence[Value | None]:
        """None where one is undefined."""

    @abstractmethod
    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        """What a student gives in their place. The text has been tidied."""

    @property
    def parts(self) -> Sequence[str]:
        """What each of its values is called, if they have names and are no table."""
        return ()


@dataclass(frozen=True)
class OneValue(Valued):
    number: Value
    unit: str = ""

    @property
    def value(self) -> Value:
        return self.number

    @property
    def values(self) -> list[Value]:
        return [self.number]

    def heading(self, question: Inline) -> Text:
        """No number stands twice, even where the question is itself a number."""
        asked, exact, unit = plain((question,)), ex.Constant(self.number), f" {self.unit}".rstrip()
        left: Text = ("(", question, ")") if isinstance(question, ex.Where) else (question,)
        if has_cases(self.number):
            return *left, ", by cases:"
        if asked == plain((exact,)):
            return Number(self.number), unit
        is_decimal = isinstance(question, ex.Constant) and "." in asked
        return *left, " = ", exact if is_decimal else Number(self.number), unit

    def below(self) -> list[Block]:
        cases = list(stretches_of(self.number)) if has_cases(self.number) else []
        lines: list[Text] = [(ex.Constant(part), " if ", condition(where)) for part, where in cases]
        ends = irrational_ends(where for _, where in cases)
        return indented([*lines, *(("where ", Number(end)) for end in ends)])

    def typed(self) -> str:
        return value_text(self.number)

    def json_keys(self, digits: int) -> dict[str, Any]:
        if has_cases(self.number):
            cases = stretches_of(self.number)
            return {"cases": [{"value": python_text(v), "if": str(where)} for v, where in cases]}
        is_real = self.number.is_number and is_finite(self.number)
        return {"decimal": decimal(self.number, Style(digits=digits).digits)[0]} if is_real else {}

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        return [numbers.chain(text)]


@dataclass(frozen=True)
class TableOfValues(Valued):
    table: ValueTable
    understood: frozenset[str] = frozenset()
    """Entries of the first column whose rows go without saying, as an observed variable's do."""

    @property
    def value(self) -> ValueTable:
        return self.table

    @property
    def values(self) -> list[Value | None]:
        return list(self.table.values())

    def columns(self, model: Model) -> ex.Variables:
        """One such as `next Rain` is no variable of the model."""
        return tuple(
            model.find_variable(name)
            or Variable(name, list(dict.fromkeys(r[at] for r in self.table)))
            for at, name in enumerate(self.table.variables)
        )

    def heading(self, question: Inline) -> Text:
        return (question,)

    def below(self) -> list[Block]:
        return self.table.blocks()

    def typed(self) -> str:
        return "; ".join("undefined" if own is None else value_text(own) for own in self.values)

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        columns = self.columns(reader.model)
        known = {
            row: Written(own) for row, own in self.table.items() if self.understood & {*row[:1]}
        }
        table = lists.TableReader(columns, list(self.table), reader.sentences, numbers, known)
        return table.read(text)


@dataclass(frozen=True)
class Solutions(Valued):
    solutions: list[Value]

    @property
    def value(self) -> list[Value]:
        return self.solutions

    @property
    def values(self) -> list[Value]:
        return self.solutions

    def heading(self, question: Inline) -> Text:
        listed = separated(map(Number, self.solutions), "; ")
        return question, ": ", *(listed or ("no valid solution",))

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        return lists.solutions(text, numbers)


@dataclass(frozen=True, kw_only=True)
class BestAssignments(OneValue):
    """The probability of the best, of which so many tie."""

    assignments: list[dict[str, str]]
    ties: int

    def heading(self, question: Inline) -> Text:
        return question, ": probability ", Number(self.number)

    def below(self) -> list[Block]:
        lines: list[Text] = []
        if self.ties > 1:
            more = f"; here are {_TIES_SHOWN}" if self.ties > _TIES_SHOWN else ""
            lines.append((f"{abridged(integer_text(self.ties))} assignments tie{more}:",))
        for assignment in self.assignments[:_TIES_SHOWN]:
            pairs = separated(Is(Variable(name, [s]), s) for name, s in assignment.items())
            lines.append(pairs or ("(the evidence leaves nothing to assign)",))
        return indented(lines)

    def typed(self) -> str:
        return ", ".join(f"{name}={state}" for name, state in self.assignments[0].items())

    def json_keys(self, digits: int) -> dict[str, Any]:
        best = {"assignments": list(map(dict, self.assignments)), "ties": integer_text(self.ties)}
        return super().json_keys(digits) | best

    def read_claim(
        self, text: str, numbers: NumberReader, reader: Reader
    ) -> tuple[Assignment | None, Chains]:
        """The assignment, its probability, or both."""
        wanted = [reader.model.variable(name) for name in self.assignments[0]]

        def both(match: re.Match[str]) -> tuple[Assignment, Chains]:
            named = words.assignment(match["assignment"], wanted, reader.sentences)
            return named, self.read(match["number"].strip(), numbers, reader)

        if match := _WITH_PROBABILITY.fullmatch(text):
            return both(match)
        if match := _PROBABILITY_FIRST.fullmatch(text):
            return both(match)
        try:
            return words.assignment(text, wanted, reader.sentences), []
        except SymbnError as error:
            with suppress(SymbnError, Copied):
                if match := _WITH_FORMULA.fullmatch(text):
                    return both(match)
            try:
                match = _WITH_NUMBER.fullmatch(text)
                return both(match) if match else (None, self.read(text, numbers, reader))
            except SymbnError:
                raise error from None
