"""`symbn ask`."""

from functools import partial
from pathlib import Path

import click

from symbn.cli import common
from symbn.errors import QuestionError, SymbnError
from symbn.explain.manner import Manner
from symbn.grading.checking import question_of_line
from symbn.language.lines import Line
from symbn.language.questions import whole
from symbn.questions.asking import answer, guarded, options_for
from symbn.questions.registry import read_question


@click.command()
@common.model_argument
@click.argument("questions", nargs=-1, metavar="[QUESTION]...")
@common.steps_option
@common.manner_options
@click.option("--order", default="", metavar="A,B,…", help="Eliminate these variables first.")
@common.memory_option
@common.presenting
def ask(
    model: Path,
    questions: tuple[str, ...],
    steps: bool,
    manner: Manner | None,
    order: str,
    max_memory: int,
    out: common.Output,
) -> None:
    """Answer questions about a model, exactly.

    MODEL is a .bn or .bif file, which may be gzipped. Without a QUESTION, the file's own
    ask and check lines are answered. Put each question in single quotes.

    \b
    Examples:
      symbn ask disease_test.bn 'P(Disease | Test)'
      symbn ask disease_test.bn 'P(Disease | Test)' --steps -o solution.html
      symbn ask burglary.bn 'P(Burglary=* | John, ~Mary)' 'mpe(John, Mary)'
      symbn ask murder.bn 'P(david | factor(david: k))' --json

    \b
    Other questions:
      P(A or not B | C=low)          P(A | B) * P(B) / P(A)     odds(A)
      P(A | jeffrey(B: .7))          P(A | do(B))               map(X, Y | A)
      entropy(X | Y)    MI(X; Y)     KL(P(X=* | A); P(X=*))     parameters
      P(A) where p = 1/3             solve(P(A) = 1/2, p)       stationary(X)
      P(Rain[2] | Umbrella[1..5])    dsep(X _|_ Y | Z)
    """
    out.protect(model)
    document = common.open_document(model)
    options = options_for(document.model, order, max_memory)
    requests = [Line("ask", whole(text)) for text in questions] or document.requests
    if not requests:
        example = f"P({document.model.variables[0]})"
        raise QuestionError(
            f"{model} has no ask or check lines. Give a question: symbn ask {model} '{example}'"
        )
    steps, exit_code = steps or manner is not None, 0
    for request in requests:
        read = read_question if request.kind == "ask" else question_of_line
        try:
            with guarded(request.place):
                found = answer(document.model, read(document.model, request.place), options, manner)
                out.add(
                    partial(found.blocks, steps, abridge=out.style.abridge),
                    partial(found.as_dict, out.style.digits, steps),
                )
        except SymbnError as error:
            common.report(error)
            exit_code = common.BAD_INPUT
    out.finish(exit_code)
