"""`learned` and `empirical`: another question, asked of a model that was made from a file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import sympy

from symbn.algebra.numbers import Value
from symbn.asking import derivations
from symbn.asking.answer import Answer, Report
from symbn.asking.asking import answer, working
from symbn.asking.queries import Query
from symbn.asking.reading.tidying import tidied
from symbn.asking.shapes.base import Discrete
from symbn.asking.shapes.numbers import OneValue
from symbn.asking.shapes.words import Truth
from symbn.asking.topics import reader_for
from symbn.errors import QuestionError, UndefinedValue, listing, located
from symbn.language.questions import Reader, whole
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.constructors import bare_graph
from symbn.model.events import Assignment, conjuncts, fixed_states
from symbn.model.evidence import observed, unobserved
from symbn.model.joint import Joint
from symbn.model.network import Network
from symbn.model.table import Table, parent_states
from symbn.render.notation import question_text
from symbn.topics.learning.data import value_of
from symbn.topics.learning.learn import learn
from symbn.topics.learning.measures import check_complete
from symbn.topics.learning.on_data.calls import DataCall, DataQuantity, DataQuery, read_call
from symbn.topics.learning.working.counting import Frequencies, States, Wanted
from symbn.topics.learning.working.phrases import is_readable
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.evaluation import Evaluator
from symbn.working.options import DerivationOptions
from symbn.working.quantities import is_about_all, unit_of
from symbn.working.reference import Reference

T = TypeVar("T")

_NO_CASE = " is undefined: it needs a row that no case fits. Add 'pseudocount: 1'."


def _names_all_it_needs(question: ex.Question) -> bool:
    """Whether the answer depends only on the distribution of the variables that are named."""
    return not any(
        is_about_all(node) or not isinstance(node, ex.Expression | ex.Comparison)
        for node in ex.walk(question)
    )


class _Made(ABC):
    """A model from data, and the question that is asked of it.

    It is no dataclass, so that nothing takes this question for a part of the one around it.
    """

    def __init__(self, model: Model, notes: tuple[str, ...], question: Node) -> None:
        self.model, self.notes = model, notes
        line = Node("sections", question.place, children=(question,))
        self.question = reader_for(model).read(line)

    @abstractmethod
    def origin(self) -> rec.About:
        """Where the numbers that the question needs come from, about a model that has them."""


class _Learned(_Made):
    def __init__(self, call: DataCall, model: Model, question: Node) -> None:
        options: dict[str, Any] = dict(call.options)
        for key in options.keys() & {"iterations", "seed"}:
            options[key] = int(options[key][:30]) if options[key].isdecimal() else options[key]
        with call.spelling_errors():
            self._found = learn(call.path(), model, **options)
        if not self._found.is_exact:
            raise QuestionError(
                "the data have gaps, and EM to convergence is not exact. Give the number of its "
                "steps, as in 'iterations: 1'."
            )
        super().__init__(self._found.model, tuple(map(call.spelled, self._found.notes)), question)

    def _needs(self) -> Iterator[tuple[set[str], Assignment]]:
        """Tables, each set with the states that its entries must agree with."""
        network, reference = self._found.model, Reference.of(self.model)
        if not _names_all_it_needs(self.question):
            yield set(network.tables), {}
            return
        for node in ex.walk(self.question):
            if not isinstance(node, ex.Expression) or ex.parts(node):
                continue
            names = set(network.dag.with_ancestors(v.name for v in ex.mentioned(node)))
            settled = []
            if table := reference.table_of(node):
                names, settled = {table.variable.name}, ex.own_events(node)
            elif isinstance(node, ex.Probability) and not unobserved(node.given):
                settled = list(observed(node.given)) or [node.event]
            parts = (part for event in settled for part in conjuncts(event))
            yield names, fixed_states(parts)

    def _wanted(self) -> Wanted:
        needs, wanted = list(self._needs()), dict[str, list[States]]()
        for name, table in self.model.tables.items():
            if settings := [own for names, own in needs if name in names]:
                wanted[name] = [
                    states
                    for states in parent_states(table.family)
                    if any(_agree(table.family, states, own) for own in settings)
                ]
        return wanted

    def origin(self) -> rec.About:
        return rec.About(self.model, tuple(self._found._working_of(self._wanted())))


def _agree(family: ex.Variables, states: States, settled: Assignment) -> bool:
    return all(settled.get(v, state) == state for v, state in zip(family, states, strict=True))


class _Empirical(_Made):
    def __init__(self, call: DataCall, model: Model, question: Node) -> None:
        if model.undirected is not None:
            # Counting needs only the variables, and their states unless the graph is bare.
            uniform = Network(map(Table.uniform, model.variables))
            model = bare_graph((), model.variables) if model.is_bare else uniform
        _, self._cases, notes = call.paired(model)
        self._data = self._cases.data
        check_complete(self._data, call.word)
        super().__init__(self._frequencies(self._data.variables)[0], notes, question)

    def _frequencies(self, variables: ex.Variables) -> tuple[Joint, dict[States, Value]]:
        """The joint table of these variables, and the counts behind it."""
        data = self._data.merged(variables)
        rows = sorted(range(len(data)), key=data.codes.T.tolist().__getitem__)
        counts = {tuple(data.observed(n).values()): value_of(data.count(n)) for n in rows}
        size = value_of(data.total)
        return Joint(variables, {world: count / size for world, count in counts.items()}), counts

    def origin(self) -> rec.About:
        named = ex.mentioned(self.question) if _names_all_it_needs(self.question) else ()
        variables = named or self._data.variables
        joint, counts = self._frequencies(variables)
        size = value_of(self._data.total)
        return rec.About(joint, (Frequencies(self._cases, variables, counts, size),))


@dataclass(frozen=True)
class _Undefined(Discrete):
    word: str = "undefined"

    @property
    def value(self) -> list[str]:
        return [self.word]

    def heading(self, question: rec.Inline) -> rec.Text:
        return question, _NO_CASE

    def read(self, text: str, reader: Reader) -> Self:
        return replace(self, word=reader.parse(whole(tidied(text))).source.strip().lower())


def _is_undefined(found: Answer) -> bool:
    symbols = found.value.free_symbols if isinstance(found.value, sympy.Expr) else ()
    return any(symbol.name.startswith("undefined_") for symbol in symbols)


def _with_values(model: Model, evaluator: Evaluator) -> Model:
    """With the values of the outer question's `where`."""
    bindings = {s: value for s, value in evaluator.bindings.items() if s in model.symbols}
    return Evaluator(model, evaluator.options, bindings).model


