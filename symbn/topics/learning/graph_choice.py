"""How the graph was chosen, and what there is to say about it: one class for each way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property, cmp_to_key
from typing import Any

import sympy

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.printing import integer_text, python_text
from symbn.graph.equivalence import difference
from symbn.model.dag import Dag
from symbn.progress import Progress
from symbn.topics.learning.data import Families
from symbn.topics.learning.products import Product
from symbn.topics.learning.structure.scores import Scorer
from symbn.topics.learning.structure.search import (
    Constraints,
    ParentMasks,
    all_graphs,
    best_graphs,
    climb,
)
from symbn.topics.learning.structure.trees import Tree
from symbn.topics.learning.working import graphs, phrases, trees
from symbn.topics.learning.working.definitions import Cases
from symbn.working import records as rec
from symbn.working.records import Outcome

_TIES_SHOWN = 10
_MOST_PAIRS_SHOWN = 45
_MOST_VARIABLES_LISTED = 3


def _dag(families: Families) -> Dag:
    return Dag({name: [v.name for v in family[:-1]] for name, family in families.items()})


class Choice:
    """The graph was given."""

    method = ""
    ties: int | None = None

    def __init__(self, families: Families) -> None:
        self.families = families

    def score(self) -> Value | float | None:
        return None

    def informations(self) -> dict[tuple[str, str], Value]:
        return {}

    def keys(self, digits: int) -> dict[str, Any]:
        return {}

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        return iter(())

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        if self.method:
            yield rec.remark("Graph: ", *phrases.edges_text(self.families))


class BestTree(Choice):
    method = "the Chow–Liu tree"
    ties: int

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree.families)
        self.tree, self.ties = tree, tree.ties

    def informations(self) -> dict[tuple[str, str], Value]:
        return {link.names: self.tree.information(link).logarithm(True) for link in self.tree.links}

    def keys(self, digits: int) -> dict[str, Any]:
        informations = ((link, self.tree.information(link)) for link in self.tree.links)
        rows = [
            {
                "variables": list(link.names),
                "value": python_text(information.logarithm(in_bits=True)),
                "decimal": information.log_decimal(digits, in_bits=True),
                "rank": link.rank,
                "edge": link.fate,
            }
            for link, information in informations
        ]
        return {"mutual_information": rows, "ties": integer_text(self.ties)}

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        return trees.tree_working(cases, self.tree)

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        links = self.tree.links
        if links and not after_working:
            if len(links) > _MOST_PAIRS_SHOWN:
                links = tuple(link for link in links if link.fate in ("required", "taken"))
            yield trees.information_grid(trees.informations(self.tree, links))
        yield from super().blocks(after_working)
        if self.ties > 1:
            tied = [link for link in self.tree.links if link.fate == "tied"]
            yield rec.remark(
                f"{integer_text(self.ties)} trees tie exactly. Among equal pairs, the one whose "
                "columns come first was taken. The other trees use ",
                *rec.separated(trees.link_path(link) for link in tied[:_TIES_SHOWN]),
                " and more." if len(tied) > _TIES_SHOWN else ".",
            )


class _Scored(Choice, ABC):
    def __init__(self, scorer: Scorer, constraints: Constraints, graph: ParentMasks) -> None:
        super().__init__(scorer.named(graph))
        self.scorer, self.constraints = scorer, constraints

    @abstractmethod
    def _search(self, cases: Cases) -> rec.Fact:
        """How the graph was found."""

    def working(self, cases: Cases) -> Iterator[rec.Record]:
        yield rec.Heading(("The search",))
        yield self._search(cases)
        yield from graphs.score_working(cases, self.scorer, self.families)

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
        yield from super().blocks(after_working)
        criterion = self.scorer.criterion
        value = graphs.score_text(criterion, graphs.as_shown(criterion, self._product))
        yield Outcome((graphs.score_title(criterion), *phrases.equals(value)))


class BestGraph(_Scored):
    method = "the best graph, by exact search"
    ties: int

    def __init__(self, scorer: Scorer, constraints: Constraints, progress: Progress) -> None:
        self.tied = best_graphs(scorer, constraints, progress)
        self.ties = len(self.tied)
        super().__init__(scorer, constraints, self.tied[0])

    def keys(self, digits: int) -> dict[str, Any]:
        tied = [[list(e) for e in _dag(self.scorer.named(own)).edges] for own in self.tied]
        return super().keys(digits) | {"ties": str(self.ties), "tied_graphs": tied}

    def _search(self, cases: Cases) -> rec.Fact:
        def lower(first: ParentMasks, second: ParentMasks) -> int:
            return scorer.compare(enumerate(second), enumerate(first))

        scorer, criterion, best = self.scorer, self.scorer.criterion, self.families
        if len(best) > _MOST_VARIABLES_LISTED:
            return graphs.Best(cases, criterion, self.constraints, best, 2 ** len(best))
        every = sorted(all_graphs(scorer, self.constraints), key=cmp_to_key(lower))
        scores = [scorer.exact(enumerate(graph)) for graph in every]
        ratios = [(score / scores[0]).fraction(1_000) for score in scores]
        has_posteriors = criterion.name != "bic" and None not in ratios
        posteriors = tuple(ratio / sympy.Add(*ratios) for ratio in ratios) if has_posteriors else ()
        named = tuple(map(scorer.named, every))
        shown = tuple(graphs.as_shown(criterion, score) for score in scores)
        return graphs.Ranking(cases, criterion, self.constraints, named, shown, posteriors, best)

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


class Climbed(_Scored):
    method = "a graph by hill climbing, a local search that may miss the best one"

    def __init__(
        self, scorer: Scorer, constraints: Constraints, start: Families, progress: Progress
    ) -> None:
        self._first, self._moves, end = climb(scorer, constraints, scorer.numbered(start), progress)
        super().__init__(scorer, constraints, end)

    def _search(self, cases: Cases) -> rec.Fact:
        scorer, criterion, names = self.scorer, self.scorer.criterion, list(self.families)
        moves = tuple(
            (
                kind,
                (names[parent], names[child]),
                graphs.as_shown(criterion, scorer.exact(new, old)),
            )
            for kind, parent, child, old, new in self._moves
        )
        first = scorer.named(self._first)
        return graphs.Climb(cases, criterion, self.constraints, first, moves, self.families)


class Filled(Choice):
    def __init__(self, families: Families, bic: float | None) -> None:
        """A tree has no `bic`, as it is chosen by its likelihood."""
        super().__init__(families)
        self.bic, what = bic, "a tree" if bic is None else "a graph"
        self.method = f"{what} by structural EM, a local search that may miss the best one"

    def score(self) -> float | None:
        return self.bic

    def keys(self, digits: int) -> dict[str, Any]:
        if self.bic is None:
            return {}
        return {"criterion": "bic", "log_score_decimal": f"{self.bic:.{min(digits, 12)}g}"}

    def blocks(self, after_working: bool) -> Iterator[rec.Block]:
        yield from super().blocks(after_working)
        if self.bic is not None:
            yield Outcome(("BIC ", *phrases.number(self.bic)))
