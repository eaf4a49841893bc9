"""Where an answer ends and what stands beside it begins, and which words there cast doubt on it."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from symbn.asking.reading.words import split
from symbn.language.lines import outermost
from symbn.language.prose import words
from symbn.language.prose.names import ShortNames

_OPENING = (
    r"(?:because|since|as|by|due to|from|using|via|where|which|i\.e\.|so|hence|therefore|thus)"
)
_CUT = (
    r"[;¶⇒]|=>|[,:](?![0-9])|(?:(?<!\b\w)|(?<=[0-9]))\.(?= )| -+ (?=[^\W\d]{3}|by )"
    rf"|(?= (?i:{_OPENING}|and|but|vs\.?|versus|compared|instead|rather)\s)"
)
_ASIDE = re.compile(r"(?<=\S) [(\[]((?:[^()\[\]]++|\([^()]*+\))++)[)\]]")
_IS_REASON = re.compile(rf"(?i)\W*(?!as well|(?:as|so) (?:is|are|do|does)\b){_OPENING}\s")
_IS_BECAUSE = re.compile(r"(?i)\W*(?:because|since|as(?! well| (?:is|are|do|does)\b)|due to)\s")
_CONCLUDING = re.compile(r"(?i)^(?:so|hence|therefore|thus|and)\b,? ")
_DOUBT = re.compile(
    r"(?i)\?|\b(?:maybe|perhaps|possibly|probably not|unsure|not sure|no idea|guess\w*|wrong"
    r"|incorrect|actually|alternatively|scratch|ignore|opposite|complement of|reversed?|nats?)\b"
)
_QUALIFYING = re.compile(
    r"(?i)\W*(?:or|and|plus|also|but|except|without|minus|not|per|percent|only|at (?:most|least)"
    rf"|so (?:on|forth)(?=\W*$)|{'|'.join(sorted(words.CHANGING))})\b"
)
_VERDICT = re.compile(
    r"(?i)(?P<not>\b(?:not|no longer|n't)\s+(?:\w+\s+)?)?(?<![=\w-])(?<!= )"
    r"(?:(?P<yes>true|yes|independent|(?:d-?)?separated)|false|dependent|d-?connected"
    r"|no(?=\s*(?:$|[,.;!])))\b"
)
_MOST_CUTS, _FEW_CUTS = 12, 6


class Remark(NamedTuple):
    """A part of a text that is not its answer."""

    text: str
    is_bracketed: bool = False

    def casts_doubt(self, has_claims: bool) -> bool:
        """As `maybe` does, or a start such as `or`, `but` and `squared`."""
        text = re.sub(r"(?i)^\W*(?:and|but|also)\b", "", self.text) if has_claims else self.text
        return has_doubt(text) or bool(_QUALIFYING.match(text))

    @property
    def is_reason(self) -> bool:
        return bool(_IS_REASON.match(self.text))

    @property
    def is_because(self) -> bool:
        """Whether it backs what was said. What follows `so` or `which` may add to it instead."""
        return bool(_IS_BECAUSE.match(self.text))

    def verdicts(self) -> set[bool]:
        """What its words say, if they say true or false."""
        return {bool(own["yes"]) != bool(own["not"]) for own in _VERDICT.finditer(self.text)}

    def may_be_more(self, names: ShortNames, is_list: bool) -> bool:
        """Whether its words could be more of the answer, which `is_list` or a single thing."""
        said = re.findall(r"[^\W\d][\w']*", self.text)
        named = [word for word in said if names.find(word) and (len(word) > 2 or word.isupper())]
        if is_list:
            named = [word for word in said if word in named or _is_listed(word, names)]
        if not is_list or self.is_reason:
            return len(named) == len(said)
        return bool(named) or (len(said) < 3 and not self.is_bracketed)


def _is_listed(word: str, names: ShortNames) -> bool:
    """As the short names `x1` and `b` may be, and the run `ABC`."""
    return bool(names.initials(word)) or (word.lower() not in words.ARTICLES and names.is_own(word))


def has_doubt(text: str) -> bool:
    return bool(_DOUBT.search(text))


def clauses(text: str) -> list[str]:
    return split(_CUT, text)


def _spans(text: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The cuts before and after a stretch. Among many cuts, it starts or ends the text."""
    cuts = [cut.span() for cut in outermost(_CUT, text.replace("\n", "¶"))]
    cuts = cuts[:_MOST_CUTS] + cuts[_MOST_CUTS:][-_MOST_CUTS:]
    start, end = (0, 0), (len(text), len(text))
    pairs = combinations([start, *cuts, end], 2)
    spans = (pair for pair in pairs if start in pair or end in pair or len(cuts) < _FEW_CUTS)
    return sorted(spans, key=lambda span: (span[0][0], -span[1][0]))


def partings(text: str) -> Iterator[tuple[str, list[Remark]]]:
    """Ways to part an answer from the remarks beside it, the earliest and longest answer first."""
    asides = [own for own in _ASIDE.finditer(text) if re.search(r"[^\W\d]{3}|[=⊥]|_\|", own[1])]
    lifted = text
    for aside in reversed(asides):
        lifted = lifted[: aside.start()] + lifted[aside.end() :]
    for own in dict.fromkeys((text, lifted)):
        bracketed = [Remark(aside[1], is_bracketed=True) for aside in asides if own != text]
        for first, last in _spans(own):
            around = (part.strip(" ,;:\n") for part in (own[: first[0]], own[last[1] :]))
            remarks = [*(Remark(part) for part in around if part.strip(".")), *bracketed]
            # Words before a colon say what the value is of, and so belong to it.
            is_label = own[first[0] : first[1]] == ":" and not _IS_REASON.match(own)
            if remarks and not is_label and (answer := own[first[1] : last[0]].strip(" ,;")):
                yield _CONCLUDING.sub("", answer), remarks
