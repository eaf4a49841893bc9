"""CPDAGs, classes and PC, against all the DAGs on a few nodes."""

import random
from collections import defaultdict
from functools import cache, partial
from itertools import permutations

import networkx as nx
import pytest

from symbn.graph import enumeration
from symbn.graph.equivalence import v_structures
from symbn.graph.orientation import Pdag, extension, orient, skeleton_of
from symbn.graph.paths import find_loop
from symbn.graph.pc import pc
from symbn.graph.separation import is_separated
from symbn.model.dag import Dag
from tests.graphs import all_dags, dag_of, digraph, elementary, random_dag, separated_by_networkx


@cache
def classes():
    """The DAGs on four nodes, by their d-separations as networkx finds them."""
    found = defaultdict(list)
    for dag in all_dags("ABCD"):
        found[tuple(separated_by_networkx(dag, s) for s in elementary("ABCD"))].append(dag)
    return list(found.values())


def cpdag(dag):
    return orient(skeleton_of(dag), v_structures(dag)).graph


def shared_arrows(dags):
    return set.intersection(*(set(dag.edges) for dag in dags))


@pytest.mark.parametrize(("nodes", "count"), [("A", 1), ("ABC", 25), ("ABCD", 543)])
def test_the_dags_are_as_many_as_robinson_counted(nodes, count):
    found = list(enumeration.all_dags(nodes))
    assert len(found) == len(set(found)) == count


def test_a_cpdag_has_the_arrows_that_its_class_shares():
    assert len(classes()) == 185
    for members in classes():
        for dag in members:
            assert cpdag(dag).directed == shared_arrows(members)
        listed = list(enumeration.class_members(members[-1]))
        assert len(listed) == len(members) and set(listed) == set(members)
        assert extension(cpdag(members[0])) in members


def test_meeks_rules_and_covered_arrows_agree_on_larger_graphs():
    rng = random.Random(0)
    for dag in (random_dag(rng, 7) for _ in range(150)):
        assert cpdag(dag).directed == shared_arrows(enumeration.class_members(dag))


def test_pc_finds_the_cpdag():
    rng = random.Random(1)
    for dag in [own[0] for own in classes()] + [random_dag(rng, 7) for _ in range(30)]:
        assert pc(list(dag.parents), partial(is_separated, dag)).oriented.graph == cpdag(dag)


def test_pc_directs_all_four_arrows_in_every_order_of_the_columns():
    dag = dag_of("AC BC CD DE")
    for order in permutations("ABCDE"):
        assert pc(order, partial(is_separated, dag)).oriented.graph.directed == set(dag.edges)


def test_the_order_plays_no_part_whatever_the_independences_are():
    rng = random.Random(2)
    for _ in range(150):
        holding = {own.key for own in elementary("ABCDE") if rng.random() < 0.12}
        orders = (rng.sample("ABCDE", 5) for _ in range(4))
        runs = [pc(order, lambda s, own=holding: s.key in own, every_set=True) for order in orders]
        assert len({run.oriented.graph for run in runs}) == 1


def test_an_extension_is_found_whenever_there_is_one():
    rng, dags = random.Random(3), list(all_dags("ABCD"))
    for dag in rng.sample(dags, 120):
        graph = Pdag(skeleton_of(dag), frozenset(e for e in dag.edges if rng.random() < 0.4))
        fitting = [
            own
            for own in dags
            if graph.directed <= set(own.edges)
            and skeleton_of(own) == graph.skeleton
            and all({(a, c), (b, c)} <= graph.directed for a, c, b in v_structures(own))
        ]
        found = extension(graph)
        assert found in fitting if fitting else not isinstance(found, Dag)


def test_a_loop_is_found_in_all_but_a_forest():
    rng = random.Random(4)
    for dag in (random_dag(rng, 6) for _ in range(200)):
        plain, loop = digraph(dag).to_undirected(), find_loop(skeleton_of(dag))
        assert (loop is None) == nx.is_forest(plain)
        assert loop is None or (nx.is_simple_path(plain, loop[1:]) and nx.is_path(plain, loop))
