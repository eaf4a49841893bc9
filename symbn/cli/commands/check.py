"""`symbn check`."""

from collections import Counter
from difflib import get_close_matches
from functools import partial
from pathlib import Path

import click

from symbn.cli import common
from symbn.errors import QuestionError, SymbnError
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key, check_line
from symbn.marking.terms import read_terms
from symbn.marking.verdicts import VERDICTS, Check, quotation
from symbn.working.records import Block, Outcome, Remark

_INDENT = 9


def _blocks(result: Check, where: str, steps: bool) -> list[Block]:
    blocks = result.expected.blocks()
    verdict = result.verdict.ljust(_INDENT)
    if isinstance(blocks[0], Remark):
        blocks[0] = Outcome((verdict, *blocks[0].text))
    else:
        blocks.insert(0, Outcome((result.verdict,)))
    if result.verdict != "exact":
        blocks.append(Outcome((f"{where} says ", quotation(result.answer)), _INDENT))
    blocks += (Outcome(text, _INDENT) for text in result.reasons())
    blocks += result.tables()
    return [*blocks, *result.expected.steps] if steps else blocks


# An answer may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@common.model_argument
@click.argument("question", required=False)
@click.argument("answer", required=False)
@click.option(
    "--require",
    metavar="PRECISION",
    help="What a decimal needs to pass: '3 digits', '4 decimals', 'exact' or 'within 1%'.",
)
@common.steps_option
@common.memory_option
@common.presenting
def check(
    model: Path,
    question: str | None,
    answer: str | None,
    require: str | None,
    steps: bool,
    max_memory: int,
    out: common.Output,
) -> None:
    """Say whether an answer is right and, if not, what went wrong.

    Without a QUESTION and its ANSWER, the file's own check lines are checked. The verdict is
    exact or rounded (exit code 0), or close or wrong (1). An answer that cannot be read gives 2.

    \b
    Examples:
      symbn check disease_test.bn 'P(Disease | Test)' 190/4186
      symbn check disease_test.bn 'P(Disease | Test)' 4.5% --require '3 digits'
      symbn check burglary.bn 'mpe(John, Mary)' '~Burglary, ~Earthquake, Alarm'
      symbn check disease_test.bn
    """
    for word in model.name, question, answer:
        if word and word.startswith("--"):
            options = click.get_current_context().command.params
            known = [flag for option in options for flag in option.opts if flag.startswith("--")]
            raise click.NoSuchOption(word, possibilities=get_close_matches(word, known))
    if question is not None and answer is None:
        raise click.UsageError("a QUESTION needs its ANSWER. To see the answer, use 'symbn ask'.")
    precision = read_terms(whole(require.strip("[] ")) if require else None).precision
    document, settings = common.open_document(model), Options(max_memory=max_memory)
    jobs: dict[str, partial[Check]] = {}
    if question is not None and answer is not None:
        key = Key(document.model, whole(question), settings, precision)
        jobs["the answer"] = partial(key.check, whole(answer))
    else:
        for line in (own for own in document.requests if own.kind == "check"):
            job = partial(check_line, document.model, line, settings, precision)
            jobs[f"{model}:{line.place.line}"] = job
    if not jobs:
        raise QuestionError(f"{model} has no check lines. Add one, such as: check P(A) = 1/2")
    exit_code, counts = 0, Counter[str]()
    for where, job in jobs.items():
        try:
            result = job()
            common.note(*result.expected.notes)
            out.add(partial(_blocks, result, where, steps), result.as_dict)
        except SymbnError as error:
            common.report(error)
            exit_code = common.BAD_INPUT
            continue
        counts[result.verdict] += 1
        exit_code = exit_code or (0 if result.passes else common.FAILED)
    if question is None and not out.as_json:
        others = "".join(f", {counts[v]} {v}" for v in VERDICTS[1:] if counts[v])
        click.echo(f"{counts['exact']} of {len(jobs)} exact{others}", err=True)
    out.finish(exit_code)
