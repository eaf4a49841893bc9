"""Marks on a student's answer, working or proof. The solution is a job of its own."""

from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from symbn.marking.terms import read_terms
from symbn.marking.verdicts import Check
from symbn.marking.verifying import verify, verify_answer
from symbn.render.notebook import abridged_html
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


def marked_steps(form: Form) -> Reply:
    """Working that answers `question` or, without one, a proof of `goal`."""
    text, source = form.text("answer"), "your text"
    if form.text("question").strip():
        result = verify_answer(text, _key(form), source)
    else:
        given = premises(form)
        result = verify(
            text,
            goal=form.text("goal").strip() or None,
            given=given,
            model=None if given else form.model.with_confounders,
            positive=form.flag("positive"),
            source=source,
        )
    return {"verdict": result.verdict, "diagnosisHtml": abridged_html(result.blocks())}
