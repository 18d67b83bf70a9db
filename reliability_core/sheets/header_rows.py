"""What the first rows of a table look like: titles, one or two rows of names, or data."""

import re
from collections import Counter

import numpy as np

from reliability_core.arrays import Array
from reliability_core.labels import MISSING, label_keys, name_key, numbers, yes_or_no
from reliability_core.sheets import vocabulary

Row = list[str]


def n_cells(row: Row) -> int:
    return sum(map(bool, row))


def has_repeats(row: Row) -> bool:
    return len({name_key(cell) for cell in row if cell}) < n_cells(row)


def first_table_row(rows: list[Row], numbers_: Array) -> int:
    """The first row that names an id, or else spans most columns. A narrower row before a gap is a title."""
    used = sum(map(any, zip(*rows, strict=True)))
    for at, row in enumerate(rows[:20]):
        is_widest_yet = n_cells(row) >= max([2, *map(n_cells, rows[:at])])
        is_in_title = any(
            numbers_[below] > numbers_[below - 1] + 1 and n_cells(rows[below]) > max(map(n_cells, rows[:below]))
            for below in range(at + 1, min(at + 5, len(rows)))
        )
        if (
            is_widest_yet
            and not (is_in_title and n_cells(row) == 2)
            and any(cell in vocabulary.ID and not re.search(r"[\d:]", cell) for cell in row)
        ):
            return at
    for at, row in enumerate(rows[:-1]):
        is_caption = any(cell.endswith(":") for cell in row[:1]) or row[0].startswith(("# ", "sep="))
        before_gap = numbers_[at + 1] > numbers_[at] + 1 and n_cells(rows[at + 1]) > n_cells(row)
        is_title = is_caption or before_gap or _stands_above_names(rows[at:])
        if n_cells(row) >= min(2, used) and 2 * n_cells(row) >= used and not is_title:
            # Sparse rows of a file with no header are data, not titles.
            while at and resembles(rows[at - 1], rows[at:]):
                at -= 1
            return at
    return 0


def _stands_above_names(rows: list[Row]) -> bool:
    """A title that a comma has split starts at the left, and the first wider row below it holds names."""
    width = n_cells(rows[0])
    at = next((at for at, row in enumerate(rows[:6]) if n_cells(row) > width), None)
    if at is None or not rows[0][0] or len(rows) < at + 3:
        return False
    seen, names = {cell for row in rows[at + 1 :] for cell in row}, [cell for cell in rows[at] if cell]
    return not seen & set(names) and bool(np.isnan(numbers(names)).all()) and not has_repeats(rows[at])


def resembles(row: Row, below: list[Row]) -> bool:
    """Whether every cell is a number, a label seen below, or an id shaped like those in its column."""
    seen = set(label_keys({cell for other in below for cell in other}).to_pylist())
    for index, (cell, key, number) in enumerate(zip(row, label_keys(row).to_pylist(), numbers(row), strict=True)):
        shapes = Counter(re.sub(r"\d+", "0", other[index]) for other in below)
        is_id = index == 0 and 2 * shapes[re.sub(r"\d+", "0", cell)] > len(below)
        if not (cell in MISSING or key in seen or np.isfinite(number) or is_id):
            return False
    return True


def continues_header(upper: Row, lower: Row, below: list[Row]) -> bool:
    """A second header row has no id, and holds names that do not come back as ratings."""
    first = next(index for index in range(len(upper)) if upper[index] or any(row[index] for row in below))
    is_under_groups = has_repeats(lower) and all(lower) and 2 * n_cells(upper) <= len(upper)
    if (lower[first] not in ("", upper[first]) and not is_under_groups) or not all(row[first] for row in below[:5]):
        return False
    names = [cell for cell, above in zip(lower, upper, strict=True) if cell and cell != above]
    seen = {cell for row in below for cell in row}
    return bool(names) and not seen & set(names) and bool(np.isnan(numbers(names)).all()) and not yes_or_no(names)


def joined(upper: Row, lower: Row) -> Row:
    """The lower names; where they repeat, each with the (merged) name above it."""
    if not has_repeats(lower):
        return [below or above for above, below in zip(upper, lower, strict=True)]
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} / {below}" if group and below and below != group else below or above)
    return names
