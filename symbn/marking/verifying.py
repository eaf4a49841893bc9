"""`verify`: a person's working, which is a proof, equations and statements, or both."""

from collections.abc import Callable
from functools import partial

from symbn.asking.asking import checked_model
from symbn.asking.shapes.words import Proof
from symbn.errors import Message, Option, ParseError, QuestionError, SymbnError
from symbn.inference.conditioned import Options
from symbn.language.proof_file import is_argument, split_kinds
from symbn.language.prose.claims import Unread
from symbn.language.questions import whole
from symbn.marking.do_calculus.marker import (
    cites_rules,
    is_derivation,
    verify_derivation,
    verify_rules,
)
from symbn.marking.keys import BareKey
from symbn.marking.working.marker import MarkedText, mark_text
from symbn.marking.working.report import verification
from symbn.model.base import Model
from symbn.proof.premises import MarkovProperty
from symbn.topics.causal.questions.identify import Identify
from symbn.topics.independence.proving import tasks
from symbn.topics.independence.proving.question import Prove
from symbn.topics.independence.proving.results import Verification
from symbn.topics.independence.proving.verifier import verify_proof


def verify(
    text: str,
    *,
    goal: tasks.StatementLike | None = None,
    given: tasks.Statements = (),
    model: Model | None = None,
    question: str | None = None,
    positive: bool = False,
    strict: bool = False,
    source: str = "<proof>",
    markov: MarkovProperty | None = None,
) -> Verification:
    """Checks a typed proof of an independence, or working about `model`.

    >>> verify('''
    ... 1. X _|_ Y, W | Z   given
    ... 2. X _|_ W | Z      weak union from 1
    ... ''').message
    'line 2: weak union moves what leaves a side into the condition, which gives Y, Z, not Z. ...'

    With a `goal` or `given`, the task is set: the proof may assume only those statements and the
    Markov statements of `model`. With a `goal`, it may use intersection only if `positive`. Unless
    `strict`, symmetry may be left implicit. A proof that cannot be read raises a `SymbnError`, in
    which `source` names it. Working is `incomplete` if a line of it cannot be read, or if it does
    not answer the `question`. Of an undirected graph, a proof may assume any separation, unless
    `markov` is "local" or "pairwise".
    """
    tasks.check_property(markov, model if model is None else checked_model(model))
    if question is None:
        return _verified(text, goal, given, model, positive, strict, source, markov)
    if model is None:
        raise QuestionError(
            Message("a question needs its model. Name it with ", Option("model"), ".")
        )
    if goal is not None or given or markov:
        raise QuestionError("give either a question, or the goal and premises of a proof.")
    key = BareKey(checked_model(model), whole(question), Options())
    return verify_answer(text, key, source, strict)


def verify_answer(text: str, key: BareKey, source: str, strict: bool = False) -> Verification:
    """Working that must answer the question of `key`, to the precision that it demands."""
    if isinstance(key.expected.shape, Proof) and isinstance(task := key.body, Prove):
        model = task.graph(key.model)
        return _verified(
            text, task.goal, task.premises, model, task.positive, strict, source, task.markov
        )
    _check_text(text, source)
    return _working(text, key.model, source, strict, False, key)


def _check_text(text: str, source: str) -> None:
    if not isinstance(text, str):
        raise QuestionError(f"verify takes the text of a proof or of equations, not {text!r}.")
    if not text.strip():
        raise ParseError(f"{source} is empty. It should hold a proof, or equations.")


def _verified(
    text: str,
    goal: tasks.StatementLike | None,
    given: tasks.Statements,
    model: Model | None,
    positive: bool,
    strict: bool,
    source: str,
    markov: MarkovProperty | None,
) -> Verification:
    _check_text(text, source)
    if model is not None and goal is None and not given:
        return _working(text, checked_model(model), source, strict, positive, markov=markov)
    proof, rest = split_kinds(text)
    if not proof and goal is None and not given:
        raise QuestionError(
            Message(f"{source} holds equations. Name their model with ", Option("model"), ".")
        )
    # Equations that are true must not pass for a proof of the goal.
    result = verify_proof(
        proof or text,
        goal,
        given,
        model,
        positive=positive,
        strict=strict,
        source=source,
        markov=markov,
    )
    if not (result and rest):
        return result
    if model is not None:
        return verification(mark_text(model, rest, source), result.blocks())
    why = "without a model, equations and numbers cannot be marked."
    lines = enumerate(rest.split("\n"), 1)
    unread = [Unread(line.strip(), number, why) for number, line in lines if line.strip()]
    return verification(MarkedText(unread=unread), result.blocks())


def _working(
    text: str,
    model: Model,
    source: str,
    strict: bool,
    positive: bool,
    key: BareKey | None = None,
    markov: MarkovProperty | None = None,
) -> Verification:
    """Statements are a proof if they cite its rules, or stand alone with nothing to answer.

    Each separation of an undirected graph is a premise, so there they always need the rules.
    """
    question = key.body if key else None
    if is_derivation(text, model, question):
        return verify_derivation(
            text, model, source, question if isinstance(question, Identify) else None
        )
    if cites_rules(text, model):
        of_rules, text = verify_rules(text, model, source)
        if not of_rules:
            return of_rules
    needs_rules = key is not None or (model.undirected is not None and markov is None)
    proof, rest = split_kinds(text, needs_rules=needs_rules, may_be_working=True)
    above = []
    if proof:
        check = partial(
            verify_proof, proof, None, (), model, positive=positive, strict=strict, markov=markov
        )
        if is_argument(proof) and not _is_valid(partial(check, source=source)):
            return verification(mark_text(model, text, source))
        result = check(source=source)
        if not (result and (rest or key)):
            return result
        above = result.blocks()
        if key is not None:
            # What was proved may be the answer.
            rest = _with_conclusion(rest, proof, str(result.conclusion))
    marked = mark_text(model, rest, source, key)
    if not (marked.steps or marked.unread or marked.missing or above):
        raise ParseError(f"{source} holds no equation, such as P(A | B) = P(A, B) / P(B).")
    return verification(marked, above)


def _is_valid(check: Callable[[], Verification]) -> bool:
    try:
        return bool(check())
    except SymbnError:
        return False


def _with_conclusion(rest: str, proof: str, conclusion: str) -> str:
    """The working, with the conclusion on the last line of the proof."""
    last = proof.rstrip().count("\n")
    lines = [*rest.split("\n"), *[""] * last]
    lines[last] += f"; {conclusion}"
    return "\n".join(lines)
