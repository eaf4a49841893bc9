import random
from itertools import combinations, permutations

import numpy as np
import pytest

from symbn.model.statement import Statement
from symbn.proof.closure import Closure
from symbn.proof.deciding import Open, Proved, Refuted, decide
from symbn.proof.kernel.cited import RULES
from symbn.proof.kernel.derivations import support
from symbn.proof.premises import Premises
from symbn.proof.triples import Universe
from tests.graphs import dag_of, elementary, random_cases, separated_by_networkx
from tests.structures import ALL_STATEMENTS, implies, key, table_structures

ELEMENTS = elementary("ABCD")


@pytest.mark.parametrize(("positive", "count"), [(False, 22), (True, 18)])
def test_the_structures_on_three_variables(positive, count):
    elements = list(map(Universe("ABC").triple, elementary("ABC")))
    choices = (chosen for size in range(7) for chosen in combinations(elements, size))
    assert len({frozenset(Closure(chosen, positive).statements()) for chosen in choices}) == count


def intersections_of_tables():
    """Each as a bit for each elementary statement."""
    found = {2 ** len(ELEMENTS) - 1}
    for structure in table_structures():
        bits = sum(1 << n for n, element in enumerate(ELEMENTS) if key(element) in structure)
        found |= {bits & other for other in found}
    return found


def test_the_tables_realise_the_published_number_of_structures():
    assert len(intersections_of_tables()) == 18_478


def test_the_closures_on_four_variables_are_the_published_numbers():
    """A set is closed if it holds the closure of each two of its statements."""
    elements = list(map(Universe("ABCD").triple, ELEMENTS))
    for positive, count in (False, 26_424), (True, 6_482):
        sets = np.array([0])
        rules = []
        for pair in combinations(range(len(elements)), 2):
            closure = Closure([elements[n] for n in pair], positive)
            rules += ((*pair, n) for n, own in enumerate(elements) if closure.source(own))
        for last in range(len(elements)):
            sets = np.concatenate([sets, sets | 1 << last])
            for a, b, c in (
                rule for rule in rules if max(rule) == last and rule[2] not in rule[:2]
            ):
                sets = sets[sets >> a & sets >> b & ~sets >> c & 1 == 0]
        assert len(sets) == count


def test_four_variables_are_always_settled_and_rightly():
    rng, methods = random.Random(4), set()
    for _ in range(150):
        premises = rng.sample(ELEMENTS if rng.random() < 0.8 else ALL_STATEMENTS, rng.randint(2, 7))
        true = [s for s in ALL_STATEMENTS if implies(premises, s)]
        for goal in rng.choice(true), rng.choice(ALL_STATEMENTS):
            found = decide(Premises(premises), goal, False, 60)
            assert isinstance(found, Proved if goal in true else Refuted)
            if goal in true:
                methods.add(found.theorem.method)
                assert support(found.lines, len(found.lines) - 1) == list(range(len(found.lines)))
    assert methods >= {"graphoid", "cited"}


@pytest.mark.parametrize("name", RULES)
def test_no_cited_rule_follows_from_shannon(name):
    names = dict(zip("ABCD", list(permutations("ABCD"))[int(name[1:])], strict=True))
    *premises, goal = (
        Statement(*(tuple(map(names.get, letters)) for letters in own)) for own in RULES[name]
    )
    assert decide(Premises(premises), goal, False, 60).theorem.method == "cited"


@pytest.mark.parametrize("positive", [False, True])
def test_a_graph_proves_just_its_separations(positive):
    verdicts = set()
    for dag, goal in random_cases(200, sizes=(4, 6, 8, 11)):
        found = decide(Premises(graph=dag), goal, positive, 60)
        assert isinstance(found, Proved if separated_by_networkx(dag, goal) else Refuted)
        assert isinstance(found, Refuted) or not found.theorem.needs_positivity
        verdicts.add(type(found))
    assert verdicts == {Proved, Refuted}


def test_the_closure_of_a_chain_is_its_separations():
    dag, universe = dag_of("AB BC CD DE EF"), Universe("ABCDEF")
    closure = Closure(map(universe.triple, Premises(graph=dag).markov)).statements()
    assert len(closure) == 335 - 76
    assert all(separated_by_networkx(dag, universe.statement(triple)) for triple in closure)


def test_running_out_of_time_is_no_verdict():
    *premises, goal = (Statement(*map(tuple, pattern)) for pattern in RULES["I1"])
    assert decide(Premises(premises), goal, False, 0) == Open()
