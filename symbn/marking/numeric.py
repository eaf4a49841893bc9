"""Checks values: one, a table of them, a list of solutions, or the best assignment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from symbn.algebra.arithmetic import substitute
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.asking.answer import Answer, ValueTable, as_json
from symbn.asking.attempts import Mistake
from symbn.asking.claims import asks_the_model
from symbn.asking.reading import lists, words
from symbn.asking.reading.formulas import FormulaReader
from symbn.asking.reading.numbers import NumberReader, sides
from symbn.asking.reading.precision import Precision, Written
from symbn.errors import SymbnError
from symbn.language.questions import Reader
from symbn.marking.diagnosis import Diagnoser, Diagnosis
from symbn.marking.points import Point, at_point, difference, soft_constraints
from symbn.marking.verdicts import Check, Judgement, RightValue, are_equal, best, worst
from symbn.model.base import Model
from symbn.model.events import Assignment, literals
from symbn.model.variable import Variable
from symbn.topics.probability.mistakes import EARLY_ROUNDING
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.topics.probability.questions.odds import Odds
from symbn.topics.probability.questions.parameters import Parameters
from symbn.topics.sampling.questions.exact import GibbsDraw
from symbn.topics.temporal.questions.stationary import Stationary
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator
from symbn.working.records import Number, Text, separated

_WITH_PROBABILITY = re.compile(
    r"(?P<assignment>.+?)[ ,;:]*(?P<open>\()? ?(?:with )?"
    r"(?:(?:a )?(?:posterior|probability|prob\.?)(?: of)? ?[=:≈]?|\b[pP] ?[=≈])"
    r" ?(?P<number>[^A-Za-z]+)(?(open)\))",
    re.DOTALL,
)
_WITH_NUMBER = re.compile(
    r"(?P<assignment>.+?)(?:[,;:] | ?(?P<open>\())"
    r"(?P<number>[0-9]*[./][0-9]+%?|[0-9]+%)(?(open)\))",
    re.DOTALL,
)


def _columns(value: object, model: Model) -> tuple[Variable, ...]:
    """Of a table. One such as `next Rain` is no variable of the model."""
    if not isinstance(value, ValueTable):
        return ()
    return tuple(
        model.find_variable(name) or Variable(name, list(dict.fromkeys(row[at] for row in value)))
        for at, name in enumerate(value.variables)
    )


class ValueKey:
    """`question` has no `where` around it: `evaluator` holds those values."""

    def __init__(
        self,
        reader: Reader,
        evaluator: Evaluator,
        question: ex.Question,
        expected: Answer,
        precision: Precision,
        mistakes: Mapping[str, Mistake],
    ) -> None:
        self._reader, self._evaluator, self._question = reader, evaluator, question
        self._expected, self._mistakes = expected, mistakes
        value, is_count = expected.value, isinstance(question, Parameters)
        listed = list(value.values()) if isinstance(value, ValueTable) else value
        rights: Sequence[Value | None] = listed if isinstance(listed, list) else [listed]
        self._targets = [
            RightValue(right, precision, is_count, lambda: self._region) for right in rights
        ]
        self._own_symbols = set().union(*(r.free_symbols for r in rights if r is not None))
        self._own_symbols.update(*(c.free_symbols for c in soft_constraints(question)))
        symbols = {} if is_count else dict(reader.symbols.of_model)
        symbols |= {symbol.name: symbol for symbol in self._own_symbols}
        formulas = FormulaReader(symbols, str(as_json(value)), lambda: self._region)
        self._numbers = NumberReader(formulas, is_count, isinstance(question, Odds))
        self._variables = ex.free_variables(question) or _columns(value, reader.model)
        self._rows = list(value) if isinstance(value, ValueTable) else [()]

    def check(self, text: str, answer: str) -> Check:
        """`text` is the `answer`, tidied."""
        if isinstance(self._expected.value, list):
            return self._solutions(lists.solutions(text, self._numbers), answer)
        if isinstance(self._expected.value, ValueTable):
            table = lists.TableReader(
                self._variables, self._rows, self._reader.sentences, self._numbers
            )
            return self._cells(table.read(text), answer)
        if isinstance(self._question, MostProbable):
            return self._best(self._question, text, answer)
        return self._cells([self._numbers.chain(text)], answer)

    def _cells(self, chains: Sequence[Sequence[Written]], answer: str) -> Check:
        in_table = len(chains) > 1
        judgements = [
            target.judge_chain(chain, in_table)
            for target, chain in zip(self._targets, chains, strict=True)
        ]
        overall = worst(judgements)
        remark: Text = (overall.remark,) if overall.remark else ()
        result = Check(overall.verdict, answer, self._expected, remark=remark)
        if overall.verdict != "wrong":
            return result
        found = self._diagnosis([judgement.written for judgement in judgements])
        if found.is_close:
            return Check("close", answer, self._expected, found.causes)
        if in_table and not remark:
            missed = [row for row, j in zip(self._rows, judgements, strict=True) if j is overall]
            states = zip(self._variables, missed[0], strict=True)
            named = ", ".join(f"{variable.name}={state}" for variable, state in states)
            remark = (f"The first value that is wrong is that for {named}.",)
        result = Check("wrong", answer, self._expected, found.causes, found.together, remark)
        return self._with_difference(result, overall, self._targets[judgements.index(overall)])

    def _with_difference(self, result: Check, wrong: Judgement, target: RightValue) -> Check:
        claimed, right = wrong.written.value, target.value
        if claimed is None or right is None or (claimed.is_number and right.is_number):
            return result
        found = difference(claimed, right, self._region, self._expected.conditions)
        if found is None:
            return result
        point, theirs, ours = found
        values = (ex.Comparison((ex.Constant(s), ex.Constant(v)), ("=",)) for s, v in point.items())
        remark = (
            *(*result.remark, " " * bool(result.remark), "At ", *separated(values)),
            *(" the answer gives ", Number(theirs), ", and the right value is ", Number(ours), "."),
        )
        return replace(result, remark=remark, differs_at={s.name: v for s, v in point.items()})

    @cached_property
    def _region(self) -> Region:
        soft = map(self._evaluator.constant, soft_constraints(self._question))
        return Region([*self._evaluator.model.region.constraints, *soft])

    @cached_property
    def _point(self) -> Point | None:
        """Closed forms are diagnosed at values in general position."""
        if isinstance(self._question, Parameters):
            return {}
        symbols = {*self._evaluator.model.symbols, *self._own_symbols} - {*self._evaluator.bindings}
        return next(self._region.points(symbols), None) if symbols else {}

    @cached_property
    def diagnoser(self) -> Diagnoser | None:
        question = self._question
        if isinstance(question, GibbsDraw):
            question = ex.Probability(question.target, question.given)
        others = ex.Derivative | ex.Limit | ex.Where | Stationary
        is_other = any(isinstance(node, others) for node in ex.walk(question))
        if is_other or not isinstance(question, ex.Expression) or self._point is None:
            return None
        evaluator, mistakes = self._evaluator, dict(self._mistakes)
        attempt = at_point(evaluator.model, question, evaluator.bindings)
        if self._point:
            attempt = at_point(attempt.model, attempt.question, self._point)
            mistakes.pop(EARLY_ROUNDING, None)
        rows = [dict(zip(self._variables, states, strict=True)) for states in self._rows]
        return Diagnoser(attempt, rows, mistakes, evaluator.options)

    def _diagnosis(self, cells: Sequence[Written]) -> Diagnosis:
        if self.diagnoser is None:
            return Diagnosis([])
        if self._point:
            try:
                cells = [Written(c.value and substitute(c.value, self._point)) for c in cells]
            except SymbnError:
                return Diagnosis([])
        return self.diagnoser.of_numbers(cells)

    def _solutions(self, claims: Sequence[Written], answer: str) -> Check:
        if not claims and not self._targets:
            return Check("exact", answer, self._expected)
        grid = [[target.judge(claim) for claim in claims] for target in self._targets]
        if not claims or not self._targets:
            return Check("wrong", answer, self._expected)
        lines = [*grid, *zip(*grid, strict=True)]
        overall = worst(map(best, lines))
        remark = (overall.remark,) if overall.remark else ()
        return Check(overall.verdict, answer, self._expected, remark=remark)

    def _best(self, question: MostProbable, text: str, answer: str) -> Check:
        """The assignment, its probability, or both."""
        if both := _WITH_PROBABILITY.fullmatch(text):
            return self._both(question, both, answer)
        first, *rest = sides(text) or [text]
        if rest and asks_the_model(first):
            text = text[len(first) :].strip(" =:≈")
        try:
            return self._assigned(question, text, answer)
        except SymbnError as error:
            try:
                if both := _WITH_NUMBER.fullmatch(text):
                    return self._both(question, both, answer)
                return self._cells([self._numbers.chain(text)], answer)
            except SymbnError:
                raise error from None

    def _both(self, question: MostProbable, both: re.Match[str], answer: str) -> Check:
        named = self._assigned(question, both["assignment"], answer)
        valued = self._cells([self._numbers.chain(both["number"].strip())], answer)
        return valued if named.passes else named

    def _assigned(self, question: MostProbable, text: str, answer: str) -> Check:
        wanted = [self._reader.model.variable(name) for name in self._expected.assignments[0]]
        claimed = words.assignment(text, wanted, self._reader.sentences)
        if missing := [str(variable) for variable in wanted if variable not in claimed]:
            remark = f"The answer gives no state for {', '.join(missing)}."
            return Check("wrong", answer, self._expected, remark=(remark,))
        chance = self._chance(claimed, question)
        if are_equal(chance, self._targets[0].value):
            return Check("exact", answer, self._expected)
        found = self.diagnoser.of_assignment(claimed) if self.diagnoser else Diagnosis([])
        said = "This assignment has the probability ", Number(chance), "."
        return Check("wrong", answer, self._expected, found.causes, remark=said)

    def _chance(self, claimed: Assignment, question: MostProbable) -> Value:
        return self._evaluator.simplified(ex.Probability(literals(claimed), question.given), {})
