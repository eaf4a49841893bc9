"""Formulas in probabilities with `do`, and when two are equal by the laws of probability alone.

A name stands for a value of its variable. A sum binds its names anew, as x' would in a book.
Every equation here is about distributions in which all that is conditioned on is possible.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symbn.proof.kernel.claims import Rejected

Names: TypeAlias = frozenset[str]


@dataclass(frozen=True, slots=True)
class Term:
    """P(outcome | do(actions), seen)."""

    outcome: Names
    actions: Names = frozenset()
    seen: Names = frozenset()

    def __post_init__(self) -> None:
        if len(self.names) < len(self.outcome) + len(self.actions) + len(self.seen):
            raise Rejected("a variable stands twice in one probability")

    @property
    def names(self) -> Names:
        return self.outcome | self.actions | self.seen


@dataclass(frozen=True, slots=True)
class Sum:
    over: Names
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple["Formula", ...]


@dataclass(frozen=True, slots=True)
class Quotient:
    top: "Formula"
    bottom: "Formula"


Formula: TypeAlias = Term | Sum | Product | Quotient


def factors_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.factors if isinstance(formula, Product) else (formula,)


def product(factors: Iterable[Formula]) -> Formula:
    flat = tuple(part for factor in factors for part in factors_of(factor))
    return flat[0] if len(flat) == 1 else Product(flat)


def parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Sum(_, body):
            return (body,)
        case Quotient(top, bottom):
            return top, bottom
    return formula.factors if isinstance(formula, Product) else ()


def terms(formula: Formula) -> Iterator[Term]:
    if isinstance(formula, Term):
        yield formula
    for part in parts(formula):
        yield from terms(part)


def free(formula: Formula) -> Names:
    if isinstance(formula, Term):
        return formula.names
    names = frozenset[str]().union(*map(free, parts(formula)))
    return names - formula.over if isinstance(formula, Sum) else names


def substituted(formula: Formula, new: Mapping[Term, Formula]) -> Formula:
    match formula:
        case Term():
            return new.get(formula, formula)
        case Sum(over, body):
            return Sum(over, substituted(body, new))
        case Quotient(top, bottom):
            return Quotient(substituted(top, new), substituted(bottom, new))
    return product(substituted(factor, new) for factor in formula.factors)


@dataclass(frozen=True, slots=True)
class _Total:
    """A sum in normal form: each of its powers has one of its names, and they hang together."""

    over: Names
    powers: frozenset[tuple["_Atom", int]]
    names: Names


_Atom: TypeAlias = Term | _Total
"""A term here has nothing seen."""
_Powers: TypeAlias = Counter[_Atom]


def _joint(outcome: Names, actions: Names) -> _Powers:
    return Counter([Term(outcome, actions)] if outcome else [])


def _times(powers: _Powers, other: _Powers, exponent: int = 1) -> None:
    for atom, own in other.items():
        powers[atom] += exponent * own
        if not powers[atom]:
            del powers[atom]


def _opened(over: set[str], powers: _Powers) -> bool:
    """Takes the names of an inner sum into `over`, if they mean nothing else here."""
    for atom, exponent in powers.items():
        if isinstance(atom, _Total) and exponent == 1 and atom.over.isdisjoint(over):
            others = (own for own in powers if own is not atom)
            if all(atom.over.isdisjoint(own.names | getattr(own, "over", set())) for own in others):
                over |= atom.over
                del powers[atom]
                _times(powers, Counter(dict(atom.powers)))
                return True
    return False


def _summed_out(over: set[str], powers: _Powers) -> bool:
    """Σ_z P(y, z) = P(y), where z stands nowhere else."""
    for name in sorted(over):
        match [(atom, exponent) for atom, exponent in powers.items() if name in atom.names]:
            case [(Term(outcome, actions) as atom, 1)] if name in outcome:
                over.remove(name)
                del powers[atom]
                _times(powers, _joint(outcome - {name}, actions))
                return True
    return False


def _normal_sum(over: set[str], powers: _Powers) -> _Powers:
    while _summed_out(over, powers) or _opened(over, powers):
        pass
    while over:
        group, inside = {min(over)}, dict[_Atom, int]()
        while joining := [atom for atom in powers if not group.isdisjoint(atom.names)]:
            inside |= {atom: powers.pop(atom) for atom in joining}
            group = group.union(*(atom.names & over for atom in joining))
        over -= group
        names = frozenset[str]().union(*(atom.names for atom in inside)) - group
        _times(powers, Counter([_Total(frozenset(group), frozenset(inside.items()), names)]))
    return powers


def _normal(formula: Formula) -> _Powers:
    """As a product of powers of joint probabilities, and of sums that do not come out."""
    powers: _Powers = Counter()
    match formula:
        case Term(outcome, actions, seen):
            _times(powers, _joint(outcome | seen, actions))
            _times(powers, _joint(seen, actions), -1)
        case Sum(over, body):
            return _normal_sum(set(over), _normal(body))
        case Quotient(top, bottom):
            _times(powers, _normal(top))
            _times(powers, _normal(bottom), -1)
        case Product(factors):
            for factor in factors:
                _times(powers, _normal(factor))
    return powers


def are_equal(left: Formula, right: Formula) -> bool:
    """By conditioning, the chain rule, marginalising, cancelling and moving sums about.

    True is certain. False says only that these laws were not seen to be enough.
    """
    return _normal(left) == _normal(right)
