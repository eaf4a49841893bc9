"""The questions of this topic in plain words, for exam papers."""

from symbn.asking import phrases as say
from symbn.asking.phrases import Description, Descriptions, Tasks, fill, sentences
from symbn.inference.conditioned import Options
from symbn.model.base import Model
from symbn.model.events import Ranging, variables_of
from symbn.model.evidence import Given, events_in
from symbn.topics.probability.questions.elimination import BestOrder, Eliminate
from symbn.topics.probability.questions.information import Divergence, Entropy, MutualInformation
from symbn.topics.probability.questions.marginals import AllMarginals
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.topics.probability.questions.odds import Odds
from symbn.topics.probability.questions.parameters import Parameters
from symbn.topics.probability.working.goals import Goal
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.records import Text

ANY_TIE = "If several tie, any one will do."
_IN_BITS = ("Use logarithms to base 2, so that information is in bits.",)


def _elimination(goal: Goal) -> Text:
    if goal.targets:
        subject: Text = (goal.expression,)
    elif goal.evidence:
        event = goal.joint().expression.event
        subject = fill("the total weight of the assignments in which {}", say.clause(event))
    else:
        subject = ("the partition function",)
    template = "Variable elimination is used to compute {}, without pruning any variable first."
    return fill(template, subject)


def _eliminate(question: Eliminate, model: Model) -> Text:
    order = question.order or question.answer(Evaluator(model, Options())).keys["order"]
    return sentences(
        _elimination(question.goal),
        fill("Eliminate {}.", say.in_turn(order)) if order else (),
        "For each step, list the variables of the new factor that is left after summing out.",
        "Leave out the observed variables." if question.goal.evidence else "",
    )


def _best_order(question: BestOrder, model: Model) -> Text:
    return sentences(
        _elimination(question.goal),
        "Find an order of elimination in which the largest new factor, measured after summing "
        "out, has as few entries as possible.",
        ANY_TIE,
    )


def _information(
    letter: str, sides: tuple[ex.Variables, ...], known: ex.Variables, given: Given
) -> Text:
    after: list[rec.Inline] = [rec.names_of(known)] if known else []
    after += [rec.Conditions(given, explicit=True)] if given else []
    call = rec.Call(letter, tuple(map(rec.names_of, sides)), tuple(after))
    return (call,) if say.is_standard(given) else ()


def _entropy(node: Entropy, model: Model) -> Description:
    kind = "conditional " if node.known else "joint " if node.variables[1:] else ""
    condition = say.given(node.given, node.known)
    noun = fill("the {}entropy of {}{}", kind, say.names(node.variables), condition)
    notation = _information("H", (node.variables,), node.known, node.given)
    return Description(noun, (), _IN_BITS, notation)


def _mutual_information(node: MutualInformation, model: Model) -> Description:
    sides, condition = (node.left, node.right), say.given(node.given, node.known)
    noun = fill("the mutual information between {} and {}{}", *map(say.group, sides), condition)
    return Description(noun, (), _IN_BITS, _information("I", sides, node.known, node.given))


def _divergence(node: Divergence, model: Model) -> Description:
    first, second = (say.describe(side, model) for side in (node.p, node.q))
    letters = ex.Named("P", "1"), ex.Named("P", "2")
    setting = fill("Let {} be {}, and {} {}.", letters[0], first.noun, letters[1], second.noun)
    pairing: Text = ()
    if node.p_over != node.q_over:
        pairing = ("Compare states that have the same name.",)
    call = rec.Call("D", (say.Notation(fill("{} ‖ {}", *letters)),))
    return Description(
        fill("the Kullback–Leibler divergence {}", call),
        sentences(first.setting, second.setting, setting),
        sentences(pairing, _IN_BITS),
    )


def _marginals(question: AllMarginals, model: Model) -> Text:
    subject: Text = ("each unobserved variable",) if question.given else ("each variable",)
    if question.variables:
        subject = say.each_of(question.variables)
    elif model.decisions:
        subject = (*subject, " that no open decision affects")
    elif model.runs_over_time:
        part = model.representative_part(own.name for own in _seen(question.given))
        subject = (*subject, f" up to {say.last_step(part)}")
    what = "mean and the variance" if model.is_continuous else "marginal distribution"
    return fill("Find the {} of {}{}.", what, subject, say.after_comma(question.given))


def assignment(node: MostProbable, model: Model) -> Text:
    """`the most probable joint assignment to …`."""
    if node.targets is None:
        subject: Text = ("all the unobserved variables" if node.given else "all the variables",)
        if model.runs_over_time:
            subject = (*subject, f" up to {say.last_step(model.finite_part(_seen(node.given)))}")
    elif node.targets[1:]:
        subject = say.names(node.targets)
    else:
        return fill("the most probable state of {}{}", *node.targets, say.given(node.given))
    return fill("the most probable joint assignment to {}{}", subject, say.after_comma(node.given))


def _seen(given: Given) -> ex.Variables:
    return variables_of(*events_in(given))


def _odds(node: Odds, model: Model) -> Description:
    favoured = fill("that {}", say.clause(node.event))
    if isinstance(node.event, Ranging):
        favoured = fill("on a state of {}", node.event.variable)
    noun = fill("the odds {}{}", favoured, say.given(node.given))
    return Description(noun, conventions=("Take the odds in favour, not against.",))


def _parameters(node: Parameters, model: Model) -> Description:
    conventions = ""
    if model.undirected:
        factors = (
            "one factor for each maximal clique" if model.is_bare else "factors of these scopes"
        )
        subject = fill("a Markov network with {}", factors)
        conventions = "Do not count redundant parameters."
    elif not model.tables:
        subject = fill("a full joint table of {}", say.names(node.variables or model.variables))
    elif node.variables:
        tables = "tables" if node.variables[1:] else "table"
        subject = fill("the conditional probability {} of {}", tables, say.names(node.variables))
    else:
        subject = ("all the conditional probability tables of the network",)
    if model.runs_over_time:
        conventions = "Count a table that is shared between time steps only once."
    noun = fill("the number of free parameters in {}", subject)
    return Description(noun, conventions=sentences(conventions))


TASKS: Tasks = {
    Eliminate: _eliminate,
    BestOrder: _best_order,
    AllMarginals: _marginals,
    MostProbable: lambda node, model: fill("Find {}. {}", assignment(node, model), ANY_TIE),
}
DESCRIPTIONS: Descriptions = {
    Entropy: _entropy,
    MutualInformation: _mutual_information,
    Divergence: _divergence,
    MostProbable: lambda node, model: Description(
        fill("the posterior probability of {}", assignment(node, model))
    ),
    Odds: _odds,
    Parameters: _parameters,
}
