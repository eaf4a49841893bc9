"""What the commands share: options, output, and the meaning of exit codes."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from symbn import limits
from symbn.errors import SymbnError
from symbn.formats.files import write_text
from symbn.formats.registry import load_document
from symbn.language.model_file import Document
from symbn.render.style import DEFAULT_DIGITS, MOST_DIGITS

FAILED, BAD_INPUT = 1, 2


def _size(context: click.Context, option: click.Parameter, text: str | None) -> int:
    if text is None:
        return limits.MEMORY_BYTES
    match = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]+)?)\s*([kmgt])i?b?\s*", text.lower())
    if match is None:
        raise click.BadParameter(f"'{text}' is no size. Write it with a unit, as in 8GB or 500MB.")
    return int(float(match[1]) * 1024 ** (1 + "kmgt".index(match[2])))


model_argument = click.argument("model", type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
digits_option = click.option(
    "--digits",
    type=click.IntRange(1, MOST_DIGITS),
    default=DEFAULT_DIGITS,
    metavar="N",
    help=f"Significant digits of the decimal beside a fraction.  [default: {DEFAULT_DIGITS}]",
)
memory_option = click.option(
    "--max-memory",
    callback=_size,
    metavar="SIZE",
    help="Refuse an elimination that needs more than this.  [default: 2GB]",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, and leave it as it was if anything fails.",
)


def report(error: SymbnError) -> None:
    click.echo(f"error: {error}", err=True)


def open_document(path: Path) -> Document:
    document = load_document(path)
    for note in document.model.notes:
        click.echo(f"note: {note}", err=True)
    return document


class Output:
    """Results go to stdout as they come, or to a file once all of them are there."""

    def __init__(self, path: Path | None, source: Path) -> None:
        if path is not None and path.exists() and source.exists() and path.samefile(source):
            raise click.UsageError(f"the output would overwrite {source}. Choose another file.")
        self._path = path
        self._results: list[str] = []
        self.abridges = path is None and sys.stdout.isatty()

    def write(self, result: str | dict[str, Any]) -> None:
        text = result if isinstance(result, str) else json.dumps(result)
        if self._path is None:
            click.echo(text)
        else:
            self._results.append(text + "\n")

    def finish(self, exit_code: int) -> None:
        if self._path is not None and exit_code != BAD_INPUT:
            write_text(self._path, "".join(self._results))
        if exit_code:
            sys.exit(exit_code)
