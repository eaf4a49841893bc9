"""What students are handed, and how an exam of several sheets is marked."""

import csv
import re
import shutil
import subprocess
from fractions import Fraction as F
from pathlib import Path

import pytest

import symbn
from symbn.exams.decimals import rounded, rounding_for
from symbn.marking.terms import precision_of
from tests.exams.sheets import AWKWARD, TEST, make, model_of, posterior_and_mistakes, to_digits

PROSE = 'ask why "Explain {p}.": prose("It is {p}, \\"so\\" # it is.") [3 points, 7 lines]\n'


@pytest.fixture
def paper(tmp_path):
    """The first variant's questions and solutions, in Markdown."""

    def made(*sheets, options=()):
        folder, _ = make(tmp_path, *sheets, options=options, formats=["markdown"], variants=1)
        names = "questions", "solutions"
        return [(folder / own / "variant-01.md").read_text("utf-8") for own in names]

    return made


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_wording_stands_alone(paper):
    asked = 'ask "What is the bet worth?": 100 * P(U) - 20 * P(~U)\nask mpe(T)\n'
    questions, solutions = paper(TEST + asked)
    assert "What is the bet worth?" in questions and "most probable" in questions
    assert "100" not in questions and "mpe" not in questions
    assert "100" in solutions


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ('ask "One.": mpe(T) [show query]\nask "Two.": mpe(U)', 1),
        ('ask "One.": mpe(T) [2 points, Show query]\nask "Two.": mpe(U)', 1),
        ('show queries\nask "One.": mpe(T)\nask "Two.": mpe(U)', 2),
    ],
)
def test_a_sheet_can_ask_for_the_query(paper, lines, count):
    assert paper(TEST + lines)[0].count("mpe") == count


def test_a_paper_has_a_name_line_points_and_room(paper):
    questions, solutions = paper(f"{TEST}ask a: P(T) [1.5 points]\n{PROSE}")
    assert re.search(r"Name: .* ID: .*Variant 1", questions)
    assert "| Part | a | why | Total |" in questions and "| Points | 1.5 | 3 | 4.5 |" in questions
    assert re.search(r"Explain 0\.[0-9]+\.\n\n(<br>){7}\n", questions)
    assert "it is" not in questions
    assert re.search(r'It is 0\.[0-9]+, "so" \\# it is\.', solutions)
    assert "Name:" not in solutions and "<br>" not in solutions


def test_tables_have_one_style_of_number(paper):
    questions, solutions = paper(f"{TEST}ask P(D=* | U)")
    assert "0.15" in questions
    assert not re.search(r"(?<![0-9])\.[0-9]|=\s*\{?\\ast|=\*", questions + solutions)


@pytest.mark.parametrize(
    ("line", "gone", "kept"),
    [
        ("hide graph", ["![The graph]"], ["0.15", "P(D)"]),
        ("Hide the table of U", ["0.15"], ["![The graph]", "P(D)"]),
        ("hide P(U | D), P(D)", ["0.15", "P(D)"], ["P(T"]),
        ("hide U and graph", ["0.15", "![The graph]"], ["P(D)"]),
        ("hide tables", ["0.15", "P(D)"], ["![The graph]", "The arrows are"]),
    ],
)
def test_a_sheet_hides_what_is_to_be_found(paper, line, gone, kept):
    sheet = TEST.replace("0.05..0.3", "0.2..0.3").replace("0.1..0.4", "0.2..0.4")
    questions, solutions = paper(
        f'{sheet.replace("0.6..0.95", "0.6..0.8")}{line}\nask "Well?": P(U)'
    )
    assert [text for text in gone + kept if text in questions] == kept
    assert all(text in solutions for text in gone)


