"""`ask`, and one small handler for each kind of question."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

import sympy

from symbn import beyond_tables, limits
from symbn.algebra import calculus
from symbn.algebra.branches import signs_agree
from symbn.algebra.numbers import Value
from symbn.algebra.region import Region
from symbn.algebra.simplify import is_finite, reduced, vanishing_factors
from symbn.asking.answer import Answer, Report
from symbn.asking.notes import notes_on_order
from symbn.asking.queries import Query
from symbn.asking.shapes.base import Result, ValueTable
from symbn.asking.shapes.numbers import OneValue, Solutions, TableOfValues
from symbn.asking.shapes.words import Truth
from symbn.asking.topics import read_question
from symbn.errors import (
    ImpossibleEvidence,
    ModelError,
    Place,
    QuestionError,
    TooLarge,
    Undecided,
    UndefinedValue,
    located,
)
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.language.scope import Scope, expanded
from symbn.model.base import Model
from symbn.render.notation import question_text
from symbn.render.values import value_text
from symbn.working import expressions as ex
from symbn.working.building import table_rows
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions, Detail, Method
from symbn.working.quantities import Quantity, unit_of
from symbn.working.records import About, Block, Record
from symbn.working.reference import Reference

_LONGEST_SIGNED = 2_000


def ask(
    model: Model,
    question: str,
    *,
    order: Sequence[str] = (),
    max_memory: int = limits.MEMORY_BYTES,
    method: Method = "auto",
    detail: Detail = "normal",
    prune: bool = True,
) -> Answer:
    """The exact answer to a question such as `P(Disease | Test)`.

    `order` names variables to eliminate first. `max_memory` is in bytes. `method`, `detail` and
    `prune` shape the derivation in `.steps`, and never the value.
    """
    options, place = options_for(model, order, max_memory), whole(question)
    derivation = DerivationOptions(method, detail, prune)
    with guarded(place):
        return answer(model, read_question(model, place), options, derivation)


def checked_model(model: Model) -> Model:
    if not isinstance(model, Model):
        raise ModelError(f"{model!r} is no model. Make one with symbn.load or symbn.parse.")
    return model


def options_for(model: Model, order: Sequence[str], max_memory: int) -> Options:
    scope = Scope.of(checked_model(model))
    if isinstance(order, str):
        order = order.replace(",", " ").split()
    names = [scope.variable(name).name for item in order for name in expanded(item)]
    for name, count in Counter(names).items():
        if count > 1:
            raise QuestionError(f"{name} stands twice in the order. List it once.")
    return Options(tuple(names), max_memory)


@contextmanager
def guarded(place: Place | None) -> Iterator[None]:
    """Errors get the question's place, and running out of stack or memory becomes one of them."""
    with located(place):
        try:
            yield
        except RecursionError:
            raise TooLarge("this is nested too deeply. Write it with fewer brackets.") from None
        except MemoryError:
            raise TooLarge("the machine ran out of memory. Ask about fewer variables.") from None


def with_values(evaluator: Evaluator, question: ex.Question) -> tuple[Evaluator, ex.Question]:
    """The question without its `where`, and an evaluator that has those values.

    On a continuous model a topic may put its own in the place of one such as `P(X)`.
    """
    while isinstance(question, ex.Where):
        evaluator, question = evaluator.where(question.bindings), question.body
    if evaluator.model.is_continuous:
        question = beyond_tables.first("values", "recast", question) or question
    return question.evaluator_for(evaluator) if isinstance(question, Query) else evaluator, question


def answer(
    model: Model,
    question: ex.Question,
    options: Options,
    derivation: DerivationOptions | None = None,
) -> Answer:
    evaluator, body = with_values(Evaluator(model, options), question)
    nodes = list(ex.walk(question))
    given = (getattr(node, part, ()) for node in nodes for part in ("given", "context"))
    on_order = [note for own in given for note in notes_on_order(model, own)]
    try:
        report = _report(evaluator, body)
    except ImpossibleEvidence as error:
        error.message += "".join(f" Note that {note}" for note in dict.fromkeys(on_order))
        raise
    if model.is_continuous or not model.is_normalised:
        report = replace(report, conditions=_that_can_fail(evaluator, report.conditions))

    def derive() -> list[Block]:
        # Most questions are asked without their working, and need not load this code.
        from symbn.working.replay import checked

        bound = evaluator.bindings
        if reused := next((s for s in bound if any(own.has(s) for own in bound.values())), None):
            raise QuestionError(
                f"in working, {reused} would stand for two things. Give its new value in a symbol "
                "of another name."
            )
        with guarded(None):
            records = working(evaluator, body, found, derivation or DerivationOptions())
            return checked(records, Reference(evaluator))

    of_parts = (
        note for node in nodes if isinstance(node, Quantity) for note in node.notes(evaluator)
    )
    found = Answer(question_text(question), question, report, derive)
    return found.with_notes(*report.notes, *of_parts, *on_order)


def _that_can_fail(evaluator: Evaluator, conditions: Sequence[Value]) -> tuple[Value, ...]:
    """Z, or a variance, is nearly always a sum that cannot be 0, and then not worth a word."""
    return tuple(
        own
        for own in conditions
        if sympy.count_ops(own) > _LONGEST_SIGNED or 0 in evaluator.region().signs(own)
    )


