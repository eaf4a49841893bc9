"""What every kind of model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.errors import ModelError, UnknownName, suggestion
from symbn.model.variable import Variable


class Model(ABC):
    """A `Network`, a `Joint` or a `TemporalModel`."""

    variables: tuple[Variable, ...]
    notes: tuple[str, ...] = ()
    """What a reader should know of how the model was made, such as rows that were rescaled."""

    @property
    @abstractmethod
    def expressions(self) -> Iterable[Value]:
        """The entries that are not fractions."""

    @abstractmethod
    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> Self:
        """The model with values for some of its symbols."""

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    def find_variable(self, name: str) -> Variable | None:
        return self._by_name.get(name)

    def variable(self, name: str) -> Variable:
        found = self.find_variable(name)
        if found is None:
            raise UnknownName(f"no variable is called '{name}'.{suggestion(name, self._by_name)}")
        return found

    @cached_property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        """In the order of their names."""
        found = {symbol for value in self.expressions for symbol in value.free_symbols}
        if len({symbol.name for symbol in found}) < len(found):
            raise ModelError("two different sympy symbols have the same name. Use one for both.")
        return tuple(sorted(found, key=str))

    @cached_property
    def region(self) -> Region:
        """The values of the symbols for which every entry is a probability."""
        return Region(self.expressions)

    def _repr_html_(self) -> str:
        """What a notebook shows. This is the one import that points up the layers."""
        from symbn.render.model_display import model_html

        return model_html(self)
