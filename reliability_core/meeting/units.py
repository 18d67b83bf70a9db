"""The units behind a figure: those in a confusion cell, with their text and labels."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.labels import find_label
from reliability_core.data.ratings import Ratings


class Cell(NamedTuple):
    """Two labels of an item, given by two ``coders`` in that order, or by any two."""

    item: str
    labels: tuple[str, str]
    coders: tuple[str, str] | None = None

    def is_in(self, ratings: Ratings) -> bool:
        labels = ratings.items[self.item].scale.labels if self.item in ratings.items else ()
        return set(self.labels) <= set(labels) and set(self.coders or ()) <= set(ratings.coders)


def units_in_cell(ratings: Ratings, cell: Cell) -> Array:
    """The units behind one cell of a confusion matrix.

    Parameters
    ----------
    ratings : Ratings
        The ratings that the matrix was made from.
    cell : Cell
        An item, two of its labels and, optionally, the two coders who gave them.

    Returns
    -------
    ndarray of int
        Positions in ``ratings.units``, in ascending order.

    Examples
    --------
    >>> import reliability_core as rc
    >>> ratings = rc.load_sample("themes").agreement().ratings
    >>> cell = rc.Cell("cost", labels=("yes", "no"), coders=("coder_a", "coder_b"))
    >>> ratings.units[rc.units_in_cell(ratings, cell)].tolist()
    ['A368', 'A414', 'A444']
    """
    item = ratings.item(cell.item)
    found = np.ones(len(ratings.units), bool)
    # On the diagonal, one rating must not stand for both coders.
    needed = 2 if cell.coders is None and cell.labels[0] == cell.labels[1] else 1
    for label, coder in zip(cell.labels, cell.coders or (None, None), strict=True):
        gave = item.label == find_label(item.scale.labels, label)
        if coder is not None:
            gave &= item.coder == ratings.coder_codes(coder)[0]
        found &= np.bincount(item.unit[gave], minlength=len(found)) >= needed
    return np.flatnonzero(found)


def unit_table(ratings: Ratings, item: str, units: Array) -> pd.DataFrame:
    """The id, the text and everybody's labels for some units of one item."""
    own = ratings.item(item)
    own = own.where(is_used(units, len(ratings.units))[own.unit])
    alphabetical_rank = np.argsort(np.argsort(ratings.coders))
    order = np.lexsort((alphabetical_rank[own.coder], own.unit))
    coders = pd.Index(ratings.coders)[own.coder[order]]
    labels = pd.Index(own.scale.labels, dtype="str")[own.label[order]]
    phrases = (coders + ": " + labels).tolist()
    spans = np.searchsorted(own.unit[order], [units, units + 1]).T  # (units, 2): each unit's run of phrases
    table = pd.DataFrame({"id": ratings.units[units], "item": own.name, "text": ratings.texts(units)})
    table["ratings"] = pd.array(["; ".join(phrases[start:end]) for start, end in spans], dtype="str")
    return table if ratings.text_column else table.drop(columns="text")


def describe_units(ratings: Ratings, table: pd.DataFrame) -> pd.DataFrame:
    """``unit_table`` for rows that have an ``item`` and a ``unit``, in their order."""
    if not len(table):
        return unit_table(ratings, next(iter(ratings.items)), np.zeros(0, int))
    parts = [unit_table(ratings, name, own.unit.to_numpy()).set_axis(own.index) for name, own in table.groupby("item")]
    return pd.concat(parts).loc[table.index].reset_index(drop=True)
