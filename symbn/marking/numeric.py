"""Checks values: one, a table of them, a list of solutions, or the best assignment."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, product

import sympy

from symbn.algebra.arithmetic import substitute
from symbn.algebra.cases import cases_of, has_cases, symbol_of
from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.region import Region
from symbn.algebra.simplify import reduced
from symbn.asking.answer import Answer
from symbn.asking.attempts import Mistake
from symbn.asking.queries import Query
from symbn.asking.reading.definitions import uses, without_definitions
from symbn.asking.reading.formulas import FormulaReader
from symbn.asking.reading.numbers import Copied, NumberReader, other_readings, sides
from symbn.asking.reading.precision import Precision, Written
from symbn.asking.shapes.base import as_json
from symbn.asking.shapes.intervals import ENDS, Interval
from symbn.asking.shapes.numbers import BestAssignments, Chains, Solutions, TableOfValues, Valued
from symbn.errors import ParseError, SymbnError, Undecided, listing
from symbn.language.questions import Reader
from symbn.marking.diagnosis import Diagnoser, Diagnosis
from symbn.marking.labels import Labels
from symbn.marking.points import Point, at_point, difference, soft_constraints
from symbn.marking.verdicts import (
    FROM_ROUNDED,
    PASSING,
    Check,
    Judgement,
    RightValue,
    are_equal,
    best,
    is_near,
    is_real,
    worst,
)
from symbn.model.events import Assignment, literals
from symbn.model.evidence import observed, unobserved
from symbn.model.names import variable_text
from symbn.topics.probability.mistakes import EARLY_ROUNDING, WRONG_BASE
from symbn.working import expressions as ex
from symbn.working.building import chance
from symbn.working.evaluation import Evaluator
from symbn.working.partition import LETTER, Partition, has_letter
from symbn.working.quantities import Quantity, is_amount, is_count
from symbn.working.records import Number, Text, separated

_MOST_PAIRINGS = 10_000
_THOUSANDS = re.compile(r"(?<![\w.,])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9]|,[0-9])")
_WEIGHT = re.compile(r"\b(?:un-?normali[sz]ed (?:weight|probability|value|score)|weight)\b")
_CALLED_CHANCE = re.compile(r"(?i)(?<!normali[sz]ed )\bprob|\bp ?[=≈]")
_ROUGH_FRACTION = re.compile(
    r"(?i)(?:[≈~]|about|approx\S*|roughly) ?[0-9]+ ?(?:/|in|:|to) ?[0-9]+$"
)


def _for_diagnosis(question: ex.Question) -> ex.Question | None:
    """What the known mistakes are made on, if they are made on all its parts."""
    for node in ex.walk(question):
        is_apart = isinstance(node, ex.Derivative | ex.Limit | ex.Where)
        if is_apart or not isinstance(node, ex.Expression):
            return None
        if isinstance(node, Quantity) and node.for_diagnosis() is None:
            return None
    return question.for_diagnosis() if isinstance(question, Quantity) else question


def _short_names(variables: Iterable[sympy.Symbol]) -> dict[str, Value]:
    """`x` for a variable X that stays in the answer, and `Y1` or `y1` for Y[1]."""
    plain = {re.sub(r"[\[\]]", "", own.name): own for own in variables}
    return {name.lower(): own for name, own in plain.items()} | plain


class ValueKey:
    """`question` has no `where` around it: `evaluator` holds those values."""

    def __init__(
        self,
        reader: Reader,
        evaluator: Evaluator,
        question: ex.Question,
        expected: Answer,
        labels: Labels,
        precision: Precision,
        mistakes: Mapping[str, Mistake],
    ) -> None:
        self._reader, self._evaluator, self._question = reader, evaluator, question
        self._expected, self._mistakes, self._precision = expected, mistakes, precision
        assert isinstance(expected.shape, Valued)
        self._shape, rights = expected.shape, expected.shape.values
        self._is_count = is_count(question)
        self.targets = [
            RightValue(right, precision, self._is_count, lambda: self._region) for right in rights
        ]
        self._own_symbols = set().union(*(r.free_symbols for r in rights if r is not None))
        self._own_symbols.update(*(c.free_symbols for c in soft_constraints(question)))
        symbols = {} if self._is_count else dict(reader.symbols.of_model)
        symbols |= {symbol.name: symbol for symbol in self._own_symbols}
        symbols = (
            _short_names(s for s in self._own_symbols if reader.model.find_variable(s.name))
            | symbols
        )
        formulas = FormulaReader(symbols, str(as_json(expected.value)), lambda: self._region)

        def check_side(label: str, row: int) -> None:
            labels.check_side(label, rights[row] if rights else None)

        is_ratio = isinstance(question, Quantity) and question.is_ratio
        self._numbers = NumberReader(formulas, check_side, self._is_count, is_ratio)
        self._rows: list[Assignment] = [{}] * (len(self._shape.parts) or 1)
        if isinstance(self._shape, TableOfValues):
            columns = ex.free_variables(question) or self._shape.columns(reader.model)
            self._rows = [dict(zip(columns, states, strict=True)) for states in self._shape.table]

    def read(self, text: str) -> Chains:
        return self._shape.read(text, self._numbers, self._reader)

    def check(self, text: str, answer: str) -> Check:
        """`text` is the `answer`, tidied. One that is right only in a rarer reading is refused."""
        if (in_thousands := self._in_thousands(text, answer)) is not None:
            return in_thousands
        try:
            found = self._check(text, answer)
        except SymbnError:
            if (defined := self._with_definitions(text, answer)) is None:
                raise
            return defined
        if found.verdict == "wrong" and self._is_rough_fraction(text, found):
            raise Undecided("this fraction is only near the value. Give a decimal, or all of it.")
        has_e, is_in_bits = "e" in self._numbers.formulas.symbols, self._expected.unit == "bits"
        for other, advice in () if found.passes else other_readings(text, has_e, is_in_bits):
            with suppress(SymbnError, Copied):
                if not self._check(other, answer).passes:
                    continue
                found = Check("exact", answer, self._expected)
            if found.passes:
                raise ParseError(f"this can be read in two ways, of which one is right. {advice}")
        return found

    def _is_free(self, name: str) -> bool:
        is_taken = self._reader.model.find_variable(name) or name in self._numbers.formulas.symbols
        return not is_taken and name != "e"

    def _with_definitions(self, text: str, answer: str) -> Check | None:
        """The verdict on an answer such as `216/Z with Z = 258`. None if it is no such answer."""
        rest, definitions = without_definitions(text, self._is_free)
        if not definitions:
            return None
        values = {}
        try:
            for name, said in definitions.items():
                values[name], *others = (self._numbers.value(own).value for own in sides(said))
                if not all(are_equal(values[name], own) for own in others):
                    return None
                rest = f"({sides(said)[0]})".join(uses(name).split(rest))
            found = self._check(rest, answer)
        except (SymbnError, Copied):
            return None
        if found.passes and LETTER in values and has_letter(model := self._evaluator.model):
            events = observed(ex.evidence_of(self._question))
            totals = (self._evaluator.simplified(Partition.of(model, e), {}) for e in ((), events))
            if not any(are_equal(values[LETTER], total) for total in totals):
                raise Undecided(f"the value is right, but its {LETTER} is not the model's.")
        return found

    def _in_thousands(self, text: str, answer: str) -> Check | None:
        """Weights and amounts are large, so `7,201,840` is one number if that makes it right."""
        plain = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
        has_amounts = is_amount(self._question) or self._evaluator.model.is_continuous
        if (self._has_weights or has_amounts) and plain != text:
            with suppress(SymbnError, Copied):
                found = self._check(plain, answer)
                # With two commas, one number has no other reading.
                is_money = re.search(r"[$£] ?[0-9]+,[0-9]{3}", answer)
                if (
                    found.passes
                    or is_money
                    or (len(self.targets) == 1 and len(text) - len(plain) > 1)
                ):
                    return found
        return None

    def _is_rough_fraction(self, text: str, found: Check) -> bool:
        """No rule says how near `about 1 in 22` must be, so a person does."""
        if not (_ROUGH_FRACTION.search(text) and len(found.written) == len(self.targets) == 1):
            return False
        own, right = found.written[0].value, self.targets[0].value
        if own is None or right is None or not (is_real(own) and is_real(right)):
            return False
        return bool(0 < 20 * abs(own - right) <= abs(right))

    def _check(self, text: str, answer: str) -> Check:
        if isinstance(self._shape, BestAssignments):
            is_word = self._has_weights and not self._reader.sentences.scope.find("weight")
            scored = _WEIGHT.sub("score", text) if is_word else text
            named, chains = self._shape.read_claim(scored, self._numbers, self._reader)
            result = None if named is None else self._assigned(named, answer)
            if result is not None and not (result.passes and chains):
                return result
            if named is not None and not re.search("(?i)posterior", text):
                joint = best(own.judge_chain(chains[0]) for own in self._joints(named, text))
                if (
                    joint.verdict in PASSING
                    and self.targets[0].judge_chain(chains[0]).verdict != "exact"
                ):
                    return Check(joint.verdict, answer, self._expected)
            return self.of_cells(chains, answer)
        if isinstance(self._shape, Solutions):
            return self._solutions(self.read(text), answer)
        return self.of_cells(self.read(text), answer)

    @property
    def _has_weights(self) -> bool:
        return not self._evaluator.model.is_normalised

    def _joints(self, chosen: Assignment, text: str) -> Iterator[RightValue]:
        """Of the assignment with the evidence, which is what Viterbi's table ends in.

        Maximising out a Markov network ends in a weight, which must not be called a probability.
        """
        given = ex.evidence_of(self._question)
        joint = chance([literals(chosen), *observed(given)], unobserved(given))
        is_weight = self._has_weights and not (joint.given or _CALLED_CHANCE.search(text))
        for own in [joint, Partition(joint.event)] if is_weight else [joint]:
            value = self._evaluator.simplified(own, {})
            yield RightValue(value, self._precision, False, lambda: self._region)

    def of_cells(self, chains: Sequence[Sequence[Written]], answer: str) -> Check:
        in_table = len(chains) > 1
        judgements = [
            target.judge_chain(chain, in_table)
            for target, chain in zip(self.targets, chains, strict=True)
        ]
        overall = worst(judgements)
        remark: Text = (overall.remark,) if overall.remark else ()
        written = [judgement.written for judgement in judgements]
        if overall.verdict != "wrong":
            return Check(overall.verdict, answer, self._expected, remark=remark, written=written)
        self._check_prices(overall.written, self.targets[judgements.index(overall)])
        found = self._diagnosis(written)
        if found.is_close:
            return Check("close", answer, self._expected, found.causes, written=written)
        pairs = zip(judgements, self.targets, strict=True)
        wrong = ((own.written, target.value) for own, target in pairs if own.verdict == "wrong")
        if not found.causes and all(self._is_roughly(*own) for own in wrong):
            return Check("close", answer, self._expected, remark=(FROM_ROUNDED,), written=written)
        if isinstance(self._shape, Interval) and not remark:
            ends = [end for end, j in zip(ENDS, judgements, strict=True) if j.verdict == "wrong"]
            remark = (
                f"The {ends[0]} bound is wrong." if len(ends) == 1 else "Both bounds are wrong.",
            )
        elif parts := self._shape.parts:
            faults = [own for own, j in zip(parts, judgements, strict=True) if j.verdict == "wrong"]
            named = " and ".join(faults) if len(faults) < 3 else listing(faults, 6)
            remark = (f"The fault is in {named}.",)
        elif in_table and not remark:
            missed = [row for row, j in zip(self._rows, judgements, strict=True) if j is overall]
            named = ", ".join(f"{variable.name}={state}" for variable, state in missed[0].items())
            remark = (f"The first value that is wrong is that for {named}.",)
        result = Check(
            "wrong", answer, self._expected, found.causes, found.together, remark, {}, written
        )
        return self._with_difference(result, overall, self.targets[judgements.index(overall)])

    def _is_roughly(self, written: Written, right: Value | None) -> bool:
        """As `sqrt(1.538)` or `0.308 z + 0.077` may be, in which the decimals were rounded."""
        own = written.value
        if own is None or right is None or not self._evaluator.model.is_continuous:
            return False
        if written.unit is not None or not written.has_decimals:
            # A program that inverts a matrix leaves 1.2e-17 for 0.
            return bool(right == 0 and written.has_decimals and abs(own) * 10**12 < 1)
        points = islice(self._region.points(right.free_symbols | own.free_symbols), 3)
        pairs = [(own.xreplace(point), right.xreplace(point)) for point in points]
        return bool(pairs) and all(is_near(*pair) for pair in pairs)

    def _check_prices(self, written: Written, target: RightValue) -> None:
        """Refuses a closed form that is wrong only where a price would be negative."""
        claimed, right = written.value, target.value
        if claimed is None or right is None or not has_cases(right):
            return
        if not has_cases(gap := reduced(claimed - right)):
            return
        symbol = symbol_of(gap)
        is_free = self._region.bounds(symbol)[0] < 0
        if is_free and cases_of(gap).within(ZERO, sympy.oo).parts == (0,):
            raise Undecided(f"this is right unless {symbol} is negative, which the model allows.")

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
            *(*result.remark, " At " if result.remark else "At ", *separated(values)),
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
        if self._is_count:
            return {}
        symbols = {*self._evaluator.model.symbols, *self._own_symbols} - {*self._evaluator.bindings}
        return next(self._region.points(symbols), None) if symbols else {}

    @cached_property
    def diagnoser(self) -> Diagnoser | None:
        question = _for_diagnosis(self._question)
        evaluator, mistakes = self._evaluator, dict(self._mistakes)
        if question is None and (question := self._as_logarithm()) is not None:
            mistakes = {name: own for name, own in mistakes.items() if name == WRONG_BASE}
        elif isinstance(self._question, Query) and not isinstance(self._question, ex.Expression):
            question = self._question
        if question is None or self._point is None:
            return None
        attempt = at_point(evaluator.model, question, evaluator.bindings)
        if self._point:
            attempt = at_point(attempt.model, attempt.question, self._point)
            mistakes.pop(EARLY_ROUNDING, None)
        return Diagnoser(attempt, self._rows, mistakes, evaluator.options)

    def _as_logarithm(self) -> ex.Expression | None:
        """The answer times a logarithm of 1, which tells the base of those in it."""
        value, is_in_bits = (
            self.targets[0].value if self.targets else None,
            self._expected.unit == "bits",
        )
        if value is None or self.targets[1:] or not (is_in_bits or value.has(sympy.log)):
            return None
        name, base = ("log2", sympy.Integer(2)) if is_in_bits else ("ln", sympy.E)
        return ex.Multiply((ex.Constant(value), ex.Function(name, ex.Constant(base))))

    def _diagnosis(self, cells: Sequence[Written]) -> Diagnosis:
        if self.diagnoser is None or len(cells) != len(self._rows):
            return Diagnosis([])
        values = (*(cell.value for cell in cells), *(target.value for target in self.targets))
        if self._point and any(own is not None and own.free_symbols for own in values):
            try:
                cells = [Written(c.value and substitute(c.value, self._point)) for c in cells]
            except SymbnError:
                return Diagnosis([])
        if self._shape.parts:
            # Among several numbers, a whole one would fit too many mistakes as a rounded value.
            cells = [Written(own.value) if own.unit == 1 else own for own in cells]
        return self.diagnoser.of_numbers(cells)

    def _solutions(self, claims: Chains, answer: str) -> Check:
        """Each solution needs an answer of its own: `.5` does not give both .45 and .55."""
        values = (own.value for claim in claims for own in claim if own.value is not None)
        if isinstance(asked := self._question, ex.Solve) and any(
            v.has(asked.symbol) for v in values
        ):
            raise ParseError(f"this is still an equation. Solve it for {asked.symbol}.")
        if not claims or not self.targets:
            return Check("wrong" if claims or self.targets else "exact", answer, self._expected)
        grid = [[target.judge_chain(claim) for claim in claims] for target in self.targets]
        overall = worst(map(best, [*grid, *zip(*grid, strict=True)]))
        fitting = ({j.written.value for j in row if j.verdict != "wrong"} for row in grid)
        ways = islice(product(*fitting), _MOST_PAIRINGS)
        if overall.verdict != "wrong" and not any(len(set(way)) == len(way) for way in ways):
            remark = f"There are {len(grid)} solutions, and these digits do not tell them apart."
            return Check("wrong", answer, self._expected, remark=(remark,))
        said = (overall.remark,) if overall.remark else ()
        return Check(overall.verdict, answer, self._expected, remark=said)

    def _assigned(self, claimed: Assignment, answer: str) -> Check:
        named = {variable.name for variable in claimed}
        if missing := [name for name in self._expected.assignments[0] if name not in named]:
            remark = f"The answer gives no state for {', '.join(map(variable_text, missing))}."
            return Check("wrong", answer, self._expected, remark=(remark,))
        posterior = ex.Probability(literals(claimed), ex.evidence_of(self._question))
        own = self._evaluator.simplified(posterior, {})
        if are_equal(own, self.targets[0].value):
            return Check("exact", answer, self._expected)
        found = self.diagnoser.of_assignment(claimed) if self.diagnoser else Diagnosis([])
        said = "This assignment has the probability ", Number(own), "."
        return Check("wrong", answer, self._expected, found.causes, remark=said)
