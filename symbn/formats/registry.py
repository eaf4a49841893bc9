"""Which reader or writer a file gets, by its suffix."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from symbn.errors import FileError, ModelError, listing
from symbn.formats import bif, bn, files
from symbn.language.model_file import Document, read_document
from symbn.model.base import Model

_READERS: dict[str, Callable[[str, str], Document]] = {
    ".bn": read_document,
    ".txt": read_document,
    ".bif": lambda text, source: Document(bif.read(text, source)),
}
_WRITERS: dict[str, Callable[[Model], str]] = {".bn": bn.write}


def load_document(path: str | PathLike[str]) -> Document:
    path = Path(path)
    reader = _READERS.get(files.suffix(path))
    if reader is None and path.is_file():
        raise FileError(
            f"cannot tell the format of {path}. Its name must end in {listing(_READERS)}."
        )
    return (reader or read_document)(files.read_text(path), str(path))


def load(path: str | PathLike[str]) -> Model:
    """The model in a file. The suffix tells the format, and may be followed by `.gz`."""
    return load_document(path).model


def parse(text: str) -> Model:
    """The model that this `.bn` text describes."""
    if not isinstance(text, str):
        raise ModelError(f"parse takes the text of a model, not {text!r}. For a file, use load.")
    return read_document(text, "<text>").model


def save(model: Model, path: str | PathLike[str]) -> None:
    """Write the model so that `load` gives it back. A failure leaves an old file as it was."""
    path = Path(path)
    if not isinstance(model, Model):
        raise ModelError(f"save takes a model and then a path, and {model!r} is no model.")
    writer = _WRITERS.get(files.suffix(path))
    if writer is None:
        raise FileError(
            f"cannot tell the format for {path}. Its name must end in {listing(_WRITERS)}."
        )
    files.write_text(path, writer(model))
