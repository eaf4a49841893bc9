"""A progress bar on stderr, for work that takes over two seconds on a terminal."""

import importlib
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from symbn.progress import SILENT, Advance, Progress

if TYPE_CHECKING:
    from rich.table import Table

DELAY = 2.0
_REFRESH = 0.1
_LAST_IMPORT = "rich.progress_bar"


@dataclass(eq=False)
class _Task:
    what: str
    total: int | None
    done: int = 0
    started: float = field(default_factory=time.monotonic)

    def advance(self, amount: int) -> None:
        self.done += amount
        if _LAST_IMPORT not in sys.modules and time.monotonic() - self.started > DELAY / 4:
            # The painter would wait behind the arithmetic for each file that it imports.
            for name in "rich.live", "rich.table", _LAST_IMPORT:
                importlib.import_module(name)


class Bar(Progress):
    """Drawn by a thread, so it also moves during work that reports nothing.

    It is wiped when the outermost task ends. Print between tasks, not within one.
    """

    def __init__(self) -> None:
        self._tasks: list[_Task] = []
        self._finished = threading.Event()
        self._painter: threading.Thread | None = None

    @contextmanager
    def task(self, what: str, total: int | None = None) -> Iterator[Advance]:
        task = _Task(what, total)
        self._tasks.append(task)
        try:
            if self._painter is None:
                self._finished.clear()
                self._painter = threading.Thread(target=self._paint, daemon=True)
                self._painter.start()
            yield task.advance
        finally:
            self._tasks.remove(task)
            if not self._tasks:
                self.close()

    def close(self) -> None:
        """Gives the terminal back, also if an error has left a task open."""
        self._finished.set()
        if self._painter is not None:
            self._painter.join()
            self._painter = None

    def _paint(self) -> None:
        if self._finished.wait(DELAY):
            return
        # Only now, because rich takes longer to import than most questions take to answer.
        from rich.console import Console
        from rich.live import Live

        with Live(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as live:
            while not self._finished.is_set() and (tasks := list(self._tasks)):
                live.update(_line(tasks), refresh=True)
                self._finished.wait(_REFRESH)


def _line(tasks: list[_Task]) -> "Table":
    """The outermost task whose size is known, since the others are only parts of it."""
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    task = next((task for task in tasks if (task.total or 0) > 1), tasks[0])
    percent = min(100, 100 * task.done // task.total) if task.total else None
    elapsed = timedelta(seconds=int(time.monotonic() - tasks[0].started))
    line = Table.grid(padding=(0, 1))
    line.add_row(
        Text(task.what),
        ProgressBar(None if percent is None else 100, percent or 0, width=30),
        Text(f"{'' if percent is None else f'{percent}% '}{elapsed}  (Ctrl-C stops)"),
    )
    return line


def progress_bar() -> Progress:
    """The bar of the running command. Where stderr is no terminal, nothing is shown."""
    if not sys.stderr.isatty():
        return SILENT
    return click.get_current_context().find_root().ensure_object(Bar)
