"""`symbn sample`."""

from functools import partial
from pathlib import Path
from typing import get_args

import click

from symbn.asking.answer import Answer
from symbn.asking.pictures import drawing
from symbn.cli import common
from symbn.cli.progress import progress_bar
from symbn.formats.saving import together
from symbn.formats.spreadsheets import check_writable
from symbn.topics.sampling import given_samples
from symbn.topics.sampling import sample as sampler
from symbn.topics.sampling.names import Sampler


def _refuse(flag: str, others: dict[str, object]) -> None:
    for other, value in others.items():
        if value is not None:
            raise click.UsageError(f"{flag} draws nothing at random, so it takes no {other}.")


@click.command()
@common.model_argument
@click.argument("question", required=False)
@click.option("--given", multiple=True, metavar="EVIDENCE", help="What stands after the bar.")
@click.option(
    "--method",
    type=click.Choice(get_args(Sampler), case_sensitive=False),
    help="[default: forward, or weighting if there is evidence]",
)
@click.option(
    "-n",
    "--samples",
    type=click.IntRange(1),
    metavar="N",
    help=f"How many, rejected ones included.  [default: {sampler.SAMPLES}]",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="[default: a new one, printed]")
@click.option(
    "--burn-in",
    type=click.IntRange(0),
    metavar="N",
    help=f"Gibbs: throw the first N rounds away.  [default: {sampler.BURN_IN}]",
)
@click.option("--thin", type=click.IntRange(1), metavar="N", help="Gibbs: keep one round in N.")
@click.option("--start", metavar="STATES", help="Gibbs: the first state of each variable.")
@click.option("-o", "--output", type=common.OUTPUT, help="Save the samples as .csv, .tsv or .xlsx.")
@click.option(
    "--plot", type=common.OUTPUT, help="Draw the convergence as .svg, .png, .pdf or .tex."
)
@click.option("--numbers", metavar="LIST", help="Draw exactly, from these random numbers.")
@click.option(
    "--from", "source", type=common.FILE, help="Estimate exactly, from the samples in a file."
)
@common.steps_option
@common.presenting_on_stdout
def sample(
    model: Path,
    question: str | None,
    given: tuple[str, ...],
    method: Sampler | None,
    samples: int | None,
    seed: int | None,
    burn_in: int | None,
    thin: int | None,
    start: str | None,
    output: Path | None,
    plot: Path | None,
    numbers: str | None,
    source: Path | None,
    steps: bool,
    out: common.Output,
) -> None:
    """Draw samples, and estimate a probability or those of every variable.

    \b
    Examples:
      symbn sample sprinkler.bn 'P(Rain | Wet)' --method gibbs --seed 1 --plot trace.svg
      symbn sample sprinkler.bn -n 100000 -o samples.csv
      symbn sample sprinkler.bn 'P(Rain | Wet)' --from samples.csv
      symbn sample sprinkler.bn --given Wet --numbers '.31 .58 .04' --steps

    \b
    Exact questions, which 'symbn ask' and 'symbn check' take too:
      weight(Cloudy, Rain | Sprinkler, Wet)     the likelihood weight of a sample
      gibbs(Cloudy | Sprinkler, Rain)           a draw given the Markov blanket
      transition(Cloudy, Rain | Sprinkler, Wet; random)       the Gibbs matrix
      sample(.31, .58, .04 | Wet)               samples from random numbers
      estimate(Rain; Rain: .4, ~Rain: .2)       the estimate from given samples
    """
    at_random: dict[str, object] = {"--samples": samples, "--seed": seed, "--burn-in": burn_in}
    at_random |= {"--thin": thin, "--output": output, "--plot": plot}
    if output:
        check_writable(output)
    if plot:
        drawing.format_of(plot)
    network, evidence = common.open_document(model).model, ", ".join(given)
    answers: list[Answer]
    exact = None if question is None else given_samples.exact_answer(network, question)
    if exact is not None:
        others = {"--given": given or None, "--method": method, "--start": start}
        _refuse("this question", at_random | others | {"--numbers": numbers, "--from": source})
        answers = [exact]
    elif source is not None:
        _refuse("--from", at_random | {"--numbers": numbers, "--start": start})
        request = sampler.Request.read(network, question, evidence)
        answers = [given_samples.from_file(request, source, method == "weighting")]
    elif numbers is not None:
        _refuse("--numbers", at_random)
        request = sampler.Request.read(network, question, evidence)
        answers = given_samples.from_numbers(request, numbers, method, start)
    else:
        answers = []
        drawn = sampler.sample(
            network,
            question,
            given=evidence,
            method=method,
            samples=samples or sampler.SAMPLES,
            seed=seed,
            burn_in=burn_in,
            thin=thin,
            start=start,
            progress=progress_bar(),
        )
        common.note(*sampler.Request.read(network, question, evidence).notes())
        with together():
            if plot:
                drawn.plot().save(plot)
            if output:
                drawn.save(output)
        out.add(partial(drawn.blocks, steps), partial(drawn.as_dict, steps))
    common.note(*dict.fromkeys(note for found in answers for note in found.notes))
    for found in answers:
        out.add(partial(found.blocks, steps), partial(found.as_dict, out.style.digits, steps))
    out.finish()
