"""`symbn exercise`."""

import random
from pathlib import Path

import click

from symbn import limits
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.exams.choices import evened, with_choices
from symbn.exams.drills import drills as random_drills
from symbn.exams.folders import KEY, QUESTIONS, SOLUTIONS
from symbn.exams.handouts import Handouts
from symbn.exams.selection import select
from symbn.exams.shuffling import shuffled
from symbn.exams.template import Template
from symbn.inference.conditioned import Options
from symbn.marking.papers import load_paper
from symbn.render.style import Format, NotationName, Style

_NODES = 6
_FORMATS: tuple[Format, ...] = ("latex", "html", "markdown")


@click.command()
@click.argument("sheet", required=False, type=common.FILE)
@common.count_option(
    "--variants", 1, limits.VARIANTS, "How many to make.  [default: 10]", default=10
)
@click.option(
    "--seed", type=int, default=0, help="The same seed gives the same files.  [default: 0]"
)
@common.count_option(
    "--choices", 2, limits.CHOICES, "Set multiple choice, with known mistakes as the wrong choices."
)
@common.count_option(
    "--drills",
    1,
    limits.DRILLS,
    "In place of a SHEET: so many d-separations to decide, on a random graph.",
)
@common.count_option(
    "--nodes", 4, limits.DRILL_NODES, f"The size of that graph.  [default: {_NODES}]"
)
@click.option(
    "--shuffle",
    is_flag=True,
    help="For a SHEET on a bare graph: deal out its names anew in each variant.",
)
@click.option(
    "--format",
    "formats",
    type=click.Choice(_FORMATS, case_sensitive=False),
    multiple=True,
    help="Of questions and solutions. May be repeated.  [default: all three]",
)
@common.notation_option
@click.option(
    "-o",
    "--output",
    type=common.FOLDER,
    default="variants",
    metavar="FOLDER",
    help="Earlier variants in it are replaced.  [default: variants]",
)
@common.memory_option
def exercise(
    sheet: Path | None,
    variants: int,
    seed: int,
    choices: int | None,
    drills: int | None,
    nodes: int | None,
    shuffle: bool,
    formats: tuple[Format, ...],
    notation: NotationName | None,
    output: Path,
    max_memory: int,
) -> None:
    """Make variants of a sheet, with worked solutions and a key.

    SHEET is a .bn file with symbols and ask lines. A line such as 'p in 0.1..0.4' gives a symbol
    its range. The numbers are chosen so that the answers are short and differ, and no known mistake
    gives the right one. 'symbn grade FOLDER ANSWERS' then marks by a column headed variant.

    \b
    Examples:
      symbn exercise screening.bn --variants 30 --seed 1
      symbn exercise screening.bn --choices 4 --format latex -o exam
      symbn exercise --drills 8 --nodes 7 -o drills
    """
    if (sheet is None) == (drills is None):
        raise click.UsageError("give a SHEET, or --drills for random graphs, but not both.")
    if (nodes and sheet) or ((choices or shuffle) and drills):
        raise click.UsageError(
            "--nodes goes with --drills, and --choices and --shuffle with a SHEET."
        )
    if sheet and sheet.resolve().parent == output.resolve():
        raise click.UsageError(f"the variants need a folder of their own, apart from {sheet}.")
    options, chance = Options(max_memory=max_memory, progress=progress_bar()), random.Random(seed)
    data: dict[Path, Path] = {}
    if sheet is None:
        made, notes = random_drills(variants, drills or 1, nodes or _NODES, chance), list[str]()
    elif (paper := load_paper(sheet)).document.model.is_bare or shuffle:
        made, notes = shuffled(paper, sheet, variants, chance, options)
    else:
        template = Template(paper, sheet)
        (made, notes), data = select(template, variants, seed, options), template.data_files()
    if choices:
        every = options.progress.over(made, "finding choices")
        made, few = evened([with_choices(own, choices, chance, options) for own in every], choices)
        notes += few
    style = Style(notation=notation or "not")
    handouts = Handouts(made, sheet or Path(), formats or _FORMATS, style, options)
    common.note(*notes, *handouts.write(output, data))
    click.echo(
        f"{variants} {'variants are' if variants > 1 else 'variant is'} in {output}. Hand out "
        f"{output / QUESTIONS}; keep {output / SOLUTIONS} and {output / KEY}."
    )
