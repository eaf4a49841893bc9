"""Sorts the lines of a `.bn` file by kind, before any name has a meaning."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from symbn.errors import ParseError, Place
from symbn.language.tokens import PLAIN_SIGNS, QUOTED, SPACE, at, check_length, unquoted

Kind = Literal[
    "ask", "check", "range", "table", "entry", "definition", "graph", "declaration", "other",
    "factor", "undirected", "jointree", "clique", "decision", "utility", "role", "distribution",
    "layout",
]  # fmt: skip

_CODE = re.compile(rf"(?:(?<![\w\\])(?:{QUOTED})|[^\#])*+", re.VERBOSE)
_QUOTED = re.compile(rf"(?<![\w\\])(?:{QUOTED})", re.VERBOSE)
_SPACE = re.compile(f"[{SPACE}]")
_KEYWORD = re.compile(r"(ask|check)\b(?!\s*(?:[:,\[≔→←↔⟷]|->|<-|$))", re.IGNORECASE)
_HEAD = re.compile(r"(?:p|pr|prob|[ℙ𝑃𝐏])\s*\(", re.IGNORECASE)
_NAME = re.compile(r"""(?:[^\W\d][\w\u0300-\u036f]*|"_*")(?:\[[^\]]*\])?""")
_FILLER = re.compile(r"[-=+|:,; ]*+")
"""An empty row from a spreadsheet, or the rule under a heading."""
_ARROW = re.compile(r"->|<-|[→←⟶⟵↔⟷]")
_FACTOR = re.compile(r"""(?i:factor)(?: ++(?:\w++|"_*+"))? *+\([^()]*+\) *+(?P<sign>[:=＝])?""")
_UTILITY = re.compile(
    r"""(?i:utility)(?: ++(?:\w++|"_*+")(?: *+\([^()]*+\))?| *+\([^()]*+\)| *+(?==)) *+[:=＝≔]"""
)
_DECISION = re.compile(r"""(?i:decision) ++(?:[^\W\d]|")""")
ROLE_WORDS = {
    **dict.fromkeys(("hidden", "latent", "unobserved"), "hidden"),
    **dict.fromkeys(("exposure", "treatment"), "exposure"),
    "outcome": "outcome",
}
ROLE = re.compile(rf"""(?i:({"|".join(ROLE_WORDS)})) ++(?=[^\W\d]|")""")
_LAYOUT = re.compile(r"""(?i:(hide|show)) ++(?=[^\W\d]|")""")
_WORD_AS_NAME = r"(?im)^[^#\n:(]*+[:(][^#\n]*\b{}\b"
_TREE = re.compile(r"(?i:(jointree|clique)) *+\{(?P<more>.*(?:[,:]|--))?")
_NODE = r"""(?:[\w\u0300-\u036f]++|"_*+")(?:\[[^\]]*+\])?"""
_DASHED = re.compile(rf"{_NODE}(?: *+(?:--?|[,;]) *+{_NODE})++[,;]?")
_RANGE = re.compile(r"""(?:[^\W\d]\w*+|"_*+") *+(?:in\b|∈) *+(?:[\[{]|.*\.\.)""", re.IGNORECASE)
_CAPTION = re.compile(
    r"""(?P<label>(?:\w(?:(?! is )[\w.\- ]){0,40}+)?(?:\(\w{1,4}\))?) *+"""
    r"""(?P<wording>"_*+")? *+:(?!=) *+"""
)
_TERMS = re.compile(
    r" \[(?P<terms> *+(?:[0-9.,/]++ *+(?:% *+)?[a-z]{2}|exact\b|within\b|±|\+/-|show quer"
    r"|(?:[a-z]++-[a-z-]++|follow through|complement|collider|close)[ :=]++[0-9.])[^\[\]]*+)\]$",
    re.IGNORECASE,
)
NORMAL_WORDS = "n", "normal", "gaussian", "gauss"
_NODES = rf"{_NODE}(?: *+[,|] *+{_NODE})*+"
_WITH_TWO = rf"(?i:{'|'.join(NORMAL_WORDS)}|𝒩) *+\((?:[^(),;]|\([^()]*+\))*+[,;]"
DISTRIBUTION = re.compile(
    rf"(?:\(?(?P<left>{_NODES})\)? *+[~∼˜～]"
    rf"|[Pp] *+\( *+(?P<inner>{_NODES}) *+\) *+=(?= *+{_WITH_TWO}))"
    r" *+(?P<word>[^\W\d]\w*+) *+\("
)
"""The start of a line such as `X ~ N(0, 1)` or `P(X) = N(0, 1)`."""
_CHOICE = re.compile(r"\(?[a-z]\) ", re.IGNORECASE)


@dataclass(slots=True)
class ModelLine:
    """`place` covers the line without its indentation and comment.

    In `ask Q1 "How likely is rain?": P(Rain) [2 points]` it covers just the question.
    """

    kind: Kind
    place: Place
    rows: list[Place] = field(default_factory=list)
    """Those of a table, or the choices under an `ask` line."""
    label: str = ""
    wording: str = ""
    terms: Place | None = None

    @property
    def has_arrows(self) -> bool:
        return self.kind == "graph" and bool(_ARROW.search(masked(self.place.content)))


def unknown_line(line: ModelLine) -> ParseError:
    return ParseError(
        "this line is no table, factor, decision, utility, declaration, graph, ask or check. A "
        "table starts like P(A | B) = .9; if this is a title or a remark, start it with #.",
        line.place,
    )


