"""What a plan will need in memory, so that one that cannot fit is refused before it starts."""

import math
from typing import Literal, TypeAlias

from symbn.algebra.rings import Cells
from symbn.errors import Message, Option, TooLarge, count_text
from symbn.inference.plan import Plan
from symbn.inference.search import Shapes, extents

Holding: TypeAlias = Literal["inputs", "products", "results"]
"""What a run holds: just what it still needs, also each step's whole product, or all results."""

_BYTES_PER_CELL = 40
_BITS_PER_BYTE = 7.5
_UNITS = (2**30, "GB"), (2**20, "MB"), (2**10, "kB"), (1, "bytes")


def peak_bytes(plan: Plan, shapes: Shapes, holding: Holding) -> int:
    steps = plan.numbered() if holding == "products" else plan.fused()
    held: dict[int, int] = {}
    live = peak = 0
    longest = _BYTES_PER_CELL + int(sum(shapes.bits) / _BITS_PER_BYTE)
    for number, left, _, result in extents(steps, shapes):
        step, cell = steps[number], _BYTES_PER_CELL + int(result.bits / _BITS_PER_BYTE)
        held[number] = result.entries * cell
        live += held[number]
        passing = step.cells if holding == "products" else left.entries * (len(step.inputs) > 2)
        peak = max(peak, live + cell * passing)
        if holding != "results":
            live -= sum(held.pop(i, 0) for i in step.inputs)
        else:
            # On the way back, its complement has the digits of all the other factors.
            peak = max(peak, live + 2 * result.entries * longest)
    return peak


def bytes_of(integers: Cells) -> int:
    """The memory that they take, with that of the array itself and of finding it again."""
    digits = int(sum([int(cell.bit_length()) for cell in integers.flat]) / _BITS_PER_BYTE)
    return 500 + integers.size * _BYTES_PER_CELL + digits


def size_text(size: int) -> str:
    if size >= 2**60:
        return f"10^{math.log10(size) - math.log10(2**30):.0f} GB"
    unit, name = next((unit, name) for unit, name in _UNITS if size >= unit or unit == 1)
    return f"{size / unit:,.1f}".removesuffix(".0") + f" {name}"


def check_memory(plan: Plan, needed: int, allowed: int) -> None:
    if needed > allowed:
        raise TooLarge(
            Message(
                f"this elimination needs about {size_text(needed)}: its largest product has "
                f"{count_text(plan.largest)} entries. The limit is {size_text(allowed)}; "
                "raise it with ",
                Option("max_memory"),
                ", or ask about fewer variables.",
            )
        )
