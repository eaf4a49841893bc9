"""`symbn check`."""

from functools import partial
from pathlib import Path

import click

from symbn.cli import common
from symbn.derivation.records import Block, Remark, Typed
from symbn.errors import QuestionError, SymbnError
from symbn.grading.checking import Check, check_answer, check_line
from symbn.inference.situation import Options
from symbn.language.questions import whole
from symbn.render.outcome import Outcome


def _blocks(result: Check, where: str) -> list[Block]:
    blocks = result.expected.blocks()
    if isinstance(blocks[0], Remark):
        blocks[0] = Outcome((f"{result.verdict}  ", *blocks[0].text))
    else:
        blocks.insert(0, Outcome((result.verdict,)))
    if result.verdict != "exact":
        blocks.append(Outcome((f"{where} says ", Typed(str(result.claimed))), indent=9))
    return blocks


@click.command()
@common.model_argument
@click.argument("question", required=False)
@click.argument("answer", required=False)
@common.memory_option
@common.presenting
def check(
    model: Path,
    question: str | None,
    answer: str | None,
    max_memory: int,
    out: common.Output,
) -> None:
    """Verify an answer, or the check lines of a file, by exact equality.

    Exits with 0 if all are exact, 1 if one is wrong, and 2 on bad input.

    \b
    Examples:
      symbn check disease_test.bn
      symbn check disease_test.bn 'P(Disease | Test)' 190/4186
    """
    if question is not None and answer is None:
        raise click.UsageError("a QUESTION needs its ANSWER. To see the answer, use 'symbn ask'.")
    document = common.open_document(model)
    if question is not None and answer is not None:
        jobs = {"the answer": partial(check_answer, document.model, whole(question), whole(answer))}
    else:
        places = (line.place for line in document.requests if line.kind == "check")
        jobs = {f"{model}:{p.line}": partial(check_line, document.model, p) for p in places}
    if not jobs:
        raise QuestionError(f"{model} has no check lines. Add one, such as: check P(A) = 1/2")
    out.protect(model)
    exit_code, exact = 0, 0
    for where, job in jobs.items():
        try:
            result = job(Options(max_memory=max_memory))
        except SymbnError as error:
            common.report(error)
            exit_code = common.BAD_INPUT
            continue
        out.add(partial(_blocks, result, where), result.as_dict)
        exact += result.verdict == "exact"
    if question is None and not out.as_json:
        click.echo(f"{exact} of {len(jobs)} exact", err=True)
    out.finish(exit_code or common.FAILED * (exact < len(jobs)))
