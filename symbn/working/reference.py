"""What replay knows to be true of a model: values, table entries and separations.

Probabilities come from `worlds`, and a quantity from its definition. Only where the worlds are too
many, or nothing defines a quantity, is the engine asked.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

import sympy

from symbn.algebra import arithmetic
from symbn.algebra.feasibility import Of, check_real
from symbn.algebra.intervals import interval_at
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_finite, is_zero
from symbn.errors import TooLarge, Undecided, UndefinedValue
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.dag import Dag
from symbn.model.events import (
    ALWAYS,
    Assignment,
    Is,
    Ranging,
    atoms,
    conjuncts,
    fixed_states,
    variables_of,
)
from symbn.model.evidence import Evidence, Soft, observed, unobserved
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.undirected import UndirectedGraph
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working.building import ARITHMETIC, at_states, key
from symbn.working.calculator import Calculator
from symbn.working.evaluation import Evaluable, Evaluator
from symbn.working.worlds import Worlds

_WORK, _SPARING_WORK = 50_000, 1_000
"""The operands that are evaluated for one claim, and for one that a rule has already proved."""
_DEFINING_WORK = 600
"""For the definition of a quantity. Beyond it, the engine gives the value."""
_CLOSED_FORM_WORK = 25
"""What an operand counts for if it is no plain number."""


class Reference(Calculator):
    """With `zero_absorbs`, P(a | b) P(b) is 0 where P(b) is, as people take it to be."""

    def __init__(self, engine: Evaluator, zero_absorbs: bool = False) -> None:
        super().__init__(engine.region)
        self.engine, self.model, self._zero_absorbs = engine, engine.model, zero_absorbs
        self._stated: dict[Hashable, ex.Expression] = {}
        self._stated_for_all: list[tuple[ex.Expression, ex.Expression]] = []
        self._definitions: dict[tuple[str, str], tuple[ex.Named, ex.Expression]] = {}
        self._worlds = Worlds(self.model)
        self._values: dict[ex.Expression, Value] = {}
        self._inner: dict[ex.Bindings, Reference] = {}
        self._parts: dict[frozenset[Variable], Model] = {}
        self._is_sparing, self._work = False, math.inf

    @staticmethod
    def of(model: Model, zero_absorbs: bool = False) -> "Reference":
        return Reference(Evaluator(model, Options()), zero_absorbs)

    def start_claim(self, is_sparing: bool = False) -> None:
        """From now on, too much work raises `TooLarge`. A sparing claim asks no engine."""
        self._is_sparing, self._work = is_sparing, _SPARING_WORK if is_sparing else _WORK

    def define(self, name: ex.Named, body: ex.Expression) -> None:
        if (name.letter, name.index) in self._definitions:
            self._values = {n: v for n, v in self._values.items() if not isinstance(n, ex.Named)}
        self._definitions[name.letter, name.index] = name, body

    def state(self, left: ex.Expression, right: ex.Expression) -> None:
        """Notes that the working has given this equation, for all states of what ranges in it."""
        self._stated[key(left)] = right
        if ex.free_variables(left):
            self._stated_for_all.append((left, right))

    def stated(self, node: ex.Expression) -> ex.Expression | None:
        """What the working has last said that this equals, if it has spoken of it."""
        if (own := key(node)) in self._stated:
            return self._stated[own]
        settings = [s for event in ex.own_events(node) for s in atoms(event) if isinstance(s, Is)]
        for left, right in reversed(self._stated_for_all):
            ranging = ex.free_variables(left)
            at = {s.variable: s.state for s in settings if s.variable in ranging}
            if key(at_states(left, at)) == own:
                return at_states(right, at)
        return None

    def unfolded(self, named: ex.Named) -> ex.Expression:
        """What a name that the working has defined stands for."""
        name, body = self._definitions.get((named.letter, named.index), (None, None))
        if (
            name is None
            or body is None
            or variables_of(*name.arguments) != variables_of(*named.arguments)
        ):
            raise UndefinedValue("this name has not been defined.")
        return at_states(body, fixed_states(named.arguments))

    def part(self, variables: Iterable[Variable]) -> Model:
        """The finite part of the model that covers them."""
        if not self.model.runs_over_time:
            return self.model
        named = frozenset(variables)
        covering = (p for p in self._parts.values() if all(p.find_variable(v.name) for v in named))
        return next(covering, None) or self._parts.setdefault(named, self.model.finite_part(named))

    def table_of(self, node: ex.Expression) -> Table | None:
        """The table of which this is an entry or, where variables range, several."""
        if not isinstance(node, ex.Probability | ex.Entry) or unobserved(node.given):
            return None
        settings = [*conjuncts(node.event), *observed(node.given)]
        if len(set(conjuncts(node.event))) != 1 or not all(
            isinstance(s, Is | Ranging) for s in settings
        ):
            return None
        child, *parents = family = variables_of(*settings)
        table = self.part(family).tables.get(child.name)
        is_row = table and set(parents) == set(table.parents) and len(set(settings)) == len(family)
        return table if is_row else None

    def is_entry(self, node: ex.Expression) -> bool:
        """Whether the model lists this number: in a table, in a factor, or as a world."""
        if isinstance(node, ex.Weight):
            return True
        if self.model.worlds is None or not isinstance(node, ex.Probability) or node.given:
            return self.table_of(node) is not None
        parts = set(conjuncts(node.event))
        is_plain = all(isinstance(part, Is | Ranging) for part in parts)
        return is_plain and Counter(v for own in parts for v in variables_of(own)) == Counter(
            self.model.variables
        )

    def separates(self, statement: Statement) -> bool:
        names = statement.left + statement.right + statement.given
        part = self.part(map(self.model.variable, names))
        graph = part.graph or part.undirected
        return graph is not None and separates_in_moral_graph(graph, statement)

    def defined(self, expression: ex.Expression, at: Assignment) -> Value | None:
        """Its value, or None where it has none."""
        try:
            return self.value(expression, at)
        except UndefinedValue:
            return None

    def are_equal(self, left: Value | None, right: Value | None) -> bool:
        """For all valid values of the symbols. What is undefined equals nothing.

        Within a claim of replay, logarithms are compared at three valid points, as tight intervals.
        """
        if left is None or right is None:
            return False
        if left == right or (left.is_Rational and right.is_Rational):
            return bool(left == right)
        if not (is_finite(left) and is_finite(right)):
            return False
        if self._work < math.inf and (left.has(sympy.log) or right.has(sympy.log)):
            # The laws of logarithms take seconds to apply, and may still leave it open.
            points = islice(self.engine.region().points(left.free_symbols | right.free_symbols), 3)
            gaps = [interval_at(left - right, point) for point in points]
            if real := [gap for gap in gaps if gap.is_finite()]:
                return all(gap.contains(0) for gap in real)
        return self.engine.are_equal(left, right)

    def is_equation(self, left: ex.Expression, right: ex.Expression) -> bool:
        """Whether two expressions in which nothing ranges have the same value."""
        return self.are_equal(self.defined(left, {}), self.defined(right, {}))

    def note_argument(self, form: Value, of: Of) -> None:
        check_real(form, of, self.engine.region())

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        match expression:
            case ex.Constant(value):
                return self.engine.constant(value)
            case ex.Multiply(factors) if self._zero_absorbs:
                return self._product(factors, at)
            case ex.Sum(variables, body):
                return arithmetic.total(self._term(body, row) for row in self._rows(variables, at))
            case ex.Maximum(variables, body):
                return self.largest([self.value(body, row) for row in self._rows(variables, at)])
            case ex.Where(body, bindings):
                if bindings not in self._inner:
                    self._inner[bindings] = Reference(
                        self.engine.where(bindings), self._zero_absorbs
                    )
                inner = self._inner[bindings]
                inner._is_sparing, inner._work = self._is_sparing, self._work
                return inner.value(body, at)
            case ex.Expression() if not isinstance(expression, ARITHMETIC):
                node = at_states(expression, at)
                if node not in self._values:
                    self._values[node] = self._operand(node)
                self._spend(1 if self._values[node].is_Rational else _CLOSED_FORM_WORK)
                return self._values[node]
        return super().value(expression, at)

    def _spend(self, work: int) -> None:
        self._work -= work
        if self._work < 0:
            raise TooLarge("this is too large to check.")

    def _rows(self, variables: ex.Variables, at: Assignment) -> Iterator[Assignment]:
        self._spend(worlds_of(variables))
        return ({**at, **row} for row in assignments(variables, "a sum"))

    def _product(self, factors: Iterable[ex.Expression], at: Assignment) -> Value:
        values = []
        for factor in factors:
            try:
                values.append(self._term(factor, at))
            except UndefinedValue:
                values.append(None)
        if None not in values:
            return arithmetic.product(values)
        if any(value is not None and is_zero(value) for value in values):
            return ZERO
        raise UndefinedValue("a factor is undefined.")

    def _term(self, term: ex.Expression, at: Assignment) -> Value:
        """As in case analysis, a case of weight 0 adds 0, even if nothing else is defined in it."""
        if isinstance(term, ex.Divide):
            return self.divide(self._term(term.top, at), self.value(term.bottom, at))
        if isinstance(term, ex.Multiply):
            return self._product(term.factors, at)
        return self.value(term, at)

    def _operand(self, node: ex.Expression) -> Value:
        if ex.free_variables(node):
            raise UndefinedValue("a variable has no state here.")
        if isinstance(node, ex.Named):
            return self.value(self.unfolded(node), {})
        if isinstance(node, ex.Weight):
            factor = self.model.potentials[node.factor]
            if variables_of(*node.arguments) != factor.scope:
                raise UndefinedValue("this factor has other variables.")
            return factor.entry(fixed_states(node.arguments))
        if isinstance(node, ex.Listed | ex.Entry) and (table := self.table_of(node)):
            return table.entry(fixed_states(s for e in ex.own_events(node) for s in atoms(e)))
        found = None
        if type(node) is ex.Probability and not self.model.is_continuous:
            found = self._worlds.probability(node.event, tuple(map(self._with_values, node.given)))
        elif isinstance(node, Evaluable):
            found = self._by_definition(node)
        if found is not None:
            return found
        if self._is_sparing:
            raise TooLarge("this takes the engine.")
        return self.engine.value(node, {})

    def _with_values(self, item: Evidence) -> Evidence:
        if not isinstance(item, Soft):
            return item
        return self.engine.remember(item, lambda: self.engine.with_values(item))

    def _by_definition(self, node: Evaluable) -> Value | None:
        """None where that takes too long, or leaves the value open, as it does an infinite one."""
        definition, allowance = node.definition(self.model), (self._is_sparing, self._work)
        self._is_sparing, self._work = True, min(self._work, _DEFINING_WORK)
        try:
            if node.presupposed:
                self.value(ex.Probability(ALWAYS, node.presupposed), {})
            return definition and self.value(definition, {})
        except (TooLarge, Undecided, UndefinedValue):
            return None
        finally:
            self._is_sparing, self._work = allowance


def separates_in_moral_graph(graph: Dag | UndirectedGraph, statement: Statement) -> bool:
    """d-separation by Lauritzen's criterion, and so not by the engine's Bayes ball.

    An undirected graph is its own moral graph, and each of its edges a family.
    """
    names = statement.left + statement.right + statement.given
    families = defaultdict[str, list[set[str]]](list)
    groups: Iterable[tuple[str, ...]] = graph.edges
    if isinstance(graph, Dag):
        groups = ((child, *graph.parents[child]) for child in graph.with_ancestors(names))
    given = set(statement.given)
    for group in groups:
        family = set(group) - given
        for member in family:
            families[member].append(family)
    reached, pending = set(statement.left), list(statement.left)
    while pending:
        for family in families[pending.pop()]:
            pending += family - reached
            reached |= family
    return reached.isdisjoint(statement.right)
