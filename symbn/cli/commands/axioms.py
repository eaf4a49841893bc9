"""`symbn axioms`."""

from pathlib import Path

import click

from symbn.asking.arguments import variable_names
from symbn.asking.asking import guarded
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.inference.conditioned import Options
from symbn.topics.independence.axioms import try_axioms


@click.command()
@common.model_argument
@click.argument("variables", nargs=-1, metavar="[VARIABLE]...")
@common.memory_option
@common.presenting
def axioms(model: Path, variables: tuple[str, ...], max_memory: int, out: common.Output) -> None:
    """Try the graphoid axioms on every instance in a small model.

    For symmetry, decomposition, weak union, contraction and intersection, it counts the
    instances whose premises hold, and shows those whose conclusion fails. In a large model,
    name a few VARIABLEs: the others are summed out.

    \b
    Examples:
      symbn axioms three_copies.bn
      symbn axioms asia.bn Smoker Cancer Bronchitis XRay --json
    """
    loaded = common.open_document(model).model
    names = variable_names(loaded, [name for word in variables for name in word.split(",") if name])
    options = Options(max_memory=max_memory, progress=progress_bar())
    with guarded(None):
        report = try_axioms(loaded, tuple(dict.fromkeys(names)), options)
        out.add(report.blocks, report.as_dict)
    out.finish()
