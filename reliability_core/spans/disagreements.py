"""What becomes of each passage when two coders are set side by side."""

from enum import IntEnum

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.spans.line import Line
from reliability_core.spans.overlaps import Overlaps, Stretches

NONE = -1


class Kind(IntEnum):
    SAME = 0
    ANOTHER_BOUNDARY = 1
    ANOTHER_CODE = 2
    MISSED = 3

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


def cases_of(line: Line) -> pd.DataFrame:
    """For each pair of coders, a row for each two passages that belong together, and for each that stands alone."""
    marked = list(line.by_coder(line.rows, code_width=0))
    parts = []
    for first, second in line.pairs:
        one, other = (marked[coder] for coder in (first, second))
        one, other = (own.take(np.flatnonzero(line.shared_by(first, second)[own.document])) for own in (one, other))
        parts.append(_described(line, one, other, *_linked(one, other)).assign(coder_a=first, coder_b=second))
    return pd.concat(parts, ignore_index=True)


def _linked(one: Stretches, other: Stretches) -> tuple[Array, Array]:
    """Passages of one code belong together first. Where one coder split a passage, each piece goes with the whole."""
    overlaps = Overlaps.of(one, other)
    is_alike = one.code[overlaps.first] == other.code[overlaps.second]
    alike, unlike = overlaps.where(is_alike), overlaps.where(~is_alike)
    first, second = alike.best_matched()[:2]
    for side in (0, 1):
        loose = alike.where(~np.isin(alike[side], (first, second)[side]))
        order = np.argsort(-loose.share, kind="stable")
        best = order[np.unique(loose[side][order], return_index=True)[1]]
        first, second = np.append(first, loose.first[best]), np.append(second, loose.second[best])
    recoded = unlike.where(~np.isin(unlike.first, first) & ~np.isin(unlike.second, second)).best_matched()
    first, second = np.append(first, recoded.first), np.append(second, recoded.second)
    only_first, only_second = (
        np.setdiff1d(np.arange(len(own.start)), at) for own, at in ((one, first), (other, second))
    )
    return (
        np.concatenate([first, only_first, np.full(len(only_second), NONE)]),
        np.concatenate([second, np.full(len(only_first), NONE), only_second]),
    )


def _described(line: Line, one: Stretches, other: Stretches, first: Array, second: Array) -> pd.DataFrame:
    a, b = (
        Stretches(*(np.concatenate([part, [NONE]])[at] for part in own)) for own, at in ((one, first), (other, second))
    )
    document = np.maximum(a.document, b.document)
    conditions = [(first == NONE) | (second == NONE), a.code != b.code, (a.start != b.start) | (a.end != b.end)]
    kind = np.select(conditions, [Kind.MISSED, Kind.ANOTHER_CODE, Kind.ANOTHER_BOUNDARY], Kind.SAME).astype(np.int8)
    columns = {"document": line.documents[document], "kind": kind}
    for side, own in (("a", a), ("b", b)):
        offset = np.where(own.code == NONE, 0, line.offsets[document])
        columns |= {f"code_{side}": own.code, f"start_{side}": own.start - offset, f"end_{side}": own.end - offset}
    return pd.DataFrame(columns)
