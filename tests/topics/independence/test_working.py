"""The working is replayed: true working passes, and a change to a name or verdict does not."""

import dataclasses
import random
from contextlib import suppress
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbn
from symbn import testing
from symbn.errors import QuestionError
from symbn.model.statement import Statement
from symbn.topics.independence.questions import separation
from symbn.topics.independence.working import algebra, rules
from symbn.topics.independence.working.judge import Judge
from symbn.topics.independence.working.valves import PathCount
from symbn.working import records as rec
from symbn.working.reference import Reference
from symbn.working.replay import replay
from tests.graphs import digraph, elementary, random_cases
from tests.topics.independence.test_prove import CITED, SHANNON
from tests.working import mutations
from tests.worlds import independent_in, worlds_of

MODELS = st.one_of(
    testing.networks(max_variables=4),
    testing.joints(max_variables=4),
    testing.graphs(max_variables=4),
)
BURGLARY = "Burglary -> Alarm, Earthquake -> Alarm, Alarm -> John, John -> Mary"


def questions(model, rng):
    variables = rng.sample(model.variables, len(model.variables))
    names = [variable.name for variable in variables]
    x, y, *rest = names
    condition = f" | {', '.join(rest[:1])}" if rest else ""
    statement = f"{x} _|_ {y}{condition}"
    graph = ", ".join(
        [x, *(f"{a} -> {b}" for a, b in combinations(names, 2) if rng.random() < 0.6)]
    )
    yield from (statement, f"reachable({x}{condition})", f"imap({', '.join(names)})")
    yield from ("markov", "moral", "independences", "separations", "sparsest", "is_faithful")
    yield from (f"blanket({x})", f"reverse({x} -> {y})", "faithful")
    yield from (f"{word}({statement})" for word in ("dsep", "witness", "prove"))
    yield from (f"{word}({x}; {y})" for word in ("separators", "smallest_separator"))
    yield from (f"{word}({graph})" for word in ("equivalent", "is_minimal_imap", "is_perfect_map"))
    for other in variables[2:3]:
        event = f"{other.name}={other.states[0]}"
        yield from (f"{x} _|_ {y} | {event}", f"{x} _|_ {y} | do({event})")
        yield f"independent({x}={variables[0].states[0]} or {event}; {y}=*)"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(MODELS, st.integers(0, 99))
def test_true_working_passes_in_full(model, seed):
    rng = random.Random(seed)
    for question in questions(model, rng):
        answer = None
        with suppress(symbn.SymbnError):
            answer = symbn.ask(model, question, detail=rng.choice(["brief", "normal", "full"]))
        assert answer is None or "Too large to check" not in answer.render(steps=True)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.one_of(testing.networks(max_variables=4), testing.joints(max_variables=4)))
def test_the_judge_agrees_with_brute_force(model):
    judge, worlds = Judge(Reference.of(model)), worlds_of(model)
    for statement in elementary([variable.name for variable in model.variables]):
        assert judge.holds(statement) == independent_in(worlds, statement)


def test_paths_are_counted_as_networkx_counts_them():
    import networkx as nx

    for dag, statement in random_cases(60):
        reference = Reference.of(symbn.bare_graph(dag.edges, dag.parents))
        ends = statement.left[:1], statement.right[:1]
        count = len(list(nx.all_simple_paths(digraph(dag).to_undirected(), *ends[0], *ends[1])))
        for claimed in range(max(count - 1, 0), count + 2):
            assert PathCount(ends, claimed, False).is_true(reference) == (claimed == count)
            assert PathCount(ends, claimed, True).is_true(reference) == (claimed < count)


def _spoiled(thing, names):
    """Each copy with one verdict turned, one name exchanged, or one name left out."""
    if isinstance(thing, bool):
        yield not thing
    elif isinstance(thing, str) and thing in names:
        yield names[names.index(thing) - 1]
    elif not isinstance(thing, rec.Rule):
        if type(thing) is tuple and thing and all(part in names for part in thing):
            yield thing[1:]
        for place, part in mutations._inside(thing):
            for changed in _spoiled(part, names):
                with suppress(QuestionError):
                    yield mutations._with(thing, place, changed)


def _is_refused(record, reference):
    """None for what is not even well formed, such as a path with a node missing."""
    with suppress(ValueError, TypeError):
        return bool(replay([record], Reference(reference.engine)).faults)


