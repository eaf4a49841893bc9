"""Questions that name a data file, and the checking of their answers."""

import shutil
from pathlib import Path

import pytest

import symbn

TREE, BEST = 'chow_liu("weather.csv")', 'best_graph("weather.csv")'
UNSEEN = 'learned(P(Cancer=1 | Asbestos=1, Smoking=1); "cancer.csv")'


@pytest.fixture(autouse=True)
def folder(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "own")
    monkeypatch.chdir(tmp_path / "own")


@pytest.mark.parametrize(
    ("model", "question", "answer", "verdict"),
    [
        ("candy", 'learned(P(Bag=1); "candy.csv", iterations: 1)', "0.6124", "rounded"),
        ("candy", 'loglikelihood("candy.csv")', "-2044", "rounded"),
        ("cancer", UNSEEN, "undefined", "exact"),
        ("cancer", UNSEEN, "1/2", "wrong"),
        ("cancer", 'learned(P(Smoking=1); "cancer.csv")', "undefined", "wrong"),
        ("cancer", 'learned(P(Smoking=1); "cancer.csv", pseudocount: a)', "(2+a)/(5+2a)", "exact"),
        ("cancer", 'k2_score("cancer.csv")', "1/30 * 1/60 * 1/2 * 1/6 * 1/3", "exact"),
        ("weather", TREE, "Wet -- Rain -- Cloudy -- Sprinkler", "exact"),
        ("weather", TREE, "Wet -> Rain -> Cloudy -> Sprinkler", "exact"),
        ("weather", TREE, "Wet -> Rain <- Cloudy -> Sprinkler", "wrong"),
        ("weather", TREE, "Rain -- Cloudy -- Sprinkler", "wrong"),
        ("weather", BEST, "Sprinkler -> Cloudy -> Rain -> Wet <- Sprinkler", "exact"),
        ("weather", BEST, "Sprinkler -> Cloudy <- Rain -> Wet <- Sprinkler", "wrong"),
        ("weather", BEST, "Cloudy -> Rain -> Wet -> Cloudy", "wrong"),
    ],
)
def test_verdicts(model, question, answer, verdict):
    assert symbn.check(symbn.load(f"{model}.bn"), question, answer).verdict == verdict


@pytest.mark.parametrize(
    ("model", "question"),
    [
        ("candy", 'likelihood("candy.csv", hidden: Bag)'),
        ("candy", 'elbo("candy.csv", q: "candy.bn")'),
        ("candy", 'learned(P(red); "candy.csv", iterations: 1, pseudocount: "Bag=1: 2")'),
        ("weather", 'bdeu_score("weather.csv", ess: 1/2)'),
        ("weather", 'bic_score("weather.csv")'),
        ("weather", 'best_graph("weather.csv", score: K2)'),
        ("weather", TREE),
        ("weather", 'learned(P(Rain | Wet); "weather.csv", structure: chow-liu)'),
        ("weather", 'empirical(MI(Rain; Wet); "weather.csv")'),
    ],
)
def test_a_question_has_working_and_reads_back_as_it_was_understood(model, question):
    model = symbn.load(f"{model}.bn")
    found = symbn.ask(model, question)
    assert len(found.steps) > 1
    assert symbn.ask(model, found.question).as_dict() == found.as_dict()


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ('learned(P(Bag=1); "candy.csv")', "iterations: 1"),
        ('learned(P(Bag); "candy.csv", iterations: 1)', "one number"),
        ('learned(P(Bag=1); "candy.csv", iterations: x)', "must be from 1"),
        ('k2_score("candy.csv")', "row 2: Bag has no value"),
        ('best_graph("candy.csv")', "needs complete data"),
        ('likelihood("candy.csv", ess: 1)', "takes these options"),
        ('likelihood("../outside.csv")', "only files in or below"),
    ],
)
def test_a_question_without_an_answer_says_why(question, message):
    shutil.copy("candy.csv", Path("..", "outside.csv"))
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(symbn.load("candy.bn"), question)


