"""The words beside a line of a proof, such as `by weak union from (2)`."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from types import MappingProxyType

from symbn.proof.kernel.derivations import PREMISE, SHANNON

MARKOV, CITED, GOAL = "Markov", "cited", "goal"

NO_AXIOMS = MappingProxyType(
    {
        "composition": "composition is no axiom: it fails in some distributions",
        "transitivity": "transitivity is no axiom: it fails in some distributions",
        "strong": "strong union is no axiom: it fails in some distributions",
        **dict.fromkeys(
            ("separation", "separated", "dsep"),
            "d-separation is no axiom. Start from the Markov statements",
        ),
    }
)
"""Words that students cite as rules, and what to tell them."""

_SPELLINGS = {
    "symmetry": "symmetry symmetric symmetrie sym symm",
    "decomposition": "decomposition decompose decomposing decomp decom dec dekomposition",
    "weak union": "weakunion wu union",
    "contraction": "contraction contract contracting contr contrac kontraktion",
    "intersection": "intersection intersect inters inter",
    PREMISE: "given givens premise premises premiss assumption assumptions assume assumed suppose "
    "hypothesis hypotheses hyp prem known",
    MARKOV: "markov markovian",
    SHANNON: "shannon",
    CITED: "cited",
    GOAL: "goal claim theorem prove proved show wts rtp",
}
_RULES = {word: rule for rule, words in _SPELLINGS.items() for word in words.split()}
_FILLERS = """
    a above again also an and applied applies apply applying are as at axiom axioms both by clearly
    conclude conclusion condition consequently d derived desired distribution distributions done e
    finally first follows for from get gives graph graphoid has have hence holds i in inequalities
    is it l last line lines local next not now obtain obtained obtains of on positive positivity
    previous proof property q qed required rule rules s since so statement statements step steps
    strictly that the then therefore this thus to two use using via we which with yields
"""
_PLAIN = frozenset(_FILLERS.split())

_NOT_REFERENCES = re.compile(
    r"(?:axiom|theorem|lemma|property|exercise|slide|page)\s*[0-9][0-9.]*|(?<=\w)\[[^\]]*\]"
    r"|(?<=markov)\W*(?:assumption|hypothesis)",
    re.IGNORECASE,
)
_WORD = re.compile(
    r"\b(?:(?i:l|line)?(?P<first>[0-9]{1,9})(?:\s*(?:-|\.\.|to)\s*(?P<last>[0-9]{1,9}))?"
    r"|(?P<union>(?i:w(?:eak|\.))[-_ ]*(?i:union))|(?P<word>\w+))\b"
)
_NOT_ASSUMED = re.compile(
    rf"\b(?:from|using|not)\b.{{0,20}}\b(?:{_SPELLINGS[PREMISE].replace(' ', '|')})\b",
    re.IGNORECASE,
)
"""`from the given` derives a line, and does not assume it."""
_CITED = re.compile(r"I([1-9][0-9]?)")
_NO_EDGE = (
    r"(?:\b(?:no|not|missing|without)\b|n['’]t\b|\bnon|\bun).{0,30}?"
    r"(?:edge|link|adjacen|neighbo|connect|join)"
)
_DESCRIPTIONS = {
    "pairwise": rf"{_NO_EDGE}|\b(?:p|pw|p?mp|pm)\b",
    "local": rf"{_NO_EDGE}|neighbo|blanket|boundary|parents|descendant|\b(?:l|l?mp|lm)\b",
    "global": r"\bblock|\bcuts?\b|\bpaths?\b|\b(?:g|g?mp|gm)\b",
}


@dataclass(frozen=True, slots=True)
class Reason:
    rules: frozenset[str] = frozenset()
    """By the kernel's names, or `MARKOV`, `CITED` or `GOAL`."""
    references: tuple[str, ...] = ()
    """The labels of other lines."""
    others: tuple[str, ...] = ()
    """Words that name no rule."""
    text: str = field(default="", compare=False)
    """All the words beside the statement, but for the names of variables."""

    @property
    def described_properties(self) -> frozenset[str]:
        """The Markov properties that words such as `no edge` or `(P)` may mean."""
        text = self.text.lower()
        return frozenset(kind for kind, words in _DESCRIPTIONS.items() if re.search(words, text))

    @property
    def is_false(self) -> bool:
        return any(word.lower() in NO_AXIOMS for word in self.others)


def is_vocabulary(word: str) -> bool:
    """A single capital is far likelier to be a variable."""
    lower = word.lower()
    is_known = lower in _RULES or lower in _PLAIN or lower == "weak" or word.isdecimal()
    return is_known and not (len(word) == 1 and word.isupper())


def _rule(word: str) -> str | None:
    """A long name may have a slip in it, but composition is no slip for decomposition."""
    if word in _RULES or word in NO_AXIOMS or not 8 <= len(word) <= 16:
        return _RULES.get(word)
    return next((_RULES[near] for near in get_close_matches(word, _RULES, 1, 0.85)), None)


def read_reason(text: str, labels: frozenset[str], variables: frozenset[str]) -> Reason:
    rules, others = set(), []
    references: list[str] = []
    for match in _WORD.finditer(_NOT_REFERENCES.sub(" ", text)):
        word = match["word"] or ""
        if match["first"]:
            first, last = int(match["first"]), int(match["last"] or match["first"])
            references += map(
                str, range(first, last + 1) if 0 < last - first < 50 else {first, last}
            )
        elif match["union"]:
            rules.add("weak union")
        elif rule := _rule(word.lower()):
            rules.add(rule)
        elif _CITED.fullmatch(word) and (word not in variables or CITED in rules):
            rules.add(word)
        elif word in labels and word not in variables:
            references.append(word)
        elif word.lower() not in _PLAIN and word not in variables and word.strip("_"):
            others.append(word)
    if _NOT_ASSUMED.search(text):
        rules.discard(PREMISE)
    words = re.sub(r"\w+", lambda word: "" if word[0] in variables else word[0], text)
    return Reason(frozenset(rules), tuple(dict.fromkeys(references)), tuple(others), words)
