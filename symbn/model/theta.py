"""The table of a variable that was given none: a symbol θ for each free entry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import sympy

from symbn import limits
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.rings import Cells, cells
from symbn.errors import ModelError
from symbn.model.names import timed
from symbn.model.potential import frozen
from symbn.model.table import Table, check_family, check_size, parent_states
from symbn.model.variable import Variable


def _piece(variable: Variable, state: str) -> str:
    """`B_true`: a Python identifier, without the `__` that separates pieces."""
    time = timed(variable.name)
    name = variable.name
    if time is not None:
        name = f"{time.base}_{name[len(time.base) + 1 : -1].replace('-', 'm')}"
    return re.sub(r"\W|^_|_(?=_|$)", lambda char: f"x{ord(char[0]):02x}", f"{name}_{state}")


class ThetaTable(Table):
    """Its entries are made on first use, so a large bare graph costs nothing until then."""

    is_bare = True

    def __init__(self, variable: Variable, parents: Sequence[Variable] = ()) -> None:
        check_family(variable, parents)
        self._name_axes(variable, parents)
        # Kept through `renamed`, so that all steps of a model over time share their symbols.
        self.original = self.family

    @cached_property
    def has_only_fractions(self) -> bool:
        return self.variable.size == 1

    def names(self) -> Iterator[str]:
        """`theta_B_true__A_false` and its like, for all entries in order."""
        *parents, variable = self.original
        check_size(variable, parents, limits.ANSWER_ROWS)
        for states in parent_states(parents):
            given = "".join(f"__{_piece(*pair)}" for pair in zip(parents, states, strict=True))
            for state in variable.states:
                yield f"theta_{_piece(variable, state)}{given}"

    @cached_property
    def values(self) -> Cells:
        """In each row the entry of false, or else of the last state, is 1 minus the others."""
        variable = self.variable
        rest = variable.index(variable.truth(False)) if variable.true_state else variable.size - 1
        symbols: list[Value] = [sympy.Symbol(name) for name in self.names()]
        rows = cells(symbols, (-1, variable.size))
        for row in rows:
            row[rest] += ONE - sympy.Add(*row)
        return frozen(rows.reshape(self.shape))


def check_distinct_names(tables: Iterable[Table]) -> None:
    """Two entries that shared a symbol by accident would silently be held equal."""
    owners: dict[str, tuple[Variable, str]] = {}
    variables = {v for table in tables if isinstance(table, ThetaTable) for v in table.original}
    for variable in sorted(variables, key=str):
        for state in variable.states:
            other, other_state = owners.setdefault(_piece(variable, state), (variable, state))
            if (other, other_state) != (variable, state):
                raise ModelError(
                    f"{variable}={state} and {other}={other_state} would both be spelled "
                    f"theta_{_piece(variable, state)}. Rename one of them."
                )
