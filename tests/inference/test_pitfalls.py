"""Small inputs of the kinds that other tools get wrong."""

from itertools import permutations

import pytest
import sympy
from sympy import Rational

import symbn
from symbn import Table, Variable, ask, parse

COPY = "P(X) = 1/2 \n Y := X"


def bif(tmp_path, row):
    states = [f"s{n}" for n in range(len(row))]
    path = tmp_path / "one.bif"
    path.write_text(
        f"network n {{}} variable X {{ type discrete [{len(row)}] {{ {', '.join(states)} }}; }}\n"
        f"probability (X) {{ table {', '.join(row)}; }}"
    )
    return symbn.load(path)


def test_a_row_that_floats_would_not_sum_to_1(tmp_path):
    for model in parse("X: s0, s1, s2 \n P(X) = .7, .2, .1"), bif(tmp_path, [".7", ".2", ".1"]):
        assert (ask(model, "P(s2)").value, model.notes) == (Rational(1, 10), ())


def test_a_rounded_row_from_another_tool_is_rescaled_with_a_note(tmp_path):
    model = bif(tmp_path, [".142857"] * 7)
    assert set(symbn.posterior(model, "X").values()) == {Rational(1, 7)}
    assert len(model.notes) == 1


def test_a_row_far_from_1_is_refused_by_name(tmp_path):
    with pytest.raises(symbn.ModelError, match=r"P\(X\)"):
        parse("P(X) = .5, .4")
    with pytest.raises(symbn.ModelError, match=r"P\(X\)"):
        bif(tmp_path, [".5", ".4"])


@pytest.mark.parametrize("prior", ["3/10", "p"])
@pytest.mark.parametrize("never", ["P(E | H) = 0 \n P(E | ~H) = 0", "P(E) = 0"])
@pytest.mark.parametrize(
    "question", ["P(H | E)", "P(H=* | E)", "odds(H | E)", "mpe(E)", "map(H | E)", "H(H | E=true)"]
)
def test_impossible_evidence_is_an_error_even_if_it_is_unconnected(prior, never, question):
    with pytest.raises(symbn.ImpossibleEvidence, match=r"P\(E\) = 0"):
        ask(parse(f"P(H) = {prior} \n {never}"), question)


def test_only_the_impossible_rows_of_a_table_are_undefined():
    table = ask(parse(f"{COPY} \n P(Z) = 1/3"), "P(Z | X=*, Y=*)").value
    assert list(table.values()) == [Rational(1, 3), None, None, Rational(1, 3)]


def test_tiny_is_not_impossible():
    children = {Variable(f"C{n}"): ["1/1000", "1/1000"] for n in range(120)}
    model, seen = symbn.naive_bayes(Variable("H"), "1/2", children), ", ".join(map(str, children))
    assert ask(model, f"P(H | {seen})").value == Rational(1, 2)
    evidence = ask(model, f"P({seen})")
    assert (evidence.value, evidence.as_dict()["decimal"]) == (Rational(1, 10**360), "1e-360")


def test_equal_tables_both_count():
    tests = {Variable("S"): ["4/5", "1/5"], Variable("T"): ["4/5", "1/5"]}
    model = symbn.naive_bayes(Variable("D"), "1/10", tests)
    assert ask(model, "P(D | S, T)").value == Rational(16, 25)


def test_a_loop():
    assert ask(parse("P(A) = 1/2 \n B := A \n C := A \n D := B xor C"), "P(D)").value == 0


def test_a_long_chain():
    links = (f"P(X{n + 1} | X{n}) = 1/3 \n P(X{n + 1} | ~X{n}) = 0" for n in range(39))
    model = parse("\n".join(["P(X0) = 1/2", *links]))
    assert ask(model, "P(X0 | X39)").value == 1
    assert ask(model, "P(X39)").value == Rational(1, 2 * 3**39)


def test_more_children_than_an_array_has_axes():
    children = {Variable(f"C{n}"): ["3/4", "1/4"] for n in range(700)}
    model = symbn.naive_bayes(Variable("Root"), "1/2", children)
    assert {symbn.posterior(model, v)["true"] for v in model.variables} == {Rational(1, 2)}
    seen = {child.name: True for child in children}
    assert symbn.posterior(model, "Root", seen)["false"] == Rational(1, 3**700 + 1)


