"""The Bayesian Interchange Format, as bnlearn, JavaBayes, pgmpy and aGrUM write it.

A row is labelled with its parents' states, and `default` stands for all rows not given. A `table`
lists the whole table with the variable's own state slowest and the last parent fastest.
"""

import re
from collections.abc import Iterator

from symbn.errors import ModelError, ParseError, SymbnError
from symbn.formats.builder import Builder, Family, check_count, unsupported
from symbn.formats.export import Export
from symbn.formats.scanner import Match, Scanner, check_names, pattern
from symbn.formats.spelling import PlainNames
from symbn.model.base import Model
from symbn.model.network import Network
from symbn.model.table import parent_states

_STRING = r'"[^"\n]*"'
# A property may hold an address without quotes, and its :// starts no comment.
_COMMENTS = pattern(rf"{_STRING}|(?<!:)//[^\n]*|/\*(?:.*?\*/|.*)")
_NETWORK = pattern(rf"network\b(?:{_STRING}|[^{{}}])*+\{{")
_VARIABLE = pattern(rf"variable\b\s*+({_STRING}|[^{{}};\n]++)\s*+\{{")
_TYPE = pattern(
    rf"type\s+discrete\s*\[\s*([0-9]{{1,18}})\s*\]\s*\{{((?:{_STRING}|[^{{}}])*+)\}}\s*;?"
)
_OTHER_TYPE = pattern(r"type\s+(continuous|decision|utility)")
# One that lacks its semicolon must not swallow the row or the block below it.
_NEXT_PART = r"\s*+(?:[(}]|(?:table|default)\s+[0-9.]|type\s+discrete)"
_PROPERTY = pattern(
    rf'property\b(?:\s*+"[^"]*+"\s*+|(?:{_STRING}|[^;\n]|\n(?!{_NEXT_PART})\s*+)*+);\s*'
)
_OBSERVED = pattern(r'property\s*"?observed\b')
_PROBABILITY = pattern(rf"probability\s*\(((?:{_STRING}|[^{{}}\"])*)\)\s*\{{")
_ROW = pattern(
    rf'(?:\(([^;{{}}")]*+|(?:{_STRING}|[^;{{}}"])*)\)|(table|default)\b)([^;{{}}()]*+);\s*'
)
_CLOSE = pattern(r"\}\s*;?")
_NAME = re.compile(r'"([^"\n]*)"|([^\s,|"]+)')
_NAME_WITH_SPACES = re.compile(r'"([^"\n]*)"|([^\s,|"](?:[^,|"]*[^\s,|"])?)')
_INTERVAL_OR_NAME = re.compile(r'"([^"\n]*)"|([(\[][^,()\[\]]*+,[^,()\[\]]*+[)\]]|[^\s,|"]+)')

_WORD = r"[A-Za-z_][A-Za-z0-9_.-]*"
_SPELLING = PlainNames(
    variable=_WORD,
    state=rf"{_WORD}|-?[0-9]+|[0-9]+(?![eE])[A-Za-z_][A-Za-z0-9_]*",
    keywords=(
        "network",
        "variable",
        "probability",
        "property",
        "type",
        "discrete",
        "default",
        "table",
    ),
)


def _split(text: str, name: re.Pattern[str]) -> list[str]:
    check_names(text)
    return [quoted or plain for quoted, plain in name.findall(text)]


def _names(text: str, count: int) -> list[str]:
    """Some tools leave `very low` and `(0, 5]` without quotes. The count tells how to split."""
    for name in _NAME, _INTERVAL_OR_NAME, _NAME_WITH_SPACES:
        if len(names := _split(text, name)) == count:
            break
    return names


