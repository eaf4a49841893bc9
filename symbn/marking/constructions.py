"""Answers of several lines: a proof, or tables with a property. Any that is valid is right."""

import re

from symbn.asking.answer import Answer
from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.errors import ParseError, SymbnError
from symbn.language.model_file import read_document
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.topics.independence.functions import independent, is_faithful
from symbn.topics.independence.proving.question import DOES_NOT_FOLLOW, Prove
from symbn.topics.independence.questions.building import Faithful, Witness
from symbn.working import expressions as ex

_DENIAL = re.compile(r"(?i)(?:it |this )?(?:does ?n[o'’]t follow|refuted|cannot be proved)\b")


def _lines(text: str) -> str:
    """On one line, as in a cell, semicolons stand for the line breaks."""
    return text if "\n" in text.strip() else "\n".join(words.split(";", text))


def _bare_verdict(text: str) -> bool | None:
    if _DENIAL.match(text.strip()):
        return False
    try:
        return words.truth(tidied(text), is_independence=False)
    except SymbnError:
        return None


def _proof_fault(question: Prove, model: Model, expected: Answer, text: str) -> str:
    claimed, follows = _bare_verdict(text), expected.value != DOES_NOT_FOLLOW
    if claimed is None:
        found = question.verified(_lines(text), model)
        return "" if found else f"The proof fails: {found.message}"
    if follows:
        return "It follows, and the question asks for the proof."
    return "It does not follow." * claimed


def _tables_fault(question: Faithful | Witness, expected: Answer, text: str) -> str:
    own, right = read_document(_lines(text), "the answer").model, expected.model
    assert isinstance(right, Network)
    if not isinstance(own, Network) or own.symbols:
        raise ParseError("expected a table of numbers for each variable, as in a .bn file.")
    if own.tables.keys() != right.tables.keys() or set(own.dag.edges) != set(right.dag.edges):
        return "These tables are not for the model's graph."
    if any(variable.size != right.variable(variable.name).size for variable in own.variables):
        return "Each variable needs as many states as it has in the model."
    if isinstance(question, Faithful):
        is_right = is_faithful(own)
        return "" if is_right else "These tables have an independence that the graph does not show."
    statement = question.statement
    holds = independent(own, statement.left, statement.right, given=statement.given)
    return f"With these tables, {statement} holds." * holds


def fault(question: ex.Question, model: Model, expected: Answer, text: str) -> str | None:
    """Empty if the answer is right. None if the question asks for no proof and no tables."""
    if isinstance(question, Prove):
        return _proof_fault(question, model, expected, text)
    if isinstance(question, Faithful | Witness):
        return _tables_fault(question, expected, text)
    return None
