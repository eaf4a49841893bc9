"""Microsoft's DSC format, as MSBN, bnlearn and GeNIe write it.

A row is keyed by the positions of its parents' states, counted from 0.
"""

from functools import partial

from symbn.errors import ModelError
from symbn.formats.blocks import CLOSE, BlockReader
from symbn.formats.builder import Family, unsupported
from symbn.formats.scanner import C_COMMENTS, STRING, Match, items, names, pattern, unquoted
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
_ROW = pattern(r"(?:(?:\(([^;{}()]*+)\)|(default))\s*+[:=]?)?(?P<entries>[^;{}():=]*+);\s*")


def _row_number(family: Family, row: Match) -> int | None:
    """None for the default row."""
    if row[2]:
        return None
    positions = items(row[1] or "")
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


class _Reader(BlockReader):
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
                family = self._builder.family(unquoted(header[1]), names(header[2] or ""))
                self._add_rows(family, rows, partial(_row_number, family))
        return self._builder.network()

    def _node(self, name: str, position: int) -> None:
        scanner = self._scanner
        scanner.accept_all(_ATTRIBUTE)
        if other := scanner.accept(_OTHER_TYPE):
            raise unsupported(name, other[1].lower())
        declared = scanner.expect(_TYPE, f"'type: discrete[n] = {{ … }};' for {name}")
        scanner.accept_all(_ATTRIBUTE)
        scanner.expect(CLOSE, "'}'")
        self._declare_counted(name, names(declared[2]), declared, position)

    def _rows(self, header: Match) -> list[Match]:
        if function := self._scanner.accept(_FUNCTION):
            with self._builder.at(function.start()):
                raise unsupported(header[1], f"causally independent ('function: {function[1]}')")
        rows = self._scanner.accept_all(_ROW)
        self._scanner.expect(CLOSE, "a row that ends in ';', or '}'")
        return rows


def read(text: str, source: str) -> Network:
    return _Reader(text, source, C_COMMENTS if "/" in text else None).network()
