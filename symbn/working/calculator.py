"""The arithmetic of expression trees, which needs no model."""

from collections.abc import Callable, Sequence

from symbn.algebra import arithmetic
from symbn.algebra.branches import root
from symbn.algebra.cases import has_cases
from symbn.algebra.envelopes import largest
from symbn.algebra.feasibility import Of
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.region import Region
from symbn.algebra.simplify import reduced
from symbn.errors import QuestionError
from symbn.model.events import Assignment
from symbn.working import expressions as ex


class Calculator:
    def __init__(self, region: Callable[[], Region] | None = None) -> None:
        self._region = region
        self.divisors: list[Value] = []
        """All that was divided by. A later cancellation must not hide that it cannot be 0."""
        self.arguments: list[tuple[Value, Of]] = []
        """Likewise the closed forms of which a root or a logarithm was taken."""

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        match expression:
            case ex.Constant(value):
                return value
            case ex.Add(terms):
                return arithmetic.total([self.value(term, at) for term in terms])
            case ex.Negative(operand):
                return -self.value(operand, at)
            case ex.Multiply(factors):
                return arithmetic.product(self.value(factor, at) for factor in factors)
            case ex.Divide(top, bottom):
                return self.divide(self.value(top, at), self.value(bottom, at))
            case ex.Power(base, exponent):
                number, power = self.value(base, at), reduced(self.value(exponent, at))
                if not (power.is_Integer or number.is_number):
                    self.note_argument(number, "root")
                if power.is_extended_negative:
                    return self.divide(ONE, arithmetic.power(number, -power))
                return arithmetic.power(number, power)
            case ex.Function(name, argument):
                number = self.value(argument, at)
                if name not in ("exp", "Phi") and not number.is_number:
                    self.note_argument(number, "root" if name == "sqrt" else "logarithm")
                if name == "sqrt" and not (number.is_number or has_cases(number)):
                    return root(number, self.region())
                return arithmetic.apply(name, number)
            case ex.Largest(operands):
                return self.largest([self.value(operand, at) for operand in operands])
            case ex.Smallest(operands):
                return -self.largest([-self.value(operand, at) for operand in operands])
        raise QuestionError("this is not a number, so it cannot stand inside arithmetic.")

    def region(self) -> Region:
        """The values that the symbols may take."""
        return self._region() if self._region else Region(())

    def largest(self, values: Sequence[Value]) -> Value:
        return largest(values, self.region)

    def note_argument(self, form: Value, of: Of) -> None:
        self.arguments.append((form, of))

    def divide(self, top: Value, bottom: Value) -> Value:
        quotient = arithmetic.divide(top, bottom)
        if not bottom.is_number:
            self.divisors.append(bottom)
        return quotient
