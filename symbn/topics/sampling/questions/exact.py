"""The exact questions about sampling: `weight`, `gibbs`, `transition`, `sample` and `estimate`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import vanishing_factors
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import report_of_value
from symbn.asking.queries import Query
from symbn.asking.reading import words
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete, ValueTable, parsed_list
from symbn.asking.shapes.numbers import TableOfValues
from symbn.errors import QuestionError
from symbn.inference.updating import interventions
from symbn.language.questions import Reader
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Event, Is, Ranging, bound, event_text, literals
from symbn.model.evidence import Given
from symbn.render.notation import question_text
from symbn.topics.sampling.exact.blanket import DrawTable, GivenBlanket, States, define_weights
from symbn.topics.sampling.exact.by_hand import HandSampler
from symbn.topics.sampling.exact.case import Case, missing, states_in, theta
from symbn.topics.sampling.exact.chain_facts import Stationarity
from symbn.topics.sampling.exact.drawings import Drawing, Instructions
from symbn.topics.sampling.exact.transitions import GibbsChain
from symbn.topics.sampling.exact.weights import Count, Sample, observed_tables
from symbn.topics.sampling.names import Scan
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, plus, table_rows, times
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.page import Page
from symbn.working.quantities import Quantity
from symbn.working.rules.substitution import ByDefinition, Normalising

_SAMPLES_DERIVED = {"brief": 1, "normal": 12, "full": 10_000}


def _call(word: str, head: Iterable[rec.Inline], given: Given, *sections: rec.Text) -> rec.Text:
    """`word(head | given; section; …)`. In `rec.call`, nothing can follow the evidence."""
    evidence = (" | ", rec.Conditions(given)) if given else ()
    rest = (part for section in sections for part in ("; ", *section))
    return f"{word}(", *head, *evidence, *rest, ")"


def _bracketed(states: Assignment) -> rec.Text:
    return "(", literals(states), ")"


class _ExactQuantity(Quantity, Query):
    """It is a `Query` too, by which `symbn sample` knows not to estimate it."""

    def answer(self, evaluator: Evaluator) -> Report:
        return report_of_value(evaluator, self)

    def for_diagnosis(self) -> ex.Expression | None:
        return None

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        return derivations.of_expression(evaluator, self, derivation)


@dataclass(frozen=True)
class WeightOf(_ExactQuantity):
    noun = "the weight"

    sample: Event
    given: Given

    def text(self) -> rec.Text:
        return rec.call("weight", self.sample, given=self.given)

    def definition(self, model: Model) -> ex.Expression:
        sample = states_in([self.sample])
        case = Case.of(model, self.given, sample)
        world = case.completed(sample)
        return times(theta(table, world) for table in observed_tables(case, world))

    def derive(self, page: Page) -> None:
        page.say(
            "Observed variables are not drawn. Each multiplies the weight by the probability of "
            "its state, given the states of its parents in the sample."
        )
        super().derive(page)


@dataclass(frozen=True)
class GibbsDraw(GivenBlanket, _ExactQuantity):
    target: Is | Ranging

    def text(self) -> rec.Text:
        return rec.call("gibbs", self.target, given=self.given)

    def for_diagnosis(self) -> ex.Expression:
        return ex.Probability(self.target, self.given)

    def case(self, model: Model, given: Given) -> Case:
        case, variable = super().case(model, given), self.target.variable
        if variable in case.fixed:
            raise QuestionError(f"{variable} is being drawn, so leave it out after the bar.")
        case.check_possible(case.fixed, "what stands after the bar")
        if lacking := missing(case.tables_with(variable), [variable, *case.fixed]):
            raise QuestionError(
                f"{variable} is drawn given its whole Markov blanket. Give a state for {lacking}."
            )
        return case

    def _weights(self, page: Page) -> tuple[rec.Tabulation, ex.Expression]:
        """Defines the weight of each state. Returns their table, and the target's share of them."""
        variable = self.target.variable
        weight = define_weights(page, self.case(page.evaluator.model, self.given), variable)
        each = {state: at_states(weight.name, {variable: state}) for state in variable.states}
        top = each[self.target.state] if isinstance(self.target, Is) else weight.name
        table = page.tabulated(weight.name, weight.body, [variable])
        return table, ex.Divide(top, plus(each.values()))

    def derive(self, page: Page) -> None:
        table, share = self._weights(page)
        page.write(table)
        page.expand(self, rec.Step(share, Normalising()))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        """A whole distribution stands in one table with its weights."""
        if isinstance(self.target, Is):
            return super().working(evaluator, found, derivation)
        page = derivations.new_page(evaluator, derivation)
        table, share = self._weights(page)
        rows = (
            replace(row, cells=(*row.cells, page.cell(self, share, at)))
            for row, at in zip(table.rows, table_rows(self), strict=True)
        )
        whole = rec.Tabulation(table.variables, (*table.columns, self), tuple(rows), is_result=True)
        return [*page.blocks, DrawTable(whole, share)]


