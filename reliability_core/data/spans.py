"""Marked passages, the one sibling of ``Ratings``. Memory follows their number, not the length of the texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.labels import near_misses
from reliability_core.data.ratings import LogEntry, positions
from reliability_core.data.trees import CodeTree
from reliability_core.data.wording import counted


@dataclass(frozen=True, eq=False)
class Spans:
    """``rows`` has codes for the ``document``, ``coder`` and ``code`` of each passage, and its ``start`` and ``end``.

    Offsets count code points from 0, and ``end`` is exclusive. Documents are in the order of their names.
    """

    rows: pd.DataFrame
    documents: pd.Index
    coders: tuple[str, ...]
    codes: tuple[str, ...]
    worked: Array  # (documents, coders): whether the coder read it, even if they marked nothing
    lengths: Array  # -1 where unknown
    texts: Mapping[int, str] = field(default_factory=dict)
    tree: CodeTree = field(default_factory=CodeTree)
    models: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)  # codings of anything but text, by what they are
    log: tuple[LogEntry, ...] = ()
    headers: tuple[str, ...] = ()  # of the first sheet, where they came from sheets ...
    roles: Mapping[str, str] = field(default_factory=dict)  # ... and the header that was taken for each role

    def __repr__(self) -> str:
        return f"Spans({self.size_in_words})"

    @property
    def size_in_words(self) -> str:
        sizes = counted(len(self.coders), "coder"), counted(len(self.codes), "code")
        return f"{counted(len(self.rows), 'passage')}: {', '.join(sizes)}, {counted(len(self.documents), 'document')}"

    @property
    def humans(self) -> tuple[str, ...]:
        return tuple(coder for coder in self.coders if coder not in (*self.models, *self.references))

    @property
    def team(self) -> tuple[str, ...]:
        return self.humans if len(self.humans) > 1 else self.coders

    @cached_property
    def is_shared(self) -> Array:
        """For each document, whether two coders worked on it."""
        return self.worked.sum(1) > 1

    @cached_property
    def likely_slips(self) -> list[tuple[str, str]]:
        """Rare codes, each with the common one that it resembles."""
        return near_misses(self.codes, np.bincount(self.rows.code, minlength=len(self.codes)).tolist())

    def select(self, coders: Iterable[object] | None = None, codes: Iterable[object] | None = None) -> Spans:
        """A parent stands for all the codes below it."""
        spans = self
        if coders is not None:
            kept = positions("coder", coders, self.coders)
            names = tuple(self.coders[code] for code in kept)
            spans = replace(spans, rows=_only(spans.rows, "coder", kept), coders=names, worked=self.worked[:, kept])
        if codes is not None:
            known = self.tree.in_order(self.codes)
            wanted = {known[place] for place in positions("code", codes, known)}
            kept = [at for at, code in enumerate(self.codes) if wanted & {code, *self.tree.ancestors(code)}]
            spans = replace(spans, rows=_only(spans.rows, "code", kept), codes=tuple(self.codes[at] for at in kept))
        return spans

    def rename_coders(self, names: Mapping[str, str]) -> Spans:
        """Without the log, which would hold the old names."""
        return replace(self, coders=tuple(names.get(coder, coder) for coder in self.coders), log=()) if names else self

    def quote(self, document: int, start: int, end: int) -> str:
        return self.texts.get(document, "")[start:end]

    def to_frame(self) -> pd.DataFrame:
        """A row per passage: ``document``, ``coder``, ``code``, ``start`` and ``end``."""
        names = {"document": self.documents, "coder": pd.Index(self.coders), "code": pd.Index(self.codes)}
        return self.rows.assign(**{column: own[self.rows[column]] for column, own in names.items()})


def _only(rows: pd.DataFrame, column: str, kept: list[int]) -> pd.DataFrame:
    recode = np.full(max([rows[column].to_numpy().max(initial=0), *kept]) + 1, -1, np.int32)
    recode[kept] = np.arange(len(kept))
    codes = recode[rows[column]]
    return rows.assign(**{column: codes})[codes >= 0].reset_index(drop=True)
