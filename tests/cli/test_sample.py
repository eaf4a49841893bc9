import json
from pathlib import Path

import pytest


@pytest.fixture
def sample(run, examples):
    return lambda *words: run("sample", examples / "sampling.bn", *words)


@pytest.mark.parametrize(
    ("method", "file"), [("rejection", "s.csv"), ("weighting", "s.tsv"), ("gibbs", "s.xlsx")]
)
def test_saved_samples_give_the_same_estimate(sample, method, file):
    options = "--method", method, "-n", 300, "--seed", 1, "-o", file, "--plot", "p.svg", "--json"
    (drawn,) = json.loads(sample("P(Rain | Wet)", *options).stdout)["estimates"]
    read = json.loads(sample("P(Rain | Wet)", "--from", file, "--json", "--digits", 12).stdout)
    assert float(read["decimal"]) == pytest.approx(drawn["estimate"])
    assert drawn["exact"] == "509/719"
    assert "exact: 509/719" in Path("p.svg").read_text(encoding="utf-8")


def test_a_file_may_be_as_a_spreadsheet_saved_it(sample):
    text = "My samples\n\nRAIN;wet;Weight\nTRUE;TRUE;0,4\n\nFALSE;TRUE;0,1\nFALSE;FALSE;1\n"
    Path("s.csv").write_text(text, encoding="utf-16")
    assert "= 4/5" in sample("P(Rain | Wet)", "--from", "s.csv").stdout


def test_the_model_supplies_missing_weights(sample):
    Path("s.csv").write_text("Sprinkler,Rain\ntrue,true\ntrue,false\n")
    assert "= 11/21" in sample("P(Rain | Wet)", "--from", "s.csv", "--method", "weighting").stdout


def test_given_numbers_give_samples_and_then_the_estimate(sample):
    result = sample("P(Rain | Wet)", "--numbers", ".3 .05 .1, .9 .2 .5", "--json")
    samples, estimate = map(json.loads, result.stdout.splitlines())
    assert (samples["weights"], estimate["value"]) == (["99/100", "9/10"], "11/21")


def test_an_exact_question_is_answered_as_by_ask(sample, run, examples):
    words = "gibbs(Cloudy | Rain, Sprinkler)", "--steps"
    assert sample(*words).stdout == run("ask", examples / "sampling.bn", *words).stdout != ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Rain,Wet\ntrue,true\nmaybe,true\n", "row 3, column A (Rain): Rain has no state 'maybe'"),
        ("Rain,Wet,count\ntrue,true,-2\n", "row 2, column C (count)"),
        ("Rain,Cloudy\ntrue,true\n", "no column is headed 'Wet'"),
        ("Rain,Wet\ntrue,true\ntrue\n", "row 3"),
        ("Rain,Wet\n", "no samples"),
    ],
)
def test_a_bad_file_gets_its_row_and_column(sample, text, message):
    Path("s.csv").write_text(text)
    result = sample("P(Rain | Wet)", "--from", "s.csv")
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["entropy(Rain)"], "one probability or table"),
        (["P(Rain | Wet=*)"], "needs a state for Wet"),
        (["P(Rain | factor(Wet: k))"], "needs numbers for k"),
        (["--given", "Wet", "--method", "forward"], "takes no evidence"),
        (["--given", "Wet, ~Rain, ~Sprinkler", "-o", "s.csv"], "impossible"),
        (["--thin", 10], "gibbs alone"),
        (["--method", "gibbs", "--start", "Rain"], "needs a state for Cloudy"),
        (["--method", "gibbs", "--start", "Cloudy, ~Rain, ~Sprinkler, Wet"], "probability 0"),
        (["-n", 10**10], "at most"),
        (["-o", "s.txt"], "must end in"),
        (["--plot", "p.gif"], "no format"),
        (["--numbers", "0,3 0,5"], "with a point"),
        (["--numbers", ".3 x"], "'x' is no number"),
        (["--numbers", ".3", "--seed", 1], "takes no --seed"),
        (["--numbers", ".3", "--burn-in", 0], "--numbers draws nothing at random, so it takes no"),
        (["weight(Rain)", "--given", "Wet"], "takes no --given"),
        (["--from", "s.csv"], "give a question"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(sample, tmp_path, words, message):
    result = sample(*words)
    assert result.exit_code == 2 and message in result.stderr
    assert not list(tmp_path.iterdir())
