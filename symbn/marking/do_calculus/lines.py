"""The equations of such a derivation, each with the reason that stands beside it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from symbn.language.lines import outermost
from symbn.language.prose.claims import Unread
from symbn.language.prose.markup import plain_lines
from symbn.topics.causal.reading import with_hats_as_do

RULE = re.compile(
    r"(?i)\b(?:rules? ?#?(?P<numbers>(?:[0-9]+|I{1,3}|one|two|three)\b"
    r"(?:(?:, ?| and | ?[&+] ?)(?:[0-9]+|I{1,3}|one|two|three)\b)*)"
    r"|(?-i:R)(?P<short>[0-9])\b(?![(|])|(?P<word>first|second|third) rule)"
)
_START = (
    r"(?<![\w.])(?:[Pp]r? ?\(|identify\()|Σ|(?<!\w)sum ?[_(]|(?<!\w)sum over \w+(?: of)? [Pp]r?\("
)
_WORD = (
    r"(?!(?:Pr|identify)\b|sum ?[_(]|sum over "
    r"|over \w+ (?:of )?Pr?\(|of Pr?\()[A-Za-z]{2,}\b|R[0-9]\b"
)
_GAP = r" {3,}(?![ (\[/*·+Σ-]|Pr?\(|sum)"
_ENDS = rf"{_GAP}|[,;:]|\.(?![0-9])|(?<![\w{{,]) ?(?:{_WORD})|(?<= )(?:{_WORD})|\S+ ?(?:⊥|_\|_|⫫)"
_BRACKETED = re.compile(rf"[(\[] ?(?:{_WORD}|[^()|]*(?:⊥|_\|_|⫫))")
_OTHER_RULE = re.compile(
    r"(?i)\b(?:rule[ ~-]?(?:#|no\.? ?|number )?|do[- ]calculus,? )(?:([0-9])\b|\(([0-9])\))"
    r"|\b([0-9])(?:st|nd|rd) rule"
)
COMPARISON = r"[≠≈≤≥]|(?<![-=<])>|<(?![-=]+>|-)"
_CLAIM = re.compile(
    rf"[=⊥⫫⟂]|_\|_|\bPr? ?\(|{COMPARISON}"
    r"|(?i:independent|separat|(?:not |n.t |non-?|un)identifi|cannot be|answer\W+(?:is )?no\b)"
)
_GOING_ON = re.compile(r"(?i)(?:[,;.]|\b(?:and|so|thus|hence|therefore|then|also)\b| )+")
_CONCLUDING = re.compile(r"(?i) *(?:so|thus|hence|therefore)\b")
_NEXT = r"(?:(?:and|now|next|then|also|similarly|finally),? )"
_CITED = r"(?:(?:by|using|from|applying) )?rule ?[123]"
_GIVES = r" (?:gives|yields|we (?:get|have)):?"
_LEAD = re.compile(
    rf"(?i:(?:^|(?<=[.;] )){_NEXT}*{_CITED}(?:,?{_GIVES}|[,:]|(?= P\())"
    rf"|(?<=, ){_CITED},?{_GIVES}"
    rf"|(?<= ){_NEXT}+(?:{_CITED},?{_GIVES}|by rule ?[123],))(?= *(?:$|{_START}))"
)
_ANNOUNCED = re.compile(
    r"(?i)(?<=[)\]])[,.;]? +\(?(?:(?:and|which),? (?=by|using)|(?:and )?(?:now|next|then),? )"
    r"(?:we )?(?:(?:by|us(?:e|ing)|apply(?:ing)?) )?(?P<rule>rule ?[123])\)?[,:]?$"
)
"""Above a line that starts with =, a rule that is for that line."""
_LATER_SENTENCE = re.compile(r"\.\s+(?=[A-Z])")
_HEDGE = re.compile(
    r"(?i)\b(?:if|unless|were|would|could|might|suppos\w+|assum\w+|naive\w*|wrong\w*|false|incorrect"
    r"|not(?! a descendant)|never|cannot|tempting|whether|want|hope"
    r"|in general|general(?:ly)?|generic|recall|for (?:a|any) [\w -]{0,20}set"
    r"|formula (?:is|says|states|reads))\b|n['’]t|\?"
)
_NAMED_SET = re.compile(r"\w :?= ?\{|\w:?=\{")
_TYPESETTING = re.compile(
    r"(?m)^ *\\(?:begingroup|abovedisplayskip|par\\endgroup).*"
    r"|\\allowbreak%?|(?<=\\\\)\*|\{\}(?=[=+-])"
)
_CUT_GRAPH = re.compile(
    r"(?:\\mathcal ?)?\{?G\}?_ ?(\{(?:[^{}]|\{[^{}]*\})*\}|\w[\u0304\u0305\u0332])"
)
_CUT = re.compile(
    r"\\?(?P<command>overline|bar|underline|under) ?(?:[{(](?P<names>[^{}()]*)[})]|(?P<name>\w+))"
    r"|(?P<letter>\w)(?P<mark>[\u0304\u0305\u0332\u0331])"
)


@dataclass
class Side:
    """`goes_on` if it is said to equal the side before it. An unsure reason may be for another."""

    text: str
    line: int
    goes_on: bool
    reason: str = ""
    is_sure: bool = True
    is_aside: bool = False
    """Whether it stands within the reason for another step."""
    is_asserted: bool = True
    """False after `if`, and before `would be wrong`."""
    is_led: bool = False
    """Whether its reason cites a rule before the equation, as a heading does."""


@dataclass
class Derivation:
    sides: list[Side] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    without_reasons: dict[int, str] = field(default_factory=dict)
    """By its number, what is left of each line that cites a rule or an independence."""


def _cut_in_words(graph: re.Match[str]) -> str:
    """`G_{\\bar X \\underline Z}` as symbn writes it."""
    cuts: dict[str, list[str]] = {"into": [], "out of": []}
    for cut in _CUT.finditer(graph[1]):
        is_under = cut["mark"] in ("\u0332", "\u0331") or (cut["command"] or "").startswith("under")
        cuts["out of" if is_under else "into"].append(cut["names"] or cut["name"] or cut["letter"])
    said = " and ".join(f"{word} {', '.join(names)}" for word, names in cuts.items() if names)
    is_whole = said and not _CUT.sub("", graph[1]).strip("{}, ")
    return f" without the arrows {said};" if is_whole else graph[0]


def is_claim(words: str) -> bool:
    """Whether it says something that could be false."""
    return bool(_CLAIM.search(words) or RULE.search(words))


def cites_rule(text: str) -> bool:
    return bool(RULE.search(text) or _OTHER_RULE.search(text))


def _formula_end(text: str) -> int:
    ends = [match.start() for match in outermost(_ENDS, text)][:1]
    depth = 0
    for place, char in enumerate(text):
        if not depth and text[place - 1 : place] == " " and _BRACKETED.match(text, place):
            return min([place, *ends])
        depth += (char in "([{") - (char in ")]}")
    return min([len(text), *ends])


def _piece(text: str) -> tuple[str, str, str]:
    """The formula that it starts with, the words after that, and all from the next equation on."""
    sign = next((match.start() for match in outermost("=", text)), len(text))
    end = _formula_end(text[:sign])
    other = re.compile(_START).search(text, end, sign) if sign < len(text) else None
    rest = other.start() if other else sign
    return text[:end].strip(), text[end:rest].strip(), text[rest:]


def _sides(text: str, number: int) -> Iterator[Side]:
    """Of one line, from its first formula on."""
    is_aside, words = False, ""
    while text:
        goes_on = text.startswith("=")
        if not goes_on and words:
            is_aside = is_aside or not _GOING_ON.fullmatch(words)
        formula, words, text = _piece(text.removeprefix("=").strip())
        yield Side(formula, number, goes_on, words, is_aside=is_aside)


def _statements(line: str, following: str) -> Iterator[str]:
    """A rule that leads up to an equation, as in `… Now rule 3 gives …`, starts a new one."""
    typed, indent = line.strip(), line.removesuffix(line.lstrip())
    # Within a chain that goes on below, such an equation is only a reason.
    is_chain = following.lstrip().startswith("=")
    if is_chain and (announced := _ANNOUNCED.search(typed)):
        yield from _statements(indent + typed[: announced.start()], following)
        yield f"{indent}{announced['rule']}:"
        return
    leads = (own for own in _LEAD.finditer(typed) if not (is_chain and typed[own.end() :]))
    cuts = sorted({0, *(own.start() for own in leads)})
    for start, end in pairwise([*cuts, len(typed)]):
        part = typed[start:end].strip()
        yield indent + part + ":" * bool(_LEAD.fullmatch(part))


def _plain(text: str) -> str:
    """Before LaTeX is taken apart, which would lose hats and underlines."""
    text = _CUT_GRAPH.sub(_cut_in_words, with_hats_as_do(unicodedata.normalize("NFD", text)))
    text = _OTHER_RULE.sub(
        lambda own: own.expand(("Rule" if own[0][0].isupper() else "rule") + r" \1\2\3"), text
    )
    return unicodedata.normalize("NFC", _TYPESETTING.sub("", text.replace("{=}", "=")))


class _Reader:
    def __init__(self) -> None:
        self.found = Derivation()
        self._waiting = Side("", 0, False)
        """Holds the words that are for the next equation."""
        self._indent = 0
        self._has_named_set = False
        """After `Let Z = {A, B}`, a name may not be the variable."""

    @property
    def _last(self) -> Side | None:
        return next((own for own in reversed(self.found.sides) if not own.is_aside), None)

    def _wait(self, words: str, number: int, is_sure: bool = True) -> None:
        reason = f"{self._waiting.reason} {words}"
        self._waiting = Side("", number, False, reason, is_sure and self._waiting.is_sure)

    def _words(self, typed: str, number: int, depth: int, is_before_so: bool) -> None:
        last, is_beside = self._last, depth > self._indent
        if is_claim(typed) and "=" not in typed:
            self.found.without_reasons.setdefault(number, "")
        if typed.endswith((":", ",")) and not (last and is_beside):
            self._wait(typed, number)
        elif is_before_so and typed[:1].isupper() and not (last and is_beside):
            self._wait(typed, number, is_sure=False)
        elif last and not self._waiting.reason and (is_beside or is_claim(typed)):
            last.reason += f" {typed}"
            last.is_sure &= is_beside or typed[0] in "(["
        elif is_claim(typed):
            self._wait(typed, number, is_sure=False)

    def _formulas(self, before: str, sides: list[Side], depth: int) -> None:
        last, first = self._last, sides[0]
        own = [side for side in sides if not side.is_aside]
        if is_claim(" ".join([before, *(side.reason for side in sides)])):
            texts = (f" = {side.text}" if side.goes_on else f"; {side.text}" for side in own)
            earlier = self.found.without_reasons.get(first.line, "")
            self.found.without_reasons[first.line] = (earlier + "".join(texts)).lstrip("; ")
        is_more = len(sides) == 1 and not (first.goes_on or before) and depth > self._indent
        if last and last.goes_on and is_more:
            last.text += f" {first.text}"
            last.reason += f" {first.reason}"
            return
        self._indent = depth
        self.found.sides += sides
        self._wait(before, first.line)
        if not (steps := [side for side in own if side.goes_on]):
            return
        is_asserted = not _HEDGE.search(" ".join([self._waiting.reason, steps[-1].reason]))
        is_asserted &= not self._has_named_set
        # A rule in a later sentence may be for what comes next.
        is_disputed = any(map(RULE.search, _LATER_SENTENCE.split(steps[-1].reason)[1:]))
        # Words before or after several signs may be for any of them.
        steps[0].reason = f"{self._waiting.reason} {steps[0].reason}"
        steps[0].is_sure = self._waiting.is_sure
        steps[0].is_led = bool(RULE.search(self._waiting.reason))
        for step in steps:
            step.is_sure &= len(steps) == 1 and not is_disputed
            step.is_asserted = is_asserted
        self._waiting = Side("", 0, False)

    def take(self, number: int, text: str, following: str) -> None:
        typed, depth = text.strip(), len(text) - len(text.lstrip())
        self._has_named_set |= bool(_NAMED_SET.search(typed))
        start = re.search(rf"^[=(\[/*·+-](?! ?(?:{_WORD}))|{_START}", typed)
        if start is None or _BRACKETED.match(typed):
            self._words(typed, number, depth, bool(_CONCLUDING.match(following)))
        else:
            self._formulas(
                typed[: start.start()], list(_sides(typed[start.start() :], number)), depth
            )

    def close(self) -> Derivation:
        found = self.found
        for side, below in pairwise(own for own in found.sides if not own.is_aside):
            # A rule that leads up to a chain may be for any step that cites none of its own.
            side.is_sure &= not (side.is_led and below.goes_on and not RULE.search(below.reason))
        loose = [self._waiting, *(own for own in found.sides if not own.goes_on)]
        found.unread += (
            Unread(own.reason.strip(), own.line, "this stands beside no equation.")
            for own in loose
            if is_claim(own.reason)
        )
        return found


def read_derivation(text: str, source: str) -> Derivation:
    reader = _Reader()
    lines = list(plain_lines(_plain(text), source))
    for line, following in zip_longest(lines, lines[1:]):
        if isinstance(line, Unread):
            reader.found.unread.append(line)
        else:
            below = following.text if following else ""
            for own in _statements(line.text, below):
                reader.take(line.number, own, below)
    return reader.close()
