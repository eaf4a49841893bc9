"""Working for loopy propagation: the messages of each round, and the beliefs beside the truth."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sympy

from symbn.algebra.numbers import ONE, ZERO, Value, height
from symbn.algebra.printing import decimal
from symbn.algebra.simplify import reduced
from symbn.errors import TooLarge
from symbn.inference.conditional import assignments
from symbn.model.events import Ranging
from symbn.model.variable import Variable, worlds_of
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.loopy import needed
from symbn.topics.markov.working.messages import Agrees, MessageWriter, settings
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.page import Page
from symbn.working.reference import Reference

_MOST_ROUNDS_SHOWN, _LAST_ROUNDS, _DIGITS = 12, 2, 6
_MOST_TERMS, _MOST_BITS = 200_000, 20_000
_CLOSED_FORM_TERMS = 100
"""What a term counts for if it is no plain number."""


def _cell(value: Value) -> rec.Text:
    """A number with roots or exponentials is too long for a table, and only its decimal fits."""
    if value.is_number and not value.is_Rational:
        return (f"≈ {decimal(value, _DIGITS)[0]}",)
    return (rec.Number(value),)


@dataclass(frozen=True)
class Beliefs(rec.Fact):
    graph: ClusterGraph
    variable: Variable
    rounds: tuple[Sequence[Value], ...]
    """From before the first."""
    exact: Sequence[Value] | None
    """None if it is too hard to find."""

    subject = ("the table of beliefs",)

    def grid(self) -> rec.Grid:
        header = ("belief",), *(settings([(self.variable, s)]) for s in self.variable.states)
        rows: list[tuple[rec.Text, ...]] = [
            ((f"after round {done}",), *map(_cell, own)) for done, own in enumerate(self.rounds)
        ]
        rows = rows[1:] or rows
        if len(rows) > _MOST_ROUNDS_SHOWN:
            gap = ("…",), *[()] * self.variable.size
            rows[_MOST_ROUNDS_SHOWN - _LAST_ROUNDS - 1 : -_LAST_ROUNDS] = [gap]
        if self.exact is not None:
            rows.append((("true marginal",), *map(_cell, self.exact)))
        return rec.Grid(header, tuple(rows))

    def shown(self) -> Iterable[rec.Record]:
        """The answer shows the `grid`."""
        return ()

    def is_true(self, reference: Reference) -> bool:
        """Sends every message of every round, normalised, one term at a time."""
        nodes = self.graph.clusters
        links = [(place, other) for place, node in enumerate(nodes) for other in node.neighbours]
        work = len(self.rounds) * sum(worlds_of(n.scope) * len(n.neighbours) ** 2 for n in nodes)
        if work * (1 if self.graph.model.has_only_fractions else _CLOSED_FORM_TERMS) > _MOST_TERMS:
            raise TooLarge("this is too large to check.")
        sent: dict[Link, dict[str, Value]] = {}
        place = self.graph.model.variables.index(self.variable)
        for done, claimed in enumerate(self.rounds):
            for link in links if done else ():
                sent[link] = self._sent(link, sent)
            if not all(
                map(reference.are_equal, self._sent((place, place), sent).values(), claimed)
            ):
                return False
        return True

    def _sent(self, link: Link, sent: dict[Link, dict[str, Value]]) -> dict[str, Value]:
        nodes = self.graph.clusters
        node, (variable,) = nodes[link[0]], nodes[min(link)].scope
        heard = [(own, link[0]) for own in node.neighbours if own != link[1]]
        sums = dict.fromkeys(variable.states, ZERO)
        for world in assignments(node.scope, "a sum"):
            arrived = (sent[own][world[nodes[min(own)].scope[0]]] for own in heard if own in sent)
            sums[world[variable]] += math.prod(
                (*(f.entry(world) for f in node.factors), *arrived), start=ONE
            )
        total = reduced(sympy.Add(*sums.values()))
        if height(total).bit_length() > _MOST_BITS:
            raise TooLarge("this is too large to check.")
        return {state: reduced(own / (total or 1)) for state, own in sums.items()}


def write_rounds(page: Page, beliefs: Beliefs) -> None:
    graph, variable, count = beliefs.graph, beliefs.variable, len(beliefs.rounds) - 1
    place = graph.model.variables.index(variable)
    rounds = needed(graph, place, count)
    writer = MessageWriter(
        page, graph, [*(link for own in rounds for link in own), *[(place, place)] * count]
    )
    page.write(beliefs)
    writer.introduce()
    page.say(
        "All messages start as 1. A round sends those from the variables, and then those from the "
        "factors. A belief is the product of what a variable has heard, b, normalised."
    )
    if not writer.has_formulas:
        return
    if rounds:
        page.say(
            "Shown are the messages that bear on ",
            rec.names_of([variable]),
            ". The last number in a name is the round.",
        )
    for done, links in enumerate(rounds, 1):
        page.write(rec.remark(f"Round {done}:"))
        for link in links:
            is_from_variable = link[0] < link[1]
            heard = done - 1 if is_from_variable else done
            writer.send(link, f",{done}", f",{heard}" if heard else None)
        weights = writer.gather(place, ex.Named("b", str(done), (Ranging(variable),)), f",{done}")
        if writer.has_numbers:
            share = ex.Divide(weights, ex.Sum((variable,), weights))
            page.write(Agrees(share, (variable,), tuple(beliefs.rounds[done])))
