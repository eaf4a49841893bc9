"""The graphoid axioms, tried on a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from symbn import limits
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.proof.distribution.axioms import Instance, Tally, tally_axioms
from symbn.proof.distribution.independences import SmallDistribution
from symbn.render.documents import render
from symbn.render.style import Style
from symbn.topics.independence.questions.base import time_note
from symbn.topics.independence.working.equations import IndependenceClaim, both_sides
from symbn.working.records import Block, Grid, Items, Text, remark, separated

_FAILURES_SHOWN = 6


def _implication(instance: Instance) -> Text:
    return "if ", *separated(instance.premises, " and "), ", then ", instance.conclusion


def _tally_data(tally: Tally) -> dict[str, Any]:
    return {
        "axiom": tally.axiom,
        "instances": tally.instances,
        "premises_held": tally.premises_held,
        "failures": [
            {"premises": list(map(str, premises)), "conclusion": str(conclusion)}
            for premises, conclusion in tally.failures
        ],
    }


@dataclass(frozen=True, repr=False)
class AxiomReport:
    """For each axiom: its instances, those whose premises held, and those that failed."""

    tallies: Sequence[Tally]
    _conditioned: ConditionedModel = field(compare=False)
    _notes: Sequence[Text] = field(compare=False)

    @property
    def holds(self) -> bool:
        return not any(tally.failures for tally in self.tallies)

    def __bool__(self) -> bool:
        return self.holds

    def as_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, "axioms": list(map(_tally_data, self.tallies))}

    def _failure(self, instance: Instance) -> Text:
        claim = IndependenceClaim.of(self._conditioned, (), instance.conclusion)
        failure, held = claim.verdict().failure, separated(instance.premises, " and ")
        why = (", since ", *both_sides(claim, failure)) if failure else ()
        return *held, " hold, but not ", instance.conclusion, *why

    def _failures(self, tally: Tally) -> Iterator[Block]:
        count, shown = len(tally.failures), tally.failures[:_FAILURES_SHOWN]
        some = f" Here are {len(shown)} of the {count:,} failures:" * (len(shown) < count)
        why = ", as it may where some worlds have probability 0" * (tally.axiom == "intersection")
        yield remark(f"{tally.axiom.capitalize()} fails{why}.{some}")
        yield Items(tuple(map(self._failure, shown)))

    def blocks(self) -> list[Block]:
        def row(tally: Tally) -> tuple[Text, ...]:
            counts = tally.instances, tally.premises_held, len(tally.failures)
            return (tally.axiom,), *((f"{count:,}",) for count in counts)

        header = ("Axiom",), ("Instances",), ("Premises held",), ("Failed",)
        blocks: list[Block] = [
            remark("The axioms, for disjoint sets X, Y, W and Z:"),
            Items(tuple((f"{t.axiom}: ", *_implication(t.form)) for t in self.tallies)),
            Grid(header, tuple(map(row, self.tallies))),
            *(remark(*note) for note in self._notes),
        ]
        blocks += (block for t in self.tallies if t.failures for block in self._failures(t))
        if idle := [tally.axiom for tally in self.tallies if not tally.premises_held]:
            blocks.append(remark(f"No premises held for {', '.join(idle)}: nothing was tested."))
        return blocks + [remark("No instance fails.")] * (
            self.holds and len(idle) < len(self.tallies)
        )

    def __repr__(self) -> str:
        return render(self.blocks(), Style())


def try_axioms(model: Model, names: Sequence[str], options: Options) -> AxiomReport:
    """In the numbers alone or, if there are none, in d-separation. No `names` means all."""
    own = model.representative_part(names)
    source = SmallDistribution(own, options, "a check of the axioms", names, limits.AXIOM_VARIABLES)
    notes = [] if names else time_note(model)
    if source.is_bare:
        notes.append(("The model has no numbers, so the statements are its d-separations.",))
    elif own.symbols:
        notes.append(("A statement holds only if it does for all values of the symbols.",))
    holds = source.holds if source.is_bare else source.holds_in_numbers
    tallies = tally_axioms(source.names, holds, options.progress)
    return AxiomReport(tallies, ConditionedModel(own, options), notes)
