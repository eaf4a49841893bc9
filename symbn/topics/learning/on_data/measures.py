"""`likelihood`, `loglikelihood`, `elbo` and the scores: how well the model fits a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.shapes.numbers import OneValue
from symbn.errors import TooLarge
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.events import Assignment
from symbn.topics.learning import measures
from symbn.topics.learning.estimation import families_of
from symbn.topics.learning.likelihood import Bound, likelihood_of
from symbn.topics.learning.on_data.calls import (
    DataFile,
    DataQuantity,
    DataQuery,
    FromTheData,
    read_call,
)
from symbn.topics.learning.structure.scores import ScoreName, Scorer
from symbn.topics.learning.working.counting import likelihood_working
from symbn.topics.learning.working.definitions import Tables, agrees, point_in, real, total
from symbn.topics.learning.working.filling import BoundWorking, is_bound
from symbn.topics.learning.working.graphs import is_score, score_working
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.reference import Reference


@dataclass(frozen=True)
class _Measure(DataQuery, DataQuantity):
    """Asked by itself, a long product is not multiplied out."""

    def file(self, evaluator: Evaluator) -> DataFile:
        found = evaluator.remember((self, "file"), lambda: self.call.paired(evaluator.model))
        found.cases.start_claim()
        return found

    def notes(self, evaluator: Evaluator) -> tuple[str, ...]:
        return self.file(evaluator).notes

    def answer(self, evaluator: Evaluator) -> Report:
        return Report(OneValue(self.value(evaluator, {})))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        last = rec.Step(ex.Constant(found.value), FromTheData())
        return [
            *derivations.new_page(evaluator, derivation).blocks,
            *self.records(evaluator, derivation),
            rec.Chain(self, (last,), is_result=True),
        ]


def _multiplied_out(value: Value) -> Value:
    if value.is_Mul and value.is_number:
        raise TooLarge(
            f"this is no fraction of at most {limits.DIGITS:,} digits, which is the limit. Ask "
            "for loglikelihood or bic_score; 'symbn learn --json' gives it as a product."
        )
    return value


class _Likelihood(_Measure):
    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        def find() -> Value:
            network, cases, _ = self.file(evaluator)
            found = likelihood_of(network, cases.data)
            is_whole = self.call.word == "likelihood"
            return _multiplied_out(found.value()) if is_whole else found.logarithm()

        return evaluator.remember(self, find)

    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> list[rec.Record]:
        network, cases, _ = self.file(evaluator)
        return [rec.About(network, tuple(likelihood_working(cases, network)))]

    def has_value(self, value: Value, reference: Reference) -> bool:
        network, cases, _ = self.file(reference.engine)
        point = point_in(network)
        claimed = real(value, point).log() if self.call.word == "likelihood" else real(value, point)
        return agrees(claimed, cases.log_likelihood(Tables.of(network), point))


class _Score(_Measure):
    def _scorer(self, evaluator: Evaluator) -> Scorer:
        name, data = self.call.word.removesuffix("_score"), self.file(evaluator).cases.data
        with self.call.spelling_errors():
            return evaluator.remember(
                self,
                lambda: measures.scorer_for(data, cast(ScoreName, name), self.call.option("ess")),
            )

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        value = self._scorer(evaluator).value(families_of(self.file(evaluator).network))
        return value if self.call.word == "bic_score" else _multiplied_out(value)

    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> Iterator[rec.Record]:
        network, cases, _ = self.file(evaluator)
        return score_working(cases, self._scorer(evaluator), families_of(network))

    def has_value(self, value: Value, reference: Reference) -> bool:
        network, cases, _ = self.file(reference.engine)
        criterion = self._scorer(reference.engine).criterion
        shares = (cases.score(table.family, criterion) for table in network.tables.values())
        return is_score(criterion, value, total(shares))


class _Elbo(_Measure):
    def _bound(self, evaluator: Evaluator) -> Bound:
        network, cases, _ = self.file(evaluator)
        name = self.call.option("q")
        q = None if name is None else self.call.path(name)
        return evaluator.remember(
            self, lambda: measures.bound_for(network, cases.data, q, evaluator.bindings)
        )

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return self._bound(evaluator).terms.lower_bound

    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> list[rec.Record]:
        return [BoundWorking(self.file(evaluator).cases, self._bound(evaluator))]

    def has_value(self, value: Value, reference: Reference) -> bool:
        found = self._bound(reference.engine)
        cases = self.file(reference.engine).cases
        return is_bound(cases, found) and reference.are_equal(value, found.terms.lower_bound)


def read(reader: Reader, node: Node) -> ex.Question:
    call = read_call(reader, node)
    if call.word.endswith("_score"):
        return _Score(call)
    return _Elbo(call) if call.word == "elbo" else _Likelihood(call)
