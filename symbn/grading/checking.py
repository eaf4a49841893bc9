"""Whether a claimed answer equals the exact one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_finite, is_zero
from symbn.derivation import expressions as ex
from symbn.errors import ParseError, Place, located
from symbn.inference.situation import Options
from symbn.language.claims import split_claim
from symbn.language.questions import Reader
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Is, conjuncts, literals
from symbn.questions.answer import Answer, ValueTable, as_json
from symbn.questions.asking import answer, guarded
from symbn.questions.registry import reader_for

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Check:
    verdict: Literal["exact", "wrong"]
    claimed: str
    expected: Answer

    def as_dict(self) -> dict[str, Any]:
        return {
            "question": self.expected.question,
            "verdict": self.verdict,
            "expected": as_json(self.expected.value),
            "causes": [],
        }


def question_of_line(model: Model, line: Place) -> ex.Question:
    """What a `check` line asks, without its answer."""
    with guarded(line):
        reader = reader_for(model)
        return reader.read(split_claim(reader.parse(line))[0])


def check_line(model: Model, line: Place, options: Options) -> Check:
    with guarded(line):
        reader = reader_for(model)
        return _Checker(reader, options, *split_claim(reader.parse(line))).check()


def check_answer(model: Model, question: Place, claimed: Place, options: Options) -> Check:
    with guarded(question):
        reader = reader_for(model)
        asked, items = reader.parse(question), reader.parse(claimed)
        if items.signs or not items.children[0].children:
            raise ParseError("expected an answer, such as 3/7, true or A=low.", claimed)
        return _Checker(reader, options, asked, items.children[0]).check()


def _equal(left: Value | None, right: Value | None) -> bool:
    if left is None or right is None or not is_finite(left - right):
        return bool(left == right)
    return is_zero(left - right)


class _Checker:
    def __init__(self, reader: Reader, options: Options, asked: Node, claimed: Node | None) -> None:
        self._reader, self._options, self._claimed = reader, options, claimed
        self._question = reader.read(asked)
        self._expected = answer(reader.model, self._question, options)

    def check(self) -> Check:
        if self._claimed is None:
            if not isinstance(self._expected.value, bool):
                raise ParseError("this check has no answer. Add '= 1/2', or 'is ANSWER'.")
            return Check("exact" if self._expected.value else "wrong", "true", self._expected)
        with located(self._claimed.place):
            items = self._claimed.children
            if len(items) == 1 and items[0].text in ("{", "[", "∅"):
                items = set_members(items[0])
            verdict: Literal["exact", "wrong"] = "exact" if self._matches(items) else "wrong"
        return Check(verdict, self._claimed.source, self._expected)

    def _matches(self, items: Sequence[Node]) -> bool:
        value = self._expected.value
        if isinstance(value, bool):
            if len(items) != 1 or items[0].source.lower() not in _TRUTHS:
                raise ParseError("the answer to this question is true or false.")
            return _TRUTHS[items[0].source.lower()] == value
        if isinstance(value, list):
            claims = [self._number(item) for item in items]
            return all(any(_equal(a, b) for b in claims) for a in value) and all(
                any(_equal(a, b) for b in value) for a in claims
            )
        if isinstance(value, ValueTable):
            return self._matches_table(value, items)
        if self._expected.ties and any(map(self._is_event, items)):
            return self._is_best(items)
        if len(items) != 1:
            raise ParseError(
                "the answer to this question is one value. Write a decimal with a point."
            )
        return _equal(value, self._number(items[0]))

    def _number(self, node: Node) -> Value | None:
        word = node.source.lower()
        if word in ("undefined", "oo", "∞", "-oo", "-∞"):
            return None if word == "undefined" else -sympy.oo if word[0] == "-" else sympy.oo
        return self._reader.numbers.constant(node)

    def _matches_table(self, table: ValueTable, items: Sequence[Node]) -> bool:
        """Values in the order of the rows, or each with its states, as in `high: 1/2`."""
        if len(items) != len(table):
            raise ParseError(f"this table has {len(table)} rows, and the answer {len(items)}.")
        variables = ex.free_variables(self._question)
        claims = {}
        for states, item in zip(table, items, strict=True):
            if item.kind == "pair":
                label, item = item.children
                names = [n.text if n.is_name else n.source for n in set_members(label)]
                if len(names) != len(table.variables):
                    raise ParseError(
                        f"label a row with {len(table.variables)} states, in brackets."
                    )
                states = tuple(v.state(name) for v, name in zip(variables, names, strict=True))
            claims[states] = self._number(item)
        return len(claims) == len(table) and all(_equal(table[s], claims[s]) for s in table)

    def _is_event(self, node: Node) -> bool:
        while node.kind == "prefix" and node.text != "not":
            node = node.children[0]
        if node.is_name:
            is_symbol = node.text in self._reader.symbols.of_model
            return not is_symbol and (
                "]" in node.text or bool(self._reader.sentences.scope.find(node.text))
            )
        return node.kind in ("prefix", "relation", "and")

    def _is_best(self, items: Sequence[Node]) -> bool:
        """Any of the tied assignments is right, listed or not."""
        parts = conjuncts(self._reader.sentences.conjunction(items))
        claimed = {part.variable: part.state for part in parts if isinstance(part, Is)}
        if len(claimed) < len(parts):
            raise ParseError("an assignment gives each variable one state, as in A, ~B, X=low.")
        if not self._expected.assignments[0].keys() <= {variable.name for variable in claimed}:
            return False
        question = _probability_of(claimed, self._question)
        return _equal(
            answer(self._reader.model, question, self._options).value, self._expected.value
        )


def _probability_of(assignment: Assignment, question: ex.Question) -> ex.Question:
    if isinstance(question, ex.Where):
        return replace(question, body=_probability_of(assignment, question.body))
    assert isinstance(question, ex.MostProbable)
    return ex.Probability(literals(assignment), question.given)
