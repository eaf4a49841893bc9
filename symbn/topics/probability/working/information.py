"""Entropy, mutual information and KL divergence, term by term."""

from collections.abc import Sequence

from symbn.algebra.simplify import is_finite
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment, Ranging
from symbn.model.evidence import Given
from symbn.model.variable import Variable
from symbn.topics.probability.working.goals import worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working import tables
from symbn.working.building import at_states, chance, plus, times
from symbn.working.page import Page, value_of

Measure = ex.Entropy | ex.MutualInformation | ex.Divergence


def _table(
    variables: Sequence[Variable], known: Sequence[Variable], given: Given
) -> ex.Probability:
    return chance(map(Ranging, variables), (*given, *map(Ranging, dict.fromkeys(known))))


def _log2(argument: ex.Expression) -> ex.Expression:
    return ex.Function("log2", argument)


def derive(page: Page, node: Measure) -> None:
    if isinstance(node, ex.Divergence):
        return _divergence(page, node)
    sides = [node.variables] if isinstance(node, ex.Entropy) else [node.left, node.right]
    every = tuple(dict.fromkeys(v for side in (*sides, node.known) for v in side))
    if worlds_of(every) > page.limits.rows:
        return page.fold(node, f"The sum has {worlds_of(every):,} terms, and is left out.")
    joint = _table(every, (), node.given)
    inner = [_table([v for side in sides for v in side], node.known, node.given)]
    argument: ex.Expression = inner[0]
    if isinstance(node, ex.MutualInformation):
        inner += (_table(side, node.known, node.given) for side in sides)
        argument = ex.Divide(inner[0], times(inner[1:]))
    term = times([joint, _log2(argument)])
    is_entropy = isinstance(node, ex.Entropy)
    formula = ex.Negative(ex.Sum(every, term)) if is_entropy else ex.Sum(every, term)
    rule = "definition of " + ("entropy" if is_entropy else "mutual information")
    if set(every).isdisjoint(ex.ranging_in(*ex.own_events(node))):
        page.write(rec.Chain(node, (rec.Step(formula, rule),)))
    tables.derive(page, joint)
    rows = [at for at in assignments(every, "a sum") if value_of(page.numbers(joint, at)) != 0]
    columns = tuple(dict.fromkeys([joint, *inner]))
    if len(columns) > 1:
        page.say("Summing and dividing within that table gives what each term needs:")
        cells = (rec.Row(tuple(at.values()), _cells(page, columns, at)) for at in rows)
        page.write(rec.Tabulation(every, columns, tuple(cells)))
    if len(rows) < worlds_of(every):
        page.say("A case of probability 0 adds 0.")
    total = plus(page.numbers(term, at) for at in rows)
    return _conclude(page, node, ex.Negative(total) if is_entropy else total)


def _cells(
    page: Page, columns: Sequence[ex.Expression], at: Assignment
) -> tuple[tuple[ex.Expression, ...], ...]:
    values = (page.evaluator.simplified(column, at) for column in columns)
    pairs = zip(columns, values, strict=True)
    return tuple((page.learn(at_states(column, at), value),) for column, value in pairs)


def _conclude(page: Page, node: Measure, total: ex.Expression) -> None:
    page.close(node, total, [rec.Step(total, "term by term")])


def _divergence(page: Page, node: ex.Divergence) -> None:
    if worlds_of(node.p_over) > page.limits.rows:
        return page.fold(node, f"The sum has {worlds_of(node.p_over):,} terms, and is left out.")
    if node.p_over == node.q_over:
        formula = ex.Sum(node.p_over, times([node.p, _log2(ex.Divide(node.p, node.q))]))
        if is_finite(page.evaluator.value(node, {})):
            page.write(rec.Chain(node, (rec.Step(formula, "definition of KL divergence"),)))
    for side in dict.fromkeys((node.p, node.q)):
        tables.derive(page, side)
    if not is_finite(page.evaluator.value(node, {})):
        page.say("The second distribution rules out a case that the first allows.")
        return page.state(node)
    pairs = [tuple(map(page.entries.shown, pair)) for pair in page.evaluator.paired(node, {})]
    if any(p.value == 0 for p, _ in pairs):
        page.say("A case of probability 0 adds 0.")
    terms = (times([p, _log2(ex.Divide(p, q))]) for p, q in pairs if p.value != 0)
    return _conclude(page, node, plus(terms))
