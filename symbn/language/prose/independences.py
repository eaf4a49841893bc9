"""The grammar of an independence, in signs or in words.

It runs over a sentence in small letters, in which @ stands for each variable or set of them, # for
a formula, and a space follows each piece.
"""

import re
from typing import NamedTuple

from symbn.language.prose import words
from symbn.language.prose.claims import Mood

_GRAMMAR = (
    "is|are|and|or|not|given|by|of|from|on|to|if|when|once|so|because|since|as|but|which|only|alone"
    "|conditional|conditioned|knowing|become|becomes|remain|would|does|do|indep|dep|d-?sep|d-?con|separat"
)
_FILLER = rf"(?:(?!(?:{_GRAMMAR})\w*\b)[a-z][a-z']* )"
_NAME = rf"(?:(?:the|a|an|both) {_FILLER}??)?@ {_FILLER}?"
"""As `the wet grass` and `John calls` are."""
_BOTH = rf"{_NAME}(?:and {_NAME})*"
_NAMES = rf"{_NAME}(?:(?:, and|,|and) (?!@ (?:is|are|has|blocks) ){_NAME})*"
_PRONOUN = (
    r"(?:they|it|these|the two(?: [a-z]+)?|the [a-z]+s|(?:the|these|both) (?:two )?variables) "
)
_KNOWN = "(?:observed|known|given|fixed)"
_GIVEN = (
    r"(?:given|by|knowing|condition(?:al|ed|ing) on|(?:after|when) (?:observing|conditioning on)"
    rf"|(?:once|when|if)(?: we (?:know|observe|condition on)|(?= [^,]*{_KNOWN})))"
)
_OBSERVED = r"(?:given|knowing|known|condition\w+|observ\w+) "
_CONDITION = (
    rf"(?:(?:, )?{_GIVEN} (?:only |just |that )?"
    rf"(?:(?P<given>{_NAMES})(?:(?:is|are|being) {_KNOWN} )?"
    r"|(?P<nothing>nothing|no evidence|the empty set|∅) ))?"
)
_CONDITION_FIRST = (
    rf"(?:(?:given|condition(?:ed|al) on|knowing) (?:only )?(?P<before>{_BOTH})"
    r"(?:alone )?(?:, |(?=they |the )))?"
)
_VERB = r"(?:is|are|isn't|aren't|becomes?|remains?|would|must|were) "
_ADVERBS = (
    r"(?:(?:not|no longer|conditionally|cond\.|marginally|unconditionally|a priori|also|still"
    r"|indeed|therefore|thus|then|now|clearly|mutually|guaranteed|necessarily|only|to be|be) )*"
)
_TERMS = r"indep(?:endent|\.)?|dependent|d-?(?:separated|connected)|separated|ci"
_LINKED = "(?:dis|un)?connected"
_QUALITY = rf"(?P<quality>{_TERMS}|{_LINKED}) "

