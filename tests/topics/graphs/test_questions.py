"""The answers and their working, against networkx, brute force and course problems."""

import random
from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import pytest

import symbn
from symbn.asking.topics import read_question
from symbn.errors import QuestionError, SymbnError, TooLarge
from symbn.graph.pc import pc
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.model.constructors import bare_graph
from symbn.model.statement import Statement
from symbn.topics.graphs import functions as graphs
from symbn.topics.graphs.faithfulness import judged
from symbn.topics.graphs.working.faithfulness import problems
from symbn.topics.graphs.working.pc import pc_steps
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Fact
from symbn.working.reference import Reference
from symbn.working.replay import replay
from tests.graphs import all_dags, digraph, elementary, random_dag, separated_by_networkx

PRIMER = "X -> W -> Y -> T\nX -> Y -> Z -> T\nW -> Z"
KITE = "A -> B\nA -> C\nA -> D\nC -> B\nD -> B"
RING = "A -- B -- C -- D -- A"
XOR = "P(A) = 1/2\nP(B) = 1/2\nC := A xor B"
HIDDEN_CAUSE = "A -> B <- H -> C <- D"
SIX = "A, B, C, D, E, F: 0, 1"


def answered(model, question):
    """Its JSON, once its working has passed every check."""
    found = symbn.ask(symbn.parse(model) if isinstance(model, str) else model, question)
    assert "not checked" not in found.render(steps=True)
    return found.as_dict()


@pytest.mark.parametrize(
    ("model", "question", "value"),
    [
        (PRIMER, "parents(Z)", ["W", "Y"]),
        (PRIMER, "ancestors(Z)", ["W", "X", "Y"]),
        (PRIMER, "ancestors(Z, W)", ["X", "Y"]),
        (PRIMER, "nondescendants(Y)", ["W", "X"]),
        (PRIMER, "neighbors(W)", ["X", "Y", "Z"]),
        (PRIMER, "directed_paths(T; X)", []),
        (PRIMER, "directed_paths(X, W; Y)", ["X -> Y", "W -> Y"]),
        (PRIMER, "ordered_markov(X, W, Y, Z)", ["Z ⊥ X | W, Y"]),
        (KITE, "immoralities", ["C -> B <- D"]),
        (KITE, "cpdag", ["A -> B", "C -> B", "D -> B", "A -- C", "A -- D"]),
        (RING, "paths(A; B)", ["A -- B", "A -- D -- C -- B"]),
        (RING, "neighbours(A)", ["B", "D"]),
        (RING, "skeleton", ["A -- B", "A -- D", "B -- C", "C -- D"]),
        ("A -> B\nC -> D", "is_polytree", True),
        (SIX, "graphs(B _|_ C; not B _|_ C | D)", ["B -> D, C -> D"]),
        (SIX, "graphs(I(B, {}, C), not I(B, D, C))", ["B -> D, C -> D"]),
        (SIX, "graphs((B _|_ C), not (B _|_ C | D))", ["B -> D, C -> D"]),
        (SIX, "graphs(not (I(A, {}, B)))", ["A -> B", "B -> A"]),
        (SIX, "graphs(A _|_ B; not B _|_ A)", []),
        (SIX, "graphs(A, B)", ["A, B", "A -> B", "B -> A"]),
        (
            SIX,
            "graphs(not A _|_ E; A _|_ E | F)",
            ["A -> F, F -> E", "E -> F, F -> A", "F -> A, F -> E"],
        ),
    ],
)
def test_values(model, question, value):
    found = answered(model, question)
    assert found["value"] == value
    assert answered(model, found["question"]) == found


def test_the_counts_of_the_course_problems():
    primer, kite = symbn.parse(PRIMER), symbn.parse(KITE)
    assert len(graphs.paths(primer, "X", "T")) == 7
    assert len(graphs.directed_paths(primer, "X", "T")) == 5
    assert len(graphs.equivalents(kite)) == 3
    assert "A → B, by Meek's rule 3" in symbn.ask(kite, "cpdag").render(steps=True)


