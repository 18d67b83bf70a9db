"""The ways to turn one item's ratings into one label (or share) per unit."""

from dataclasses import dataclass, replace

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.labels import find_label, item_phrase
from reliability_core.data.ratings import Item
from reliability_core.data.wording import counted, quoted, sentence_case
from reliability_core.reference.dawid_skene import DawidSkene, fit_dawid_skene

METHODS = {
    "majority": "the label that most coders chose; ties are left blank",
    "unanimous": "the label only where all coders who rated the unit agree",
    "soft": "no label, but the smoothed share of coders who chose a target label",
    "median": "the middle label on an ordered scale; a median between two labels is a tie",
    "dawid_skene": "the most probable label, given each coder's estimated error rates",
}


@dataclass(frozen=True, eq=False)
class Collapsed:
    """One item's reference, with an entry per unit that any coder rated. ``label`` is -1 where it is blank."""

    labels: tuple[str, ...]
    units: Array
    label: Array
    n_coders: Array
    n_agree: Array  # under ``soft``, the number who chose the target
    target: str | None = None
    share: Array | None = None
    model: DawidSkene | None = None
    decided: Array | None = None
    notes: Array | None = None

    @property
    def is_blank(self) -> Array:
        return self.label < 0 if self.share is None else np.zeros(len(self.units), bool)


def collapse_item(item: Item, coder_names: tuple[str, ...], method: str) -> Collapsed:
    n_labels = max(len(item.scale), 1)
    units = np.flatnonzero(item.ratings_per_unit)
    sizes, model = item.ratings_per_unit[units], None
    cells, votes = np.unique(item.unit.astype(np.int64) * n_labels + item.label, return_counts=True)
    starts = np.flatnonzero(np.diff(cells // n_labels, prepend=-1))
    row = np.repeat(np.arange(len(units)), np.diff(starts, append=len(cells)))
    most = np.maximum.reduceat(votes, starts)
    label = np.empty(len(units), np.int32)
    if method == "median":
        item.scale.require_order(item.name)
        in_order = item.label[np.lexsort((item.scale.scores[item.label], item.unit))]
        lower, upper = (in_order[np.cumsum(sizes) - sizes + middle] for middle in ((sizes - 1) // 2, sizes // 2))
        label = np.where(lower == upper, lower, -1)
    elif method == "dawid_skene":
        model = fit_dawid_skene(item, coder_names)
        is_tied = (model.posterior >= model.posterior.max(1, keepdims=True) - 1e-9).sum(1) > 1
        label = np.where(is_tied, -1, model.posterior.argmax(1))[model.pattern_of_unit]
    else:
        leads = votes == most[row]
        label[row[leads]] = cells[leads] % n_labels
        label[most < sizes if method == "unanimous" else np.bincount(row[leads]) > 1] = -1
    agree = np.bincount(row, votes * (cells % n_labels == label[row])).astype(int)
    return Collapsed(item.scale.labels, units, label, sizes, np.where(label < 0, most, agree), model=model)


def soften(item: Item, two_labels: tuple[str, ...], target: object) -> Collapsed:
    """The share who chose the target, smoothed as (n_target + 1) / (n_coders + 2)."""
    if len(two_labels) != 2:
        raise InputError(
            f"A soft reference needs exactly two labels, and {item_phrase(item.name)} has "
            f"{counted(len(two_labels), 'label')} "
            f"({quoted(two_labels)}). Use the majority, or merge the labels into two."
        )
    code = two_labels.index(min(two_labels, key=str.casefold)) if target is None else find_label(two_labels, target)
    if code is None:
        raise InputError(
            f"{sentence_case(item_phrase(item.name))} has no label “{target}”. Choose "
            f"{quoted(two_labels, last='or')} as the target."
        )
    own = find_label(item.scale.labels, two_labels[code])
    units = np.flatnonzero(item.ratings_per_unit)
    chose = np.bincount(item.unit, item.label == (-1 if own is None else own))[units].astype(int)
    hard = Collapsed(two_labels, units, np.full(len(units), -1), item.ratings_per_unit[units], chose)
    return replace(hard, target=two_labels[code], share=(chose + 1) / (hard.n_coders + 2))
