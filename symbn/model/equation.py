"""What stands in the place of a table for a continuous variable. A topic says which kinds exist."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbn.algebra.numbers import Value
from symbn.model.formulas import Formula
from symbn.model.variable import REALS, Variable


class Together(NamedTuple):
    """Variables whose means and covariances were given at once."""

    names: tuple[str, ...]
    means: tuple[Formula, ...]
    covariances: tuple[tuple[Formula, ...], ...]


class Equation(ABC):
    @property
    @abstractmethod
    def variable(self) -> Variable: ...

    @property
    @abstractmethod
    def weights(self) -> Mapping[str, Value]:
        """What stands on the arrow from each parent."""

    @property
    @abstractmethod
    def has_noise(self) -> bool:
        """False if its parents settle its value."""

    @property
    def parents(self) -> tuple[Variable, ...]:
        return tuple(Variable(name, REALS) for name in self.weights)

    @property
    @abstractmethod
    def together(self) -> Together | None:
        """What its author wrote, if it is a part of that."""

    @abstractmethod
    def line(self, beside: Iterable[str] = ()) -> str:
        """As in a `.bn` file whose variables have these names. Those given together share one."""

    @abstractmethod
    def words(self) -> list[tuple[str, Formula]]:
        """Its parts for a reader, such as `("mean", 2 X)`."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.line()}>"
