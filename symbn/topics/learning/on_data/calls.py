"""What all questions on data share: the file, the options, and the notes on how it was read."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from flint import ctx

from symbn.algebra.numbers import Value
from symbn.asking.queries import Query
from symbn.errors import FileError, Message, Option, ParseError, SymbnError, listing, spelled
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.names import quoted
from symbn.model.network import Network
from symbn.topics.learning.learn import network_for
from symbn.topics.learning.reading.columns import Reading, load_data
from symbn.topics.learning.working.definitions import BITS, Cases
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference

_READING = ("count", "missing", "hidden")
_UNQUOTED = ("ess", "pseudocount", "iterations", "seed", "structure", "score")
_OPTIONS = {
    "bdeu_score": ("ess",),
    "elbo": ("q",),
    "best_graph": ("score", "ess"),
    "learned": ("pseudocount", "iterations", "structure", "score", "ess", "seed"),
}


def _options_of(word: str) -> tuple[str, ...]:
    return *_OPTIONS.get(word, ()), *_READING


class DataFile(NamedTuple):
    network: Network
    """The model, with the states that it takes from the file."""
    cases: Cases
    notes: tuple[str, ...]


@dataclass(frozen=True)
class DataCall:
    """`word(question; "file", option: value, …)`, where only some words take a question."""

    word: str
    name: str
    folder: Path
    options: tuple[tuple[str, str], ...]

    def option(self, key: str) -> str | None:
        return dict(self.options).get(key)

    def path(self, name: str | None = None) -> Path:
        """A sheet may come from anyone, so it cannot reach outside its own folder."""
        path = self.folder / (name or self.name)
        if "\0" in str(path) or not path.resolve().is_relative_to(self.folder.resolve()):
            raise FileError(
                "a question may name only files in or below the folder of its sheet or, if it is "
                f"typed by itself, the current folder. Move {name or self.name} there."
            )
        return path

    def _fitting(self, part: str | Option) -> str | Option:
        """Without each piece of advice, a `Message`, that names an option which this word lacks."""
        if not isinstance(part, Message):
            return part
        named = {own.name for own in part.parts if isinstance(own, Option)}
        is_known = named.issubset(_options_of(self.word))
        return Message(*map(self._fitting, part.parts)) if is_known else ""

    def spelled(self, message: str) -> str:
        """With its options as they are written in this question."""
        return spelled(self._fitting(message) or message, Option.in_question)

    @contextmanager
    def spelling_errors(self) -> Iterator[None]:
        try:
            yield
        except SymbnError as error:
            error.message = self.spelled(error.message)
            raise

    def paired(self, model: Model) -> DataFile:
        count, missing, hidden = map(self.option, _READING)
        is_elbo = self.word == "elbo"
        reading = Reading(count, missing or (), (), hidden or (), keeps_blank_rows=is_elbo)
        with self.spelling_errors():
            loaded = load_data(self.path(), network_for(model), reading)
        return DataFile(loaded.network, Cases(loaded.data), tuple(map(self.spelled, loaded.notes)))

    def text(self, *question: ex.Question) -> rec.Text:
        options = "".join(
            f", {key}: {value if key in _UNQUOTED and ':' not in value else quoted(value)}"
            for key, value in self.options
        )
        inner: rec.Text = (*question, "; ") if question else ()
        return f"{self.word}(", *inner, f"{quoted(self.name)}{options})"


def read_call(reader: Reader, node: Node, signs: tuple[str, ...] = ()) -> DataCall:
    """`signs` stand between the sections of the call. The file and the options are the last."""
    word, items = node.text.lower(), node.children[-1].children
    if node.signs != signs or not items or items[0].kind != "quoted":
        raise reader.misused(node)
    known, found = _options_of(word), {}
    for item in items[1:]:
        key = item.children[0].source.lower() if item.signs == (":",) else ""
        if key not in known or key in found:
            raise ParseError(
                f"{word} takes these options, each once, as in 'count: n': {listing(known)}.",
                item.place,
            )
        value = item.children[1]
        found[key] = value.text if value.is_name else value.source
        if key in ("structure", "score"):
            found[key] = found[key].lower()
    return DataCall(word, items[0].text, Path(node.place.source or "").parent, (*found.items(),))


@dataclass(frozen=True)
class DataQuery(Query):
    call: DataCall

    def text(self) -> rec.Text:
        return self.call.text()


class DataQuantity(Quantity):
    """A number that comes of a data file."""

    noun = "a quantity of the data"
    needs_graph = True

    def for_diagnosis(self) -> None:
        return None

    @abstractmethod
    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> Iterable[rec.Record]:
        """The working, up to the line that gives the value."""

    @abstractmethod
    def has_value(self, value: Value, reference: Reference) -> bool:
        """Decided without the code that found the value."""

    def derive(self, page: Page) -> None:
        page.write(*self.records(page.evaluator, page.derivation))
        number = page.learn(self, page.evaluator.simplified(self, {}))
        page.write(rec.Chain(self, (rec.Step(number, FromTheData()),)))


@dataclass(frozen=True)
class FromTheData(rec.Rule):
    """The value that the working above comes to."""

    name = ""

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, DataQuantity) or not isinstance(after, ex.Constant):
            return False
        with ctx.workprec(BITS):
            return before.has_value(after.value, reference)
