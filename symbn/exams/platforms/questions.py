"""The questions that a problem becomes on a platform.

A platform draws one question, and not several that belong together. So the drawn question holds
the model and all the parts. A part that it cannot take the answer to gets a question that follows
it, is the same for all students, and so changes no numbers.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from symbn.errors import listing
from symbn.exams.handed import demand_text
from symbn.exams.platforms.fields import Choice, Field, is_set
from symbn.exams.platforms.versions import Picture, Posed, Version
from symbn.marking.classes.marker import FOLLOW_THROUGH
from symbn.marking.forms import Box, Form, reference_for, reference_text
from symbn.render.platform_html import prose

NUMBER_ALONE = "Type just the number, with a point before any decimals: no fraction or percentage."
_ELSEWHERE = "<p><em>Answer this part in its own question below.</em></p>"


@dataclass(frozen=True)
class Question:
    name: str
    reference: str
    held: tuple[Posed, ...]
    """The parts whose answers it takes. If those have no fields, it is one, and takes a text."""
    version: Version | None = None
    """That which it shows, if it is drawn."""

    @property
    def points(self) -> Decimal:
        return sum((part.points for part in self.held), Decimal(0))

    @property
    def fields(self) -> list[Field]:
        return [field for part in self.held for field in part.fields]

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.version.pictures if self.version else ()

    def text(self, picture_folder: str, answering: Callable[[Posed], str]) -> str:
        """`answering` gives what follows the wording of a part that it holds."""
        lines = [f"<p><small>{prose(self.name)} ({reference_text(self.reference)})</small></p>"]
        if own := self.version:
            pictures = (picture.element(picture_folder) for picture in own.pictures)
            lines += f"<h4>{prose(own.title)}</h4>", own.story, *pictures, own.model
        held = {part.place: part for part in self.held}
        for part in own.parts if own else self.held:
            lines += part.heading, part.wording
            is_held = part.place in held
            lines.append(answering(held[part.place]) if is_held else _ELSEWHERE)
        if own and len(own.parts) > len(self.held) == len(self.fields or [None]) == 1:
            lines.append(f"<p>Here, answer only {prose(self.held[0].label)}.</p>")
        return "\n".join(filter(None, lines))

    def solution(self, lists_mistakes: Callable[[Posed], bool]) -> str:
        parts = self.version.parts if self.version else self.held
        return "\n".join(
            f"{part.heading}\n{part.solution}{part.mistakes if lists_mistakes(part) else ''}"
            for part in parts
        )

    def form(self, options: Callable[[Posed, Choice], dict[str, str]], is_embedded: bool) -> Form:
        """`options` gives each answer by what stands for it in the platform's export."""

        def boxes(part: Posed) -> Iterator[Box]:
            for own in part.fields or [None]:
                if isinstance(own, Choice):
                    yield Box(part.label, options(part, own), own.is_multiple)
                else:
                    yield Box(part.label, may_be_cut=part.has_angles and own is None)

        variant = str(self.version.variant) if self.version else ""
        return Form(variant, tuple(box for part in self.held for box in boxes(part)), is_embedded)


@dataclass(frozen=True)
class Group:
    """One problem: a student gets one of the `drawn` questions, and then all that are `shared`."""

    name: str
    drawn: Sequence[Question]
    shared: Sequence[Question]

    @property
    def parts(self) -> list[Posed]:
        """As they are set in the first variant."""
        held = (part for own in (self.drawn[0], *self.shared) for part in own.held)
        return sorted(held, key=lambda part: part.place)


def reference_of(groups: Sequence[Group]) -> str:
    """Of the whole exam. With it, a corrected one is not mixed up with an earlier import."""
    return reference_for(*(question.reference for group in groups for question in group.drawn))


def usual_instruction(part: Posed) -> str:
    """How to answer it in a platform's own kind of question."""
    if not part.fields:
        return part.how_to_type
    if isinstance(part.fields[0], Choice):
        return "Tick all that belong to it." if is_set(part.fields[0]) else ""
    return f"{demand_text(part.precision)} {NUMBER_ALONE}".strip()


def emphasised(text: str) -> str:
    return f"<p><em>{prose(text)}</em></p>" if text else ""


def is_alike(versions: Sequence[Posed]) -> bool:
    return len({(own.wording, own.fields) for own in versions}) == 1


def _for_all(versions: Sequence[Posed], problem: str) -> Posed:
    """What differs between the variants stands in the drawn question."""
    first, above = versions[0], f"as it is set in {problem} above"
    if len({own.wording for own in versions}) > 1:
        first = replace(first, wording=f"<p>Answer this part {above}.</p>")
    if len({(own.solution, own.mistakes) for own in versions}) > 1:
        first = replace(first, solution=f"<p>The solution stands under {problem}.</p>", mistakes="")
    if len({own.how_to_type for own in versions}) > 1:
        first = replace(first, how_to_type="")
    first = replace(first, has_angles=any(own.has_angles for own in versions))
    return first if is_alike(versions) else replace(first, fields=())


def grouped(
    number: int,
    versions: Sequence[Version],
    platform: str,
    together: Callable[[Sequence[Sequence[Posed]]], list[int]],
) -> Group:
    """Of the parts with fields, each in all its variants, `together` picks those to be drawn."""
    problem, parts = f"Problem {number}", []
    for own in zip(*(version.parts for version in versions), strict=True):
        is_even = all(part.kinds == own[0].kinds for part in own)
        parts.append([part if is_even else replace(part, fields=()) for part in own])
    places = together([own for own in parts if own[0].fields]) or [0]
    drawn = [
        Question(
            f"{problem}, variant {version.variant}",
            reference_for(platform, problem, str(version.variant), version.source),
            tuple(parts[place][at] for place in places),
            version,
        )
        for at, version in enumerate(versions)
    ]
    shared = [
        Question(
            f"{problem}, part {own[0].label}",
            reference_for(own[0].label, *(question.reference for question in drawn)),
            (_for_all(own, problem),),
        )
        for own in parts
        if own[0].place not in places
    ]
    return Group(f"{problem}: {versions[0].title}", drawn, shared)


def common_notes(groups: Sequence[Group], platform: str) -> Iterator[str]:
    """On what no platform can express."""
    parts = [part for group in groups for part in group.parts]
    yield from note_on(
        (part for part in parts if not part.fields and not part.is_prose),
        f"{platform} cannot mark {{}}. Students type a text, for 'symbn grade' to mark.",
    )
    yield from note_on((part for part in parts if part.is_prose), "a person must mark {}.")
    yield from note_on(
        (part for part in parts if part.fields[1:] or any(map(is_set, part.fields))),
        f"{platform} gives points for each right cell or tick of {{}}. symbn marks the whole.",
    )
    yield from note_on(
        (part for part in parts if part.fields and FOLLOW_THROUGH in part.shares),
        f"{platform} knows no follow-through, so only 'symbn grade' gives that share of {{}}.",
    )


def note_on(parts: Iterable[Posed], text: str) -> list[str]:
    """With their labels in the place of `{}`. There is none without any."""
    labels = [part.label for part in parts]
    return [text.format(listing(labels, len(labels)))] if labels else []
