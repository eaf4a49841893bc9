"""Loopy propagation. Messages start as ones. A round sends all from variables, then from factors.

A belief is normalised, so what the entries of a message have in common is divided out.
"""

import math
from collections.abc import Collection
from functools import reduce

from flint import fmpz

from symbn import limits
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.rings import Cells, Element, Integers, cells
from symbn.errors import ImpossibleEvidence, TooLarge
from symbn.inference.elimination import scaled_factor
from symbn.inference.factor import Factor, contract
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.propagation import WeightTable, ones, ring_of

_BITS_PER_DIGIT = math.log2(10)


def needed(graph: ClusterGraph, place: int, rounds: int) -> list[list[Link]]:
    """For each round, the messages that bear on this variable's beliefs up to the last."""
    found: list[list[Link]] = []
    from_factors, count = dict.fromkeys(graph.into(place)), 0

    def inputs(links: Collection[Link]) -> dict[Link, None]:
        nonlocal count
        count += sum(len(graph.clusters[sender].neighbours) for sender, _ in links)
        if count > limits.LOOPY_MESSAGES:
            raise TooLarge(
                f"these rounds send and take in more than {limits.LOOPY_MESSAGES:,} messages, "
                "which is the limit. Ask for fewer."
            )
        return {own: None for link in links for own in graph.inputs(link)}

    for _ in range(rounds):
        from_variables = inputs(from_factors)
        found.append([*sorted(from_variables), *sorted(from_factors)])
        from_factors |= inputs(from_variables)
    return found[::-1]


class Loopy:
    def __init__(self, graph: ClusterGraph) -> None:
        self._graph = graph
        self._ring = ring_of(factor for cluster in graph.clusters for factor in cluster.factors)
        self._held = [
            [scaled_factor(f, {}, self._ring)[0] for f in own.factors] for own in graph.clusters
        ]
        self._one = fmpz(1) * self._ring.scaled([ONE])[1]
        """FLINT's, whose integers and polynomials both have a quick gcd."""
        self._sent: dict[Link, Factor] = {}
        self._digits = 0.0
        self.divisors: list[Value] = []
        """The closed forms that were divided by."""

    def _product(self, place: int, inputs: list[Link], variable: Variable) -> Factor:
        arrived = (self._sent.get(link) or ones(self._graph.separator(link)) for link in inputs)
        factors = [*self._held[place], *arrived, ones([variable])]
        return contract(factors, [variable.name], self._ring)

    def _reduced(self, message: Factor) -> Factor:
        entries: list[Element] = [self._one * entry for entry in message.cells]
        common = reduce(lambda a, b: a.gcd(b), entries)
        if self._ring.is_zero(common):
            return Factor(message.scope, cells(entries))
        self.divisors += self._ring.vanishing_factors(common)
        return Factor(message.scope, cells(entry // common for entry in entries))

    def _check_digits(self, message: Factor, done: int) -> None:
        is_plain = isinstance(self._ring, Integers)
        numbers = (own for cell in message.cells for own in ([cell] if is_plain else cell.coeffs()))
        sizes = [own.bit_length() / _BITS_PER_DIGIT for own in numbers]
        self._digits += sum(sizes)
        if len(sizes) > limits.MESSAGE_TERMS and not is_plain:
            raise TooLarge(
                f"a message of round {done + 1} has more than {limits.MESSAGE_TERMS:,} terms, "
                f"which is the limit. Ask for {done} rounds at most, or give the symbols values."
            )
        if max(sizes, default=0) > limits.MESSAGE_DIGITS or self._digits > limits.LOOPY_DIGITS:
            raise TooLarge(
                f"the exact messages of round {done + 1} are too long. The limits are "
                f"{limits.MESSAGE_DIGITS:,} digits for an entry and {limits.LOOPY_DIGITS:,} in "
                f"all. Ask for {done} rounds at most."
            )

    def _heard(self, place: int) -> Cells:
        (variable,) = self._graph.clusters[place].scope
        return self._product(place, self._graph.into(place), variable).cells

    def _normalised(self, weights: Cells, place: int, done: int) -> list[Value]:
        if self._ring.is_zero(total := weights.sum()):
            raise ImpossibleEvidence(
                f"after round {done} the messages rule out every state of "
                f"{self._graph.label(place)}, so no world has a weight above 0. Check the evidence "
                "and the zeros in the factors."
            )
        self.divisors += self._ring.vanishing_factors(total)
        return [self._ring.ratio(weight, total) for weight in weights]

    def message(self, link: Link) -> WeightTable:
        """As last sent, and normalised."""
        (variable,) = self._graph.separator(link)
        weights = (self._sent.get(link) or ones([variable])).cells
        values = (self._ring.ratio(weight, weights.sum()) for weight in weights)
        return dict(zip(parent_states([variable]), values, strict=True))

    def beliefs(self, place: int, rounds: int) -> list[list[Value]]:
        """Those of a variable before the first round, and after each."""
        heard = [self._heard(place)]
        for done, links in enumerate(needed(self._graph, place, rounds)):
            for link in links:
                (variable,) = self._graph.separator(link)
                message = self._product(link[0], self._graph.inputs(link), variable)
                self._sent[link] = self._reduced(message)
                self._check_digits(self._sent[link], done)
            heard.append(self._heard(place))
        return [self._normalised(weights, place, done) for done, weights in enumerate(heard)]
