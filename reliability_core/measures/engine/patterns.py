"""Distinct rating patterns."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, blocks, is_used, one_index_of_each, scramble
from reliability_core.data.ratings import Item
from reliability_core.measures.engine.prior import PseudoUnits

MOST_SPELLED_OUT = 1 << 16
FEW_PATTERNS = 1024  # a hash table grows as needed, and one the size of all units would miss the cache


@dataclass(frozen=True, eq=False)
class Patterns:
    """One unit's ratings for each distinct pattern, sorted by pattern; the pseudo-units come last."""

    pattern: Array
    coder: Array  # 0 .. n_coders - 1
    label: Array
    counts: Array  # units with each observed pattern
    prior: Array  # weight of each pseudo-unit
    units: Array  # the rated units ...
    pattern_of_unit: Array  # ... and the pattern of each
    coders: Array  # the item's code for each coder here

    @property
    def n_coders(self) -> int:
        return max(2, len(self.coders))

    def __len__(self) -> int:
        return len(self.counts) + len(self.prior)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.pattern, minlength=len(self)).astype(float)

    def total(self, per_rating: Array) -> Array:
        return np.bincount(self.pattern, per_rating, minlength=len(self))

    @cached_property
    def label_cells(self) -> tuple[Array, Array, Array]:
        """(pattern, label, number of coders) for each label that occurs in a pattern."""
        width = int(self.label.max(initial=0)) + 1
        cells, counts = np.unique(self.pattern * width + self.label, return_counts=True)
        return cells // width, cells % width, counts.astype(float)

    @property
    def observed_cells(self) -> list[Array]:
        """``label_cells`` without the pseudo-units."""
        return [part[: np.searchsorted(self.label_cells[0], len(self.counts))] for part in self.label_cells]


def find_patterns(item: Item, prior: PseudoUnits, by_coder: bool = False) -> Patterns:
    """Group an item's units by their ratings. With ``by_coder``, it also matters who gave which label.

    Patterns and coders are put in an order made of the ratings alone, so no result depends on the order of the rows,
    or on the order or the names of the coders.
    """
    label_keys = scramble(np.arange(len(item.scale)))
    coder_keys = scramble(np.arange(item.coders.max(initial=0) + 1), salt=1) | np.uint64(1)
    units = np.flatnonzero(item.ratings_per_unit)
    pattern_of_unit = _grouped(item, units, label_keys, coder_keys if by_coder else None)
    counts = np.bincount(pattern_of_unit)

    examples = units[one_index_of_each(pattern_of_unit, len(counts))]
    example_of = np.full(len(item.ratings_per_unit), -1, np.int32)
    example_of[examples] = np.arange(len(examples))
    kept = np.flatnonzero((example_of >= 0)[item.unit])
    pattern, coder, label = example_of[item.unit[kept]], item.coder[kept], item.label[kept]

    coders, rank = item.coders, np.zeros(len(coder_keys), np.int64)
    if by_coder:
        situation = scramble(_sums(pattern, label_keys[label], len(counts)))[pattern] + label_keys[label]
        signatures = _sums(coder, scramble(situation) * counts[pattern].astype(np.uint64), len(coder_keys))
        coders = coders[np.lexsort((item.codes_as_read(coders), signatures[coders]))]
    rank[coders] = np.arange(len(coders))
    keys = label_keys[label] * coder_keys[rank[coder]] if by_coder else label_keys[label]
    in_order = np.argsort(_sums(pattern, keys, len(counts)))
    place = one_index_of_each(in_order, len(counts))
    order = np.argsort(place[pattern] * len(coders) + rank[coder])

    sizes = item.ratings_per_unit[examples]
    usual_size = np.average(sizes, weights=counts * (sizes > 1)) if (sizes > 1).any() else 2
    position = np.arange(max(2, len(coders) if by_coder else round(usual_size)))
    pseudo_labels = np.where(position < (len(position) + 1) // 2, prior.first[:, None], prior.second[:, None])
    n_pseudo = len(prior.weight)
    return Patterns(
        pattern=np.concatenate([place[pattern[order]], len(counts) + np.repeat(np.arange(n_pseudo), len(position))]),
        coder=np.concatenate([rank[coder[order]], np.tile(position, n_pseudo)]),
        label=np.concatenate([label[order], pseudo_labels.ravel()]),
        counts=counts[in_order].astype(float),
        prior=prior.weight,
        units=units,
        pattern_of_unit=place[pattern_of_unit],
        coders=coders,
    )


def _grouped(item: Item, units: Array, label_keys: Array, coder_keys: Array | None) -> Array:
    """A number for each unit, which those with the same ratings share."""
    if item.as_table is not None and max(len(label_keys), 2) ** len(item.as_table) <= MOST_SPELLED_OUT:
        return _grouped_table(item.as_table, label_keys, coder_keys is not None)
    sums = np.zeros(len(item.ratings_per_unit), np.uint64)
    for block in blocks(len(item.label)):
        keys = label_keys.take(item.label[block])
        if coder_keys is not None:
            keys *= coder_keys.take(item.coder[block])
        np.add.at(sums, item.unit[block].astype(np.intp), keys)
    return pd.factorize(sums if len(units) == len(sums) else sums[units], size_hint=FEW_PATTERNS)[0]


def _grouped_table(table: Array, label_keys: Array, by_coder: bool) -> Array:
    """With few coders and labels, a unit's labels are the digits of one small number."""
    shape = (len(label_keys),) * len(table)
    spelled = np.zeros(table.shape[1], table.dtype)
    for labels in table:
        spelled *= len(label_keys)
        spelled += labels
    used = np.flatnonzero(is_used(spelled, math.prod(shape)))
    keys = used if by_coder else label_keys[np.array(np.unravel_index(used, shape))].sum(0)
    group = np.zeros(math.prod(shape), np.intp)
    group[used] = np.unique(keys, return_inverse=True)[1]
    return group[spelled]


def _sums(codes: Array, keys: Array, size: int) -> Array:
    totals = np.zeros(size, np.uint64)
    np.add.at(totals, codes, keys)
    return totals
