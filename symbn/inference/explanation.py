"""MPE and MAP: the most probable assignments, with their posterior probability."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.algebra.rings import Integers
from symbn.errors import TooLarge, Undecided
from symbn.inference import enumeration, maximisation
from symbn.inference.conditional import Conditional, assignments, impossible, weigh
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import event_text, literals
from symbn.model.variable import Variable

_MOST_SYMBOLIC_ROWS = 4096


@dataclass(frozen=True, slots=True)
class Explanation:
    posterior: Value
    ties: int
    assignments: list[dict[Variable, str]]
    """In the order of the states. At most `limits.LISTED_TIES` of them."""
    nonzero: Sequence[Value] = ()


def most_probable(
    conditioned: ConditionedModel, targets: Sequence[Variable] | None, region: Callable[[], Region]
) -> Explanation:
    """Over `targets`, or over all variables. Those that are observed or set are left out."""
    observed = conditioned.observed
    every = conditioned.model.variables if targets is None else dict.fromkeys(targets)
    free = [variable for variable in every if variable not in observed]
    ring = conditioned.ring(free)
    if not isinstance(ring, Integers):
        return _by_comparison(conditioned, free, region())
    evidence = weigh(conditioned, (), ring)
    total = evidence.cells.item() * evidence.apart
    if total == 0:
        raise impossible(conditioned)
    engine = enumeration.maximise if conditioned.enumerates else maximisation.maximise
    best = engine(conditioned, free)
    return Explanation(
        ring.ratio(best.top * evidence.denominator, best.denominator * total),
        best.ties,
        sorted(best.assignments, key=lambda found: [v.index(s) for v, s in found.items()]),
    )


def _by_comparison(
    conditioned: ConditionedModel, targets: list[Variable], region: Region
) -> Explanation:
    """With symbols, an assignment is best only if no valid values let another beat it."""
    rows = list(assignments(targets, "a comparison of closed forms"))
    if len(rows) > _MOST_SYMBOLIC_ROWS:
        raise TooLarge(
            f"with symbols, the best of at most {_MOST_SYMBOLIC_ROWS:,} assignments can be found, "
            f"and here there are {len(rows):,}. Give the symbols values with 'where'."
        )
    posterior = Conditional(conditioned, targets=targets)
    posterior(rows[0])
    ring = posterior.ring
    weights = weigh(posterior.essential, targets, ring)
    values = [ring.ratio(cell * weights.apart, weights.denominator) for cell in weights.cells.flat]
    point = next(region.points(set().union(*(value.free_symbols for value in values))), None)
    if point is None:
        raise Undecided("cannot find valid values for the symbols. Give them some with 'where'.")
    leader = max(range(len(rows)), key=lambda i: values[i].xreplace(point).evalf(60))
    tied = []
    for row, value in zip(rows, values, strict=True):
        signs = region.signs(values[leader] - value)
        if -1 in signs:
            raise Undecided(
                f"the symbols leave open whether {event_text(literals(rows[leader]))} or "
                f"{event_text(literals(row))} is more probable. Give them values with 'where'."
            )
        if signs == {0}:
            tied.append(row)
    best = posterior(rows[leader])
    return Explanation(best, len(tied), tied[: limits.LISTED_TIES], posterior.nonzero())
