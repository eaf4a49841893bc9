import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import symbn

LONG = "P(A) = 1/3^10000"


@pytest.fixture
def disease(examples):
    return examples / "disease_test.bn"


def saved(text, name="model.bn"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def objects(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_answer_goes_to_stdout(run, disease):
    result = run("ask", disease, "P(disease|test)")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == "P(Disease | Test) = 95/2093 ≈ 0.04539\n"


def test_json_has_one_object_a_line(run, disease):
    questions = "P(Disease | Test)", "P(Test=*)", "P(Test) < 1/2", "mpe(Test)"
    number, table, truth, best = objects(run("ask", disease, *questions, "--json"))
    assert (number["question"], number["value"]) == ("P(Disease | Test)", "95/2093")
    assert float(number["decimal"]) == 0.04539
    assert table["value"] == {
        "variables": ["Test"],
        "rows": [
            {"states": ["true"], "value": "2093/100000"},
            {"states": ["false"], "value": "97907/100000"},
        ],
    }
    assert truth["value"] is True
    assert (best["value"], best["assignments"]) == ("1998/2093", [{"Disease": "false"}])


def test_json_of_symbols(run):
    questions = "P(A | factor(A: k))", "solve(P(A | factor(A: k)) = 6/7, k)"
    formula, solutions = objects(run("ask", saved("P(A) = 2/3"), *questions, "--json"))
    assert formula["value"] == "2*k/(2*k + 1)"
    assert "decimal" not in formula
    assert solutions["value"] == ["3"]


def test_rows_with_impossible_evidence_are_undefined(run):
    model = saved("P(X) = .5\nY := X")
    (table,) = objects(run("ask", model, "P(X | X=*, Y=*)", "--json"))
    assert sorted(row["value"] for row in table["value"]["rows"]) == ["0", "1", *["undefined"] * 2]


def test_the_columns_of_a_table_line_up(run):
    model = saved("G: x, longer, longest_of_all\nP(G) = 1/3, 1/7")
    rows = run("ask", model, "P(G)").stdout.splitlines()[-3:]
    assert len({row.index("≈") for row in rows}) == 1


def test_digits(run, disease):
    assert "≈ 0.04538939322\n" in run("ask", disease, "P(Disease | Test)", "--digits", 10).stdout
    assert run("ask", disease, "P(Test)", "--digits", 0).exit_code == 2


def test_without_a_question_the_files_own_lines_are_answered(run):
    model = saved("P(A) = 1/3\nask P(~A)\ncheck P(A) = 1/2\ncheck P(A) < 1\ncheck odds(A) is 7")
    values = [answer["value"] for answer in objects(run("ask", model, "--json"))]
    assert values == ["2/3", "1/3", True, "1/2"]


def test_nothing_to_answer(run):
    result = run("ask", saved("P(A) = 1/3"))
    assert result.exit_code == 2
    assert "no ask or check lines" in result.stderr


def test_a_false_statement_is_still_an_answer(run, disease):
    assert objects(run("ask", disease, "P(Test) = 1", "--json"))[0]["value"] is False


def test_a_bad_question_is_shown_and_the_others_are_answered(run, disease):
    result = run("ask", disease, "P(Disease | Tes)", "P(Test)")
    assert result.exit_code == 2
    assert "2093/100000" in result.stdout
    assert result.stderr == (
        "error: no variable or state is called 'Tes'. Did you mean 'Test'?\n"
        "  P(Disease | Tes)\n"
        "              ^^^\n"
    )


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("P(A) = .5\nP(B) = .5, .4", "error: model.bn:2:1: "),
        ("P(A) = .5\n\nask P(B)", "error: model.bn:3:7: "),
        ("P(A) = 0\nask P(A | A)", "error: model.bn:2:5: the evidence is impossible"),
    ],
)
def test_errors_in_a_file_name_their_place(run, text, start):
    result = run("ask", saved(text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(start)


def test_files_that_cannot_be_read(run):
    Path("latin.bn").write_bytes("P(A) = .5\n# été".encode("latin-1"))
    Path("cut.bn.gz").write_bytes(gzip.compress(b"P(A) = .5")[:-6])
    for name, words in {
        "latim.bn": "Did you mean 'latin.bn'?",
        "latin.bn": "latin.bn:2: this is not UTF-8",
        "cut.bn.gz": "cannot read",
        ".": "cannot read",
        saved("P(A) = .5", "model.docx"): "cannot tell the format",
    }.items():
        result = run("ask", name, "P(A)")
        assert result.exit_code == 2
        assert words in result.stderr


def test_a_text_file_is_read_as_bn(run):
    assert objects(run("ask", saved("P(A) = .5", "m.txt"), "P(A)", "--json"))[0]["value"] == "1/2"


def test_output_to_a_file(run, disease):
    result = run("ask", disease, "P(Test)", "-o", "out.txt")
    assert (result.exit_code, result.stdout) == (0, "")
    assert Path("out.txt").read_text(encoding="utf-8") == run("ask", disease, "P(Test)").stdout


def test_a_failure_leaves_the_output_file_as_it_was(run, disease):
    saved("old", "out.txt")
    assert run("ask", disease, "P(Test)", "P(Nothing)", "-o", "out.txt").exit_code == 2
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_the_model_is_never_overwritten(run):
    assert run("ask", saved("P(A) = .5"), "P(A)", "-o", "./model.bn").exit_code == 2
    assert Path("model.bn").read_text() == "P(A) = .5"


def test_a_plan_that_is_too_large_names_the_option(run):
    roots = [f"P(X{i}) = .5" for i in range(16)]
    pairs = [(i, j) for i in range(16) for j in range(i)]
    model = saved("\n".join([*roots, *(f"Y{i}_{j} := X{i} or X{j}" for i, j in pairs)]))
    question = f"P(X0 | {', '.join(f'Y{i}_{j}' for i, j in pairs)})"
    refused = run("ask", model, question, "--max-memory", "10KB")
    assert refused.exit_code == 2
    assert "--max-memory" in refused.stderr
    assert objects(run("ask", model, question, "--json"))[0]["value"] == "16/17"


def test_the_users_own_order(run, examples):
    asked = "ask", examples / "five_nodes.bn", "P(d, e)", "--json", "--order"
    assert objects(run(*asked, "C,B,A"))[0]["value"] == "30443/100000"
    assert run(*asked, "C,Q").exit_code == 2


def test_a_long_fraction_is_whole_in_pipes_json_and_files(run):
    asked = "ask", saved(LONG), "P(A)"
    digits = objects(run(*asked, "--json"))[0]["value"].removeprefix("1/")
    assert len(digits) == 4772
    assert int(digits[-50:]) == pow(3, 10000, 10**50)
    assert digits in run(*asked).stdout
    run(*asked, "-o", "out.txt")
    assert digits in Path("out.txt").read_text(encoding="utf-8")


def test_a_long_fraction_is_abridged_on_a_terminal(tmp_path, examples):
    pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")
    command = [sys.executable, "-m", "symbn", "ask", saved(LONG, tmp_path / "long.bn"), "P(A)"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal, cwd=examples.parent):
        os.close(terminal)
        shown = os.read(screen, 10_000).decode()
        os.close(screen)
    assert len(shown) < 300
    assert "…" in shown
    assert "e-4772" in shown


def test_help_and_version(run):
    assert "symbn ask disease_test.bn 'P(Disease | Test)'" in run("ask", "--help").stdout
    assert run("--version").stdout == f"symbn {symbn.__version__}\n"
