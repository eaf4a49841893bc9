"""Reads the Bayesian Interchange Format, as bnlearn, JavaBayes and aGrUM write it.

A row is labelled with its parents' states, and `default` stands for all rows not given. A `table`
lists the whole table with the variable's own state slowest and the last parent fastest.
"""

import math
import re
from collections.abc import Sequence

from symbn.errors import ModelError, ParseError, UnknownName, suggestion
from symbn.formats.decimals import TableBuilder
from symbn.formats.scanner import Scanner
from symbn.model.dag import Cycle
from symbn.model.network import Network
from symbn.model.rows import row_label
from symbn.model.table import Table, missing_row, parent_states
from symbn.model.variable import Variable


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_NETWORK = _pattern(r'network\b(?:"[^"\n]*"|[^{}])*+\{')
_VARIABLE = _pattern(r'variable\s*(?:"([^"\n]*)"|([^\s{}]+))\s*\{')
_TYPE = _pattern(r'type\s+discrete\s*\[\s*([0-9]{1,9})\s*\]\s*\{((?:"[^"\n]*"|[^{}])*+)\}\s*;?')
_PROPERTY = _pattern(r'property\b(?:"[^"\n]*"|[^;])*+;')
_PROBABILITY = _pattern(r'probability\s*\(((?:"[^"\n]*"|[^(){}])*+)\)\s*\{')
_ROW = _pattern(r'(?:\(((?:"[^"\n]*"|[^;{}"])*)\)|(table|default)\b)([^;{}()]*+);')
_CLOSE = _pattern(r"\}\s*;?")
_NAME = re.compile(r'"([^"\n]*)"|([^\s,|"]+)')
_NAME_BETWEEN_COMMAS = re.compile(r'"([^"\n]*)"|([^\s,"](?:[^,"]*[^\s,"])?)')


def _names(text: str, count: int | None = None) -> list[str]:
    """Split at commas and spaces or, if that gives other than `count` names, at commas alone."""
    names = [quoted or plain for quoted, plain in _NAME.findall(text)]
    if count is None or len(names) == count:
        return names
    return [quoted or plain for quoted, plain in _NAME_BETWEEN_COMMAS.findall(text)]


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._scanner = Scanner(text, source)
        self._builder = TableBuilder()
        self._variables: dict[str, Variable] = {}
        self._starts: dict[str, int] = {}
        self._tables: dict[str, Table] = {}

    def network(self) -> Network:
        scanner = self._scanner
        blocks = []
        while not scanner.at_end():
            if scanner.accept(_NETWORK):
                self._end_of_block()
            elif header := scanner.accept(_VARIABLE):
                with scanner.located(header):
                    self._variable(header)
            else:
                header = scanner.expect(_PROBABILITY, "'variable NAME {' or 'probability (…) {'")
                blocks.append((header, self._rows()))
        for header, rows in blocks:
            with scanner.located(header):
                self._probability(header, rows)
        for name in (name for name in self._variables if name not in self._tables):
            place = scanner.place(self._starts[name])
            raise ModelError(f"{name} has no 'probability' block. Add one.", place)
        if not self._variables:
            raise ModelError(f"{scanner.source} has no variables. Is it a BIF file?")
        try:
            tables = (self._tables[name] for name in self._variables)
            return Network(tables, notes=self._builder.notes(scanner.source))
        except Cycle as cycle:
            cycle.place = scanner.place(max(self._starts[name] for name in cycle.nodes))
            raise

    def _end_of_block(self) -> None:
        while self._scanner.accept(_PROPERTY):
            pass
        self._scanner.expect(_CLOSE, "'}'")

    def _variable(self, header: re.Match[str]) -> None:
        name = header[1] or header[2]
        while self._scanner.accept(_PROPERTY):
            pass
        declared = self._scanner.expect(_TYPE, f"'type discrete [ n ] {{ … }};' for {name}")
        self._end_of_block()
        states = _names(declared[2], int(declared[1]))
        if len(states) != int(declared[1]):
            raise ModelError(
                f"{name} is said to have {declared[1]} states, but {len(states)} are listed.",
                self._scanner.place(*declared.span()),
            )
        if name in self._variables:
            raise ModelError(f"{name} is declared twice. Remove one.")
        self._variables[name] = Variable(name, states)
        self._starts[name] = header.start()

    def _rows(self) -> list[re.Match[str]]:
        rows = []
        while True:
            if row := self._scanner.accept(_ROW):
                rows.append(row)
            elif not self._scanner.accept(_PROPERTY):
                self._scanner.expect(_CLOSE, "a row that ends in ';', or '}'")
                return rows

    def _known(self, name: str) -> Variable:
        if name not in self._variables:
            raise UnknownName(f"no variable is called '{name}'.{suggestion(name, self._variables)}")
        return self._variables[name]

    def _probability(self, header: re.Match[str], rows: list[re.Match[str]]) -> None:
        if not _names(header[1]):
            raise ParseError("expected a variable between the brackets.")
        variable, *parents = map(self._known, _names(header[1]))
        if variable.name in self._tables:
            raise ModelError(f"{variable} has two 'probability' blocks. Remove one.")
        self._builder.reserve(variable, parents)
        given: dict[tuple[str, ...] | None, tuple[list[str], re.Match[str]]] = {}
        for row in rows:
            with self._scanner.located(row):
                for states, entries in self._labelled(row, variable, parents):
                    if states in given:
                        label = (
                            "default" if states is None else row_label(variable, parents, states)
                        )
                        raise ModelError(f"the row {label} is given twice. Remove one.")
                    given[states] = entries, row
        ordered = []
        for states in parent_states(parents):
            if states not in given and None not in given:
                raise missing_row(variable, parents, states)
            ordered.append(given.get(states) or given[None])
        self._starts[variable.name] = header.start()
        self._tables[variable.name] = self._builder.table(
            variable,
            parents,
            [entry for entries, _ in ordered for entry in entries],
            lambda number: self._scanner.place(*ordered[number][1].span()),
        )

    def _labelled(
        self, row: re.Match[str], variable: Variable, parents: Sequence[Variable]
    ) -> list[tuple[tuple[str, ...] | None, list[str]]]:
        """The rows that one statement gives, by their parents' states; None for the default."""
        entries = row[3].replace(",", " ").split()
        keyword = (row[2] or "").lower()
        count = math.prod(parent.size for parent in parents) if keyword == "table" else 1
        if len(entries) != count * variable.size:
            raise ModelError(
                f"{variable} needs {count * variable.size} entries here, not {len(entries)}. "
                "A decimal is written with a point."
            )
        if keyword == "table":
            return [(states, entries[i::count]) for i, states in enumerate(parent_states(parents))]
        if keyword == "default":
            return [(None, entries)]
        labels = _names(row[1], len(parents))
        if len(labels) != len(parents):
            raise ModelError(f"a row of {variable} is labelled with {len(parents)} states.")
        return [(tuple(map(Variable.state, parents, labels)), entries)]


def read(text: str, source: str) -> Network:
    return _Reader(text, source).network()
