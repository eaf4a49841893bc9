"""The files of an exam: sheets to mark by, the key, papers, solutions and exports."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from symbn.exams.data_tables import data_blocks
from symbn.exams.exam import Problem
from symbn.exams.folders import KEY, problem_folder, replace_variants, variant_name
from symbn.exams.handed import Handed, Part
from symbn.exams.pages import Pages
from symbn.exams.platforms.canvas import Canvas
from symbn.exams.platforms.moodle import Moodle
from symbn.exams.platforms.platform import Platform
from symbn.exams.platforms.questions import common_notes, grouped
from symbn.exams.platforms.versions import Version
from symbn.formats import files
from symbn.formats.spreadsheets.writing import Cell, csv_bytes
from symbn.inference.conditioned import Options
from symbn.marking.classes.marker import as_number
from symbn.marking.forms import FORMS, Form, forms_text
from symbn.marking.papers import VARIANT
from symbn.render.style import DEFAULT_DIGITS, Format, Style

PAPERS: tuple[Format, ...] = ("latex", "html", "markdown")
PLATFORMS: dict[str, Platform] = {"moodle": Moodle(), "qti": Canvas()}


def _key_row(number: int, part: Part) -> list[Cell]:
    found = part.key.expected
    rounded = found.shape.json_keys(DEFAULT_DIGITS).get("decimal", "")
    letters = " ".join(letter for letter, check in part.marker.choices.items() if check.passes)
    question = "prose" if part.is_prose else found.question
    points = as_number(part.terms.points)
    return [number, part.label, points, question, found.shape.typed(), rounded, letters]


class Handouts:
    """All is worked out before anything is written. `formats` are of `PAPERS` and `PLATFORMS`."""

    def __init__(
        self,
        problems: Sequence[Problem],
        title: str | None,
        formats: Collection[str],
        style: Style,
        options: Options,
    ) -> None:
        self._problems, self._style, self._options = problems, style, options
        self._folders = [problem_folder(n, len(problems)) for n in range(1, len(problems) + 1)]
        self._contents: dict[Path, bytes] = {}
        self._notes: list[str] = []
        self._key: list[list[Cell]] = []
        title = title or ("Exam" if problems[1:] else None)
        pages = [
            Pages(title, replace(style, format=own), is_solved)
            for own in PAPERS
            if own in formats
            for is_solved in (False, True)
        ]
        platforms = [platform for name, platform in PLATFORMS.items() if name in formats]
        versions: list[list[Version]] = []
        for name, handed in self._variants():
            for own in pages:
                own.add(name, handed)
            if platforms:
                versions.append([Version.of(own, style) for own in handed])
        for own in pages:
            self._contents |= {name: text.encode() for name, text in own.files().items()}
            self._notes += own.notes
        if platforms:
            self._export(
                title or versions[0][0].title, list(zip(*versions, strict=True)), platforms
            )

    def _variants(self) -> Iterator[tuple[str, list[Handed]]]:
        """Each with its name, one at a time, since its working is large."""
        data = list(map(data_blocks, self._problems))
        self._notes += (note for _, notes in data for note in notes)
        count = len(self._problems[0].variants)
        for number in self._options.progress.over(range(1, count + 1), "writing variants"):
            name = variant_name(number, count)
            handed = [
                Handed(problem, number, name, blocks, self._options)
                for problem, (blocks, _) in zip(self._problems, data, strict=True)
            ]
            for folder, own in zip(self._folders, handed, strict=True):
                self._contents[folder / f"{name}.bn"] = own.text.encode()
                self._key += (_key_row(number, part) for part in own.parts)
                self._notes += own.notes
            yield name, handed

    def _export(
        self, title: str, problems: Sequence[Sequence[Version]], platforms: Sequence[Platform]
    ) -> None:
        forms: dict[Path, list[tuple[str, Form]]] = {folder: [] for folder in self._folders}
        for platform in platforms:
            groups = [
                grouped(number, versions, platform.name, platform.together)
                for number, versions in enumerate(problems, 1)
            ]
            self._contents[platform.file] = platform.content(title, groups)
            self._notes += *common_notes(groups, platform.name), *platform.notes(groups)
            for folder, group in zip(self._folders, groups, strict=True):
                questions = *group.drawn, *group.shared
                forms[folder] += ((own.reference, platform.form(own)) for own in questions)
        self._contents |= {
            folder / FORMS: forms_text(own).encode() for folder, own in forms.items()
        }

    def write(self, folder: Path) -> list[str]:
        """Writes all the files or none, and gives notes."""
        copies = {
            own / name: files.read_bytes(source)
            for own, problem in zip(self._folders, self._problems, strict=True)
            for name, source in problem.data.items()
        }
        header = [VARIANT, "label", "points", "question", "answer", "decimal", "choice"]
        contents = self._contents | copies | {KEY: csv_bytes(header, self._key)}
        return [*dict.fromkeys(self._notes), *replace_variants(folder, contents, copies)]
