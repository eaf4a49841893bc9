"""Models of the course problems, after Gutmann, Koller and Friedman, and Lauritzen."""

import symbn

TREE = """
x1, x2, x3, x4, x5: 0, 1
factor A(x1) = 2, 4
factor B(x2) = 4, 4
factor C(x1, x2, x3) = 4, 2, 2, 6, 2, 6, 6, 4
factor D(x3, x4) = 8, 2, 2, 6
factor E(x3, x5) = 3, 6, 6, 3
factor F(x5) = 1, 8
"""
RING = """
A, B, C, D: 0, 1
factor f1(A, B) = 30, 5, 1, 10
factor f2(B, C) = 100, 1, 1, 100
factor f3(C, D) = 1, 100, 100, 1
factor f4(D, A) = 100, 1, 1, 100
"""
CHAIN = """
A, B, C: 0, 1
factor f1(A, B) = 30, 5, 1, 10
factor f2(B, C) = 100, 1, 1, 3
factor g(B) = 2, 7
"""
ASIA = "A -> T -> E -> X\nS -> L -> E -> D\nS -> B -> D"


def ask(text, question, **options):
    return symbn.ask(symbn.parse(text), question, **options)


def checked_steps(answer):
    text = str(answer.steps)
    assert "not checked" not in text
    return text


def check(text, question, answer):
    found = symbn.check(symbn.parse(text), question, answer)
    return found.verdict, [cause.name for cause in found.causes]
