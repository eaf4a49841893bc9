"""That a list of back doors, front doors or instruments is complete, by trying every set."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from symbn.errors import TooLarge
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.topics.causal.working.conditions import Members, cut, dag_of
from symbn.working import records as rec
from symbn.working.reference import Reference, separates_in_moral_graph

_MOST_CANDIDATES = 11


def _subsets(model: Model, banned: set[str], within: set[str]) -> list[Members]:
    """Of the observed variables, the smaller first."""
    allowed = within.difference(banned, model.roles.hidden)
    names = [own.name for own in model.variables if own.name in allowed]
    if len(names) > _MOST_CANDIDATES:
        raise TooLarge("these are too many sets to try.")
    return [own for size in range(len(names) + 1) for own in combinations(names, size)]


@dataclass(frozen=True)
class AllDoors(rec.Fact):
    subject = ("that no minimal set is missing",)

    door: Literal["back", "front"]
    x: Members
    y: Members
    sets: tuple[Members, ...]

    def shown(self) -> Iterator[rec.Record]:
        criterion = f"meets the {self.door}-door criterion"
        if not self.sets:
            yield rec.remark(f"No set of observed variables {criterion}.")
        elif self.sets != ((),):
            these = "one of these" if self.sets[1:] else "this one"
            yield rec.remark(f"Every set that {criterion} holds {these}, and none is smaller.")

    def is_true(self, reference: Reference) -> bool:
        dag, x, y = dag_of(reference.model), self.x, self.y
        back_doors = cut(dag, out_of=x)

        def meets(names: Members) -> bool:
            if self.door == "back":
                return separates_in_moral_graph(back_doors, Statement(x, y, names))
            onward = cut(dag, out_of=names)
            return onward.with_descendants(x).isdisjoint(y) and (
                not names
                or (
                    separates_in_moral_graph(back_doors, Statement(x, names))
                    and separates_in_moral_graph(onward, Statement(names, y, x))
                )
            )

        banned = {*y, *(dag.with_descendants(x) if self.door == "back" else x)}
        minimal: list[frozenset[str]] = []
        for names in _subsets(reference.model, banned, dag.with_ancestors(x + y)):
            if not any(own.issubset(names) for own in minimal) and meets(names):
                minimal.append(frozenset(names))
        return sorted(map(sorted, minimal)) == sorted(map(sorted, self.sets))


@dataclass(frozen=True)
class AllInstruments(rec.Fact):
    subject = ("that no instrument is missing",)

    x: Members
    y: Members
    names: Members

    def shown(self) -> Iterator[rec.Record]:
        which = "No other observed variable" if self.names else "No observed variable"
        yield rec.remark(f"{which} is an instrument, whatever is given.")

    def is_true(self, reference: Reference) -> bool:
        dag = dag_of(reference.model)
        without = cut(dag, self.x)
        sets = _subsets(reference.model, dag.with_descendants(self.x + self.y), set(dag.parents))
        found: set[str] = set()
        for names, name in ((own, name) for own in sets for name in own):
            given = tuple(own for own in names if own != name)
            is_new = name not in found
            if is_new and separates_in_moral_graph(without, Statement((name,), self.y, given)):
                is_apart = separates_in_moral_graph(dag, Statement((name,), self.x, given))
                found |= set() if is_apart else {name}
        return found == set(self.names)
