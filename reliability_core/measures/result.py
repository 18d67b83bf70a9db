"""The coefficients of some ratings, and every table that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.data.caching import cached_method
from reliability_core.data.code_sets import code_sets
from reliability_core.data.errors import MAX_LABELS, InputError, require_choice, require_within
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import sentence_case
from reliability_core.measures.advice import Recommendation, recommend_for
from reliability_core.measures.checks import require_listed_labels, require_overlap, require_shared_labels
from reliability_core.measures.coefficients.registry import (
    METRICS,
    Panel,
    applicable_metrics,
    default_metrics,
    metric_title,
    obstacle,
)
from reliability_core.measures.coefficients.weights import Weight, weight_name
from reliability_core.measures.engine.intervals import FORMULAS, Inference, Resampling
from reliability_core.measures.estimates import estimate, point_estimate
from reliability_core.measures.pairs import CoderPairs, pair_estimates
from reliability_core.measures.per_label import (
    LABEL_COLUMNS,
    cross_table,
    label_agreement,
    marginal_indices,
    paired_labels,
    pooled_table,
)
from reliability_core.measures.pools import OVERALL, ItemPool, pools_of
from reliability_core.measures.rows import COLUMNS, MetricRow, metric_row, rows_frame, set_row
from reliability_core.measures.sets import SET_METRICS, CodeSets
from reliability_core.measures.trees import Branches, branches_of

MOST_PAIRS_WITH_INTERVALS = 1000
MOST_BREAKDOWN_VALUES = 200
TARGETED_NOTE = "These units were picked as a model's least certain, so this is not the agreement in the corpus."
Metrics = str | Sequence[str] | None


def measure(ratings: Ratings, weight: Weight, tolerance: float = 0) -> Agreement:
    """A checked result in which nothing is computed yet."""
    require_overlap(ratings)
    result = Agreement(ratings, weight=weight, tolerance=tolerance)
    if tolerance and not any(panel.tolerance for panel in result.panels.values()):
        raise InputError("A tolerance needs ordered labels or measurements. Set the level.", see=["level", "labels"])
    for panel in result.panels.values():
        require_shared_labels(panel.item, ratings)
    return result


def drawing_whole(resampling: Resampling, ratings: Ratings, column: str | None) -> Resampling:
    """The groups of a column, or else each subject with all its occasions."""
    groups = ratings.repeated_subjects if column is None else _group_codes(ratings, column)
    return replace(resampling, groups=groups, are_subjects=column is None)


def _group_codes(ratings: Ratings, column: str) -> Array:
    codes, values = ratings.context_codes(column)
    if len(values) < 2:
        raise InputError(f"“{column}” has fewer than two groups to resample. Choose another column, or none.")
    return np.where(codes < 0, len(values) + np.arange(len(codes)), codes)  # a unit in no group stands alone


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """The coefficients of some ratings. Everything beyond ``metrics`` is computed when asked for."""

    ratings: Ratings
    requested: Metrics = None
    weight: Weight = "unweighted"
    resampling: Resampling = field(default_factory=Resampling)
    group: str | None = None
    tolerance: float = 0
    are_coders_sampled: bool = True  # not where they stand for one coder's occasions
    _coder_pairs: dict[str, CoderPairs] = field(default_factory=dict, init=False)

    @cached_property
    def panels(self) -> dict[str, Panel]:
        ratings = self.ratings
        shared = ratings.coders, self.weight, ratings.anonymous, None, self.tolerance, self.are_coders_sampled
        return {name: Panel(item, *shared) for name, item in ratings.items.items()}

    @cached_property
    def pools(self) -> dict[str, ItemPool]:
        """What each row's ``item`` stands for."""
        return pools_of(self.ratings.items.values())

    def pool(self, item: str | None) -> ItemPool:
        """By default all items together, or the only one."""
        name = OVERALL if item is None else item
        return self.pools.get(name) or self.pools[self.ratings.item(item).name]

    def panels_of(self, item: str | None) -> list[Panel]:
        return [self.panels[name] for name in self.pool(item).items]

    def resampled(self, resampling: Resampling, group: str | None) -> Agreement:
        """With other intervals, on the patterns that are already found."""
        return self._changed(resampling=drawing_whole(resampling, self.ratings, group), group=group)

    def at_occasion(self, name: object) -> Agreement:
        """The same on one occasion, with the subjects as units."""
        return replace(self, ratings=self.ratings.at_occasion(name)).resampled(self.resampling, self.group)

    def with_metrics(self, metrics: Metrics) -> Agreement:
        return self._changed(requested=metrics)

    def _changed(self, **changes: Any) -> Agreement:
        other = replace(self, **changes)
        vars(other).update(panels=self.panels, _coder_pairs=self._coder_pairs)
        return other

    def require_listed_labels(self) -> None:
        for panel in self.panels.values():
            require_listed_labels(panel.item)

    @cached_property
    def recommendation(self) -> Recommendation:
        """The metric that suits these ratings, and why."""
        return recommend_for(list(self.panels.values()))

    @cached_property
    def available_metrics(self) -> list[str]:
        """The metrics that apply to every item."""
        own = [applicable_metrics(panel) for panel in self.panels.values()]
        return [name for name in own[0] if all(name in names for names in own)]

    def title(self, metric: str, item: str | None = None) -> str:
        if metric in SET_METRICS:
            return f"Krippendorff's alpha on sets of codes ({SET_METRICS[metric]})"
        levels = {pool.level for pool in self.pools.values()} if item is None else {self.pool(item).level}
        title = metric_title(metric, levels.pop() if len(levels) == 1 else "nominal", self.weight)
        panels = self.panels.values() if item is None else self.panels_of(item)
        if METRICS[metric].tolerant and any(panel.tolerance for panel in panels):
            return f"{title} within {self.tolerance:g}"
        return f"{title} of the logarithms" if all(panel.scale.is_logarithmic for panel in panels) else title

    def inference(self, metric: str, item: str | None = None) -> Inference:
        require_choice("metric", metric, METRICS)
        return self._inference(metric, self.pool(item).name)

    @cached_method
    def _inference(self, metric: str, name: str) -> Inference:
        return estimate(metric, self.panels_of(name), self.resampling)

    def point(self, metric: str, item: str | None = None) -> float:
        """An estimate without the cost of its interval."""
        return point_estimate(metric, self.panels_of(item))

    @cached_method
    def row(self, metric: str, item: str | None = None) -> MetricRow:
        pool = self.pool(item)
        has_verdict = set(pool.items).isdisjoint(self.unsettled_items)
        figures = self.panels_of(item), self.inference(metric, item), self.resampling
        row = metric_row(pool.name, metric, *figures, has_verdict, self.ratings.repeated_subjects)
        return replace(row, notes=(TARGETED_NOTE, *row.notes)) if self.ratings.selected_for_errors else row

    @cached_property
    def unsettled_items(self) -> list[str]:
        """Those whose numbers may be categories or an ordered scale. They are given both ways, with no verdict."""
        return [name for name, item in self.ratings.items.items() if item.unsettled_numbers]

    def heavy_tailed_items(self, metric: str) -> list[str]:
        """Those on which a few extreme units decide this metric."""
        return [name for name, panel in self.panels.items() if panel.squares(metric) and panel.tails.are_heavy]

    @cached_property
    def analytic(self) -> Agreement:
        """The same, with the published large-sample intervals."""
        return self.resampled(Resampling("analytic", self.resampling.conf_level), self.group)

    def item_rows(self, metric: str) -> list[MetricRow]:
        return [self.row(metric, name) for name in self.panels]

    def pooled_rows(self, metric: str) -> list[MetricRow]:
        if not METRICS[metric].pools:
            return []
        return [self.row(metric, name) for name, pool in self.pools.items() if pool.is_pooled]

    def rows(self, metric: str) -> pd.DataFrame:
        """``metrics`` for any one metric."""
        return rows_frame([*self.item_rows(metric), *self.pooled_rows(metric)])

    def all_metrics(self, item: str | None = None) -> pd.DataFrame:
        """Every metric that applies to one item, or to the items pooled."""
        pool = self.pool(item)
        return rows_frame(self.row(metric, pool.name) for metric in self._metric_names(pool, "all"))

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row per item and metric; the rows for ``(overall)`` pool the items."""
        names = {name: self._metric_names(pool, self.requested) for name, pool in self.pools.items()}
        for metric in {metric for own in names.values() for metric in own}:
            reasons = [obstacle(metric, panel) for panel in self.panels.values()]
            if all(reasons) and not (metric == "krippendorff_ordinal" and self.unsettled_items):
                raise InputError(f"{sentence_case(METRICS[metric].title)} does not apply here: {reasons[0]}.")
        rows = [self.row(metric, item) for item, own in names.items() for metric in own]
        return rows_frame([*rows, *self._parent_rows(), *self._requested_set_rows()])

    @cached_property
    def trees(self) -> list[Branches]:
        return list(branches_of(self.ratings))

    def _parent_rows(self) -> list[MetricRow]:
        """Of the parents of yes/no items that are no item themselves. They are not pooled, as they repeat the rest."""
        ratings = self.ratings
        parents = {
            code: branches.items[code]
            for branches in self.trees
            for code in branches.parents
            if branches.question not in ratings.items and code not in ratings.items
        }
        above = replace(self, ratings=replace(ratings, items=parents))
        return [
            above.row(name, code) for code in parents for name in above._metric_names(above.pools[code], self.requested)
        ]

    def _requested_set_rows(self) -> list[MetricRow]:
        requested = [self.requested] if isinstance(self.requested, str) else self.requested or ["all"]
        named = [metric for metric in SET_METRICS if metric in requested]
        if named and not code_sets(self.ratings):
            raise InputError(f"{named[0]} needs sets of codes: several in a cell, or yes/no items.", see=["split"])
        metrics = SET_METRICS if "all" in requested and self.has_code_sets else named
        return [row for metric in metrics for row in self.set_rows(metric)]

    @property
    def has_code_sets(self) -> bool:
        """Whether the sheets gave several codes together, as opposed to a column for each."""
        return bool(self.ratings.code_sets) and any(len(items) > 1 for items in code_sets(self.ratings).values())

    @cached_property
    def _sets(self) -> dict[str, CodeSets]:
        """By the name of their row."""
        return {
            OVERALL if len(items) == len(self.panels) else f"(overall, {question or 'yes/no'})": CodeSets(
                [*items.values()]
            )
            for question, items in code_sets(self.ratings).items()
        }

    @cached_method
    def set_rows(self, metric: str) -> list[MetricRow]:
        """For ``alpha_masi`` or ``alpha_jaccard``: one for each question that takes several codes."""
        return [set_row(name, metric, sets, self.ratings, self.resampling) for name, sets in self._sets.items()]

    def _metric_names(self, pool: ItemPool, requested: Metrics) -> list[str]:
        widest = max(self.panels_of(pool.name), key=lambda panel: (panel.n_coders, panel.n_labels))
        if requested is None:
            names = default_metrics(widest)
            if "cohen_kappa" in names and max(panel.n_coders for panel in self.panels.values()) > 2:
                names.remove("cohen_kappa")
        else:
            names = [requested] if isinstance(requested, str) else list(dict.fromkeys(requested))
            for name in names:
                require_choice("metric", name, ["all", *METRICS, *SET_METRICS])
            names = [name for name in names if name not in SET_METRICS]
            if "all" in names:
                names = applicable_metrics(widest)
        if "krippendorff" in names and not set(pool.items).isdisjoint(self.unsettled_items):
            names = list(dict.fromkeys([*names, "krippendorff_ordinal"]))
        if pool.is_pooled:
            panels = self.panels_of(pool.name)
            names = [name for name in names if METRICS[name].pools and not obstacle(name, widest)]
            return [
                name for name in names if not METRICS[name].needs_order or all(each.scale.is_ordered for each in panels)
            ]
        return names

    @cached_property
    def n_units(self) -> int:
        """Units with two or more ratings on some item. One that has several occasions counts once."""
        return self.ratings.count_subjects([panel.pairable.unit for panel in self.panels.values()])

    @property
    def n_coders(self) -> int:
        return count_distinct([panel.item.coders for panel in self.panels.values()])

    @cached_property
    def indices(self) -> pd.DataFrame:
        """Per item: the number of labels, the prevalence and bias indices, and the highest possible kappa."""
        return pd.DataFrame([marginal_indices(p) | {"n_labels": p.n_labels} for p in self.panels.values()])

    def label_agreement(self, item: str | None = None) -> pd.DataFrame:
        panel = self.panels[self.ratings.item(item).name]
        if not panel.n_units or panel.scale.is_continuous:
            return pd.DataFrame(columns=LABEL_COLUMNS)
        return label_agreement(panel, self.resampling)

    @cached_property
    def categories(self) -> pd.DataFrame:
        """Agreement on each label of each item, with intervals."""
        return _stacked([self.label_agreement(item) for item in self.panels])

    @property
    def pair_metric(self) -> str:
        """Cohen's kappa, except for measurements, where exact matches mean nothing."""
        measured = any(panel.scale.is_measured or panel.scale.is_continuous for panel in self.panels.values())
        return "krippendorff" if measured and weight_name(self.weight) == "unweighted" else "cohen_kappa"

    def pair_estimates(self, item: str | None = None, metric: str | None = None) -> pd.DataFrame:
        """One metric for each pair of coders who overlap, without intervals."""
        self.require_named_coders()
        metric = metric or self.pair_metric
        name, panels = self.pool(item).name, self.panels_of(item)
        for panel in panels:
            if panel.item.name not in self._coder_pairs:
                self._coder_pairs[panel.item.name] = CoderPairs(panel)
        table = pair_estimates(panels, [self._coder_pairs[panel.item.name] for panel in panels], metric)
        coders = pd.Index(self.ratings.coders)
        names = {"item": name, "coder_a": coders[table.pop("first")], "coder_b": coders[table.pop("second")]}
        return pd.DataFrame({**names, "metric": metric, **table})

    def pair(self, first: str, second: str, item: str | None = None) -> Inference:
        """The pair metric of two coders, with its interval."""
        codes = self.ratings.coder_codes([first, second])
        panels = [Panel(p.item.of_coders(codes), p.coder_names, self.weight) for p in self.panels_of(item)]
        return estimate(self.pair_metric, panels, self.resampling)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Per item and pair of coders: percent agreement and kappa. Up to 1,000 rows get intervals."""
        tables = [
            self.pair_estimates(item).assign(percent_agreement=self.pair_estimates(item, "percent_agreement").estimate)
            for item in self.panels
        ]
        table = _stacked(tables)
        ends = np.full((len(table), 2), np.nan)
        if len(table) <= MOST_PAIRS_WITH_INTERVALS and self.resampling.bootstrap:
            ends[:] = [self.pair(row.coder_a, row.coder_b, row.item)[0][1:] for row in table.itertuples()]
        table[["ci_lower", "ci_upper"]] = ends
        return table[[*table.columns.drop("percent_agreement"), "percent_agreement"]]

    def paired_ratings(self, first: str, second: str, item: str | None = None) -> tuple[Panel, Array, Array, Array]:
        """The item's panel, the units that both coders rated, and each coder's label codes."""
        self.require_named_coders()
        panel = self.panels[self.ratings.item(item).name]
        return panel, *paired_labels(panel.item, *(self.ratings.coder_codes([name])[0] for name in (first, second)))

    def confusion(self, row_coder: str, column_coder: str, item: str | None = None) -> pd.DataFrame:
        """How many units got each pair of labels from the two coders."""
        panel, _, rows, columns = self.paired_ratings(row_coder, column_coder, item)
        require_within(
            sentence_case(item_phrase(panel.item.name)), panel.n_labels, MAX_LABELS, "different scores for a table"
        )
        index, header = (pd.Index(panel.scale.labels, name=coder) for coder in (row_coder, column_coder))
        return pd.DataFrame(cross_table(rows, columns, panel.n_labels), index, header)

    def confusion_among_all(self, item: str | None = None) -> pd.DataFrame:
        """The confusion tables of all pairs of coders added up, each pair taken both ways round."""
        panel = self.panels[self.ratings.item(item).name]
        require_within(
            sentence_case(item_phrase(panel.item.name)), panel.n_labels, MAX_LABELS, "different scores for a table"
        )
        index, header = (pd.Index(panel.scale.labels, name=name) for name in ("one coder", "another coder"))
        return pd.DataFrame(pooled_table(panel), index, header)

    def breakdown(self, column: str, metric: str | None = None, item: str | None = None) -> pd.DataFrame:
        """``metrics`` for each value of a context column, which goes in the column ``group``."""
        codes, values = self.ratings.context_codes(column)
        occasions = self.ratings.occasions and self.ratings.occasions.column
        if len(values) > MOST_BREAKDOWN_VALUES:
            raise InputError(
                f"“{column}” has {len(values):,} values, past the limit of {MOST_BREAKDOWN_VALUES} for a breakdown. "
                "Choose a column with fewer."
            )
        whole = self.metrics if metric is None else self.rows(metric)
        whole = whole[whole["item"].isin(list(self.pools)) & whole.metric.isin(list(METRICS))]
        whole = whole if item is None else whole[whole["item"] == self.pool(item).name]
        resampling = replace(self.resampling, groups=None) if column == (self.group or occasions) else self.resampling
        tables = []
        for code in np.unique(codes):
            part = replace(self, ratings=self.ratings.on_units(codes == code), resampling=resampling)
            rows = [part.row(row.metric, row.item) for row in whole.itertuples()]
            tables.append(rows_frame(rows).assign(group=values[code] if code >= 0 else "(empty)"))
        return _stacked(tables)[["group", *COLUMNS]]

    def probability_above(self, threshold: float, metric: str | None = None, item: str | None = None) -> float:
        """The probability, under the Bayesian bootstrap, that the coefficient is at least ``threshold``."""
        result = self
        if self.resampling.interval != "bayes" or not self.resampling.bootstrap:
            resampling = replace(self.resampling, interval="bayes", bootstrap=self.resampling.bootstrap or 1000)
            result = self.resampled(resampling, self.group)
        draws = result.inference(metric or self.recommendation.metric, item).draws[:, 0]
        return float(np.mean(draws[~np.isnan(draws)] >= threshold)) if not np.isnan(draws).all() else np.nan

    def standard_error(self, metric: str, item: str | None = None) -> float:
        """The large-sample standard error: Fleiss-Cohen-Everitt's for Cohen's kappa, Gwet's for the others."""
        is_formula = self.resampling.interval in FORMULAS and self.resampling.bootstrap
        result = self if is_formula else self.analytic
        return float(result.inference(metric, item).standard_error[0])

    def require_named_coders(self) -> None:
        if self.ratings.anonymous:
            raise InputError("The sheet does not say who gave which rating, so coders cannot be compared in pairs.")


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
