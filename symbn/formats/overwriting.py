"""The rule that no command writes over a file that it reads, under whatever name or link."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from stat import S_ISREG
from typing import Literal, TypeAlias

from symbn.errors import FileError

_Use: TypeAlias = Literal["read", "write"]
_uses: ContextVar[dict[tuple[int, int], dict[_Use, Path]] | None] = ContextVar("uses", default=None)
"""By a file's device and inode, the first name under which it was read, and written."""


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Inside, a file that is both read and written is refused, at whichever use comes second."""
    token = _uses.set({})
    try:
        yield
    finally:
        _uses.reset(token)


def _record(path: Path, use: _Use) -> None:
    """Passes over a file that is not there, and a terminal or a pipe, which hold nothing."""
    with suppress(OSError, ValueError):
        if (uses := _uses.get()) is not None and S_ISREG((status := path.stat()).st_mode):
            names = uses.setdefault((status.st_dev, status.st_ino), {})
            names.setdefault(use, path)
            if "read" in names and "write" in names:
                raise FileError(
                    f"the output would overwrite {names['read']}, which this command reads. "
                    "Choose another name for the output."
                )


def will_read(path: Path) -> None:
    _record(path, "read")


def will_write(path: Path) -> None:
    """Said before the work as well, it spares the wait for the refusal."""
    _record(path, "write")
