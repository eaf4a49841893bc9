"""Why an effect is not identifiable: its hedge, and two models."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbn.asking.identities import listed_table
from symbn.model.network import Network
from symbn.model.table import Table
from symbn.proof.kernel.formulas import Term
from symbn.topics.causal.witnesses import Witnesses
from symbn.topics.causal.working.conditions import Members, cut
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.reference import Reference


@dataclass(frozen=True)
class HedgeFound(rec.Fact):
    """For the effect `joint`, which has no conditions."""

    joint: Term
    inner: Members
    outer: Members

    @property
    def summary(self) -> rec.Text:
        outer, inner = rec.Names(self.outer, is_set=True), rec.Names(self.inner, is_set=True)
        return outer, " and ", inner, " form a hedge"

    def shown(self) -> Iterator[rec.Record]:
        inner = rec.Names(self.inner, is_set=True)
        actions = rec.Names(tuple(name for name in self.outer if name in self.joint.actions))
        yield rec.remark(
            *self.summary,
            ". Hidden causes hold each set together, and all of the larger leads to ",
            inner,
            ". Only the larger holds ",
            actions,
            ", and ",
            inner,
            " bears on ",
            rec.Names(tuple(sorted(self.joint.outcome))),
            ". So what setting ",
            actions,
            " does cannot be told from what the hidden causes do.",
        )

    def is_true(self, reference: Reference) -> bool:
        causes = reference.model.causes
        assert causes is not None
        dag, observed = causes.full, set(causes.observed)
        unseen = cut(dag, out_of=observed)

        def is_district(names: Members) -> bool:
            reached = {names[0]}
            for _ in names:
                reached |= unseen.with_descendants(unseen.with_ancestors(reached)) & set(names)
            return reached == set(names)

        within = cut(dag, out_of=observed.difference(self.outer))
        actions, inner, outer = self.joint.actions, set(self.inner), set(self.outer)
        return (
            inner < outer <= within.with_ancestors(inner)
            and inner <= cut(dag, actions).with_ancestors(self.joint.outcome) - actions
            and not actions.isdisjoint(outer)
            and is_district(self.inner)
            and is_district(self.outer)
        )


def _is_idle(table: Table) -> bool:
    return not table.parents and len(set(table.values.flat)) == 1


def tables_of(witnesses: Witnesses) -> Iterator[tuple[Network, list[rec.Block]]]:
    """What the two have in common, and then what each has of its own."""
    first, second = witnesses.models
    shared = [own for name, own in first.tables.items() if own == second.tables[name]]
    blocks: list[rec.Block] = []
    if even := [own.variable for own in shared if _is_idle(own)]:
        has = "has no parents, and its" if len(even) == 1 else "have no parents, and their"
        blocks.append(
            rec.remark("In both, ", rec.names_of(even), f" {has} states are equally likely.")
        )
    if others := [own for own in shared if not _is_idle(own)]:
        blocks += rec.remark("Both have:"), *map(listed_table, others)
    yield first, blocks
    for word, model, value in zip(
        ("first", "second"), witnesses.models, witnesses.values, strict=True
    ):
        own = (listed_table(table) for table in model.tables.values() if table not in shared)
        effect = rec.Chain(witnesses.effect, (rec.Step(ex.Constant(value)),), is_result=True)
        yield model, [rec.remark(f"The {word} has:"), *own, effect]


@dataclass(frozen=True)
class TwoModels(rec.Fact):
    witnesses: Witnesses

    @property
    def summary(self) -> rec.Text:
        first, second = map(ex.Constant, self.witnesses.values)
        said = "models of the graph agree on all that is observed, but give "
        return said, first, " and ", second

    def shown(self) -> Iterator[rec.Record]:
        yield rec.remark("Two ", *self.summary, ". In both, every observed world is possible.")
        yield from (rec.About(model, tuple(own)) for model, own in tables_of(self.witnesses))

    def is_true(self, reference: Reference) -> bool:
        return self.witnesses.are_right(reference.model)
