"""Answers as pandas frames."""

from collections.abc import Mapping
from typing import Any

import sympy

from symbn.asking.answer import Answer
from symbn.asking.shapes.base import ValueTable
from symbn.errors import QuestionError
from symbn.formats.peers import imported


def to_pandas(answer: Answer | ValueTable | Mapping[str, Any], *, floats: bool = False) -> Any:
    """A `DataFrame` with a column for each variable, and the exact `value` last.

    It takes an answer, its table, or what `posterior` gives. With `floats` the values are rounded.
    """
    table = answer.value if isinstance(answer, Answer) else answer
    if isinstance(table, ValueTable):
        columns, rows = list(table.variables), [(*states, cell) for states, cell in table.items()]
    elif isinstance(answer, Mapping):
        columns, rows = ["state"], list(answer.items())
    elif not isinstance(answer, Answer):
        raise QuestionError(f"to_pandas takes what symbn.ask gives, not {answer!r}.")
    elif answer.assignments:
        columns = list(answer.assignments[0])
        rows = [(*map(best.get, columns), table) for best in answer.assignments]
    else:
        values = sorted(table) if isinstance(table, frozenset) else table
        columns = ["question"]
        rows = [(answer.question, v) for v in (values if isinstance(values, list) else [values])]
    if floats:
        rows = [(*row[:-1], _rounded(row[-1])) for row in rows]
    heading = "value"
    while heading in columns:
        heading += "_"
    return imported("pandas").DataFrame(rows, columns=[*columns, heading])


def _rounded(value: object) -> object:
    if not isinstance(value, sympy.Expr):
        return value
    if value.free_symbols:
        raise QuestionError(
            f"{value} has symbols, so it is no float. Give them values with 'where'."
        )
    return float(value)
