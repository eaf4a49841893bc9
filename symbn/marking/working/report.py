"""The verdict on working, as `verify` gives it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from symbn.asking.asking import guarded
from symbn.errors import SymbnError, listing
from symbn.marking.verdicts import quotation
from symbn.marking.working.marker import MarkedText
from symbn.marking.working.steps import MarkedStep
from symbn.render.documents import plain
from symbn.topics.independence.proving.results import Verification
from symbn.working import records as rec

_WORDS = {
    "arithmetic": "arithmetic",
    "always": "true for every distribution",
    "graph": "true for this graph",
    "numbers": "true only for these numbers",
    "rounded": "rounded",
    "false": "does not follow",
}


class _Row(NamedTuple):
    step: MarkedStep
    holds: str
    is_proved: bool = True

    @staticmethod
    def of(step: MarkedStep) -> "_Row":
        if step.truth != "true":
            return _Row(step, step.truth)
        with suppress(SymbnError), guarded(None):
            return _Row(step, *step.generality())
        return _Row(step, "numbers", is_proved=False)

    def cells(self) -> Iterator[tuple[rec.Text, ...]]:
        step, line = self.step, (str(self.step.line),)
        if step.left and not step.goes_on:
            yield line, step.left, ()
        tested = "" if self.is_proved else " (tested on random tables)"
        yield line, (f"{step.sign} ".lstrip(), *step.right), (_WORDS[self.holds] + tested,)

    def as_dict(self) -> dict[str, Any]:
        step = self.step
        if not step.left:
            return {"line": step.line, "statement": plain(step.right), "holds": self.holds}
        sides = {"left": plain(step.left), "relation": step.sign, "right": plain(step.right)}
        return {"line": step.line, **sides, "holds": self.holds, "proved": self.is_proved}


@dataclass(frozen=True, repr=False, kw_only=True)
class _MarkedWorking(Verification):
    _rows: tuple[_Row, ...] = field(compare=False)
    _marked: MarkedText = field(compare=False)

    def as_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"verdict": self.verdict, "message": self.message}
        data |= {} if self else {"line": self.line}
        data["equations"] = [row.as_dict() for row in self._rows if row.step.left]
        data["statements"] = [row.as_dict() for row in self._rows if not row.step.left]
        data["unread"] = [
            {"line": u.line, "text": u.text, "message": u.why} for u in self._marked.unread
        ]
        return data | ({"missing": plain(self._marked.missing)} if self._marked.missing else {})


def verification(marked: MarkedText, above: Sequence[rec.Block] = ()) -> Verification:
    """`above` is the verdict on any proof before the equations."""
    steps = sorted(marked.steps, key=lambda step: step.line)
    first = next((step for step in steps if step.truth == "false"), None)
    lines = list(dict.fromkeys(own.line for own in marked.unread))
    unread = f"lines {listing(lines)} were" if lines[1:] else f"line {listing(lines)} was"
    message: rec.Text = ("every line follows.",)
    if first is not None:
        message, above = (f"line {first.line} does not follow: ", *first.reason, "."), ()
    elif lines or marked.missing:
        said = f"{unread} not read, and no other is false." if lines else "no line is false."
        message = (said, *((" ", *marked.missing) if marked.missing else ()))
    verdict: Literal["valid", "invalid", "incomplete"]
    verdict = "invalid" if first else "incomplete" if lines or marked.missing else "valid"
    rows = tuple(map(_Row.of, marked.steps))
    blocks: list[rec.Block] = [*above, rec.Outcome((f"{verdict}: ", *message))]
    if rows:
        header = ("Line",), ("Expression",), ("Verdict",)
        blocks.append(rec.Grid(header, tuple(cells for row in rows for cells in row.cells())))
    if lines:
        items = ((f"line {u.line}: ", quotation(u.text), f": {u.why}") for u in marked.unread)
        blocks += rec.Heading(("Not read",)), rec.Items(tuple(items))
    return _MarkedWorking(
        verdict=verdict,
        message=plain(message),
        line=first.line if first else min(lines, default=None),
        _shown=blocks,
        _rows=rows,
        _marked=marked,
    )