@pytest.mark.parametrize("seed", range(25))
def test_random_graphs_against_networkx(seed):
    rng = random.Random(seed)
    dag = random_dag(rng, rng.choice([3, 5, 6]))
    model, peer = bare_graph(dag.edges, list(dag.parents)), digraph(dag)
    a, b = rng.sample(list(dag.parents), 2)
    assert graphs.parents(model, a) == set(peer.predecessors(a))
    assert graphs.children(model, a) == set(peer.successors(a))
    assert graphs.neighbours(model, a) == set(nx.all_neighbors(peer, a))
    assert graphs.ancestors(model, a) == nx.ancestors(peer, a)
    assert graphs.descendants(model, a) == nx.descendants(peer, a)
    assert graphs.nondescendants(model, a) == set(peer) - nx.descendants(peer, a) - {a}
    for ours, theirs in (graphs.paths, peer.to_undirected()), (graphs.directed_paths, peer):
        assert sorted(ours(model, a, b)) == sorted(map(tuple, nx.all_simple_paths(theirs, a, b)))
    assert graphs.topological_order(model) in list(nx.all_topological_sorts(peer))
    assert graphs.is_polytree(model) == nx.is_forest(peer)
    assert all(separated_by_networkx(dag, own) for own in graphs.ordered_markov(model))
    assert nx.utils.edges_equal(graphs.skeleton(model), peer.to_undirected().edges)
    assert graphs.pc(model).arrows == graphs.cpdag(model).arrows
    assert all(symbn.equivalent(model, own) for own in graphs.equivalents(model) if own)
    relatives = "parents", "children", "neighbours", "ancestors", "descendants", "nondescendants"
    for question in (
        *(f"{word}({names})" for word in relatives for names in (a, f"{a}, {b}")),
        *(f"{word}({a}; {b})" for word in ("paths", "directed_paths")),
        *("topological_order", "is_polytree", "ordered_markov", "skeleton", "immoralities"),
        *("cpdag", "equivalents", "pc"),
    ):
        answered(model, question)
        assert symbn.check(model, question, symbn.ask(model, question).shape.typed()).passes


def test_fitting_graphs_against_networkx():
    rng, model, dags = random.Random(0), symbn.parse(SIX), list(all_dags("ABCD"))
    for _ in range(6):
        demands = [(own, rng.random() < 0.5) for own in rng.sample(elementary("ABCD"), 3)]
        texts = [str(own) if holds else f"not {own}" for own, holds in demands]
        fitting = (d for d in dags if all(separated_by_networkx(d, s) == h for s, h in demands))
        found = graphs.fitting_graphs(model, texts, ["A", "B", "C", "D"])
        assert sorted(map(sorted, found)) == sorted(sorted(dag.edges) for dag in fitting)


@pytest.mark.parametrize(
    ("model", "question", "problem"),
    [
        (XOR, "pc", "the result shows A ⊥ B | C, but it does not hold"),
        (RING, "pc", "among A, B, C, D makes a cycle or a new immorality"),
        (HIDDEN_CAUSE, "pc(A, B, C, D)", "the edge B -- C is asked to point both ways"),
    ],
)
def test_pc_says_what_went_wrong(model, question, problem):
    found = answered(model, question)
    assert found["faithful"] is False and problem in found["problems"][0]


def test_pc_asks_the_numbers_and_not_the_graph():
    rows = "P(A) = 1/3\nP(B | A) = p\nP(B | ~A) = q"
    assert answered(rows, "pc")["value"] == ["A -- B"]
    assert answered(rows, "pc where q = p")["value"] == []
    chain = "A, B, C: 0, 1\nfactor f(A, B) = 1, 2, 3, 4\nfactor g(B, C) = 5, 1, 1, w"
    found = answered(chain, "pc")
    assert (found["value"], found["faithful"]) == (["A -- B", "B -- C"], True)


