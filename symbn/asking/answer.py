"""What `ask` gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.printing import python_text
from symbn.asking.shapes.base import Result, Shape, as_json, indented
from symbn.model.base import Model
from symbn.render.documents import plain, render
from symbn.render.notebook import Displayed, cell_html
from symbn.render.style import DEFAULT_DIGITS, Format, Style
from symbn.render.working import Working
from symbn.working import expressions as ex
from symbn.working.records import Block, Outcome, Text, remark, separated

_LONGEST_CONDITION = 200


@dataclass(frozen=True)
class Report:
    """What a question has to say: its answer in some shape, and what goes with it."""

    shape: Shape
    conditions: tuple[Value, ...] = ()
    remarks: Sequence[Text] = field(default=(), compare=False)
    """Indented lines below the answer."""
    tables: Sequence[Block] | None = field(default=None, compare=False)
    """These follow, in the place of what the shape would put below its first line."""
    blocks: Sequence[Block] = field(default=(), compare=False)
    """In the place of all that, for an answer that has a way of its own to be put."""
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What it adds to JSON."""
    build: Callable[[], Model] | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    def shown(self, question: ex.Question) -> list[Block]:
        below = self.shape.below() if self.tables is None else ()
        rest = *below, *indented(self.remarks), *(self.tables or ())
        return list(self.blocks) or [Outcome(self.shape.heading(question)), *rest]


@dataclass(frozen=True, repr=False)
class Answer(Displayed):
    question: str
    """As it was understood."""
    asked: ex.Question = field(compare=False)
    report: Report
    derive: Callable[[], Sequence[Block]] = field(default=tuple, compare=False)

    @property
    def shape(self) -> Shape:
        return self.report.shape

    @cached_property
    def value(self) -> Result:
        return self.shape.value

    @property
    def conditions(self) -> tuple[Value, ...]:
        """The value is defined, and right, wherever none of these expressions is 0."""
        return self.report.conditions

    @property
    def assignments(self) -> list[dict[str, str]]:
        """The tied best of `mpe` and `map`, up to 100 of them; the kept ones of `sample`."""
        return getattr(self.shape, "assignments", [])

    @property
    def ties(self) -> int:
        """For `mpe` and `map`, how many assignments are best."""
        return getattr(self.shape, "ties", 0)

    @property
    def unit(self) -> str:
        return getattr(self.shape, "unit", "")

    @property
    def notes(self) -> tuple[str, ...]:
        """For whoever asked: how the question, or a file that it names, was read."""
        return self.report.notes

    def with_notes(self, *notes: str) -> "Answer":
        return replace(self, report=replace(self.report, notes=tuple(dict.fromkeys(notes))))

    def __bool__(self) -> bool:
        """A verdict is true only if it holds. Any other answer is true, even the number 0."""
        return bool(self.shape)

    @cached_property
    def model(self) -> Model | None:
        """The model that a question such as `imap(…)` makes. None for other questions."""
        return self.report.build() if self.report.build else None

    @cached_property
    def steps(self) -> Working:
        """The derivation, which is worked out and checked when it is first asked for."""
        return Working(self.derive())

    def as_dict(self, digits: int = DEFAULT_DIGITS, steps: bool = False) -> dict[str, Any]:
        """What `--json` prints. Exact values are whole, as strings in Python syntax."""
        data = {"question": self.question, "value": as_json(self.value)}
        data |= self.shape.json_keys(digits)
        if self.conditions:
            data["conditions"] = [f"{python_text(factor)} != 0" for factor in self.conditions]
        if self.notes:
            data["notes"] = list(self.notes)
        if steps:
            data["steps"] = self.steps.as_list()
        return data | dict(self.report.keys)

    def lines(self) -> list[Block]:
        """The answer as records, without its conditions."""
        return self.report.shown(self.asked)

    def blocks(self, steps: bool = False, *, abridge: bool = False) -> list[Block]:
        """The answer as records. With `steps` it is the working, which ends with the answer."""
        conditions = self._conditions(abridge)
        if steps and self.steps:
            remarks = [remark("This is defined where ", *conditions, ".")] if conditions else []
            return [*self.steps, *(self.shape.below() if self.ties else ()), *remarks]
        return [*self.lines(), *indented([("defined where ", *conditions)] if conditions else [])]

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

    def _conditions(self, abridge: bool) -> Text:
        zero = ex.Constant(ZERO)
        text = separated(
            (ex.Comparison((ex.Constant(f), zero), ("!=",)) for f in self.conditions), " and "
        )
        if abridge and len(plain(text)) > _LONGEST_CONDITION:
            return ("the evidence is possible and no divisor is 0 (the JSON spells it out)",)
        return text
