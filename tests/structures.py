"""The truth about implications on A, B, C and D, by brute force in the thirteen tables."""

from fractions import Fraction
from functools import cache
from itertools import permutations, product

from symbn.model.statement import Statement
from symbn.proof.countermodels.catalogue import four_variable_tables
from tests.worlds import independent_in

_SETS = (
    [tuple(name for name, own in zip("ABCD", roles, strict=True) if own == role) for role in "xyz"]
    for roles in product("xyz-", repeat=4)
)
ALL_STATEMENTS = [Statement(*sets) for sets in _SETS if sets[0] and sets[1]]


def key(statement, names="ABCD"):
    renamed = dict(zip("ABCD", names, strict=True))
    sets = statement.left, statement.right, statement.given
    return tuple(frozenset(map(renamed.get, own)) for own in sets)


@cache
def table_structures():
    """The statements of each table, under each renaming."""
    found = set()
    for table in four_variable_tables():
        worlds = [(dict(zip("ABCD", w, strict=True)), Fraction(n)) for w, n in table.items()]
        true = [statement for statement in ALL_STATEMENTS if independent_in(worlds, statement)]
        found |= {frozenset(key(s, names) for s in true) for names in permutations("ABCD")}
    return found


def implies(premises, goal):
    keys = set(map(key, premises))
    return all(key(goal) in structure for structure in table_structures() if keys <= structure)