def test_pc_tells_just_the_faithful_joints_in_any_order():
    """Joints with many zeros are faithful, or fail to be, in every way."""
    rng, statements = random.Random(5), elementary("ABCD")
    perfect = {tuple(separated_by_networkx(d, s) for s in statements) for d in all_dags("ABCD")}
    verdicts = set()
    for _ in range(40):
        worlds = rng.sample(list(product("01", repeat=4)), rng.choice([2, 3, 4, 6, 8]))
        rows = (" ".join(w) + f" {int(w in worlds)}" for w in product("01", repeat=4))
        model = symbn.parse("A, B, C, D: 0, 1\nfactor f(A, B, C, D):\n  " + "\n  ".join(rows))
        holding = tuple(bool(symbn.ask(model, str(own))) for own in statements)
        found, turned = answered(model, "pc"), graphs.pc(model, rng.sample("ABCD", 4))
        assert found["faithful"] == turned.is_faithful == (holding in perfect)
        assert set(turned.arrows) == set(graphs.pc(model).arrows)
        verdicts.add(found["faithful"])
    assert verdicts == {True, False}


def test_what_pc_says_of_any_independences_passes_its_checks():
    rng, seen = random.Random(6), set()
    for _ in range(400):
        pairs = [pair for pair in combinations("ABCDEF", 2) if rng.random() < 0.45]
        given = (rng.sample(sorted({*"ABCDEF"} - {*pair}), rng.choice([1, 2, 2])) for pair in pairs)
        sets = [(pair, tuple(own)) for pair, own in zip(pairs, given, strict=True)]
        holding = {Statement(pair[:1], pair[1:], own).key for pair, own in sets}
        holding |= {own.key for own in rng.sample(elementary("ABCDEF"), 4)}
        run = pc("ABCDEF", lambda own, holding=holding: own.key in holding, every_set=True)
        found = judged(run, None, is_small=False, is_sure=True)
        records = list(pc_steps(found, is_bare=True, detail="full"))
        # Only the comparison with a DAG that fits needs a model.
        assert all(own.is_true(None) for own in records[: -1 if found.dag else None])
        signs = run.ambiguous, run.oriented.conflicts, found.cycle, found.stuck, found.dag
        seen.add(next(place for place, sign in enumerate(signs) if sign))
        assert bool(problems(found)) == (found.dag is None)
    assert seen >= {0, 1, 2}


def test_a_large_model_is_not_called_faithful_unseen():
    rows = [f"P(X{n + 1} | X{n}) = 3/4\nP(X{n + 1} | ~X{n}) = 1/3" for n in range(11)]
    found = graphs.pc(symbn.parse("\n".join(["P(X0) = 1/2", *rows])))
    assert (len(found.undirected), found.is_faithful) == (11, None)


def test_a_model_over_time_has_children_in_the_next_step():
    model = symbn.load("worked_examples/umbrella.bn")
    assert answered(model, "children(Rain[2])")["value"] == ["Rain[3]", "Umbrella[2]"]
    assert "as far as" in str(symbn.ask(model, "descendants(Rain[2])"))


@pytest.mark.parametrize(
    ("model", "question", "message"),
    [
        (RING, "parents(A)", "parents needs arrows"),
        (RING, "cpdag", "cpdag needs arrows"),
        (RING, "directed_paths(A; C)", "needs arrows"),
        (PRIMER, "parents()", "needs a variable"),
        (PRIMER, "parents(X | Y)", "is written like this"),
        (PRIMER, "paths(X; X)", "both ends"),
        (PRIMER, "paths(X)", "is written like this"),
        (PRIMER, "cpdag(X)", "is written like this"),
        (PRIMER, "ordered_markov(W, X)", "Put X before W"),
        (PRIMER, "ordered_markov(X, X)", "stands twice"),
        (PRIMER, "graphs()", "needs statements"),
        (PRIMER, "graphs(not X)", "before a statement"),
        (PRIMER, "graphs(X _|_ Y, Z _|_ T)", "put ; between"),
        (PRIMER, "graphs((X | Y))", "a statement is written"),
    ],
)
def test_refusals(model, question, message):
    with pytest.raises(SymbnError, match=message):
        symbn.ask(symbn.parse(model), question)


