"""Runs PC on a model, and finds out whether the model is faithful to any DAG.

If it is, PC finds that DAG's class. So whatever is wrong with the result shows that it is not.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from symbn.errors import TooLarge
from symbn.graph.markov import dag_with, elementary_statements
from symbn.graph.orientation import extension
from symbn.graph.pc import Run, pc
from symbn.graph.separation import is_separated, own_graph
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.dag import Cycle, Dag
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import is_bare_above
from symbn.proof.distribution.imaps import false_claim
from symbn.proof.distribution.independences import Holds, SmallDistribution, decider


@dataclass(frozen=True)
class Discovery:
    """At most one of `cycle`, `stuck` and `dag` is there, and none if the run itself went wrong."""

    run: Run
    cycle: tuple[str, ...] = ()
    stuck: tuple[str, ...] = ()
    """Nodes of which none can be last in a DAG that fits the result."""
    dag: Dag | None = None
    """One that fits the result."""
    mismatch: Statement | None = None
    """It holds in the model, or is a d-separation of that DAG, but not both."""
    is_compared: bool = False
    """Whether every statement is known to agree, unless there is a mismatch."""

    @property
    def is_faithful(self) -> bool | None:
        """None if nothing speaks against it, but the statements are too many to compare."""
        if self.dag is None or self.mismatch is not None:
            return False
        return True if self.is_compared else None


def judged(run: Run, holds: Holds, is_small: bool, is_sure: bool) -> Discovery:
    """The run, with what is wrong with its result, if anything.

    `is_small` says that every statement can be tried, and `is_sure` that none need be.
    """
    graph = run.oriented.graph
    if run.ambiguous or run.oriented.conflicts:
        return Discovery(run)
    try:
        dag_with(graph.skeleton.nodes, graph.arrows)
    except Cycle as cycle:
        return Discovery(run, cycle=tuple(cycle.nodes))
    dag = extension(graph)
    if not isinstance(dag, Dag):
        return Discovery(run, stuck=dag)
    if is_sure:
        return Discovery(run, dag=dag, is_compared=True)
    tested = (trial.statement for trial in run.trials)
    statements = elementary_statements(graph.skeleton.nodes) if is_small else tested
    mismatch = next((own for own in statements if holds(own) != is_separated(dag, own)), None)
    if mismatch is None and not is_small:
        with suppress(TooLarge):
            mismatch = false_claim(dag, holds)
    return Discovery(run, dag=dag, mismatch=mismatch, is_compared=is_small)


def discover(model: Model, names: Sequence[str], options: Options) -> Discovery:
    """For these variables of a finite model. The others are summed out."""
    try:
        holds: Holds = cache(SmallDistribution(model, options, "pc", names).holds)
        is_small = True
    except TooLarge:
        holds, is_small = decider(model, options), False
    # A bare DAG is faithful to itself, and so is a bare undirected graph to a DAG that fits it.
    is_sure = len(names) == len(model.variables) and is_bare_above(model, names)
    if not (is_small or is_sure) and (graph := own_graph(model)):
        # A run on the graph alone shows in a moment whether the tests are too many.
        pc(names, partial(is_separated, graph), every_set=True)
    with options.progress.task("testing independences"):
        if is_small or is_sure:
            found = judged(pc(names, holds), holds, is_small, is_sure)
            if found.is_faithful:
                return found
        return judged(pc(names, holds, every_set=True), holds, is_small, is_sure)
