"""Formulas in the values of variables, such as `max(D1, D2) + 1`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from symbn.algebra.numbers import Value
from symbn.errors import UndefinedValue
from symbn.model.names import EntryPrinter
from symbn.model.variable import Variable

Positions: TypeAlias = Mapping[str, Any]
"""For each variable's name, the position of its state, or an array of them."""

RELATIONS = "=", "!=", "<", "<=", ">", ">="
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


@dataclass(frozen=True, slots=True)
class Number:
    """A number or closed form. `written` keeps a number as the user typed it."""

    value: Value
    written: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Nested:
    """A question inside a formula, such as E(X | Y), whose value depends on the `scope`.

    It is answered first, and gives way to a `Lookup` or a `Number`.
    """

    question: Hashable
    scope: tuple[Variable, ...]
    source: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Lookup:
    """A named table of values, such as a utility. The last variable of its scope is fastest."""

    name: str
    scope: tuple[Variable, ...]
    values: tuple[Value | UndefinedValue, ...]


class Condition(ABC):
    """Counts as 1 where it holds, and elsewhere as 0."""

    __slots__ = ()

    @abstractmethod
    def variables(self) -> tuple[Variable, ...]: ...

    @abstractmethod
    def holds(self, positions: Positions) -> Any: ...

    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def as_arithmetic(self) -> "Operation | None":
        """The same from smaller parts, if it has any."""


@dataclass(frozen=True, slots=True)
class Operation:
    """`+`, `*`, `max` and `min` take any number of operands; `/`, `^` and the `RELATIONS` two.

    `-`, `abs` and the other functions take one.
    """

    operator: str
    operands: tuple["Formula", ...]


Formula: TypeAlias = Number | Variable | Nested | Lookup | Condition | Operation


def leaves(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Operation):
        for operand in formula.operands:
            yield from leaves(operand)
    else:
        yield formula


def with_leaves(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    if isinstance(formula, Operation):
        return Operation(formula.operator, tuple(with_leaves(f, change) for f in formula.operands))
    return change(formula)


def variables_in(*formulas: Formula) -> tuple[Variable, ...]:
    """In the order of first mention."""
    found: list[Variable] = []
    for leaf in (leaf for formula in formulas for leaf in leaves(formula)):
        match leaf:
            case Variable():
                found.append(leaf)
            case Lookup(_, scope) | Nested(_, scope):
                found += scope
            case Condition():
                found += leaf.variables()
    return tuple(dict.fromkeys(found))


def _held(formula: Formula, at_least: int) -> str:
    text, binding = _spelled(formula)
    return text if binding >= at_least else f"({text})"


def _added(term: Formula) -> str:
    if isinstance(term, Operation) and term.operator == "-":
        return f" - {_held(term.operands[0], _PRODUCT)}"
    return f" + {_held(term, _PRODUCT)}"


def _spelled(formula: Formula) -> tuple[str, int]:
    match formula:
        case Number(value, written):
            text = written or EntryPrinter().doprint(value)
            if value.is_Add or text.startswith("-"):
                return text, _SUM
            return text, _ATOM if value.is_Atom and "/" not in text else _PRODUCT
        case Variable():
            return str(formula), _ATOM
        case Lookup(text) | Nested(_, _, text):
            return text, _ATOM
        case Condition():
            return f"({formula.text()})", _ATOM
        case Operation("+", (first, *others)):
            return _held(first, _SUM) + "".join(map(_added, others)), _SUM
        case Operation("-", (operand,)):
            return f"-{_held(operand, _PRODUCT)}", _SUM
        case Operation("*", factors):
            return " * ".join(_held(factor, _PRODUCT) for factor in factors), _PRODUCT
        case Operation("/", (top, bottom)):
            return f"{_held(top, _PRODUCT)} / {_held(bottom, _POWER)}", _PRODUCT
        case Operation("^", (base, exponent)):
            return f"{_held(base, _ATOM)}^{_held(exponent, _ATOM)}", _POWER
    return f"{formula.operator}({', '.join(map(formula_text, formula.operands))})", _ATOM


def formula_text(formula: Formula) -> str:
    """As it is typed."""
    return formula.text() if isinstance(formula, Condition) else _spelled(formula)[0]
