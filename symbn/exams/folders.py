"""Puts a set of variants in the place of an earlier one, and leaves the user's files alone."""

import csv
import io
import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from symbn.errors import FileError, listing
from symbn.formats import saving
from symbn.marking.papers import VARIANT
from symbn.marking.problems import PROBLEM

KEY, QUESTIONS, SOLUTIONS = Path("key.csv"), Path("questions"), Path("solutions")
_LIST = Path(".symbn-files.csv")
"""Names the files that symbn wrote, one in a row."""


def variant_name(number: int, count: int) -> str:
    return f"{VARIANT}-{number:0{max(2, len(str(count)))}}"


def problem_folder(number: int, count: int) -> Path:
    """Of its variants and their data. Those of the only problem lie at the top."""
    return Path(f"{PROBLEM}-{number}" if count > 1 else "")


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def _implied_by_key(folder: Path) -> Iterator[Path]:
    """The files of a folder that has no list, as one of format version 1 has none."""
    key = _text(folder / KEY)
    if not re.match(rf"{VARIANT}(.)label\1points\1question\1", key):
        return
    yield KEY
    numbers = set(map(int, re.findall(r"^([0-9]{1,4})[,;\t]", key, re.MULTILINE)))
    names = [variant_name(number, max(numbers)) for number in sorted(numbers)]
    yield from (Path(f"{name}.bn") for name in names)
    for suffix in ".md", ".svg", ".tex", ".html":
        pages = [part / f"{name}{suffix}" for part in (QUESTIONS, SOLUTIONS) for name in names]
        # symbn writes every page of a format, or none.
        if all((folder / page).is_file() for page in pages):
            yield from pages
    yield from map(Path, re.findall(r'""([^"\n]+)""', key))


def _listed(names: list[Path]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([name.as_posix()] for name in names)
    return text.getvalue().encode("utf-8")


def _written_before(folder: Path) -> set[Path]:
    rows = csv.reader(_text(folder / _LIST).splitlines())
    names = [Path(name) for row in rows for name in row] or _implied_by_key(folder)
    inside = (name for name in names if not name.anchor and ".." not in name.parts)
    return {name for name in inside if (folder / name).is_file()}


def replace_variants(
    folder: Path, contents: Mapping[Path, bytes], copies: Container[Path]
) -> list[str]:
    """Writes all the files, or none. Gives notes on what else the folder holds.

    Variants of an earlier run go, or marking would take them for part of this one. Of the
    `copies` of data files, one that the user had put there stays the user's.
    """
    try:
        before = _written_before(folder)
        there = [name for name in contents if name not in before and (folder / name).is_file()]
        foreign = [name for name in there if (folder / name).read_bytes() != contents[name]]
    except OSError as error:
        raise FileError(f"cannot read {error.filename}: {error.strerror}.") from None
    if foreign:
        raise FileError(
            f"the variants would overwrite what symbn did not write in {folder}: "
            f"{listing(foreign, 3)}. Move that away, or choose another folder."
        )
    own = [name for name in contents if name not in there or name not in copies]
    with saving.together():
        saving.make_folder(folder)
        saving.write_bytes(folder / _LIST, _listed(own))
        for name in own:
            saving.make_folder((folder / name).parent)
            saving.write_bytes(folder / name, contents[name])
        for name in sorted(before - contents.keys()):
            saving.remove(folder / name)
    sheets = *folder.glob("*.bn"), *folder.glob(f"{PROBLEM}-*/*.bn")
    others = sorted({path.relative_to(folder) for path in sheets} - contents.keys())
    if not others:
        return []
    return [f"{folder} also holds {listing(others, 3)}, which marking would take for variants."]
