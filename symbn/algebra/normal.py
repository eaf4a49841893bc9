"""Φ, the distribution function of the standard normal, as a part of closed forms."""

from typing import Any

import sympy

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.errors import TooLarge

NAMES = "Phi", "phi", "Φ", "erf"
"""Each calls a function only where no symbol has the name, and means Φ but for the last."""
_FAR = 10


class Phi(sympy.Function):
    """Φ(-z) becomes 1 - Φ(z), as in a printed table, so that equal values look alike.

    Far out it is the other way round, since the digits of 1 - Φ(z) would all cancel.
    """

    @classmethod
    def eval(cls, z: Value) -> Value | None:
        if z == 0:
            return sympy.S.Half
        if z is sympy.oo:
            return sympy.S.One
        if z.is_infinite or not z.is_number:
            return 1 - cls(-z) if z.could_extract_minus_sign() else None
        if abs(z) > limits.DEVIATIONS:
            raise TooLarge(
                f"this lies more than {limits.DEVIATIONS} standard deviations from the mean, "
                "which is the limit. Its probability is all but 0 or 1."
            )
        return 1 - cls(-z) if bool(z < 0) == bool(abs(z) < _FAR) else None

    def by_erf(self) -> Value:
        """The same in a function that sympy knows."""
        return (1 + sympy.erf(self.args[0] / sympy.sqrt(2))) / 2

    def fdiff(self, argindex: int = 1) -> Value:
        return sympy.exp(-(self.args[0] ** 2) / 2) / sympy.sqrt(2 * sympy.pi)

    def _eval_evalf(self, prec: int) -> Value:
        return (sympy.erfc(-self.args[0] / sympy.sqrt(2)) / 2)._eval_evalf(prec)

    def _eval_is_extended_real(self) -> bool | None:
        is_real: bool | None = self.args[0].is_extended_real
        return is_real

    def _eval_rewrite_as_tractable(self, *_: Value, **hints: Any) -> Value:
        return self.by_erf().rewrite("tractable", **hints)
