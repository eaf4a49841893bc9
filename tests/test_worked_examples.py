import re
from pathlib import Path

import pytest

import symbn

FOLDER = Path(__file__).parents[1] / "worked_examples"
TEXTS = {path.name: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.bn"))}
CHECKS = {name: len(re.findall(r"(?m)^check\s", text)) for name, text in TEXTS.items()}


@pytest.mark.parametrize("name", [name for name, count in CHECKS.items() if count])
def test_every_check_line_holds(name, run):
    result = run("check", FOLDER / name, "--json")
    assert result.exit_code == 0, result.output
    assert len(result.stdout.splitlines()) == CHECKS[name]


@pytest.mark.parametrize("name", TEXTS)
def test_it_has_a_title_and_loads(name):
    assert re.match(r"# \S.{9,}\n", TEXTS[name])
    assert symbn.load(FOLDER / name).variables


def test_a_wrong_check_line_would_fail(run):
    Path("wrong.bn").write_text(TEXTS["disease_test.bn"].replace("95/2093", "96/2093"), "utf-8")
    assert run("check", "wrong.bn").exit_code == 1


def test_the_index_links_only_to_files_that_exist():
    links = re.findall(r"\]\(([^)]+)\)", (FOLDER / "README.md").read_text(encoding="utf-8"))
    assert links
    assert [link for link in links if not (FOLDER / link).exists()] == []
