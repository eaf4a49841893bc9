"""A table in groups that its first column names: `A: 1/4, 3/4; B: …` or `{B, C}: 14, 28, …`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple, TypeAlias

from symbn.asking.reading.words import assignment, split, unbracketed
from symbn.errors import ParseError, SymbnError
from symbn.language.lines import outermost
from symbn.language.prose.names import ShortNames
from symbn.language.sentences import Sentences
from symbn.model.variable import Variable

States: TypeAlias = tuple[str, ...]

_POTENTIAL = re.compile(r"(?:β|beta|ψ|psi|φ|phi)(?:\*|_?[0-9]+(?=\())?_?(?=[({A-Z])")
_CHANCE = re.compile(r"(?:P|p|Pr) ?\((?P<name>[^|()]+?)(?: ?= ?\*)? ?(?P<given>\|.+)?\)")


class Group(NamedTuple):
    """A part of a table, as its heading lays it out."""

    name: str
    """Its entry in the first column."""
    variables: Sequence[Variable]
    rows: dict[States, States]
    """For the states of its variables, the row of the whole table."""
    claims: Sequence[str] = ()
    """What the heading says that each value is, if it says more than the name."""


def _reordered(written: Sequence[Variable], order: Sequence[Variable]) -> dict[States, States]:
    """The rows of a table over the `written` variables, each with its states in the other order."""
    places = [written.index(variable) for variable in order]
    rows = product(*(variable.states for variable in written))
    return {row: tuple(row[place] for place in places) for row in rows}


class GroupReader:
    """The first column holds variables, cliques, or the states of a variable of the model."""

    def __init__(
        self, columns: Sequence[Variable], rows: Sequence[States], sentences: Sentences
    ) -> None:
        self._columns, self._rows, self._sentences = columns, rows, sentences

    def cuts(self, text: str) -> Iterator[list[tuple[Group, str]]]:
        """The ways to cut a text into groups, each with the text of its values."""
        for separator in r"[\n;]", r"[\n;]|,(?![0-9])":
            found: list[tuple[Group, list[str]]] = []
            for item in split(separator, unbracketed(text)):
                if headed := self._headed(item):
                    found.append((headed[0], [headed[1]]))
                elif found:
                    found[-1][1].append(item)
                else:
                    break
            if found:
                yield [(group, "; ".join(filter(None, items))) for group, items in found]

    def _headed(self, item: str) -> tuple[Group, str] | None:
        cut = next(outermost(":", item), None) or next(outermost("[=≈]", item), None)
        group = cut and self._group(item[: cut.start()].strip())
        return (group, item[cut.end() :].strip()) if cut and group else None

    def _group(self, heading: str) -> Group | None:
        first, *rest = self._columns
        try:
            if self._find(first.name) != first:
                return self._of_names(heading)
            if whole := self._of_all(heading):
                return whole
            named = assignment(heading, [first], self._sentences)
        except SymbnError:
            return None
        if list(named) != [first]:
            return None
        rows = {row[1:]: row for row in self._rows if row[0] == named[first]}
        return Group(named[first], rest, rows)

    def _find(self, name: str) -> Variable | None:
        found = self._sentences.scope.find(name.strip('"'), states=False)
        return found if isinstance(found, Variable) else None

    def _variables(self, text: str) -> list[Variable]:
        scope, found = self._sentences.scope, []
        for name in split("[, ]", unbracketed(text)):
            if variable := self._find(name):
                found.append(variable)
            elif isinstance(scope, ShortNames) and (initials := scope.initials(name)):
                found += initials
            else:
                raise ParseError(f"no variable is called '{name[:40]}'.")
        return found

    def _members(self, heading: str) -> list[Variable]:
        """Those of a clique, which may stand after the letter of its table, as in `β(B, C)`."""
        letter = None if self._find(heading) else _POTENTIAL.match(heading)
        return self._variables(heading[letter.end() if letter else 0 :])

    def _of_all(self, heading: str) -> Group | None:
        """The whole table, if the heading lists its variables."""
        with suppress(SymbnError):
            written = self._members(heading)
            if Counter(written) == Counter(self._columns):
                return Group("", written, _reordered(written, self._columns))
        return None

    def _of_names(self, heading: str) -> Group | None:
        """The rows of a clique are in the order in which its variables are written."""
        names = self._columns[0].states
        chance = _CHANCE.fullmatch(heading)
        written = self._variables(chance["name"]) if chance else self._members(heading)
        if len(written) == 1 and written[0].name in names:
            (variable,) = written
            rows: dict[States, States] = {(own,): (variable.name, own) for own in variable.states}
            given = chance and chance["given"]
            claims = [f'P({variable}="{state}" {given})' for state in variable.states if given]
            return Group(variable.name, written, rows, claims)
        for name in (own for own in names if own.startswith("{") and not chance):
            if Counter(order := self._variables(name)) == Counter(written):
                reordered = _reordered(written, order).items()
                return Group(name, written, {row: (name, ", ".join(own)) for row, own in reordered})
        return None
