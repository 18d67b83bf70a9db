"""How each coder does against a standard, on each item and occasion."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, ratio
from reliability_core.data.caching import cached_method
from reliability_core.data.ratings import Item, Ratings
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.coefficients.tolerance import (
    ROUNDING,
    are_close,
    plain_scores,
    takes_a_tolerance,
    usual_step,
)
from reliability_core.measures.engine.intervals import Resampling, student
from reliability_core.measures.estimates import estimate
from reliability_core.raters.comparisons import Comparisons

ALL_OCCASIONS = "(all)"
FIGURES = ("exact", "within_tolerance", "kappa", "bias")
COLUMNS = [
    *["coder", "item", "occasion", "n"],
    *(f"{figure}{end}" for figure in FIGURES for end in ("", "_lower", "_upper")),
    *["lean", "bias_trend", "exact_trend", "drift", "passed"],
]
MOST_KAPPAS_WITH_INTERVALS = 300  # of one item
FEWEST_FOR_A_FLAG = 10
CLEAR = Resampling(conf_level=0.99)  # many coders are looked at together
UNKNOWN = (np.nan, np.nan, np.nan)
type Figure = tuple[float, float, float]  # with the ends of its interval


class PassMark(NamedTuple):
    figure: str
    least: float


@dataclass(frozen=True, eq=False)
class Scorecard:
    """``against`` is ``reference``, ``decisions`` or ``others``. No ``tolerance`` means one step of a rating scale."""

    ratings: Ratings
    comparisons: Mapping[str, Comparisons]
    against: str
    resampling: Resampling
    tolerance: float | None = None
    pass_mark: PassMark | None = None

    def is_ordered(self, item: str) -> bool:
        return takes_a_tolerance(self.comparisons[item].item.scale)

    def tolerance_on(self, item: str) -> float | None:
        scale = self.comparisons[item].item.scale
        if not self.is_ordered(item) or (self.tolerance is None and scale.is_continuous):
            return None
        return usual_step(scale) if self.tolerance is None else self.tolerance

    @cached_method
    def scored(self, item: str) -> pd.DataFrame:
        """A row per rating: its ``coder``, ``unit`` and ``occasion``, and what it adds to each figure."""
        pairs, occasions, groups = self.comparisons[item], self.ratings.occasions, self.resampling.groups
        own, scores = pairs.item, plain_scores(pairs.item.scale)
        rows = pd.DataFrame({"coder": own.coder, "unit": own.unit, "exact": pairs.mean(pairs.own == pairs.other)})
        rows["occasion"] = occasions.of_unit[own.unit] if occasions else 0
        rows["group"] = own.unit if groups is None else groups[own.unit]
        rows["bias"] = own.scale.scores[own.label] - pairs.target if self.is_ordered(item) else np.nan
        rows["within_tolerance"] = np.nan
        if (tolerance := self.tolerance_on(item)) is not None:
            rows["within_tolerance"] = pairs.mean(are_close(scores[pairs.own], scores[pairs.other], tolerance))
        return rows

    @cached_method
    def overall(self, item: str) -> pd.DataFrame:
        """A row per coder, over all occasions."""
        rows = self._rows(item, ["coder"], self.resampling.groups).assign(occasion=ALL_OCCASIONS)
        return self._finished(item, rows.join(self._flags(item), on="coder"))

    @cached_method
    def by_occasion(self, item: str) -> pd.DataFrame:
        occasions = self.ratings.occasions
        if occasions is None:
            return self.overall(item)
        groups = None if self.resampling.groups is occasions.subject_of_unit else self.resampling.groups
        rows = self._rows(item, ["coder", "occasion"], groups).join(self._flags(item), on="coder")
        return self._finished(item, rows.assign(occasion=pd.Index(occasions.names)[rows.occasion]))

    def table(self, by_occasion: bool = True) -> pd.DataFrame:
        rows = map(self.by_occasion if by_occasion else self.overall, self.comparisons)
        return pd.concat(rows, ignore_index=True)

    @cached_property
    def coders(self) -> list[str]:
        scored = np.unique(np.concatenate([each.item.coders for each in self.comparisons.values()]))
        return [self.ratings.coders[code] for code in scored]

    def _rows(self, item: str, keys: list[str], groups: Array | None) -> pd.DataFrame:
        scored, pairs = self.scored(item), self.comparisons[item]
        parts, pair_parts = scored.groupby(keys), scored[keys].iloc[pairs.rating].groupby(keys).indices
        how = replace(self.resampling, groups=groups)
        for_kappa = how if len(parts) <= MOST_KAPPAS_WITH_INTERVALS else replace(how, bootstrap=0)
        rows = []
        for key, own in parts:
            kappa = _kappa(pairs, pair_parts[key if len(keys) > 1 else key[0]], self.is_ordered(item), for_kappa)
            shares = (*_share(own.exact, own.group, how), *_share(own.within_tolerance, own.group, how))
            rows.append((*key, len(own), *shares, *kappa, *self._bias(item, own, how)))
        return pd.DataFrame(rows, columns=[*keys, *COLUMNS[3 : 4 + 3 * len(FIGURES)]])

    def _bias(self, item: str, rows: pd.DataFrame, how: Resampling) -> Figure:
        """One miss of a step is added to the spread, or a coder who has not missed yet would get no interval."""
        if not self.is_ordered(item):
            return UNKNOWN
        bias = rows.bias.mean()
        totals = np.bincount(pd.factorize(rows.group)[0], rows.bias - bias)
        squares = totals @ totals * ratio(len(totals), len(totals) - 1) + self._step(item) ** 2
        reach = student(how, len(totals) - 1) * np.sqrt(squares) / len(rows) if how.bootstrap else np.nan
        return bias, bias - reach, bias + reach

    @cached_method
    def _step(self, item: str) -> float:
        scale = self.comparisons[item].item.scale
        return 0.0 if scale.is_logarithmic else usual_step(scale)

    @cached_method
    def _flags(self, item: str) -> pd.DataFrame:
        """By coder. Against the others a figure must also stand out in the team, since one coder moves all the rest."""
        found: dict[str, dict[int, Figure]] = {"lean": {}, "bias_trend": {}, "exact_trend": {}}
        for coder, own in self.scored(item).groupby("coder"):
            is_enough = len(own) >= FEWEST_FOR_A_FLAG
            found["lean"][coder] = self._bias(item, own, CLEAR) if is_enough else UNKNOWN
            for figure in ("bias", "exact"):
                found[f"{figure}_trend"][coder] = _slope(own.occasion, own[figure]) if is_enough else UNKNOWN
        flags = {}
        for name, figures in found.items():
            rows = pd.DataFrame.from_dict(figures, "index", columns=["estimate", "lower", "upper"])
            usual = rows.estimate.median() if self.against == "others" else 0
            words = ["higher", "lower"] if name == "lean" else ["rising", "falling"]
            is_clear = [rows.lower > np.fmax(usual, 0), rows.upper < np.fmin(usual, 0)]
            flags[name] = pd.Series(np.select(is_clear, words, ""), rows.index)
        return pd.DataFrame(flags)

    def _finished(self, item: str, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(coder=pd.Index(self.ratings.coders)[rows.coder], item=item)
        rows["drift"] = (rows.bias_trend != "") | (rows.exact_trend != "")
        rows["passed"] = pd.Series(pd.NA, rows.index, "boolean")
        is_continuous = self.comparisons[item].item.scale.is_continuous
        if (mark := self.pass_mark) and not (is_continuous and mark.figure == "exact"):
            rows["passed"] = (rows[mark.figure].astype("Float64").round(9) >= mark.least).astype("boolean")
        return rows[COLUMNS]


def _share(values: pd.Series, groups: pd.Series, how: Resampling) -> Figure:
    """Wilson's interval with a continuity correction. A group is taken to say no more than one unit does."""
    share, n, z = values.mean(), groups.nunique(), how.z if how.bootstrap else np.nan
    ends = np.clip(share + np.array([-0.5, 0.5]) / n, 0, 1)
    reach = np.array([-z, z]) * np.sqrt(ends * (1 - ends) / n + z**2 / (4 * n**2))
    lower, upper = np.clip((ends + z**2 / (2 * n) + reach) / (1 + z**2 / n), 0, 1)
    return share, lower, upper


