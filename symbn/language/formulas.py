"""Arithmetic, from syntax to expression. Subclasses say what names and calls mean."""

import re
from itertools import pairwise

import sympy

from symbn.algebra import normal
from symbn.algebra.arithmetic import FUNCTIONS
from symbn.algebra.cases import has_cases, symbol_of
from symbn.algebra.numbers import Value, read_number
from symbn.algebra.numerals import check_operand, check_percentage, is_recurring
from symbn.errors import ParseError, located, suggestion
from symbn.language.syntax import Node
from symbn.language.tokens import EXTREMES
from symbn.working import expressions as ex
from symbn.working.building import whole_number
from symbn.working.calculator import Calculator

_EXPONENT = re.compile(r"[eE][-+]?[0-9]")


def _multiplied(factors: list[ex.Expression]) -> ex.Expression:
    return factors[0] if len(factors) == 1 else ex.Multiply(tuple(factors))


def _number(numeral: str, percent: str = "") -> ex.Constant:
    """The constant, which is shown as it was typed if it is a plain decimal."""
    text = numeral + percent
    is_plain = numeral.isascii() and not is_recurring(numeral)
    return ex.Constant(read_number(text), text if is_plain else None)


def _check_operand(node: Node) -> None:
    """Refuses a number that could be read in two ways inside arithmetic."""
    if node.kind == "number":
        with located(node.place):
            check_operand(node.text)
    elif node.kind in ("prefix", "percent"):
        _check_operand(node.children[0])
    elif node.kind == "brackets" and (inner := node.only()):
        _check_operand(inner)


def _by_phi(name: str, argument: ex.Expression) -> ex.Expression:
    if name != "erf":
        return ex.Function("Phi", argument)
    one, two = whole_number(1), whole_number(2)
    phi = ex.Function("Phi", ex.Multiply((ex.Function("sqrt", two), argument)))
    return ex.Add((ex.Multiply((two, phi)), ex.Negative(one)))


def without_cases(value: Value) -> Value:
    if has_cases(value):
        raise ParseError(
            f"which is the larger depends on {symbol_of(value)} here. An entry takes max and min "
            "of numbers only."
        )
    return value


