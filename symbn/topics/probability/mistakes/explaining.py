"""Mistakes about the most probable assignment."""

from dataclasses import replace

from symbn.asking.attempts import Attempt, MistakenAnswers, both
from symbn.inference.conditioned import Options
from symbn.model.events import Assignment, literals
from symbn.model.evidence import observed, unobserved
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working.evaluation import Evaluator


def best_of(attempt: Attempt, question: MostProbable) -> Assignment:
    return question.explanation(Evaluator(attempt.model, Options()), {}).assignments[0]


def mpe_for_map(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, MostProbable) and asked.targets is not None:
        text = (
            "This comes from the most probable assignment to all variables. For MAP, first sum "
            "out those that are not asked for, and only then take the largest."
        )
        yield text, attempt.asking(replace(asked, targets=None))


def marginal_maxima(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, MostProbable):
        alone = [replace(asked, targets=(variable,)) for variable in best_of(attempt, asked)]
        chosen = {v: s for one in alone for v, s in best_of(attempt, one).items()}
        text = (
            "This takes the most probable state of each variable by itself. The best combination "
            "may be another: compare the probabilities of whole assignments."
        )
        yield text, chosen
        for value in ex.Probability(literals(chosen), asked.given), ex.Multiply(tuple(alone)):
            yield text, replace(attempt, question=value, is_worked=True)


def joint_of_best(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, MostProbable) and (seen := observed(asked.given)):
        rest = unobserved(asked.given)
        joint = ex.Probability(both(literals(best_of(attempt, asked)), *seen), rest)
        text = (
            "This is the joint probability of the best assignment and the evidence. Divide it by "
        )
        evidence = ex.Probability(both(*seen), rest)
        yield (text, evidence, "."), replace(attempt, question=joint, is_worked=True)
