"""The ways to turn one item's ratings into one label (or share) per unit."""

from dataclasses import dataclass, replace

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError
from reliability_core.data.labels import find_label, item_phrase, numbers, yes_or_no
from reliability_core.data.ratings import Item
from reliability_core.data.wording import counted, quoted
from reliability_core.reference.dawid_skene import DawidSkene, fit_dawid_skene

METHODS = {
    "majority": "the label that most coders chose; ties are left blank",
    "unanimous": "the label only where all coders who rated the unit agree",
    "soft": "no label, but the smoothed share of coders who chose a target label",
    "median": "the middle label or score; between two labels it is a tie, and between two measurements their midpoint",
    "mean": "the mean of the coders' measurements",
    "dawid_skene": "the most probable label, given each coder's estimated error rates",
}
BLANK = -1
DIGITS = 12  # of a mean: more would show the rounding of floating point


@dataclass(frozen=True, eq=False)
class Collapsed:
    """One item's reference, with an entry per unit that any coder rated. The item's own labels come first."""

    method: str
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
        return self.label == BLANK if self.share is None else np.zeros(len(self.units), bool)


def holds_measurements(item: Item) -> bool:
    """Numbers whose steps are equal, so that a value between two of them means something."""
    return item.scale.is_measured and bool(np.isfinite(numbers(item.scale.labels)).all())


def usual_method(item: Item) -> str:
    """Measurements seldom repeat, so a majority of them is seldom found."""
    return "median" if item.scale.is_measured or item.scale.is_continuous else "majority"


def suits(method: str, item: Item) -> bool:
    if method == "mean":
        return holds_measurements(item)
    if method == "median":
        return item.scale.level != "nominal"
    if method == "soft":
        return len(item.scale) <= 2
    return usual_method(item) == "majority"


def collapse_item(item: Item, coder_names: tuple[str, ...], method: str) -> Collapsed:
    units = np.flatnonzero(item.ratings_per_unit)
    sizes = item.ratings_per_unit[units]
    leader, n_leading, is_tied = _leading_labels(item)
    labels, model = item.scale.labels, None
    if method in ("median", "mean"):
        labels, label = _middles(item, sizes, method)
    elif method == "dawid_skene":
        model = fit_dawid_skene(item, coder_names)
        n_best = (model.posterior >= model.posterior.max(1, keepdims=True) - 1e-9).sum(1)
        label = np.where(n_best > 1, BLANK, model.posterior.argmax(1))[model.pattern_of_unit]
    else:
        label = np.where(n_leading < sizes if method == "unanimous" else is_tied, BLANK, leader)
    row_of_unit = np.cumsum(item.ratings_per_unit > 0) - 1
    rows = row_of_unit[item.unit]
    n_agree = np.bincount(rows, item.label == label[rows]).astype(int)
    return Collapsed(method, labels, units, label, sizes, np.where(label == BLANK, n_leading, n_agree), model=model)


def _leading_labels(item: Item) -> tuple[Array, Array, Array]:
    """For each rated unit: a label with the most votes, their number, and whether another has as many."""
    n_labels = max(len(item.scale), 1)
    cells, votes = np.unique(item.unit.astype(np.int64) * n_labels + item.label, return_counts=True)
    is_first_of_unit = np.diff(cells // n_labels, prepend=-1) > 0
    row = np.cumsum(is_first_of_unit) - 1
    most = np.maximum.reduceat(votes, np.flatnonzero(is_first_of_unit))
    leads = votes == most[row]
    leader = np.empty(len(most), np.int32)
    leader[row[leads]] = cells[leads] % n_labels
    return leader, most, np.bincount(row[leads]) > 1


def _middles(item: Item, sizes: Array, method: str) -> tuple[tuple[str, ...], Array]:
    item.scale.require_order(item.name)
    scores = item.scale.scores
    if method == "mean":
        if not holds_measurements(item):
            message = f"A mean needs measurements, which {item_phrase(item.name)} does not hold."
            raise InputError(f"{message} Use the median, or set the level to interval.", see=["level"])
        return _as_labels(item, np.bincount(item.unit, scores[item.label])[item.ratings_per_unit > 0] / sizes)
    in_order = item.label[np.lexsort((scores[item.label], item.unit))]
    starts = np.cumsum(sizes) - sizes
    lower, upper = in_order[starts + (sizes - 1) // 2], in_order[starts + sizes // 2]
    are_ranked_measurements = item.scale.is_continuous and np.isfinite(numbers(item.scale.labels)).all()
    if holds_measurements(item) or are_ranked_measurements:
        return _as_labels(item, (scores[lower] + scores[upper]) / 2)
    return item.scale.labels, np.where(lower == upper, lower, BLANK)


def _as_labels(item: Item, values: Array) -> tuple[tuple[str, ...], Array]:
    """The item's labels, then those of the values that no coder gave; and each value's code among them."""
    labels = list(item.scale.labels)
    code_of = {f"{score:.{DIGITS}g}": code for code, score in enumerate(item.scale.scores.tolist())}
    distinct, position = np.unique(values, return_inverse=True)
    codes = []
    for value in distinct.tolist():
        text = f"{value:.{DIGITS}g}"
        if text not in code_of:
            code_of[text] = len(labels)
            labels.append(text)
        codes.append(code_of[text])
    return tuple(labels), np.array(codes, np.int32)[position]


def usual_target(two_labels: tuple[str, ...]) -> str:
    """Yes, or else the first in the alphabet."""
    answers = yes_or_no(two_labels) or []
    return two_labels[answers.index(True)] if any(answers) else min(two_labels, key=str.casefold)


def soften(item: Item, two_labels: tuple[str, ...], target: object) -> Collapsed:
    """The share who chose the target, smoothed as (n_target + 1) / (n_coders + 2)."""
    name = item_phrase(item.name)
    if len(two_labels) != 2:
        raise InputError(
            f"A soft reference needs exactly two labels, and {name} has {counted(len(two_labels), 'label')} "
            f"({quoted(two_labels)}). Use the majority, or merge the labels into two."
        )
    code = find_label(two_labels, usual_target(two_labels) if target is None else target)
    if code is None:
        raise InputError(f"There is no label “{target}” on {name}. Choose {quoted(two_labels, last='or')}.")
    own = find_label(item.scale.labels, two_labels[code])
    units = np.flatnonzero(item.ratings_per_unit)
    chose = np.bincount(item.unit, item.label == (BLANK if own is None else own))[units].astype(int)
    hard = Collapsed("soft", two_labels, units, np.full(len(units), BLANK), item.ratings_per_unit[units], chose)
    return replace(hard, target=two_labels[code], share=(chose + 1) / (hard.n_coders + 2))
