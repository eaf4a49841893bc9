"""Probabilities of a Markov network: sums of products in its own numbers, and then one division."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbn.errors import QuestionError, count_text
from symbn.model.events import (
    Event,
    Is,
    Ranging,
    conjuncts,
    fixed_states,
    holds_at,
    variables_of,
)
from symbn.model.evidence import observed
from symbn.model.variable import worlds_of
from symbn.topics.probability.working import elimination, enumeration, sentences
from symbn.topics.probability.working.goals import Goal, Setting, some_names, variables_in
from symbn.topics.probability.working.normalising import FOLDED
from symbn.topics.probability.working.plans import Scopes
from symbn.topics.probability.working.products import Weighing
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, summed, table_rows
from symbn.working.forms import are_exclusive, in_joints, terms_of
from symbn.working.page import Page
from symbn.working.partition import Partition
from symbn.working.reference import Reference
from symbn.working.rules.substitution import Normalising

_MOST_TERMS_ENUMERATED = 8
_MOST_ROWS, _MOST_ROWS_NAMED = 16, 4
_MOST_WORLDS = 4096


@dataclass(frozen=True)
class ShareOfWeight(rec.Rule):
    """P(a | b) = Z(a, b) / Z(b)."""

    name = "share of the total weight"
    is_proof = True

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        match before, after:
            case ex.Probability(), ex.Divide(ex.Total(), ex.Total()):
                return in_joints(before) == in_joints(after)
        return False


@dataclass(frozen=True)
class WeightsAdded(rec.Rule):
    """A total weight is the sum of those of cases that exclude each other."""

    name = "adding up the cases"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Total):
            return False
        if isinstance(after, ex.Sum) and isinstance(after.body, ex.Total):
            expected = {*conjuncts(before.event), *map(Ranging, after.variables)}
            is_new = set(after.variables).isdisjoint(ex.mentioned(before))
            return is_new and set(conjuncts(after.body.event)) == expected
        cases = [conjuncts(term.event) for term in terms_of(after) if isinstance(term, ex.Total)]
        return len(cases) == len(terms_of(after)) and are_exclusive(cases)


@dataclass(frozen=True)
class MatchingRows(rec.Rule):
    """The weight of each row of a `table` above in which the event holds."""

    name = "adding up the matching rows"

    table: Partition

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, ex.Total) or reference.stated(self.table) is None:
            return False
        fixed = fixed_states(conjuncts(self.table.event))
        rows = (at for at in table_rows(self.table) if holds_at(before.event, at | fixed))
        expected = [at_states(self.table, at) for at in rows]
        terms = terms_of(after)
        return len(terms) == len(expected) and all(map(reference.is_equation, expected, terms))


def _total(page: Page, events: Sequence[Event]) -> Partition:
    return Partition.of(page.evaluator.model, events)


def check_method(page: Page, is_one_world: bool) -> None:
    """Refuses a method that needs the tables of a Bayesian network."""
    method = page.derivation.method
    reasons = {
        "lookup": "a question whose answer stands in a table, and a weight is no probability",
        "forward": "a hidden Markov model with arrows",
    }
    if not is_one_world and len(page.pending) == 1:
        reasons["product"] = "a state for every variable of a Markov network, and no evidence"
    if method in reasons:
        raise QuestionError(
            f"the method {method} needs {reasons[method]}. Choose elimination, enumeration, "
            "worlds or auto."
        )


def _is_one_world(page: Page, event: Event) -> bool:
    settings = Partition(event).settings()
    return settings is not None and len(settings) == len(page.evaluator.model.variables)


def say_notation(page: Page) -> None:
    whole = _total(page, ())
    page.say(
        *("The weight of a world is the product of the factors. ", whole, " is the total weight "),
        "of all worlds or, with an event in brackets, of those in which it holds.",
    )


def say_lone(page: Page, parts: Weighing) -> None:
    if parts.lone:
        whose = "their" if parts.lone[1:] else "its"
        page.say(
            "No factor has ", *some_names(parts.lone), f", so each of {whose} states weighs 1."
        )


def _work_out(page: Page, settings: Sequence[Setting]) -> bool:
    """Writes the working of a total weight, or a table of them. False if it is only outlined."""
    node, method = _total(page, settings), page.derivation.method
    fits = worlds_of(ex.free_variables(node)) <= page.limits.rows
    if fits and all(page.known(at_states(node, at)) for at in table_rows(node)):
        return True
    parts, order = (
        Weighing(page.evaluator.model, Goal(tuple(settings))),
        page.evaluator.options.order,
    )
    say_lone(page, parts)
    is_short = worlds_of(parts.hidden) <= _MOST_TERMS_ENUMERATED and enumeration.is_short(parts)
    is_free = method != "elimination" and not order
    if method in ("enumeration", "worlds") or not parts.hidden or (is_short and is_free):
        return enumeration.of_product(page, parts)
    scopes = Scopes(parts)
    return elimination.of_product(page, scopes, scopes.plan([parts.hidden], order))


def _state(page: Page, totals: Sequence[Partition], why: str = FOLDED) -> None:
    page.say_folded(why)
    for total in totals:
        if not page.known(total):
            page.state(total)


def _from_rows(page: Page, node: Partition, table: Partition) -> None:
    """Adds up those rows of a known table in which the node's event holds."""
    if page.known(node):
        return None
    fixed = fixed_states(conjuncts(table.event))
    rows = (at for at in table_rows(table) if holds_at(node.event, at | fixed))
    terms = [at_states(table, at) for at in rows]
    if len(terms) <= _MOST_ROWS_NAMED:
        return page.close(node, plus(terms), [rec.Step(plus(terms), WeightsAdded())])
    numbers = page.numbers(plus(terms), {})
    return page.close(node, numbers, [rec.Step(numbers, MatchingRows(table))])


