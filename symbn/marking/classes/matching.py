"""Pairs a sheet's questions with columns: by label, by wording and, as a last resort, in order."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple, TypeAlias

from symbn.errors import ParseError
from symbn.formats.spreadsheets import SpreadsheetRow
from symbn.formats.spreadsheets.cells import heading_key
from symbn.marking.classes.headings import Heading
from symbn.marking.classes.scores import may_be_points
from symbn.marking.papers import Task, label_key
from symbn.model.names import folded

Pairs: TypeAlias = dict[Task, Heading]

_FEWEST_WORDS = 4
"""Of a wording that is looked for inside a longer one."""
_MOST_WORDINGS = 50


class Matching(NamedTuple):
    pairs: Pairs
    """Lacks the questions that no column fits."""
    by_order: Sequence[Task] = ()


def _words(text: str) -> str:
    """Without punctuation, but with the signs that tell `P(A | B)` from `P(~A, B)`."""
    return " ".join(re.findall(r"\w+|[|~¬=<>]", folded(text)))


def _overlap(one: str, other: str) -> float:
    """1 if the words are the same, less if one text is part of the other, and else 0."""
    short, long = sorted((one, other), key=len)
    is_part = short.count(" ") + 1 >= _FEWEST_WORDS and f" {short} " in f" {long} "
    return len(short) / len(long) if short and (short == long or is_part) else 0


def _mutual_best(fits: Mapping[tuple[Task, Heading], float]) -> Pairs:
    """The pairs that fit better than any other pair with their question or their column."""
    return {
        task: heading
        for (task, heading), fit in fits.items()
        if all(fit > f for (t, h), f in fits.items() if (t is task) != (h is heading))
    }


def _wording_fits(
    tasks: Sequence[Task], headings: Sequence[Heading]
) -> dict[tuple[Task, Heading], float]:
    texts = {h: list(map(_words, h.wordings[:_MOST_WORDINGS])) for h in headings}
    wordings = {task: _words(task.line.wording) for task in tasks if task.line.wording}
    return {
        (task, heading): fit
        for task, wording in wordings.items()
        for heading in headings
        if (fit := max((_overlap(wording, text) for text in texts[heading]), default=0))
    }


def _by_formula(tasks: Sequence[Task], headings: Sequence[Heading]) -> Pairs:
    """All or none, since a wording may also quote the formula of an earlier question."""
    fits: dict[tuple[Task, Heading], float] = {
        (task, heading): 1
        for task in tasks
        for heading in headings
        if "(" in (formula := "".join(task.line.place.content.split()))
        and any(formula in "".join(text.split()) for text in heading.wordings)
    }
    pairs = _mutual_best(fits)
    return pairs if len(pairs) == len(tasks) else {}


def _by_label(
    task: Task, headings: Sequence[Heading], rows: Sequence[SpreadsheetRow]
) -> Heading | None:
    key = label_key(task.label)
    fitting = [own for own in headings if own.key == key]
    if len(fitting) > 1:
        # A bare number, or any heading beside a declared answer, may well stand over points.
        has_answer = any(own.role == "answer" for own in fitting)
        doubtful = (h for h in fitting if h.role == "plain" and (has_answer or h.text.isdigit()))
        points = [own for own in doubtful if may_be_points(own, rows)]
        fitting = [own for own in fitting if own not in points] or fitting
    if not any(own.is_slot for own in fitting):
        fitting = (
            [own for own in fitting if own.text == task.label]
            or [own for own in fitting if heading_key(own.text) == heading_key(task.label)]
            or [own for own in fitting if label_key(own.text) == key]
            or fitting
        )
    if len(fitting) > 1:
        raise ParseError(
            f"'{fitting[0].text}' and '{fitting[1].text}' could both be {task.label}. "
            "Rename or remove the one that does not hold its answers."
        )
    return fitting[0] if fitting else None


def _check_one_question_each(fits: Mapping[tuple[Task, Heading], float]) -> None:
    """A quiz that draws its questions at random puts different ones in one column."""
    exact = [pair for pair, fit in fits.items() if fit == 1 and pair[1].is_slot]
    for (one, heading), (other, same) in combinations(exact, 2):
        if heading is same and _words(one.line.wording) != _words(other.line.wording):
            raise ParseError(
                f"'{heading.text}' answers {one.label} in some rows and {other.label} in others. "
                "Sort the answers, so that each question has its own column."
            )


def _likeness(task: Task, heading: Heading) -> float:
    wording = _words(task.line.wording or task.line.place.content).split()[:100]
    texts = (_words(text).split()[:100] for text in heading.wordings[:3])
    return max((SequenceMatcher(None, wording, text).ratio() for text in texts), default=0)


def _check_order(pairs: Pairs) -> None:
    """Refuses if two columns would each be worded more like the other's question."""
    own = {task: _likeness(task, heading) for task, heading in pairs.items()}
    for one, other in combinations(pairs, 2):
        if all(_likeness(a, pairs[b]) > own[a] + 0.1 for a, b in ((one, other), (other, one))):
            raise ParseError(
                f"by its place, '{pairs[one].text}' would be {one.label}, but it is worded more "
                f"like {other.label}. Head each column of answers with its question's label."
            )


