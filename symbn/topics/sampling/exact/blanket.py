"""The distribution from which Gibbs sampling draws a variable, given its Markov blanket."""

from collections.abc import Iterator

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import ImpossibleEvidence, QuestionError
from symbn.model.events import Assignment, Is, Ranging, event_text, literals
from symbn.model.variable import Variable
from symbn.topics.sampling.exact.case import Case, entry, equated, missing, plus, theta, times
from symbn.working import expressions as ex
from symbn.working import records as rec


def blanket_of(case: Case, variable: Variable) -> list[Variable]:
    members = {member for table in case.tables_with(variable) for member in table.family}
    return case.in_order(members - {variable})


class Resampling:
    """Each state of the variable weighs as much as the entries that mention it, multiplied."""

    def __init__(self, case: Case, variable: Variable, world: Assignment) -> None:
        self._case, self.variable, self._tables = case, variable, case.tables_with(variable)
        if lacking := missing(self._tables, [variable, *world]):
            raise QuestionError(
                f"{variable} is drawn given its whole Markov blanket. Give a state for {lacking}."
            )
        self.around = {member: world[member] for member in blanket_of(case, variable)}
        self.products: dict[str, ex.Expression] = {}
        self.weights: dict[str, Value] = {}
        for state in variable.states:
            entries = [entry(table, self.around | {variable: state}) for table in self._tables]
            self.products[state] = times(entries)
            self.weights[state] = reduced(arithmetic.product(e.value for e in entries))
        self.total = reduced(arithmetic.total(self.weights.values()))
        if is_zero(self.total):
            raise ImpossibleEvidence(
                f"{event_text(literals(self.around))} is impossible: it leaves no state of "
                f"{variable} with a probability above 0."
            )
        self.chances = {state: reduced(w / self.total) for state, w in self.weights.items()}

    def quotient(self, state: str) -> ex.Expression:
        return ex.Divide(self.products[state], plus(list(self.products.values())))

    def working(self, state: str | None) -> Iterator[rec.Block]:
        """For one state, or for all."""
        variable, blanket = self.variable, rec.names_of(self.around, is_set=True)
        yield rec.remark(
            "The Markov blanket of ", variable, " is ", blanket, ". Only the tables that mention ",
            variable, " count: the others are the same for all its states, and cancel.",
        )  # fmt: skip
        weight = ex.Named("f", "", (Ranging(variable),))
        yield rec.Definition(weight, times([theta(table, self.around) for table in self._tables]))
        cells = {own: equated(self.products[own], self.weights[own]) for own in variable.states}
        bottom = plus([ex.Constant(value) for value in self.weights.values()])

        def share(own: str) -> tuple[ex.Expression, ...]:
            return equated(ex.Divide(ex.Constant(self.weights[own]), bottom), self.chances[own])

        if state is None:
            columns = weight, ex.Probability(Ranging(variable), self._case.given)
            rows = (rec.Row((own,), (cell, share(own))) for own, cell in cells.items())
            yield rec.Tabulation((variable,), columns, tuple(rows), is_result=True)
            return
        rows = (rec.Row((own,), (cell,)) for own, cell in cells.items())
        yield rec.Tabulation((variable,), (weight,), tuple(rows))
        named = {own: ex.Named("f", "", (Is(variable, own),)) for own in variable.states}
        steps = (
            rec.Step(
                ex.Divide(named[state], plus(list(named.values()))), rec.Unported("normalising")
            ),
            *map(rec.Step, share(state)),
        )
        yield rec.Chain(ex.Probability(Is(variable, state), self._case.given), steps, True)
