"""What symbn gives as a graph works where it takes one."""

import pickle

import pytest

import symbn
from symbn import markov
from symbn.errors import QuestionError

RING = symbn.parse("A -- B -- C -- D -- A\nC -- E")
DAG = symbn.parse("A -> C <- B\nC -> D -> F\nC -> E -> F\nB -> E")


def test_undirected_edges_are_not_read_as_arrows():
    for edges in RING.edges, markov.skeleton(RING), pickle.loads(pickle.dumps(RING.edges)):
        assert symbn.is_perfect_map(RING, edges)
    assert symbn.is_imap(RING, [*RING.edges, *markov.triangulate(RING)])
    moral = markov.undirected_imap(DAG)
    for edges in moral.edges, symbn.moral_graph(DAG):
        assert markov.lost_independences(DAG, edges) == markov.lost_independences(DAG, moral)


def test_the_lines_of_a_class_have_no_direction():
    chain = symbn.parse("A -> C\nB -> C")
    lines = markov.cpdag(symbn.parse("A -> C -> B")).undirected
    assert not symbn.equivalent(chain, lines)
    assert not symbn.equivalent(chain, markov.skeleton(chain))


def test_plain_pairs_are_arrows():
    pairs = [(a, b) for a, b in RING.edges]
    assert pairs == list(RING.edges)
    assert not symbn.is_imap(RING, pairs)


@pytest.mark.parametrize("model", [RING, DAG])
def test_a_graph_of_networkx(model):
    graph = symbn.to_networkx(model)
    assert symbn.equivalent(model, graph)
    graph.remove_edge(*model.edges[0])
    assert not symbn.is_imap(model, graph)


@pytest.mark.parametrize("names", [3, None, 1.5])
def test_what_is_no_name_gets_a_message(names):
    with pytest.raises(QuestionError, match="expected the name of a variable"):
        markov.parents(DAG, names)
