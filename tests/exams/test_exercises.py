import csv
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import networkx
import pytest

import symbn

TEST = """# A test
# One in {k} lies.
P(D) = p
P(T | D) = s
P(T | ~D) = f
p in 0.1..0.4
s in [60%, 95%]
f in 0.05..0.3 step 0.05
k in {2, 3, 5}
ask Q1: P(D | T) [2 points]
ask Q2 "It is {k} to 1.": P(D | factor(T: k))
"""


@pytest.fixture
def made(run):
    def make(sheet, *options):
        Path("sheet.bn").write_text(sheet, "utf-8")
        return run("exercise", "sheet.bn", "--format", "markdown", *options)

    return make


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def numbers(path):
    model = symbn.load(path)
    return [F(str(symbn.ask(model, q).value)) for q in ("P(D)", "P(T | D)", "P(T | ~D)")]


def mistaken(p, s, f):
    top, rest = p * s, (1 - p) * f
    swapped = p * f / (p * f + (1 - p) * s)
    return {s, top, s / (s + f), rest / (top + rest), p, top / rest, swapped}


def hand_in(run, column, folder="variants"):
    """Marks a class in which each student copies one variant's key."""
    scripts = {}
    for row in rows(f"{folder}/key.csv"):
        own = {"id": row["variant"], "Variant": f"v{row['variant']}"}
        scripts.setdefault(row["variant"], own)[row["label"]] = row[column] or row["answer"]
    with Path("class.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, scripts["1"])
        writer.writeheader()
        writer.writerows(scripts.values())
    assert run("grade", folder, "class.csv", "-o", "marks.csv").exit_code == 0
    return {(row["total"], row["review"], row["feedback"]) for row in rows("marks.csv")}


@pytest.mark.slow
def test_variants_are_friendly_distinct_and_free_of_coincidences(made, run):
    assert made(TEST, "--variants", 12).exit_code == 0
    key = {
        (int(row["variant"]), row["label"]): F(row["answer"]) for row in rows("variants/key.csv")
    }
    for number in range(1, 13):
        p, s, f = numbers(f"variants/variant-{number:02}.bn")
        assert F(1, 10) <= p <= F(4, 10) and F(6, 10) <= s <= F(95, 100) and f <= F(3, 10)
        assert (100 * p).denominator == (100 * s).denominator == (20 * f).denominator == 1
        assert key[number, "Q1"] == p * s / (p * s + (1 - p) * f)
        assert key[number, "Q1"] not in mistaken(p, s, f)
    for label in "Q1", "Q2":
        assert len({value for (_, own), value in key.items() if own == label}) == 12
    assert max(value.denominator for value in key.values()) < 200
    questions = Path("variants/questions/variant-01.md").read_text("utf-8")
    assert re.search(r"One in ([235]) lies.*It is \1 to 1", questions, re.S)
    assert "Bayes" not in questions
    assert "Bayes" in Path("variants/solutions/variant-01.md").read_text("utf-8")
    assert hand_in(run, "answer") == {("3", "", "")}


def test_a_value_that_hides_a_mistake_is_never_taken(made):
    # At 1/2 the base rate makes no difference, and at 1/5 the posterior is its own complement.
    sheet = "P(D) = p\nP(T | D) = .8\nP(T | ~D) = .2\np in {1/2, 1/5, 1/10}\nask P(D | T)"
    made(sheet, "--variants", 1)
    assert numbers("variants/variant-01.bn")[0] == F(1, 10)
    assert "only 1 of 2" in made(sheet, "--variants", 2).stderr


@pytest.mark.slow
def test_answers_that_must_repeat_are_reported(made):
    result = made(TEST + "ask Q3: P(T | ~D)", "--variants", 8)
    assert re.search("Q3 has only [456] different answers", result.stderr)


@pytest.mark.slow
def test_equations_get_solutions_where_the_ranges_allow(made):
    sheet = "P(S) = p\nP(W | S) = a\nP(W | ~S) = b\nask solve(P(W) = 1/2, b)\n"
    made(sheet, "--variants", 3)
    assert len({F(row["answer"]) for row in rows("variants/key.csv")}) == 3
    result = made(f"{sheet}p in {{0.8, 0.9}}\na in {{0.7, 0.95}}", "--variants", 2)
    assert "in 2 of the variants, Q1 has no solution" in result.stderr


@pytest.mark.slow
def test_wrong_choices_come_of_mistakes(made, run):
    made(TEST + "ask Q3: blanket(D)\nask Q4: P(D=* | T)", "--variants", 4, "--choices", 4)
    for path in Path("variants").glob("*.bn"):
        p, s, f = numbers(path)
        choices = set(map(F, re.findall(r"[a-d]\) (\S+)", path.read_text("utf-8"))[:4]))
        assert len(choices) == 4
        assert len(choices & mistaken(p, s, f)) == 3
    assert hand_in(run, "choice") == {("5", "", "")}


@pytest.mark.slow
@pytest.mark.parametrize(
    "sheet",
    [
        "P(A, B):\n true true a\n true false b\n false false 1-a-b\nask P(A | ~B)",
        "G: hi, mid, lo\nP(G) = a, b\nP(L | G):\n hi x\n mid y\n lo .1\nask mpe(L)",
        "P(R[0]) = .5\nP(R[t] | R[t-1]) = a\nP(R[t] | ~R[t-1]) = b\nask P(R[1] | R[2])",
        "P(D) = p\nP(T | D) = .9\nP(T | ~D) = r\nask solve(P(D | T) = 3/4, r)",
        "P(D) = p\nask P(D)\n a) 1 - p\n b) p",
        'P(D) = p\nask likelihood("data.csv")',
        "A\nask entropy(A)",
    ],
)
def test_other_models_and_questions(made, run, sheet):
    Path("data.csv").write_text("D\ntrue\ntrue\nfalse\n", "utf-8")
    assert made(sheet, "--variants", 2).exit_code == 0
    assert hand_in(run, "choice") == {("1", "", "")}


def test_drills_agree_with_networkx(run):
    run("exercise", "--drills", 6, "--variants", 5, "--format", "markdown")
    key = rows("variants/key.csv")
    graphs = [symbn.load(f"variants/variant-0{number}.bn").edges for number in range(1, 6)]
    for row in key:
        left, right, *given = re.findall("[A-Z]", row["question"])
        graph = networkx.DiGraph(list(graphs[int(row["variant"]) - 1]))
        assert str(networkx.is_d_separator(graph, left, right, {*given})).lower() == row["answer"]
    assert len(set(map(frozenset, graphs))) == 5
    assert [row["answer"] for row in key].count("true") == 15
    assert hand_in(run, "answer") == {("6", "", "")}


@pytest.mark.slow
def test_the_same_seed_gives_the_same_files(made):
    made(TEST + "ask Q3: blanket(D)", "--variants", 2, "--choices", 3, "--seed", 2, "-o", "other")
    for name in "12":
        words = ["exercise", "sheet.bn", "--variants", "2", "--choices", "3", "-o", name]
        root = str(Path(symbn.__file__).parents[1])
        settings = os.environ | {"PYTHONHASHSEED": name, "PYTHONPATH": root}
        subprocess.run([sys.executable, "-m", "symbn", *words], env=settings, check=True)
    one, two = (
        {p.relative_to(name): p.read_bytes() for p in Path(name).rglob("*.*")} for name in "12"
    )
    assert one == two
    assert {path.suffix for path in one} == {".bn", ".csv", ".tex", ".html", ".md", ".svg"}
    assert Path("other/key.csv").read_bytes() != one[Path("key.csv")]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.slow
def test_the_solutions_compile(made):
    made(TEST.replace("lies", "lies & 5% $_"), "--variants", 1, "--choices", 3, "--format", "latex")
    command = ["pdflatex", "-interaction=batchmode", "variants/solutions/variant-01.tex"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 0


@pytest.mark.slow
def test_earlier_variants_go_and_an_unknown_one_is_flagged(made, run):
    made(TEST, "--variants", 3)
    Path("variants/notes.txt").touch()
    made(TEST, "--variants", 2)
    assert not list(Path("variants").rglob("variant-03*"))
    assert Path("variants/notes.txt").exists()
    Path("class.csv").write_text("id,variant,Q1,Q2\na,3,1,1\nb,02,,\n", "utf-8")
    run("grade", "variants", "class.csv", "-o", "marks.csv")
    assert [row["total"] for row in rows("marks.csv")] == ["review", "0"]
    assert "give the folder" in run("grade", "sheet.bn", "class.csv").stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("p in 0.4..0.1", "from low to high"),
        ("p in 2..3", "no values within the ranges"),
        ("p in 0..1 step 0.00001", "10,000 values"),
        ("p in {0,1; 0,2}", "with a point"),
        ("p in a..b", "no short number"),
        ("q in 0.1..0.4", "no symbol is called 'q'"),
        ("p in 0.1..0.4\np in {1/2}", "a range already"),
        ("p in 0.1..0.4\nask diff(P(D), p)", "must stay a symbol"),
    ],
)
def test_a_bad_range_writes_nothing(made, line, words):
    result = made(f"P(D) = p\nask P(D)\n{line}")
    assert (result.exit_code, Path("variants").exists()) == (2, False)
    assert words in result.stderr
