"""Answers in words or lines: true or false, a proof, prose, and the tables of a model."""

import re
from dataclasses import dataclass, field, replace
from typing import NoReturn, Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete
from symbn.errors import ParseError, SymbnError, Undecided
from symbn.formats import bn
from symbn.language.model_file import read_document
from symbn.language.questions import Reader
from symbn.model.base import Model
from symbn.working.records import Inline, Text

DOES_NOT_FOLLOW = "does not follow"
FOR_A_PERSON = "this part is answered in prose, which a person must mark."
_DENIAL = re.compile(
    r"(?i)(?:no, )?(?:it |this )?(?:does ?n[o'’]t follow|refuted|cannot be proved)"
)


def _lines(text: str) -> str:
    """On one line, as in a cell, semicolons and full stops stand for the line breaks."""
    ends = r";|(?<=[^\W\d]|[)}])(?<!\.\w)\.(?= [^\W\d])"
    return text if "\n" in text.strip() else "\n".join(words.split(ends, text))


@dataclass(frozen=True)
class Truth(Discrete):
    holds: bool
    is_independence: bool = False
    """Whether `dependent` or `d-separated` is an answer too."""
    wording: str = ""
    """In the place of `true` or `false`, as `not guaranteed` is."""
    is_by_numbers: bool = False
    """Whether it is an independence that holds though the graph does not guarantee it."""
    noun: str = field(default="", compare=False)
    """What an answer may say that the graph is or is not, such as `polytree`."""

    @property
    def value(self) -> bool:
        return self.holds

    def __bool__(self) -> bool:
        return self.holds

    def typed(self) -> str:
        return str(self.holds).lower()

    def heading(self, question: Inline) -> Text:
        return question, f" is {self.wording or self.typed()}"

    def read(self, text: str, reader: Reader) -> Self:
        if self.is_by_numbers and re.search("(?i)guarantee|necessar|separated|connected", text):
            raise ParseError("this speaks of the graph, and the question is about the numbers.")
        said = words.says_it_is(tidied(text), self.noun) if self.noun else tidied(text)
        return replace(self, holds=words.truth(said, self.is_independence))


@dataclass(frozen=True)
class Proof(Discrete):
    """Its `lines`, or only the claim that the goal follows or does not."""

    follows: bool
    lines: str | None = None

    @property
    def value(self) -> str:
        return self.lines or DOES_NOT_FOLLOW

    def __bool__(self) -> bool:
        return self.follows

    def heading(self, question: Inline) -> Text:
        return question, ": ", "it follows" if self.follows else DOES_NOT_FOLLOW

    def read(self, text: str, reader: Reader) -> Self:
        if denial := _DENIAL.search(tidied(text)):
            if denial[0] != tidied(text):
                raise ParseError(f"expected a proof, or '{DOES_NOT_FOLLOW}'.")
            return replace(self, follows=False, lines=None)
        try:
            return replace(self, follows=words.truth(tidied(text), False), lines=None)
        except SymbnError:
            return replace(self, follows=True, lines=_lines(text))

    def is_same(self, other: Self) -> bool:
        return (self.follows, self.lines) == (other.follows, other.lines)


@dataclass(frozen=True)
class Prose(Discrete):
    """A teacher's model answer. Only a person can hold another against it."""

    words: str

    @property
    def value(self) -> str:
        return self.words

    def heading(self, question: Inline) -> Text:
        return (f"The teacher's model answer: {self.words}",)

    def read(self, text: str, reader: Reader) -> NoReturn:
        raise Undecided(FOR_A_PERSON)


@dataclass(frozen=True)
class NewTables(Discrete):
    """Its value is the text of a `.bn` file."""

    model: Model

    @property
    def value(self) -> str:
        return bn.write(self.model)

    def heading(self, question: Inline) -> Text:
        return question, ":"

    def read(self, text: str, reader: Reader) -> Self:
        document = read_document(_lines(text), "the answer")
        model = document.model
        has_graph = model.graph is not None or model.undirected is not None
        if not has_graph or model.is_bare or model.symbols or document.requests:
            raise ParseError(
                "expected a table of numbers for each variable, or factors, as in a .bn file."
            )
        return replace(self, model=model)
