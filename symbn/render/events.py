"""The layout of names, events and independence statements, in each notation."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar, cast

from symbn.model.events import Compare, Compound, Event, Is, Not, Ranging, conjuncts
from symbn.model.names import (
    Amount,
    Counterfactual,
    Primed,
    quoted,
    setting_text,
    state_text,
    timed,
)
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.render import boxes as bx
from symbn.render.arithmetic import as_tree
from symbn.render.boxes import BAR, COMMA, Box, Sign
from symbn.render.dialect import Dialect
from symbn.working import expressions as ex

T = TypeVar("T")

_CONNECTIVES = {"and": "∧", "or": "∨", "xor": "⊕", "implies": "⇒", "iff": "⇔"}
_SHORTEST_RUN = 4


def _runs(
    items: Iterable[T], describe: Callable[[T], tuple[str, Hashable]]
) -> Iterator[tuple[T, int]]:
    """Each item with 0, or the first of a run over time with the number of those that follow it.

    `describe` gives an item's name, and whatever else the items of a run must share.
    """

    def key(numbered: tuple[int, T]) -> Hashable:
        place, (name, rest) = numbered[0], describe(numbered[1])
        time = timed(name)
        return (time.base, time.step - place, rest) if time and not time.relative else place

    for _, group in groupby(enumerate(items), key):
        run = [item for _, item in group]
        if len(run) < _SHORTEST_RUN:
            yield from ((item, 0) for item in run)
        else:
            yield run[0], len(run) - 1


class Events:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def formula(self, question: ex.Question) -> Box:
        """Only a comparison needs this, and only a whole layout has it."""
        raise NotImplementedError

    def name(self, name: str, more: int = 0, barred: bool = False) -> Box:
        """A variable's name. With `more`, it stands for that many later steps too."""
        if isinstance(name, Counterfactual):
            return self._counterfactual(name, barred)
        time, is_typeset = timed(name), self.dialect.is_typeset
        base = time.base if time else name
        box: Box = bx.name(base if is_typeset or isinstance(name, Primed) else quoted(base))
        box = bx.Overline(box) if barred else box
        if time is None:
            return box
        index = f"{time.step}..{time.step + more}" if more else name[len(base) + 1 : -1]
        if not is_typeset:
            return bx.row(box, bx.word(f"[{index}]"))
        if not time.relative:
            return bx.Script(box, bx.number(index))
        offset = (bx.tight(index[1]), bx.number(index[2:])) if time.step else ()
        return bx.Script(box, bx.row(bx.name("t"), *offset))

    def _counterfactual(self, name: Counterfactual, barred: bool) -> Box:
        def value(to: str) -> Box:
            return self.name(to) if isinstance(to, Counterfactual) else self.state(to)

        settings = (bx.row(self.name(own), bx.tight("="), value(to)) for own, to in name.settings)
        base, inside = self.name(name.base, barred=barred), bx.between(COMMA, settings)
        if self.dialect.is_typeset:
            return bx.Script(base, inside)
        return bx.row(base, bx.Fenced(inside, "[]"))

    def names(self, names: Iterable[str], comma: Sign = COMMA) -> Box:
        return bx.between(comma, (self.name(*run) for run in _runs(names, lambda n: (n, None))))

    def variables(self, variables: Iterable[Variable], comma: Sign = COMMA) -> Box:
        return self.names((variable.name for variable in variables), comma)

    def state(self, state: str) -> Box:
        if isinstance(state, Amount) and not state.value.is_Rational:
            return self.formula(ex.Constant(state.value))
        if setting_text(state) == state and state.lstrip("-")[0].isdigit():
            return bx.row(*[bx.tight("-")] * state.startswith("-"), bx.number(state.lstrip("-")))
        return bx.name(state if self.dialect.is_typeset else state_text(state))

    def statement(self, statement: Statement) -> Box:
        """With every name, since a proof is read back without a model that knows of time."""
        left, right, given = (
            bx.between(COMMA, map(self.name, names))
            for names in (statement.left, statement.right, statement.given)
        )
        return bx.row(left, Sign("⊥"), right, *((BAR, given) if statement.given else ()))

    def listed(self, *events: Event, explicit: bool = False) -> Box:
        """With commas for the outermost `and`.

        `explicit` is for places where a bare name is the variable, so `A=true` is spelled out.
        """
        parts = [part for event in events for part in conjuncts(event) or [event]]
        if len(parts) == 1:
            return self.event(parts[0], explicit)
        runs = _runs(parts, self._describe)
        return bx.between(COMMA, (self._operand(part, explicit, more) for part, more in runs))

    def arguments(self, arguments: Iterable[Is | Ranging]) -> Box:
        """Of a function such as f₁(A, B), where a bare name is always the variable."""
        arguments = tuple(arguments)
        return Events(self.dialect.binding(a.variable for a in arguments)).listed(*arguments)

    def _describe(self, event: Event) -> tuple[str, Hashable]:
        if not isinstance(event, Is | Ranging):
            return "", None
        state = event.state if isinstance(event, Is) else None
        return event.variable.name, (state, self.dialect.binds(event.variable))

    def event(self, event: Event, explicit: bool = False, more: int = 0) -> Box:
        match event:
            case Is(variable, state):
                if explicit or not self._has_short_values(variable):
                    return self._setting(variable, "=", self.state(state), more)
                return self._truth(variable, state == variable.true_state, more)
            case Ranging(variable):
                if self._ranges_bare(variable):
                    return self.name(variable.name, more)
                return self._setting(variable, "=", bx.tight("*"), more)
            case Not(Is(variable, state)):
                return self._setting(variable, "≠", self.state(state), 0)
            case Not(Ranging(variable)) if self.dialect.binds(variable):
                return bx.row(bx.tight("¬"), self.name(variable.name))
            case Not(operand):
                return bx.row(bx.tight("¬"), bx.Fenced(self.event(operand, explicit)))
            case Compare(sides, relations):
                signs = cast(tuple[ex.Relation, ...], relations)
                return self.formula(ex.Comparison(tuple(map(as_tree, sides)), signs))
            case Compound(connective, ()):
                return bx.word("true" if connective == "and" else "false")
            case Compound(connective, operands):
                sign = Sign(_CONNECTIVES[connective] if self.dialect.is_typeset else connective)
                return bx.between(sign, (self._operand(part, explicit) for part in operands))

    def _operand(self, event: Event, explicit: bool, more: int = 0) -> Box:
        box = self.event(event, explicit, more)
        return bx.Fenced(box) if isinstance(event, Compound) and event.operands else box

    def _setting(self, variable: Variable, sign: str, state: Box, more: int) -> Box:
        return bx.row(self.name(variable.name, more), bx.tight(sign), state)

    def _has_short_values(self, variable: Variable) -> bool:
        if variable.true_state in (None, "1"):
            return False
        return not self.dialect.binds(variable) or self._marks_values(variable)

    def _marks_values(self, variable: Variable) -> bool:
        """Whether `a` or `+a` sets the value apart from the variable A, as in books."""
        notation = self.dialect.style.notation
        if notation == "not" or self.dialect.is_typed:
            return False
        return notation == "sign" or self._value_name(variable) != variable.name

    def _ranges_bare(self, variable: Variable) -> bool:
        if variable.true_state is None or self.dialect.binds(variable):
            return True
        # A variable with the states 1 and 0 is always shown with its state.
        return self._marks_values(variable) or (
            variable.true_state == "1" and not self.dialect.is_typed
        )

    def _value_name(self, variable: Variable) -> str:
        is_short = not variable.is_counterfactual and self.dialect.cast.is_unique(variable)
        return variable.name.lower() if is_short else variable.name

    def _truth(self, variable: Variable, is_true: bool, more: int) -> Box:
        style = self.dialect.style
        name = variable.name if style.notation == "not" else self._value_name(variable)
        if style.notation == "sign":
            return bx.row(bx.tight("+" if is_true else "-"), self.name(name, more))
        if is_true:
            return self.name(name, more)
        if style.notation == "bar" and (self.dialect.is_typeset or not style.ascii):
            return self.name(name, more, barred=True)
        return bx.row(bx.tight("¬"), self.name(name, more))
