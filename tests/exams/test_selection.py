import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction as F
from itertools import product

import pytest

import symbn
from symbn.errors import QuestionError
from symbn.exams import outcomes, unnoticed
from symbn.exams.selection import select
from symbn.exams.template import Template
from symbn.inference.conditioned import Options
from symbn.marking.papers import load_paper
from symbn.progress import SILENT, Progress

TEST = "P(D) = p\nP(T | D) = s\nP(T | ~D) = f\n"
UMBRELLA = """P(Rain) = p
decision Umbrella: take, leave
utility U(Umbrella, Rain):
  take true 70
  take false 20
  leave true 0
  leave false 100
"""


@pytest.fixture
def chosen(tmp_path):
    def choose(sheet, count, progress=SILENT):
        path = tmp_path / "sheet.bn"
        path.write_text(sheet, "utf-8")
        return select(Template(load_paper(path), path), count, 1, Options(progress=progress))

    return choose


def entries(variant, name):
    """The probability of true in each row of a table."""
    return [F(str(value)) for value in variant.model.tables[name].values.flat[::2]]


def numbers(variant):
    return [*entries(variant, "D"), *entries(variant, "T")]


def joint(p, s, f):
    return {(1, 1): p * s, (1, 0): p * (1 - s), (0, 1): (1 - p) * f, (0, 0): (1 - p) * (1 - f)}


def only(notes, words):
    (note,) = (note for note in notes if words in note)
    return note


def test_best_assignments_are_spread_and_do_not_tie(chosen):
    variants, _ = chosen(TEST + "ask mpe()", 8)
    best = Counter()
    for variant in variants:
        first, second, *_ = Counter(joint(*numbers(variant))).most_common()
        assert first[1] > second[1]
        best[first[0]] += 1
    assert best == dict.fromkeys(product((0, 1), repeat=2), 2)


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("P(D) > P(T)", lambda p, s, f: p > p * s + (1 - p) * f),
        ("D _|_ T", lambda p, s, f: s == f),
        ("imap(T, D)", lambda p, s, f: s == f),
        ("sample(.45, .99)", lambda p, s, f: p > F(45, 100)),
    ],
)
def test_other_answers_that_are_no_numbers_are_spread(chosen, question, holds):
    variants, notes = chosen(f"{TEST}ask {question}", 4)
    assert sum(holds(*numbers(variant)) for variant in variants) == 2
    assert "only 2 different answers, so up to 2 variants" in only(notes, "Q1")


def test_policies_are_spread_though_the_best_choice_leaves_other_entries_unused(chosen):
    variants, _ = chosen(UMBRELLA + "ask policy(Umbrella)\nask MEU()", 6)
    assert sum(entries(variant, "Rain")[0] > F(8, 15) for variant in variants) == 3


@pytest.mark.parametrize(
    ("sheet", "noun"),
    [
        (TEST + "p in 0.6..0.9\ns in 0.6..0.9\nf in 0.05..0.3\nask mpe(T)", "assignment"),
        (TEST + "p in 0.1..0.4\nask P(D) > 1/2", "answer"),
        (TEST + "s in 0.6..0.9\nf in 0.1..0.4\nask D _|_ T", "answer"),
        (TEST + "p in {0.3}\nask P(D)", "answer"),
        (UMBRELLA + "p in 0.1..0.4\nask policy(Umbrella)", "policy"),
    ],
)
def test_an_answer_that_the_ranges_hold_fast_is_reported(chosen, sheet, noun):
    note = only(chosen(sheet, 3)[1], "in all variants")
    assert note.startswith(f"Q1 has the same {noun} in all variants.")
    assert "Widen the ranges" in note


def test_a_question_that_stands_in_the_way_of_another_answer_is_named(chosen):
    variants, notes = chosen(TEST + "ask P(D | T)\nask D _|_ T", 3)
    assert all(s != f for _, s, f in map(numbers, variants))
    assert re.search(r"Q2 has the same answer.* in Q1\. Put that", only(notes, "Q2"))


def test_a_tie_that_cannot_be_avoided_is_reported(chosen):
    _, notes = chosen("P(A) = 1/2\nP(B) = p\nask mpe()", 2)
    assert "in 2 of the variants, several assignments tie in Q1" in only(notes, "tie")


def test_what_no_symbol_affects_gets_no_note_and_no_time(chosen, monkeypatch):
    fixed = ["dsep(D; T)", "blanket(D)", "parameters", 'prose("Yes.")', "P(T) <= 1"]
    calls = Counter()

    def counted(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: calls.update([name]) or original(*a, **k))

    counted(outcomes, "answer")
    counted(unnoticed, "Key")
    counts = []
    for count in 2, 20:
        assert chosen(TEST + "".join(f"ask {own}\n" for own in fixed), count)[1] == []
        counts.append(calls.copy())
        calls.clear()
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("terms", "remedy"),
    [("2 digits", "4 digits"), ("1 decimal", "4 decimals"), ("within 1%", "4 digits")],
)
def test_a_near_miss_is_named_with_the_precision_that_shows_it(chosen, terms, remedy):
    # The posterior is 0.89964, and the likelihoods alone give 0.9.
    sheet = TEST + "p in {0.499}\ns in {0.81}\nf in {0.09}\nask P(D | T) [%s]"
    (variant,), notes = chosen(sheet % terms, 1)
    note = only(notes, "unnoticed")
    assert note.startswith("in 1 of the variants") and "base-rate-ignored" in note
    assert note.endswith(f"Demand {remedy}.")
    assert symbn.check(variant.model, "P(D | T)", "0.900", digits=3).passes
    assert not symbn.check(variant.model, "P(D | T)", "0.9000", digits=4).passes
    assert not any("unnoticed" in note for note in chosen(sheet % remedy, 1)[1])


