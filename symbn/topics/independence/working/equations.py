"""An independence against the numbers: the equations that it stands for, or the one that fails."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_zero, vanishing_factors
from symbn.errors import TooLarge
from symbn.graph.separation import own_graph
from symbn.inference.conditional import assignments
from symbn.inference.conditioned import ConditionedModel
from symbn.model.events import ALWAYS, Event, Ranging, conjuncts, joined, ranging_in, variables_of
from symbn.model.evidence import Given, Soft, observed, unobserved
from symbn.model.statement import Statement
from symbn.model.table import Table
from symbn.model.variable import worlds_of
from symbn.proof.distribution.deciding import Verdict, by_numbers, decide, decide_events
from symbn.proof.distribution.equations import Equation, event_equations, statement_equations
from symbn.topics.independence.working.blocking import separation_fact, shortest_open_path
from symbn.topics.independence.working.judge import Judge
from symbn.topics.independence.working.valves import open_path_note
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, chance
from symbn.working.options import DerivationOptions
from symbn.working.records import Record, Text, remark
from symbn.working.reference import Reference
from symbn.working.rules.substitution import are_values_of

_MOST_EQUATIONS = {"brief": 1, "normal": 64, "full": 4096}
_MOST_PARAMETERS = 10
"""Of a bare graph whose equations are written out in θ."""
_MOST_CONFIRMED_WORLDS = 4096
"""Of a Markov network, no part of which can be left out of a probability."""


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
        observed, model = self.conditioned.observed, self.conditioned.model
        if not model.tables:
            return model.is_bare
        return all(
            table.is_bare or (table.variable in observed and not table.parents)
            for table in self.tables
        )

    @property
    def tables(self) -> list[Table]:
        """Those of a network that bear on it."""
        names = self.conditioned.relevant(variables_of(self.left, self.right, self.given))
        return [self.conditioned.model.tables[name] for name in names]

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

    def equation(self, relation: ex.Relation = "=") -> ex.Comparison:
        """P(x, y | z) against P(x | z) P(y | z)."""
        events, condition = (self.left, self.right), self.condition
        apart = ex.Multiply(tuple(ex.Probability(event, condition) for event in events))
        return ex.Comparison((chance(events, condition), apart), (relation,))


def _sides(equation: Equation) -> tuple[tuple[ex.Expression, ...], tuple[ex.Expression, ...]]:
    both, *each = map(ex.Constant, equation.probabilities())
    return (both,), (ex.Multiply(tuple(each)), ex.Constant(equation.product()))


def _worked(claim: IndependenceClaim, equation: Equation) -> tuple[rec.Chain, ...]:
    if equation.is_void:
        return ()
    sides = zip(claim.at(equation).equation().operands, _sides(equation), strict=True)
    return tuple(rec.Chain(s, tuple(map(rec.Step, values)), is_result=True) for s, values in sides)


def both_sides(claim: IndependenceClaim, failure: Equation) -> tuple[ex.Comparison, ...]:
    """Each side of the equation that fails, with its value."""
    chains = _worked(claim, failure)
    return tuple(ex.Comparison((c.left, c.steps[-1].expression), ("=",)) for c in chains)


def _tabulated(claim: IndependenceClaim) -> rec.Tabulation:
    rows = (
        rec.Row(tuple(row.values()), ((), ()), ("what is given has probability 0",))
        if equation.is_void
        else rec.Row(tuple(row.values()), _sides(equation))
        for row, equation in zip(
            assignments(claim.ranging, "a table"), claim.equations(), strict=True
        )
    )
    return rec.Tabulation(claim.ranging, claim.equation().operands, tuple(rows))


@dataclass(frozen=True)
class Equations(rec.Fact):
    """The `count` equations of an independence: that they hold, or that one fails."""

    subject = ("the equations of the independence",)

    equation: ex.Comparison
    ranging: ex.Variables
    count: int
    holds: bool
    is_symbolic: bool
    case: tuple[rec.Chain, ...] | None
    """The two sides of the one that fails, or of the only one. Empty if they are undefined."""
    table: rec.Tabulation | None

    def _meaning(self) -> rec.Remark:
        is_conditional = ex.evidence_of(self.equation.operands[0])
        end = ", unless what is given has probability 0." if is_conditional else "."
        if not self.ranging:
            return remark("Independence means ", self.equation, end)
        count = f"The statement stands for {self.count:,} equations, one for each instantiation of "
        return remark(count, rec.names_of(self.ranging), ": ", self.equation, end)

    def shown(self) -> Iterator[Record]:
        yield self._meaning()
        if self.case:
            if self.ranging:
                yield remark(f"This one fails{' in general' if self.is_symbolic else ''}:")
            yield from self.case
        elif not self.holds:
            yield remark("There are too many symbols to write them out. One fails for some values.")
        elif not self.ranging:
            yield remark(
                "What is given has probability 0, so the independence holds by definition."
            )
        elif self.table:
            yield self.table
            yield remark("All of them hold.")
        else:
            yield remark("All of them were checked, and hold.")

    def _worked_sides(self) -> list[tuple[ex.Expression, Sequence[ex.Expression], ex.Expression]]:
        """For each equation shown: its product, the numbers for that, and the other side."""
        if self.case:
            both, product = self.case
            return [
                (product.left, [s.expression for s in product.steps], both.steps[-1].expression)
            ]
        apart, rows = self.equation.operands[1], self.table.rows if self.table else ()
        return [
            (at_states(apart, dict(zip(self.ranging, row.states, strict=True))), row.cells[1], both)
            for row in rows
            for both in row.cells[0]
        ]

    def _are_all_equal(self, reference: Reference) -> bool:
        judge, (together, apart) = Judge.of(reference), self.equation.operands
        judge.spend_on_probabilities(3 * self.count, ex.mentioned(together))
        own = reference if self.holds else judge.at_a_point
        values = ((own.defined(together, at), at) for at in assignments(self.ranging, "a table"))
        return all(v is None or own.are_equal(v, own.defined(apart, at)) for v, at in values)

    def is_true(self, reference: Reference) -> bool:
        """Replay goes on to check each value that is shown, but not a factor beside a 0."""
        together, worked = self.equation.operands[0], self._worked_sides()
        counts = {self.count, len(self.table.rows) if self.table else self.count}
        if counts != {worlds_of(ex.free_variables(together))}:
            return False
        if self.case == ():
            return self.holds and reference.defined(together, {}) is None
        if not all(are_values_of(product, numbers[0], reference) for product, numbers, _ in worked):
            return False
        if worked:
            is_equal = all(reference.is_equation(numbers[-1], both) for _, numbers, both in worked)
        else:
            is_equal = self._are_all_equal(reference)
        if self.holds and not is_equal:
            Judge.of(reference).require_free_symbols()
        return is_equal == self.holds


@dataclass(frozen=True)
class SmallerStatement(rec.Fact):
    """One that is equivalent to the statement `asked` or, where that fails, follows from it."""

    subject = ("the step to fewer variables",)

    asked: Statement
    smaller: Statement
    is_equivalent: bool

    def shown(self) -> Iterator[Record]:
        link = "By the graph, it is equivalent to " if self.is_equivalent else "It would imply "
        yield remark(link, self.smaller, ", which has fewer variables.")

    def is_true(self, reference: Reference) -> bool:
        """By decomposition one way, and by contraction with separations the other."""
        asked, judge = self.asked, Judge.of(reference)
        left, right, kept = self.smaller.left, self.smaller.right, self.smaller.given
        if not (set(left) <= set(asked.left) and set(right) <= set(asked.right)):
            return False

        def is_idle(names: Iterable[str], side: tuple[str, ...], given: tuple[str, ...]) -> bool:
            idle = tuple(name for name in names if name not in given)
            return not idle or reference.separates(Statement(side, idle, given))

        given = asked.given
        for side, other in (left, right), (right, left):
            for name in [name for name in given if name not in kept]:
                fewer = tuple(own for own in given if own != name)
                if is_idle([name], side, fewer) and is_idle([name], side, fewer + other):
                    given = fewer
        is_shown = set(given) == set(kept)
        if is_shown and self.is_equivalent:
            is_shown = is_idle(asked.left, asked.right, left + asked.given) and is_idle(
                asked.right, left, right + asked.given
            )
        return is_shown or judge.holds(asked) == judge.holds(self.smaller)


def numeric_steps(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> Iterator[Record]:
    if claim.statement and verdict.checked:
        smaller = SmallerStatement(claim.statement, verdict.checked, verdict.holds)
        yield rec.About(claim.conditioned.model, (smaller,))
        claim = IndependenceClaim.of(claim.conditioned, claim.context, verdict.checked)
    count, case, table = worlds_of(claim.ranging), None, None
    if verdict.failure is not None:
        case = _worked(claim, verdict.failure)
    elif verdict.holds and not claim.ranging:
        case = _worked(claim, next(claim.equations()))
    elif verdict.holds and count <= _MOST_EQUATIONS[derivation.detail]:
        table = _tabulated(claim)
    yield Equations(
        claim.equation(), claim.ranging, count, verdict.holds, verdict.is_symbolic, case, table
    )


def _vanishing(polynomials: tuple[Value, ...]) -> list[Text]:
    if not polynomials:
        return [("it fails for some values of the symbols",)]
    if polynomials[0].is_number:
        return [("it fails for all values of the symbols",)]
    equations = [ex.Comparison((ex.Constant(p), ex.Constant(ZERO)), ("=",)) for p in polynomials]
    if len(equations) == 1:
        return [("it holds exactly where ", equations[0])]
    return [("it holds exactly where all of these do:",), *(("  ", e) for e in equations)]


@dataclass(frozen=True)
class Vanishing(rec.Fact):
    """An independence holds exactly where these polynomials in the entries θ are 0."""

    subject = ("where the statement holds",)

    left: Event
    right: Event
    condition: Given
    polynomials: tuple[Value, ...]

    def shown(self) -> Iterator[Record]:
        first, *others = _vanishing(self.polynomials)
        yield remark("In the entries θ, ", *first)
        if others:
            yield rec.Items(tuple(other[1:] for other in others))

    def is_true(self, reference: Reference) -> bool:
        """Each equation fails only where some polynomial is not 0, and the other way round."""
        x, y, z = self.left, self.right, observed(self.condition)
        xyz, xz, yz, given = (
            chance([*events, *z], unobserved(self.condition)) for events in ([x, y], [x], [y], [])
        )
        gap = ex.Add((ex.Multiply((xyz, given)), ex.Negative(ex.Multiply((xz, yz)))))
        values = (reference.value(gap, at) for at in assignments(ex.free_variables(xyz), "a table"))
        gaps = {frozenset(vanishing_factors(value)) for value in values if not is_zero(value)}
        listed = [frozenset(vanishing_factors(polynomial)) for polynomial in self.polynomials]
        signs = reference.model.region.signs
        return all(any(own <= gap for own in listed) for gap in gaps) and all(
            any(own <= gap and all(0 not in signs(f) for f in gap - own) for gap in gaps)
            for own in listed
        )


def _confirmation(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> list[Record]:
    """The equations of a guaranteed statement, where they are few and in plain numbers."""
    model = claim.conditioned.model
    if model.tables:
        is_numeric = not any(table.is_bare or table.expressions for table in claim.tables)
    else:
        is_small = worlds_of(model.variables) <= _MOST_CONFIRMED_WORLDS
        is_numeric = is_small and not model.is_bare and model.has_only_fractions
    if is_numeric and worlds_of(claim.ranging) <= _MOST_EQUATIONS[derivation.detail]:
        with suppress(TooLarge):
            return [remark("The numbers agree."), *numeric_steps(claim, verdict, derivation)]
    return []


def independence_steps(
    claim: IndependenceClaim, verdict: Verdict, derivation: DerivationOptions
) -> Iterator[Record]:
    model = claim.conditioned.model
    graph, numbers = own_graph(model), "tables" if model.tables else "factors"
    if verdict.in_graph is None or graph is None:
        yield from numeric_steps(claim, verdict, derivation)
        return
    # An intervention has cut arrows of the graph that was asked about.
    paths = separation_fact(graph, verdict.in_graph, verdict.is_guaranteed, derivation)
    yield rec.About(model, (paths,))
    if verdict.is_guaranteed:
        yield remark(f"That guarantees independence, whatever the {numbers} hold.")
        yield from _confirmation(claim, verdict, derivation)
    elif verdict.holds or not claim.is_bare:
        yield remark("So the graph guarantees nothing, and the numbers decide.")
        yield from numeric_steps(claim, verdict, derivation)
    else:
        yield remark(f"So the graph guarantees nothing: it is up to the {numbers}.")
        if derivation.detail != "full" or not claim.statement or model.is_bare:
            return
        if sum(table.free_parameters for table in claim.tables) <= _MOST_PARAMETERS:
            verdict = by_numbers(claim.conditioned, claim.statement)
            if not verdict.holds:
                yield Vanishing(claim.left, claim.right, claim.condition, verdict.polynomials)


def grounds(claim: IndependenceClaim, verdict: Verdict) -> list[Text]:
    """The lines below a verdict, which keep what the graph says apart from what the numbers say."""
    graph = own_graph(claim.conditioned.model)
    if not verdict.holds and claim.is_bare and verdict.in_graph and graph:
        return [open_path_note(shortest_open_path(graph, verdict.in_graph))]
    if verdict.holds or verdict.is_symbolic:
        return general_grounds(verdict)
    assert verdict.failure is not None
    return [("dependent: ", claim.at(verdict.failure).equation("!="))]


def general_grounds(verdict: Verdict) -> list[Text]:
    """Those of a verdict that holds, or that has symbols."""
    if verdict.is_guaranteed:
        return [("independent, and the graph guarantees it",)]
    if verdict.holds:
        always = " for all values of the symbols" if verdict.is_symbolic else ""
        though = ", though the graph does not guarantee it" if verdict.in_graph else ""
        return [(f"independent{always}{though}",)] if always or though else []
    return _vanishing(verdict.polynomials)
