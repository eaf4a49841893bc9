"""A progress bar on stderr, for work that takes over two seconds on a terminal."""

import importlib
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import click

from symbn.progress import SILENT, Advance, Progress

DELAY = 2.0
_REFRESH = 0.1
_PAINTING = "symbn.cli.painting"
"""Imported late, because rich takes longer to load than most questions take to answer."""


@dataclass(eq=False)
class _Task:
    what: str
    total: int | None
    done: int = 0
    started: float = field(default_factory=time.monotonic)

    def advance(self, amount: int) -> None:
        self.done += amount
        if _PAINTING not in sys.modules and time.monotonic() - self.started > DELAY / 4:
            # The painter would wait behind the arithmetic for each file that it imports.
            importlib.import_module(_PAINTING)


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
        painting = importlib.import_module(_PAINTING)
        with painting.live_line() as live:
            while not self._finished.is_set() and (tasks := list(self._tasks)):
                # The outermost task whose size is known, since the others are only parts of it.
                task = next((task for task in tasks if (task.total or 0) > 1), tasks[0])
                seconds = time.monotonic() - tasks[0].started
                live.update(painting.line(task.what, task.done, task.total, seconds), refresh=True)
                self._finished.wait(_REFRESH)


def progress_bar() -> Progress:
    """The bar of the running command. Where stderr is no terminal, nothing is shown."""
    if not sys.stderr.isatty():
        return SILENT
    return click.get_current_context().find_root().ensure_object(Bar)
