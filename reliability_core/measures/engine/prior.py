"""The pseudo-units that keep an interval from closing up where the data show no disagreement, or no rare label."""

from typing import NamedTuple

import numpy as np

from reliability_core.data.arrays import Array, midranks
from reliability_core.data.ratings import Item

PRIOR_WEIGHT = 2.0  # half for unanimous pseudo-units, and half for split ones
MOST_PSEUDO_UNITS = 90  # of each kind; with more labels, an even spread of them stands for all
SCORE_QUANTILES = np.linspace(0.1, 0.9, 9)  # the extremes would outweigh the data
# Split measurements differ by these multiples of the usual difference, with these shares of the weight.
SPLIT_SIZES, SPLIT_SHARES = (1.0, 2.0, 3.0), (0.5, 0.3, 0.2)


class PseudoUnits(NamedTuple):
    """Half of each one's coders give ``first``, and the rest ``second``."""

    first: Array
    second: Array
    weight: Array


NO_PRIOR = PseudoUnits(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


def pseudo_units(item: Item, weighted: bool = False) -> PseudoUnits:
    """On the labels in use, so that declaring others changes little."""
    scale = item.scale
    is_ordered = (weighted or scale.level != "nominal") and scale.is_ordered and len(scale) > 1
    labels = _labels_in_play(item, is_ordered)
    if is_ordered and (scale.is_measured or scale.is_continuous):
        splits = _splits_like_those_observed(item, labels)
        labels = _spread(labels, SCORE_QUANTILES) if len(labels) > len(SCORE_QUANTILES) else labels
    else:
        labels = _spread(labels, np.linspace(0, 1, min(len(labels), MOST_PSEUDO_UNITS)))
        splits = _splits_of_all_pairs(labels, scale.scores if is_ordered else None)
    weights = np.concatenate([np.full(len(labels), 1 / len(labels)), splits.weight / splits.weight.sum()])
    return PseudoUnits(np.append(labels, splits.first), np.append(labels, splits.second), weights * PRIOR_WEIGHT / 2)


def _labels_in_play(item: Item, is_ordered: bool) -> Array:
    """Those in use, with their neighbours on an ordered scale, from low to high. There are always two."""
    is_used = item.label_counts > 0
    if is_ordered:
        order = np.argsort(item.scale.scores, kind="stable")
        labels = order[np.convolve(is_used[order], np.ones(3))[1:-1] > 0]
    else:
        labels = np.flatnonzero(is_used)
    if len(labels) > 1:
        return labels
    # The coders might have used another, whether or not the scale has one.
    return np.array([0, max(1, labels.max(initial=0))])


def _spread(labels: Array, quantiles: Array) -> Array:
    return labels[(quantiles * (len(labels) - 1)).round().astype(np.int64)]


def _splits_of_all_pairs(labels: Array, scores: Array | None) -> PseudoUnits:
    """On an ordered scale, close labels are confused more."""
    rows, columns = np.nonzero(~np.eye(len(labels), dtype=bool))
    kept = _spread(np.arange(len(rows)), np.linspace(0, 1, min(len(rows), MOST_PSEUDO_UNITS)))
    first, second = labels[rows[kept]], labels[columns[kept]]
    if scores is None:
        return PseudoUnits(first, second, np.ones(len(first)))
    distance = np.abs(scores[first] - scores[second])
    return PseudoUnits(first, second, 1 / np.where(distance > 0, distance, 1))


def _splits_like_those_observed(item: Item, labels: Array) -> PseudoUnits:
    """Pairs of scores that differ about as the coders do, so that precise measurements keep a narrow interval."""
    places = _places(item)
    own = places[labels]
    steps: Array = np.diff(own)
    smallest_step = float(steps[steps > 0].min(initial=np.ptp(own)))
    usual = max(_usual_difference(item, places), smallest_step)
    firsts, seconds, weights = [], [], []
    for size, share in zip(SPLIT_SIZES, SPLIT_SHARES, strict=True):
        lower, upper = _pairs_apart_by(own, size * usual)
        firsts += [labels[lower], labels[upper]]
        seconds += [labels[upper], labels[lower]]
        weights += [np.full(len(lower), share / len(lower))] * 2
    return PseudoUnits(np.concatenate(firsts), np.concatenate(seconds), np.concatenate(weights))


def _places(item: Item) -> Array:
    """Each label's place on the line along which its level measures differences."""
    scores = item.scale.scores
    if item.scale.level == "ordinal":
        order = np.argsort(scores, kind="stable")
        return midranks(item.label_counts[order])[np.argsort(order)]
    if item.scale.level == "ratio" and scores.min() >= 0:
        return np.log(np.maximum(scores, scores[scores > 0].min() / 2))
    return scores


def _usual_difference(item: Item, places: Array) -> float:
    """The root mean square of the difference between two ratings of a unit."""
    given = places[item.label]
    sizes = item.ratings_per_unit
    means = np.bincount(item.unit, given) / np.maximum(sizes, 1)
    degrees = len(given) - np.count_nonzero(sizes)
    usual = np.sqrt(2 * np.sum((given - means[item.unit]) ** 2) / max(int(degrees), 1))
    return float(f"{usual:.6g}")  # so that the order of the rows cannot tip a choice between two pairs


def _pairs_apart_by(places: Array, distance: float) -> tuple[Array, Array]:
    """Positions among sorted ``places``: up to nine pairs, from low to high, that are most nearly this far apart."""
    lower = np.tile(np.arange(len(places) - 1), 2)
    beyond = np.searchsorted(places, places[:-1] + distance)
    upper = np.clip(np.concatenate([beyond - 1, beyond]), lower + 1, len(places) - 1)
    miss = np.abs(places[upper] - places[lower] - distance)
    near = np.flatnonzero(miss <= float(miss.min()) + distance / 10)
    near = near[np.argsort(lower[near], kind="stable")]
    kept = np.unique(_spread(near, SCORE_QUANTILES))
    return lower[kept], upper[kept]
