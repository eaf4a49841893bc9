"""The probability of the data under given tables, and the lower bound that EM raises.

For any distribution q of what a row lacks, log p(x) = L(q, θ) + KL(q ‖ p), where
L = Σ q(z) log(p(x, z) / q(z)) and KL = Σ q(z) log(q(z) / p(z | x)).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import sympy
from flint import fmpq

from symbn import limits
from symbn.algebra import arithmetic
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, QuestionError, TooLarge
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.events import Assignment, literals
from symbn.model.network import Network
from symbn.model.table import parent_states
from symbn.model.variable import Variable
from symbn.topics.learning.data import MISSING, Arrays, Data, Families, value_of
from symbn.topics.learning.estimation import entries_of, families_of, is_numeric
from symbn.topics.learning.posteriors import row_counts, split
from symbn.topics.learning.products import Product
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator

Powers: TypeAlias = list[tuple[Value, Value]]
"""The bases and exponents of a product."""


def numeric_likelihood(data: Data, families: Families, tables: Arrays) -> Product:
    parts = split(data, families, exact=True)
    powers = [
        pair
        for name, counts in parts.counts.items()
        for pair in zip(tables[name].flat, counts.flat, strict=True)
    ]
    for batch in parts.batches:
        for done in batch.passes(tables):
            chances = np.prod(done.scales, axis=0)
            powers += zip(chances, row_counts(done.data, exact=True), strict=True)
    return Product.of(powers)


def likelihood_powers(network: Network, data: Data) -> Powers:
    """Each entry to the power of its count or, with gaps, each row's probability to its own."""
    if data.is_complete:
        counts = data.counts(families_of(network))
        return [
            (entry, value_of(count))
            for name, table in network.tables.items()
            for entry, count in zip(table.values.flat, counts[name].flat, strict=True)
            if count != 0
        ]
    evaluator = Evaluator(network, Options())
    return [
        (evaluator.value(ex.Probability(literals(data.observed(n))), {}), value_of(data.count(n)))
        for n in range(len(data))
    ]


@dataclass(frozen=True)
class ClosedForm:
    """A product of powers that are not all of fractions."""

    powers: Powers

    def value(self) -> Value:
        return arithmetic.product(arithmetic.power(*power) for power in self.powers)

    def logarithm(self) -> Value:
        if any(base == 0 for base, _ in self.powers):
            return -sympy.oo
        return sympy.Add(*(exponent * sympy.log(base) for base, exponent in self.powers))

    def __str__(self) -> str:
        return python_text(self.value())


def _product(powers: Powers) -> Product | ClosedForm:
    if all(part.is_Rational for power in powers for part in power):
        return Product.of((fmpq(b.p, b.q), fmpq(e.p, e.q)) for b, e in powers)
    return ClosedForm(powers)


def likelihood_of(network: Network, data: Data) -> Product | ClosedForm:
    """P(data | tables)."""
    if not all(map(is_numeric, network.tables.values())):
        return _product(likelihood_powers(network, data))
    tables = {name: entries_of(table) for name, table in network.tables.items()}
    return numeric_likelihood(data, families_of(network), tables)


@dataclass(frozen=True)
class CompletedRow:
    observed: Assignment
    count: Value
    completions: tuple[Assignment, ...]
    joints: tuple[Value, ...]
    """p(x, z) for each completion z."""
    posteriors: tuple[Value, ...]


def count_completions(data: Data) -> int:
    """Of all rows together. Of many, it is only sure to be large."""
    sizes = np.array([[variable.size] for variable in data.variables], dtype=np.float32)
    exponents = np.where(data.codes == MISSING, np.log2(sizes), 0).sum(axis=0)
    return int(np.rint(2 ** np.minimum(exponents, 30)).sum())


def _impossible(data: Data, row: int) -> ImpossibleEvidence:
    return ImpossibleEvidence(
        f"{data.where(data.lines[row])}: the tables give this row probability 0, "
        "so it has no posterior."
    )


def completed_rows(network: Network, data: Data) -> Iterator[CompletedRow]:
    """By the chain rule, one world at a time, as on paper. As in EM, a row without gaps counts
    in full even where the tables rule it out."""
    if count_completions(data) > limits.COMPLETIONS:
        raise TooLarge(
            f"the rows can be completed in more than {limits.COMPLETIONS:,} ways, which is the "
            "limit for listing them. Use fewer rows."
        )

    def joint(world: dict[Variable, str]) -> Value:
        return sympy.Mul(*(table.entry(world) for table in network.tables.values()))

    for row in range(len(data)):
        observed = data.observed(row)
        gaps = [variable for variable in data.variables if variable not in observed]
        completions = tuple(dict(zip(gaps, own, strict=True)) for own in parent_states(gaps))
        joints = tuple(joint(observed | completion) for completion in completions)
        chance = reduced(sympy.Add(*joints))
        if chance == 0 and gaps:
            raise _impossible(data, row)
        posteriors = tuple(reduced(own / chance) for own in joints) if gaps else (ONE,)
        yield CompletedRow(observed, value_of(data.count(row)), completions, joints, posteriors)


def guess_for(q: Model, completion: Assignment, observed: Assignment) -> ex.Probability:
    """q(z), as a question to q: given as much of the row as that model has variables for."""

    def own(assignment: Assignment) -> dict[Variable, str]:
        pairs = ((q.find_variable(v.name), state) for v, state in assignment.items())
        return {variable: variable.state(state) for variable, state in pairs if variable}

    for variable in completion:
        found = q.find_variable(variable.name)
        if found is None or found.size != variable.size:
            raise QuestionError(
                f"q must be a distribution of all that the rows lack, so it needs the variable "
                f"{variable} with the same states."
            )
    given = (literals(own(observed)),) if own(observed) else ()
    return ex.Probability(literals(own(completion)), given)


class Terms(NamedTuple):
    """log p(data | θ) = L(q, θ) + KL(q ‖ p), in natural logarithms."""

    log_likelihood: Value
    lower_bound: Value
    divergence: Value


@dataclass(frozen=True)
class Bound:
    """Each of the three terms is worked out by itself, from its definition."""

    network: Network
    q: Model | None
    rows: tuple[CompletedRow, ...]
    guesses: tuple[tuple[Value, ...], ...]
    terms: Terms


def bound(network: Network, data: Data, q: Model | None = None) -> Bound:
    """Without a model of the gaps, q is the posterior, as in the E-step."""
    rows, evaluator = tuple(completed_rows(network, data)), Evaluator(q or network, Options())
    for place, row in enumerate(rows):
        if all(map(is_zero, row.joints)):
            raise _impossible(data, place)
    guesses = tuple(
        tuple(evaluator.value(guess_for(q, z, row.observed), {}) for z in row.completions)
        if q and row.completions[0]
        else row.posteriors
        for row in rows
    )
    lower, apart = [], []
    for row, own in zip(rows, guesses, strict=True):
        for guess, joint, posterior in zip(own, row.joints, row.posteriors, strict=True):
            if guess != 0:
                lower.append((reduced(joint / guess), row.count * guess))
                apart.append((reduced(posterior / guess), row.count * guess))
    whole = [(reduced(sympy.Add(*row.joints)), row.count) for row in rows]
    log_p, log_lower, log_apart = (_product(own).logarithm() for own in (whole, lower, apart))
    return Bound(network, q, rows, guesses, Terms(log_p, log_lower, -log_apart))
