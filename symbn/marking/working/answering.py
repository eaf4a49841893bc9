"""Whether working answers its question, and what is missing if it does not."""

from collections.abc import Hashable, Iterator

from symbn.algebra.numbers import Value
from symbn.asking.queries import statement_of
from symbn.asking.reading.precision import ANY_PRECISION, Written
from symbn.asking.shapes.numbers import BestAssignments, OneValue, TableOfValues
from symbn.asking.shapes.words import Truth
from symbn.marking.keys import BareKey
from symbn.marking.verdicts import PASSING, RightValue
from symbn.marking.working.chains import Equality, MarkedChain, is_closed
from symbn.marking.working.links import Links
from symbn.marking.working.moment_labels import MomentLabels
from symbn.marking.working.rounding import literal
from symbn.model.events import ALWAYS
from symbn.model.formulas import Operation
from symbn.topics.expectation.quantities import Expectation, Moment
from symbn.working import expressions as ex
from symbn.working.building import ARITHMETIC, at_states, key, table_rows
from symbn.working.quantities import Quantity
from symbn.working.records import Text, separated

_MOST_NAMED = 4


def _is_calculation(node: ex.Expression) -> bool:
    """`E(A - B)` is one, as `E(A) - E(B)` is."""
    if isinstance(node, Expectation):
        return isinstance(node.formula, Operation) and node.formula.operator == "+"
    return isinstance(node, ARITHMETIC | ex.Sum | ex.Constant) and not literal(node)


def _key(node: ex.Expression) -> Hashable:
    """The same for Cov(X; Y) and Cov(Y; X), and for their evidence in any order."""
    if not isinstance(node, Moment):
        return key(node)
    return type(node), frozenset(node.formulas), key(ex.Probability(ALWAYS, node.given))


class Answering:
    """`goal` is the question, if it has a value. `is_value` says that this is all its answer."""

    def __init__(self, key: BareKey, links: Links) -> None:
        self._key, self._links = key, links
        shape, asked = key.expected.shape, key.body
        has_value = isinstance(shape, OneValue | TableOfValues)
        self.goal = asked if has_value and isinstance(asked, ex.Expression) else None
        self.is_value = self.goal is not None and not isinstance(shape, BestAssignments)
        self._equalities: list[Equality] = []
        self._is_said = False

    def note_chain(self, marked: MarkedChain) -> None:
        self._equalities += marked.equalities
        if isinstance(asked := self._key.body, ex.Comparison):
            true = (step for step in marked.steps if step.truth != "false")
            sides = ([*step.left, *step.right] for step in true)
            keys = ({key(own) for own in both if isinstance(own, ex.Expression)} for both in sides)
            self._is_said |= set(map(key, asked.operands)) in keys

    def note_answer(self, question: ex.Question) -> None:
        """This question has been answered, rightly."""
        asked, own = statement_of(self._key.body), statement_of(question)
        is_alike = asked and own and asked.key == own.key
        self._is_said |= bool(is_alike) or question in (self._key.body, self._key.question)

    def _equal_to(self, row: ex.Expression) -> set[Hashable]:
        """The keys of the formulas that the working has set equal to it."""
        found = {_key(row)}
        meaning = row.definition(self._key.evaluator.model) if isinstance(row, Quantity) else None
        if isinstance(meaning, ex.Probability):
            found.add(key(meaning))
        pending = [{_key(s) for s in own.sides if not is_closed(s)} for own in self._equalities]
        while linked := [keys for keys in pending if keys & found]:
            pending = [keys for keys in pending if not keys & found]
            found = found.union(*linked)
        return found

    def _results(
        self, row: ex.Expression, right: Value, labels: MomentLabels | None
    ) -> Iterator[ex.Expression]:
        """The numbers that the working gives for this row of the question.

        A calculation that comes to its value counts without saying so, where the `labels` let it.
        `0.05 = 0.05` is none.
        """
        equal, links = self._equal_to(row), self._links
        for own in self._equalities:
            head = own.sides[0]
            is_right = (
                (labels is None or labels.may_give(own.line, row))
                and _is_calculation(head)
                and (
                    links.reference.are_equal(own.case.exact, right)
                    or links.roundings.reaches(head, right)
                )
            )
            if is_right or any(_key(side) in equal for side in own.sides):
                yield from filter(is_closed, own.sides)

    def _is_precise(self, result: ex.Expression, target: RightValue) -> bool:
        written = literal(result) or Written(self._links.reference.value(result, {}))
        if self._key.precision == ANY_PRECISION:
            return written.says_something or written.value == target.value
        return target.judge(written).verdict in PASSING

    def missing(self, labels: MomentLabels | None) -> Text:
        if self._is_said:
            return ()
        rows = self._key.quantities
        if self.goal is not None and self.is_value:
            rows = [at_states(self.goal, row) for row in table_rows(self.goal)]
        if not rows:
            is_truth = isinstance(self._key.expected.shape, Truth)
            advice = "say whether it is true" if is_truth else "give its answer"
            return "The working does not answer ", self._key.question, f": {advice} at the end."
        lacking, rough = [], []
        for row, target in zip(rows, self._key.values.targets, strict=True):
            if target.value is None:
                continue
            if not (results := list(self._results(row, target.value, labels))):
                lacking.append(row)
            elif not any(self._is_precise(own, target) for own in results):
                rough.append(row)
        if lacking:
            more = ", and more" if lacking[_MOST_NAMED:] else ""
            return "The working gives no value for ", *separated(lacking[:_MOST_NAMED]), f"{more}."
        demand = str(self._key.precision) or "more digits"
        return ("For ", rough[0], f" the question asks for {demand}.") if rough else ()
