import networkx as nx

from symbn.graph.paths import frontier, open_path, paths_between
from symbn.model.dag import Dag
from symbn.model.statement import Statement
from tests.graphs import dag_of, digraph, random_cases, separated_by_networkx


def test_paths_are_those_of_networkx_and_decide_separation():
    for dag, statement in random_cases(1500):
        ends = {*statement.left, *statement.right}
        skeleton = digraph(dag).to_undirected()
        expected = [
            tuple(path)
            for source in statement.left
            for path in nx.all_simple_paths(skeleton, source, statement.right)
            if ends.isdisjoint(path[1:-1])
        ]
        paths = paths_between(dag, statement, most=10_000)
        assert sorted(trail.nodes for trail in paths.trails) == sorted(expected)
        assert paths.is_separated == separated_by_networkx(dag, statement)
        assert all(set(trail.edges) <= set(dag.edges) for trail in paths.trails)


def test_the_open_path_is_a_shortest_and_the_frontier_blocks_the_closed():
    for dag, statement in random_cases(1500):
        trails = paths_between(dag, statement, most=10_000).trails
        opened = [trail for trail in trails if trail.is_open]
        found = open_path(dag, statement)
        if opened:
            assert found in opened and len(found.nodes) == len(opened[0].nodes)
        else:
            assert found is None
            stops = {valve.node for valve in frontier(dag, statement.left, statement.given)}
            for trail in trails:
                assert next(valve.node for valve in trail.valves if not valve.is_open) in stops


def test_a_valve_says_why():
    burglary = dag_of("ER EA BA AC")
    (trail,) = paths_between(burglary, Statement(("R",), ("B",), ("E", "C"))).trails
    assert [(v.node, v.kind, v.is_open, v.observed) for v in trail.valves] == [
        ("E", "divergent", False, "E"),
        ("A", "convergent", True, "C"),
    ]


def test_too_many_paths_give_one_open_path_or_the_frontier():
    layers = [[f"{side}{depth}" for side in "ab"] for depth in range(500)]
    dag = Dag({n: layers[i - 1] if i else [] for i, layer in enumerate(layers) for n in layer})
    opened = paths_between(dag, Statement(("a0",), ("a499",)))
    assert not opened.is_complete and [len(trail.nodes) for trail in opened.trails] == [500]
    closed = paths_between(dag, Statement(("a0",), ("a499",), ("a9", "b9")))
    assert closed.is_separated and {valve.node for valve in closed.frontier} == {"a9", "b9"}


def test_a_dense_dead_end_costs_nothing():
    clique = [f"k{number}" for number in range(40)]
    parents = {"X": [], "M": ["X"], "Y": ["M"]} | {
        k: ["M", *clique[:i]] for i, k in enumerate(clique)
    }
    paths = paths_between(Dag(parents), Statement(("X",), ("Y",)))
    assert paths.is_complete and [trail.nodes for trail in paths.trails] == [("X", "M", "Y")]