@pytest.mark.parametrize(
    ("sheet", "secret"),
    [
        ("A -> B -> C\nhide graph\nask cpdag", "rightarrow"),
        ("A -- B -- C\nhide graph\nask cliques", "Neighbours"),
        ("A -> B\nA <-> B\nhide graph\nask backdoor(A; B)", "rightarrow"),
        ("A, B: 0, 1\nfactor f(A, B) = 1, 77, 3, 4\nhide factor f\nask partition()", "77"),
        ("X ~ N(0, 1)\nY ~ N(77 X, 2)\nhide Y\nask E(Y)", "77"),
        ("P(R) = .2\ndecision D\nutility U(D) = 77, 1\nhide utility U\nask MEU()", "77"),
        ("P(A, B):\n true true .77\n false true .23\nhide tables\nask P(A)", "77"),
    ],
)
def test_every_kind_of_model_can_be_hidden(paper, tmp_path, sheet, secret):
    questions, solutions = paper(sheet)
    pictures = "".join(p.read_text("utf-8") for p in tmp_path.glob("exam/questions/*.svg"))
    assert secret not in questions and f">{secret}<" not in pictures
    assert secret in solutions


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hide table of V", "no table is called 'V'"),
        ("show graph", "'show queries'"),
        ("hide D; T", "'hide graph'"),
        ('ask prose("An answer.")', "needs a wording"),
        ('ask "Why?": prose(D)', "prose is written like this"),
        ("ask P(D) [99 lines]", "room for 25 lines"),
        ("ask Variant: P(D)", "another label"),
        ("ask P(D)\n a) 7\n b) 8", "in variant 1, none of the choices is right"),
    ],
)
def test_a_bad_line_writes_nothing(run, line, words):
    Path("sheet.bn").write_text(f"{TEST}ask first: P(T)\n{line}", "utf-8")
    result = run("exercise", "sheet.bn")
    assert (result.exit_code, Path("variants").exists()) == (2, False)
    assert words in result.stderr and "sheet.bn:12" in result.stderr


def test_a_table_of_many_states_is_a_matrix(paper):
    sheet = "X: 1..5\nP(X | A):\n true .1, .2, .3, .15, .25\n false .5, .2, .1, .1, .1\nP(A) = .3"
    questions, _ = paper(f"{sheet}\nask P(X=1)")
    assert "| $A$ | 1 | 2 | 3 | 4 | 5 |" in questions
    assert "| true | $0.1$ | $0.2$ | $0.3$ | $0.15$ | $0.25$ |" in questions


def test_the_new_words_take_no_name():
    model = symbn.parse("A: hide, show\nP(A) = prose\nP(hide | A):\nhide q\nshow r\nshow")
    assert (
        str(symbn.ask(model, "P(hide=true | A=show) + prose(1 - q) where q = 0").value)
        == "prose + r"
    )
    assert [str(own) for own in model.variables] == ["A", "hide", "show"]


@pytest.mark.parametrize(
    ("demand", "form"),
    [
        ("3 digits", r"0\.0*[1-9]\d\d"),
        ("2 decimals", r"0\.\d\d"),
        ("within 0.005", r"0\.\d\d"),
        ("exact", r"\d+/\d+"),
    ],
)
def test_choices_are_written_as_the_answer_is_demanded(tmp_path, demand, form):
    asked = (
        f"ask P(D | T) [{demand}]\nask P(D=* | T) [{demand}]\nask P(D) [{demand}]\n a) p\n b) 1-p"
    )
    folder, _ = make(tmp_path, TEST + asked, options=["--choices", 4], formats=["markdown"])
    for variant in 1, 2:
        text = (folder / f"variant-0{variant}.bn").read_text("utf-8")
        choices = re.findall(r"(?m)^  [a-d]\) (.*)", text)
        assert len(choices) == 10
        assert all(re.fullmatch(form, own) for own in choices[:4] + choices[8:])
        assert all(("/" in own) == (demand == "exact") for own in choices[4:8])
        right, _ = posterior_and_mistakes(model_of(folder, variant))
        assert sum(abs(F(own) - right) <= F(5, 1000) for own in choices[:4]) >= 1
        (letter,) = next(r for r in rows(folder / "key.csv") if r["variant"] == str(variant))[
            "choice"
        ]
        assert (
            min(choices[:4], key=lambda own: abs(F(own) - right)) == choices["abcd".index(letter)]
        )


@pytest.mark.parametrize(
    ("value", "demand", "text"),
    [
        ("258/751", {"digits": 3}, "0.344"),
        ("1/2", {"digits": 3}, "0.500"),
        ("9996/10000", {"digits": 3}, "1.00"),
        ("-160000/7", {"digits": 3}, "-22900"),
        ("1/3000", {"decimals": 2}, "0.00"),
        ("1/3", {"within": "0.001"}, "0.333"),
        ("1/7", {"within": "1%"}, "0.143"),
        ("12", {"digits": 3}, "12.0"),
    ],
)
def test_rounding_as_demanded(value, demand, text):
    precision = precision_of(
        demand.get("digits"), demand.get("decimals"), False, demand.get("within")
    )
    number = symbn.ask(symbn.parse("A"), value).value
    assert rounded(number, rounding_for(precision)) == text


