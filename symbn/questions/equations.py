"""Marks a person's chain of equations with the replay that checks symbn's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import sympy

from symbn.algebra.numbers import DECIMAL, Value, decimal_parts
from symbn.algebra.simplify import reduced
from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.errors import ParseError
from symbn.explain.generality import generality
from symbn.explain.replay import Fault, replay
from symbn.language.equations import Side, read_chains
from symbn.language.questions import Reader
from symbn.model.base import Model
from symbn.model.events import literals
from symbn.questions.asking import guarded
from symbn.questions.proving.results import Verification
from symbn.questions.registry import reader_for
from symbn.render.documents import plain
from symbn.render.outcome import Outcome

_WORDS = {
    "arithmetic": "arithmetic",
    "always": "true for every distribution",
    "graph": "true for this graph",
    "numbers": "true only for these numbers",
    "rounded": "rounded",
    "false": "does not follow",
}
_NEAR = sympy.Rational(1, 100)


class _Marked(NamedTuple):
    line: int
    left: ex.Expression
    right: ex.Expression
    holds: str
    is_proved: bool = True
    reason: rec.Text = ()

    @property
    def words(self) -> str:
        return _WORDS[self.holds] + " (tested on random tables)" * (not self.is_proved)

    def as_dict(self) -> dict[str, Any]:
        sides = {"left": plain((self.left,)), "right": plain((self.right,))}
        return {"line": self.line, **sides, "holds": self.holds, "proved": self.is_proved}


@dataclass(frozen=True, repr=False, kw_only=True)
class _MarkedWorking(Verification):
    _marked: tuple[_Marked, ...] = field(compare=False)

    def as_dict(self) -> dict[str, Any]:
        fault = {} if self else {"line": self.line}
        equations = [marked.as_dict() for marked in self._marked]
        return {"verdict": self.verdict, "message": self.message, **fault, "equations": equations}


def _expression(reader: Reader, side: Side) -> ex.Expression:
    with guarded(side.place):
        found = reader.read(reader.parse(side.place))
        body = found.body if isinstance(found, ex.Where) else found
        if isinstance(body, ex.Comparison | ex.Solve | ex.Phrase):
            raise ParseError("expected a number or a probability on this side of the equation.")
    assert not isinstance(found, ex.Comparison | ex.Solve | ex.Phrase)
    return found


def _is_rounded(exact: Value, typed: ex.Expression) -> bool:
    """Whether a decimal of at least two digits is the value, to its last place."""
    written = typed.written if isinstance(typed, ex.Constant) else None
    match = re.fullmatch(rf"({DECIMAL})(%?)", written or "")
    if match is None or not isinstance(typed, ex.Constant) or not exact.is_number:
        return False
    digits, power = decimal_parts(match[1])
    unit = sympy.Integer(10) ** (power - 2 * bool(match[2]))
    return digits >= 10 and unit < 1 and bool(abs(exact - typed.value) <= unit / 2)


def _is_near(left: Value, right: Value) -> bool:
    return left.is_number and right.is_number and bool(abs(left - right) <= abs(left) * _NEAR)


def _reason(fault: Fault) -> rec.Text:
    left, right = fault.values
    where: rec.Text = ("with ", literals(fault.at), ", ") if fault.at else ()
    if left is None or right is None:
        side = "the left side" if left is None else "the right side"
        return *where, f"{side} is undefined: it divides by 0, or conditions on the impossible"
    left, right = (rec.Number(reduced(value)) for value in (left, right))
    return *where, "the left side is ", left, ", but the right side is ", right


def _faults(model: Model, left: ex.Expression, right: ex.Expression) -> tuple[Fault, ...]:
    return replay(model, [rec.Chain(left, (rec.Step(right),))], zero_absorbs=True).faults


def _mark(model: Model, left: ex.Expression, right: ex.Expression, side: Side) -> _Marked:
    line, faults = side.place.line, _faults(model, left, right)
    if not faults:
        return _Marked(line, left, right, *generality(model, left, right))
    for fault in faults:
        before, after = fault.values
        is_rounded = (before is not None and after is not None) and (
            _is_rounded(before, right) or (side.is_approximate and _is_near(before, after))
        )
        if not is_rounded:
            return _Marked(line, left, right, "false", reason=_reason(fault))
    return _Marked(line, left, right, "rounded")


def verify_equations(
    model: Model, text: str, source: str, above: Sequence[rec.Block] = ()
) -> Verification:
    """Each expression is compared with the one before it, so a slip is marked only once."""
    reader = reader_for(model)

    def is_formula_word(word: str) -> bool:
        is_short = len(word) == 1 and model.find_variable(word) is None and word.islower()
        return is_short or word in reader.symbols.of_model or word.lower() == "parameters"

    chains = read_chains(text, source, is_formula_word)
    if not chains:
        raise ParseError(f"{source} holds no equation, such as P(A | B) = P(A, B) / P(B).")
    read = [[(_expression(reader, side), side) for side in chain] for chain in chains]
    marked: list[_Marked] = []
    rows: list[tuple[rec.Text, ...]] = []
    for chain in read:
        rows.append(((str(chain[0][1].place.line),), (chain[0][0],), ()))
        for (left, _), (right, side) in pairwise(chain):
            with guarded(side.place):
                marked.append(_mark(model, left, right, side))
            sign = "≈ " if marked[-1].holds == "rounded" else "= "
            rows.append(((str(side.place.line),), (sign, right), (marked[-1].words,)))
    first = next((each for each in marked if each.holds == "false"), None)
    message: rec.Text = ("every line follows.",)
    if first is not None:
        message = (f"line {first.line} does not follow: ", *first.reason, ".")
    verdict: Literal["valid", "invalid"] = "invalid" if first else "valid"
    header = ("Line",), ("Expression",), ("Verdict",)
    return _MarkedWorking(
        verdict=verdict,
        message=plain(message),
        line=first.line if first else None,
        _shown=[*above, Outcome((f"{verdict}: ", *message)), rec.Grid(header, tuple(rows))],
        _marked=tuple(marked),
    )
