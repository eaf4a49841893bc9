"""Answers in words: true or false, sets of names, and assignments."""

import re
from collections.abc import Sequence

from symbn.errors import ParseError
from symbn.language.counterfactuals import Counterfactuals
from symbn.language.lines import outermost
from symbn.language.prose.names import ShortNames
from symbn.language.questions import whole
from symbn.language.scope import Scope
from symbn.language.sentences import Sentences
from symbn.language.syntax import parse_tokens
from symbn.language.tokens import tokenize
from symbn.model.events import Is, conjuncts
from symbn.model.names import variable_text
from symbn.model.variable import Variable

_TRUTHS = {
    **dict.fromkeys("true t yes y 1 ✓ ✔ holds wahr ja vrai oui verdadero sí".split(), True),  # noqa: SIM905
    **dict.fromkeys("false f no n 0 ✗ ✘ falsch nein faux non falso".split(), False),  # noqa: SIM905
    "not true": False,
    "false in general": False,
    "it is true": True,
    "it is false": False,
    "it holds": True,
    "does not hold": False,
    "it does not hold": False,
}
_INDEPENDENCE = re.compile(
    r"(?:(?:they are|they're|it is) )?(?P<not>not |cannot be )?(?:"
    r"(?:(?:guaranteed|necessarily) (?:to be )?)?(?:conditionally )?"
    r"(?:(?P<apart>independent|(?:d[- ]?)?separated)|dependent|(?:d[- ]?)?connected)"
    r"|(?P<sure>guaranteed(?: by the graph)?|necessarily))"
)
_EMPTY_SET = re.compile(r"\{ ?\}|\[ ?\]|\( ?\)|[∅Øø]|(?:the )?empty(?: set)?", re.IGNORECASE)
_NOTHING = re.compile(
    r"(?:there is )?(?:none|nothing|no (?:valid )?(?:solution|separator)s?)(?: exists?)?",
    re.IGNORECASE,
)
_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">", "⟨": "⟩"}


def is_empty_set(text: str) -> bool:
    return bool(_EMPTY_SET.fullmatch(text))


def is_nothing(text: str) -> bool:
    return is_empty_set(text) or bool(_NOTHING.fullmatch(text))


def is_empty_list(text: str) -> bool:
    """Where names are asked for, a dash alone says that there are none."""
    return is_nothing(text) or text in ("-", "--")


def without_count(text: str, nouns: str) -> tuple[str, int | None]:
    """The list in `3 paths: …` or `… (3 paths)`, and the number. `nouns` is a pattern."""
    count = rf"(?P<count>[0-9]{{1,6}}|{'|'.join(_COUNTS)}) (?:(?:{nouns})(?: in (?:all|total))?"
    forms = (
        rf"(?:there (?:is|are) )?(?:only |just )?{count})(?: ?[:,\n]|\.\s)\s*(?P<list>.+)",
        rf"(?P<list>.+)\s\({count}|in (?:all|total))\)",
    )
    for form in forms:
        if match := re.fullmatch(form, text, re.IGNORECASE | re.DOTALL):
            said = match["count"].lower()
            return match["list"], _COUNTS.index(said) + 1 if said in _COUNTS else int(said)
    return text, None


def is_none_of(text: str, nouns: str) -> bool:
    """Whether it says `no paths` or `there are none`. `nouns` is a pattern."""
    lead, some = r"(?:there (?:is|are) |it has )?", rf"no (?:such )?(?:{nouns})"
    return bool(re.fullmatch(rf"(?i){lead}(?:none|{some})(?: exists?| fits?)?", text))


def says_it_is(text: str, noun: str) -> str:
    """`text` with `yes` for `it is a polytree`, and `no` for `not a polytree`."""
    lead = r"(?i)\b(?:(?:it is|it's|this is|the graph is) )?"
    text = re.sub(rf"{lead}(?:not (?:an? )?|no ){re.escape(noun)}\b", "no", text)
    return re.sub(rf"{lead}(?:an? )?{re.escape(noun)}\b", "yes", text)


def split(separator: str, text: str) -> list[str]:
    """The pieces that are not empty. A separator in brackets or quotes does not count."""
    # Masking turns a line break into a space, so another sign stands in for it.
    text = text.replace("\n", "¶")
    cuts = (m.span() for m in outermost(separator.replace(r"\n", "¶"), text))
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    pieces = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in (piece.replace("¶", " ").strip() for piece in pieces) if piece]


def unbracketed(text: str) -> str:
    """Without one pair of brackets around the whole."""
    text = text.strip()
    if _PAIRS.get(text[:1]) != text[-1:]:
        return text
    depth = 0
    for char in text[:-1]:
        depth += (char == text[0]) - (char == text[-1])
        if depth == 0:
            return text
    return text[1:-1].strip()


def truth(text: str, is_independence: bool) -> bool:
    """`yes`, `F`, and for an independence also `d-separated`, `dependent` or `not guaranteed`."""
    said = set()
    for clause in filter(None, map(str.strip, re.split(r"[,;:!()\n]|\. | - ", text.lower()))):
        words = _INDEPENDENCE.fullmatch(clause) if is_independence else None
        holds = words and bool(words["apart"] or words["sure"]) != bool(words["not"])
        said.add(_TRUTHS.get(clause) if words is None else holds)
    if said not in ({True}, {False}):
        raise ParseError("the answer to this question is true or false.")
    return bool(said.pop())


