"""A sheet as a teacher sets it: a model, and `ask` lines with labels, points and choices."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from symbn.errors import FileError, ParseError, Place, QuestionError
from symbn.formats.registry import load_document
from symbn.language.lines import ModelLine
from symbn.language.model_file import Document
from symbn.language.tokens import at
from symbn.marking.terms import Terms, read_terms
from symbn.model.names import folded

VARIANT = "variant"
"""Heads the column of a class, and starts the name of each variant's file."""


@dataclass(frozen=True, eq=False)
class Task:
    label: str
    line: ModelLine
    terms: Terms
    choices: Mapping[str, Place]
    """By their letters, in lower case."""


@dataclass(frozen=True, eq=False)
class Paper:
    source: str
    document: Document
    tasks: tuple[Task, ...]


def label_key(label: str) -> str:
    """What `Q1a`, `q 1(a)`, `Question 1a` and `1a` share. `1.1` and `11` differ."""
    parts = re.findall(r"[0-9]+|[^\W\d_]+", folded(label))
    return " ".join(parts[1:] if len(parts) > 1 and parts[0] in ("q", "question") else parts)


def variant_key(name: str) -> str:
    """What `7`, `07`, `v7` and `variant-07` share."""
    bare = re.sub(rf"^(?:{VARIANT}|v(?=\W*[0-9]))[\W_]*", "", folded(name).removesuffix(".bn"))
    return re.sub(r"^0*([0-9]+)(?:[.,]0)?$", r"\1", bare)


def _choices(line: ModelLine) -> dict[str, Place]:
    found: dict[str, Place] = {}
    for row in line.rows:
        mark, _, rest = row.content.partition(")")
        if mark[-1].lower() in found:
            raise ParseError("two choices have this letter. Give each its own.", row)
        found[mark[-1].lower()] = at(row, row.end - len(rest.lstrip()), row.end)
    return found


def paper_of(document: Document, source: str) -> Paper:
    """A question without a label is called Q1, Q2, … by its place."""
    tasks: dict[str, Task] = {}
    for number, line in enumerate((r for r in document.requests if r.kind == "ask"), 1):
        label = line.label or f"Q{number}"
        if other := tasks.get(label_key(label)):
            raise ParseError(
                f"the question on line {other.line.place.line} is called {other.label} already. "
                "Give each its own label.",
                line.place,
            )
        tasks[label_key(label)] = Task(label, line, read_terms(line.terms), _choices(line))
    if not tasks:
        raise QuestionError(f"{source} has no ask lines. Add one, such as: ask Q1: P(A) [2 points]")
    return Paper(source, document, tuple(tasks.values()))


def load_paper(path: Path) -> Paper:
    return paper_of(load_document(path), str(path))


def load_variants(folder: Path) -> dict[str, Paper]:
    """Each `.bn` file in the folder, by its `variant_key`. All ask under the same labels."""
    papers: dict[str, Paper] = {}
    for path in sorted(folder.glob("*.bn")):
        paper = load_paper(path)
        first = next(iter(papers.values()), paper)
        if [task.label for task in paper.tasks] != [task.label for task in first.tasks]:
            raise QuestionError(
                f"{path} and {first.source} have different labels, so they are no variants of one "
                "sheet. Keep only the variants in this folder."
            )
        if (other := papers.setdefault(variant_key(path.stem), paper)) is not paper:
            raise FileError(f"{path} and {other.source} name the same variant. Remove one.")
    if not papers:
        raise FileError(f"{folder} holds no .bn files. Give a sheet, or a folder of its variants.")
    return papers
