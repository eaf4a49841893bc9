"""Proofs of a separation from an undirected graph's statements, built without any search.

The local statements give a separation by contraction if what is given holds all the neighbours of
one side. Any other takes intersection, as does each that is not itself a pairwise statement. In
those cases `countermodels.copies` has the table that shows it.
"""

from collections.abc import Iterable

from symbn.graph.markov import markov_statement
from symbn.model.statement import Statement
from symbn.model.undirected import UndirectedGraph
from symbn.proof.ledger import Ledger
from symbn.proof.triples import Triple, Universe, places


def widened(graph: UndirectedGraph, separation: Statement) -> Statement:
    """A separation with the same condition, whose sides hold all the other nodes."""
    left = graph.reachable(separation.left, separation.given)
    right = set(graph.nodes).difference(left, separation.given)
    return Statement(graph.in_order(left), graph.in_order(right), separation.given)


def enclosed_side(graph: UndirectedGraph, separation: Statement) -> tuple[str, ...] | None:
    """A side all of whose neighbours are given."""
    given, sides = set(separation.given), sorted((separation.left, separation.right), key=len)
    enclosed = (s for s in sides if all(given.issuperset(graph.neighbours[node]) for node in s))
    return next(enclosed, None)


def _bits(mask: int) -> Iterable[int]:
    return (1 << place for place in places(mask))


def _local(graph: UndirectedGraph, bit: int, universe: Universe) -> Triple:
    statement = markov_statement(graph, *universe.named(bit))
    assert statement is not None
    return universe.triple(statement)


def derive_by_contraction(
    graph: UndirectedGraph, side: Iterable[str], goal: Triple, universe: Universe, ledger: Ledger
) -> None:
    """From the local statements of an enclosed `side`, one node after another."""
    own = universe.mask(side)
    proved = Triple((goal.left | goal.right) & ~own, 0, goal.given)
    for bit in _bits(own):
        wanted = Triple(proved.left, bit, proved.right | goal.given)
        added = ledger.narrow(_local(graph, bit, universe), wanted)
        joined = Triple(proved.left, proved.right | bit, goal.given)
        proved = ledger.add(joined, "contraction", proved, added) if proved.right else added
    ledger.narrow(proved, goal)


def _intersected(parts: Iterable[Triple], ledger: Ledger) -> Triple:
    """One statement from several with the same left side, each of which names all variables."""
    proved, *others = parts
    for other in others:
        joined = Triple(proved.left, proved.right | other.right, proved.given & other.given)
        proved = ledger.add(joined, "intersection", proved, other)
    return proved


def derive_by_intersection(
    graph: UndirectedGraph, is_pairwise: bool, goal: Triple, universe: Universe, ledger: Ledger
) -> None:
    """From the pairwise statements, or else from the local ones."""
    cut = universe.triple(widened(graph, universe.statement(goal)))
    few, many = sorted((cut.left, cut.right), key=int.bit_count)

    def pairwise(a: int, b: int) -> Triple:
        rest = cut.span & ~(a | b)
        return ledger.narrow(Triple(min(a, b), max(a, b), rest), Triple(a, b, rest))

    def against_many(bit: int) -> Triple:
        if is_pairwise:
            return _intersected((pairwise(bit, other) for other in _bits(many)), ledger)
        wanted = Triple(bit, many, cut.span & ~(bit | many))
        return ledger.narrow(_local(graph, bit, universe), wanted)

    singles = map(against_many, _bits(few))
    ledger.narrow(_intersected((ledger.narrow(s, s.mirrored) for s in singles), ledger), goal)
