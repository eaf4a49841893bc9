"""Linear combinations of variables, to and from formulas."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from symbn.algebra.decimals import short_decimal
from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ModelError
from symbn.model.formulas import Formula, Number, Operation, formula_text
from symbn.model.variable import REALS, Variable
from symbn.topics.expectation.linear import linear


class NotLinear(ModelError):
    def __init__(self, term: str) -> None:
        super().__init__(
            f"{term} is not linear. Normal variables may only be added, and multiplied by numbers "
            "and symbols."
        )


def real(name: str) -> Variable:
    return Variable(name, REALS)


def number(value: Value, in_decimals: bool = False) -> Number:
    return Number(value, short_decimal(value) if in_decimals else None)


class Combination(NamedTuple):
    """A constant plus multiples of variables, by their names."""

    weights: Mapping[str, Value]
    constant: Value = ZERO

    @staticmethod
    def just(name: str) -> "Combination":
        return Combination({name: ONE})

    @staticmethod
    def of(formula: Formula) -> "Combination":
        """Refuses a formula that is not linear. A variable stays even where its weight is 0."""
        if isinstance(formula, Variable):
            return Combination.just(formula.name)
        found, weights = linear(formula), {}
        for term, weight in found.terms.items():
            if not isinstance(term, Variable):
                raise NotLinear(formula_text(term))
            weights[term.name] = reduced(weight)
        return Combination(weights, reduced(found.constant))

    @staticmethod
    def total(multiples: Iterable[tuple[Value, "Combination"]]) -> "Combination":
        """The sum of these multiples, without the variables that cancel."""
        weights, constant = dict[str, Value](), ZERO
        for scale, part in multiples:
            constant += scale * part.constant
            for name, weight in part.weights.items():
                weights[name] = weights.get(name, ZERO) + scale * weight
        kept = {name: reduced(weight) for name, weight in weights.items() if not is_zero(weight)}
        return Combination(kept, reduced(constant))

    def minus(self, other: "Combination") -> "Combination":
        return Combination.total([(ONE, self), (-ONE, other)])

    def replacing(self, variable: Callable[[str], "Combination"]) -> "Combination":
        """With a combination in the place of each variable."""
        multiples = ((weight, variable(name)) for name, weight in self.weights.items())
        return Combination.total([*multiples, (self.constant, Combination({}, ONE))])

    def mapped(self, change: Callable[[Value], Value]) -> "Combination":
        """With each of its numbers changed."""
        weights = {name: change(weight) for name, weight in self.weights.items()}
        return Combination(weights, change(self.constant))

    def formula(self, in_decimals: bool = False) -> Formula:
        def term(weight: Value, factor: Variable | None) -> Formula:
            if weight.could_extract_minus_sign() and not weight.is_Add:
                return Operation("-", (term(-weight, factor),))
            scale = number(weight, in_decimals)
            if factor is None:
                return scale
            return factor if weight == 1 else Operation("*", (scale, factor))

        terms = [term(weight, real(name)) for name, weight in self.weights.items()]
        if self.constant != 0 or not terms:
            terms += (term(own, None) for own in self.constant.as_ordered_terms())
        # As in `4 - X`.
        is_minus = [isinstance(own, Operation) and own.operator == "-" for own in terms]
        terms.insert(0, terms.pop(is_minus.index(False) if False in is_minus else 0))
        return Operation("+", tuple(terms)) if terms[1:] else terms[0]
