"""A joint table: a probability for each world."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

import sympy

from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import ZERO, Entry, Value, exact
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ModelError, UndefinedValue, listing
from symbn.model.base import Model
from symbn.model.rows import check_entry, check_substituted, check_symbols, check_total
from symbn.model.variable import State, Variable


class Joint(Model):
    """`worlds` maps one state for each variable to a probability. Worlds left out have 0.

    >>> Joint([Variable("A"), Variable("B")], {(True, True): "1/3", (False, False): "2/3"})
    <Joint of A, B>
    """

    noun = "a joint table"

    def __init__(
        self,
        variables: Sequence[Variable],
        worlds: Mapping[tuple[State, ...], Entry] | Mapping[tuple[str, ...], Entry],
        *,
        written: Mapping[tuple[str, ...], str] | None = None,
    ) -> None:
        self.variables = tuple(variables)
        if not self.variables or not all(isinstance(v, Variable) for v in self.variables):
            raise ModelError(f"a joint needs a list of Variable objects, not {variables!r}.")
        if len(self._by_name) < len(self.variables):
            raise ModelError(f"a variable stands twice in {listing(self.variables)}. List it once.")
        values: dict[tuple[str, ...], Value] = {}
        texts = dict(written or {})
        for key, entry in worlds.items():
            states = self._states(key if isinstance(key, tuple) else (key,))
            if states in values:
                raise ModelError(f"the world {listing(states)} is given twice. Remove one.")
            values[states] = exact(entry)
            check_entry(values[states], f"the world {listing(states)}")
            if isinstance(entry, str | float):
                texts[states] = str(entry).strip()
        label = f"the joint P({listing(self.variables)})"
        check_total(list(values.values()), label)
        check_symbols(list(values.values()), label)
        self.worlds: Mapping[tuple[str, ...], Value] = MappingProxyType(values)
        self.written: Mapping[tuple[str, ...], str] = MappingProxyType(texts)

    def _states(self, key: Sequence[State]) -> tuple[str, ...]:
        if len(key) != len(self.variables):
            raise ModelError(
                f"the world {key!r} needs a state for each of {listing(self.variables)}."
            )
        return tuple(map(Variable.state, self.variables, key))

    @property
    def expressions(self) -> Iterator[Value]:
        return (value for value in self.worlds.values() if not value.is_Rational)

    def substituted(self, bindings: Mapping[sympy.Symbol, Value]) -> "Joint":
        try:
            worlds = {key: reduced(substitute(p, bindings)) for key, p in self.worlds.items()}
        except UndefinedValue as error:
            raise ModelError(f"a world has no probability: {error.message}") from None
        label = f"the joint P({listing(self.variables)})"
        check_substituted(list(self.worlds.values()), list(worlds.values()), label)
        kept = {key: text for key, text in self.written.items() if self.worlds[key].is_number}
        return Joint(self.variables, worlds, written=kept)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Joint) or self.variables != other.variables:
            return False
        return all(
            is_zero(self.worlds.get(key, ZERO) - other.worlds.get(key, ZERO))
            for key in self.worlds.keys() | other.worlds.keys()
        )

    def __hash__(self) -> int:
        return hash(self.variables)
