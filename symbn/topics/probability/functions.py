"""A typed function for each question, for callers who have names and not text."""

from collections.abc import Sequence
from typing import cast

import sympy

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer
from symbn.asking.arguments import (
    EventLike,
    GivenLike,
    VariablesLike,
    event_of,
    given_of,
    one_variable,
    sentence_of,
    variables_named,
)
from symbn.asking.asking import answer, checked_model, guarded, options_for
from symbn.inference.conditional import Conditional
from symbn.inference.conditioned import Options
from symbn.inference.updating import condition_on
from symbn.language.scope import Scope
from symbn.model import constructors
from symbn.model.base import Model
from symbn.model.events import Ranging, joined
from symbn.model.table import Table
from symbn.model.variable import Variable
from symbn.topics.probability.questions.information import Divergence, Entropy, MutualInformation
from symbn.topics.probability.questions.marginals import marginals_of
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.topics.probability.questions.odds import Odds
from symbn.topics.probability.questions.parameters import Parameters
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator


def answer_to(model: Model, question: ex.Question) -> Answer:
    with guarded(None):
        return answer(checked_model(model), question, Options())


def posterior(
    model: Model,
    target: str | Variable,
    given: GivenLike = None,
    *,
    order: Sequence[str] = (),
    max_memory: int = limits.MEMORY_BYTES,
) -> dict[str, Value]:
    """The probability of each state of `target`, in the states' order."""
    return posterior_under(options_for(model, order, max_memory), model, target, given)


def posterior_under(
    options: Options, model: Model, target: str | Variable, given: GivenLike
) -> dict[str, Value]:
    variable = one_variable(model, target)
    conditioned, _ = condition_on(model, given_of(model, given), [variable], options)
    chance = Conditional(conditioned, targets=[variable])
    return {state: chance({variable: state}) for state in variable.states}


def marginals(
    model: Model,
    given: GivenLike = None,
    *,
    variables: VariablesLike | None = None,
    max_memory: int = limits.MEMORY_BYTES,
) -> dict[str, dict[str, Value]]:
    """The `posterior` of every variable, or of these `variables`, all from one run."""
    options = options_for(model, (), max_memory)
    named = None if variables is None else variables_named(model, variables)
    with guarded(None):
        found = marginals_of(Evaluator(model, options), named, given_of(model, given))
    return {variable.name: own for variable, own in found.items()}


def probability(model: Model, event: EventLike, given: GivenLike = None) -> Value:
    return answer_to(model, ex.Probability(event_of(model, event), given_of(model, given))).value


def odds(model: Model, event: EventLike, given: GivenLike = None) -> Value:
    return answer_to(model, Odds(event_of(model, event), given_of(model, given))).value


def most_probable(
    model: Model, targets: VariablesLike | None = None, given: GivenLike = None
) -> Answer:
    """MAP over `targets`, or the MPE if there are none. See `.assignments` and `.ties`."""
    variables = None if targets is None else variables_named(model, targets)
    return answer_to(model, MostProbable(variables, given_of(model, given)))


def entropy(
    model: Model, variables: VariablesLike, known: VariablesLike = (), given: GivenLike = None
) -> Value:
    """In bits, averaged over the variables `known`, after the evidence `given`."""
    question = Entropy(
        variables_named(model, variables), variables_named(model, known), given_of(model, given)
    )
    return answer_to(model, question).value


def mutual_information(
    model: Model,
    left: VariablesLike,
    right: VariablesLike,
    known: VariablesLike = (),
    given: GivenLike = None,
) -> Value:
    """In bits, averaged over the variables `known`, after the evidence `given`."""
    x, y, z = (variables_named(model, names) for names in (left, right, known))
    return answer_to(model, MutualInformation(x, y, z, given_of(model, given))).value


def kl_divergence(
    model: Model, variables: VariablesLike, p_given: GivenLike, q_given: GivenLike = None
) -> Value:
    """KL(P(variables | p_given); P(variables | q_given)), in bits."""
    over = tuple(dict.fromkeys(variables_named(model, variables)))
    table = joined("and", map(Ranging, over))
    p, q = (ex.Probability(table, given_of(model, given)) for given in (p_given, q_given))
    return answer_to(model, Divergence(p, q, over, over)).value


def parameters(model: Model) -> int:
    """The number of free parameters."""
    return int(cast(sympy.Integer, answer_to(model, Parameters()).value))


def logical(variable: Variable, sentence: str, parents: Sequence[Variable]) -> Table:
    """The table of a variable that is true exactly when a sentence about its parents holds."""
    by_name = {parent.name: parent for parent in parents}
    return constructors.logical(variable, sentence_of(Scope(parents, by_name.get), sentence))
