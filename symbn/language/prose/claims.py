"""What a text claims. Formulas are still text, in the question language."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Mood: TypeAlias = Literal["asserted", "doubtful", "asked"]
"""A doubtful claim may be meant otherwise than it was read, so it is never called false. One that
is only asked about, as after `whether`, claims nothing."""

EQUALITIES = "=", "≈"


class Side(NamedTuple):
    relation: str
    """The sign before it: `=`, `≈`, `∝`, `!=`, `<`, `<=`, `>` or `>=`. Empty for the first."""
    text: str
    line: int
    is_firm: bool = True
    """False where words stand for the sign, and could mean something else."""


class Condition(NamedTuple):
    """One that stands in words beside a formula, as in `P(J) = 0.9 given A`."""

    names: tuple[str, ...]
    is_denied: bool


@dataclass
class Chain:
    """Formulas with a relation between each two, or one formula alone."""

    sides: list[Side]
    before: list[str] = field(default_factory=list)
    """The words of its clause that stand before it."""
    after: list[str] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)
    """The words of the clauses before, in its sentence."""
    mood: Mood = "asserted"
    is_reason: bool = False
    """Whether it stands in brackets, in the margin or after `because`."""
    is_denied: bool = False
    """Whether words such as `it is not true that` stand around it."""
    is_named: bool = False
    """Whether it gives a name, which is then the last of the words before it."""
    row: tuple[str, ...] = ()
    """In a table, the states of its row, as in `Rain=true`."""
    condition: Condition | None = None
    named: tuple[str, ...] = ()
    """The variables that the words of its sentence name, and those said to be observed."""

    @property
    def line(self) -> int:
        return self.sides[0].line


class Independence(NamedTuple):
    """The sides are empty for `they`, and `given` is None where no condition is named."""

    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...] | None
    holds: bool
    is_separation: bool
    line: int
    mood: Mood = "asserted"
    is_conditional: bool = False
    """Whether it is said to hold under a condition that was not read."""
    antecedents: tuple[str, ...] = ()
    """The variables that were named last before it, the latest first."""
    observed: tuple[str, ...] = ()
    """Those that were last said to be observed."""


class Answered(NamedTuple):
    """A question that is no number, with an answer: `blanket(A) = {B, C}`."""

    question: str
    answer: str
    line: int
    mood: Mood = "asserted"


class Trail(NamedTuple):
    """`A -> B <- C`. A link is `->`, `<-`, `--` or `<->`."""

    names: tuple[str, ...]
    links: tuple[str, ...]
    line: int


class Blocking(NamedTuple):
    """`The path is blocked`, of the trail that was given last."""

    is_open: bool
    line: int
    given: tuple[str, ...] | None = None


class Ranges(NamedTuple):
    """From here on these bare names stand for each of their states."""

    names: tuple[str, ...]
    line: int


class Sentence(NamedTuple):
    """Follows the claims that were found in it. Its words may yet answer a question."""

    text: str
    line: int
    mood: Mood = "asserted"


class Unread(NamedTuple):
    text: str
    line: int
    why: str


Claim: TypeAlias = Chain | Independence | Answered | Trail | Blocking | Ranges | Sentence | Unread


class Choices:
    """How to read what people write in two senses. It notes which of them came up."""

    def __init__(self, taken: frozenset[str] = frozenset()) -> None:
        self._taken = taken
        self.met: dict[str, None] = {}

    def __call__(self, rarer_sense: str) -> bool:
        self.met[rarer_sense] = None
        return rarer_sense in self._taken
