import pytest
import sympy
from sympy import Rational, log

import symbn
from symbn import ask, parse

XOR = parse("P(A) = 1/2 \n P(B) = 1/2 \n C := A xor B")


@pytest.mark.parametrize(
    ("question", "bits"),
    [
        ("entropy(A)", 1),
        ("entropy(A, B, C)", 2),
        ("entropy(C | A, B)", 0),
        ("entropy(A, B | C=true)", 1),
        ("MI(A; C)", 0),
        ("MI(A; B | C)", 1),
        ("MI(A; A)", 1),
        ("KL(P(A=* | B, C); P(A=*))", 1),
        ("KL(P(A=*); P(A=* | B, C))", sympy.oo),
        ("KL(P(A=* | B); P(A=*))", 0),
    ],
)
def test_whole_bits(question, bits):
    assert ask(XOR, question).value == bits


def test_a_sum_of_logarithms_has_a_decimal():
    found = ask(parse("P(A) = 1/4"), "entropy(A)")
    assert found.value == 2 - Rational(3, 4) * log(3) / log(2)
    assert found.as_dict()["decimal"] == "0.8113"


def test_identities_hold_exactly():
    model = parse("P(A) = 2/7 \n P(B | A) = 5/11 \n P(B | ~A) = 12/13")
    assert ask(model, "entropy(A) - entropy(A | B) - MI(A; B)").value == 0
    assert ask(model, "entropy(A, B) = entropy(A) + entropy(B | A)").value is True


def test_numbers_that_nobody_can_factor():
    hard = sympy.nextprime(10**60) * sympy.nextprime(10**70)
    model = parse(f"P(A) = {10**130 // 3}/{hard} \n P(B) = 1/{hard}")
    assert ask(model, "entropy(A)").as_dict()["decimal"] == "0.9183"
    assert ask(model, "MI(A; B)").value == 0


def test_entropy_in_symbols_peaks_at_a_fair_coin():
    model = parse("P(A) = p")
    assert symbn.entropy(model, "A").subs("p", Rational(1, 2)) == 1
    assert ask(model, "diff(entropy(A), p) where p = 1/2").value == 0
    assert ask(model, "entropy(A) where p = 0").value == 0


def test_kl_takes_only_distributions():
    with pytest.raises(symbn.QuestionError, match="sums to 1/2"):
        ask(XOR, "KL(P(A=*) / 2; P(A=*))")


def test_what_one_side_compares_cannot_range_on_the_other():
    model = symbn.parse("P(A) = 1/3\nP(B | A) = 1/2\nP(B | ~A) = 1/4")
    with pytest.raises(symbn.QuestionError, match="one side of KL"):
        symbn.ask(model, "KL(P(A); P(B | A=*))")
