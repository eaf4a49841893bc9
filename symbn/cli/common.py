"""What the commands share: options, output, and the meaning of exit codes."""

import functools
import json
import re
import shutil
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, TypeAlias, get_args

import click

from symbn import limits
from symbn.cli import suffixes
from symbn.cli.progress import progress_bar
from symbn.errors import Option, SymbnError, spelled
from symbn.formats.files import suffix
from symbn.formats.overwriting import will_write
from symbn.formats.registry import load_document
from symbn.formats.saving import write_text
from symbn.language.model_file import Document
from symbn.render.documents import ResultWriter, document
from symbn.render.spelling import with_options_spelled
from symbn.render.style import (
    DEFAULT_DIGITS,
    DEFAULT_WIDTH,
    MOST_DIGITS,
    Format,
    NotationName,
    Style,
)
from symbn.working.options import DerivationOptions, Detail, Method
from symbn.working.records import Block

FAILED, BAD_INPUT = 1, 2
PATH = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
_NARROWEST = 60

Command: TypeAlias = Callable[..., None]
Decorator: TypeAlias = Callable[[Command], Command]


class _OutputFile(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        will_write(Path(value))
        return super().convert(value, param, ctx)


OUTPUT = _OutputFile(dir_okay=False, path_type=Path)


def _size(context: click.Context, option: click.Parameter, text: str | None) -> int:
    if text is None:
        return limits.MEMORY_BYTES
    match = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]+)?)\s*([kmgt])i?b?\s*", text.lower())
    if match is None:
        raise click.BadParameter(f"'{text}' is no size. Write it with a unit, as in 8GB or 500MB.")
    return int(float(match[1]) * 1024 ** (1 + "kmgt".index(match[2])))


model_argument = click.argument("model", type=PATH)
memory_option = click.option(
    "--max-memory",
    callback=_size,
    metavar="SIZE",
    help="Refuse an elimination that needs more than this.  [default: 2GB]",
)
steps_option = click.option("--steps", is_flag=True, help="Show the working.")


def choice_option(flag: str, choices: Any, help: str) -> Decorator:
    """`choices` is a `Literal` type."""
    return click.option(flag, type=click.Choice(get_args(choices), case_sensitive=False), help=help)


def count_option(flag: str, least: int, most: int | None, help: str, **more: Any) -> Decorator:
    return click.option(flag, type=click.IntRange(least, most), metavar="N", help=help, **more)


def model_option(help: str, metavar: str = "FILE") -> Decorator:
    return click.option("--model", type=PATH, metavar=metavar, help=help)


def output_option(help: str, **more: Any) -> Decorator:
    return click.option("-o", "--output", type=OUTPUT, help=help, **more)


def time_limit_option(default: float, help: str) -> Decorator:
    help += f"  [default: {default:g}]"
    return click.option("--time-limit", type=float, default=default, metavar="SECONDS", help=help)


notation_option = choice_option(
    "--notation", NotationName, "P(¬A), Pr(ā) or P(-a).  [default: not]"
)
_STYLE_OPTIONS = (
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line."),
    choice_option("--format", Format, "[default: by the suffix of the output file, or else text]"),
    notation_option,
    click.option("--ascii", is_flag=True, help="Write text without mathematical characters."),
    click.option("--standalone", is_flag=True, help="Write LaTeX as a whole document."),
    count_option(
        "--digits",
        1,
        MOST_DIGITS,
        f"Significant digits of the decimal beside a fraction.  [default: {DEFAULT_DIGITS}]",
        default=DEFAULT_DIGITS,
    ),
)
_DERIVATION_OPTIONS = (
    choice_option("--method", Method, "How to derive it. Implies --steps.  [default: auto]"),
    choice_option("--detail", Detail, "How much to show. Implies --steps.  [default: normal]"),
    click.option(
        "--no-prune",
        is_flag=True,
        help="Keep irrelevant variables in the working. Implies --steps.",
    ),
)


def report(error: SymbnError) -> None:
    click.echo(f"error: {error.text(Option.as_flag)}", err=True)


def note(*notes: str) -> None:
    for text in notes:
        click.echo(f"note: {spelled(text, Option.as_flag)}", err=True)


def open_document(path: Path) -> Document:
    with progress_bar().task("reading"):
        opened = load_document(path)
    note(*opened.model.notes)
    return opened