def _in_order(tasks: Sequence[Task], answers: Sequence[Heading], known: Pairs) -> Pairs:
    """The other pairs, if there are as many columns as questions and nothing speaks against it."""
    answers = [*answers, *(own for own in known.values() if own not in answers)]
    if len(answers) > len(tasks):
        # A pledge or a survey question is worth nothing.
        answers = [own for own in answers if own.maximum != 0 or own in known.values()]
    if len(answers) != len(tasks):
        return {}
    pairs = dict(zip(tasks, sorted(answers, key=lambda own: own.column), strict=True))
    rest = [task for task in tasks if task not in known]
    if len(rest) == 1:
        return {rest[0]: next(own for own in answers if own not in known.values())}
    if any(pairs[task] is not heading for task, heading in known.items()):
        return {}
    pairs = {task: pairs[task] for task in rest}
    _check_order(pairs)
    return pairs


def match_columns(
    tasks: Sequence[Task],
    headings: Sequence[Heading],
    answers: Sequence[Heading],
    rows: Sequence[SpreadsheetRow],
) -> Matching:
    """Any of the `headings` may be taken by its label or wording, but only `answers` by order."""
    labelled = {task: own for task in tasks if (own := _by_label(task, headings, rows))}
    fits = _wording_fits(tasks, headings)
    _check_one_question_each(fits)
    worded = _mutual_best(fits)
    is_renumbered = any(h.is_slot and labelled.get(t) is not h for t, h in worded.items())
    are_numbers = all(label_key(task.label).isdigit() for task in tasks) and all(
        own.key.isdigit() for own in answers
    )
    if is_renumbered or (len(labelled) < len(tasks) and not are_numbers):
        # The platform's second question is not the sheet's Q2, as when 1a and 1b come before it.
        labelled = {t: h for t, h in labelled.items() if not (h.is_slot and h.key.isdigit())}
    pairs = dict(labelled)
    for task, heading in worded.items():
        owner = next((t for t, own in labelled.items() if own is heading and t is not task), None)
        if owner is not None and fits[task, heading] == 1:
            raise ParseError(
                f"'{heading.text}' has the label of {owner.label} and the wording of {task.label}. "
                "Head it with the right label alone."
            )
        rival = labelled.get(task)
        if owner is None and (rival is None or _gives_way(rival, heading, rows)):
            pairs[task] = heading
    if rest := [task for task in tasks if task not in pairs]:
        pairs |= _by_formula(rest, [own for own in answers if own not in pairs.values()])
    if len(pairs) == len(tasks) or (are_numbers and not is_renumbered):
        return Matching(pairs)
    ordered = _in_order(tasks, answers, pairs)
    return Matching(pairs | ordered, list(ordered))


def _gives_way(labelled: Heading, worded: Heading, rows: Sequence[SpreadsheetRow]) -> bool:
    """Whether the column under the label holds the points of the one under the wording."""
    is_beside = labelled.column == worded.column + 1
    return (
        labelled.role == "plain"
        and may_be_points(labelled, rows)
        and (is_beside or not may_be_points(worded, rows))
    )
