"""Microsoft's DSC format, as MSBN, bnlearn and GeNIe write it.

A row is keyed by the positions of its parents' states, counted from 0.
"""

from symbn.errors import ModelError
from symbn.formats.builder import Builder, Family, check_count, unsupported
from symbn.formats.scanner import (
    C_COMMENTS,
    STRING,
    Match,
    Scanner,
    items,
    names,
    pattern,
    unquoted,
)
from symbn.model.network import Network

_NAME = rf'(?:{STRING}|[^\s{{}}()=:;|,"]++)'
_FLAT = rf'(?:{STRING}|[^{{}}"]++)*+'
_NETWORK = pattern(rf"(?:\w+\s+)?network\b[ \t]*+{_NAME}?(?:\s*\{{{_FLAT}\}})?")
_PROPERTIES = pattern(rf"properties\s*\{{(?:{_FLAT}\{{{_FLAT}\}})*+{_FLAT}\}}")
_NODE = pattern(rf"node\s+({_NAME})\s*\{{")
_IS = r"\s*+(?:[:=]|is\b)?\s*+"
_TYPE = pattern(
    rf"type{_IS}discrete\s*\[\s*([0-9]{{1,18}})\s*\]{_IS}"
    rf'(?:choice\s+of\s*)?[{{\[]((?:{STRING}|[^{{}}\]"])*+)[}}\]]\s*;?'
)
_OTHER_TYPE = pattern(rf"type{_IS}(continuous|decision|utility)")
_ATTRIBUTE = pattern(rf'(?!type\b)\w++(?:{STRING}|\{{{_FLAT}\}}|[^;"{{}}]++)*+;\s*')
_PROBABILITY = pattern(rf"probability\s*\(\s*+({_NAME})\s*(?:\|([^(){{}}]*+))?\)\s*([{{;])")
_FUNCTION = pattern(rf"function{_IS}(\w+)")
_ROW = pattern(r"(?:(?:\(([^;{}()]*+)\)|(default))\s*+[:=]?)?([^;{}():=]*+);\s*")
_CLOSE = pattern(r"\}\s*;?")


def _row_number(family: Family, key: str) -> int:
    positions = items(key)
    if len(positions) != len(family.parents):
        raise ModelError(
            f"a row of {family.variable} is keyed by {len(family.parents)} numbers, one for each "
            f"parent, not by {len(positions)}."
        )
    number = 0
    for parent, text in zip(family.parents, positions, strict=True):
        if not (text.isdecimal() and len(text) < 10 and int(text) < parent.size):
            raise ModelError(
                f"the states of {parent} are numbered 0 to {parent.size - 1}, not '{text[:40]}'."
            )
        number = number * parent.size + int(text)
    return number


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._scanner = Scanner(text, source, C_COMMENTS if "/" in text else None)
        self._builder = Builder(source, self._scanner.place)

    def network(self) -> Network:
        scanner = self._scanner
        scanner.expect(_NETWORK, "'belief network \"NAME\"'")
        blocks = []
        while not scanner.at_end():
            if header := scanner.accept(_NODE):
                with self._builder.at(header.start()):
                    self._node(unquoted(header[1]), header.start(1))
            elif not scanner.accept(_PROPERTIES):
                header = scanner.expect(_PROBABILITY, "'node NAME {' or 'probability (…) {'")
                blocks.append((header, self._rows(header) if header[3] == "{" else []))
        for header, rows in blocks:
            with self._builder.at(header.start()):
                self._table(self._builder.family(unquoted(header[1]), names(header[2] or "")), rows)
        return self._builder.network()

    def _node(self, name: str, position: int) -> None:
        scanner = self._scanner
        scanner.accept_all(_ATTRIBUTE)
        if other := scanner.accept(_OTHER_TYPE):
            raise unsupported(name, other[1].lower())
        declared = scanner.expect(_TYPE, f"'type: discrete[n] = {{ … }};' for {name}")
        scanner.accept_all(_ATTRIBUTE)
        scanner.expect(_CLOSE, "'}'")
        states = names(declared[2])
        if len(states) != int(declared[1]):
            raise ModelError(
                f"{name} is said to have {declared[1]} states, but {len(states)} are listed.",
                scanner.place(*declared.span()),
            )
        self._builder.declare(name, states, position)

    def _rows(self, header: Match) -> list[Match]:
        if function := self._scanner.accept(_FUNCTION):
            with self._builder.at(function.start()):
                raise unsupported(header[1], f"causally independent ('function: {function[1]}')")
        rows = self._scanner.accept_all(_ROW)
        self._scanner.expect(_CLOSE, "a row that ends in ';', or '}'")
        return rows

    def _table(self, family: Family, rows: list[Match]) -> None:
        if not rows:
            self._builder.without_numbers(family)
            return
        size = family.variable.size
        numbers, entries = [], []
        for row in rows:
            with self._builder.at(row.start()):
                numbers.append(None if row[2] else _row_number(family, row[1] or ""))
                check_count(family, len(own := items(row[3])), size)
            entries += own
        self._builder.labelled(
            family,
            numbers,
            entries,
            lambda n: self._scanner.item(rows[n // size].start(3), n % size),
        )


def read(text: str, source: str) -> Network:
    return _Reader(text, source).network()