def test_several_sheets_are_one_exam(run, tmp_path):
    fixed = "# A coin\nP(H) = 1/3\nask P(~H) [2 points]\n" + PROSE
    folder, notes = make(tmp_path, f"{TEST}ask P(D | T)", fixed, formats=["markdown"], variants=3)
    assert "sheet1.bn: the sheet is the same in all variants" in notes
    text = (folder / "all-questions.md").read_text("utf-8")
    assert (
        text.count("## Problem 2: A coin (5 points)") == text.count("| Points | 1 | 5 | 6 |") == 3
    )
    assert all((folder / link).is_file() for link in re.findall(r"\]\((.*)\)", text))
    assert [row["label"] for row in rows(folder / "key.csv")][:3] == ["1.Q1", "2.Q1", "2.why"]
    right = [posterior_and_mistakes(model_of(folder / "problem-1", n))[0] for n in (2, 3)]
    lines = f"7,2,{right[0]},2/3,Because.", f"8,3,{to_digits(right[1], 3)},1/3,"
    Path("class.csv").write_text("\n".join(["id,variant,1.Q1,2.Q1,2.why", *lines]), "utf-8")
    scripts = symbn.grade(folder, "class.csv").scripts
    assert [[mark.points for mark in own.marks.values()] for own in scripts] == [
        [1, 2, None],
        [1, 0, None],
    ]
    make(tmp_path, f"{TEST}ask P(D | T)", formats=["markdown"])
    assert not list(folder.glob("problem-*/*")) and (folder / "variant-02.bn").is_file()


@pytest.mark.parametrize("header", ["id,a,b", "id,a,b,why"])
def test_prose_that_was_written_on_paper_is_left_for_a_person(run, header):
    Path("one.bn").write_text("P(H) = 1/3\nask a: P(H)", "utf-8")
    Path("two.bn").write_text(f"P(H) = 1/4\nask b: P(H)\n{PROSE}", "utf-8")
    Path("class.csv").write_text(f"{header}\n1,1/3,1/4" + "," * ("why" in header), "utf-8")
    result = run("grade", "one.bn", "two.bn", "class.csv", "-o", "marks.csv")
    assert "why: in prose, and not in the table" in result.stdout
    assert [rows("marks.csv")[0][own] for own in ("a", "b", "why")] == ["1", "1", "review"]
    assert run("check", "two.bn", 'prose("Yes.")', "Yes.").exit_code == 2


def test_data_stand_on_the_paper_wherever_the_command_is_run(paper, tmp_path):
    (tmp_path / "few.csv").write_text("D\ntrue\nfalse\n", "utf-8")
    (tmp_path / "many.csv").write_text("D\n" + "true\nfalse\nfalse\n" * 20, "utf-8")
    questions, _ = paper('P(D) = p\nask likelihood("few.csv")\nask learned(P(D); "many.csv")')
    assert "| true |\n| false |" in questions and "| true | 20 |\n| false | 40 |" in questions


def test_a_graph_without_numbers_gets_none_that_no_answer_needs(paper):
    assert "P(" not in paper("A -> B -> C\nask dsep(A _|_ C)\nask parameters")[0]
    assert "P(A)" in paper("A -> B -> C\nask dsep(A _|_ C)\nask marginals()")[0]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_sample_exam_compiles_and_fits_its_pages(tmp_path, examples):
    sheets = [path.read_text("utf-8") for path in sorted(examples.glob("exam/*.bn"))]
    shutil.copy(examples / "exam" / "seedlings.csv", tmp_path)
    options = ["--shuffle", "--title", AWKWARD]
    folder, _ = make(tmp_path, *sheets, options=options, formats=["latex"])
    for name in "all-questions", "all-solutions":
        command = ["pdflatex", "-interaction=batchmode", f"{name}.tex"]
        assert subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0
        assert "Overfull" not in (folder / f"{name}.log").read_text("latin-1")


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (f"{TEST}hide table of T\nask P(T)", "the value of f, s is hidden"),
        (f'{TEST}ask "It is {{q}} or {{1-p}}, in {{D}}.": P(T)', "will see {q}, {1-p} as it is"),
        ("X ~ N(m, 1)\nask P(X > 1/2) [3 digits]", "normal distribution function"),
        ("P(D) = p\np in {0.2}\nask P(~D)\n a) 1 - p\n b) 0.8", "several choices of Q1 are right"),
        ("# Вес\nP(D) = p\nask P(D)", "LaTeX lacks some letters"),
    ],
)
def test_a_note_says_what_would_spoil_the_paper(tmp_path, sheet, words):
    assert words in make(tmp_path, sheet, formats=["latex"], variants=1)[1]


