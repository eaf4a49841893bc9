"""What every shape does, and the values that Python callers and JSON get."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.asking.policy import Policy
from symbn.asking.reading import words
from symbn.asking.reading.precision import StandIns
from symbn.asking.reading.tidying import tidied
from symbn.errors import Undecided
from symbn.language.questions import Reader, whole
from symbn.language.syntax import Node
from symbn.render.documents import render
from symbn.render.notebook import Displayed
from symbn.render.style import Style
from symbn.working.records import Block, Grid, Inline, Names, Number, Outcome, Text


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


class Structured(ABC):
    """A value of a topic's own, which says itself what JSON has for it."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def typed(self) -> str:
        """As a student may give it."""


Result: TypeAlias = (
    Value
    | bool
    | str
    | list[Value]
    | list[str]
    | list[tuple[str, ...]]
    | frozenset[str]
    | ValueTable
    | Policy
    | Structured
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
    return value.as_json() if isinstance(value, Policy | Structured) else python_text(value)


class Shape(ABC):
    """An answer, as a frozen dataclass."""

    @property
    @abstractmethod
    def value(self) -> Result:
        """What Python callers get, and JSON."""

    @abstractmethod
    def heading(self, question: Inline) -> Text:
        """Its first line."""

    def below(self) -> Iterable[Block]:
        """Any lines after the first."""
        return ()

    def typed(self) -> str:
        """As a student may give it."""
        value = as_json(self.value)
        return "; ".join(value) or "none" if isinstance(value, list) else str(value)

    def json_keys(self, digits: int) -> dict[str, Any]:
        """What JSON has beside the value."""
        return {}

    def __bool__(self) -> bool:
        """False only for a verdict that does not hold."""
        return True


class Discrete(Shape):
    """An answer that is right or wrong, and never close."""

    item_sign: ClassVar[str] = r"\{|[A-Z]{2} ?-+ ?[A-Z]"
    """See `more_of_it`."""
    advice: ClassVar[str] = "this can be read in more than one way."
    """What to say where the verdict differs between its `readings`."""

    @abstractmethod
    def read(self, text: str, reader: Reader) -> Self:
        """Another answer of this shape, from what a student typed."""

    def readings(self, text: str, reader: Reader) -> Iterable[Self]:
        """All that the text means with equal right. A verdict must hold for each of them."""
        return [self.read(text, reader)]

    def other_readings(self, text: str, reader: Reader) -> Iterable[tuple[Self, str]]:
        """What else the text could mean, with advice. If one is right, it goes to a person."""
        return ()

    def unrounded(self, text: str, reader: Reader) -> tuple[Self, StandIns] | None:
        """What the text says if its decimals stand for numbers of this answer, if it has any."""
        return None

    def more_of_it(self, reader: Reader) -> str:
        """A pattern for what shows that words beside an answer hold more of its kind."""
        return self.item_sign

    def is_same(self, other: Self) -> bool:
        """But for the order of its parts."""
        return bool(self.value == other.value)


def parsed_list(text: str, reader: Reader, is_set: bool = False) -> Node:
    """Names, statements or arrows, however they were set apart."""
    return reader.parse(whole(words.as_list(tidied(text), is_set, reader.sentences)))


def check_count(said: int | None, listed: int) -> None:
    """Refuses an answer that says how many it lists, and lists another number."""
    if said not in (None, listed):
        raise Undecided(f"the answer counts {said:,}, but lists {listed:,}. Which is meant?")


def indented(lines: Iterable[Text]) -> list[Block]:
    return [Outcome(line, indent=2) for line in lines]
