"""Shorter formulas, by the laws of probability.

Each factor stays a probability, or a sum of such. So a product with one factor of 0 is 0, even
where another has no value.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations

from symbn.proof.kernel.formulas import (
    Formula,
    Names,
    Product,
    Quotient,
    Sum,
    Term,
    factors_of,
    free,
    product,
)


def _without(factors: Iterable[Formula], name: str) -> list[Formula] | None:
    """The product summed over one variable, if that leaves no sum."""
    factors = list(factors)
    holders = [own for own in factors if name in free(own)]
    if len(holders) != 1 or not isinstance(term := holders[0], Term) or name not in term.outcome:
        return None
    place = factors.index(term)
    rest = [replace(term, outcome=term.outcome - {name})] if len(term.outcome) > 1 else []
    return [*factors[:place], *rest, *factors[place + 1 :]]


def _sum(over: Names, body: Formula) -> Formula:
    if isinstance(body, Sum) and over.isdisjoint(body.over):
        over, body = over | body.over, body.body
    factors = list(factors_of(body))
    for name in sorted(over):
        if (shorter := _without(factors, name)) is not None:
            return _sum(over - {name}, _product(shorter))
    outside = [own for own in factors if over.isdisjoint(free(own))]
    inside = [own for own in factors if own not in outside]
    # A sum reaches as far right as it can, so it needs no brackets there.
    inside.sort(key=lambda own: isinstance(own, Sum))
    return product([*outside, Sum(over, product(inside))]) if over else product(factors)


def _quotient(top: Formula, bottom: Formula) -> Formula:
    above, below = list(factors_of(top)), list(factors_of(bottom))
    for factor in factors_of(bottom):
        if factor in above:
            above.remove(factor)
            below.remove(factor)
    for a in (own for own in above if isinstance(own, Term)):
        for b in (own for own in below if isinstance(own, Term)):
            if (a.actions, a.seen) == (b.actions, b.seen) and b.outcome < a.outcome:
                above[above.index(a)] = Term(a.outcome - b.outcome, a.actions, a.seen | b.outcome)
                below.remove(b)
                return _quotient(product(above), product(below))
    return Quotient(product(above), product(below)) if below else product(above)


def _product(factors: list[Formula]) -> Formula:
    """With the chain rule applied, and without a denominator that is among the factors."""
    terms = (own for own in factors if isinstance(own, Term))
    for one, other in permutations(terms, 2):
        if (one.actions, one.seen) == (other.actions, other.outcome | other.seen):
            factors[factors.index(one)] = replace(other, outcome=one.outcome | other.outcome)
            factors.remove(other)
            return _product(factors)
    for own in (own for own in factors if isinstance(own, Quotient)):
        if Counter(factors_of(own.bottom)) <= Counter(factors):
            factors[factors.index(own)] = own.top
            for factor in factors_of(own.bottom):
                factors.remove(factor)
            return _product(list(factors_of(product(factors))))
    return product(factors)


def simplified(formula: Formula) -> Formula:
    match formula:
        case Sum(over, body):
            return _sum(over, simplified(body))
        case Quotient(top, bottom):
            return _quotient(simplified(top), simplified(bottom))
        case Product(factors):
            return _product(list(factors_of(product(map(simplified, factors)))))
    return formula
