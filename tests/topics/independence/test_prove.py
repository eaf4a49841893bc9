import json
import math
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import symbn
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import Options
from symbn.model.events import ranging_in
from symbn.model.statement import Statement
from symbn.proof.distribution.drawn import drawn_table
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from tests.graphs import random_cases, random_statement, separated_by_networkx
from tests.worlds import independent_in

MIXING = "X, W _|_ Y | Z", ["X _|_ Y, W | Z", "Y _|_ W | Z"]
SHANNON = "A _|_ B | D", ["A _|_ B | C", "A _|_ D | B", "B _|_ C | D", "C _|_ D | A"]
CITED = "C _|_ D", ["A _|_ B", "A _|_ B | C", "C _|_ D | A", "C _|_ D | B"]
INTERSECTION = "X _|_ Y, W", ["X _|_ Y | W", "X _|_ W | Y"]
METHODS = {"shannon": "shannon", "valid-non-shannon": "cited"}


def words(goal, given):
    return ["prove", goal, *(word for premise in given for word in ("--given", premise))]


def assert_refutes(table, premises, goal, positive=False):
    worlds = [
        (dict(zip(table["variables"], row["states"], strict=True)), Fraction(row["value"]))
        for row in table["rows"]
    ]
    assert sum(p for _, p in worlds) == 1
    assert all(independent_in(worlds, premise) for premise in premises)
    assert not independent_in(worlds, goal)
    count = math.prod(len({world[name] for world, _ in worlds}) for name in table["variables"])
    assert not positive or sum(p > 0 for _, p in worlds) == count


def test_the_forty_implications(shared):
    cases = json.loads((shared / "implications.json").read_text(encoding="utf-8"))
    assert len(cases) == 40
    for case in cases:
        goal, *given = (Statement(*map(tuple, s)) for s in (case["goal"], *case["premises"]))
        is_false = {False: ("false", "graphoid"), True: ("false",)}
        for positive in (False, True) if case["verdict"] == "graphoid" else (False,):
            found = symbn.prove(goal, given, positive=positive, time_limit=60).as_dict()
            if case["verdict"] in is_false[positive]:
                assert_refutes(found["counterexample"], given, goal)
            else:
                assert found["method"] == METHODS.get(case["verdict"], "graphoid"), case["id"]
                assert found["needs_positivity"] == positive
                checked = symbn.verify(
                    found["proof"], goal=goal, given=given, positive=positive, strict=True
                )
                assert checked.method == found["method"]


def test_a_sample_of_the_hard_implications(shared):
    for ray in json.loads((shared / "five_variable_rays.json").read_text(encoding="utf-8"))[::20]:
        found = symbn.prove(ray["goal"], ray["premises"], time_limit=60)
        assert found.verdict == ray["known"] or ray["known"] == "unknown"
        assert not found or symbn.verify(found.proof, strict=True)


@pytest.mark.slow
def test_separations_of_alarm(shared):
    alarm, rng = symbn.load(next((shared / "networks").glob("alarm.*"))), random.Random(0)
    verdicts = []
    for _ in range(30):
        goal = random_statement(rng, rng.sample(alarm.dag.order, 10))
        found = symbn.prove(goal, model=alarm)
        verdicts.append(found.verdict)
        assert found.verdict == ("proved" if symbn.ask(alarm, f"dsep({goal})").value else "refuted")
        assert not found or symbn.verify(found.proof, goal=goal, model=alarm, strict=True)
    assert set(verdicts) == {"proved", "refuted"}


@pytest.mark.parametrize(
    ("rule", "goal", "given"),
    [
        ("symmetry", "Y _|_ X | Z", ["X _|_ Y | Z"]),
        ("decomposition", "X, V _|_ Y | Z", ["X, V _|_ Y, W, U | Z"]),
        ("weak union", "I(X, {Z, Y, U}, W)", ["I(X, Z, {Y, W, U})"]),
        ("contraction", "X _|_ Y, W, U", ["X _|_ W, U | Y", "X _|_ Y", "X _|_ Y, Q"]),
        ("intersection", *INTERSECTION),
    ],
)
def test_an_instance_of_an_axiom_is_one_step(rule, goal, given):
    lines = symbn.prove(goal, given, positive=True).proof.splitlines()[1:]
    (step,) = (line for line in lines if not line.endswith("given"))
    assert rule in step


