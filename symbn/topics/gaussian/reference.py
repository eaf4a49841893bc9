"""What replay knows of a linear model: each variable in terms of the noises, by sympy alone."""

from collections.abc import Sequence

import sympy
from sympy.polys.matrices import DomainMatrix

from symbn.algebra.numbers import Value
from symbn.model.names import Amount, Counterfactual, Settings
from symbn.model.statement import Statement
from symbn.topics.gaussian.conditioning import Equations


class Noises:
    def __init__(self, equation: Equations) -> None:
        self._equation = equation
        self._values: dict[tuple[str, Settings], Value] = {}
        self._noises: dict[str, sympy.Dummy] = {}

    def value(self, name: str, settings: Settings = ()) -> Value:
        """Of a variable, in the world of these settings or of its own."""
        if isinstance(name, Counterfactual):
            return self.value(name.base, name.settings)
        if (to := dict(settings).get(name)) is not None:
            return to.value if isinstance(to, Amount) else self.value(to)
        if (name, settings) not in self._values:
            own = self._equation(name)
            terms = [weight * self.value(p, settings) for p, weight in own.weights.items()]
            if own.has_noise:
                terms.append(self._noises.setdefault(name, sympy.Dummy()))
            self._values[name, settings] = sympy.expand(sympy.Add(own.mean.constant, *terms))
        return self._values[name, settings]

    def _loadings(self, names: Sequence[str]) -> list[dict[sympy.Dummy, Value]]:
        values = list(map(self.value, names))
        return [{own: value.coeff(own) for own in self._noises.values()} for value in values]

    def covariances(self, rows: Sequence[str], columns: Sequence[str]) -> sympy.Matrix:
        loadings = self._loadings([*rows, *columns])
        spreads = [(own, self._equation(name).variance) for name, own in self._noises.items()]

        def covariance(down: int, across: int) -> Value:
            one, other = loadings[down], loadings[len(rows) + across]
            return sympy.Add(*(one[own] * other[own] * variance for own, variance in spreads))

        return sympy.Matrix(len(rows), len(columns), covariance)

    def are_independent(self, statement: Statement) -> bool:
        """Whether the two sides add nothing to the rank of the covariances of what is given."""
        left, right, given = statement.left, statement.right, statement.given
        whole = self.covariances(left + given, right + given)
        matrix = DomainMatrix.from_Matrix(whole, extension=True).to_field()
        return bool(matrix.rank() == matrix[len(left) :, len(right) :].rank())
