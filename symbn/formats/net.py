"""Hugin's NET language, as Hugin, SamIam, bnlearn, pgmpy and aGrUM write it.

`data` lists a table with the first parent slowest and the variable's own state fastest.
"""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from symbn.errors import ModelError
from symbn.formats.blocks import CLOSE, BlockReader
from symbn.formats.builder import dynamic, unsupported
from symbn.formats.export import Export
from symbn.formats.scanner import STRING, Match, items, names, pattern
from symbn.formats.spelling import Spelling
from symbn.model.network import Network

_COMMENTS = pattern(rf"{STRING}?|%[^\n]*")
_NAME = r'[^\s{}()=;|"]++'
_NET = pattern(r"net\s*\{")
_CLASS = pattern(rf"class\s+{_NAME}\s*\{{")
_NODE = pattern(
    r"(?:(discrete|continuous)\s+)?(node|decision|utility|function|instance|temporal)"
    rf"\s+({_NAME})\s*(\{{|[:(=;]|\w)"
)
_POTENTIAL = pattern(r"potential\s*\(([^(){}|]*+)(?:\|([^(){}|]*+))?\)\s*\{")
_INTERVAL = r"\[[-+.\w]{1,40}+;[-+.\w]{1,40}+[]\[]"
"""pyAgrum leaves such a state unquoted: `[0;1.5[`."""
_ATTRIBUTE = pattern(rf'({_NAME})\s*=\s*+((?:{STRING}|[^;"{{}}\[]++|{_INTERVAL}|\[)*+);\s*')

SPELLING = Spelling(
    "NET",
    comment="% {}",
    variable=r"[A-Za-z_][A-Za-z0-9_]*",
    # Hugin takes any string, but pgmpy and aGrUM do not.
    state=r'(?:(?![",()\\;{}%])[!-~])+',
    keywords="net node potential data class instance temporal "
    "discrete continuous decision utility function",
)


def _with_quotes(states: str) -> str:
    return states if '"' in states else re.sub(_INTERVAL, r'"\g<0>"', states)


def _states(attributes: dict[str, Match]) -> list[str]:
    """A numbered or interval node may leave its labels empty."""
    labels, values, subtype = (
        names(_with_quotes(attributes[key][2])) if key in attributes else []
        for key in ("states", "state_values", "subtype")
    )
    if all(labels) and labels:
        return labels
    if subtype == ["interval"]:
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    elif subtype == ["boolean"]:
        values = ["false", "true"]
    return values or [label or str(position) for position, label in enumerate(labels)]


class _Reader(BlockReader):
    def network(self) -> Network:
        scanner = self._scanner
        in_class = scanner.accept(_CLASS)
        potentials = []
        while not (scanner.accept(CLOSE) if in_class else scanner.at_end()):
            if scanner.accept(_NET):
                self._attributes()
            elif header := scanner.accept(_NODE):
                with self._builder.at(header.start()):
                    self._node(header)
            elif not (in_class and scanner.accept(_ATTRIBUTE)):
                header = scanner.expect(_POTENTIAL, "'node NAME {' or 'potential (…) {'")
                potentials.append((header, self._attributes()))
        if not scanner.at_end():
            raise ModelError(
                "only a file with one class is read. Save the network without instances.",
                scanner.place(scanner.position),
            )
        for header, attributes in potentials:
            with self._builder.at(header.start()):
                self._potential(header, attributes)
        return self._builder.network()

    def _attributes(self) -> dict[str, Match]:
        attributes: dict[str, Match] = {}
        for attribute in self._scanner.accept_all(_ATTRIBUTE):
            key = attribute[1].lower()
            if key in attributes and key in ("data", "states"):
                place = self._scanner.place(attribute.start())
                raise ModelError(f"'{key}' is given twice. Remove one.", place)
            attributes[key] = attribute
        self._scanner.expect(CLOSE, "'name = value;' or '}'")
        return attributes

    def _node(self, header: Match) -> None:
        kind, name = header[2].lower(), header[3]
        if kind == "temporal":
            raise dynamic(f"the temporal clone {name}")
        if kind != "node" or (header[1] or "").lower() == "continuous":
            raise unsupported(name, "continuous" if kind == "node" else kind)
        if header[4] != "{":
            self._scanner.position = header.start(4)
            raise self._scanner.unexpected("'{'")
        self._builder.declare(name, _states(self._attributes()), header.start(3))

    def _potential(self, header: Match, attributes: dict[str, Match]) -> None:
        children = items(header[1])
        if len(children) != 1:
            raise ModelError(
                "a potential must have one variable before the bar. One over several belongs to a "
                "chain graph or Markov network, which is not read from NET."
            )
        family = self._builder.family(children[0], items(header[2] or ""))
        has_model = "model_data" in attributes and items(attributes["model_data"][2])
        if data := attributes.get("data"):
            with self._builder.at(data.start()):
                self._builder.table(
                    family, items(data[2]), lambda n: self._scanner.item(data.start(2), n)
                )
            if has_model:
                self._builder.remark(
                    "for {}, the saved table is read, not the expression.", family.variable
                )
        elif has_model:
            raise ModelError(
                f"the table of {family.variable} is an expression (model_data), which is not read. "
                "In Hugin, switch the table to manual and save the network."
            )
        else:
            self._builder.without_numbers(family)


def read(text: str, source: str) -> Network:
    return _Reader(text, source, _COMMENTS if "%" in text else None).network()


def lines(export: Export) -> Iterator[str]:
    network = export.network
    yield "net\n{\n  node_size = (100 40);\n}"
    depths: dict[str, int] = {}
    widths: dict[int, int] = {}
    for name in network.dag.order:
        depths[name] = max((depths[parent] + 1 for parent in network.dag.parents[name]), default=0)
    deepest = max(depths.values())
    for variable in network.variables:
        depth = depths[variable.name]
        widths[depth] = widths.get(depth, 0) + 1
        states = " ".join(f'"{state}"' for state in variable.states)
        yield f"node {variable.name}\n{{\n  states = ({states});"
        # Without a position, an editor piles the nodes on one spot. The y axis points up.
        yield f"  position = ({140 * widths[depth]} {100 * (deepest - depth + 1)});\n}}"
    for name, table in network.tables.items():
        given = "".join(f" {parent.name}" for parent in table.parents)
        yield f"potential ({name} |{given})\n{{\n  data ="
        sizes = [parent.size for parent in table.parents]
        periods = [math.prod(sizes[first:]) for first in range(len(sizes) + 1)]
        for number, row in enumerate(export.rows[name]):
            opening = "(" * sum(number % period == 0 for period in periods)
            closing = ")" * sum((number + 1) % period == 0 for period in periods)
            end = ";" if number + 1 == periods[0] else ""
            yield f"    {opening:>{len(periods)}}{' '.join(row)}{closing}{end}"
        yield "}"
