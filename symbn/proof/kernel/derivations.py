"""Whole proofs. A `Theorem` carries everything that its proof assumed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from symbn.proof.kernel.axioms import AXIOMS, check_axiom
from symbn.proof.kernel.cited import RULES, check_cited
from symbn.proof.kernel.claims import Claim, Rejected
from symbn.proof.kernel.shannon import Certificate, check_certificate

PREMISE, SHANNON = "premise", "Shannon"
Method = Literal["graphoid", "shannon", "cited"]


@dataclass(frozen=True, slots=True)
class Line:
    claim: Claim
    rule: str
    """`PREMISE`, `SHANNON`, or the name of an axiom or of a cited rule."""
    uses: tuple[int, ...] = ()
    """Earlier lines, counted from 0."""
    certificate: Certificate | None = None


@dataclass(frozen=True, slots=True)
class Theorem:
    conclusion: Claim
    premises: tuple[Claim, ...]
    needs_positivity: bool
    """Whether it is shown only for strictly positive distributions."""
    method: Method
    """The strongest that was used."""


def check_line(
    line: Line, earlier: Sequence[Line], premises: Collection[Claim], strict: bool
) -> None:
    if not all(0 <= number < len(earlier) for number in line.uses):
        raise Rejected("a line can only use lines above it")
    used = [earlier[number].claim for number in line.uses]
    if line.rule == PREMISE:
        if line.claim not in premises and (strict or line.claim.mirrored not in premises):
            raise Rejected("it is not one of the premises")
    elif line.rule in AXIOMS:
        check_axiom(line.rule, used, line.claim, strict)
    elif line.rule in RULES:
        check_cited(line.rule, used, line.claim)
    elif line.rule == SHANNON and line.certificate is not None:
        check_certificate(line.certificate, used, line.claim)
    else:
        raise Rejected(f"'{line.rule}' is no rule, or lacks its certificate")


def support(lines: Sequence[Line], last: int) -> list[int]:
    """The lines that line `last` rests on, itself included."""
    needed = {last}
    for number in range(last, -1, -1):
        if number in needed:
            needed.update(lines[number].uses)
    return sorted(needed)


def check_proof(
    lines: Sequence[Line], premises: Collection[Claim], goal: Claim, strict: bool = True
) -> Theorem:
    """Every line must be right, and one must be the goal. Unless `strict`, symmetry is implicit."""
    earlier: list[Line] = []
    for line in lines:
        check_line(line, earlier, premises, strict)
        earlier.append(line)
    wanted = (goal,) if strict else goal.both_ways
    last = next((number for number, line in enumerate(lines) if line.claim in wanted), None)
    if last is None:
        raise Rejected(f"no line states the goal, {goal}")
    needed = [lines[number] for number in support(lines, last)]
    rules = {line.rule for line in needed}
    return Theorem(
        goal,
        tuple(line.claim for line in needed if line.rule == PREMISE),
        "intersection" in rules,
        "cited" if rules & RULES.keys() else "shannon" if SHANNON in rules else "graphoid",
    )
