"""Arithmetic on variables, from syntax to formula: in events, definitions, entries and `E(…)`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbn.errors import ParseError, located
from symbn.language.formulas import Formulas
from symbn.language.syntax import Node
from symbn.model.events import Event, Indicator, ranging_in
from symbn.model.formulas import Formula, Number, Operation, variables_in
from symbn.model.outcomes import numbers_of
from symbn.model.variable import Variable
from symbn.working import expressions as ex

_OPERATORS = {
    ex.Add: "+", ex.Negative: "-", ex.Multiply: "*", ex.Divide: "/", ex.Power: "^",
    ex.Largest: "max", ex.Smallest: "min",
}  # fmt: skip


class AmbiguousNumeral(ParseError):
    """As `2E+1` is where a variable is called E. No other reading of the line is then tried."""


def check_numeral(node: Node, variable: Callable[[str], Variable | None]) -> None:
    """Refuses a number whose exponent may be a variable."""
    while node.kind == "prefix":
        node = node.children[0]
    found = re.fullmatch(r"(.+?)([eE][0-9]*)([-+][0-9]+)?", node.text)
    if node.kind == "number" and found and variable(found[2]):
        factor, name, rest = found.groups("")
        raise AmbiguousNumeral(
            f"{node.text} is ambiguous, since a variable is called {name}. Write "
            f"{factor}*{name}{rest} for the formula, or {factor}*10^{rest.lstrip('+') or name[1:]} "
            "for the number.",
            node.place,
        )


def is_sentence(node: Node) -> bool:
    """Whether it can only be an event."""
    is_denial = node.kind == "prefix" and node.text == "not"
    return is_denial or node.kind in ("relation", "and", "or", "xor", "arrows")


def check_no_if(node: Node, is_known: Callable[[Node], object]) -> None:
    for name in names_in(node):
        if name.text.lower() == "if" and not is_known(name):
            raise ParseError(
                "a formula has no 'if'. An event in brackets counts as 1 or 0, so write a product "
                "such as 2 * (X > 3).",
                name.place,
            )


def _with_products(node: Node, letters: Callable[[Node], Sequence[Node]]) -> Node:
    """With `X Y` for a name `XY` that is this node, or whose reading depends on this node."""
    if own := letters(node):
        return Node("adjacent", node.place, children=tuple(own))
    if node.kind in ("product", "prefix"):
        return replace(node, children=tuple(_with_products(n, letters) for n in node.children))
    if node.kind == "power":
        base, exponent = node.children
        while exponent.kind in ("prefix", "power"):
            exponent = exponent.children[0]
        if letters(exponent):
            raise ParseError("it is unclear where this exponent ends. Add brackets.", node.place)
        if own := letters(base):
            last = replace(node, children=(own[-1], node.children[1]))
            return Node("adjacent", node.place, children=(*own[:-1], last))
    return node


def names_in(node: Node) -> Iterator[Node]:
    if node.is_name:
        yield node
    for child in node.children:
        yield from names_in(child)


def numerals_in(node: Node) -> Iterator[Node]:
    if node.kind == "number":
        yield node
    for child in node.children:
        yield from numerals_in(child)


@dataclass(frozen=True)
class _Read(ex.Expression):
    """A part that is a formula already."""

    formula: Formula


def _as_formula(node: ex.Question) -> Formula:
    if isinstance(node, _Read):
        return node.formula
    if isinstance(node, ex.Constant):
        return Number(node.value, node.written)
    operator = node.name if isinstance(node, ex.Function) else _OPERATORS[type(node)]
    return Operation(operator, tuple(map(_as_formula, ex.parts(node))))


class VariableFormulas(Formulas):
    """`meaning` says what a name stands for, and `event` reads what counts as 1 or 0.

    `variable` finds one by its exact name. `nested` gives a formula for a call that is a
    question of its own. `letters` gives the factors of a name such as `XY`.
    """

    def __init__(
        self,
        meaning: Callable[[Node], Formula],
        event: Callable[[Node], Event],
        variable: Callable[[str], Variable | None],
        nested: Callable[[Node], Formula | None] = lambda _: None,
        letters: Callable[[Node], Sequence[Node]] = lambda _: (),
    ) -> None:
        self._meaning, self._event, self._nested = meaning, event, nested
        self._variable, self._letters = variable, letters

    def formula(self, node: Node) -> Formula:
        return _as_formula(self.expression(node))

    def expression(self, node: Node) -> ex.Expression:
        check_numeral(node, self._variable)
        is_list = node.kind == "brackets" and not node.signs and node.children[0].children[1:]
        if is_sentence(node) or is_list:
            if ranging := ranging_in(event := self._event(node)):
                example = f"{ranging[0]}={ranging[0].states[0]}"
                raise ParseError(f"name a state, as in {example}.", node.place)
            return _Read(Indicator(event))
        if node.kind == "adjacent" and node.children[0].text == "abs" and not node.children[2:]:
            # Where a symbol is called abs, the function is meant only of variables.
            inner = node.children[1]
            if inner.kind == "brackets" and variables_in(formula := self.formula(inner)):
                return _Read(Operation("abs", (formula,)))
        return super().expression(self._with_coefficients(_with_products(node, self._letters)))

    def _with_coefficients(self, node: Node) -> Node:
        """`1/2 X` is half of X where X is continuous, since nothing is divided by such a one."""

        def is_continuous(part: Node) -> bool:
            found = (self._variable(name.text) for name in names_in(part))
            return any(own and own.is_continuous for own in found)

        if node.kind != "product" or node.signs[-1] != "/":
            return node
        *before, last = node.children
        if last.kind != "adjacent" or list(map(is_continuous, last.children)) != [False, True]:
            return node
        return replace(node, children=(*before, *last.children), signs=(*node.signs, "*"))

    def name(self, node: Node) -> ex.Expression:
        with located(node.place):
            meaning = self._meaning(node)
            if isinstance(meaning, Variable):
                numbers_of(meaning)
        return _Read(meaning)

    def call(self, node: Node) -> ex.Expression:
        return _Read(found) if (found := self._nested(node)) else super().call(node)

    def absolute(self, argument: ex.Expression) -> ex.Expression:
        return ex.Function("abs", argument)

    def not_a_number(self, node: Node) -> str:
        return "expected a formula here, such as X + Y, 2 X or max(X, Y)."
