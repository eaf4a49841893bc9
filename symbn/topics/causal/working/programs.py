"""The linear program behind some bounds, and the certificate of each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.simplify import is_zero
from symbn.model.base import Model
from symbn.topics.causal.bounding import Range, program_of
from symbn.topics.causal.counterfactuals import imagined
from symbn.topics.causal.programs import Certificate, Coefficients, Program, Types
from symbn.topics.causal.values import known_value
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import plus, times
from symbn.working.evaluation import Evaluable
from symbn.working.reference import Reference

_ONE = ex.Constant(ONE)


def _combination(terms: Iterable[tuple[Value, ex.Expression]]) -> ex.Expression:
    def term(factor: Value, part: ex.Expression) -> ex.Expression:
        if factor.is_number and factor < 0:
            return ex.Negative(term(-factor, part))
        return part if factor == 1 else times([ex.Constant(factor), *[part] * (part != _ONE)])

    kept = [term(factor, part) for factor, part in terms if factor != 0]
    return plus(sorted(kept, key=lambda own: isinstance(own, ex.Negative)))


def _equal(*sides: ex.Expression) -> ex.Comparison:
    distinct = tuple(dict.fromkeys(sides))
    return ex.Comparison(distinct, tuple("=" for _ in distinct[1:]))


@dataclass(frozen=True)
class ProgramSolved(rec.Fact):
    """With more than `most` unknowns, the types and the equations are only counted."""

    subject = ("the linear program",)

    question: ex.Expression
    found: Range
    model: Model
    most: int

    @property
    def _program(self) -> Program:
        assert self.found.program is not None
        return self.found.program

    @property
    def _count(self) -> int:
        return sum(len(own.states) for own in self._program.types)

    def _unknown(self, place: int) -> ex.Named:
        return ex.Named("q", str(place + 1)) if place < self._count else ex.Named("t")

    def _linear(self, coefficients: Coefficients) -> ex.Expression:
        return _combination((own, self._unknown(at)) for at, own in enumerate(coefficients))

    def _divided(self, part: ex.Expression) -> ex.Expression:
        divisor = self._program.divisor
        return part if divisor == 1 else ex.Divide(part, ex.Constant(divisor))

    def _table(self, types: Types, first: int) -> rec.Grid:
        columns = ((imagined(self.model.variable(row.name), row.parents),) for row in types.rows)
        rows: Iterable[tuple[rec.Text, ...]] = (
            ((self._unknown(at),), *((state,) for state in states))
            for at, states in enumerate(types.states, first)
        )
        return rec.Grid((("Type",), *columns), tuple(rows))

    def _setting_up(self) -> Iterator[rec.Record]:
        program, first = self._program, 0
        for types in program.types:
            yield self._table(types, first)
            first += len(types.states)
        if program.is_fractional:
            yield rec.remark(
                "The probability of the evidence is unknown too. So let ", ex.Named("t"),
                " be 1 over it, and multiply every chance by ", ex.Named("t"), ".",
            )  # fmt: skip
        yield rec.remark("No unknown is negative, and the numbers of the model demand:")
        yield rec.Items(
            tuple(
                (_equal(self._linear(left), *filter(None, [label]), ex.Constant(side)),)
                for left, side, label in program.equations
                if any(left)
            )
        )
        objective = self._divided(self._linear(program.objective))
        yield rec.remark("In these unknowns, ", _equal(self.question, objective), ".")

    def _bound(
        self, certificate: Certificate, value: Value, is_lower: bool
    ) -> Iterator[rec.Record]:
        pairs = list(zip(certificate.multipliers, self._program.equations, strict=True))
        labelled = [(y, own.label) for y, own in pairs if own.label not in (None, _ONE)]
        rest = sum((y * own.side for y, own in pairs if own.label in (None, _ONE)), ZERO)
        known = _combination([*((y, label) for y, label in labelled if label), (rest, _ONE)])
        sides = tuple(dict.fromkeys([self._divided(known), ex.Constant(value)]))
        sign: ex.Relation = ">=" if is_lower else "<="
        signs: tuple[ex.Relation, ...] = (sign, "=") if sides[1:] else (sign,)
        yield rec.remark(
            f"{'Lower' if is_lower else 'Upper'} bound. A combination of the equations gives ",
            ex.Comparison((self.question, *sides), signs),
            f", since in it no unknown counts for {'more' if is_lower else 'less'} than in the "
            "question.",
        )
        if self._count <= self.most:
            point = (_equal(self._unknown(at), ex.Constant(own)) for at, own in certificate.point)
            others = ", and the others 0" if len(certificate.point) < self._count else ""
            yield rec.remark("It is reached at ", *rec.separated(point), f"{others}.")
        else:
            yield rec.remark(f"It is reached by a mixture of {len(certificate.point):,} types.")

    def shown(self) -> Iterator[rec.Record]:
        question = self.question
        if isinstance(question, Evaluable) and (meaning := question.definition(self.model)):
            yield rec.remark("By definition, ", _equal(question, meaning), ".")
        names = dict.fromkeys(row.name for own in self._program.types for row in own.rows)
        yield rec.remark(
            "A response type says what ", rec.Names(tuple(names)), " would be for each state of "
            f"the parents. There are {self._count:,} types, and their chances are the unknowns.",
        )  # fmt: skip
        if self._count <= self.most:
            yield from self._setting_up()
        least, greatest = self.found.certificates
        yield from self._bound(least, self.found.lower, is_lower=True)
        yield from self._bound(greatest, self.found.upper, is_lower=False)

    def is_true(self, reference: Reference) -> bool:
        program, found, engine = self._program, self.found, reference.engine
        if program != program_of(engine, self.question, partial(known_value, engine)):
            return False
        ends = zip(found.certificates, (found.lower, found.upper), (1, -1), strict=True)
        return all(
            program.certifies(certificate, sign, engine.region())
            and is_zero(certificate.value - value * program.divisor)
            for certificate, value, sign in ends
        )
