"""Picks the method for a probability that a person would, unless the user has chosen one."""

from collections.abc import Sequence

from symbn.derivation import expressions as ex
from symbn.derivation import records as rec
from symbn.derivation.building import one_minus, operands, times
from symbn.errors import QuestionError
from symbn.explain import (
    elimination,
    enumeration,
    normalising,
    over_time,
    sentences,
    soft,
    worlds,
)
from symbn.explain.goals import (
    Factorisation,
    Goal,
    some_names,
    variables_in,
    without_irrelevant,
    worlds_of,
)
from symbn.explain.manner import Method
from symbn.explain.plans import Layout
from symbn.explain.sheet import Sheet, key
from symbn.explain.textbook import Textbook, bayes_rule
from symbn.inference.updating import interventions
from symbn.model.events import Is, variables_of
from symbn.model.evidence import Soft, events_in
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.table import Table

# What a person would still do by the rules, and by one long sum.
_MOST_HIDDEN_FOR_RULES, _MOST_CHAINS_FOR_RULES = 2, 7
_MOST_TERMS_ENUMERATED = 8

_NEEDS = {
    "lookup": "a question whose answer stands in a table",
    "product": "a state for some variables of a network and for all their parents, and no evidence",
    "elimination": "a network",
    "forward": "a hidden Markov model, and a question about one step or about the observations",
}


def _unfit(method: Method) -> QuestionError:
    return QuestionError(f"the method {method} needs {_NEEDS[method]}. Choose another, or auto.")


def _method(sheet: Sheet) -> Method:
    """A method that fits few questions is forced on the question itself, and not on its parts."""
    method = sheet.manner.method
    if method in ("lookup", "product", "forward") and len(sheet.pending) > 1:
        return "auto"
    if method == "auto" and (sheet.evaluator.options.order or not sheet.manner.prune):
        return "auto" if isinstance(sheet.evaluator.model, Joint) else "elimination"
    return method


def derive(sheet: Sheet, node: ex.Probability) -> None:
    """The working of a probability in which nothing ranges."""
    if any(isinstance(item, Soft) for item in node.given):
        return soft.derive(sheet, node)
    model = sheet.entries.covering(variables_of(node.event, *events_in(node.given)))
    if isinstance(model, Network):
        say_cut(sheet, model, node)
    if step := sentences.settled(node):
        return sheet.expand(node, step)
    method, goal = _method(sheet), Goal.of(node)
    if isinstance(model, Joint):
        return _on_joint(sheet, node, goal, method)
    if method == "worlds":
        return worlds.derive(sheet, node)
    if goal is not None:
        return on_network(sheet, model, node, goal)
    if method in ("lookup", "product", "forward"):
        raise _unfit(method)
    if step := sentences.reduction(node, sheet.room.terms):
        return sheet.expand(node, step)
    return sheet.fold(
        node,
        "This sentence has too many cases to list. Its probability comes from variable "
        "elimination, with one more factor that is 1 where the sentence holds and 0 elsewhere.",
    )


def say_cut(sheet: Sheet, network: Network, node: ex.Probability | ex.MostProbable) -> None:
    for variable in interventions(node.given):
        parents = network.tables[variable.name].parents
        arrows = [rec.Path((parent.name, variable.name), ("->",)) for parent in parents]
        cuts = (
            (" cuts ", *rec.separated(arrows)) if arrows else (" cuts no arrow, as none enters it",)
        )
        sheet.say("Setting ", variable, *cuts, ". Its table goes, and all others stay as they are.")


def _on_joint(sheet: Sheet, node: ex.Probability, goal: Goal | None, method: Method) -> None:
    if method in ("lookup", "auto") and sheet.entries.find(node):
        return sheet.expand(node)
    if method in _NEEDS:
        raise _unfit(method)
    if method == "bayes" and len(sheet.pending) == 1:
        step = bayes_rule(goal, goal.evidence) if goal and goal.evidence else None
        step = step if goal else sentences.reduction(node, sheet.room.terms)
        if step and all(map(sheet.is_defined, operands(step.expression))):
            return sheet.expand(node, step)
    return worlds.derive(sheet, node)


def table(sheet: Sheet, node: ex.Probability, goal: Goal) -> bool:
    """Writes the working of a whole table at once, if the method allows that."""
    model, method = sheet.entries.covering(goal.variables), _method(sheet)
    if method == "bayes" or (method == "worlds" and isinstance(model, Network)):
        return False
    if isinstance(model, Network):
        say_cut(sheet, model, node)
        on_network(sheet, model, node, goal)
        return True
    is_listed = not goal.evidence and len(goal.variables) == len(model.variables)
    if method in _NEEDS and not (method == "lookup" and is_listed):
        raise _unfit(method)
    normalising.derive(sheet, node, goal, (), lambda g: enumeration.of_joint(sheet, model, g))
    return True


def _shortened(sheet: Sheet, network: Network, goal: Goal) -> tuple[Goal, list[rec.Step]]:
    shorter, statement = without_irrelevant(network, goal)
    if statement is None or not sheet.manner.prune:
        return goal, []
    if len(goal.evidence) > sheet.room.terms:
        dropped = some_names(map(network.variable, statement.right))
        sheet.say("Pruned: the evidence on ", *dropped, ", which is d-separated from the question.")
        return shorter, [rec.Step(shorter.expression, "independence")]
    return shorter, [rec.Step(shorter.expression, "independence", uses=(statement,))]


