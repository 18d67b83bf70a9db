"""Array helpers that the reader and the engine share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Matrix = Any  # a NumPy array or a SciPy sparse array: both support ``@`` and row slices

SMALL_CELLS, DENSE_CELLS = 250_000, 4_000_000
BLOCK = 1 << 15  # codes: NumPy widens them before it counts or indexes, and a block of that stays in the cache


def blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, length, BLOCK))


def count_codes(codes: Array, size: int) -> Array:
    if len(codes) <= BLOCK or size > BLOCK // 8:
        return np.bincount(codes, minlength=size)
    return np.sum([np.bincount(codes[block], minlength=size) for block in blocks(len(codes))], 0)


def tabulate(rows: Array, columns: Array, weights: Array | None, shape: tuple[int, int]) -> Matrix:
    """Sum ``weights`` into a table, which is sparse when it is large and mostly empty."""
    size = shape[0] * shape[1]
    if size <= max(SMALL_CELLS, min(DENSE_CELLS, 32 * len(rows)), 4 * len(rows)):
        cells = rows.astype(np.int64) * shape[1] + columns
        return np.bincount(cells, weights, minlength=size).astype(float, copy=False).reshape(shape)
    from scipy import sparse  # slow to import, and small studies never need it

    return sparse.csr_array((np.ones(len(rows)) if weights is None else weights, (rows, columns)), shape=shape)


def side_by_side(*parts: Matrix) -> Matrix:
    columns = [part[:, None] if part.ndim == 1 else part for part in parts]
    if all(isinstance(part, np.ndarray) for part in columns):
        return np.hstack(columns, dtype=float)
    from scipy import sparse

    return sparse.hstack([sparse.csr_array(part, dtype=float) for part in columns], format="csr")


def dense(matrix: Matrix) -> Array:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def ratio(numerator: Any, denominator: Any) -> Array:
    """Divide, with NaN where the denominator is zero up to rounding."""
    return numerator / np.where(np.abs(denominator) > 1e-12, denominator, np.nan)


def is_used(codes: Array, size: int) -> Array:
    used = np.zeros(size, bool)
    used[codes] = True
    return used


def count_distinct(codes: list[Array]) -> int:
    together = np.concatenate([np.zeros(0, int), *codes])
    return int(np.count_nonzero(is_used(together, together.max(initial=0) + 1)))


def one_index_of_each(codes: Array, size: int) -> Array:
    """For each code, a position at which it occurs."""
    index = np.zeros(size, np.int64)
    index[codes] = np.arange(len(codes))
    return index


def pairs_within(groups: Array) -> Iterator[tuple[Array, Array]]:
    """Index pairs ``i < j`` that share a value of the sorted ``groups``, a batch per ``j - i``."""
    first = np.arange(len(groups))
    for offset in range(1, len(groups)):
        first = first[first + offset < len(groups)]
        first = first[groups[first] == groups[first + offset]]
        if not len(first):
            return
        yield first, first + offset


def all_pairs_within(groups: Array) -> tuple[Array, Array]:
    none = np.zeros(0, np.int64)
    firsts, seconds = zip((none, none), *pairs_within(groups), strict=True)
    return np.concatenate(firsts), np.concatenate(seconds)


def scramble(values: Array, salt: int = 0) -> Array:
    """Well-mixed 64-bit keys (the SplitMix64 finaliser), so that sums of keys identify sets."""
    keys = values.astype(np.uint64) + np.uint64((0x9E3779B97F4A7C15 * (salt + 1)) % 2**64)
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def midranks(counts: Array) -> Array:
    """The mean rank (less one half) of each ordered label, from its counts along the last axis."""
    return np.cumsum(counts, axis=-1) - counts / 2
