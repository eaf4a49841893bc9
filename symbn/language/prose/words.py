"""The English that bears on what a sentence claims. All other words are passed over."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


OPPOSITES = _words("absent negative neg off false")
"""These deny only the word beside them."""
NEGATIONS = OPPOSITES | _words("no not non never without cannot fails neither nor")
ARTICLES = _words("the a an both our its their")
REASONS = _words("because since as where using by recall note")
PREPOSITIONS = _words("of by in for to than from with and into at")
JOINING = _words(
    """and but so then thus hence therefore because since while whereas which where giving gives
    get gets got have has had find obtain know is are was were be that if when with using let also
    now finally first next we i it this these yields means as to from by in on or"""
)
"""These are no part of a name such as `prior odds`."""
CLAUSE_STARTS = _words("but so then thus hence therefore because since while whereas although")
CHANGING = _words(
    """twice double doubled half halved triple squared cubed root inverse reciprocal minus plus
    times thousand thousandths million hundredths tenths permille mille"""
)
"""Beside a number, these make it another."""
CHANCES = _words("probability probabilities prob chance chances risk likely")
ANSWERS = _words("answer ans")

HEDGE = (
    r"(?:about|around|roughly|approx(?:imately)?|ca|circa|nearly|almost|close to|round(?:s|ed) to)"
)
_ADVERBS = r"(?:(?:just|only|simply|then|also|still|therefore|thus|exactly|now|again|indeed) )*"
_IS = (
    r"(?:(?:is |are )?equal to|is given by|is|are|was|equals?|becomes|(?:will|must) be"
    r"|(?:comes|works)(?: out)? (?:to|as|at)(?: be)?|(?:simplifies|evaluates|reduces) to"
    r"|(?:factori[sz]es|factors|decomposes|expands) (?:as|into|to)|can be written as)"
)
_DEGREE = r"(?:(?:much|far|slightly|a lot|a bit|a little|even|well|way|just|still|strictly) )*"
BOUNDS = {
    "<": rf"{_DEGREE}(?:(?:less|lower|smaller|fewer) than|below|under)",
    ">": rf"{_DEGREE}(?:(?:more|higher|larger|greater|bigger) than|above|over|exceeds)",
    "<=": "(?:at most|up to|no more than)",
    ">=": "(?:at least|no less than)",
}
_LINKS = {
    "=": rf"{_IS} {_ADVERBS}(?:the same as )?",
    "≈": rf"(?:{_IS} )?{_ADVERBS}{HEDGE} (?:equal to )?",
    "∝": rf"(?:is )?{_ADVERBS}proportional to ",
    "!=": r"(?:is not(?: equal to| the same as)?|does not equal|(?:differs|is different) from) ",
    **{sign: rf"(?:is )?{words} " for sign, words in BOUNDS.items()},
}

ASKING = re.compile(
    r"\b(?:whether|(?:check|test|see|decide|determine|ask|know|wonder)\w* if"
    r"|(?:to|must) (?:show|prove|check|decide|test))\b(?!.*: )"
    r"|^(?:question|claim|statement|goal|task|q) :$"
)
SUPPOSING = re.compile(
    r"\b(?:if|iff|unless|suppose|supposing|assum\w+|would|were|claim|requires?|needs?"
    r"|might|people think|mistake|wrong|incorrect|fallacy|tempting|naive(?:ly)?(?! bayes))\b"
)
CRITERION = re.compile(
    r"(?i)\b(?:if|for|assuming|suppose)\b.{0,60}\bindependen.{0,80}\b(?:would|need|must|should)\b"
    r"|\bindependen(?:t|ce)\b.{0,30}\b(?:iff?|requires|would|means)\b"
    r"|\bif\b.{0,60}\bwere (?:\w+ )?independent"
)
"""A sentence that says what independence would demand, and not that it holds."""
DENYING = re.compile(r"\b(?:(?:not (?:true|the case)|false) that|not(?: have| hold that)?)$")
DENIED = re.compile(
    r"(?:is|are) (?:false|wrong|incorrect|not (?:true|right|correct))|does not hold"
)

_REFERRING = (
    "step|line|eq|eqn|equation|question|part|problem|exercise|task|case|path|trail|row|column|day"
    r"|time|slice|slide|page|p(?=\. )|figure|fig|table|section|chapter|ch|lecture|week|sheet|hw"
    "|homework|assignment|quiz|exam|theorem|rule|method|option|term|stage|base|world"
)
_PLACE = r"(?!0[.,])[0-9]{1,4}(?:\.[0-9]{1,2})?(?:[a-z]|\([a-z]\))?"
_NUMBERED = (
    rf"(?:\({_PLACE}\)|{_PLACE})(?![\w%]|[.,][0-9]| ?[*/^×·])"
    r"(?:(?:, | and | to |-)[1-9][0-9]?\b(?![.,]?[0-9%]))*"
)
_PRECISION = (
    r"(?:[sd]\.? ?[fp]\b\.?|sig\w*\.? (?:fig|digit)\w*|decimals?(?: places?)?|digits|places)"
)
_ONE = r"(?:1(?:\.0+)?|100 ?%)(?![\w%]|[.,][0-9])"
REFERENCE = re.compile(
    rf"(?i)\b(?:{_REFERRING})s?\.? ?{_NUMBERED}"
    r"|\b(?:from|in|see) [1-9][0-9]?(?:[a-h]|\([a-h]\))(?=[ ,.;)]|$)"
    r"|\b[0-9]+(?:st|nd|rd|th)\b|(?<![\w(|,])t ?= ?[0-9]+\b(?![.,][0-9])"
    rf"|(?<![\w.,])[0-9]{{1,2}} ?{_PRECISION}"
    rf"|\b(?:(?:sum|add|total)\w*(?:(?: up)? to| that equals?)|between 0 and) {_ONE}"
)
"""Numbers that claim nothing: those of a step or a page, and those of set phrases."""


def is_negation(word: str) -> bool:
    return word.lower() in NEGATIONS or word.lower().endswith("n't")


def relation_of(words: str) -> str | None:
    """The sign that these words stand for between two formulas."""
    return next((sign for sign, own in _LINKS.items() if re.fullmatch(own, f"{words} ")), None)
