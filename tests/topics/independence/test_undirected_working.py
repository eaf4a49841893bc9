"""Working, proofs and typed arguments about undirected graphs: only the true ones pass."""

import random
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest

import symbn
from symbn.inference.conditioned import Options
from symbn.language.prose.dashes import with_plain_paths
from symbn.model.markov_network import MarkovFactor
from symbn.model.statement import Statement
from symbn.proof import from_undirected
from symbn.proof.distribution import undirected_imaps
from symbn.proof.distribution.independences import decider
from symbn.topics.independence.working.judge import Judge
from symbn.working import records as rec
from symbn.working.reference import Reference
from tests.graphs import elementary
from tests.topics.independence.test_working import _is_refused, _spoiled, questions
from tests.topics.independence.undirected_cases import (
    CHAIN,
    all_separations,
    bare,
    every_statement,
    grid,
    is_cut,
    random_graph,
    random_joint,
    random_network,
)
from tests.working import mutations
from tests.worlds import independent_in, worlds_of


def undirected_questions(names, rng):
    pairs = (pair for pair in combinations(names, 2) if rng.random() < 0.7)
    graph = ", ".join([names[0], *(f"{a} -- {b}" for a, b in pairs)])
    yield from ("pairwise_markov", "local_markov", "global_markov", "undirected_imap")
    yield f"undirected_imap({', '.join(rng.sample(names, 3))})"
    words = "is_pairwise_markov is_local_markov is_global_markov is_minimal_imap is_perfect_map"
    yield from (f"{word}({graph})" for word in [*words.split(), "equivalent", "lost"])


@pytest.mark.parametrize("seed", range(16))
def test_true_working_passes(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 5, 0.5)
    dag = symbn.bare_graph(graph.edges, graph)
    model = [bare(graph), random_network(rng), random_joint(rng, 4), dag][seed % 4]
    names = [variable.name for variable in model.variables]
    old = questions(model, rng) if model.undirected else ()
    answers = []
    for question in *old, *undirected_questions(names, rng):
        with suppress(symbn.errors.QuestionError, symbn.errors.ImpossibleEvidence):
            answers.append(symbn.ask(model, question, detail=rng.choice(["brief", "full"])))
    assert len(answers) >= 8
    for answer in answers:
        assert "Too large to check" not in answer.render(steps=True)


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("undirected_separation", "separated(x3 _|_ x4 | x1, x2)"),
        ("undirected_separation", "reachable(x3 | x1)"),
        ("undirected_separation", "blanket(x4)"),
        ("undirected_separation", "smallest_separator(x3; x5)"),
        ("undirected_separation", "local_markov"),
        ("undirected_separation", "pairwise_markov"),
        ("undirected_separation", "global_markov"),
        ("five_ring", "is_minimal_imap(x1 -- x2 -- x4 -- x5 -- x3 -- x1)"),
        ("chain_of_four", "lost(A -> B -> C -> D, A -> C)"),
        ("pairwise_only", "undirected_imap"),
    ],
)
def test_a_wrong_name_or_verdict_is_noticed(name, question):
    model = mutations.example(name)
    names = [variable.name for variable in model.variables]
    ((records, reference),) = mutations.replayed(lambda: mutations._steps(model, question))
    facts = [record for record in records if isinstance(record, rec.Fact)]
    caught = [_is_refused(other, reference) for fact in facts for other in _spoiled(fact, names)]
    caught = [verdict for verdict in caught if verdict is not None]
    assert caught and sum(caught) >= 0.8 * len(caught)


@pytest.mark.parametrize("seed", range(6))
def test_the_judge_agrees_with_the_engine_on_positive_factors(seed):
    rng = random.Random(seed)
    zeros = random_network(rng)
    factors = zeros.potentials.values()
    model = zeros.with_factors(MarkovFactor(f.name, f.scope, f.values + 1) for f in factors)
    judge, holds = Judge(Reference.of(model)), decider(model, Options())
    names = [variable.name for variable in model.variables]
    assert all(judge.holds(statement) == holds(statement) for statement in elementary(names))


def test_the_working_of_a_grid_is_checked_in_full():
    assert "Too large" not in symbn.ask(grid(5), "undirected_imap").render(steps=True)


def test_intersection_is_not_claimed_of_a_table_with_zeros(monkeypatch):
    monkeypatch.setattr(undirected_imaps, "is_positive", lambda model: True)
    answer = symbn.ask(mutations.example("pairwise_only"), "is_imap(A -- B -- C -- D)")
    with pytest.raises(symbn.SymbnError, match="internal error"):
        answer.render(steps=True)


def statements_of(graph, kind):
    nodes = set(graph)
    if kind == "pairwise":
        return [Statement((a,), (b,), (*(nodes - {a, b}),)) for a, b in nx.non_edges(graph)]
    if kind == "local":
        rests = {node: tuple(nx.non_neighbors(graph, node)) for node in graph}
        return [Statement((n,), rest, tuple(graph[n])) for n, rest in rests.items() if rest]
    return all_separations(graph)