def test_a_contradiction():
    assert ask(parse("P(w) = .3 \n P(u) = .6"), "P((not w and w) and u)").value == 0


@pytest.mark.parametrize("as_network", [False, True])
def test_map_is_not_mpe(as_network):
    model = parse("A, B: 0, 1 \n P(A, B): \n 0 0 .4 \n 0 1 .05 \n 1 0 .25 \n 1 1 .3")
    model = symbn.network_of(model, [("A", "B")]) if as_network else model
    world, first = ask(model, "mpe()"), ask(model, "map(A)")
    assert (world.value, world.assignments) == (Rational(2, 5), [{"A": "0", "B": "0"}])
    assert (first.value, first.assignments) == (Rational(11, 20), [{"A": "1"}])


def sixty(row):
    return symbn.Network(Table(Variable(f"X{n}", range(len(row))), row) for n in range(60))


def test_the_mpe_needs_no_joint():
    model = sixty([0.4, 0.3, 0.1, 0.1, 0.1])
    best = ask(model, "mpe()")
    assert (best.value, best.ties) == (Rational(2, 5) ** 60, 1)
    assert set(best.assignments[0].values()) == {"0"}
    with pytest.raises(symbn.TooLarge, match=r"10\^42 rows"):
        symbn.joint_of(model)


def test_ties_are_counted_and_a_few_are_listed():
    best = ask(sixty([0.5, 0.5]), "mpe()")
    assert best.ties == 2**60
    assert len({tuple(world.values()) for world in best.assignments}) == 100


def test_the_two_kinds_of_soft_evidence_differ_and_leave_the_model_alone():
    model = parse("P(A) = 1/5")
    assert ask(model, "P(A | likelihood(A: 3/4, ~A: 1/4))").value == Rational(3, 7)
    assert ask(model, "P(A | jeffrey(A: 3/4, ~A: 1/4))").value == Rational(3, 4)
    assert ask(model, "P(A)").value == Rational(1, 5)


def test_a_state_is_a_name_and_no_position():
    model = parse("X: 2, 0, 1 \n P(X) = 1/2, 1/3, 1/6")
    assert ask(model, "P(X=0)").value == symbn.probability(model, {"X": 0}) == Rational(1, 3)


def test_odd_states_stay_distinct(tmp_path):
    states = ["1", "01", "True", "None", "no way", "été", "冬", "(0,5]"]
    row = [Rational(n, 36) for n in range(1, 9)]
    symbn.save(symbn.Network([Table(Variable("X", states), row)]), tmp_path / "odd.bn")
    model = symbn.load(tmp_path / "odd.bn")
    assert [ask(model, f'P(X="{state}")').value for state in states] == row


@pytest.mark.parametrize("name", ["e", "E", "I", "N", "S", "beta", "lambda"])
def test_a_symbol_is_no_sympy_constant(name):
    model = parse(f"P(A) = {name} \n P(B) = {name}")
    assert ask(model, "P(A, B)").value == sympy.Symbol(name) ** 2
    assert ask(model, f"P(A, B) where {name} = 1/3").value == Rational(1, 9)


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_rows_and_parents_does_not_matter(step):
    head = "A: a0, a1 \n B: b0, b1, b2 \n C: c0, c1 \n P(A) = 1/5, 4/5 \n P(B) = 1/10, 3/10, 3/5"
    cases = [(a, b) for a in ("a0", "a1") for b in ("b0", "b1", "b2")]
    entries = zip(cases, [0.1, 0.2, 0.3, 0.5, 0.7, 0.95], strict=True)
    rows = [f"{' '.join(case[::step])} {entry}" for case, entry in entries]
    for order in list(permutations(rows))[::97]:
        model = parse("\n".join([head, f"P(C | {', '.join('AB'[::step])}):", *order]))
        assert ask(model, "P(c0)").value == Rational(357, 500)
