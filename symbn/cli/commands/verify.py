"""`symbn verify`."""

from pathlib import Path
from typing import Any

import click

from symbn.cli import common
from symbn.formats.files import read_text
from symbn.marking import verifying


@click.command()
@click.argument("file", type=common.PATH)
@common.model_option("The model of the equations, or whose Markov statements a proof may use.")
@click.option("--question", metavar="QUESTION", help="What the working must answer.")
@click.option("--goal", metavar="STATEMENT", help="What a proof must reach.")
@click.option("--given", multiple=True, metavar="STATEMENT", help="What a proof may assume.")
@click.option(
    "--markov",
    type=click.Choice(["global", "local", "pairwise"]),
    help="Which statements of an undirected graph a proof may assume. By default, all.",
)
@click.option("--positive", is_flag=True, help="With --goal, allow intersection.")
@click.option("--strict", is_flag=True, help="Require each use of symmetry to be stated.")
@common.presenting
def verify(file: Path, model: Path | None, out: common.Output, **options: Any) -> None:
    """Check a typed proof or a chain of equations, and say which line fails and why.

    A proof has one statement a line. Line numbers, rule names and the lines that a rule uses may
    be left out. Equations need a model, and may stand in sentences. Exits with 0 if all is valid,
    with 1 if it is invalid or incomplete, and with 2 on bad input.

    \b
    Equations:
      P(Disease | Test) = P(Disease, Test) / P(Test)
                        = 95/2093

    \b
    A proof:
      1. X _|_ Y, W | Z    given
      2. I(X, {Z, Y}, W)   weak union from 1

    \b
    Examples:
      symbn verify mixing.proof
      symbn verify working.txt --model disease_test.bn --question 'P(Disease | Test)'
      symbn verify five_nodes.proof --model five_nodes.bn --goal 'D _|_ E | A, C'
    """
    opened = common.open_document(model).model if model else None
    result = verifying.verify(read_text(file), model=opened, source=str(file), **options)
    out.add(result.blocks, result.as_dict)
    out.finish(0 if result else common.FAILED)
