"""Every metric: its name, its bands, the data it applies to, and how it is built."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from reliability_core.data.caching import cached_method
from reliability_core.data.errors import MAX_LABELS, require_choice
from reliability_core.data.ratings import Item
from reliability_core.data.scale import MOST_POINTS
from reliability_core.data.wording import quoted
from reliability_core.measures.coefficients import chance, intraclass
from reliability_core.measures.coefficients.bands import KOO_LI, KRIPPENDORFF, LANDIS_KOCH, NEUENDORF, Bands
from reliability_core.measures.coefficients.reml import NoFit
from reliability_core.measures.coefficients.tolerance import agreement_within, takes_a_tolerance, usual_step
from reliability_core.measures.coefficients.variances import VarianceFit, fit_variances
from reliability_core.measures.coefficients.weights import (
    Weight,
    level_distance,
    weight_distance,
    weight_name,
    with_gaps_filled,
)
from reliability_core.measures.engine.distances import Distance
from reliability_core.measures.engine.patterns import Patterns, find_patterns
from reliability_core.measures.engine.prior import PseudoUnits, pseudo_units
from reliability_core.measures.engine.statistic import Statistic
from reliability_core.measures.engine.tails import Tails, allowing_for, tails_of

MANY_UNITS = 100
MOST_CODER_SUMS = 20_000  # for metrics that keep sums per coder or per pair


class Panel:
    """One item as rated by the chosen coders, with what its metrics share worked out once."""

    def __init__(
        self,
        item: Item,
        coder_names: tuple[str, ...],
        weight: Weight = "unweighted",
        anonymous: bool = False,
        prior: PseudoUnits | None = None,
        tolerance: float = 0,
        are_coders_sampled: bool = True,
    ) -> None:
        """``prior`` is for an item whose units stand for the cells of a table, and say nothing of the data."""
        self.are_coders_sampled = are_coders_sampled
        self.coder_names, self.weight, self.anonymous = coder_names, weight, anonymous
        self._prior = prior
        self.n_coders = len(item.coders)
        item = (item.pairable() if self.n_coders == 2 and not anonymous else item).rescaled()
        self.weighted = weight_name(weight) in ("linear", "squared")
        self.item = with_gaps_filled(item) if self.weighted else item
        self.scale = self.item.scale
        self.n_labels = len(self.scale)
        self.tolerance = tolerance if tolerance and takes_a_tolerance(self.scale) else 0
        self._statistics: dict[str, Statistic] = {}

    @cached_property
    def pairable(self) -> Item:
        return self.item.pairable()

    @cached_property
    def n_units(self) -> int:
        return int(np.count_nonzero(self.item.ratings_per_unit > 1))

    @cached_property
    def n_rare(self) -> int | None:
        """Units with any label but the commonest, or None for measurements."""
        if self.scale.is_continuous or self.scale.is_measured:
            return None
        item = self.pairable
        if self.n_units > MANY_UNITS and len(item.label) - item.label_counts.max() > MANY_UNITS * self.n_coders:
            return MANY_UNITS
        return len(np.unique(item.unit[item.label != item.label_counts.argmax()]))

    @cached_property
    def distance(self) -> Distance:
        return weight_distance(self.item, self.weight)

    @cached_property
    def prior(self) -> PseudoUnits:
        return self._prior or pseudo_units(self.item, self.weighted)

    @cached_property
    def patterns(self) -> Patterns:
        return find_patterns(self.item, self.prior)

    @cached_property
    def pairable_patterns(self) -> Patterns:
        return self.patterns if self.pairable is self.item else find_patterns(self.pairable, self.prior)

    @cached_property
    def patterns_by_coder(self) -> Patterns:
        return find_patterns(self.item, self.prior, by_coder=True)

    @cached_property
    def complete_patterns(self) -> Patterns:
        complete = self.item.where((self.item.ratings_per_unit == self.n_coders)[self.item.unit])
        return self.patterns_by_coder if complete is self.item else find_patterns(complete, self.prior, by_coder=True)

    @property
    def scores(self) -> np.ndarray:
        self.scale.require_order(self.item.name)
        return self.scale.scores if self.n_labels > 1 else np.arange(2.0)

    @cached_property
    def near_miss(self) -> float:
        """The tolerance, or else one step of a rating scale. It is 0 where there is neither."""
        is_rating_scale = 2 < self.n_labels <= MOST_POINTS and self.scale.level != "nominal" and self.scale.is_ordered
        return self.tolerance or (usual_step(self.scale) if is_rating_scale else 0)

    @property
    def counts_matches(self) -> bool:
        """Whether exact agreement says anything."""
        return not self.scale.is_continuous and (not self.scale.is_measured or self.n_labels <= MOST_POINTS)

    def is_fitted(self, metric: str) -> bool:
        """Whether the metric is an ICC that comes from fitted variances, as the design is incomplete."""
        if not METRICS[metric].icc_form or obstacle(metric, self):
            return False
        return len(self.item.label) < self.n_coders * int(np.count_nonzero(self.item.ratings_per_unit))

    def variance_fit(self, icc: str) -> VarianceFit | NoFit:
        """For this form of the ICC."""
        model, _ = METRICS[icc].icc_form or (2, False)
        return self._variance_fit(model > 1)

    @cached_method
    def _variance_fit(self, by_coder: bool) -> VarianceFit | NoFit:
        return fit_variances(self.item, by_coder)

    @cached_property
    def tails(self) -> Tails:
        return Tails(0.0, self.n_units) if self._prior else tails_of(self.pairable)

    def squares(self, metric: str) -> bool:
        """Whether the metric squares the differences of the scores as they are, which lets extreme ones decide."""
        if metric == "krippendorff":
            return self.scale.level == "interval"
        return bool(METRICS[metric].icc_form) or (METRICS[metric].weighted and weight_name(self.weight) == "squared")

    def statistic(self, metric: str) -> Statistic:
        if metric not in self._statistics:
            statistic = METRICS[metric].build(self)
            self._statistics[metric] = allowing_for(self.tails, statistic) if self.squares(metric) else statistic
        return self._statistics[metric]


@dataclass(frozen=True)
class Metric:
    title: str
    build: Callable[[Panel], Statistic]
    short: str = "kappa"  # as in "the pooled kappa"
    work: str | None = None  # its key among the works cited
    bands: Bands = LANDIS_KOCH
    lowest: float = -1.0
    corrects_chance: bool = True  # 0 is what chance gives
    falls_with_prevalence: bool = False
    weighted: bool = False  # it takes weights
    weighted_title: str | None = None  # where weights change its name ...
    weighted_work: str | None = None  # ... or its source
    tolerant: bool = False  # it takes a tolerance
    by_coder: bool = False  # it needs to know who gave each rating
    needs_order: bool = False
    complete_units: bool = False  # it uses only the units that every coder rated
    pools: bool = True  # its two parts may be summed over items
    icc_form: tuple[int, bool] | None = None  # the model, and whether it is for the mean of the coders
    form_in_words: str = ""


def _alpha(panel: Panel) -> Statistic:
    if panel.scale.level == "ordinal":
        return _ordinal_alpha(panel)
    return chance.krippendorff_alpha(panel.pairable_patterns, level_distance(panel.item))


def _ordinal_alpha(panel: Panel) -> Statistic:
    if panel.scale.level == "nominal":
        return Panel(panel.item.rescaled("ordinal"), panel.coder_names, anonymous=True).statistic("krippendorff")
    if panel.n_labels < 2:
        return chance.krippendorff_alpha(panel.pairable_patterns, level_distance(panel.item))
    order = np.argsort(panel.scores)
    if panel.scale.is_continuous:
        distance = chance.ranked_distance(panel.pairable.label_counts, order)
        return chance.krippendorff_alpha(panel.pairable_patterns, distance)
    return chance.ordinal_alpha(panel.pairable_patterns, order)


def _conger(panel: Panel) -> Statistic:
    return chance.conger_kappa(panel.patterns_by_coder, panel.distance)


def _icc(model: int, averaged: bool, panel: Panel) -> Statistic:
    statistic = intraclass.icc(panel.complete_patterns, panel.scores, model, averaged)
    return statistic if panel.are_coders_sampled else replace(statistic, compute_drawn=None)


def _agreement_within(panel: Panel, tolerance: float) -> Statistic:
    if not tolerance:
        return chance.percent_agreement(panel.patterns, panel.n_labels)
    return agreement_within(panel.patterns, panel.scale, tolerance)


def _unanimous(panel: Panel) -> Statistic:
    if not panel.tolerance:
        return chance.percent_unanimous(panel.patterns)
    return agreement_within(panel.patterns, panel.scale, panel.tolerance, of_all=True)


_share = partial(Metric, short="agreement", bands=NEUENDORF, lowest=0.0, corrects_chance=False)


def _icc_metric(model: int, averaged: bool) -> Metric:
    return Metric(
        f"ICC({model},{'k' if averaged else 1})",
        partial(_icc, model, averaged),
        short="ICC",
        work="shrout1979",
        bands=KOO_LI,
        lowest=-np.inf if averaged else -1.0,
        by_coder=True,
        needs_order=True,
        complete_units=True,
        pools=False,
        icc_form=(model, averaged),
        form_in_words=f"{ICC_MODELS[model]}, {'mean of the coders' if averaged else 'one coder'}",
    )


ICC_MODELS = {1: "different coders per unit", 2: "absolute agreement", 3: "consistency"}
METRICS: dict[str, Metric] = {
    "percent_agreement": _share(
        "percent agreement", lambda panel: _agreement_within(panel, panel.tolerance), tolerant=True
    ),
    "exact_agreement": _share("exact agreement", lambda panel: _agreement_within(panel, 0)),
    "adjacent_agreement": _share(
        "adjacent agreement", lambda panel: _agreement_within(panel, panel.near_miss), needs_order=True
    ),
    "percent_unanimous": _share("share unanimous", _unanimous, tolerant=True),
    "cohen_kappa": Metric(
        "Cohen's kappa",
        _conger,
        work="cohen1960",
        falls_with_prevalence=True,
        weighted=True,
        weighted_work="cohen1968",
        by_coder=True,
    ),
    "fleiss_kappa": Metric(
        "Fleiss' kappa",
        lambda panel: chance.fleiss_kappa(panel.patterns, panel.distance),
        work="fleiss1971",
        falls_with_prevalence=True,
        weighted=True,
    ),
    "krippendorff": Metric(
        "Krippendorff's alpha",
        _alpha,
        short="alpha",
        work="krippendorff2018",
        bands=KRIPPENDORFF,
        falls_with_prevalence=True,
    ),
    "krippendorff_ordinal": Metric(
        "Krippendorff's ordinal alpha",
        _ordinal_alpha,
        short="alpha",
        work="krippendorff2018",
        bands=KRIPPENDORFF,
        needs_order=True,
    ),
    "conger_kappa": Metric(
        "Conger's kappa", _conger, work="conger1980", falls_with_prevalence=True, weighted=True, by_coder=True
    ),
    "light_kappa": Metric(
        "Light's kappa",
        lambda panel: chance.light_kappa(panel.patterns_by_coder, panel.distance),
        work="light1971",
        falls_with_prevalence=True,
        weighted=True,
        by_coder=True,
        pools=False,
    ),
    "gwet_ac": Metric(
        "Gwet's AC1",
        lambda panel: chance.gwet_ac(panel.patterns, panel.distance, panel.n_labels),
        short="coefficient",
        work="gwet2008",
        weighted=True,
        weighted_title="Gwet's AC2",
    ),
    "brennan_prediger": Metric(
        "Brennan-Prediger kappa (PABAK)",
        lambda panel: chance.brennan_prediger(panel.patterns, panel.distance, panel.n_labels),
        work="brennan1981",
        weighted=True,
        weighted_title="Brennan-Prediger kappa",
    ),
    "kendall_w": Metric(
        "Kendall's W",
        lambda panel: intraclass.kendall_w(panel.complete_patterns, panel.scores),
        short="W",
        work="kendall1939",
        lowest=0.0,
        corrects_chance=False,
        by_coder=True,
        needs_order=True,
        complete_units=True,
        pools=False,
    ),
    **{f"icc_{model}_1": _icc_metric(model, averaged=False) for model in ICC_MODELS},
    **{f"icc_{model}_k": _icc_metric(model, averaged=True) for model in ICC_MODELS},
}


def metric_title(metric: str, level: str = "nominal", weight: Weight = "unweighted") -> str:
    """The metric's name with the level, the weights or the form that it used."""
    require_choice("metric", metric, METRICS)
    spec = METRICS[metric]
    if metric == "krippendorff" and level != "nominal":
        return f"{spec.title} ({level})"
    if spec.weighted and weight_name(weight) != "unweighted":
        return f"{spec.weighted_title or spec.title} ({weight_name(weight)} weights)"
    return f"{spec.title} ({spec.form_in_words})" if spec.form_in_words else spec.title


