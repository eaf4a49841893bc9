"""Checks working before it is shown, without any of the code that wrote it.

Each step must be an instance of its rule, and both sides of each equation must have the same value
for all states of what ranges in them. Each `Fact` must be true.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from symbn.algebra.numbers import Value
from symbn.errors import SymbnError, TooLarge, Undecided
from symbn.inference.conditional import assignments
from symbn.model.events import Assignment
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import at_states, operands
from symbn.working.reference import Reference
from symbn.working.rules.substitution import are_values_of, written_out

_MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class Difference:
    """States in which two sides differ, with their values. None where one is undefined."""

    at: Assignment
    values: tuple[Value | None, Value | None]


def differences(
    reference: Reference, left: ex.Expression, right: ex.Expression
) -> Iterator[Difference]:
    """Where variables range, the states in which the left side is undefined do not count."""
    ranging = ex.free_variables(ex.Add((left, right)))
    for at in assignments(ranging, "a table"):
        value = reference.defined(left, at)
        if value is not None or not ranging:
            other = reference.defined(right, at)
            if not reference.are_equal(value, other):
                yield Difference(at, (value, other))


@dataclass
class Replay:
    """What came of checking some records."""

    blocks: list[rec.Block] = field(default_factory=list)
    """The records as they are shown."""
    checked: int = 0
    """The steps, cells and facts that were checked."""
    faults: list[rec.Record] = field(default_factory=list)
    unchecked: list[rec.Text] = field(default_factory=list)
    """What was too large."""

    def add(self, record: rec.Record, reference: Reference) -> None:
        match record:
            case rec.About(model, records):
                own = Reference.of(model)
                for inner in records:
                    self.add(inner, own)
                return
            case rec.Fact():
                if self._claim(record, record.subject, reference, record.is_true):
                    for inner in record.shown():
                        self.add(inner, reference)
                return
            case rec.Definition(name, body):
                self.checked += 1
                if not set(ex.free_variables(body)) <= set(ex.free_variables(name)):
                    self.faults.append(record)
                reference.define(name, body)
            case rec.Chain():
                self._chain(record, reference)
            case rec.Tabulation():
                self._tabulation(record, reference)
        self.blocks.append(record)

    def _claim(
        self,
        record: rec.Record,
        subject: rec.Text,
        reference: Reference,
        test: Callable[[Reference], bool],
    ) -> bool:
        """False if the claim is known to be false."""
        reference.start_claim()
        try:
            is_true = test(reference)
        except (TooLarge, Undecided, RecursionError):
            self.unchecked.append(subject)
            return True
        except (SymbnError, LookupError, ValueError):
            # A record that names what is not there is as false as any.
            is_true = False
        self.checked += 1
        if not is_true:
            self.faults.append(record)
        return is_true

    def _chain(self, chain: rec.Chain, reference: Reference) -> None:
        before = chain.left
        for step in chain.steps:
            test = partial(_follows, chain.left, before, step)
            self._claim(chain, ("the equation for ", chain.left), reference, test)
            before = step.expression
        reference.state(chain.left, before)

    def _tabulation(self, table: rec.Tabulation, reference: Reference) -> None:
        for row in table.rows:
            at = dict(zip(table.variables, row.states, strict=True))
            for column, cell in zip(table.columns, row.cells, strict=True):
                left = at_states(column, at)
                test = partial(_is_cell, left, cell, at)
                self._claim(table, ("the table of ", column), reference, test)
                if reference.stated(left) is None:
                    reference.state(left, left)


def _fills_in(left: ex.Expression, numbers: ex.Expression, reference: Reference) -> bool:
    """Whether arithmetic in the shape of the formula last given for `left` has the right numbers.

    Its value alone would not show a wrong one beside a 0, or in the loser of a maximum.
    """
    if isinstance(numbers, ex.Constant):
        return True
    formula = reference.unfolded(left) if isinstance(left, ex.Named) else reference.stated(left)
    if formula is None or len(written_out(formula)) != len(list(operands(numbers))):
        return True
    return are_values_of(formula, numbers, reference)


def _follows(
    left: ex.Expression, before: ex.Expression, step: rec.Step, reference: Reference
) -> bool:
    if not (
        isinstance(step.rule, rec.Rule) and step.rule.allows(before, step.expression, reference)
    ):
        return False
    if before is left and not step.rule.name and not _fills_in(left, step.expression, reference):
        return False
    reference.start_claim(is_sparing=step.rule.is_proof)
    try:
        return not any(differences(reference, left, step.expression))
    except (TooLarge, Undecided, RecursionError):
        if step.rule.is_proof:
            return True
        raise


def _is_cell(
    left: ex.Expression, cell: Sequence[ex.Expression], at: Assignment, reference: Reference
) -> bool:
    value = reference.defined(left, {})
    if not cell:
        return value is None
    if not _fills_in(left, cell[0], reference):
        return False
    return all(reference.are_equal(value, reference.defined(side, at)) for side in cell)


def replay(records: Iterable[rec.Record], reference: Reference) -> Replay:
    outcome = Replay()
    for record in records:
        outcome.add(record, reference)
    return outcome


def withheld(why: str) -> SymbnError:
    return SymbnError(
        f"internal error: {why}, so it is withheld. This is a fault in symbn: please report the "
        "model and the question."
    )


def checked(records: Iterable[rec.Record], reference: Reference) -> list[rec.Block]:
    """The records as blocks that may be shown, with a word on any that were too large to check."""
    outcome = replay(records, reference)
    if outcome.faults:
        raise withheld("a step of the working failed its check")
    if not outcome.unchecked:
        return outcome.blocks
    subjects = list(dict.fromkeys(outcome.unchecked))
    named = rec.joined(subjects[:_MOST_NAMED], "; ")
    more = f"; and {len(subjects) - _MOST_NAMED:,} more" if subjects[_MOST_NAMED:] else ""
    return [
        *outcome.blocks,
        rec.remark("Too large to check, and so not checked: ", *named, more, "."),
    ]