def _kappa(pairs: Comparisons, at: Array, is_ordered: bool, how: Resampling) -> Figure:
    """Of some comparisons as one table. Those of one unit, or of one group, are drawn together."""
    units = pairs.item.unit[pairs.rating[at]]
    groups = pd.factorize(units if how.groups is None else how.groups[units])[0]
    labels = np.append(pairs.item.label[pairs.rating[at]], pairs.other[at])
    table = Item(pairs.item.name, pairs.item.scale, np.tile(np.arange(len(at)), 2), np.repeat([0, 1], len(at)), labels)
    panel = Panel(table, ("coder", "standard"), "squared" if is_ordered else "unweighted")
    return estimate("cohen_kappa", [panel], replace(how, groups=groups if groups.max() + 1 < len(at) else None))[0]


def _slope(occasion: pd.Series, values: pd.Series) -> Figure:
    """Over the order of the occasions."""
    if occasion.nunique() < 2 or values.isna().any():
        return UNKNOWN
    time = (occasion - occasion.mean()).to_numpy()
    centred = (values - values.mean()).to_numpy()
    slope = time @ centred / (time @ time)
    residuals = centred - slope * time
    reach = student(CLEAR, len(values) - 2) * np.sqrt(residuals @ residuals / (len(values) - 2) / (time @ time))
    return slope, slope - reach - ROUNDING, slope + reach + ROUNDING