def test_intersection_needs_positivity_and_says_so():
    assert "for strictly positive distributions" in symbn.prove(*INTERSECTION, positive=True).proof
    assert "positive" not in symbn.prove(*MIXING, positive=True).proof
    refuted = symbn.prove(*INTERSECTION)
    assert (refuted.verdict, refuted.proof, bool(refuted)) == ("refuted", None, False)
    assert "positive=True" in str(refuted)


@pytest.mark.parametrize("positive", [False, True])
def test_the_unsound_closure_of_the_pitfalls(positive):
    given = [Statement(("P",), ("Q", "R"), ("S",)), Statement(("Q",), ("R",))]
    found = symbn.prove("P _|_ Q", given, positive=positive)
    assert_refutes(found.as_dict()["counterexample"], given, Statement(("P",), ("Q",)), positive)


def test_the_failing_equation_is_true_of_the_table():
    found = symbn.prove("X _|_ Y, W | Z", ["X _|_ Y | Z", "X _|_ W | Z"], positive=True)
    equations = [line for line in str(found).splitlines() if line.strip().startswith("P(")]
    assert len(equations) == 2
    assert all(symbn.ask(found.counterexample, line).value is True for line in equations)
    assert len({line.rpartition("=")[2] for line in equations}) == 2


@pytest.mark.parametrize("style", [[], ["--ascii"]])
@pytest.mark.parametrize("task", [MIXING, SHANNON, CITED, INTERSECTION])
def test_what_prove_prints_verify_accepts(task, style, run):
    assert run(*words(*task), "--positive", *style, "-o", "proof.txt").exit_code == 0
    assert run("verify", "proof.txt", "--strict").exit_code == 0


@pytest.mark.parametrize(
    "names",
    [
        ["given", "Markov", "by", "decomposition"],
        ['"1"', '"2"', '"a b"', '"x|y"'],
        ["I", "P", "I1", "MI"],
        ["A", "B", '"AB"', '"not"'],
        ["Rain[0]", "Rain[1]", "été", "冬"],
        ['"#"', '"⊥"', '"a,b"', '"\\\\perp"'],
        ["a", "i", "line", "l1"],
    ],
)
@pytest.mark.parametrize("task", [MIXING, SHANNON, CITED])
def test_awkward_names_read_back(names, task):
    def renamed(text):
        return re.sub("[A-Z]", lambda letter: names["ABCDXYWZ".index(letter[0]) % 4], text)

    goal, given = renamed(task[0]), list(map(renamed, task[1]))
    proof = symbn.prove(goal, given).proof
    assert symbn.verify(proof, strict=True), proof
    assert symbn.verify(proof, goal=goal, given=given)


def test_a_graph_and_further_premises(examples):
    model = symbn.load(examples / "five_nodes.bn")
    assert symbn.prove("B _|_ C", model=model).verdict == "refuted"
    proof = symbn.prove("B _|_ C", ["A _|_ B"], model=model).proof
    assert symbn.verify(proof, model=model)
    assert symbn.verify(proof)
    assert not symbn.verify(proof, model=model, goal="B _|_ C")


def test_a_model_over_time(examples):
    model = symbn.load(examples / "umbrella.bn")
    found = symbn.prove("Rain[4] _|_ Umbrella[1..2], Rain[0] | Rain[3]", model=model)
    assert symbn.verify(found.proof, model=model)