def working(
    evaluator: Evaluator, question: ex.Question, found: Answer, derivation: DerivationOptions
) -> Sequence[Record]:
    """Of a question without its `where`, before replay."""
    if isinstance(question, Query):
        return question.working(evaluator, found, derivation)
    from symbn.asking import derivations

    if isinstance(question, ex.Comparison) and found.model is not None:
        sides = derivations.of_comparison(Evaluator(found.model, Options()), question, derivation)
        return [About(found.model, (*found.lines(), *sides))]
    if isinstance(question, ex.Comparison) and found.report.keys.get("proved") is False:
        return found.lines()
    if isinstance(question, ex.Comparison):
        return [*derivations.of_comparison(evaluator, question, derivation), *found.lines()]
    if isinstance(question, ex.Solve):
        return [*derivations.of_equation(evaluator, question, derivation), *found.lines()]
    assert isinstance(question, ex.Expression)
    return derivations.of_expression(evaluator, question, derivation)


def _report(evaluator: Evaluator, question: ex.Question) -> Report:
    match question:
        case Query():
            question.check_model(evaluator.model)
            return question.answer(evaluator)
        case ex.Comparison():
            from symbn.asking.identities import on_random_tables

            tried = on_random_tables(evaluator, question)
            return tried or Report(Truth(_comparison(evaluator, question)))
        case ex.Solve():
            solutions, conditions = _solutions(evaluator, question)
            return Report(Solutions(solutions), conditions)
    assert isinstance(question, ex.Expression)
    return report_of_value(evaluator, question)


def report_of_value(evaluator: Evaluator, expression: ex.Expression) -> Report:
    value = _values(evaluator, expression)
    shape = (
        TableOfValues(value)
        if isinstance(value, ValueTable)
        else OneValue(value, unit_of(expression))
    )
    is_continuous = evaluator.model.is_continuous
    remarks = is_continuous and beyond_tables.first("values", "remarks", evaluator, expression)
    return Report(shape, conditions_of(evaluator, value), remarks or ())


def conditions_of(evaluator: Evaluator, result: Result) -> tuple[Value, ...]:
    """What the question divides by, and what the model's own entries bring below the line."""
    found = evaluator.nonzero()
    for value in result.values() if isinstance(result, ValueTable) else [result]:
        if isinstance(value, sympy.Expr) and not value.is_number:
            below = (f.base for f in sympy.Mul.make_args(value) if f.is_Pow and f.exp.is_negative)
            found += (
                factor for base in below if base not in found for factor in vanishing_factors(base)
            )
    return tuple(dict.fromkeys(found))


def _values(evaluator: Evaluator, expression: ex.Expression) -> Value | ValueTable:
    variables = ex.free_variables(expression)
    if not variables:
        return evaluator.simplified(expression, {})
    rows: dict[tuple[str, ...], Value | None] = {}
    first_error = None
    for row in table_rows(expression):
        states = tuple(row[variable] for variable in variables)
        try:
            rows[states] = evaluator.simplified(expression, row)
        except UndefinedValue as error:
            rows[states], first_error = None, first_error or error
    if first_error and all(value is None for value in rows.values()):
        raise first_error
    return ValueTable(tuple(variable.name for variable in variables), rows)


def _comparison(evaluator: Evaluator, comparison: ex.Comparison) -> bool:
    """Tables are compared row by row, wherever all sides are defined."""
    open_case, first_error, compared = None, None, False
    for row in table_rows(comparison):
        try:
            values = [evaluator.simplified(operand, row) for operand in comparison.operands]
        except UndefinedValue as error:
            first_error = first_error or error
            continue
        compared = True
        for (left, right), relation in zip(pairwise(values), comparison.relations, strict=True):
            signs = _signs_of_difference(evaluator, left, right)
            if signs.isdisjoint(ex.SIGNS[relation]):
                return False
            if not signs <= ex.SIGNS[relation]:
                open_case = open_case or left - right
    if first_error and not compared:
        raise first_error
    if open_case is not None:
        difference = value_text(reduced(open_case))
        shown = f": the left side minus the right is {difference}" if len(difference) <= 200 else ""
        raise Undecided(f"the symbols leave this open{shown}. Give them values with 'where'.")
    return True


def _signs_of_difference(evaluator: Evaluator, left: Value, right: Value) -> frozenset[int]:
    if left == right:
        return frozenset({0})
    if not is_finite(left - right):
        return frozenset({1 if left == sympy.oo or right == -sympy.oo else -1})
    if (left - right).is_number:
        return Region(()).signs(left - right)
    signs = evaluator.region().signs(left - right, evaluator.nonzero())
    if signs == {0} and not signs_agree(left, right, evaluator.region):
        raise Undecided(
            "the sides are not equal for all values of the symbols, since a sign changes inside a "
            "logarithm or a root. Give the symbols values with 'where'."
        )
    return signs


def _solutions(evaluator: Evaluator, question: ex.Solve) -> tuple[list[Value], tuple[Value, ...]]:
    if ranging := ex.free_variables(question):
        raise QuestionError(f"solve takes one equation. Name a state of {ranging[0]}.")
    if question.symbol in evaluator.bindings:
        raise QuestionError(f"{question.symbol} is the unknown, so 'where' cannot give it a value.")
    left, right = (evaluator.simplified(side, {}) for side in (question.left, question.right))
    if not is_finite(left - right):
        raise UndefinedValue("a side of this equation is infinite.")
    # A solution leaves each root and logarithm real.
    arguments = evaluator.all_arguments()
    region = Region([*evaluator.region().constraints, *(form for form, _ in arguments)])
    nonzero = [*evaluator.nonzero(), *(form for form, of in arguments if of == "logarithm")]
    solutions, provisos = calculus.solve(left - right, question.symbol, region, nonzero)
    return solutions, tuple(
        dict.fromkeys(f for value in provisos for f in vanishing_factors(value))
    )
