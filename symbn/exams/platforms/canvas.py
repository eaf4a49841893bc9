"""A QTI 1.2 package, as the importer of Canvas reads it into a classic quiz.

That importer counts every number or text that a question lists as right, whatever it is to earn.
So only a choice can carry a mistake. Other mistakes are listed below the solution.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element

from symbn.errors import TooLarge
from symbn.exams.decimals import rounding_for
from symbn.exams.platforms.fields import Choice, Field, Numerical, Option, is_set
from symbn.exams.platforms.numerical import USUAL_ROUNDING
from symbn.exams.platforms.platform import Platform, child, xml_bytes
from symbn.exams.platforms.questions import (
    NUMBER_ALONE,
    Group,
    Question,
    emphasised,
    is_alike,
    note_on,
    reference_of,
    usual_instruction,
)
from symbn.exams.platforms.versions import Posed
from symbn.marking.classes.marker import FOLLOW_THROUGH, as_number
from symbn.marking.forms import Form
from symbn.render.platform_html import prose

_LONGEST_TEXT = 16_384
"""Canvas puts a sentence of its own in the place of a longer question."""
_PICTURES, _RESPONSE = "pictures", "response1"
_FINE_DIGITS = 12
_BLANKS, _DROPDOWNS = "fill_in_multiple_blanks_question", "multiple_dropdowns_question"


def _kind(question: Question) -> str:
    fields = question.fields
    if fields[1:]:
        return _DROPDOWNS if all(isinstance(own, Choice) for own in fields) else _BLANKS
    if not fields or isinstance(fields[0], Numerical):
        return "numerical_question" if fields else "essay_question"
    if fields[0].is_multiple:
        return "multiple_answers_question"
    return "true_false_question" if fields[0].is_truth else "multiple_choice_question"


def _blank(question: Question, part: Posed, place: int) -> str:
    """No text of a user's has it by chance."""
    return f"b{question.reference}_{part.place + 1}_{place + 1}"


def _in_dropdown(part: Posed, option: Option) -> str:
    """With the label, since the export of responses passes over a list that is left empty."""
    return f"{part.label}: {option.text}"


def _typed(field: Choice, option: Option) -> list[str]:
    """What a student may type into a blank for it."""
    if field.is_truth:
        return [option.answer, option.answer[0]]
    return [option.text[1], option.text[:3], option.text[1:3]]


def _instruction(part: Posed, kind: str) -> str:
    field = part.fields[0] if part.fields else None
    if isinstance(field, Numerical) and part.precision.is_exact:
        return "Type a whole number."
    if kind != _BLANKS:
        return usual_instruction(part)
    if isinstance(field, Choice):
        return "Type true or false." if field.is_truth else "Type the letter."
    rounding = rounding_for(part.precision) or USUAL_ROUNDING
    return f"{NUMBER_ALONE} Unless it is whole, round it to {rounding}."


def _answering(question: Question, part: Posed) -> str:
    kind = _kind(question)
    lines = [emphasised(said)] if (said := _instruction(part, kind)) else []
    for place, field in enumerate(part.fields if kind in (_BLANKS, _DROPDOWNS) else ()):
        if kind == _BLANKS and isinstance(field, Choice) and not field.is_truth:
            lines += (f"<p>{prose(option.text)}</p>" for option in field.options)
        name = field.name if isinstance(field, Numerical) else ""
        lines.append(f"<p>{prose(name or 'Answer')}: [{_blank(question, part, place)}]</p>")
    return "\n".join(lines)


def _wrapped(html: str) -> str:
    """Canvas escapes a text anew unless it has an attribute, and may typeset only in this class."""
    return f'<div class="mathjax_process">{html}</div>'


def _text(question: Question) -> str:
    text = question.text(f"$IMS-CC-FILEBASE$/{_PICTURES}", lambda part: _answering(question, part))
    # A bracket that is never closed would hide the next blank from the page of results.
    text = _wrapped(re.sub(r"\[(?![^\[\]]*\])", "［", text) if question.fields[1:] else text)
    if len(text) > _LONGEST_TEXT:
        raise TooLarge(
            f"{question.name} has {len(text):,} characters, and Canvas takes {_LONGEST_TEXT:,}. "
            "Split the sheet, or hide a large table."
        )
    return text


def _material(parent: Element, text: str, kind: str = "html") -> None:
    child(child(parent, "material"), "mattext", text, texttype=f"text/{kind}")


def _decimal(number: Fraction) -> str:
    """Of one whose digits end."""
    return f"{Decimal(number.numerator) / number.denominator:f}"


