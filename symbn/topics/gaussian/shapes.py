"""Answers that are a normal distribution, or a precision matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

from symbn.algebra import arithmetic
from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import reduced
from symbn.asking.reading.numbers import NumberReader
from symbn.asking.reading.precision import Written
from symbn.asking.shapes.base import Structured
from symbn.asking.shapes.numbers import Chains, OneValue, TableOfValues, Valued
from symbn.errors import SymbnError
from symbn.language.questions import Reader
from symbn.model.evidence import Given
from symbn.model.names import variable_text
from symbn.render.values import value_text
from symbn.topics.gaussian.conditioning import Posterior
from symbn.topics.gaussian.written import NormalReader, symmetric_matrix
from symbn.working import expressions as ex
from symbn.working import records as rec

Rows: TypeAlias = tuple[tuple[Value, ...], ...]


def described(mean: Value, variance: Value) -> rec.Text:
    """Goes on from the name of what has this distribution."""
    if variance == 0:
        return " has mean ", rec.Number(mean), " and variance 0, so the value is certain"
    return " is normal, with mean ", rec.Number(mean), " and variance ", rec.Number(variance)


def matrix_grid(rows: Sequence[rec.Inline], columns: Sequence[rec.Inline], cells: Rows) -> rec.Grid:
    body = (
        ((name,), *((ex.Constant(own),) for own in row))
        for name, row in zip(rows, cells, strict=True)
    )
    return rec.Grid(((), *((name,) for name in columns)), tuple(body))


def _names(names: Iterable[str]) -> list[rec.Inline]:
    return [rec.Names((name,)) for name in names]


def _pairs(size: int) -> list[tuple[int, int]]:
    """The places of a symmetric matrix that are on or above its diagonal."""
    return list(combinations_with_replacement(range(size), 2))


def _listed(values: Iterable[Value]) -> str:
    return f"[{', '.join(map(value_text, values))}]"


def _nested(rows: Rows) -> str:
    return f"[{', '.join(map(_listed, rows))}]"


def _as_json(rows: Iterable[Iterable[Value]]) -> list[list[str]]:
    return [list(map(python_text, row)) for row in rows]


@dataclass(frozen=True, repr=False)
class Normal(Structured):
    """A normal distribution. The variances are on the diagonal of the `covariance` matrix."""

    variables: tuple[str, ...]
    mean: tuple[Value, ...]
    covariance: Rows

    @staticmethod
    def of(names: Sequence[str], found: Posterior) -> "Normal":
        return Normal(
            tuple(names), tuple(map(found.mean, range(len(names)))), found.covariance_rows
        )

    def as_json(self) -> dict[str, Any]:
        mean, *covariance = _as_json((self.mean, *self.covariance))
        return {"variables": list(self.variables), "mean": mean, "covariance": covariance}

    def typed(self) -> str:
        if self.variables[1:]:
            return f"mean {_listed(self.mean)}, covariance {_nested(self.covariance)}"
        return f"mean {value_text(self.mean[0])}, variance {value_text(self.covariance[0][0])}"

    def __repr__(self) -> str:
        return f"<Normal {', '.join(map(variable_text, self.variables))}: {self.typed()}>"


@dataclass(frozen=True)
class NormalShape(Valued):
    """Its values are the means, and then the upper half of the covariance matrix."""

    normal: Normal
    given: Given = ()
    in_deviations: bool = False
    """If so, the diagonal has standard deviations, and only those are read there."""

    @property
    def value(self) -> Normal:
        return self.normal

    @property
    def values(self) -> list[Value]:
        def entry(down: int, across: int) -> Value:
            own = self.normal.covariance[down][across]
            is_root = self.in_deviations and down == across
            return reduced(arithmetic.apply("sqrt", own)) if is_root else own

        return [*self.normal.mean, *(entry(*own) for own in _pairs(len(self.normal.mean)))]

    @property
    def parts(self) -> list[str]:
        names = list(map(variable_text, self.normal.variables))
        if not names[1:]:
            return ["the mean", "the variance"]
        return [f"the mean of {name}" for name in names] + [
            f"the variance of {a}" if a == b else f"the covariance of {a} and {b}"
            for a, b in combinations_with_replacement(names, 2)
        ]

    def heading(self, question: rec.Inline) -> rec.Text:
        if self.normal.variables[1:]:
            return question, " is normal, with these means and variances:"
        return question, *described(self.normal.mean[0], self.normal.covariance[0][0])

    def below(self) -> list[rec.Block]:
        own, names = self.normal, _names(self.normal.variables)
        if not names[1:]:
            return []
        variances = (row[place] for place, row in enumerate(own.covariance))
        return [
            moments_grid(own.variables, own.mean, variances),
            rec.Outcome(("and this covariance matrix:",)),
            matrix_grid(names, names, own.covariance),
        ]

    def typed(self) -> str:
        return self.normal.typed()

    def json_keys(self, digits: int) -> dict[str, Any]:
        rows = self.normal.mean, *self.normal.covariance
        if not all(own.is_number for row in rows for own in row):
            return {}
        mean, *rest = ([OneValue(own).json_keys(digits)["decimal"] for own in row] for row in rows)
        return {"decimals": {"mean": mean, "covariance": rest}}

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        names = self.normal.variables
        places = (*zip(names), *combinations_with_replacement(names, 2))
        return NormalReader(names, self.given, numbers, reader).read(
            text, self.in_deviations, places
        )


@dataclass(frozen=True)
class MomentsShape(TableOfValues):
    """A mean and a variance for each variable, also as `X ~ N(1, 4), Y ~ N(3, 25)`."""

    given: Given = ()

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        rows = [row for row in self.table if row[0] not in self.understood]
        names = list(dict.fromkeys(name for name, _ in rows))
        places = ((name,) * (1 if moment == "mean" else 2) for name, moment in rows)
        try:
            found = NormalReader(names, self.given, numbers, reader).read(text, False, places)
        except SymbnError:
            return super().read(text, numbers, reader)
        read = dict(zip(rows, found, strict=True))
        return [read.get(row) or [Written(value)] for row, value in self.table.items()]


def moments_grid(
    names: Sequence[str], means: Iterable[Value], variances: Iterable[Value]
) -> rec.Grid:
    rows = zip(_names(names), map(rec.Number, means), map(rec.Number, variances), strict=True)
    header = ("variable",), ("mean",), ("variance",)
    return rec.Grid(header, tuple(tuple((cell,) for cell in row) for row in rows))


@dataclass(frozen=True, repr=False)
class PrecisionMatrix(Structured):
    """The inverse of the covariance matrix of the `variables`."""

    variables: tuple[str, ...]
    precision: Rows

    def as_json(self) -> dict[str, Any]:
        return {"variables": list(self.variables), "precision": _as_json(self.precision)}

    def typed(self) -> str:
        return _nested(self.precision)

    def __repr__(self) -> str:
        return f"<PrecisionMatrix {', '.join(map(variable_text, self.variables))}: {self.typed()}>"


@dataclass(frozen=True)
class PrecisionShape(Valued):
    matrix: PrecisionMatrix

    @property
    def value(self) -> PrecisionMatrix:
        return self.matrix

    @property
    def values(self) -> list[Value]:
        return [self.matrix.precision[a][b] for a, b in _pairs(len(self.matrix.variables))]

    @property
    def parts(self) -> list[str]:
        pairs = combinations_with_replacement(map(variable_text, self.matrix.variables), 2)
        return [f"the entry for ({a}, {b})" for a, b in pairs]

    def heading(self, question: rec.Inline) -> rec.Text:
        return question, ", the inverse of the matrix of variances and covariances:"

    def below(self) -> list[rec.Block]:
        names = _names(self.matrix.variables)
        return [matrix_grid(names, names, self.matrix.precision)]

    def typed(self) -> str:
        return self.matrix.typed()

    def read(self, text: str, numbers: NumberReader, reader: Reader) -> Chains:
        return symmetric_matrix(text, self.matrix.variables, numbers)