def _in_fractions(model: Model) -> Model:
    """Working writes its numbers as the model's are written, and these come of counting."""

    def written(values: Iterable[tuple[T, Value]]) -> dict[T, str]:
        return {at: str(own) for at, own in values if own.is_Rational and is_readable(own)}

    if model.worlds is not None:
        return Joint(model.variables, model.worlds, written=written(model.worlds.items()))
    return model.with_tables(
        Table.of_values(t.variable, t.parents, [*t.values.flat], written(enumerate(t.values.flat)))
        for t in model.tables.values()
    )


def _body(question: ex.Question) -> ex.Question:
    return _body(question.body) if isinstance(question, ex.Where) else question


@dataclass(frozen=True)
class _OnModel(DataQuery):
    asked: str
    """The inner question as it was understood, by which two of these are told apart."""
    made: _Made = field(compare=False)

    def text(self) -> rec.Text:
        return self.call.text(self.made.question)

    def _inner_answer(self, evaluator: Evaluator) -> Answer:
        def find() -> Answer:
            model = _with_values(self.made.model, evaluator)
            return answer(model, self.made.question, evaluator.options)

        found = evaluator.remember(self, find)
        if not isinstance(found.shape, Truth | OneValue) or found.ties:
            raise QuestionError(
                f"{self.call.word} takes a question whose answer is one number, or true or false. "
                "For others, save the model with 'symbn learn', and ask that."
            )
        return found

    def notes(self, evaluator: Evaluator) -> tuple[str, ...]:
        return *self.made.notes, *self._inner_answer(evaluator).notes

    def answer(self, evaluator: Evaluator) -> Report:
        found, notes = self._inner_answer(evaluator), self.notes(evaluator)
        if _is_undefined(found):
            return Report(_Undefined(), keys={"value": "undefined"}, notes=notes)
        shape = replace(found.shape, wording="") if isinstance(found.shape, Truth) else found.shape
        return Report(shape, found.conditions, notes=notes)

    def records(self, evaluator: Evaluator, derivation: DerivationOptions) -> list[rec.Record]:
        origin, found = self.made.origin(), self._inner_answer(evaluator)
        model = _in_fractions(_with_values(origin.model, evaluator))
        inner, question = Evaluator(model, evaluator.options), self.made.question
        has_number = isinstance(self, _NumberOnModel) and not _is_undefined(found)
        own: Sequence[rec.Record] = ()
        if isinstance(question, ex.Comparison):
            # Without its verdict, which the outer question gives.
            own = derivations.of_comparison(inner, question, derivation)
        elif has_number or isinstance(question, Query):
            own = working(inner, question, found, derivation)
        heading = [rec.Heading((f"In the {self.call.word} model",))] if own else []
        return [origin, *heading, rec.About(model, tuple(own))]

    def working(
        self, evaluator: Evaluator, found: Answer, derivation: DerivationOptions
    ) -> list[rec.Record]:
        if isinstance(self, _NumberOnModel) and isinstance(found.value, sympy.Expr):
            return derivations.of_expression(evaluator, self, derivation)
        return [*self.records(evaluator, derivation), *found.lines()]


class _NumberOnModel(_OnModel, DataQuantity):
    @property
    def unit(self) -> str:  # type: ignore[override]
        return unit_of(_body(self.made.question))

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        found = self._inner_answer(evaluator)
        if _is_undefined(found):
            raise UndefinedValue(question_text(self) + _NO_CASE)
        evaluator.divisors += found.conditions
        return found.value

    def has_value(self, value: Value, reference: Reference) -> bool:
        inner = Reference.of(_with_values(self.made.model, reference.engine))
        inner.start_claim()
        return inner.are_equal(inner.value(self.made.question, {}), value)


def read(reader: Reader, node: Node) -> ex.Question:
    call = read_call(reader, node, (";",))
    with located(node.children[-1].children[0].place):
        kind = _Learned if call.word == "learned" else _Empirical
        made = kind(call, reader.model, node.children[0])
    reader.symbols.adopt(made.model.symbols)
    named = {variable.name for variable in ex.mentioned(made.question)}
    if summed := sorted(named & {variable.name for variable in reader.sentences.summed}):
        raise QuestionError(
            f"a sum over {listing(summed)} does not reach into {call.word}(…). Put the sum inside."
        )
    is_number = isinstance(_body(made.question), ex.Expression)
    return (_NumberOnModel if is_number else _OnModel)(call, question_text(made.question), made)
