import random
from itertools import combinations

import networkx as nx
import pytest

from symbn.errors import QuestionError
from symbn.graph import markov, separators
from symbn.graph.equivalence import difference, with_arc_reversed
from symbn.graph.markov import only_in
from symbn.graph.separation import is_separated
from symbn.model.statement import Statement
from tests.graphs import (
    all_dags,
    dag_of,
    digraph,
    elementary,
    random_cases,
    separated_by_networkx,
    subsets,
)


def separations(dag):
    return frozenset(s for s in elementary(sorted(dag.parents)) if is_separated(dag, s))


@pytest.mark.parametrize(("nodes", "dags", "classes"), [("ABC", 25, 11), ("ABCD", 543, 185)])
def test_equivalence_classes_are_those_of_the_separations(nodes, dags, classes):
    graphs = list(all_dags(nodes))
    found = {}
    for dag in graphs:
        first = next((other for other in found if difference(dag, other) is None), dag)
        assert found.setdefault(first, separations(first)) == separations(dag)
    assert (len(graphs), len(found), len(set(found.values()))) == (dags, classes, classes)


@pytest.mark.slow
def test_five_variables_have_8782_classes():
    by_skeleton, count = {}, 0
    for dag in all_dags("ABCDE"):
        count += 1
        classes = by_skeleton.setdefault(frozenset(map(frozenset, dag.edges)), [])
        if all(difference(dag, other) for other in classes):
            classes.append(dag)
    assert (count, sum(map(len, by_skeleton.values()))) == (29_281, 8_782)


def test_only_in_finds_a_separation_exactly_if_there_is_one():
    rng, graphs = random.Random(1), list(all_dags("ABCD"))
    for _ in range(500):
        first, second = rng.sample(graphs, 2)
        found = only_in(first, second)
        assert (found is None) == (separations(first) <= separations(second))
        assert found is None or (is_separated(first, found) and not is_separated(second, found))


def test_separators_against_all_subsets():
    for dag, statement in random_cases(600, sizes=(4, 6, 7, 8, 9)):
        sides = Statement(statement.left, statement.right)
        others = [n for n in dag.parents if n not in sides.left + sides.right]
        sets = list(map(frozenset, subsets(others)))
        working = [s for s in sets if is_separated(dag, Statement(sides.left, sides.right, (*s,)))]
        minimal = [s for s in working if not any(other < s for other in working)]
        found = list(separators.minimal_separators(dag, sides))
        assert sorted(map(sorted, found)) == sorted(map(sorted, minimal))
        assert [s for s in sets if separators.is_minimal_separator(dag, sides, s)] == minimal
        smallest = separators.smallest_separator(dag, sides)
        assert smallest in [s for s in working if len(s) == len(working[0])] or (
            smallest is None and not working
        )


def test_blankets_markov_statements_and_moral_graph_against_networkx():
    for dag, statement in random_cases(200):
        moral = nx.moral_graph(digraph(dag))
        edges = *dag.edges, *markov.marriages(dag, dag.parents)
        assert sorted(map(sorted, edges)) == sorted(map(sorted, moral.edges))
        assert markov.blanket(dag, statement.left) == nx.node_boundary(moral, statement.left)
        for node in dag.parents:
            others = set(dag.parents) - nx.descendants(digraph(dag), node) - {node}
            own = markov.markov_statement(dag, node)
            assert set(own.right + own.given if own else dag.parents[node]) == others
            assert own is None or separated_by_networkx(dag, own)


def test_the_ball_touches_the_given_nodes_that_matter():
    for dag, statement in random_cases(1000):
        given = statement.given + statement.right
        assert markov.touched(dag, statement.left, given) == {
            node
            for node in given
            if not is_separated(dag, Statement(statement.left, (node,), (*set(given) - {node},)))
        }


def test_elementary_statements_are_all_there():
    assert sorted(map(str, markov.elementary_statements("ABCD"))) == sorted(
        map(str, elementary("ABCD"))
    )


def test_a_reversed_arc_adds_no_separation():
    for dag in all_dags("ABCD"):
        for a, b in dag.edges:
            if len(list(nx.all_simple_paths(digraph(dag), a, b))) > 1:
                with pytest.raises(QuestionError, match="cycle"):
                    with_arc_reversed(dag, a, b)
            else:
                turned = with_arc_reversed(dag, a, b)
                assert (b, a) in turned.edges and only_in(turned, dag) is None


def test_many_separators_come_one_at_a_time():
    dag = dag_of("XA AB BY XC CD DY XE EF FY")
    found = set(separators.minimal_separators(dag, Statement(("X",), ("Y",))))
    assert len(found) == 8 and all(len(a ^ b) for a, b in combinations(found, 2))
