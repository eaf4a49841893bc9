"""Every way of writing a model, against the same model built in Python."""

import pytest
import sympy
from sympy import Rational as R

import symbn
from symbn import Joint, Network, Table, Variable, parse

A, B = Variable("A"), Variable("B")
GRADE = Variable("Grade", ["high", "mid", "low"])
LETTER = Variable("Letter", ["weak", "strong"])
TWO = Network([Table(A, R(3, 10)), Table(B, {True: R(9, 10), False: R(1, 5)}, [A])])
p, q = sympy.symbols("p q")


def value(text, question):
    return symbn.ask(parse(text), question).value


@pytest.mark.parametrize(
    "table",
    [
        "P(B | A) = .9\nP(B | ~A) = .2",
        "P(B|¬A)=.2\nP(B|A)=.9",
        "Pr(B | +a) = 90%\nprob(B | -a) = 1/5",
        "P(B=true | A=true) = .9\nP(B=false | A=false) = .8",
        "P(~B | A) = .1\nP(B | A) = .9\nP(B | not A) = .2",
        "P(B | A) = .9, .1\nP(B | !A) = .2 .8",
        "P(B | A):\n  true .9\n  false .2",
        "P(B | A):\nfalse .2 .8\ntrue .9 .1",
        "P(B | A):\n  T: .9\n  F: .2",
        "P(B | A):\n  +a .9\n  -a .2",
        "P(~B | A):\n  true .1\n  false .8",
        "P(B | A):\n  A  P(B)\n  true .9\n  false .2",
        "P(B | A):\n  A true false\n  true .9 .1\n  false .2 .8",
        "P(B | A):\n  t t .9\n  t f .1\n  f t .2\n  f f .8",
        "P(B | A):\n  true,0.9,0.1\n  ,,\n  false;0.2;0.8",
        "P(B | A):\n| A | true | false |\n|---|---|---|\n| true | .9 | .1 |\n| false | .2 | .8 |",
        "P(B | A):  # a remark\n\n  true .9  # another\n  # a third\n  false .2",
        "A -> B\nP(B | A) = .9\nP(B | ~A) = .2",
        "P(B) = noisy_or(A: 7/8, leak: .2)",
        "P(B | A) = .9\nP(B | ~A) = .2\nask P(B)\ncheck P(B) = 1",
    ],
)
def test_ways_to_write_a_table(table):
    assert parse(f"P(A) = .3\n{table}") == TWO


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1", R(1, 10)),
        ("2e-3", R(1, 500)),
        ("2E-3", R(1, 500)),
        ("12.5%", R(1, 8)),
        ("50 %", R(1, 2)),
        ("1 / 3", R(1, 3)),
        ("¾", R(3, 4)),
        ("10⁻³", R(1, 1000)),
        ("2^-2", R(1, 4)),
        ("2**3^2/1024", R(1, 2)),
        ("1 - .2 × 3", R(2, 5)),
        ("1/2/2", R(1, 4)),
        ("1-p", 1 - p),
        ("1 - p", 1 - p),
        ("2p", 2 * p),
        ("p²", p**2),
        ("p(1 - p)", p * (1 - p)),
        ("(p q)", p * q),
        ("p/(p + 1)", p / (p + 1)),
        ("exp(-p)", sympy.exp(-p)),
        ("sqrt(2)/2", sympy.sqrt(2) / 2),
        ("ln(2)", sympy.log(2)),
    ],
)
def test_entries_are_exact(text, expected):
    assert sympy.simplify(parse(f"P(A) = {text}").tables["A"].row()["true"] - expected) == 0


@pytest.mark.parametrize("name", ["e", "E", "I", "N", "S", "beta", "lambda", "pi", "oo", "θ"])
def test_any_name_in_an_entry_is_a_plain_symbol(name):
    assert value(f"P(A) = {name}", "P(A)") == sympy.Symbol(name)


@pytest.mark.parametrize(
    "prior",
    [
        "P(Grade) = 1/2, 1/3, 1/6",
        "P(Grade) = 1/2 1/3",
        "P(Grade=low) = 1/6\nP(Grade=high) = 1/2",
        "P(mid) = 1/3\nP(low) = 1/6",
        "P(Grade):\n  1/2 1/3 1/6",
        "P(Grade):\n  low 1/6\n  high 1/2\n  mid 1/3",
    ],
)
def test_declared_states(prior):
    text = f"Grade: high, mid, low\nLetter: {{weak, strong}}\n{prior}\n"
    text += "P(Letter | Grade):\n  high 0.1 0.9\n  mid q 1-q\n  low 0.99"
    rows = [[R(1, 10), R(9, 10)], [q, 1 - q], [R(99, 100), R(1, 100)]]
    prior = Table(GRADE, [R(1, 2), R(1, 3), R(1, 6)])
    assert parse(text) == Network([prior, Table(LETTER, rows, [GRADE])])


@pytest.mark.parametrize("states", ["no, yes", "0, 1", "F, T", "OFF, ON", "False, True"])
def test_a_single_value_is_the_probability_of_true_wherever_true_stands(states):
    assert list(parse(f"A: {states}\nP(A) = .3").tables["A"].row().values()) == [R(7, 10), R(3, 10)]


