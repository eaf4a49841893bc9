"""How lower layers get from the topics what no table gives: a value, or a model of equations."""

from collections.abc import Callable
from typing import Any

offered: Callable[[str, str], list[Any]] = lambda part, name: []  # noqa: E731
"""As in `asking.topics`. Set in `symbn/__init__.py`."""


def first(part: str, name: str, *arguments: Any) -> Any:
    """What the function of this name gives in the last topic for which that is not None."""
    results = (function(*arguments) for function in reversed(offered(part, name)))
    return next((result for result in results if result is not None), None)
