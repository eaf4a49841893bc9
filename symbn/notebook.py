"""How a model shows itself in a notebook, without knowing of the renderers above it."""

from collections.abc import Callable
from typing import Any

model_html: Callable[[Any], str]
"""Set where the package is put together, in `symbn/__init__.py`."""
