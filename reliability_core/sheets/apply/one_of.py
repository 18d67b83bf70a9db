"""Columns of which a coder ticks just one, as the labels of one item."""

from collections.abc import Mapping

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.labels import yes_or_no
from reliability_core.sheets.apply.runs import Run
from reliability_core.sheets.formats.table import Column


def ticked_texts(run: Run) -> Array:
    return np.array([yes_or_no([text]) == [True] for text in run.cells.texts.to_pylist()], bool)


def only_ticks(run: Run) -> Run:
    return run.take(ticked_texts(run)[run.cells.codes])


def as_labels(by_item: Mapping[str, list[Run]]) -> list[Run]:
    """Each tick becomes a rating, whose label is its item's name."""
    ticks = [(item, only_ticks(run)) for item, runs in by_item.items() for run in runs]
    runs = [
        Run(run.table, run.header, run.unit, run.coder, Column.constant(item, len(run.unit)), run.rows)
        for item, run in ticks
    ]
    if not has_one_tick_each(runs):
        raise InputError(
            "A coder ticks several of the columns that were said to be one item. Read them as yes/no items."
        )
    return runs


def has_one_tick_each(ticks: list[Run]) -> bool:
    pairs = np.concatenate([run.unit.astype(np.int64) << 20 | run.coder for run in ticks])
    return bool(np.diff(np.sort(pairs)).all())
