"""The working for PC: each test, each removal and each orientation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from symbn.graph.orientation import Edge, Triple
from symbn.graph.pc import Run, Trial
from symbn.topics.graphs.faithfulness import Discovery
from symbn.topics.graphs.working.edges import both_ways, collider, line, lines_text, linked
from symbn.topics.graphs.working.faithfulness import Conclusion, independence_test
from symbn.topics.graphs.working.orienting import MeekSteps
from symbn.topics.independence.working.valves import name
from symbn.working.records import (
    Fact,
    Grid,
    Items,
    Names,
    Path,
    Record,
    Text,
    remark,
    separated,
)
from symbn.working.reference import Reference

_MOST_SHOWN = {"brief": 0, "normal": 400}
"""With more tests than these, only those that remove an edge are shown."""


def _ends(trial: Trial) -> Edge:
    return trial.statement.left[0], trial.statement.right[0]


@dataclass(frozen=True)
class Outcomes(Fact):
    """How the tests of one round came out."""

    subject = ("the outcomes of the tests",)

    names: tuple[str, ...]
    trials: tuple[Trial, ...]
    is_bare: bool
    shows_all: bool

    def shown(self) -> Iterator[Record]:
        yes, no = ("separated", "connected") if self.is_bare else ("holds", "fails")
        rows, removed = [], set()
        for trial in self.trials:
            step: Text = ()
            if trial.holds and _ends(trial) not in removed:
                removed.add(_ends(trial))
                step = "remove ", line(*_ends(trial))
            if trial.holds or self.shows_all:
                rows.append(((trial.statement,), (yes if trial.holds else no,), step))
        if rows:
            yield Grid((("Test",), ("Outcome",), ("Step",)), tuple(rows))
        if hidden := len(self.trials) - len(rows):
            yield remark(f"Tests that find no independence, not shown: {hidden:,}.")

    def is_true(self, reference: Reference) -> bool:
        holds = independence_test(reference, self.is_bare, self.names)
        return all(holds(trial.statement) == trial.holds for trial in self.trials)


@dataclass(frozen=True)
class Search(Fact):
    """The tests are those that PC asks for, and leave these `edges`."""

    names: tuple[str, ...]
    rounds: tuple[Outcomes, ...]
    edges: tuple[Edge, ...]

    def shown(self) -> Iterator[Record]:
        yield remark(
            "Start with an edge between every two of ",
            Names(self.names),
            ". Each round tests the ends of each edge, given some neighbours that one end had when "
            "the round began. If they are independent, the edge is removed.",
        )
        for size, outcomes in enumerate(self.rounds):
            given = "nothing" if not size else "1 neighbour" if size == 1 else f"{size} neighbours"
            yield remark(f"Given {given}:")
            yield outcomes
        lead = "No edge has enough neighbours for another round. " if self.rounds else ""
        yield remark(lead, "The skeleton has ", *lines_text(self.edges), ".")

    def is_true(self, reference: Reference) -> bool:
        joined = both_ways(combinations(self.names, 2))
        for size, trials in enumerate([*(own.trials for own in self.rounds), ()]):
            near = linked(joined, self.names)
            due = {
                (frozenset((a, b)), frozenset(given))
                for a, b in joined
                for given in combinations(near[a] - {b}, size)
            }
            done = {(frozenset(_ends(t)), frozenset(t.statement.given)) for t in trials}
            removed = both_ways(_ends(trial) for trial in trials if trial.holds)
            if done - due or any(tuple(ends) not in removed for ends, _ in due - done):
                return False
            joined -= removed
        return joined == both_ways(self.edges)


@dataclass(frozen=True)
class UnshieldedTriples(Fact):
    """Each A – C – B with A and B apart, and whether C is in what separated them."""

    run: Run

    def _every(self) -> list[Triple]:
        near = self.run.oriented.graph.skeleton.neighbours
        every = ((a, c, b) for c, own in near.items() for a, b in combinations(own, 2))
        return [(a, c, b) for a, c, b in every if b not in near[a]]

    def shown(self) -> Iterator[Record]:
        if not (triples := self._every()):
            yield remark(
                "No two variables that are apart share a neighbour: there is no immorality."
            )
            return
        yield remark(
            "Two variables that are apart and share a neighbour make an immorality with it, "
            "unless it is in the set that separated them:"
        )
        immoral, ambiguous = set(self.run.immoralities), set(self.run.ambiguous)
        yield Items(tuple(self._item(own, own in immoral, own in ambiguous) for own in triples))

    def _item(self, triple: Triple, is_immoral: bool, is_ambiguous: bool) -> Text:
        a, middle, b = triple
        sets = self.run.separators[frozenset((a, b))]
        lead = Path(triple, ("--", "--")), ": ", name(middle)
        holding, lacking = (
            separated((Names(own, is_set=True) for own in sets if (middle in own) == is_in), " or ")
            for is_in in (True, False)
        )
        if is_ambiguous:
            return *lead, " is in ", *holding, " but not in ", *lacking, ", which no DAG allows"
        if is_immoral:
            return *lead, " is not in ", *lacking, ", so ", collider(triple)
        return *lead, " is in ", *holding, ", so there is none"

    def is_true(self, reference: Reference) -> bool:
        sets: dict[frozenset[str], list[tuple[str, ...]]] = {}
        for trial in (own for own in self.run.trials if own.holds):
            sets.setdefault(frozenset(_ends(trial)), []).append(trial.statement.given)
        immoral, ambiguous = set(), set()
        for a, middle, b in self._every():
            holding = [own for own in sets[frozenset((a, b))] if middle in own]
            if not holding:
                immoral.add((a, middle, b))
            elif holding != sets[frozenset((a, b))]:
                ambiguous.add((a, middle, b))
        claimed = self.run.separators, set(self.run.immoralities), set(self.run.ambiguous)
        return claimed == (sets, immoral, ambiguous)


def pc_steps(found: Discovery, is_bare: bool, detail: str) -> Iterator[Record]:
    run, skeleton = found.run, found.run.oriented.graph.skeleton
    shows_all = detail not in _MOST_SHOWN or len(run.trials) <= _MOST_SHOWN[detail]
    rounds = tuple(Outcomes(skeleton.nodes, own, is_bare, shows_all) for own in run.rounds)
    yield Search(skeleton.nodes, rounds, skeleton.edges)
    yield UnshieldedTriples(run)
    yield MeekSteps(run.immoralities, run.oriented, is_cut_short=bool(run.ambiguous))
    yield Conclusion(found, is_bare)
