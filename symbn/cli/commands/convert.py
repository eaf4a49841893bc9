"""`symbn convert`."""

from dataclasses import replace
from pathlib import Path

import click

from symbn.cli import common
from symbn.formats import recovery, registry
from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.joint import Joint
from symbn.model.temporal import OverTime


def _with_fractions(model: Model) -> tuple[Model, list[str]]:
    if not isinstance(model, CausalGraph):
        return recovery.recovered(model)
    if model.joint is None:
        return model, []
    joint, notes = recovery.recovered(model.joint)
    assert isinstance(joint, Joint)
    return model.with_data(joint, model.measurements), notes


@click.command()
@click.argument("source", metavar="IN", type=common.PATH)
@click.argument("target", metavar="OUT", type=common.OUTPUT, required=False)
@common.output_option("Another way to give OUT.")
@click.option(
    "--fractions",
    is_flag=True,
    help="Recover 1/3 from 0.333333 where the whole row then sums to 1, and report each change.",
)
@common.count_option("--unroll", 0, None, "Write a model over time as a network, up to step N.")
def convert(
    source: Path, target: Path | None, output: Path | None, fractions: bool, unroll: int | None
) -> None:
    """Write a model in another format. The suffixes tell the formats, and .gz may follow.

    \b
    Reads:  .bn .bif .xmlbif .bifxml .xml .net .xdsl .uai .dsc .dne
            .csv .tsv .xlsx (a joint table), .dot .dagitty .bnlearn (a graph)
    Writes: .bn .bif .xmlbif .bifxml .xml .net .uai
            .dot .gv .dagitty .dag (the graph alone)

    A Markov network can be written as .bn or .uai, and an influence diagram as .bn, .net or
    XMLBIF. Only .bn holds all of a causal graph.

    \b
    Examples:
      symbn convert asia.xdsl asia.bn --fractions
      symbn convert burglary.bn burglary.net
      symbn convert smoking.bn smoking.dagitty
    """
    if (target and output) or not (target := target or output):
        raise click.UsageError("name one file to write, as in: symbn convert asia.bif asia.bn")
    registry.check_writable(target)
    document = common.open_document(source)
    model = document.model
    notes: list[str] = []
    if fractions:
        model, notes = _with_fractions(model)
        notes = notes or ["no row holds rounded fractions, so --fractions changed nothing."]
    if unroll is not None:
        if not isinstance(model, OverTime):
            raise click.UsageError(f"--unroll is for a model over time, and {source} is none.")
        model = model.unrolled(unroll)
        notes += model.notes
    common.note(*notes, *registry.save_document(replace(document, model=model), target))
