"""A table in groups that its first column names: `A: 1/4, 3/4; B: …` or `{B, C}: 14, 28, …`."""

import re
from collections.abc import Iterator, Sequence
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

    def _of_names(self, heading: str) -> Group | None:
        """The rows of a clique are in the order in which its variables are written."""
        names = self._columns[0].states
        chance = _CHANCE.fullmatch(heading)
        letter = None if self._find(heading) else _POTENTIAL.match(heading)
        written = self._variables(
            chance["name"] if chance else heading[letter.end() if letter else 0 :]
        )
        if len(written) == 1 and written[0].name in names and not letter:
            (variable,) = written
            rows: dict[States, States] = {
                (state,): (variable.name, state) for state in variable.states
            }
            given = chance and chance["given"]
            claims = [f'P({variable}="{state}" {given})' for state in variable.states if given]
            return Group(variable.name, written, rows, claims)
        for name in () if chance else names:
            own = self._variables(name)
            if set(own) == set(written) and len(own) == len(written):
                places = [written.index(variable) for variable in own]
                every = product(*(variable.states for variable in written))
                rows = {s: (name, ", ".join(s[place] for place in places)) for s in every}
                return Group(name, written, rows) if name.startswith("{") else None
        return None
