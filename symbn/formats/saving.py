"""Writing files whole or not at all, one by one or several together.

Each is written as a draft beside its place, and moved there once all are complete.
"""

import gzip
import shutil
import signal
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, cast

from symbn.errors import FileError
from symbn.formats.files import is_gzipped
from symbn.formats.overwriting import will_write

_TERMINATIONS = [own for own in signal.Signals if own.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def _handling(signals: Iterable[int], handler: Callable[[int], object]) -> Iterator[None]:
    """Only the main thread gets signals, and only it may set their handlers."""
    with ExitStack() as stack:
        for number in signals if threading.current_thread() is threading.main_thread() else ():
            if (before := signal.getsignal(number)) is not None:
                stack.callback(signal.signal, number, before)
                signal.signal(number, lambda caught, _: handler(caught))
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and its like wait until the end."""
    caught: list[int] = []
    try:
        with _handling([signal.SIGINT, *_TERMINATIONS], caught.append):
            yield
    finally:
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def _as_file_error(path: Path, verb: str = "write") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {verb} {path}: {error.strerror or error}.") from None
    except UnicodeError:
        raise FileError(f"cannot {verb} {path}: this locale cannot spell its name.") from None


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.tmp")


def _move(source: Path, target: Path, undoing: ExitStack) -> None:
    source.replace(target)
    undoing.callback(target.replace, source)


class _Changes:
    def __init__(self) -> None:
        self.drafts: list[tuple[Path, Path]] = []
        """Each with its target."""
        self.removals: list[Path] = []
        self.folders: list[Path] = []
        """Those that were made, the outermost first."""

    def commit(self) -> None:
        """All old files go before a new one comes, so that not even a crash can mix the two."""
        old = [t for _, t in reversed(self.drafts) if t.exists()] + self.removals
        is_one_step = len(self.drafts) == 1 and not self.removals
        set_aside = [] if is_one_step else [(path, _beside(path)) for path in dict.fromkeys(old)]
        with ExitStack() as undoing:
            for path, former in set_aside:
                with _as_file_error(path):
                    _move(path, former, undoing)
            for draft, path in self.drafts:
                with _as_file_error(path):
                    _move(draft, path, undoing)
            undoing.pop_all()
        self.folders.clear()
        for _, former in set_aside:
            with suppress(OSError):
                former.unlink()

    def clear_away(self) -> None:
        for draft, _ in self.drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in reversed(self.folders):
            with suppress(OSError):
                folder.rmdir()


_open_changes: ContextVar[_Changes | None] = ContextVar("changes", default=None)


@contextmanager
def together() -> Iterator[_Changes]:
    """All that is written, made or removed inside takes effect at the end, or none of it does."""
    if (changes := _open_changes.get()) is not None:
        yield changes
        return
    token = _open_changes.set(changes := _Changes())
    # Left to themselves these end the process on the spot, with its drafts lying about. They are
    # caught only here, since a handler must wait for any long multiplication to end.
    fatal = [number for number in _TERMINATIONS if signal.getsignal(number) == signal.SIG_DFL]
    with _handling(fatal, lambda number: sys.exit(128 + number)):
        try:
            yield changes
            with _uninterrupted():
                changes.commit()
        finally:
            with _uninterrupted():
                _open_changes.reset(token)
                changes.clear_away()


def _draft_for(path: Path, changes: _Changes) -> Path:
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced, and holds nothing to lose.
        return path
    target = path.resolve()
    changes.drafts.append((draft := _beside(target), target))
    return draft


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file to write to. After a failure the old one is as it was."""
    will_write(path)
    with together() as changes, _as_file_error(path):
        draft = _draft_for(path, changes)
        with draft.open("wb") as file:
            if is_gzipped(path):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield file
        if path.is_file():
            shutil.copymode(path, draft)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def remove(path: Path) -> None:
    will_write(path)
    with together() as changes:
        changes.removals.append(path)


def make_folder(folder: Path) -> None:
    with together() as changes, _as_file_error(folder, "make the folder"):
        changes.folders += (own for own in (*reversed(folder.parents), folder) if not own.exists())
        folder.mkdir(parents=True, exist_ok=True)
