"""`P(X, Y | Z=5)` and `marginals` on normal variables, and `precision`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

from symbn.algebra.numbers import Value
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.queries import Query
from symbn.asking.shapes.base import ValueTable
from symbn.errors import UndefinedValue
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.events import Ranging, joined, variables_of
from symbn.model.evidence import Given, events_in
from symbn.topics.expectation.quantities import Expectation, Variance
from symbn.topics.gaussian.evidence import Conditioned, linear_model
from symbn.topics.gaussian.shapes import (
    MomentsShape,
    Normal,
    NormalShape,
    PrecisionMatrix,
    PrecisionShape,
    moments_grid,
)
from symbn.topics.gaussian.working.matrices import Inverse
from symbn.topics.gaussian.working.rules import covariance
from symbn.topics.probability.questions.marginals import AllMarginals
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions

_AT_ONCE = 16
"""Of the marginals, whose covariances nobody has asked for."""


def _conditions(evaluator: Evaluator, values: Iterable[Value]) -> tuple[Value, ...]:
    """With what the model's own numbers bring below the line."""
    evaluator.divisors += (own.as_numer_denom()[1] for own in values if not own.is_number)
    return tuple(evaluator.nonzero())


def _worked_out(
    evaluator: Evaluator, derivation: DerivationOptions, moments: Iterable[ex.Expression]
) -> list[rec.Record]:
    page = derivations.new_page(evaluator, derivation)
    for moment in moments:
        if page.lines > page.limits.lines:
            page.say_folded("The other entries are worked out alike.")
            break
        page.need(moment)
        page.confirm(moment, evaluator.simplified(moment, {}))
    return page.blocks


def _covariances(variables: ex.Variables, given: Given) -> Iterator[ex.Expression]:
    return (covariance(a, b, given) for a, b in combinations_with_replacement(variables, 2))


@dataclass(frozen=True)
class Distribution(Query):
    allows_continuous = True

    variables: ex.Variables
    given: Given = ()

    def unwrapped(self) -> ex.Probability:
        return ex.Probability(joined("and", map(Ranging, self.variables)), self.given)

    def text(self) -> rec.Text:
        return (self.unwrapped(),)

    def quantities(self) -> list[ex.Expression]:
        means = (Expectation(own, self.given) for own in self.variables)
        return [*means, *_covariances(self.variables, self.given)]

    def normal(self, evaluator: Evaluator) -> Normal:
        found = Conditioned(evaluator, self.given).of_variables(self.variables)
        return Normal.of([variable.name for variable in self.variables], found)

    def _shape(self, evaluator: Evaluator) -> NormalShape:
        return evaluator.remember(self, lambda: NormalShape(self.normal(evaluator), self.given))

    def answer(self, evaluator: Evaluator) -> Report:
        shape = self._shape(evaluator)
        return Report(shape, _conditions(evaluator, shape.values))

    def other_answers(self, evaluator: Evaluator) -> list[NormalShape]:
        return [replace(self._shape(evaluator), in_deviations=True)]

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return [*_worked_out(evaluator, derivation, self.quantities()), *found.lines()]


def _all_variables(evaluator: Evaluator, given: Given) -> ex.Variables:
    """Over time, as far as the evidence goes."""
    named = [own.name for own in variables_of(*events_in(given)) if not own.is_counterfactual]
    return evaluator.model.representative_part(named).variables


class NormalMarginals(AllMarginals):
    allows_continuous = True

    def _variables(self, evaluator: Evaluator) -> ex.Variables:
        return self.variables or _all_variables(evaluator, self.given)

    def moments(self, evaluator: Evaluator) -> dict[str, tuple[Value, Value]]:
        """The mean and the variance of each variable."""
        conditioned, variables = Conditioned.of(evaluator, self.given), self._variables(evaluator)
        found: dict[str, tuple[Value, Value]] = {}
        for start in evaluator.options.progress.over(
            range(0, len(variables), _AT_ONCE), "marginals"
        ):
            joint = conditioned.of_variables(some := variables[start : start + _AT_ONCE])
            found |= {v.name: (joint.mean(n), joint.covariance(n, n)) for n, v in enumerate(some)}
        return found

    def answer(self, evaluator: Evaluator) -> Report:
        found = self.moments(evaluator)
        rows: dict[tuple[str, ...], Value] = {
            (name, word): value
            for name, pair in found.items()
            for word, value in zip(("mean", "variance"), pair, strict=True)
        }
        table = ValueTable(("variable", "moment"), rows)
        shape = MomentsShape(table, frozenset() if self.variables else self._observed(), self.given)
        shown = moments_grid(list(found), *zip(*found.values(), strict=True))
        return Report(shape, _conditions(evaluator, rows.values()), tables=[shown])

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        variables = (own for own in self._variables(evaluator) if own.name not in self._observed())
        moments = (kind(own, self.given) for own in variables for kind in (Expectation, Variance))
        return [*_worked_out(evaluator, derivation, moments), *found.lines()]


@dataclass(frozen=True)
class Precision(Query):
    """Of these variables or, without any, of all."""

    allows_continuous = True

    variables: ex.Variables = ()
    given: Given = ()

    def text(self) -> rec.Text:
        if not (self.variables or self.given):
            return ("precision",)
        return rec.call("precision", rec.names_of(self.variables), given=self.given)

    def _variables(self, evaluator: Evaluator) -> ex.Variables:
        return self.variables or _all_variables(evaluator, ())

    def matrix(self, evaluator: Evaluator) -> PrecisionMatrix:
        linear_model(evaluator, "precision")
        variables = self._variables(evaluator)
        found = Conditioned.of(evaluator, self.given).of_formulas(*variables)
        field = found.field
        inverse, dependent, determinant = field.solve(
            found.covariances, field.identity(len(variables))
        )
        if dependent:
            raise UndefinedValue(
                f"there is no precision matrix, since {variables[dependent[0]]} is fixed by the "
                "evidence and the other variables. Leave it out, as in precision(X, Y)."
            )
        evaluator.divisors.append(field.value(determinant))
        return PrecisionMatrix(tuple(own.name for own in variables), field.values(inverse))

    def answer(self, evaluator: Evaluator) -> Report:
        shape = PrecisionShape(self.matrix(evaluator))
        return Report(shape, _conditions(evaluator, shape.values))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> Sequence[rec.Record]:
        assert isinstance(found.value, PrecisionMatrix)
        variables = self._variables(evaluator)
        rows = Conditioned.of(evaluator, self.given).of_formulas(*variables).covariance_rows
        inverse = Inverse(variables, self.given, rows, found.value.precision)
        moments = _covariances(variables, self.given)
        return [*_worked_out(evaluator, derivation, moments), inverse, *found.lines()]


def _read(reader: Reader, call: Node) -> Precision:
    if call.kind != "call":
        return Precision()
    named, given = reader.sections(call, "", "|")
    return Precision(tuple(dict.fromkeys(reader.sentences.variables(named))), reader.given(given))


KINDS = {"precision": Kind("precision or precision(X, Y | Z=5)", _read, may_be_bare=True)}