class Output:
    """Results go to stdout as they come. A file or a document is written once all are there."""

    def __init__(self, style: Style, as_json: bool = False, path: Path | None = None) -> None:
        self.style, self.as_json, self.path = style, as_json, path
        self._streams = path is None and (as_json or not style.is_document)
        self._results: list[str] = []
        self._writer = ResultWriter(style)

    def add(
        self,
        blocks: Sequence[Block] | Callable[[], Sequence[Block]],
        data: Callable[[], dict[str, Any]],
    ) -> None:
        """One result. Only the form that is wanted gets worked out."""
        with progress_bar().task("writing"):
            if self.as_json:
                text = json.dumps(data())
            else:
                shown = blocks() if callable(blocks) else blocks
                text = self._writer.body(with_options_spelled(shown, Option.as_flag))
        self.write(text)

    def write(self, text: str) -> None:
        """One result that is already in the format of the output."""
        if self._streams:
            click.echo(self._gap(text) + text)
            self._results = [text]
        else:
            self._results.append(self._gap(text) + text)

    def _gap(self, text: str) -> str:
        """A blank line parts two results, unless they are text and neither holds one itself."""
        if self.as_json or not self._results:
            return ""
        is_long = any("\n  = " in t or "\n\n" in t for t in (self._results[-1].strip(), text))
        return "\n" if is_long or self.style.format != "text" else ""

    def finish(self, exit_code: int = 0) -> None:
        if not self._streams and (exit_code != BAD_INPUT or (self._results and not self.path)):
            text = "\n".join(self._results)
            text = text if self.as_json else document(text, self.style)
            if self.path is None:
                click.echo(text)
            else:
                write_text(self.path, text + "\n")
        if exit_code:
            sys.exit(exit_code)


def _output(path: Path | None, given: dict[str, Any]) -> Output:
    """The output that the options of presentation describe. They are taken out of `given`."""
    as_json, chosen, standalone = (given.pop(key) for key in ("as_json", "format", "standalone"))
    ending = suffix(path) if path else ""
    if standalone and chosen in ("text", "markdown"):
        raise click.UsageError(f"--standalone is for LaTeX. Leave it out with --format {chosen}.")
    if as_json and (chosen or standalone):
        other = "--format" if chosen else "--standalone"
        raise click.UsageError(f"--json and {other} each choose the output. Leave one out.")
    as_json = as_json or (not chosen and ending in suffixes.JSON)
    written_as = chosen or suffixes.FORMATS.get(ending, "latex" if standalone else "text")
    on_terminal = written_as == "text" and path is None and sys.stdout.isatty()
    columns = shutil.get_terminal_size().columns
    style = Style(
        format=written_as,
        notation=given.pop("notation") or "not",
        digits=given.pop("digits"),
        ascii=given.pop("ascii"),
        standalone=standalone,
        abridge=on_terminal,
        width=max(_NARROWEST, min(columns - 1, DEFAULT_WIDTH)) if on_terminal else DEFAULT_WIDTH,
    )
    return Output(style, as_json, path)


def _with_options(command: Command, options: Sequence[Decorator]) -> Command:
    return functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def presenting(command: Command, also_writes: Collection[str] = ()) -> Command:
    """Adds the options of presentation and `-o`, and passes the command `out: Output`.

    `also_writes` are the suffixes of files that the command writes by itself.
    """

    @functools.wraps(command)
    def wrapper(output: Path | None, **given: Any) -> None:
        if output and suffix(output) not in also_writes:
            suffixes.check_holds_results(output)
        out = _output(output, given)
        command(out=out, **given)

    to_file = output_option("Write to this file, and leave it as it was if anything fails.")
    return _with_options(wrapper, (*_STYLE_OPTIONS, to_file))


def presenting_on_stdout(command: Command) -> Command:
    """`presenting` without `-o`, for a command whose output file is something else."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        out = _output(None, given)
        command(out=out, **given)

    return _with_options(wrapper, _STYLE_OPTIONS)


def derivation_options(command: Command) -> Command:
    """Passes the command `derivation`, which is None if no such option was given."""

    @functools.wraps(command)
    def wrapper(method: Method | None, detail: Detail | None, no_prune: bool, **given: Any) -> None:
        derivation = DerivationOptions(method or "auto", detail or "normal", not no_prune)
        command(derivation=derivation if method or detail or no_prune else None, **given)

    return _with_options(wrapper, _DERIVATION_OPTIONS)
