"""How a graph was chosen: mutual informations, scores, and the moves of hill climbing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cmp_to_key

import sympy

from symbn.model.variable import Variable
from symbn.topics.learning.data import Families
from symbn.topics.learning.products import Product, Rising
from symbn.topics.learning.scores import TITLES, Scorer
from symbn.topics.learning.search import Constraints, Graph, Move, all_graphs
from symbn.topics.learning.trees import Link, Tree
from symbn.topics.learning.working import phrases
from symbn.topics.learning.working.counting import values_of
from symbn.working import expressions as ex
from symbn.working import records as rec

_FATES = {
    "required": "required",
    "taken": "taken",
    "tied": "left out, but as good as one taken",
    "cycle": "would close a cycle",
    "forbidden": "forbidden",
}
_MOST_PAIRS_WORKED = 10
_MOST_VARIABLES_LISTED = 3


def _pair(tree: Tree, link: Link) -> tuple[Variable, Variable]:
    return tree.scorer.data.variables[link.first], tree.scorer.data.variables[link.second]


def link_path(tree: Tree, link: Link) -> rec.Path:
    return rec.Path(tuple(variable.name for variable in _pair(tree, link)), ("--",))


def information_grid(tree: Tree, links: Sequence[Link]) -> rec.Grid:
    sharing = Counter(link.rank for link in tree.links)
    rows: Iterator[list[rec.Text]] = (
        [
            (f"{link.rank}" + " (tie)" * (sharing[link.rank] > 1),),
            (link_path(tree, link),),
            phrases.logarithm(tree.information(link), in_bits=True),
            (_FATES[link.fate],),
        ]
        for link in links
    )
    return phrases.grid(["rank", "pair", "mutual information, in bits", "edge"], rows)


def _information(tree: Tree, link: Link) -> Iterator[rec.Block]:
    pair = _pair(tree, link)
    counts = values_of(tree.scorer.data.counts({"": pair})[""])
    if counts.size > phrases.MOST_ENTRIES // _MOST_PAIRS_WORKED:
        return
    total, rows, columns = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    terms = tuple(
        ex.Multiply(
            (
                ex.Constant(counts[i, j] / total),
                ex.Function("log2", ex.Constant(counts[i, j] * total / (rows[i] * columns[j]))),
            )
        )
        for i, j in zip(*counts.nonzero(), strict=True)
    )
    yield rec.remark("Counts of ", pair[0], " and ", pair[1], ":")
    yield phrases.table_grid(pair, counts, phrases.number, total=True)
    value = phrases.logarithm(tree.information(link), in_bits=True)
    worked = ex.Add(terms) if len(terms) > 1 else terms[0]
    yield rec.remark("MI(", pair[0], "; ", pair[1], ") = ", worked, *phrases.equals(value))


def tree_working(tree: Tree) -> Iterator[rec.Block]:
    yield rec.Heading(("The tree",))
    yield rec.remark(
        "The log-likelihood of a tree is N times the sum of the mutual informations along its "
        "edges, less a part that is the same for all trees. From the frequencies P in the data, "
        "MI(X; Y) = Σ P(x, y) log2(P(x, y) / (P(x) P(y)))."
    )
    if len(tree.links) <= _MOST_PAIRS_WORKED:
        for link in sorted(tree.links):
            yield from _information(tree, link)
    yield rec.remark(
        "Take the pairs from the highest down, and skip any that would close a cycle (Kruskal's "
        "algorithm). The values are compared exactly. Then point all edges away from a root; "
        "every root gives the same distribution."
    )
    if tree.links:
        yield information_grid(tree, tree.links[: phrases.MOST_ENTRIES])
        yield from phrases.cut_short(tree.links, "pairs")


def score_text(scorer: Scorer, score: Product) -> rec.Text:
    """To follow the score's name. BIC is a logarithm already."""
    if scorer.criterion.name == "bic":
        return phrases.logarithm(score)
    value = score.fraction(phrases.READABLE_DIGITS)
    return (f"≈ exp({score.log_decimal(8)})",) if value is None else (rec.Number(value),)


def score_title(scorer: Scorer) -> str:
    criterion = scorer.criterion
    size = f" (equivalent sample size {criterion.sample_size})" * (criterion.name == "bdeu")
    return f"{TITLES[criterion.name]}{size}" + " with the prior" * criterion.has_prior


def _rising_rows(scorer: Scorer, family: tuple[Variable, ...]) -> Iterator[list[rec.Text]]:
    counts = scorer.data.tally(family)
    each = scorer.criterion.pseudocount(counts.size)
    whole = each * family[-1].size
    for states, row in phrases.rows_of(family, counts):
        if total := sum(map(int, row)):
            above = [Rising(int(each.p), int(each.q), int(count)) for count in row if count]
            below = Rising(int(whole.p), int(whole.q), total)
            quotient = Product([*((factor, 1) for factor in above), (below, -1)])
            worked = " · ".join(f"rf({each}, {factor.length})" for factor in above)
            yield [
                (family[-1],),
                phrases.states_text(dict(zip(family, states, strict=False))),
                (", ".join(map(str, row)),),
                (f"{worked} / rf({whole}, {total})", *phrases.equals(score_text(scorer, quotient))),
            ]


