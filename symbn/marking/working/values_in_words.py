"""Numbers that stand in words, or at the head of a calculation: what they are the value of."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from symbn.algebra.numbers import ONE, Value
from symbn.errors import ParseError, SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import Chain, Side, Unread
from symbn.marking.working.answering import is_closed
from symbn.marking.working.chains import ChainMarker, MarkedChain, Term
from symbn.marking.working.links import Links
from symbn.marking.working.meanings import Describer, Meanings, is_answer, relation_of, said_of
from symbn.marking.working.normalising import has_constant
from symbn.marking.working.reading import Vector, length_of
from symbn.marking.working.rounding import literal
from symbn.working import expressions as ex
from symbn.working.building import operands

_WHAT = "it is unclear what this number is the value of. Write an equation, as in P(A | B) = {}."
_MOST_RECENT = 40


class _Reused(NamedTuple):
    """A number that is accounted for if the rest of the working has it too."""

    chain: Chain
    terms: Sequence[Term]
    since: int
    """The first calculation that counts."""
    entries: Literal["count", "never", "if used"]
    """Whether it is enough that the model has it. An entry is used for too much to say anything."""


class ValuesInWords:
    """`is_asked` says that the goal is the question, and no guess."""

    def __init__(
        self, chains: ChainMarker, links: Links, describer: Describer, is_asked: bool
    ) -> None:
        self._chains, self._links, self._describer = chains, links, describer
        self._is_asked = is_asked
        self._recent: list[ex.Expression] = []
        self._sought: list[ex.Expression] = []
        """What has a formula, and no value yet."""
        self._latest = 0
        """How many of those the last calculation has, with what was said beside it."""
        self._calculations: list[tuple[Chain, Sequence[Term]]] = []
        self._reused: list[_Reused] = []

    def marked(self, chain: Chain, terms: Sequence[Term]) -> Iterator[MarkedChain]:
        head = terms[0].expression
        has_subject = not is_closed(head) and not isinstance(head, Vector)
        is_named = chain.before[-1:] == ["="]
        if not terms[1:] and has_subject and not (is_named or any(map(literal, ex.walk(head)))):  # type: ignore[arg-type]
            self._recent, self._latest = [head, *self._recent], self._latest + 1
            return
        if words.DENIED.match(" ".join(chain.after).lower()) or chain.after[:1] == ["not"]:
            raise ParseError("a claim that is denied in words is not read. Write it with ≠.")
        if chain.after and chain.after[0].lower() in words.CHANGING:
            raise ParseError(f"'{chain.after[0]}' changes the number before it. Write a formula.")
        is_call = re.fullmatch(r"\w+\(.*\)", terms[0].side.text) and not is_named
        is_own = terms[1:] and (is_call or has_constant(head) or not chain.before)
        described = None if is_own else self._described(chain, terms)
        if terms[1:]:
            marked = self._chains.mark(terms)
            self._calculations.append((chain, terms))
            latest = [own.sides[0] for own in marked.equalities[::-1]]
            self._recent = [*latest, *self._recent][:_MOST_RECENT]
            self._sought += (
                own.sides[0] for own in marked.equalities if not is_closed(own.sides[-1])
            )
            self._latest = len(latest) + self._latest * chain.is_reason
            if described is not None:
                # Its own steps are marked once.
                described.equalities = [
                    replace(own, sides=[*own.sides, *same.sides])
                    for own, same in zip(described.equalities, marked.equalities, strict=False)
                ]
                marked.steps[:1] = [replace(own, goes_on=True) for own in marked.steps[:1]]
                yield described
            yield marked
        elif described is not None:
            yield described

    def _described(self, chain: Chain, terms: Sequence[Term]) -> MarkedChain | None:
        """The step from what the words name to the first side."""
        term, goal = terms[0], self._describer.goal
        relation = relation_of(chain)
        claimed = term._replace(side=term.side._replace(relation=relation))
        is_called = (
            is_answer(chain.before) and goal is not None and self._describer.fits(chain, goal)
        )
        meanings = self._describer.meanings(chain, self._recent[: self._latest], self._recent)
        candidates = meanings.values if relation in ("=", "≈") else meanings.values[:1]
        if goal is not None and (is_called or length_of(term.expression)):
            candidates = (
                [goal] if self._is_asked and is_called else [goal, *candidates, *self._sought]
            )
        tried = []
        for subject in candidates:
            try:
                marked = self._chains.mark([Term(Side("", "", chain.line), subject), claimed])
            except SymbnError:
                continue
            if marked.steps and marked.steps[0].truth != "false":
                self._recent, self._latest = [subject, *self._recent], 1 + bool(self._latest)
                if not (said_of(chain) or self._calculations or terms[1:]):
                    # A number with nothing around it is no working.
                    marked.equalities = []
                return marked
            tried.append(marked)
        if is_called and self._is_asked and tried and (not terms[1:] or chain.before[-1] != ":"):
            return tried[0]
        return self._unexplained(
            chain, terms, meanings._replace(is_demanded=True) if is_called else meanings
        )

    def _unexplained(self, chain: Chain, terms: Sequence[Term], meanings: Meanings) -> None:
        head, is_named = terms[0].expression, chain.before[-1:] == ["="]
        is_number = isinstance(head, ex.Constant | Vector) or literal(head) is not None
        if (terms[1:] or (is_named and not is_number)) and not meanings.is_demanded:
            self._calculations += [] if terms[1:] else [(chain, terms)]
        elif not (is_number or meanings.is_demanded or has_constant(head) or length_of(head)):
            # A calculation without its result claims only that its numbers belong here.
            numbers = (
                own for own in operands(head) if (written := literal(own)) and written.unit < 1
            )
            self._reused += (
                _Reused(chain, [terms[0]._replace(expression=own)], 0, "count") for own in numbers
            )
            self._links.roundings.meet(head)
            self._recent, self._latest = [head, *self._recent], 1
        elif meanings.may_be_reused:
            self._reused.append(_Reused(chain, terms, 0, "count"))
        elif (is_named or chain.before[-1:] == [":"]) and not meanings.is_demanded:
            self._reused.append(_Reused(chain, terms, len(self._calculations), "if used"))
        elif meanings.may_be_used_later and not meanings.is_demanded:
            self._reused.append(_Reused(chain, terms, len(self._calculations), "never"))
        else:
            raise ParseError(_WHAT.format(terms[-1].side.text[:40]))

    def unaccounted(self, is_used: Callable[[Chain], bool]) -> Iterator[Unread]:
        """Those that no other line has. `is_used` says if one has the name that a chain gives."""
        roundings, goal = self._links.roundings, self._describer.goal
        used = [
            (chain, {value for term in terms for value in roundings.parts(term.expression)})
            for chain, terms in (self._calculations if self._reused else ())
        ]
        entries = {*roundings.entries, *(ONE - own for own in roundings.entries)}
        stated = {own for factor in self._chains.factors() for own in roundings.parts(factor)}
        evidence = ex.evidence_of(goal) if goal else ()
        stated.update(weight for item in evidence for weight in getattr(item, "weights", ()))
        for chain, terms, since, rule in self._reused:
            known = stated.union(*(values for own, values in used[since:] if own is not chain))
            known = (
                known | entries
                if rule == "count"
                else known - entries
                if rule == "never"
                else known
            )
            if not (
                is_used(chain) or any(self._is_among(term.expression, known) for term in terms)
            ):
                text = terms[-1].side.text
                yield Unread(text, chain.line, _WHAT.format(text[:40]))

    def _is_among(self, typed: ex.Expression, known: set[Value]) -> bool:
        if isinstance(typed, Vector):
            return all(self._is_among(own, known) for own in typed.entries)
        if has_constant(typed) or length_of(typed) or ex.free_variables(typed):
            return False
        is_rounded = (self._links.roundings.reaches(typed, own) for own in known if literal(typed))
        return self._links.reference.defined(typed, {}) in known or any(is_rounded)
