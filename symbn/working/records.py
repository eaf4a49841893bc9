"""Working as data: what reasoning code hands to the renderers, and what replay checks.

A piece of working is a list of records. Prose inside a block is `Text`: strings, which are always
shown as plain text, with formulas between them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from symbn.algebra.numbers import Value
from symbn.algebra.stretches import Stretch
from symbn.model.base import Model
from symbn.model.events import Event
from symbn.model.evidence import Given
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import operands
from symbn.working.reference import Reference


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
    links: tuple[Literal["->", "<-", "--", "<->"], ...]


@dataclass(frozen=True, slots=True)
class Matrix:
    """In plain text it is a list of rows, or a list for a single column."""

    rows: "tuple[Text, ...]"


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
    | Matrix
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


class Rule(ABC):
    """The reason for a step, as a frozen dataclass. There is none without a test of its form."""

    is_proof: ClassVar[bool] = False
    """Whether a step of this form is true by that alone, so that replay may spare its numbers."""

    @property
    @abstractmethod
    def name(self) -> str:
        """Empty for plain arithmetic."""

    @property
    def detail(self) -> Text:
        """Goes on from the name, as `on Disease` does from `case analysis`."""
        return ()

    @property
    def uses(self) -> tuple[Statement, ...]:
        """The independences that stand beside it."""
        return ()

    @abstractmethod
    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        """Whether `before = after` is an instance of this rule."""


@dataclass(frozen=True, slots=True)
class Arithmetic(Rule):
    """No reason is given, since nothing but numbers is left."""

    name = ""

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        return all(isinstance(part, ex.Constant) for part in operands(after))


@dataclass(frozen=True, slots=True)
class Step:
    """`= expression`, by `rule`."""

    expression: ex.Expression
    rule: Rule = Arithmetic()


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
class Ranges(Remark):
    """Says that these bare names range. On its whole page, every state is then written out."""

    variables: ex.Variables


@dataclass(frozen=True, slots=True)
class Items:
    """A list with bullets."""

    items: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Grid:
    """A table of any text. Like `Items` and `Lines`, working shows one only through a `Fact`."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True, slots=True)
class Lines:
    """Claims that are numbered from 1, each with its reason, as in a proof."""

    lines: tuple[tuple[Text, Text], ...]


Block: TypeAlias = Chain | Definition | Tabulation | Heading | Remark | Items | Grid | Lines
"""What renderers can show."""


class Fact(ABC):
    """A table, path, list or sentence that claims something, as a frozen dataclass.

    Its fields hold all that it claims, and its words are made from them.
    """

    @abstractmethod
    def shown(self) -> Iterable["Record"]:
        """Replay checks any equations among these as well."""

    @abstractmethod
    def is_true(self, reference: Reference) -> bool:
        """Decided without the code that found it. `TooLarge` says that this would take too long."""

    @property
    def subject(self) -> Text:
        """What the working calls it, should it be too large to check."""
        return ("a table or list above",)


@dataclass(frozen=True, slots=True)
class About:
    """Working about another model than that of the question, such as one that was learned."""

    model: Model
    records: tuple["Record", ...]


Record: TypeAlias = Block | Fact | About
"""What reasoning code writes. `replay.checked` is the one way from these to blocks."""


def remark(*parts: Inline) -> Remark:
    return Remark(parts)


def names_of(variables: Iterable[Variable], is_set: bool = False) -> Names:
    return Names(tuple(variable.name for variable in variables), is_set)


def condition(stretch: Stretch) -> ex.Comparison:
    sides, signs = stretch.comparison()
    return ex.Comparison(tuple(map(ex.Constant, sides)), signs)


def joined(texts: Iterable[Text], separator: str = ", ") -> Text:
    return tuple(piece for text in texts for piece in (separator, *text))[1:]


def separated(parts: Iterable[Inline], separator: str = ", ") -> Text:
    return joined(((part,) for part in parts), separator)


def ranges(variables: Iterable[Variable]) -> Ranges:
    variables = tuple(variables)
    if len(variables) > 1:
        said = " stand for each of their states in turn. A single state is written out."
    else:
        said = " stands for each of its states in turn. A single state is written out."
    return Ranges(("Here ", names_of(variables), said), variables)
