"""Answers that are no numbers, as working gives them: `So no`, `The blanket is {A, B}`."""

import re
from collections.abc import Iterator
from itertools import islice

from symbn.asking.shapes.numbers import BestAssignments
from symbn.asking.shapes.words import Truth
from symbn.errors import SymbnError, UnknownName
from symbn.inference.conditioned import Options
from symbn.language.prose import words
from symbn.language.prose.claims import Answered, Sentence
from symbn.language.questions import whole
from symbn.marking.keys import BareKey
from symbn.marking.reading import WorkingReader
from symbn.marking.verdicts import Check
from symbn.marking.working.steps import MarkedStep, Standing
from symbn.render.notation import question_text
from symbn.working.records import Text, Typed

_LEAD = (
    r"(?:(?:so|thus|hence|therefore|and|final|the|my|this|that|it|statement|claim|answer|ans"
    r"|is|actually)\W+)*"
)
_VERDICT = re.compile(
    rf"(?i)(?:^|(?<=[,:(])|(?=\bso\b)) *{_LEAD}(yes|no|true|false|not guaranteed)\b *"
    r"(?=$|[,:!)]|because|since|as\b)"
)
_CUE = re.compile(r"(?i)^|\b(?:is|are|be|of|so|thus|hence|therefore)\b,?|[:=]")
_END = re.compile(r"(?i),? (?:with|because|since|as|which|and (?:it|its|this)\b|\()")
# Working has other sets too: the forbidden set, the set of descendants.
_THE_SET = r"(?:^|(?:the|an?|my|adjustment|door|valid|minimal|sufficient) )set\b(?! of)"
_MOST_CUES = 12


def step_of(found: Check, line: int) -> MarkedStep:
    asked, answer = found.expected.asked, Typed(found.answer)
    reason: Text = () if found.passes else ("the answer to ", asked, " is not ", answer)
    truth: Standing = "true" if found.verdict == "exact" else "rounded" if found.passes else "false"
    return MarkedStep(line, (), "", (asked, ": ", answer), truth, reason, is_answer=True)


def _verdicts(text: str) -> Iterator[tuple[str, bool]]:
    for verdict in _VERDICT.finditer(text):
        if verdict.start() <= len("A:") or re.search("(?i)answer|statement|so", verdict[0]):
            yield verdict[1], True
    if len(rest := re.sub(f"(?i)^{_LEAD}", "", text)) > len("yes"):
        yield rest, False


def _may_lead(key: BareKey, lead: str) -> bool:
    """Whether these words, before an answer, leave it one to this question."""
    if calls := re.findall(r"\w+\([^()]*\)", lead):
        return all(map(key.labels.is_label, calls))
    said = re.findall(r"[\w']+", re.split(r"(?i)\b(?:so|thus|hence|therefore)\b", lead)[-1])
    is_denied = any(words.is_negation(word) or word in ("but", "except") for word in said)
    return not (is_denied or key.labels.names_others(said))


def _endings(key: BareKey, text: str) -> Iterator[tuple[str, bool]]:
    own = re.findall(r"[a-z]{3,}", key.expected.question.partition("(")[0].lower())
    own = [_THE_SET if word == "set" else word for word in own]
    naming = re.compile(rf"(?i)\b(?:{'|'.join(['ans', 'most (?:probable|likely)', *own])})")
    for cue in islice(_CUE.finditer(text), _MOST_CUES):
        if not _may_lead(key, text[: cue.start()]):
            return
        rest, is_called = text[cue.end() :].strip(), bool(naming.search(text[: cue.end()]))
        for part in dict.fromkeys((rest, _END.split(rest)[0])):
            # In working, the probability of the best assignment is a step, and not the answer.
            if re.search(r"[^\W\d]", part) or not isinstance(key.expected.shape, BestAssignments):
                yield part, is_called


def in_sentence(key: BareKey, sentence: Sentence) -> MarkedStep | None:
    """The verdict on a part that is the right answer, or that the words call the answer."""
    is_truth = isinstance(key.expected.shape, Truth)
    for text, is_called in _verdicts(sentence.text) if is_truth else _endings(key, sentence.text):
        try:
            found = key.check_text(text)
        except SymbnError:
            continue
        if found.passes or is_called:
            return step_of(found, sentence.line)
    return None


def key_for(claim: Answered, reader: WorkingReader, asked: BareKey | None) -> BareKey:
    """Of the question that the call asks, which may be the one that is `asked` by another name."""
    if asked and asked.labels.is_label(claim.question):
        return asked
    if not reader.is_function(claim.question.partition("(")[0]):
        raise UnknownName(f"{claim.question[:40]} is no question that symbn knows.")
    question = question_text(reader.statement_of(claim.question))
    return BareKey(reader.model, whole(question), Options())


def in_call(key: BareKey, claim: Answered) -> tuple[MarkedStep, bool] | None:
    """The verdict, and whether it is sure. A statement by itself is said to be true."""
    if not isinstance(key.expected.shape, Truth):
        return (step_of(key.check_text(claim.answer), claim.line), True) if claim.answer else None
    if re.match(r"(?i)true|false|yes|no\b|does", claim.answer):
        return step_of(key.check_text(claim.answer), claim.line), True
    return step_of(key.check_text("true"), claim.line), claim.answer in ("", "holds")
