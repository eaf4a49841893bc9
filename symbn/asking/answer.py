"""What `ask` gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import sympy

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.printing import abridged, decimal, integer_text, python_text
from symbn.algebra.simplify import is_finite
from symbn.model.base import Model
from symbn.model.events import Is
from symbn.model.variable import Variable
from symbn.render.documents import plain, render
from symbn.render.notebook import Displayed, cell_html
from symbn.render.style import DEFAULT_DIGITS, Format, Style
from symbn.render.working import Working
from symbn.working import expressions as ex
from symbn.working.records import Block, Grid, Names, Number, Outcome, Text, remark, separated

_TIES_SHOWN = 10
_LONGEST_CONDITION = 200


@dataclass(frozen=True, eq=False, repr=False)
class ValueTable(Mapping[tuple[str, ...], Value | None], Displayed):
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

    def blocks(self) -> list[Block]:
        header = (*((Names((name,)),) for name in self.variables), ())
        rows = (
            (*((state,) for state in states), ("undefined" if value is None else Number(value),))
            for states, value in self.items()
        )
        return [Grid(header, tuple(rows))]

    def __repr__(self) -> str:
        return render(self.blocks(), Style(abridge=True))


Result: TypeAlias = (
    Value
    | bool
    | str
    | list[Value]
    | list[str]
    | list[tuple[str, ...]]
    | frozenset[str]
    | ValueTable
)


def as_json(value: Result | None) -> Any:
    if value is None:
        return "undefined"
    if isinstance(value, bool | str):
        return value
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, ValueTable):
        rows = [{"states": list(states), "value": as_json(cell)} for states, cell in value.items()]
        return {"variables": list(value.variables), "rows": rows}
    return python_text(value)


def _equation(question: ex.Question | str, value: Value) -> Text:
    """No number stands twice, even where the question is itself a number."""
    asked, exact = plain((question,)), ex.Constant(value)
    if asked == plain((exact,)):
        return (Number(value),)
    left = ("(", question, ")") if isinstance(question, ex.Where) else (question,)
    is_decimal = isinstance(question, ex.Constant) and "." in asked
    return (*left, " = ", exact if is_decimal else Number(value))


@dataclass(frozen=True, repr=False)
class Answer(Displayed):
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
    _build: Callable[[], Model] | None = field(default=None, compare=False)
    _holds: bool = field(default=True, compare=False)
    """The verdict of a kind whose value is one in words, as a failed proof's is."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """For whoever asked: how the question, or a file that it names, was read."""

    def __bool__(self) -> bool:
        """A verdict is true only if it holds. Any other answer is true, even the number 0."""
        return self.value if isinstance(self.value, bool) else self._holds

    @cached_property
    def model(self) -> Model | None:
        """The model that a question such as `imap(…)` makes. None for other questions."""
        return self._build() if self._build else None

    @cached_property
    def steps(self) -> Working:
        """The derivation, which is worked out when it is first asked for."""
        return Working(self._derive())

    def as_dict(self, digits: int = DEFAULT_DIGITS, steps: bool = False) -> dict[str, Any]:
        """What `--json` prints. Exact values are whole, as strings in Python syntax."""
        data = {"question": self.question, "value": as_json(self.value)}
        value = self.value
        if isinstance(value, sympy.Expr) and value.is_number and is_finite(value):
            data["decimal"] = decimal(value, Style(digits=digits).digits)[0]
        if self.conditions:
            data["conditions"] = [f"{python_text(factor)} != 0" for factor in self.conditions]
        if self.ties:
            data["assignments"] = [dict(assignment) for assignment in self.assignments]
            data["ties"] = integer_text(self.ties)
        if self.notes:
            data["notes"] = list(self.notes)
        if steps:
            data["steps"] = self.steps.as_list()
        return data | dict(self._keys)

    def blocks(self, steps: bool = False, *, abridge: bool = False) -> list[Block]:
        """The answer as records. With `steps` it is the working, which ends with the answer."""
        conditions = self._conditions(abridge)
        if steps and self.steps:
            remarks = [remark("This is defined where ", *conditions, ".")] if conditions else []
            return [*self.steps, *(() if self._shown else self._assignments()), *remarks]
        notes = [Outcome(("defined where ", *conditions), indent=2)] if conditions else []
        if self._shown:
            return [*self._shown, *notes]
        return [*self._value(), *self._assignments(), *notes]

    def noted_blocks(self, steps: bool = False, *, abridge: bool = False) -> list[Block]:
        """With the notes, for where there is no stderr to print them on."""
        notes = (remark(f"note: {note}") for note in self.notes)
        return [*self.blocks(steps, abridge=abridge), *notes]

    def _repr_html_(self) -> str:
        return cell_html(self.noted_blocks())

    def render(self, format: Format = "text", steps: bool = False, **style: Any) -> str:
        """As text, markdown, latex or html. `style` takes the options of the command line."""
        chosen = Style(format=format, **style)
        return render(self.noted_blocks(steps, abridge=chosen.abridge), chosen)

    def text(self, digits: int = DEFAULT_DIGITS, *, abridge: bool = False) -> str:
        """What `symbn ask` prints. `abridge` leaves out the middle of very long values."""
        return self.render(digits=digits, abridge=abridge)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text(abridge=True)

    def _value(self) -> Iterator[Block]:
        value, question = self.value, self._asked or self.question
        if isinstance(value, bool):
            yield Outcome((question, f" is {str(value).lower()}"))
        elif isinstance(value, str):
            yield Outcome((question, ": ", value))
        elif isinstance(value, list | frozenset):
            items = sorted(value) if isinstance(value, frozenset) else value
            listed = separated((i if isinstance(i, str) else Number(i) for i in items), "; ")
            yield Outcome((question, ": ", *(listed or ("no valid solution",))))
        elif isinstance(value, ValueTable):
            yield Outcome((question,))
            yield from value.blocks()
        elif self.ties:
            yield Outcome((question, ": probability ", Number(value)))
        else:
            yield Outcome((*_equation(question, value), f" {self.unit}".rstrip()))

    def _assignments(self) -> Iterator[Block]:
        if self.ties > 1:
            count = abridged(integer_text(self.ties))
            more = f"; here are {_TIES_SHOWN}" * (self.ties > _TIES_SHOWN)
            yield Outcome((f"{count} assignments tie{more}:",), indent=2)
        for assignment in self.assignments[:_TIES_SHOWN]:
            pairs = separated(Is(Variable(name, [s]), s) for name, s in assignment.items())
            yield Outcome(pairs or ("(the evidence leaves nothing to assign)",), indent=2)

    def _conditions(self, abridge: bool) -> Text:
        zero = ex.Constant(ZERO)
        text = separated(
            (ex.Comparison((ex.Constant(f), zero), ("!=",)) for f in self.conditions), " and "
        )
        if abridge and len(plain(text)) > _LONGEST_CONDITION:
            return ("the evidence is possible and no divisor is 0 (the JSON spells it out)",)
        return text
