"""The tree of a question, with every name resolved. It says nothing of syntax or of method."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Literal, TypeAlias

import sympy

from symbn.algebra.numbers import Value
from symbn.model.events import Event, Is, Ranging, ranging_in, variables_of
from symbn.model.evidence import Evidence, Given, events_in
from symbn.model.formulas import Formula, Nested, Number, leaves, variables_in
from symbn.model.variable import Variable

Variables: TypeAlias = tuple[Variable, ...]
Bindings: TypeAlias = tuple[tuple[sympy.Symbol, Value], ...]
Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
"""For each relation, the signs that the left side minus the right may have."""


class Question:
    """Anything that can be asked. Topics add their own, as `Quantity` or `Query`."""

    __slots__ = ()


class Expression(Question):
    """Has a number or closed form as its value, once its free variables are given states.

    What a topic adds is a frozen dataclass, and its fields say what it is about: events, variables,
    other expressions, and any evidence in a field `given`.
    """

    __slots__ = ()

    @property
    def bound(self) -> Variables:
        """The variables that range inside it alone, as those of a sum do."""
        return ()


@dataclass(frozen=True, slots=True)
class Constant(Expression):
    """A number or closed form. `written` keeps a number as the user typed it, such as `.95`."""

    value: Value
    written: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Probability(Expression):
    event: Event
    given: Given = ()


@dataclass(frozen=True, slots=True)
class Listed(Probability):
    """P(x | u) as the table of X lists it. It looks the same, but has a value where P(u) is 0."""


@dataclass(frozen=True, slots=True)
class Add(Expression):
    terms: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Negative(Expression):
    operand: Expression


@dataclass(frozen=True, slots=True)
class Multiply(Expression):
    factors: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Divide(Expression):
    top: Expression
    bottom: Expression


@dataclass(frozen=True, slots=True)
class Power(Expression):
    base: Expression
    exponent: Expression


@dataclass(frozen=True, slots=True)
class Function(Expression):
    name: str
    argument: Expression


@dataclass(frozen=True, slots=True)
class Reduction(Expression):
    """One value from those of `body`, over the states of `variables`."""

    variables: Variables
    body: Expression

    @property
    def bound(self) -> Variables:
        return self.variables


@dataclass(frozen=True, slots=True)
class Sum(Reduction):
    pass


@dataclass(frozen=True, slots=True)
class Maximum(Reduction):
    pass


@dataclass(frozen=True, slots=True)
class Derivative(Expression):
    body: Expression
    symbol: sympy.Symbol


@dataclass(frozen=True, slots=True)
class Limit(Expression):
    body: Expression
    symbol: sympy.Symbol
    point: Value


@dataclass(frozen=True, slots=True)
class Where(Expression):
    body: Question
    bindings: Bindings


@dataclass(frozen=True, slots=True)
class Entry(Expression):
    """θ: an entry of a network's table. Unlike P(x | u), it has a value where P(u) is 0."""

    event: Is | Ranging
    given: tuple[Is | Ranging, ...] = ()


@dataclass(frozen=True, slots=True)
class Weight(Expression):
    """An entry of one of the model's `potentials`, with an argument for each of its variables."""

    factor: str
    arguments: tuple[Is | Ranging, ...]


@dataclass(frozen=True)
class Total(Expression):
    """The product of all the model's factors, summed over the worlds in which the event holds.

    This is what rules need to know of a `Partition`.
    """

    event: Event


@dataclass(frozen=True)
class Numeric(Expression):
    """A formula in some variables, at the states in `arguments`."""

    formula: Formula
    arguments: tuple[Is | Ranging, ...]


@dataclass(frozen=True, slots=True)
class Named(Expression):
    """A function that the working defines, such as the factor f₁(A, B). It may take no states."""

    letter: str
    index: str = ""
    arguments: tuple[Is | Ranging, ...] = ()


@dataclass(frozen=True, slots=True)
class Extreme(Expression):
    operands: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Largest(Extreme):
    """max(a, b, …)."""


@dataclass(frozen=True, slots=True)
class Smallest(Extreme):
    """min(a, b, …)."""


@dataclass(frozen=True, slots=True)
class Comparison(Question):
    """A chain such as `a < b <= c`, with one relation between each two operands."""

    operands: tuple[Expression, ...]
    relations: tuple[Relation, ...]


@dataclass(frozen=True, slots=True)
class Solve(Question):
    left: Expression
    right: Expression
    symbol: sympy.Symbol


def _held(node: Question) -> list[object]:
    """What the fields of an expression hold, with tuples taken apart."""
    if not (isinstance(node, Expression) and is_dataclass(node)):
        return []
    values = (getattr(node, part.name) for part in fields(node))
    return [item for own in values for item in (own if isinstance(own, tuple) else (own,))]


def parts(question: Question) -> tuple[Question, ...]:
    match question:
        case Constant() | Probability():
            return ()
        case Add(inner) | Multiply(inner) | Comparison(inner):
            return inner
        case Divide(a, b) | Solve(a, b):
            return a, b
    return tuple(item for item in _held(question) if isinstance(item, Question))


def walk(question: Question) -> Iterator[Question]:
    yield question
    for part in (*parts(question), *_inside_formulas(question)):
        yield from walk(part)


def _inside_formulas(question: Question) -> Iterator[Question]:
    """The questions and the closed forms that stand in its formulas."""
    for leaf in (leaf for formula in _formulas_of(question) for leaf in leaves(formula)):
        if isinstance(leaf, Nested) and isinstance(leaf.question, Question):
            yield leaf.question
        elif isinstance(leaf, Number) and not leaf.value.is_number:
            yield Constant(leaf.value)


def own_events(question: Question) -> list[Event]:
    """The events written in this node itself, those before the bar first."""
    match question:
        case Probability(event, given):
            return [event, *events_in(given)]
        case Constant() | Add() | Multiply() | Divide():
            return []
    return list(events_in(tuple(item for item in _held(question) if isinstance(item, Evidence))))


def evidence_of(question: Question) -> Given:
    """What stands after the bar of this node itself."""
    return tuple(item for item in getattr(question, "given", ()) if isinstance(item, Evidence))


def _formulas_of(question: Question) -> list[Formula]:
    """The variables, and formulas in them, that this node itself holds."""
    if isinstance(question, Probability | Constant | Add | Multiply | Divide):
        return []
    return [item for item in _held(question) if isinstance(item, Formula)]


def mentioned(question: Question) -> Variables:
    """Every variable that is named anywhere in an expression."""
    nodes = list(walk(question))
    named = variables_in(*(own for node in nodes for own in _formulas_of(node)))
    events = (event for node in nodes for event in own_events(node))
    return tuple(dict.fromkeys((*variables_of(*events), *named)))


def free_variables(question: Question) -> Variables:
    """The variables that range here and that nothing sums: the columns of the answer's table."""
    found = list(ranging_in(*own_events(question)))
    found += (variable for part in parts(question) for variable in free_variables(part))
    summed = question.bound if isinstance(question, Expression) else ()
    return tuple(variable for variable in dict.fromkeys(found) if variable not in summed)
