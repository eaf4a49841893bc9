"""The verdict on working, as `verify` gives it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from symbn.asking.asking import guarded
from symbn.errors import SymbnError, listing
from symbn.language.prose.claims import Unread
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
    "model": "true in this model",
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
    _keys: Mapping[str, Any] = field(compare=False)

    def as_dict(self) -> dict[str, Any]:
        line = {} if self else {"line": self.line}
        return {"verdict": self.verdict, "message": self.message, **line, **self._keys}


def verdict_on(
    fault: tuple[int, rec.Text] | None,
    unread: Sequence[Unread],
    missing: rec.Text,
    rows: Sequence[tuple[rec.Text, ...]],
    keys: Mapping[str, Any],
    above: Sequence[rec.Block] = (),
) -> Verification:
    """`fault` is the first false line, with the reason. `keys` are what JSON says of the `rows`."""
    lines = list(dict.fromkeys(own.line for own in unread))
    which = f"lines {listing(lines)} were" if lines[1:] else f"line {listing(lines)} was"
    message: rec.Text = ("every line follows.",)
    if fault is not None:
        message, above = (f"line {fault[0]} does not follow: ", *fault[1], "."), ()
    elif lines or missing:
        said = f"{which} not read, and no other is false." if lines else "no line is false."
        message = (said, *((" ", *missing) if missing else ()))
    verdict: Literal["valid", "invalid", "incomplete"]
    verdict = "invalid" if fault else "incomplete" if lines or missing else "valid"
    blocks: list[rec.Block] = [*above, rec.Outcome((f"{verdict}: ", *message))]
    if rows:
        blocks.append(rec.Grid((("Line",), ("Expression",), ("Verdict",)), tuple(rows)))
    if lines:
        items = ((f"line {u.line}: ", quotation(u.text), f": {u.why}") for u in unread)
        blocks += rec.Heading(("Not read",)), rec.Items(tuple(items))
    listed = [{"line": u.line, "text": u.text, "message": u.why} for u in unread]
    return _MarkedWorking(
        verdict=verdict,
        message=plain(message),
        line=fault[0] if fault else min(lines, default=None),
        _shown=blocks,
        _keys={**keys, "unread": listed} | ({"missing": plain(missing)} if missing else {}),
    )


def verification(marked: MarkedText, above: Sequence[rec.Block] = ()) -> Verification:
    """`above` is the verdict on any proof before the equations."""
    steps = sorted(marked.steps, key=lambda step: step.line)
    fault = next(((step.line, step.reason) for step in steps if step.truth == "false"), None)
    rows = list(map(_Row.of, marked.steps))
    keys = {
        "equations": [row.as_dict() for row in rows if row.step.left],
        "statements": [row.as_dict() for row in rows if not row.step.left],
    }
    cells = [own for row in rows for own in row.cells()]
    return verdict_on(fault, marked.unread, marked.missing, cells, keys, above)
