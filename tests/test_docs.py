"""Runs the examples in the README, the manual and the package's docstrings.

Each page gets a scratch folder that holds `worked_examples/`, and its blocks run in order:

- a block with `title="x.bn"` is saved under that name;
- in a `console` block, each `$ symbn` or `$ cat` line runs, and must print what follows it;
- `pycon` blocks are doctests, and share their names.

In shown output, `...` matches anything, and runs of white space are alike.
"""

import doctest
import importlib
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("worked_examples/*.md")]
ARCHITECTURE = ROOT / "docs" / "architecture.md"
MODULES = [p for p in ROOT.glob("symbn/**/*.py") if ">>> " in p.read_text(encoding="utf-8")]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

BLOCK = re.compile(
    r"^ *(?P<fence>```+)(?P<info>[^`\n]*)\n(?P<body>.*?)^ *(?P=fence) *$", re.M | re.S
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


def relative(path):
    return path.relative_to(ROOT).as_posix()


def matches(shown, printed):
    return doctest.OutputChecker().check_output(shown.strip(), printed.strip(), FLAGS)


def expanded(word):
    """As a shell expands the names of examples."""
    is_pattern = word.startswith("worked_examples/") and "*" in word
    return sorted(map(str, Path().glob(word))) if is_pattern else [word]


def run_console(body, where, run):
    for command, shown in COMMAND.findall(body):
        program, *words = shlex.split(command.replace("\\\n", " "), comments=True)
        words = [own for word in words for own in expanded(word)]
        if program == "cat":
            printed = "".join(Path(word).read_text(encoding="utf-8") for word in words)
        # The server would never return.
        elif program == "symbn" and words[:1] != ["serve"]:
            result = run(*words)
            printed = result.output
            is_hidden = result.exit_code == 2 and "error" not in shown.lower()
            assert not is_hidden, f"{where}: $ {command}\nfails, unlike on the page:\n{printed}"
        else:
            continue
        assert matches(shown, printed), f"{where}: $ {command}\nshown:\n{shown}printed:\n{printed}"


def run_doctest(test):
    report = []
    results = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not results.failed, "".join(report)


def run_page(text, name, run):
    names = {}
    for block in BLOCK.finditer(text):
        body, line = textwrap.dedent(block["body"]), text.count("\n", 0, block.start()) + 1
        language = block["info"].strip().partition(" ")[0]
        if title := re.search(r'title="([^"]+)"', block["info"]):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            run_console(body, f"{name}:{line}", run)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, name, name, line)
            run_doctest(test)
            names = test.globs


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted({*PAGES} - {ARCHITECTURE}), ids=relative)
def test_page(page, run, examples):
    shutil.copytree(examples, "worked_examples")
    run_page(page.read_text(encoding="utf-8"), relative(page), run)


IN_THE_WORKBENCH = """
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Form

text = open("lift.bn", encoding="utf-8").read()
fields = {"text": text, "question": "lift(Disease | Test)", "answer": "9 / (8p + 1)"}
replies = {job: JOBS[job](Form(fields, 2**30)) for job in ("working", "curve", "check")}
assert "definition of lift" in replies["working"]["workingHtml"]
assert "<svg" in replies["curve"]["plotHtml"] and replies["curve"]["sliders"]
assert replies["check"]["verdict"] == "exact"
"""


@pytest.mark.slow
def test_a_quantity_in_one_new_file_works_everywhere(tmp_path, monkeypatch):
    """The page writes its file into a copy of the package, and its commands run on that copy."""

    def python(*words):
        done = subprocess.run([sys.executable, *words], capture_output=True, encoding="utf-8")
        return SimpleNamespace(exit_code=done.returncode, output=done.stdout + done.stderr)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONUTF8", "1")
    shutil.copytree(ROOT / "symbn", "symbn")
    text = ARCHITECTURE.read_text(encoding="utf-8")
    run_page(text, relative(ARCHITECTURE), lambda *words: python("-m", "symbn", *words))
    assert "definition of lift" in "".join(
        path.read_text(encoding="utf-8") for path in Path("variants").rglob("solutions/*")
    )
    assert python("-c", IN_THE_WORKBENCH).output == ""
    Path("own.bn").write_text("P(A) = lift", encoding="utf-8")
    product = python("-m", "symbn", "ask", "own.bn", "lift(1 - lift) where lift = 1/2")
    assert "1/4" in product.output


@pytest.mark.parametrize("path", sorted(MODULES), ids=relative)
def test_docstrings(path):
    name = relative(path).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    for test in doctest.DocTestFinder().find(importlib.import_module(name)):
        run_doctest(test)


@pytest.mark.parametrize(
    "block",
    [
        "console\n$ symbn ask a.bn 'P(A)'\nP(A) = 1/3 ...",
        "console\n$ symbn ask a.bn 'P(A)'",
        "console\n$ symbn ask a.bn 'P(B)'\n...",
        "console\n$ cat a.bn\nP(A) = 1/3",
        "pycon\n>>> 1 + 1\n3",
    ],
)
def test_a_wrong_example_fails(block, run):
    with pytest.raises(AssertionError, match="page"):
        run_page(f'```bn title="a.bn"\nP(A) = 1/2\n```\n```{block}\n```\n', "page", run)
