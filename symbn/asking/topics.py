"""Reading a question, with all the kinds that there are."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module

from symbn.errors import Place
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.working import expressions as ex

_MODULES = (
    "independence.questions",
    "probability.questions.elimination",
    "probability.questions.marginals",
    "sampling.questions.syntax",
    "learning.questions",
)


def _read_proof(reader: Reader, call: Node) -> ex.Question:
    # Only now, so that other questions do not wait for the prover to be imported.
    from symbn.topics.independence.questions import proofs as question

    return question.read(reader, call)


class _Kinds(Mapping[str, Kind]):
    """The `KINDS` of all these modules, which a question about a number never has to import."""

    @cached_property
    def _all(self) -> dict[str, Kind]:
        modules = (import_module(f"symbn.topics.{name}") for name in _MODULES)
        kinds = {word: kind for module in modules for word, kind in module.KINDS.items()}
        usage = "prove(X _|_ Y | Z) or prove(GOAL; PREMISE; PREMISE; positive)"
        return kinds | {"prove": Kind(usage, _read_proof)}

    def __getitem__(self, word: str) -> Kind:
        return self._all[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


KINDS: Mapping[str, Kind] = _Kinds()


def reader_for(model: Model) -> Reader:
    return Reader(model, KINDS)


def read_question(model: Model, place: Place) -> ex.Question:
    reader = reader_for(model)
    return reader.read(reader.parse(place))
