"""Independence statements that stand by themselves, with or without a model to name variables."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

from symbn.errors import ParseError, Place, located
from symbn.language.scope import Scope, expanded
from symbn.language.syntax import Node, parse
from symbn.language.tokens import QUOTED

Sets: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""Left, right and given. They may yet be empty or overlap."""

USAGE = "X _|_ Y, W | Z, or as I(X, Z, {Y, W}) with the condition in the middle"
_CALLS = ("i", "dsep", "ind", "indep", "independent")

_LATEX = {
    r"\\not\s*\\(?:perp|bot|indep)": "¬⊥",
    r"\\(?:perp|bot)(?:(?:\\!|\s)*\\(?:perp|bot))?|\\(?:indep|ci|upmodels)\b|[╨⟘∐]": "⊥",
    r"(?:_\|\|?_|⊥⊥?|[⫫⟂])\u0338": "¬⊥",
    r"_\|\|?_|⊥⊥|[⫫⟂]": "⊥",
    r"\\(?:mid|vert)\b": "|",
    r"\\(?:emptyset|varnothing)\b|(?<!\w)[Øø](?!\w)": "∅",
    r"\\cup\b": "∪",
    r"\\(?:implies|[Rr]ightarrow|to|therefore)\b": "⇒",
    r"\\\{": "{",
    r"\\\}": "}",
    r"(?<!\w)I_?\{?(?:Pr|P|G|ℙ)\}?(?=\()": "I",
    r"[$`]|\\[,;!()\[\]]|\\(?:left|right|quad|qquad|item)\b|\\\\": "",
}
_SPELLING = re.compile(
    "|".join([rf"((?<![\w\\])(?x:{QUOTED}))", *(f"({pattern})" for pattern in _LATEX)])
)


def plainly(place: Place) -> Place:
    """The line with one spelling for each sign, LaTeX's included. Nothing changes its column."""
    signs = list(_LATEX.values())

    def plain(match: re.Match[str]) -> str:
        group = match.lastindex or 1
        return match[0] if group == 1 else signs[group - 2].center(len(match[0]))

    return replace(place, text=_SPELLING.sub(plain, place.text))


def _shared_letters(name: str, names: Collection[str]) -> list[str]:
    """In I(X, Z, YW) and I(X, ZY, W), only what the two have in common shows that Y is a name."""
    runs = [run for run in names if re.fullmatch("[A-Z]{2,4}", run) and set(run) & set(names)]
    known = {*names, *(letter for run in runs if run != name for letter in run)}
    return list(name) if name in runs and len(set(name) & known) == len(name) else []


def _pieces(name: str, known: Collection[str]) -> list[str]:
    """Two or more known names that run together into this one, if there are any."""
    ways: dict[int, list[str]] = {0: []}
    for end in range(1, len(name) + 1 if len(name) <= 40 else 0):
        for start in list(ways):
            if name[start:end] in known and end - start < len(name):
                ways.setdefault(end, [*ways[start], name[start:end]])
    return ways.get(len(name), [])


class StatementReader:
    """Without a `scope` every name is a variable, and letter case counts."""

    def __init__(self, scope: Scope | None = None, known: Iterable[str] = ()) -> None:
        self._scope = scope
        self.names = dict.fromkeys(known)
        """All that were met, in order."""
        self.stated: dict[str, None] = {}
        """Those of them that stood in a statement."""
        self._new: dict[str, Place] = {}

    def read(self, place: Place) -> Sets:
        plain = plainly(place)
        with located(place):
            if re.search(r"¬\s*⊥", plain.text[place.start : place.end]):
                raise ParseError("only independences can be assumed or proved, not dependences.")
            try:
                sets = self._sets(parse(plain, lambda word: word.lower() in _CALLS))
                left, right, given = (tuple(self._names(nodes)) for nodes in sets)
            except ParseError as error:
                error.place = error.place and replace(error.place, text=place.text)
                raise
        return left, right, given

    def _sets(self, node: Node) -> list[tuple[Node, ...]]:
        sections = [section.children for section in node.children]
        signs, inner = "".join(node.signs), node.only()
        if signs in ("⊥", "⊥|") or (node.kind == "call" and signs in (";", ";|")):
            return [*sections, ()][:3]
        if node.kind == "call" and not signs and len(sections[0]) == 3:
            left, given, right = sections[0]
            return [(left,), (right,), (given,)]
        if inner is not None and inner.kind in ("call", "brackets"):
            return self._sets(inner)
        if node.signs.count("⊥") > 1:
            raise ParseError("one statement has one ⊥. Write each statement by itself.")
        if node.kind == "call" and not signs:
            raise ParseError(
                f"{node.text} takes three sets, with the condition in the middle: "
                f"{node.text}(X, {{Z, W}}, Y), or {node.text}(X, {{}}, Y) for no condition."
            )
        raise ParseError(f"expected an independence. Write it as {USAGE}.")

    def _names(self, nodes: Iterable[Node]) -> Iterator[str]:
        found: dict[str, None] = {}
        for node in nodes:
            is_set = node.kind == "brackets" and not node.signs
            if is_set or node.kind == "or" or set(node.signs) == {"+"}:
                members = node.children[0].children if is_set else node.children
                found |= dict.fromkeys(self._names(members))
            elif (node.kind, node.text) != ("name", "∅"):
                with located(node.place):
                    found |= dict.fromkeys(self._variables(node))
        yield from found

    def _variables(self, node: Node) -> Iterator[str]:
        if node.kind in ("relation", "prefix"):
            raise ParseError(
                "a proof speaks of whole variables, so write the name alone. To test an "
                "independence of events, or in one context, use 'symbn ask'."
            )
        if not node.is_name and node.kind != "number":
            raise ParseError(
                "expected the name of a variable. Put commas between names, and quotes around a "
                "name with odd characters."
            )
        for name in expanded(node.text):
            if self._scope is not None:
                if self._scope.find(name, states=False) is None:
                    self._refuse_run_together(name, node.place)
                name = self._scope.variable(name).name
            elif name not in self.names and node.kind == "name":
                self._new[name] = node.place
            self.names[name] = self.stated[name] = None
            yield name

    def _refuse_run_together(self, name: str, place: Place) -> None:
        if pieces := _pieces(name, self.names) or _shared_letters(name, self.names):
            other = "" if self._scope else f', or "{name}" in quotes for one variable of that name'
            raise ParseError(
                f"{name} looks like the variables {' and '.join(pieces)} run together. "
                f"Write {', '.join(pieces)} for the set{other}.",
                place,
            )

    def check_names(self) -> None:
        """Refuses `AD` where `A` and `D` also occur."""
        for name, place in self._new.items():
            self._refuse_run_together(name, place)
