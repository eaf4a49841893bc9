"""`verify` for a whole derivation."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from symbn.asking.asking import guarded
from symbn.errors import ParseError, SymbnError, Undecided
from symbn.language.prose.claims import Unread
from symbn.marking.do_calculus.lines import Side, cites_rule, is_claim, read_derivation
from symbn.marking.do_calculus.reasons import read_reason
from symbn.marking.do_calculus.steps import StepMarker, Verdict
from symbn.marking.working.report import verdict_on
from symbn.model.base import Model
from symbn.model.events import ALWAYS, Is, atoms
from symbn.model.variable import Variable
from symbn.render.notation import plain
from symbn.topics.causal.effects import has_do
from symbn.topics.causal.judge import Judge
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.independence.proving.results import Verification
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, key

_DO = re.compile(r"\bdo\b\}? ?(?:\\left)?\(|\\(?:wide)?hat|\u0302|[ŷẑŵĉŝ]")
_NUMBER = re.compile(r"[0-9][./][0-9]|(?<!\w)\.[0-9]|%")


def is_derivation(text: str, model: Model, question: ex.Question | None) -> bool:
    """Whether all of it is about `do` on the graph, and none of it about the numbers."""
    if model.causes is None or not _DO.search(text) or "=" not in text:
        return False
    if question is not None:
        return isinstance(question, Identify)
    if model.has_numbers:
        return cites_rule(text) and not _NUMBER.search(text)
    return "theta" not in text and "θ" not in text


def cites_rules(text: str, model: Model) -> bool:
    return model.causes is not None and bool(_DO.search(text)) and cites_rule(text)


class _Step(NamedTuple):
    line: int
    left: ex.Expression
    right: ex.Expression
    verdict: Verdict
    goes_on: bool

    def cells(self) -> Iterator[tuple[rec.Text, ...]]:
        line, said = (str(self.line),), self.verdict.text
        if not self.goes_on:
            yield line, (self.left,), ()
        yield line, ("= ", self.right), said if self.verdict.is_right else ("does not follow",)

    def as_dict(self) -> dict[str, Any]:
        sides = {"left": plain((self.left,)), "relation": "=", "right": plain((self.right,))}
        holds = "graph" if self.verdict.is_right else "false"
        found = {
            "holds": holds,
            "proved": self.verdict.is_proved,
            "reason": plain(self.verdict.text),
        }
        return {"line": self.line, **sides, **found}


def _at_named_states(side: ex.Expression, other: ex.Expression) -> ex.Expression:
    """Where the other side has X=1 and no other state of X, a bare x here is that state."""
    named: dict[Variable, set[str]] = {}
    for atom in (a for node in ex.walk(other) for e in ex.own_events(node) for a in atoms(e)):
        if isinstance(atom, Is) and atom.variable not in ex.free_variables(other):
            named.setdefault(atom.variable, set()).add(atom.state)
    return at_states(side, {own: min(states) for own, states in named.items() if len(states) == 1})


def _is_in_equation(side: Side, later: list[Side]) -> bool:
    following = next((own for own in later if own.is_aside == side.is_aside), None)
    return side.goes_on or bool(following and following.goes_on)


class _Marker:
    def __init__(self, model: Model, question: Identify | None) -> None:
        self._judge = Judge(model, question.effect if question else ex.Probability(ALWAYS))
        self._has_numbers = model.has_numbers
        self._steps, self._question = StepMarker(self._judge), question
        self.steps: list[_Step] = []
        self.unread: list[Unread] = []
        self._equal: list[list[ex.Expression]] = []

    def _formula(self, side: Side) -> ex.Expression:
        if self._has_numbers and _NUMBER.search(side.text):
            raise ParseError("a formula for an effect has no numbers of the model in it.")
        return self._judge.read(re.sub(r"^identify(?=\()", "", side.text))

    def _mark(self, left: ex.Expression, right: ex.Expression, side: Side) -> None:
        goes_on = bool(self.steps) and self.steps[-1].right == left
        left, right = _at_named_states(left, right), _at_named_states(right, left)
        if (verdict := self._steps.refuted(left, right)) is None:
            self._equal.append([left, right])
            reason = read_reason(side.reason, self._judge.reader.names)
            verdict = self._steps.justified(left, right, reason)
            if not (verdict.is_right or (side.is_sure and reason.is_direct)):
                raise Undecided(f"if all its reason is for this step, {plain(verdict.text)}.")
        elif not side.is_asserted:
            raise Undecided("this is false, but may not be claimed.")
        self.steps.append(_Step(side.line, left, right, verdict, goes_on))

    def _check_loose(self, formula: ex.Expression) -> None:
        """After an equation, a formula by itself may be the result, as in `So it is P(y | x)`."""
        if not self.steps or has_do(formula):
            return
        result = self._question.effect if self._question else self.steps[-1].right
        states = self._judge.states
        if not self._judge.are_equal([at_states(own, states) for own in (result, formula)]):
            raise Undecided("it is unclear what this is equal to. Write an equation.")

    def mark(self, sides: list[Side]) -> None:
        last: dict[bool, ex.Expression | None] = {}
        for place, side in enumerate(sides):
            left, last[side.is_aside] = last.get(side.is_aside), None
            try:
                with guarded(None):
                    last[side.is_aside] = right = self._formula(side)
                    if side.goes_on and left is not None:
                        self._mark(left, right, side)
                    elif side.goes_on and not (place and self.unread):
                        raise ParseError("nothing stands before its sign =.")
                    elif not _is_in_equation(side, sides[place + 1 :]):
                        self._check_loose(right)
            except SymbnError as error:
                said = " ".join(f"{side.text} {side.reason}".split())
                self.unread.append(Unread(said, side.line, error.message))

    def missing(self) -> rec.Text:
        """What it lacks to answer the question."""
        if self._question is None:
            return ()
        judge = self._judge
        pairs = [[at_states(own, judge.states) for own in pair] for pair in self._equal]
        reached: dict[Hashable, ex.Expression] = {key(judge.effect): judge.effect}
        reached |= {key(own): own for pair in pairs for own in pair if judge.is_effect(own)}
        for _ in pairs:
            joining = [pair for pair in pairs if not reached.keys().isdisjoint(map(key, pair))]
            reached |= {key(own): own for pair in joining for own in pair}
        if all(map(judge.unfit, reached.values())):
            return (
                "It does not lead from ",
                judge.effect,
                " to a formula in the observed variables.",
            )
        return ()


def _verdict(marker: _Marker, unread: list[Unread]) -> Verification:
    false = next((own for own in marker.steps if not own.verdict.is_right), None)
    fault = false and (false.line, false.verdict.text)
    rows = [cells for step in marker.steps for cells in step.cells()]
    keys = {"equations": [step.as_dict() for step in marker.steps], "statements": []}
    return verdict_on(fault, sorted(unread, key=lambda own: own.line), marker.missing(), rows, keys)


def verify_derivation(
    text: str, model: Model, source: str, question: Identify | None
) -> Verification:
    read, marker = read_derivation(text, source), _Marker(model, question)
    marker.mark(read.sides)
    if not (marker.steps or marker.unread or read.unread):
        raise ParseError(f"{source} holds no equation, such as P(y | do(x)) = P(y | x).")
    return _verdict(marker, [*read.unread, *marker.unread])


def verify_rules(text: str, model: Model, source: str) -> tuple[Verification, str]:
    """Of working that also calculates: the verdict on the steps with a reason, and the rest."""
    read, marker = read_derivation(text, source), _Marker(model, None)
    for before, side in pairwise(own for own in read.sides if not own.is_aside):
        if side.goes_on and is_claim(side.reason):
            marker.mark([replace(before, goes_on=False), side])
    marker.mark([own for own in read.sides if own.is_aside])
    lines = (
        read.without_reasons.get(number, own) for number, own in enumerate(text.splitlines(), 1)
    )
    return _verdict(marker, [*read.unread, *marker.unread]), "\n".join(lines)
