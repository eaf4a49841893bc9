"""`marginals(evidence)`: the distribution of every variable at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import MappingProxyType

from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import conditions_of
from symbn.asking.queries import Query
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import TableOfValues
from symbn.inference.marginals import Marginals, propagated, propagates
from symbn.inference.updating import check_one_world
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.events import Is, Ranging, conjuncts
from symbn.model.evidence import Do, Given, Soft, check_states_named
from symbn.model.variable import Variable
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

_MOST_DERIVED = 12


def marginals_of(
    evaluator: Evaluator, variables: Sequence[Variable] | None, given: Given
) -> Marginals:
    """Of all variables that have one, if `variables` is None."""
    check_states_named(given, "For its own distribution, write P({}=* | …).")
    conditioned = evaluator.conditioned(given, variables or (), {})
    if variables is None:
        check_one_world(given, "marginals", "marginals(X, Y | A)")
        variables = conditioned.model.settled_variables
    if propagates(conditioned, variables):
        return propagated(conditioned, variables)
    found = {}
    for variable in evaluator.options.progress.over(variables, "marginals"):
        chance = evaluator.conditional(conditioned, targets=[variable])
        found[variable] = {state: chance({variable: state}) for state in variable.states}
    return found


@dataclass(frozen=True)
class AllMarginals(Query):
    """Of every variable, if `variables` is None."""

    allows_decisions = True

    variables: ex.Variables | None
    given: Given

    def text(self) -> rec.Text:
        evidence = rec.Conditions(self.given)
        if not self.variables:
            return rec.call("marginals", evidence)
        return (
            "marginals(",
            rec.names_of(self.variables),
            " | " if self.given else " |",
            evidence,
            ")",
        )

    def answer(self, evaluator: Evaluator) -> Report:
        found = marginals_of(evaluator, self.variables, self.given)
        table = ValueTable(
            ("variable", "state"),
            {(v.name, state): value for v, own in found.items() for state, value in own.items()},
        )
        grid = tuple(
            ((variable,) if state == variable.states[0] else (), (state,), (rec.Number(value),))
            for variable, own in found.items()
            for state, value in own.items()
        )
        shown = rec.Grid((("variable",), ("state",), ()), grid)
        shape = TableOfValues(table, frozenset() if self.variables else self._observed())
        return Report(shape, conditions_of(evaluator, table), tables=[shown])

    def _observed(self) -> frozenset[str]:
        events = (item for item in self.given if not isinstance(item, Do | Soft))
        parts = (part for event in events for part in conjuncts(event))
        return frozenset(part.variable.name for part in parts if isinstance(part, Is))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        """Each marginal by itself, as one would work it out by hand."""
        assert isinstance(found.value, ValueTable)
        seen = self._observed()
        names = dict.fromkeys(name for name, _ in found.value if name not in seen)
        blocks: list[rec.Record] = []
        if len(names) > _MOST_DERIVED:
            blocks.append(
                rec.remark(
                    f"The working is shown for {_MOST_DERIVED} variables at most. "
                    "Name some before a bar, as in marginals(A, B | evidence)."
                )
            )
        else:
            for name in names:
                question = ex.Probability(Ranging(evaluator.model.variable(name)), self.given)
                blocks += derivations.of_expression(evaluator, question, derivation)
        return [*blocks, *found.lines()]


def _read(reader: Reader, call: Node) -> AllMarginals:
    if call.kind != "call":
        return AllMarginals(None, ())
    *named, evidence = (section.children for section in call.children)
    if call.signs not in ((), ("|",)):
        raise reader.misused(call)
    variables = tuple(dict.fromkeys(reader.sentences.variables(named[0]))) if named else ()
    return AllMarginals(variables or None, reader.given(evidence))


KINDS = MappingProxyType(
    {"marginals": Kind("marginals(A, ~B) or marginals(X, Y | A, ~B)", _read, may_be_bare=True)}
)
