"""Mistakes in passing messages."""

from dataclasses import replace

from symbn.asking.attempts import Attempt, MistakenAnswers
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import TableOfValues
from symbn.inference.conditioned import Options
from symbn.model.events import variables_of
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.loopy import Loopy
from symbn.topics.markov.propagation import WeightTable
from symbn.topics.markov.questions.base import shape_of
from symbn.topics.markov.questions.beliefs import Belief
from symbn.topics.markov.questions.calibration import Calibrate
from symbn.topics.markov.questions.ends import place_of
from symbn.topics.markov.questions.messages import Message, Route
from symbn.topics.markov.working.messages import ranging
from symbn.working import expressions as ex
from symbn.working.building import times
from symbn.working.evaluation import Evaluator

_MOST_LEFT_OUT = 12


class _Echoing(ClusterGraph):
    """Its variables send each factor all that they have heard."""

    def inputs(self, link: Link) -> list[Link]:
        is_from_variable = link[0] < link[1]
        return self.into(link[0]) if is_from_variable else super().inputs(link)


def _worked(attempt: Attempt, calculation: ex.Expression) -> Attempt:
    return replace(attempt, question=calculation, is_worked=True)


def message_sent_back(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if isinstance(asked, Message):
        word = "message" if asked.word == "hugin_message" else asked.word
        back = replace(asked, word=word, ends=asked.ends[::-1])
        text = (
            "This multiplies in the receiver's own message, ",
            replace(back, arguments=ranging(variables_of(*back.arguments)), given=()),
            ". A node sends on only what it has heard from its other neighbours.",
        )
        yield text, _worked(attempt, times([asked, back]))
    if isinstance(asked, Belief) and asked.rounds > 1:
        evaluator = Evaluator(attempt.model, Options())
        graph = _Echoing(**vars(asked.graph(evaluator)))
        *_, last = Loopy(graph).beliefs(place_of(graph, asked.target.variable), asked.rounds)
        table: WeightTable = {
            (state,): own for state, own in zip(asked.target.variable.states, last, strict=True)
        }
        yield (
            "In these rounds each variable sends a factor all that it has heard, that factor's own "
            "message too. It must leave that one out.",
            shape_of(table, (asked.target,)),
        )


def sum_for_max(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Message) and asked.is_max:
        text = (
            "This is the message of sum-product. Max-product takes the largest term, not the sum."
        )
        yield text, attempt.asking(replace(asked, word="message"))


def max_for_sum(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Message) and asked.word == "message":
        text = "This is the message of max-product. Sum-product adds all the terms."
        yield text, attempt.asking(replace(asked, word="max_message"))


def message_left_out(attempt: Attempt) -> MistakenAnswers:
    asked = attempt.question
    if not isinstance(asked, Message) or asked.word == "hugin_message":
        return
    evaluator = Evaluator(attempt.model, Options())
    graph, schedule = asked.route(evaluator)
    link = schedule[-1]
    earlier = schedule[-2 : -2 - _MOST_LEFT_OUT : -1]
    for links in *([own] for own in earlier), *filter(lambda own: own[1:], [graph.inputs(link)]):
        fewer = graph.without(links)
        table = asked.table_on(evaluator, Route(fewer, fewer.schedule([link])))
        senders = " and ".join(graph.label(sender) for sender, _ in links)
        receiver = graph.label(links[0][1])
        yield (
            f"This leaves out what {receiver} has heard from {senders}. A node multiplies in the "
            "messages from all its other neighbours.",
            shape_of(table, asked.arguments),
        )


def normalised(attempt: Attempt) -> MistakenAnswers:
    text = "This is normalised. The question asks for the numbers as they come."
    asked = attempt.question
    if isinstance(asked, Message):
        variables = variables_of(*asked.arguments)
        total = ex.Sum(variables, replace(asked, arguments=ranging(variables)))
        yield text, _worked(attempt, ex.Divide(asked, total))
    if isinstance(asked, Calibrate):
        evaluator = Evaluator(attempt.model, Options())
        right = asked.answer(evaluator).shape
        weight = sum(next(iter(asked.tables(evaluator).values())).values())
        assert isinstance(right, TableOfValues)
        rows = {states: own and own / weight for states, own in right.table.items()}
        yield text, TableOfValues(ValueTable(right.table.variables, rows))


def marginal_for_belief(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Belief):
        text = "This is the true marginal. The belief after these rounds is another number."
        yield text, _worked(attempt, ex.Probability(asked.target, asked.given))


def wrong_round(attempt: Attempt) -> MistakenAnswers:
    if isinstance(asked := attempt.question, Belief):
        for rounds in (own for own in (asked.rounds - 1, asked.rounds + 1) if own > 0):
            yield (
                f"This is the belief after round {rounds}. A round sends every message from a "
                "variable, and then every message from a factor.",
                attempt.asking(replace(asked, rounds=rounds)),
            )
