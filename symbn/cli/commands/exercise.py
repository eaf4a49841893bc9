"""`symbn exercise`."""

import random
from collections.abc import Collection
from pathlib import Path

import click

from symbn import limits
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.exams.drills import drills as random_drills
from symbn.exams.exam import Problem, Setter
from symbn.exams.folders import KEY, QUESTIONS, SOLUTIONS
from symbn.exams.handouts import PAPERS, PLATFORMS, Handouts
from symbn.inference.conditioned import Options
from symbn.render.style import NotationName, Style

_NODES = 6


def _summary(variants: int, output: Path, formats: Collection[str]) -> str:
    said = [f"{variants} {'variants are' if variants > 1 else 'variant is'} in {output}."]
    if any(own in formats for own in PAPERS):
        said.append(f"Hand out {output / QUESTIONS}; keep {output / SOLUTIONS} and {output / KEY}.")
    if files := [f"{output / p.file} into {p.name}" for n, p in PLATFORMS.items() if n in formats]:
        said.append(f"Import {' or '.join(files)}, and keep the folder to mark by.")
    return " ".join(said)


@click.command()
@click.argument("sheets", metavar="[SHEET]...", nargs=-1, type=common.FILE)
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
    type=click.Choice([*PAPERS, *PLATFORMS], case_sensitive=False),
    multiple=True,
    help="Of the papers, or moodle, or qti for Canvas. May be repeated.  [default: the papers]",
)
@click.option("--title", metavar="TEXT", help="Of the whole exam.")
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
    sheets: tuple[Path, ...],
    variants: int,
    seed: int,
    choices: int | None,
    drills: int | None,
    nodes: int | None,
    shuffle: bool,
    formats: tuple[str, ...],
    title: str | None,
    notation: NotationName | None,
    output: Path,
    max_memory: int,
) -> None:
    """Make variants of an exam, with worked solutions and a key.

    Each SHEET is one problem: a .bn file with symbols and ask lines. A line such as 'p in 0.1..0.4'
    gives a symbol its range. The numbers are chosen so that the answers are short and differ, and
    no known mistake gives the right one. 'symbn grade FOLDER ANSWERS' then marks the class.

    \b
    Examples:
      symbn exercise screening.bn --variants 30 --seed 1
      symbn exercise screening.bn --choices 4 --format latex -o exam
      symbn exercise one.bn two.bn --title Midterm --format moodle -o midterm
      symbn exercise --drills 8 --nodes 7 -o drills
    """
    if bool(sheets) == bool(drills):
        raise click.UsageError("give a SHEET, or --drills for random graphs, but not both.")
    if (nodes and sheets) or ((choices or shuffle) and drills):
        raise click.UsageError(
            "--nodes goes with --drills, and --choices and --shuffle with a SHEET."
        )
    for sheet in sheets:
        if sheet.resolve().parent == output.resolve():
            raise click.UsageError(f"the variants need a folder of their own, apart from {sheet}.")
    options, formats = Options(max_memory=max_memory, progress=progress_bar()), formats or PAPERS
    if drills:
        problems = [Problem(random_drills(variants, drills, nodes or _NODES, random.Random(seed)))]
    else:
        problems = list(Setter(variants, seed, options, choices, shuffle).problems(sheets))
    handouts = Handouts(problems, title, formats, Style(notation=notation or "not"), options)
    common.note(*(note for own in problems for note in own.notes), *handouts.write(output))
    click.echo(_summary(variants, output, formats))
