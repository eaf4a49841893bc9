"""Multiple choice, with what the known mistakes give as the wrong choices."""

import random
import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice, zip_longest

import sympy

from symbn.algebra.numbers import Value
from symbn.asking.reading.precision import Written
from symbn.asking.shapes.base import Discrete, Shape
from symbn.asking.shapes.graphs import Graph
from symbn.asking.shapes.numbers import TableOfValues, Valued
from symbn.asking.shapes.sets import set_text
from symbn.exams.decimals import rounded, rounding_for, with_rounded_fractions
from symbn.exams.selection import SLIPS
from symbn.exams.template import Asked, Variant
from symbn.inference.conditioned import Options
from symbn.language.questions import whole
from symbn.marking.checking import Key
from symbn.marking.diagnosis import Diagnoser, Slip
from symbn.marking.terms import read_terms
from symbn.marking.verdicts import is_real
from symbn.render.values import value_text
from symbn.topics.probability.questions.odds import Odds
from symbn.working import expressions as ex
from symbn.working.quantities import is_amount, is_count

_BY_CHANCE = ("wrong-entry", "dropped-factor", "dropped-term", "wrong-denominator")
"""Slips of the hand. A misunderstanding makes the better distractor."""
_EXTRA_DIGITS = 1
_CHANGES, _MOST_NEIGHBOURS = 60, 500
_PERMILLE_OFF = 400


def _mistaken(
    diagnoser: Diagnoser, is_possible: Callable[[Value], bool], right: Value | None
) -> list[Value]:
    """One for each kind of mistake, before a second of any.

    None stands out by its length from a `right` fraction. Without one, all will be rounded.
    """

    def length(value: Value) -> int:
        return 0 if right is None else int(value.q)

    by_name: dict[str, list[Value]] = {}
    for slip in diagnoser.singles:
        value = slip.values[0] if slip.values else None
        is_fit = value is not None and (is_real(value) if right is None else value.is_Rational)
        if is_fit and is_possible(value):
            by_name.setdefault(slip.name, []).append(value)
    longest = len(str(length(right))) + _EXTRA_DIGITS
    ranks = {
        (len(str(length(value))) > longest, place, name in _BY_CHANCE, order): value
        for order, (name, values) in enumerate(by_name.items())
        for place, value in enumerate(sorted(values, key=length))
    }
    return [ranks[rank] for rank in sorted(ranks)]