@dataclass(frozen=True)
class _OfChain:
    variables: ex.Variables
    given: Given
    scan: Scan

    def _chain(self, model: Model) -> GibbsChain:
        return GibbsChain(Case.of(model, self.given, self.variables), self.variables, self.scan)


@dataclass(frozen=True)
class TransitionEntry(_OfChain, _ExactQuantity):
    noun = "a step"

    before: States
    after: States

    def text(self) -> rec.Text:
        ends = (dict(zip(self.variables, end, strict=True)) for end in (self.before, self.after))
        before, after = map(_bracketed, ends)
        return _call("transition", (*before, " -> ", *after), self.given, (self.scan,))

    def definition(self, model: Model) -> ex.Expression:
        return self._chain(model).formula(self.before, self.after)

    def derive(self, page: Page) -> None:
        chain = self._chain(page.evaluator.model)
        step = rec.Step(chain.formula(self.before, self.after), ByDefinition(self.noun))
        chain.write_draws(page)
        page.write_once(chain.steps())
        page.expand(self, step)


@dataclass(frozen=True)
class Transition(_OfChain, Query):
    def text(self) -> rec.Text:
        return _call("transition", [rec.names_of(self.variables)], self.given, (self.scan,))

    def answer(self, evaluator: Evaluator) -> Report:
        chain, names = self._chain(evaluator.model), [variable.name for variable in self.variables]
        matrix = chain.matrix()
        rows = {
            before + after: row[after] if row else None
            for before, row in matrix.rows.items()
            for after in matrix.rows
        }
        return Report(
            TableOfValues(ValueTable((*names, *(f"next {name}" for name in names)), rows)),
            tuple(dict.fromkeys(f for total in chain.totals() for f in vanishing_factors(total))),
            tables=list(matrix.blocks()),
            keys={"reducible": matrix.gap is not None},
        )

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        page, chain = derivations.new_page(evaluator, derivation), self._chain(evaluator.model)
        matrix = chain.matrix()
        page.write(rec.Heading(("The draws",)))
        chain.write_draws(page)
        page.write(rec.Heading(("The steps",)), chain.steps(chain.moves(matrix)))
        page.write(rec.Heading(("The posterior is stationary",)))
        page.write(Stationarity(matrix, chain.posterior()))
        page.write(rec.Heading(("The matrix",)), rec.Outcome((found.question,)), matrix)
        return page.blocks


@dataclass(frozen=True)
class _Samples(Discrete):
    """Those that are kept, in order."""

    worlds: Sequence[Assignment]

    @property
    def value(self) -> list[str]:
        return [event_text(literals(world)) for world in self.worlds]

    @property
    def assignments(self) -> list[dict[str, str]]:
        return [{v.name: state for v, state in world.items()} for world in self.worlds]

    def heading(self, question: rec.Inline) -> rec.Text:
        return (question,)

    def read(self, text: str, reader: Reader) -> Self:
        if words.is_nothing(tidied(text)):
            return replace(self, worlds=[])
        if len(lines := words.split(r"[\n;]", tidied(text))) > 1:
            text = ", ".join(f"({words.unbracketed(line.strip(','))})" for line in lines)
        items: Sequence[Node] = parsed_list(text, reader).children[0].children
        if len(items) == 1 and items[0].text in ("{", "[", "∅"):
            items = set_members(items[0])
        is_one = len(self.worlds) == 1 and not all(item.kind == "brackets" for item in items)
        groups = [items] if is_one else [[item] for item in items]
        return replace(self, worlds=[states_in(map(reader.sentences.event, own)) for own in groups])


