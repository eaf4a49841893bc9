"""What people read after marking: a summary for the teacher, and a page for each student."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from symbn.marking.classes.grade import Marks
from symbn.marking.classes.marker import Mark
from symbn.marking.classes.scripts import Script, points_shown
from symbn.marking.verdicts import VERDICTS, quotation
from symbn.working.records import Block, Grid, Heading, Items, Outcome, Remark, remark

_STATUSES = (*VERDICTS, "blank", "review")
_COMMONEST, _MOST_REVIEWS = 3, 50
_LONGEST_NAME = 60


def _grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Grid:
    return Grid(tuple((h,) for h in header), tuple(tuple((str(c),) for c in row) for row in rows))


def _student(script: Script) -> str:
    return quotation(script.id).text or f"row {script.row}"


def marks_grid(marks: Marks) -> Grid:
    rows = (
        [_student(s), *(points_shown(m.points) for m in s.marks.values()), points_shown(s.total)]
        for s in marks.scripts
    )
    return _grid(["id", *marks.labels, "total"], rows)


def _counts(label: str, given: Sequence[Mark]) -> list[object]:
    counts = Counter[str](mark.verdict for mark in given)
    points = [mark.points for mark in given if mark.points is not None]
    mean = f"{sum(points) / len(points):.2f}" if points else ""
    return [label, *(counts[status] for status in _STATUSES), mean]


def _mistakes(label: str, given: Sequence[Mark]) -> Iterator[Sequence[object]]:
    """Each answer counts once, under its likeliest cause."""
    answers: dict[str, Counter[str]] = {}
    for mark in given:
        if (check := mark.check) is not None and not check.passes:
            names = [cause.name for cause in mark.causes]
            name = " and ".join(names) or ("imprecise" if check.verdict == "close" else "")
            answers.setdefault(name, Counter())[mark.answer] += 1
    unexplained = answers.pop("", None)
    commonest = sorted(answers.items(), key=lambda item: -item[1].total())[:_COMMONEST]
    for name, own in commonest + ([("no known cause", unexplained)] if unexplained else []):
        yield label, name, own.total(), quotation(own.most_common(1)[0][0][:40]).text


def summary(marks: Marks) -> list[Block]:
    columns = {label: [s.marks[label] for s in marks.scripts] for label in marks.labels}
    counts = (_counts(label, given) for label, given in columns.items())
    blocks: list[Block] = [
        Heading((f"{len(marks.scripts):,} {'scripts' if marks.scripts[1:] else 'script'}",)),
        _grid(["question", *_STATUSES, "mean points"], counts),
    ]
    if mistakes := [row for label, given in columns.items() for row in _mistakes(label, given)]:
        header = "question", "mistake", "students", "commonest answer"
        blocks += Heading(("Commonest mistakes",)), _grid(header, mistakes)
    if review := [(f"{_student(s)}: {doubt}",) for s in marks.scripts for doubt in s.review]:
        blocks += Heading(("For a person to review",)), Items(tuple(review[:_MOST_REVIEWS]))
        if (more := len(review) - _MOST_REVIEWS) > 0:
            blocks.append(remark(f"{more:,} more are in the review column of the marks."))
    return blocks


def feedback(script: Script, steps: bool) -> list[Block]:
    """With `steps`, the working follows each answer that did not pass."""
    variant = f", variant {quotation(script.variant).text}" if script.variant else ""
    if not script.markers:
        return [Heading((_student(script) + variant,)), remark("A person will mark this script.")]
    total = f"{points_shown(script.total)} of {points_shown(script.out_of)} points"
    so_far = " so far" if any(mark.points is None for mark in script.marks.values()) else ""
    blocks: list[Block] = [Heading((f"{_student(script)}{variant}: {total}{so_far}",))]
    for (label, mark), marker in zip(script.marks.items(), script.markers, strict=True):
        check, task = mark.check, marker.task
        verdict = "marked by a person" if mark.verdict == "review" else mark.verdict
        earned = f"{verdict}, {points_shown(mark.points)} of {points_shown(task.terms.points)}"
        blocks.append(Heading((f"{label}: {'a person will mark this' if mark.doubt else earned}",)))
        if task.line.wording:
            blocks.append(remark(task.line.wording))
        if mark.answer:
            said = quotation(mark.answer if check is None else check.answer)
            blocks.append(Outcome(("Your answer: ", said)))
        blocks += map(Remark, () if check is None else check.reasons())
        blocks += marker.key.expected.blocks(steps and (check is None or not check.passes))
    return blocks


def file_names(scripts: Sequence[Script]) -> list[str]:
    """The IDs, as far as they are safe names for files, and distinct in any letter case."""
    encoding = sys.getfilesystemencoding()
    ids = (script.id.encode(encoding, "replace").decode(encoding) for script in scripts)
    names = [re.sub(r"[^\w@+-]+", "_", own)[:_LONGEST_NAME] for own in ids]
    counts = Counter(map(str.casefold, names))
    return [
        name if name and counts[name.casefold()] == 1 else f"{name or 'no-id'}.row{script.row}"
        for name, script in zip(names, scripts, strict=True)
    ]
