"""The one record that only renderers need."""

from dataclasses import dataclass

from symbn.derivation.records import Remark


@dataclass(frozen=True, slots=True)
class Outcome(Remark):
    """A line of a bare answer. As text it is never broken, and it can be typed back in."""

    indent: int = 0
