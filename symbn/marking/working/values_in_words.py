"""Numbers that stand in words, or at the head of a calculation: what they are the value of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbn.algebra.numbers import ONE, Value
from symbn.errors import ParseError, SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import Chain, Side, Unread
from symbn.marking.working.answering import is_closed
from symbn.marking.working.chains import ChainMarker, MarkedChain, Term
from symbn.marking.working.links import Links
from symbn.marking.working.meanings import Describer, Meanings, is_answer, said_of
from symbn.marking.working.normalising import has_constant
from symbn.marking.working.reading import Vector, length_of
from symbn.marking.working.rounding import literal
from symbn.working import expressions as ex

_BOUNDS = {sign: re.compile(rf"\b{own}$") for sign, own in words.BOUNDS.items()}
_HEDGED = re.compile(rf"\b{words.HEDGE}\.?(?: an?| just| only)?$")
_WHAT = "it is unclear what this number is the value of. Write an equation, as in P(A | B) = {}."
_MOST_RECENT = 4


class _Reused(NamedTuple):
    """A number that is accounted for if the rest of the working has it too."""

    chain: Chain
    terms: Sequence[Term]


def _relation(chain: Chain) -> str:
    before = " ".join(chain.before).lower()
    bound = next((sign for sign, own in _BOUNDS.items() if own.search(before)), None)
    return chain.sides[0].relation or bound or ("≈" if _HEDGED.search(before) else "=")


class ValuesInWords:
    """`is_asked` says that the goal is the question, and no guess."""

    def __init__(
        self, chains: ChainMarker, links: Links, describer: Describer, is_asked: bool
    ) -> None:
        self._chains, self._links, self._describer = chains, links, describer
        self._is_asked = is_asked
        self._recent: list[ex.Expression] = []
        self._calculations: list[tuple[Chain, Sequence[Term]]] = []
        self._reused: list[_Reused] = []

    def marked(self, chain: Chain, terms: Sequence[Term]) -> Iterator[MarkedChain]:
        head = terms[0].expression
        has_subject = not is_closed(head) and not isinstance(head, Vector)
        is_named = chain.before[-1:] == ["="]
        if not terms[1:] and has_subject and not (is_named or any(map(literal, ex.walk(head)))):  # type: ignore[arg-type]
            self._recent = [head]
            return
        if words.DENIED.match(" ".join(chain.after).lower()) or chain.after[:1] == ["not"]:
            raise ParseError("a claim that is denied in words is not read. Write it with ≠.")
        if chain.after and chain.after[0].lower() in words.CHANGING:
            raise ParseError(f"'{chain.after[0]}' changes the number before it. Write a formula.")
        is_call = re.fullmatch(r"\w+\(.*\)", terms[0].side.text) and not is_named
        is_own = terms[1:] and (is_call or has_constant(head) or not _is_described(chain))
        described = None if is_own else self._described(chain, terms)
        if terms[1:]:
            marked = self._chains.mark(terms)
            self._calculations.append((chain, terms))
            latest = [own.sides[0] for own in marked.equalities[::-1]]
            self._recent = latest[:_MOST_RECENT] + self._recent[: bool(chain.is_reason)]
            if described is not None:
                # Its own steps are marked once.
                described.equalities = [
                    replace(own, sides=[*own.sides, *same.sides])
                    for own, same in zip(described.equalities, marked.equalities, strict=False)
                ]
                yield described
            yield marked
        elif described is not None:
            yield described

    def _described(self, chain: Chain, terms: Sequence[Term]) -> MarkedChain | None:
        """The step from what the words name to the first side."""
        term, goal = terms[0], self._describer.goal
        relation = _relation(chain)
        claimed = term._replace(side=term.side._replace(relation=relation))
        is_called = is_answer(chain.before) and goal is not None and self._describer.fits(chain, goal)
        meanings = self._describer.meanings(chain, self._recent)
        candidates = meanings.values if relation in ("=", "≈") else meanings.values[:1]
        if goal is not None and (is_called or length_of(term.expression)):
            candidates = [goal] if self._is_asked and is_called else [goal, *candidates]
        tried = []
        for subject in candidates:
            try:
                marked = self._chains.mark([Term(Side("", "", chain.line), subject), claimed])
            except SymbnError:
                continue
            if marked.steps and marked.steps[0].truth != "false":
                self._recent = [subject, *self._recent[:1]]
                if not (said_of(chain) or self._calculations or terms[1:]):
                    # A number with nothing around it is no working.
                    marked.equalities = []
                return marked
            tried.append(marked)
        if is_called and self._is_asked and tried and (not terms[1:] or chain.before[-1] != ":"):
            return tried[0]
        return self._unexplained(chain, terms, meanings._replace(is_demanded=True) if is_called else meanings)

    def _unexplained(self, chain: Chain, terms: Sequence[Term], meanings: Meanings) -> None:
        is_formula = terms[1:] or (chain.before[-1:] == ["="] and literal(terms[0].expression) is None)
        if is_formula and not meanings.is_demanded:
            self._calculations += [] if terms[1:] else [(chain, terms)]
            return
        is_label = chain.before[-1:] == ["="] and not meanings.is_demanded
        if not (meanings.may_be_reused or is_label):
            raise ParseError(_WHAT.format(terms[-1].side.text[:40]))
        self._reused.append(_Reused(chain, terms))

    def unaccounted(self) -> Iterator[Unread]:
        """Those that neither the model nor another line has."""
        if not self._reused:
            return
        roundings, goal = self._links.roundings, self._describer.goal
        sources: dict[Value, set[int]] = {}
        for chain, terms in self._calculations:
            for value in (value for term in terms for value in roundings.parts(term.expression)):
                sources.setdefault(value, set()).add(id(chain))
        stated = [*roundings.entries, *(ONE - own for own in roundings.entries)]
        stated += (own for factor in self._chains.factors() for own in roundings.parts(factor))
        stated += (w for item in ex.evidence_of(goal) for w in getattr(item, "weights", ())) if goal else ()
        for chain, terms in self._reused:
            known = [*stated, *(value for value, ids in sources.items() if ids != {id(chain)})]
            values = {self._links.reference.defined(term.expression, {}) for term in terms}
            if values.isdisjoint(known) and not any(
                roundings.reaches(terms[-1].expression, value) for value in known if literal(terms[-1].expression)
            ):
                text = terms[-1].side.text
                yield Unread(text, chain.line, _WHAT.format(text[:40]))


def _is_described(chain: Chain) -> bool:
    return bool(chain.before)
