"""The score of a graph, the best graph, and the moves of hill climbing.

A score is held as it is shown: K2 and BDeu as fractions, or else as a rounded logarithm, and BIC as
the logarithm that it is.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.model.dag import Cycle, Dag
from symbn.model.variable import Variable, worlds_of
from symbn.topics.learning.data import Families, Family, edges_in, value_of
from symbn.topics.learning.products import Product, Rising
from symbn.topics.learning.structure.scores import TITLES, Criterion, Scorer
from symbn.topics.learning.structure.search import Constraints, Edge
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import States, are_counts
from symbn.topics.learning.working.definitions import (
    Cases,
    DataFact,
    agrees,
    free_parameters,
    is_above,
    log_rising,
    pseudocount,
    real,
    total,
)
from symbn.working import records as rec
from symbn.working.reference import Reference

_Edges: TypeAlias = frozenset[Edge]


def as_shown(criterion: Criterion, score: Product) -> Value:
    if criterion.name == "bic":
        return phrases.logarithm(score)
    value = score.fraction(phrases.READABLE_DIGITS)
    return phrases.rounded_logarithm(score) if value is None else value


def score_text(criterion: Criterion, score: Value) -> rec.Text:
    """To follow the score's name."""
    if criterion.name != "bic" and score.is_Float:
        return (f"≈ exp({phrases.decimal_text(score)})",)
    return phrases.number(score)


def score_title(criterion: Criterion) -> str:
    title = TITLES[criterion.name]
    if criterion.name == "bdeu":
        title += f" (equivalent sample size {criterion.sample_size})"
    return f"{title} with the prior" if criterion.has_prior else title


def is_score(criterion: Criterion, score: Value, logarithm: arb) -> bool:
    is_logarithm = criterion.name == "bic" or score.is_Float
    return agrees(score if is_logarithm else real(score).log(), logarithm)


@dataclass(frozen=True)
class _ScoreFact(DataFact):
    criterion: Criterion = field(compare=False)

    subject = ("the scores",)


class _Factor(NamedTuple):
    family: Family
    parents: States
    counts: tuple[int, ...]
    alpha: fmpq
    value: Value


def _factors(scorer: Scorer, family: Family) -> Iterator[_Factor]:
    counts = scorer.data.tally(family)
    alpha = scorer.criterion.pseudocount(counts.size)
    whole = alpha * family[-1].size
    for states, row in phrases.rows_of(family, counts).items():
        if any(row):
            above = ((Rising(int(alpha.p), int(alpha.q), count), 1) for count in row if count)
            quotient = Product([*above, (Rising(int(whole.p), int(whole.q), sum(row)), -1)])
            yield _Factor(family, states, row, alpha, as_shown(scorer.criterion, quotient))


@dataclass(frozen=True)
class _Factors(_ScoreFact):
    factors: tuple[_Factor, ...]

    def _row(self, factor: _Factor) -> list[rec.Text]:
        family, parents, counts, alpha, value = factor
        above = " · ".join(f"rf({alpha}, {count})" for count in counts if count)
        below = f"rf({alpha * len(counts)}, {sum(counts)})"
        return [
            (family[-1],),
            phrases.states_text(dict(zip(family, parents, strict=False))),
            (", ".join(map(str, counts)),),
            (f"{above} / {below}", *phrases.equals(score_text(self.criterion, value))),
        ]

    def shown(self) -> Iterator[rec.Record]:
        header = ["variable", "parents", "counts", "factor"]
        yield phrases.grid(header, map(self._row, self.factors))

    def _is_right(self, factor: _Factor) -> bool:
        family, parents, counts, alpha, value = factor
        above = total(log_rising(arb(alpha), arb(count)) for count in counts)
        below = log_rising(arb(alpha * len(counts)), arb(sum(counts)))
        return (
            are_counts(self.cases, family, {parents: counts})
            and alpha == pseudocount(family, self.criterion)
            and is_score(self.criterion, value, above - below)
        )

    def holds(self, reference: Reference) -> bool:
        return all(map(self._is_right, self.factors))


