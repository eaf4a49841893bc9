"""`message`, `max_message` and `hugin_message`: one message, which is not normalised."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from symbn.algebra.numbers import Value
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import report_of_value
from symbn.asking.shapes.base import indented
from symbn.asking.shapes.numbers import Valued
from symbn.errors import QuestionError
from symbn.inference.conditional import assignments
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, fixed_states, variables_of
from symbn.model.evidence import Given
from symbn.model.variable import Variable
from symbn.topics.markov.choices import open_choices, other_graphs
from symbn.topics.markov.clusters import ClusterGraph, Link, check_has_factors
from symbn.topics.markov.propagation import MessagePassing, WeightTable
from symbn.topics.markov.questions import base, ends
from symbn.topics.markov.questions.calibration import hugin_order, hugin_table, write_hugin
from symbn.topics.markov.questions.ends import End
from symbn.topics.markov.working.backtracking import Backtracking
from symbn.topics.markov.working.messages import Agrees, MessageWriter, ranging
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page
from symbn.working.quantities import Quantity

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram

Word: TypeAlias = Literal["message", "max_message", "hugin_message"]
_LETTERS = "m|μ|mu|δ|delta|ν|nu|γ|gamma|msg|message"
_MOST_TRACED = 4


class Route(NamedTuple):
    graph: ClusterGraph
    schedule: list[Link]
    """It ends with the message that was asked for."""


@dataclass(frozen=True)
class Message(Quantity, base.OnClusters):
    noun = "a message"
    needs_graph = True

    word: Word
    ends: tuple[End, End]
    arguments: base.Arguments
    """One for each variable that the two share."""
    given: Given = ()

    @property
    def is_about_all(self) -> bool:
        return True

    @property
    def is_max(self) -> bool:
        return self.word == "max_message"

    def text(self) -> rec.Text:
        sender, receiver = map(ends.end_text, self.ends)
        rest = *base.states_text(self.arguments), *base.given_text(self.given)
        return f"{self.word}(", sender, " -> ", receiver, *rest, ")"

    def goes_by(self, label: str) -> bool:
        sender, receiver = (ends.spellings(end) for end in self.ends)
        named = [variable.name for variable in variables_of(*self.arguments)]
        below = rf"(?:\(?(?:{sender})(?:→|->|to|,)?(?:{receiver})\)?)?"
        arguments = re.escape(f"({ends.squeezed(','.join(named))})")
        return bool(re.fullmatch(rf"(?i:{_LETTERS}){below}(?i:{arguments})?", ends.squeezed(label)))

    def route(self, evaluator: Evaluator) -> Route:
        about = [v for end in self.ends for v in ends.variables_at(evaluator.model, end)]
        cliques = tuple(end for end in self.ends if isinstance(end, tuple))
        graph = ends.graph_for(evaluator, self.word, self.given, about, cliques or None)
        sender, receiver = (ends.place_of(graph, end) for end in self.ends)
        if receiver in graph.clusters[sender].neighbours:
            return Route(*base.scheduled(graph, [(sender, receiver)]))
        edge = f"no edge between {graph.label(sender)} and {graph.label(receiver)}"
        if cliques:
            raise ends.not_in_tree(graph, edge)
        raise QuestionError(f"once do has cut its arrows, the factor graph has {edge}.")

    def graph(self, evaluator: Evaluator) -> ClusterGraph:
        return self.route(evaluator).graph

    def table_on(self, evaluator: Evaluator, route: Route) -> WeightTable:
        graph, link = route.graph, route.schedule[-1]
        if self.word == "hugin_message":
            return hugin_table(evaluator, graph, link)
        return MessagePassing(evaluator, *route, self.is_max).message(link)

    def table(self, evaluator: Evaluator) -> WeightTable:
        key = Message, self.word, self.ends, self.given
        return evaluator.remember(key, lambda: self.table_on(evaluator, self.route(evaluator)))

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        states = {**at, **fixed_states(self.arguments)}
        return self.table(evaluator)[tuple(states[own.variable] for own in self.arguments)]

    def notes(self, evaluator: Evaluator) -> tuple[str, ...]:
        graph, (*_, link) = self.route(evaluator)
        if graph.tree is None or not open_choices(graph, link, evaluator.model.tree)[0]:
            return ()
        return (
            "the cliques can be joined in several ways, which give other messages, and marking "
            f"takes them all. This one is {ends.tree_words(graph.tree)}. To fix a tree, give the "
            "model a jointree line.",
        )

    def answer(self, evaluator: Evaluator) -> Report:
        report = report_of_value(evaluator, self)
        tables = [*report.shape.below(), *indented(base.conventions(self.graph(evaluator)))]
        return replace(report, tables=tables)

    def other_answers(self, evaluator: Evaluator) -> Iterator[Valued]:
        graph, (*_, link) = self.route(evaluator)
        for other in other_graphs(graph, link, evaluator.model.tree):
            table = self.table_on(evaluator, Route(other, other.schedule([link])))
            yield base.shape_of(table, self.arguments)

    def write(self, page: Page, evaluator: Evaluator) -> None:
        (graph, schedule), table = self.route(evaluator), self.table(evaluator)
        link, variables = schedule[-1], variables_of(*self.arguments)
        if self.word == "hugin_message":
            order = hugin_order(graph)
            links = schedule if link in order[: len(order) // 2] else order[: order.index(link) + 1]
            return write_hugin(page, graph, links, {link: table})
        writer = MessageWriter(page, graph, schedule, self.is_max)
        writer.introduce()
        names = [writer.send(own) for own in schedule]
        if writer.has_numbers:
            page.write(Agrees(names[-1], variables, tuple(table.values())))
        if writer.choices and len(table) <= _MOST_TRACED:
            starts = assignments(variables, "a table")
            page.write(*(Backtracking.of(writer, schedule, start) for start in starts))
        return None

    def derive(self, page: Page) -> None:
        whole = replace(self, arguments=ranging(variables_of(*self.arguments)))
        whole.write_once(page)
        page.state(self)

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        graph, schedule = self.route(evaluator)
        sent = {schedule[-1]: self.table(evaluator)}
        if self.word != "hugin_message":
            propagation = MessagePassing(evaluator, graph, schedule, self.is_max)
            sent = {link: propagation.message(link) for link in schedule}
        return base.diagram_of(graph, sent, schedule[-1])


def _through_a_factor(model: Model, sender: End, receiver: End) -> End:
    """Where factors are pairs, books let A send to B what their factor does."""
    if model.is_normalised or not isinstance(sender, Variable) or sender == receiver:
        return sender
    shared = [own for own in model.potentials.values() if {sender, receiver} <= set(own.scope)]
    return shared[0].name if [len(own.scope) for own in shared] == [2] else sender


def message_between(model: Model, word: Word, sender: End, receiver: End, given: Given) -> Message:
    """The whole table."""
    sender = _through_a_factor(model, sender, receiver)
    ends.check_joined(model, sender, receiver)
    if word == "hugin_message" and not isinstance(sender, tuple):
        raise QuestionError(
            f"Hugin's messages go between cliques, as in {word}({{A, B}} -> {{B, C}})."
        )
    first, second = (ends.variables_at(model, end) for end in (sender, receiver))
    return Message(word, (sender, receiver), ranging(v for v in first if v in second), given)


def _read(word: Word, reader: Reader, call: Node) -> Message:
    check_has_factors(reader.model, word)
    parts = reader.sections(call, "", ";", "|", ";|")
    items, states, evidence = (parts[0], (), parts[1]) if call.signs == ("|",) else parts
    if len(items) != 1 or items[0].signs not in (("->",), ("<-",)):
        raise reader.misused(call)
    both = [ends.read_end(reader, node) for node in items[0].children]
    sender, receiver = both if items[0].signs == ("->",) else both[::-1]
    whole = message_between(reader.model, word, sender, receiver, reader.given(evidence))
    arguments = base.read_arguments(reader, variables_of(*whole.arguments), states)
    return replace(whole, arguments=arguments)


_USAGES: dict[Word, str] = {
    "message": "message(f1 -> B), message(B -> f2 | A=1) or message({A, B} -> {B, C})",
    "max_message": "max_message(f1 -> B) or max_message({A, B} -> {B, C} | A=1)",
    "hugin_message": "hugin_message({A, B} -> {B, C})",
}
KINDS = {word: Kind(use, partial(_read, word), is_quantity=True) for word, use in _USAGES.items()}
