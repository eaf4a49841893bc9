"""The prover: how much it settles, and how fast. `python -m benchmarks proofs` takes minutes."""

import json
import random
import time
from collections import Counter
from itertools import permutations

import symbn
from benchmarks.harness import duration, seconds, shared, table
from symbn.graph.separation import reachable
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from symbn.proof import entropies
from symbn.proof.closure import Closure
from symbn.proof.deciding import Open, Proved, decide
from symbn.proof.premises import Premises
from symbn.proof.triples import Triple, Universe, places, union

FOUR = Universe("ABCD")
ELEMENTS = list(entropies.elementary_triples(4))
Structure = frozenset[Triple]


def _renamed(triple: Triple, order: tuple[int, ...]) -> Triple:
    left, right, given = (union(1 << order[place] for place in places(mask)) for mask in triple)
    return Triple(min(left, right), max(left, right), given)


RENAMINGS = [{e: _renamed(e, order) for e in ELEMENTS} for order in permutations(range(4))]


def _closed(statements: Structure, positive: bool = False) -> Structure:
    return frozenset(filter(Closure(statements, positive).source, ELEMENTS))


def semigraphoids() -> dict[Structure, int]:
    """One structure of each kind, with the number of its renamings."""
    kinds: dict[Structure, int] = {}
    seen: set[Structure] = set()
    pending: list[Structure] = [frozenset()]
    while pending:
        if (structure := pending.pop()) not in seen:
            images = {frozenset(map(renaming.get, structure)) for renaming in RENAMINGS}
            seen |= images
            kinds[structure] = len(images)
            pending += (_closed(structure | {e}) for e in ELEMENTS if e not in structure)
    return kinds


def four_variables() -> None:
    """Any premises have the consequences of their closure, so this covers every implication."""
    kinds, counts, verdicts = semigraphoids(), Counter(), Counter()
    for structure, size in kinds.items():
        premises = Premises(map(FOUR.statement, structure))
        goals = [FOUR.statement(element) for element in ELEMENTS if element not in structure]
        found = [decide(premises, goal, False, 10) for goal in goals]
        methods = {result.theorem.method for result in found if isinstance(result, Proved)}
        verdicts.update(type(result).__name__ for result in found)
        counts["semigraphoids"] += size
        counts["graphoids"] += size * (_closed(structure, positive=True) == structure)
        counts["closed under Shannon"] += size * ("shannon" not in methods)
        counts["of a distribution"] += size * (not methods)
    rows = [
        (name, f"{count:,}", f"{published:,}")
        for (name, count), published in zip(
            counts.items(), (26424, 6482, 22108, 18478), strict=True
        )
    ]
    table("Structures on four variables", ("kind", "counted", "published"), rows)
    print(f"  {verdicts.total():,} implications, {verdicts[Open.__name__]} of them unknown\n")


def five_variables() -> None:
    rays = json.loads((shared() / "five_variable_rays.json").read_text(encoding="utf-8"))
    outcomes, times = Counter(), []
    for ray in rays:
        start = time.process_time()
        outcomes[ray["known"], symbn.prove(ray["goal"], ray["premises"]).verdict] += 1
        times.append(time.process_time() - start)
    rows = [(*pair, count) for pair, count in sorted(outcomes.items())]
    table("Hard implications on five variables", ("known as", "symbn says", "count"), rows)
    print(f"  median {duration(sorted(times)[len(times) // 2])}, longest {duration(max(times))}\n")


def _separations(dag: Dag, count: int) -> list[Statement]:
    """A few variables against all that a random set separates from them."""
    rng, found = random.Random(0), []
    while len(found) < count:
        names = rng.sample(dag.order, rng.randint(3, 12))
        left, given = names[: rng.randint(1, 2)], names[2:]
        near = reachable(dag, left, given).union(given)
        if right := [name for name in dag.order if name not in near]:
            found.append(Statement(tuple(left), tuple(right), tuple(given)))
    return found


def times() -> None:
    mixing = "X, W _|_ Y | Z", ["X _|_ Y, W | Z", "Y _|_ W | Z"]
    rows = [("a textbook exercise (mixing)", duration(seconds(lambda: symbn.prove(*mixing))))]
    alarm = symbn.load(next((shared() / "networks").glob("alarm.*")))
    taken = sorted(
        seconds(lambda goal=goal: symbn.prove(goal, model=alarm).proof, repeats=1)
        for goal in _separations(alarm.dag, 200)
    )
    rows.append(("a d-separation of alarm, median of 200", duration(taken[100])))
    rows.append(("the slowest of those", duration(taken[-1])))
    table("Proofs", ("task", "time"), rows)


def closure_of_a_chain() -> None:
    from pgmpy.independencies import Independencies

    names = "ABCDEF"
    chain = [Statement((names[n],), tuple(names[: n - 1]), (names[n - 1],)) for n in range(2, 6)]
    triples = list(map(Universe(names).triple, chain))
    ours = seconds(lambda: Closure(triples).statements())
    peer = Independencies(*([list(s.left), list(s.right), list(s.given)] for s in chain))
    theirs = seconds(peer.closure, repeats=1)
    row = (
        len(Closure(triples).statements()),
        duration(ours),
        duration(theirs),
        f"{theirs / ours:,.0f}",
    )
    table("The closure of a chain of six", ("statements", "symbn", "pgmpy", "times faster"), [row])


def run() -> None:
    times()
    closure_of_a_chain()
    five_variables()
    four_variables()
