"""Parts that many replies have."""

from typing import Any, TypeAlias

from symbn.errors import SymbnError
from symbn.web.jobs.form import EDITOR

Reply: TypeAlias = dict[str, Any]


def failure(error: SymbnError) -> Reply:
    """With `place` for an error in the editor's text. Columns count characters from 0."""
    reply: Reply = {"message": error.message}
    if (place := error.place) is not None:
        reply["excerpt"] = place.excerpt()
        if place.source == EDITOR:
            reply["place"] = {"line": place.line, "start": place.start, "end": place.end}
    return reply
