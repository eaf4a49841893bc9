"""The working for Meek's rules: the rule behind each arrow, and that no rule gives another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from symbn.graph.orientation import Conflict, Edge, Orientation, Oriented, Triple
from symbn.topics.graphs.working.edges import both_ways, collider, lines_text, linked
from symbn.topics.independence.working.graphs import arrow
from symbn.topics.independence.working.valves import name
from symbn.working.records import Fact, Items, Path, Record, Text, remark
from symbn.working.reference import Reference


def reason_for(step: Orientation) -> Text:
    """The arrow, with its rule and the edges that the rule rests on."""
    (a, b), c, d = step.arrow, step.others[0], step.others[-1]
    lead, turned = (arrow(a, b), f", by Meek's rule {step.rule}: "), arrow(b, a)
    if step.rule == 0:
        return arrow(a, b), ", by the immorality ", collider((a, b, c))
    if step.rule == 1:
        apart = ", and no edge joins ", name(c), " and ", name(b)
        return *lead, arrow(c, a), *apart, ", so ", turned, " would make a new immorality"
    if step.rule == 2:
        return *lead, "with ", Path((a, c, b), ("->", "->")), ", ", turned, " would make a cycle"
    first, second = (Path((a, own, b), ("--", "->")) for own in (c, d))
    apart = ", and no edge joins ", name(c), " and ", name(d)
    outcome = " would make a cycle or the new immorality ", collider((c, a, d))
    return *lead, first, " and ", second, *apart, ", so ", turned, *outcome


class _State:
    """A partly directed graph as bare sets, with the rules written out anew."""

    def __init__(self, found: Oriented) -> None:
        skeleton = found.graph.skeleton
        self.near = linked(both_ways(skeleton.edges), skeleton.nodes)
        self.arrows: set[Edge] = set()

    def is_open(self, a: str, b: str) -> bool:
        return b in self.near[a] and self.arrows.isdisjoint([(a, b), (b, a)])

    def allows(self, step: Orientation) -> bool:
        (a, b), arrows = step.arrow, self.arrows
        match step.rule, step.others:
            case 1, (c,):
                fits = (c, a) in arrows and c not in self.near[b]
            case 2, (c,):
                fits = {(a, c), (c, b)} <= arrows
            case 3, (c, d):
                is_between = all(self.is_open(a, own) and (own, b) in arrows for own in (c, d))
                fits = is_between and c != d and d not in self.near[c]
            case _:
                fits = False
        return fits and self.is_open(a, b)

    def candidates(self) -> Iterator[Orientation]:
        into = linked(((b, a) for a, b in self.arrows), self.near)
        for a, b in ((a, b) for a, own in self.near.items() for b in own if self.is_open(a, b)):
            yield from (Orientation((a, b), n, (c,)) for c in into[a] | into[b] for n in (1, 2))
            yield from (Orientation((a, b), 3, pair) for pair in combinations(into[b], 2))


@dataclass(frozen=True)
class MeekSteps(Fact):
    """From the `immoralities` to the graph that was `found`."""

    immoralities: tuple[Triple, ...]
    found: Oriented
    is_cut_short: bool = False
    """Whether the rules were not applied, for a reason that the working has given."""

    def shown(self) -> Iterator[Record]:
        steps = [step for own in self.found.rounds for step in own]
        if steps:
            yield remark("Meek's rules direct each edge that can point only one way:")
            yield Items(tuple(map(reason_for, steps)))
        for one, other in self.found.conflicts:
            yield remark("One edge is asked to point both ways, and is left undirected:")
            yield Items((reason_for(one), reason_for(other)))
        if self.found.conflicts or self.is_cut_short:
            yield remark("The rules are applied no further.")
        elif lines := self.found.graph.lines:
            more = " more" if steps else ""
            lead = f"None of Meek's rules directs any{more} edges. These stay undirected: "
            yield remark(lead, *lines_text(lines), ".")
        elif self.found.graph.arrows:
            yield remark("Now every edge is directed.")

    def is_true(self, reference: Reference) -> bool:
        state = _State(self.found)
        asked = {(parent, child) for a, child, b in self.immoralities for parent in (a, b)}
        state.arrows = {(a, b) for a, b in asked if (b, a) not in asked}
        clashing = asked - state.arrows
        before = set(state.arrows)
        for steps in self.found.rounds:
            if not all(map(state.allows, steps)):
                return False
            before = set(state.arrows) if self.found.conflicts else before
            state.arrows.update(step.arrow for step in steps)
        if state.arrows != self.found.graph.directed:
            return False
        if self.found.conflicts:
            state.arrows = before
            listed = both_ways(one.arrow for one, _ in self.found.conflicts)
            return clashing <= listed and all(self._clash(c, state) for c in self.found.conflicts)
        is_closed = self.is_cut_short or not any(map(state.allows, state.candidates()))
        return is_closed and not clashing

    def _clash(self, conflict: Conflict, state: _State) -> bool:
        def is_asked(step: Orientation) -> bool:
            triple = *step.arrow, step.others[0]
            is_immoral = triple in self.immoralities or triple[::-1] in self.immoralities
            return state.allows(step) if step.rule else is_immoral

        return conflict[0].arrow == conflict[1].arrow[::-1] and all(map(is_asked, conflict))
