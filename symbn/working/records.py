"""Working as data: what reasoning code hands to the renderers, and what replay checks.

A piece of working is a list of blocks. Prose inside a block is `Text`: strings, which are always
shown as plain text, with formulas between them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbn.algebra.numbers import Value
from symbn.model.events import Event
from symbn.model.evidence import Given
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.working import expressions as ex


@dataclass(frozen=True, slots=True)
class Number:
    """An exact value, followed by its decimal. `ex.Constant` is the value alone."""

    value: Value


@dataclass(frozen=True, slots=True)
class Names:
    """Names of variables with commas between them, and in braces if `is_set`."""

    names: tuple[str, ...]
    is_set: bool = False


@dataclass(frozen=True, slots=True)
class Path:
    """Nodes with a link between each two, such as A → C ← B. `--` has no direction."""

    nodes: tuple[str, ...]
    links: tuple[Literal["->", "<-", "--"], ...]


@dataclass(frozen=True, slots=True)
class Typed:
    """Something to type, or that was typed. It is shown as it is, in a fixed-width font."""

    text: str


@dataclass(frozen=True, slots=True)
class Conditions:
    """What stands after a bar. `explicit` spells out `A=true`, for an entropy and its like."""

    given: Given
    explicit: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    """`word(a; b | c, d)`, for the `arguments` a and b and the `conditions` c and d."""

    word: str
    arguments: "Text"
    conditions: "Text" = ()
    typeset: tuple[str, str] | None = None
    """The word and the sign between the arguments on paper, if they differ from what is typed."""


Inline: TypeAlias = (
    str
    | ex.Question
    | Event
    | Statement
    | Variable
    | Number
    | Names
    | Path
    | Typed
    | Conditions
    | Call
)
Text: TypeAlias = tuple[Inline, ...]


class Worded(ex.Question, ABC):
    """A question of a topic, which says itself how it is written."""

    @abstractmethod
    def text(self) -> Text:
        """As it was understood. Written as plain text, it reads back as the same question."""


def call(word: str, *arguments: Inline, given: Given = ()) -> Text:
    return (Call(word, arguments, (Conditions(given),) if given else ()),)


@dataclass(frozen=True, slots=True)
class Step:
    """`= expression`, by `rule`. Beside it stand the rule, its `detail`, and what it `uses`."""

    expression: ex.Expression
    rule: str = ""
    """Empty for plain arithmetic."""
    detail: Text = ()
    """Goes on from the rule's name, as `on Disease` does from `case analysis`."""
    uses: tuple[Statement, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain:
    """`left = … = …`. A variable that ranges freely in it does so over all of its equations."""

    left: ex.Expression
    steps: tuple[Step, ...]
    is_result: bool = False
    """Whether the last expression is an answer, which gets its decimal."""
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Definition:
    """Gives a name such as f₁(A) its meaning, for the blocks that follow."""

    name: ex.Named
    body: ex.Expression
    remark: Text = ()


@dataclass(frozen=True, slots=True)
class Row:
    states: tuple[str, ...]
    cells: tuple[tuple[ex.Expression, ...], ...]
    """For each column, expressions that are equal, the value last. Empty where it is undefined."""
    remark: Text = ()


@dataclass(frozen=True, slots=True)
class Tabulation:
    """The values of `columns`, in which `variables` range, for states of those variables."""

    variables: ex.Variables
    columns: tuple[ex.Expression, ...]
    rows: tuple[Row, ...]
    is_result: bool = False


@dataclass(frozen=True, slots=True)
class Heading:
    text: Text


@dataclass(frozen=True, slots=True)
class Remark:
    """A paragraph."""

    text: Text


@dataclass(frozen=True, slots=True)
class Outcome(Remark):
    """A line of a bare answer. As text it is never broken, and it can be typed back in."""

    indent: int = 0


@dataclass(frozen=True, slots=True)
class Values(Remark):
    """A paragraph from which on these symbols have these values."""

    bindings: ex.Bindings


@dataclass(frozen=True, slots=True)
class Items:
    """A list with bullets."""

    items: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Grid:
    """A table of any text. Replay does not look into it."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True, slots=True)
class Lines:
    """Claims that are numbered from 1, each with its reason, as in a proof."""

    lines: tuple[tuple[Text, Text], ...]


Block: TypeAlias = Chain | Definition | Tabulation | Heading | Remark | Items | Grid | Lines


def remark(*parts: Inline) -> Remark:
    return Remark(parts)


def names_of(variables: Iterable[Variable], is_set: bool = False) -> Names:
    return Names(tuple(variable.name for variable in variables), is_set)


def separated(parts: Iterable[Inline], separator: str = ", ") -> Text:
    return tuple(piece for part in parts for piece in (separator, part))[1:]
