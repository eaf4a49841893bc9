"""How the graph was chosen, and what there is to say about it: one class for each way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.printing import integer_text, python_text
from symbn.graph.equivalence import difference
from symbn.model.dag import Dag
from symbn.topics.learning.data import Families
from symbn.topics.learning.products import Product
from symbn.topics.learning.structure.scores import Scorer
from symbn.topics.learning.structure.search import Constraints, Move, ParentMasks
from symbn.topics.learning.structure.trees import Tree
from symbn.topics.learning.working import graphs, phrases, trees
from symbn.topics.learning.working.definitions import Cases
from symbn.working import records as rec
from symbn.working.records import Outcome

_TIES_SHOWN = 10
_MOST_PAIRS_SHOWN = 45


def _dag(families: Families) -> Dag:
    return Dag({name: [v.name for v in family[:-1]] for name, family in families.items()})


@dataclass(frozen=True)
class Choice:
    """The graph was given."""

    families: Families

    @property
    def method(self) -> str:
        return ""

    @property
    def ties(self) -> int | None:
        return None

    def score(self) -> Value | float | None:
        return None

    def informations(self) -> dict[tuple[str, str], Value]:
        return {}

    def keys(self, digits: int) -> dict[str, Any]:
        return {}

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        return iter(())

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        return iter(())

    def _graph(self) -> rec.Remark:
        return rec.remark("Graph: ", *phrases.edges_text(self.families))


@dataclass(frozen=True)
class BestTree(Choice):
    tree: Tree

    @property
    def method(self) -> str:
        return "the Chow–Liu tree"

    @property
    def ties(self) -> int:
        return self.tree.ties

    def informations(self) -> dict[tuple[str, str], Value]:
        names = list(self.families)
        return {
            (names[link.first], names[link.second]): self.tree.information(link).logarithm(True)
            for link in self.tree.links
        }

    def keys(self, digits: int) -> dict[str, Any]:
        pairs = zip(self.informations().items(), self.tree.links, strict=True)
        rows = [
            {
                "variables": list(names),
                "value": python_text(value),
                "decimal": self.tree.information(link).log_decimal(digits, in_bits=True),
                "rank": link.rank,
                "edge": link.fate,
            }
            for (names, value), link in pairs
        ]
        return {"mutual_information": rows, "ties": integer_text(self.ties)}

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        return trees.tree_working(cases, self.tree)

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        links = self.tree.links
        if links and not after_working:
            if len(links) > _MOST_PAIRS_SHOWN:
                links = tuple(link for link in links if link.fate in ("required", "taken"))
            yield trees.information_grid(trees.ranked_pairs(self.tree, links))
        yield self._graph()
        if self.ties > 1:
            tied = [link for link in self.tree.links if link.fate == "tied"]
            yield rec.remark(
                f"{integer_text(self.ties)} trees tie exactly. Among equal pairs, the one whose "
                "columns come first was taken. The other trees use ",
                *rec.separated(trees.link_path(self.tree, link) for link in tied[:_TIES_SHOWN]),
                " and more." if len(tied) > _TIES_SHOWN else ".",
            )


@dataclass(frozen=True)
class _Scored(Choice):
    scorer: Scorer
    constraints: Constraints

    @cached_property
    def _product(self) -> Product:
        return self.scorer.exact(self.scorer.numbered(self.families))

    def score(self) -> Value:
        return self.scorer.value(self.families)

    def keys(self, digits: int) -> dict[str, Any]:
        name = self.scorer.criterion.name
        return {
            "criterion": name,
            "score": python_text(self.score()) if name == "bic" else str(self._product),
            "log_score_decimal": self._product.log_decimal(digits),
        }

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        yield self._graph()
        criterion = self.scorer.criterion
        value = graphs.score_text(criterion, graphs.as_shown(criterion, self._product))
        yield Outcome((graphs.score_title(criterion), *phrases.equals(value)))


@dataclass(frozen=True)
class BestGraph(_Scored):
    tied: Sequence[ParentMasks]

    @property
    def method(self) -> str:
        return "the best graph, by exact search"

    @property
    def ties(self) -> int:
        return len(self.tied)

    def keys(self, digits: int) -> dict[str, Any]:
        tied = [[list(e) for e in _dag(self.scorer.named(own)).edges] for own in self.tied]
        return super().keys(digits) | {"ties": str(self.ties), "tied_graphs": tied}

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        yield from graphs.search_working(cases, self.scorer, self.constraints, self.families)
        yield from graphs.score_working(cases, self.scorer, self.families)

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        yield from super().blocks(after_working)
        others = [self.scorer.named(graph) for graph in self.tied[1:]]
        if not others:
            return
        is_many = self.ties > limits.LISTED_TIES
        count = f"More than {limits.LISTED_TIES}" if is_many else str(self.ties)
        text = f"{count} graphs tie exactly."
        if not is_many and not any(difference(_dag(self.families), _dag(o)) for o in others):
            text += " They are Markov equivalent: no data can tell them apart."
        shown = f" Here are {_TIES_SHOWN} of the others:" if len(others) > _TIES_SHOWN else ""
        yield rec.remark(text + (shown or f" The other{'s are' if others[1:] else ' is'}:"))
        yield rec.Items(tuple(map(phrases.edges_text, others[:_TIES_SHOWN])))


@dataclass(frozen=True)
class Climbed(_Scored):
    moves: Sequence[Move]

    @property
    def method(self) -> str:
        return "a graph by hill climbing, a local search that may miss the best one"

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        yield from graphs.climb_working(
            cases, self.scorer, self.constraints, self.families, self.moves
        )
        yield from graphs.score_working(cases, self.scorer, self.families)


@dataclass(frozen=True)
class Filled(Choice):
    bic: float | None
    """None for a tree, which is chosen by its likelihood."""

    @property
    def method(self) -> str:
        what = "a tree" if self.bic is None else "a graph"
        return f"{what} by structural EM, a local search that may miss the best one"

    def score(self) -> float | None:
        return self.bic

    def keys(self, digits: int) -> dict[str, Any]:
        if self.bic is None:
            return {}
        return {"criterion": "bic", "log_score_decimal": f"{self.bic:.{min(digits, 12)}g}"}

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        yield self._graph()
        if self.bic is not None:
            yield Outcome(("BIC ", *phrases.number(self.bic)))
