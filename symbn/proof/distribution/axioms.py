"""The graphoid axioms, tried on every instance in a small model.

Every statement is decided by itself, never from others, so no axiom holds here by construction.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, TypeAlias

from symbn.model.statement import Statement
from symbn.progress import SILENT, Progress
from symbn.proof.distribution.independences import Holds
from symbn.proof.triples import Triple, Universe, subsets

_Shape: TypeAlias = Callable[[int, int, int, int], tuple[tuple[int, int, int], ...]]
"""From X, Y, W and Z, each a set as a bit mask, to the premises, and last the conclusion."""

_SHAPES: tuple[tuple[str, _Shape], ...] = (
    ("symmetry", lambda x, y, w, z: ((x, y, z), (y, x, z))),
    ("decomposition", lambda x, y, w, z: ((x, y | w, z), (x, y, z))),
    ("weak union", lambda x, y, w, z: ((x, y | w, z), (x, w, z | y))),
    ("contraction", lambda x, y, w, z: ((x, y, z), (x, w, z | y), (x, y | w, z))),
    ("intersection", lambda x, y, w, z: ((x, y, z | w), (x, w, z | y), (x, y | w, z))),
)


class Instance(NamedTuple):
    premises: tuple[Statement, ...]
    conclusion: Statement


@dataclass
class Tally:
    axiom: str
    form: Instance
    instances: int = 0
    premises_held: int = 0
    failures: list[Instance] = field(default_factory=list)


def _choices(count: int, has_w: bool) -> Iterator[tuple[int, int, int, int]]:
    """Disjoint sets X, Y, W and Z, of which only Z may be empty."""

    def beside(taken: int) -> list[int]:
        return sorted(filter(None, subsets(2**count - 1 & ~taken)))

    for z in 0, *beside(0):
        for x in beside(z):
            for y in beside(z | x):
                yield from ((x, y, w, z) for w in (beside(z | x | y) if has_w else [0]))


def _instance(universe: Universe, triples: Sequence[tuple[int, int, int]]) -> Instance:
    *premises, conclusion = (universe.statement(Triple(*masks)) for masks in triples)
    return Instance(tuple(premises), conclusion)


def tally_axioms(names: Sequence[str], holds: Holds, progress: Progress = SILENT) -> list[Tally]:
    """One tally for each axiom. Intersection counts once for Y and W either way round."""
    universe = Universe(names)
    is_true = cache(lambda masks: holds(universe.statement(Triple(*masks))))
    tallies = []
    for axiom, shape in progress.over(_SHAPES, "trying the axioms"):
        tally = Tally(axiom, _instance(Universe("XZYW"), shape(1, 4, 8, 2)))
        for x, y, w, z in _choices(len(names), has_w=axiom != "symmetry"):
            if axiom == "intersection" and y > w:
                continue
            triples = shape(x, y, w, z)
            tally.instances += 1
            if all(map(is_true, triples[:-1])):
                tally.premises_held += 1
                if not is_true(triples[-1]):
                    tally.failures.append(_instance(universe, triples))
        tallies.append(tally)
    return tallies
