"""The format of the UAI competitions, which names variables and states by their positions.

The variable stands last in its scope and runs fastest. Tables follow the order of the scopes.
"""

import re
from functools import partial

from symbn import limits
from symbn.errors import ModelError, ParseError, TooLarge
from symbn.formats.builder import Builder, Family, check_count
from symbn.formats.scanner import Scanner, items, pattern
from symbn.model.network import Network

_COMMENTS = re.compile(r"#[^\n]*")
_KIND = pattern(r"(bayes|markov)\b")
_NAMED_SCOPE = re.compile(r"^(?:[0-9]+ ){4,}  # \S", re.MULTILINE)


class _Reader:
    """Its builder counts positions in words."""

    def __init__(self, text: str, source: str) -> None:
        self._scanner = scanner = Scanner(text, source, _COMMENTS)
        kind = scanner.expect(_KIND, "'BAYES'")
        if kind[1].upper() == "MARKOV":
            raise ModelError(
                "this is a Markov network (MARKOV), which symbn cannot represent.",
                scanner.place(kind.start()),
            )
        self._words = items(scanner.text[kind.end() :])
        self._next = 0
        self._builder = Builder(source, lambda word: scanner.place(scanner.item(kind.end(), word)))
        self._is_from_agrum = bool(_NAMED_SCOPE.search(text))

    def _take(self, count: int, what: str) -> list[str]:
        if self._next + count > len(self._words):
            self._scanner.position = len(self._scanner.text)
            raise self._scanner.unexpected(what)
        self._next += count
        return self._words[self._next - count : self._next]

    def _count(self, what: str) -> int:
        (word,) = self._take(1, what)
        if word.isdecimal() and len(word) < 9 and int(word) <= limits.MODEL_CELLS:
            return int(word)
        with self._builder.at(self._next - 1):
            if word.isdecimal():
                raise TooLarge(f"{what} is past the limit of {limits.MODEL_CELLS:,}.")
            raise ParseError(f"expected {what} here, a whole number.")

    def network(self) -> Network:
        builder = self._builder
        room = len(self._words)
        for name in map(str, range(self._count("the number of variables"))):
            size = self._count(f"the number of states of variable {name}")
            room -= size
            if room < 0:
                with builder.at(self._next - 1):
                    raise ParseError("the file is too short for so many states. Is it cut off?")
            builder.declare(name, map(str, range(size)), self._next - 1)
        families: dict[str, Family] = {}
        for _ in range(self._count("the number of tables")):
            with builder.at(self._next):
                family = self._scope()
                if families.setdefault(family.variable.name, family) is not family:
                    raise ModelError(
                        f"variable {family.variable.name} stands last in two scopes, so it has two "
                        "tables. A dialect that puts the child first in a scope is not read."
                    )
        for name, family in families.items():
            if self._is_from_agrum:
                builder.doubt_order(family)
            with builder.at(self._next):
                count = self._count(f"the size of the table of variable {name}")
                check_count(family, count, family.rows * family.variable.size)
                locate = partial(int.__add__, self._next)
                builder.table(family, self._take(count, f"the table of variable {name}"), locate)
        if self._next < len(self._words):
            with builder.at(self._next):
                raise ParseError("expected the end of the file here, after the last table.")
        return builder.network()

    def _scope(self) -> Family:
        size = self._count("the size of a scope")
        scope = [str(self._count("a variable of the scope")) for _ in range(size)]
        if not scope:
            raise ModelError("a scope is empty. It must end with the variable of its table.")
        return self._builder.family(scope[-1], scope[:-1])


def read(text: str, source: str) -> Network:
    return _Reader(text, source).network()
