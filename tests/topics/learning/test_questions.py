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
