"""Ties a number, or a calculation, to what the words around it say that it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbn.errors import ParseError, SymbnError
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Chain, Side
from symbn.marking.reading import Vector, length_of
from symbn.marking.working.chains import ChainMarker, MarkedChain, Term, is_closed
from symbn.marking.working.loose_numbers import UNCLEAR, LooseNumbers
from symbn.marking.working.meanings import Describer, Meanings, is_answer, relation_of, said_of
from symbn.marking.working.naming import ReadChain
from symbn.marking.working.normalising import has_constant
from symbn.marking.working.rounding import literal, literals_in
from symbn.working import expressions as ex

_MOST_RECENT = 40


def _check_words(chain: Chain) -> None:
    if chain.is_denied or chain.after[:1] == ["not"]:
        raise ParseError("a claim that is denied in words is not read. Write it with ≠.")
    if chain.after and chain.after[0].lower() in words.CHANGING:
        raise ParseError(f"'{chain.after[0]}' changes the number before it. Write a formula.")


class ValuesInWords:
    """`is_asked` says that the goal is the question, and no guess."""

    def __init__(
        self, chains: ChainMarker, loose: LooseNumbers, describer: Describer, is_asked: bool
    ) -> None:
        self._chains, self._loose, self._describer = chains, loose, describer
        self._is_asked = is_asked
        self._recent: list[ex.Expression] = []
        """What the working has spoken of, the latest first."""
        self._latest = 0
        """How many of those the last calculation has, with what was said beside it."""
        self._sought: list[ex.Expression] = []
        """What has a formula, and no value yet."""

    def _speak_of(self, subjects: Sequence[ex.Expression], still_latest: int) -> None:
        self._recent = [*subjects, *self._recent][:_MOST_RECENT]
        self._latest = len(subjects) + still_latest

    def _is_the_answer(self, chain: Chain) -> bool:
        goal = self._describer.goal
        return goal is not None and is_answer(chain) and self._describer.fits(chain, goal)

    def _has_own_subject(self, read: ReadChain) -> bool:
        """Whether the first side says what it is, so that the words need not."""
        chain, first, goal = read.chain, read.terms[0], self._describer.goal
        if has_constant(first.expression) or not (chain.before or chain.is_named):
            return bool(read.terms[1:]) or not any(literals_in(first.expression))
        if chain.is_named or is_closed(first.expression) or isinstance(first.expression, Vector):
            return False
        if self._is_asked and goal and self._is_the_answer(chain) and chain.before[-1] != ":":
            return bool(ex.free_variables(goal))
        is_call = re.fullmatch(r"\w+\(.*\)", first.side.text)
        return bool(is_call if read.terms[1:] else not any(literals_in(first.expression)))

    def marked(self, read: ReadChain) -> Iterator[MarkedChain]:
        """The step from the words to the first side, if there is one, and then the chain's own."""
        chain, terms = read.chain, read.terms
        has_subject = self._has_own_subject(read)
        if has_subject and not terms[1:] and not is_closed(terms[0].expression):
            self._speak_of([terms[0].expression], self._latest)
            return
        _check_words(chain)
        described = None if has_subject and terms[1:] else self._described(read)
        if not terms[1:]:
            yield from [described] if described else ()
            return
        marked = self._chains.mark(terms)
        is_comparison = terms[1].side.relation not in EQUALITIES and self._loose.has_calculations
        if is_comparison and all(literal(own.expression) for own in terms):
            self._loose.parts_must_be_known(read)
        else:
            self._loose.note_calculation(read)
        subjects = [own.sides[0] for own in reversed(marked.equalities)]
        self._speak_of(subjects, self._latest * chain.is_reason)
        self._sought += (own.sides[0] for own in marked.equalities if not is_closed(own.sides[-1]))
        if described:
            pairs = zip(described.equalities, marked.equalities, strict=False)
            described.equalities = [replace(a, sides=[*a.sides, *b.sides]) for a, b in pairs]
            marked.steps[:1] = [replace(own, goes_on=True) for own in marked.steps[:1]]
            yield described
        yield marked

    def _described(self, read: ReadChain) -> MarkedChain | None:
        chain, term, goal = read.chain, read.terms[0], self._describer.goal
        claimed = term._replace(side=term.side._replace(relation=relation_of(chain)))
        meanings = self._describer.meanings(chain, self._recent[: self._latest], self._recent)
        subjects = [*meanings.values, *self._describer.counts(chain, term.expression)]
        subjects = subjects[: None if claimed.side.relation in EQUALITIES else 1]
        if length_of(term.expression):
            subjects += self._describer.glossary.joint()
        is_called = self._is_the_answer(chain)
        if goal is not None and (is_called or length_of(term.expression)):
            subjects = [goal] if self._is_asked and is_called else [goal, *subjects, *self._sought]
        failed = []
        for subject in subjects:
            if subject is term.expression:
                # The size of an imagined population is the writer's choice.
                return None
            try:
                marked = self._chains.mark([Term(Side("", "", chain.line), subject), claimed])
            except SymbnError:
                continue
            if marked.steps and marked.steps[0].truth != "false":
                self._speak_of([subject], bool(self._latest))
                # A number with nothing around it is no working, and answers nothing.
                has_words = said_of(chain) or self._describer.named_by(chain)
                is_bare = not (has_words or read.terms[1:] or self._loose.has_calculations)
                return replace(marked, equalities=[]) if is_bare else marked
            failed.append(marked)
        is_heading = chain.before[-1:] == [":"] and bool(read.terms[1:])
        if is_called and self._is_asked and failed and not is_heading:
            return failed[0]
        self._unexplained(read, meanings._replace(is_demanded=meanings.is_demanded or is_called))
        return None

    def _unexplained(self, read: ReadChain, meanings: Meanings) -> None:
        chain, head = read.chain, read.terms[0].expression
        is_number = isinstance(head, ex.Constant | Vector) or literal(head) is not None
        if meanings.may_be_known and (is_number or meanings.is_demanded):
            self._loose.must_be_known(read)
        elif meanings.is_demanded and meanings.may_be_used_later:
            self._loose.must_be_used(read, may_be_entry=False)
        elif meanings.is_demanded:
            raise ParseError(UNCLEAR)
        elif read.terms[1:]:
            return
        elif chain.is_named and not is_number:
            self._loose.note_calculation(read)
        elif not (is_number or has_constant(head) or length_of(head)):
            self._loose.parts_must_be_known(read)
            self._speak_of([head], 0)
        elif chain.is_named or meanings.is_label:
            self._loose.must_be_used(read, may_be_entry=True)
        elif meanings.may_be_used_later:
            self._loose.must_be_used(read, may_be_entry=False)
        else:
            raise ParseError(UNCLEAR)
