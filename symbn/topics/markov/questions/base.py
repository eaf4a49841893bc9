"""What the questions about messages share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from symbn.algebra.numbers import Value
from symbn.asking import derivations
from symbn.asking.answer import Answer
from symbn.asking.queries import Query
from symbn.asking.shapes.base import ValueTable
from symbn.asking.shapes.numbers import OneValue, TableOfValues, Valued
from symbn.errors import QuestionError
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.events import Is, Ranging, conjuncts, fixed_states, variables_of
from symbn.model.evidence import Given
from symbn.model.names import variable_text
from symbn.model.variable import Variable
from symbn.topics.markov.clusters import ClusterGraph, Link, Loop
from symbn.topics.markov.propagation import WeightTable
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram

Arguments = tuple[Is | Ranging, ...]
_MOST_SAID = 12


class OnClusters(Query):
    """A question whose working passes messages."""

    @abstractmethod
    def graph(self, evaluator: Evaluator) -> ClusterGraph: ...

    @abstractmethod
    def write(self, page: Page, evaluator: Evaluator) -> None:
        """The `page` is about the model of the graph, which `do` or time may have changed."""

    def steps(self, evaluator: Evaluator, derivation: DerivationOptions) -> rec.Record:
        """Its names mean nothing outside it, so that messages under other evidence may follow."""
        model = self.graph(evaluator).model
        page = derivations.new_page(Evaluator(model, evaluator.options), derivation)
        self.write(page, evaluator)
        return rec.About(model, tuple(page.blocks))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return [*self.records(evaluator, derivation), *found.lines()]

    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> list[rec.Record]:
        """The values that `where` has given, and the steps."""
        values = derivations.new_page(evaluator, derivation).blocks
        return [*values, self.steps(evaluator, derivation)]

    def write_once(self, page: Page) -> None:
        """For the working of a formula, which may have several entries of this table."""
        evaluator, how = page.evaluator, page.derivation
        page.write_once(evaluator.remember((self, how), lambda: self.steps(evaluator, how)))


def scheduled(graph: ClusterGraph, links: Sequence[Link]) -> tuple[ClusterGraph, list[Link]]:
    """All that these messages need. If that runs into a loop, the evidence may break it."""
    try:
        return graph, graph.schedule(links)
    except Loop:
        cut = graph.cut_at_evidence()
        return cut, cut.schedule(links)


def conventions(graph: ClusterGraph) -> list[rec.Text]:
    """What the numbers of a message depend on, beside the model."""
    if graph.cut:
        return [("(observed variables send their evidence alone, which breaks the loops)",)]
    if graph.tree is None or len(graph.tree.homes) > _MOST_SAID:
        return []
    held: dict[int, list[str]] = {}
    for name, place in sorted(graph.tree.homes, key=lambda home: home[1]):
        held.setdefault(place, []).append(variable_text(name))
    homes = (f"{graph.label(place)} holds {', '.join(names)}" for place, names in held.items())
    return [(f"({'; '.join(homes)})",)] if held else []


def read_arguments(
    reader: Reader, variables: Sequence[Variable], nodes: Sequence[Node]
) -> Arguments:
    """The variables range, but for those that the nodes give a state."""
    found: dict[Variable, Is | Ranging] = {variable: Ranging(variable) for variable in variables}
    for event in conjuncts(reader.sentences.conjunction(nodes)):
        if not isinstance(event, Is | Ranging) or found.get(event.variable) != Ranging(
            event.variable
        ):
            example = ", ".join(f"{variable}={variable.states[0]}" for variable in variables)
            raise QuestionError(f"an entry of this table is named like {example or 'nothing'}.")
        found[event.variable] = event
    return tuple(found.values())


def shape_of(table: WeightTable, arguments: Arguments) -> Valued:
    """The rows of a table that the arguments ask for."""
    fixed, rows = fixed_states(arguments), dict[tuple[str, ...], Value | None]()
    for states, value in table.items():
        at = dict(zip(variables_of(*arguments), states, strict=True))
        if fixed.items() <= at.items():
            rows[tuple(state for variable, state in at.items() if variable not in fixed)] = value
    names = tuple(own.variable.name for own in arguments if isinstance(own, Ranging))
    return TableOfValues(ValueTable(names, rows)) if names else OneValue(rows[()])


def states_text(arguments: Arguments) -> rec.Text:
    fixed = tuple(own for own in arguments if isinstance(own, Is))
    return ("; ", rec.Conditions(fixed, explicit=True)) if fixed else ()


def given_text(given: Given) -> rec.Text:
    return (" | ", rec.Conditions(given)) if given else ()


def diagram_of(
    graph: ClusterGraph,
    messages: Mapping[Link, WeightTable],
    marked: Link | None = None,
    caption: Sequence[str] = (),
) -> "Diagram":
    from symbn.render.pictures.graphs import clique_tree_diagram, factor_graph_diagram
    from symbn.render.pictures.models import message_label

    labels = {link: message_label(list(table.values())) for link, table in messages.items()}
    if graph.tree is not None:
        return clique_tree_diagram(graph.tree, messages=labels, highlighted=marked)

    def names(link: Link) -> tuple[str, str]:
        return graph.clusters[link[0]].name, graph.clusters[link[1]].name

    return factor_graph_diagram(
        [variable.name for variable in graph.model.variables],
        {name: factor.axes for name, factor in graph.model.potentials.items()},
        observed={v.name: own.state for v, own in graph.evidence.items() if own.state},
        messages={names(link): label for link, label in labels.items()},
        highlighted=marked and names(marked),
        caption=caption,
    )
