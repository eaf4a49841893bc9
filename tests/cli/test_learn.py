import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import symbn
from symbn.topics.learning import em


@pytest.fixture
def learn(run, examples):
    for name in "cancer", "candy", "weather":
        for file in examples.glob(f"{name}.*"):
            shutil.copy(file, file.name)
    return lambda *words: run("learn", *words)


def from_text(learn, text, *words, encoding="utf-8"):
    Path("d.csv").write_bytes(text.encode(encoding))
    return learn("d.csv", *words)


def test_a_saved_model_is_asked_like_any_other(learn, run):
    learn("candy.csv", "--model", "candy.bn", "--iterations", 1, "-o", "out.bn")
    assert "= 30891/50440" in run("ask", "out.bn", "P(Bag=1)").stdout


def test_a_model_from_floats_says_so_in_its_file(learn):
    learn("candy.csv", "--model", "candy.bn", "-o", "out.bn")
    assert "approximate" in Path("out.bn").read_text(encoding="utf-8")
    assert float(symbn.posterior(symbn.load("out.bn"), "Bag")["1"]) == pytest.approx(0.4194, 1e-3)


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
@pytest.mark.parametrize(
    "words", ["candy.csv --model candy.bn", "cancer.csv", "weather.csv --structure chow-liu"]
)
def test_the_working_comes_in_every_format(learn, words, format):
    assert "The result" in learn(*words.split(), "--steps", "--format", format).stdout


@pytest.mark.parametrize("model", [(), ("--model", "weather.bn")])
@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (lambda text: text.replace(",", "\t"), "utf-16"),
        (lambda text: "Météo,,,,\n,,,,\n" + text.replace("\n", "\n,,,,\n"), "cp1252"),
        (lambda text: text.replace(",", " , ").replace("count", "COUNT"), "utf-8"),
        (lambda text: text.replace("yes", "Yes", 3), "utf-8"),
        (lambda text: text.replace("count", "Freq"), "utf-8"),
        (lambda text: text.replace("16", "15\nyes,no,yes,yes,1.0\nno,no,no,yes,0"), "utf-8"),
    ],
)
def test_data_read_the_same_however_they_were_saved(learn, change, encoding, model):
    text = change(Path("weather.csv").read_text(encoding="utf-8"))
    found = from_text(learn, text, "--json", *model, encoding=encoding)
    assert json.loads(found.stdout) == json.loads(learn("weather.csv", "--json", *model).stdout)


def test_a_workbook_rows_and_a_data_frame_are_read_like_the_file(learn):
    header, *rows = csv.reader(Path("cancer.csv").read_text(encoding="utf-8").splitlines())
    rows = [list(map(int, row)) for row in rows]
    book = openpyxl.Workbook()
    for row in [[name.upper() for name in header], *rows]:
        book.active.append(row)
    book.save("d.xlsx")
    expected = symbn.learn("cancer.csv", "cancer.bn").as_dict()
    for data in "d.xlsx", [header, *rows], (dict(zip(header, own, strict=True)) for own in rows):
        assert symbn.learn(data, "cancer.bn").as_dict() == expected
    frame = pytest.importorskip("pandas").DataFrame([*rows, [None] * 3], columns=header)
    assert symbn.learn(frame, "cancer.bn").as_dict() == expected


def test_a_header_that_looks_like_a_case_gets_a_note(learn):
    assert "If this row is a case" in from_text(learn, "hot,wet\ncold,wet\nhot,dry").stderr


def test_none_and_na_are_states_unless_they_are_called_missing(learn):
    def states(*words):
        found = json.loads(from_text(learn, "A\nNone\nNA\nx\n?\n", "--json", *words).stdout)
        return {row["states"][0]: row["value"] for row in found["tables"][0]["rows"]}

    assert states() == {"NA": "1/3", "None": "1/3", "x": "1/3"}
    assert states("--missing", "NA") == {"None": "1/2", "x": "1/2"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Asbestos,Smoking,Cancer\n0,1,1\n\n0,1,2",
            "row 4, column C (Cancer): Cancer has no state",
        ),
        ("Asbestos,Smoking,Cancer\n0,NA,1", "--missing 'NA'"),
        ("Asbestos,Smokng,Cancer\n0,1,1", "row 1: the column Smoking is missing. Is 'Smokng'"),
        ("Asbestos,Smoking\n0,1", "row 1: the column Cancer is missing"),
        ("A,B\nx,y\nx\ny,y", "row 3, column B (B): the row has 1 of"),
        ("A,B\nx,y\nx,y,z\ny,y", "row 3, column C: the row has 3 cells"),
        ("A,count\nx,1\ny,-2", "row 3, column B (count): the count -2 is negative"),
        ("A,count\nx,1\ny,", "row 3, column B (count): the count is missing"),
        ("A,count\nx,1e20", "row 2, column B (count): a count may have 15 digits"),
        ("A,count\nx,0", "every row is empty or has the count 0"),
        ("A,B,count\nx,y,2\ny,x,3\nTotal,,5", "row 4, column C (count): this row is the total"),
        ("A,B\nx,1.5\ny,2.25\nx,3.1", "row 2, column B (B): this column looks continuous"),
        ("Name\n" + "\n".join(f"n{n}" for n in range(20)), "looks like a label"),
        ("A,B\nx,?\ny,", "column B (B): this column has no values"),
        ("A,A\nx,y", "both headed 'A'"),
        ("A,B\n", "no rows below the header"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_gets_its_row_and_column(learn, text, message):
    model = ("--model", "cancer.bn") if "Asbestos" in text else ()
    result = from_text(learn, text, *model, "-o", "out.bn")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not Path("out.bn").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("cancer.bn", "Give it with --model"),
        ("cancer.csv -o out.csv", "cannot write a model as"),
        ("cancer.csv --model cancer.bn -o cancer.bn", "would overwrite"),
        ("cancer.csv --model cancer.bn -o out.bif", "cannot hold the symbol undefined_"),
        ("cancer.csv --model cancer.bn --ignore Cancer", "use --hidden Cancer"),
        ("cancer.csv --model cancer.bn --score k2", "--score needs --structure"),
        ("cancer.csv --pseudocount -1", "not negative"),
        ("cancer.csv --pseudocount -a", "not negative"),
        ("cancer.csv --pseudocount Cancer", "as in 'Cancer: 1'"),
        ("cancer.csv --pseudocount Canser:1", "Did you mean 'Cancer'"),
        ("cancer.csv --iterations 1", "is for EM on a given graph"),
        ("cancer.csv --ess 0", "must be a positive number"),
        ("cancer.csv --score k2 --ess 2", "is for --score bdeu"),
        ("cancer.csv --require Cancer->Smoking->Cancer", "make a cycle"),
        ("cancer.csv --require Cancer->Smoking --forbid Smoking<-Cancer", "both required and"),
        ("cancer.csv --count Number", "no column is headed 'Number'"),
        ("candy.csv --model candy.bn --iterations 0", "must be from 1"),
        ("candy.csv --model candy.bn --structure best --score k2", "by BIC alone"),
    ],
)
def test_bad_options_get_one_message_and_no_file(learn, words, message):
    result = learn(*words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(Path().glob("out*"))


def test_an_interrupted_run_leaves_no_file(learn, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(em, "converge", interrupt)
    assert learn("candy.csv", "--model", "candy.bn", "-o", "out.bn").exit_code == 130
    assert not Path("out.bn").exists()
