"""No command loses a file: not one that it reads, one of an earlier run, or the user's own."""

import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from symbn.formats import saving

EXERCISE = ("exercise", "screening.bn", "--format", "latex", "-o", "week")


@pytest.fixture(autouse=True)
def _inputs(run, examples):
    for name in "screening.bn", "quiz.bn", "quiz_answers.csv", "cancer.bn", "cancer.csv":
        shutil.copy(examples / name, name)
    Path("j.csv").write_text("A,count\ntrue,1\nfalse,3\n")
    Path("m.txt").write_text("P(A) = .5\n")
    Path("g.dot").write_text("digraph { A -> B }")
    Path("p.txt").write_text("A _|_ B, C  given\nA _|_ B\n")
    Path("link.csv").symlink_to("j.csv")
    Path("hard.csv").hardlink_to("j.csv")


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "line",
    [
        "sample j.csv -n 5 -o j.csv",
        "sample j.csv -n 5 -o ./link.csv",
        "sample link.csv -n 5 -o hard.csv",
        "ask m.txt 'P(A)' -o m.txt",
        "ask m.txt 'empirical(P(A); \"d.txt\")' -o d.txt",
        "check m.txt 'P(A)' .5 -o m.txt",
        "draw g.dot -o g.dot",
        "convert cancer.bn cancer.bn",
        "learn cancer.csv --model cancer.bn -o cancer.bn",
        "grade quiz.bn quiz_answers.csv -o quiz_answers.csv --feedback pages",
        "verify p.txt -o p.txt",
        "axioms m.txt -o m.txt",
        "prove 'A _|_ A' --model m.txt -o m.txt",
    ],
)
def test_no_command_writes_over_what_it_reads(run, line):
    shutil.copy("j.csv", "d.txt")
    before = snapshot()
    result = run(*shlex.split(line))
    assert (result.exit_code, snapshot()) == (2, before)
    assert "overwrite" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "ask m.txt 'P(A)' -o sol.docx",
        "ask m.txt 'P(A)' --format latex -o sol.PDF",
        "check m.txt 'P(A)' .5 -o sol.xlsx",
        "ask m.txt 'P(A)' -o sol.csv",
        "check m.txt 'P(A)' .5 -o sol.bn",
        "prove 'A _|_ B' -o sol.png",
        "verify p.txt -o sol.odt",
        "draw m.txt -o sol.docx",
        "sample m.txt -n 5 -o sol.docx",
        "learn cancer.csv -o sol.docx",
        "grade quiz.bn quiz_answers.csv -o sol.docx",
    ],
)
def test_the_suffix_of_another_format_is_refused(run, line):
    assert run(*shlex.split(line)).exit_code == 2
    assert not list(Path().glob("sol*"))


@pytest.mark.parametrize("name", ["sol", "sol.txt", "q1.out", "week.3"])
def test_a_suffix_that_promises_nothing_gets_text(run, name):
    run("ask", "m.txt", "P(A)", "-o", name)
    assert Path(name).read_text("utf-8") == "P(A) = 1/2 = 0.5\n"


def test_an_exercise_is_not_made_over_its_own_sheet(run):
    run(*EXERCISE, "--variants", 2)
    shutil.copy("screening.bn", "week/variant-02.bn")
    before = snapshot()
    for count in 1, 2:
        result = run("exercise", "week/variant-02.bn", *EXERCISE[2:], "--variants", count)
        assert (result.exit_code, snapshot()) == (2, before)


def test_marks_do_not_replace_the_key(run):
    run(*EXERCISE, "--variants", 1)
    Path("a.csv").write_text("id,variant,Q1,Q2,Q3\n7,1,,,\n")
    before = snapshot()
    result = run("grade", "week", "a.csv", "-o", "week/key.csv")
    assert (result.exit_code, snapshot()) == (2, before)


def test_the_users_own_files_stay(run):
    run(*EXERCISE, "--variants", 2)
    own = [Path("week", n) for n in ("notes.txt", "variant-07.bn", "questions/variant-01.md")]
    for path in own:
        path.write_text("mine")
    result = run(*EXERCISE, "--variants", 1)
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert not list(Path().rglob("variant-02*"))
    assert "also holds variant-07.bn" in result.stderr


def test_a_key_that_symbn_did_not_write_is_not_replaced(run):
    Path("week").mkdir()
    Path("week/key.csv").write_text("door,code\nfront,1\n")
    before = snapshot()
    result = run(*EXERCISE, "--variants", 1)
    assert (result.exit_code, snapshot()) == (2, before)
    assert "key.csv" in result.stderr


@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_folder_is_replaced_whole_or_not_at_all(run, monkeypatch, method, fault):
    def write(text, names):
        with saving.together():
            for name in names:
                saving.make_folder(Path(name).parent)
                saving.write_text(Path(name), text)
            if text == "new":
                saving.remove(Path("week/gone"))

    def failing(*arguments, **options):
        calls.append(arguments)
        if len(calls) == last:
            raise fault
        return real(*arguments, **options)

    write("old", ["week/a", "week/in/b", "week/gone"])
    before, real = snapshot(), getattr(Path, method)
    for last in range(1, {"open": 3, "replace": 6}[method] + 1):  # noqa: B007
        calls = []
        with monkeypatch.context() as patch:
            patch.setattr(Path, method, failing)
            with pytest.raises((KeyboardInterrupt, saving.FileError)):
                write("new", ["week/a", "week/in/b", "week/new/c"])
        assert snapshot() == before


@pytest.fixture
def _heeding_ctrl_c():
    """A shell starts its background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.slow
@pytest.mark.usefixtures("_heeding_ctrl_c")
@pytest.mark.parametrize("method", ["open", "replace"])
def test_ctrl_c_leaves_the_old_exercise_or_the_new(run, monkeypatch, method):
    def interrupting(path, *arguments, **options):
        calls.extend([path] * (path.suffix == ".tmp"))
        if len(calls) == 3:
            calls.append(path)
            signal.raise_signal(signal.SIGINT)
        return real(path, *arguments, **options)

    states, calls, real = [], [], getattr(Path, method)
    for seed in 2, 1:
        run(*EXERCISE, "--variants", 2, "--seed", seed)
        states.append(snapshot())
    with monkeypatch.context() as patch:
        patch.setattr(Path, method, interrupting)
        assert run(*EXERCISE, "--variants", 2, "--seed", 2).exit_code == 130
    assert states[0] != states[1]
    assert snapshot() == states[method == "open"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_draft():
    Path("out.csv").write_text("old")
    before = snapshot()
    words = ["sample", "quiz.bn", "-n", "3000000", "-o", "out.csv"]
    with subprocess.Popen([sys.executable, "-m", "symbn", *words]) as process:
        while process.poll() is None and not list(Path().glob("*.tmp")):
            time.sleep(0.005)
        process.terminate()
    assert (process.returncode, snapshot()) == (128 + signal.SIGTERM, before)
