"""A derivation in the do-calculus, as chains of equations that the kernel checks."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.model.base import Model
from symbn.model.causal_graph import CausalGraph
from symbn.model.statement import Statement
from symbn.proof.kernel import do_calculus as kernel
from symbn.proof.kernel.claims import Rejected
from symbn.proof.kernel.formulas import Formula, Sum, terms
from symbn.topics.causal.deriving import CASES
from symbn.topics.causal.effects import Identification
from symbn.topics.causal.working.conditions import cut_words
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference


def statement_of(licence: kernel.Licence, order: tuple[str, ...]) -> Statement:
    claim = licence.claim
    parts = claim.left, claim.right, claim.given
    return Statement(*(tuple(name for name in order if name in own) for own in parts))


def cuts_of(
    licence: kernel.Licence, order: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    into, out_of = (
        tuple(filter(own.__contains__, order)) for own in (licence.cut_into, licence.cut_out_of)
    )
    return into, out_of


@dataclass(frozen=True)
class KernelStep(rec.Rule):
    """One of the three rules, a law of probability, or lemmas put in."""

    is_proof = True

    found: Identification
    before: Formula
    step: kernel.Step

    @property
    def name(self) -> str:
        if self.step.licence:
            return f"rule {self.step.licence.rule}"
        return self.step.law or "from above"

    @property
    def detail(self) -> rec.Text:
        if licence := self.step.licence:
            return ", ", *cut_words(*cuts_of(licence, self.found.causes.observed))
        if self.step.law == CASES and isinstance(formula := self.step.formula, Sum):
            return "on ", rec.Names(self.found.graph.in_order(formula.over))
        return ()

    @property
    def uses(self) -> tuple[Statement, ...]:
        licence = self.step.licence
        return (statement_of(licence, self.found.causes.observed),) if licence else ()

    def allows(self, before: ex.Expression, after: ex.Expression, reference: Reference) -> bool:
        model, sides = reference.model, (self.before, self.step.formula)
        if model.causes is None or (before, after) != tuple(
            self.found.expression(model, own, {}) for own in sides
        ):
            return False
        try:
            kernel.check_step(model.causes.full.parents, self.before, self.step)
        except Rejected:
            return False
        return True


@dataclass(frozen=True)
class Derivation(rec.Fact):
    """Of the `lemmas`, only the last `most` are written out."""

    subject = ("the derivation",)

    found: Identification
    lemmas: tuple[kernel.Lemma, ...]
    model: Model
    most: int

    def _chain(self, lemma: kernel.Lemma) -> rec.Chain:
        befores = lemma.term, *(step.formula for step in lemma.steps)
        left, *rights = (self.found.expression(self.model, own, {}) for own in befores)
        rules = (KernelStep(self.found, *own) for own in zip(befores, lemma.steps, strict=False))
        return rec.Chain(left, tuple(map(rec.Step, rights, rules)))

    def shown(self) -> Iterator[rec.Record]:
        formulas = (f for own in self.lemmas for f in (own.term, *(s.formula for s in own.steps)))
        names = {name for own in formulas for term in terms(own) for name in term.names}
        yield rec.ranges(map(self.model.variable, self.found.graph.in_order(names)))
        if left_out := len(self.lemmas[: -self.most]):
            yield rec.remark(
                f"The first {left_out:,} of {len(self.lemmas):,} equations were checked, and are "
                "written out only with full detail."
            )
        yield from map(self._chain, self.lemmas[-self.most :])

    def is_true(self, reference: Reference) -> bool:
        causes = reference.model.causes
        try:
            kernel.check_derivation(causes.full.parents if causes else {}, self.lemmas)
        except Rejected:
            return False
        return self.lemmas == self.found.lemmas


def derivation_of(found: Identification, model: Model, lines: int) -> rec.Record:
    """About the diagram alone, since it holds for all numbers."""
    causes, variables = found.causes, map(model.variable, found.causes.arrows.parents)
    bare = CausalGraph(
        causes.arrows.edges, causes.confounded, variables, hidden=sorted(causes.hidden)
    )
    return rec.About(bare, (Derivation(found, found.lemmas, bare, max(1, lines // 4)),))
