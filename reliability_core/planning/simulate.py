"""Simulated coders whose true agreement is known. Tables are (units, coders) label codes, -1 for not coded."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.scale import Scale


def nominal_table(
    n_units: int, n_coders: int, shares: Sequence[float], kappa: float, rng: np.random.Generator
) -> Array:
    """Each coder sees the unit's true label with probability sqrt(kappa), and else guesses by the label shares."""
    edges = np.cumsum(shares)[:-1] / np.sum(shares)
    truth = np.searchsorted(edges, rng.random((n_units, 1)))
    guess = np.searchsorted(edges, rng.random((n_units, n_coders)))
    return np.where(rng.random((n_units, n_coders)) < np.sqrt(kappa), truth, guess)


def score_table(n_units: int, n_coders: int, reliability: float, rng: np.random.Generator) -> Array:
    """Standard normal scores, of whose variance the share ``reliability`` belongs to the unit."""
    truth = rng.standard_normal((n_units, 1))
    noise = rng.standard_normal((n_units, n_coders))
    return np.sqrt(reliability) * truth + np.sqrt(1 - reliability) * noise


def ordinal_table(
    n_units: int, n_coders: int, shares: Sequence[float], reliability: float, rng: np.random.Generator
) -> Array:
    """Normal scores cut into ordered labels with the given shares."""
    cuts = [NormalDist().inv_cdf(edge) for edge in np.cumsum(shares)[:-1] / np.sum(shares)]
    return np.searchsorted(cuts, score_table(n_units, n_coders, reliability, rng))


def with_gaps(table: Array, share_missing: float, rng: np.random.Generator) -> Array:
    return np.where(rng.random(table.shape) < share_missing, -1, table)


def item_of_table(name: str, table: Array, scale: Scale) -> Item:
    coder, unit = np.nonzero(table.T >= 0)
    return Item(name, scale, unit=unit, coder=coder, label=table[unit, coder].astype(np.int32))


def ratings_of_table(
    table: Array, labels: Sequence[str], level: str = "nominal", coders: Sequence[str] | None = None
) -> Ratings:
    """One unnamed item, whose scale is ``labels`` in that order."""
    scale = Scale(tuple(labels), scores=np.arange(1.0, len(labels) + 1), level=level, n_declared=len(labels))
    names = tuple(coders or (f"coder {number + 1}" for number in range(table.shape[1])))
    units = pd.RangeIndex(1, len(table) + 1, name="id").astype("str")
    return Ratings(units, names, {UNNAMED_ITEM: item_of_table(UNNAMED_ITEM, table, scale)})
