"""Moodle XML, as `question/format/xml` and `question/type/multianswer` of Moodle read it."""

import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element

from flint import fmpq

from symbn.exams.decimals import to_places, without_last_zeros
from symbn.exams.handed import points_text
from symbn.exams.platforms.fields import Choice, Field, Numerical, is_set
from symbn.exams.platforms.platform import Platform, child, xml_bytes
from symbn.exams.platforms.questions import (
    Group,
    Question,
    emphasised,
    note_on,
    reference_of,
    usual_instruction,
)
from symbn.exams.platforms.versions import Posed
from symbn.marking.classes.marker import as_number
from symbn.marking.forms import Form
from symbn.render.platform_html import prose

_GRADES = frozenset(
    [Fraction(n, 10) for n in range(11)]
    + [Fraction(1, n) for n in (3, 4, 6, 7, 8, 9, 20)]
    + [Fraction(2, 3), Fraction(3, 4), Fraction(5, 6)]
)
"""The importer refuses a file with any other. Embedded answers are exempt."""
_LONGEST_NAME = 200
_NO_ANGLE = "Do not type the sign <, which is lost in marking. If you need one, copy: ← ≤"


def _percent(share: Fraction) -> str:
    return without_last_zeros(to_places(fmpq(100 * share.numerator, share.denominator), 5))


def _shares(field: Field) -> list[Fraction]:
    """A wrong tick takes away all that the right ones earn."""
    if isinstance(field, Numerical):
        return [band.share for band in field.bands]
    shares = [option.share for option in field.options]
    return [own / sum(shares) or Fraction(-1) for own in shares] if field.is_multiple else shares


def _is_embedded(question: Question) -> bool:
    fields = question.fields
    return bool(fields[1:]) or any(not {*map(abs, _shares(own))} <= _GRADES for own in fields)


def _inside(html: str) -> str:
    """Moodle splits at a bare ~, # or }, and then reads entities once."""
    return html.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")


def _embedded(field: Field, weight: int) -> str:
    if isinstance(field, Numerical):
        kind, shares = "NUMERICAL", _shares(field)
        answers = [(f"{band.centre}:{band.radius}", band.feedback) for band in field.bands]
    else:
        kind = "MULTIRESPONSE" if field.is_multiple else "MULTICHOICE_V"
        shares = [own.share or Fraction(-field.is_multiple) for own in field.options]
        answers = [(_inside(prose(own.text)), own.feedback) for own in field.options]
    # Only whole percentages are read by every version.
    alternatives = (
        ("=" if share == 1 else f"%{round(100 * share)}%")
        + answer
        + (f"#{_inside(prose(feedback))}" if feedback else "")
        for share, (answer, feedback) in zip(shares, answers, strict=True)
    )
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _weights(question: Question) -> dict[int, int]:
    """Of each field, by its part. They must be whole numbers, so all may be scaled up."""
    exact = {part.place: Fraction(part.points) / len(part.fields) for part in question.held}
    scale = math.lcm(*(own.denominator for own in exact.values()))
    return {place: int(own * scale) if question.points else 1 for place, own in exact.items()}


def _instruction(part: Posed) -> str:
    warning = "" if part.fields or part.is_prose else _NO_ANGLE
    return emphasised(f"{usual_instruction(part)} {warning}".strip())


def _with_fields(part: Posed, weight: int) -> str:
    lines = [_instruction(part)]
    for field in part.fields:
        name = field.name if isinstance(field, Numerical) else ""
        lines.append(f"<div>{prose(f'{name}: ' if name else '')}{_embedded(field, weight)}</div>")
    return "\n".join(lines)


def _html(parent: Element, tag: str, html: str, **attributes: str) -> Element:
    element = child(parent, tag, format="html", **attributes)
    child(element, "text", html)
    return element


def _name(text: str) -> str:
    """Moodle takes tags out of a name."""
    return text.replace("<", "‹").replace(">", "›")[:_LONGEST_NAME]


def _category(quiz: Element, *names: str, info: str) -> None:
    element = child(quiz, "question", type="category")
    # A slash is doubled, and a space keeps it from the one between names.
    path = "/".join(
        f" {n} " if "/" in n else n for n in (_name(n).replace("/", "//") for n in names)
    )
    child(child(element, "category"), "text", f"$course$/top/{path}")
    _html(element, "info", f"<p>{info}</p>")


