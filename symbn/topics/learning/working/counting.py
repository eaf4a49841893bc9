"""From counts to tables, and from tables to the likelihood."""

from collections.abc import Iterator

import sympy

from symbn.algebra.numbers import ONE, Value
from symbn.algebra.rings import cells
from symbn.algebra.simplify import is_zero, reduced
from symbn.model.network import Network
from symbn.model.variable import Variable
from symbn.topics.learning.data import Array, Arrays, Data, Families, value_of
from symbn.topics.learning.estimation import Prior
from symbn.topics.learning.likelihood import Likelihood, likelihood_powers
from symbn.topics.learning.working import phrases
from symbn.working import expressions as ex
from symbn.working import records as rec


def values_of(fractions: Array) -> Array:
    return cells(map(value_of, fractions.flat), fractions.shape)


def formula(prior: Prior, is_expected: bool = False) -> rec.Remark:
    count = f"the {'expected ' * is_expected}number of cases"
    # With gaps the posterior is a mixture, and one step does not give its mean.
    meaning = (
        "where the posterior of such counts is highest under a Dirichlet prior with the "
        "parameters α + 1"
        if is_expected
        else "the mean of the posterior under a Dirichlet prior with the parameters α"
    )
    if not prior:
        return rec.remark(
            f"N(x, u) is {count} in which a variable is x and its parents are u, and N(u) is its "
            "sum over x. The likelihood is highest at θ(x | u) = N(x, u) / N(u)."
        )
    return rec.remark(
        f"N(x, u) is {count} in which a variable is x and its parents are u, and α(x, u) is the "
        "pseudocount. With N(u) and α(u) their sums over x, θ(x | u) = (N(x, u) + α(x, u)) / "
        f"(N(u) + α(u)): {meaning}."
    )


def _sum(count: Value, pseudocount: Value) -> ex.Expression:
    if pseudocount == 0:
        return ex.Constant(count)
    return ex.Add((ex.Constant(count), ex.Constant(pseudocount)))


def _ratios(family: tuple[Variable, ...], counts: Array, prior: Prior) -> Iterator[rec.Row]:
    for states, row, extras in phrases.rows_of(family, counts, prior.values(family)):
        total, extra_total = sympy.Add(*row), sympy.Add(*extras)
        for state, count, extra in zip(family[-1].states, row, extras, strict=True):
            if is_zero(total + extra_total):
                yield rec.Row((*states, state), ((),), ("0 / 0: no case has these parents",))
                continue
            value = reduced((count + extra) / (total + extra_total))
            quotient = ex.Divide(_sum(count, extra), _sum(total, extra_total))
            is_plain = extra_total == 0 and (value.p, value.q) == (count, total)
            steps = (ex.Constant(value),) if is_plain else (quotient, ex.Constant(value))
            yield rec.Row((*states, state), (steps,))


def estimates(families: Families, counts: Arrays, prior: Prior, noun: str) -> Iterator[rec.Block]:
    for name, family in families.items():
        own = counts[name]
        if own.size > phrases.MOST_ENTRIES:
            too_many = f": the {own.size:,} entries are too many to show."
            yield rec.remark(*phrases.family_text(family), too_many)
            continue
        yield rec.remark(f"{noun} of ", *phrases.family_text(family), ":")
        yield phrases.table_grid(family, values_of(own), phrases.number, total=True)
        if all(map(phrases.is_readable, values_of(own).flat)):
            rows = tuple(_ratios(family, values_of(own), prior))
            yield rec.Tabulation(family, (phrases.theta(family),), rows)


def likelihood_lines(found: Likelihood) -> list[rec.Text]:
    """The likelihood, where it is short, and its logarithm."""
    if found.product is None:
        return [("log-likelihood = ", ex.Constant(found.logarithm()))]
    value = found.product.fraction(phrases.READABLE_DIGITS)
    whole = [] if value is None else [("likelihood = ", rec.Number(value))]
    return [*whole, ("log-likelihood", *phrases.equals(phrases.logarithm(found.product)))]


def _power(base: Value, exponent: Value) -> ex.Expression:
    return ex.Constant(base) if exponent == 1 else ex.Power(*map(ex.Constant, (base, exponent)))


def likelihood_working(network: Network, data: Data) -> Iterator[rec.Block]:
    yield rec.Heading(("The likelihood",))
    yield rec.remark(
        "The cases are independent, so the likelihood is the product of their probabilities: "
        + (
            "each entry θ(x | u) to the power of its count N(x, u)."
            if data.is_complete
            else "for each row, the probability of what it shows, to the power of its count."
        )
    )
    if not data.is_complete and len(data) > phrases.MOST_ENTRIES:
        return
    powers = [power for power in likelihood_powers(network, data) if power[0] != 1] or [(ONE, ONE)]
    if len(powers) <= phrases.MOST_ENTRIES and all(phrases.is_readable(b) for b, _ in powers):
        factors = tuple(_power(*power) for power in powers)
        product = ex.Multiply(factors) if len(factors) > 1 else factors[0]
        yield rec.Definition(ex.Named("L"), product)


def counting_working(
    network: Network, data: Data, families: Families, prior: Prior
) -> Iterator[rec.Block]:
    yield rec.Heading(("The tables",))
    yield formula(prior)
    yield from estimates(families, data.counts(families), prior, "Counts")
    yield from likelihood_working(network, data)
