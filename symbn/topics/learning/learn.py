"""`learn`: picks one of the four cells, by whether the graph is known and the data complete."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeAlias, cast

from flint import fmpq

from symbn import limits
from symbn.algebra.numbers import Entry
from symbn.errors import Message, ModelError, Option, QuestionError, check_choice
from symbn.formats.registry import load
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.progress import SILENT, Progress
from symbn.topics.learning import em, fitting, graph_choice
from symbn.topics.learning.data import Data, Families, value_of
from symbn.topics.learning.estimation import Prior, checked, families_of
from symbn.topics.learning.reading.columns import Names, Reading, load_data
from symbn.topics.learning.reading.settings import (
    Edges,
    Weights,
    edge_weights,
    edges_of,
    positive_fraction,
    prior_of,
    scope_of,
)
from symbn.topics.learning.reading.sources import Source
from symbn.topics.learning.result import Learned
from symbn.topics.learning.structure.scores import Criterion, ScoreName, Scorer
from symbn.topics.learning.structure.search import Constraints
from symbn.topics.learning.structure.structural_em import structural_em
from symbn.topics.learning.structure.trees import chow_liu
from symbn.topics.learning.working.definitions import Cases
from symbn.topics.learning.working.filling import Rounds

Structure: TypeAlias = Literal["chow-liu", "best", "climb"]

_SEARCHED_BY_DEFAULT = 12


@dataclass(frozen=True)
class _Search:
    structure: Structure
    criterion: Criterion
    constraints: Constraints
    root: str | None
    progress: Progress

    def choose(self, data: Data, start: Families) -> graph_choice.Choice:
        if self.structure == "chow-liu":
            return graph_choice.BestTree(chow_liu(data, self.constraints, self.root, self.progress))
        scorer = Scorer(data, self.criterion)
        if self.structure == "best":
            return graph_choice.BestGraph(scorer, self.constraints, self.progress)
        return graph_choice.Climbed(scorer, self.constraints, start, self.progress)

    def with_gaps(
        self, cases: Cases, start: Network, prior: Prior, seed: int
    ) -> tuple[graph_choice.Choice, fitting.Fit]:
        criterion = None if self.structure == "chow-liu" else self.criterion
        rounds, run = structural_em(
            cases.data,
            families_of(start),
            em.starting_tables(start, cases.data.hidden, seed),
            lambda completed, current: self.choose(completed, current).families,
            criterion,
            prior,
            seed,
            self.progress,
        )
        last = rounds[-1]
        bic = last.score - last.log_likelihood + run.logs[-1] if criterion else None
        fit = fitting.FloatEm(cases, run, Rounds(cases, tuple(rounds), criterion))
        return graph_choice.Filled(last.families, bic), fit


def network_for(model: Model | str | PathLike[str]) -> Network:
    found = load(model) if isinstance(model, str | PathLike) else model
    if isinstance(found, Model) and found.undirected is not None:
        raise ModelError(
            f"learning and scoring need a Bayesian network, and this is {found.noun}. "
            "They go one conditional table at a time, but Z ties all factors together. Give a "
            "graph with arrows, such as A -> C <- B."
        )
    if not isinstance(found, Network):
        raise ModelError(
            "learning needs a network or a bare graph, such as A -> C <- B, and not a joint table, "
            "normal variables or a model over time."
            if isinstance(found, Model)
            else f"{found!r:.60} is no model. Make one with symbn.load or symbn.parse."
        )
    return found


def _refuse(*reason: str | Option, **given: Any) -> None:
    """An option that would have no effect is a misunderstanding."""
    for name, value in given.items():
        if value is not None and value not in ((), []):
            raise QuestionError(Message(Option(name), " ", *reason, "."))


def _check_whole(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, int) and least <= value <= most):
        raise QuestionError(
            Message(Option(name), f" must be from {least} to {most:,}, and not {value!r}.")
        )


def criterion_for(
    data: Data, score: str | None, ess: Entry | None, edge_prior: Weights = ()
) -> Criterion:
    check_choice("score", score, ScoreName, may_be_none=True)
    is_counted = data.is_complete and data.unit == 1
    name = cast(ScoreName, score or ("bdeu" if ess is not None or is_counted else "bic"))
    if name != "bdeu":
        _refuse("is for ", Option("score", "bdeu"), ess=ess)
    if name != "bic" and not data.is_complete:
        raise QuestionError(
            Message("data with gaps are scored by BIC alone. Use ", Option("score", "bic"), ".")
        )
    size = fmpq(1) if ess is None else positive_fraction(ess, "the equivalent sample size")
    return Criterion(name, size, *edge_weights(edge_prior, data.variables))


def learn(
    data: Source,
    model: Model | str | PathLike[str] | None = None,
    *,
    pseudocount: Weights = 0,
    iterations: int | None = None,
    structure: Structure | None = None,
    score: ScoreName | None = None,
    ess: Entry | None = None,
    edge_prior: Weights = (),
    require: Edges = (),
    forbid: Edges = (),
    max_parents: int | None = None,
    root: str | None = None,
    count: str | None = None,
    missing: Names = (),
    ignore: Names = (),
    hidden: Names = (),
    seed: int = 0,
    progress: Progress = SILENT,
) -> Learned:
    """A network from data: a path, a data frame, or rows. The options are those of `symbn learn`.

    >>> import symbn
    >>> rows = [{"Coin": "heads"}, {"Coin": "heads"}, {"Coin": "tails"}]
    >>> symbn.posterior(symbn.learn(rows, pseudocount=1).model, "Coin")
    {'heads': 3/5, 'tails': 2/5}
    """
    check_choice("structure", structure, Structure, may_be_none=True)
    check_choice("score", score, ScoreName, may_be_none=True)
    _check_whole("iterations", iterations, 1, limits.EM_STEPS)
    _check_whole("max_parents", max_parents, 0, 60)
    _check_whole("seed", seed, 0, 2**63)
    scoring = {"score": score, "ess": ess, "edge_prior": edge_prior, "max_parents": max_parents}
    is_given = model is not None and structure is None
    if model is None:
        why = ", which gives the variable its states and its edges"
        _refuse("needs ", Option("model"), why, hidden=hidden)
    if is_given:
        _refuse("needs ", Option("structure"), **scoring, require=require, forbid=forbid)
    else:
        way_out = Message(": use ", Option("model"), ", without ", Option("structure"))
        _refuse("is for EM on a given graph", way_out, iterations=iterations)
    if structure == "chow-liu":
        why = ". Chow–Liu goes by the likelihood"
        _refuse("is for ", Option("structure", "best"), " or climb", why, **scoring)
    else:
        _refuse("is for ", Option("structure", "chow-liu"), root=root)

    network = None if model is None else network_for(model)
    with progress.task("reading the data"):
        reading = Reading(count, missing, ignore, hidden, keeps_blank_rows=bool(iterations))
        loaded = load_data(data, network, reading)
    rows, start, notes = loaded.data, loaded.network, list(loaded.notes)
    variables, cases = rows.variables, Cases(rows)
    prior = prior_of(pseudocount, variables)

    fit: fitting.Fit | None = None
    if is_given:
        choice = graph_choice.Choice(families_of(start))
        if not rows.is_complete:
            tables = em.starting_tables(start, rows.hidden, seed)
            notes += fitting.notes_on_start(start, rows, tables, seed)
            if iterations:
                run = em.exact_steps(rows, choice.families, tables, prior, iterations, progress)
                fit = fitting.ExactEm(cases, run, iterations)
            else:
                run = em.converge(rows, choice.families, tables, prior, progress)
                fit = fitting.FloatEm(cases, run)
        elif iterations:
            notes.append("the data are complete, so EM is the same as counting.")
    else:
        search = _Search(
            structure or ("best" if len(variables) <= _SEARCHED_BY_DEFAULT else "climb"),
            criterion_for(rows, score, ess, edge_prior),
            Constraints(edges_of(require, variables), edges_of(forbid, variables), max_parents),
            None if root in (None, "") else scope_of(variables).variable(str(root)).name,
            progress,
        )
        if rows.is_complete:
            choice = search.choose(rows, {n: t.family for n, t in start.tables.items()})
        else:
            choice, fit = search.with_gaps(cases, start, prior, seed)
    fit = fit or fitting.Fit(cases, choice.families, rows.counts(checked(choice.families)), prior)
    return Learned(fit.network, value_of(rows.total), (*notes, *fit.notes()), fit, choice)