def _kind(question: Question) -> str:
    if _is_embedded(question) or not question.fields:
        return "cloze" if question.fields else "essay"
    if isinstance(field := question.fields[0], Numerical):
        return "numerical"
    return "truefalse" if field.is_truth and {*_shares(field)} == {0, 1} else "multichoice"


def _add_answers(element: Element, field: Field, kind: str) -> None:
    if isinstance(field, Numerical):
        for band in field.bands:
            answer = child(element, "answer", fraction=_percent(band.share))
            child(answer, "text", band.centre)
            child(answer, "tolerance", band.radius)
            _html(answer, "feedback", prose(band.feedback))
        return
    if kind == "multichoice":
        child(element, "single", "false" if field.is_multiple else "true")
        child(element, "shuffleanswers", "false")
        child(element, "answernumbering", "none")
    for option, share in zip(field.options, _shares(field), strict=True):
        text = option.answer if kind == "truefalse" else prose(option.text)
        answer = _html(element, "answer", text, fraction=_percent(share))
        _html(answer, "feedback", prose(option.feedback))


def _add_question(quiz: Element, question: Question) -> None:
    kind = _kind(question)
    weights = _weights(question) if kind == "cloze" else {}
    element = child(quiz, "question", type=kind)
    child(child(element, "name"), "text", _name(question.name))
    text = question.text(
        "@@PLUGINFILE@@",
        lambda part: _with_fields(part, weights[part.place]) if weights else _instruction(part),
    )
    holder = _html(element, "questiontext", text)
    for picture in question.pictures:
        content = b64encode(picture.content).decode()
        child(holder, "file", content, name=picture.name, path="/", encoding="base64")
    _html(element, "generalfeedback", question.solution(lambda p: any(map(is_set, p.fields))))
    child(element, "defaultgrade", str(as_number(question.points)))
    child(element, "penalty", "0")
    child(element, "idnumber", question.reference)
    if kind == "essay":
        child(element, "responseformat", "plain")
        child(element, "responsefieldlines", "10")
        _html(element, "graderinfo", question.held[0].solution)
    elif kind != "cloze":
        _add_answers(element, question.fields[0], kind)


class Moodle(Platform):
    name, file = "Moodle", Path("moodle.xml")

    def together(self, parts: Sequence[Sequence[Posed]]) -> list[int]:
        return [own[0].place for own in parts]

    def content(self, title: str, groups: Sequence[Group]) -> bytes:
        quiz, title = Element("quiz"), f"{title[: _LONGEST_NAME // 2]} ({reference_of(groups)})"
        for group in groups:
            worth = points_text(group.drawn[0].points)
            _category(quiz, title, group.name, info=f"Add one random question, worth {worth}.")
            for question in group.drawn:
                _add_question(quiz, question)
            if group.shared:
                info = "Add all of these below the random question, on the same page."
                _category(quiz, title, f"{group.name} (written answers)", info=info)
            for question in group.shared:
                _add_question(quiz, question)
        return xml_bytes(quiz)

    def form(self, question: Question) -> Form:
        def options(part: Posed, field: Choice) -> dict[str, str]:
            return {option.text: option.answer for option in field.options}

        return question.form(options, _is_embedded(question))

    def notes(self, groups: Sequence[Group]) -> Iterator[str]:
        worth = ", ".join(str(as_number(group.drawn[0].points)) for group in groups)
        has_shared = any(group.shared for group in groups)
        yield (
            f"in Moodle's quiz, add a random question from each problem's category, and set "
            f"{'their marks' if groups[1:] else 'its mark'} to {worth}."
            + (" Below each, add all of its written answers." if has_shared else "")
        )
        embedded = (own for group in groups for own in group.drawn if _is_embedded(own))
        parts = (part for question in embedded for part in question.held)
        uneven = {
            part.label: part
            for part in parts
            if any(100 * s % 1 for own in part.fields if not is_set(own) for s in _shares(own))
        }
        yield from note_on(uneven.values(), "Moodle has the shares of {} to a whole percent.")
