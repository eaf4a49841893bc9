"""Streams that fail, locales without accents, Windows, and a machine without Graphviz."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from symbn import limits
from symbn.cli.main import main
from symbn.render.pictures import graphviz, layouts
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Form

posix = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs sh and /dev/full")


@pytest.fixture
def shell(run, examples):
    def start(line, **settings):
        line = line.replace("symbn ", '"$0" -m symbn ').replace("EXAMPLES", '"$1"')
        words = ["sh", "-c", line, sys.executable, examples]
        return subprocess.run(
            words, env=os.environ | settings, capture_output=True, encoding="utf-8"
        )

    return start


@posix
@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "line",
    [
        "symbn ask EXAMPLES/asia.bn 'P(Asia)' >/dev/full",
        "symbn ask EXAMPLES/asia.bn 'P(Asia)' >&-",
        "symbn --help >/dev/full",
        "ulimit -f 1; symbn ask EXAMPLES/asia.bn 'P(Asia | XRay)' --steps >cut_off.txt",
    ],
)
def test_output_that_cannot_be_written_is_an_error(shell, line, unbuffered):
    done = shell(line, PYTHONUNBUFFERED=unbuffered, PYTHONDONTWRITEBYTECODE="1")
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert message.startswith("error: cannot write to standard output")


@posix
@pytest.mark.slow
def test_a_reader_that_has_had_enough_is_no_error(shell):
    done = shell("{ symbn ask EXAMPLES/asia.bn '9^99999' '9^99998'; echo $? >&2; } | head -c 1")
    assert done.stderr == "141\n"


@posix
@pytest.mark.slow
def test_closed_streams_that_are_not_needed(shell):
    assert shell("symbn ask EXAMPLES/asia.bn 'P(Asia)' -o a.txt >&- 2>&-").returncode == 0
    assert "1/100" in Path("a.txt").read_text("utf-8")


@posix
@pytest.mark.slow
def test_accents_in_an_ascii_locale(shell):
    Path("a.csv").write_text("id,Q1,Q2,Q3,Q4,Q5,Q6\nJosé,0.0843,,,,,\n", "utf-8")
    settings = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = shell("symbn grade EXAMPLES/quiz.bn a.csv --feedback pages", **settings)
    assert (done.returncode, "José" in done.stdout) == (0, True)
    assert [page.stem for page in Path("pages").iterdir()] == ["José"]


def test_windows_leaves_the_arguments_alone(monkeypatch, capsys, examples):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr(click.core, "os", Windows())
    monkeypatch.setattr(os.path, "expanduser", lambda word: word.replace("~", "C:/Users/"))
    words = ["check", str(examples / "burglary.bn"), "mpe(~Earthquake, ~John, ~Mary)"]
    monkeypatch.setattr(sys, "argv", ["symbn", *words, "~Burglary, ~Alarm"])
    with pytest.raises(SystemExit) as ended:
        main(prog_name="symbn")
    assert (ended.value.code, capsys.readouterr().out[:5]) == (0, "exact")


def test_all_but_pictures_work_without_graphviz(run, monkeypatch, examples):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    layouts._laid.cache_clear()
    assert not graphviz.is_installed()
    model = examples / "screening.bn"
    drawn = run("draw", model, "-o", "a.svg")
    assert (drawn.exit_code, "pygraphviz" in drawn.stderr) == (2, True)
    assert run("draw", model, "-o", "a.dot").exit_code == 0
    made = run("exercise", model, "--variants", 1)
    assert (made.exit_code, "no graph" in made.stderr) == (0, True)
    outline = JOBS["model"](Form({"text": "A -> B"}, limits.MEMORY_BYTES))
    assert "pygraphviz" in outline["whyListed"]
