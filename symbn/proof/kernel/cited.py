"""Nineteen rules of all discrete distributions, which Shannon's inequalities do not prove.

The kernel takes them on trust from M. Studený, "Conditional independence structures over four
discrete random variables revisited" (2021), arXiv:2012.04092.

A, B, C and D may be disjoint sets, since a set of discrete variables is a discrete variable. One
further set may join every condition, since a rule then applies under each of its values.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from types import MappingProxyType

from symbn.proof.kernel.claims import Claim, Rejected

Pattern = tuple[str, str, str]
"""The letters on the left, on the right and in the condition."""

# Four premises, then the conclusion. The first premise is on A and B, the fourth on C and D.
_RULES = """
I1   A:B:   A:B:C  C:D:A  C:D:B   C:D:
I2   A:B:   A:C:D  C:D:A  C:D:B   C:AD:
I3   A:B:   A:B:D  A:C:D  C:D:B   A:C:
I4   A:B:   A:C:D  A:D:C  C:D:B   A:CD:
I5   A:B:   A:C:D  B:D:C  C:D:B   A:C:
I6   A:B:   A:C:D  B:C:D  C:D:B   A:C:
I7   A:B:   A:B:C  A:C:D  C:D:B   A:BC:
I8   A:B:C  A:C:D  B:D:C  C:D:B   A:C:B
I9   A:B:C  A:B:D  A:C:D  C:D:B   A:C:B
I10  A:B:C  A:C:D  A:D:C  C:D:B   A:C:B
I11  A:B:C  A:C:D  C:D:A  C:D:B   A:C:B
I12  A:B:C  A:C:D  B:C:D  C:D:B   A:C:B
I13  A:B:   A:B:C  A:B:D  C:D:AB  A:B:CD
I14  A:B:C  A:B:D  A:C:D  C:D:AB  A:BC:D
I15  A:B:   A:B:C  A:C:D  C:D:AB  A:C:BD
I16  A:B:C  A:C:D  B:D:C  C:D:AB  A:C:BD
I17  A:B:C  A:C:D  A:D:C  C:D:AB  A:C:BD
I18  A:B:C  A:C:D  C:D:A  C:D:AB  A:C:BD
I19  A:B:C  A:C:D  B:C:D  C:D:AB  C:AB:D
"""


def _pattern(text: str) -> Pattern:
    left, right, given = text.split(":")
    return left, right, given


RULES: Mapping[str, tuple[Pattern, ...]] = MappingProxyType(
    {row[0]: tuple(map(_pattern, row[1:])) for row in map(str.split, _RULES.strip().splitlines())}
)


def _filled(pattern: Pattern, roles: Mapping[str, frozenset[str]], common: frozenset[str]) -> Claim:
    left, right, given = (frozenset().union(*(roles[r] for r in letters)) for letters in pattern)
    return Claim(left, right, given | common)


def check_cited(name: str, premises: Sequence[Claim], conclusion: Claim) -> None:
    if len(premises) != 4:
        raise Rejected(f"rule {name} takes four lines, not {len(premises)}")
    known = {way for premise in premises for way in premise.both_ways}
    common = frozenset.intersection(*(premise.given for premise in premises))
    for first, fourth in product(known, repeat=2):
        sets = first.left, first.right, fourth.left, fourth.right
        if len(common.union(*sets)) == len(common) + sum(map(len, sets)):
            roles = dict(zip("ABCD", sets, strict=True))
            *needed, result = (_filled(pattern, roles, common) for pattern in RULES[name])
            if known.issuperset(needed) and result in conclusion.both_ways:
                return
    letters = {letter: frozenset(letter) for letter in "ABCD"}
    *needed, result = (_filled(pattern, letters, frozenset()) for pattern in RULES[name])
    form = f"from {'; '.join(map(str, needed))} to {result}"
    raise Rejected(f"rule {name} leads {form}, and no renaming makes these lines fit it")
