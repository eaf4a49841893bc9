"""The four samplers by name, and which evidence each can take."""

from typing import Literal, TypeAlias, get_args

from symbn.errors import QuestionError, listing
from symbn.model.evidence import Do, Given, Soft

Sampler: TypeAlias = Literal["forward", "rejection", "weighting", "gibbs"]
Scan: TypeAlias = Literal["systematic", "random"]

RULES = {
    "forward": "Each variable is drawn from its table, given the states of its parents.",
    "rejection": "Each variable is drawn from its table, given the states of its parents. A sample "
    "that contradicts the evidence is rejected.",
    "weighting": "Observed variables keep their states and multiply the weight by their "
    "probabilities. Each other variable is drawn from its table, given the states of its parents.",
    "gibbs": "Each unobserved variable in turn is drawn given the latest states of its Markov "
    "blanket. Each round gives one sample.",
}


def sampler_for(given: Given, chosen: Sampler | None) -> Sampler:
    """The method that was chosen, if it can take this evidence, or else the usual one."""
    observes = any(not isinstance(item, Do) for item in given)
    if chosen is None:
        return "weighting" if observes else "forward"
    if chosen not in get_args(Sampler):
        raise QuestionError(
            f"there is no method {chosen!r}. Choose from {listing(get_args(Sampler))}."
        )
    if chosen == "forward" and observes:
        raise QuestionError(
            "forward sampling takes no evidence. Choose rejection, weighting or gibbs."
        )
    if chosen == "rejection" and any(isinstance(item, Soft) for item in given):
        raise QuestionError("rejection cannot take soft evidence. Choose weighting or gibbs.")
    return chosen
