"""What the core asks of this topic: the values on a linear model, and its own kinds of question."""

from symbn.algebra.numbers import Value
from symbn.algebra.simplify import is_zero
from symbn.model.events import Ranging, conjuncts, variables_of
from symbn.model.formulas import variables_in
from symbn.topics.expectation.quantities import Expectation, Moment, shown
from symbn.topics.gaussian.evidence import Conditioned
from symbn.topics.gaussian.questions.distributions import Distribution, NormalMarginals
from symbn.topics.gaussian.questions.independence import NormalIndependent
from symbn.topics.gaussian.shapes import described
from symbn.topics.gaussian.tails import Tail
from symbn.topics.independence.questions.independence import Independent
from symbn.topics.probability.questions.marginals import AllMarginals
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.numeric import OfFormulas


def value(evaluator: Evaluator, node: ex.Expression) -> Value | None:
    """Of a probability or a moment. None on any other kind of model."""
    if not evaluator.model.is_continuous:
        return None
    if isinstance(node, ex.Probability):
        return Tail.of(evaluator, node).value()
    assert isinstance(node, Moment)
    formulas = dict.fromkeys(node.formulas)
    found = Conditioned.of(evaluator, node.given).of_formulas(*formulas)
    last = len(formulas) - 1
    return found.mean(0) if isinstance(node, Expectation) else found.covariance(0, last)


def recast(question: ex.Question) -> ex.Question | None:
    """The question as it is meant of normal variables, where that is another."""
    if isinstance(question, ex.Probability):
        parts = conjuncts(question.event)
        is_whole = parts and all(isinstance(part, Ranging) for part in parts)
        return Distribution(variables_of(*parts), question.given) if is_whole else None
    if type(question) is Independent:
        return NormalIndependent(question.statement, question.context)
    if type(question) is AllMarginals:
        return NormalMarginals(question.variables, question.given)
    return None


def remarks(evaluator: Evaluator, asked: ex.Question) -> list[rec.Text]:
    """The distributions behind a number, so that no reader mistakes how N(1, 4) was taken."""
    given = ex.evidence_of(asked)
    lead = "given that, " if given else ""
    if isinstance(asked, ex.Probability):
        tail = Tail.of(evaluator, asked)
        lines = [(lead, shown(tail.subject), *described(tail.mean, tail.variance))]
        if tail.cuts and not is_zero(tail.variance):
            lines.append(("Phi is the distribution function of the standard normal",))
        elif tail.has_points and not is_zero(tail.variance):
            lines.append(("so any one value has the probability 0",))
        return lines
    every = dict.fromkeys(asked.formulas) if isinstance(asked, OfFormulas) else ()
    if not (formulas := list(filter(variables_in, every))):
        return []
    found = Conditioned.of(evaluator, given).of_formulas(*formulas)
    return [
        (lead, shown(formula), *described(found.mean(place), found.covariance(place, place)))
        for place, formula in enumerate(formulas)
    ]