def test_an_entry_that_starts_like_a_state_is_still_an_entry():
    text = "A, B: 1, 0\nP(A) = .5\nP(B | A):\n  1  1 / 4\n  0  1 - p"
    assert value(text, "P(B=1)") == R(5, 8) - p / 2


def test_states_are_names_and_not_positions():
    text = "X: 2, 0, 1\nP(X) = 1/2, 1/3, 1/6"
    assert [value(text, f"P(X={state})") for state in "012"] == [R(1, 3), R(1, 6), R(1, 2)]


def test_rows_and_parents_may_come_in_any_order():
    head = "A: a0, a1\nB: b0, b1, b2\nC: c0, c1\nP(A) = 1/5, 4/5\nP(B) = 1/10, 3/10, 3/5\n"
    entries = iter([".1", ".2", ".3", ".5", ".7", ".95"])
    rows = [(a, b, next(entries)) for a in ("a0", "a1") for b in ("b0", "b1", "b2")]
    for table in (
        "P(C | A, B):\n" + "\n".join(" ".join(row) for row in reversed(rows)),
        "P(C | B, A):\n" + "\n".join(f"{b} {a} {entry}" for a, b, entry in rows),
        "\n".join(f"P(c0 | {b}, {a}) = {entry}" for a, b, entry in rows),
    ):
        assert value(head + table, "P(c0)") == R(357, 500)


@pytest.mark.parametrize(
    "text",
    [
        "P(A, B):\n  true true .5\n  false true .2\n  false false .3",
        "P(A, B):\n  A B Pr\n  f f .3\n  t f 0\n  t t .5\n  f t .2",
        "P(A, B) = .5\nP(~A, B) = .2\nP(~B, ~A) = .3",
        "A, B: true, false\nP(a, b) = .5\nP(~a, b) = .2\nP(~a, ~b) = .3",
    ],
)
def test_joints(text):
    worlds = {(True, True): R(1, 2), (False, True): R(1, 5), (False, False): R(3, 10)}
    assert parse(text) == Joint([A, B], worlds)


def test_a_bare_graph_gets_thetas():
    model = parse("A -> C <- B\nC → D\nE")
    assert set(model.edges) == {("A", "C"), ("B", "C"), ("C", "D")}
    assert [variable.name for variable in model.variables] == list("ACBDE")
    assert symbn.ask(model, "P(D | ~C)").value == sympy.Symbol("theta_D_true__C_false")


def test_a_logical_node():
    text = "P(Tub) = .1\nP(Cancer) = .2\nEither := Tub or Cancer"
    assert value(text, "P(Either)") == 1 - R(9, 10) * R(4, 5)


def test_a_noisy_or():
    text = "P(B) = .5\nP(Q) = .5\nP(Alarm) = noisy_or(B: .99, Q: .01, leak: .001)"
    assert value(text, "P(~Alarm | B, Q)") == R(1, 100) * R(99, 100) * R(999, 1000)
    assert value(text, "P(Alarm | ~B, ~Q)") == R(1, 1000)


@pytest.mark.parametrize(("now", "before"), [("t", "t-1"), ("t+1", "t"), (" t ", "t − 1")])
def test_templates(now, before):
    text = f"P(R[0]) = 1\nP(R[{now}] | R[{before}]) = .7\nP(R[{now}] | ~R[{before}]) = .3"
    assert value(text, "P(R[40])") == (1 + R(2, 5) ** 40) / 2


def test_the_first_step_has_an_observation_only_if_the_question_names_it(examples):
    model = symbn.load(examples / "umbrella.bn")
    assert set(symbn.ask(model, "mpe(Umbrella[1])").assignments[0]) == {"Rain[0]", "Rain[1]"}
    assert symbn.ask(model, "P(Rain[0] | Umbrella[0])").value == R(9, 11)


@pytest.mark.parametrize("quotes", ['""', "''", "“”", "‘’", "„“", "«»"])
def test_quoted_names(quotes):
    name = f"{quotes[0]}Asy/Patch #1{quotes[1]}"
    model = parse(f"P({name}) = .3  # it's quoted")
    assert model.variables == (Variable("Asy/Patch #1"),)
    assert symbn.ask(model, f"P(~{name})").value == R(7, 10)


CLEAN = "X: x0, x1\nP(A) = 1 - 7/10\nA -> B\nP(B | A):\n  true .9\n  false .2\nP(X | -a) = .1\n"
CLEAN += "P(X | A) = 2e-1\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("X:", "\ufeffX:"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n"),
        ("\n", "\u200b\n"),
        *((" ", space) for space in "\t\u00a0\u2009\u202f\u3000"),
        *(("-", minus) for minus in "−–—‐"),
        *(("|", bar) for bar in "∣│｜"),
        ("/", "⁄"),
        ("P(", "𝑃("),
    ],
    ids=ascii,
)
def test_text_as_it_is_saved_or_pasted(old, new, tmp_path):
    text = CLEAN.replace(old, new)
    (tmp_path / "model.bn").write_bytes(text.encode())
    assert symbn.load(tmp_path / "model.bn") == parse(text) == parse(CLEAN)


def test_accents_typed_either_way_are_one_name():
    assert value("P(e\u0301te\u0301) = .3", "P(été)") == R(3, 10)
