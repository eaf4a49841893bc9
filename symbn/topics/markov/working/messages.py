"""Working for messages: each as its formula, and then as numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment, Is, Ranging, fixed_states
from symbn.model.potential import Potential
from symbn.model.variable import Variable, worlds_of
from symbn.topics.markov.clusters import ClusterGraph, EvidenceFactor, Link
from symbn.topics.markov.propagation import largest
from symbn.topics.markov.working.trees import TreeLayout
from symbn.topics.probability.working.elimination import as_shown
from symbn.topics.probability.working.goals import spelled_out
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, leaves, times
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page, value_of
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference

_MOST_SYMBOLIC_TERMS = 200

_ON_A_FACTOR_GRAPH = (
    "A variable sends a factor the product of the messages from its other factors. A factor "
    "multiplies itself with the messages from its other variables, and {} those out."
)
_ON_A_TREE = (
    "A clique multiplies its factors with the messages from its other neighbours, and {} out the "
    "variables that the receiver lacks."
)


def ranging(variables: Iterable[Variable]) -> tuple[Ranging, ...]:
    return tuple(map(Ranging, variables))


@dataclass(frozen=True)
class _EvidenceWeight(Quantity):
    """λ_X(X)."""

    noun = "evidence"

    argument: Is | Ranging
    weights: tuple[Value, ...]

    def text(self) -> rec.Text:
        return (ex.Named("λ", self.argument.variable.name, (self.argument,)),)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        variable = self.argument.variable
        return self.weights[variable.index({**at, **fixed_states([self.argument])}[variable])]


def entry_of(factor: Potential) -> ex.Expression:
    if isinstance(factor, EvidenceFactor):
        return _EvidenceWeight(Ranging(factor.scope[0]), tuple(factor.values))
    return ex.Weight(factor.name, ranging(factor.scope))


@dataclass(frozen=True)
class Sent(rec.Fact):
    """The formula of a message or, where sender and receiver are one, of all that a node knows."""

    graph: ClusterGraph
    link: Link
    definition: rec.Definition
    is_max: bool
    heard: str | None
    """How the names of the messages in it end: with their round. None if there are none yet."""

    def shown(self) -> Iterator[rec.Record]:
        yield self.definition

    def is_true(self, reference: Reference) -> bool:
        (sender, receiver), nodes, body = self.link, self.graph.clusters, self.definition.body
        node, lacking = nodes[sender], set(nodes[sender].scope) - set(nodes[receiver].scope)
        if lacking:
            kind = ex.Maximum if self.is_max else ex.Sum
            if not isinstance(body, kind) or set(body.variables) != lacking:
                return False
        hears = self.heard is not None and (sender not in self.graph.cut or sender == receiver)
        others = (nodes[own].name for own in node.neighbours if hears and own != receiver)
        parts = leaves(body)
        heard = Counter(part.index for part in parts if isinstance(part, ex.Named))
        held = Counter(part for part in parts if not isinstance(part, ex.Named | ex.Constant))
        wanted = Counter(f"{name}→{node.name}{self.heard}" for name in others)
        return heard == wanted and held == Counter(map(entry_of, node.factors))


@dataclass(frozen=True)
class _Maximisers(rec.Fact):
    """A message's table, with the states that reach the maximum in each row."""

    table: rec.Tabulation
    maximum: ex.Maximum
    best: tuple[tuple[tuple[str, ...], ...], ...]

    def shown(self) -> Iterator[rec.Record]:
        variables = self.maximum.variables

        def noted(row: rec.Row, ties: Sequence[tuple[str, ...]]) -> rec.Row:
            if 1 < len(ties) == worlds_of(variables):
                return replace(row, remark=("all tie",))
            each = (settings(zip(variables, own, strict=True)) for own in ties)
            said = [part for text in each for part in ("; or ", *text)]
            return replace(row, remark=("at ", *said[1:]))

        yield replace(self.table, rows=tuple(map(noted, self.table.rows, self.best)))

    def is_true(self, reference: Reference) -> bool:
        for row, ties in zip(self.table.rows, self.best, strict=True):
            at = dict(zip(self.table.variables, row.states, strict=True))
            top = reference.value(self.maximum, at)
            for choice in assignments(self.maximum.variables, "a maximum"):
                reaches = reference.are_equal(reference.value(self.maximum.body, at | choice), top)
                if reaches != (tuple(choice.values()) in ties):
                    return False
        return True


@dataclass(frozen=True)
class Agrees(rec.Fact):
    """The working ends in the answer, which the engine has found in its own way."""

    formula: ex.Expression
    variables: ex.Variables
    values: tuple[Value, ...]

    subject = ("that the working ends in the answer",)

    def shown(self) -> Iterable[rec.Record]:
        return ()

    def is_true(self, reference: Reference) -> bool:
        rows = zip(assignments(self.variables, "a table"), self.values, strict=True)
        return all(reference.are_equal(reference.value(self.formula, at), own) for at, own in rows)


def settings(pairs: Iterable[tuple[Variable, str]]) -> rec.Text:
    """With each state written out, since a bare name ranges here."""
    return rec.separated(spelled_out(variable, state) for variable, state in pairs)


