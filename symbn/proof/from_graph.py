"""The proof of a d-separation from a graph's Markov statements, built without any search.

Take a variable V of the statement that has no descendant in it. If V is in the condition, it can
be moved to one of the sides, and the sets stay separated. If V is on a side, its parents can take
its place. That ends at a statement which one Markov statement gives. The proof runs the other
way: each V's Markov statement, narrowed, puts V back by contraction.
"""

from collections.abc import Mapping

from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from symbn.proof.ledger import Ledger
from symbn.proof.triples import Triple, Universe, places, union


def derive_separation(
    dag: Dag, markov: Mapping[int, Triple], goal: Triple, universe: Universe, ledger: Ledger
) -> None:
    """`markov` has each variable's statement, by its bit. The goal must be d-separated."""
    above: dict[int, int] = {}
    for node in dag.order:
        parents = [universe.bits[parent] for parent in dag.parents[node]]
        above[universe.bits[node]] = union(bit | above[bit] for bit in parents)
    removed: list[tuple[int, Triple, Triple]] = []
    wanted = goal
    while not (known := _markov_source(markov, wanted)):
        sinks = wanted.span & ~union(above[1 << place] for place in places(wanted.span))
        # Staying on one side saves steps of symmetry.
        sinks = sinks & wanted.right or sinks & wanted.given or sinks
        bit = sinks & -sinks
        sided = wanted if bit & wanted.right else wanted.mirrored
        if bit & wanted.given:
            sided = Triple(wanted.left, wanted.right | bit, wanted.given & ~bit)
            if not is_separated(dag, universe.statement(sided)):
                sided = Triple(wanted.right, wanted.left | bit, sided.given)
        removed.append((bit, wanted, sided))
        right = (sided.right | markov[bit].given) & ~(bit | sided.given)
        wanted = Triple(sided.left, right, sided.given)
        if not right:
            break
    proved = ledger.narrow(known, wanted) if known else wanted
    for bit, wanted, sided in reversed(removed):
        if not proved.left & sided.left:
            proved = ledger.narrow(proved, proved.mirrored)
        added = ledger.narrow(markov[bit], Triple(proved.left, bit, proved.right | proved.given))
        joined = Triple(proved.left, proved.right | bit, proved.given)
        proved = ledger.add(joined, "contraction", proved, added) if proved.right else added
        if bit & wanted.given:
            proved = ledger.narrow(proved, Triple(proved.left, proved.right & ~bit, wanted.given))
    ledger.narrow(proved, goal)


def _markov_source(markov: Mapping[int, Triple], wanted: Triple) -> Triple | None:
    candidates = (markov.get(side) for side in (wanted.left, wanted.right))
    return next((known for known in candidates if known and known.gives(wanted)), None)
