"""Working with covariance matrices: the minor that decides an independence, and the inverse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import sympy
from sympy.polys.matrices import DomainMatrix

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero, reduced
from symbn.errors import TooLarge
from symbn.model.evidence import Given
from symbn.model.formulas import Formula
from symbn.model.variable import Variable
from symbn.topics.expectation.quantities import shown
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.shapes import Rows, matrix_grid
from symbn.topics.gaussian.working.rules import covariance
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.page import Page
from symbn.working.reference import Reference

_MOST_PAIRS, _MOST_ZEROS = 6, 12
_LARGEST_CHECKED = 40


def _are_covariances(
    rows: Sequence[Formula],
    columns: Sequence[Formula],
    given: Given,
    cells: Rows,
    reference: Reference,
) -> bool:
    if len(rows) > _LARGEST_CHECKED:
        raise TooLarge("this is too large to check.")
    entries = (ex.Constant(own) for row in cells for own in row)
    moments = (covariance(a, b, given) for a, b in product(rows, columns))
    return all(reference.is_equation(*pair) for pair in zip(moments, entries, strict=True))


@dataclass(frozen=True)
class Minor(rec.Fact):
    """The determinant of the covariances of a pair, each beside all that is `known`."""

    subject = ("a minor of the covariance matrix",)

    pair: tuple[Variable, Variable]
    known: tuple[Formula, ...]
    done: Given
    cells: Rows
    determinant: Value

    def shown(self) -> Iterator[rec.Record]:
        rows, columns = (list(map(shown, (own, *self.known))) for own in self.pair)
        yield rec.remark("The covariances for ", self.pair[0], " and ", self.pair[1], ":")
        yield matrix_grid(rows, columns, self.cells)
        yield rec.remark("Their determinant is ", ex.Constant(self.determinant), ".")

    def is_true(self, reference: Reference) -> bool:
        rows, columns = ((own, *self.known) for own in self.pair)
        if not _are_covariances(rows, columns, self.done, self.cells, reference):
            return False
        matrix = DomainMatrix.from_Matrix(sympy.Matrix(self.cells)).to_field()
        return is_zero(matrix.domain.to_sympy(matrix.det()) - self.determinant)


def write_minors(
    page: Page, conditioned: Conditioned, pairs: Sequence[tuple[Variable, Variable]]
) -> None:
    """Why these pairs are independent, or are not, given the observations."""
    evaluator, done = page.evaluator, conditioned.done
    prior, subjects = Conditioned.of(evaluator, done), [o.subject for o in conditioned.observations]
    found = prior.posterior(subjects)
    nothing = found.field.zeros(len(subjects), 0)
    _, dependent, of_known = found.field.eliminate(found.covariances, nothing)
    known = tuple(own.formula() for place, own in enumerate(subjects) if place not in dependent)
    if dependent:
        idle = rec.separated(shown(subjects[place].formula()) for place in dependent)
        page.say("Nothing more is learned from ", *idle, ", given the rest.")
    if known:
        page.say(
            "Two normal variables are independent given ", *rec.separated(map(shown, known)),
            " exactly when a minor of the covariance matrix is 0: that with a row for the one, a "
            "column for the other, and a row and a column for all that is given.",
        )  # fmt: skip
    else:
        page.say("Two normal variables are independent exactly when their covariance is 0.")
    for one, other in pairs[:_MOST_PAIRS]:
        nodes = [[covariance(a, b, done) for b in (other, *known)] for a in (one, *known)]
        for node in (own for row in nodes for own in row if page.lines <= page.limits.lines):
            page.need(node)
        if known:
            cells = tuple(tuple(evaluator.simplified(own, {}) for own in row) for row in nodes)
            # By Schur's formula, so that the check has a determinant of its own to work out.
            partial = evaluator.simplified(covariance(one, other, conditioned.given), {})
            determinant = reduced(partial * found.field.value(of_known))
            page.write(Minor((one, other), known, done, cells, determinant))
    if pairs[_MOST_PAIRS:]:
        page.say(f"The other {len(pairs) - _MOST_PAIRS:,} pairs are worked out alike.")


@dataclass(frozen=True)
class Inverse(rec.Fact):
    """The covariance matrix of some variables, and what the zeros of its inverse say."""

    subject = ("the inverse of the covariance matrix",)

    variables: ex.Variables
    given: Given
    covariances: Rows
    inverse: Rows

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark("So the covariance matrix is:")
        yield matrix_grid(self.variables, self.variables, self.covariances)
        yield rec.remark("Its product with the matrix below is the identity.")
        pairs = combinations(enumerate(self.variables), 2)
        zeros = [(a, b) for (down, a), (across, b) in pairs if self.inverse[down][across] == 0]
        if zeros:
            named = rec.joined(((a, " and ", b) for a, b in zeros[:_MOST_ZEROS]), "; ")
            more = f"; and {len(zeros) - _MOST_ZEROS:,} more" if zeros[_MOST_ZEROS:] else ""
            lead = "A 0 there marks two variables that are independent given all the others: "
            yield rec.remark(lead, *named, more, ".")

    def is_true(self, reference: Reference) -> bool:
        own = self.variables
        if not _are_covariances(own, own, self.given, self.covariances, reference):
            return False
        gaps = sympy.Matrix(self.covariances) * sympy.Matrix(self.inverse) - sympy.eye(len(own))
        return all(map(is_zero, gaps))
