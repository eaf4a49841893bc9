"""The value of an expression on a model."""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, TypeVar

import sympy

from symbn import beyond_tables
from symbn.algebra import arithmetic, branches, calculus
from symbn.algebra.feasibility import Of, check_real
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.printing import python_text
from symbn.algebra.region import Region
from symbn.algebra.simplify import is_zero, reduced, vanishing_factors
from symbn.errors import ModelError, QuestionError, UndefinedValue, listing
from symbn.inference.conditional import Conditional, assignments
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.inference.updating import condition_on, is_beyond_tables, soft_constraints
from symbn.model.base import Model
from symbn.model.events import (
    ALWAYS,
    Assignment,
    Compound,
    Event,
    Is,
    Ranging,
    atoms,
    bound,
    conjuncts,
    fixed_states,
    ranging_in,
    variables_of,
)
from symbn.model.evidence import Do, Given, Soft, bound_evidence, events_in
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import at_states
from symbn.working.calculator import Calculator

T = TypeVar("T")
Bindings = Mapping[sympy.Symbol, Value]


class Evaluable(ex.Expression):
    """What evaluators see of a `Quantity`. A subclass has one of these methods, or both."""

    noun: ClassVar[str]
    """As in "definition of odds"."""
    allows_continuous: ClassVar[bool] = False
    """Whether a `value` of its own needs no states. A definition alone is judged by its parts."""

    def definition(self, model: Model) -> ex.Expression | None:
        """What it is in terms of others. Replay takes this as the truth, where it can afford to."""
        return None

    @property
    def presupposed(self) -> Given:
        """Evidence without which it has no value, where its definition may not show that."""
        return ()

    def value(self, evaluator: "Evaluator", at: Assignment) -> Value:
        """Where its free variables are as `at` says."""
        definition = self.definition(evaluator.model)
        assert definition is not None
        return evaluator.value(definition, at)


