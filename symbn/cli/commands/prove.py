"""`symbn prove`."""

from pathlib import Path
from typing import Any

import click

from symbn import limits
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.topics.independence.proving import prover


@click.command()
@click.argument("goal")
@click.option("--given", multiple=True, metavar="STATEMENT", help="A premise. Repeat it for more.")
@common.model_option("Start from the Markov statements of this model's graph.")
@click.option(
    "--markov",
    type=click.Choice(["global", "local", "pairwise"]),
    help="Which statements of an undirected graph are assumed. By default, all its separations.",
)
@click.option("--positive", is_flag=True, help="Speak only of strictly positive distributions.")
@click.option("--algebra", is_flag=True, help="Also argue from the product of the model's tables.")
@common.time_limit_option(limits.PROOF_SECONDS, "Say 'unknown' after this long.")
@common.presenting
def prove(goal: str, model: Path | None, out: common.Output, **options: Any) -> None:
    """Prove an independence, or refute it with a table.

    Write a statement as 'X _|_ Y, W | Z', or as 'I(X, Z, {Y, W})' with the condition in the
    middle. Exits with 0 if GOAL is proved, 1 if it is refuted or unknown, and 2 on bad input.

    \b
    Examples:
      symbn prove 'X _|_ W | Z, Y' --given 'X _|_ Y, W | Z'
      symbn prove 'X _|_ Y, W' --given 'X _|_ Y | W' --given 'X _|_ W | Y' --positive
      symbn prove 'I(D, {A, C}, E)' --model five_nodes.bn
      symbn prove 'A _|_ C | B' --model moving_sums.bn --algebra
      symbn prove 'A _|_ C | B' --model chain_of_four.bn --markov pairwise --positive
      symbn prove 'chain rule' --model burglary.bn
    """
    graph = common.open_document(model).model if model else None
    with progress_bar().task("searching"):
        found = prover.prove(goal, model=graph, **options)
    out.add(found.blocks, found.as_dict)
    out.finish(0 if found else common.FAILED)
