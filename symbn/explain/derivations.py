"""The working of any question whose answer is a number, a closed form, a table or a comparison."""

from dataclasses import replace

import sympy

from symbn.algebra.numbers import ZERO, Value
from symbn.algebra.simplify import is_finite, reduced
from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import (
    ARITHMETIC,
    at_states,
    chance,
    mapped,
    one_minus,
    operands,
    plus,
    with_operands,
)
from symbn.errors import SymbnError
from symbn.explain import (
    elimination,
    information,
    maximising,
    parameters,
    probabilities,
    soft,
    stationary,
    tables,
)
from symbn.explain.goals import worlds_of
from symbn.explain.manner import Manner
from symbn.explain.plans import Layout
from symbn.explain.sheet import Sheet, key
from symbn.inference.conditional import assignments
from symbn.inference.evaluation import Evaluator
from symbn.inference.plan import Plan
from symbn.model.events import negated


def _new_sheet(evaluator: Evaluator, manner: Manner) -> Sheet:
    sheet = Sheet(evaluator, manner, _derive)
    if evaluator.bindings:
        bindings = tuple(evaluator.bindings.items())
        values = (ex.Comparison((ex.Constant(s), ex.Constant(v)), ("=",)) for s, v in bindings)
        sheet.write(rec.Values(("With ", *rec.separated(values), ":"), bindings))
    return sheet


def of_expression(evaluator: Evaluator, node: ex.Expression, manner: Manner) -> list[rec.Block]:
    """Ends with the value, or the table, that the evaluator gives."""
    sheet = _new_sheet(evaluator, manner)
    _conclude(sheet, node)
    return sheet.blocks


def of_comparison(evaluator: Evaluator, node: ex.Comparison, manner: Manner) -> list[rec.Block]:
    """The working of each side. The verdict is left to the caller."""
    sheet = _new_sheet(evaluator, manner)
    for side in node.operands:
        if not isinstance(side, ex.Constant):
            _conclude(sheet, side)
    return sheet.blocks


def of_equation(evaluator: Evaluator, node: ex.Solve, manner: Manner) -> list[rec.Block]:
    """The working up to the equation in the unknown. Its solutions are left to the caller."""
    blocks = of_comparison(evaluator, ex.Comparison((node.left, node.right), ("=",)), manner)
    left, right = (evaluator.simplified(side, {}) for side in (node.left, node.right))
    equation = ex.Comparison((ex.Constant(left), ex.Constant(right)), ("=",))
    top = reduced(sympy.fraction(reduced(left - right))[0].as_content_primitive()[1])
    cleared = ex.Comparison((ex.Constant(top), ex.Constant(ZERO)), ("=",))
    return [
        *blocks,
        rec.remark("The equation is ", equation, ". Cleared of fractions, it is ", cleared, "."),
        rec.remark("A solution counts if it makes every entry a probability, and no divisor 0."),
    ]


def of_plan(evaluator: Evaluator, layout: Layout, plan: Plan, manner: Manner) -> list[rec.Block]:
    """The factors of a plan, which need not take out all hidden variables."""
    sheet = _new_sheet(evaluator, manner)
    elimination.of_network(sheet, layout, plan)
    return sheet.blocks


def _conclude(sheet: Sheet, node: ex.Expression) -> None:
    if ex.free_variables(node):
        return tables.derive(sheet, node, is_result=True)
    start = len(sheet.blocks)
    if isinstance(node, ex.Constant) or not sheet.known(node) or sheet.entries.find(node):
        sheet.work_out(node)
    value = sheet.evaluator.simplified(node, {})
    sheet.confirm(node, value)
    steps: tuple[rec.Step, ...] = ()
    last = sheet.blocks[-1] if len(sheet.blocks) > start else None
    if isinstance(last, rec.Chain) and key(last.left) == key(node):
        sheet.blocks.pop()
        steps = last.steps
    unit = "bits" * isinstance(node, information.Measure)
    return sheet.write(rec.Chain(node, _ending_in(steps, value), is_result=True, unit=unit))