def _state(variable: Variable, word: str) -> str | None:
    word = word.strip("\"' ")
    if word[:1] == "+" and word not in variable.states and f"-{word[1:]}" in variable.states:
        word = word[1:] or word
    meant = _TRUTHS.get(word.lower()) if variable.true_state else None
    return variable.find_state(word) or (None if meant is None else variable.truth(meant))


def _paired(text: str, sentences: Sentences) -> str:
    """`A=1, B=0` for `(A, B)=(1, 0)`. Any other text stays as it is."""
    left, _, right = text.partition("=")
    names, states = split(",", unbracketed(left)), split(",", unbracketed(right))
    if "=" in right or not 1 < len(names) == len(states):
        return text
    found = (sentences.scope.find(name.strip('"'), states=False) for name in names)
    pairs = list(zip(found, states, strict=True))
    if not all(isinstance(own, Variable) and _state(own, state) for own, state in pairs):
        return text
    return ", ".join(map("=".join, zip(names, states, strict=True)))


def assignment(text: str, order: Sequence[Variable], sentences: Sentences) -> dict[Variable, str]:
    """`A, ~B, X=low`, `{A: true, …}`, `+a -b`, or just the states of the variables in `order`.

    Those of a path may have arrows between them.
    """
    text = _paired(re.sub(r" ?[:=] ?", "=", unbracketed(text)), sentences)
    items = split(r"[\n,;∧&→]|-+>|\b(?i:and|then)\b", text)
    if len(items) == 1 and sentences.scope.find(items[0]) is None:
        items = split(r"(?<![~¬!])(?<!\b(?i:not)) ", items[0])
    is_run = len(text) == len(order) and text.isdigit() and all(map(_state, order, text))
    if (is_run or re.fullmatch(r"[TF]{2,}", text)) and sentences.scope.find(text) is None:
        items = list(text)
    in_order = [_state(v, item) for v, item in zip(order, items, strict=False)]
    is_named = any(isinstance(Scope.find(sentences.scope, item), Variable) for item in items)
    is_exact = all(item in v.states for v, item in zip(order, items, strict=False))
    if len(items) == len(order) and all(in_order) and (is_exact or not is_named):
        if (
            items[1:]
            and not is_exact
            and {sentences.scope.find(own) for own in items} == set(order)
        ):
            raise ParseError("these letters may be states or variables. Write the names out.")
        return {v: state for v, state in zip(order, in_order, strict=True) if state}
    named: dict[Variable, str] = {}
    for part in (part for item in items for part in _settings(item, sentences)):
        if named.setdefault(part.variable, part.state) != part.state:
            raise ParseError(f"the answer gives {part.variable} two states.")
    return named


def _settings(item: str, sentences: Sentences) -> list[Is]:
    *shared, last = split("=", item) or [item]
    if shared[1:] and all(isinstance(sentences.scope.find(own), Variable) for own in shared):
        return [part for own in shared for part in _settings(f"{own}={last}", sentences)]
    name, _, word = item.partition("=")
    variable = sentences.scope.find(name.strip("\"'"), states=False)
    if word and isinstance(variable, Variable) and (state := _state(variable, word)):
        return [Is(variable, state)]
    line, scope = whole(re.sub("(?i)^no ", "not ", item)), sentences.scope
    tokens = tokenize(line, lambda _: False)
    if scope.model is not None:
        tokens = Counterfactuals(scope.model, Sentences(scope), line, lambda _: False).joined(
            tokens
        )
    node = parse_tokens(tokens, line).only()
    parts = conjuncts(sentences.event(node)) if node else []
    if not parts or not all(isinstance(part, Is) for part in parts):
        raise ParseError("an assignment gives each variable one state, as in A, ~B, X=low.")
    return [part for part in parts if isinstance(part, Is)]


def as_list(text: str, is_set: bool, sentences: Sentences) -> str:
    """Names, statements or arrows, in the form that the grammar takes."""
    if is_empty_list(text):
        return "none"
    if not is_set:
        lines = split(r"[\n;]|(?<=[})]),? (?i:and) (?=[{(I])", text)
        return "; ".join(_names(line.strip(" ,"), sentences) for line in lines)
    items = split(r"[\n,;&∧]|\b(?i:and)\b", unbracketed(text))
    return ", ".join(_names(item, sentences) for item in items)


def _names(text: str, sentences: Sentences) -> str:
    """One name, or several with only spaces between them. All else stays as it is."""
    scope = sentences.scope
    if isinstance(scope, ShortNames) and (initials := scope.initials(text)):
        return ", ".join(map(str, initials))
    for names in [text], split(" ", text):
        # A dash is a short name of a state too, but between names it is an edge.
        if "-" not in names[1:] and all(scope.find(name.strip('"')) for name in names):
            return ", ".join(variable_text(name.strip('"')) for name in names)
    return text


def regrouped(text: str) -> list[str]:
    """`A, B -> C` read as `{A, B} -> C`, and `A -> B, C` as `A -> {B, C}`."""
    name = r'(?:[\w.]++|"[^"]*+")'
    several = rf"({name}(?: ?, ?{name})+)"
    readings = (
        re.sub(rf"(^|[,;] ?){several}(?= ?(?:->|→))", r"\1{\2}", text),
        re.sub(rf"((?:->|→) ?){several}(?= ?(?:[,;]|$))", r"\1{\2}", text),
    )
    return [reading for reading in readings if reading != text]
