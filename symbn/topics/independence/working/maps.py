"""The working for graphs that fit a distribution, and for lists of its independences."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from symbn.asking.shapes.graphs import Graph
from symbn.graph.markov import elementary_statements, ordered_statements
from symbn.graph.separation import AnyGraph, nodes_of, own_graph, separation_word
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.imaps import without_one
from symbn.proof.distribution.independences import Holds
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.judge import Judge, pair_statements
from symbn.topics.independence.working.valves import name
from symbn.working.records import Fact, Items, Names, Record, Text, remark
from symbn.working.reference import Reference


def graph_word(model: Model, is_deciding: bool = True) -> str:
    """What a true statement is called if the model's graph `is_deciding`. Else it is empty."""
    return separation_word(own_graph(model)) if is_deciding else ""


def _truth_word(holds: bool, by_graph: str) -> str:
    """A bare graph has no numbers, so nothing can fail in it."""
    if by_graph:
        return f" is a {by_graph}" if holds else f" is no {by_graph}"
    return " holds" if holds else " fails"


def _test(reference: Reference, by_graph: str | bool, among: Sequence[str] = ()) -> Holds:
    judge = Judge.of(reference)
    return judge.separates if by_graph else lambda statement: judge.holds(statement, among)


def claims_of(dag: Dag) -> list[Statement]:
    """As `ordered_statements`, which the checks may not lean on."""
    earlier: list[str] = []
    claims = []
    for node in dag.order:
        if others := [other for other in earlier if other not in dag.parents[node]]:
            claims.append(Statement((node,), tuple(others), dag.parents[node]))
        earlier.append(node)
    return claims


class Trial(NamedTuple):
    """A statement that tries a `screen`, such as a node's parents: all of it, or less one."""

    label: Text
    statement: Statement
    holds: bool
    screen: tuple[str, ...]


@dataclass(frozen=True)
class Trials(Fact):
    subject = ("a list of statements that hold or fail",)

    trials: tuple[Trial, ...]
    by_graph: str = ""
    """As `graph_word` gives it."""

    def shown(self) -> Iterator[Record]:
        lines = ((*t.label, t.statement, _truth_word(t.holds, self.by_graph)) for t in self.trials)
        if self.trials:
            yield Items(tuple(lines))

    def is_true(self, reference: Reference) -> bool:
        test = _test(reference, self.by_graph)
        return all(
            set(statement.given) == set(screen) - set(statement.right) and test(statement) == holds
            for _, statement, holds, screen in self.trials
        )


def tried_in_turn(statements: Iterable[Statement], holds: Holds, by_graph: str) -> Trials:
    """The trials of these statements, as far as the first that fails."""
    trials = []
    for statement in statements:
        trials.append(Trial((), statement, holds(statement), statement.given))
        if not trials[-1].holds:
            break
    return Trials(tuple(trials), by_graph)


def imap_steps(dag: Dag, by_graph: str) -> Iterator[Record]:
    """For a minimal I-map whose nodes stand in the order asked for."""
    yield remark(
        "Each variable gets as its parents a minimal set of earlier ones that makes it "
        "independent of the other earlier ones."
    )
    screened = {statement.left[0]: statement for statement in ordered_statements(dag)}
    for node, parents in dag.parents.items():
        trials = [
            Trial((name(p), " is needed: "), without_one((node,), parents, p), False, parents)
            for p in parents
        ]
        if node in screened:
            trials.append(Trial(("no other is: ",), screened[node], True, parents))
        own = ("the parents ", Names(parents, is_set=True)) if parents else ("no parents",)
        yield remark(name(node), " gets ", *own, ":" if trials else ".")
        yield Trials(tuple(trials), by_graph)


def joint_blanket_steps(
    nodes: tuple[str, ...], blanket: tuple[str, ...], rest: tuple[str, ...]
) -> Iterator[Record]:
    trials = [Trial((), Statement(nodes, rest, blanket), True, blanket)] if rest else []
    trials += (Trial((), without_one(nodes, blanket, node), False, blanket) for node in blanket)
    yield remark(
        "A joint table has no graph. The blanket screens off the rest, with none to spare."
    )
    yield Trials(tuple(trials))


@dataclass(frozen=True)
class GraphClaims(Fact):
    """The statements that make a graph an I-map, as far as the first that fails."""

    dag: Dag
    is_imap: bool
    tried: Trials

    @staticmethod
    def of(dag: Dag, is_imap: bool, holds: Holds, by_graph: str) -> "GraphClaims":
        return GraphClaims(dag, is_imap, tried_in_turn(ordered_statements(dag), holds, by_graph))

    def shown(self) -> Iterator[Record]:
        if not self.tried.trials:
            yield remark("The graph is complete and claims no independence, so it is an I-map.")
            return
        where = "holds in the distribution"
        if self.tried.by_graph:
            where = f"is a {self.tried.by_graph} in the model's graph"
        yield remark(
            "The graph claims that, given its parents, each variable is independent of the other "
            f"earlier ones. It is an I-map if each such claim {where}:"
        )
        yield self.tried

    def is_true(self, reference: Reference) -> bool:
        trials, claims = self.tried.trials, claims_of(self.dag)
        needed = claims if self.is_imap else claims[: len(trials)]
        all_hold = all(trial.holds for trial in trials)
        return self.is_imap == all_hold and [trial.statement for trial in trials] == needed


