"""A plain question loads no code that it does not run."""

import subprocess
import sys

from symbn.asking.topics import VOCABULARY
from symbn.language.questions import function_name

HEAVY = {"networkx", "rich", "highspy", "openpyxl", "pygraphviz", "flask", "pandas", "bs4"}
HEAVY |= {f"symbn.{name}" for name in ("marking", "exams", "proof", "topics", "web")}


def test_a_plain_question_imports_nothing_heavy(examples):
    command = "-m", "symbn", "ask", examples / "disease_test.bn", "P(Disease | Test)"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command], capture_output=True, encoding="utf-8"
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "95/2093" in done.stdout and "sympy" in imported
    assert not imported & HEAVY


def test_no_kind_of_question_is_hidden_by_a_built_in_function():
    assert [word for word in VOCABULARY.words() if function_name(word)] == ["likelihood"]
