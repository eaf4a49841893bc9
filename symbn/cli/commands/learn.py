"""`symbn learn`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.formats.registry import check_writable, save_document
from symbn.language.model_file import Document
from symbn.topics.learning import learn as learning
from symbn.topics.learning.structure.scores import ScoreName


def _many(flag: str, metavar: str, help: str) -> common.Decorator:
    return click.option(flag, multiple=True, metavar=metavar, help=help)


@click.command()
@click.argument("data", type=common.PATH)
@common.model_option("The graph and the states and, for EM, the starting tables.", "M")
@common.output_option("Save the model in this file, in the format of its suffix.")
@_many(
    "--pseudocount",
    "N",
    "Add N, a number or a symbol, to every count; or to some, as in 'X=low: 3'. May be repeated.",
)
@click.option(
    "--iterations",
    type=int,
    metavar="N",
    help="Take N exact steps of EM.  [default: to convergence, in floating point]",
)
@common.choice_option(
    "--structure",
    learning.Structure,
    "Learn the graph too.  [default without --model: best up to 12 variables, else climb]",
)
@common.choice_option(
    "--score", ScoreName, "What best and climb go by.  [default: bdeu; bic if the data have gaps]"
)
@click.option("--ess", metavar="N", help="The equivalent sample size of BDeu.  [default: 1]")
@_many("--edge-prior", "W", "Each edge multiplies a graph's prior by W; or one, as in 'A -> B: 3'.")
@_many("--require", "EDGES", "Edges that the graph must have, as in 'A -> B, B -> C'.")
@_many("--forbid", "EDGES", "Edges that it must not have.")
@click.option("--max-parents", type=int, metavar="N", help="The most parents of one variable.")
@click.option("--root", metavar="X", help="The root of the Chow–Liu tree.  [default: the first]")
@click.option("--count", metavar="COLUMN", help="How often each row was seen.  [default: count]")
@_many("--missing", "TEXT", "A cell that is a gap, as an empty one and ? are.")
@_many("--ignore", "COLUMN", "Leave this column out.")
@_many("--hidden", "X", "A variable of the model that is never observed.")
@click.option("--seed", default=0, metavar="N", help="For EM's random choices.  [default: 0]")
@common.steps_option
@common.presenting_on_stdout
def learn(
    data: Path,
    model: Path | None,
    output: Path | None,
    steps: bool,
    out: common.Output,
    **options: Any,
) -> None:
    """Learn a model's tables, or its graph too, from data.

    DATA is a CSV or XLSX file with a column for each variable, and perhaps one called count. An
    empty cell or ? is a gap. With gaps or hidden variables the method is EM; else it is counting.

    \b
    Examples:
      symbn learn cancer.csv --model cancer.bn --pseudocount 1 -o learned.bn
      symbn learn candy.csv --model candy.bn --iterations 1 --steps
      symbn learn weather.csv --structure chow-liu -o tree.bn
      symbn learn weather.csv --structure best --score k2 --forbid 'Wet -> Rain'
    """
    if output:
        check_writable(output)
    start = common.open_document(model).model if model else None
    learned = learning.learn(data, start, **options, progress=progress_bar())
    common.note(*learned.notes)
    if output:
        common.note(*save_document(Document(learned.model), output, learned.summary))
    digits = out.style.digits
    out.add(partial(learned.blocks, steps, digits), partial(learned.as_dict, digits, steps))
    out.finish()
