"""What a job takes and gives: the fields of a request, each checked for its type, and a reply."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self, TypeAlias

from symbn.errors import Option, SymbnError, spelled
from symbn.formats.files import instead_of_disk
from symbn.formats.registry import load_document
from symbn.language.model_file import Document
from symbn.model.base import Model
from symbn.render.pictures.models import STEPS, model_to_draw

Reply: TypeAlias = dict[str, Any]

EDITOR = "model.bn"
"""What errors call the text in the editor."""


class Malformed(Exception):
    """A request that the page would never send."""


@lru_cache(maxsize=2)
def _read(text: str) -> Document:
    with instead_of_disk({EDITOR: text.encode()}):
        return load_document(EDITOR)


@dataclass(frozen=True)
class Form:
    """A field that is left out is empty."""

    fields: Mapping[str, Any]
    max_memory: int

    @classmethod
    def read(cls, body: bytes, max_memory: int) -> Self:
        with suppress(ValueError, RecursionError):
            if isinstance(fields := json.loads(body), dict):
                return cls(fields, max_memory)
        raise Malformed("the request must be a JSON object.")

    def text(self, key: str, default: str = "") -> str:
        return _text(key, self.fields.get(key, default))

    def choice(self, key: str, default: str) -> Any:
        """One of a few words. The function that takes it refuses any other."""
        return self.text(key) or default

    def flag(self, key: str) -> bool:
        return self.fields.get(key) is True

    def rows(self, key: str, width: int) -> list[tuple[str, ...]]:
        rows = self.fields.get(key, [])
        if not isinstance(rows, list) or any(
            not isinstance(row, list) or len(row) != width for row in rows
        ):
            raise Malformed(f"{key} must be a list of lists of {width}.")
        return [tuple(_text(key, cell) for cell in row) for row in rows]

    def pairs(self, key: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.rows(key, 2)}

    @property
    def document(self) -> Document:
        return _read(self.text("text"))

    @property
    def model(self) -> Model:
        return self.document.model

    @property
    def shown(self) -> Model:
        """The model whose variables the page shows: one over time is unrolled."""
        steps = self.fields.get("steps", STEPS)
        if not isinstance(steps, int) or steps < 0:
            raise Malformed("steps must be a whole number.")
        model = self.model
        return model_to_draw(model, steps) if model.runs_over_time else model


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise Malformed(f"{key} must be text.")
    # JSON can hold half of a surrogate pair, which is no character.
    return value.encode(errors="replace").decode()


def spelling(option: Option) -> str:
    """A page has no flags, but its limits are set when the server starts."""
    if option.name in ("max_memory", "time_limit"):
        return f"symbn serve {option.as_flag()}"
    return f"the option {option.name}" if option.value is True else option.in_question()


def failure(error: SymbnError) -> Reply:
    """With `place` for an error in the editor's text. Columns count characters from 0."""
    reply: Reply = {"message": spelled(error.message, spelling)}
    if (place := error.place) is not None:
        reply["excerpt"] = place.excerpt()
        if place.source == EDITOR:
            reply["place"] = {"line": place.line, "start": place.start, "end": place.end}
    return reply