def test_json_and_exit_codes(run):
    for task, code, keys in (MIXING, 0, {"method", "proof"}), (INTERSECTION, 1, {"counterexample"}):
        result = run(*words(*task), "--json")
        assert result.exit_code == code
        assert json.loads(result.stdout) == symbn.prove(*task).as_dict()
        assert keys < json.loads(result.stdout).keys()
    result = run(*words(*CITED), "--time-limit", "1e-9", "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (1, "unknown")


@pytest.mark.parametrize(
    ("goal", "given", "model", "message"),
    [
        ("X _|_ X, Y", [], None, "must not overlap"),
        ("I(X, Y, {})", [], None, "both sides"),
        ("I(X, Y)", [], None, "three sets"),
        ("", [], None, "expected an independence"),
        ("C _|_ AD", ["A _|_ D | C"], None, "A and D run together"),
        ("X _|_ Y W", [], None, "commas between names"),
        ("X _|_ Y | Z=true", [], None, "whole variables"),
        ("X ⊥̸ Y", [], None, "not dependences"),
        ("B _|_ CE", [], "five_nodes.bn", "C and E run together"),
        ("Jon _|_ Mary", [], "burglary.bn", "Did you mean 'John'"),
        ("Alarm _|_ Burglary", [], "earthquake_joint.bn", "joint table has none"),
        ("chain rule", [], None, "Give a model"),
        ("X _|_ V[0..2000]", [], None, "too many variables"),
    ],
)
def test_bad_input(goal, given, model, message, run, examples):
    result = run(*words(goal, given), *(["--model", examples / model] if model else []))
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_output_does_not_overwrite_the_model(run):
    Path("g.bn").write_text("A -> B -> C", encoding="utf-8")
    assert run("prove", "A _|_ C | B", "--model", "g.bn", "-o", "g.bn").exit_code == 2


class Replay(Evaluator):
    """Works out the algebra in a network with numbers."""

    def check(self, blocks):
        self.defined = {b.name: b.body for b in blocks if isinstance(b, rec.Definition)}
        chains = [block for block in blocks if isinstance(block, rec.Chain)]
        for chain in chains:
            sides = [chain.left, *(step.expression for step in chain.steps)]
            for row in assignments(ex.free_variables(ex.Add(tuple(sides))), "a test"):
                assert len({self.value(side, row) for side in sides}) == 1
        return chains

    def value(self, expression, at):
        if isinstance(expression, ex.Entry):
            expression = ex.Probability(expression.event, expression.given)
        if isinstance(expression, ex.Named):
            expression = self.defined[expression]
        return super().value(expression, at)


def with_numbers(graph):
    rng = random.Random(0)
    return symbn.Network(
        drawn_table(t.variable, t.parents, 101, rng) for t in graph.tables.values()
    )


@pytest.mark.parametrize(
    ("graph", "goal", "rules"),
    [
        ("A -> B -> E", "A _|_ E | B", ["chain rule", "product rule", "conditioning"]),
        ("E <- C -> F", "E _|_ F | C", ["chain rule", "cancelling"]),
        ("A -> C <- D", "A _|_ D", ["chain rule", "a row sums to 1"]),
        ("A -> C <- D", "A _|_ D | C", ["chain rule"]),
    ],
)
def test_the_algebra_of_the_three_cases(graph, goal, rules):
    network = with_numbers(symbn.parse(graph))
    found = symbn.prove(goal, model=network, algebra=True)
    (chain,) = Replay(network, Options()).check(found.blocks())
    assert [step.rule.name for step in chain.steps] == rules


def test_explaining_away():
    found = symbn.prove("A _|_ D | C", model=symbn.parse("A -> C <- D"), algebra=True)
    assert "Explaining away: P(A=1 | C=1) = 3/5, but P(A=1 | C=1, D=1) = 1/2" in str(found)


def test_the_algebra_and_the_chain_rule_in_any_graph():
    for dag, goal in random_cases(40, sizes=(3, 4, 5)):
        network = with_numbers(symbn.bare_graph(dag.edges, dag.parents))
        replay = Replay(network, Options())
        last = replay.check(symbn.prove(goal, model=network, algebra=True).blocks())[-1]
        if separated_by_networkx(dag, goal):
            factors = last.steps[-1].expression.factors
            sides = {frozenset(v.name for v in ranging_in(f.event)) for f in factors}
            assert sides == {frozenset(goal.left), frozenset(goal.right)}
        (chain,) = replay.check(symbn.prove("chain rule", model=network).blocks())
        assert all(isinstance(factor, ex.Entry) for factor in chain.steps[-1].expression.factors)
