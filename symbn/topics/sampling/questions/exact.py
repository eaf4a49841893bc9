"""The exact questions about sampling: `weight`, `gibbs`, `transition`, `sample` and `estimate`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from symbn.algebra.numbers import Value
from symbn.algebra.printing import python_text
from symbn.algebra.simplify import vanishing_factors
from symbn.asking.answer import Answer, ValueTable
from symbn.asking.queries import Query
from symbn.errors import QuestionError
from symbn.inference.updating import interventions
from symbn.language.questions import Reader
from symbn.language.sentences import set_members
from symbn.language.syntax import Node
from symbn.model.events import Assignment, Compound, Event, Is, Ranging, event_text, literals
from symbn.model.evidence import Do, Given, Soft, events_in
from symbn.model.variable import Variable
from symbn.topics.sampling.at_random.tallies import Estimand
from symbn.topics.sampling.exact.blanket import Resampling
from symbn.topics.sampling.exact.by_hand import CONVENTION, Drawing
from symbn.topics.sampling.exact.case import Case, states_in
from symbn.topics.sampling.exact.transitions import GibbsChain
from symbn.topics.sampling.exact.weights import Count, Sample, Weight
from symbn.topics.sampling.names import Sampler, Scan
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.records import Outcome

_SAMPLES_DERIVED = {"brief": 1, "normal": 12, "full": 10_000}


def _call(word: str, head: Iterable[rec.Inline], given: Given, *sections: rec.Text) -> rec.Text:
    text = [f"{word}(", *head]
    for number, item in enumerate(given):
        assert not isinstance(item, Soft)
        text.append(", " if number else " | ")
        text += ("do(", item.settings, ")") if isinstance(item, Do) else (item,)
    return (*text, *(part for section in sections for part in ("; ", *section)), ")")


def _bracketed(states: Assignment) -> rec.Text:
    return "(", literals(states), ")"


def _conditions(divisors: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(f for divisor in divisors for f in vanishing_factors(divisor)))


def _names(variables: Iterable[Variable]) -> tuple[str, ...]:
    return tuple(variable.name for variable in variables)


@dataclass(frozen=True)
class WeightOf(Query):
    sample: Assignment
    given: Given

    def text(self) -> rec.Text:
        return _call("weight", [literals(self.sample)], self.given)

    def _weight(self, evaluator: Evaluator) -> Weight:
        return Weight(Case.of(evaluator.model, self.given, self.sample), self.sample)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        return Answer(text, self._weight(evaluator).value)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        return self._weight(evaluator).working()


@dataclass(frozen=True)
class GibbsDraw(Query):
    target: Is | Ranging
    given: Given

    def text(self) -> rec.Text:
        return _call("gibbs", [self.target], self.given)

    def _resampling(self, evaluator: Evaluator) -> Resampling:
        variable = self.target.variable
        case = Case.of(evaluator.model, self.given, [variable])
        if variable in case.fixed:
            raise QuestionError(f"{variable} is being drawn, so leave it out after the bar.")
        case.check_possible(case.fixed, "what stands after the bar")
        return Resampling(case, variable, case.fixed)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        resampling = self._resampling(evaluator)
        conditions = _conditions([resampling.total])
        if isinstance(self.target, Is):
            return Answer(text, resampling.chances[self.target.state], conditions)
        table = ValueTable(
            (self.target.variable.name,), {(state,): p for state, p in resampling.chances.items()}
        )
        return Answer(text, table, conditions)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        state = self.target.state if isinstance(self.target, Is) else None
        return list(self._resampling(evaluator).working(state))


@dataclass(frozen=True)
class Transition(Query):
    variables: ex.Variables
    given: Given
    scan: Scan
    step: tuple[Assignment, Assignment] | None = None
    """One entry, if not the whole matrix."""

    def text(self) -> rec.Text:
        head: rec.Text = (rec.names_of(self.variables),)
        if self.step:
            head = (*_bracketed(self.step[0]), " -> ", *_bracketed(self.step[1]))
        return _call("transition", head, self.given, (self.scan,))

    def _chain(self, evaluator: Evaluator) -> GibbsChain:
        case = Case.of(evaluator.model, self.given, self.variables)
        return GibbsChain(case, self.variables, self.scan)

    def _ends(self) -> list[tuple[str, ...]]:
        return [tuple(end[v] for v in self.variables) for end in self.step or ()]

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        chain = self._chain(evaluator)
        if self.step:
            return Answer(text, chain.chance(*self._ends()), _conditions(chain.totals()))
        gap, names = chain.gap(), _names(self.variables)
        rows = {
            before + after: row and row[after]
            for before, row in chain.matrix.items()
            for after in chain.states
        }
        return Answer(
            text,
            ValueTable((*names, *(f"next {name}" for name in names)), rows),
            _conditions(chain.totals()),
            _shown=[Outcome((text,)), chain.grid(), *([rec.Remark(gap.text())] if gap else [])],
            _keys={"reducible": gap is not None},
        )

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        chain = self._chain(evaluator)
        if not self.step:
            return [*chain.working(), rec.Heading(("The matrix",)), *found.blocks()]
        formula = chain.formula(*self._ends())
        return [
            *chain.draws(),
            chain.rule(),
            rec.Chain(formula, (rec.Step(ex.Constant(found.value)),), is_result=True),
        ]


@dataclass(frozen=True)
class Draws(Query):
    numbers: tuple[ex.Constant, ...]
    given: Given
    method: Sampler
    order: ex.Variables = ()
    start: Assignment | None = None
    early: bool = False

    def __post_init__(self) -> None:
        if self.start and self.method != "gibbs":
            raise QuestionError("only gibbs has a start. Choose that method, or leave it out.")
        if self.early and self.method != "rejection":
            raise QuestionError("only rejection can end a sample early.")
        for number in self.numbers:
            if not (number.value.is_Rational and 0 <= number.value < 1):
                raise QuestionError(
                    f"a random number is at least 0 and less than 1, unlike {number.written}."
                )

    def text(self) -> rec.Text:
        options: list[rec.Inline] = [self.method + ", early" * self.early]
        if self.order:
            options += ", order: (", rec.names_of(self.order), ")"
        if self.start:
            options += ", start: ", *_bracketed(self.start)
        return _call("sample", rec.separated(self.numbers), self.given, tuple(options))

    def drawing(self, evaluator: Evaluator) -> Drawing:
        case = Case.of(evaluator.model, self.given, (*self.order, *(self.start or ())))
        return Drawing(case, self.numbers, self.method, self.order, self.start, self.early)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        drawing = self.drawing(evaluator)
        kept = [sample for sample in drawing.samples if not sample.is_rejected]
        named = [{v.name: state for v, state in sample.world.items()} for sample in kept]
        keys: dict[str, Any] = {"assignments": named, "unused": drawing.left_over}
        if self.method == "weighting":
            keys["weights"] = [python_text(drawing.weight(sample)) for sample in kept]
        shown: list[rec.Block] = [Outcome((text,))]
        shown += (Outcome(drawing.outcome(sample), indent=2) for sample in drawing.samples)
        order = "The numbers go to ", rec.names_of(drawing.order), " in turn. "
        shown.append(rec.remark(*order, CONVENTION, *_unused(drawing)))
        value = [event_text(literals(sample.world)) for sample in kept]
        return Answer(text, value, assignments=named, _shown=shown, _keys=keys)

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        drawing = self.drawing(evaluator)
        blocks = list(drawing.working(_SAMPLES_DERIVED[derivation.detail]))
        if drawing.left_over:
            blocks.append(rec.remark(_unused(drawing)[0].strip()))
        return blocks + found.blocks()[:-1] * (len(drawing.samples) > 1)

    def accepts(self, claimed: Node, reader: Reader, evaluator: Evaluator, found: Answer) -> bool:
        """The samples that are kept, in order. The evidence in them may be left out."""
        items: Sequence[Node] = claimed.children
        if claimed.kind != "items":
            items = claimed.children[0].children
        if len(items) == 1 and items[0].text in ("{", "[", "∅"):
            items = set_members(items[0])
        is_one = len(found.assignments) == 1 and not all(i.kind == "brackets" for i in items)
        groups = [items] if is_one else [[item] for item in items]
        fixed = Case.of(evaluator.model, self.given, ()).fixed
        worlds = (fixed | states_in(map(reader.sentences.event, group)) for group in groups)
        return [{v.name: state for v, state in w.items()} for w in worlds] == found.assignments


def _unused(drawing: Drawing) -> list[str]:
    count = drawing.left_over
    unused = "The last number is" if count == 1 else f"The last {count:,} numbers are"
    return [f" {unused} too few for another sample."] * bool(count)


@dataclass(frozen=True)
class EstimateFrom(Query):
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
        sections = [tuple(listed[1:]), *[("weighting",)] * self.weighting]
        return _call("estimate", [self.event], self.given, *sections)

    def _count(self, evaluator: Evaluator) -> Count:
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
        return Count(samples, Compound("and", tuple(events_in(self.given))), case)

    def answer(self, evaluator: Evaluator, text: str) -> Answer:
        count, target = self._count(evaluator), Estimand(self.event)
        values = [count.estimate(event) for event in target.events]
        rows = dict(zip((tuple(row.values()) for row in target.rows), values, strict=True))
        value = ValueTable(_names(target.variables), rows) if target.variables else values[0]
        return Answer(text, value, _conditions([count.total]))

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Block]:
        count = self._count(evaluator)
        blocks = list(count.listed())
        for event in Estimand(self.event).events:
            *sums, value = count.quotients(event)
            assert isinstance(value, ex.Constant)
            sides = rec.separated([*sums, rec.Number(value.value)], " = ")
            blocks.append(
                rec.remark("Estimate of ", ex.Probability(event, self.given), ": ", *sides)
            )
        return blocks