class Evaluator(Calculator):
    """Evaluates the expressions of one question, and remembers the tables that it worked out.

    `bindings` are values for symbols. They go into the model before any inference, so that an
    entry that stops being a probability, or evidence that becomes impossible, is noticed.
    """

    def __init__(self, model: Model, options: Options, bindings: Bindings | None = None) -> None:
        super().__init__()
        self.unbound, self.options, self.bindings = model, options, dict(bindings or {})
        try:
            self.model = model.substituted(self.bindings) if self.bindings else model
        except ModelError as error:
            raise QuestionError(f"with these values, {error.message}") from None
        self._remembered: dict[Hashable, Any] = {}
        self._conditionals: list[Conditional] = []
        self._inner: list[Evaluator] = []
        self._weights: list[Value] = []

    def nonzero(self) -> list[Value]:
        """Irreducible factors that must not be 0 for all values so far to be defined."""
        found = [
            factor for value in dict.fromkeys(self.divisors) for factor in vanishing_factors(value)
        ]
        sources: list[Conditional | Evaluator] = [*self._conditionals, *self._inner]
        for source in sources:
            found += source.nonzero()
        return list(dict.fromkeys(found))

    def region(self) -> Region:
        """Where the entries are probabilities and the weights of soft evidence are valid."""
        weights = self._weights + [w for inner in self._inner for w in inner._weights]
        return Region([*self.model.region.constraints, *weights]) if weights else self.model.region

    def are_equal(self, left: Value, right: Value) -> bool:
        """For all valid values of the symbols."""
        by_laws = left == right or is_zero(left - right)
        return by_laws and branches.signs_agree(left, right, self.region)

    def note_argument(self, form: Value, of: Of) -> None:
        check_real(form, of, self.region())
        super().note_argument(form, of)

    def all_arguments(self) -> list[tuple[Value, Of]]:
        return [*self.arguments, *(own for inner in self._inner for own in inner.all_arguments())]

    def where(self, bindings: ex.Bindings) -> "Evaluator":
        def make() -> Evaluator:
            own = {symbol: self.constant(value) for symbol, value in bindings}
            self._inner.append(Evaluator(self.unbound, self.options, self.bindings | own))
            return self._inner[-1]

        return self.remember(("where", bindings), make)

    def about(self, key: Hashable, change: Callable[[Model], Model]) -> "Evaluator":
        """One with the same values for symbols, for a model that is made from this one."""

        def make() -> Evaluator:
            inner = Evaluator(change(self.model), self.options)
            inner.unbound, inner.bindings = inner.model, self.bindings
            self._inner.append(inner)
            return inner

        return self.remember(("about", key), make)

    def settled(self) -> "Evaluator":
        """One for expressions that have the values of symbols in them already."""

        def make() -> Evaluator:
            self._inner.append(Evaluator(self.model, self.options))
            return self._inner[-1]

        return self.remember("settled", make) if self.bindings else self

    def constant(self, value: Value) -> Value:
        return arithmetic.substitute(value, self.bindings) if self.bindings else value

    def simplified(self, expression: ex.Question, assignment: Assignment) -> Value:
        value = self.value(expression, assignment)
        if isinstance(expression, ex.Probability):
            return value
        short = reduced(value)
        is_doubtful = short == 0 and branches.arguments(value)
        return value if is_doubtful and not self.are_equal(value, ZERO) else short

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        """The value where the free variables are as `at` says. Not always in lowest terms."""
        match expression:
            case ex.Constant(value):
                return self.constant(value)
            case ex.Listed() | ex.Entry():
                return self._entry(expression, at)
            case ex.Weight(name, arguments):
                return self.model.potentials[name].entry({**at, **fixed_states(arguments)})
            case ex.Probability():
                return self.probability(expression, at)
            case ex.Sum(variables, body):
                rows = assignments(variables, "a sum")
                return arithmetic.total(self._term(body, {**at, **row}) for row in rows)
            case Evaluable():
                if not (expression.allows_continuous or type(expression).value is Evaluable.value):
                    self.model.check_has_states(expression.noun)
                return expression.value(self, at)
            case ex.Derivative() | ex.Limit():
                return self._calculus(expression, at)
            case ex.Where(body, bindings):
                return self.where(bindings).value(body, at)
        return super().value(expression, at)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, worked out once for each key."""
        if key not in self._remembered:
            self._remembered[key] = make()
        return self._remembered[key]

    def _entry(self, entry: ex.Listed | ex.Entry, at: Assignment) -> Value:
        self.model.check_has_states("θ")
        settings = [atom for event in ex.own_events(entry) for atom in atoms(event)]
        states = {s.variable: s.state if isinstance(s, Is) else at[s.variable] for s in settings}
        child = settings[0].variable
        model = self.remember(("static", child), lambda: self.model.finite_part([child]))
        if not model.tables:
            raise model.lacks("tables", "θ")
        if child.name in model.choices:
            raise QuestionError(f"{child} is a decision, so it has no table.")
        table = model.tables[child.name]
        if len(settings) != len(table.family) or states.keys() != set(table.family):
            parents = f"its parents, {listing(table.parents)}" if table.parents else "nothing"
            raise QuestionError(f"the table of {child} is conditioned on {parents}. So is its θ.")
        return table.row(*(states[parent] for parent in table.parents))[states[child]]

    def _term(self, term: ex.Expression, at: Assignment) -> Value:
        """As in case analysis, a case of weight 0 adds 0, even if nothing is defined in it."""
        try:
            return self.value(term, at)
        except UndefinedValue:
            if isinstance(term, ex.Divide):
                return self.divide(self._term(term.top, at), self.value(term.bottom, at))
            for factor in term.factors if isinstance(term, ex.Multiply) else ():
                with suppress(UndefinedValue):
                    if is_zero(self._term(factor, at)):
                        return ZERO
            raise

    def with_values(self, soft: Soft) -> Soft:
        """With the values of symbols put in. Its weights bound the `region` from now on."""
        soft = replace(soft, weights=tuple(map(self.constant, soft.weights)))
        self._weights += soft_constraints(soft)
        return soft

    def conditioned(
        self, given: Given, about: Iterable[Variable], at: Assignment
    ) -> ConditionedModel:
        set_in = (bound_evidence(item, at) for item in given)
        items = (self.with_values(item) if isinstance(item, Soft) else item for item in set_in)
        conditioned, nonzero = condition_on(self.model, tuple(items), about, self.options)
        self.divisors += nonzero
        return conditioned

    def conditional(
        self,
        conditioned: ConditionedModel,
        event: Event = ALWAYS,
        targets: Sequence[Variable] = (),
        known: Sequence[Variable] = (),
    ) -> Conditional:
        """One whose divisors count among the conditions of the answer."""
        self._conditionals.append(Conditional(conditioned, event, targets, known))
        return self._conditionals[-1]

    def probability(self, node: ex.Probability, at: Assignment) -> Value:
        """By the engine, and so normalised, whatever a subclass makes of `value`."""
        event, given = node.event, node.given
        shape = self.remember(("shape", node), lambda: _Shape(event, given, self.model))
        if shape.is_beyond_tables:
            return self.beyond_tables(node, at)

        def make() -> Conditional:
            conditioned = self.conditioned(shape.given, variables_of(event, *events_in(given)), at)
            return self.conditional(conditioned, bound(shape.event, at), shape.targets, shape.known)

        return self.remember((shape, *(at[variable] for variable in shape.looped)), make)(at)

    def beyond_tables(self, node: ex.Expression, at: Assignment) -> Value:
        """The value of an effect that must be identified, of a counterfactual, or by equations."""
        settled = at_states(node, at)
        find = partial(beyond_tables.first, "values", "value", self, settled)
        return self.remember(("beyond", settled), find)

    def _calculus(self, node: ex.Derivative | ex.Limit, at: Assignment) -> Value:
        """A value for the symbol itself goes in only after differentiating or taking the limit."""
        symbol = node.symbol
        late = {s: value for s, value in self.bindings.items() if s == symbol or value.has(symbol)}
        early = {s: value for s, value in self.bindings.items() if s not in late}
        inner = self.remember(node, lambda: Evaluator(self.unbound, self.options, early))
        body = inner.simplified(node.body, at)
        nonzero = inner.nonzero()
        if isinstance(node, ex.Derivative):
            result, corners = calculus.derivative(body, symbol)
            nonzero += corners
        else:
            point = inner.constant(node.point)
            result = calculus.limit(body, symbol, point, inner.region())
            nonzero = calculus.limit_conditions(body, symbol, point, result, nonzero)
        for value in nonzero:
            self.divisors.append(arithmetic.substitute(value, late))
            if is_zero(self.divisors[-1]):
                raise UndefinedValue(f"not defined at these values: {python_text(value)} is 0.")
        self._weights += (arithmetic.substitute(weight, late) for weight in inner._weights)
        return arithmetic.substitute(result, late)


class _Shape:
    """Sorts the ranging variables of P(event | given) by how their table is best worked out.

    One that stands by itself, as in P(X=* | Y=*), is an axis of a single elimination. One inside a
    sentence, an intervention or soft evidence is `looped`: each state takes a run of its own. So is
    a decision.
    """

    def __init__(self, event: Event, given: Given, model: Model) -> None:
        self.is_beyond_tables = is_beyond_tables(model, variables_of(event), given)
        # What is known before Jeffrey's rule changes its weights, so it cannot wait as an axis.
        last_rule = max(
            (
                i
                for i, item in enumerate(given)
                if isinstance(item, Soft) and item.kind == "jeffrey"
            ),
            default=-1,
        )
        items = list(given[: last_rule + 1])
        self.known: list[Variable] = []
        for item in given[last_rule + 1 :]:
            if not isinstance(item, Do | Soft):
                item = _without_axes(item, self.known, model.choices)
            items.append(item)
        self.targets: list[Variable] = []
        self.event, self.given = _without_axes(event, self.targets), tuple(items)

    @cached_property
    def looped(self) -> tuple[Variable, ...]:
        return ranging_in(self.event, *events_in(self.given))


def _without_axes(event: Event, axes: list[Variable], looped: Container[str] = ()) -> Event:
    rest = []
    for part in conjuncts(event):
        if isinstance(part, Ranging) and part.variable.name not in looped:
            axes.append(part.variable)
        else:
            rest.append(part)
    return Compound("and", tuple(rest))
