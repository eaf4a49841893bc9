"""A proof as people type it: a statement a line, with any label, reason and prose around it.

This finds where the statements are. `statements` reads them, and `reasons` the words beside them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbn import limits
from symbn.errors import ParseError, Place, TooLarge
from symbn.language.identities import IDENTITY, Identity, read_identity
from symbn.language.lines import call_end, masked, numbered_lines
from symbn.language.reasons import GOAL, MARKOV, Reason, is_vocabulary, read_reason
from symbn.language.statements import USAGE, Sets, StatementReader, plainly
from symbn.language.tokens import at
from symbn.proof.kernel.derivations import PREMISE

_LABEL = re.compile(
    r"""\s*(?:[-*•|>]\s+)?(?: (?:(?i:step|line|l)\s*)?[(\[]?(?P<number>[0-9]{1,9})\b[.)\]:,;]*+
                            | \(?(?P<letter>[a-z]|[ivx]{2,5})\) )?""",
    re.VERBOSE,
)
_ITEM = r"""(?:(?:"_*"|[\w\u0300-\u036f∅]++)(?:\[[^\[\]]*\])?|\{[^{}⊥]*\}|\([^()⊥]*\))"""
_ITEMS = re.compile(_ITEM)
_SET = re.compile(rf"{_ITEM}(?:\s*[,，∪+]\s*{_ITEM})*+")
_REST = re.compile(rf"⊥\s*(?:{_SET.pattern})?(?:\s*\|\s*(?P<given>{_SET.pattern})?)?")
_START = re.compile(r"(?<!\w)(?i:i|dsep|ind|indep)(?:\(|\s+\((?=[^)]*[,;]))|⊥")
_BETWEEN = re.compile(r"(?:[\s,;&∧()]|=+>|-+>|[⇒⟹→∴]|\b(?i:and|so|implies|gives|hence|thus)\b)+")
_NEGATION = re.compile(r"(?:\b(?i:not)|[¬~!])[\s(]*$")
_EQUATION = re.compile(
    r"\s*(?:(?i:p|pr|prob|ℙ|θ|odds|sum|h|ent|entropy|kl)\s*[(\[]|[Σ∑]_|[fg]\d*\()"
)
_SET_OR_CALL = re.compile(rf"{_SET.pattern}\s*{_REST.pattern}|\w++\([^()]*\)")
_NUMERIC = re.compile(
    r"[0-9)] *(?:[≈≠<]|!?=(?!=*>)|(?<![-=])>) *[-.(\w]"
    r"|[=≈] *[-.]?[0-9]|[0-9] ?%|(?<![\w.])0?\.[0-9]"
)
_MARKOV_STEP = re.compile(r"(?i)markov statement")
_RANGING = re.compile(r" *Here ")
_NEIGHBOUR = r'("_*"|\{?\w+)'
_UNJOINED_PAIR = re.compile(r"\s\s+\w+(?:, ?| and )\w+ (?:are )?(?:not|aren['’]t|non)")
"""The start of a reason such as `A and C are not adjacent`."""
_SPOKEN = r"(?i:and|or|given|knowing|condition(?:al|ed|ing) on)"


@dataclass(frozen=True, slots=True)
class TypedStep:
    place: Place
    label: str
    """As typed, or empty."""
    sets: Sets
    reason: Reason
    is_declared: bool = False
    """Whether it stands under, or after, a word such as `Given:`."""


@dataclass(slots=True)
class ProofFile:
    goals: list[TypedStep] = field(default_factory=list)
    steps: list[TypedStep] = field(default_factory=list)
    identities: dict[str, Identity] = field(default_factory=dict)
    """For Shannon's inequalities, by the label of their line."""
    skipped: list[int] = field(default_factory=list)
    """The lines below the first step that name a variable, but hold no statement."""


@dataclass(slots=True)
class _Row:
    place: Place
    code: str
    """The line with plain signs, and without its comment or anything inside quotes."""
    label: str
    spans: list[tuple[int, int]] = field(default_factory=list)
    sets: list[Sets] = field(default_factory=list)

    @property
    def before(self) -> str:
        return self.code[self.place.start : self.spans[0][0] if self.spans else None]

    @property
    def after(self) -> str:
        return self.code[self.spans[-1][1] :] if self.spans else ""


