"""Arithmetic and closed forms in an answer, kept small enough that none can hold up a class."""

import re
from collections.abc import Callable, Mapping

import sympy

from symbn import limits
from symbn.algebra import normal
from symbn.algebra.arithmetic import FUNCTIONS
from symbn.algebra.branches import arguments
from symbn.algebra.feasibility import check_real
from symbn.algebra.numbers import Value, height
from symbn.algebra.region import Region
from symbn.asking.reading.hyperbolic import HYPERBOLIC, as_exponentials, with_plain_calls
from symbn.errors import ParseError, TooLarge, listing
from symbn.language.formulas import Formulas
from symbn.language.leniency import with_plain_arithmetic
from symbn.language.questions import whole
from symbn.language.symbol_names import SymbolNames
from symbn.language.syntax import Node, parse
from symbn.language.tokens import EXTREMES
from symbn.working import expressions as ex
from symbn.working.calculator import Calculator

_WORD = re.compile(r'"[^"]*"|(?<![\w.])[0-9.]+[eE][-+]?[0-9]+|([^\W\d²³¹⁰-⁹¼-¾][^\W²³¹⁰-⁹]*)')
_LOG2 = re.compile(r"\b(?:ld|lb)(?![0-9]) ?")
_NEXT_TERM = re.compile(r" ?\+|-| - ")
_SYMBOL_BULK = 20
_ROOTS = 3
_EULER = ex.Constant(sympy.E)


def _bulk(expression: ex.Question, most: int, depth: int = 0) -> int:
    """A bound on the digits and the degree of the value, which is found without working it out."""
    if isinstance(expression, ex.Constant):
        value = expression.value
        bulk = 1 + (value.p * value.q).bit_length() // 3 if value.is_Rational else _SYMBOL_BULK
    else:
        inner = depth + _is_irrational(expression)
        if inner > 2:
            raise TooLarge("the answer has too many roots and logarithms inside one another.")
        sizes = [_bulk(part, most, inner) for part in ex.parts(expression)]
        bulk = sum(sizes)
        match expression:
            case ex.Power(_, exponent) | ex.Function("exp", exponent):
                numbers = Calculator().value(exponent, {})
                power = height(numbers)
                if numbers.is_number and not numbers.is_Rational:
                    power = max(power, int(abs(numbers.evalf(5)).round()))
                is_exp = isinstance(expression, ex.Function) or expression.base == _EULER
                bulk += int(abs(numbers)) if is_exp and numbers.is_Rational else sizes[0] * power
    if bulk > most:
        raise TooLarge("the answer has far larger numbers or powers than the right one.")
    return bulk


def _is_root(node: ex.Question) -> bool:
    if isinstance(node, ex.Power):
        power = node.exponent.operand if isinstance(node.exponent, ex.Negative) else node.exponent
        return not (isinstance(power, ex.Constant) and power.value.is_Integer)
    return isinstance(node, ex.Function) and node.name == "sqrt"


def _is_irrational(node: ex.Question) -> bool:
    return isinstance(node, ex.Function) or _is_root(node)


class FormulaReader(Formulas):
    """`symbols` are the only names allowed. `right` is the right answer's text, for its size."""

    def __init__(
        self, symbols: Mapping[str, Value], right: str, region: Callable[[], Region]
    ) -> None:
        self.symbols, self.region = symbols, region
        self.most_characters = limits.ANSWER_CHARACTERS + 10 * len(right)
        self._most_roots = _ROOTS + 4 * len(re.findall(r"sqrt|exp|erf|\*\*[^0-9]", right))
        powers = re.findall(r"\*\*([0-9]{1,5})", right)
        self._most_bulk = 2 * self.most_characters + 10 * _SYMBOL_BULK * sum(map(int, powers))
        self._spellings = SymbolNames(symbols)

    def value(self, text: str) -> Value:
        text = with_plain_arithmetic(_LOG2.sub("log2 ", text))
        text = with_plain_calls(text) if self.symbols.keys().isdisjoint(HYPERBOLIC) else text
        text = _WORD.sub(self._spelling, text)
        if "#" in text:
            raise ParseError("'#' has no meaning in a number.")
        node = parse(whole(text), self._is_function).only()
        if node is None:
            raise ParseError("expected one value, such as 3/7, 0.43 or 43%.")
        expression = self.expression(node)
        if sum(map(_is_root, ex.walk(expression))) > self._most_roots:
            raise TooLarge("the answer has far more roots than the right one.")
        _bulk(expression, self._most_bulk)
        calculator = Calculator(self.region)
        value = calculator.value(expression, {})
        # The verdict sees only what is left, and exp(log(p - 1)) leaves nothing.
        still_there = arguments(value) if calculator.arguments else []
        for form, of in calculator.arguments:
            if form not in still_there:
                check_real(form, of, self.region())
        return value

    def _is_hyperbolic(self, word: str) -> bool:
        return word.lower() in HYPERBOLIC and word not in self.symbols

    def _is_function(self, word: str) -> bool:
        is_normal = word in normal.NAMES and word not in self.symbols
        return word.lower() in FUNCTIONS or is_normal or self._is_hyperbolic(word)

    def call(self, node: Node) -> ex.Expression:
        if self._is_hyperbolic(node.text):
            return as_exponentials(node, self.expression)
        return super().call(node)

    def _spelling(self, word: re.Match[str]) -> str:
        """A symbol in its own spelling, and `pq` as a product if it can be nothing else."""
        name = word[1]
        if name is None or name in (*self.symbols, *EXTREMES) or self._is_function(name):
            return word[0]
        if factors := self._spellings.factors(name):
            return " ".join(f'"{symbol}"' for symbol in factors)
        # In `3x + 1` it is no sign of multiplication.
        if name == "x" and not _NEXT_TERM.match(word.string, word.end()):
            return "*"
        return re.sub(r"^x(?=[0-9]+$)", "*", name)

    def name(self, node: Node) -> ex.Expression:
        if node.text in self.symbols:
            return ex.Constant(self.symbols[node.text])
        if node.text == "e":
            return _EULER
        if self.symbols:
            known = listing(sorted(self.symbols))
            raise ParseError(f"no symbol is called '{node.text[:40]}'. The symbols are {known}.")
        raise ParseError(f"expected a number, such as 3/7, 0.43 or 43%, not '{node.text[:40]}'.")

    def is_symbol(self, name: Node, product: Node) -> bool:
        return True
