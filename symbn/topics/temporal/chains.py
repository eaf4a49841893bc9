"""The stationary distribution of a model over time."""

from collections.abc import Sequence

import sympy
from sympy.polys.matrices import DomainMatrix

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import QuestionError, TooLarge
from symbn.inference.conditional import Conditional, assignments
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.events import Event
from symbn.model.names import Timed, timed
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.model.variable import Variable, worlds_of


def _time(variable: Variable) -> Timed:
    time = timed(variable.name)
    if time is None or not time.relative:
        raise QuestionError(
            f"the chain depends on {variable}, which never changes, so it has no single "
            "stationary distribution. Ask about a late step instead."
        )
    return time


def _moved(variable: Variable, steps: int) -> Variable:
    time = _time(variable)
    return Variable(str(Timed(time.base, time.step + steps, relative=True)), variable.states)


class MarkovChain:
    """The Markov chain behind some template variables. Its state is the past that they need."""

    def __init__(self, model: Model, targets: Sequence[Variable], options: Options) -> None:
        tables: dict[Variable, Table] = {}
        past: dict[Variable, None] = {}
        pending = list(targets)
        for variable in pending:
            if _time(variable).step < 0:
                past[variable] = None
                pending.append(_moved(variable, 1))
            elif variable not in tables:
                tables[variable] = model.tables[variable.name]
                pending += tables[variable].parents
        self.past = list(past)
        self.following = [_moved(variable, 1) for variable in past]
        size = worlds_of(past)
        if size > limits.CHAIN_STATES:
            raise TooLarge(f"this chain has {size:,} states; the limit is {limits.CHAIN_STATES}.")
        roots = map(Table.uniform, past)
        self._step = ConditionedModel(Network([*roots, *tables.values()]), options)
        self.states = list(assignments(self.past, "the chain"))

    def transitions(self) -> list[list[Value]]:
        """Row i, column j: the probability of moving from state i to state j."""
        following = self.following
        step = Conditional(self._step, targets=following, known=self.past)
        matrix = []
        for before in self.states:
            afters = [dict(zip(following, state.values(), strict=True)) for state in self.states]
            matrix.append(
                [
                    step(before | after) if after | before == before | after else sympy.S.Zero
                    for after in afters
                ]
            )
        return matrix

    def equilibrium(self) -> tuple[list[Value], Value]:
        """The one solution of πT = π that sums to 1, and the determinant that must not be 0."""
        size = len(self.states)
        equations = sympy.eye(size) - sympy.Matrix(self.transitions()).T
        equations[size - 1, :] = sympy.ones(1, size)
        totals = sympy.eye(size)[:, size - 1]
        left, right = DomainMatrix.from_Matrix(equations).unify(DomainMatrix.from_Matrix(totals))
        determinant = left.domain.to_sympy(left.det())
        if is_zero(determinant):
            raise QuestionError(
                "the chain has more than one stationary distribution: where it ends up depends on "
                "where it starts. Ask about a late step instead."
            )
        tops, bottom = left.solve_den(right)
        return [top / left.domain.to_sympy(bottom) for top in tops.to_Matrix()], determinant

    def chances(self, event: Event) -> list[Value]:
        """The probability of the event after each state."""
        return list(map(Conditional(self._step, event, known=self.past), self.states))

    def probability(self, event: Event, equilibrium: Sequence[Value]) -> Value:
        pairs = zip(equilibrium, self.chances(event), strict=True)
        return reduced(sympy.Add(*(share * chance for share, chance in pairs)))
