"""What a plan will need in memory, so that one that cannot fit is refused before it starts."""

import math
from collections.abc import Mapping, Sequence

from symbn.errors import TooLarge
from symbn.inference.plan import Axis, Plan, Scope

_BYTES_PER_CELL = 40
_BITS_PER_BYTE = 7.5


def peak_bytes(
    plan: Plan, scopes: Sequence[Scope], sizes: Mapping[Axis, int], bits: Sequence[int], whole: bool
) -> int:
    """`bits` is the length of each factor's entries; `whole`, whether products are held in full."""
    scopes, bits = list(scopes), list(bits)
    counts = [math.prod(sizes[axis] for axis in scope) for scope in scopes]
    held = [0] * len(scopes)
    live = peak = 0
    for step in plan.steps:
        bits.append(sum(bits[i] for i in step.inputs))
        cell = _BYTES_PER_CELL + int(bits[-1] / _BITS_PER_BYTE)
        smaller = sorted(step.inputs, key=counts.__getitem__)[:-1]
        partial = math.prod(sizes[axis] for axis in {a for i in smaller for a in scopes[i]})
        scopes.append(step.scope)
        counts.append(step.cells // sizes[step.variable])
        held.append(counts[-1] * cell)
        live += held[-1]
        peak = max(peak, live + cell * (step.cells if whole else partial * (len(smaller) > 1)))
        live -= sum(held[i] for i in step.inputs)
    return peak


def size_text(size: int) -> str:
    if size >= 2**60:
        return f"10^{math.log10(size) - math.log10(2**30):.0f} GB"
    unit, name = next((unit, name) for unit, name in _UNITS if size >= unit or unit == 1)
    return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**20 else f"about 10^{math.log10(count):.0f}"


_UNITS = (2**30, "GB"), (2**20, "MB"), (2**10, "kB"), (1, "bytes")


def check_memory(plan: Plan, needed: int, allowed: int) -> None:
    if needed > allowed:
        raise TooLarge(
            f"this elimination needs about {size_text(needed)}: its largest product has "
            f"{count_text(plan.largest)} entries. The limit is {size_text(allowed)}; "
            "raise it with --max-memory (max_memory in Python), or ask about fewer variables."
        )