def obstacle(metric: str, panel: Panel) -> str | None:
    """Why ``metric`` does not apply to this panel, if it does not."""
    spec = METRICS[metric]
    if spec.by_coder and panel.anonymous:
        return "it needs to know who gave each rating, which this sheet does not say"
    if metric == "cohen_kappa" and panel.n_coders > 2:
        return f"it compares two coders, not {panel.n_coders:,}; choose two, or use conger_kappa"
    if spec.needs_order and not panel.scale.is_ordered:
        unplaced = [panel.scale.labels[code] for code in np.flatnonzero(np.isnan(panel.scale.scores))]
        return f"it needs an order for {quoted(unplaced, 4)}; list the labels from lowest to highest"
    if metric == "adjacent_agreement" and not panel.near_miss:
        return f"it needs an ordered scale of 3 to {MOST_POINTS} points, or a tolerance"
    if spec.weighted and panel.n_labels > MAX_LABELS and (metric == "gwet_ac" or panel.distance.width > MAX_LABELS):
        return f"it takes at most {MAX_LABELS:,} different scores"
    blocks = {"conger_kappa": panel.n_coders, "light_kappa": panel.n_coders * (panel.n_coders - 1)}.get(metric)
    if blocks and blocks * (panel.distance.width + 1) > MOST_CODER_SUMS:
        return f"{panel.n_coders:,} coders need over {MOST_CODER_SUMS:,} sums, its limit; use fleiss_kappa"
    return None