class MessageWriter:
    """Writes messages on a page, with their numbers if all of them fit."""

    def __init__(
        self, page: Page, graph: ClusterGraph, links: Sequence[Link], is_max: bool = False
    ) -> None:
        """`links` are all that will be written."""
        self._page, self._graph, self._is_max = page, graph, is_max
        limits, nodes = page.limits, [graph.clusters[sender] for sender, _ in links]
        rows = [worlds_of(graph.separator(link)) for link in links]
        sizes = [worlds_of(node.scope) for node in nodes]
        widest = max((len(node.factors) + len(node.neighbours) for node in nodes), default=0)
        self.has_formulas = len(links) <= limits.lines and widest <= 2 * limits.terms
        has_symbols = any(
            value.free_symbols for n in nodes for own in n.factors for value in own.expressions
        )
        self.has_numbers = (
            self.has_formulas
            and max(rows, default=0) <= limits.rows
            and all(size <= own * limits.terms for size, own in zip(sizes, rows, strict=True))
            and sum(rows) <= limits.lines
            and not (has_symbols and (is_max or sum(sizes) > _MOST_SYMBOLIC_TERMS))
        )
        self.choices: dict[Link, _Maximisers] = {}

    def lay_out(self) -> None:
        """Which factors there are, and where."""
        page, graph = self._page, self._graph
        if graph.tree:
            page.write(TreeLayout(graph.tree, page.limits.lines))
        elif graph.model.tables:
            page.say("The table of each variable X is a factor, which is called f_X.")
        if graph.evidence:
            page.say("The evidence on a variable is one more factor, λ.")
        if graph.tree and any(own.is_hard for own in graph.evidence.values()):
            page.say("An observation goes into each clique that has its variable.")
        for variable, factor in graph.evidence.items() if self.has_formulas else ():
            weight = entry_of(factor)
            for state, value in zip(variable.states, factor.values, strict=True):
                page.learn(at_states(weight, {variable: state}), value)
            page.write(page.tabulated(weight, weight, [variable]))

    def introduce(self) -> None:
        self.lay_out()
        page, rule = self._page, _ON_A_TREE if self._graph.tree else _ON_A_FACTOR_GRAPH
        page.say(rule.format("maximises" if self._is_max else "sums"))
        if self._graph.cut:
            page.say("An observed variable sends its λ alone, which breaks the loops through it.")
        if not self.has_formulas:
            page.say_folded("The messages are too many to write out.")
        elif not self.has_numbers:
            page.say_folded("The numbers of the messages are left out, and their formulas given.")

    def name(self, link: Link, suffix: str = "") -> ex.Named:
        sender, receiver = (self._graph.clusters[place].name for place in link)
        return ex.Named("μ", f"{sender}→{receiver}{suffix}", ranging(self._graph.separator(link)))

    def send(self, link: Link, suffix: str = "", heard: str | None = "") -> ex.Named:
        """`suffix` ends its name, and `heard` those of its inputs. With None, they are all 1."""
        if not self.has_formulas:
            return self.name(link, suffix)
        node, separator = self._graph.clusters[link[0]], self._graph.separator(link)
        body = self._product(link[0], self._graph.inputs(link), heard)
        if lacking := tuple(variable for variable in node.scope if variable not in separator):
            body = (ex.Maximum if self._is_max else ex.Sum)(lacking, body)
        return self._define(link, self.name(link, suffix), body, heard)

    def gather(self, place: int, name: ex.Named, heard: str | None = "") -> ex.Named:
        """Gives this name to a node's factors times all its messages."""
        if not self.has_formulas:
            return name
        body = self._product(place, self._graph.into(place), heard)
        return self._define((place, place), name, body, heard)

    def _product(self, place: int, inputs: Sequence[Link], heard: str | None) -> ex.Expression:
        arrived = [] if heard is None else [self.name(link, heard) for link in inputs]
        return times([*map(entry_of, self._graph.clusters[place].factors), *arrived])

    def _define(
        self, link: Link, name: ex.Named, body: ex.Expression, heard: str | None
    ) -> ex.Named:
        page = self._page
        page.write(Sent(self._graph, link, rec.Definition(name, body), self._is_max, heard))
        if not self.has_numbers:
            return name
        table = page.tabulated(name, body, ex.free_variables(name))
        if isinstance(body, ex.Maximum):
            self.choices[link] = self._maximisers(table, body)
        if isinstance(body, ex.Constant):
            return name
        page.write(self.choices.get(link, table) if table.variables else as_shown(table))
        return name

    def _maximisers(self, table: rec.Tabulation, maximum: ex.Maximum) -> _Maximisers:
        def ties(row: rec.Row) -> tuple[tuple[str, ...], ...]:
            at = dict(zip(table.variables, row.states, strict=True))
            values = {
                tuple(choice.values()): value_of(self._page.numbers(maximum.body, at | choice))
                for choice in assignments(maximum.variables, "a maximum")
            }
            top = largest(values.values(), self._page.evaluator.region())
            return tuple(states for states, value in values.items() if is_zero(value - top))

        return _Maximisers(table, maximum, tuple(map(ties, table.rows)))

    def traced(
        self, schedule: Sequence[Link], start: Assignment
    ) -> Iterator[tuple[Link, Assignment]]:
        """From the last message back, the first best states that each gives to those so far."""
        chosen = dict(start)
        for link in (link for link in reversed(schedule) if link in self.choices):
            own = self.choices[link]
            states = tuple(chosen[variable] for variable in own.table.variables)
            row = [row.states for row in own.table.rows].index(states)
            best = dict(zip(own.maximum.variables, own.best[row][0], strict=True))
            chosen |= best
            yield link, best
