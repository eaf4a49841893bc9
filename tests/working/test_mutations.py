"""The working of every kind of question is replayed, and replay notices a change to it."""

import random

import pytest

from symbn.asking.topics import VOCABULARY
from symbn.working import records as rec
from symbn.working.reference import Reference
from symbn.working.replay import replay
from tests.marking.test_kinds import OTHER_SPELLINGS
from tests.working import mutations

KINDS = list(mutations.corpus())


def test_no_kind_of_question_is_left_out():
    """A model answer in prose is the teacher's, and has no working."""
    left_out = {"I", "E", "prose", *OTHER_SPELLINGS}
    assert set(VOCABULARY.words()) - set(mutations.corpus()) == left_out


def _unchecked(records):
    for record in records:
        if isinstance(record, rec.About):
            yield from _unchecked(record.records)
        elif isinstance(record, rec.Grid | rec.Items | rec.Lines):
            yield record


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_all_that_is_shown_was_checked(kind):
    for show in mutations.corpus()[kind]:
        calls = mutations.replayed(show)
        assert not [bare for records, _ in calls for bare in _unchecked(records)]
        with mutations.chdir(mutations.EXAMPLES):
            outcomes = [replay(records, Reference(own.engine)) for records, own in calls]
        assert any(outcome.checked for outcome in outcomes), show
        assert not any(outcome.faults or outcome.unchecked for outcome in outcomes), show


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_change_is_noticed(kind):
    shows = mutations.corpus()[kind]
    some = shows[:: 1 + len(shows) // 8]
    # One stream, so that working of the same form is not given the same change each time.
    chance = random.Random(0)
    tried = [found for show in some for found in mutations.mutants(show, 3, chance)]
    caught = {what: [] for what in ("number", "rule", "independence", "name")}
    missed = [record for _, record, is_caught in tried if not is_caught]
    for what, record, is_caught in tried:
        # A counterexample is replayed by itself and within the working, and counts once.
        if not (isinstance(record, rec.About) and any(own in missed for own in record.records)):
            caught[what].append(is_caught)
    # A bound has many certificates: more of an equation whose side is 0 gives another.
    assert caught["number"].count(False) <= (kind == "bounds")
    # Another rule or statement can be true as well. Some working on graphs has only names.
    claims = caught["number"] + caught["rule"] + caught["independence"] or caught["name"]
    assert any(claims) and claims.count(False) <= max(1, len(claims) // 10)