def score_working(scorer: Scorer, families: Families) -> Iterator[rec.Block]:
    criterion, numbered = scorer.criterion, scorer.numbered(families)
    yield rec.Heading(("The score",))
    if criterion.name == "bic":
        yield rec.remark(
            "BIC is the highest log-likelihood, less (k/2) log N for k free parameters and "
            f"N = {scorer.data.total} cases. It is a sum with one term for each family."
        )
    else:
        alpha = "1" if criterion.name == "k2" else f"{criterion.sample_size} over the table's size"
        yield rec.remark(
            f"{TITLES[criterion.name]} is P(data | graph), with a Dirichlet prior of α = {alpha} "
            "for each entry. A row of r entries with the counts n1, …, nr adds the factor "
            "rf(α, n1) ⋯ rf(α, nr) / rf(r α, n1 + … + nr), where "
            "rf(a, n) = a (a + 1) ⋯ (a + n − 1). A row without cases has the factor 1."
        )
        sizes = (scorer.cells(parents) for _, parents in numbered)
        if sum(sizes) <= phrases.MOST_ENTRIES:
            rows = (row for family in families.values() for row in _rising_rows(scorer, family))
            yield phrases.grid(["variable", "parents", "counts", "factor"], rows)
    if criterion.has_prior:
        yield rec.remark(
            "The prior of a graph is proportional to the product of its edges' weights, which "
            "each family's share includes."
        )
    shares = (
        [
            phrases.family_text(family),
            (f"{scorer.free_parameters(*own):,}",),
            score_text(scorer, scorer.exact([own])),
        ]
        for family, own in zip(families.values(), numbered, strict=True)
    )
    yield phrases.grid(["family", "free parameters", "share of the score"], shares)


def _ranking(scorer: Scorer, constraints: Constraints) -> rec.Grid:
    def lower(first: Graph, second: Graph) -> int:
        return scorer.compare(enumerate(second), enumerate(first))

    graphs = sorted(all_graphs(scorer, constraints), key=cmp_to_key(lower))
    scores = [scorer.exact(enumerate(graph)) for graph in graphs]
    header = ["graph", score_title(scorer)]
    rows = [
        [phrases.edges_text(scorer.named(graph)), score_text(scorer, score)]
        for graph, score in zip(graphs, scores, strict=True)
    ]
    ratios = [(score / scores[0]).fraction(1_000) for score in scores]
    if scorer.criterion.name != "bic" and None not in ratios:
        header.append("P(graph | data)")
        for row, ratio in zip(rows, ratios, strict=True):
            row.append(phrases.number(ratio / sympy.Add(*ratios)))
    return phrases.grid(header, rows)


def search_working(scorer: Scorer, constraints: Constraints) -> Iterator[rec.Block]:
    yield rec.Heading(("The search",))
    if len(scorer.data.variables) <= _MOST_VARIABLES_LISTED:
        yield rec.remark("All the graphs that are allowed, from the best down:")
        yield _ranking(scorer, constraints)
        return
    yield rec.remark(
        "The score has one share for each family, and in every graph some variable is no parent. "
        "So the best graph on a set of variables is the best graph on all but one of them, with "
        "the best parents for that one. Working up through all "
        f"{2 ** len(scorer.data.variables):,} sets covers every graph."
    )


def climb_working(scorer: Scorer, graph: Graph, moves: Sequence[Move]) -> Iterator[rec.Block]:
    first, variables = dict(enumerate(graph)), scorer.data.variables
    for move in reversed(moves):
        first.update(move.before)
    yield rec.Heading(("The search",))
    yield rec.remark(
        "Each move adds, removes or reverses the edge that gains most. Where none gains, "
        "reversals that change nothing may lead to one that does. The search starts from ",
        *phrases.edges_text(scorer.named(first.values())),
        "." if moves else ", and finds no move.",
    )
    rows = (
        [
            (f"{number}",),
            (f"{move.kind} ", phrases.arrow(variables[move.parent], variables[move.child])),
            score_text(scorer, scorer.exact(move.after, move.before)),
        ]
        for number, move in enumerate(moves[: phrases.MOST_ENTRIES], 1)
    )
    gain = "adds to BIC" if scorer.criterion.name == "bic" else "multiplies the score by"
    if moves:
        yield phrases.grid(["move", "edge", gain], rows)
        yield from phrases.cut_short(moves, "moves")
