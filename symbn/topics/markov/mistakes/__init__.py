"""Known mistakes with factors, messages and junction trees."""

from itertools import chain

from symbn.asking.attempts import Mistake
from symbn.topics.markov.mistakes import factors, messages, triangulating

MISTAKES: dict[str, Mistake] = {
    **factors.MISTAKES,
    "sum-for-max": lambda attempt: chain(
        factors.sum_for_max(attempt), messages.sum_for_max(attempt)
    ),
    "max-for-sum": messages.max_for_sum,
    "message-sent-back": messages.message_sent_back,
    "message-left-out": messages.message_left_out,
    "normalised": messages.normalised,
    "marginal-for-belief": messages.marginal_for_belief,
    "wrong-round": messages.wrong_round,
    "parents-not-married": triangulating.parents_not_married,
    "fill-in-missed": triangulating.fill_in_missed,
    "clique-size-for-width": triangulating.clique_size_for_width,
    "running-intersection": triangulating.running_intersection,
}
