"""Marks on a student's answer, working or proof. The solution is a job of its own."""

from contextlib import suppress

from symbn.asking.shapes.numbers import OneValue
from symbn.errors import SymbnError
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from symbn.marking.terms import read_terms
from symbn.marking.verdicts import Check
from symbn.marking.verifying import verify
from symbn.render.notebook import abridged_html
from symbn.topics.independence.proving.results import Verification
from symbn.web.jobs.form import Form, Reply
from symbn.web.jobs.modelling import own_questions
from symbn.web.jobs.separating import premises
from symbn.working.records import Block, Remark, remark


def _diagnosis(result: Check) -> list[Block]:
    link = "And: " if result.together else "Or: "
    blocks: list[Block] = [Remark(result.remark)] if result.remark else []
    blocks += (remark(link if n else "", *cause.text) for n, cause in enumerate(result.causes))
    if blocks or result.passes:
        return blocks
    return [remark("None of the usual mistakes leads to this. Compare with the solution's steps.")]


def _key(form: Form) -> Key:
    """A question of the file's own keeps its demand for precision, as when it is graded."""
    question = form.text("question")
    line = own_questions(form.document).get(question)
    precision = read_terms(line.terms if line else None).precision
    return Key(form.model, whole(question), Options(max_memory=form.max_memory), precision)


def marked_answer(form: Form) -> Reply:
    result = _key(form).check(whole(form.text("answer")))
    blocks = _diagnosis(result)
    return {"verdict": result.verdict, "diagnosisHtml": abridged_html(blocks) if blocks else ""}


def _ends_in_the_answer(key: Key, result: Verification) -> bool:
    """True too where the question asks for no single value."""
    if not isinstance(key.expected.shape, OneValue):
        return True
    equations = result.as_dict().get("equations")
    with suppress(SymbnError):
        return equations is not None and key.check(whole(equations[-1]["right"])).passes
    return False


def marked_steps(form: Form) -> Reply:
    """A proof of `goal` or, without one, equations about the model that answer `question`."""
    key = _key(form) if form.text("question").strip() else None
    given = premises(form)
    result = verify(
        form.text("answer"),
        goal=form.text("goal").strip() or None,
        given=given,
        model=None if given else form.model,
        positive=form.flag("positive"),
        source="your text",
    )
    is_unfinished = result and key and not _ends_in_the_answer(key, result)
    verdict = "unfinished" if is_unfinished else result.verdict
    return {"verdict": verdict, "diagnosisHtml": abridged_html(result.blocks())}
