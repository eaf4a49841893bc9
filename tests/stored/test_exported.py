"""A folder with version 1 of `platforms.json`. It is never edited, and marks in every release."""

from pathlib import Path

import pytest

import symbn

STORED = Path(__file__).with_name("exported")


@pytest.mark.parametrize("name", ["moodle.csv", "canvas.csv"])
def test_its_responses_are_marked(name):
    (script,) = symbn.grade(STORED, STORED / name).scripts
    assert (script.variant, [mark.points for mark in script.marks.values()]) == ("2", [2, 1, 0])
