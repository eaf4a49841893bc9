"""`symbn check`."""

from functools import partial
from pathlib import Path

import click

from symbn.cli import common
from symbn.errors import QuestionError, SymbnError
from symbn.grading.checking import Check, check_answer, check_line
from symbn.inference.situation import Options
from symbn.language.questions import whole


def _text(result: Check, where: str, digits: int, abridge: bool) -> str:
    first, *others = result.expected.text(digits, abridge=abridge).split("\n")
    lines = [f"{result.verdict}  {first}", *(f"       {line}" for line in others)]
    if result.verdict != "exact":
        lines.append(f"         {where} says {result.claimed}")
    return "\n".join(lines)


@click.command()
@common.model_argument
@click.argument("question", required=False)
@click.argument("answer", required=False)
@common.json_option
@common.digits_option
@common.memory_option
@common.output_option
def check(
    model: Path,
    question: str | None,
    answer: str | None,
    as_json: bool,
    digits: int,
    max_memory: int,
    output: Path | None,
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
    results, exit_code, exact = common.Output(output, model), 0, 0
    for where, job in jobs.items():
        try:
            result = job(Options(max_memory=max_memory))
        except SymbnError as error:
            common.report(error)
            exit_code = common.BAD_INPUT
            continue
        results.write(
            result.as_dict() if as_json else _text(result, where, digits, results.abridges)
        )
        exact += result.verdict == "exact"
    if question is None and not as_json:
        click.echo(f"{exact} of {len(jobs)} exact", err=True)
    results.finish(exit_code or common.FAILED * (exact < len(jobs)))
