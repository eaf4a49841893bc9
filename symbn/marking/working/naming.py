"""The names that working gives: `numerator = …`, `Z = …`, `f1(A) = Σ_B P(B) P(A | B)`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbn.errors import ParseError, SymbnError, UnknownName
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Chain, Side
from symbn.language.prose.lexicon import name_key
from symbn.marking.reading import Arguments, WorkingReader, settled
from symbn.marking.working.chains import Term
from symbn.marking.working.terms import TERMS, Glossary
from symbn.model.events import Assignment, fixed_states, ranging_in
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working.building import at_states

_NORMALISING = "alpha", "eta"
_NOUNS = {*TERMS, *words.CHANCES, *words.ANSWERS, "total", "sum", "result"}
_WORDS = re.compile(r"[^\W\d]{3}\w*(?: *[-+*/×·] *[^\W\d]{3}\w*)*")
_LONGEST_LABEL = 3


class ReadChain(NamedTuple):
    """Where a chain gives a name, that is one of its words, and no side."""

    chain: Chain
    terms: list[Term]
    keys: Sequence[str] = ()
    """By which later lines may use the name."""
    is_sure: bool = True
    """False if the meaning of a name in it was guessed."""


def _ends(name: str) -> list[str]:
    """The keys of a name: `total positives` may be called `positives` later."""
    parts = [part for part in re.split(r"[_ ]", name) if part]
    has_words = all(len(part) > 1 for part in parts)
    return [name_key("_".join(parts[start:])) for start in range(len(parts) if has_words else 1)]


def _is_wordy(chain: Chain) -> bool:
    """As `posterior = prior × likelihood` is."""
    return not any(re.search(r"(?<![\w.])\.?[0-9]|\w\(", side.text) for side in chain.sides)


def _only_describes(text: str) -> bool:
    """As the middle of `P(T) = total probability = …` does."""
    return bool(_WORDS.fullmatch(text)) and (not text.isalpha() or text.lower() in _NOUNS)


class Naming:
    """A name may be used above the line that gives it. A term of the field needs no such line."""

    def __init__(self, reader: WorkingReader, chains: Sequence[Chain], glossary: Glossary) -> None:
        self._reader, self._glossary = reader, glossary
        self._later: dict[str, Chain] = {}
        self._ahead: dict[str, ex.Expression] = {}
        self._is_guessed = False
        for chain in reversed(chains):
            name, side = chain.sides[0].text, chain.sides[1:2]
            if side and side[0].relation in EQUALITIES and re.fullmatch(r"[^\W\d]\w*", name):
                own = (key for key in _ends(name) if key not in _NORMALISING)
                self._later |= dict.fromkeys(own, chain)
        reader.find_name = self._find

    def _find(self, key: str) -> ex.Expression | None:
        # Each line is read for its name once, so a name is not given by itself.
        for side in self._later.pop(key).sides[1:] if key in self._later else ():
            with suppress(UnknownName):
                self._ahead[key] = self._reader.side(side.text)
                break
        if key in self._ahead:
            # A filter uses one letter for all steps, so a value below may be a later one.
            self._is_guessed |= self._reader.model.is_continuous
            return self._ahead[key]
        found = self._glossary.meanings(key)
        self._is_guessed |= bool(found)
        return found[0] if found else None

    def read(self, chain: Chain) -> ReadChain:
        """Without terms, if it is words alone."""
        self._is_guessed = False
        self._reader.start_chain()
        try:
            found = self._read(chain)
        except SymbnError:
            if _is_wordy(chain):
                return ReadChain(chain, [])
            raise
        return found._replace(is_sure=found.is_sure and not self._is_guessed)

    def _read(self, chain: Chain) -> ReadChain:
        first, *rest = chain.sides
        states = fixed_states(self._reader.arguments(", ".join(chain.row)))
        name = self._reader.new_name(first.text)
        if name and not rest and "(" in first.text:
            return ReadChain(chain, [])
        if name and rest and rest[0].relation in EQUALITIES and name[0] not in _NORMALISING:
            return self._defining(chain, name[0], settled(name[1], states), states)
        terms, label = self._terms(chain.sides, states), chain.before[:-1]
        if chain.before[-1:] == [":"] and 0 < len(label) <= _LONGEST_LABEL and len(label[-1]) > 2:
            # `Numerator: …` gives a name too.
            keys = [
                key for key in _ends("_".join(label)) if key not in {*self._later, *self._ahead}
            ]
            for key in keys:
                self._reader.define(key, (), terms[0].expression)
            return ReadChain(chain, terms, keys)
        return ReadChain(chain, terms)

    def _defining(
        self, chain: Chain, key: str, arguments: Arguments, states: Assignment
    ) -> ReadChain:
        first, *rest = chain.sides
        is_factor = "(" in first.text
        terms = self._terms(rest, states, ranging_in(*arguments))
        said = [word for word in first.text.split("_") if word and word not in chain.before]
        named = replace(chain, before=[*chain.before, *said], is_named=True)
        old = self._reader.defined(key, arguments)
        keys = [key] if is_factor else _ends(first.text)
        is_new = old is None or key in words.ANSWERS
        # A filter has a new gain at each step, and one letter for all.
        is_reused = self._reader.model.is_continuous and key in self._reader.used
        for own in keys if is_new or self._reader.model.is_continuous else ():
            self._reader.define(own, arguments, terms[0].expression)
        if old is not None and not (is_new or is_reused):
            # It may be said again in another form, or be used anew for something else.
            terms[:1] = Term(first, old), terms[0]._replace(side=rest[0])
            return ReadChain(named, terms, is_sure=bool(states))
        if is_factor or len(key) <= 2:
            named = replace(named, before=[], after=[])
        return ReadChain(named, terms, keys)

    def _terms(
        self, sides: Sequence[Side], states: Assignment, ranging: Sequence[Variable] = ()
    ) -> list[Term]:
        terms: list[Term] = []
        for side, following in zip(sides, [*sides[1:], None], strict=True):
            try:
                found = at_states(self._reader.side(side.text, [*states, *ranging]), states)
            except (UnknownName, ParseError):
                if following and following.relation in EQUALITIES and _only_describes(side.text):
                    continue
                raise
            terms.append(Term(side if terms else side._replace(relation=""), found))
        free = ex.free_variables(ex.Add(tuple(term.expression for term in terms)))
        if not self._reader.model.is_normalised and not set(free) <= set(ranging):
            # Beside f(A, B), the A of P(A) takes each state too.
            return self._terms(sides, states, list(dict.fromkeys([*ranging, *free])))
        return terms
