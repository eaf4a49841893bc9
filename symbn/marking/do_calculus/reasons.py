"""What a reason says: the rules that it cites, an independence, and the graph that this is in."""

import re
from dataclasses import dataclass
from itertools import pairwise

from symbn.errors import ParseError
from symbn.language.scope import Scope
from symbn.marking.do_calculus.lines import COMPARISON, RULE
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.formulas import Names

_NAMES = r"(?:\{ ?)?\w+(?:, ?(?!(?:and|in|so|since|because|by|without|which|rule)\b)\w+)*(?: ?\})?"
_STATEMENT = re.compile(
    rf"(?P<left>{_NAMES}) ?(?:⊥+|_\|+_|⫫|⟂) ?(?P<right>{_NAMES})"
    rf"(?: ?(?:\||given) ?(?P<given>{_NAMES}|∅))?"
)
_ARROWS = re.compile(
    rf"(?:without|with no|cut(?:ting)?|remov(?:e|ing)|delet(?:e|ing))(?: the| all)? "
    rf"(?:arrows|edges)(?: into (?P<into>{_NAMES}))?(?:(?: and)? out of (?P<out>{_NAMES}))?"
)
_EDGES, _GONE = r"(?:arrows?|edges?)", r"(?:removed|deleted|cut)"
_SPELLINGS = {
    r"(?:the )?empty set": "{}",
    r"(\w+)['’]s (incoming|outgoing) (?:arrows?|edges?)": r"\2 arrows of \1",
    rf"incoming {_EDGES} (?:to|into|of|at)|{_EDGES} (?:entering|pointing (?:in)?to)": "arrows into",
    rf"outgoing {_EDGES} (?:of|from|at)|{_EDGES} (?:leaving|emanating from)": "arrows out of",
    rf"(?:with )?(?:the |all )*{_EDGES} ((?:into|out of) {_NAMES}(?: and out of {_NAMES})?) "
    rf"(?:are )?{_GONE}": r"without the arrows \1;",
}
_WHOLE_GRAPH = re.compile(
    r"in (?:the graph itself|G(?= ?(?:$|[,;:.)\]]|\(;))"
    r"|the (?:original|full|whole|uncut|unmodified|given) (?:graph|DAG|diagram))"
)
_DOOR = re.compile(
    r"(?i)(?:by (?:the )?|^ ?\(?)(back|front)[- ]?door(?! paths?)"
    r"|(back|front)[- ]?door (?:crit|adj|form)"
)
_MEMBERS = rf"\{{ ?\}}|∅|{_NAMES}"
_SET = re.compile(
    rf"(?:door|criterion|adjust\w+|formula) (?:with|for|on|over|using|via) ({_MEMBERS})"
    rf"|({_MEMBERS}) (?:blocks?|closes?|satisf(?:y|ies)|meets?) "
)
_UNREAD = re.compile(
    rf"[=⊥⫫⟂]|_\|_|{COMPARISON}|\bPr? ?\(|\bG_|\bG (?:bar|under|over)|(?:ov|und)erline"
    rf"|\b(?:{_GONE}|without|removing|deleting|cutting)\b.*?(?:->|→|{_EDGES})"
    rf"|(?:->|→|{_EDGES}).*?\b{_GONE}"
    r"|(?i:\b(?:into|out of|not|cannot|\w*dependent)\b|separat|n-?identifi|answer\W+(?:is )?no\b)"
)
_NUMBERS = {"i": 1, "ii": 2, "iii": 3, "first": 1, "second": 2, "third": 3}
_NUMBERS |= {"one": 1, "two": 2, "three": 3}
_LAW = re.compile(
    r"(?i)bayes|(?:chain|product|sum) rule|total probability|marginali[sz]|case analysis"
    r"|definition(?! of (?!cond|prob|marg|expect|joint))"
)
_BY_NAME = {
    1: r"(?:insert|delet|ignor|drop|remov)[\w/]* (?:of |an? |the )?observation",
    2: r"action ?(?:/|-|to|for) ?observation|exchang",
    3: r"(?:insert|delet|ignor|drop|remov)[\w/]* (?:of |an? |the )?(?:action|intervention)",
}
_CITING = re.compile(
    r"(?i)^\W*(?:(?:and|so|thus|hence|now|next|then|also|similarly|finally)\b\W*)*"
    r"|\b(?:by|us(?:e|ing)|from|via|appl(?:y|ying|ied|ies)|with|since|because|as|so|in|of|the|we"
    r"|get|have|gives|yields|follows|holds|twice|again|step|do|calculus|graph|G|this|is|tag)\b"
    rf"|(?:{'|'.join(_BY_NAME.values())})\w*"
)
"""Words that only say that a rule is used here."""