def edges_steps(dag: Dag, holds: Holds, by_graph: str) -> list[Record]:
    trials = []
    for parent, child in dag.edges:
        label, spared = arrow(parent, child), without_one((child,), dag.parents[child], parent)
        trials.append(Trial((label, ": "), spared, holds(spared), dag.parents[child]))
    if not trials:
        return [remark("It has no arrow to spare.")]
    rule = "An arrow can be spared if the child is independent of that parent, given its others:"
    return [remark(rule), Trials(tuple(trials), by_graph)]


@dataclass(frozen=True)
class Faithfulness(Fact):
    """An independence of the model that `graph` has `missed`, or None if it shows them all."""

    subject = ("that the graph shows every independence",)

    graph: AnyGraph
    missed: Statement | None
    method: str
    """How such a one is looked for."""

    def shown(self) -> Iterator[Record]:
        yield remark(self.method)

    def is_true(self, reference: Reference) -> bool:
        judge, names = Judge.of(reference), list(nodes_of(self.graph))
        if self.missed is not None:
            return judge.holds(self.missed) and not judge.separates(self.missed, self.graph)
        # A unit for each statement, so that too many are refused at once.
        judge.spend(math.comb(len(names), 2) << max(len(names) - 2, 0))
        connected = (s for s in pair_statements(names) if not judge.separates(s, self.graph))
        return not any(judge.holds(statement, names) for statement in connected)


@dataclass(frozen=True)
class Survey(Fact):
    """The statements about two of the variables that hold or, if `in_graph`, are separations."""

    subject = ("the list of statements",)

    names: tuple[str, ...]
    found: tuple[Statement, ...]
    tried: tuple[int, ...]
    """How many there are with nothing given, with one variable given, and so on."""
    in_graph: bool

    @staticmethod
    def of(names: Sequence[str], found: Sequence[Statement], in_graph: bool) -> "Survey":
        tried = Counter(len(statement.given) for statement in elementary_statements(names))
        return Survey(tuple(names), tuple(found), tuple(tried.values()), in_graph)

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Two sets are independent given Z exactly if each variable of one is independent "
            "of each variable of the other, given Z and any more of their variables. So only "
            f"the {sum(self.tried):,} statements about two single variables are tried."
        )
        held = Counter(len(statement.given) for statement in self.found)
        counts = enumerate(self.tried)
        if self.tried:
            yield Items(tuple((f"with {n} given: {held[n]:,} of {own:,}",) for n, own in counts))

    def is_true(self, reference: Reference) -> bool:
        statements = list(pair_statements(self.names))
        if Counter(len(s.given) for s in statements) != dict(enumerate(self.tried)):
            return False
        holding = filter(_test(reference, self.in_graph, self.names), statements)
        return Counter(self.found) == Counter(holding)


@dataclass(frozen=True)
class SparsestMaps(Fact):
    """I-maps with so many `arrows`, and none has fewer. The first are shown with their `claims`."""

    subject = ("the sparsest I-maps",)

    dags: tuple[Dag, ...]
    arrows: int
    claims: tuple[tuple[Statement, ...], ...]
    by_graph: str

    def shown(self) -> Iterator[Record]:
        def item(dag: Dag, claims: tuple[Statement, ...]) -> Text:
            parts = [p for claim in claims for p in ("; ", claim, _truth_word(True, self.by_graph))]
            return *Graph.of(dag).text(), ": ", *(parts[1:] or ["it claims nothing"])

        yield remark(
            "In each order of the variables, each gets the fewest parents that make it "
            f"independent of the other earlier ones. No order needs fewer than {self.arrows} "
            f"{'arrow' if self.arrows == 1 else 'arrows'}. What the best graphs claim is true:"
        )
        yield Items(tuple(map(item, self.dags, self.claims)))
        if len(self.claims) < len(self.dags):
            yield remark("The others go alike.")

    def is_true(self, reference: Reference) -> bool:
        names = tuple(self.dags[0].parents)
        holds = cache(_test(reference, self.by_graph, names))

        def fewest_parents(node: str, earlier: tuple[str, ...]) -> int:
            for size in range(len(earlier)):
                for parents in combinations(earlier, size):
                    others = tuple(other for other in earlier if other not in parents)
                    if holds(Statement((node,), others, parents)):
                        return size
            return len(earlier)

        @cache
        def fewest_arrows(nodes: tuple[str, ...]) -> int:
            orders = ((last, tuple(node for node in nodes if node != last)) for last in nodes)
            return min(
                (fewest_arrows(e) + fewest_parents(last, e) for last, e in orders), default=0
            )

        claims = [tuple(claims_of(dag)) for dag in self.dags]
        return (
            list(self.claims) == claims[: len(self.claims)]
            and {len(dag.edges) for dag in self.dags} == {self.arrows}
            and all(holds(claim) for own in claims for claim in own)
            and fewest_arrows(names) == self.arrows
        )
