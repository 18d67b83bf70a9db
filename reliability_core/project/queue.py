"""The units that a meeting goes through, and how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import quoted
from reliability_core.measures.result import Agreement
from reliability_core.meeting.agenda import split_units
from reliability_core.meeting.decisions import CHANGED, unit_codes
from reliability_core.meeting.units import Cell, units_in_cell
from reliability_core.project.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Queue:
    """``rows`` are (item, unit) pairs. ``decided`` is the review of the decisions, indexed alike."""

    rows: pd.MultiIndex
    decided: pd.DataFrame

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def is_open(self) -> Array:
        """Undecided, or decided before its ratings changed."""
        settled = self.rows.get_indexer(self.decided.index[self.decided.status != CHANGED])
        return ~np.isin(np.arange(len(self)), settled)

    def next_open(self, after: int = -1) -> int | None:
        """The next open position, starting over at the end."""
        places = np.flatnonzero(self.is_open)
        return int(places[np.searchsorted(places, after + 1) % len(places)]) if len(places) else None

    def other_open(self, position: int) -> int | None:
        return None if (found := self.next_open(position)) == position else found

    def position_of(self, row: tuple[str, int] | None) -> int | None:
        return int(self.rows.get_loc(row)) if row is not None and row in self.rows else None


def ranked_units(analysis: Analysis) -> pd.DataFrame:
    return analysis.cached(split_units, analysis.agreement())


def meeting_queue(
    analysis: Analysis, item: str | None = None, coder: str | None = None, cell: Cell | None = None
) -> Queue:
    """The split units, most split first: all, or those of one item, one coder or one confusion cell.

    Decided units are added, even where the coders now agree.
    """
    result, review = analysis.agreement(), _on_present_units(analysis)
    rows = analysis.cached(_split_rows, result, item, coder, cell)
    decided = review.set_index(["item", "unit"])
    outside = review[rows.get_indexer(decided.index) < 0]
    if len(outside):
        rows = rows.append(_kept(outside, result.ratings, item, coder, cell))
    return Queue(rows, decided)


def chosen_queue(analysis: Analysis, ids: Sequence[str], item: str | None = None) -> Queue:
    """These units in this order, split or not, on one item or on each."""
    ratings, units = analysis.ratings, unit_codes(analysis.ratings, list(ids))
    if unknown := [id for id, unit in zip(ids, units, strict=True) if unit < 0]:
        raise InputError(f"There is no unit {quoted(unknown)}. The ids are like {quoted(ratings.units[:2])}.")
    items = list(ratings.items) if item is None else [item]
    rows = pd.MultiIndex.from_product([pd.unique(units), items], names=["unit", "item"]).swaplevel()
    return Queue(rows, _on_present_units(analysis).set_index(["item", "unit"]))


def _on_present_units(analysis: Analysis) -> pd.DataFrame:
    review = analysis.project.review
    return review[(review.unit >= 0) & review["item"].isin(list(analysis.ratings.items))]


def _split_rows(result: Agreement, item: str | None, coder: str | None, cell: Cell | None) -> pd.MultiIndex:
    return _kept(split_units(result), result.ratings, item, coder, cell)


def _kept(
    table: pd.DataFrame, ratings: Ratings, item: str | None, coder: str | None, cell: Cell | None
) -> pd.MultiIndex:
    keep, units = np.zeros(len(table), bool), table.unit.to_numpy()
    for name, rows in table.groupby("item").indices.items():
        if item in (None, name) and (cell is None or cell.item == name):
            own = ratings.items[name]
            keep[rows] = True if cell is None else np.isin(units[rows], units_in_cell(ratings, cell))
            if coder is not None:
                keep[rows] &= np.isin(units[rows], own.unit[own.coder == ratings.coder_codes(coder)[0]])
    return pd.MultiIndex.from_frame(table.loc[keep, ["item", "unit"]])