SPOKEN = [
    re.compile(_CONDITION_FIRST + form)
    for form in (
        rf"(?:(?P<left>{_BOTH})|{_PRONOUN})(?P<manner>(?:{_VERB})?{_ADVERBS}){_QUALITY}"
        rf"(?:of|from|on|to) (?P<right>{_NAMES}){_CONDITION}",
        rf"(?:(?P<left>{_NAME})(?:and|,) (?P<right>{_NAME})|{_PRONOUN}(?={_VERB})(?!is))"
        rf"(?P<manner>(?:{_VERB})?{_ADVERBS}){_QUALITY}"
        rf"(?:(?:of|from|on) (?:each other|one another) )?{_CONDITION}",
        r"(?:by|using|from) (?:the )?(?P<manner>(?:conditional |marginal )?)"
        rf"(?P<quality>independence) (?:of|between) (?P<left>{_NAME})and (?P<right>{_NAME})"
        rf"{_CONDITION}",
        rf"(?P<given>{_NAMES})(?P<manner>(?:does not |do not |doesn't )?)"
        rf"(?P<quality>(?:d-?)?separates?) (?P<left>{_NAME})(?:from|and) (?P<right>{_NAMES})",
    )
]
_LIST = r"@ (?:(?:, |and |∪ )?@ (?!⊥|¬⊥|is |are |and @ are ))*"
SIGNED = re.compile(
    rf"{_CONDITION_FIRST}(?P<manner>(?:not |¬ |~ )?)(?P<left>@ (?:(?:, |and |∪ )?@ )*?)"
    rf"(?P<quality>¬?⊥) (?P<right>{_LIST})"
    rf"(?:(?:\||given|, given) (?:(?P<given>{_LIST})|(?P<nothing>∅) ))?"
)
CALLS_INDEPENDENT = re.compile(
    rf"\b(?:is|are|becomes?) (?:\S+ ){{0,2}}(?:{_TERMS}) |@ (?:\S+ )?independently "
    rf"|\b{_LINKED} .*\b{_OBSERVED}|\b{_OBSERVED}.* {_LINKED} "
    rf"|@ (?:indep\.?|\| ?\|) @ |@ {_FILLER}?(?:do|does)(?: not|n't) depend on {_NAME}"
)
SAYS_MORE = re.compile(
    r"; (?:, )?(?:and (?:so (?:is|are) @|(?:also|even) (?:given|when|if) @|(?:also )?marginally)"
    r"|regardless of|whether or not|even (?:without|given) @) |\bnor ; "
    r"|\b(?:still|also) (?:holds|true) given @ |^(?:unconditionally|marginally) independent $"
)
"""What widens a statement, or stands for one. A `;` stands for each piece that has been read."""
CONDITION = re.compile(
    r"(?:given|knowing|condition(?:al|ed) on|when|if|after (?:observing|seeing)) "
    rf"(?P<given>{_NAMES})(?P<state>(?:is|are) \S+ )?"
)
OBSERVING = re.compile(
    rf"(?:we (?:now )?(?:observe|condition on)|^evidence :|^given(?=[^:#]*: $)) (?P<after>{_NAMES})"
    rf"|(?<!not )(?<!until )(?<!unless )(?P<given>{_NAMES})(?:is|are) (?:now )?observed "
)

MARGINALLY = re.compile(
    "marginal|uncond|priori|normally|initially|originally|by default|on their own"
    "|(?:no|without(?: any)?) (?:evidence|observ|condition)|nothing is (?:observed|given)"
)
_OTHER_CONDITION = re.compile(
    r"\b(?:given|once|when|knowing|known|observ\w+|cond(?:ition\w+|\.)|until|would|only) "
)
_DEFINING = re.compile(r"(?:if|iff|means|requires|exactly when|only if|\?) ")
_GOES_ON = re.compile(r"(?:only|until|unless|except|or|\|) |, [a-z]+ $")
_DENIED = re.compile(rf"(?:{words.DENIED.pattern}|fails) ")
_NEAR = 200


class Sense(NamedTuple):
    """What the words in and around a statement make of it."""

    holds: bool
    mood: Mood
    is_marginal: bool
    is_conditional: bool
    """Whether they speak of some condition."""


def is_statement(match: re.Match[str]) -> bool:
    """False for `connected` without a condition: that may speak of an edge, or of any path."""
    quality = match.groupdict().get("quality") or ""
    return not re.fullmatch(_LINKED, quality) or bool(re.search(rf"\b{_OBSERVED}", match[0]))


def sense_of(match: re.Match[str]) -> Sense:
    text, manner = match.string, match["manner"]
    before, after = text[: match.start()][-_NEAR:], text[match.end() :][:_NEAR]
    denials = (
        re.search(r"\bnot |n't |no longer|[¬~] ", manner),
        re.fullmatch(r"dependent|(?:d-?)?connected|¬⊥", match["quality"]),
        words.DENYING.search(before.rstrip()),
        _DENIED.match(after),
    )
    is_asked = _DEFINING.match(after) or before in ("is ", "are ")
    is_cut_short = _GOES_ON.match(after) or re.search(r"@ (?:,|and|nor) $", before)
    rest = re.split(r"\b(?:so|because|since|but|hence|thus) |: |# ", after)[0]
    is_marginal = MARGINALLY.search(before[-40:] + match[0] + after[:20])
    return Sense(
        holds=sum(map(bool, denials)) % 2 == 0,
        mood="asked" if is_asked else "doubtful" if is_cut_short else "asserted",
        is_marginal=bool(is_marginal or match.groupdict().get("nothing")),
        is_conditional=bool(_OTHER_CONDITION.search(before + manner + rest)),
    )
