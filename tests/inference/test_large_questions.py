"""Questions whose joint could never be built, and plans that are refused."""

from itertools import combinations

import pytest
import sympy
from sympy import Rational

import symbn
from symbn import Network, Table, Variable, ask, parse
from symbn.errors import Option

NAMES = [f"X{n}" for n in range(40)]
COINS = Network(Table(Variable(name), "1/3") for name in NAMES)
CHAIN = parse("P(X[0]) = 1/2 \n P(X[t] | X[t-1]) = 3/4 \n P(X[t] | ~X[t-1]) = 1/4")
STEPS = [f"X[{n}]" for n in range(40)]
NONE = Rational(2, 3) ** 40


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (" or ".join(NAMES), 1 - NONE),
        (f"not ({' and '.join(NAMES)})", 1 - Rational(1, 3) ** 40),
        (" xor ".join(NAMES), (1 - Rational(1, 3) ** 40) / 2),
        (" or ".join(f"(X{n} and X{n + 20})" for n in range(20)), 1 - Rational(8, 9) ** 20),
        (f"X0 | {' or '.join(NAMES)}", Rational(1, 3) / (1 - NONE)),
        (f"X0 | jeffrey({' or '.join(NAMES)}: 1/2)", Rational(1, 6) / (1 - NONE)),
    ],
    ids=["or", "nand", "xor", "pairs", "observed", "soft"],
)
def test_a_sentence_over_forty_variables(sentence, expected):
    assert ask(COINS, f"P({sentence})").value == expected


def test_a_long_sentence_over_dependent_variables():
    assert ask(CHAIN, f"P({' or '.join(STEPS)})").value == 1 - Rational(3, 4) ** 39 / 2


def test_a_long_sentence_in_symbols():
    p = sympy.Symbol("p")
    model = Network(Table(Variable(name), p) for name in NAMES)
    assert sympy.expand(symbn.probability(model, " or ".join(NAMES)) - 1 + (1 - p) ** 40) == 0


def test_the_mpe_given_a_long_sentence():
    best = ask(COINS, f"mpe({' or '.join(NAMES)})")
    assert (best.value, best.ties) == (NONE / 2 / (1 - NONE), 40)
    assert all(list(world.values()).count("true") == 1 for world in best.assignments)


def entangled(count):
    """Each two roots have an observed child, so that one factor must hold all the roots."""
    roots = [Variable(f"R{n}") for n in range(count)]
    pairs = {Variable(f"{a}{b}"): [a, b] for a, b in combinations(roots, 2)}
    children = [Table(child, [0.9, 0.1, 0.1, 0.9], pair) for child, pair in pairs.items()]
    return Network([*(Table(r, 0.5) for r in roots), *children]), ", ".join(map(str, pairs))


@pytest.mark.slow
@pytest.mark.parametrize("question", ["P(R0 | {})", "P({})", "mpe({})", "map(R0, R1 | {})"])
def test_a_plan_that_cannot_fit_is_refused_with_its_size(question):
    model, seen = entangled(40)
    with pytest.raises(symbn.TooLarge, match=r"about [\d,.]+ GB.* entries.*max_memory") as refusal:
        ask(model, question.format(seen))
    assert "raise it with --max-memory," in refusal.value.text(Option.as_flag)


def test_the_limit_on_memory_can_be_moved():
    model, seen = entangled(12)
    with pytest.raises(symbn.TooLarge, match="limit is 10 kB"):
        ask(model, f"P(R0 | {seen})", max_memory=10 * 1024)
    assert ask(model, f"P(R0 | {seen})", max_memory=2**24).value == Rational(1, 2)


def test_a_poor_order_of_the_users_is_followed_and_so_refused():
    children = {Variable(name): [0.9, 0.2] for name in NAMES}
    model, question = symbn.naive_bayes(Variable("C"), 0.5, children), f"P({' or '.join(NAMES)})"
    assert ask(model, question).value == 1 - (Rational(1, 10) ** 40 + Rational(4, 5) ** 40) / 2
    with pytest.raises(symbn.TooLarge):
        ask(model, question, order=["C"])
