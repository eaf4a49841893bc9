"""An answer with more beside it, such as a reason or a check. All of that is marked as working."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from symbn.asking.reading.definitions import uses
from symbn.asking.reading.numbers import is_question
from symbn.asking.reading.words import says_it_is
from symbn.asking.shapes.base import Discrete
from symbn.asking.shapes.numbers import BestAssignments, OneValue, Valued
from symbn.asking.shapes.words import NewTables, Proof, Truth
from symbn.errors import ParseError, SymbnError, Undecided
from symbn.language.lines import masked
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Blocking, Chain, Sentence, Trail, Unread
from symbn.language.prose.names import ShortNames
from symbn.language.questions import whole
from symbn.marking.amounts import decisions_named, passes_judgement
from symbn.marking.do_calculus.marker import cites_rules, is_derivation, verify_derivation
from symbn.marking.keys import BareKey
from symbn.marking.moments import may_qualify
from symbn.marking.parting import Remark, clauses, has_doubt, partings
from symbn.marking.verdicts import Check, quotation
from symbn.marking.working.marker import MarkedText, mark_text
from symbn.marking.working.steps import MarkedStep
from symbn.model.variable import Variable
from symbn.render.notation import question_text
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.decisions.questions.policies import PolicyOf
from symbn.topics.independence.proving.results import Verification
from symbn.working import expressions as ex
from symbn.working.partition import LETTER
from symbn.working.quantities import is_amount

_BEFORE_VALUE = re.compile(
    rf"(?:\b(?:is|are|was|be|get|got|equals|gives|a|an|of|only|just|{words.HEDGE}\.?)|:)$"
)
_AFTER_VALUE = words.CHANCES | {"of", "that"}
_UNITS = "bits", "free", "independent", "parameters"
_LEADING = re.compile(r"(?i)^\W*(?:so|thus|hence|therefore|by|for)\b,?")
_ARROW = re.compile("->|<-|[→←↔]")
_TWO_ANSWERS = "it gives two answers. Which one is meant?"


def _shown(text: str) -> str:
    return f"'{quotation(text[:60]).text}'"


def _refuse_unread(unread: Sequence[Unread]) -> None:
    if unread:
        raise ParseError(f"in {_shown(unread[0].text)}, {unread[0].why}")


def _refuted(found: Check, false: MarkedStep) -> Check:
    equation = "The answer claims ", *false.left, f" {false.sign} ", *false.right, ". There "
    remark = *(equation if false.left else ("Contrary to the answer, ",)), *false.reason, "."
    return Check("wrong", found.answer, found.expected, remark=remark)


def _settled(found: Check, marked: MarkedText) -> Check:
    """A false claim makes any answer wrong. Failing that, one that is unread leaves it open."""
    if found.verdict != "wrong" and (false := marked.first_false):
        if false.is_answer and false.right[0] == found.expected.asked and found.passes:
            raise ParseError(_TWO_ANSWERS)
        return _refuted(found, false)
    _refuse_unread(marked.unread)
    return found


def _fault_of(derivation: Verification | None) -> str | None:
    if derivation is None or derivation.verdict != "invalid":
        return None
    return f"In the answer, {derivation.message}"


def _stands_as_a_value(chain: Chain) -> bool:
    """Whether the words around a number alone leave it as it is: `it is a 5% chance`."""
    following = chain.after[0].lower() if chain.after else ""
    is_led = _BEFORE_VALUE.search(" ".join(chain.before).lower()) or (
        following and not chain.before
    )
    return following in _UNITS or bool(is_led and (not following or following in _AFTER_VALUE))


class Remarks:
    def __init__(self, key: BareKey) -> None:
        self._key, shape = key, key.expected.shape
        is_list = isinstance(shape, Discrete) and not isinstance(shape, Truth | Proof | NewTables)
        self._item_sign = key.more_of_the_answer() if is_list else None
        self._as_derivation = cache(self._verified)

    def check(self, text: str, given: str) -> Check | None:
        """None where no answer is found in it. `text` is what was `given`, tidied."""
        if "#" in masked(text):
            return None
        derivation = self._firm_derivation(text, given)
        # Only the marker of working looks at the edges of a path.
        if derivation and not _ARROW.search(text):
            return Check("exact", given, self._key.expected)
        is_open = derivation is not None and bool(derivation.as_dict()["unread"])
        try:
            found = self._parted(text, given)
            if found is None and not (is_open or has_doubt(text)):
                found = self._in_working(self._marked(text), given)
        except SymbnError:
            if (fault := _fault_of(derivation)) is None:
                raise
            return Check("wrong", given, self._key.expected, remark=(fault,))
        # Of several lines, one that seems false may be the general formula, or a name's definition.
        is_wrong = found is not None and not found.passes
        if is_wrong and is_open and "\n" in text and not _fault_of(derivation):
            raise Undecided("not every line of this derivation could be read.")
        return found

    def _parted(self, text: str, given: str) -> Check | None:
        for answer, remarks in partings(text):
            try:
                found = self._key.check_text(answer)
            except SymbnError as error:
                # A list that was read and left open is not settled by reading less of it.
                if self._item_sign and isinstance(error, Undecided):
                    raise
                continue
            if found.verdict != "wrong" or "=" in answer or not is_question(answer, False):
                return self._with_remarks(replace(found, answer=given), answer, remarks)
        return None

    def _marked(self, text: str) -> MarkedText:
        return mark_text(self._key.model, text, "the answer", self._key)

    def _with_remarks(self, found: Check, answer: str, remarks: Sequence[Remark]) -> Check:
        marked = self._marked("\n".join(remark.text for remark in remarks))
        if isinstance(self._key.expected.shape, Proof) and not found.passes and marked.steps:
            raise ParseError("this may be more of the proof. Write one statement a line.")
        restating = (own for own in marked.steps if own.left == (self._key.body,))
        if not found.passes and (not marked.missing or any(s.truth != "false" for s in restating)):
            raise ParseError(_TWO_ANSWERS)
        verdict = _settled(found, marked)
        if verdict.passes and (fault := self._false_rule(found.answer)):
            return Check("wrong", found.answer, found.expected, remark=(fault,))
        if found.verdict == "wrong" and marked.first_false:
            verdict = replace(verdict, has_false_reason=True)
        for remark in () if found.passes and marked.first_false else remarks:
            if self._may_change(found, remark):
                raise ParseError(f"{_shown(remark.text)} may change the answer, {_shown(answer)}.")
        return verdict

    def _firm_derivation(self, text: str, given: str) -> Verification | None:
        """None where its words might take it back."""
        if not isinstance(self._key.body, Identify):
            return None
        is_firm = not any(Remark(own).casts_doubt(True) for own in clauses(text))
        return self._as_derivation(given) if is_firm else None

    def _verified(self, text: str) -> Verification | None:
        model, question = self._key.model, self._key.body
        if isinstance(question, Identify) and is_derivation(text, model, question):
            with suppress(ParseError):
                return verify_derivation(text, model, "the answer", question)
        return None

    def _false_rule(self, text: str) -> str | None:
        """Why a step of the do-calculus in the answer does not follow."""
        return _fault_of(self._as_derivation(text)) if cites_rules(text, self._key.model) else None

    def _may_change(self, found: Check, remark: Remark) -> bool:
        """Words alone are passed over, unless they could."""
        claims, shape = self._marked(remark.text).claims, self._key.expected.shape
        has_claims = not all(isinstance(own, Sentence | Trail | Blocking) for own in claims)
        if self._may_add_to_list(found, remark, has_claims):
            return True
        key, is_value = self._key, isinstance(shape, Valued)
        if key.model.is_continuous and may_qualify(remark, has_claims, found.passes, is_value):
            return True
        is_advice = is_amount(key.body) and found.passes and not has_claims
        if is_advice and (named := decisions_named(remark.text, key.model, key.body)):
            return not all(self._is_best(decision, remark.text) for decision in named)
        if is_advice and not remark.is_because and passes_judgement(remark.text):
            return True
        if remark.casts_doubt(has_claims) or has_claims:
            return remark.casts_doubt(has_claims)
        if isinstance(shape, Truth):
            said = says_it_is(remark.text, shape.noun) if shape.noun else remark.text
            if Remark(said).verdicts() - {shape.holds == found.passes}:
                return True
        if isinstance(shape, Proof) and shape.follows and re.search("n[o']t follow", remark.text):
            return True
        is_list = not isinstance(shape, OneValue | Truth) or isinstance(shape, BestAssignments)
        return remark.may_be_more(ShortNames(self._key.model), is_list)

    def _is_best(self, decision: Variable, text: str) -> bool:
        evaluator = self._key.evaluator
        asked = whole(question_text(PolicyOf(decision, ex.evidence_of(self._key.body))))
        with suppress(SymbnError):
            key = BareKey(evaluator.model, asked, evaluator.options)
            return key.check_text(_LEADING.sub("", text)).passes
        return False

    def _may_add_to_list(self, found: Check, remark: Remark, has_claims: bool) -> bool:
        """That a claim is true does not make it a remark: it may be one more item of the answer."""
        has_item = self._item_sign and re.search(self._item_sign, remark.text)
        if has_item and not (found.passes and remark.is_because):
            return True
        is_list = bool(self._item_sign) or isinstance(self._key.expected.shape, BestAssignments)
        return is_list and has_claims and not found.passes and not remark.is_reason

    def _in_working(self, marked: MarkedText, given: str) -> Check | None:
        """The answer is a statement, or the end of a chain or of a sentence."""
        if not marked.missing and not isinstance(self._key.expected.shape, Valued):
            return _settled(Check("exact", given, self._key.expected), marked)
        chains = [claim for claim in marked.claims if isinstance(claim, Chain)]
        chains = [own for own in chains if not own.is_reason] or chains
        results = [(own, found) for own in chains if (found := self._result(own)) is not None]
        if not results:
            false, blank = marked.first_false, Check("wrong", given, self._key.expected)
            is_all = false and not false.left and len(marked.steps) == 1 and not marked.unread
            return _refuted(blank, false) if false and is_all else None
        if not marked.missing and (passing := [found for _, found in results if found.passes]):
            return _settled(replace(passing[-1], answer=given), marked)
        chain, found = results[-1]
        if not found.passes and self._is_on_the_way(chain, given):
            raise ParseError(f"it gives {chain.sides[0].text}, but no value for what is asked.")
        if found.passes and not (marked.first_false or marked.unread):
            raise ParseError("it has the right value, but does not say that this is the answer.")
        if not found.passes and not chain.sides[1:] and marked.fits(chain):
            # The number is unread as working, since it is the value of nothing.
            marked.unread = [own for own in marked.unread if own.text != chain.sides[0].text]
        steps = marked.steps if found.passes else []
        return _settled(replace(found, answer=given), replace(marked, steps=steps))

    def _is_on_the_way(self, chain: Chain, given: str) -> bool:
        """Whether it only gives a value to Z, or to a name that the text calculates with."""
        name = chain.sides[0].text
        if not (chain.sides[1:] and name.isidentifier()):
            return False
        is_total = name == LETTER and not self._key.labels.is_label(LETTER)
        return is_total or bool(uses(name).search(given))

    def _result(self, chain: Chain) -> Check | None:
        """The verdict on the values that a chain ends in."""
        if not isinstance(self._key.expected.shape, Valued):
            return None
        if chain.sides[-1].relation not in ("", *EQUALITIES):
            return None
        if not chain.sides[1:] and not _stands_as_a_value(chain):
            return None
        for start, side in enumerate(chain.sides):
            tail = " = ".join(own.text for own in chain.sides[start:])
            with suppress(SymbnError):
                if not is_question(tail, False):
                    return self._key.check_text(tail)
            if not re.search(r"[^\W\d]|, ", side.text):
                break
        return None
