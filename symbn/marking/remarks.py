"""An answer with more beside it, such as a reason or a check. All of that is marked as working."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from symbn.asking.reading.numbers import is_question
from symbn.asking.shapes.numbers import BestAssignments, OneValue, Valued
from symbn.asking.shapes.words import Truth
from symbn.errors import ParseError, SymbnError
from symbn.language.lines import masked, outermost
from symbn.language.prose import words
from symbn.language.prose.claims import EQUALITIES, Blocking, Chain, Sentence, Trail
from symbn.marking.keys import BareKey
from symbn.marking.verdicts import Check, quotation
from symbn.marking.working.marker import MarkedText, mark_text
from symbn.marking.working.reading import WorkingReader

_OPENING = (
    r"(?:because|since|as|by|due to|from|using|via|where|which|i\.e\.|so|hence|therefore|thus)"
)
_CUT = rf"[;¶]|[,:](?![0-9])|(?<!\b\w)\.(?= )|(?<=[0-9%)])\.(?= )| -+ (?=[^\W\d]{{3}})|=>|⇒|(?= (?i:{_OPENING}|and|but)\s)"
_ASIDE = re.compile(
    r"(?<=\S) [(\[]((?:[^()\[\]]|\([^()]*\))*[^\W\d]{3}(?:[^()\[\]]|\([^()]*\))*)[)\]]"
)
_IS_REASON = re.compile(rf"(?i)\W*{_OPENING}\s")
_DOUBT = re.compile(
    r"(?i)\?|\b(?:maybe|perhaps|possibly|probably not|unsure|not sure|no idea|guess\w*|wrong|incorrect"
    r"|actually|alternatively|scratch|ignore|kidding|opposite|complement of|reversed?|swapped|nats?)\b"
    r"|^\W*(?:or|and|plus|also|but|except|without|minus|not|per|percent|only|at (?:most|least)"
    rf"|{'|'.join(sorted(words.CHANGING))})\b"
)
_VERDICT = re.compile(
    r"(?i)(?P<not>\b(?:not|no longer|n't)\s+(?:\w+\s+)?)?(?<![=\w-])(?<!= )(?:(?P<yes>true|yes|independent"
    r"|(?:d-?)?separated)|false|dependent|d-?connected|no(?=\s*(?:$|[,.;!])))\b"
)
_BEFORE_VALUE = re.compile(
    rf"(?:^|\b(?:is|are|was|be|get|got|equals|gives|a|an|of|only|just|{words.HEDGE}\.?)|:)$"
)
_MOST_PARTS = 12


def _partings(text: str) -> Iterator[tuple[str, list[str]]]:
    """Ways to part an answer from what stands beside it, the longest answer first."""
    lifted = _ASIDE.sub("", text)
    for own, asides in dict.fromkeys([(text, ()), (lifted, tuple(_ASIDE.findall(text)))]):
        cuts = [cut.span() for cut in outermost(_CUT, own.replace("\n", "¶"))]
        if len(cuts) > 2 * _MOST_PARTS:
            cuts = cuts[:_MOST_PARTS] + cuts[-_MOST_PARTS:]
        edges = [(0, 0), *cuts, (len(own), len(own))]
        spans = [
            (a, b)
            for a, b in combinations(edges, 2)
            if a is edges[0] or b is edges[-1] or len(edges) < 8
        ]
        for first, last in sorted(spans, key=lambda span: (span[0][0], -span[1][0])):
            beside = [
                part for part in (own[: first[0]], own[last[1] :], *asides) if part.strip(" ,;:.")
            ]
            is_label = own[first[0] : first[1]] == ":" and not _IS_REASON.match(own)
            if beside and not is_label and (answer := own[first[1] : last[0]].strip(" ,;")):
                yield re.sub(r"(?i)^(?:so|hence|therefore|thus|and)\b,? ", "", answer), beside


class Remarks:
    def __init__(self, key: BareKey) -> None:
        self._key = key

    def check(self, text: str, given: str) -> Check | None:
        """None where no answer is found in it. `text` is what was `given`, tidied."""
        if "#" in masked(text):
            return None
        for answer, beside in _partings(text):
            try:
                found = self._key.check_text(answer)
            except SymbnError:
                continue
            if not (found.verdict == "wrong" and is_question(answer, False) and "=" not in answer):
                return self._with(replace(found, answer=given), answer, beside)
        return self._in_working(text, given)

    def _marked(self, text: str) -> MarkedText:
        return mark_text(self._key.model, text, "the answer", self._key)

    def _with(self, found: Check, answer: str, beside: list[str]) -> Check:
        marked = self._marked("\n".join(part.strip(" ,;:") for part in beside))
        is_restated = any(s.left == (self._key.body,) and s.truth != "false" for s in marked.steps)
        if not found.passes and (is_restated or not marked.missing):
            raise ParseError("it gives two answers. Which one is meant?")
        verdict = self._verdict(found, marked)
        if not (found.passes and marked.first_false):
            for part in beside:
                self._check_words(part, answer, found)
        return verdict

    def _verdict(self, found: Check, marked: MarkedText) -> Check:
        if found.verdict != "wrong" and (false := marked.first_false):
            claim = (*false.left, f" {false.sign} ", *false.right) if false.left else false.right
            if false.is_answer and false.right[0] == found.expected.asked and found.passes:
                raise ParseError("it gives two answers. Which one is meant?")
            remark = "The answer also claims ", *claim, ", which is false: ", *false.reason, "."
            return Check("wrong", found.answer, found.expected, remark=remark)
        if marked.unread:
            unread = marked.unread[0]
            raise ParseError(f"in '{quotation(unread.text[:60]).text}', {unread.why}")
        return found

    def _check_words(self, part: str, answer: str, found: Check) -> None:
        """Words alone are passed over, unless they could change the answer."""
        marked, shape = self._marked(part), self._key.expected.shape
        has_claims = any(
            not isinstance(claim, Sentence | Trail | Blocking) for claim in marked.claims
        )
        names = WorkingReader(self._key.model).names
        said = re.findall(r"[^\W\d][\w']*", part)
        named = [word for word in said if names.find(word) and (len(word) > 2 or word.isupper())]
        is_aside = f"({part})" in found.answer
        is_list = not isinstance(shape, OneValue | Truth) or isinstance(shape, BestAssignments)
        is_more = len(named) == len(said) or (
            is_list and not _IS_REASON.match(part) and (named or (len(said) < 3 and not is_aside))
        )
        doubt = _DOUBT.search(
            re.sub(r"(?i)^\W*(?:and|but|also)\b", "", part) if has_claims else part
        )
        if isinstance(shape, Truth) and not has_claims:
            holds = shape.holds == found.passes
            verdicts = (bool(own["yes"]) != bool(own["not"]) for own in _VERDICT.finditer(part))
            doubt = doubt or any(own != holds for own in verdicts)  # type: ignore[assignment]
        if doubt or (is_more and not has_claims):
            shown = quotation(part.strip(" ,;:")[:60]).text
            raise ParseError(f"'{shown}' may change the answer, {quotation(answer[:60]).text}.")

    def _in_working(self, text: str, given: str) -> Check | None:
        """The answer is a statement, or the end of a chain or of a sentence."""
        marked, shape = self._marked(text), self._key.expected.shape
        if _DOUBT.search(re.sub(r"(?i)^\W*(?:only|not)\b", "", text)):
            return None
        if not isinstance(shape, Valued):
            if not marked.missing:
                return self._verdict(Check("exact", given, self._key.expected), marked)
            is_denied = marked.first_false and not marked.unread and len(marked.steps) == 1
            is_wrong = is_denied and marked.first_false and not marked.first_false.left
            return (
                self._verdict(Check("close", given, self._key.expected), marked)
                if is_wrong
                else None
            )
        chains = [claim for claim in marked.claims if isinstance(claim, Chain)]
        for chain in reversed([own for own in chains if not own.is_reason] or chains):
            if (found := self._of_chain(chain)) is not None:
                return self._of_last(replace(found, answer=given), chain, marked)
        return None

    def _of_chain(self, chain: Chain) -> Check | None:
        """The verdict on the values that it ends in."""
        if any(side.relation not in ("", *EQUALITIES) for side in chain.sides[-1:]):
            return None
        if len(chain.sides) == 1:
            after = [word.lower() for word in chain.after[:1]]
            is_whole = not after or after[0] in (*words.CHANCES, "of", "that")
            is_unit = bool(after) and after[0] in ("bits", "free", "independent", "parameters")
            is_led = _BEFORE_VALUE.search(" ".join(chain.before).lower()) and (
                after or chain.before
            )
            if not (is_unit or (is_whole and is_led)):
                return None
        for start in range(len(chain.sides)):
            tail = " = ".join(side.text for side in chain.sides[start:])
            with suppress(SymbnError):
                if not is_question(tail, False):
                    return self._key.check_text(tail)
            if not re.search(r"[^\W\d]|, ", chain.sides[start].text):
                break
        return None

    def _of_last(self, found: Check, chain: Chain, marked: MarkedText) -> Check:
        if not found.passes and not marked.missing:
            if marked.first_false is None and not marked.unread:
                # The last chain is a check, and an earlier one has the answer.
                return self._rest(found, chain, marked)
            return self._verdict(replace(found, verdict="close"), marked)
        if not found.passes and len(chain.sides) == 1 and marked.fits(chain):
            others = [own for own in marked.unread if own.text != chain.sides[0].text]
            return self._verdict(found, replace(marked, unread=others, steps=[]))
        if not found.passes:
            return self._verdict(found, replace(marked, steps=[]))
        verdict = self._verdict(found, marked)
        if verdict.passes and marked.missing:
            raise ParseError("it has the right value, but does not say that this is the answer.")
        return verdict

    def _rest(self, found: Check, last: Chain, marked: MarkedText) -> Check:
        chains = (
            claim for claim in marked.claims if isinstance(claim, Chain) and claim is not last
        )
        passing = (own for own in map(self._of_chain, chains) if own is not None and own.passes)
        return replace(next(passing, found), answer=found.answer)
