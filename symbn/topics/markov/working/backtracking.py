"""From the tables of max-product back to the states that reach the maximum."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import reduced
from symbn.model.events import Assignment, Ranging, fixed_states
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.propagation import largest
from symbn.topics.markov.working.messages import MessageWriter, entry_of, settings
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, times
from symbn.working.page import Page, value_of
from symbn.working.reference import Reference


class _Choice(NamedTuple):
    message: ex.Named
    """With the states that are known by then."""
    states: Assignment


@dataclass(frozen=True)
class Backtracking(rec.Fact):
    start: Assignment
    choices: tuple[_Choice, ...]
    root: ex.Named | None
    """The table in which the `start` is best, if it was chosen so."""

    @staticmethod
    def of(
        writer: MessageWriter,
        schedule: Sequence[Link],
        start: Assignment,
        root: ex.Named | None = None,
    ) -> "Backtracking":
        known, choices = dict(start), []
        for link, best in writer.traced(schedule, start):
            message = at_states(writer.name(link), known)
            assert isinstance(message, ex.Named)
            choices.append(_Choice(message, best))
            known |= best
        return Backtracking(start, tuple(choices), root)

    @property
    def world(self) -> Assignment:
        return {
            v: s for own in (self.start, *(c.states for c in self.choices)) for v, s in own.items()
        }

    def shown(self) -> Iterator[rec.Record]:
        if self.root:
            yield rec.remark(self.root, " is largest at ", *settings(self.start.items()), ".")
        if self.choices:
            start = (" from ", *settings(self.start.items())) if self.start else ()
            yield rec.remark("Backtracking", *start, ":")
            lines = (
                (own, " is reached at ", *settings(best.items())) for own, best in self.choices
            )
            yield rec.Items(tuple(lines))

    def is_true(self, reference: Reference) -> bool:
        if self.root and not reference.is_equation(
            ex.Maximum(tuple(self.start), self.root), at_states(self.root, self.start)
        ):
            return False
        for message, states in self.choices:
            maximum = reference.unfolded(message)
            if not isinstance(maximum, ex.Maximum) or set(maximum.variables) != states.keys():
                return False
            fits = fixed_states(message.arguments).items() <= self.world.items()
            if not fits or not reference.is_equation(message, at_states(maximum.body, states)):
                return False
        return True


@dataclass(frozen=True)
class _BestWorld(rec.Fact):
    graph: ClusterGraph
    world: Assignment
    weight: ex.Constant
    """The product of all factors and all evidence there."""
    total: ex.Constant
    posterior: Value

    subject = ("the weight of the best world",)

    def shown(self) -> Iterator[rec.Record]:
        among = " that the evidence leaves" if self.graph.evidence else ""
        yield rec.remark(
            *("The world ", *settings(self.world.items()), " weighs ", self.weight),
            *(f". All the worlds{among} weigh ", self.total, ", so its probability is "),
            *(ex.Divide(self.weight, self.total), "."),
        )

    def is_true(self, reference: Reference) -> bool:
        product = times(entry_of(own) for node in self.graph.clusters for own in node.factors)
        if not reference.is_equation(at_states(product, self.world), self.weight):
            return False
        return reference.is_equation(
            ex.Divide(self.weight, self.total), ex.Constant(self.posterior)
        )


def write_best_world(
    page: Page,
    graph: ClusterGraph,
    schedules: Mapping[int, Sequence[Link]],
    total: Value,
    posterior: Value,
) -> None:
    """The messages to each root, its best state, and the way back.

    The `total` weight and the highest `posterior` are the engine's, which the result must fit.
    """
    links = [link for root, own in schedules.items() for link in (*own, (root, root))]
    writer = MessageWriter(page, graph, links, is_max=True)
    writer.introduce()
    world = {variable: own.state for variable, own in graph.evidence.items() if own.state}
    for root, schedule in schedules.items():
        for link in schedule:
            writer.send(link)
        (variable,) = graph.clusters[root].scope
        weights = writer.gather(root, ex.Named("b", variable.name, (Ranging(variable),)))
        if writer.has_numbers:
            values = {s: value_of(page.numbers(weights, {variable: s})) for s in variable.states}
            top = largest(values.values(), page.evaluator.region())
            best = {variable: next(state for state, own in values.items() if own == top)}
            page.write(traced := Backtracking.of(writer, schedule, best, weights))
            world |= traced.world
    if writer.has_numbers:
        factors = (own.entry(world) for node in graph.clusters for own in node.factors)
        weight, below = map(page.entries.shown, (reduced(arithmetic.product(factors)), total))
        ordered = {variable: world[variable] for variable in graph.model.variables}
        page.write(_BestWorld(graph, ordered, weight, below, posterior))
