"""The line that shows progress."""

from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text


def live_line() -> Live:
    """A place on stderr that is wiped at the end."""
    return Live(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


def line(what: str, done: int, total: int | None, seconds: float) -> Table:
    percent = min(100, 100 * done // total) if total else None
    share = "" if percent is None else f"{percent}% "
    row = Table.grid(padding=(0, 1))
    row.add_row(
        Text(what),
        ProgressBar(None if percent is None else 100, percent or 0, width=30),
        Text(f"{share}{timedelta(seconds=int(seconds))}  (Ctrl-C stops)"),
    )
    return row
