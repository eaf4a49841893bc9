"""The formula of an identifiable effect, with its derivation in the do-calculus.

The rules alone are tried first, then adjustment, then the front door. Whatever is left goes by
districts, as in `hedges`. Huang and Valtorta (2006) show that the rules do those steps.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TypeAlias

from symbn import limits
from symbn.errors import TooLarge
from symbn.graph.projection import Nodes, Projection
from symbn.proof.kernel.do_calculus import Lemma, Parents, Step, licence_for
from symbn.proof.kernel.formulas import (
    Formula,
    Quotient,
    Sum,
    Term,
    are_equal,
    product,
    substituted,
    terms,
)
from symbn.topics.causal import hedges, moves
from symbn.topics.causal.criteria import NOTHING, Effect
from symbn.topics.causal.simplifying import simplified

CASES, CHAIN, CONDITIONAL = "case analysis", "chain rule", "definition of conditional probability"
SIMPLIFYING = "simplifying"

_MOST_IN_PLACE = 4
"""With more applications of rules, the parts of a formula get equations of their own."""

_Way: TypeAlias = Callable[["_Chain"], None]
"""Takes a chain that ends in one term on to a formula without actions."""


def _summed(over: Nodes, factors: Iterable[Formula]) -> Formula:
    return Sum(over, product(factors)) if over else product(factors)


def _conditionals(graph: Projection, nodes: Nodes, actions: Nodes) -> dict[str, Term]:
    """The factors of the chain rule, the last variable first."""
    order = graph.in_order(nodes)
    found = {n: Term(frozenset([n]), actions, frozenset(order[:at])) for at, n in enumerate(order)}
    return dict(reversed(found.items()))


def _factor(graph: Projection, name: str, nodes: Nodes) -> Term:
    """The share of one variable in Q[nodes]."""
    return _conditionals(graph, nodes, graph.parents_of(nodes))[name]


class _Chain:
    def __init__(self, parents: Parents, term: Term) -> None:
        self._parents, self.start = parents, term
        self.steps: list[Step] = []

    @property
    def formula(self) -> Formula:
        return self.steps[-1].formula if self.steps else self.start

    @property
    def term(self) -> Term:
        assert isinstance(self.formula, Term)
        return self.formula

    def by_rules(self, path: Sequence[Term], old: Term | None = None) -> None:
        """Takes one term of the formula along the path."""
        for new in path:
            old = old or self.term
            licence = licence_for(self._parents, old, new)
            self.steps.append(Step(substituted(self.formula, {old: new}), ((old, new),), licence))
            old = new

    def by_law(self, law: str, formula: Formula) -> None:
        if formula != self.formula:
            self.steps.append(Step(formula, law=law))

    def by_lemmas(self, lemmas: Iterable[Lemma]) -> None:
        if changes := {own.term: own.result for own in lemmas if own.steps}:
            self.steps.append(Step(substituted(self.formula, changes), tuple(changes.items())))


class _Deriver:
    def __init__(self, parents: Parents, graph: Projection) -> None:
        self._parents, self._graph = parents, graph
        self._to_observation = cache(partial(moves.to_observation, graph))
        self.lemmas: list[Lemma] = []
        self._solved: dict[Term, Lemma] = {}

    def _lemma(self, chain: _Chain) -> Lemma:
        lemma = Lemma(chain.start, tuple(chain.steps))
        self.lemmas += [lemma] if lemma.steps else []
        return lemma

    def solve(self, term: Term, way: _Way) -> Lemma:
        if term not in self._solved:
            chain = _Chain(self._parents, term)
            if (path := self._to_observation(term)) is None:
                way(chain)
            else:
                chain.by_rules(path)
            self._solved[term] = self._lemma(chain)
        return self._solved[term]

    def _finish(self, chain: _Chain, ways: dict[Term, _Way]) -> None:
        """Solves each term of the formula, and puts the results in."""
        paths = [self._to_observation(own) for own in ways] if len(ways) < 3 else [None]
        if None not in paths and sum(len(own or ()) for own in paths) <= _MOST_IN_PLACE:
            for term, path in zip(ways, paths, strict=True):
                chain.by_rules(path or (), term)
        else:
            chain.by_lemmas([self.solve(term, way) for term, way in ways.items()])
        if sum(1 for _ in terms(chain.formula)) > limits.FORMULA_TERMS:
            raise TooLarge(
                f"the effect is identifiable, but its formula has more than "
                f"{limits.FORMULA_TERMS:,} probabilities, which is the limit."
            )
        shorter = simplified(chain.formula)
        if shorter != chain.formula and are_equal(shorter, chain.formula):
            chain.by_law(SIMPLIFYING, shorter)

    def _adjusts(self, chain: _Chain, over: Nodes) -> bool:
        y, x, w = chain.term.outcome, chain.term.actions, chain.term.seen
        parts = Term(y, x, w | over), Term(over, x, w)
        if not over or any(self._to_observation(own) is None for own in parts):
            return False
        chain.by_law(CASES, _summed(over, parts))
        self._finish(chain, dict.fromkeys(parts, partial(self.effect, self._graph)))
        return True

    def _goes_by_front_door(self, chain: _Chain, door: Nodes) -> bool:
        y, x = chain.term.outcome, chain.term.actions

        def by_treatment(inner: _Chain) -> None:
            inner.by_rules([Term(y, x | door), Term(y, door)])
            parts = Term(y, door, x), Term(x, door)
            inner.by_law(CASES, _summed(x, parts))
            self._finish(inner, dict.fromkeys(parts, partial(self.effect, self._graph)))

        first, second = Term(door, x), Term(y, x, door)
        graph = self._graph
        is_fit = hedges.may_set(graph, second, door) and None not in (
            self._to_observation(own) for own in (first, Term(y, door, x), Term(x, door))
        )
        if is_fit:
            chain.by_law(CASES, _summed(door, [first, second]))
            self._finish(chain, {first: partial(self.effect, graph), second: by_treatment})
        return is_fit

    def _goes_by_textbook(self, chain: _Chain) -> bool:
        term = chain.term
        effect = Effect(self._graph, term.actions, term.outcome)
        if self._adjusts(chain, effect.adjustment(term.seen) or NOTHING):
            return True
        door = None if term.seen else effect.front_door()
        return bool(door and self._goes_by_front_door(chain, door))

    def effect(self, graph: Projection, chain: _Chain) -> None:
        """Any identifiable one. `graph` is the projection on the variables still in use."""
        chain.by_rules(moves.trimmed(graph, chain.term))
        if self._goes_by_textbook(chain):
            return
        if (most := hedges.with_most_actions(graph, chain.term)) != chain.term:
            chain.by_rules([most])
            chain.by_rules(moves.trimmed(graph, most))
        if chain.term.seen:
            self._as_quotient(graph, chain, partial(self.effect, graph))
        else:
            self._by_districts(hedges.without_spare(graph, chain.term), chain)

    def _as_quotient(self, graph: Projection, chain: _Chain, for_top: _Way) -> None:
        y, x, w = chain.term.outcome, chain.term.actions, chain.term.seen
        top, bottom = Term(y | w, x), Term(w, x)
        chain.by_law(CONDITIONAL, Quotient(top, bottom))
        self._finish(chain, {top: for_top, bottom: partial(self.effect, graph)})

    def _by_districts(self, graph: Projection, chain: _Chain) -> None:
        term = chain.term
        nodes, sets = hedges.affecting(graph, term), hedges.narrowings(graph, term)
        # Such a district is reached only as a whole, by summing a larger one.
        summed = {own: found[-2] for own, found in sets.items() if len(found) % 2}
        factors, over = _conditionals(graph, nodes, term.actions), nodes - term.outcome
        if term.outcome in summed and not over:
            return self._within(graph, summed[nodes], chain)
        if len(nodes) == 1:
            return self._share(graph, chain)
        chain.by_law(CASES if over else CHAIN, _summed(over, factors.values()))
        ways: dict[Term, _Way] = {}
        lemmas = []
        for name, factor in factors.items():
            district = graph.district([name], nodes)
            if district not in summed:
                ways[factor] = partial(self._share, graph)
            elif len(district) == 1:
                ways[factor] = partial(self._within, graph, summed[district])
            else:
                own = _Chain(self._parents, factor)
                own.by_rules(moves.towards(factor, _factor(graph, name, district)))
                lemmas.append(self._lemma(own))
                whole = Term(district, graph.parents_of(district))
                ways[whole] = partial(self._within, graph, summed[district])
        if lemmas:
            chain.by_lemmas(lemmas)
            chain.by_law(CHAIN, _summed(over, ways))
        return self._finish(chain, ways)

    def _within(self, graph: Projection, district: Nodes, chain: _Chain) -> None:
        """A term about a part of the district, from Q of all of it."""
        y, seen = chain.term.outcome, chain.term.seen
        if seen:
            chain.by_rules(moves.towards(chain.term, Term(y, graph.parents_of(y))))
        chain.by_rules(moves.without_actions(graph, chain.term))
        if self._goes_by_textbook(chain):
            return
        chain.by_rules(moves.towards(chain.term, Term(y, actions := graph.parents_of(district))))
        factors = _conditionals(graph, district, actions).values()
        chain.by_law(CASES if district - y else CHAIN, _summed(district - y, factors))
        self._finish(chain, dict.fromkeys(factors, partial(self._share, graph)))

    def _share(self, graph: Projection, chain: _Chain) -> None:
        """One factor of the chain rule for some Q, from the last ancestors in its narrowing."""
        (name,) = chain.term.outcome
        sets = hedges.narrowing(graph, graph.district([name], chain.term.seen | {name}))
        place = (len(sets) - 1) // 2 * 2
        chain.by_rules(moves.towards(chain.term, _factor(graph, name, sets[place])))
        chain.by_rules(moves.without_observations(graph, chain.term))
        if chain.term.actions:
            within = partial(self._within, graph, sets[place - 1])
            if chain.term.seen:
                self._as_quotient(graph, chain, within)
            else:
                within(chain)


def derivation(parents: Parents, graph: Projection, term: Term) -> tuple[Lemma, ...]:
    """The last lemma is about the effect, which must have no hedge."""
    deriver = _Deriver(parents, graph)
    last = deriver.solve(term, partial(deriver.effect, graph))
    return (*(own for own in deriver.lemmas if own is not last), last)
