"""Wright's rule: a covariance is a sum over the paths that have no collider."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from symbn.algebra.numbers import Value
from symbn.model.evidence import Given
from symbn.topics.gaussian.conditioning import Equations
from symbn.topics.gaussian.evidence import Conditioned
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference

_MOST_ROUTES, _MOST_PATHS = 100, 12


class Path(NamedTuple):
    """Its arrows all point away from its `top`."""

    nodes: tuple[str, ...]
    top: str
    weights: tuple[Value, ...]

    def shown(self) -> rec.Path:
        top = self.nodes.index(self.top)
        return rec.Path(
            self.nodes, tuple("<-" if n < top else "->" for n in range(len(self.weights)))
        )


def _routes_up(equation: Equations, name: str) -> Iterator[tuple[str, ...]]:
    pending: list[tuple[str, ...]] = [(name,)]
    for route in pending:
        yield route
        pending += ((*route, parent) for parent in equation(route[-1]).weights)


def paths_between(equation: Equations, start: str, end: str) -> list[Path] | None:
    """None if they are too many to list."""
    ups, downs = (list(islice(_routes_up(equation, own), _MOST_ROUTES + 1)) for own in (start, end))
    if max(len(ups), len(downs)) > _MOST_ROUTES:
        return None

    def weights(route: tuple[str, ...]) -> tuple[Value, ...]:
        return tuple(equation(child).weights[parent] for child, parent in pairwise(route))

    found = [
        Path(up + down[-2::-1], up[-1], weights(up) + weights(down)[::-1])
        for up in ups
        for down in downs
        if up[-1] == down[-1] and len(set(up) & set(down)) == 1
    ]
    return sorted(found, key=lambda own: len(own.nodes)) if len(found) <= _MOST_PATHS else None


@dataclass(frozen=True)
class Paths(rec.Fact):
    """That none is missing shows in the equation that follows."""

    subject = ("a list of paths",)

    ends: tuple[str, str]
    given: Given
    paths: tuple[Path, ...]

    def shown(self) -> Iterator[rec.Record]:
        start, end = (rec.Names((name,)) for name in self.ends)
        if not self.paths:
            yield rec.remark("No path without a collider joins ", start, " and ", end, ".")
            return
        count = "One path" if len(self.paths) == 1 else f"{len(self.paths)} paths"
        yield rec.remark(f"{count} without a collider, between ", start, " and ", end, ":")
        yield rec.Items(tuple(map(self._line, self.paths)))

    @staticmethod
    def _line(path: Path) -> rec.Text:
        word = "coefficients" if path.weights[1:] else "coefficient"
        weights = rec.separated(map(ex.Constant, path.weights))
        return path.shown(), f", with the {word} ", *weights

    def is_true(self, reference: Reference) -> bool:
        equation = Conditioned.of(reference.engine, self.given).equation

        def is_path(path: Path) -> bool:
            shown = path.shown()
            steps = zip(pairwise(shown.nodes), shown.links, path.weights, strict=True)
            arrows = ((pair if link == "->" else pair[::-1], w) for pair, link, w in steps)
            has_ends = (path.nodes[0], path.nodes[-1]) == self.ends
            is_simple = len(set(path.nodes)) == len(path.nodes)
            return (
                has_ends and is_simple and all(equation(b).weights[a] == w for (a, b), w in arrows)
            )

        return all(map(is_path, self.paths)) and len(set(self.paths)) == len(self.paths)
