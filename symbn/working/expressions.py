"""The tree of a question, with every name resolved. It says nothing of syntax or of method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

import sympy

from symbn.algebra.numbers import Value
from symbn.model.events import Event, Is, Ranging, atoms
from symbn.model.evidence import Given, events_in
from symbn.model.variable import Variable

if TYPE_CHECKING:
    from symbn.working.records import Text

Variables: TypeAlias = tuple[Variable, ...]
Bindings: TypeAlias = tuple[tuple[sympy.Symbol, Value], ...]
Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]


@dataclass(frozen=True, slots=True)
class Constant:
    """A number or closed form. `written` keeps a number as the user typed it, such as `.95`."""

    value: Value
    written: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Probability:
    event: Event
    given: Given = ()


@dataclass(frozen=True, slots=True)
class Listed(Probability):
    """P(x | u) as the table of X lists it. It looks the same, but has a value where P(u) is 0."""


@dataclass(frozen=True, slots=True)
class Odds:
    event: Event
    given: Given = ()


@dataclass(frozen=True, slots=True)
class Add:
    terms: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Negative:
    operand: "Expression"


@dataclass(frozen=True, slots=True)
class Multiply:
    factors: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Divide:
    top: "Expression"
    bottom: "Expression"


@dataclass(frozen=True, slots=True)
class Power:
    base: "Expression"
    exponent: "Expression"


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    argument: "Expression"


@dataclass(frozen=True, slots=True)
class Sum:
    variables: Variables
    body: "Expression"


@dataclass(frozen=True, slots=True)
class Entropy:
    """Of `variables`, averaged over the variables `known`, after the evidence `given`."""

    variables: Variables
    known: Variables = ()
    given: Given = ()


@dataclass(frozen=True, slots=True)
class MutualInformation:
    left: Variables
    right: Variables
    known: Variables = ()
    given: Given = ()


@dataclass(frozen=True, slots=True)
class Divergence:
    """KL of `p`, a distribution over `p_over`, from `q`. The two tuples pair up by position."""

    p: "Expression"
    q: "Expression"
    p_over: Variables
    q_over: Variables


@dataclass(frozen=True, slots=True)
class MostProbable:
    """The highest posterior of an assignment to `targets`, or to all variables if that is None."""

    targets: Variables | None
    given: Given = ()


@dataclass(frozen=True, slots=True)
class Stationary:
    """The long-run probability of an event about template variables such as `Rain[t]`."""

    event: Event


@dataclass(frozen=True, slots=True)
class Parameters:
    """The free parameters in the tables of `variables`, or in all tables if there are none."""

    variables: Variables = ()


@dataclass(frozen=True, slots=True)
class Derivative:
    body: "Expression"
    symbol: sympy.Symbol


@dataclass(frozen=True, slots=True)
class Limit:
    body: "Expression"
    symbol: sympy.Symbol
    point: Value


@dataclass(frozen=True, slots=True)
class Where:
    body: "Question"
    bindings: Bindings


@dataclass(frozen=True, slots=True)
class Entry:
    """θ: an entry of a network's table. Unlike P(x | u), it has a value where P(u) is 0."""

    event: Is | Ranging
    given: tuple[Is | Ranging, ...] = ()


@dataclass(frozen=True, slots=True)
class Named:
    """A function that the working defines, such as the factor f₁(A, B). It may take no states."""

    letter: str
    index: str = ""
    arguments: tuple[Is | Ranging, ...] = ()


@dataclass(frozen=True, slots=True)
class Maximum:
    """Over the states of `variables`."""

    variables: Variables
    body: "Expression"


@dataclass(frozen=True, slots=True)
class Largest:
    """max(a, b, …)."""

    operands: tuple["Expression", ...]


Expression: TypeAlias = (
    Constant
    | Entry
    | Named
    | Maximum
    | Largest
    | Probability
    | Odds
    | Add
    | Negative
    | Multiply
    | Divide
    | Power
    | Function
    | Sum
    | Entropy
    | MutualInformation
    | Divergence
    | MostProbable
    | Stationary
    | Parameters
    | Derivative
    | Limit
    | Where
)
"""Has a number or closed form as its value, once its free variables are given states."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """A chain such as `a < b <= c`, with one relation between each two operands."""

    operands: tuple[Expression, ...]
    relations: tuple[Relation, ...]


@dataclass(frozen=True, slots=True)
class Solve:
    left: Expression
    right: Expression
    symbol: sympy.Symbol


class Phrase(ABC):
    """A question whose answer is no number. `questions.inquiries` gives it its meaning."""

    @abstractmethod
    def text(self) -> "Text":
        """As it was understood. Written as plain text, it reads back as the same question."""


Question: TypeAlias = Expression | Comparison | Solve | Phrase


def parts(question: Question) -> tuple[Question, ...]:
    match question:
        case Add(inner) | Multiply(inner) | Largest(inner) | Comparison(inner):
            return inner
        case Divide(a, b) | Power(a, b) | Divergence(a, b) | Solve(a, b):
            return a, b
        case Negative(a) | Function(_, a) | Sum(_, a) | Derivative(a) | Limit(a) | Where(a):
            return (a,)
        case Maximum(_, a):
            return (a,)
    return ()


def walk(question: Question) -> Iterator[Question]:
    yield question
    for part in parts(question):
        yield from walk(part)


def own_events(question: Question) -> list[Event]:
    """The events written in this node itself, those before the bar first."""
    match question:
        case Probability(event, given) | Odds(event, given):
            return [event, *events_in(given)]
        case Entropy(given=given) | MutualInformation(given=given) | MostProbable(given=given):
            return list(events_in(given))
        case Stationary(event):
            return [event]
        case Entry(event, settings):
            return [event, *settings]
        case Named(arguments=settings):
            return list(settings)
    return []


def ranging_in(*events: Event) -> Variables:
    found = (atom for event in events for atom in atoms(event) if isinstance(atom, Ranging))
    return tuple(dict.fromkeys(atom.variable for atom in found))


def free_variables(question: Question) -> Variables:
    """The variables that range here and that nothing sums: the columns of the answer's table."""
    found = list(ranging_in(*own_events(question)))
    found += (variable for part in parts(question) for variable in free_variables(part))
    summed: Variables = ()
    if isinstance(question, Sum | Maximum):
        summed = question.variables
    elif isinstance(question, Divergence):
        summed = question.p_over + question.q_over
    return tuple(variable for variable in dict.fromkeys(found) if variable not in summed)
