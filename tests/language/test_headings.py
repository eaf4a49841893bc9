"""A heading decides what the columns under it mean."""

import pytest

import symbn

CAUSES = "P(A) = .3\nP(C) = .5\n"


@pytest.mark.parametrize(
    "rows",
    [
        "| A | P(B=false) | P(B=true) |\n|---|---|---|\n| t | .9 | .1 |\n| f | .8 | .2 |",
        "| A | P(~b | a) | P(b | a) |\n| t | .9 | .1 |\n| f | .8 | .2 |",
        "A P(~B|A)\nt .9\nf .8",
        "A Pr(B = false | A)\nt .9\nf .8",
        "A P(B|A)\nt .1\nf .2",
        "A P(B|A)\nt .1 .9\nf .2 .8",
        "A prob\nt .1\nf .2",
        "A B\nt .1\nf .2",
        "A\nt .1\nf .2",
        "A F T\nt .9 .1\nf .8 .2",
        "A B=false B=true\nt .9 .1\nf .8 .2",
        "A -b +b\n+a .9 .1\n-a .8 .2",
        "A B P(B | A)\nt f .9\nf f .8",
        "B A P(B | A)\nt t .1\nf t .9\nt f .2\nf f .8",
        "A .1\n~A .2",
    ],
)
def test_headings_of_one_table(rows):
    indented = "".join(f"  {row}\n" for row in rows.splitlines())
    expected = symbn.parse(f"{CAUSES}P(B | A) = .1\nP(B | ~A) = .2")
    assert symbn.parse(f"{CAUSES}P(B | A):\n{indented}") == expected


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("L: weak, strong\nP(L | A):\n A P(strong | A)\n t .9\n f .2", "P(strong | A)"),
        ("P(B | A, C):\n C A P(B)\n t t 0\n t f 0\n f t .9\n f f 0", "P(B | A, ~C)"),
        ("P(B):\n P(~B) P(B)\n .1 .9", "P(B)"),
        ("P(B):\n false true\n .1 .9", "P(B)"),
        ("P(B):\n false .1\n true .9", "P(B)"),
        ("B: 0, 1\nP(B):\n 0 .1\n 1 .9", "P(B=1)"),
        ("P(B | A):\n A 1 0\n ~A 0 1", "P(B | A) * .9"),
    ],
)
def test_the_entry_is_the_one_that_the_heading_names(text, question):
    assert str(symbn.ask(symbn.parse(CAUSES + text), question).value) == "9/10"


def test_a_joint_with_its_columns_in_another_order():
    model = symbn.parse("P(A, B):\n B A P\n t f .9\n f t .1")
    assert str(symbn.ask(model, "P(B)").value) == "9/10"


def test_a_row_of_zero_and_one_is_no_heading():
    model = symbn.parse("B: 0, 1\nP(B):\n 0 1\n 1 0")
    assert symbn.ask(model, "P(B=0)").value == 1