@dataclass(frozen=True)
class _Shares(_ScoreFact):
    shares: tuple[tuple[Family, int, Value], ...]
    """Each family, with its free parameters and its share of the score."""

    def shown(self) -> Iterator[rec.Record]:
        rows = (
            [phrases.family_text(family), (f"{free:,}",), score_text(self.criterion, share)]
            for family, free, share in self.shares
        )
        yield phrases.grid(["family", "free parameters", "share of the score"], rows)

    def holds(self, reference: Reference) -> bool:
        return all(
            free == free_parameters(family)
            and is_score(self.criterion, share, self.cases.score(family, self.criterion))
            for family, free, share in self.shares
        )


@dataclass(frozen=True)
class _MeaningOfBic(DataFact):
    size: Value

    subject = ("the number of cases",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "BIC is the highest log-likelihood, less (k/2) log N for k free parameters and "
            f"N = {self.size} cases. It is a sum with one term for each family."
        )

    def holds(self, reference: Reference) -> bool:
        return bool(self.size == value_of(self.cases.size))


def score_working(cases: Cases, scorer: Scorer, families: Families) -> Iterator[rec.Record]:
    criterion, numbered = scorer.criterion, scorer.numbered(families)
    yield rec.Heading(("The score",))
    if criterion.name == "bic":
        yield _MeaningOfBic(cases, value_of(scorer.data.total))
    else:
        alpha = "1" if criterion.name == "k2" else f"{criterion.sample_size} over the table's size"
        yield rec.remark(
            f"{TITLES[criterion.name]} is P(data | graph), with a Dirichlet prior of α = {alpha} "
            "for each entry. A row of r entries with the counts n1, …, nr adds the factor "
            "rf(α, n1) ⋯ rf(α, nr) / rf(r α, n1 + … + nr), where "
            "rf(a, n) = a (a + 1) ⋯ (a + n − 1). A row without cases has the factor 1."
        )
        if sum(scorer.cells(parents) for _, parents in numbered) <= phrases.MOST_ENTRIES:
            factors = (own for family in families.values() for own in _factors(scorer, family))
            yield _Factors(cases, criterion, tuple(factors))
    if criterion.has_prior:
        yield rec.remark(
            "The prior of a graph is proportional to the product of its edges' weights, which "
            "each family's share includes."
        )
    shares = (
        (family, scorer.free_parameters(*own), as_shown(criterion, scorer.exact([own])))
        for family, own in zip(families.values(), numbered, strict=True)
    )
    yield _Shares(cases, criterion, tuple(shares))


def _edges(families: Families) -> _Edges:
    return frozenset(edges_in(families))


def _subsets(variables: Sequence[Variable]) -> Iterator[Family]:
    return (own for size in range(len(variables) + 1) for own in combinations(variables, size))


