"""The problems of an exam, each a sheet or its variants. No two parts share a label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from symbn.errors import FileError, QuestionError
from symbn.marking.papers import VARIANT, Paper, label_key, load_paper, load_variants

PROBLEM = "problem"
"""Starts the name of each problem's folder, where an exam has several."""

Variants: TypeAlias = Mapping[str, Paper]
"""By their `variant_key`. A sheet by itself is the one variant, and has the key `ONLY`."""
ONLY = ""


def _numbered(paper: Paper, number: int) -> Paper:
    def label(own: str) -> str:
        letter = re.fullmatch(r"\(?([a-z])\)?", own, re.IGNORECASE)
        return f"{number}{letter[1]}" if letter else f"{number}.{own}"

    return replace(paper, tasks=tuple(replace(t, label=label(t.label)) for t in paper.tasks))


def with_distinct_labels(problems: Sequence[Variants]) -> list[Variants]:
    """If two sheets share a label, each label gets its problem's number: `2a`, or `2.Q1`."""
    keys = [label_key(task.label) for own in problems for task in first_of(own).tasks]
    if len(set(keys)) == len(keys):
        return list(problems)
    return [
        {key: _numbered(paper, number) for key, paper in own.items()}
        for number, own in enumerate(problems, 1)
    ]


def first_of(variants: Variants) -> Paper:
    return next(iter(variants.values()))


def _folders_of_problems(folder: Path) -> list[Path]:
    found = {
        int(match[1]): path.parent
        for path in folder.glob(f"{PROBLEM}-*/{VARIANT}-*.bn")
        if (match := re.fullmatch(rf"{PROBLEM}-([0-9]+)", path.parent.name))
    }
    if missing := [number for number in range(1, len(found) + 1) if number not in found]:
        raise FileError(f"{folder} lacks {PROBLEM}-{missing[0]}. Give the whole exam's folder.")
    return [found[number] for number in sorted(found)] or [folder]


def load_problems(paths: Sequence[Path]) -> list[Variants]:
    """Each path is a sheet, a folder of its variants, or the folder of a whole exam."""
    if not paths:
        raise QuestionError("there is no sheet to mark by. Give one, or a folder of variants.")
    problems: list[Variants] = []
    for path in paths:
        if path.is_dir():
            problems += map(load_variants, _folders_of_problems(path))
        else:
            problems.append({ONLY: load_paper(path)})
    return with_distinct_labels(problems)
