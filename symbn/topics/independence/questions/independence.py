"""Independence in the distribution: of sets of variables, in a context, and of events."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from symbn.algebra.numbers import ONE
from symbn.algebra.printing import python_text
from symbn.asking.answer import Report
from symbn.asking.shapes.words import Truth
from symbn.errors import ParseError, QuestionError
from symbn.language import structure
from symbn.language.questions import Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Event, Is, conjuncts, joined, ranging_in, variables_of
from symbn.model.evidence import Do, Evidence, Given, Soft, events_in
from symbn.model.statement import Statement
from symbn.proof.distribution.deciding import Verdict
from symbn.proof.distribution.weights import check_some_weight
from symbn.proof.triples import names_in
from symbn.topics.independence.questions.base import Finding, Solution
from symbn.topics.independence.questions.causal_views import across_worlds, with_confounders
from symbn.topics.independence.working.equations import (
    IndependenceClaim,
    grounds,
    independence_steps,
)
from symbn.working.evaluation import Evaluator
from symbn.working.records import Conditions, Names, Text, call, separated


def _flattened(given: Given) -> Iterator[Evidence]:
    for item in given:
        yield from [item] if isinstance(item, Do | Soft) else conjuncts(item)


def _refuse_late_rule(before: Sequence[object], item: Evidence) -> None:
    if before and isinstance(item, Soft) and item.kind == "jeffrey":
        raise QuestionError(
            "Jeffrey's rule would apply anew for each state of the variables before it. "
            "Write jeffrey(…) first after the bar."
        )


def report_of(
    evaluator: Evaluator, decided: Verdict, remarks: Sequence[Text], is_bare: bool = False
) -> Report:
    keys: dict[str, Any] = {}
    if decided.in_graph is not None:
        keys["guaranteed"] = decided.is_guaranteed
    if decided.polynomials:
        keys["polynomials"] = list(map(python_text, decided.polynomials))
    wording = ""
    if not decided.holds and is_bare:
        wording = "not guaranteed"
    elif not decided.holds and decided.is_symbolic and decided.polynomials != (ONE,):
        wording = "false in general"
    is_by_numbers = decided.holds and keys.get("guaranteed") is False
    shape = Truth(decided.holds, True, wording, is_by_numbers)
    nonzero = tuple(dict.fromkeys((*evaluator.nonzero(), *decided.nonzero)))
    return Report(shape, nonzero, remarks, keys=keys)


class _Decided(Finding[bool]):
    @abstractmethod
    def claim(self, evaluator: Evaluator) -> IndependenceClaim: ...

    def _model(self, evaluator: Evaluator) -> Model:
        """All of it: the claim finds its own part, once the context is applied."""
        return evaluator.model

    def find(self, evaluator: Evaluator) -> bool:
        check_some_weight(evaluator.model, evaluator.options)
        return self.claim(evaluator).verdict().holds

    def solve(self, evaluator: Evaluator) -> Solution[bool]:
        check_some_weight(evaluator.model, evaluator.options)
        claim = self.claim(evaluator)
        decided = claim.verdict()
        report = report_of(evaluator, decided, grounds(claim, decided), claim.is_bare)
        return Solution(decided.holds, report, partial(independence_steps, claim, decided))


@dataclass(frozen=True)
class Independent(_Decided):
    """`A ⊥ B | C, D=true`: for every state of C, and in the `context` that D is true."""

    statement: Statement
    context: Given = ()

    def __post_init__(self) -> None:
        if ranging := ranging_in(*events_in(self.context)):
            raise QuestionError(
                f"name a state of {ranging[0]}, or list it by itself after the bar."
            )
        for item in _flattened(self.context):
            if isinstance(item, Is) and item.variable.name in names_in(self.statement):
                raise QuestionError(
                    f"{item.variable} stands in the statement and is given a state as well. "
                    "The sets must not overlap."
                )

    @classmethod
    def read(cls, reader: Reader, node: Node) -> "Independent":
        if ";" in node.signs and node.kind == "call":
            raise ParseError(
                "for mutual information, write MI(X; Y | Z). For independence, write "
                "X _|_ Y | Z, or I(X, Z, Y) with the conditioning set in the middle."
            )
        left, right, given = structure.statement_parts(node)
        for item in structure.members(left + right):
            if item.kind in ("prefix", "and", "or", "xor") or (
                item.kind == "relation" and item.children[-1].kind != "any"
            ):
                raise ParseError(
                    "the sides of a statement are variables. For events, write "
                    "independent(A=low; not B | C).",
                    item.place,
                )
        known: list[str] = []
        context: list[Evidence] = []
        for item in structure.members(given):
            variables, evidence = reader.known_and_given([item])
            for part in evidence:
                _refuse_late_rule(known, part)
            known += (variable.name for variable in variables)
            context += evidence
        sides = (structure.names(reader.sentences, side) for side in (left, right))
        return cls(Statement(next(sides), next(sides), tuple(dict.fromkeys(known))), tuple(context))

    def text(self) -> Text:
        if not self.context:
            return (self.statement,)
        # Here a bare name is the variable, so its being true is spelled out.
        context = [Conditions((e,), explicit=isinstance(e, Is)) for e in _flattened(self.context)]
        known = [Names(self.statement.given)] if self.statement.given else []
        is_soft = any(isinstance(item, Soft) for item in self.context)
        after: Text = (*context, *known) if is_soft else (*known, *context)
        return replace(self.statement, given=()), " | ", *separated(after)

    def evaluator_for(self, evaluator: Evaluator) -> Evaluator:
        """Without numbers, it is a question about the graph."""
        model = evaluator.model
        is_bare = model.worlds is None and all(own.is_bare for own in model.tables.values())
        if model.causes is None or not is_bare:
            return evaluator
        if self.context:
            return with_confounders(evaluator)
        return across_worlds(evaluator, names_in(self.statement))

    def claim(self, evaluator: Evaluator) -> IndependenceClaim:
        about = map(evaluator.model.variable, names_in(self.statement))
        conditioned = evaluator.conditioned(self.context, about, {})
        return IndependenceClaim.of(conditioned, self.context, self.statement)


@dataclass(frozen=True)
class IndependentEvents(_Decided):
    left: Event
    right: Event
    given: Given = ()

    @classmethod
    def read(cls, reader: Reader, node: Node) -> "IndependentEvents":
        sections = [section.children for section in node.children]
        if "".join(node.signs) not in (";", ";|", "⊥", "⊥|") or not all(sections):
            raise reader.misused(node)
        left, right = map(reader.sentences.conjunction, sections[:2])
        return cls(left, right, reader.given(sections[2]) if sections[2:] else ())

    def text(self) -> Text:
        return call("independent", self.left, self.right, given=self.given)

    def claim(self, evaluator: Evaluator) -> IndependenceClaim:
        ranging: list[Event] = []
        context: list[Evidence] = []
        for item in _flattened(self.given):
            _refuse_late_rule(ranging, item)
            if isinstance(item, Do | Soft) or not ranging_in(item):
                context.append(item)
            else:
                ranging.append(item)
        about = variables_of(self.left, self.right, *ranging)
        conditioned = evaluator.conditioned(tuple(context), about, {})
        return IndependenceClaim(
            conditioned, tuple(context), self.left, self.right, joined("and", ranging)
        )
