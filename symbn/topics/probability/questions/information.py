"""Entropy, mutual information and KL divergence, with their working term by term."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import sympy

from symbn.algebra.numbers import Value
from symbn.algebra.printing import abridged, python_text
from symbn.algebra.simplify import is_finite, reduced
from symbn.asking import table_derivations
from symbn.errors import QuestionError
from symbn.inference.conditional import assignments
from symbn.language.questions import Kind, Reader
from symbn.language.syntax import Node
from symbn.model.base import Model
from symbn.model.events import Assignment, Ranging, ranging_in
from symbn.model.evidence import Given
from symbn.model.variable import Variable, worlds_of
from symbn.topics.probability import information
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, chance, operands, plus, times
from symbn.working.evaluation import Evaluator
from symbn.working.forms import terms_of
from symbn.working.page import Page, value_of
from symbn.working.quantities import Quantity
from symbn.working.reference import Reference
from symbn.working.rules.substitution import ByDefinition

_KL = "KL(P(X=* | A); P(X=*))"


def _table(
    variables: Sequence[Variable], known: Sequence[Variable], given: Given
) -> ex.Probability:
    return chance(map(Ranging, variables), (*given, *map(Ranging, dict.fromkeys(known))))


def _log2(argument: ex.Expression) -> ex.Expression:
    return ex.Function("log2", argument)


def _cells(
    page: Page, columns: Sequence[ex.Expression], at: Assignment
) -> tuple[tuple[ex.Expression, ...], ...]:
    values = (page.evaluator.simplified(column, at) for column in columns)
    pairs = zip(columns, values, strict=True)
    return tuple((page.learn(at_states(column, at), value),) for column, value in pairs)


@dataclass(frozen=True)
class _TermByTerm(rec.Rule):
    """A number times a logarithm for each case of a measure in bits."""

    name = "term by term"

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        if not isinstance(before, _Average | Divergence):
            return False
        total = after.operand if isinstance(after, ex.Negative) else after
        found = [
            tuple(reference.defined(n, {}) for n in operands(term)) for term in terms_of(total)
        ]
        match before.definition(reference.model):
            case ex.Sum(variables, term) | ex.Negative(ex.Sum(variables, term)):
                rows = assignments(variables, "a sum")
                cases = (tuple(reference.defined(p, at) for p in operands(term)) for at in rows)
                expected = [case for case in cases if case[0] != 0]
                pairs = zip(chain(*found), chain(*expected), strict=False)
                return len(found) == len(expected) and all(reference.are_equal(*p) for p in pairs)
        return all(isinstance(number, ex.Constant) for number in operands(after))


def _in_terms(page: Page, node: Quantity, total: ex.Expression) -> None:
    page.close(node, total, [rec.Step(total, _TermByTerm())])


class _Average(Quantity):
    """The average of a logarithm over some `sides` and the variables `known`, after `given`."""

    unit = "bits"
    known: ex.Variables
    given: Given

    @property
    @abstractmethod
    def _sides(self) -> tuple[ex.Variables, ...]: ...

    @abstractmethod
    def _argument(self) -> ex.Expression:
        """Of the logarithm."""

    def _signed(self, total: ex.Expression) -> ex.Expression:
        return total

    @property
    def _every(self) -> ex.Variables:
        return tuple(dict.fromkeys(v for side in (*self._sides, self.known) for v in side))

    def _call(self, word: str, on_paper: str) -> rec.Text:
        """After the bar a bare name is the variable, so a state is spelled out."""
        after: list[rec.Inline] = [rec.names_of(self.known)] if self.known else []
        after += [rec.Conditions(self.given, explicit=True)] if self.given else []
        sides = tuple(map(rec.names_of, self._sides))
        return (rec.Call(word, sides, tuple(after), (on_paper, ";")),)

    def _term(self) -> ex.Expression:
        return times([_table(self._every, (), self.given), _log2(self._argument())])

    def definition(self, model: Model) -> ex.Expression | None:
        if not set(self._every).isdisjoint(ex.free_variables(self)):
            return None
        return self._signed(ex.Sum(self._every, self._term()))

    def _joint(self, evaluator: Evaluator, at: Assignment) -> information.Distribution:
        every = self._every
        rows = assignments(every, "a table")
        joint = evaluator.conditional(evaluator.conditioned(self.given, every, at), targets=every)
        return information.Distribution(every, {tuple(row.values()): joint(row) for row in rows})

    def derive(self, page: Page) -> None:
        every = self._every
        if worlds_of(every) > page.limits.rows:
            return page.fold(self, f"The sum has {worlds_of(every):,} terms, and is left out.")
        if formula := self.definition(page.evaluator.model):
            page.write(rec.Chain(self, (rec.Step(formula, ByDefinition(self.noun)),)))
        joint = _table(every, (), self.given)
        table_derivations.derive(page, joint)
        rows = [at for at in assignments(every, "a sum") if value_of(page.numbers(joint, at)) != 0]
        columns = tuple(dict.fromkeys([joint, *operands(self._argument())]))
        if len(columns) > 1:
            page.say("Summing and dividing within that table gives what each term needs:")
            cells = (rec.Row(tuple(at.values()), _cells(page, columns, at)) for at in rows)
            page.write(rec.Tabulation(every, columns, tuple(cells)))
        if len(rows) < worlds_of(every):
            page.say("A case of probability 0 adds 0.")
        total = plus(page.numbers(self._term(), at) for at in rows)
        return _in_terms(page, self, self._signed(total))


@dataclass(frozen=True)
class Entropy(_Average):
    noun = "entropy"

    variables: ex.Variables
    known: ex.Variables = ()
    given: Given = ()

    @property
    def _sides(self) -> tuple[ex.Variables, ...]:
        return (self.variables,)

    def _argument(self) -> ex.Expression:
        return _table(self.variables, self.known, self.given)

    def _signed(self, total: ex.Expression) -> ex.Expression:
        return ex.Negative(total)

    def text(self) -> rec.Text:
        return self._call("entropy", "H")

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return information.entropy(self._joint(evaluator, at), self.known)


@dataclass(frozen=True)
class MutualInformation(_Average):
    noun = "mutual information"

    left: ex.Variables
    right: ex.Variables
    known: ex.Variables = ()
    given: Given = ()

    @property
    def _sides(self) -> tuple[ex.Variables, ...]:
        return self.left, self.right

    def _argument(self) -> ex.Expression:
        both, *each = (
            _table(s, self.known, self.given) for s in (self.left + self.right, *self._sides)
        )
        return ex.Divide(both, times(each))

    def text(self) -> rec.Text:
        return self._call("MI", "MI")

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        joint = self._joint(evaluator, at)
        return information.mutual_information(joint, self.left, self.right, self.known)


@dataclass(frozen=True)
class Divergence(Quantity):
    """Of `p`, a distribution over `p_over`, from `q`. The two tuples pair up by position."""

    noun = "KL divergence"
    unit = "bits"

    p: ex.Expression
    q: ex.Expression
    p_over: ex.Variables
    q_over: ex.Variables

    @property
    def bound(self) -> ex.Variables:
        return self.p_over + self.q_over

    def text(self) -> rec.Text:
        return (rec.Call("KL", (self.p, self.q), typeset=("KL", "‖")),)

    def definition(self, model: Model) -> ex.Expression | None:
        if self.p_over != self.q_over:
            return None
        return ex.Sum(self.p_over, times([self.p, _log2(ex.Divide(self.p, self.q))]))

    def _pairs(self, evaluator: Evaluator, at: Assignment) -> list[tuple[Value, Value]]:
        """The two probabilities of each case."""
        pairs = []
        for row in assignments(self.p_over, "a divergence"):
            other = dict(zip(self.q_over, row.values(), strict=True))
            p = evaluator.simplified(self.p, {**at, **row})
            pairs.append((p, evaluator.simplified(self.q, {**at, **other})))
        for side, values in zip(("first", "second"), zip(*pairs, strict=True), strict=True):
            total = reduced(sympy.Add(*values))
            if total != 1 or any(value.is_extended_negative for value in values):
                raise QuestionError(
                    f"KL compares two distributions, and the {side} is none: it sums to "
                    f"{abridged(python_text(total))}. Write, say, KL(P(X=* | a); P(X=*))."
                )
        return pairs

    def value(self, evaluator: Evaluator, at: Assignment) -> Value:
        return information.divergence(self._pairs(evaluator, at))

    def derive(self, page: Page) -> None:
        if (count := worlds_of(self.p_over)) > page.limits.rows:
            return page.fold(self, f"The sum has {count:,} terms, and is left out.")
        has_end = is_finite(page.evaluator.value(self, {}))
        if has_end and (formula := self.definition(page.evaluator.model)):
            page.write(rec.Chain(self, (rec.Step(formula, ByDefinition(self.noun)),)))
        for side in dict.fromkeys((self.p, self.q)):
            table_derivations.derive(page, side)
        if not has_end:
            page.say("The second distribution rules out a case that the first allows.")
            return page.state(self)
        pairs = [tuple(map(page.entries.shown, pair)) for pair in self._pairs(page.evaluator, {})]
        if any(p.value == 0 for p, _ in pairs):
            page.say("A case of probability 0 adds 0.")
        terms = (times([p, _log2(ex.Divide(p, q))]) for p, q in pairs if p.value != 0)
        return _in_terms(page, self, plus(terms))


def _read_entropy(reader: Reader, call: Node) -> Entropy:
    targets, given = reader.sections(call, "", "|")
    return Entropy(reader.some_variables(targets, call), *reader.known_and_given(given))


def _read_information(reader: Reader, call: Node) -> MutualInformation:
    left, right, given = reader.sections(call, ";", ";|")
    sides = reader.some_variables(left, call), reader.some_variables(right, call)
    return MutualInformation(*sides, *reader.known_and_given(given))


def _distributed_over(reader: Reader, side: ex.Expression) -> ex.Variables:
    targets = (event for node in ex.walk(side) for event in ex.own_events(node)[:1])
    free = set(ex.free_variables(side)) - reader.sentences.summed
    return tuple(variable for variable in ranging_in(*targets) if variable in free)


def _read_divergence(reader: Reader, call: Node) -> Divergence:
    sides = [item for section in call.children for item in section.children]
    if len(sides) != 2 or call.signs not in ((), (";",), ("||",)):
        raise reader.misused(call)
    outer, reader.targets_range = reader.targets_range, True
    p, q = map(reader.expression, sides)
    reader.targets_range = outer
    p_over, q_over = _distributed_over(reader, p), _distributed_over(reader, q)
    if set(p_over) == set(q_over):
        q_over = p_over
    if not p_over or [set(v.states) for v in p_over] != [set(v.states) for v in q_over]:
        raise QuestionError(
            "KL compares two distributions over the same variables, or over variables with "
            f"the same states, as in {_KL}."
        )
    for side, own, other in (p, p_over, q_over), (q, q_over, p_over):
        if shared := set(ex.free_variables(side)).intersection(other).difference(own):
            raise QuestionError(
                f"{min(shared, key=str)} is compared on one side of KL, so it cannot range on the "
                "other. Name one of its states there."
            )
    return Divergence(p, q, p_over, q_over)


KINDS = {
    **dict.fromkeys(
        ("entropy", "ent", "H"), Kind("entropy(X | Y)", _read_entropy, is_quantity=True)
    ),
    "MI": Kind("MI(X; Y | Z)", _read_information, is_quantity=True),
    "KL": Kind(_KL, _read_divergence, is_quantity=True),
}