class Formulas:
    """By itself, reads the entries of tables: every name is a symbol."""

    functions: tuple[str, ...] = FUNCTIONS

    def constant(self, node: Node) -> Value:
        with located(node.place):
            return without_cases(Calculator().value(self.expression(node), {}))

    def expression(self, node: Node) -> ex.Expression:
        with located(node.place):
            if node.kind in ("sum", "product", "adjacent", "power"):
                for child in node.children:
                    _check_operand(child)
            match node.kind:
                case "number":
                    return _number(node.text)
                case "name" if node.source in ("∞", "∅"):
                    raise ParseError(f"{node.source} is no number. For a limit, write k -> ∞.")
                case "name" | "quoted":
                    return self.name(node)
                case "percent":
                    if node.children[0].kind != "number":
                        raise ParseError("% must follow a number, as in 95%.")
                    return _number(node.children[0].text, "%")
                case "prefix" if node.text != "not":
                    operand = self.expression(node.children[0])
                    return ex.Negative(operand) if node.text == "-" else operand
                case "sum":
                    signs = "+", *node.signs
                    terms = zip(signs, map(self.expression, node.children), strict=True)
                    return ex.Add(tuple(ex.Negative(t) if sign == "-" else t for sign, t in terms))
                case "product":
                    return self._product(node)
                case "adjacent":
                    return ex.Multiply(tuple(self._adjacent(node)))
                case "power":
                    return ex.Power(*map(self.expression, node.children))
                case "brackets":
                    return self.brackets(node)
                case "call":
                    return self.call(node)
            raise ParseError(self.not_a_number(node))

    def not_a_number(self, node: Node) -> str:
        return "expected a number or a formula here, such as 1/3, 95% or 1 - p."

    def name(self, node: Node) -> ex.Expression:
        return ex.Constant(sympy.Symbol(node.text))

    def is_symbol(self, name: Node, product: Node) -> bool:
        """Whether `name(...)` is a product. `p(1 - p)` is one, and `sin(x)` is surely not."""
        return len(name.text) == 1 or product.source.count(name.text) > 1

    def brackets(self, node: Node) -> ex.Expression:
        inner = node.only()
        if inner is None:
            raise ParseError("expected one number or formula between these brackets.")
        return self.expression(inner)

    def call(self, node: Node) -> ex.Expression:
        name, argument = node.text.lower(), node.only()
        items = [item for section in node.children for item in section.children]
        if name in EXTREMES and set(node.signs) <= {";"}:
            return (ex.Largest if name == "max" else ex.Smallest)(
                tuple(map(self.expression, items))
            )
        if name == "abs" and argument is not None:
            return self.absolute(self.expression(argument))
        if node.text in normal.NAMES and argument is not None:
            return _by_phi(name, self.expression(argument))
        if name not in FUNCTIONS:
            raise ParseError(
                f"{node.text}(…) cannot stand here. Use numbers, symbols, + - * /, ^, "
                "exp, log, sqrt, abs, max and min."
            )
        if name == "log" and len(items) == 2 and set(node.signs) <= {";"}:
            return ex.Divide(*(ex.Function(name, self.expression(own)) for own in items))
        if argument is None:
            raise ParseError(f"{name} takes one argument, as in {name}(2).")
        return ex.Function(name, self.expression(argument))

    def absolute(self, argument: ex.Expression) -> ex.Expression:
        return ex.Largest((argument, ex.Negative(argument)))

    def _adjacent(self, node: Node) -> list[ex.Expression]:
        for before, after in pairwise(node.children):
            first = after.children[0] if after.kind in ("power", "percent") else after
            if first.kind == "number":
                raise ParseError(
                    "a sign is missing before this number. Write a comma, or * for a product.",
                    after.place,
                )
            rest = before.place.text[before.place.end :]
            if before.kind == "number" and is_recurring(before.text) and _EXPONENT.match(rest):
                raise ParseError(
                    "a recurring decimal takes no exponent. Write a product, as in 0.(3) * 1e-1.",
                    after.place,
                )
            touching = before.place.end == after.place.start and first.kind == "brackets"
            if touching and before.kind == "name" and not self.is_symbol(before, node):
                if before.text in EXTREMES:
                    raise ParseError(f"{before.text} takes several values: {before.text}(a, b).")
                if before.text in self.functions:
                    raise ParseError(f"write round brackets: {before.text}(…).", first.place)
                hint = suggestion(before.text, self.functions)
                raise ParseError(
                    f"no function is called '{before.text}'."
                    + (hint or f" For a product, write {before.text}*(…)."),
                    before.place,
                )
        return [self.expression(child) for child in node.children]

    def _product(self, node: Node) -> ex.Expression:
        """`a * b / c * d` becomes (a * b / c) * d, and `95/100` stays one number."""
        for sign, (top, bottom) in zip(node.signs, pairwise(node.children), strict=True):
            if sign == "/" and bottom.kind == "percent":
                check_percentage(top.source.lstrip("+- "), bottom.children[0].source)
        done: list[ex.Expression] = []
        tops: list[ex.Expression] = []
        bottoms: list[ex.Expression] = []
        for sign, child in zip(("*", *node.signs), node.children, strict=True):
            unsigned = child.children[0] if child.kind == "prefix" else child
            if sign == "/" and unsigned.kind == "adjacent":
                raise ParseError(
                    "it is unclear how much of this stands below the line. "
                    "Write a / (b c) or (a / b) c.",
                    child.place,
                )
            factor = self.expression(child)
            if sign == "*":
                if bottoms:
                    done.append(ex.Divide(_multiplied(tops), _multiplied(bottoms)))
                    tops, bottoms = [], []
                tops.append(factor)
            elif not bottoms and (text := _fraction_text(tops[-1], factor)):
                with located(child.place):
                    tops[-1] = ex.Constant(read_number(text), text)
            else:
                bottoms.append(factor)
        last = [ex.Divide(_multiplied(tops), _multiplied(bottoms))] if bottoms else tops
        return _multiplied(done + last)


def _fraction_text(top: ex.Expression, bottom: ex.Expression) -> str | None:
    texts = [side.written or "" for side in (top, bottom) if isinstance(side, ex.Constant)]
    return "/".join(texts) if len(texts) == 2 and all(map(str.isdigit, texts)) else None
