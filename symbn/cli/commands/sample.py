"""`symbn sample`."""

from functools import partial
from pathlib import Path
from typing import Any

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

_AT_RANDOM = ("samples", "seed", "burn_in", "thin", "output", "plot")


def _refuse(what: str, *names: str) -> None:
    """Refuses the first of these options that is given."""
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.params[option.name] not in (None, ()):
            flag = option.opts[-1]
            raise click.UsageError(f"{what} draws nothing at random, so it takes no {flag}.")


@click.command()
@common.model_argument
@click.argument("question", required=False)
@click.option("--given", multiple=True, metavar="EVIDENCE", help="What stands after the bar.")
@common.choice_option("--method", Sampler, "[default: forward, or weighting if there is evidence]")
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
    start: str | None,
    output: Path | None,
    plot: Path | None,
    numbers: str | None,
    source: Path | None,
    steps: bool,
    out: common.Output,
    **options: Any,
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
    if output:
        check_writable(output)
    if plot:
        drawing.format_of(plot)
    network, evidence = common.open_document(model).model, ", ".join(given)
    answers: list[Answer]
    exact = None if question is None else given_samples.exact_answer(network, question)
    if exact is not None:
        _refuse("this question", *_AT_RANDOM, "given", "method", "start", "numbers", "source")
        answers = [exact]
    elif source is not None:
        _refuse("--from", *_AT_RANDOM, "numbers", "start")
        request = sampler.Request.read(network, question, evidence)
        answers = [given_samples.from_file(request, source, method == "weighting")]
    elif numbers is not None:
        _refuse("--numbers", *_AT_RANDOM)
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
            start=start,
            progress=progress_bar(),
            **options,
        )
        common.note(*drawn.notes)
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