def _ending_in(steps: tuple[rec.Step, ...], value: Value) -> tuple[rec.Step, ...]:
    """An entry stays as it was written, and its reduced value follows."""
    result = ex.Constant(value)
    last = steps[-1].expression if steps else None
    if isinstance(last, ex.Constant) and (
        not steps[-1].rule or last.written is None or last.written == str(value)
    ):
        return (*steps[:-1], replace(steps[-1], expression=result))
    return (*steps, rec.Step(result))


def _derive(sheet: Sheet, node: ex.Expression) -> None:
    match node:
        case ex.Probability() if ex.free_variables(node):
            tables.derive(sheet, node)
        case ex.Probability():
            probabilities.derive(sheet, node)
        case ex.Odds(event, given):
            ratio = ex.Divide(chance([event], given), one_minus(chance([event], given)))
            if sheet.entries.find(chance([negated(event)], given)):
                ratio = replace(ratio, bottom=chance([negated(event)], given))
            sheet.expand(node, soft.by_odds(sheet, node) or rec.Step(ratio, "definition of odds"))
        case ex.Entropy() | ex.MutualInformation() | ex.Divergence():
            information.derive(sheet, node)
        case ex.MostProbable():
            maximising.derive(sheet, node)
        case ex.Stationary():
            stationary.derive(sheet, node)
        case ex.Parameters():
            parameters.derive(sheet, node)
        case ex.Derivative() | ex.Limit() | ex.Where():
            _from_closed_form(sheet, node)
        case _:
            _arithmetic(sheet, node)


def _from_closed_form(sheet: Sheet, node: ex.Derivative | ex.Limit | ex.Where) -> None:
    """Values for symbols go in last here, so under a `where` the closed form cannot be shown."""
    body = node.body
    if sheet.evaluator.bindings or isinstance(body, ex.Comparison | ex.Solve | ex.Phrase):
        return sheet.fold(node, "This is worked out in symbols, and the values go in afterwards.")
    draft = sheet.draft()
    try:
        draft.need(body)
        number = draft.known(body)
        assert number is not None
        closed = mapped(node, lambda _: number)
        is_same = sheet.evaluator.simplified(closed, {}) == sheet.evaluator.simplified(node, {})
    except SymbnError:
        is_same = False
    if not is_same:
        return sheet.state(node)
    sheet.adopt(draft)
    return sheet.state(node, *([rec.Step(closed, "from above")] if closed != node else []))


def _terms(node: ex.Question) -> int:
    """How many operands there are once the sums are written out."""
    if isinstance(node, ex.Sum):
        return worlds_of(node.variables) * _terms(node.body)
    return sum(map(_terms, ex.parts(node))) if isinstance(node, ARITHMETIC) else 1


def _arithmetic(sheet: Sheet, node: ex.Expression) -> None:
    if _terms(node) > 4 * sheet.room.terms:
        return sheet.fold(node, f"Written out, this has {_terms(node):,} parts, and is left out.")
    is_thinned = False

    def written_out(part: ex.Expression) -> ex.Expression:
        nonlocal is_thinned
        if not isinstance(part, ex.Sum):
            return part
        terms = [at_states(part.body, at) for at in assignments(part.variables, "a sum")]
        defined = list(filter(sheet.is_defined, terms))
        is_thinned |= len(defined) < len(terms)
        return plus(with_operands(term, written_out) for term in defined)

    flat = with_operands(node, written_out)
    if not all(is_finite(sheet.evaluator.value(part, {})) for part in operands(flat)):
        return sheet.state(node)
    if flat == node:
        return sheet.expand(node)
    note = ("without the cases of probability 0",) * is_thinned
    return sheet.expand(node, rec.Step(flat, "writing out the sum", note))
