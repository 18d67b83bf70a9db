"""How far a model's agreement with the humans is from their agreement with each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, ratio
from reliability_core.measures.engine.intervals import Resampling, infer
from reliability_core.measures.engine.prior import pseudo_units
from reliability_core.measures.engine.statistic import Statistic, one_minus_ratio
from reliability_core.measures.pairs import two_coder_panel
from reliability_core.validation.alignment import Answers

FEWEST_SHARED_UNITS = 10
MOST_PAIRS = 1000
TABULATED_LABELS = 30  # up to here, all pairs share one table of every two labels


Figure = tuple[float, float, float]  # an estimate with the ends of its interval


class GapFigures(NamedTuple):
    gap: Figure
    model_alpha: float
    human_alpha: float
    without: dict[int, Figure]  # by the code of each human whose absence leaves a pair


NO_GAP = GapFigures((np.nan, np.nan, np.nan), np.nan, np.nan, {})


@dataclass(frozen=True)
class Triples:
    """For pairs of humans: alpha between the two, and of the model with each, all on the units that they share."""

    pairs: list[tuple[int, int]]
    overlap: Array
    statistics: list[Statistic]
    roles: Array  # (pairs, 3) positions in ``statistics``
    n_pairs_in_all: int = 0


class _Comparison(NamedTuple):
    """Two coders' labels on the same units. ``kind`` is ``humans``, or ``model`` where the second is the model."""

    kind: str
    units: Array
    first: Array
    second: Array


def find_triples(answers: Answers) -> Triples:
    model = answers.as_one_of_the_coders
    item = answers.item.where(model[answers.item.unit] >= 0)
    shared = _compare_humans(item.unit, item.coder, item.label)
    pairs = sorted(shared, key=lambda pair: -len(shared[pair].units))[:MOST_PAIRS]
    if not pairs:
        return Triples(pairs=[], overlap=np.zeros(0), statistics=[], roles=np.zeros((0, 3), int))
    comparisons: dict[object, _Comparison] = {}
    keys_by_pair = []
    for first, second in pairs:
        humans = shared[first, second]
        units = humans.units
        # Keyed by the units, since with full overlap the model meets each human on the same ones in every pair.
        triple: dict[object, _Comparison] = {
            (first, second): humans,
            (first, units.tobytes()): _Comparison("model", units, humans.first, model[units]),
            (second, units.tobytes()): _Comparison("model", units, humans.second, model[units]),
        }
        comparisons.update(triple)
        keys_by_pair.append(list(triple))
    position = {key: index for index, key in enumerate(comparisons)}
    return Triples(
        pairs=pairs,
        overlap=np.array([len(shared[pair].units) for pair in pairs], float),
        statistics=_alphas(answers, list(comparisons.values())),
        roles=np.array([[position[key] for key in keys] for keys in keys_by_pair]),
        n_pairs_in_all=len(shared),
    )


def _compare_humans(unit: Array, coder: Array, label: Array) -> dict[tuple[int, int], _Comparison]:
    """A comparison for each pair of coders with enough units in common."""
    order = np.lexsort((coder, unit))
    unit, coder, label = unit[order], coder[order].astype(np.int64), label[order]
    i, j = all_pairs_within(unit)
    n_coders = coder.max(initial=0) + 1
    pair, _ = pd.factorize(coder[i] * n_coders + coder[j], sort=True)
    sizes = np.bincount(pair)
    ends = np.cumsum(sizes)
    by_pair = np.argsort(pair.astype(np.min_scalar_type(len(sizes))), kind="stable")  # small integers sort faster
    shared = {}
    for code in np.flatnonzero(sizes >= FEWEST_SHARED_UNITS):
        rows = by_pair[ends[code] - sizes[code] : ends[code]]
        rows = rows[np.argsort(i[rows], kind="stable")]
        first, second = i[rows], j[rows]
        coders = (int(coder[first[0]]), int(coder[second[0]]))
        shared[coders] = _Comparison("humans", unit[first], label[first], label[second])
    return shared


def _alphas(answers: Answers, comparisons: list[_Comparison]) -> list[Statistic]:
    item = answers.item
    n_labels = len(item.scale)
    if n_labels > TABULATED_LABELS:
        return [
            two_coder_panel(item, each.first, each.second, each.units).statistic("krippendorff") for each in comparisons
        ]
    rows, columns = np.divmod(np.arange(n_labels**2), n_labels)
    prior = pseudo_units(answers.with_model_as(int(item.coder.max()) + 1))
    every_cell = two_coder_panel(item, rows, columns, prior=prior).statistic("krippendorff")
    statistics = []
    for kind, units, first, second in comparisons:
        pattern = every_cell.pattern_of_unit[first * n_labels + second]
        counts = np.bincount(pattern, minlength=len(every_cell.counts)).astype(float)
        name = f"{kind} {item.name}"
        statistics.append(replace(every_cell, counts=counts, units=units, pattern_of_unit=pattern, prior_name=name))
    return statistics


def infer_gap(by_item: Sequence[Triples], resampling: Resampling) -> GapFigures:
    """The model's mean alpha with the humans minus theirs with each other. Items are pooled."""
    by_item = [triples for triples in by_item if triples.pairs]
    if not by_item:
        return NO_GAP
    pairs = dict.fromkeys(pair for triples in by_item for pair in triples.pairs)
    row_of_pair = {pair: row for row, pair in enumerate(pairs)}
    rows_by_item = [np.array([row_of_pair[pair] for pair in triples.pairs]) for triples in by_item]
    statistics = [statistic for triples in by_item for statistic in triples.statistics]
    starts = np.cumsum([0] + [len(triples.statistics) for triples in by_item[:-1]])

    def alphas(parts: list[Array]) -> tuple[Array, Array]:
        """Both (pairs, draws): alpha between the two humans, and the model's mean alpha with them."""
        stacked = np.nan_to_num(np.stack(parts))
        pooled = np.zeros((len(pairs), 3, *stacked.shape[1:]))
        for triples, rows, start in zip(by_item, rows_by_item, starts, strict=True):
            pooled[rows] += stacked[start + triples.roles]
        values = one_minus_ratio(pooled)
        with_model = values[:, 1:]
        return values[:, 0], ratio(np.nansum(with_model, 1), (~np.isnan(with_model)).sum(1))

    # A pair weighs by its overlap, unless one of its alphas is undefined in the data or in the draw.
    overlap = np.bincount(np.concatenate(rows_by_item), np.concatenate([triples.overlap for triples in by_item]))
    observed_humans, observed_model = alphas([statistic.parts for statistic in statistics])
    pair_weights = np.where(np.isnan(observed_humans + observed_model), 0, overlap[:, None])

    everyone = sorted({human for pair in pairs for human in pair})
    is_without = np.array([[human not in pair for pair in pairs] for human in everyone], float)

    def combine(parts: list[Array]) -> Array:
        humans, model = alphas(parts)
        weights = np.where(np.isnan(humans + model), 0, pair_weights)
        humans, model = np.nan_to_num(weights * humans), np.nan_to_num(weights * model)
        means = [ratio(each.sum(0), weights.sum(0)) for each in (model - humans, model, humans)]
        without_each = ratio(is_without @ (model - humans), is_without @ weights)
        return np.column_stack([*means, without_each.T])

    result = infer(statistics, combine, resampling, bounds=(-2, 2), prior_share=1 / len(by_item))
    without = {human: result[index] for index, human in enumerate(everyone, 3) if not np.isnan(result.estimate[index])}
    return GapFigures(result[0], result.estimate[1], result.estimate[2], without)
