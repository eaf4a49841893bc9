"""Settles an implication: the order in which the methods are tried, and the kernel's last word."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from symbn.graph.separation import is_separated, separation_word
from symbn.graph.separators import cut_statements
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof import from_undirected
from symbn.proof.closure import Closure
from symbn.proof.countermodels import Worlds, catalogue, copies, open_paths
from symbn.proof.from_graph import derive_separation
from symbn.proof.kernel.claims import Rejected
from symbn.proof.kernel.derivations import Line, Theorem, check_proof
from symbn.proof.kernel.tables import Distribution, Violation, check_counterexample
from symbn.proof.ledger import Ledger
from symbn.proof.premises import Premises, Problem, essential, restricted
from symbn.proof.shortening import shortened
from symbn.proof.single_steps import Stock
from symbn.proof.triples import Deadline, Universe, claim_of

_FIRST_GRAPHS = 30
_MOST_CUTS = 200
"""The separations of an undirected graph that a search beside given statements starts from."""


@dataclass(frozen=True, slots=True)
class Proved:
    lines: tuple[Line, ...]
    theorem: Theorem


@dataclass(frozen=True, slots=True)
class Refuted:
    table: Distribution
    violation: Violation


@dataclass(frozen=True, slots=True)
class Open:
    why: str = ""
    """What the size of the problem ruled out, as a sentence. Empty if only the time ran out."""


class _Search:
    def __init__(self, premises: Premises, goal: Statement, positive: bool, seconds: float) -> None:
        self._premises, self._goal, self._positive = premises, goal, positive
        self._deadline = Deadline(seconds)
        self._names = premises.names(goal)

    def _proved(self, ledger: Ledger, universe: Universe, shorten: bool = True) -> Proved:
        goal = universe.triple(self._goal)
        if shorten:
            ledger = shortened(ledger, list(map(universe.triple, self._premises.all)), goal)
        lines = tuple(ledger.lines([goal], universe))
        theorem = check_proof(lines, self._premises.by_claim, claim_of(self._goal))
        if theorem.needs_positivity and not self._positive:
            raise Rejected("the proof uses intersection, which was not allowed")
        return Proved(lines, theorem)

    def _refuted(self, worlds: Worlds | None, names: Sequence[str]) -> Refuted | None:
        """`worlds` is on `names`, and the other variables become constant."""
        if worlds is None:
            return None
        columns = {}
        for name, states in zip(names, zip(*worlds, strict=True), strict=True):
            numbers = {state: number for number, state in enumerate(sorted(set(states)))}
            columns[name] = [numbers[state] for state in states]
        keys = zip(*(columns.get(name, [0] * len(worlds)) for name in self._names), strict=True)
        common = math.gcd(*worlds.values())
        rows = sorted(zip(keys, (weight // common for weight in worlds.values()), strict=True))
        table = Distribution(self._names, dict(rows))
        try:
            premises, goal = self._premises.claims_on(table), claim_of(self._goal)
            return Refuted(table, check_counterexample(table, premises, goal, self._positive))
        except Rejected:
            return None

    def in_one_step(self) -> Proved | None:
        claims, universe = self._premises.by_claim, Universe(self._names)
        ledger, goal = Ledger(map(universe.triple, claims)), claim_of(self._goal)
        ways = Stock(claims).ways(goal, strict=True)
        # Intersection waits until it is known that the goal needs positivity.
        for rule, uses in (way for way in ways if way[0] != "intersection"):
            ledger.add(universe.triple(goal), rule, *map(universe.triple, uses))
        return self._proved(ledger, universe) if universe.triple(goal) in ledger.reasons else None

    def by_graph(self, dag: Dag) -> Proved | Refuted | None:
        if not is_separated(dag, self._goal):
            worlds = open_paths.along_path(dag, self._goal, self._names, self._positive)
            return self._refuted(worlds, self._names)
        universe = Universe(self._names)
        markov = map(universe.triple, self._premises.markov)
        ledger = Ledger(map(universe.triple, self._premises.all))
        goal = universe.triple(self._goal)
        derive_separation(dag, {triple.left: triple for triple in markov}, goal, universe, ledger)
        return self._proved(ledger, universe)

    def by_undirected(self, graph: UndirectedGraph) -> Proved | Refuted | None:
        """For the global property, the premises must list the goal, widened."""
        goal, names, kind = self._goal, self._names, self._premises.kind
        if not is_separated(graph, goal):
            return self._refuted(copies.along_open_path(graph, goal, names, self._positive), names)
        universe = Universe(names)
        ledger, wanted = Ledger(map(universe.triple, self._premises.all)), universe.triple(goal)
        if kind != "pairwise" and (side := from_undirected.enclosed_side(graph, goal)):
            from_undirected.derive_by_contraction(graph, side, wanted, universe, ledger)
        elif kind == "global":
            ledger.narrow(universe.triple(from_undirected.widened(graph, goal)), wanted)
        elif self._positive:
            from_undirected.derive_by_intersection(
                graph, kind == "pairwise", wanted, universe, ledger
            )
        elif kind == "pairwise":
            return self._refuted(copies.against_pairwise(goal, names), names)
        else:
            return self._refuted(copies.against_local(graph, goal, names), names)
        return self._proved(ledger, universe)

    def in_general(self) -> Proved | Refuted | Open:
        universe, problem = essential(self._premises.all, self._goal)
        premises = list(map(universe.triple, self._premises.all))
        ledger, names = Ledger(premises), universe.names[: problem.size]
        for premise, part in restricted(premises, (1 << problem.size) - 1):
            ledger.narrow(premise, part)
        for positive in sorted({False, self._positive}):
            closure = Closure(problem.premises, positive, problem.goal, self._deadline.share(0.3))
            if closure.derive(problem.goal, ledger):
                return self._proved(ledger, universe)
        for worlds in _quick_tables(problem, self._positive, self._deadline.share(0.3)):
            if refuted := self._refuted(worlds, names):
                return refuted

        # Imported late, as HiGHS takes longer to load than a textbook exercise takes to prove.
        from symbn.proof import beyond_axioms, entropies

        most = entropies.MOST_VARIABLES
        is_small = problem.size <= most
        rounds = beyond_axioms.Rounds(problem, ledger, self._deadline.share(0.7))
        if is_small and rounds.reach_goal(self._positive):
            return self._proved(ledger, universe, shorten=False)
        for worlds in _random_tables(problem, self._positive, self._deadline):
            if refuted := self._refuted(worlds, names):
                return refuted
        untried = (
            "No proof by the axioms and no counterexample was found in time. There are too "
            f"many variables for Shannon's inequalities: {problem.size} bear on the goal, and the "
            f"limit is {most}."
        )
        return Open("" if is_small else untried)


def _quick_tables(problem: Problem, positive: bool, deadline: Deadline) -> Iterator[Worlds | None]:
    yield catalogue.refutation(problem, positive, deadline)
    if positive or problem.size > 4:
        random = Random(0)
        for _ in range(_FIRST_GRAPHS):
            yield open_paths.from_random_graph(problem, positive, random, deadline)


def _random_tables(problem: Problem, positive: bool, deadline: Deadline) -> Iterator[Worlds | None]:
    from symbn.proof.countermodels import coincidences, linear

    random = Random(1)
    yield catalogue.refutation(problem, positive, deadline.share(0.3), several=True)
    while not deadline.passed:
        if not positive and problem.size <= linear.MOST_VARIABLES:
            yield linear.refutation(problem, random, deadline)
        if problem.size <= coincidences.MOST_VARIABLES:
            yield coincidences.refutation(problem, positive, random)
        yield open_paths.from_random_graph(problem, positive, random, deadline)


def _with_needed_separations(premises: Premises, goal: Statement) -> Premises:
    graph = premises.undirected
    if graph is None or premises.kind != "global":
        return premises
    if is_separated(graph, goal):
        return premises.citing([from_undirected.widened(graph, goal)])
    return premises.citing(islice(cut_statements(graph), _MOST_CUTS if premises.given else 0))


def decide(
    premises: Premises, goal: Statement, positive: bool, seconds: float
) -> Proved | Refuted | Open:
    """Whether the goal holds in every distribution (strictly positive, if so asked) in which the
    premises do. The search gives up after about `seconds`.
    """
    search = _Search(_with_needed_separations(premises, goal), goal, positive, seconds)
    if proved := search.in_one_step():
        return proved
    if (graph := premises.graph) is not None:
        if (
            found := search.by_graph(graph)
            if isinstance(graph, Dag)
            else search.by_undirected(graph)
        ):
            return found
        if not premises.given:
            return Open(
                f"The goal is no {separation_word(graph)}, so it does not follow, but a "
                f"table that shows it would have more than {open_paths.MOST_ROWS:,} rows."
            )
    return search.in_general()


def follows_if_positive(premises: Premises, goal: Statement, seconds: float) -> bool:
    """Whether a quick search proves the goal by the five axioms. A DAG alone gains nothing."""
    if premises.undirected and is_separated(premises.undirected, goal):
        return True
    if not premises.given:
        return False
    _, problem = essential(premises.all, goal)
    if not Closure(problem.premises, True, problem.goal, Deadline(seconds)).source(problem.goal):
        return False
    return isinstance(decide(premises, goal, True, seconds), Proved)
