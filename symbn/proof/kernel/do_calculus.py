"""Pearl's three rules, and derivations made of them.

Rule 1: P(y | do(x), z, w) = P(y | do(x), w)
Rule 2: P(y | do(x), do(z), w) = P(y | do(x), z, w)
Rule 3: P(y | do(x), do(z), w) = P(y | do(x), w)

Each holds if Y ⊥ Z | X, W once the arrows into X are cut. Rule 2 also cuts the arrows out of Z.
Rule 3 also cuts the arrows into those of Z that are then no ancestors of W.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.formulas import Formula, Names, Term, are_equal, substituted

Parents: TypeAlias = Mapping[str, Collection[str]]
"""A graph without cycles, in which every hidden cause is a node."""


@dataclass(frozen=True, slots=True)
class Licence:
    """The d-separation that a rule needs, in the graph without these arrows."""

    rule: int
    claim: Claim
    cut_into: Names
    cut_out_of: Names = frozenset()


@dataclass(frozen=True, slots=True)
class Step:
    """To `formula`. With no `changes`, it follows by the laws of probability.

    Otherwise each term gives way to its new form: by a rule if there is a `licence`, and else by
    an earlier lemma.
    """

    formula: Formula
    changes: tuple[tuple[Term, Formula], ...] = ()
    licence: Licence | None = None
    law: str = ""
    """What a reader would call a step without changes."""


@dataclass(frozen=True, slots=True)
class Lemma:
    term: Term
    steps: tuple[Step, ...]

    @property
    def result(self) -> Formula:
        return self.steps[-1].formula if self.steps else self.term


def _ancestors(parents: Parents, nodes: Iterable[str], into: Names, out_of: Names) -> set[str]:
    found = set(nodes)
    pending = list(found - into)
    while pending:
        fresh = set(parents[pending.pop()]) - found - out_of
        found |= fresh
        pending += fresh - into
    return found


def holds(parents: Parents, licence: Licence) -> bool:
    """By Lauritzen's criterion: no path in the ancestors' moral graph avoids what is given."""
    claim, into, out_of = licence.claim, licence.cut_into, licence.cut_out_of
    above = _ancestors(parents, claim.span, into, out_of)
    families = [{node, *set(parents[node]) - out_of} - claim.given for node in above - into]
    reached = set(claim.left)
    while joining := [own for own in families if own & reached and not own <= reached]:
        reached = reached.union(*joining)
    return reached.isdisjoint(claim.right)


def licence_for(parents: Parents, one: Term, other: Term) -> Licence:
    """What the rule needs of which `one = other` has the form, read in either direction."""
    if one.outcome != other.outcome or one == other or not one.outcome:
        raise Rejected("a rule changes what stands after the bar, and nothing else")
    for long, short in (one, other), (other, one):
        x, w = short.actions, long.seen & short.seen
        actions, seen = long.actions - x, long.seen ^ short.seen
        if long.actions == x and long.seen > short.seen:
            return Licence(1, Claim(long.outcome, seen, x | w), x)
        if long.actions > x and long.seen == w and seen == actions:
            return Licence(2, Claim(long.outcome, actions, x | w), x, actions)
        if long.actions > x and not seen:
            cut = actions - _ancestors(parents, w, x, frozenset())
            return Licence(3, Claim(long.outcome, actions, x | w), x | cut)
    raise Rejected("no single rule makes this change")


def check_step(parents: Parents, before: Formula, step: Step) -> None:
    """All but that the lemmas which it cites have been proved."""
    if not step.changes:
        if step.licence or not are_equal(before, step.formula):
            raise Rejected("this does not follow by the laws of probability")
    elif substituted(before, dict(step.changes)) != step.formula:
        raise Rejected("more has changed than the step says")
    for old, new in step.changes if step.licence else ():
        if not isinstance(new, Term) or licence_for(parents, old, new) != step.licence:
            raise Rejected("this is no instance of its rule")
    if step.licence and not holds(parents, step.licence):
        raise Rejected(f"{step.licence.claim} does not hold in the cut graph")


def check_derivation(parents: Parents, lemmas: Sequence[Lemma]) -> None:
    """Each lemma may cite those before it."""
    proved: set[tuple[Term, Formula]] = set()
    for lemma in lemmas:
        before: Formula = lemma.term
        for step in lemma.steps:
            check_step(parents, before, step)
            if step.licence is None and not proved.issuperset(step.changes):
                raise Rejected("a step cites what has not been proved")
            before = step.formula
        proved.add((lemma.term, before))
