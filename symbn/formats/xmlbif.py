"""XMLBIF, as JavaBayes, Weka, AIspace, pgmpy and aGrUM write it.

In version 0.3 a `DEFINITION` lists a table with the first parent slowest and the variable's own
state fastest. In version 0.2 it is called `PROBABILITY`, and the own state is slowest.
"""

from collections.abc import Iterator
from html import escape

from symbn.errors import ModelError, ParseError
from symbn.formats import xdsl
from symbn.formats.builder import Builder, unsupported
from symbn.formats.export import Export
from symbn.formats.scanner import items
from symbn.formats.spelling import Spelling
from symbn.formats.xml_tree import Element, XmlTree
from symbn.model.network import Network

# Readers drop the space around a name, and pyAgrum joins runs of it.
_NAME = r"[^\s\ufffe\uffff]+(?: [^\s\ufffe\uffff]+)*"
SPELLING = Spelling("XMLBIF", comment="<!-- {} -->", variable=_NAME, state=_NAME)


def _declare(builder: Builder, variable: Element) -> None:
    name = variable.one("name").text
    kinds = [variable.attributes.get("type", "nature"), *(own.text for own in variable.all("type"))]
    for kind in map(str.lower, kinds):
        if kind not in ("nature", "chance", "discrete"):
            raise unsupported(name, kind)
    states = [state.text for state in variable.all("outcome", "value")]
    builder.declare(name, states, variable.position)
    observed = (own.text.lower().startswith("observed") for own in variable.all("property"))
    if variable.all("obs") or any(observed):
        builder.evidence(name)


def _define(builder: Builder, tree: XmlTree, definition: Element) -> None:
    parents = [parent.text for parent in definition.all("given")]
    family = builder.family(definition.one("for").text, parents)
    for child in definition.children:
        if child.tag not in ("for", "given", "table", "property"):
            raise ModelError(
                f"<{child.tag.upper()}> is not read. Give {family.variable} one <TABLE>."
            )
    if not definition.all("table"):
        builder.without_numbers(family)
        return
    table = definition.one("table")
    with builder.at(table.position):
        builder.table(
            family,
            items(table.text),
            lambda number: tree.entry(table, number),
            child_slowest=definition.tag == "probability",
        )


def read(text: str, source: str) -> Network:
    """GeNIe's files are taken too, since `.xml` does not tell the two apart."""
    tree = XmlTree(text, source)
    if tree.root.tag == "smile":
        return xdsl.Reader(tree).network()
    builder = Builder(source, tree.scanner.place)
    with builder.at(tree.root.position):
        if tree.root.tag != "bif":
            raise ParseError("this XML is neither XMLBIF (<BIF>) nor GeNIe's XDSL (<smile>).")
        network = tree.root.one("network")
    for variable in network.all("variable"):
        with builder.at(variable.position):
            _declare(builder, variable)
    for definition in network.all("definition", "probability"):
        with builder.at(definition.position):
            _define(builder, tree, definition)
    return builder.network()


def _element(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"


def lines(export: Export) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">'
    yield "<NETWORK>\n<NAME>unknown</NAME>"
    for variable in export.network.variables:
        yield '<VARIABLE TYPE="nature">'
        yield _element("NAME", variable.name)
        yield from (_element("OUTCOME", state) for state in variable.states)
        yield "</VARIABLE>"
    for name, table in export.network.tables.items():
        yield "<DEFINITION>"
        yield _element("FOR", name)
        yield from (_element("GIVEN", parent.name) for parent in table.parents)
        yield _element("TABLE", "\n         ".join(map(" ".join, export.rows[name])))
        yield "</DEFINITION>"
    yield "</NETWORK>\n</BIF>"