def _row(line: Place, code: str, start: int) -> _Row:
    label = _LABEL.match(code, start)
    assert label is not None
    name = str(int(label["number"])) if label["number"] else label["letter"] or ""
    return _Row(at(line, label.end(), len(code)), code, name)


def _rows(text: str, source: str) -> Iterator[_Row]:
    for place in numbered_lines(text, source):
        code = re.split(r"#|//|^\s*%", masked(plainly(place).text), maxsplit=1)[0].rstrip()
        if code.lstrip().startswith("|") and code.endswith("|"):
            # In a Markdown table the last cell is the reason.
            code = re.sub(r"\|([^|⊥]*)\|$", r";\1", code)
        if re.search(r"[\w⊥]", code):
            yield _row(place, code, 0)


def _is_reason(item: re.Match[str]) -> bool:
    words = re.findall(r"\w+", item[0])
    is_letter = len(item[0]) == 1 and not item[0].isdecimal()
    return bool(words) and not is_letter and all(map(is_vocabulary, words))


def _bar_span(row: _Row, edge: int, sign: int) -> tuple[int, int]:
    """The names to the left and the right of a ⊥. A comma may also part them from a reason."""
    code, rest = row.code, _REST.match(row.code, sign)
    assert rest is not None
    runs = list(_SET.finditer(code, edge, sign))
    start = runs[-1].start() if runs and not code[runs[-1].end() : sign].strip() else sign
    end = len(rest[0].rstrip()) + sign
    is_in_columns = re.match(r"\s\s+[^\s,]", code[end:]) and not code[edge:start].strip()
    if is_in_columns or re.fullmatch(r"\s*(?:proved[a-z, ]*|given):\s*", code[:start]):
        return start, end
    for item, following in pairwise(_ITEMS.finditer(code, start, sign)):
        if not _is_reason(item):
            break
        start = following.start()
    for item, following in pairwise(_ITEMS.finditer(code, max(sign, rest.start("given")), end)):
        if _is_reason(following):
            return start, item.end()
    return start, end


def _find_statements(row: _Row) -> _Row | None:
    """A semicolon may part two steps. What follows it is then given back, as a row of its own."""
    edge, rest = row.place.start, None
    while found := _START.search(row.code, edge):
        if found[0] == "⊥":
            start, end = _bar_span(row, edge, found.start())
        else:
            start, end = found.start(), call_end(row.code, found.start())
        here = at(row.place, start, end)
        if _NEGATION.search(row.code[max(edge, start - 20) : start]):
            raise ParseError("only independences can be assumed or proved, not dependences.", here)
        if row.spans and not _BETWEEN.fullmatch(row.code, edge, start):
            cut = row.code.rfind(";", edge, start)
            if cut < 0:
                raise ParseError("write one statement a line, and cite others by number.", here)
            rest = _row(row.place, row.code, cut + 1)
            row.code = row.code[:cut]
            break
        row.spans.append((start, end))
        edge = end
    if re.search(r"[|{}]", row.after + row.before.strip(" |-")) or _has_bare_number(row):
        raise ParseError(
            f"cannot read a statement here. Write it as {USAGE}. Put commas between names, and "
            "quotes around a name that is a number or has odd characters.",
            row.place,
        )
    return rest


def _has_bare_number(row: _Row) -> bool:
    """In a proof a number is a line, so `1, 2 ⊥ 3` could mean several things."""
    texts = (row.code[start:end] for start, end in row.spans)
    return any(re.search(r"(?<![\w\[.])[0-9]+(?![\w\].])", text) for text in texts)


def _loose_name(row: _Row, variables: frozenset[str]) -> str | None:
    """One that only a word or a gap holds off, as in `X ⊥ Y and W` or `X ⊥ Y given Z`."""
    spoken = (
        re.search(rf"(?<!\w){_NEIGHBOUR},? +(?i:and|or) +$", row.before[-100:]),
        re.match(rf"[ ,;(]+{_SPOKEN} +{_NEIGHBOUR}", row.after),
    )
    for word in (match[1] for match in spoken if match):
        if not is_vocabulary(word) and (word in variables or not word[0].islower()):
            return word.lstrip("{")
    if _UNJOINED_PAIR.match(row.after):
        return None
    apart = re.match(r"[\s;:]+(\w+)(?![\w'’(])", row.after)
    if apart and not is_vocabulary(word := apart[1]):
        return word if word in variables or (len(word) == 1 and word.isupper()) else None
    return None


