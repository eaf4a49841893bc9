"""The distribution of each of many variables, given the same evidence."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from symbn.algebra.numbers import ONE, ZERO, Value, ratio
from symbn.algebra.rings import Cells, Integers
from symbn.inference.conditional import impossible
from symbn.inference.conditioned import ConditionedModel
from symbn.inference.elimination import factors_of
from symbn.inference.plan import Axis
from symbn.inference.propagation import Propagation
from symbn.inference.sentences import SignedEncoding
from symbn.model.variable import Variable

Marginals: TypeAlias = dict[Variable, dict[str, Value]]

# Products for each factor, past which smaller runs are tried, each for some of the leaves.
WORTH_SPLITTING = 10_000
# Two runs may cost this much more than one, since halving them again often wins it back.
_DETOUR = 1.8


def _leaves(conditioned: ConditionedModel, variables: Sequence[Variable]) -> list[Variable]:
    """The fewest of these variables that, with the evidence, have all the others as ancestors."""
    if (dag := conditioned.model.graph) is None:
        return list(variables)
    above = [parent for variable in variables for parent in dag.parents[variable.name]]
    covered = dag.with_ancestors([*above, *(v.name for v in conditioned.mentioned())])
    return [variable for variable in variables if variable.name not in covered]


def _runs(conditioned: ConditionedModel, leaves: Sequence[Variable]) -> Iterator[Propagation]:
    """Runs that cover the leaves. A leaf links its parents, so fewer can be narrower by far."""

    def drafted(some: Sequence[Variable]) -> Propagation:
        built = factors_of(conditioned, some, SignedEncoding(Integers()))
        return Propagation(built.factors, conditioned.options)

    pending = [(leaves, drafted(leaves))]
    while pending:
        some, whole = pending.pop()
        if (
            len(some) > 1
            and conditioned.model.tables
            and whole.draft.costs_more_than(WORTH_SPLITTING)
        ):
            halves = [(h, drafted(h)) for h in (some[: len(some) // 2], some[len(some) // 2 :])]
            if sum(run.draft.cost for _, run in halves) / whole.draft.cost < _DETOUR:
                pending += halves
                continue
        yield whole


def propagates(conditioned: ConditionedModel, variables: Sequence[Variable]) -> bool:
    """Whether a junction tree pays. A closed form takes far longer to write than to find."""
    return not conditioned.enumerates and isinstance(conditioned.ring(variables), Integers)


def propagated(conditioned: ConditionedModel, variables: Sequence[Variable]) -> Marginals:
    settled = {v: v.states[0] for v in variables if v.size == 1} | conditioned.observed
    weights: dict[Axis, Cells] = {}
    for run in _runs(conditioned, _leaves(conditioned, [v for v in variables if v not in settled])):
        if (own := run.run()) is None:
            raise impossible(conditioned)
        weights |= own
    found = {}
    for variable in conditioned.options.progress.over(variables, "reducing"):
        if variable in settled:
            values = [ONE if state == settled[variable] else ZERO for state in variable.states]
        else:
            total = weights[variable.name].sum()
            values = [ratio(weight, total) for weight in weights[variable.name]]
        found[variable] = dict(zip(variable.states, values, strict=True))
    return found
