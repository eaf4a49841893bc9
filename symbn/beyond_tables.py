"""How the evaluator gets a probability that no table gives, without knowing of the topics."""

from collections.abc import Callable
from typing import Any

value: Callable[[Any, Any], Any]
"""Takes the evaluator and the question. Set in `symbn/__init__.py`."""
