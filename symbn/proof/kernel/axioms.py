"""The five graphoid axioms, as the textbook has them.

    symmetry        X ⊥ Y | Z                        gives  Y ⊥ X | Z
    decomposition   X ⊥ Y, W | Z                     gives  X ⊥ Y | Z
    weak union      X ⊥ Y, W | Z                     gives  X ⊥ W | Z, Y
    contraction     X ⊥ Y | Z  and  X ⊥ W | Z, Y     give   X ⊥ Y, W | Z
    intersection    X ⊥ Y | Z, W  and  X ⊥ W | Z, Y  give   X ⊥ Y, W | Z   (if strictly positive)

Each axiom yields its conditions, one by one: what was found, what is needed, and the complaint.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations, product
from types import MappingProxyType

from symbn.proof.kernel.claims import Claim, Rejected, spelled

_Conditions = Iterator[tuple[frozenset[str], frozenset[str], str]]
_NONE: frozenset[str] = frozenset()
_KEEPS_LEFT = "keeps one side as it is, so {found} should be {needed}"
_KEEPS_GIVEN = "keeps the condition, which should be {needed}, not {found}"
_SHARED_LEFT = "needs one side to be the same in all three statements, but {found} is not {needed}"
_JOINS = "joins the other two sides, which gives {needed}, not {found}"


def _symmetry(new: Claim, old: Claim) -> _Conditions:
    yield new.given, old.given, _KEEPS_GIVEN
    yield new.left, old.right, "swaps the sides, so the left one should be {needed}, not {found}"
    yield new.right, old.left, "swaps the sides, so the right one should be {needed}, not {found}"


def _decomposition(new: Claim, old: Claim) -> _Conditions:
    yield new.left, old.left, _KEEPS_LEFT
    yield new.right - old.right, _NONE, "only drops variables, and cannot bring in {found}"
    yield new.given, old.given, _KEEPS_GIVEN


def _weak_union(new: Claim, old: Claim) -> _Conditions:
    yield new.left, old.left, _KEEPS_LEFT
    yield new.right - old.right, _NONE, "only moves variables, and cannot bring in {found}"
    complaint = "moves what leaves a side into the condition, which gives {needed}, not {found}"
    yield new.given, old.given | (old.right - new.right), complaint


def _contraction(new: Claim, first: Claim, second: Claim) -> _Conditions:
    yield first.left, new.left, _SHARED_LEFT
    yield second.left, new.left, _SHARED_LEFT
    yield new.right, first.right | second.right, _JOINS
    yield new.given, first.given, "keeps the smaller condition, which is {needed}, not {found}"
    complaint = "needs the second premise to be conditioned on {needed}, not on {found}"
    yield second.given, first.given | first.right, complaint


def _intersection(new: Claim, first: Claim, second: Claim) -> _Conditions:
    yield first.left, new.left, _SHARED_LEFT
    yield second.left, new.left, _SHARED_LEFT
    yield new.right, first.right | second.right, _JOINS
    complaint = "needs a premise that is conditioned on {needed}, not on {found}"
    yield first.given, new.given | second.right, complaint
    yield second.given, new.given | first.right, complaint


AXIOMS: Mapping[str, tuple[int, Callable[..., _Conditions]]] = MappingProxyType(
    {
        "symmetry": (1, _symmetry),
        "decomposition": (1, _decomposition),
        "weak union": (1, _weak_union),
        "contraction": (2, _contraction),
        "intersection": (2, _intersection),
    }
)
"""By name: the number of premises, and the conditions."""


def check_axiom(name: str, premises: Sequence[Claim], conclusion: Claim, strict: bool) -> None:
    """Unless `strict`, each statement may be read with its sides swapped."""
    count, conditions = AXIOMS[name]
    if len(premises) != count:
        raise Rejected(f"{name} takes {('one line', 'two lines')[count - 1]}, not {len(premises)}")
    as_written = strict or name == "symmetry"
    failures = []
    for ordered in permutations(premises):
        readings = [(c,) if as_written else c.both_ways for c in (conclusion, *ordered)]
        for reading in product(*readings):
            unmet = [(n, *c) for n, c in enumerate(conditions(*reading)) if c[0] != c[1]]
            if not unmet:
                return
            failures.append(unmet[0])
    # The reading that got furthest is the likeliest to be the one that was meant.
    _, found, needed, complaint = max(failures, key=lambda failure: failure[0])
    raise Rejected(f"{name} {complaint.format(found=spelled(found), needed=spelled(needed))}")
