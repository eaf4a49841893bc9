"""Parts that many replies have."""

from typing import Any, TypeAlias

from symbn.errors import Option, SymbnError, spelled
from symbn.web.jobs.form import EDITOR

Reply: TypeAlias = dict[str, Any]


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
