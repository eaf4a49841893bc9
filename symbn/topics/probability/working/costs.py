"""What an elimination costs, as facts that are checked by going through its scopes again."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from symbn.errors import count_text, counted
from symbn.model.variable import Variable, worlds_of
from symbn.working import expressions as ex
from symbn.working import records as rec
from symbn.working.building import operands
from symbn.working.reference import Reference

_LARGEST_STEPS = 5


def entries(count: int) -> str:
    return counted(count, "entry", "entries")


_HEADER = "Step", "Variable", "Factors", "Entries before", "New factor over", "Entries after"

Scope: TypeAlias = frozenset[Variable]


class Eliminated(NamedTuple):
    variable: Variable
    factors: int
    before: int
    """The entries of the product of those factors."""
    scope: ex.Variables
    after: int

    def fits(self, scopes: Collection[Scope]) -> bool:
        """Whether this is what comes of factors with these scopes."""
        left = frozenset().union(*scopes) - {self.variable}
        sizes = len(scopes), worlds_of(left) * self.variable.size, worlds_of(left)
        return (self.factors, self.before, self.after) == sizes and left == set(self.scope)


def _without(scopes: list[Scope], variable: Variable) -> list[Scope]:
    """The scopes once the variable is eliminated. The new one is last."""
    used = [scope for scope in scopes if variable in scope]
    others = [scope for scope in scopes if variable not in scope]
    return [*others, frozenset().union(*used) - {variable}]


@dataclass(frozen=True)
class Schedule(rec.Fact):
    """The steps on so many `factors` for some `variables`, with those that are `fixed` put in."""

    variables: ex.Variables
    factors: int
    fixed: ex.Variables
    steps: tuple[Eliminated, ...]
    most_rows: int | None = field(default=None, compare=False)
    """Beyond these, only the largest steps are shown."""

    def scopes(self, reference: Reference) -> list[Scope]:
        model, fixed = reference.part(self.variables), frozenset(self.fixed)
        if model.tables:
            scopes = [model.tables[variable.name].family for variable in self.variables]
        else:
            edges = model.undirected.edges if model.undirected and model.is_bare else ()
            scopes = [factor.scope for factor in model.potentials.values()]
            scopes += (tuple(map(model.variable, edge)) for edge in edges)
            scopes += zip(set(self.variables).difference(fixed, *scopes))
        return [frozenset(scope) - fixed for scope in scopes]

    def is_true(self, reference: Reference) -> bool:
        live = dict(enumerate(self.scopes(reference)))
        if len(live) != self.factors:
            return False
        holders = defaultdict[Variable, set[int]](set)
        for number, scope in live.items():
            for variable in scope:
                holders[variable].add(number)
        for number, step in enumerate(self.steps, len(live)):
            if not step.fits([live.pop(n) for n in holders.pop(step.variable, ()) if n in live]):
                return False
            live[number] = frozenset(step.scope)
            for variable in step.scope:
                holders[variable].add(number)
        return True

    def grid(self, numbered: Iterable[tuple[int, Eliminated]] = ()) -> rec.Grid:
        rows = (
            (
                *(
                    (str(number),),
                    (step.variable,),
                    (str(step.factors),),
                    (count_text(step.before),),
                ),
                *((rec.names_of(step.scope, is_set=True),), (count_text(step.after),)),
            )
            for number, step in numbered or enumerate(self.steps, 1)
        )
        return rec.Grid(tuple((title,) for title in _HEADER), tuple(rows))

    def shown(self) -> list[rec.Record]:
        if self.most_rows is None or len(self.steps) <= self.most_rows:
            return [self.grid()]
        by_size = sorted(enumerate(self.steps, 1), key=lambda pair: -pair[1].before)
        largest = self.grid(sorted(by_size[:_LARGEST_STEPS]))
        return [rec.remark(f"The largest of the {len(self.steps):,} steps:"), largest]


@dataclass(frozen=True)
class NewFactor(rec.Fact):
    """The sizes in one step, whose `body` is the sum or maximum of a product."""

    step: Eliminated
    body: ex.Reduction

    def shown(self) -> Iterator[rec.Record]:
        variable, factors, before, _, after = self.step
        verb = "Maximise" if isinstance(self.body, ex.Maximum) else "Sum"
        held = f"{factors} factors, whose product has" if factors > 1 else "one factor, with"
        sizes = f"{held} {entries(before)}; the new factor has {after:,}."
        yield rec.remark(f"{verb} out ", variable, f". It is in {sizes}")

    def is_true(self, reference: Reference) -> bool:
        scopes = [frozenset(ex.free_variables(factor)) for factor in operands(self.body.body)]
        return self.body.variables == (self.step.variable,) and self.step.fits(scopes)


@dataclass(frozen=True)
class LargestFactor(rec.Fact):
    schedule: Schedule
    is_maximising: bool

    def shown(self) -> Iterator[rec.Record]:
        steps, verb = self.schedule.steps, "maximising" if self.is_maximising else "summing"
        product, result = max(steps, key=lambda s: s.before), max(steps, key=lambda s: s.after)
        over = rec.names_of(
            v for v in self.schedule.variables if v in (product.variable, *product.scope)
        )
        yield rec.remark(
            *(f"Before {verb} out, the largest factor has {entries(product.before)}, over ", over),
            f". After it, the largest has {entries(result.after)}",
            *((", over ", rec.names_of(result.scope)) if result.scope else ()),
            ".",
        )

    def is_true(self, reference: Reference) -> bool:
        return self.schedule.is_true(reference)


@dataclass(frozen=True)
class Operations(rec.Fact):
    """Of a whole plan, and of summing the joint, which also has the tables that were `pruned`."""

    schedule: Schedule
    pruned: ex.Variables

    def shown(self) -> Iterator[rec.Record]:
        schedule, steps = self.schedule, self.schedule.steps
        free = set(schedule.variables).difference(schedule.fixed)
        rows = worlds_of(free - {step.variable for step in steps})
        remaining = schedule.factors - sum(step.factors - 1 for step in steps)
        # As by hand: k factors take k - 1 multiplications for each entry of their product.
        products = sum((step.factors - 1) * step.before for step in steps) + (remaining - 1) * rows
        sums = sum(step.before - step.after for step in steps)
        worlds, every = worlds_of(free.union(self.pruned)), schedule.factors + len(self.pruned)
        yield rec.remark(
            f"That takes {counted(products, 'multiplication')} and {counted(sums, 'addition')}. "
            f"Summing the full joint, over its {counted(worlds, 'matching world')}, would take "
            f"{count_text(worlds * (every - 1))} and {count_text(worlds - rows)}."
        )

    def is_true(self, reference: Reference) -> bool:
        return self.schedule.is_true(reference) and set(self.pruned).isdisjoint(
            self.schedule.variables
        )


@dataclass(frozen=True)
class AmongOrders(rec.Fact):
    """So many `orders`, such as the `example`, leave no factor above `largest`. None beats it."""

    schedule: Schedule
    largest: int
    orders: int
    example: ex.Variables

    def shown(self) -> Iterator[rec.Record]:
        every = math.factorial(len(self.example))
        verb = "is" if self.orders == 1 else "are"
        share = f"Of the {every:,} orders, {self.orders:,} {verb} that good."
        if self.orders == every:
            yield rec.remark("No other order does better or worse.")
        elif max(step.after for step in self.schedule.steps) == self.largest:
            yield rec.remark(f"No order does better by that measure. {share}")
        else:
            best = f" does best: after summing out, its largest factor has {entries(self.largest)}"
            yield rec.remark("The order ", rec.names_of(self.example), f"{best}. {share}")

    def is_true(self, reference: Reference) -> bool:
        first = self.schedule.scopes(reference)

        def count(choices: Sequence[Collection[Variable]], most: int) -> int:
            """The orders that take one of the `choices` at each step, and stay within `most`."""
            ways = {frozenset[Variable](): (1, first)}
            for options in choices:
                earlier, ways = ways, {}
                for gone, (number, scopes) in earlier.items():
                    for variable in set(options) - gone:
                        after = _without(scopes, variable)
                        if worlds_of(after[-1]) <= most:
                            before = ways.get(gone | {variable}, (0,))[0]
                            ways[gone | {variable}] = before + number, after
            return sum(number for number, _ in ways.values())

        free = [self.example] * len(self.example)
        found = (
            count(free, self.largest),
            count(free, self.largest - 1),
            count(list(zip(self.example)), self.largest),
        )
        return self.schedule.is_true(reference) and found == (self.orders, 0, 1)
