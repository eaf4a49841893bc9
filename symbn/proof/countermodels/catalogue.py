"""Known tables, and the ways to lay a problem's variables onto their columns.

With their columns permuted, the thirteen tables refute every false implication on four variables.
That such a list exists is due to F. Matúš, M. Studený and P. Šimeček; see Studený (2021),
arXiv:2012.04092. A variable may also be constant, repeat a column or stand for several, which
makes the tables useful on any number of variables.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from symbn.proof.countermodels import Worlds
from symbn.proof.kernel.tables import Distribution
from symbn.proof.premises import Problem
from symbn.proof.triples import Deadline, Triple, places, union

_MOST_TRIES = 4_000

# A table a line, the smallest first: its worlds, each with its weight where that is not 1.
_TABLES = """
0000 0011
0000 1011
0000 1111
0111 1000 1011 1101
0000 0011 1101 1110
0000 0011 0101 0110
0000 0113 1012 1101
0102 0201 0212 1002 1010 1112
0101*2 0111*2 1000*2 1011 1101*2 1111
0001*3 0011 0100*2 0101 0111 1011*2
0000 0013 0101 0112 1002 1011 1103 1110
0000 0011 0101 0110 1001 1010 1100 1111
0000 0122 0211 1012 1101 1220 2021 2110 2202
"""


def four_variable_tables() -> Iterator[Worlds]:
    for line in _TABLES.strip().splitlines():
        yield {tuple(map(int, word[:4])): int(word[5:] or 1) for word in line.split()}


def noisy_parities() -> Iterator[Worlds]:
    """Fair bits whose sum tends to be even. They depend on each other only all together."""
    for size in range(2, 6):
        yield {world: 1 if sum(world) % 2 else 3 for world in product((0, 1), repeat=size)}


class Layouts:
    """A layout gives each variable a set of the table's columns, as a mask. The empty set makes
    it constant. If `positive`, no column is shared, so that a positive table stays positive.
    """

    def __init__(self, table: Worlds, positive: bool, several: bool = False) -> None:
        self._table, self._positive = table, positive
        width = len(next(iter(table)))
        self._options = [m for m in range(1 << width) if several or m.bit_count() < 2]
        named = Distribution(tuple(map(str, range(width))), table)
        self._margin = cache(lambda mask: named.margin(frozenset(map(str, places(mask)))))
        self._independent = cache(self._test)

    def _test(self, x: int, y: int, z: int) -> bool:
        margins = map(self._margin, (x | y | z, z, x | z, y | z))
        return all(a * b == c * d for a, b, c, d in zip(*margins, strict=True))

    def _holds(self, triple: Triple, layout: Sequence[int]) -> bool:
        """As far as its variables have been laid out."""
        x = y = z = 0
        for place, columns in enumerate(layout):
            bit = 1 << place
            if triple.left & bit:
                x |= columns
            elif triple.right & bit:
                y |= columns
            elif triple.given & bit:
                z |= columns
        return not (x and y) or self._independent(x, y, z)

    def search(
        self, size: int, premises: Sequence[Triple], goal: Triple | None = None
    ) -> Iterator[tuple[int, ...]]:
        """Layouts in which the premises hold and any goal fails, from a bounded search."""
        due = cache(lambda n: [p for p in premises if p.span >> n & 1 and p.given < 2 << n])
        pending: list[tuple[int, ...]] = [()]
        for _ in range(_MOST_TRIES):
            if not pending:
                return
            layout = pending.pop()
            if goal and len(layout) == goal.span.bit_length() and self._holds(goal, layout):
                continue
            if layout and not all(self._holds(p, layout) for p in due(len(layout) - 1)):
                continue
            if len(layout) == size:
                yield layout
            else:
                taken = union(layout) if self._positive else 0
                pending += ((*layout, o) for o in reversed(self._options) if not o & taken)

    def worlds(self, layout: Sequence[int]) -> Worlds:
        found: Counter[tuple[int, ...]] = Counter()
        for world, weight in self._table.items():
            found[tuple(sum(world[p] * 4**p for p in places(mask)) for mask in layout)] += weight
        return found


@cache
def known_tables(positive: bool, several: bool = False) -> tuple[Layouts, ...]:
    """The tables are constants, so what is found out about them is kept."""
    tables = noisy_parities() if positive else four_variable_tables()
    return tuple(Layouts(table, positive, several) for table in tables)


def refutation(
    problem: Problem, positive: bool, deadline: Deadline, several: bool = False
) -> Worlds | None:
    for layouts in known_tables(positive, several):
        if deadline.passed:
            break
        for layout in layouts.search(problem.size, problem.premises, problem.goal):
            return layouts.worlds(layout)
    return None
