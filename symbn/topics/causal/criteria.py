"""Back doors, front doors and instruments, as in Pearl's Causality (3.3.1, 3.3.3 and 7.4.1).

Several treatments count as one variable, and so do several outcomes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.projection import Nodes, Projection
from symbn.graph.separators import minimal_separators
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph

NOTHING: Nodes = frozenset()


def _too_many(what: str) -> TooLarge:
    return TooLarge(
        f"more than {limits.TRIED_SETS:,} sets would have to be tried as {what}, which is the "
        "limit. Test a single one, or leave variables out of the graph."
    )


def _minimal(
    found: Nodes, within: Callable[[Nodes], Nodes | None], order: tuple[str, ...]
) -> Nodes:
    """`within` gives a valid subset of a set, if it has one. Names go in this `order`."""
    for name in order:
        if name in found and (smaller := within(found - {name})) is not None:
            found = smaller
    return found


@dataclass(frozen=True)
class Effect:
    """Of the treatments `x` on the outcomes `y`."""

    graph: Projection
    x: Nodes
    y: Nodes

    @cached_property
    def affected(self) -> Nodes:
        return self.graph.descendants(self.x)

    def closes_back_doors(self, given: Nodes) -> bool:
        return self.x.isdisjoint(self.graph.touched(self.y, given, out_of=self.x))

    def _separators(self, sources: Nodes, banned: Nodes) -> Iterator[Nodes]:
        """The minimal sets that part them from the outcomes, once no arrow leaves a treatment."""
        graph, ends = self.graph, sources | self.y
        above = graph.ancestors(ends, graph.nodes - self.x) | ends
        if self.x & sources:
            above |= graph.ancestors(graph.parents_of(self.x), graph.nodes - self.x)
        # Without colliders: a district and its parents are all joined.
        families = (own | (graph.parents_of(own) - self.x) for own in graph.districts(above))
        moral = UndirectedGraph.of_scopes(graph.in_order(above), map(graph.in_order, families))
        kept, closed = (above - banned) | ends, (above & banned) - ends
        edges = [edge for edge in moral.edges if kept.issuperset(edge)]
        for name in closed:
            piece = moral.reachable([name], kept)
            edges += combinations({n for own in piece for n in moral.neighbours[own]} - piece, 2)
        sides = Statement(graph.in_order(sources), graph.in_order(self.y))
        return minimal_separators(UndirectedGraph(graph.in_order(kept), edges), sides)

    def back_doors(self) -> Iterator[Nodes]:
        """The minimal ones."""
        return self._separators(self.x, self.affected)

    def adjustment(self, seen: Nodes) -> Nodes | None:
        """A small set that closes the back doors together with what is `seen`."""
        graph = self.graph
        every = graph.ancestors(self.x | self.y | seen, graph.nodes) - self.affected - self.y - seen

        def within(names: Nodes) -> Nodes | None:
            return names if self.closes_back_doors(names | seen) else None

        if within(every) is None:
            return None
        orders = graph.in_order(every), graph.in_order(every)[::-1]
        return min((_minimal(every, within, order) for order in orders), key=len)

    def _front_door_within(self, names: Nodes) -> Nodes | None:
        """The largest, since a variable that fails with all the others fails with fewer."""
        graph = self.graph
        while failing := names & graph.touched(self.y, self.x, out_of=names):
            names -= failing
        return names if self.x.isdisjoint(graph.ancestors(self.y, graph.nodes - names)) else None

    @cached_property
    def _widest_front_door(self) -> Nodes | None:
        graph = self.graph
        confounded = graph.touched(self.x, NOTHING, out_of=self.x)
        return self._front_door_within(graph.ancestors(self.y, graph.nodes) - confounded - self.y)

    def front_door(self, without: Nodes = NOTHING) -> Nodes | None:
        """A minimal one."""
        widest = self._widest_front_door
        found = None if widest is None else self._front_door_within(widest - without)
        if found is None:
            return None
        return _minimal(found, self._front_door_within, self.graph.in_order(found))

    def front_doors(self) -> Iterator[Nodes]:
        """The minimal ones. Each other one lacks some member of one that has been found."""
        found: list[Nodes] = []
        pending, tried = [NOTHING], {NOTHING}
        while pending:
            without = pending.pop()
            door = next((own for own in found if own.isdisjoint(without)), None)
            if door is None and (door := self.front_door(without)) is not None:
                found.append(door)
                yield door
            fresh = {without | {name} for name in door or ()} - tried
            tried |= fresh
            pending += sorted(fresh, key=sorted)
            if len(tried) > limits.TRIED_SETS:
                raise _too_many("front doors")

    @cached_property
    def downstream(self) -> Nodes:
        """What can be neither an instrument nor its condition."""
        return self.affected | self.graph.descendants(self.y)

    def is_instrument(self, names: Nodes, given: Nodes) -> bool:
        graph = self.graph
        return (
            self.downstream.isdisjoint(names | given)
            and not self.x.isdisjoint(graph.touched(names, given))
            and self.y.isdisjoint(graph.touched(names, given, into=self.x))
        )

    def _conditions(self, name: str) -> Iterator[Nodes]:
        """Those worth trying. One that is no ancestor can help only by opening a collider."""
        graph, one = self.graph, frozenset([name])
        if next(self._separators(one, self.downstream), None) is None:
            return
        linked = graph.touched(one, NOTHING)
        while (more := graph.touched(frozenset(linked - self.downstream), NOTHING)) - linked:
            linked |= more
        others = graph.in_order(linked - self.downstream - one) if linked & self.x else ()
        for size in range(len(others) + 1):
            yield from map(frozenset, combinations(others, size))

    def instruments(self) -> Iterator[tuple[str, Nodes]]:
        """Each with a smallest condition."""
        left = limits.TRIED_SETS
        for name in self.graph.in_order(self.graph.nodes - self.downstream):
            for given in self._conditions(name):
                if (left := left - 1) < 0:
                    raise _too_many("conditions of instruments")
                if self.is_instrument(frozenset([name]), given):
                    yield name, given
                    break