def _by_one_table(page: Page, totals: Sequence[Partition]) -> bool:
    """Finds them all from the table of what they do not all fix. False if that is too long."""
    first, *others = (conjuncts(total.event) for total in totals)
    shared = fixed_states(part for part in first if all(part in own for own in others))
    every = variables_of(*(total.event for total in totals))
    if by_worlds := page.derivation.method == "worlds":
        every = page.evaluator.model.variables
    count = worlds_of(variable for variable in every if variable not in shared)
    if by_worlds and count > _MOST_WORLDS:
        raise QuestionError(
            f"this question has {count_text(count)} worlds, and the method worlds lists "
            f"{_MOST_WORLDS:,} at most. Choose elimination."
        )
    if by_worlds and count > page.limits.rows:
        _state(page, totals, f"The table of the weights of {count:,} worlds is left out.")
        return True
    if count > _MOST_ROWS and not by_worlds:
        return False
    settings = [Is(v, shared[v]) if v in shared else Ranging(v) for v in every]
    if not _work_out(page, settings):
        _state(page, totals)
    for total in totals:
        _from_rows(page, total, _total(page, settings))
    return True


def total(page: Page, node: Partition) -> None:
    """Writes the working of one in which nothing ranges."""
    check_method(page, _is_one_world(page, node.event))
    say_notation(page)
    if _by_one_table(page, [node]):
        return None
    cases = sentences.plain_cases(node.event, page.limits.terms)
    if cases is None:
        return page.fold(node, sentences.TOO_MANY_CASES)
    terms = plus(_total(page, case) for case in cases)
    return page.expand(node, rec.Step(terms, WeightsAdded()))


def _share(page: Page, node: ex.Probability) -> tuple[Partition, Partition]:
    """Writes it as a quotient, and gives the two sides."""
    seen = observed(node.given)
    check_method(page, not seen and _is_one_world(page, node.event))
    top, bottom = _total(page, [node.event, *seen]), _total(page, seen)
    say_notation(page)
    page.write(rec.Chain(node, (rec.Step(ex.Divide(top, bottom), ShareOfWeight()),)))
    return top, bottom


def probability(page: Page, node: ex.Probability) -> None:
    """Writes the working of one in which nothing ranges, and that has no soft evidence."""
    top, bottom = _share(page, node)
    if not (page.known(top) or page.known(bottom) or page.derivation.method == "product"):
        _by_one_table(page, [top, bottom])
    page.need(top)
    page.need(bottom)
    page.close(node, ex.Divide(top, bottom), rule=Normalising())


def table_of_totals(page: Page, node: Partition) -> bool:
    """Writes the working of all rows at once, if its event only sets variables."""
    settings = node.settings()
    if settings is None or page.derivation.method == "worlds":
        return False
    check_method(page, _is_one_world(page, node.event))
    say_notation(page)
    if not _work_out(page, settings):
        page.say_folded(FOLDED)
    return True


def table(page: Page, node: ex.Probability, goal: Goal) -> None:
    """Writes the working of all rows at once. A table that is folded is left to the caller."""
    top, bottom = _share(page, node)
    targets, every_case = variables_in(goal.targets), goal.with_targets_ranging()
    if every_case == goal or worlds_of(every_case.ranging) <= _MOST_ROWS:
        if is_known := _work_out(page, every_case.joint().targets):
            cases = summed(targets, _total(page, every_case.joint().targets))
            step = rec.Step(cases, WeightsAdded())
            if ranging := ex.free_variables(bottom):
                page.write(rec.Chain(bottom, (step,)), page.tabulated(bottom, cases, ranging))
            elif not page.known(bottom):
                page.close(bottom, cases, [step])
    else:
        is_known = _work_out(page, goal.joint().targets) and _work_out(page, goal.evidence)
    if not is_known:
        return page.say_folded(FOLDED)
    page.say("Normalising:")
    return page.write(page.tabulated(node, ex.Divide(top, bottom), ex.free_variables(node)))
