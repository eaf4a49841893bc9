"""An answer that lists instruments, each with its condition."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, check_count, indented, parsed_list
from symbn.errors import ParseError, Undecided
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.model.names import variable_text
from symbn.working import records as rec

Instrument: TypeAlias = tuple[str, tuple[str, ...]]
"""With its condition."""

_NOUNS = r"(?:valid )?instrument(?:al variable)?s?"
_CONDITION = r"\||(?i:\b(?:given|condition(?:al|ed|ing) on|controlling for|adjusting for)\b)"
_PAIR, _PAIR_WITH_SET = (
    re.compile(rf"\( ?(\w+), ?({given}) ?\)(?:,| and)?") for given in (r"[\w, ]+", r"\{[^{}]*\}|∅")
)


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
