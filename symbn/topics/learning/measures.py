"""How well a given model fits data: its likelihood, the score of its graph, and EM's bound."""

import warnings
from collections.abc import Iterator
from os import PathLike
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq

from symbn.algebra.numbers import Entry, Value
from symbn.asking.asking import checked_model
from symbn.errors import QuestionError
from symbn.formats.registry import load
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.topics.learning.data import MISSING, Data
from symbn.topics.learning.estimation import families_of
from symbn.topics.learning.learn import Names, check_choice, network_for, reading_for
from symbn.topics.learning.likelihood import Bound, Likelihood, bound, guess_of
from symbn.topics.learning.reading.columns import Loaded, Reading, load_data
from symbn.topics.learning.reading.settings import positive_fraction
from symbn.topics.learning.reading.sources import Source
from symbn.topics.learning.scores import Criterion, Scorer
from symbn.topics.learning.working.counting import likelihood_working
from symbn.topics.learning.working.graphs import score_working
from symbn.working.records import Block

Measure: TypeAlias = Literal["likelihood", "loglikelihood", "k2", "bdeu", "bic"]
ModelOrPath: TypeAlias = Model | str | PathLike[str]


class ScoreTerms(NamedTuple):
    """log p(data | θ) = L(q, θ) + KL(q ‖ p), in natural logarithms."""

    log_likelihood: Value
    lower_bound: Value
    divergence: Value


def paired(model: ModelOrPath, data: Source, reading: Reading) -> tuple[Network, Loaded]:
    loaded = load_data(data, network_for(model), reading)
    assert loaded.network is not None
    return loaded.network, loaded


def _paired_aloud(model: ModelOrPath, data: Source, reading: Reading) -> tuple[Network, Data]:
    """A bare value has no place for notes, so a column that is left out is a warning."""
    network, loaded = paired(model, data, reading)
    if loaded.left_out:
        warnings.warn(loaded.left_out, stacklevel=3)
    return network, loaded.data


def check_complete(data: Data, what: str) -> None:
    if not data.is_complete:
        row = int((data.codes == MISSING).any(axis=0).argmax())
        gap = next(variable for variable in data.variables if variable not in data.observed(row))
        raise QuestionError(
            f"{data.where(data.lines[row])}: {gap} has no value, and {what} needs complete data. "
            "For data with gaps, ask for the loglikelihood."
        )


def measured(
    network: Network, data: Data, measure: Measure, ess: Entry | None
) -> tuple[Value, Iterator[Block]]:
    """The value, and its working."""
    if ess is not None and measure != "bdeu":
        raise QuestionError("an equivalent sample size is for bdeu alone. Leave it out.")
    if measure == "likelihood" or measure == "loglikelihood":
        found = Likelihood.of(network, data)
        value = found.value() if measure == "likelihood" else found.logarithm()
        return value, likelihood_working(network, data)
    check_complete(data, measure)
    size = fmpq(1) if ess is None else positive_fraction(ess, "the equivalent sample size")
    scorer, families = Scorer(data, Criterion(measure, size)), families_of(network)
    product = scorer.exact(scorer.numbered(families))
    value = product.logarithm() if measure == "bic" else product.value()
    return value, score_working(scorer, families)


def bound_for(network: Network, data: Data, q: ModelOrPath | None) -> Bound:
    if q is None:
        return bound(network, data)
    guess = load(q) if isinstance(q, str | PathLike) else checked_model(q)
    return bound(network, data, guess_of(guess))


def score(
    model: ModelOrPath,
    data: Source,
    measure: Measure = "loglikelihood",
    *,
    ess: Entry | None = None,
    count: str | None = None,
    missing: Names = (),
    hidden: Names = (),
) -> Value:
    """The `likelihood` or `loglikelihood` of the model's tables, or its graph's `k2`, `bdeu` or
    `bic`. All are exact; K2 and BDeu are probabilities, and not their logarithms."""
    check_choice("measure", measure, Measure)
    network, cases = _paired_aloud(model, data, reading_for(count, missing, (), hidden))
    return measured(network, cases, measure, ess)[0]


def elbo(
    model: ModelOrPath,
    data: Source,
    q: ModelOrPath | None = None,
    *,
    count: str | None = None,
    missing: Names = (),
    hidden: Names = (),
) -> ScoreTerms:
    """The three terms of EM's bound, exactly. `q` is a model of the gaps, which is conditioned on
    as much of each row as it has variables for. Without one, q is the posterior."""
    reading = reading_for(count, missing, (), hidden, keeps_blank_rows=True)
    found = bound_for(*_paired_aloud(model, data, reading), q)
    return ScoreTerms(found.log_likelihood, found.lower_bound, found.divergence)
