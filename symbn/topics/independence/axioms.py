"""The graphoid axioms, tried on a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbn import limits
from symbn.inference.conditioned import ConditionedModel, Options
from symbn.model.base import Model
from symbn.model.statement import Statement
from symbn.proof.distribution.axioms import Instance, Tally, tally_axioms
from symbn.proof.distribution.independences import SmallDistribution
from symbn.proof.kernel.axioms import check_axiom
from symbn.proof.kernel.claims import Rejected
from symbn.proof.triples import claim_of
from symbn.render.documents import render
from symbn.render.style import Style
from symbn.topics.independence.questions.base import time_note
from symbn.topics.independence.working.equations import IndependenceClaim, both_sides
from symbn.topics.independence.working.judge import Judge
from symbn.topics.independence.working.maps import graph_word
from symbn.working import expressions as ex
from symbn.working.records import Block, Fact, Grid, Items, Record, Text, remark, separated
from symbn.working.reference import Reference
from symbn.working.replay import checked

_FAILURES_SHOWN = 6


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


class _Failure(NamedTuple):
    premises: tuple[Statement, ...]
    conclusion: Statement
    sides: tuple[ex.Comparison, ...]
    """Those of an equation that fails, each with its value, if they can be written out."""

    def text(self) -> Text:
        why = (", since ", *separated(self.sides, " and ")) if self.sides else ()
        return *separated(self.premises, " and "), " hold, but not ", self.conclusion, *why

    def is_one_of(self, axiom: str, reference: Reference) -> bool:
        (premises, conclusion, sides), holds = self, Judge.of(reference).holds
        try:
            check_axiom(axiom, list(map(claim_of, premises)), claim_of(conclusion), strict=True)
        except Rejected:
            return False
        are_right = all(reference.is_equation(*side.operands) for side in sides)
        differ = not sides or not reference.is_equation(*(side.operands[1] for side in sides))
        return are_right and differ and all(map(holds, premises)) and not holds(conclusion)


@dataclass(frozen=True)
class _Failures(Fact):
    """Instances of an axiom whose premises hold, and whose conclusion does not."""

    subject = ("the instances that fail",)

    axiom: str
    failures: tuple[_Failure, ...]

    def shown(self) -> Iterator[Record]:
        yield Items(tuple(failure.text() for failure in self.failures))

    def is_true(self, reference: Reference) -> bool:
        return all(failure.is_one_of(self.axiom, reference) for failure in self.failures)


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

    def _failure(self, instance: Instance) -> _Failure:
        claim = IndependenceClaim.of(self._conditioned, (), instance.conclusion)
        failure = claim.verdict().failure
        return _Failure(*instance, both_sides(claim, failure) if failure else ())

    def _failures(self, tally: Tally) -> list[Block]:
        count, shown = len(tally.failures), tally.failures[:_FAILURES_SHOWN]
        some = f" Here are {len(shown)} of the {count:,} failures:" if len(shown) < count else ""
        why = ""
        if tally.axiom == "intersection":
            why = ", as it may where some worlds have probability 0"
        opening = remark(f"{tally.axiom.capitalize()} fails{why}.{some}")
        failures = _Failures(tally.axiom, tuple(map(self._failure, shown)))
        return checked([opening, failures], Reference.of(self._conditioned.model))

    def blocks(self) -> list[Block]:
        def form(tally: Tally) -> Text:
            premises, conclusion = tally.form
            return f"{tally.axiom}: if ", *separated(premises, " and "), ", then ", conclusion

        def row(tally: Tally) -> tuple[Text, ...]:
            counts = tally.instances, tally.premises_held, len(tally.failures)
            return (tally.axiom,), *((f"{count:,}",) for count in counts)

        header = ("Axiom",), ("Instances",), ("Premises held",), ("Failed",)
        blocks: list[Block] = [
            remark("The axioms, for disjoint sets X, Y, W and Z:"),
            Items(tuple(map(form, self.tallies))),
            Grid(header, tuple(map(row, self.tallies))),
            *(remark(*note) for note in self._notes),
        ]
        blocks += (block for t in self.tallies if t.failures for block in self._failures(t))
        if idle := [tally.axiom for tally in self.tallies if not tally.premises_held]:
            blocks.append(remark(f"No premises held for {', '.join(idle)}: nothing was tested."))
        if self.holds and len(idle) < len(self.tallies):
            blocks.append(remark("No instance fails."))
        return blocks

    def __repr__(self) -> str:
        return render(self.blocks(), Style())


def try_axioms(model: Model, names: Sequence[str], options: Options) -> AxiomReport:
    """In the numbers alone or, if there are none, in the graph. No `names` means all."""
    own = model.representative_part(names)
    source = SmallDistribution(own, options, "a check of the axioms", names, limits.AXIOM_VARIABLES)
    notes = [] if names else time_note(model)
    if source.is_bare:
        notes.append((f"The model has no numbers, so the statements are its {graph_word(own)}s.",))
    elif own.symbols:
        notes.append(("A statement holds only if it does for all values of the symbols.",))
    holds = source.holds if source.is_bare else source.holds_in_numbers
    tallies = tally_axioms(source.names, holds, options.progress)
    return AxiomReport(tallies, ConditionedModel(own, options), notes)
