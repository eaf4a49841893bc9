"""The choices that shape a formula before any format writes it."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from symbn.model.events import Is
from symbn.model.names import folded
from symbn.model.theta import ThetaTable
from symbn.model.variable import Variable
from symbn.render.style import Style


class Cast:
    """The variables that some records mention. They are looked for only if a spelling needs it."""

    def __init__(self, records: Iterable[object] = ()) -> None:
        self._records = records

    @cached_property
    def _variables(self) -> set[Variable]:
        found, pending = set(), list(self._records)
        while pending:
            record = pending.pop()
            if isinstance(record, Variable):
                found.add(record)
            elif isinstance(record, tuple | list):
                pending += record
            elif dataclasses.is_dataclass(record):
                pending += (getattr(record, part.name) for part in dataclasses.fields(record))
        return found

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(folded(text) for v in self._variables for text in (v.name, *v.states))

    def is_unique(self, variable: Variable) -> bool:
        """Whether its name means nothing else in another letter case."""
        return self._uses[folded(variable.name)] < 2

    @cached_property
    def settings(self) -> dict[str, Is]:
        """By their spelling inside the name of a θ, such as `B_true`."""
        return {
            spelled.removeprefix("theta_"): Is(variable, state)
            for variable in self._variables
            for spelled, state in zip(ThetaTable(variable).names(), variable.states, strict=True)
        }


@dataclass(frozen=True, slots=True)
class Dialect:
    level: Literal["typed", "text", "inline", "display"] = "typed"
    """`typed` reads back as a question, and `text` is for a terminal. The other two are typeset,
    and only `display` stacks its fractions."""
    style: Style = field(default_factory=Style)
    cast: Cast = field(default_factory=Cast)
    bound: frozenset[Variable] = frozenset()
    """Bound by a sum or a definition around this place, so that the bare name ranges."""
    binds_all: bool = False
    """Whether that is so of every variable, as on a page that says what ranges."""

    def binds(self, variable: Variable) -> bool:
        return self.binds_all or variable in self.bound

    @property
    def is_typed(self) -> bool:
        return self.level == "typed"

    @property
    def is_typeset(self) -> bool:
        return self.level in ("inline", "display")

    @property
    def is_spelled_out(self) -> bool:
        """Whether sums, roots and scripts are written as they are typed."""
        return self.is_typed or (self.level == "text" and self.style.ascii)

    def binding(self, variables: Iterable[Variable]) -> "Dialect":
        return Dialect(
            self.level, self.style, self.cast, self.bound.union(variables), self.binds_all
        )

    def flat(self) -> "Dialect":
        return dataclasses.replace(self, level="inline") if self.level == "display" else self