def default_metrics(panel: Panel) -> list[str]:
    if panel.scale.is_measured:
        names = ["icc_2_1", "krippendorff"]
        names += [name for name, spec in METRICS.items() if spec.icc_form and name not in names]
        names += ["cohen_kappa"] if weight_name(panel.weight) != "unweighted" else []
    else:
        names = ["percent_agreement", "cohen_kappa", "fleiss_kappa", "krippendorff"]
    if panel.tolerance:
        names = list(dict.fromkeys([*names, "percent_agreement", "exact_agreement"]))
    return [name for name in names if not obstacle(name, panel)]


def applicable_metrics(panel: Panel) -> list[str]:
    return [name for name in METRICS if _is_meaningful(name, panel) and not obstacle(name, panel)]


def _is_meaningful(metric: str, panel: Panel) -> bool:
    if metric == "krippendorff_ordinal":  # on a stated level, alpha itself takes the right form
        return panel.item.unsettled_numbers is not None
    if metric in ("exact_agreement", "adjacent_agreement"):  # otherwise it would repeat percent agreement
        return bool(panel.tolerance) == (metric == "exact_agreement")
    if METRICS[metric].needs_order:
        return panel.scale.level != "nominal"
    counts_exact_matches = METRICS[metric].weighted and weight_name(panel.weight) == "unweighted"
    return not (panel.scale.is_continuous and counts_exact_matches)
