import datetime
import gzip
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from symbn import FileError, ParseError, SymbnError, UnknownName
from symbn.formats.spreadsheets import DateCell, Spreadsheet, write_sheet

HEADER = ("Größe", "P")
ROWS = [("a", "0,25"), ("b", "0,5"), ("a", "0,25")]
PLAIN = "Größe;P\na;0,25\nb;0,5\na;0,25\n"
COMMAS = 'Größe,P\na,"0,25"\nb,"0,5"\na,"0,25"\n'


@pytest.fixture
def sheet(tmp_path):
    def saved(content, expected=(), name="t.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Spreadsheet(path, expected)

    return saved


def counted(table):
    tally = table.tally()
    rows = Counter()
    for codes, count in zip(tally.codes, tally.counts, strict=True):
        rows[tuple(texts[code] for texts, code in zip(tally.texts, codes, strict=True))] += count
    return rows


@pytest.mark.parametrize("expected", [(), ("größe", "p")])
@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        COMMAS,
        PLAIN.replace(";", "\t"),
        PLAIN.replace(";", " ; "),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("\n", ";;\n") + ";;;\n",
        ";" + PLAIN.replace("\n", "\n;"),
        PLAIN.rstrip(),
        "sep=;\n" + PLAIN,
        "sep=:\n" + PLAIN.replace(";", ":"),
        "Survey\n" + PLAIN,
        "Survey;\n;\n" + PLAIN,
        "Survey, spring\nGroup 1, Monday\n" + PLAIN,
        "Survey, spring\n\n" + COMMAS,
        *(PLAIN.encode(codec) for codec in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(sheet, content, expected):
    table = sheet(content, expected)
    assert table.header == HEADER
    assert [row.cells for row in table.rows()] == ROWS
    assert counted(table) == Counter(ROWS)


def test_what_is_assumed_or_left_out_is_noted(sheet):
    table = sheet("Title\n,Größe,B\n0,a,b\n1,a,b\n".encode("cp1252"))
    assert counted(table) == {("a", "b"): 2}
    encoding, title, unnamed = table.notes
    assert "Windows-1252" in encoding
    assert "row 2 is the header" in title
    assert "column A of the sheet has no heading" in unnamed


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_late_in_a_long_file(sheet, codec):
    table = sheet(("A,B\n" + f"{'x' * 500},y\n" * 2500 + "café,y\n").encode(codec))
    assert table.tally().texts[0][1] == "café"


def test_columns_are_found_in_any_case_unless_that_is_ambiguous(sheet):
    table = sheet("a,A,Student ID,q,q\n1,2,3,4,5\n")
    assert [table.column(name) for name in ("a", "A", "student_id")] == [0, 1, 2]
    with pytest.raises(ParseError, match="columns D and E are both headed 'q'"):
        table.column("q")
    with pytest.raises(UnknownName, match="row 1: no column is headed 'Rain'"):
        table.column("Rain")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A,B\nx,y\n\nx\n", r"row 4, column B \(B\): the row has 1 of"),
        ("A,P\nx,0,25\ny,0,75\n", "row 2, column C: the row has 3 cells"),
        ('A,B\nx,"y\nx,y\n', "row 2: a quotation mark is never closed"),
        ("\n,\n", "is empty"),
        ("A,B\n".encode("utf-16-le"), "is not text"),
    ],
)
def test_faults_are_named_with_their_place(sheet, content, message):
    with pytest.raises(SymbnError, match=message):
        sheet(content).tally()


def test_ragged_rows_can_be_kept(sheet):
    rows = list(sheet("id,q\n007,1\n8\n9,0,5\n").rows(keep_ragged=True))
    assert [row.cells for row in rows] == [("007", "1"), ("8", ""), ("9", "0")]
    assert [bool(row.fault) for row in rows] == [False, True, True]


def test_numbers(sheet):
    table = sheet(PLAIN)
    assert {table.number(text) for text in ("0,25", ".25", "25 %", "1/4")} == {Rational(1, 4)}
    assert {table.number(text) for text in ("1 234", "1.234,0", "1,234.00")} == {1234}
    assert table.number("1,000") == 1
    assert table.number("many") is None
    with pytest.raises(ParseError, match="may be 1234 or a decimal"):
        table.number("1.234", is_count=True)


def test_a_workbook_gives_what_was_typed(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    marks = book.create_sheet("Marks")
    for row in ["Quiz 1"], [], ["ID", *"abcdef"]:
        marks.append(row)
    marks.append([7, 0.045, 0.1 + 0.2, datetime.date(2024, 6, 7), "=1+1", True, 1 / 3])
    for column, shape in {"A": "00000", "B": "0.00%", "G": "# ?/?"}.items():
        marks[f"{column}4"].number_format = shape
    book.save(tmp_path / "t.xlsx")
    (row,) = Spreadsheet(tmp_path / "t.xlsx", ["id"]).rows()
    assert row[:2] == (4, ("00007", "4.5%", "0.3", "2024-06-07", "=1+1", "TRUE", "1/3"))
    assert isinstance(row.cells[3], DateCell)


def test_damaged_files_are_refused(sheet):
    with pytest.raises(FileError, match="is no XLSX workbook"):
        sheet(PLAIN, name="t.xlsx")
    with pytest.raises(FileError, match="cannot read"):
        sheet(gzip.compress(PLAIN.encode())[:-9], name="t.csv.gz")


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.gz", "t.xlsx"])
def test_what_is_written_is_read_back(tmp_path, name):
    rows = [("007", "=1+1"), ("-c", 'é, "x"\ny'), ("-0.5", "@a")]
    write_sheet(tmp_path / name, ["id", "answer"], iter(rows))
    assert counted(Spreadsheet(tmp_path / name)) == Counter(rows)


def test_a_formula_is_written_as_text(tmp_path):
    for name in "t.csv", "t.xlsx":
        write_sheet(tmp_path / name, ["a", "b"], [["=1+1", -2]])
    assert (tmp_path / "t.csv").read_text() == "a,b\n'=1+1,-2\n"
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (-2, "n")]


def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_sheet(tmp_path / "t.csv", ["a"], ([1 // (6000 - n)] for n in range(7000)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(st.lists(st.sampled_from(["x", "y", ",", ",", "\n", "\n", '"', " ", "x,y\n"]), max_size=14))
def test_counting_agrees_with_reading_row_by_row(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "counted.csv"
    path.write_text("A,B\n" + "".join(pieces))
    table = Spreadsheet(path, ["A", "B"])
    try:
        rows = Counter(row.cells for row in table.rows())
    except ParseError:
        with pytest.raises(ParseError):
            table.tally()
    else:
        assert counted(table) == rows
