"""`calibrate` and `hugin`: the table of each clique once it has heard from all its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import sympy

from symbn import limits
from symbn.algebra.simplify import is_zero, reduced
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import conditions_of
from symbn.asking.shapes.base import ValueTable, indented
from symbn.asking.shapes.numbers import TableOfValues
from symbn.errors import TooLarge, count_text
from symbn.inference.conditional import impossible
from symbn.language.clique_trees import read_clique
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.clique_tree import Clique
from symbn.model.evidence import Given
from symbn.model.variable import worlds_of
from symbn.topics.markov.clusters import ClusterGraph, Link
from symbn.topics.markov.propagation import MessagePassing, WeightTable
from symbn.topics.markov.questions import base, ends
from symbn.topics.markov.shapes import braced
from symbn.topics.markov.working import hugin
from symbn.topics.markov.working.messages import Agrees, MessageWriter, ranging
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.page import Page

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram


def hugin_order(graph: ClusterGraph) -> list[Link]:
    """All messages: in to the first clique, and out again."""
    inward = graph.schedule(graph.into(0))
    return [*inward, *((receiver, sender) for sender, receiver in reversed(inward))]


def _shafer_shenoy_table(evaluator: Evaluator, graph: ClusterGraph, link: Link) -> WeightTable:
    return MessagePassing(evaluator, graph, graph.schedule([link])).message(link)


def hugin_table(evaluator: Evaluator, graph: ClusterGraph, link: Link) -> WeightTable:
    """The separator after this pass. On the way out, it has heard from both sides."""
    sent = _shafer_shenoy_table(evaluator, graph, link)
    if link in graph.schedule(graph.into(0)):
        return sent
    back = _shafer_shenoy_table(evaluator, graph, link[::-1])
    return {states: reduced(value * back[states]) for states, value in sent.items()}


def write_hugin(
    page: Page, graph: ClusterGraph, links: Sequence[Link], results: Mapping[Link, WeightTable]
) -> None:
    writer = MessageWriter(page, graph, ())
    writer.lay_out()
    page.say("Clique 1 is the root. Messages go in to it, and then out again.")
    if hugin.has_room(page, graph, links):
        page.write(hugin.hugin_run(page, graph, links, results))
    else:
        page.say_folded("The tables are too long to write out.")


@dataclass(frozen=True)
class Calibrate(base.OnClusters):
    """Of one `clique`, or of all. The `word` says whose messages the working has."""

    word: str
    clique: Clique | None
    given: Given = ()

    def text(self) -> rec.Text:
        if self.clique is not None:
            return rec.call(self.word, braced(self.clique), given=self.given)
        return rec.call(self.word, rec.Conditions(self.given)) if self.given else (self.word,)

    def graph(self, evaluator: Evaluator) -> ClusterGraph:
        about = map(evaluator.model.variable, self.clique or ())
        return ends.graph_for(evaluator, self.word, self.given, about, cliques=())

    def tables(self, evaluator: Evaluator) -> Mapping[int, WeightTable]:
        return evaluator.remember(self, lambda: self._calibrated(evaluator))

    def _calibrated(self, evaluator: Evaluator) -> Mapping[int, WeightTable]:
        graph = self.graph(evaluator)
        places = [ends.place_of(graph, self.clique)] if self.clique else range(len(graph.clusters))
        rows = sum(worlds_of(graph.clusters[place].scope) for place in places)
        if rows > limits.ANSWER_ROWS:
            raise TooLarge(
                f"these tables would have {count_text(rows)} rows; the limit is "
                f"{limits.ANSWER_ROWS:,}. Name a small clique, or ask marginals."
            )
        inward = graph.schedule(graph.into(places[0]))
        found = MessagePassing(evaluator, graph, inward, root=places[0]).calibrated(len(places))
        if all(map(is_zero, found[places[0]].values())):
            raise impossible(evaluator.conditioned(self.given, graph.model.variables, {}))
        return found

    def value_tables(self, evaluator: Evaluator) -> list[ValueTable]:
        clusters = self.graph(evaluator).clusters
        return [
            ValueTable(tuple(variable.name for variable in clusters[place].scope), own)
            for place, own in self.tables(evaluator).items()
        ]

    def answer(self, evaluator: Evaluator) -> Report:
        graph, found = self.graph(evaluator), self.tables(evaluator)
        tables = self.value_tables(evaluator)
        rows: WeightTable = {
            (graph.label(place), ", ".join(states)): value
            for place, own in found.items()
            for states, value in own.items()
        }
        table = tables[0] if self.clique else ValueTable(("clique", "states"), rows)
        total = rec.Number(reduced(sympy.Add(*tables[0].values())))
        said = f"{'each table' if tables[1:] else 'it'} sums to ", total
        blocks = [*(block for own in tables for block in own.blocks()), *indented([said])]
        return Report(TableOfValues(table), conditions_of(evaluator, table), tables=blocks)

    def _links(self, graph: ClusterGraph) -> list[Link]:
        if self.clique is None or self.word == "hugin":
            return hugin_order(graph)
        return graph.schedule(graph.into(ends.place_of(graph, self.clique)))

    def write(self, page: Page, evaluator: Evaluator) -> None:
        graph, found = self.graph(evaluator), self.tables(evaluator)
        links = self._links(graph)
        if self.word == "hugin":
            return write_hugin(page, graph, links, {(p, p): own for p, own in found.items()})
        writer = MessageWriter(page, graph, [*links, *((place, place) for place in found)])
        writer.introduce()
        for link in links:
            writer.send(link)
        page.say("The table of a clique, β, is the product of its factors and all its messages.")
        for place, table in found.items():
            cluster = graph.clusters[place]
            name = writer.gather(place, ex.Named("β", cluster.name, ranging(cluster.scope)))
            if writer.has_numbers:
                page.write(Agrees(name, cluster.scope, tuple(table.values())))
        return None

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        graph = self.graph(evaluator)
        table = hugin_table if self.word == "hugin" else _shafer_shenoy_table
        sent = {link: table(evaluator, graph, link) for link in self._links(graph)}
        return base.diagram_of(graph, sent)


def _read(word: str, reader: Reader, call: Node) -> Calibrate:
    """Like `marginals`, it takes evidence by itself, or after a bar."""
    if call.kind != "call":
        return Calibrate(word, None)
    *named, last = (section.children for section in call.children)
    if (
        not named
        and [node.text for node in last if node.kind == "brackets"] == ["{"]
        and not last[1:]
    ):
        named, last = [last], ()
    if call.signs not in ((), ("|",)) or any(len(own) > 1 for own in named):
        raise reader.misused(call)
    cliques = (read_clique(reader.model, reader.sentences, node) for own in named for node in own)
    return Calibrate(word, next(cliques, None), reader.given(last))


KINDS = {
    word: Kind(f"{word}, {word}(A=1) or {word}({{B, C}} | A=1)", partial(_read, word), True)
    for word in ("calibrate", "hugin")
}