@pytest.fixture
def coin():
    Path("d.csv").write_text("A,B,count\ntrue,true,3\ntrue,false,1\nfalse,true,6\n", "utf-8")
    return symbn.parse("P(A) = p\nP(B | A) = 1/2\nP(B | ~A) = 1/2")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ('loglikelihood("d.csv") / 10', "(4 ln(p) + 6 ln(1 - p)) / 10 - ln(2)"),
        ('learned(P(A); "d.csv") - P(A)', "2/5 - p"),
        ('empirical(P(A | B); "d.csv") * 3', "1"),
        ('likelihood("d.csv") where p = 1/2', "1/2^20"),
        ('diff(loglikelihood("d.csv"), p)', "4/p - 6/(1 - p)"),
        ('solve(diff(loglikelihood("d.csv"), p) = 0, p)', "2/5"),
        ('elbo("d.csv") - loglikelihood("d.csv")', "0"),
        ('1 / k2_score("d.csv")', "2310 * 20 * 7"),
        ('bdeu_score("d.csv") < 1', "true"),
        ('learned(P(A); "d.csv", pseudocount: p) where p = 1/2', "9/22"),
        ('P(A | likelihood(A: 4, ~A: 1)) / learned(P(A); "d.csv") where p = 1/2', "2"),
    ],
)
def test_a_number_from_data_is_a_quantity(coin, question, answer):
    assert symbn.check(coin, question, answer).verdict == "exact"
    assert len(symbn.ask(coin, question).steps) > 2


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (f"2 * {UNSEEN}", "is undefined: it needs a row"),
        ('sum(Cancer: learned(P(Cancer=1); "cancer.csv"))', "Put the sum inside"),
        ('1 + chow_liu("cancer.csv")', "must be the whole question"),
    ],
)
def test_what_cannot_stand_in_arithmetic(question, message):
    with pytest.raises(symbn.SymbnError, match=message):
        symbn.ask(symbn.load("cancer.bn"), question)


def test_the_working_of_one_learned_entry_shows_that_entry():
    question = 'learned(P(Cancer=1 | Asbestos=0, Smoking=0); "cancer.csv", pseudocount: 1)'
    text = symbn.ask(symbn.load("cancer.bn"), question).steps.render()
    assert (text.count("Counts of"), text.count(" + 1) / (")) == (1, 1)
    assert "(0 + 1) / (2 + 2)" in text
    assert "Smoking=0) = 1/4 = 0.25    table look-up" in text


def test_the_working_of_a_frequency_counts_the_variables_that_are_named():
    text = symbn.ask(symbn.load("weather.bn"), 'empirical(P(Rain); "weather.csv")').steps.render()
    assert "25 / 50" in text
    assert "Cloudy" not in text


@pytest.mark.parametrize(
    ("rows", "question", "said", "unsaid"),
    [
        ("A\nx\nNA", 'likelihood("d.csv")', "use missing: NA.", "missing="),
        ("A,B\nx,x", 'learned(P(A=x); "d.csv", score: k2)', "option score needs the option", "="),
        ("A,count\nx,1/2\ny,1", 'best_graph("d.csv", score: k2)', "Use score: bic.", "="),
        ("A,count\nx,1/2\ny,1", 'k2_score("d.csv")', "whole counts only", "bic"),
        ("A\n1.5\n2.5\n3.5", 'empirical(P(A); "d.csv")', "use count: A.", "ignore"),
        ("A\n1\n2\n3\n4", 'bic_score("d.csv")', "use count: A.", "ignore"),
        ("A\nx", 'likelihood("cancer.bn")', "is a model", "option"),
        ("A\nx", 'learned(P(A); "d.csv", structure: best, iterations: 1)', "for EM", "model"),
    ],
)
def test_advice_names_only_the_options_of_the_question(run, rows, question, said, unsaid):
    Path("d.csv").write_text(rows, "utf-8")
    Path("m.bn").write_text("A", "utf-8")
    advice = run("ask", "m.bn", question).stderr.splitlines()[0]
    assert said in advice
    assert unsaid not in advice
    assert "--" not in advice


def test_a_note_on_the_file_reaches_the_user_from_inside_arithmetic(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("A,Colour\ntrue,red\nfalse,blue\n", "utf-8")
    (note,) = symbn.ask(symbn.parse("P(A) = 1/3"), 'likelihood("d.csv") / 2').notes
    assert "Colour" in note


def test_a_symbol_as_pseudocount_takes_a_value(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("A\ntrue\nfalse\nfalse\n", "utf-8")
    model, learned = symbn.parse("P(A) = 1/3"), 'learned(P(A); "d.csv", pseudocount: n)'
    found = symbn.ask(model, f"{learned} where n = 2")
    assert str(found.value) == "3/7" and found.steps
    solved = symbn.ask(model, f"solve({learned} = 3/7, n)")
    assert solved.value == [2] and solved.steps
