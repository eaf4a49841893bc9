"""Probabilities across worlds, as polynomials in the chances of responses.

All that is hidden can be summed up in how each variable responds to each row of its parents. The
responses of one district may depend on each other in any way, and districts are independent. So the
probability of a world of the twin network is a product, with one factor for each district.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from symbn import limits
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, TooLarge, UndefinedValue, listing
from symbn.graph.projection import Nodes, reached_by_hidden
from symbn.inference.updating import interventions
from symbn.model.causal_graph import CausalGraph, Measurement
from symbn.model.events import Event, Is, conjuncts, holds_at, joined, variables_of
from symbn.model.evidence import Do, observed
from symbn.model.twin import Copy, Unsettled
from symbn.topics.causal.counterfactuals import graph_of, twin_of
from symbn.topics.causal.effects import check_not_soft, identified_value, term_of
from symbn.working import expressions as ex
from symbn.working.building import chance
from symbn.working.evaluation import Evaluator


class Row(NamedTuple):
    """A variable, with states for its parents."""

    name: str
    parents: tuple[tuple[str, str], ...]


Response: TypeAlias = frozenset[tuple[Row, str]]
"""The event that some variables of one district take these states in these rows."""
Polynomial: TypeAlias = dict[frozenset[Response], Value]
"""In the chances of the responses that are not known."""


class NoModel(QuestionError):
    """The numbers cannot have come from the graph."""


def probability_of(measurement: Measurement) -> ex.Probability:
    return chance(measurement.event, measurement.given)


class Responses:
    """What a model says of them, by its tables or by its joint."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self.model = evaluator, evaluator.model
        self.graph = graph_of(self.model)
        districts = self.graph.districts(self.graph.nodes)
        self._districts = {name: district for district in districts for name in district}
        self._known: dict[Response, Value | None] = {}
        self.stated: dict[Response, Value] = {}
        """Those that a single measurement gives, as P(z) and P(y | do(x), z) may."""
        for own in self.model.measurements if isinstance(self.model, CausalGraph) else ():
            self._take(own)
        self._known |= self.stated

    def _take(self, measurement: Measurement) -> None:
        top, bottom = self.quotient(probability_of(measurement))
        match [*top.items(), *bottom.items()]:
            case [(key, factor), (below, divisor)] if len(key) == 1 and not below:
                (response,) = key
                self.stated.setdefault(response, reduced(measurement.value * divisor / factor))
            case _:
                return
        ((row, _), *others) = response
        cells = [frozenset([(row, state)]) for state in self.possible(row)]
        if not others and len(rest := [own for own in cells if own not in self.stated]) == 1:
            self.stated[rest[0]] = reduced(ONE - sum(self.stated.get(own, ZERO) for own in cells))

    def district_of(self, response: Response) -> Nodes:
        return self._districts[next(iter(response))[0].name]

    def has_one_cause(self, district: Nodes) -> bool:
        """Whether any distribution of its responses can occur. Edges ↔ may stand for one cause."""
        causes = self.model.causes
        assert causes is not None
        pairs = set(map(frozenset, causes.confounded))
        return all(frozenset(own) in pairs for own in combinations(district, 2)) or any(
            district <= own for own in reached_by_hidden(causes).values()
        )

    def entry(self, row: Row, state: str) -> Value | None:
        if not self.model.tables:
            return None
        return self.model.tables[row.name].row(*(own for _, own in row.parents))[state]

    def as_probability(self, response: Response) -> ex.Probability | None:
        """P(members | do(other parents)), if it all happens in one world."""
        own = {row.name: state for row, state in response}
        pairs = {pair for row, _ in response for pair in row.parents} | set(own.items())
        world = dict(pairs)
        if len(own) < len(response) or len(world) < len(pairs):
            return None
        event, settings = (
            [Is(self.model.variable(name), world[name]) for name in self.graph.in_order(names)]
            for names in (own, world.keys() - own.keys())
        )
        return chance(event, [Do(joined("and", settings))] if settings else [])

    def _find(self, response: Response) -> Value | None:
        if self.model.tables:
            ((row, state), *others) = response
            return None if others else self.entry(row, state)
        node = self.as_probability(response) if self.model.worlds is not None else None
        if node is not None and (term := term_of(node)):
            with suppress(Unsettled, UndefinedValue):
                return identified_value(self._evaluator, node, term)
        return None

    def known(self, response: Response) -> Value | None:
        if response not in self._known:
            self._known[response] = self._find(response)
        return self._known[response]

    @cached_property
    def _beginnings(self) -> Mapping[tuple[str, ...], Value]:
        """The probability of each possible start of a world, with parents first."""
        names = [variable.name for variable in self.model.variables]
        places = list(map(names.index, self.graph.parents))
        found = defaultdict[tuple[str, ...], Value](lambda: ZERO)
        for states, value in (self.model.worlds or {}).items():
            for length in range(len(places) + 1) if not is_zero(value) else ():
                found[tuple(states[at] for at in places[:length])] += value
        return dict(found)

    def row(self, name: str, world: Mapping[str, str]) -> Row:
        parents = self.graph.in_order(self.graph.parents[name])
        return Row(name, tuple((own, world[own]) for own in parents))

    def observations(self, district: Nodes) -> dict[Response, Value]:
        """All that the joint says of a district (Tian and Pearl, 2002), even where it has zeros."""
        order, beginnings = list(self.graph.parents), self._beginnings
        found: dict[Response, Value] = {}
        for start in (s for s in beginnings if len(s) < len(order) and order[len(s)] in district):
            for state in self.model.variable(order[len(start)]).states:
                states, value = (*start, state), ONE
                world = dict(zip(order, states, strict=False))
                for at in (at for at, name in enumerate(world) if name in district):
                    value *= beginnings.get(states[: at + 1], ZERO) / beginnings[states[:at]]
                response = frozenset((self.row(n, world), world[n]) for n in district & {*world})
                if not is_zero(found.setdefault(response, reduced(value)) - value):
                    raise NoModel(
                        "no model of this graph gives this joint table: it has a dependence that "
                        f"the graph denies, at {listing(self.graph.in_order(district))}. Add an "
                        "edge, or correct the numbers."
                    )
        return found

    def _worlds(self, event: Event, given: tuple[Do, ...]) -> Iterator[dict[Row, str]]:
        """The responses in each world of the twin network in which the event holds."""
        settings = tuple((own.name, state) for own, state in interventions(given).items())
        twin = twin_of(self.model, self.graph, variables_of(event), settings)
        tests = defaultdict[int, list[Event]](list)
        for part in conjuncts(event):
            places = (twin.copies.index(twin.asked[own]) for own in variables_of(part))
            tests[max(places, default=-1)].append(part)
        pending: list[tuple[dict[Copy, str], dict[Row, str]]] = [({}, {})]
        for _ in range(limits.RESPONSE_WORLDS):
            if not pending:
                return
            world, answers = pending.pop()
            named = {own: world[copy] for own, copy in twin.asked.items() if copy in world}
            if not all(holds_at(part, named) for part in tests[len(world) - 1]):
                continue
            if len(world) == len(twin.copies):
                yield answers
            elif (copy := twin.copies[len(world)]).state is not None:
                pending.append(({**world, copy: copy.state}, answers))
            else:
                row = Row(
                    copy.original.name, tuple((c.original.name, world[c]) for c in copy.inputs)
                )
                states = [answers[row]] if row in answers else self.possible(row)
                is_sure = len(self.possible(row)) == 1
                pending += (
                    ({**world, copy: own}, answers if is_sure else {**answers, row: own})
                    for own in states
                )
        raise TooLarge(
            f"this takes more than {limits.RESPONSE_WORLDS:,} worlds, which is the limit."
        )

    def possible(self, row: Row) -> list[str]:
        return [own for own in self.model.variable(row.name).states if self.entry(row, own) != 0]

    def _polynomial(self, event: Event, given: tuple[Do, ...]) -> Polynomial:
        found = defaultdict[frozenset[Response], Value](lambda: ZERO)
        for answers in self._worlds(event, given):
            parts = defaultdict[Nodes, set[tuple[Row, str]]](set)
            for row, state in answers.items():
                parts[self._districts[row.name]].add((row, state))
            weight, unknown = ONE, []
            for response in map(frozenset, parts.values()):
                if (value := self.known(response)) is None:
                    unknown.append(response)
                else:
                    weight *= value
            found[frozenset(unknown)] += weight
        return {key: reduced(value) for key, value in found.items() if not is_zero(value)}

    def quotient(self, node: ex.Probability) -> tuple[Polynomial, Polynomial]:
        """Its numerator and denominator, without the chances that cancel."""
        check_not_soft(node.given)
        done, seen = tuple(own for own in node.given if isinstance(own, Do)), observed(node.given)
        top = self._polynomial(joined("and", [node.event, *seen]), done)
        bottom = self._polynomial(joined("and", seen), done)
        common = frozenset.intersection(*top, *bottom) if bottom else frozenset()
        top, bottom = ({key - common: own[key] for key in own} for own in (top, bottom))
        return top, bottom