def _neighbours(right: Value, chance: random.Random) -> Iterator[Value]:
    """For where the mistakes are too few."""
    for reach in count(2):
        below = right.q if right.is_Integer and right > 1 else right.q * (1 + reach // 8)
        yield right + sympy.Rational(chance.randint(-reach, reach), below)


def _rounded_neighbours(right: Value, chance: random.Random) -> Iterator[Value]:
    """Further off than its last digits, or a student could not tell them by working roughly."""
    for reach in count(_PERMILLE_OFF, _PERMILLE_OFF // 10):
        yield right + (right or 1) * sympy.Rational(chance.randint(-reach, reach), 1000)


def _numbers(key: Key, size: int, chance: random.Random) -> list[str]:
    right = key.expected.value
    assert isinstance(right, sympy.Expr)
    is_probability = 0 <= right <= 1 and not isinstance(key.question, Odds | ex.Add)
    is_probability = is_probability and not is_amount(key.body)
    rounding = None if is_count(key.body) else rounding_for(key.precision)
    # Marking takes no `0.00` for the right choice.
    while rounding and right != 0 and not Written.decimal(rounded(right, rounding)).says_something:
        rounding = replace(rounding, count=rounding.count + 1)

    def is_possible(value: Value) -> bool:
        if is_count(key.body):
            return bool(value.is_Integer and value >= 0)
        return bool(0 < value < 1 if is_probability else value > 0 or right <= 0)

    def written(value: Value) -> str:
        return rounded(value, rounding) if rounding else value_text(value)

    exact = None if rounding else right
    mistaken = _mistaken(key.diagnoser, is_possible, exact) if key.diagnoser else []
    near = _rounded_neighbours(rounding(right), chance) if rounding else _neighbours(right, chance)
    others = chain(mistaken, filter(is_possible, islice(near, _MOST_NEIGHBOURS)))
    return _wrong_after(key, written(right), map(written, others), size)


def _sets(key: Key, names: list[str], size: int, chance: random.Random) -> list[str]:
    right = key.expected.value
    assert isinstance(right, frozenset)
    slips = key.diagnoser.every_way if key.diagnoser else []
    results = (s.result.value if isinstance(s.result, Shape) else s.result for s in slips)
    mistaken = [result for result in results if isinstance(result, frozenset)]
    nearby = [right ^ {name} for name in chance.sample(names, len(names))]
    every = dict.fromkeys([right, *mistaken, *nearby])
    first, *others = (set_text(sorted(own)) for own in every)
    return _wrong_after(key, first, others, size)


def _with_one_changed(right: TableOfValues, chance: random.Random) -> Iterator[TableOfValues]:
    rows = right.table.rows
    fractions = [(states, own) for states, own in rows.items() if own and own.is_Rational]
    for states, own in chance.choices(fractions, k=_CHANGES) if fractions else ():
        other = next(value for value in _neighbours(own, chance) if value > 0 and value != own)
        yield TableOfValues(replace(right.table, rows={**rows, states: other}))


def _short_and_varied(slips: Iterable[Slip]) -> Iterator[Shape]:
    """The shortest of each kind of mistake, before a second of any."""
    by_name: dict[str, list[Shape]] = {}
    for slip in slips:
        if isinstance(slip.result, Shape):
            by_name.setdefault(slip.name, []).append(slip.result)
    ranked = (sorted(own, key=lambda shape: len(shape.typed())) for own in by_name.values())
    return (shape for rank in zip_longest(*ranked) for shape in rank if shape is not None)


def _is_odd(mistaken: Shape, right: Valued) -> bool:
    """Whether it is wrong at a glance, by a sign or by the sum of a distribution."""
    assert isinstance(mistaken, Valued)
    both = zip(mistaken.values, right.values, strict=False)
    pairs = [(a, b) for a, b in both if a is not None and b is not None and is_real(b)]
    totals = [sum(side) for side in zip(*pairs, strict=True)]
    is_distribution = isinstance(right, TableOfValues) and totals[1:] == [1]
    return any(a * b < 0 for a, b in pairs) or (is_distribution and totals[0] != 1)


def _as_table(slip: Slip, right: TableOfValues) -> Slip:
    rows = dict(zip(right.table, slip.values, strict=True))
    return replace(slip, result=TableOfValues(replace(right.table, rows=rows)))


def _shapes(key: Key, size: int, chance: random.Random) -> list[str]:
    """The right answer and what mistakes make of it. Nothing if no mistake gives its shape."""
    right = key.expected.shape
    slips = key.diagnoser.every_way if key.diagnoser else []
    if isinstance(right, TableOfValues):
        slips = [_as_table(own, right) for own in slips if len(own.values) == len(right.table)]
    alike = [slip for slip in slips if isinstance(slip.result, type(right))]
    others: list[Shape] = [s.result for s in alike if isinstance(s.result, Discrete)]
    if isinstance(right, TableOfValues) or (isinstance(right, Valued) and right.parts):
        exact = [s for s in alike if all(isinstance(v, sympy.Rational) for v in s.values)]
        others = sorted(_short_and_varied(exact), key=lambda own: _is_odd(own, right))
        if isinstance(right, TableOfValues) and alike:
            others += _with_one_changed(right, chance)
    rounding = rounding_for(key.precision) if isinstance(right, Valued) else None
    first, *texts = (with_rounded_fractions(_typed(own), rounding) for own in (right, *others))
    return _wrong_after(key, first, texts, size)


def _typed(shape: Shape) -> str:
    """A graph has its edges sorted, since their order would tell the right one from the others."""
    return "; ".join(sorted(shape.value)) or "none" if isinstance(shape, Graph) else shape.typed()


def _wrong_after(key: Key, right: str, others: Iterable[str], size: int) -> list[str]:
    """Nothing if none of the others is wrong."""
    texts = [right]
    for text in others:
        if text not in texts and not key.check(whole(text)).passes:
            texts.append(text)
        if len(texts) == size:
            break
    return texts if texts[1:] else []


def with_choices(variant: Variant, size: int, chance: random.Random, options: Options) -> Variant:
    """Each question gets them whose answer is one number, a set, or what a mistake can change.

    One that has its own keeps those.
    """

    def offered(asked: Asked) -> Asked:
        precision = read_terms(whole(asked.terms) if asked.terms else None).precision
        key = Key(variant.model, asked.place, options, precision, SLIPS)
        value = key.expected.value
        is_number = isinstance(value, sympy.Expr) and is_real(value) and not key.expected.ties
        if is_number and (isinstance(value, sympy.Rational) or rounding_for(precision)):
            texts = _numbers(key, size, chance)
        elif isinstance(value, frozenset):
            subjects = getattr(key.question, "names", ())
            names = [v.name for v in variant.model.variables if v.name not in subjects]
            texts = _sets(key, [name for name in names if "[t" not in name], size, chance)
        else:
            texts = [] if isinstance(value, bool) else _shapes(key, size, chance)
        chance.shuffle(texts)
        return replace(asked, choices=dict(zip(string.ascii_lowercase, texts, strict=False)))

    questions = (asked if asked.choices else offered(asked) for asked in variant.questions)
    return replace(variant, questions=tuple(questions))


def evened(variants: list[Variant], size: int) -> tuple[list[Variant], list[str]]:
    """Without the choices that a question has in only some variants, and notes on too few."""
    counts = {
        same[0].label: [len(asked.choices or ()) for asked in same]
        for same in zip(*(variant.questions for variant in variants), strict=True)
    }
    uneven = [label for label, own in counts.items() if any(own) and not all(own)]
    notes = [
        f"{label} has no choices, since some variants offer no wrong ones." for label in uneven
    ]
    if not any(map(any, counts.values())):
        notes.append("no question gets choices: they are for numbers, sets, tables and graphs.")
    notes += (
        f"{label} has only {min(own)} choices in some variants."
        for label, own in counts.items()
        if 0 < min(own) < size
    )

    def even(asked: Asked) -> Asked:
        return replace(asked, choices=None) if asked.label in uneven else asked

    return [replace(own, questions=tuple(map(even, own.questions))) for own in variants], notes
