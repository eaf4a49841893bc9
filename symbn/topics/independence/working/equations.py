"""An independence against the numbers: the equations that it stands for, or the one that fails."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbn.algebra.numbers import ZERO, Value
from symbn.errors import TooLarge
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import ALWAYS, Event, Ranging, conjuncts, joined, ranging_in, variables_of
from symbn.model.evidence import Given, Soft
from symbn.model.network import Network
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import Verdict, by_numbers, decide, decide_events
from symbn.proof.distribution.equations import (
    Equation,
    event_equations,
    rows_of,
    statement_equations,
)
from symbn.topics.independence.working.valves import open_path_note, separation_steps
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.options import DerivationOptions
from symbn.working.records import Block, Text, remark

_MOST_EQUATIONS = {"brief": 1, "normal": 64, "full": 4096}
_MOST_PARAMETERS = 10
"""Of a bare graph whose equations are written out in θ."""


def _all_of(*events: Event) -> Event:
    return joined("and", (part for event in events for part in conjuncts(event)))


@dataclass(frozen=True)
class IndependenceClaim:
    """That two events are independent, for each state of the variables that range in them.

    `conditioned` has the `context` applied. `statement` is there if only whole variables take part.
    """

    conditioned: ConditionedModel
    context: Given
    left: Event
    right: Event
    given: Event = ALWAYS
    statement: Statement | None = None

    @staticmethod
    def of(
        conditioned: ConditionedModel, context: Given, statement: Statement
    ) -> "IndependenceClaim":
        left, right, given = (
            joined("and", (Ranging(conditioned.model.variable(name)) for name in names))
            for names in (statement.left, statement.right, statement.given)
        )
        return IndependenceClaim(conditioned, context, left, right, given, statement)

    def verdict(self) -> Verdict:
        if self.statement is not None:
            return decide(self.conditioned, self.statement)
        return decide_events(self.conditioned, self.left, self.right, self.given)

    def equations(self) -> Iterator[Equation]:
        """In the order of the states of `ranging`."""
        if self.statement is not None:
            return statement_equations(self.conditioned, self.statement)
        return event_equations(self.conditioned, self.left, self.right, self.given)

    @property
    def ranging(self) -> ex.Variables:
        return ranging_in(self.given, self.left, self.right)

    @property
    def is_bare(self) -> bool:
        """Whether it concerns only variables that have no numbers."""
        model, variables = self.conditioned.model, variables_of(self.left, self.right, self.given)
        if not isinstance(model, Network):
            return False
        names = set(self.conditioned.relevant(variables))
        names -= {v.name for v in self.conditioned.observed if not model.tables[v.name].parents}
        return all(model.tables[name].is_bare for name in names)

    def at(self, equation: Equation) -> "IndependenceClaim":
        return IndependenceClaim(
            self.conditioned, self.context, equation.left, equation.right, equation.given
        )

    @property
    def condition(self) -> Given:
        """Soft evidence comes first, since the order of evidence matters to it."""
        own = tuple(conjuncts(self.given))
        is_soft = any(isinstance(item, Soft) for item in self.context)
        return self.context + own if is_soft else own + self.context

    @property
    def together(self) -> ex.Expression:
        return ex.Probability(_all_of(self.left, self.right), self.condition)

    @property
    def apart(self) -> ex.Expression:
        return ex.Multiply(
            tuple(ex.Probability(e, self.condition) for e in (self.left, self.right))
        )

    def equation(self, relation: ex.Relation = "=") -> ex.Comparison:
        return ex.Comparison((self.together, self.apart), (relation,))


def _is_zero(expression: ex.Expression) -> ex.Comparison:
    return ex.Comparison((expression, ex.Constant(ZERO)), ("=",))


def _sides(equation: Equation) -> tuple[tuple[ex.Expression, ...], tuple[ex.Expression, ...]]:
    both, *each = map(ex.Constant, equation.probabilities())
    return (both,), (ex.Multiply(tuple(each)), ex.Constant(equation.product()))


def _worked(claim: IndependenceClaim, equation: Equation) -> Iterator[Block]:
    case = claim.at(equation)
    if equation.is_void:
        yield remark("What is given has probability 0, so the independence holds by definition.")
        return
    for side, values in zip((case.together, case.apart), _sides(equation), strict=True):
        yield rec.Chain(side, tuple(map(rec.Step, values)), is_result=True)


def both_sides(claim: IndependenceClaim, failure: Equation) -> Text:
    case = claim.at(failure)
    together, apart = (
        ex.Comparison((side, values[-1]), ("=",))
        for side, values in zip((case.together, case.apart), _sides(failure), strict=True)
    )
    return together, " and ", apart


def _tabulated(claim: IndependenceClaim) -> rec.Tabulation:
    rows = (
        rec.Row(tuple(row.values()), ((), ()), ("what is given has probability 0",))
        if equation.is_void
        else rec.Row(tuple(row.values()), _sides(equation))
        for row, equation in zip(
            assignments(claim.ranging, "a table"), claim.equations(), strict=True
        )
    )
    return rec.Tabulation(claim.ranging, (claim.together, claim.apart), tuple(rows))


def _definition(claim: IndependenceClaim) -> Block:
    unless = ", unless what is given has probability 0" * bool(claim.condition)
    if not claim.ranging:
        return remark("Independence means ", claim.equation(), f"{unless}.")
    return remark(
        f"The statement stands for {rows_of(claim.ranging):,} equations, one for each "
        "instantiation of ",
        rec.names_of(claim.ranging),
        ": ",
        claim.equation(),
        f"{unless}.",
    )


def numeric_steps(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> Iterator[Block]:
    if verdict.checked is not None:
        link = "By the graph, it is equivalent to " if verdict.holds else "It would imply "
        yield remark(link, verdict.checked, ", which has fewer variables.")
        claim = IndependenceClaim.of(claim.conditioned, claim.context, verdict.checked)
    yield _definition(claim)
    if verdict.failure is not None:
        if claim.ranging:
            yield remark(f"This one fails{' in general' * verdict.is_symbolic}:")
        yield from _worked(claim, verdict.failure)
    elif not verdict.holds:
        yield remark("There are too many symbols to write them out. One fails for some values.")
    elif not claim.ranging:
        yield from _worked(claim, next(claim.equations()))
    elif rows_of(claim.ranging) <= _MOST_EQUATIONS[derivation.detail]:
        yield from (_tabulated(claim), remark("All of them hold."))
    else:
        yield remark("All of them were checked, and hold.")


def _vanishing(polynomials: tuple[Value, ...]) -> list[Text]:
    if not polynomials:
        return [("it fails for some values of the symbols",)]
    if polynomials[0].is_number:
        return [("it fails for all values of the symbols",)]
    equations = [_is_zero(ex.Constant(polynomial)) for polynomial in polynomials]
    if len(equations) == 1:
        return [("it holds exactly where ", equations[0])]
    return [("it holds exactly where all of these do:",), *(("  ", e) for e in equations)]


def _parameters(claim: IndependenceClaim) -> int:
    """How many free entries it depends on."""
    network = claim.conditioned.model
    assert isinstance(network, Network)
    names = claim.conditioned.relevant(variables_of(claim.left, claim.right, claim.given))
    return sum(network.tables[name].free_parameters for name in names)


def _confirmation(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> list[Block]:
    """The equations of a guaranteed statement, where they are few and in plain numbers."""
    variables = variables_of(claim.left, claim.right, claim.given)
    model = claim.conditioned.model
    assert isinstance(model, Network)
    tables = (model.tables[name] for name in claim.conditioned.relevant(variables))
    is_numeric = not any(table.is_bare or table.expressions for table in tables)
    if is_numeric and rows_of(claim.ranging) <= _MOST_EQUATIONS[derivation.detail]:
        with suppress(TooLarge):
            return [remark("The numbers agree."), *numeric_steps(claim, verdict, derivation)]
    return []


def independence_steps(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> list[Block]:
    model = claim.conditioned.model
    if verdict.in_graph is None or not isinstance(model, Network):
        return list(numeric_steps(claim, verdict, derivation))
    blocks = separation_steps(model.dag, verdict.in_graph, derivation)
    if verdict.is_guaranteed:
        blocks.append(remark("That guarantees independence, whatever the tables hold."))
        return blocks + _confirmation(claim, verdict, derivation)
    if verdict.holds or not claim.is_bare:
        blocks.append(remark("So the graph guarantees nothing, and the numbers decide."))
        return [*blocks, *numeric_steps(claim, verdict, derivation)]
    blocks.append(remark("So the graph guarantees nothing: it is up to the tables."))
    if derivation.detail == "full" and claim.statement and _parameters(claim) <= _MOST_PARAMETERS:
        verdict = by_numbers(claim.conditioned, claim.statement)
        if not verdict.holds:
            first, *others = _vanishing(verdict.polynomials)
            blocks.append(remark("In the entries θ, ", *first))
            blocks += [rec.Items(tuple(other[1:] for other in others))] * bool(others)
    return blocks


def grounds(claim: IndependenceClaim, verdict: Verdict) -> list[Text]:
    """The lines below a verdict, which keep what the graph says apart from what the numbers say."""
    model = claim.conditioned.model
    if verdict.is_guaranteed:
        return [("independent, and the graph guarantees it",)]
    if verdict.holds:
        always = " for all values of the symbols" * verdict.is_symbolic
        though = ", though the graph does not guarantee it" * (verdict.in_graph is not None)
        return [(f"independent{always}{though}",)] if always or though else []
    if claim.is_bare and verdict.in_graph is not None and isinstance(model, Network):
        return [open_path_note(model.dag, verdict.in_graph)]
    if verdict.is_symbolic:
        return _vanishing(verdict.polynomials)
    assert verdict.failure is not None
    return [("dependent: ", claim.at(verdict.failure).equation("!="))]
