"""Tables of cases as spreadsheets leave them."""

import openpyxl
import pytest
import sympy

import symbn

GRAPH = "Studied -> Passed"
COUNTS = "Studied,Passed,count\nyes,yes,12\nyes,no,3\n{}no,yes,4\nno,no,20\n{}"


@pytest.fixture
def learned(tmp_path):
    def learn(text, model=GRAPH):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        return symbn.learn(tmp_path / "data.csv", model and symbn.parse(model))

    return learn


@pytest.mark.parametrize(
    "totals",
    [
        ("yes,Total,15\n", "no,Total,24\n"),
        ("yes Total,,15\n", "no Total,,24\nGrand Total,,39\n"),
        ("yes,All,15\n", "no,All,24\nAll,yes,16\nAll,no,23\nAll,All,39\n"),
        ("", ",,39\n"),
    ],
)
def test_totals_are_refused(learned, totals):
    with pytest.raises(symbn.ParseError, match=r"row [46], column C .*total"):
        learned(COUNTS.format(*totals))


def test_all_may_be_a_state(learned):
    found = learned("Studied,Passed,count\nall,yes,8\nall,no,2\nnone,yes,3\nnone,no,7\n")
    assert symbn.ask(found.model, "P(Passed | Studied=all)").value == sympy.Rational(4, 5)


def test_a_second_header_is_refused(learned):
    with pytest.raises(symbn.ParseError, match="row 4: this row repeats the header"):
        learned("Studied,Passed\nyes,yes\nno,no\nStudied,Passed\nyes,no\n")


def test_an_empty_row_in_one_column_makes_no_title(learned):
    found = learned("Coin\nH\nT\nH\n\nT\nH\nH\n", None)
    assert symbn.ask(found.model, "P(Coin=H)").value == sympy.Rational(2, 3)


@pytest.mark.parametrize("model", [GRAPH, None])
def test_counts_under_another_name_get_a_hint(learned, model):
    found = learned(COUNTS.format("", "").replace("count", "Students"), model)
    assert ("the option count" if model else "count='Students'") in " ".join(found.notes)


def test_an_unclear_count_is_placed(learned):
    with pytest.raises(symbn.ParseError, match=r"row 4, column C .*may be 1200"):
        learned(COUNTS.format('no,no,"1,200"\n', ""))


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Results"])
    for line in COUNTS.format("", "").split():
        book.active.append(line.split(","))
    for cells in "A1:C1", "A3:A4", "A5:A6":
        book.active.merge_cells(cells)
    book.save(tmp_path / "data.xlsx")
    found = symbn.learn(tmp_path / "data.xlsx", symbn.parse(GRAPH))
    assert symbn.ask(found.model, "P(Passed | Studied)").value == sympy.Rational(4, 5)


@pytest.mark.parametrize("cell", ["1/0", "0/0", "1e999999999"])
@pytest.mark.parametrize("model", [GRAPH, "Studied -> Passed\nPassed -> Score", None])
def test_a_state_that_only_looks_like_a_number_is_text(learned, model, cell):
    text = f"Studied,Passed,Score\nyes,yes,{cell}\nyes,yes,{cell}\nno,no,1/1\n"
    found = learned(text, model)
    assert symbn.ask(found.model, "P(Passed)").value == sympy.Rational(2, 3)
    if model != GRAPH:
        assert symbn.ask(found.model, f'P(Score="{cell}")').value == sympy.Rational(2, 3)


def test_a_count_that_divides_by_zero_is_placed(learned):
    with pytest.raises(symbn.ParseError, match=r"row 4, column C .*division by zero"):
        learned(COUNTS.format("no,no,1/0\n", ""))


@pytest.mark.parametrize(
    "text",
    ["A,count\nnone,1\nall,3\nTotal,4\n", "A,count\nCat,1\nDust,3\nAllergy Total,4\n"],
)
def test_a_total_is_found_beside_a_state_called_all_and_under_a_longer_name(learned, text):
    with pytest.raises(symbn.ParseError, match=r"row 4, .*total"):
        learned(text, None)
