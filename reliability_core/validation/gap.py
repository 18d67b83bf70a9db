"""How far a model's agreement with the humans is from their agreement with each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, all_pairs_within, ratio
from reliability_core.measures.engine.intervals import Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, one_minus_ratio
from reliability_core.measures.pairs import two_coder_panel
from reliability_core.validation.alignment import Answers

FEWEST_SHARED_UNITS = 10
MOST_PAIRS = 1000
TABULATED_LABELS = 30


@dataclass(frozen=True)
class Triples:
    """For pairs of humans: alpha between the two, and of the model with each, all on the units that they share."""

    pairs: list[tuple[int, int]]
    overlap: Array
    statistics: list[Statistic]
    roles: Array  # (pairs, 3) positions in ``statistics``
    n_pairs_in_all: int = 0


def find_triples(answers: Answers) -> Triples:
    item, model = answers.item, answers.as_one_of_the_coders
    item = item.where(model[item.unit] >= 0)
    shared = _shared_ratings(item.unit, item.coder, item.label)
    found = sorted(shared.items(), key=lambda entry: -len(entry[1][0]))[:MOST_PAIRS]
    if not found:
        return Triples([], np.zeros(0), [], np.zeros((0, 3), int))
    tables: dict[object, tuple[str, Array, Array, Array]] = {}
    roles = []
    for (first, second), (units, one, other) in found:
        # With full overlap the model meets each human on the same units in every pair.
        keys = [(first, second), (first, units.tobytes()), (second, units.tobytes())]
        sides = [("humans", one, other), ("model", one, model[units]), ("model", other, model[units])]
        for key, (kind, *labels) in zip(keys, sides, strict=True):
            tables.setdefault(key, (kind, units, labels[0], labels[1]))
        roles.append(keys)
    position = {key: index for index, key in enumerate(tables)}
    return Triples(
        [pair for pair, _ in found],
        np.array([len(units) for _, (units, _, _) in found], float),
        _alphas(answers, list(tables.values())),
        np.array([[position[key] for key in keys] for keys in roles]),
        len(shared),
    )


def _shared_ratings(unit: Array, coder: Array, label: Array) -> dict[tuple[int, int], tuple[Array, Array, Array]]:
    """For each pair of coders with enough units in common: those units and the two coders' labels."""
    order = np.lexsort((coder, unit))
    unit, coder, label = unit[order], coder[order].astype(np.int64), label[order]
    i, j = all_pairs_within(unit)
    pair, _ = pd.factorize(coder[i] * (coder.max(initial=0) + 1) + coder[j], sort=True)
    sizes = np.bincount(pair)
    by_pair, ends = np.argsort(pair.astype(np.min_scalar_type(len(sizes))), kind="stable"), np.cumsum(sizes)
    shared = {}
    for code in np.flatnonzero(sizes >= FEWEST_SHARED_UNITS):
        at = by_pair[ends[code] - sizes[code] : ends[code]]
        at = at[np.argsort(i[at], kind="stable")]
        shared[int(coder[i[at[0]]]), int(coder[j[at[0]]])] = unit[i[at]], label[i[at]], label[j[at]]
    return shared


def _alphas(answers: Answers, tables: list[tuple[str, Array, Array, Array]]) -> list[Statistic]:
    item, n_labels = answers.item, len(answers.item.scale)
    if n_labels > TABULATED_LABELS:
        return [two_coder_panel(item, one, other, units).statistic("krippendorff") for _, units, one, other in tables]
    every_cell = two_coder_panel(item, *np.divmod(np.arange(n_labels**2), n_labels)).statistic("krippendorff")
    statistics = []
    for kind, units, one, other in tables:
        pattern = every_cell.pattern_of_unit[one * n_labels + other]
        counts = np.bincount(pattern, minlength=len(every_cell.counts)).astype(float)
        name = f"{kind} {item.name}"
        statistics.append(replace(every_cell, counts=counts, units=units, pattern_of_unit=pattern, prior_name=name))
    return statistics


def infer_gap(by_item: Sequence[Triples], resampling: Resampling) -> Inference | None:
    """Three figures: the gap, the mean model-human alpha and the mean human-human alpha. Items are pooled."""
    by_item = [triples for triples in by_item if triples.pairs]
    if not by_item:
        return None
    numbers = {pair: index for index, pair in enumerate(dict.fromkeys(p for each in by_item for p in each.pairs))}
    rows = [np.array([numbers[pair] for pair in triples.pairs]) for triples in by_item]
    weights = np.bincount(np.concatenate(rows), np.concatenate([triples.overlap for triples in by_item]))
    starts = np.cumsum([0, *(len(triples.statistics) for triples in by_item)])

    def alphas(parts: list[Array]) -> tuple[Array, Array]:
        stacked = np.nan_to_num(np.stack(parts))
        pooled = np.zeros((len(numbers), 3, *stacked.shape[1:]))
        for triples, row, start in zip(by_item, rows, starts, strict=False):
            pooled[row] += stacked[start + triples.roles]
        values = one_minus_ratio(pooled)
        return values[:, 0], ratio(np.nansum(values[:, 1:], 1), (~np.isnan(values[:, 1:])).sum(1))

    statistics = [statistic for triples in by_item for statistic in triples.statistics]
    weights = weights * ~np.isnan(sum(alphas([statistic.parts for statistic in statistics])))[:, 0]

    def combine(parts: list[Array]) -> Array:
        humans, model = alphas(parts)
        counts = weights[:, None] * ~np.isnan(humans + model)
        humans, model = (ratio(np.nansum(counts * values, 0), counts.sum(0)) for values in (humans, model))
        return np.column_stack([model - humans, model, humans])

    return infer(statistics, combine, resampling, (-2, 2), 1 / len(by_item))
