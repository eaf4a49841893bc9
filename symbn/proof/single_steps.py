"""The ways in which one axiom leads to a claim from claims that are at hand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from symbn.proof.kernel.axioms import check_axiom
from symbn.proof.kernel.claims import Claim, Rejected

Way = tuple[str, tuple[Claim, ...]]
"""An axiom and its premises."""


class Stock:
    """Every axiom keeps one side as it is, so claims are looked up by their sides."""

    def __init__(self, claims: Iterable[Claim] = ()) -> None:
        self._claims: set[Claim] = set()
        self._by_side: defaultdict[frozenset[str], list[tuple[Claim, Claim]]] = defaultdict(list)
        for claim in claims:
            self.add(claim)

    def add(self, claim: Claim) -> None:
        if claim not in self._claims:
            self._claims.add(claim)
            for way in claim.both_ways:
                self._by_side[way.left].append((way, claim))

    def _candidates(self, claim: Claim) -> Iterator[Way]:
        if claim.mirrored in self._claims:
            yield "symmetry", (claim.mirrored,)
        for x, y, z in ((way.left, way.right, way.given) for way in claim.both_ways):
            for first, stored in reversed(self._by_side[x]):
                if first.right > y:
                    yield "decomposition" if first.given == z else "weak union", (stored,)
                elif first.right < y:
                    rule = "contraction" if first.given == z else "intersection"
                    second = Claim(x, y - first.right, z | first.right)
                    yield from ((rule, (stored, s)) for s in second.both_ways if s in self._claims)

    def ways(self, claim: Claim, strict: bool) -> list[Way]:
        """Those that the kernel accepts. Intersection comes last, since it assumes more."""
        found = []
        for rule, premises in self._candidates(claim):
            try:
                check_axiom(rule, premises, claim, strict)
            except Rejected:
                continue
            found.append((rule, premises))
        return sorted(found, key=lambda way: way[0] == "intersection")
