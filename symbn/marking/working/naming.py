"""The names that working gives: `numerator = …`, `Z = …`, `f1(A) = Σ_B P(B) P(A | B)`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbn.errors import ParseError, SymbnError, UnknownName
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Chain, Side
from symbn.language.prose.lexicon import name_key
from symbn.marking.working.chains import Term
from symbn.marking.working.meanings import TERMS, Describer
from symbn.marking.working.reading import WorkingReader
from symbn.model.events import Is, Ranging
from symbn.working import expressions as ex
from symbn.working.building import at_states

_NORMALISING = "alpha", "eta"
_NOUNS = {*TERMS, *words.CHANCES, *words.ANSWERS, "total", "sum", "result"}


def _ends(name: str) -> list[str]:
    """`total positives` may be called `positives` later."""
    parts = [part for part in re.split(r"[_ ]", name) if part]
    has_words = all(len(part) > 1 for part in parts)
    return [name_key("_".join(parts[start:])) for start in range(len(parts) if has_words else 1)]


def _is_wordy(chain: Chain) -> bool:
    """As `posterior = prior × likelihood` is."""
    return not any(re.search(r"(?<![\w.])\.?[0-9]|\w\(", side.text) for side in chain.sides)


class Naming:
    """A name may be used above the line that gives it."""

    def __init__(
        self, reader: WorkingReader, chains: Sequence[Chain], describer: Describer
    ) -> None:
        self._reader, self._describer = reader, describer
        self._later: dict[str, Chain] = {}
        self._keys: dict[int, tuple[Chain, list[str]]] = {}
        self._is_guessed = False
        for chain in reversed(chains):
            name, side = chain.sides[0].text, chain.sides[1:2]
            if side and side[0].relation in EQUALITIES and re.fullmatch(r"[^\W\d]\w*", name):
                own = (key for key in _ends(name) if key not in _NORMALISING)
                self._later |= dict.fromkeys(own, chain)
        reader.find_name = self._find

    def _find(self, key: str) -> ex.Expression | None:
        if chain := self._later.pop(key, None):
            # While it is read, it cannot be found: a name is not given by itself.
            try:
                for side in chain.sides[1:]:
                    with suppress(UnknownName):
                        return self._reader.side(side.text)
            finally:
                self._later[key] = chain
        found = self._describer.of_term(key)
        self._is_guessed |= bool(found)
        return found[0] if found else None

    def terms(self, chain: Chain) -> tuple[Chain, list[Term], bool]:
        """The chain with any new name among its words, its sides, and whether those are sure."""
        self._is_guessed = False
        try:
            chain, terms = self._terms(chain)
        except SymbnError:
            if _is_wordy(chain):
                return chain, [], True
            raise
        return chain, terms, not self._is_guessed

    def _terms(self, chain: Chain) -> tuple[Chain, list[Term]]:
        reader, (first, *rest) = self._reader, chain.sides
        row = [own for text in chain.row for own in reader.new_name(f"f({text})")[1]]  # type: ignore[index]
        states = {own.variable: own.state for own in row if isinstance(own, Is)}
        new = (
            reader.new_name(first.text) if rest and rest[0].relation in (*EQUALITIES, "∝") else None
        )
        if not rest and "(" in first.text and reader.new_name(first.text):
            return chain, []
        if new is None or new[0] in _NORMALISING:
            return chain, self._labelled(chain, self._read(chain.sides, states))
        key, arguments = new
        arguments = tuple(
            Is(a.variable, states[a.variable]) if a.variable in states else a for a in arguments
        )
        ranging = [own.variable for own in arguments if isinstance(own, Ranging)]
        old = reader.defined(key, arguments)
        if rest[0].relation == "∝" and old is None:
            old = self._find(key)
            if old is None:
                raise UnknownName(f"'{first.text}' has been given no value.")
        terms = self._read([rest[0]._replace(relation=""), *rest[1:]], states, ranging)
        said = (
            []
            if "(" in first.text
            else [w for w in first.text.split("_") if w and w not in chain.before]
        )
        named = replace(
            chain, sides=[term.side for term in terms], before=[*chain.before, *said, "="]
        )
        if old is not None and key not in words.ANSWERS:
            # It may be said again in another form, or be used anew for something else.
            self._is_guessed |= not states
            terms = [Term(first, old), terms[0]._replace(side=rest[0]), *terms[1:]]
            return named, terms
        for own in [key] if "(" in first.text else _ends(first.text):
            reader.define(own, arguments, terms[0].expression)
        if "(" in first.text or len(key) <= 2:
            named = replace(named, before=["="], after=[])
        self._keys[id(named)] = named, [key, *_ends(first.text)]
        return named, terms

    def is_used(self, chain: Chain) -> bool:
        """Whether a formula has the name that this chain gives."""
        return id(chain) in self._keys and not self._reader.used.isdisjoint(
            self._keys[id(chain)][1]
        )

    def _labelled(self, chain: Chain, terms: list[Term]) -> list[Term]:
        """`Numerator: …` gives a name too."""
        if chain.before[-1:] == [":"] and 1 < len(chain.before) <= 4 and len(chain.before[-2]) > 2:
            for key in _ends("_".join(chain.before[:-1])):
                if key not in self._later:
                    self._reader.define(key, (), terms[0].expression)
        return terms

    def _read(
        self,
        sides: Sequence[Side],
        states: dict[ex.Variable, str],
        ranging: Sequence[ex.Variable] = (),
    ) -> list[Term]:
        """Words between two equals signs only describe, as in `P(T) = total probability = …`."""
        terms: list[Term] = []
        for at, side in enumerate(sides):
            try:
                found = self._reader.side(side.text, [*states, *ranging])
            except (UnknownName, ParseError):
                are_words = re.fullmatch(r"[^\W\d]{3}\w*(?: *[-+*/×·] *[^\W\d]{3}\w*)*", side.text)
                are_words = are_words and (not side.text.isalpha() or side.text.lower() in _NOUNS)
                if not (are_words and sides[at + 1 :] and sides[at + 1].relation in EQUALITIES):
                    raise
                continue
            terms.append(
                Term(side if terms else side._replace(relation=""), at_states(found, states))
            )
        return terms
