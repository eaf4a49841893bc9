"""Numbers whose words do not say what they are. The rest of the working must vouch for them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from symbn.algebra.numbers import ONE, Value
from symbn.language.prose.claims import Unread
from symbn.marking.reading import Vector, length_of
from symbn.marking.working.links import Links
from symbn.marking.working.naming import ReadChain
from symbn.marking.working.normalising import has_constant
from symbn.marking.working.rounding import literal, literals_in
from symbn.working import expressions as ex

UNCLEAR = "it is unclear what this is the value of. Write an equation, as in P(A | B) = 0.5."


class _Loose(NamedTuple):
    read: ReadChain
    forms: Sequence[ex.Expression]
    """It is enough that one of these is found."""
    since: int = 0
    """The first calculation that counts."""
    is_entry_enough: bool = True
    may_be_entry: bool = True
    """An entry of the model is used for too much, so that its use alone says nothing."""


class LooseNumbers:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._calculations: list[ReadChain] = []
        self._loose: list[_Loose] = []

    @property
    def has_calculations(self) -> bool:
        return bool(self._calculations)

    def note_calculation(self, read: ReadChain) -> None:
        self._calculations.append(read)

    def must_be_known(self, read: ReadChain) -> None:
        """The model must have its value, or any other line."""
        self._loose.append(_Loose(read, [term.expression for term in read.terms]))

    def parts_must_be_known(self, read: ReadChain) -> None:
        """A calculation without its result, or a comparison, must be of numbers that belong."""
        for term in read.terms:
            self._links.roundings.meet(term.expression)
            decimals = (own for own in literals_in(term.expression) if not own.value.is_Integer)
            self._loose += (_Loose(read, [own]) for own in decimals)

    def must_be_used(self, read: ReadChain, may_be_entry: bool) -> None:
        """A later line must calculate with it, or any line with its name."""
        forms = [term.expression for term in read.terms]
        self._loose.append(_Loose(read, forms, len(self._calculations), False, may_be_entry))

    def unread(
        self, used_names: Collection[str], stated: Iterable[ex.Expression]
    ) -> Iterator[Unread]:
        """`stated` are the numbers of the question, and those that were normalised by."""
        if not self._loose:
            return
        parts, entries = self._links.roundings.parts, set(self._links.roundings.entries)
        entries |= {ONE - own for own in entries}
        users: dict[Value, list[int]] = {}
        for place, read in enumerate(self._calculations):
            for value in (value for term in read.terms for value in parts(term.expression)):
                users.setdefault(value, []).append(place)
        given = {value for own in stated for value in parts(own)}
        for loose in self._loose:

            def vouches(place: int, loose: _Loose = loose) -> bool:
                return place >= loose.since and self._calculations[place] is not loose.read

            known = given.union(value for value, own in users.items() if any(map(vouches, own)))
            known |= entries if loose.is_entry_enough else set()
            known -= set() if loose.may_be_entry else entries
            is_used = any(key in used_names for key in loose.read.keys)
            if not (is_used or any(self._is_among(form, known) for form in loose.forms)):
                text = loose.read.terms[-1].side.text
                yield Unread(text, loose.read.chain.line, UNCLEAR)

    def _is_among(self, typed: ex.Expression, known: set[Value]) -> bool:
        if isinstance(typed, Vector):
            return all(self._is_among(own, known) for own in typed.entries)
        if has_constant(typed) or length_of(typed) or ex.free_variables(typed):
            return False
        is_rounded = (self._links.roundings.reaches(typed, own) for own in known if literal(typed))
        return self._links.reference.defined(typed, {}) in known or any(is_rounded)
