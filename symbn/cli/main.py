"""The `symbn` command, which turns every refusal into one message and exit code 2."""

import io
import sys
from typing import Any

import click

from symbn import __version__
from symbn.cli import common
from symbn.cli.ask import ask
from symbn.cli.check import check
from symbn.cli.examples import examples
from symbn.errors import SymbnError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in sys.stdout, sys.stderr:
            # Answers hold ≈ and users' names, which the locale's encoding may lack.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except SymbnError as error:
            common.report(error)
            sys.exit(common.BAD_INPUT)


@click.group(
    cls=_Commands,
    commands=[ask, check, examples],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="symbn", message="%(prog)s %(version)s")
def main() -> None:
    """Exact reasoning about Bayesian networks: fractions and closed forms, never floats.

    \b
    To start:
      symbn examples worked_examples
      symbn ask worked_examples/disease_test.bn 'P(Disease | Test)'
    """
