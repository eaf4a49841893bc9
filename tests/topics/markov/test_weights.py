"""Probabilities, total weights and best worlds of Markov networks, and their working."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
import sympy

import symbn
from symbn.asking import asking
from symbn.errors import ImpossibleEvidence, SymbnError, Undecided
from symbn.inference.conditioned import Options
from symbn.model.markov_network import MarkovFactor, MarkovNetwork
from symbn.model.variable import Variable
from symbn.topics.markov.partition_functions import partition
from symbn.topics.probability.working.interactions import Shares, shares_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import times
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.reference import Reference
from symbn.working.replay import replay
from symbn.working.rules.networks import ProductOfFactors
from tests.topics.markov.course import RING, TREE

PAIR = "A, B: 0, 1\nfactor f(A, B) = 1, 2, 3, 4\n"
AGREEING = "exp({0}), exp(-{0}), exp(-{0}), exp({0})"
ISING = "A, B, C, D: 0, 1\n" + "".join(
    f"factor f{a}{b}({a}, {b}) = {AGREEING.format('theta')}\n" for a, b in ("AB", "BC", "CD", "DA")
)
WITH_W = "A, B, C: 0, 1\nfactor f1(A, B) = w, 1, 1, w\nfactor f2(B, C) = 1, 2, 3, 4"
METHODS = "auto", "worlds", "bayes", "enumeration", "elimination"


def ask(text, question, **options):
    return symbn.ask(symbn.parse(text), question, **options)


def steps(text, question, **options):
    shown = ask(text, question, **options).render(steps=True)
    assert "not checked" not in shown
    return shown


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        (TREE, "partition()", "143520"),
        (TREE, "P(x1=1)", "216/299"),
        (TREE, "P(x1=1 | x2=1)", "134/175"),
        (TREE, "mpe() * Z", "36864"),
        (TREE, "C(0, 1, 1) + D(x4=1, x3=0) + E(x3=1, x5=0)", "14"),
        (RING, "partition", "7201840"),
        (RING, "mpe()", "62500/90023"),
        (RING, "sum(A, B, C, D: f1(A, B) f2(B, C) f3(C, D) f4(D, A)) / Z", "1"),
        (RING, "Z(A=1) + partition(A=0)", "7201840"),
        (RING, "parameters", "8"),
        (PAIR + "factor f(A, B) = 1, 2, 3, 4", "partition()", "30"),
        (PAIR + "factor f(A, B) = 1, 2, 3, 4", "P(A)", "5/6"),
        (PAIR + "C: 0, 1\nfactor g(C) = 2, 5", "partition()", "70"),
        (PAIR + "C: 0, 1\nfactor g(C) = 2, 5", "P(C)", "5/7"),
        (PAIR + "C: a, b, c", "partition()", "30"),
        (PAIR, "P(A=1 | jeffrey(B=1: 1/2))", "17/24"),
        (PAIR, "P(A=1 | likelihood(B=1: 3, B=0: 1))", "15/22"),
        (PAIR, "odds(A=1 | factor(A=1: 2))", "14/3"),
        ("P(A) = 1/3\nP(B | A) = 1/2\nP(B | ~A) = 1/4", "partition() + partition(A, B)", "7/6"),
        ("P(A) = 1/3\nP(B | A) = 1/2\nP(B | ~A) = 1/4", "f_B(A=false, B=true)", "1/4"),
        ("A -- B -- C -- A\nC -- D", "parameters", "9"),
        (WITH_W, "P(A=1) where w = 5", "19/30"),
        (WITH_W, "limit(P(A=1), w -> oo)", "7/10"),
        (WITH_W, "diff(Z, w)", "10"),
        (ISING, "partition()", "2*exp(4*theta) + 12 + 2*exp(-4*theta)"),
        (ISING, "P(A=1 | B=1) where theta = log(2)", "304/353"),
    ],
)
def test_known_values_with_their_working(text, question, value):
    assert sympy.expand(ask(text, question).value - sympy.sympify(value)) == 0
    assert steps(text, question)


def test_the_heaviest_worlds_of_the_course_problems():
    assert [*ask(TREE, "mpe()").assignments[0].values()] == [*"11001"]
    assert [*ask(RING, "mpe()").assignments[0].values()] == [*"0110"]


def test_the_working_has_the_numbers_of_the_key():
    shown = steps(TREE, "P(x1=1)")
    assert all(own in shown for own in ("= 19920", "= 25920", "= 143520", "103680 / 143520"))
    assert "36864 / 143520" in steps(TREE, "mpe()")


def test_new_factors_take_no_name_of_the_model():
    assert "g₁(" in steps(RING, "Z")
    assert "h₁(" in steps(RING.replace("f2", "g1"), "Z")


@pytest.mark.parametrize(
    "text",
    [PAIR.replace("B", "Z"), PAIR.replace("f(", "Z("), PAIR.replace("4", "Z")],
    ids=["variable", "factor", "symbol"],
)
def test_the_letter_z_gives_way(text):
    assert "partition(A=1) / partition()" in steps(text, "P(A=1)")


def test_a_symbol_keeps_its_name():
    assert ask(PAIR.replace("4", "Z"), "Z(1 + 1) where Z = 3").value == 6
    assert ask(PAIR.replace("4", "f"), "f(1 + 1) where f = 3").value == 6
    assert ask(PAIR.replace("4", "partition"), "2 partition where partition = 3").value == 6


def test_a_factor_may_be_called_like_a_question():
    text = PAIR.replace("f(", "H(")
    assert ask(text, "H(A=1, B=0)").value == 3
    assert ask(text, "H(A, B)").value == ask(PAIR, "entropy(A, B)").value


@pytest.mark.parametrize("entry", ["f(A=1)", "f(A=1, A=0)", "f(0, 7)", "f(0, 1, 1)", "f(A | B)"])
def test_an_entry_needs_one_state_of_each_variable(entry):
    with pytest.raises(SymbnError, match=r"as in f\(A=0, B=0\)"):
        ask(PAIR, entry)


@pytest.mark.parametrize("question", ["partition()", "partition(A=1)", "P(A)", "mpe()", "H(A)"])
@pytest.mark.parametrize("weight", ["1", "w", "exp(1/2)"])
def test_no_weight_at_all(question, weight):
    with pytest.raises(ImpossibleEvidence, match="Z = 0"):
        ask(f"A: 0, 1\nfactor f(A) = {weight}, 0\nfactor g(A) = 0, 1", question)


@pytest.mark.parametrize("method", ["lookup", "product", "forward"])
@pytest.mark.parametrize("question", ["P(A=1)", "P(A=*)", "partition()", "mpe()"])
def test_a_method_for_tables_is_refused(method, question):
    with pytest.raises(SymbnError, match=f"the method {method} needs"):
        steps(RING, question, method=method)


def test_one_world_by_the_method_product():
    assert "5 · 100 · 100 · 100" in steps(RING, "P(A=0, B=1, C=1, D=0)", method="product")


def test_scopes_of_an_elimination():
    for text in RING, "A, B, C, D: 0, 1\nA -- B -- C -- D -- A":
        assert ask(text, "eliminate(P(A); B, C, D)").value == [("A", "C"), ("A", "D"), ("A",)]
        assert ask(text, "eliminate(partition(A=1); C, B)").value == [("B", "D"), ("D",)]
        assert steps(text, "best_order(P(A))")


def test_a_weight_may_exceed_one_and_theta_may_be_negative():
    assert ask(WITH_W, "solve(P(A=1) = 2/3, w)").value == [11]
    assert ask(WITH_W, "solve(P(A=1) = 1/10, w)").value == []
    assert ask(ISING, "solve(P(A=1 | B=1, D=1) = 1/4, theta)").value == [-sympy.log(3) / 4]


def test_signs_of_an_ising_model():
    assert ask(ISING, "P(A=1 | C=1) >= 1/2").value
    assert ask(ISING, "0 < P(A=1 | B=1) < 1").value
    assert ask(ISING, "diff(P(A=1 | B=1), theta) > 0").value
    assert ask(ISING, "map(C | A=1)").assignments == [{"C": "1"}]
    for question in "P(A=1 | B=1) >= 1/2", "P(A=1 | C=1) > 1/2", "mpe()":
        with pytest.raises(Undecided):
            ask(ISING, question)


def test_only_what_can_be_zero_is_a_condition():
    assert not ask(ISING, "P(A=1 | B=1)").conditions + ask(WITH_W, "P(A=1)").conditions
    assert ask("A: 0, 1\nfactor f(A) = v, w", "P(A=1)").conditions


def _chain(size, weights):
    names = [f"X{number}" for number in range(size)]
    factors = (f"factor f{n}(X{n}, X{n + 1}) = {weights}" for n in range(size - 1))
    return "\n".join([f"{', '.join(names)}: 0, 1", *factors])


def test_closed_forms_of_a_chain_are_tidy():
    chain = _chain(30, AGREEING.format("theta"))
    assert str(ask(chain, "Z").value) == "2*(exp(theta) + exp(-theta))**29"
    assert str(ask(chain, "P(X3=1 | X4=1)").value) == "exp(2*theta)/(exp(2*theta) + 1)"


def test_the_best_worlds_of_a_long_chain_with_irrational_weights():
    chain = _chain(30, AGREEING.format("1/2"))
    found = ask(chain + "\nfactor h(X7) = exp(1), 3", "mpe()")
    assert (found.ties, set(found.assignments[0].values())) == (1, {"1"})
    assert ask(chain, "mpe(X0=0, X29=1)").ties == 29


class Graph:
    """A random factor graph, with the weight of each world by brute force."""

    def __init__(self, seed, choices=(0, 1, 1, 2, 3, 7, Fraction(1, 2))):
        self.chance = chance = random.Random(seed)
        self.sizes = {name: chance.choice((1, 2, 2, 2, 3)) for name in "ABCDE"[: 2 + seed % 4]}
        scopes = [
            chance.sample([*self.sizes], chance.randint(1, 2 + (seed % 4 > 0))) for _ in "123"
        ]
        self.scopes = scopes = scopes[: chance.randint(1, 3)] + scopes[: chance.randint(0, 1)]
        variables = {
            n: Variable(n, [f"s{k}" for k in range(size)]) for n, size in self.sizes.items()
        }
        factors = []
        worlds = product(*map(range, self.sizes.values()))
        self.worlds = [[dict(zip(self.sizes, own, strict=True)), 1] for own in worlds]
        for number, scope in enumerate(scopes):
            rows = list(product(*(range(self.sizes[name]) for name in scope)))
            table = {row: chance.choice(choices) for row in rows} | {chance.choice(rows): 2}
            over = [variables[name] for name in scope]
            factors.append(
                MarkovFactor(f"f{number}", over, list(map(sympy.sympify, table.values())))
            )
            for pair in self.worlds:
                pair[1] *= sympy.sympify(table[tuple(pair[0][name] for name in scope)])
        self.model = MarkovNetwork(factors, variables=variables.values())

    def event(self):
        """As text, and as a test of a world."""
        names = self.chance.sample([*self.sizes], self.chance.randint(1, 2))
        states = {name: self.chance.randrange(self.sizes[name]) for name in names}
        word, test = self.chance.choice([(" and ", all), (" and ", all), (" or ", any)])
        text = word.join(f"{name}=s{state}" for name, state in states.items())
        return f"({text})", lambda world: test(world[n] == s for n, s in states.items())

    def weight(self, *tests):
        return sum(weight for world, weight in self.worlds if all(test(world) for test in tests))

    def rows(self, names, *tests):
        def row(states):
            return self.weight(*tests, lambda world: tuple(map(world.get, names)) == states)

        every = product(*(range(self.sizes[name]) for name in names))
        return {tuple(f"s{state}" for state in states): row(states) for states in every}

    def value(self, question, method):
        found = symbn.ask(self.model, question, method=method)
        assert "not checked" not in found.render(steps=True)
        return found


def _close(left, right):
    point = {symbol: sympy.Rational(7, 3) for symbol in sympy.S(left - right).free_symbols}
    return abs(sympy.S(left - right).subs(point).evalf(40)) < 1e-30


@pytest.mark.parametrize("seed", range(60))
def test_against_enumeration(seed):
    graph, method = Graph(seed), METHODS[seed % 5]
    (event, holds), (seen, agrees) = graph.event(), graph.event()
    if graph.weight() == 0:
        with pytest.raises(ImpossibleEvidence, match="Z = 0"):
            partition(graph.model)
        return
    assert graph.value("partition()", method).value == graph.weight()
    assert graph.value(f"partition({event})", method).value == graph.weight(holds)
    assert dict(graph.value("Z(A=*, B=*)", method).value) == graph.rows("AB")
    assert symbn.compile(graph.model).ask(f"Z({event})").value == graph.weight(holds)
    if (total := graph.weight(agrees)) == 0:
        with pytest.raises(ImpossibleEvidence, match="the evidence is impossible"):
            symbn.ask(graph.model, f"P({event} | {seen})")
        return
    share = graph.weight(holds, agrees) / total
    assert graph.value(f"P({event} | {seen})", method).value == share
    assert symbn.compile(graph.model).ask(f"P({event} | {seen})").value == share
    soft = graph.value(f"P({event} | factor({seen}: 3))", method).value
    assert soft == (graph.weight(holds) + 2 * share * total) / (graph.weight() + 2 * total)
    shares = {row: own / total for row, own in graph.rows("A", agrees).items()}
    assert dict(graph.value(f"P(A=* | {seen})", method).value) == shares
    marginals = graph.value(f"marginals({seen})", method).value
    assert {row: marginals["A", *row] for row in shares} == shares
    bits = -sum(own * sympy.log(own, 2) for own in shares.values() if own)
    assert _close(graph.value(f"H(A | {seen} or {seen})", method).value, bits)
    for (b, a), own in graph.value("P(B=* | A=*)", method).value.items():
        below = graph.rows("A")[a,]
        assert own == (graph.rows("BA")[b, a] / below if below else None)
    for word, names in (f"mpe({seen})", [*graph.sizes]), (f"map(A, B | {seen})", "AB"):
        found, rows = graph.value(word, method), [*graph.rows(names, agrees).values()]
        assert (found.value, found.ties) == (max(rows) / total, rows.count(max(rows)))


@pytest.mark.parametrize("seed", range(12))
def test_exponentials_against_enumeration(seed):
    graph = Graph(seed, ("exp(1/2)", "exp(-1)", "exp(2)", "3", "2*exp(1)", "1"))
    (event, holds), total = graph.event(), graph.weight()
    assert _close(graph.value(f"P({event})", METHODS[seed % 5]).value, graph.weight(holds) / total)
    for word, names in ("mpe()", [*graph.sizes]), ("map(A, B)", "AB"):
        found, rows = graph.value(word, "auto"), graph.rows(names).values()
        best = max(rows, key=float)
        assert _close(found.value, best / total)
        assert found.ties == sum(bool(_close(own, best)) for own in rows)


@pytest.mark.parametrize("seed", range(12))
def test_symbols_against_enumeration(seed):
    graph = Graph(seed, ("exp(t)", "exp(-t)", "exp(2*t + h)", "exp(-h)", "w", "1", "exp(2)"))
    (event, holds), total = graph.event(), graph.weight()
    assert sympy.expand(graph.value("Z", "auto").value - total) == 0
    assert _close(graph.value(f"P({event})", METHODS[seed % 5]).value, graph.weight(holds) / total)


@pytest.mark.parametrize("seed", range(20))
def test_parameters_are_the_rank_of_the_log_linear_model(seed):
    graph = Graph(seed)
    features = [
        [int(tuple(map(world.get, scope)) == row) for world, _ in graph.worlds]
        for scope in graph.scopes
        for row in product(*(range(graph.sizes[name]) for name in scope))
    ]
    assert graph.value("parameters", "auto").value == sympy.Matrix(features).rank() - 1


def test_a_wrong_count_of_parameters_is_noticed():
    model = symbn.parse(RING)
    *first, last = shares_of(model)
    assert Shares([*first, last]).is_true(Reference.of(model))
    assert not Shares([*first, last._replace(parameters=2)]).is_true(Reference.of(model))


def test_a_factor_that_changes_nothing_may_still_not_be_left_out():
    model = symbn.parse(PAIR + "factor ones(A) = 1, 1")
    found, evaluator = symbn.ask(model, "Z"), Evaluator(model, Options())
    records = asking.working(evaluator, found.asked, found, DerivationOptions())
    chain = next(own for own in records if isinstance(own, rec.Chain))
    flat = chain.steps[0].expression
    shorter = ex.Sum(flat.variables, times(flat.body.factors[:1]))
    for body, is_sound in (flat, True), (shorter, False):
        tampered = replace(chain, steps=(rec.Step(body, ProductOfFactors()),), is_result=False)
        assert is_sound != bool(replay([tampered], Reference(evaluator)).faults)


def test_the_python_function():
    model = symbn.parse(PAIR)
    assert [partition(model, own) for own in (None, {"A": 1}, "A=0 or B=0")] == [10, 7, 6]