def test_a_function_refuses_what_is_no_statement():
    with pytest.raises(QuestionError):
        graphs.fitting_graphs(symbn.parse(SIX), 3)


BAND = [(f"X{n}", f"X{n + step}") for n in range(30) for step in (1, 2)]
STAR = [("Hub", f"X{n}") for n in range(30)]


@pytest.mark.parametrize(
    ("edges", "question"),
    [
        (BAND, "paths(X0; X30)"),
        (BAND, "directed_paths(X0; X30)"),
        (list(combinations("ABCDEFG", 2)), "equivalents"),
        (STAR, "pc"),
        (STAR, "graphs(X0, X1, X2 _|_ X3, X4, X5)"),
    ],
)
def test_limits(edges, question):
    with pytest.raises(TooLarge, match=r"limit|at most"):
        symbn.ask(bare_graph(edges), question)


def facts(model, question):
    asked, evaluator = read_question(model, whole(question)), Evaluator(model, Options())
    records = asked.solve(evaluator).reasons(DerivationOptions())
    return {type(own).__name__: own for own in records if isinstance(own, Fact)}


def is_refuted(fact, model):
    return bool(replay([fact], Reference.of(model)).faults)


@pytest.mark.parametrize(
    "question",
    [
        *("parents(B)", "children(D)", "neighbours(C)", "ancestors(D)", "nondescendants(D)"),
        *("paths(C; D)", "directed_paths(A; B)", "topological_order", "ordered_markov"),
        *("is_polytree", "skeleton", "immoralities", "cpdag", "equivalents", "pc"),
    ],
)
def test_the_working_of_one_graph_fails_on_another(question):
    model, other = symbn.parse(KITE), symbn.parse("A -> B -> D -> C")
    assert not any(is_refuted(own, model) for own in facts(model, question).values())
    assert any(is_refuted(own, other) for own in facts(model, question).values())


def test_tampered_facts_fail():
    model = symbn.parse(KITE)
    known = facts(model, "equivalents") | facts(model, "pc") | facts(model, "paths(C; D)")
    known |= facts(model, "graphs(not A _|_ B; A _|_ B | C)")
    meek, search, sieve = known["MeekSteps"], known["Search"], known["Sieve"]
    ((step,),), run = meek.found.rounds, known["UnshieldedTriples"].run
    undone = replace(meek.found.graph, directed=meek.found.graph.directed - {step.arrow})
    skipped = replace(search.rounds[-1], trials=search.rounds[-1].trials[1:])
    conclusion, ((graph, members),) = known["Conclusion"], known["Classes"].classes
    for fact in (
        replace(meek, found=replace(meek.found, rounds=((step._replace(rule=2),),))),
        replace(meek, found=replace(meek.found, rounds=(), graph=undone)),
        replace(search, rounds=(*search.rounds[:-1], skipped)),
        replace(known["UnshieldedTriples"], run=replace(run, immoralities=())),
        replace(conclusion, found=replace(conclusion.found, stuck=tuple("ABCD"))),
        replace(conclusion, found=replace(conclusion.found, mismatch=run.trials[0].statement)),
        replace(known["Members"], dags=known["Members"].dags[1:]),
        replace(known["EveryPath"], paths=known["EveryPath"].paths[1:]),
        replace(sieve, found=sieve.found[1:]),
        replace(sieve, counts=(24, *sieve.counts[1:])),
        replace(known["Classes"], classes=((graph, members[:1]),)),
    ):
        assert is_refuted(fact, model), fact
