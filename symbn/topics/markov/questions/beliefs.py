"""What the messages to a variable come to: `sum_product`, `max_product`, and the loopy `belief`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from symbn import limits
from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import is_zero
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import report_of_value
from symbn.asking.shapes.base import indented
from symbn.errors import ParseError, TooLarge, counted
from symbn.inference.conditional import weigh
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Is, Ranging, fixed_states, variables_of
from symbn.model.evidence import Given, events_in
from symbn.model.variable import Variable
from symbn.topics.markov.clusters import ClusterGraph, Link, Loop
from symbn.topics.markov.loopy import Loopy
from symbn.topics.markov.propagation import MessagePassing
from symbn.topics.markov.questions import base, ends
from symbn.topics.markov.working.backtracking import write_best_world
from symbn.topics.markov.working.loopy import Beliefs, write_rounds
from symbn.topics.markov.working.messages import Agrees, MessageWriter
from symbn.topics.probability.questions.most_probable import MostProbable
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity

if TYPE_CHECKING:
    from symbn.render.pictures.records import Diagram


def _marginal(evaluator: Evaluator, variable: Variable, given: Given) -> list[Value]:
    chance = ex.Probability(Ranging(variable), given)
    return [evaluator.value(chance, {variable: state}) for state in variable.states]


def _target_text(target: Is | Ranging) -> rec.Inline:
    if isinstance(target, Is):
        return rec.Conditions((target,), explicit=True)
    return rec.names_of([target.variable])


@dataclass(frozen=True)
class MarginalByMessages(Quantity, base.OnClusters):
    """The marginal of a variable, from the messages that it receives."""

    noun = "the marginal"
    needs_graph = True

    target: Is | Ranging
    given: Given = ()

    def text(self) -> rec.Text:
        return rec.call("sum_product", _target_text(self.target), given=self.given)

    def definition(self, model: Model) -> ex.Expression:
        return ex.Probability(self.target, self.given)

    def for_diagnosis(self) -> ex.Expression:
        return ex.Probability(self.target, self.given)

    def _route(self, evaluator: Evaluator) -> tuple[ClusterGraph, list[Link]]:
        variable = self.target.variable
        graph = ends.graph_for(evaluator, "sum_product", self.given, [variable])
        return base.scheduled(graph, graph.into(ends.place_of(graph, variable)))

    def graph(self, evaluator: Evaluator) -> ClusterGraph:
        return self._route(evaluator)[0]

    def answer(self, evaluator: Evaluator) -> Report:
        self._route(evaluator)
        return report_of_value(evaluator, self)

    def write(self, page: Page, evaluator: Evaluator) -> None:
        (graph, schedule), variable = self._route(evaluator), self.target.variable
        place = ends.place_of(graph, variable)
        writer = MessageWriter(page, graph, [*schedule, (place, place)])
        writer.introduce()
        for link in schedule:
            writer.send(link)
        page.say(
            "The marginal is the product of all that ",
            rec.names_of([variable]),
            " has heard, b, normalised.",
        )
        weights = writer.gather(place, ex.Named("b", "", (Ranging(variable),)))
        if writer.has_numbers:
            total, shares = ex.Sum((variable,), weights), ex.Named("q", "", weights.arguments)
            page.close(total, total)
            page.write(rec.Definition(shares, ex.Divide(weights, total)))
            quotient = ex.Divide(weights, page.known(total) or total)
            page.write(page.tabulated(shares, quotient, [variable]))
            page.write(
                Agrees(shares, (variable,), tuple(_marginal(evaluator, variable, self.given)))
            )

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        graph, schedule = self._route(evaluator)
        propagation = MessagePassing(evaluator, graph, schedule)
        return base.diagram_of(graph, {link: propagation.message(link) for link in schedule})


@dataclass(frozen=True)
class BestWorldByMessages(base.OnClusters, MostProbable):
    """The most probable world, by messages to a `root` and backtracking."""

    needs_graph = True

    root: Variable | None = None

    @staticmethod
    def of(model: Model, root: Variable | None, given: Given) -> "BestWorldByMessages":
        """Over time, the world goes as far as the root and the evidence."""
        if root is None or not model.runs_over_time:
            return BestWorldByMessages(None, given, root)
        part = model.finite_part([root, *variables_of(*events_in(given))])
        return BestWorldByMessages(part.variables, given, root)

    def text(self) -> rec.Text:
        if self.root is None:
            return "max_product(", *(("| ", rec.Conditions(self.given)) if self.given else ()), ")"
        return rec.call("max_product", rec.names_of([self.root]), given=self.given)

    def _routes(self, evaluator: Evaluator) -> tuple[ClusterGraph, dict[int, list[Link]]]:
        """The schedule for a root in each piece of the graph."""
        about = [self.root] if self.root else []
        graph = ends.graph_for(evaluator, "max_product", self.given, about)
        places = [*(ends.place_of(graph, v) for v in about), *range(len(graph.model.variables))]
        try:
            return graph, dict(_pieces(graph, places))
        except Loop:
            return (cut := graph.cut_at_evidence()), dict(_pieces(cut, places))

    def graph(self, evaluator: Evaluator) -> ClusterGraph:
        return self._routes(evaluator)[0]

    def answer(self, evaluator: Evaluator) -> Report:
        self._routes(evaluator)
        return MostProbable.answer(self, evaluator)

    def write(self, page: Page, evaluator: Evaluator) -> None:
        graph, schedules = self._routes(evaluator)
        conditioned = evaluator.conditioned(self.given, graph.model.variables, {})
        weights = weigh(conditioned, (), ring := conditioned.ring(()))
        total = ring.ratio(weights.cells.item() * weights.apart, weights.denominator)
        write_best_world(page, graph, schedules, total, self.explanation(evaluator, {}).posterior)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        """The assignments follow by themselves."""
        return [*self.records(evaluator, derivation), found.lines()[0]]

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        graph, schedules = self._routes(evaluator)
        runs = [(own, MessagePassing(evaluator, graph, own, True)) for own in schedules.values()]
        return base.diagram_of(
            graph, {link: run.message(link) for own, run in runs for link in own}
        )


def _pieces(graph: ClusterGraph, roots: Sequence[int]) -> Iterator[tuple[int, list[Link]]]:
    reached = set(graph.cut)
    for root in roots:
        if root not in reached:
            schedule = graph.schedule(graph.into(root))
            reached.update((root, *(sender for sender, _ in schedule)))
            yield root, schedule


@dataclass(frozen=True)
class Belief(Quantity, base.OnClusters):
    """After so many `rounds` of loopy propagation. It need not be the marginal."""

    noun = "a belief"
    needs_graph = True

    target: Is | Ranging
    rounds: int
    given: Given = ()

    def __post_init__(self) -> None:
        if self.rounds > limits.ROUNDS:
            raise TooLarge(f"the limit is {limits.ROUNDS:,} rounds. Ask for fewer.")

    @property
    def is_about_all(self) -> bool:
        return True

    def text(self) -> rec.Text:
        return rec.call("belief", _target_text(self.target), str(self.rounds), given=self.given)

    def goes_by(self, label: str) -> bool:
        name = re.escape(ends.squeezed(self.target.variable.name))
        pattern = rf"(?i)(?:b|bel|belief|q)(?:{name}|{self.rounds})?(?:\({name}\))?"
        return bool(re.fullmatch(pattern, ends.squeezed(label)))

    def graph(self, evaluator: Evaluator) -> ClusterGraph:
        return ends.graph_for(evaluator, "belief", self.given, [self.target.variable])

    def _run(self, evaluator: Evaluator) -> tuple[Loopy, list[list[Value]]]:
        def make() -> tuple[Loopy, list[list[Value]]]:
            loopy = Loopy(graph := self.graph(evaluator))
            found = loopy.beliefs(ends.place_of(graph, self.target.variable), self.rounds)
            evaluator.divisors += loopy.divisors
            return loopy, found

        return evaluator.remember((Belief, self.target.variable, self.rounds, self.given), make)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        variable = self.target.variable
        state = {**at, **fixed_states([self.target])}[variable]
        return self._run(evaluator)[1][-1][variable.index(state)]

    def _beliefs(self, evaluator: Evaluator) -> Beliefs:
        def exact() -> list[Value] | None:
            # By an evaluator of its own, so that its conditions are not those of the belief.
            own = Evaluator(evaluator.unbound, evaluator.options, evaluator.bindings)
            try:
                return _marginal(own, variable, self.given)
            except TooLarge:
                return None

        variable, rounds = self.target.variable, tuple(self._run(evaluator)[1])
        truth = evaluator.remember((Beliefs, variable, self.given), exact)
        return Beliefs(self.graph(evaluator), variable, rounds, truth)

    def answer(self, evaluator: Evaluator) -> Report:
        report, beliefs = report_of_value(evaluator, self), self._beliefs(evaluator)
        keys: dict[str, object] = {
            "rounds": [list(map(python_text, own)) for own in beliefs.rounds[1:]]
        }
        said = "the true marginal is too large to work out"
        if beliefs.exact is not None:
            keys["marginal"] = list(map(python_text, beliefs.exact))
            gaps = (a - b for a, b in zip(beliefs.exact, beliefs.rounds[-1], strict=True))
            said = f"here it is{'' if all(map(is_zero, gaps)) else ' not'} the true marginal"
        rounds = counted(self.rounds, "round")
        remark = (f"a belief after {rounds} of loopy propagation is an approximation; {said}",)
        tables = [*report.shape.below(), beliefs.grid(), *indented([remark])]
        return replace(report, tables=tables, keys=keys)

    def write(self, page: Page, evaluator: Evaluator) -> None:
        write_rounds(page, self._beliefs(evaluator))

    def derive(self, page: Page) -> None:
        whole = replace(self, target=Ranging(self.target.variable))
        whole.write_once(page)
        page.state(self)

    def diagram(self, evaluator: Evaluator, found: Answer) -> "Diagram":
        graph = self.graph(evaluator)
        arriving = graph.into(ends.place_of(graph, self.target.variable))
        sent = {link: self._run(evaluator)[0].message(link) for link in arriving}
        return base.diagram_of(graph, sent, caption=["the last round's messages, normalised"])


def _target(reader: Reader, call: Node, items: Sequence[Node]) -> Is | Ranging:
    event = reader.sentences.ranging().event(items[0]) if len(items) == 1 else None
    if not isinstance(event, Is | Ranging):
        raise reader.misused(call)
    return event


def _read_sum_product(reader: Reader, call: Node) -> MarginalByMessages:
    items, evidence = reader.sections(call, "", "|")
    return MarginalByMessages(_target(reader, call, items), reader.given(evidence))


def _read_max_product(reader: Reader, call: Node) -> BestWorldByMessages:
    """A bare name is the root, and anything else is evidence."""
    if call.kind != "call":
        return BestWorldByMessages(None)
    named: Sequence[Node] = ()
    evidence: Sequence[Node] = call.children[-1].children
    if call.signs:
        named = call.children[0].children
    elif [node.is_name for node in evidence] == [True]:
        is_root = isinstance(reader.sentences.ranging().event(evidence[0]), Ranging)
        named, evidence = (evidence, ()) if is_root else ((), evidence)
    roots = reader.sentences.variables(named)
    if call.signs not in ((), ("|",)) or roots[1:]:
        raise reader.misused(call)
    return BestWorldByMessages.of(reader.model, next(iter(roots), None), reader.given(evidence))


def _read_belief(reader: Reader, call: Node) -> Belief | MarginalByMessages:
    if ";" not in call.signs:
        return _read_sum_product(reader, call)
    items, count, evidence = reader.sections(call, ";", ";|")
    if len(count) != 1 or not (count[0].source.isascii() and count[0].source.isdigit()):
        raise ParseError("the rounds are a whole number, as in belief(B; 3).", count[0].place)
    rounds = int(count[0].source.lstrip("0")[:9] or 0)
    return Belief(_target(reader, call, items), rounds, reader.given(evidence))


KINDS = {
    "sum_product": Kind("sum_product(B | A=1)", _read_sum_product, is_quantity=True),
    "max_product": Kind(
        "max_product, or with a root: max_product(B | A=1)", _read_max_product, True
    ),
    "belief": Kind("belief(B; 3) or belief(B; 3 | A=1)", _read_belief, is_quantity=True),
}
