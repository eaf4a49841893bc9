"""Products of stacks of integer matrices, by whichever arithmetic is quickest for their entries.

Python's integers win while they are short. FLINT's win when they are long, and its matrices when
each entry takes part in enough products to repay copying it. Entries of either type mix freely.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz, fmpz_mat
from numpy.typing import NDArray

Stack: TypeAlias = NDArray[Any]

# With fewer products than this, choosing costs more than a good choice saves.
FEW_PRODUCTS = 2_000
# No single call does more, so that Ctrl-C is heard and FLINT's copies stay small.
MOST_PRODUCTS_AT_ONCE = 2**19
# Nanoseconds, as measured: FLINT's overhead on one product, and on one entry of a matrix.
FLINT_CALL = 250
FLINT_ENTRY = 350

_SAMPLE = 61
_as_fmpz = np.frompyfunc(fmpz, 1, 1)


def _in_flint(stack: Stack) -> bool:
    return isinstance(stack.flat[0], fmpz)


def _survey(stack: Stack) -> tuple[int, float]:
    """The bits of the longest entry, and the share of entries that are not 0, in a sample."""
    sample = stack.flat[np.arange(_SAMPLE) * 1_000_003 % stack.size].tolist()
    lengths = [int(entry.bit_length()) for entry in sample]
    return max(lengths), 1 - lengths.count(0) / _SAMPLE


def product_time(left_bits: int, right_bits: int) -> float:
    """About how many nanoseconds FLINT takes to multiply two integers and add the result."""
    return 15 + left_bits * right_bits / 3000 + (left_bits + right_bits) / 30


def _by_flint_matrices(rows: Stack, columns: Stack, out: Stack) -> None:
    for left, right, result in zip(rows, columns, out, strict=True):
        entries = (fmpz_mat(left.tolist()) * fmpz_mat(right.tolist())).entries()
        result[...] = np.fromiter(entries, dtype=object).reshape(result.shape)


def integer_matmul(rows: Stack, columns: Stack) -> Stack:
    """`rows @ columns`, for shapes (batch, height, inner) and (batch, inner, width)."""
    (_, height, inner), width = rows.shape, columns.shape[2]
    if rows.size * width < FEW_PRODUCTS or rows.dtype != object:
        return np.matmul(rows, columns)
    (a, left_share), (b, right_share) = _survey(rows), _survey(columns)
    share = left_share * right_share
    in_python = 50 + share * (a * b / 550 + (a + b) / 8)
    in_flint = FLINT_CALL + share * product_time(a, b)
    copies = 1 / height + 1 / inner + 1 / width + 20 / (height * inner * width)
    in_matrices = FLINT_ENTRY * copies + share * product_time(a, b)
    if _in_flint(rows) or _in_flint(columns) or min(in_flint, in_matrices) < in_python:
        if in_matrices < in_flint:
            return _in_blocks(rows, columns, _by_flint_matrices)
        rows, columns = (s if _in_flint(s) else _as_fmpz(s) for s in (rows, columns))
    return _in_blocks(rows, columns, np.matmul)


def _in_blocks(
    rows: Stack, columns: Stack, multiply: Callable[[Stack, Stack, Stack], Any]
) -> Stack:
    (batch, height, inner), width = rows.shape, columns.shape[2]
    out = np.empty((batch, height, width), dtype=object)
    block = [batch, height, width]
    while math.prod(block) > max(1, MOST_PRODUCTS_AT_ONCE // inner):
        longest = 0 if block[0] > 1 else block.index(max(block))
        block[longest] = (block[longest] + 1) // 2
    cuts = (
        [slice(start, start + step) for start in range(0, size, step)]
        for size, step in zip(out.shape, block, strict=True)
    )
    for some, down, across in product(*cuts):
        multiply(rows[some, down], columns[some, :, across], out[some, down, across])
    return out
