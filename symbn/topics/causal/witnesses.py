"""Two networks on a causal diagram that agree on all that is observed, and differ on an effect."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

import numpy as np

from symbn import limits
from symbn.algebra.numbers import Value, ratio
from symbn.errors import QuestionError, TooLarge
from symbn.graph.projection import Projection, reached_by_hidden
from symbn.inference.conditional import Conditional
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.causes import Causes, Roles
from symbn.model.network import Network
from symbn.model.table import Table, parent_states
from symbn.model.variable import Variable, worlds_of
from symbn.proof.kernel.formulas import Term
from symbn.topics.causal.effects import states_of, usual_state
from symbn.topics.causal.parities import Bit, Mechanisms, candidates, smallest_part
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.replay import withheld

_Signal: TypeAlias = str | Bit


def _too_large() -> TooLarge:
    return TooLarge(
        f"the two models would have more than {limits.WITNESS_WORLDS:,} worlds, which is the limit."
    )


class _Builder:
    """Lays mechanisms on the diagram. A hidden variable's state spells the signals that it carries.

    `plus` gives the state that counts as +1, if that is not the first. The others share -1.
    """

    def __init__(self, model: Model, plus: Mapping[str, str], both: Iterable[Mechanisms]) -> None:
        assert model.causes is not None
        self._model, self._causes, self._plus = model, model.causes, plus
        self._below = reached_by_hidden(self._causes)
        self._carried: dict[str, list[_Signal]] = {}
        self._sources: dict[tuple[str, _Signal], str] = {}
        needs = {(n, s) for own in both for n in own for parity in own[n] for s in parity}
        for name, signal in sorted(needs, key=lambda need: (need[0], _key(need[1]))):
            self._route(name, signal)

    def _route(self, name: str, signal: _Signal) -> None:
        """Through hidden variables, from where the signal arises."""
        dag, below = self._causes.full, self._below
        if isinstance(signal, Bit):
            node = next(own for own in below if signal.ends <= below[own])
        else:
            node = signal
        while node != name:
            if node in below and signal not in self._carried.setdefault(node, []):
                self._carried[node].append(signal)
            onward = (own for own in dag.children[node] if name in below.get(own, ()))
            child = name if name in dag.children[node] else next(onward)
            self._sources.setdefault((child, signal), node)
            node = child

    def _variable(self, name: str) -> Variable:
        if name not in self._carried:
            return self._model.variable(name)
        states = product("01", repeat=len(self._carried[name]))
        return Variable(name, map("".join, states))

    def _sign(self, name: str, signal: _Signal, world: Mapping[str, str]) -> int:
        source = self._sources[name, signal]
        if source in self._carried:
            return 1 if world[source][self._carried[source].index(signal)] == "1" else -1
        return 1 if world[source] == self._plus_state(source) else -1

    def _plus_state(self, name: str) -> str:
        return self._plus.get(name) or usual_state(self._model.variable(name))

    def _row(
        self, own: Variable, mechanisms: Mechanisms, world: Mapping[str, str]
    ) -> list[Fraction]:
        name = own.name
        if name in self._carried:
            copied = {
                place: "1" if self._sign(name, signal, world) > 0 else "0"
                for place, signal in enumerate(self._carried[name])
                if (name, signal) in self._sources
            }
            fits = [all(state[at] == bit for at, bit in copied.items()) for state in own.states]
            return [Fraction(fit, sum(fits)) for fit in fits]
        mean = sum(
            weight * math.prod(self._sign(name, signal, world) for signal in parity)
            for parity, weight in mechanisms.get(name, {}).items()
        )
        plus, chance = self._plus_state(name), Fraction(1 + mean, 2)
        return [chance if state == plus else (1 - chance) / (own.size - 1) for state in own.states]

    def _table(self, name: str, mechanisms: Mechanisms) -> Table:
        variable = self._variable(name)
        if variable.size == 1:
            return Table.uniform(variable)
        signals = self._carried.get(name) or set().union(*mechanisms.get(name, ()))
        sources = {self._sources.get((name, signal)) for signal in signals}
        names = [own for own in self._causes.full.parents[name] if own in sources]
        parents = list(map(self._variable, names))
        if worlds_of([*parents, variable]) > limits.WITNESS_WORLDS:
            raise _too_large()
        worlds = (dict(zip(names, states, strict=True)) for states in parent_states(parents))
        entries = (p for world in worlds for p in self._row(variable, mechanisms, world))
        return Table.of_values(variable, parents, [ratio(*p.as_integer_ratio()) for p in entries])

    def network(self, mechanisms: Mechanisms) -> Network:
        causes = self._causes
        names = [n for n in causes.full.order if n in self._carried or n not in causes.confounders]
        hidden = tuple(name for name in names if name in self._below)
        network = Network(self._table(name, mechanisms) for name in names)
        return network.with_roles(Roles(hidden))


def _key(signal: _Signal) -> tuple[list[str], int]:
    return (sorted(signal.ends), signal.number) if isinstance(signal, Bit) else ([signal], -1)


def _compared(one: Network, other: Network, hidden: frozenset[str]) -> list[Variable]:
    """The observed variables, but for those that follow from them by one table in both networks."""
    kept = [name for name in one.dag.order if name not in hidden]
    for name in reversed(kept[:]):
        is_last = all(
            child not in hidden and child not in kept
            for network in (one, other)
            for child in network.dag.children[name]
        )
        is_alike = one.tables[name] == other.tables[name]
        if is_last and is_alike and hidden.isdisjoint(one.dag.parents[name]):
            kept.remove(name)
    return list(map(one.variable, kept))


def _have_one_joint(one: Network, other: Network, hidden: frozenset[str]) -> bool:
    """Of the observed variables, and one in which every world is possible."""
    variables = _compared(one, other, hidden)
    if worlds_of(variables) > limits.WITNESS_WORLDS:
        raise _too_large()
    (ours, our_total), (theirs, their_total) = (
        Conditional(ConditionedModel(own, Options()), targets=variables).weights()
        for own in (one, other)
    )
    others = (t for t in one.tables.values() if t.variable not in variables)
    return bool(
        np.all(ours.astype(object) * their_total == theirs.astype(object) * our_total)
        and np.all(ours > 0)
        and all(np.all(t.values != 0) for t in others if t.variable.name not in hidden)
    )


@dataclass(frozen=True)
class Witnesses:
    """Nothing ranges in the `effect`, which has these `values` in the two `models`."""

    effect: ex.Probability
    models: tuple[Network, Network]
    values: tuple[Value, Value]

    def are_right(self, model: Model) -> bool:
        """By the engine, which has no part in building them."""
        causes = model.causes
        assert causes is not None
        hidden = causes.hidden.union(causes.confounders)
        return (
            all(_fits(own, model, causes) for own in self.models)
            and _values(self.effect, self.models) == self.values
            and self.values[0] != self.values[1]
            and _have_one_joint(*self.models, hidden)
        )


def _fits(network: Network, model: Model, causes: Causes) -> bool:
    has_all = all(network.find_variable(name) == model.variable(name) for name in causes.observed)
    rows = (row for t in network.tables.values() for row in t.values.reshape(-1, t.variable.size))
    are_distributions = all(sum(row) == 1 and min(row) >= 0 for row in rows)
    return has_all and are_distributions and set(network.edges) <= set(causes.full.edges)


def _values(effect: ex.Probability, models: tuple[Network, Network]) -> tuple[Value, Value]:
    first, second = (Evaluator(own, Options()).simplified(effect, {}) for own in models)
    return first, second


def find_witnesses(model: Model, term: Term, effect: ex.Probability) -> Witnesses:
    """For an effect that has a hedge. They have been checked."""
    assert model.causes is not None
    graph = smallest_part(Projection.of(model.causes), term)
    if constant := next((n for n in graph.parents if model.variable(n).size == 1), None):
        raise QuestionError(f"{constant} has a single state, so it causes nothing. Leave it out.")
    plus = states_of(effect)
    for pair in candidates(graph, term):
        first, second = map(_Builder(model, plus, pair).network, pair)
        found = Witnesses(effect, (first, second), _values(effect, (first, second)))
        if found.values[0] != found.values[1]:
            if found.are_right(model):
                return found
            break
    raise withheld("the two models for this answer failed their check")
