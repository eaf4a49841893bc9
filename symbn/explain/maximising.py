"""MPE and MAP: by maximising out or, where the cases are few, by comparing them all."""

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import chance, summed, times
from symbn.explain import enumeration, normalising, over_time, probabilities, tables
from symbn.explain.elimination import Elimination
from symbn.explain.goals import Factorisation, Goal, spelled_out, variables_in, worlds_of
from symbn.explain.plans import Layout
from symbn.explain.sheet import Sheet
from symbn.inference.updating import static_model
from symbn.model.events import Assignment, Ranging, literals, variables_of
from symbn.model.evidence import events_in
from symbn.model.network import Network


def derive(sheet: Sheet, node: ex.MostProbable) -> None:
    best = sheet.evaluator.explanation(node, {}).assignments[0]
    if not best:
        sheet.say("The evidence leaves nothing to choose.")
        return sheet.state(node)
    posterior = chance(map(Ranging, best), node.given)
    named = (*best, *variables_of(*events_in(node.given)))
    model, goal = static_model(sheet.evaluator.model, named), Goal.of(posterior)
    method = sheet.manner.method
    compares = method in ("bayes", "worlds", "enumeration") or (len(best) == 1 and method == "auto")
    if isinstance(model, Network) and goal is not None and not compares:
        sheet.entries.covering(named)
        parts = Factorisation(model, goal, sheet.manner.prune)
        if not any(table.is_bare or table.expressions for table in parts.tables):
            probabilities.say_cut(sheet, model, node)
            return _by_maximising_out(sheet, node, parts, best)
    if worlds_of(best) > sheet.room.rows:
        return sheet.fold(node, f"The table of all {len(best):,} variables is too long to show.")
    tables.derive(sheet, posterior)
    chosen = chance([literals(best)], node.given)
    sheet.need(chosen)
    return sheet.close(node, chosen, [rec.Step(chosen, "the largest in the table")])


def _by_maximising_out(
    sheet: Sheet, node: ex.MostProbable, parts: Factorisation, best: Assignment
) -> None:
    goal = parts.goal
    highest = ex.Maximum(variables_in(goal.targets), goal.joint().expression)
    evidence = goal.of_evidence().expression
    is_short = enumeration.is_short(parts)
    if is_short and goal.evidence:
        step = rec.Step(ex.Divide(highest, evidence), "definition of conditioning")
        sheet.write(rec.Chain(node, (step,)))
    enumeration.say_pruned(sheet, parts)
    top = _viterbi(sheet, parts) if sheet.manner.method != "elimination" else None
    top = top or _elimination(sheet, parts, highest if is_short else None)
    if top is None or not top[1]:
        return sheet.fold(node, normalising.FOLDED)
    chosen = chance([literals(best), *goal.evidence], goal.done)
    path = rec.separated(spelled_out(*pair) for pair in best.items())
    sheet.say("Tracing the best states back gives ", *path, ".")
    sheet.close(chosen, top[0], [rec.Step(top[0], "the maximum")])
    if not goal.evidence:
        return sheet.close(node, chosen, [rec.Step(chosen)])
    sheet.need(evidence)
    quotient = ex.Divide(chosen, evidence)
    return sheet.close(node, quotient, [rec.Step(quotient, "definition of conditioning")])


def _viterbi(sheet: Sheet, parts: Factorisation) -> tuple[ex.Expression, bool] | None:
    """The maximum, and whether its value is known. None if this is no path of a hidden chain."""
    moments, maximised = over_time.moments_of(parts), frozenset(variables_in(parts.goal.targets))
    if moments is None:
        return None
    if maximised != {moment.variable for moment in moments[-len(maximised) :]}:
        return None
    messages = over_time.Tables(sheet, parts, moments)
    messages.viterbi(maximised)
    return ex.Maximum((moments[-1].variable,), moments[-1].named("m")), messages.fit


def _elimination(
    sheet: Sheet, parts: Factorisation, highest: ex.Maximum | None
) -> tuple[ex.Expression, bool] | None:
    layout, targets = Layout(parts), variables_in(parts.goal.targets)
    plan = layout.plan([parts.hidden, targets], sheet.evaluator.options.order)
    elimination = Elimination(sheet, layout, plan, frozenset(targets))
    if highest is not None:
        flat = ex.Maximum(targets, summed(parts.hidden, times(map(parts.entry, parts.tables))))
        elimination.opening(highest, [enumeration.chain_rule(parts, flat)])
    with_numbers = elimination.has_room_for_numbers()
    rest = elimination.factors(with_numbers)
    elimination.costs()
    return None if rest is None else (rest, with_numbers)