def _check_edges(row: _Row, variables: frozenset[str]) -> None:
    """In `X ⊥ Y W` or `X ⊥ Y=1`, what follows must not pass for a reason."""
    start, end = row.spans[0][0], row.spans[-1][1]
    ends_in_name = row.code[end - 1] != ")"
    before = re.search(r'(?<!\w)(\w+|"_*")[ ;/&-]{1,3}$', row.before[-100:])
    after = re.match(r'(?:[ ;]| [&/] |[-/&.])(\w+|"_*")', row.after) if ends_in_name else None
    for word in (match[1] for match in (before, after) if match):
        is_short = len(word) == 1 and word.isalpha() and not is_vocabulary(word)
        if (word in variables and not is_vocabulary(word)) or is_short or word[0] == '"':
            message = f"is {word} part of the statement? Put commas between names."
            raise ParseError(message, at(row.place, start, end))
    if name := _loose_name(row, variables):
        raise ParseError(
            f"is {name} part of the statement? Put commas between names, and | before the "
            "condition.",
            at(row.place, start, end),
        )
    if ends_in_name and re.match(r"\s*(?:=(?!=*>)|≠|!=)|['’′*]", row.after):
        raise ParseError(
            "a proof speaks of whole variables, so write the name alone, and in quotes if it has "
            "odd characters.",
            at(row.place, end, end + 1),
        )


def _parts(rows: list[_Row]) -> Iterator[tuple[str, list[_Row]]]:
    """Each row by itself, but an identity or a chain of equations with the rows that go on it."""
    kind, held = "", []
    for row in rows:
        own = "identity" if IDENTITY.match(row.code) else "proof"
        own = "equations" if _EQUATION.match(row.code, row.place.start) else own
        if kind == "identity" and own == "proof":
            goes_on = "⊥" not in row.code and re.search(r"MI\(|^\s*[=+]|\)\s*$", row.code)
        else:
            goes_on = kind == "equations" and own == "proof" and re.match(r"\s+\D|=", row.code)
        if goes_on:
            held.append(row)
            continue
        if held:
            yield kind, held
        kind, held = own, [row]
    if held:
        yield kind, held


def _cites_a_rule(row: _Row) -> bool:
    rules = read_reason(row.code, frozenset(), frozenset()).rules - {PREMISE, MARKOV, GOAL}
    return bool(_START.search(row.code) and (rules or _MARKOV_STEP.search(row.code)))


def is_argument(text: str) -> bool:
    """Whether statements stand among sentences or trails, and no rule of a proof is cited."""
    rows = list(_rows(text, ""))
    words = (read_reason(_SET_OR_CALL.sub("", row.code), frozenset(), frozenset()) for row in rows)
    has_prose = any(len(own.others) > 3 for own in words) or re.search("->|<-|[→←]", text)
    return bool(has_prose) and not any(map(_cites_a_rule, rows))


def split_kinds(
    text: str, needs_rules: bool = False, may_be_working: bool = False
) -> tuple[str, str]:
    """The proof in a file, and the working beside it. Each keeps its line numbers, or is empty.

    If they `may_be_working`, statements beside equations are a proof only if they cite its rules.
    With `needs_rules`, that holds for any.
    """
    lines = re.split(r"\r\n|\r|\n", text)
    every = list(_rows(text, ""))
    if not any(_START.search(row.code) for row in every):
        has_equation = any(re.search(r"[=≈∝]|\\approx|\\propto", row.code) for row in every)
        return ("", text) if has_equation or may_be_working else (text, "")
    parts = list(_parts(every))
    working = {row.place.line for kind, rows in parts if kind == "equations" for row in rows}
    others = [rows[0] for kind, rows in parts if kind == "proof"]
    steps = [row for row in others if _START.search(row.code)]
    working |= {row.place.line for row in others if _NUMERIC.search(row.code)}
    working |= {row.place.line for row in others if working and _RANGING.match(row.code)}
    if not steps or (
        may_be_working and (working or needs_rules) and not any(map(_cites_a_rule, steps))
    ):
        return "", text
    shared = {row.place.line for row in steps}
    numbered = list(enumerate(lines, 1))
    proof = (line if number not in working - shared else "" for number, line in numbered)
    rest = (line if number in working else "" for number, line in numbered)
    return "\n".join(proof), "\n".join(rest) if working else ""


