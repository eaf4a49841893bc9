"""One variable as a linear formula of its parents, plus normal noise."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import sympy

from symbn.algebra.arithmetic import power, substitute
from symbn.algebra.numbers import ONE, ZERO, Entry, Value, exact
from symbn.algebra.simplify import is_zero, reduced, sign_of_number
from symbn.errors import ModelError
from symbn.language.lines import replaced
from symbn.model.equation import Equation
from symbn.model.formulas import Formula, formula_text
from symbn.model.names import variable_text
from symbn.model.rows import number_label
from symbn.model.variable import Variable, checked_name
from symbn.topics.gaussian.combinations import Combination, number, real
from symbn.topics.gaussian.names import Lookalikes


@dataclass(frozen=True, repr=False)
class NormalEquation(Equation):
    name: str
    mean: Combination
    variance: Value = ZERO
    deviation: Value | None = field(default=None, compare=False)
    """The standard deviation, if that is what its author gave."""
    in_decimals: bool = field(default=False, compare=False)

    @staticmethod
    def of(
        name: str, mean: Combination, spread: Value, is_deviation: bool, in_decimals: bool = False
    ) -> "NormalEquation":
        """Refuses a spread that is negative."""
        if spread.is_number and sign_of_number(spread) == -1:
            word = "standard deviation" if is_deviation else "variance"
            raise ModelError(
                f"{variable_text(name)} has the negative {word} {number_label(spread)}. A {word} "
                "is 0 or more."
            )
        variance = reduced(power(spread, 2 * ONE)) if is_deviation else spread
        return NormalEquation(name, mean, variance, spread if is_deviation else None, in_decimals)

    @property
    def variable(self) -> Variable:
        return real(self.name)

    @property
    def weights(self) -> Mapping[str, Value]:
        return self.mean.weights

    @property
    def has_noise(self) -> bool:
        return bool(self.variance != 0)

    @property
    def spread(self) -> Value:
        """The variance or the standard deviation, as it was given."""
        return self.variance if self.deviation is None else self.deviation

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "NormalEquation":
        def value(old: Value) -> Value:
            return reduced(substitute(old, bindings))

        mean, is_deviation = self.mean.mapped(value), self.deviation is not None
        return self.of(self.name, mean, value(self.spread), is_deviation, self.in_decimals)

    def with_variance(self, variance: Value) -> "NormalEquation":
        return replace(self, variance=variance, deviation=None)

    def line(self, beside: Iterable[str] = ()) -> str:
        """One without parents or noise is no definition, lest a file have only those."""
        alike, added = Lookalikes(beside), (own.name for own in self.mean.constant.free_symbols)
        unsafe = "|".join(map(re.escape, [*alike.reserved, *filter(alike.needs_quotes, added)]))
        mean, spread = (
            replaced(rf'(?<![\w"\[])(?:{unsafe})(?![\w"\[])', r'"\g<0>"', formula_text(own))
            for own in (self.mean.formula(self.in_decimals), number(self.spread, self.in_decimals))
        )
        name = variable_text(self.name)
        name = f'"{name}"' if name.lower() in ("ask", "check") else name
        if self.weights and not self.has_noise:
            return f"{name} := {mean}"
        return f"{name} ~ N({mean}, {'' if self.deviation is None else 'sd: '}{spread})"

    def words(self) -> list[tuple[str, Formula]]:
        mean = self.mean.formula(self.in_decimals)
        if not self.has_noise:
            return [("defined as", mean)]
        word = "variance" if self.deviation is None else "standard deviation"
        return [("normal with mean", mean), (word, number(self.spread, self.in_decimals))]

    def __hash__(self) -> int:
        return hash(self.name)


def in_turn(
    means: Mapping[str, Combination], covariance: Sequence[Sequence[Value]]
) -> list[NormalEquation]:
    """A joint distribution, as the regression of each variable on those before it."""
    names, rest, rows = list(means), dict(means), list(map(list, covariance))
    if any(
        not is_zero(own - rows[b][a]) for a, row in enumerate(rows) for b, own in enumerate(row)
    ):
        raise ModelError("this covariance matrix is not symmetric. Correct an entry.")
    for place, (name, row) in enumerate(zip(names, rows, strict=True)):
        variance = row[place]
        later = [n for n in range(place + 1, len(names)) if not is_zero(row[n])]
        if (variance.is_number and sign_of_number(variance) == -1) or (later and variance == 0):
            raise ModelError(
                "this is no covariance matrix: by it, some formula of the variables has a "
                "negative variance. Correct an entry."
            )
        noise = Combination.just(name).minus(rest[name])
        for other in later:
            weight = reduced(row[other] / variance)
            rest[names[other]] = Combination.total([(ONE, rest[names[other]]), (weight, noise)])
            rows[other][:] = (
                reduced(a - weight * b) for a, b in zip(rows[other], row, strict=True)
            )
    return [NormalEquation(name, rest[name], rows[n][n]) for n, name in enumerate(names)]


def normal(
    name: str,
    mean: Entry = 0,
    *,
    weights: Mapping[str, Entry] | None = None,
    variance: Entry | None = None,
    sd: Entry | None = None,
) -> NormalEquation:
    """A variable that is `mean`, plus these multiples of its parents, plus normal noise.

    The noise has a `variance` or a standard deviation `sd`. With `variance=0` there is none.
    """
    spread = sd if variance is None else variance
    if spread is None or not (variance is None or sd is None):
        raise ModelError(f"give {name} either variance= or sd=. For no noise, give variance=0.")
    if not isinstance(weights, Mapping | None):
        raise ModelError(f"give the weights of {name} by parent, as in {{'X': 2}}.")
    multiples = {checked_name(own, "variable"): exact(w) for own, w in (weights or {}).items()}
    combination = Combination(multiples, exact(mean))
    return NormalEquation.of(
        checked_name(name, "variable"), combination, exact(spread), sd is not None
    )
