"""How well a given model fits data: its likelihood, the score of its graph, and EM's bound."""

import warnings
from os import PathLike
from typing import Literal, TypeAlias

from symbn.algebra.numbers import Entry, Value
from symbn.asking.asking import checked_model
from symbn.errors import QuestionError, check_choice
from symbn.formats.registry import load
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.topics.learning.data import MISSING, Data
from symbn.topics.learning.estimation import families_of
from symbn.topics.learning.learn import criterion_for, network_for
from symbn.topics.learning.likelihood import Bound, Terms, bound, likelihood_of
from symbn.topics.learning.reading.columns import Names, Reading, load_data
from symbn.topics.learning.reading.sources import Source
from symbn.topics.learning.structure.scores import ScoreName, Scorer
from symbn.working.evaluation import Bindings, Evaluator

Measure: TypeAlias = Literal["likelihood", "loglikelihood", "k2", "bdeu", "bic"]
ModelOrPath: TypeAlias = Model | str | PathLike[str]


def _paired(model: ModelOrPath, data: Source, reading: Reading) -> tuple[Network, Data]:
    """A bare value has no place for notes, so a column that is left out is a warning."""
    loaded = load_data(data, network_for(model), reading)
    if loaded.left_out:
        warnings.warn(loaded.left_out, stacklevel=3)
    return loaded.network, loaded.data


def check_complete(data: Data, what: str) -> None:
    if not data.is_complete:
        row = int((data.codes == MISSING).any(axis=0).argmax())
        gap = next(variable for variable in data.variables if variable not in data.observed(row))
        raise QuestionError(
            f"{data.where(data.lines[row])}: {gap} has no value, and {what} needs complete data. "
            "For data with gaps, ask for the loglikelihood."
        )


def scorer_for(data: Data, name: ScoreName, ess: Entry | None) -> Scorer:
    check_complete(data, name)
    return Scorer(data, criterion_for(data, name, ess))


def bound_for(
    network: Network, data: Data, q: ModelOrPath | None, values: Bindings | None = None
) -> Bound:
    """`values` are for the symbols of q."""
    if q is None:
        return bound(network, data)
    model = load(q) if isinstance(q, str | PathLike) else checked_model(q)
    return bound(network, data, Evaluator(model, Options(), values).model)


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
    check_choice("measure", measure, Measure, may_be_none=True)
    network, cases = _paired(model, data, Reading(count, missing, (), hidden))
    if ess is not None and measure != "bdeu":
        raise QuestionError("an equivalent sample size is for bdeu alone. Leave it out.")
    if measure == "likelihood" or measure == "loglikelihood":
        found = likelihood_of(network, cases)
        return found.value() if measure == "likelihood" else found.logarithm()
    return scorer_for(cases, measure, ess).value(families_of(network))


def elbo(
    model: ModelOrPath,
    data: Source,
    q: ModelOrPath | None = None,
    *,
    count: str | None = None,
    missing: Names = (),
    hidden: Names = (),
) -> Terms:
    """The three terms of EM's bound, exactly. `q` is a model of the gaps, which is conditioned on
    as much of each row as it has variables for. Without one, q is the posterior."""
    reading = Reading(count, missing, (), hidden, keeps_blank_rows=True)
    return bound_for(*_paired(model, data, reading), q).terms
