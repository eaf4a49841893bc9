"""The working for the relatives of a node: the links that lead to each."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbn.asking.shapes.paths import arrows_of
from symbn.graph.orientation import Edge
from symbn.topics.graphs.working.edges import arrows_in, drawn, joined_in, nodes_in
from symbn.working.records import Fact, Items, Names, Path, Record, Text, remark, separated
from symbn.working.reference import Reference

Relation: TypeAlias = Literal["parents", "children", "neighbours"]

_DEFINITIONS = {
    ("parents", False): ("A parent has an arrow into ", ""),
    ("children", False): ("A child has an arrow from ", ""),
    ("neighbours", False): ("A neighbour shares an edge with ", ""),
    ("parents", True): ("An ancestor has a directed path to ", ". Follow the arrows backwards"),
    ("children", True): ("A descendant has a directed path from ", ". Follow the arrows"),
}


@dataclass(frozen=True)
class Generations(Fact):
    """All that one link leads to from the `names` or, if `is_repeated`, any number of links."""

    names: tuple[str, ...]
    relation: Relation
    is_repeated: bool
    generations: tuple[tuple[Path, ...], ...]
    """Each link starts at a node of the generation before, and ends at a new one."""
    found: tuple[str, ...]

    @staticmethod
    def of(
        names: tuple[str, ...],
        relation: Relation,
        is_repeated: bool,
        steps: Sequence[Sequence[Edge]],
        arrows: Container[Edge],
        found: tuple[str, ...],
    ) -> "Generations":
        generations = tuple(tuple(drawn(step, arrows) for step in own) for own in steps)
        return Generations(names, relation, is_repeated, generations, found)

    def shown(self) -> Iterator[Record]:
        before, after = _DEFINITIONS[self.relation, self.is_repeated]
        subject = separated((Names((name,)) for name in self.names), " or ")
        if not self.generations:
            yield remark(before, *subject, f". There is none{self._outside}.")
        elif not self.is_repeated:
            lead = f". For those{self._outside}: " if self._outside else ": "
            yield remark(before, *subject, lead, *separated(self.generations[0]), ".")
        else:
            yield remark(before, *subject, after, ":")
            yield Items(tuple(map(self._item, range(len(self.generations)))))
            yield remark(f"These have no further {self.relation}{self._outside}.")

    @property
    def _outside(self) -> str:
        """One of several variables may be a relative of another, and is not counted."""
        return " outside the set" if len(self.names) > 1 else ""

    def _item(self, place: int) -> Text:
        links = self.generations[place]
        new = Names(tuple(dict.fromkeys(link.nodes[1] for link in links)), is_set=True)
        whom = self.relation + self._outside
        lead = f"their {whom} add " if place else f"the {whom} are "
        return lead, new, ", by ", *separated(links)

    def is_true(self, reference: Reference) -> bool:
        arrows = arrows_in(reference)
        allowed = {
            "parents": {(b, a) for a, b in arrows},
            "children": arrows,
            "neighbours": joined_in(reference),
        }[self.relation]
        latest, reached = set(self.names), set(self.names)
        for links in self.generations:
            for link in links:
                if link.nodes not in allowed or not arrows.issuperset(arrows_of(link)):
                    return False
            ends = {link.nodes[1] for link in links}
            if ends & reached or not latest.issuperset(link.nodes[0] for link in links):
                return False
            latest = ends
            reached |= ends
        sources = reached if self.is_repeated else set(self.names)
        beyond = {b for a, b in allowed if a in sources}.difference(self.names)
        return beyond == reached.difference(self.names) == set(self.found)


@dataclass(frozen=True)
class TheRest(Fact):
    """The nodes that are neither asked about nor among their `descendants`."""

    descendants: Generations
    found: tuple[str, ...]

    def shown(self) -> Iterator[Record]:
        yield self.descendants
        names, rest = Names(self.descendants.names), "The non-descendants are all the others"
        if len(self.descendants.names) == 1:
            yield remark(rest, ", the parents among them. ", names, " is not counted.")
        else:
            # A parent of one may descend from another.
            yield remark(rest, ". ", names, " are not counted.")

    def is_true(self, reference: Reference) -> bool:
        below = self.descendants
        listed = sorted([*below.names, *below.found, *self.found])
        is_below = below.relation == "children" and below.is_repeated
        return is_below and listed == sorted(nodes_in(reference))
