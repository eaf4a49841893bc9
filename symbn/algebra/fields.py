"""Exact matrices: FLINT's for fractions, and a stand-in for closed forms that is used alike."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat
from sympy import Rational

from symbn.algebra.numbers import ONE, ZERO, Value
from symbn.algebra.polynomials import Polynomial, lowest_terms, multiply
from symbn.algebra.rings import SymbolicRing

Scalar: TypeAlias = Any
"""An `fmpq`, or a quotient of polynomials."""
Matrix: TypeAlias = Any
"""An `fmpq_mat`, or one of such quotients."""


class Solved(NamedTuple):
    unknowns: Matrix
    dependent: list[int]
    """The rows that follow from those above them. Their unknowns are 0."""
    determinant: Scalar
    """Of the other rows, up to a factor that is never 0."""


class Fractions:
    """The field of the fractions. A subclass has other scalars."""

    def scalar(self, value: Value) -> Scalar:
        return fmpq(value.p, value.q)

    def value(self, scalar: Scalar) -> Value:
        return Rational.from_coprime_ints(int(scalar.p), int(scalar.q))

    def is_zero(self, scalar: Scalar) -> bool:
        return not scalar

    def zeros(self, height: int, width: int) -> Matrix:
        return fmpq_mat(height, width)

    def matrix(self, height: int, width: int, entries: list[Scalar]) -> Matrix:
        return fmpq_mat(height, width, entries)

    def of_values(self, rows: Sequence[Sequence[Value]]) -> Matrix:
        entries = [self.scalar(value) for row in rows for value in row]
        return self.matrix(len(rows), len(rows[0]) if rows else 0, entries)

    def values(self, matrix: Matrix) -> tuple[tuple[Value, ...], ...]:
        return tuple(tuple(map(self.value, row)) for row in matrix.tolist())

    def identity(self, size: int) -> Matrix:
        matrix = self.zeros(size, size)
        for place in range(size):
            matrix[place, place] = self.scalar(ONE)
        return matrix

    def solve(self, square: Matrix, right: Matrix) -> Solved:
        """For a positive semidefinite `square`. Rows that contradict the others are passed over."""
        # With nothing to solve for, FLINT would not notice that the matrix is singular.
        if right.ncols():
            with suppress(ZeroDivisionError):
                return Solved(square.solve(right), [], fmpq(1))
        return self.eliminate(square, right)

    def eliminate(self, square: Matrix, right: Matrix) -> Solved:
        """As `solve`, and with the determinant itself.

        It goes down the diagonal, since a semidefinite matrix with a 0 there has a row of zeros.
        """
        size, width = right.nrows(), right.ncols()
        rows = [a + b for a, b in zip(square.tolist(), right.tolist(), strict=True)]
        dependent, determinant = [], self.scalar(ONE)
        for place in range(size):
            pivot = rows[place][place]
            if self.is_zero(pivot):
                dependent.append(place)
                rows[place] = [self.scalar(ZERO)] * (size + width)
                continue
            determinant *= pivot
            own = rows[place] = [entry / pivot for entry in rows[place]]
            for other, row in enumerate(rows):
                if other != place and (scale := row[place]):
                    rows[other] = [a - scale * b for a, b in zip(row, own, strict=True)]
        unknowns = self.matrix(size, width, [entry for row in rows for entry in row[size:]])
        return Solved(unknowns, dependent, determinant)

    def digits(self, scalar: Scalar) -> float:
        """About how long its longest number is."""
        return float(scalar.height_bits() * math.log10(2))


class _Quotient:
    """Of two polynomials, in lowest terms."""

    __slots__ = "bottom", "top"

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top, self.bottom = (top, bottom) if bottom.is_one() else lowest_terms(top, bottom)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __neg__(self) -> "_Quotient":
        return _Quotient(-self.top, self.bottom)

    def __add__(self, other: "_Quotient") -> "_Quotient":
        if not (self and other):
            return self or other
        ours, theirs = lowest_terms(self.bottom, other.bottom)
        top = multiply(self.top, theirs) + multiply(other.top, ours)
        return _Quotient(top, multiply(self.bottom, theirs))

    def __sub__(self, other: "_Quotient") -> "_Quotient":
        return self + -other

    def __mul__(self, other: "_Quotient") -> "_Quotient":
        if not (self and other):
            return self and other
        return _Quotient(multiply(self.top, other.top), multiply(self.bottom, other.bottom))

    def __truediv__(self, other: "_Quotient") -> "_Quotient":
        return self * _Quotient(other.bottom, other.top)


class _Matrix:
    """As much of `fmpq_mat` as is used."""

    def __init__(self, rows: Iterable[Iterable[_Quotient]], width: int, zero: _Quotient) -> None:
        self._rows, self._width, self._zero = list(map(list, rows)), width, zero

    def nrows(self) -> int:
        return len(self._rows)

    def ncols(self) -> int:
        return self._width

    def tolist(self) -> list[list[_Quotient]]:
        return self._rows

    def entries(self) -> list[_Quotient]:
        return [entry for row in self._rows for entry in row]

    def __getitem__(self, place: tuple[int, int]) -> _Quotient:
        return self._rows[place[0]][place[1]]

    def __setitem__(self, place: tuple[int, int], entry: _Quotient) -> None:
        self._rows[place[0]][place[1]] = entry

    def transpose(self) -> "_Matrix":
        columns = ([row[place] for row in self._rows] for place in range(self._width))
        return _Matrix(columns, self.nrows(), self._zero)

    def __add__(self, other: "_Matrix") -> "_Matrix":
        pairs = zip(self._rows, other._rows, strict=True)
        return _Matrix((map(_Quotient.__add__, *pair) for pair in pairs), self._width, self._zero)

    def __sub__(self, other: "_Matrix") -> "_Matrix":
        pairs = zip(self._rows, other._rows, strict=True)
        return _Matrix((map(_Quotient.__sub__, *pair) for pair in pairs), self._width, self._zero)

    def __mul__(self, other: "_Matrix | _Quotient") -> "_Matrix":
        if isinstance(other, _Quotient):
            scaled = ([entry * other for entry in row] for row in self._rows)
            return _Matrix(scaled, self._width, self._zero)
        columns = other.transpose()._rows
        sparse = ([(place, own) for place, own in enumerate(row) if own] for row in self._rows)
        rows = (
            [sum((own * column[place] for place, own in row), self._zero) for column in columns]
            for row in sparse
        )
        return _Matrix(rows, other._width, self._zero)


class ClosedForms(Fractions):
    """The quotients of the polynomials in which some values can be written."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._ring = SymbolicRing(values)
        self._zero = self.scalar(ZERO)

    def scalar(self, value: Value) -> _Quotient:
        (top,), bottom = self._ring.scaled([value])
        return _Quotient(top, bottom)

    def value(self, scalar: _Quotient) -> Value:
        return self._ring.ratio(scalar.top, scalar.bottom)

    def is_zero(self, scalar: _Quotient) -> bool:
        return self._ring.is_zero(scalar.top)

    def zeros(self, height: int, width: int) -> _Matrix:
        return self.matrix(height, width, [self._zero] * (height * width))

    def matrix(self, height: int, width: int, entries: list[_Quotient]) -> _Matrix:
        rows = (entries[row * width : (row + 1) * width] for row in range(height))
        return _Matrix(rows, width, self._zero)

    def solve(self, square: _Matrix, right: _Matrix) -> Solved:
        return self.eliminate(square, right)

    def digits(self, scalar: _Quotient) -> float:
        numbers = (*scalar.top.coeffs(), *scalar.bottom.coeffs())
        return float(max(number.bit_length() for number in numbers) * math.log10(2))


def field_for(values: Iterable[Value]) -> Fractions:
    """The cheapest field that holds all these values."""
    beyond_fractions = {value for value in values if not value.is_Rational}
    return ClosedForms(beyond_fractions) if beyond_fractions else Fractions()
