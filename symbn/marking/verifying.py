"""`verify`: a person's working, which is a proof, a chain of equations, or both."""

from symbn.errors import Message, Option, ParseError, QuestionError
from symbn.language.proof_file import split_kinds
from symbn.marking.equations.chains import verify_equations
from symbn.model.base import Model
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.results import Verification
from symbn.topics.independence.proving.verifier import verify_proof


def verify(
    text: str,
    *,
    goal: tasks.StatementLike | None = None,
    given: tasks.Statements = (),
    model: Model | None = None,
    positive: bool = False,
    strict: bool = False,
    source: str = "<proof>",
) -> Verification:
    """Checks a typed proof of an independence, or equations about `model`.

    >>> verify('''
    ... 1. X _|_ Y, W | Z   given
    ... 2. X _|_ W | Z      weak union from 1
    ... ''').message
    'line 2: weak union moves what leaves a side into the condition, which gives Y, Z, not Z. ...'

    With a `goal` or `given`, the task is set: the proof may assume only those statements and the
    Markov statements of `model`. With a `goal`, it may use intersection only if `positive`. Unless
    `strict`, symmetry may be left implicit. Text that cannot be read raises a `SymbnError`, in
    which `source` names it.
    """
    if not isinstance(text, str):
        raise QuestionError(f"verify takes the text of a proof or of equations, not {text!r}.")
    if not text.strip():
        raise ParseError(f"{source} is empty. It should hold a proof, or equations.")
    proof, equations = split_kinds(text)
    if equations and not proof and (goal is not None or given):
        # Equations that are true must not pass for a proof of the goal.
        proof, equations = text, ""
    above = []
    if proof or not equations:
        result = verify_proof(
            proof, goal, given, model, positive=positive, strict=strict, source=source
        )
        if not (result and equations):
            return result
        above = result.blocks()
    if model is None:
        raise QuestionError(
            Message(f"{source} holds equations. Name their model with ", Option("model"), ".")
        )
    return verify_equations(model, equations, text, source, above)
