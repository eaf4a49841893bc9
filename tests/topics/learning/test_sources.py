"""Cases from Python's containers, and from files with spaces or numbers for headings."""

from pathlib import Path

import numpy as np
import pytest
from sympy import Rational

import symbn

CASES = [[0, 1], [1, 1], [0, 0], [1, 1], [1, 0]]


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


@pytest.mark.parametrize("gap", [None, float("nan"), "?", ""])
def test_a_row_of_only_gaps_is_a_case(gap):
    rows = [{"A": True}, {"A": False}, {"A": gap}]
    found = symbn.learn(rows, symbn.parse("P(A) = 1/4"), iterations=1)
    assert (symbn.probability(found.model, "A"), found.cases) == (Rational(5, 12), 3)


def test_an_empty_row_of_a_file_is_no_case_and_gets_a_note(tmp_path):
    (tmp_path / "d.csv").write_text("A,B\ntrue,true\n,\nfalse,?\n")
    found = symbn.learn(tmp_path / "d.csv", symbn.parse("P(A) = 1/4\nP(B) = 1/2"), iterations=1)
    assert found.cases == 2
    assert "row 3: an empty row is no case" in found.notes[0]


@pytest.mark.parametrize("model", [None, "X"])
def test_a_category_that_does_not_occur_is_a_state(pandas, model):
    column = pandas.Categorical(["lo", "lo", "mid"], categories=["lo", "mid", "hi"])
    graph = model and symbn.bare_graph([], [model])
    found = symbn.learn(pandas.DataFrame({"X": column}), graph, pseudocount=1)
    assert list(symbn.posterior(found.model, "X").items()) == [
        ("lo", Rational(1, 2)),
        ("mid", Rational(1, 3)),
        ("hi", Rational(1, 6)),
    ]


@pytest.mark.parametrize(
    "array",
    [
        np.array(CASES),
        np.array(CASES, float),
        np.array(CASES, object),
        np.array(list(map(tuple, CASES)), [("0", int), ("1", int)]),
    ],
)
def test_arrays(array):
    found = symbn.learn(array, pseudocount=1)
    assert symbn.probability(found.model, {"0": 1}) == Rational(4, 7)
    assert not any("heading" in note for note in found.notes)


def test_an_array_with_a_header():
    found = symbn.learn(np.array([["A", "B"], *CASES]), symbn.parse("A -> B"))
    assert symbn.probability(found.model, "B=1", "A=1") == Rational(2, 3)


@pytest.mark.parametrize("shape", [(), (2, 2, 2), (0, 2), (3, 0)])
def test_an_array_that_is_no_table(shape):
    with pytest.raises(symbn.ParseError, match=r"shape|no rows"):
        symbn.learn(np.zeros(shape))


def test_a_frame_with_numbered_columns(pandas):
    frame = pandas.DataFrame(np.array(CASES))
    found = symbn.learn(frame, structure="chow-liu", root=1, pseudocount={1: 2, 0: 1})
    assert (found.model.edges, found.notes) == ((("1", "0"),), ())
    assert symbn.probability(found.model, {"1": 1}) == Rational(5, 9)


def test_a_file_with_numbered_columns(run):
    Path("d.csv").write_text("1,2\nx,u\nx,v\ny,u\n")
    assert run("learn", "d.csv", "--pseudocount", "1", "-o", "m.bn").exit_code == 0
    assert symbn.probability(symbn.load("m.bn"), {"1": "x"}) == Rational(3, 5)


@pytest.mark.parametrize(
    "text",
    [
        "A B\nyes yes\nyes no\nyes yes\nno no\n",
        "A   B\nyes yes\nyes no\nyes yes\nno  no\n",
        '"A" "B"\n"1" "yes" "yes"\n"2" "yes" "no"\n"3" "yes" "yes"\n"4" "no" "no"\n',
        "A B\n1 TRUE TRUE\n2 TRUE FALSE\n3 TRUE TRUE\n4 FALSE FALSE\n",
        " A B \n1 yes yes \n2 yes no\n\n3 yes yes  \n4 no no ",
        "A\tB\n1\tyes\tyes\n2\tyes\tno\n3\tyes\tyes\n4\tno\tno\n",
    ],
)
@pytest.mark.parametrize("model", ["A -> B", None])
def test_tables_as_r_writes_them(tmp_path, text, model):
    (tmp_path / "d.txt").write_text(text)
    graph = model and symbn.parse(model)
    found = symbn.learn(tmp_path / "d.txt", graph, **({} if model else {"require": ["A -> B"]}))
    assert [variable.name for variable in found.model.variables] == ["A", "B"]
    assert symbn.probability(found.model, "B", "A") == Rational(2, 3)


@pytest.mark.parametrize(
    ("text", "name", "state"),
    [
        ("Home town\nNew York\nLeeds\nNew York\n", "Home town", "New York"),
        ("Sky\nlight rain\nheavy rain\nlight rain\n", "Sky", "light rain"),
        ('"Sky now"\n"light rain"\n"heavy rain"\n"light rain"\n', "Sky now", "light rain"),
        ('"A"\n"1" "x"\n"2" "y"\n"3" "x"\n', "A", "x"),
        ('"A" "B"\n"1" "u" "x, y"\n"2" "v" "z"\n"3" "u" "x, y"\n', "B", "x, y"),
        ("Class survey\nA, B\nx, u\ny, v\nx, u\n", "A", "x"),
    ],
)
def test_spaces_inside_cells_and_between_them(tmp_path, text, name, state):
    (tmp_path / "d.csv").write_text(text)
    assert symbn.posterior(symbn.learn(tmp_path / "d.csv").model, name)[state] == Rational(2, 3)


def test_named_tuples_are_all_cases(pandas):
    rows = pandas.DataFrame(CASES, columns=["A", "B"]).itertuples(index=False)
    assert symbn.probability(symbn.learn(rows).model, "A=1") == Rational(3, 5)


def test_a_named_index_gets_a_note(pandas):
    frame = pandas.DataFrame(CASES, columns=["A", "B"]).set_index("A")
    assert "index is left out: A" in symbn.learn(frame).notes[0]


def test_a_number_for_gaps_in_a_column_of_floats():
    rows = [{"A": cell} for cell in (1.0, 0.0, -1.0)]
    found = symbn.learn(rows, symbn.parse("A: 1, 0\nP(A) = 1/4"), missing=[-1], iterations=1)
    assert symbn.probability(found.model, "A") == Rational(5, 12)