def test_no_mistake_rounds_to_the_right_answer_where_the_ranges_allow(chosen):
    def rounded(number):
        return f"{Decimal(number.numerator) / number.denominator:.2g}"

    variants, notes = chosen(TEST + "ask P(D | T) [2 digits]", 10)
    assert notes == []
    for p, s, f in map(numbers, variants):
        top, rest = p * s, (1 - p) * f
        mistaken = s, top, s / (s + f), rest / (top + rest), p, top / rest, top + rest
        assert rounded(top / (top + rest)) not in map(rounded, mistaken)


def test_mpe_for_map_is_avoided_or_else_named_with_a_question_that_shows_it(chosen):
    variants, notes = chosen(TEST + "ask map(T)", 20)
    assert not any("unnoticed" in note for note in notes)
    for worlds in (joint(*numbers(variant)) for variant in variants):
        assert max(worlds, key=worlds.get)[1] != (worlds[0, 1] + worlds[1, 1] > F(1, 2))

    variants, notes = chosen(TEST + "s in 0.7..0.9\nf in 0.7..0.9\nask map(T)", 3)
    note = only(notes, "mpe-for-map")
    assert note.startswith("in 3 of the variants")
    mistaken = str(max(joint(*numbers(variants[0])).values()))
    found = symbn.check(variants[0].model, note.rpartition(": ")[2], mistaken)
    assert found.verdict == "wrong"


def test_a_mistake_that_is_the_right_method_is_not_reported(chosen):
    _, notes = chosen("P(A) = a\nP(B) = b\nask map(A, B)", 3)
    assert not any("unnoticed" in note for note in notes)


@pytest.mark.parametrize(
    ("equation", "gap"),
    [
        ("P(T) = 1/2", lambda p, s, f: p * s + (1 - p) * f - F(1, 2)),
        ("P(T) P(D) = 1/5", lambda p, s, f: (p * s + (1 - p) * f) * p - F(1, 5)),
    ],
)
def test_few_equations_are_solved_to_find_short_solutions(chosen, monkeypatch, equation, gap):
    solve, calls = symbn.algebra.calculus.solve, []
    monkeypatch.setattr("symbn.algebra.calculus.solve", lambda *a: calls.append(a) or solve(*a))
    variants, notes = chosen(f"{TEST}ask solve({equation}, p)", 3)
    assert notes == [] and len(calls) < 100
    solutions = set()
    for variant in variants:
        root = F(str(symbn.ask(variant.model, variant.questions[0].question).value[0]))
        assert gap(root, *entries(variant, "T")) == 0 and root.denominator < 10
        solutions.add(root)
    assert len(solutions) == 3


def test_a_best_assignment_holds_for_every_value_of_an_unknown(chosen):
    variants, _ = chosen(TEST + "ask solve(P(T) = 1/2, f)\nask mpe(T)", 3)
    for variant in variants:
        assert symbn.ask(variant.model, "mpe(T)").assignments == [{"D": "true"}]
    with pytest.raises(QuestionError, match="In Q2, the best assignment depends on p"):
        chosen(TEST + "ask solve(P(T) = 1/2, p)\nask map(D)", 3)


def test_equal_logarithms_in_other_forms_are_one_answer(chosen):
    _, notes = chosen("P(A) = p\np in {1/5, 4/5, 1/3}\nask H(A)", 3)
    assert "only 2 different answers" in only(notes, "Q1")


def test_a_question_that_only_some_mistakes_are_made_on(chosen, tmp_path):
    (tmp_path / "data.csv").write_text("D\ntrue\ntrue\nfalse\n", "utf-8")
    variants, notes = chosen('P(D) = p\nask loglikelihood("data.csv")', 3)
    assert notes == [] and len({entries(variant, "D")[0] for variant in variants}) == 3


def test_a_best_assignment_with_a_symbol_in_an_exponent(chosen):
    sheet = "A, B: 0, 1\nfactor f(A, B) = w, 1, 2, exp(t)\nw in 3..9\nt in {1, 2}\nask mpe()"
    variants, _ = chosen(sheet, 2)
    assert {symbn.ask(own.model, "mpe()").assignments[0]["A"] for own in variants} == {"0", "1"}


def test_progress_counts_the_variants(chosen):
    done = Counter()

    class Counting(Progress):
        @contextmanager
        def task(self, what, total=None):
            yield lambda amount: done.update({what: amount})

    chosen(TEST + "ask P(D | T)", 3, Counting())
    assert done["choosing variants"] == 3 and done["trying numbers"] > 1000


@pytest.mark.slow
def test_the_hash_seed_changes_nothing(tmp_path):
    path = tmp_path / "sheet.bn"
    asked = "mpe()", "map(T)", "P(D | T) [1 digit]", "H(T)", "solve(P(D | factor(T: k)) = 1/2, k)"
    path.write_text(TEST + "".join(f"ask {own}\n" for own in asked), "utf-8")
    script = (
        "import sys, pathlib\n"
        "from symbn.exams.selection import Options, Template, select\n"
        "from symbn.marking.papers import load_paper\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "variants, notes = select(Template(load_paper(path), path), 5, 0, Options())\n"
        "print(ascii([own.text() for own in variants] + notes))"
    )
    words = [sys.executable, "-c", script, str(path)]
    one, two = (
        subprocess.check_output(words, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    )
    assert one == two