def numbered_lines(text: str, source: str) -> Iterator[Place]:
    """Each line that is not empty. One that is too long is refused."""
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if raw:
            check_length(line := Place(raw, 0, len(raw), source, number))
            yield line


def masked(text: str) -> str:
    """Text of the same length, with plain signs and spaces, and nothing inside quotes."""
    text = _QUOTED.sub(lambda name: '"' + "_" * (len(name[0]) - 2) + '"', text)
    return _SPACE.sub(" ", text).translate(PLAIN_SIGNS)


def replaced(pattern: str | re.Pattern[str], template: str, text: str) -> str:
    """As `re.sub`, but names in quotes stay as they are."""
    if not re.search(pattern, text):
        return text
    mask = "\n".join(map(masked, text.split("\n")))

    def replacement(match: re.Match[str]) -> str:
        return match[0] if mask[match.start()] == "_" else match.expand(template)

    return re.sub(pattern, replacement, text)


def _undirected_kind(code: str, in_table: bool, indented: bool) -> Kind | None:
    """A row may start with a state that is called `factor`, or hold `1 - p`, and stays a row."""
    if (factor := _FACTOR.match(code)) and (factor["sign"] or not in_table):
        return "factor"
    if indented:
        return None
    if (tree := _TREE.match(code)) and (tree["more"] or not in_table):
        return "jointree" if tree[1].lower() == "jointree" else "clique"
    is_dashed = _DASHED.fullmatch(code) and ("--" if in_table else "-") in code
    return "undirected" if is_dashed or (not in_table and " -- " in code) else None


def _kind(
    code: str, in_table: bool, indented: bool, is_state: Callable[[str], bool]
) -> Kind | None:
    """None for a row of the table above. Rows need no indentation unless they look like more."""
    keyword = _KEYWORD.match(code)
    if keyword and not (indented and not re.search(r"\w\(|parameters|_\|_|⊥", code)):
        return "ask" if keyword[1].lower() == "ask" else "check"
    # A row may say that N is false, as `A ~N (1 - p)` does.
    found = DISTRIBUTION.match(code)
    if found and (found["inner"] or not (indented or is_state(found["word"]))):
        return "distribution"
    if _HEAD.match(code) and not (indented and not code.endswith(":") and "=" not in code):
        return "table" if code.endswith(":") else "entry"
    if _RANGE.match(code):
        return "range"
    if not indented and _UTILITY.match(code):
        return "utility"
    if ":=" in code or "≔" in code:
        return "definition"
    if _ARROW.search(code):
        return "graph"
    if kind := _undirected_kind(code, in_table, indented):
        return kind
    if indented:
        return None
    if _DECISION.match(code) and not is_state("decision"):
        return "decision"
    if (role := ROLE.match(code)) and not is_state(role[1].lower()):
        return "role"
    if ":" in code:
        return "declaration"
    if (layout := _LAYOUT.match(code)) and not is_state(layout[1].lower()):
        return "layout"
    if _NAME.fullmatch(code):
        return "graph"
    return None if in_table else "other"


def _request(kind: Kind, line: Place, code: str) -> ModelLine:
    """`code` is the masked line."""
    start, end = len(code) - len(code[line.start + len(kind) :].lstrip()), len(code)
    request = ModelLine(kind, line)
    if caption := _CAPTION.match(code, start):
        request.label, start = caption["label"].strip(), caption.end()
        if caption["wording"]:
            request.wording = unquoted(line.text[slice(*caption.span("wording"))])
    if terms := _TERMS.search(code, start):
        request.terms, end = at(line, *terms.span("terms")), len(code[: terms.start()].rstrip())
    request.place = at(line, start, end)
    return request


def sorted_lines(text: str, source: str) -> Iterator[ModelLine]:
    """Each line with something on it; a table comes with its rows, a question with its choices."""
    table: ModelLine | None = None
    asked: ModelLine | None = None

    @cache
    def is_named(word: str) -> bool:
        return bool(re.search(_WORD_AS_NAME.format(word), text))

    for typed in numbered_lines(text, source):
        raw = typed.text
        code = masked(raw[: _CODE.match(raw).end()]).rstrip()  # type: ignore[union-attr]
        start = len(code) - len(code.lstrip())
        if _FILLER.fullmatch(code):
            continue
        place = at(typed, start, len(code))
        if asked is not None and _CHOICE.match(code, start):
            asked.rows.append(place)
            continue
        if asked is not None:
            yield asked
        indented = table is not None and start > table.place.start
        # Where rows are not indented, `decision p` may be the row of a state of that name.
        may_be_row = table is not None and (not table.rows or table.rows[-1].start <= start)
        is_state = is_named if may_be_row else lambda _: False
        kind = _kind(code[start:], table is not None, indented, is_state)
        if table is not None and kind is None:
            table.rows.append(place)
            continue
        if table is not None:
            yield table
        kind = kind or "other"
        line = _request(kind, place, code) if kind in ("ask", "check") else ModelLine(kind, place)
        has_rows = kind == "table" or (kind in ("factor", "utility") and code.endswith(":"))
        table, asked = line if has_rows else None, line if kind == "ask" else None
        if not has_rows and kind != "ask":
            yield line
    yield from filter(None, (table, asked))


def call_end(code: str, start: int) -> int:
    """Where the first round brackets from `start` on are closed, or else the end of the text."""
    depth = 0
    for bracket in re.compile(r"[()]").finditer(code, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return len(code)


def outermost(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches that stand in no brackets and no quotes."""
    depth = 0
    for match in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|{pattern}", masked(text)):
        depth += bool(match["open"]) - bool(match["close"])
        if not (depth or match["open"] or match["close"]):
            yield match
