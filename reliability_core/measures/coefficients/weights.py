"""From a level or a choice of weights to a distance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.errors import MAX_LABELS, InputError, require_choice
from reliability_core.data.labels import find_label, item_phrase
from reliability_core.data.ratings import Item
from reliability_core.data.scale import Scale
from reliability_core.data.wording import sentence_case
from reliability_core.measures.engine.distances import (
    ContinuousRatio,
    Distance,
    Nominal,
    Squared,
    Tabulated,
    ratio_distance,
    table_of,
)

WEIGHTS = ("unweighted", "linear", "squared")
Weight = Any  # one of WEIGHTS, "quadratic", or a square table of agreement weights


def weight_name(weight: Weight) -> str:
    if not isinstance(weight, str):
        return "custom"
    name = "squared" if weight == "quadratic" else weight
    require_choice("weight", name, WEIGHTS)
    return name


def weight_distance(item: Item, weight: Weight) -> Distance:
    name, scale = weight_name(weight), item.scale
    if name == "unweighted" or len(scale) < 2:
        return Nominal(len(scale))
    if name == "custom":
        return Tabulated(1 - _custom_weights(item, weight))
    scale.require_order(item.name)
    if name == "squared":
        return Squared(scale.scores)
    if len(scale) > MAX_LABELS:
        raise InputError(
            f"{sentence_case(item_phrase(item.name))} has {len(scale):,} different scores, past the limit of "
            f"{MAX_LABELS:,} for linear "
            "weights. Use squared weights, or round the scores."
        )
    return Tabulated(np.abs(table_of(np.subtract, scale.scores)) / (np.ptp(scale.scores) or 1.0))


def level_distance(item: Item) -> Distance:
    """Krippendorff's distance at the nominal, interval and ratio levels. The ordinal one depends on the data."""
    scale = item.scale
    if scale.level == "nominal" or len(scale) < 2:
        return Nominal(len(scale))
    scale.require_order(item.name)
    if scale.level != "ratio":
        return Squared(scale.scores)
    if scale.scores.min() < 0:
        lowest = scale.labels[int(scale.scores.argmin())]
        raise InputError(
            f"{sentence_case(item_phrase(item.name))} holds {lowest}, but a ratio scale has no negative values. Use "
            "interval."
        )
    return ContinuousRatio(scale.scores) if len(scale) > 200 else Tabulated(table_of(ratio_distance, scale.scores))


def with_gaps_filled(item: Item) -> Item:
    """On a scale of whole numbers, the unused ones between its ends are labels too."""
    scale = item.scale
    if scale.n_declared or len(scale) < 2 or not scale.is_ordered or (scale.scores % 1).any():
        return item
    span = np.ptp(scale.scores) + 1
    if span <= len(scale) or span > MAX_LABELS:
        return item
    scores = np.arange(scale.scores[0], scale.scores[-1] + 1)
    whole = Scale(tuple(f"{score:.0f}" for score in scores), scores, scale.level, len(scores))
    return replace(item, scale=whole, label=(scale.scores - scores[0]).astype(np.int32)[item.label])


def plain_weights(labels: Sequence[str]) -> pd.DataFrame:
    """Custom weights that give no partial credit, to edit from."""
    return pd.DataFrame(np.eye(len(labels)), list(labels), list(labels))


def mirrored(weights: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Custom weights from a table of which either half is filled in."""
    values = weights.fillna(0).to_numpy(float)
    return pd.DataFrame(np.maximum.reduce([values, values.T, np.eye(len(values))]), *weights.axes).to_dict()


def _custom_weights(item: Item, weight: Weight) -> Any:
    labels = item.scale.labels
    if isinstance(weight, dict | pd.DataFrame):
        table = pd.DataFrame({label: pd.Series(column, dtype=object) for label, column in weight.items()})
        rows, columns = ([find_label(list(map(str, axis)), label) for label in labels] for axis in table.axes)
        if None in rows or None in columns:
            absent = labels[rows.index(None) if None in rows else columns.index(None)]
            raise InputError(f"The custom weights lack the label “{absent}”. Give a row and a column for each label.")
        weight = table.iloc[rows, columns]
    else:
        item.scale.require_order(item.name)
    try:
        values = np.asarray(weight, float)
    except TypeError, ValueError:
        raise InputError("Custom weights must be a square table of numbers from 0 to 1.") from None
    if values.shape != (len(labels), len(labels)):
        raise InputError(
            f"{sentence_case(item_phrase(item.name))} has {len(labels)} labels, so custom weights need that many "
            "rows and columns."
        )
    if not (np.allclose(values, values.T) and np.allclose(values.diagonal(), 1) and np.all(abs(values - 0.5) <= 0.5)):
        raise InputError("Custom weights must be symmetric, run from 0 to 1, and be 1 where the labels are the same.")
    return values
