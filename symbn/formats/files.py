"""Text in and out of files, within the size limit and without half-written output."""

import gzip
import shutil
import uuid
import zlib
from pathlib import Path

from symbn import limits
from symbn.errors import FileError, TooLarge, suggestion


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix(path: Path) -> str:
    """In lower case, and looking past `.gz`."""
    return (path.with_suffix("") if _is_gzipped(path) else path).suffix.lower()


def read_text(path: Path) -> str:
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        beside = [entry.name for entry in path.parent.glob("*")]
        raise FileError(f"there is no file {path}.{suggestion(path.name, beside)}") from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise FileError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from None
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"{path} is larger than the limit of {limits.FILE_BYTES // 2**20} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def write_bytes(path: Path, data: bytes) -> None:
    """Written beside the target and then moved over it, so a failure leaves the old file."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, and holds nothing to lose.
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}.") from None


def write_text(path: Path, text: str) -> None:
    data = text.encode("utf-8")
    write_bytes(path, gzip.compress(data, mtime=0) if _is_gzipped(path) else data)
