"""Answers that are a formula for an effect, and a list of instruments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeAlias

from symbn.asking.identities import Counterexample, RandomModels
from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.errors import ParseError, Undecided, UndefinedValue
from symbn.inference.conditional import assignments
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.model.base import Model
from symbn.model.events import Assignment, Not, Ranging, conjuncts, fixed_states
from symbn.model.evidence import Do
from symbn.model.names import variable_text
from symbn.model.variable import Variable
from symbn.render.notation import question_text
from symbn.topics.causal.effects import parts_of
from symbn.topics.causal.reading import FormulaReader, with_hats_as_do
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, key
from symbn.working.evaluation import Evaluator

Instrument: TypeAlias = tuple[str, tuple[str, ...]]
"""With its condition."""

_NOT_IDENTIFIABLE = re.compile(
    r"(?i)(?:(?:no|false)[,:] )?(?:(?:it|this|the (?:causal )?effect) )?(?:is )?"
    r"(?:(?:not |non-? ?|un|isn['’]t )identifi(?:able|ed)|can(?: ?not|['’]t) be identified)"
)
_IDENTIFIABLE = re.compile(
    r"(?i)(?:(?:yes|true)[,:.] )?(?:(?:(?:it|this|the (?:causal )?effect) )?(?:is )?"
    r"identifi(?:able|ed)(?:[,:.]| as| by|$) ?)?"
)
_EFFECT_FIRST = re.compile(r"(Pr?\((?:[^()]|\([^()]*\))*\)) (?=is|can)")
_NOUNS = r"(?:valid )?instrument(?:al variable)?s?"
_CONDITION = r"\||(?i:\b(?:given|condition(?:al|ed|ing) on|controlling for|adjusting for)\b)"


class Judge:
    """Compares formulas with one effect, on random exact models of the diagram."""

    def __init__(self, model: Model, effect: ex.Probability) -> None:
        self.model, self.effect = model.with_confounders, effect
        self.states = fixed_states(event for part in parts_of(effect) for event in part)
        self._models: dict[frozenset[Variable], RandomModels] = {}

    @cached_property
    def reader(self) -> FormulaReader:
        return FormulaReader(self.model)

    def refutation(self, left: ex.Expression, right: ex.Expression) -> Counterexample | None:
        """A model on which they differ, for some states of what ranges in them."""
        both = ex.Add((left, right))
        variables = frozenset(map(self.reader.actual, ex.mentioned(both)))
        primed = [own for own in ex.free_variables(both) if own != self.reader.actual(own)]
        sides = [
            (at, [self.reader.unprimed(own, at) for own in (left, right)])
            for at in assignments(primed, "a formula")
        ]
        about = variables | {*ex.mentioned(self.effect)}
        models = self._models.setdefault(about, RandomModels(self.model, about))

        def fault(evaluator: Evaluator) -> Counterexample | None:
            for at, own in sides:
                if found := Counterexample.find(evaluator, *own):
                    return replace(found, at={**found.at, **at})
            return None

        return models.refutation(fault)

    def unfit(self, formula: ex.Expression) -> str:
        """Why it is no formula in what is observed, if it is none."""
        if any(isinstance(own, Do) for node in ex.walk(formula) for own in ex.evidence_of(node)):
            return "This still has do in it. A formula may use only what is observed."
        named = map(self.reader.actual, ex.mentioned(formula))
        hidden = [own for own in named if own.name in self.model.roles.hidden]
        return f"This uses {hidden[0]}, which is hidden." if hidden else ""


@dataclass(frozen=True)
class EffectFormula(Discrete):
    """None says that the effect is not identifiable. `steps` are said to equal the formula."""

    item_sign = r"\b[Pp]r? ?\(|(?i:identifi)"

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

    def _is_effect(self, text: str) -> bool:
        judge = self.judge
        return key(at_states(judge.reader.read(text), judge.states)) == key(judge.effect)

    def _sides(self, text: str) -> list[ex.Expression] | None:
        text = tidied(with_hats_as_do(text)).replace("\n", " ")
        if (named := _EFFECT_FIRST.match(text)) and self._is_effect(named[1]):
            text = text[named.end() :]
        if _NOT_IDENTIFIABLE.fullmatch(text):
            return None
        try:
            if not words.truth(text, False):
                return None
            text = ""
        except ParseError:
            text = text[_IDENTIFIABLE.match(text).end() :]  # type: ignore[union-attr]
        if not text:
            raise ParseError("this says that there is a formula, but gives none.")
        sides = [self.judge.reader.read(side) for side in words.split("=", text.removeprefix("="))]
        if any(map(ex.mentioned, sides)) and not all(map(ex.mentioned, sides)):
            raise Undecided("this gives a number too, and identify asks only for a formula.")
        return sides

    def _at(self, sides: list[ex.Expression], states: Assignment) -> Self:
        *steps, formula = (at_states(side, states) for side in sides)
        said = tuple(own for own in steps if key(own) != key(self.judge.effect))
        return replace(self, formula=formula, steps=said)

    def _literal_states(self, text: str, sides: list[ex.Expression]) -> dict[Variable, str]:
        """Those of a question, where the bare name of a Boolean variable says that it is true.

        A small letter is rather the state that is asked about, unless its negation is there too.
        """
        negated = {
            part.operand.variable
            for node in ex.walk(ex.Add(tuple(sides)))
            for event in ex.own_events(node)
            for part in conjuncts(event)
            if isinstance(part, Not) and isinstance(part.operand, Ranging)
        }
        names = set(re.findall(r"\w+", text))
        return {
            own: own.true_state
            for own in self.judge.states
            if own.true_state and (own in negated or own.name in names)
        }

    def read(self, text: str, reader: Reader) -> Self:
        if (sides := self._sides(text)) is None:
            return replace(self, formula=None)
        states = self.judge.states
        # With the effect on its left, an equation speaks of all states.
        is_general = key(at_states(sides[0], states)) == key(self.judge.effect)
        return self._at(sides, states if is_general else states | self._literal_states(text, sides))

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        if (sides := self._sides(text)) is not None:
            advice = "this is right only if a bare name is the state that is asked about, not true."
            yield self._at(sides, self.judge.states), advice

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


def instrument_text(instrument: Instrument) -> str:
    name, given = instrument
    return " | ".join(filter(None, [variable_text(name), ", ".join(map(variable_text, given))]))


def _names(text: str, reader: Reader) -> tuple[str, ...]:
    if words.is_empty_list(text := text.strip(" ,")):
        return ()
    return structure.names(reader.sentences, structure.items_of(parsed_list(text, reader, True)))


def _instruments(text: str, reader: Reader) -> Iterator[Instrument]:
    for item in words.split(r"[;\n]", words.unbracketed(text)):
        item = re.sub(rf"(?<=\w) \(((?:{_CONDITION})[^()]*)\)$", r" \1", item.strip())
        names, *given = words.split(_CONDITION, words.unbracketed(item))
        listed = _names(names, reader) if item else ()
        if given[1:] or (given and len(listed) != 1):
            raise ParseError("write each instrument with its condition, as in Z1 | A, B; Z2.")
        yield from ((name, _names(given[0], reader) if given else ()) for name in listed)


@dataclass(frozen=True)
class InstrumentList(Discrete):
    item_sign = rf"{_CONDITION}|\{{|(?i:also|too)\b"

    instruments: Sequence[Instrument]

    @property
    def value(self) -> list[str]:
        return list(map(instrument_text, self.instruments))

    def heading(self, question: rec.Inline) -> rec.Text:
        return question, ":" if self.instruments else ": none"

    def below(self) -> list[rec.Block]:
        return indented(
            (rec.Names((name,)), *((" | ", rec.Names(given)) if given else ()))
            for name, given in self.instruments
        )

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_empty_list(tidy := tidied(text)) or words.is_none_of(tidy, _NOUNS):
            return replace(self, instruments=[])
        listed, count = words.without_count(tidy, _NOUNS)
        found = list(_instruments(listed, reader))
        check_count(count, len({name for name, _ in found}))
        return replace(self, instruments=found)

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        """In `A | W, B`, the B may be one more instrument."""
        for place, (name, given) in enumerate(found := list(self.read(text, reader).instruments)):
            for length in range(1, len(given)):
                parted = [(name, given[:length]), *((own, ()) for own in given[length:])]
                advice = "put ; between instruments, since a comma goes on with the condition."
                yield (
                    replace(self, instruments=[*found[:place], *parted, *found[place + 1 :]]),
                    advice,
                )
