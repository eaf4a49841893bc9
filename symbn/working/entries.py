"""Table entries as the user wrote them, and other numbers in the same style."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from symbn.algebra.decimals import short_decimal
from symbn.algebra.numbers import ZERO, Value, read_number
from symbn.algebra.numerals import DECIMAL
from symbn.model.base import Model
from symbn.model.defined import DefinedTable
from symbn.model.events import Is, conjuncts
from symbn.model.evidence import Do, Soft
from symbn.model.potential import Potential
from symbn.model.table import Table
from symbn.model.variable import Variable
from symbn.working import expressions as ex

_NUMBER = re.compile(rf"{DECIMAL}%?|[0-9]+/[0-9]+")


def _decimal(value: Value) -> str | None:
    """All the digits of a fraction between 0 and 100, if they are few."""
    return short_decimal(value) if value.is_Rational and 0 <= value.p <= 100 * value.q else None


def _like(sibling: str, value: Value) -> str | None:
    """The entry that completes a row, written as another entry of that row is."""
    if not value.is_Rational or value.is_Integer:
        return None
    if "/" in sibling:
        bottom = sibling.partition("/")[2]
        top = value * int(bottom[:20])
        return f"{top}/{bottom}" if top.is_Integer and len(bottom) < 20 else None
    if sibling.endswith("%"):
        return (text := _decimal(100 * value)) and f"{text}%"
    text = _decimal(value)
    return text.removeprefix("0") if text and sibling.startswith(".") else text


def _states(events: Iterable[object]) -> dict[Variable, str] | None:
    """None unless the events put each of their variables in one state."""
    states: dict[Variable, str] = {}
    for event in events:
        if (
            not isinstance(event, Is)
            or states.setdefault(event.variable, event.state) != event.state
        ):
            return None
    return states


class Entries:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._named: dict[Variable, None] = {}
        self._static: Model | None = None

    def covering(self, variables: Iterable[Variable]) -> Model:
        """The model or, if it runs over time, as much of it as has been spoken of."""
        if not self._model.runs_over_time:
            return self._model
        new = [v for v in variables if not (self._static and self._static.find_variable(v.name))]
        if new or self._static is None:
            self._named |= dict.fromkeys(new)
            self._static = self._model.finite_part(self._named)
        return self._static

    @cached_property
    def _written(self) -> list[str]:
        model = self._model
        holders: list[Model | Potential] = [model, *model.potentials.values()]
        return [text for holder in holders for text in holder.written.values()]

    @cached_property
    def typed_values(self) -> set[Value]:
        return {read_number(text) for text in set(self._written) if _NUMBER.fullmatch(text)}

    @cached_property
    def _prefers_decimals(self) -> bool:
        return not (self._model.is_continuous or any("/" in text for text in self._written))

    @cached_property
    def _drops_zeros(self) -> bool:
        return {text[0] for text in self._written if text.startswith((".", "0."))} == {"."}

    def shown(self, value: Value) -> ex.Constant:
        """As a decimal like those of the tables, where that is exact and they hold no fraction."""
        text = _decimal(value) if self._prefers_decimals else None
        is_cut = text and text.startswith("0.") and self._drops_zeros
        return ex.Constant(value, text[1:] if text and is_cut else text)

    def _typed(self, value: Value, text: str | None) -> ex.Constant:
        """As it was written, but `.5` gains its 0 if other entries have one."""
        lacks_zero = text and text.startswith(".") and not self._drops_zeros
        return ex.Constant(value, f"0{text}" if lacks_zero else text)

    def find(self, node: ex.Expression) -> ex.Constant | None:
        """The entry that `node` names, if it names one."""
        if isinstance(node, ex.Weight):
            states = _states(node.arguments)
            return self._weight(self._model.potentials[node.factor], states) if states else None
        if not isinstance(node, ex.Probability | ex.Entry) or self._model.is_continuous:
            return None
        if any(isinstance(item, Do | Soft) for item in node.given):
            return None
        asked = _states(conjuncts(node.event))
        given = _states(p for e in node.given if not isinstance(e, Do | Soft) for p in conjuncts(e))
        if not asked or given is None:
            return None
        model = self.covering([*asked, *given])
        if not model.is_normalised:
            return None
        if not model.tables:
            is_world = model.worlds is not None and asked.keys() == set(model.variables)
            return self._world(model, asked) if is_world and not given else None
        table = model.tables.get(next(iter(asked)).name)
        if table is None or len(asked) > 1 or given.keys() != set(table.parents):
            return None
        return self._entry(table, given | asked)

    def _world(self, joint: Model, world: Mapping[Variable, str]) -> ex.Constant:
        states = tuple(world[variable] for variable in joint.variables)
        value, text = (joint.worlds or {}).get(states, ZERO), joint.written.get(states, "")
        return self._typed(value, text) if _NUMBER.fullmatch(text) else self.shown(value)

    def _weight(self, factor: Potential, states: Mapping[Variable, str]) -> ex.Constant:
        if isinstance(factor, Table):
            return self._entry(factor, states)
        indices = [variable.index(states[variable]) for variable in factor.scope]
        text = factor.written.get(int(np.ravel_multi_index(indices, factor.shape)), "")
        value = factor.entry(states)
        return self._typed(value, text) if _NUMBER.fullmatch(text) else self.shown(value)

    def _entry(self, table: Table, states: Mapping[Variable, str]) -> ex.Constant:
        if isinstance(table, DefinedTable):
            return ex.Constant(table.entry(states))
        indices = [variable.index(states[variable]) for variable in table.family]
        place = int(np.ravel_multi_index(indices, table.shape))
        value, first = table.values.flat[place], place - indices[-1]
        if _NUMBER.fullmatch(text := table.written.get(place, "")):
            return self._typed(value, text)
        for sibling in (table.written.get(first + n, "") for n in range(table.variable.size)):
            if _NUMBER.fullmatch(sibling):
                return self._typed(value, _like(sibling, value))
        return self.shown(value)
