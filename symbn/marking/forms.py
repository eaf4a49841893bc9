"""What each question on a platform asks for, kept beside the variants to read its responses by.

A platform's export names no question. So each starts with a reference, by which it is found here.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from symbn.errors import FileError
from symbn.formats.files import read_text

FORMS = Path("platforms.json")
_VERSION = 1
_REFERENCE = re.compile(r"(?i)\bref\. ?([0-9a-f]{8})\b")


@dataclass(frozen=True)
class Box:
    """One place to answer in. Those of a table stand together, and have the same part."""

    part: str
    """Its label."""
    options: Mapping[str, str] = field(default_factory=dict)
    """By the text that a student picks or types, the answer that it stands for."""
    is_multiple: bool = False
    may_be_cut: bool = False
    """Whether an answer may well have a `<`, from which on Moodle's export drops the text."""


@dataclass(frozen=True)
class Form:
    variant: str
    """Empty for a question that all students get."""
    boxes: tuple[Box, ...]
    is_embedded: bool = False
    """Whether the platform writes the answers of all its boxes into one cell, each in its place."""


def reference_for(*contents: str) -> str:
    return sha256("\0".join(contents).encode()).hexdigest()[:8]


def reference_text(reference: str) -> str:
    return f"ref. {reference}"


def reference_in(text: str) -> str | None:
    """The one at the start of a question's text."""
    found = _REFERENCE.search(text, 0, 200)
    return found and found[1].lower()


def forms_text(forms: Iterable[tuple[str, Form]]) -> str:
    questions = {reference: asdict(form) for reference, form in forms}
    return json.dumps({"version": _VERSION, "questions": questions}, ensure_ascii=False) + "\n"


def load_forms(folder: Path) -> dict[str, Form]:
    """By their references. There are none if the variants were not exported."""
    if not (path := folder / FORMS).is_file():
        return {}
    text = read_text(path)
    try:
        return {
            reference: Form(
                own["variant"], tuple(Box(**b) for b in own["boxes"]), own["is_embedded"]
            )
            for reference, own in json.loads(text)["questions"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise FileError(
            f"{path} is damaged. Make the exam again, with the same sheets, options and seed."
        ) from None
