"""Text in and out of files, within the size limit and without half-written output."""

import gzip
import io
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, cast

from symbn import limits
from symbn.errors import FileError, TooLarge, suggestion

_CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_SAMPLE_BYTES = _PIECE_BYTES = 2**20
_XML_ENCODING = re.compile(
    rb"<\?xml[^>]*encoding=.((?:iso|windows|gb|big5|shift|euc|koi)[\w-]*)", re.I
)
_GZIP_START = b"\x1f\x8b"


_held: ContextVar[Mapping[str, bytes] | None] = ContextVar("held", default=None)


@contextmanager
def instead_of_disk(contents: Mapping[str, bytes]) -> Iterator[None]:
    """Inside, these are the only files that can be read, whatever a question names."""
    token = _held.set(contents)
    try:
        yield
    finally:
        _held.reset(token)


def is_file(path: Path) -> bool:
    held = _held.get()
    return path.is_file() if held is None else str(path) in held


def _reader(path: Path) -> io.BufferedReader:
    held = _held.get()
    if held is None:
        return path.open("rb")
    if str(path) not in held:
        raise FileError(f"{path} cannot be read here. For a question about a file, use symbn ask.")
    return io.BufferedReader(io.BytesIO(held[str(path)]))


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix(path: Path) -> str:
    """In lower case, and looking past `.gz`."""
    return (path.with_suffix("") if _is_gzipped(path) else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked. A failure to read them becomes a `FileError`."""
    try:
        with _reader(path) as file:
            # Not by the suffix: a browser may unpack a download and keep its name.
            is_packed = file.peek(2).startswith(_GZIP_START)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_packed else file
    except FileNotFoundError:
        beside = [entry.name for entry in path.parent.glob("*")]
        raise FileError(f"there is no file {path}.{suggestion(path.name, beside)}") from None
    except UnicodeError:
        raise FileError(f"{path} mixes encodings. Save the file as UTF-8.") from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise FileError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from None


def _check_size(path: Path, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise TooLarge(f"{path} is larger than the limit of {limits.FILE_BYTES // 2**20} MB.")


def read_bytes(path: Path) -> bytes:
    # In pieces, since one read would set aside the whole limit for the smallest file.
    data = io.BytesIO()
    with opened(path) as file:
        while piece := file.read(_PIECE_BYTES):
            _check_size(path, data.tell() + len(piece))
            data.write(piece)
    return data.getvalue()


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def encoding(data: bytes) -> str:
    """Of a file that another program saved: Unicode, or else Western European."""
    if data.isascii():
        return "utf-8"
    from charset_normalizer import from_bytes

    fitting = from_bytes(data, cp_isolation=list(_CODECS), threshold=99, preemptive_behaviour=False)
    names = {name for match in fitting for name in match.could_be_from_charset}
    return next((codec for name, codec in _CODECS.items() if name in names), "latin-1")


def encoding_of(path: Path) -> str:
    """By the first stretch of whole lines that is not ASCII, so that memory stays bounded."""
    with opened(path) as file:
        while sample := file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES):
            if isinstance(file, gzip.GzipFile):
                _check_size(path, file.tell())
            if not sample.isascii():
                break
    # In UTF-16 the line ends one byte later.
    return encoding(sample + b"\0" * (len(sample) % 2))


def encoding_notes(source: object, encoding: str) -> list[str]:
    """Only Unicode can be told for certain."""
    if encoding.startswith("utf"):
        return []
    return [
        f"{source} is not UTF-8, and is read as Western European (Windows-1252). "
        "If a letter comes out wrong, save the file as UTF-8."
    ]


def decoded(data: bytes, source: str) -> tuple[str, list[str]]:
    """The text of another tool's file, and a note if its encoding is a guess.

    XML names its encoding, but an editor that saves it as UTF-8 leaves the old name standing.
    """
    guess = encoding(data)
    if not guess.startswith("utf") and (declared := _XML_ENCODING.match(data)):
        with suppress(LookupError, UnicodeError):
            # GeNIe names Latin-1 whatever the code page of Windows is.
            if (name := declared[1].decode().lower()) != "iso-8859-1":
                return data.decode(name), []
    return data.decode(guess), encoding_notes(source, guess)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced, and holds nothing to lose.
        yield path
        return
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Written beside the target and then moved over it, so a failure leaves the old file."""
    try:
        with _draft_of(path) as draft, draft.open("wb") as file:
            if _is_gzipped(path):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield file
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}.") from None


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {folder}: {error.strerror}.") from None
