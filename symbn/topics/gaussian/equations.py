"""One variable as a linear formula of its parents, plus normal noise."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import sympy

from symbn.algebra.arithmetic import power, substitute
from symbn.algebra.numbers import ONE, ZERO, Entry, Value, exact
from symbn.algebra.simplify import is_zero, reduced, sign_of_number
from symbn.errors import ModelError
from symbn.language.lines import replaced
from symbn.model.equation import Equation, Together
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
    joint: "Joint | None" = field(default=None, compare=False)
    """The distribution that it was derived from."""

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

        if self.joint:
            return self.joint.mapped(value).equations(self.in_decimals)[self.name]
        mean, is_deviation = self.mean.mapped(value), self.deviation is not None
        return self.of(self.name, mean, value(self.spread), is_deviation, self.in_decimals)

    def with_variance(self, variance: Value) -> "NormalEquation":
        return replace(self, variance=variance, deviation=None, joint=None)

    @property
    def together(self) -> Together | None:
        if self.joint is None:
            return None
        means = tuple(own.formula(self.in_decimals) for own in self.joint.means.values())
        rows = (
            tuple(number(own, self.in_decimals) for own in row) for row in self.joint.covariance
        )
        return Together(tuple(self.joint.means), means, tuple(rows))

    def line(self, beside: Iterable[str] = ()) -> str:
        """One without parents or noise is no definition, lest a file have only those."""
        alike, means = Lookalikes(beside), self.joint.means.values() if self.joint else [self.mean]
        added = (own.name for mean in means for own in mean.constant.free_symbols)
        unsafe = "|".join(map(re.escape, [*alike.reserved, *filter(alike.needs_quotes, added)]))

        def typed(*formulas: Formula) -> str:
            text = ", ".join(map(formula_text, formulas))
            return replaced(rf'(?<![\w"\[])(?:{unsafe})(?![\w"\[])', r'"\g<0>"', text)

        if own := self.together:
            rows = ", ".join(f"[{typed(*row)}]" for row in own.covariances)
            return f"{', '.join(map(_subject, own.names))} ~ N([{typed(*own.means)}], [{rows}])"
        name, mean = _subject(self.name), typed(self.mean.formula(self.in_decimals))
        if self.weights and not self.has_noise:
            return f"{name} := {mean}"
        label = "" if self.deviation is None else "sd: "
        return f"{name} ~ N({mean}, {label}{typed(number(self.spread, self.in_decimals))})"

    def words(self) -> list[tuple[str, Formula]]:
        mean = self.mean.formula(self.in_decimals)
        if not self.has_noise:
            return [("defined as", mean)]
        word = "variance" if self.deviation is None else "standard deviation"
        return [("normal with mean", mean), (word, number(self.spread, self.in_decimals))]

    def __hash__(self) -> int:
        return hash(self.name)


def _subject(name: str) -> str:
    return f'"{name}"' if name.lower() in ("ask", "check") else variable_text(name)


@dataclass(frozen=True)
class Joint:
    """The means of some variables, by their names, and their covariances about those."""

    means: Mapping[str, Combination]
    covariance: tuple[tuple[Value, ...], ...]

    def mapped(self, change: Callable[[Value], Value]) -> "Joint":
        means = {name: own.mapped(change) for name, own in self.means.items()}
        return Joint(means, tuple(tuple(map(change, row)) for row in self.covariance))

    @property
    def deviations(self) -> list[Value]:
        """The symbols whose squares stand on the diagonal."""
        powers = (row[place].as_base_exp() for place, row in enumerate(self.covariance))
        return [base for base, exponent in powers if base.is_Symbol and exponent == 2]

    def equations(self, in_decimals: bool) -> dict[str, NormalEquation]:
        """The regression of each variable on those before it."""
        names, means, rows = list(self.means), dict(self.means), list(self.covariance)
        if not all(map(is_zero, sympy.Matrix(rows) - sympy.Matrix(rows).T)):
            raise ModelError("this covariance matrix is not symmetric. Correct an entry.")
        for place, name in enumerate(names):
            row, noise = rows[place], Combination.just(name).minus(means[name])
            later = [n for n in range(place + 1, len(names)) if not is_zero(row[n])]
            sign = sign_of_number(row[place]) if row[place].is_number else 1
            if sign == -1 or (later and row[place] == 0):
                raise ModelError(
                    "this is no covariance matrix: by it, some formula of the variables has a "
                    "negative variance. Correct an entry."
                )
            for n in later:
                weight = reduced(row[n] / row[place])
                means[names[n]] = Combination.total([(ONE, means[names[n]]), (weight, noise)])
                rows[n] = tuple(reduced(a - weight * b) for a, b in zip(rows[n], row, strict=True))
        return {
            name: NormalEquation(name, means[name], rows[n][n], None, in_decimals, self)
            for n, name in enumerate(names)
        }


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