@dataclass(frozen=True)
class Draws(Instructions, Query):
    def text(self) -> rec.Text:
        options: list[rec.Inline] = [f"{self.method}, early" if self.early else self.method]
        if self.order:
            options += ", order: (", rec.names_of(self.order), ")"
        if self.start:
            options += ", start: ", *_bracketed(self.start)
        return _call("sample", rec.separated(self.numbers), self.given, tuple(options))

    def _title(self, evaluator: Evaluator) -> str:
        bindings = tuple(evaluator.bindings.items())
        return question_text(ex.Where(self, bindings) if bindings else self)

    def drawing(self, evaluator: Evaluator) -> Drawing:
        case = Case.of(evaluator.model, self.given, (*self.order, *(self.start or ())))
        return HandSampler(case, self).drawing()

    def answer(self, evaluator: Evaluator) -> Report:
        drawing = replace(self.drawing(evaluator), title=self._title(evaluator))
        kept = [sample for sample in drawing.samples if not sample.is_rejected]
        shape = _Samples([sample.world for sample in kept])
        keys: dict[str, Any] = {"assignments": shape.assignments, "unused": drawing.left_over}
        if self.method == "weighting":
            keys["weights"] = [python_text(own.weight.value) for own in kept if own.weight]
        return Report(shape, blocks=[*drawing.listed(), drawing.convention()], keys=keys)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        most = _SAMPLES_DERIVED[derivation.detail]
        return [replace(self.drawing(evaluator), most_shown=most, title=self._title(evaluator))]

    def is_also_right(self, claimed: _Samples, evaluator: Evaluator) -> bool:
        """The evidence in the samples may be left out."""
        fixed = Case.of(evaluator.model, self.given, ()).fixed
        kept = [
            sample.world for sample in self.drawing(evaluator).samples if not sample.is_rejected
        ]
        return [{**fixed, **world} for world in claimed.worlds] == kept


@dataclass(frozen=True)
class EstimateFrom(_ExactQuantity):
    noun = "an estimate"

    event: Event
    given: Given
    samples: tuple[Sample, ...]
    weighting: bool = False
    """Whether the model gives each sample its likelihood weight."""

    def text(self) -> rec.Text:
        listed: list[rec.Inline] = []
        for sample in self.samples:
            listed += ", ", *_bracketed(sample.states)
            listed += (": ", sample.weight) if sample.weight.value != 1 else ()
        listed += ["; weighting"] if self.weighting else []
        return _call("estimate", [self.event], self.given, tuple(listed[1:]))

    def _count(self, evaluator: Evaluator) -> Count:
        key = self.given, self.samples, self.weighting
        return evaluator.remember(key, lambda: self._counted(evaluator))

    def _counted(self, evaluator: Evaluator) -> Count:
        samples = [
            replace(s, weight=ex.Constant(evaluator.constant(s.weight.value)))
            if s.weight.value.free_symbols
            else s
            for s in self.samples
        ]
        for variable, state in interventions(self.given).items():
            if other := {sample.states.get(variable, state) for sample in samples} - {state}:
                raise QuestionError(
                    f"samples with {event_text(Is(variable, min(other)))} were not drawn under "
                    f"do({event_text(Is(variable, state))}). To reject them would be to observe "
                    f"{variable}, not to set it. Draw the samples under the intervention."
                )
        about = {variable for sample in samples for variable in sample.states}
        case = Case.of(evaluator.model, self.given, about) if self.weighting else None
        return Count.of(self.given, samples, case)

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        count = self._count(evaluator)
        evaluator.divisors.append(count.total)
        return count.share(bound(self.event, at)).estimate

    def derive(self, page: Page) -> None:
        page.write(self._count(page.evaluator).estimating([self.event]))
        page.state(self)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        """The samples are listed once, and the question does not repeat them."""
        return [self._count(evaluator).estimating(bound(self.event, at) for at in table_rows(self))]
