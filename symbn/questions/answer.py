"""What `ask` gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.printing import abridged, decimal, integer_text, python_text
from symbn.algebra.simplify import is_finite
from symbn.derivation import expressions as ex
from symbn.derivation.records import Block
from symbn.errors import QuestionError
from symbn.model.names import state_text, variable_text
from symbn.render.columns import aligned
from symbn.render.style import DEFAULT_DIGITS, MOST_DIGITS
from symbn.render.values import decimal_text, value_text
from symbn.render.working import Working

_TIES_SHOWN = 10
_LONGEST_CONDITION = 200


@dataclass(frozen=True, eq=False)
class ValueTable(Mapping[tuple[str, ...], Value | None]):
    """A value for each combination of states of `variables`; None where it is undefined.

    With one variable, `table["high"]` does for `table[("high",)]`.
    """

    variables: tuple[str, ...]
    rows: Mapping[tuple[str, ...], Value | None]

    def __getitem__(self, states: tuple[str, ...] | str) -> Value | None:
        return self.rows[(states,) if isinstance(states, str) else states]

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


Result: TypeAlias = Value | bool | list[Value] | list[str] | frozenset[str] | ValueTable


def as_json(value: Result | None) -> Any:
    if value is None:
        return "undefined"
    if isinstance(value, bool | str):
        return value
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, ValueTable):
        rows = [{"states": list(states), "value": as_json(cell)} for states, cell in value.items()]
        return {"variables": list(value.variables), "rows": rows}
    return python_text(value)


def _checked(digits: int) -> int:
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise QuestionError(f"digits must be from 1 to {MOST_DIGITS:,}, not {digits!r}.")
    return digits


@dataclass(frozen=True, repr=False)
class Answer:
    question: str
    """As it was understood."""
    value: Result
    conditions: tuple[Value, ...] = ()
    """The value is defined, and right, wherever none of these expressions is 0."""
    assignments: list[dict[str, str]] = field(default_factory=list)
    """For `mpe` and `map`, the tied best: all of them, or the first 100."""
    ties: int = 0
    """For `mpe` and `map`, how many assignments are best."""
    unit: str = ""
    _asked: ex.Question | None = field(default=None, compare=False)
    _shown: Sequence[Block] = field(default=(), compare=False)
    """How the answer is put, for a kind of question that has a way of its own."""
    _keys: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What such a kind adds to JSON."""
    _derive: Callable[[], Sequence[Block]] = field(default=tuple, compare=False)

    @cached_property
    def steps(self) -> Working:
        """The derivation, which is worked out when it is first asked for."""
        return Working(self._derive())

    def as_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        """What `--json` prints. Exact values are whole, as strings in Python syntax."""
        data = {"question": self.question, "value": as_json(self.value)}
        value = self.value
        if isinstance(value, sympy.Expr) and value.is_number and is_finite(value):
            data["decimal"] = decimal(value, _checked(digits))[0]
        if self.conditions:
            data["conditions"] = [f"{python_text(factor)} != 0" for factor in self.conditions]
        if self.ties:
            data["assignments"] = [dict(assignment) for assignment in self.assignments]
            data["ties"] = integer_text(self.ties)
        return data | dict(self._keys)

    def text(self, digits: int = DEFAULT_DIGITS, *, abridge: bool = False) -> str:
        """What `symbn ask` prints. `abridge` leaves out the middle of very long values."""
        if self._shown:
            return Working(self._shown).render(digits=digits, abridge=abridge)
        return "\n".join(_Text(self, _checked(digits), abridge).lines())

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text(abridge=True)


@dataclass(frozen=True)
class _Text:
    answer: Answer
    digits: int
    abridge: bool

    def lines(self) -> Iterator[str]:
        answer, value = self.answer, self.answer.value
        question = abridged(answer.question) if self.abridge else answer.question
        if isinstance(value, bool):
            yield f"{question} is {str(value).lower()}"
        elif isinstance(value, list):
            yield f"{question}: {'; '.join(map(self._number, value)) or 'no valid solution'}"
        elif isinstance(value, ValueTable):
            yield question
            yield from self._table(value)
        elif answer.ties:
            yield f"{question}: probability {self._number(value)}"
            yield from self._assignments()
        else:
            left = f"({question})" if " where " in question else question
            yield f"{left} = {self._number(value)} {answer.unit}".rstrip()
        if answer.conditions:
            yield f"  defined where {self._conditions()}"

    def _exact(self, value: Value) -> str:
        return abridged(value_text(value)) if self.abridge else value_text(value)

    def _number(self, value: Value) -> str:
        return f"{self._exact(value)} {decimal_text(value, self.digits)}".rstrip()

    def _table(self, table: ValueTable) -> list[str]:
        rows = [[*map(variable_text, table.variables), "", ""]]
        for states, value in table.items():
            exact = "undefined" if value is None else self._exact(value)
            rows.append([*states, exact, "" if value is None else decimal_text(value, self.digits)])
        return aligned(rows)

    def _assignments(self) -> Iterator[str]:
        ties = self.answer.ties
        if ties > 1:
            count = abridged(integer_text(ties))
            yield f"  {count} assignments tie" + (
                f"; here are {_TIES_SHOWN}:" * (ties > _TIES_SHOWN) or ":"
            )
        for assignment in self.answer.assignments[:_TIES_SHOWN]:
            pairs = (f"{variable_text(name)}={state_text(s)}" for name, s in assignment.items())
            yield "  " + (", ".join(pairs) or "(the evidence leaves nothing to assign)")

    def _conditions(self) -> str:
        text = " and ".join(f"{value_text(factor)} ≠ 0" for factor in self.answer.conditions)
        if len(text) > _LONGEST_CONDITION and self.abridge:
            return "the evidence is possible and no divisor is 0 (--json spells it out)"
        return text
