"""Questions that name a data file, so that what is learned can be asked, checked and marked."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import sympy

from symbn import limits
from symbn.asking.answer import Answer, Result
from symbn.asking.asking import answer
from symbn.asking.queries import Query
from symbn.asking.topics import reader_for
from symbn.errors import FileError, ParseError, QuestionError, TooLarge, listing, located
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.dag import Cycle, Dag
from symbn.model.joint import Joint
from symbn.model.names import quoted
from symbn.model.network import Network
from symbn.topics.learning import measures
from symbn.topics.learning.data import Data, value_of
from symbn.topics.learning.graph_choice import BestGraph
from symbn.topics.learning.learn import criterion_for, learn, reading_for
from symbn.topics.learning.scores import Scorer
from symbn.topics.learning.search import Constraints, best_graphs
from symbn.topics.learning.trees import Tree, chow_liu, is_best
from symbn.topics.learning.working.filling import bound_working
from symbn.topics.learning.working.graphs import link_path, tree_working
from symbn.topics.learning.working.phrases import edges_text
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Outcome

_READING = ("count", "missing", "hidden")
_UNQUOTED = ("ess", "pseudocount", "iterations", "seed", "structure", "score")
_OPTIONS = {
    "bdeu_score": ("ess",),
    "elbo": ("q",),
    "best_graph": ("score", "ess"),
    "learned": ("pseudocount", "iterations", "structure", "score", "ess", "seed"),
}


@dataclass(frozen=True, eq=False)
class _Call:
    """`word(question; "file", option: value, …)`, where only some words take a question."""

    word: str
    name: str
    folder: Path
    options: Mapping[str, str]
    notes: dict[str, None] = field(default_factory=dict)
    """On how the file was read, once it has been."""

    def path(self, name: str | None = None) -> Path:
        """A sheet may come from anyone, so it cannot reach outside its own folder."""
        path = self.folder / (name or self.name)
        if "\0" in str(path) or not path.resolve().is_relative_to(self.folder.resolve()):
            raise FileError(
                "a question may name only files in or below the folder of its sheet or, if it is "
                f"typed by itself, the current folder. Move {name or self.name} there."
            )
        return path

    def paired(self, model: Model) -> tuple[Network, Data]:
        count, missing, hidden = map(self.options.get, _READING)
        reading = reading_for(
            count, missing or (), (), hidden or (), keeps_blank_rows=self.word == "elbo"
        )
        network, loaded = measures.paired(model, self.path(), reading)
        self.notes.update(dict.fromkeys(loaded.notes))
        return network, loaded.data

    def answer(self, text: str, value: Result, **parts: Any) -> Answer:
        return Answer(text, value, notes=tuple(self.notes), **parts)

    def text(self, *question: ex.Question) -> rec.Text:
        options = "".join(
            f", {key}: {value if key in _UNQUOTED and ':' not in value else quoted(value)}"
            for key, value in self.options.items()
        )
        inner: rec.Text = (*question, "; ") if question else ()
        return f"{self.word}(", *inner, f"{quoted(self.name)}{options})"


@dataclass(frozen=True, eq=False)
class _Measured(Query):
    call: _Call

    def text(self) -> rec.Text:
        return self.call.text()

    def _find(self, model: Model) -> tuple[Any, Iterable[rec.Block]]:
        network, data = self.call.paired(model)
        word, options = self.call.word, self.call.options
        if word == "elbo":
            guess = self.call.path(options["q"]) if "q" in options else None
            found = measures.bound_for(network, data, guess)
            return found.lower_bound, bound_working(found)
        measure = cast(measures.Measure, word.removesuffix("_score"))
        return measures.measured(network, data, measure, options.get("ess"))

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        value = self._find(evaluator.model)[0]
        if (
            self.call.word in ("likelihood", "k2_score", "bdeu_score")
            and value.is_Mul
            and value.is_number
        ):
            raise TooLarge(
                f"this is no fraction of at most {limits.DIGITS:,} digits, which is the limit. Ask "
                "for loglikelihood or bic_score; 'symbn learn --json' gives it as a product."
            )
        return self.call.answer(text, evaluator.constant(value))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return [*self._find(evaluator.model)[1], *found.blocks()]


@dataclass(frozen=True, eq=False)
class _BestTree(Query):
    call: _Call
    model: Model

    def text(self) -> rec.Text:
        return self.call.text()

    @cached_property
    def _tree(self) -> Tree:
        data = self.call.paired(self.model)[1]
        measures.check_complete(data, self.call.word)
        return chow_liu(data, Constraints())

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        tree = self._tree
        paths = [link_path(tree, link) for link in tree.links if link.fate == "taken"]
        shown = [Outcome((self, ": ", *(rec.separated(paths) or ("none",))))]
        shown += [Outcome((f"one of {tree.ties} trees that tie",), indent=2)] * (tree.ties > 1)
        edges = [" -- ".join(map(quoted, path.nodes)) for path in paths]
        return self.call.answer(text, edges, _shown=shown, _keys={"ties": str(tree.ties)})

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return [*tree_working(self._tree), *found.blocks()]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """Any tree that ties: without directions, or with its edges pointing away from a root."""
        if not any(item.kind == "arrows" for item in structure.items_of(claimed)):
            return is_best(self._tree, structure.undirected_edges(reader.sentences, claimed))
        edges = structure.graph(reader.sentences, claimed)[1]
        has_collider = len({child for _, child in edges}) < len(edges)
        return not has_collider and is_best(self._tree, list(map(frozenset, edges)))


@dataclass(frozen=True, eq=False)
class _BestGraph(Query):
    call: _Call
    model: Model

    def text(self) -> rec.Text:
        return self.call.text()

    @cached_property
    def _best(self) -> BestGraph:
        data, options = self.call.paired(self.model)[1], self.call.options
        measures.check_complete(data, self.call.word)
        scorer = Scorer(data, criterion_for(data, options.get("score"), options.get("ess")))
        tied = best_graphs(scorer, Constraints())
        return BestGraph(scorer.named(tied[0]), scorer, Constraints(), tied)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        best = self._best
        shown = [Outcome((self, ": ", *edges_text(best.families)))]
        shown += [Outcome(("one of several graphs that tie",), indent=2)] * (best.ties > 1)
        families = best.families.values()
        edges = [f"{parent} -> {own[-1]}" for own in families for parent in own[:-1]]
        return self.call.answer(text, edges, _shown=shown, _keys={"ties": str(best.ties)})

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return [*self._best.working(), *found.blocks()]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """Any graph that ties."""
        scorer, edges = self._best.scorer, structure.graph(reader.sentences, claimed)[1]
        parents = {name: [a for a, b in edges if b == name] for name in scorer.data.places}
        try:
            Dag(parents)
        except Cycle:
            return False
        masks = (sum(1 << scorer.data.places[name] for name in own) for own in parents.values())
        return scorer.compare(enumerate(masks), enumerate(self._best.tied[0])) >= 0


@dataclass(frozen=True, eq=False)
class _OnData(Query):
    """Another question, asked of a model that was made from the data."""

    call: _Call
    model: Model
    question: ex.Question
    steps: Callable[[], Iterable[rec.Block]]

    def text(self) -> rec.Text:
        return self.call.text(self.question)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        found = answer(self.model, self.question, evaluator.options)
        self.call.notes.update(dict.fromkeys(found.notes))
        value = found.value
        if not isinstance(value, bool | sympy.Expr) or found.ties:
            raise QuestionError(
                f"{self.call.word} takes a question whose answer is one number, or true or false. "
                "For others, save the model with 'symbn learn', and ask that."
            )
        symbols = () if isinstance(value, bool) else value.free_symbols
        if any(symbol.name.startswith("undefined_") for symbol in symbols):
            reason = " is undefined: it needs a row that no case fits. Add 'pseudocount: 1'."
            shown = [Outcome((self, reason))]
            return self.call.answer(text, ["undefined"], _shown=shown, _keys={"value": "undefined"})
        return self.call.answer(text, value, conditions=found.conditions, unit=found.unit)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return [*self.steps(), *found.blocks()]

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        return claimed.source.strip().lower() == "undefined"


def _learned(call: _Call, model: Model) -> tuple[Model, Callable[[], Iterable[rec.Block]]]:
    options: dict[str, Any] = dict(call.options)
    for key in options.keys() & {"iterations", "seed"}:
        options[key] = int(options[key][:30]) if options[key].isdecimal() else options[key]
    try:
        found = learn(call.path(), model, **options)
    except QuestionError as error:
        error.message = re.sub(r"(?<![\w-])--([a-z]+)\b(?!-)", r"the option \1", error.message)
        raise
    if not found.is_exact:
        raise QuestionError(
            "the data have gaps, and EM to convergence is not exact. Give the number of its "
            "steps, as in 'iterations: 1'."
        )
    call.notes.update(dict.fromkeys(found.notes))
    return found.model, lambda: found.steps


def _empirical(call: _Call, model: Model) -> tuple[Model, Callable[[], Iterable[rec.Block]]]:
    data = call.paired(model)[1]
    measures.check_complete(data, call.word)
    data = data.merged(data.variables)
    worlds = {
        tuple(data.observed(row).values()): value_of(data.count(row) / data.total)
        for row in range(len(data))
    }
    said = f"Each world has the probability N(world) / {data.total}, its frequency in the data."
    return Joint(data.variables, worlds), lambda: [rec.remark(said)]


def _options(word: str, items: Iterable[Node]) -> dict[str, str]:
    known, found = (*_OPTIONS.get(word, ()), *_READING), {}
    for item in items:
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
    return found


def read(reader: Reader, node: Node) -> ex.Question:
    word = node.text.lower()
    has_question = word in ("learned", "empirical")
    items = node.children[-1].children
    if node.signs != (";",) * has_question or not items or items[0].kind != "quoted":
        raise reader.misused(node)
    folder = Path(node.place.source or "").parent
    call = _Call(word, items[0].text, folder, _options(word, items[1:]))
    if word in ("chow_liu", "best_graph"):
        return (_BestTree if word == "chow_liu" else _BestGraph)(call, reader.model)
    if not has_question:
        return _Measured(call)
    with located(items[0].place):
        model, steps = (_learned if word == "learned" else _empirical)(call, reader.model)
    line = Node("sections", node.children[0].place, children=node.children[:1])
    return _OnData(call, model, reader_for(model).read(line), steps)