@dataclass(frozen=True)
class _SearchFact(_ScoreFact):
    constraints: Constraints = field(compare=False)

    subject = ("the search",)

    def is_allowed(self, family: Family) -> bool:
        rules, edges = self.constraints, {(p.name, family[-1].name) for p in family[:-1]}
        required = {edge for edge in rules.required if edge[1] == family[-1].name}
        return edges == required or (
            edges > required
            and edges.isdisjoint(rules.forbidden)
            and (rules.most_parents is None or len(edges) <= rules.most_parents)
            and worlds_of(family) <= limits.SEARCHED_CELLS
        )

    def score(self, edges: _Edges) -> arb | None:
        """The logarithm of a graph's score. None if it has a cycle, or is not allowed."""
        variables = self.cases.data.variables
        self.cases.spend(len(variables) ** 2 // 4)
        families = [(*(p for p in variables if (p.name, v.name) in edges), v) for v in variables]
        try:
            Dag({own[-1].name: [parent.name for parent in own[:-1]] for own in families})
        except Cycle:
            return None
        if not all(map(self.is_allowed, families)):
            return None
        return total(self.cases.score(family, self.criterion) for family in families)


@dataclass(frozen=True)
class Ranking(_SearchFact):
    graphs: tuple[Families, ...]
    scores: tuple[Value, ...]
    posteriors: tuple[Value, ...]
    """Empty where they are not shown."""
    chosen: Families

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark("All the graphs that are allowed, from the best down:")
        header = ["graph", score_title(self.criterion)]
        columns = [
            map(phrases.edges_text, self.graphs),
            (score_text(self.criterion, score) for score in self.scores),
        ]
        if self.posteriors:
            header.append("P(graph | data)")
            columns.append(map(phrases.number, self.posteriors))
        yield phrases.grid(header, zip(*columns, strict=True))

    def holds(self, reference: Reference) -> bool:
        ways = ((None, (a, b), (b, a)) for a, b in combinations(self.cases.data.places, 2))
        every = (frozenset(filter(None, way)) for way in product(*ways))
        allowed = {edges: own for edges in every if (own := self.score(edges)) is not None}
        listed = list(map(_edges, self.graphs))
        chosen = allowed.get(_edges(self.chosen))
        if chosen is None or len(listed) != len(allowed) or set(listed) != allowed.keys():
            return False
        truths = [allowed[edges] for edges in listed]
        weights = [(truth - truths[0]).exp() for truth in truths]
        return (
            not is_above(truths[0], chosen)
            and not any(is_above(later, earlier) for earlier, later in pairwise(truths))
            and all(is_score(self.criterion, *p) for p in zip(self.scores, truths, strict=True))
            and all(map(agrees, self.posteriors, (own / total(weights) for own in weights)))
        )


@dataclass(frozen=True)
class Best(_SearchFact):
    """That no graph scores higher than the one that was found."""

    graph: Families
    sets: int

    subject = ("that no graph is better",)

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "The score has one share for each family, and in every graph some variable is no "
            "parent. So the best graph on a set of variables is the best graph on all but one of "
            "them, with the best parents for that one. Working up through all "
            f"{self.sets:,} sets covers every graph."
        )

    def holds(self, reference: Reference) -> bool:
        variables = self.cases.data.variables
        self.cases.spend(len(variables) * 3 ** len(variables))

        def scores(among: Family) -> Iterable[arb]:
            for last in among:
                others = tuple(variable for variable in among if variable != last)
                families = ((*parents, last) for parents in _subsets(others))
                if (rest := highest(others)) is not None:
                    allowed = filter(self.is_allowed, families)
                    yield from (rest + self.cases.score(own, self.criterion) for own in allowed)

        @cache
        def highest(among: Family) -> arb | None:
            return max(scores(among), key=arb.mid, default=None) if among else arb(0)

        own, best = self.score(_edges(self.graph)), highest(variables)
        is_best = own is not None and best is not None and agrees(own, best)
        return is_best and self.sets == 2 ** len(variables)


def _changes(edges: _Edges, names: Iterable[str]) -> Iterator[tuple[tuple[str, Edge], _Edges]]:
    """Each move, with the graph that it gives."""
    for first, second in permutations(names, 2):
        edge = first, second
        if edge in edges:
            yield ("remove", edge), edges - {edge}
            yield ("reverse", edge), edges - {edge} | {(second, first)}
        else:
            yield ("add", edge), edges | {edge}


@dataclass(frozen=True)
class Climb(_SearchFact):
    """That each move gains most, and that none gains at the end."""

    start: Families
    moves: tuple[tuple[str, Edge, Value], ...]
    end: Families

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark(
            "Each move adds, removes or reverses the edge that gains most. Where none gains, "
            "reversals that change nothing may lead to one that does. The search starts from ",
            *phrases.edges_text(self.start),
            "." if self.moves else ", and finds no move.",
        )
        rows: Iterator[list[rec.Text]] = (
            [
                (f"{number}",),
                (f"{kind} ", rec.Path(edge, ("->",))),
                score_text(self.criterion, gain),
            ]
            for number, (kind, edge, gain) in enumerate(self.moves[: phrases.MOST_ENTRIES], 1)
        )
        title = "adds to BIC" if self.criterion.name == "bic" else "multiplies the score by"
        if self.moves:
            yield phrases.grid(["move", "edge", title], rows)
            yield from phrases.cut_short(self.moves, "moves")

    def _is_highest(self, score: arb, graphs: Iterable[_Edges]) -> bool:
        return not any(own is not None and is_above(own, score) for own in map(self.score, graphs))

    def holds(self, reference: Reference) -> bool:
        names, edges = self.cases.data.places, _edges(self.start)
        for kind, edge, gain in self.moves:
            changes = dict(_changes(edges, names))
            if (kind, edge) not in changes:
                return False
            old, new = self.score(edges), self.score(changes[kind, edge])
            if old is None or new is None or not is_score(self.criterion, gain, new - old):
                return False
            if not self._is_highest(new, [edges, *changes.values()]):
                return False
            edges = changes[kind, edge]
        last, around = self.score(edges), dict(_changes(edges, names)).values()
        return edges == _edges(self.end) and last is not None and self._is_highest(last, around)