@pytest.mark.parametrize("kind", ["global", "local", "pairwise"])
@pytest.mark.parametrize("seed", range(5))
def test_every_goal_is_proved_or_refuted(seed, kind):
    rng = random.Random(seed)
    graph = random_graph(rng, 6, 0.35)
    model, premises = bare(graph), statements_of(graph, kind)
    goals = rng.sample(list(every_statement(list(graph))), 2) + rng.sample(
        all_separations(graph), 5
    )
    for goal in goals:
        plain, positive = (
            symbn.prove(goal, model=model, markov=kind, positive=p) for p in (False, True)
        )
        assert bool(positive) == is_cut(graph, goal)
        assert positive.needs_positivity == (bool(positive) and not plain)
        for result, may_intersect in (plain, False), (positive, True):
            if result:
                task = {"goal": goal, "model": model, "markov": kind, "positive": may_intersect}
                assert symbn.verify(result.proof, strict=True, **task)
                assert symbn.verify(result.proof, model=model).conclusion.key == goal.key
                continue
            worlds = worlds_of(result.counterexample)
            assert all(independent_in(worlds, premise) for premise in premises)
            assert not independent_in(worlds, goal)


def test_given_statements_stand_beside_the_graph():
    model = symbn.parse(CHAIN)
    proved = symbn.prove("A _|_ C, D", given=["A _|_ B"], model=model)
    assert proved and symbn.verify(proved.proof, model=model)
    assert symbn.prove("B _|_ D", given=["A _|_ B"], model=model).verdict == "refuted"
    assert symbn.ask(model, "prove(A _|_ C; A _|_ B; local)")


def test_a_false_premise_does_not_pass_replay(monkeypatch):
    monkeypatch.setattr("symbn.proof.deciding.is_separated", lambda graph, goal: True)
    monkeypatch.setattr("symbn.proof.premises.Premises.is_global", lambda self, claim: True)
    monkeypatch.setattr(from_undirected, "widened", lambda graph, goal: goal)
    with pytest.raises(symbn.SymbnError, match="internal error"):
        symbn.prove("A _|_ C", model=symbn.parse(CHAIN))


def test_the_worked_proof_needs_positivity(run):
    folder = Path(__file__).parents[3] / "worked_examples"
    task = folder / "chain_of_four.proof", "--model", folder / "chain_of_four.bn"
    goal = "--goal", "A _|_ C | B", "--markov", "pairwise"
    assert run("verify", *task, *goal, "--positive").exit_code == 0
    assert "ntersection holds only for strictly positive" in run("verify", *task, *goal).output


@pytest.mark.parametrize(
    ("line", "kind", "complaint"),
    [
        ("A _|_ C | B   by separation", "global", None),
        ("A _|_ C | D   by separation", "global", "the path A -- B -- C is open"),
        ("A _|_ C | B   local Markov", "global", "no local Markov statement"),
        ("A _|_ C | B   global Markov", "local", "only those may be assumed"),
        ("C, D _|_ A | B   local Markov", "local", None),
        ("A _|_ C | B, D   (pairwise)", "pairwise", None),
        ("A _|_ D | B, C   (pairwise)", "local", "only those may be assumed"),
        ("A _|_ C | B   given", "pairwise", "no pairwise Markov statement"),
    ],
)
def test_a_premise_must_be_of_the_kind_named_and_assumed(line, kind, complaint):
    found = symbn.verify(line, goal=line.split("   ")[0], model=symbn.parse(CHAIN), markov=kind)
    assert (not found and complaint in found.message) if complaint else found


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("A _|_ C | B", "valid"),
        ("A _|_ C | D", "invalid"),
        ("It is false that A _|_ C | B.", "invalid"),
        ("B separates A from D.", "valid"),
        ("D separates A from C.", "invalid"),
        ("B does not separate A and C.", "invalid"),
        ("A and D are dependent given C.", "invalid"),
        ("The path A -- B -- C is blocked given B, so A and C are independent given B.", "valid"),
        ("The path A -- B -- C is open given B, so A _|_ C | B.", "incomplete"),
        ("The path A -> B -> C is blocked given B, so A _|_ C | B.", "incomplete"),
        ("The path A -- C is blocked given B, so A _|_ C | B.", "incomplete"),
        ("The path A — B — C is open given B, so A _|_ C | B.", "incomplete"),
        ("The path A-B-C is blocked given B, so A _|_ C | B.", "valid"),
    ],
)
def test_statements_in_working_are_judged_or_left_unread(text, verdict):
    assert symbn.verify(text, model=symbn.parse(CHAIN)).verdict == verdict


def test_only_the_dashes_of_a_path_are_edges():
    assert with_plain_paths("x1 – x2 – x3: blocked") == "x1 -- x2 -- x3: blocked"
    for text in "The path A — which is open", "P(A) = N - M", "A - B is small":
        assert with_plain_paths(text) == text
