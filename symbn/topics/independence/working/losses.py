"""What a graph cannot show of the independences of a model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symbn.graph.separation import AnyGraph, nodes_of
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.topics.independence.working.judge import Judge, either_graph_of, pair_statements
from symbn.topics.independence.working.maps import claims_of
from symbn.working.records import Fact, Record, remark
from symbn.working.reference import Reference


@dataclass(frozen=True)
class Losses(Fact):
    """Separations of the model's graph that the `imap` lacks. If none is listed, it lacks none."""

    subject = ("what is lost",)

    imap: AnyGraph
    lost: tuple[Statement, ...]

    def shown(self) -> Iterator[Record]:
        if not self.lost:
            yield remark("It shows every separation of the model's graph.")
            return
        yield remark(
            "The model's graph has separations that this one lacks. Those independences are "
            "lost: they still hold, but can no longer be read off."
        )

    def is_true(self, reference: Reference) -> bool:
        own, separates = either_graph_of(reference), Judge.of(reference).separates
        if self.lost:
            return all(separates(s) and not separates(s, self.imap) for s in self.lost)
        if isinstance(own, Dag):
            return all(separates(claim, self.imap) for claim in claims_of(own))
        pairs = ((a, b) for a in own.nodes for b in own.nodes if a < b and not own.joins(a, b))
        return all(separates(Statement((a,), (b,), own.neighbours[a]), self.imap) for a, b in pairs)


@dataclass(frozen=True)
class Unshown(Fact):
    """The statements about two variables that the model has, and that `graph` does not show."""

    subject = ("the list of statements",)

    graph: AnyGraph
    lost: tuple[Statement, ...]
    is_bare: bool

    def shown(self) -> Iterator[Record]:
        source = "the model's graph shows" if self.is_bare else "hold in the distribution"
        yield remark(
            "The statements about two single variables determine all the others. Of those that "
            f"{source}, keep each for which the other graph has an open path."
        )

    def is_true(self, reference: Reference) -> bool:
        judge, names = Judge.of(reference), list(nodes_of(self.graph))
        hidden = (s for s in pair_statements(names) if not judge.separates(s, self.graph))
        found = (
            s for s in hidden if (judge.separates(s) if self.is_bare else judge.holds(s, names))
        )
        return Counter(self.lost) == Counter(found)
