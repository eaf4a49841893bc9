"""The list of topics, and what they offer. A topic is imported only when something needs it."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from symbn.errors import Place
from symbn.language.questions import Kind, Reader
from symbn.model.base import Model
from symbn.working import expressions as ex

TOPICS = (
    "probability", "temporal", "independence", "graphs", "learning", "sampling", "markov",
    "expectation", "decisions", "causal", "gaussian",
)  # fmt: skip
"""The folders of `symbn.topics`. Each may import those before it."""

_FIRST_WORDS = frozenset(
    """odds entropy ent H mi kl mpe map stationary parameters marginals eliminate best_order I
    independent dsep reachable markov blanket moral independences independencies separations
    separators separator smallest_separator equivalent is_imap is_minimal_imap is_perfect_map
    is_faithful imap sparsest reverse faithful witness prove weight gibbs transition sample estimate
    likelihood loglikelihood k2_score bdeu_score bic_score elbo chow_liu best_graph learned
    empirical""".split()  # noqa: SIM905
)
"""Those of the first format. Any later word gives way to a model's symbol of that name."""


@cache
def _parts(part: str) -> list[ModuleType]:
    names = (f"symbn.topics.{topic}.{part}" for topic in TOPICS)
    return [import_module(name) for name in names if find_spec(name)]


def offered(part: str, name: str) -> list[Any]:
    """What is called `name` in the module `part` of each topic that has it."""
    return [getattr(module, name) for module in _parts(part) if hasattr(module, name)]


def _folded(word: str) -> str:
    """A word of one letter is always a capital."""
    return word if len(word) == 1 else word.lower()


class _Vocabulary:
    """The `KINDS` of every module in the `questions` of every topic."""

    def __init__(self) -> None:
        self._topics: dict[str, dict[str, tuple[str, Kind]]] = {}

    def _of(self, topic: str) -> dict[str, tuple[str, Kind]]:
        if topic not in self._topics:
            package = import_module(f"symbn.topics.{topic}.questions")
            names = (f"{package.__name__}.{m.name}" for m in pkgutil.iter_modules(package.__path__))
            kinds = (getattr(import_module(name), "KINDS", {}) for name in names)
            self._topics[topic] = {_folded(w): (w, k) for own in kinds for w, k in own.items()}
        return self._topics[topic]

    def find(self, word: str, is_symbol: bool = False) -> Kind | None:
        word = _folded(word)
        if (is_symbol and word not in _FIRST_WORDS) or (len(word) == 1 and word.islower()):
            return None
        return next((own[word][1] for own in map(self._of, TOPICS) if word in own), None)

    def words(self) -> list[str]:
        return [word for topic in TOPICS for word, _ in self._of(topic).values()]


VOCABULARY = _Vocabulary()


def reader_for(model: Model) -> Reader:
    return Reader(model, VOCABULARY)


def read_question(model: Model, place: Place) -> ex.Question:
    reader = reader_for(model)
    return reader.read(reader.parse(place))