@pytest.mark.parametrize(
    "question",
    [
        "dsep(Burglary _|_ Earthquake | John)",
        "reachable(Burglary | John)",
        "markov",
        "blanket(Burglary)",
        "moral(John)",
        "separators(Burglary; John)",
        "separations(Burglary, Alarm, John)",
        f"equivalent({BURGLARY})",
    ],
)
def test_a_wrong_name_or_verdict_is_noticed(question):
    model = mutations.example("burglary")
    names = [variable.name for variable in model.variables]
    ((records, reference),) = mutations.replayed(lambda: mutations._steps(model, question))
    facts = [record for record in records if isinstance(record, rec.Fact)]
    caught = [_is_refused(other, reference) for fact in facts for other in _spoiled(fact, names)]
    caught = [verdict for verdict in caught if verdict is not None]
    # Some changes leave a true statement, as when what is given has no bearing on a path.
    assert caught and sum(caught) >= 0.8 * len(caught)


def test_a_wrong_answer_gets_no_working(monkeypatch):
    monkeypatch.setattr(separation, "is_separated", lambda dag, statement: True)
    answer = symbn.ask(symbn.parse("A -> B -> C"), "dsep(A _|_ C)")
    with pytest.raises(symbn.SymbnError, match="internal error"):
        answer.render(steps=True)


def test_an_independence_of_the_numbers_alone_does_not_pass_for_algebra(monkeypatch):
    model = symbn.parse("P(A) = 1/2\nP(B | A) = 1/3\nP(B | ~A) = 1/3\nP(C) = 1/5")
    monkeypatch.setattr(algebra, "is_separated", lambda dag, statement: True)
    monkeypatch.setattr(rules.ProductOfTables, "allows", lambda *_: True)
    monkeypatch.setattr(algebra._Terms, "tables", lambda self, nodes: [self.p([n]) for n in nodes])
    with pytest.raises(symbn.SymbnError, match="internal error"):
        symbn.prove("A _|_ B", model=model, algebra=True)


def test_a_missed_independence_is_noticed():
    model = symbn.parse("P(A) = 1/2\nP(B | A) = 1/3\nP(B | ~A) = 1/3")
    (((fact,), reference),) = mutations.replayed(lambda: mutations._steps(model, "is_faithful"))
    assert fact.is_true(reference)
    assert not dataclasses.replace(fact, missed=None).is_true(reference)


def test_symbols_that_the_tables_pin_down_raise_no_alarm():
    model = symbn.parse("P(A) = 1/2\nP(B | A) = p\nP(B | ~A) = -p")
    for question in "A _|_ B", "imap(A, B)", "independences":
        assert symbn.ask(model, question).render(steps=True)


def test_a_statement_with_many_idle_variables_is_checked():
    names = [f"V{n}" for n in range(16)]
    rows = (f"P({b} | {a}) = 1/3\nP({b} | ~{a}) = 1/4" for a, b in pairwise(names))
    model = symbn.parse("\n".join(["P(V0) = 1/2", *rows]))
    asked = Statement(("V0", "V1"), ("V3", "V4"), tuple(names[5:]))
    text = symbn.ask(model, str(asked)).render(steps=True)
    assert "It would imply V1 ⊥ V3" in text and "Too large to check" not in text


@pytest.mark.parametrize("goal", ["chain rule", "John _|_ Mary | Alarm", "John _|_ Mary"])
@pytest.mark.parametrize("format", ["text", "latex"])
def test_the_algebra_has_bare_names_and_says_so_once(goal, format):
    text = symbn.prove(goal, model=mutations.example("burglary"), algebra=True).render(format)
    assert "=*" not in text.replace("{=}", "=") and text.count("states in turn") == 1


@pytest.mark.parametrize(
    "show",
    [
        lambda: symbn.prove(*SHANNON),
        lambda: symbn.prove(*CITED),
        lambda: repr(symbn.check_axioms(mutations.example("three_copies"))),
    ],
    ids=["shannon", "cited", "axioms"],
)
def test_any_change_to_a_number_or_statement_is_noticed(show):
    caught = [is_caught for *_, is_caught in mutations.mutants(show, 20, random.Random(0))]
    assert caught and all(caught)