def _is_listed(network: Network, goal: Goal) -> bool:
    parents = network.tables[goal.targets[0].variable.name].parents
    is_row = len(goal.targets) == 1 and set(parents) == set(variables_in(goal.evidence))
    return is_row and not goal.done


def on_network(sheet: Sheet, network: Network, node: ex.Probability, asked: Goal) -> None:
    method = _method(sheet)
    goal, before = _shortened(sheet, network, asked)
    if method in ("auto", "lookup", "bayes") and _is_listed(network, goal):
        return _look_up(sheet, network, node, goal, before)
    if method in ("auto", "bayes") and not asked.ranging and _from_known(sheet, node, goal, before):
        return None
    if method in ("auto", "forward") and over_time.derive(sheet, network, node, goal, before):
        return None
    parts = Factorisation(network, goal, sheet.manner.prune)
    is_product = not goal.evidence and not parts.hidden
    if is_product and not goal.ranging and method in ("auto", "product"):
        return _product(sheet, node, parts, before)
    if method in ("lookup", "forward") or (method == "product" and not is_product):
        raise _unfit(method)
    if not asked.ranging and not goal.done and _by_rules(sheet, network, node, parts, before):
        return None
    enumerates = method in ("enumeration", "product") or (
        method != "elimination"
        and worlds_of(parts.hidden) <= _MOST_TERMS_ENUMERATED
        and enumeration.is_short(parts)
    )

    def work_out(joint: Goal) -> bool:
        own = Factorisation(network, joint, sheet.manner.prune)
        if enumerates:
            return enumeration.of_network(sheet, own)
        layout = Layout(own)
        plan = layout.plan([own.hidden], sheet.evaluator.options.order)
        return elimination.of_network(sheet, layout, plan)

    if not enumerates and not goal.evidence and len(goal.targets) == 1 and not asked.ranging:
        # As in the textbooks, the variable that is asked about stays in the factors.
        sheet.write(*([rec.Chain(node, tuple(before))] if before else []))
        if work_out(goal.with_targets_ranging()):
            return sheet.close(node, goal.expression)
        return sheet.fold(node, normalising.FOLDED)
    return normalising.derive(sheet, node, goal, before, work_out)


def _noisy_or(sheet: Sheet, table: Table, goal: Goal) -> ex.Expression:
    """The effect stays away only if the leak and each cause that is present fail."""
    *strengths, leak = map(sheet.evaluator.constant, table.strengths)
    pairs = zip(table.parents, strengths, strict=True)
    active = [s for cause, s in pairs if Is(cause, cause.truth(True)) in goal.evidence]
    fails = times(one_minus(sheet.entries.shown(s)) for s in active + [leak] * (leak != 0))
    is_true = goal.targets == (Is(table.variable, table.variable.truth(True)),)
    return one_minus(fails) if is_true else fails


def _look_up(
    sheet: Sheet, network: Network, node: ex.Probability, goal: Goal, before: Sequence[rec.Step]
) -> None:
    if not ex.free_variables(node):
        table = network.tables[goal.targets[0].variable.name]
        if table.strengths:
            before = [*before, rec.Step(_noisy_or(sheet, table, goal), "noisy-OR")]
        return sheet.expand(node, *before)
    sheet.write(*([rec.Chain(node, tuple(before))] if before else []))
    return sheet.say("Table look-up, in the table of ", goal.targets[0].variable, ":")


def _from_known(sheet: Sheet, node: ex.Probability, goal: Goal, before: Sequence[rec.Step]) -> bool:
    """Whether the goal, or its opposite, has been worked out already."""
    if before and sheet.known(goal.expression):
        sheet.expand(node, *before)
        return True
    opposite = sheet.opposite(goal.expression)
    if opposite is None or not sheet.known(opposite):
        return False
    sheet.expand(node, *before, rec.Step(one_minus(opposite), "complement"))
    return True


def _product(
    sheet: Sheet, node: ex.Probability, parts: Factorisation, before: Sequence[rec.Step]
) -> None:
    if len(parts.tables) > 2 * sheet.room.terms:
        why = f"By the chain rule for networks, this is a product of {len(parts.tables):,} entries."
        return sheet.fold(node, why)
    is_question = len(sheet.pending) == 1 and not parts.goal.done
    product = times(map(parts.theta if is_question else parts.entry, parts.tables))
    if is_question:
        enumeration.say_pruned(sheet, parts)
    return sheet.close(node, product, [*before, enumeration.chain_rule(parts, product)])


def _by_rules(
    sheet: Sheet,
    network: Network,
    node: ex.Probability,
    parts: Factorisation,
    before: Sequence[rec.Step],
) -> bool:
    """Whether Bayes' rule and case analysis were asked for, or make short work of the goal."""
    method, goal = _method(sheet), parts.goal
    if len(goal.variables) > sheet.room.terms // 2 or key(goal.expression) in sheet.pending[:-1]:
        return False
    if method == "bayes":
        return Textbook(sheet, network).write(node, goal, before)
    if method != "auto" or len(parts.hidden) > _MOST_HIDDEN_FOR_RULES:
        return False
    draft = sheet.draft(method="bayes", lines=4 * _MOST_CHAINS_FOR_RULES)
    if not Textbook(draft, network).write(node, goal, before):
        return False
    if len(draft.blocks) > _MOST_CHAINS_FOR_RULES or not all(
        isinstance(block, rec.Chain) and not ex.free_variables(block.left) for block in draft.blocks
    ):
        return False
    sheet.adopt(draft)
    return True