@dataclass(frozen=True)
class Reason:
    rules: frozenset[int]
    claims: tuple[Claim, ...]
    cuts: tuple[tuple[Names, Names], ...]
    """Each is what no arrow enters, and what none leaves."""
    cites_law: bool
    """Of probability."""
    doors: frozenset[str]
    """`back` or `front`, for each such criterion that it cites."""
    sets: tuple[Names, ...]
    """Those that it says meet the criterion, or block the back-door paths."""
    is_direct: bool
    """False if it has several rules, or more words: it may then be about other steps too."""
    parts: tuple["Reason", ...]
    """If it cites rules one by one, each with what it says for that rule."""


def _names(text: str | None, scope: Scope) -> Names:
    """`XM` may be two."""
    words = re.findall(r"\w+", text or "")
    names = (own for word in words for own in ([word] if scope.find(word) or word[3:] else word))
    return frozenset(scope.variable(name).name for name in names)


def _by_rule(text: str) -> list[str]:
    """Its parts, if each of several rules has its own independence: all after it, or all before."""
    cited = list(RULE.finditer(text))
    after, before = [*(own.start() for own in cited), len(text)], [0, *(own.end() for own in cited)]
    ways = ([text[start:end] for start, end in pairwise(cuts)] for cuts in (after, before))
    return next((own for own in ways if own[1:] and all(map(_STATEMENT.search, own))), [])


def read_reason(text: str, scope: Scope) -> Reason:
    """Other words are passed over, unless they may claim something."""
    text = " ".join(text.split())
    cited = (
        n
        for own in RULE.finditer(text)
        for n in re.findall(r"\w+", own["numbers"] or own["short"] or own["word"])
    )
    rules = {
        int(own) if own.isdigit() else _NUMBERS[own.lower()]
        for own in cited
        if own.lower() != "and"
    }
    rules |= {rule for rule, name in _BY_NAME.items() if re.search(name, text, re.IGNORECASE)}
    parts = tuple(read_reason(own, scope) for own in _by_rule(text))
    text = RULE.sub(";", text)
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    cuts = [
        (_names(own["into"], scope), _names(own["out"], scope)) for own in _ARROWS.finditer(text)
    ]
    text = _ARROWS.sub(";", text)
    if not cuts and _WHOLE_GRAPH.search(text):
        cuts.append((frozenset(), frozenset()))
    try:
        claims = [
            Claim(*(_names(own[part], scope) for part in ("left", "right", "given")))
            for own in _STATEMENT.finditer(text)
        ]
    except Rejected as error:
        raise ParseError(f"in this reason, {error}.") from None
    rest = _STATEMENT.sub(";", text)
    if _UNREAD.search(rest):
        raise ParseError(
            "this reason says more than can be checked. Write it like: rule 2, without the arrows "
            "out of X: Y _|_ X | Z."
        )
    doors = frozenset("".join(own).lower() for own in _DOOR.findall(text))
    said = ("".join(own) for own in _SET.findall(rest))
    sets = tuple(
        _names(own, scope) for own in said if all(map(scope.find, re.findall(r"\w+", own)))
    )
    cites_law = bool(_LAW.search(text))
    more = re.search(r"[^\W\d]{2}", _CITING.sub("", _WHOLE_GRAPH.sub("", rest)))
    is_direct = not rules or (len(rules) == 1 and not more)
    return Reason(
        frozenset(rules), tuple(claims), tuple(cuts), cites_law, doors, sets, is_direct, parts
    )
