"""One row of a table: filling in its missing entry, and checking that it is a distribution."""

from collections.abc import Sequence
from typing import TypeVar

import sympy

from symbn.algebra.branches import arguments
from symbn.algebra.feasibility import conflict
from symbn.algebra.numbers import ONE, Value
from symbn.algebra.printing import abridged, decimal, python_text
from symbn.algebra.simplify import complement, is_zero, reduced, sign_of_number
from symbn.errors import ModelError, listing
from symbn.model.events import Is, Spelling
from symbn.model.variable import Variable

T = TypeVar("T")
_MOST_LISTED = 6


def row_label(variable: Variable, parents: Sequence[Variable], states: Sequence[str]) -> str:
    """`P(Test | ¬Disease)`, for messages."""
    given = ", ".join(Spelling().event(Is(*pair)) for pair in zip(parents, states, strict=True))
    return f"P({variable} | {given})" if given else f"P({variable})"


def number_label(value: Value) -> str:
    """`9/10 = 0.9`, for messages."""
    text = abridged(python_text(value))
    if not value.is_number or value.is_Integer:
        return text
    digits, is_exact = decimal(value, 12)
    return f"{text} {'=' if is_exact else '≈'} {digits}"


def spread(variable: Variable, entries: Sequence[T], label: str) -> list[T | None]:
    """One place for each state. A Boolean variable's single entry is the probability of true."""
    if len(entries) == 1 and variable.true_state is not None:
        return [entries[0] if state == variable.true_state else None for state in variable.states]
    if len(entries) not in (variable.size, variable.size - 1):
        count = f"{len(entries)} {'entry' if len(entries) == 1 else 'entries'}"
        raise ModelError(
            f"the row {label} has {count}, but {variable} has {variable.size} states "
            f"({listing(variable.states)}). Give one for each state, or for all but the last."
        )
    return [*entries, None][: variable.size]


def is_negative(value: Value) -> bool:
    if value.is_Rational:
        return bool(value.p < 0)
    return bool(value.is_number) and not is_zero(value) and sign_of_number(value) != 1


def check_entry(value: Value, label: str) -> None:
    if is_negative(value):
        raise ModelError(
            f"{label} has the negative entry {abridged(python_text(value))}. "
            "A probability lies between 0 and 1."
        )


def check_substituted(before: Sequence[Value], after: Sequence[Value], label: str) -> None:
    """Names the simplest entry that left [0, 1]: with p = 2 that is p, and not 1 - p."""
    faults = [
        (entry, value)
        for entry, value in zip(before, after, strict=True)
        if is_negative(value) or is_negative(ONE - value)
    ]
    if faults:
        entry, value = min(faults, key=lambda fault: sympy.count_ops(fault[0]))
        side = "negative" if is_negative(value) else "more than 1"
        raise ModelError(
            f"the entry {abridged(python_text(entry))} of {label} is {number_label(value)}, "
            f"which is {side}. A probability lies between 0 and 1."
        )


def check_total(values: Sequence[Value], label: str) -> None:
    total = sympy.Add(*values)
    if not is_zero(total - ONE):
        raise ModelError(
            f"{label} sums to {number_label(reduced(total))}, not to 1. Correct an entry; "
            "for a value such as 0.333…, write the fraction."
        )


def _listed(values: Sequence[Value]) -> str:
    shown = [abridged(python_text(reduced(value))) for value in values[:_MOST_LISTED]]
    return ", ".join(shown) + (", …" if len(values) > _MOST_LISTED else "")


def never_valid(entries: Sequence[Value]) -> str:
    """What is wrong with entries that are in `conflict`, for messages."""
    fault = "negative or not real" if arguments(*entries) else "negative"
    if len(entries) > 1:
        return f"one of {_listed(entries)} is always {fault}"
    return f"{_listed(entries)} is {fault}"


def check_symbols(values: Sequence[Value], label: str) -> None:
    """Refuses a row whose entries are never all probabilities."""
    if entries := conflict(value for value in values if not value.is_Rational or value.p < 0):
        raise ModelError(
            f"no value of the symbols makes {label} a distribution: {never_valid(entries)}. "
            f"Its entries come to {_listed(values)}. Correct one."
        )


def completed(variable: Variable, entries: Sequence[Value | None], label: str) -> list[Value]:
    """The whole row, with at most one missing entry filled in."""
    known = [entry for entry in entries if entry is not None]
    for entry in known:
        check_entry(entry, f"the row {label}")
    if len(known) < len(entries) - 1:
        missing = [s for s, entry in zip(variable.states, entries, strict=True) if entry is None]
        raise ModelError(
            f"the row {label} has no entries for {listing(missing)}. Only one may be left out."
        )
    numeric = sympy.Add(*(entry for entry in known if entry.is_number))
    if len(known) == len(entries):
        check_total(known, f"the row {label}")
    if is_negative(ONE - numeric):
        raise ModelError(
            f"the numbers in the row {label} come to {number_label(numeric)}, which is more "
            "than 1. A probability lies between 0 and 1; for a percentage, write %."
        )
    row = [complement(known) if entry is None else entry for entry in entries]
    check_symbols(row, f"the row {label}")
    return row