class _Item:
    def __init__(self, parent: Element, question: Question) -> None:
        self._question, self._labels, kind = question, 100, _kind(question)
        self._item = child(parent, "item", ident=f"i{question.reference}", title=question.name)
        data = child(child(self._item, "itemmetadata"), "qtimetadata")
        for label, entry in (
            ("question_type", kind),
            ("points_possible", as_number(question.points)),
        ):
            holder = child(data, "qtimetadatafield")
            child(holder, "fieldlabel", label)
            child(holder, "fieldentry", str(entry))
        self._shown = child(self._item, "presentation")
        _material(self._shown, _text(question))
        self._rules = child(self._item, "resprocessing")
        scale = {"maxvalue": "100", "minvalue": "0", "varname": "SCORE", "vartype": "Decimal"}
        child(child(self._rules, "outcomes"), "decvar", **scale)
        child(self._feedback("general_fb", question.solution(lambda _: True)), "other")
        if kind in (_BLANKS, _DROPDOWNS):
            self._blanks(kind)
        elif question.fields and isinstance(field := question.fields[0], Choice):
            self._choices(field)
        else:
            self._typed_in(question.fields)

    def _feedback(self, name: str, html: str) -> Element:
        """Gives the place for the test on which it is shown."""
        _material(child(child(self._item, "itemfeedback", ident=name), "flow_mat"), _wrapped(html))
        rule = child(self._rules, "respcondition", **{"continue": "Yes"})
        test = child(rule, "conditionvar")
        child(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
        return test

    def _scoring(self, action: str = "Set", score: str = "100") -> Element:
        """Gives the place for the test that a right answer passes."""
        rule = child(
            self._rules, "respcondition", **{"continue": "No" if action == "Set" else "Yes"}
        )
        test = child(rule, "conditionvar")
        child(rule, "setvar", score, action=action, varname="SCORE")
        return test

    def _listed(
        self, holder: Element, response: str, texts: Sequence[tuple[str, str]]
    ) -> list[str]:
        """Each text comes with its feedback. Gives their identifiers."""
        choices, names = child(holder, "render_choice"), []
        for text, feedback in texts:
            self._labels += 1
            names.append(name := str(self._labels))
            _material(child(choices, "response_label", ident=name), text, "plain")
            if feedback:
                test = self._feedback(f"{name}_fb", prose(feedback))
                child(test, "varequal", name, respident=response)
        return names

    def _choices(self, field: Choice) -> None:
        count = "Multiple" if field.is_multiple else "Single"
        holder = child(self._shown, "response_lid", ident=_RESPONSE, rcardinality=count)
        names = self._listed(holder, _RESPONSE, [(own.text, own.feedback) for own in field.options])
        every = child(self._scoring(), "and") if field.is_multiple else None
        for name, option in zip(names, field.options, strict=True):
            if every is not None:
                test = every if option.share == 1 else child(every, "not")
                child(test, "varequal", name, respident=_RESPONSE)
            elif option.share == 1:
                child(self._scoring(), "varequal", name, respident=_RESPONSE)

    def _blanks(self, kind: str) -> None:
        score = f"{Decimal(100) / len(self._question.fields):.2f}"
        for part in self._question.held:
            for place, field in enumerate(part.fields):
                blank = _blank(self._question, part, place)
                holder = child(self._shown, "response_lid", ident=(response := f"response_{blank}"))
                _material(holder, blank, "plain")
                texts = _entries(part, field, kind)
                names = self._listed(holder, response, [(text, said) for text, said, _ in texts])
                for name, (_, _, is_right) in zip(names, texts, strict=True):
                    if is_right:
                        child(self._scoring("Add", score), "varequal", name, respident=response)

    def _typed_in(self, fields: Sequence[Field]) -> None:
        holder = child(self._shown, "response_str", ident=_RESPONSE, rcardinality="Single")
        box = child(holder, "render_fib", **({"fibtype": "Decimal"} if fields else {}))
        child(box, "response_label", ident="answer1")
        for field in (own for own in fields if isinstance(own, Numerical)):
            for band in (own for own in field.bands if own.share == 1):
                centre, radius = Fraction(band.centre), Fraction(band.radius)
                self._between(self._scoring(), "vargte", centre, radius)
            self._keep_digits(Decimal(field.bands[0].centre))

    def _between(self, test: Element, above: str, centre: Fraction, radius: Fraction) -> None:
        child(test, above, _decimal(centre - radius), respident=_RESPONSE)
        child(test, "varlte", _decimal(centre + radius), respident=_RESPONSE)

    def _keep_digits(self, right: Decimal) -> None:
        """Canvas rounds what is typed to four places, unless one answer is "with precision"."""
        if right != right.to_integral_value():
            either = child(self._scoring(), "or")
            unit = Decimal(1).scaleb(right.adjusted() + 1 - _FINE_DIGITS)
            child(either, "varequal", f"{right.quantize(unit):f}", respident=_RESPONSE)
            bounds = Fraction(right.quantize(unit)), Fraction(unit) / 2
            self._between(child(either, "and"), "vargt", *bounds)


def _entries(part: Posed, field: Field, kind: str) -> list[tuple[str, str, bool]]:
    """What a list offers or a blank takes, each with its feedback and whether it is right."""
    if isinstance(field, Numerical):
        return [(text, "", True) for text in field.spellings]
    if kind == _DROPDOWNS:
        return [(_in_dropdown(part, own), own.feedback, own.share == 1) for own in field.options]
    right = (own for own in field.options if own.share == 1)
    return [(text, "", True) for own in right for text in _typed(field, own)]


def _assessment(name: str, title: str, groups: Sequence[Group]) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    whole = child(
        child(root, "assessment", ident=name, title=title), "section", ident="root_section"
    )
    for number, group in enumerate(groups, 1):
        section = child(whole, "section", ident=f"{name}_{number}", title=group.name)
        selection = child(child(section, "selection_ordering"), "selection")
        child(selection, "selection_number", "1")
        points = str(as_number(group.drawn[0].points))
        child(child(selection, "selection_extension"), "points_per_item", points)
        for question in group.drawn:
            _Item(section, question)
        for question in group.shared:
            _Item(whole, question)
    return root


def _settings(name: str, title: str, groups: Sequence[Group]) -> Element:
    root = Element("quiz", identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    points = sum((part.points for group in groups for part in group.parts), Decimal(0))
    child(root, "title", title)
    child(root, "quiz_type", "assignment")
    child(root, "shuffle_answers", "false")
    child(root, "points_possible", str(as_number(points)))
    child(root, "allowed_attempts", "1")
    child(root, "one_question_at_a_time", "false")
    # The solutions would reach those who hand in first.
    child(root, "hide_results", "always")
    return root


def _manifest(name: str, assessment: str, settings: str, pictures: Sequence[str]) -> Element:
    root = Element(
        "manifest",
        identifier=f"{name}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )
    data = child(root, "metadata")
    child(data, "schema", "IMS Content")
    child(data, "schemaversion", "1.1.3")
    child(root, "organizations")
    resources = child(root, "resources")

    def resource(identifier: str, kind: str, file: str) -> Element:
        element = child(resources, "resource", identifier=identifier, type=kind, href=file)
        child(element, "file", href=file)
        return element

    child(resource(name, "imsqti_xmlv1p2", assessment), "dependency", identifierref=f"{name}_meta")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resource(f"{name}_meta", kind, settings)
    for picture in pictures:
        resource(f"p{Path(picture).stem}", "webcontent", picture)
    return root


class Canvas(Platform):
    name, file = "Canvas", Path("qti.zip")

    def together(self, parts: Sequence[Sequence[Posed]]) -> list[int]:
        """Several answers in one question can only be blanks or lists, so they are kept few."""
        varying = [own[0] for own in parts if not is_alike(own)]
        blanks = [part for part in varying if not is_set(part.fields[0])]
        return [part.place for part in blanks or varying[:1]]

    def content(self, title: str, groups: Sequence[Group]) -> bytes:
        name = f"quiz{reference_of(groups)}"
        every = (picture for g in groups for own in g.drawn for picture in own.pictures)
        pictures = {f"{_PICTURES}/{picture.name}": picture.content for picture in every}
        assessment, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
        contents = {
            "imsmanifest.xml": xml_bytes(_manifest(name, assessment, settings, list(pictures))),
            assessment: xml_bytes(_assessment(name, title, groups)),
            settings: xml_bytes(_settings(name, title, groups)),
        }
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as package:
            for path, content in (contents | pictures).items():
                # Without the time of day, so that the same seed gives the same file.
                entry = zipfile.ZipInfo(path)
                entry.external_attr = 0o644 << 16
                package.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    def form(self, question: Question) -> Form:
        kind = _kind(question)

        def options(part: Posed, field: Choice) -> dict[str, str]:
            if kind == _BLANKS:
                return {text: own.answer for own in field.options for text in _typed(field, own)}
            is_list = kind == _DROPDOWNS
            return {_in_dropdown(part, o) if is_list else o.text: o.answer for o in field.options}

        return question.form(options, kind in (_BLANKS, _DROPDOWNS))

    def notes(self, groups: Sequence[Group]) -> Iterator[str]:
        parts = [part for group in groups for part in group.parts if part.fields]
        drawn = [group.drawn[0] for group in groups]
        yield from note_on(
            (part for part in parts if isinstance(part.fields[0], Numerical)),
            "Canvas takes every number in a key for right, so the known mistakes of {} are listed "
            "below the solution. With --choices they are answers of their own.",
        )
        yield from note_on(
            (part for own in drawn if _kind(own) == _BLANKS for part in own.held),
            "to keep their numbers together, {} are blanks. Canvas compares them as text with the "
            "right roundings, and not by a tolerance. 'symbn grade' marks as the sheet says.",
        )
        uneven = (
            own for own in drawn if len({p.points / (len(p.fields) or 1) for p in own.held}) > 1
        )
        yield from note_on(
            (part for own in uneven for part in own.held),
            "Canvas weighs all answers in one question alike, and not by the points of {}.",
        )
        yield from note_on(
            (part for part in parts if part.shares - {FOLLOW_THROUGH}),
            "Canvas gives no share of the points for a mistake in {}. 'symbn grade' does.",
        )
        yield "Canvas will hide results, feedback and solutions until you show them in the quiz."
