"""What is wrong with the result of PC, if anything, and the check of that."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from symbn.asking.shapes.graphs import Graph
from symbn.graph.orientation import Pdag
from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from symbn.model.variable import worlds_of
from symbn.proof.distribution.independences import Holds
from symbn.topics.graphs.faithfulness import Discovery
from symbn.topics.graphs.working.edges import both_ways, drawn, joined_in, line, linked
from symbn.topics.independence.working.judge import Judge, pair_statements
from symbn.topics.independence.working.valves import name
from symbn.working.records import Fact, Names, Record, Text, remark
from symbn.working.reference import Reference

_MOST_PROBLEMS = 5
_FEW_WORLDS = 1024


def problems(found: Discovery) -> list[Text]:
    """A clause for each sign, or the first few, that the model is faithful to no DAG."""
    run, said = found.run, list[Text]()
    for a, middle, b in run.ambiguous:
        ends = name(a), " and ", name(b)
        said.append((name(middle), " is in one set that separates ", *ends, ", and not in another"))
    for one, _ in run.oriented.conflicts:
        said.append(("the edge ", line(*one.arrow), " is asked to point both ways"))
    if found.cycle:
        said.append(("the arrows make the cycle ", drawn(found.cycle, run.oriented.graph.directed)))
    if found.stuck:
        ways = "every way to direct the edges among ", Names(found.stuck)
        said.append((*ways, " makes a cycle or a new immorality"))
    if found.mismatch and found.dag:
        is_claimed = is_separated(found.dag, found.mismatch)
        verdict = ", but it does not hold" if is_claimed else ", yet it holds"
        lead = "the result shows " if is_claimed else "the result does not show "
        said.append((lead, found.mismatch, verdict))
    return said[:_MOST_PROBLEMS]


def independence_test(reference: Reference, is_bare: bool, names: tuple[str, ...]) -> Holds:
    """Decides statements for a check. Those about a few variables share one table."""
    judge = Judge.of(reference)
    if is_bare:
        return judge.separates
    if reference.model.is_continuous:
        return judge.holds
    is_few = worlds_of(map(reference.model.variable, names)) <= _FEW_WORLDS
    return lambda statement: judge.holds(statement, names if is_few else ())


def _fits(dag: Dag, graph: Pdag) -> bool:
    """Whether it has the graph's edges and arrows, and no immorality that the graph lacks."""
    joined = both_ways(graph.skeleton.edges)
    new = set(dag.edges) - graph.directed
    return (
        both_ways(dag.edges) == joined
        and graph.directed <= set(dag.edges)
        and all(a == other or (a, other) in joined for a, b in new for other in dag.parents[b])
    )


def _none_can_be_last(nodes: tuple[str, ...], graph: Pdag) -> bool:
    inside = set(nodes)
    near = linked((e for e in both_ways(graph.skeleton.edges) if inside.issuperset(e)), nodes)
    return all(
        any(
            (node, a) in graph.directed or ((a, node) not in graph.directed and own - near[a] - {a})
            for a in own
        )
        for node, own in near.items()
    )


@dataclass(frozen=True)
class Conclusion(Fact):
    """Whether a DAG fits the result, and has just the model's independences."""

    subject = ("that the result shows just the model's independences",)

    found: Discovery
    is_bare: bool

    def shown(self) -> Iterator[Record]:
        found = self.found
        if found.stuck:
            yield remark(
                "In a DAG, one of ",
                Names(found.stuck),
                " comes last, and its edges to the others point at it. Whichever it is, that "
                "turns an arrow round or makes a new immorality.",
            )
        elif found.dag is not None:
            verdict: Text = (" Its d-separations are just the model's independences.",)
            if found.mismatch is not None:
                verdict = " It differs from the model on ", found.mismatch, "."
            elif not found.is_compared:
                verdict = ()
            edges = Graph(Graph.of(found.dag).edges).text() or ("the graph without edges",)
            yield remark("One DAG that fits the result is ", *edges, ".", *verdict)
        if found.is_faithful is False:
            yield remark(
                "If some DAG had just the model's independences, PC would have found its class. "
                "So the model is faithful to no DAG."
            )

    def is_true(self, reference: Reference) -> bool:
        found, graph = self.found, self.found.run.oriented.graph
        if found.cycle:
            return found.cycle[0] == found.cycle[-1] and graph.directed >= {*pairwise(found.cycle)}
        if found.stuck:
            return _none_can_be_last(found.stuck, graph)
        if found.dag is None:
            return bool(found.run.ambiguous or found.run.oriented.conflicts)
        return _fits(found.dag, graph) and self._is_compared_right(found.dag, reference)

    def _is_compared_right(self, dag: Dag, reference: Reference) -> bool:
        judge, names, model = Judge.of(reference), tuple(dag.parents), reference.model
        holds = independence_test(reference, self.is_bare, names)
        if (odd := self.found.mismatch) is not None:
            return holds(odd) != judge.separates(odd, dag)
        if not self.found.is_compared:
            return True
        if self.is_bare and len(names) == len(model.variables):
            # Two graphs with the same edges and immoralities have the same separations.
            own = model.graph or Dag(dict.fromkeys(names, ()))
            return both_ways(dag.edges) == joined_in(reference) and _immoral(dag) == _immoral(own)
        return all(holds(own) == judge.separates(own, dag) for own in pair_statements(names))


def _immoral(dag: Dag) -> set[tuple[str, str, str]]:
    joined = both_ways(dag.edges)
    pairs = ((a, child, b) for child, own in dag.parents.items() for a in own for b in own if a < b)
    return {(a, child, b) for a, child, b in pairs if (a, b) not in joined}
