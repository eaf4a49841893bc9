"""Marks a person's chain of equations with the replay that checks symbn's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import reduced
from symbn.asking.asking import guarded
from symbn.asking.topics import reader_for
from symbn.errors import ParseError, Place, listing
from symbn.inference.conditioned import Options
from symbn.language.equations import UNNORMALISED, Side, read_chains
from symbn.language.questions import Reader
from symbn.marking.equations.definitions import Definitions
from symbn.marking.equations.generality import generality
from symbn.marking.equations.rounding import could_be_rounded
from symbn.model.base import Model
from symbn.model.events import literals
from symbn.render.documents import plain
from symbn.render.values import value_text
from symbn.topics.independence.proving.results import Verification
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.entries import Entries
from symbn.working.evaluation import Evaluator
from symbn.working.records import Outcome
from symbn.working.reference import Reference
from symbn.working.replay import Difference, differences

_WORDS = {
    "arithmetic": "arithmetic",
    "always": "true for every distribution",
    "graph": "true for this graph",
    "numbers": "true only for these numbers",
    "rounded": "rounded",
    "false": "does not follow",
}
_NEAR = sympy.Rational(1, 100)
_LONGEST = 100
_RANGING = re.compile(
    r"^ *Here (?P<names>[^=]{1,2000}?)\sstands?\sfor\seach\sof\s(?:its|their)\sstates", re.MULTILINE
)


class _Marked(NamedTuple):
    line: int
    left: ex.Expression
    right: ex.Expression
    holds: str
    is_proved: bool = True
    reason: rec.Text = ()

    @property
    def words(self) -> str:
        return _WORDS[self.holds] + ("" if self.is_proved else " (tested on random tables)")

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


def _expression(reader: Reader, place: Place) -> ex.Expression:
    with guarded(place):
        if place.text[place.start] == "α" and "α" not in reader.symbols.of_model:
            raise ParseError(f"α {UNNORMALISED}")
        found = reader.read(reader.parse(place))
        body = found.body if isinstance(found, ex.Where) else found
        if not isinstance(body, ex.Expression):
            raise ParseError("expected a number or a probability on this side of the equation.")
    assert isinstance(found, ex.Expression)
    return found


def _is_near(left: Value, right: Value) -> bool:
    return left.is_number and right.is_number and bool(abs(left - right) <= abs(left) * _NEAR)


def _reason(fault: Difference) -> rec.Text:
    left, right = fault.values
    where: rec.Text = ("with ", literals(fault.at), ", ") if fault.at else ()
    if left is None or right is None:
        side = "the left side" if left is None else "the right side"
        causes = "it divides by 0, conditions on the impossible, or is not real"
        return *where, f"{side} is undefined: {causes}"
    if any(value.free_symbols and len(value_text(value)) > _LONGEST for value in (left, right)):
        return *where, "the two sides are different functions of the symbols"
    left, right = (rec.Number(reduced(value)) for value in (left, right))
    return *where, "the left side is ", left, ", but the right side is ", right


class _Marker:
    def __init__(self, model: Model) -> None:
        self._model, self._entries = model, Entries(model)
        self._evaluator = Evaluator(model, Options())
        self._reference = Reference(self._evaluator, zero_absorbs=True)

    def _faults(self, left: ex.Expression, right: ex.Expression) -> tuple[Difference, ...]:
        return tuple(differences(self._reference, left, right))

    def _is_rounded(
        self, fault: Difference, typed: ex.Expression, side: Side, is_exact: bool
    ) -> bool:
        """Only an exact value may be a little off, or many small steps would make a large one."""
        before, after = fault.values
        if before is None or after is None:
            return False
        if is_exact and side.is_approximate and _is_near(before, after):
            return True
        entries, digits = self._entries.typed_values, 1 if side.is_approximate else 2
        return could_be_rounded(self._evaluator, typed, before, fault.at, entries, digits)

    def chain(self, sides: Sequence[tuple[ex.Expression, Side]]) -> Iterator[_Marked]:
        """Each expression is compared with the one before it, so a slip is marked only once."""
        unrounded = sides[0][0]
        for (left, _), (right, side) in pairwise(sides):
            with guarded(side.place):
                marked = self._mark(unrounded, left, right, side)
            if marked.holds == "false" or (marked.holds != "rounded" and left is unrounded):
                unrounded = right
            yield marked

    def _mark(
        self, unrounded: ex.Expression, left: ex.Expression, right: ex.Expression, side: Side
    ) -> _Marked:
        line, faults = side.place.line, self._faults(left, right)
        if not faults:
            return _Marked(line, left, right, *generality(self._model, left, right))
        wrong = [f for f in faults if not self._is_rounded(f, right, side, left is unrounded)]
        if not wrong or (
            left is not unrounded
            and all(self._is_rounded(f, right, side, True) for f in self._faults(unrounded, right))
        ):
            return _Marked(line, left, right, "rounded")
        return _Marked(line, left, right, "false", reason=_reason(wrong[0]))


def _ranging(reader: Reader, text: str, source: str) -> dict[int, ex.Variables]:
    """By its line, each sentence which says that bare names range, as working on paper has it."""
    found, text = {}, re.sub(r"\r\n?", "\n", text)
    for match in _RANGING.finditer(text):
        line = text.count("\n", 0, match.start("names")) + 1
        names = " ".join(match["names"].split())
        place = Place(names, 0, len(names), source, line)
        with guarded(place):
            found[line] = reader.sentences.variables(reader.parse(place).children[0].children)
    return found


def _read(
    reader: Reader, chains: list[list[Side]], ranging: Mapping[int, ex.Variables]
) -> Iterator[list[tuple[ex.Expression, Side]]]:
    definitions = Definitions()
    for chain in chains:
        named = (v for line, own in ranging.items() if line < chain[0].place.line for v in own)
        reader.sentences = replace(reader.sentences, summed=frozenset(named))
        sides = chain[definitions.define(chain[0].place, chain[1].place) :]
        yield [(_expression(reader, definitions.expanded(side.place)), side) for side in sides]


def verify_equations(
    model: Model, text: str, whole_text: str, source: str, above: Sequence[rec.Block] = ()
) -> Verification:
    """`text` has the equations of the file, and `above` the verdict on any proof before them."""
    reader = reader_for(model)

    def is_formula_word(word: str) -> bool:
        is_short = len(word) == 1 and model.find_variable(word) is None and word.islower()
        return is_short or word in reader.symbols.of_model or word.lower() == "parameters"

    chains, passed_over = read_chains(text, source, is_formula_word)
    if not chains:
        raise ParseError(f"{source} holds no equation, such as P(A | B) = P(A, B) / P(B).")
    marker, marked = _Marker(model), []
    rows: list[tuple[rec.Text, ...]] = []
    read = _read(reader, chains, _ranging(reader, whole_text, source))
    for chain in [chain for chain in read if len(chain) > 1]:
        rows.append(((str(chain[0][1].place.line),), (chain[0][0],), ()))
        for each, (_, side) in zip(marker.chain(chain), chain[1:], strict=True):
            marked.append(each)
            sign = "≈ " if each.holds == "rounded" or side.is_approximate else "= "
            rows.append(((str(each.line),), (sign, each.right), (each.words,)))
    first = next((each for each in marked if each.holds == "false"), None)
    message: rec.Text = ("every line follows.",)
    if first is not None:
        message, above = (f"line {first.line} does not follow: ", *first.reason, "."), ()
    if passed_over:
        where = f"line{'s' * (len(passed_over) > 1)} {listing(passed_over)}"
        message += (f" An equation inside a remark is not marked: see {where}.",)
    verdict: Literal["valid", "invalid"] = "invalid" if first else "valid"
    header = ("Line",), ("Expression",), ("Verdict",)
    return _MarkedWorking(
        verdict=verdict,
        message=plain(message),
        line=first.line if first else None,
        _shown=[*above, Outcome((f"{verdict}: ", *message)), rec.Grid(header, tuple(rows))],
        _marked=tuple(marked),
    )
