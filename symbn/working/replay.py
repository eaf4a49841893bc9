"""Checks a derivation without any of the code that wrote it.

Both sides of every equation are evaluated on the model, by the inference engine, for all states of
what ranges in them. Each independence that a step cites must be a d-separation.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import sympy

from symbn.algebra import arithmetic
from symbn.algebra.numbers import ZERO, Value
from symbn.errors import UndefinedValue
from symbn.graph.separation import is_separated
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.events import Assignment, Is, Ranging
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator


@dataclass(frozen=True, slots=True)
class Fault:
    block: int
    """Its place in the derivation."""
    claim: ex.Comparison | Statement
    at: Assignment
    values: tuple[Value | None, Value | None] = None, None
    """Of the two sides of an equation. None where one is undefined."""


@dataclass(frozen=True, slots=True)
class Replay:
    checked: int
    """The equations that were evaluated, counted once for each row of a table."""
    faults: tuple[Fault, ...]


def _states(settings: Iterable[Is | Ranging], at: Assignment) -> list[str]:
    return [s.state if isinstance(s, Is) else at[s.variable] for s in settings]


class _Replayer(Evaluator):
    """Also knows maxima, and the names that the derivation has defined."""

    def __init__(self, model: Model, zero_absorbs: bool, bindings: ex.Bindings = ()) -> None:
        super().__init__(model, Options(), dict(bindings))
        self._zero_absorbs = zero_absorbs
        self.definitions: dict[tuple[str, str], rec.Definition] = {}
        self._values: dict[tuple[object, ...], Value] = {}

    def value(self, expression: ex.Question, at: Assignment) -> Value:
        match expression:
            case ex.Multiply(factors) if self._zero_absorbs:
                values = [self.defined(factor, at) for factor in factors]
                if 0 in values:
                    return ZERO
                if None in values:
                    raise UndefinedValue("a factor is undefined.")
                return arithmetic.product(values)
            case ex.Named(letter, index, arguments):
                return self._named((letter, index), _states(arguments, at))
            case ex.Maximum(variables, body):
                rows = assignments(variables, "a maximum")
                return sympy.Max(*(self.value(body, {**at, **row}) for row in rows))
        return super().value(expression, at)

    def _named(self, name: tuple[str, str], states: list[str]) -> Value:
        if name not in self.definitions:
            raise UndefinedValue("this name has not been defined.")
        definition = self.definitions[name]
        if (definition.name, *states) not in self._values:
            over = (argument.variable for argument in definition.name.arguments)
            at = dict(zip(over, states, strict=True))
            if not at.keys() >= set(ex.free_variables(definition.body)):
                raise UndefinedValue("this definition depends on more than its arguments.")
            self._values[definition.name, *states] = self.value(definition.body, at)
        return self._values[definition.name, *states]

    def define(self, definition: rec.Definition) -> None:
        if (name := (definition.name.letter, definition.name.index)) in self.definitions:
            self._values.clear()
        self.definitions[name] = definition

    def defined(self, expression: ex.Expression, at: Assignment) -> Value | None:
        try:
            return self.value(expression, at)
        except UndefinedValue:
            return None

    def separates(self, statement: Statement) -> bool:
        names = statement.left + statement.right + statement.given
        network = self.model.finite_part(map(self.model.variable, names))
        return isinstance(network, Network) and is_separated(network.dag, statement)


def _equations(block: rec.Block) -> Iterator[tuple[Sequence[ex.Expression], Assignment, bool]]:
    """Expressions that must be equal, where, and whether they may all be undefined."""
    if isinstance(block, rec.Chain):
        sides = [block.left, *(step.expression for step in block.steps)]
        ranging = tuple(dict.fromkeys(v for side in sides for v in ex.free_variables(side)))
        for at in assignments(ranging, "a table"):
            yield sides, at, bool(ranging)
    elif isinstance(block, rec.Tabulation):
        for row in block.rows:
            at = dict(zip(block.variables, row.states, strict=True))
            for column, cell in zip(block.columns, row.cells, strict=True):
                yield [column, *cell], at, not cell


def replay(model: Model, blocks: Iterable[rec.Block], zero_absorbs: bool = False) -> Replay:
    """Evaluates every equation of a derivation on the model, and lists those that are false.

    With `zero_absorbs`, P(a | b) P(b) is 0 where P(b) is, as people take it to be.
    """
    replayer, checked = _Replayer(model, zero_absorbs), 0
    faults: list[Fault] = []
    for number, block in enumerate(blocks):
        if isinstance(block, rec.Values):
            replayer = _Replayer(model, zero_absorbs, block.bindings)
        elif isinstance(block, rec.Definition):
            replayer.define(block)
        elif isinstance(block, rec.Chain):
            cited = (statement for step in block.steps for statement in step.uses)
            faults += (Fault(number, s, {}) for s in cited if not replayer.separates(s))
        for (left, *others), at, may_be_undefined in _equations(block):
            value = replayer.defined(left, at)
            if not others and value is not None:
                faults.append(Fault(number, ex.Comparison((left, ex.Constant(value)), ("=",)), at))
            for right in others if value is not None or not may_be_undefined else ():
                checked += 1
                other = replayer.defined(right, at)
                if value is None or other is None or not replayer.are_equal(value, other):
                    claim = ex.Comparison((left, right), ("=",))
                    faults.append(Fault(number, claim, at, (value, other)))
                    break
    return Replay(checked, tuple(faults))
