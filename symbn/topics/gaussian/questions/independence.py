"""`X ⊥ Y | Z` on normal variables: whether their covariances vanish, given Z."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import vanishing_factors
from symbn.asking import derivations
from symbn.graph.separation import is_separated
from symbn.model.base import Model
from symbn.model.events import Is, Ranging, variables_of
from symbn.model.evidence import events_in
from symbn.model.names import Counterfactual
from symbn.model.statement import Statement
from symbn.model.variable import Variable
from symbn.proof.distribution.deciding import Verdict
from symbn.proof.distribution.equations import vanishing
from symbn.topics.expectation.quantities import Covariance
from symbn.topics.gaussian.combinations import real
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.working.matrices import write_minors
from symbn.topics.independence.questions.base import Solution
from symbn.topics.independence.questions.independence import Independent, report_of
from symbn.topics.independence.working.blocking import separation_fact
from symbn.topics.independence.working.equations import general_grounds
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions


@dataclass(frozen=True)
class NormalIndependent(Independent):
    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        return evaluator

    def _conditioned(self, evaluator: Evaluator) -> Conditioned:
        known = (Ranging(real(name)) for name in self.statement.given)
        return Conditioned.of(evaluator, (*known, *self.context))

    def _in_graph(self, conditioned: Conditioned) -> tuple[Model, Statement] | None:
        """The network after `do`, and what to ask its graph, if that has a say."""
        events = [own.event for own in conditioned.observations]
        if not all(isinstance(event, Is | Ranging) for event in events):
            return None
        known = tuple(own.name for own in variables_of(*events_in(conditioned.given)))
        names = self.statement.left + self.statement.right + known
        if len(set(names)) < len(names) or any(isinstance(own, Counterfactual) for own in names):
            return None
        model = conditioned.model.with_settings(conditioned.settings)
        return model.finite_part(map(real, names)), replace(self.statement, given=known)

    def _dependent(self, conditioned: Conditioned) -> dict[tuple[Variable, Variable], Value]:
        """The pairs whose covariance is not 0."""
        left, right = (list(map(real, own)) for own in (self.statement.left, self.statement.right))
        found = conditioned.of_variables(left + right)
        pairs = product(enumerate(left), enumerate(right, len(left)))
        values = {(a, b): found.covariance(down, across) for (down, a), (across, b) in pairs}
        return {pair: value for pair, value in values.items() if value != 0}

    def find(self, evaluator: Evaluator) -> bool:
        return self.solve(evaluator).value

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        conditioned = self._conditioned(evaluator)
        part, in_graph = self._in_graph(conditioned) or (None, None)
        graph = part.graph if part else None
        if graph and in_graph and is_separated(graph, in_graph):
            self._check_context(evaluator)
            dependent, verdict = {}, Verdict(True, in_graph, is_guaranteed=True)
        else:
            dependent = self._dependent(conditioned)
            verdict = self._by_numbers(evaluator, list(dependent.values()), in_graph)
        if verdict.holds and not verdict.is_guaranteed and evaluator.nonzero():
            remarks: list[rec.Text] = [("independent, but for the values that are left out below",)]
        elif verdict.holds or verdict.is_symbolic:
            remarks = general_grounds(verdict)
        else:
            (a, b), value = next(iter(dependent.items()))
            remarks = [
                ("dependent: ", Covariance(a, b, conditioned.given), " = ", rec.Number(value))
            ]

        def reasons(derivation: DerivationOptions) -> Iterator[rec.Record]:
            if part and graph and in_graph:
                paths = separation_fact(graph, in_graph, verdict.is_guaranteed, derivation)
                yield rec.About(part, (paths,))
                if verdict.is_guaranteed:
                    yield rec.remark("That guarantees independence, whatever the numbers are.")
                    return
                yield rec.remark("So the graph guarantees nothing, and the numbers decide.")
            page, sides = derivations.new_page(evaluator, derivation), self.statement
            pairs = list(dependent) or list(product(map(real, sides.left), map(real, sides.right)))
            is_enough = not (verdict.holds or verdict.is_symbolic)
            write_minors(page, conditioned, pairs[:1] if is_enough else pairs)
            yield from page.blocks

        return Solution(verdict.holds, report_of(evaluator, verdict, remarks), reasons)

    def _check_context(self, evaluator: Evaluator) -> None:
        """Refuses evidence that is impossible. What it divides by has no bearing on the graph."""
        apart = Evaluator(evaluator.unbound, evaluator.options, evaluator.bindings)
        Conditioned(apart, self.context).posterior(())

    @staticmethod
    def _by_numbers(
        evaluator: Evaluator, covariances: list[Value], in_graph: Statement | None
    ) -> Verdict:
        is_symbolic = any(own.free_symbols for own in covariances or evaluator.model.symbols)
        if not (covariances and is_symbolic):
            return Verdict(not covariances, in_graph, is_symbolic=is_symbolic)
        gaps = (set(vanishing_factors(own)) for own in covariances)
        polynomials = vanishing(gaps, evaluator.region(), evaluator.nonzero())
        return Verdict(not polynomials, in_graph, is_symbolic=True, polynomials=polynomials)
