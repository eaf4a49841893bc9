"""Tables for a given graph: by counting, or by EM."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from symbn.errors import Message, Option, listing
from symbn.model.network import Network
from symbn.model.rows import row_label
from symbn.progress import Progress
from symbn.topics.learning import em
from symbn.topics.learning.data import Arrays, Data, Families
from symbn.topics.learning.estimation import Prior, Unseen, estimate, is_numeric
from symbn.topics.learning.likelihood import Likelihood, numeric_likelihood
from symbn.topics.learning.result import Fit, FitWorking
from symbn.topics.learning.working import filling, phrases
from symbn.topics.learning.working.counting import counting_working


def _with(prior: Prior) -> str:
    if len(prior.rules) == 1 and prior.rules[0].variable is None:
        return f"the pseudocount {prior.rules[0].value}"
    return "pseudocounts"


def by_counting(data: Data, families: Families, prior: Prior) -> Fit:
    network, unseen = estimate(families, data.counts(families), prior)
    return Fit(
        network,
        unseen,
        f"Bayesian estimates, with {_with(prior)}" if prior else "maximum likelihood",
        partial(Likelihood.of, network, data),
        partial(counting_working, network, prior),
    )


def after_floats(run: em.EmRun, families: Families, prior: Prior, working: FitWorking) -> Fit:
    network, unseen = estimate(families, run.steps[-1].counts, prior)
    steps = len(run.logs) - 1
    end = "converged after" if run.is_converged else "stopped, not yet converged, after"
    method = (
        f"EM in floating point{f' with {_with(prior)}' if prior else ''}, {end} "
        f"{phrases.counted(steps, 'step')}. The tables are approximate, and other starting tables "
        "may end higher"
    )
    return Fit(network, unseen, method, run.logs[-1], working, steps, run.is_converged)


def by_em(
    data: Data,
    families: Families,
    start: Arrays,
    prior: Prior,
    iterations: int | None,
    progress: Progress,
) -> Fit:
    if iterations is None:
        run = em.converge(data, families, start, prior, progress)
        working = partial(filling.float_working, run, families, prior)
        return after_floats(run, families, prior, working)
    run = em.exact_steps(data, families, start, prior, iterations, progress)
    network, unseen = estimate(families, run.steps[-1].counts, prior)

    def likelihood() -> Likelihood:
        if prior.is_symbolic:
            return Likelihood.of(network, data)
        return Likelihood(numeric_likelihood(data, families, run.tables))

    method = f"{phrases.counted(len(run.steps), 'exact step')} of EM"
    if prior:
        method += f", with {_with(prior)}"
    if len(run.steps) < iterations:
        method += ", after which nothing changes"
    working = partial(filling.exact_working, run, network, prior)
    return Fit(network, unseen, method, likelihood, working, len(run.steps), run.is_converged)


def notes_on_start(network: Network, data: Data, start: Arrays, seed: int) -> Iterator[str]:
    if lacking := [t.variable for t in network.tables.values() if not is_numeric(t)]:
        drawn = Message(
            ", or beside a hidden variable from random ones (", Option("seed", seed), ")"
        )
        yield Message(
            f"the model has no numbers for {listing(lacking)}, so EM starts from uniform tables",
            drawn if data.hidden else "",
            ".",
        )
    for variable in data.hidden:
        children = network.dag.children[variable.name]
        axes = ((start[name], network.tables[name].family.index(variable)) for name in children)
        if children and all(np.all(own == own.take([0], axis)) for own, axis in axes):
            yield (
                f"the starting tables treat all states of {variable} alike, so EM can never tell "
                "them apart. Start from tables that differ."
            )


def _labels(rows: Sequence[Unseen]) -> str:
    labels = (row_label(family[-1], family[:-1], states) for family, states in rows[:3])
    more = f" and {phrases.counted(len(rows) - 3, 'more row')}" if len(rows) > 3 else ""
    return "; ".join(labels) + more


def notes_on_rows(fit: Fit, data: Data, prior: Prior) -> Iterator[str]:
    """On the rows of tables that the data do not decide."""
    if fit.unseen:
        yield (
            f"{_labels(fit.unseen)} {'are' if fit.unseen[1:] else 'is'} undefined: no case has "
            "those states of the parents. The model has symbols there, called undefined_…. For "
            "numbers, " + Message("add cases or use ", Option("pseudocount", 1), ".")
        )
    if not data.is_complete and not prior:
        undefined = set(fit.unseen)
        if rows := [row for row in em.uninformed(fit.network, data) if row not in undefined]:
            yield (
                f"the data say nothing about {_labels(rows)}: every case that may have those "
                "states of the parents has a gap there. EM leaves such a row as it started."
            )
