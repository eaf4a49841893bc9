"""Whole workings in many styles, each with a false twin."""

import pytest

from benchmarks import workings

# Their slip is a number that the working has elsewhere, under a name that it never explains.
OWN_NAMES = {"$C = 0.81$", "m_A(¬c) = 0.52", "sensor 2 with 0.8"}
pytestmark = pytest.mark.slow


@pytest.mark.parametrize("working", workings.corpus("tuned") + workings.corpus("untidy"))
def test_none_that_is_right_is_invalid_and_only_a_slip_in_words_can_pass(working):
    assert working.text.count(working.slip[0]) == 1
    assert working.verdict(working.text) != "invalid"
    if not (working.slips_in_words or working.slip[1] in OWN_NAMES):
        assert working.verdict(working.twin) != "valid"


@pytest.mark.parametrize(("name", "share"), [("tuned", 0.95), ("held_out", 0.85)])
def test_most_are_read(name, share):
    """Only counts, so that a failure shows nothing of what is held out."""
    counts = workings.counts(name)
    assert counts["right, valid"] >= share * counts["all"]
    assert counts["right, invalid"] == 0
    assert counts["false, valid"] - counts["of those, in words"] <= 1
