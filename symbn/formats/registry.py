"""Which reader or writer a file gets, by its suffix."""

import importlib
import textwrap
import warnings
from os import PathLike
from pathlib import Path
from types import ModuleType

from symbn.errors import FileError, Message, ModelError, SymbnError, listing
from symbn.formats import files, graphs, saving
from symbn.language.model_file import Document, read_document
from symbn.model.base import Model

OWN_SUFFIXES = (".bn", ".txt")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_READERS = {
    ".bif": "bif",
    **dict.fromkeys((".xmlbif", ".xml", ".bifxml"), "xmlbif"),
    **dict.fromkeys((".net", ".hugin", ".oobn"), "net"),
    ".xdsl": "xdsl",
    ".uai": "uai",
    ".dsc": "dsc",
    **dict.fromkeys((".dne", ".dnet"), "dne"),
    **dict.fromkeys((".dot", ".gv", ".dagitty", ".dag", ".bnlearn"), "graphs"),
}
_DOT, _DAGITTY = (".dot", ".gv"), (".dagitty", ".dag")
_WRITTEN = (".bn", ".bif", ".xmlbif", ".xml", ".bifxml", ".net", ".uai", *_DOT, *_DAGITTY)
_WITH_DECISIONS = ("xmlbif", "net")
_BINARY = {
    ".neta": "Netica's binary files are not read. In Netica, save {} as .dne.",
    ".hkb": "Hugin's binary files are not read. In Hugin, save {} as .net.",
    ".dsl": "GeNIe's old DSL files are not read. In GeNIe, save {} as .xdsl.",
}


def _module(name: str) -> ModuleType:
    """Imported only when a file needs it, so that symbn starts fast."""
    return importlib.import_module(f"symbn.formats.{name}")


def _typed(text: str, source: str) -> Document:
    if graphs.is_graph(text):
        return Document(graphs.read(text, source))
    return read_document(text, source)


def read_network(data: bytes, suffix: str, source: str) -> Model:
    """From the bytes of another tool's file."""
    decoding = _module("decoding")
    text, encoding = decoding.decoded(data)
    # Weka and AIspace users call XMLBIF "BIF", and name their files so.
    reader = "xmlbif" if suffix == ".bif" and text.lstrip().startswith("<") else _READERS[suffix]
    try:
        network: Model = _module(reader).read(text, source)
        if reader != "graphs" and (network.tables or network.decisions):
            network = _module("spelling").restored(network, text)
    except SymbnError as error:
        if error.place is None:
            error.message = f"{source}: " + error.message
        raise
    names = (name for v in network.variables for name in (v.name, *v.states))
    if not all(map(str.isascii, (*names, *network.utilities))):
        network.notes += tuple(decoding.encoding_notes(source, encoding))
    return network


def load_document(path: str | PathLike[str]) -> Document:
    path = Path(path)
    suffix = files.suffix(path)
    if suffix in _SHEETS:
        return Document(_module("joint_table").read(path))
    if suffix in _READERS:
        return Document(read_network(files.read_bytes(path), suffix, str(path)))
    if suffix in OWN_SUFFIXES or not files.is_file(path):
        return _typed(files.read_text(path), str(path))
    if suffix in _BINARY:
        raise FileError(_BINARY[suffix].format(path))
    known = listing([*OWN_SUFFIXES, *_READERS, *_SHEETS[:3]], 30)
    raise FileError(f"cannot tell the format of {path}. Its name must end in {known}.")


def load(path: str | PathLike[str]) -> Model:
    """The model in a file. The suffix tells the format, and may be followed by `.gz`.

    The model's `notes` say what was changed or left out. One that doubts the numbers is a warning.
    """
    model = load_document(path).model
    for note in model.notes:
        if isinstance(note, Message) and note.is_warning:
            warnings.warn(note, stacklevel=2)
    return model


def parse(text: str) -> Model:
    """The model that this `.bn` text describes; or a graph in DOT, dagitty or `[A][B|A]` text."""
    if not isinstance(text, str):
        raise ModelError(f"parse takes the text of a model, not {text!r}. For a file, use load.")
    return _typed(text, "<text>").model


def check_writable(path: Path) -> None:
    if files.suffix(path) not in _WRITTEN:
        known = listing(_WRITTEN, len(_WRITTEN))
        raise FileError(f"cannot write a model as {path}. Its name must end in {known}.")


def _exported(model: Model, suffix: str) -> tuple[str, list[str]]:
    """The text in another tool's format, and notes on what it does not hold."""
    if (name := _READERS[suffix]) == "graphs":
        return _module("graph_writer").written(model, is_dagitty=suffix in _DAGITTY)
    writer, exports = _module(name), _module("export")
    if name == "uai":
        # It has no names to spell.
        text, notes = writer.written(model)
        return text, [*notes, *exports.notes_on_roles(model, "UAI")]
    export = exports.Export(model, writer.SPELLING, name in _WITH_DECISIONS)
    return "\n".join([*writer.lines(export), *export.comments, ""]), export.notes


def save_document(document: Document, path: Path, comment: str = "") -> list[str]:
    """Gives notes on what the format could not hold. A `.bn` file opens with the `comment`."""
    check_writable(path)
    suffix, lines = files.suffix(path), document.sheet_lines()
    notes: list[str] = []
    if suffix == ".bn":
        text = _module("bn").write(document.model)
        if lines:
            text += "\n".join(["", *lines, ""])
        text = "".join(f"# {line}\n" for line in textwrap.wrap(comment, 98)) + text
    else:
        text, notes = _exported(document.model, suffix)
        if lines:
            notes.append(f"{path} holds only the model, without the ask and check lines.")
    saving.write_text(path, text)
    return notes


def save(model: Model, path: str | PathLike[str]) -> None:
    """Write `.bn`, BIF, XMLBIF, NET or UAI, or the graph as DOT or dagitty text, by the suffix.

    It warns of what the format cannot hold as it is. A failure leaves an old file as it was.
    """
    if not isinstance(model, Model):
        raise ModelError(f"save takes a model and then a path, and {model!r} is no model.")
    for note in save_document(Document(model), Path(path)):
        warnings.warn(note, stacklevel=2)
