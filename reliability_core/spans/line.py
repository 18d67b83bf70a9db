"""Each coder's passages, laid out for comparison."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.spans import Spans
from reliability_core.data.wording import quoted
from reliability_core.spans.overlaps import Stretches

MOST_PAIRS = 2_000


class Line:
    """Only the documents that two coders worked on. They are numbered afresh, and ``documents`` has their old codes.

    After the codes as given come the parents, each with the passages of its whole family.
    """

    def __init__(self, spans: Spans) -> None:
        _require_two_coders(spans)
        self.spans = spans
        self.documents = np.flatnonzero(spans.is_shared)
        self.worked = spans.worked[self.documents]
        rows = spans.rows[spans.is_shared[spans.rows.document]]
        self.rows = rows.assign(document=np.searchsorted(self.documents, rows.document))
        self.families = spans.tree.families(spans.codes)
        self.n_codes = len(spans.codes) + len(self.families)
        self.lengths = spans.lengths[self.documents]
        self.are_lengths_known = bool((self.lengths >= 0).all())
        self.lengths = np.maximum(self.lengths, 0)
        np.maximum.at(self.lengths, self.rows.document.to_numpy(), self.rows.end.to_numpy())
        self.offsets = np.cumsum(self.lengths) - self.lengths
        self.total = int(self.lengths.sum())

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        worked = self.worked.astype(np.float32)
        pairs = np.argwhere(np.triu(worked.T @ worked, 1))
        if len(pairs) > MOST_PAIRS:
            raise InputError(
                f"{len(pairs):,} pairs of coders are past the limit of {MOST_PAIRS:,}. Choose fewer coders."
            )
        return [(first, second) for first, second in pairs.tolist()]

    def shared_by(self, first: int, second: int) -> Array:
        return self.worked[:, first] & self.worked[:, second]

    @cached_property
    def marked(self) -> list[Stretches]:
        """By coder, with each code on a part of the line of its own."""
        codes = pd.Index(self.spans.codes)
        above = [
            self.rows[self.rows.code.isin(codes.get_indexer(family))].assign(code=len(codes) + number).drop_duplicates()
            for number, family in enumerate(self.families.values())
        ]
        return list(self.by_coder(pd.concat([self.rows, *above]), self.total))

    @cached_property
    def joined(self) -> list[Stretches]:
        return [own.joined() for own in self.marked]

    def by_coder(self, rows: pd.DataFrame, code_width: int) -> Iterator[Stretches]:
        document, coder, code, start, end = (
            rows[name].to_numpy() for name in ("document", "coder", "code", "start", "end")
        )
        shift = self.offsets[document] + code.astype(np.int64) * code_width
        every = Stretches(start + shift, end + shift, document, code).take(
            order := np.lexsort((end, start + shift, coder))
        )
        edges = np.searchsorted(coder[order], np.arange(len(self.spans.coders) + 1))
        return (every.take(np.arange(first, past)) for first, past in zip(edges, edges[1:], strict=False))


def _require_two_coders(spans: Spans) -> None:
    if len(spans.coders) < 2:
        raise InputError(
            f"Only one coder has marked passages ({quoted(spans.coders) or 'none chosen'}), and agreement needs two. "
            "Add another coder's file, or choose more coders."
        )
    if not spans.is_shared.any():
        first, second = (spans.documents[spans.worked[:, coder]][:1] for coder in (0, 1))
        raise InputError(
            f"The coders share no document: “{spans.coders[0]}” has {quoted(first)}, and “{spans.coders[1]}” has "
            f"{quoted(second)}. Give each document the same name for everyone."
        )