def _is_preamble(row: _Row) -> bool:
    """Whether a sentence above a numbered proof quotes statements, and declares none."""
    if row.label or (found := _START.search(row.code)) is None:
        return False
    start = _bar_span(row, row.place.start, found.start())[0] if found[0] == "⊥" else found.start()
    lead = read_reason(row.code[row.place.start : start], frozenset(), frozenset())
    if not lead.rules & {PREMISE, MARKOV, GOAL}:
        return bool(lead.others)
    try:
        _find_statements(_Row(row.place, row.code, ""))
    except ParseError:
        return bool(lead.others or GOAL in lead.rules) and " from " in row.code
    return False


def read_proof(text: str, source: str, reader: StatementReader) -> ProofFile:
    proof, rows, every = ProofFile(), [], list(_rows(text, source))
    numbered = (row for row in every if row.label.isdecimal() and _START.search(row.code))
    first = next((row.place.line for row in numbered), 0)
    for kind, part in _parts(every):
        if kind == "identity":
            label, identity = read_identity([row.place for row in part], reader)
            proof.identities[label] = identity
        elif kind == "equations":
            raise ParseError("this is an equation, not an independence.", part[0].place)
        elif part[0].place.line < first and _is_preamble(part[0]):
            proof.skipped.append(part[0].place.line)
        else:
            row: _Row | None = part[0]
            while row is not None:
                rows.append(row)
                if len(rows) > limits.PROOF_LINES:
                    raise TooLarge(f"a proof may have {limits.PROOF_LINES:,} lines at most.")
                row = _find_statements(row)
    for row in rows:
        row.sets = [reader.read(at(row.place, start, end)) for start, end in row.spans]
    _sort_rows(rows, frozenset(reader.names), proof)
    if not proof.steps:
        raise ParseError(f"{source} has no line of a proof. Write each statement as {USAGE}.")
    return proof


def _sort_rows(rows: list[_Row], variables: frozenset[str], proof: ProofFile) -> None:
    labels = frozenset(row.label for row in rows)
    heading: frozenset[str] = frozenset()
    for row in rows:
        before, after = (read_reason(words, labels, variables) for words in (row.before, row.after))
        if not row.spans:
            is_about_variables = not variables.isdisjoint(re.findall(r"\w+", row.before))
            if proof.steps and row.label and (is_about_variables or before.rules):
                raise ParseError(f"this line has no statement. Write it as {USAGE}.", row.place)
            heading = before.rules & {PREMISE, GOAL} if len(row.code.split()) < 4 else frozenset()
            if proof.steps and is_about_variables:
                proof.skipped.append(row.place.line)
            continue
        _check_edges(row, variables)
        rules = before.rules | after.rules
        references = tuple(dict.fromkeys(before.references + after.references))
        heading = frozenset() if rules or references else heading
        is_goal = GOAL in before.rules | heading and rules <= {GOAL}
        is_declared = PREMISE in heading or (before.rules == rules == {PREMISE} and not row.label)
        # Words before a statement are mostly prose, unless they are all the reason that there is.
        is_reason = re.search(r"(?i)\bby\b", row.before)
        others = after.others + (before.others if is_reason else ())
        reason = Reason(
            (rules | heading) - {GOAL}, references, others, f"{before.text} {after.text}"
        )
        steps = [
            TypedStep(at(row.place, *span), "", sets, reason, is_declared)
            for span, sets in zip(row.spans, row.sets, strict=True)
        ]
        if is_goal:
            *assumed, goal = steps
            proof.goals.append(goal)
            given = Reason(frozenset({PREMISE}))
            proof.steps += (replace(step, reason=given, is_declared=True) for step in assumed)
            heading = frozenset()
            continue
        gaps = (row.code[one[1] : two[0]] for one, two in pairwise(row.spans))
        is_list = reason.rules <= {PREMISE, MARKOV} and all(
            re.fullmatch(r"(?:[\s,;&∧()]|and)+", gap) for gap in gaps
        )
        proof.steps += (s if is_list else replace(s, reason=Reason()) for s in steps[:-1])
        proof.steps.append(replace(steps[-1], label=row.label))