def test_a_hidden_value_that_the_introduction_gives_needs_no_note(tmp_path):
    assert "hidden" not in make(tmp_path, f"{TEST}hide P(D)\nask P(T)", formats=["latex"])[1]


@pytest.mark.parametrize(
    ("sheet", "tie"),
    [
        ("# Row\n# A, B and C lie in a row.\nA -- B -- C\nask neighbours(A)", "introduction"),
        ("A -> B -> C\nhide graph\nask parents(B)", "account of the hidden graph"),
        (f"A -> B -> C\nask parents(B)\n{PROSE}", "model answer"),
        ('A -> B\nask learned(P(B | A); "few.csv")', "data"),
    ],
)
def test_a_graph_that_the_sheet_speaks_of_is_not_shuffled(tmp_path, sheet, tie):
    (tmp_path / "few.csv").write_text("A,B\ntrue,true\nfalse,true\n", "utf-8")
    folder, notes = make(tmp_path, sheet, options=["--shuffle"], formats=["markdown"], variants=4)
    assert f"the sheet's {tie}" in notes
    assert len({path.read_text("utf-8") for path in folder.glob("*.bn")}) == 1


def test_one_variant_has_the_sheets_own_graph(paper):
    for seed in range(3):
        _, solutions = paper("Z -> X -> Y\nX <-> Y\nask parents(X)", options=["--seed", seed])
        assert r"Z \rightarrow X" in solutions


def test_answers_differ_as_they_are_demanded(tmp_path):
    folder, _ = make(tmp_path, f"{TEST}ask P(D | T) [1 digit]", formats=["markdown"], variants=5)
    answers = (F(row["answer"]) for row in rows(folder / "key.csv"))
    assert len({int(10 * own + F(1, 2)) for own in answers}) == 5


def test_a_paper_says_what_the_key_takes_for_granted(paper):
    sheet = "P(R) = p\ndecision D\ndecision E\nutility U(D, R) = 7, 1, 0, 9\nutility V(E) = 1, 2"
    questions, _ = paper(f"{sheet}\nask solve(EU(D) = 5, p)\nask policy(D)")
    assert "The utility is the sum of $U, V$." in questions and "forgotten" in questions
    assert questions.count("Answer in terms of $p$.") == 1


def test_only_the_data_that_count_are_printed(paper, tmp_path):
    lines = (f"{number},{'true' if number % 4 else ''},secret\n" for number in range(40))
    (tmp_path / "d.csv").write_text("id,D,remark\n" + "".join(lines), "utf-8")
    questions, _ = paper('P(D) = p\nask learned(P(D); "d.csv", pseudocount: 1)')
    assert "| ? | 10 |\n| true | 30 |" in questions and "secret" not in questions


def test_the_remedy_for_mpe_for_map_ends_its_note(tmp_path):
    sheet = f"{TEST}ask map(D | T)\n"
    notes = [
        make(tmp_path, sheet + more, formats=["markdown"])[1] for more in ("", "ask 1 * map(D | T)")
    ]
    assert ["mpe-for-map" in own for own in notes] == [True, False]
    assert r"1 \cdot" not in (tmp_path / "exam/questions/variant-01.md").read_text("utf-8")


def test_a_script_of_another_variant_waits_for_a_person(run, tmp_path):
    folder, _ = make(tmp_path, f"{TEST}ask P(D | T)\nask P(T)", formats=["markdown"])
    others = [row["decimal"] for row in rows(folder / "key.csv") if row["variant"] == "2"]
    Path("class.csv").write_text(f"id,variant,Q1,Q2\n7,1,{','.join(others)}", "utf-8")
    words = "grade", folder, "class.csv", "-o", "upload.csv", "--gradebook", "moodle"
    run(*words)
    assert rows("upload.csv")[0]["exam"] == ""
    Path("seen.csv").write_text("id,Q1,Q2,review\n7,0,0,\n", "utf-8")
    run(*words, "--reviewed", "seen.csv")
    assert rows("upload.csv")[0]["exam"] == "0"


@pytest.mark.parametrize(("entry", "demand"), [(".003", "2 decimals"), (".96", "1 digit")])
def test_the_right_choice_has_digits_enough_to_say_something(paper, entry, demand):
    sheet = f"P(D) = {entry}\nask P(D) [{demand}]"
    assert f"0{entry} — right" in paper(sheet, options=["--choices", 3])[1]