def _row_number(family: Family, label: str) -> int:
    states = _names(label, len(family.parents))
    if len(states) != len(family.parents):
        raise ModelError(
            f"a row of {family.variable} is labelled with {len(family.parents)} states, one for "
            "each parent, and ends in ';'."
        )
    number = 0
    for parent, state in zip(family.parents, states, strict=True):
        number = number * parent.size + parent.index(parent.state(state))
    return number


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._scanner = Scanner(text, source, _COMMENTS if "//" in text or "/*" in text else None)
        self._builder = Builder(source, self._scanner.place)

    def network(self) -> Network:
        scanner = self._scanner
        blocks = []
        while not scanner.at_end():
            if scanner.accept(_NETWORK):
                scanner.accept_all(_PROPERTY)
                scanner.expect(_CLOSE, "'}'")
            elif header := scanner.accept(_VARIABLE):
                with self._builder.at(header.start()):
                    self._variable(header)
            else:
                header = scanner.expect(_PROBABILITY, "'variable NAME {' or 'probability (…) {'")
                blocks.append((header, self._rows()))
        for header, rows in blocks:
            with self._builder.at(header.start()):
                self._table(self._family(header[1]), rows)
        return self._builder.network()

    def _variable(self, header: Match) -> None:
        scanner = self._scanner
        name = header[1].strip().strip('"')
        properties = scanner.accept_all(_PROPERTY)
        if other := scanner.accept(_OTHER_TYPE):
            with self._builder.at(other.start(1)):
                raise unsupported(name, other[1].lower())
        declared = scanner.expect(_TYPE, f"'type discrete [ n ] {{ … }};' for {name}")
        properties += scanner.accept_all(_PROPERTY)
        scanner.expect(_CLOSE, "'}'")
        states = _names(declared[2], int(declared[1]))
        if len(states) != int(declared[1]):
            raise ModelError(
                f"{name} is said to have {declared[1]} states, but {len(states)} are listed.",
                scanner.place(*declared.span()),
            )
        self._builder.declare(name, states, header.start(1))
        if any(_OBSERVED.match(own[0]) for own in properties):
            self._builder.evidence(name)

    def _rows(self) -> list[Match]:
        rows = self._scanner.accept_all(_ROW)
        while self._scanner.accept_all(_PROPERTY):
            rows += self._scanner.accept_all(_ROW)
        self._scanner.expect(_CLOSE, "a row that ends in ';', or '}'")
        return rows

    def _family(self, text: str) -> Family:
        names = _split(text, _NAME_WITH_SPACES)
        if not all(name in self._builder for name in names):
            names = _split(text, _NAME)
        if not names:
            raise ParseError("expected a variable between the brackets.")
        return self._builder.family(names[0], names[1:])

    def _table(self, family: Family, rows: list[Match]) -> None:
        item, size = self._scanner.item, family.variable.size
        if not rows:
            self._builder.without_numbers(family)
        elif whole := next((row for row in rows if row[2] and row[2].lower() == "table"), None):
            with self._builder.at(whole.start()):
                if len(rows) > 1:
                    raise ModelError(f"{family.variable} has both a table and rows. Remove one.")
                entries = whole[3].replace(",", " ").split()
                self._builder.table(
                    family, entries, lambda n: item(whole.start(3), n), child_slowest=True
                )
        else:
            self._builder.labelled(
                family,
                *self._labelled(family, rows),
                lambda n: item(rows[n // size].start(3), n % size),
            )

    def _labelled(self, family: Family, rows: list[Match]) -> tuple[list[int | None], list[str]]:
        # Most files spell every label in one way, which is looked up whole.
        usual: dict[str | None, int | None] = {None: None}
        if len(rows) == family.rows:
            usual |= zip(
                map(", ".join, parent_states(family.parents)), range(len(rows)), strict=True
            )
        numbers = []
        entries: list[str] = []
        for row in rows:
            label, _, text = row.groups()
            own = text.replace(",", " ").split()
            try:
                numbers.append(usual[label] if label in usual else _row_number(family, label))
                check_count(family, len(own), family.variable.size)
            except SymbnError:
                with self._builder.at(row.start()):
                    raise
            entries += own
        return numbers, entries


def read(text: str, source: str) -> Network:
    return _Reader(text, source).network()


def _lines(export: Export) -> Iterator[str]:
    yield "network unknown {\n}"
    for variable in export.network.variables:
        yield f"variable {variable.name} {{"
        yield f"  type discrete [ {variable.size} ] {{ {', '.join(variable.states)} }};\n}}"
    for name, table in export.network.tables.items():
        given = f" | {', '.join(parent.name for parent in table.parents)}" if table.parents else ""
        yield f"probability ( {name}{given} ) {{"
        for states, row in zip(parent_states(table.parents), export.rows[name], strict=True):
            yield (
                f"  ({', '.join(states)}) {', '.join(row)};"
                if states
                else f"  table {', '.join(row)};"
            )
        yield "}"
    yield from (f"// {comment}" for comment in export.comments)


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "BIF", _SPELLING)
    return "\n".join(_lines(export)) + "\n", export.notes
