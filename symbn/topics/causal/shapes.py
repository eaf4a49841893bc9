"""An answer that is a formula for an effect."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete
from symbn.errors import ParseError, SymbnError, Undecided, UndefinedValue
from symbn.language.questions import Reader
from symbn.model.events import Assignment, Event, Is, variables_of
from symbn.render.notation import question_text
from symbn.topics.causal.effects import has_do, states_in
from symbn.topics.causal.judge import Judge
from symbn.topics.causal.reading import has_prime, with_hats_as_do
from symbn.topics.causal.stated import examples_in, generalised, literal_states, possible_states
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states

_NOT_IDENTIFIABLE = re.compile(
    r"(?i)(?:(?:no|false)[,:] )?(?:(?:it|this|the (?:causal )?effect) )?(?:is )?"
    r"(?:(?:not |non-? ?|un|isn['’]t )identifi(?:able|ed)|can(?: ?not|['’]t) be identified)"
)
_IDENTIFIABLE = re.compile(
    r"(?i)(?:(?:yes|true)[,:.] )?(?:(?:(?:it|this|the (?:causal )?effect) )?(?:is )?"
    r"identifi(?:able|ed)(?:[,:.]| as| by|$) ?)?"
)
_EFFECT_FIRST = re.compile(r"(Pr?\((?:[^()]|\([^()]*\))*\)) (?=is|can)")
_LABEL = re.compile(r"^(?:[-*•]|[1-9][0-9]?[.)]|\([1-9][0-9]?\)) (?=[^\W\d])")
_SIGNS = tuple("=+-*/·")


def _has_several_equations(text: str) -> bool:
    """A line with a left side of its own starts one, unless the line above ends in a sign."""
    lines = words.split(r"\n", text)
    return any(
        not above.endswith(_SIGNS) and not line.startswith(_SIGNS) and words.split("=", line)[1:]
        for above, line in pairwise(lines)
    )


@dataclass(frozen=True)
class EffectFormula(Discrete):
    """None says that the effect is not identifiable. `steps` are said to equal the formula."""

    item_sign = r"\b[Pp]r? ?\(|(?i:identifi|cannot be|answer\W+(?:is )?no\b)"

    formula: ex.Expression | None
    judge: Judge = field(compare=False)
    steps: tuple[ex.Expression, ...] = ()

    @property
    def value(self) -> str | bool:
        return self.formula is not None and question_text(self.formula)

    def __bool__(self) -> bool:
        return self.formula is not None

    def typed(self) -> str:
        return "not identifiable" if self.formula is None else question_text(self.formula)

    def heading(self, question: rec.Inline) -> rec.Text:
        if self.formula is None:
            return question, ": not identifiable"
        return question, " = ", self.formula

    def _sides(self, text: str) -> list[ex.Expression] | None:
        text = _LABEL.sub("", tidied(with_hats_as_do(text)))
        if _has_several_equations(text):
            raise ParseError("this holds several equations. End with the one for the effect.")
        judge, text = self.judge, text.replace("\n", " ")
        if (named := _EFFECT_FIRST.match(text)) and judge.is_effect(judge.read(named[1])):
            text = text[named.end() :]
        if _NOT_IDENTIFIABLE.fullmatch(text):
            return None
        try:
            if not words.truth(re.sub("[01]", "?", text), False):
                return None
            text = ""
        except ParseError:
            text = text[_IDENTIFIABLE.match(text).end() :]  # type: ignore[union-attr]
        if not text:
            raise ParseError("this says that there is a formula, but gives none.")
        sides = [judge.read(side) for side in words.split("=", text.removeprefix("="))]
        if any(map(ex.mentioned, sides)) and not all(map(ex.mentioned, sides)):
            raise Undecided("this gives a number too, and identify asks only for a formula.")
        free = ex.free_variables(sides[-1])
        if len(set(map(judge.reader.actual, free))) < len(free):
            raise Undecided("it is unclear which states the primes stand for. Write a sum.")
        # The formula may stand anywhere in a chain.
        return sorted(sides, key=has_do, reverse=True)

    def _at(self, sides: list[ex.Expression], states: Assignment) -> Self:
        *steps, formula = (at_states(side, states) for side in sides)
        said = tuple(own for own in steps if not self.judge.is_effect(own))
        return replace(self, formula=formula, steps=said)

    def _for_all_states(self, sides: list[ex.Expression]) -> list[ex.Expression]:
        """An equation for `P(Y=1 | do(X=1))` stands for the other states too, if it is alike there.

        A true equation for anything else is neither the answer nor a mistake.
        """
        judge, left = self.judge, sides[0]
        if not (sides[1:] and isinstance(left, ex.Probability) and has_do(left)):
            return sides
        if judge.is_effect(left):
            return sides
        is_true = judge.are_equal([at_states(own, states_in(left)) for own in sides])
        general = generalised(sides, examples_in([left], ex.free_variables(judge.effect)))
        if judge.is_effect(general[0]) and judge.are_equal(general) == is_true:
            return general
        if is_true:
            raise Undecided(
                f"this is true, but gives {question_text(left)}. The question asks for "
                f"{question_text(judge.effect)}."
            )
        return sides

    def read(self, text: str, reader: Reader) -> Self:
        if (sides := self._sides(text)) is None:
            return replace(self, formula=None)
        sides, states = self._for_all_states(sides), self.judge.states
        # With the effect on its left, an equation speaks of all states.
        is_general = self.judge.is_effect(sides[0])
        return self._at(
            sides, states if is_general else states | literal_states(states, text, sides)
        )

    def _may_be_any(self, state: Event, formula: ex.Expression, text: str) -> bool:
        """X=1 may be an example of all states, and x' only there to differ from the x of a sum."""
        if isinstance(state, Is):
            return state.variable not in self.judge.states
        sums = (node for node in ex.walk(formula) if isinstance(node, ex.Sum))
        summed = (own for node in sums for own in node.variables)
        return has_prime(text) and variables_of(state)[0] in map(self.judge.reader.actual, summed)

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        if (sides := self._sides(text)) is None:
            return
        effect, states = self.judge.effect, self.judge.states
        advice = "say of each bare name whether it is true, or the state that is asked about."
        yield from ((self._at(sides, own), advice) for own in possible_states(states))
        if len(sides) == 1 and (lines := words.split(r"\n", text))[1:]:
            with suppress(SymbnError):
                advice = "these lines may be one product, or several formulas. Give one."
                yield self.read(lines[-1], reader), advice
        if len(sides) == 1:
            named = examples_in(sides, ex.mentioned(effect))
            examples = {own for own in named if self._may_be_any(own, sides[0], text)}
            advice = f"write what this is equal to, as in {question_text(effect)} = …"
            yield self._at(generalised(sides, examples), states), advice

    def is_same(self, other: Self) -> bool:
        ours, theirs = self.formula, other.formula
        if ours is None or theirs is None or self.steps or other.steps:
            return self == other
        if ours == theirs:
            return True
        try:
            return not self.judge.unfit(theirs) and not self.judge.refutation(ours, theirs)
        except UndefinedValue:
            return False
