"""Answers that are a formula for an effect, and a list of instruments."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self, TypeAlias

from symbn.asking.identities import Counterexample, RandomModels
from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.errors import ParseError, SymbnError, Undecided, UndefinedValue
from symbn.inference.conditional import assignments
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, Is, fixed_states, variables_of
from symbn.model.evidence import Do
from symbn.model.names import variable_text
from symbn.model.variable import Variable
from symbn.render.notation import question_text
from symbn.topics.causal.effects import parts_of
from symbn.topics.causal.reading import FormulaReader, has_prime, is_summed_apart, with_hats_as_do
from symbn.topics.causal.stated import examples_in, generalised, literal_states, possible_states
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states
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
_LABEL = re.compile(r"^(?:[-*•]|[1-9][0-9]?[.)]|\([1-9][0-9]?\)) (?=[^\W\d])")
_SIGNS = tuple("=+-*/·")
_NOUNS = r"(?:valid )?instrument(?:al variable)?s?"
_CONDITION = r"\||(?i:\b(?:given|condition(?:al|ed|ing) on|controlling for|adjusting for)\b)"
_PAIR, _PAIR_WITH_SET = (
    re.compile(rf"\( ?(\w+), ?({given}) ?\)(?:,| and)?") for given in (r"[\w, ]+", r"\{[^{}]*\}|∅")
)


def has_do(formula: ex.Expression) -> bool:
    return any(isinstance(own, Do) for node in ex.walk(formula) for own in ex.evidence_of(node))


def _states_in(node: ex.Probability) -> dict[Variable, str]:
    return fixed_states(event for part in parts_of(node) for event in part)


def _part_sets(node: ex.Probability) -> list[set[Event]]:
    return list(map(set, parts_of(node)))


def _has_several_equations(text: str) -> bool:
    """A line with a left side of its own starts one, unless the line above ends in a sign."""
    lines = words.split(r"\n", text)
    return any(
        not above.endswith(_SIGNS) and not line.startswith(_SIGNS) and words.split("=", line)[1:]
        for above, line in pairwise(lines)
    )


class Judge:
    """Compares formulas with one effect, on random exact models of the diagram."""

    def __init__(self, model: Model, effect: ex.Probability) -> None:
        self.model, self.effect = model.with_confounders, effect
        self.states = _states_in(effect)
        self._models: dict[frozenset[Variable], RandomModels] = {}

    @cached_property
    def reader(self) -> FormulaReader:
        return FormulaReader(self.model)

    def read(self, text: str) -> ex.Expression:
        if own := next((v for v in ex.mentioned(self.effect) if is_summed_apart(text, v)), None):
            raise Undecided(
                f"under its sum, {own} may not be {own.name.lower()}. Write {own.name.lower()}' "
                "for the state that the sum has reached."
            )
        return self.reader.read(text)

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

    def are_equal(self, sides: Sequence[ex.Expression]) -> bool:
        return not any(self.refutation(sides[0], own) for own in sides[1:])

    def is_effect(self, side: ex.Expression) -> bool:
        """However its interventions are grouped."""
        own = at_states(side, self.states)
        return isinstance(own, ex.Probability) and _part_sets(own) == _part_sets(self.effect)

    def unfit(self, formula: ex.Expression) -> str:
        """Why it is no formula in what is observed, if it is none."""
        if has_do(formula):
            return "This still has do in it. A formula may use only what is observed."
        named = map(self.reader.actual, ex.mentioned(formula))
        hidden = [own for own in named if own.name in self.model.roles.hidden]
        return f"This uses {hidden[0]}, which is hidden." if hidden else ""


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
        is_true = judge.are_equal([at_states(own, _states_in(left)) for own in sides])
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
        if not listed and words.split(r"[;\n]", text)[1:]:
            raise Undecided("this lists instruments, and says that there are none.")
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
        found = list(_instruments(_PAIR_WITH_SET.sub(r"\1 | \2;", listed), reader))
        check_count(count, len({name for name, _ in found}))
        return replace(self, instruments=found)

    def other_readings(self, text: str, reader: Reader) -> Iterator[tuple[Self, str]]:
        """In `A | W, B`, the B may be one more instrument. In `(A, W)`, the W may be given."""
        if _PAIR.search(tidy := tidied(text)):
            with suppress(ParseError):
                paired = self.read(_PAIR.sub(r"\1 | \2;", tidy), reader)
                yield paired, "put | between an instrument and its condition, as in Z | W."
        for place, (name, given) in enumerate(found := list(self.read(text, reader).instruments)):
            for length in range(1, len(given)):
                parted = [(name, given[:length]), *((own, ()) for own in given[length:])]
                advice = "put ; between instruments, since a comma goes on with the condition."
                yield (
                    replace(self, instruments=[*found[:place], *parted, *found[place + 1 :]]),
                    advice,
                )
