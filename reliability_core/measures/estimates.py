"""One metric with its interval, on one item or pooled over several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.measures.coefficients.intraclass import icc_interval
from reliability_core.measures.coefficients.registry import METRICS, Panel, obstacle
from reliability_core.measures.coefficients.reml import NoFit
from reliability_core.measures.engine.intervals import FORMULAS, Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, pooled

NO_INTERVAL = Resampling(bootstrap=0)
_NAN = np.full(1, np.nan)
UNDEFINED = Inference(_NAN, _NAN, _NAN, _NAN, np.zeros((0, 1)))


def statistics_for(metric: str, panels: Sequence[Panel]) -> list[Statistic]:
    """The metric's statistic for each panel that has the units for it."""
    usable = [panel for panel in panels if panel.n_units and not obstacle(metric, panel)]
    if METRICS[metric].complete_units:
        usable = [panel for panel in usable if len(panel.complete_patterns.units) > 1]
    return [panel.statistic(metric) for panel in usable]


def point_estimate(metric: str, panels: Sequence[Panel]) -> float:
    """Without the cost of an interval."""
    return estimate(metric, panels, NO_INTERVAL)[0][0]


def estimate(metric: str, panels: Sequence[Panel], resampling: Resampling) -> Inference:
    spec = METRICS[metric]
    if spec.icc_form and len(panels) == 1 and panels[0].is_fitted(metric):
        return _fitted_icc(panels[0], metric, spec.icc_form, resampling)
    statistics = statistics_for(metric, panels)
    if not statistics:
        return UNDEFINED
    if spec.icc_form and resampling.interval in FORMULAS and resampling.bootstrap and resampling.groups is None:
        return _with_f_interval(statistics[0], spec.icc_form, spec.lowest, resampling.conf_level)
    if resampling.interval == "wald" and not spec.complete_units:
        statistics = [_with_chance_fixed(statistic) for statistic in statistics]
    is_single = len(panels) == 1
    is_bayes = resampling.interval == "bayes" and resampling.bootstrap
    result = infer(
        statistics,
        pooled,
        resampling,
        bounds=(spec.lowest, 1.0),
        prior_share=1 / len(statistics),
        small_sample=metric != "cohen_kappa",
        n_rare=panels[0].n_rare if is_single and is_bayes else None,
    )
    if metric == "krippendorff" and resampling.interval == "analytic" and is_single:
        return _as_gwet_linearises_alpha(result, len(panels[0].pairable.label))
    return result


def _fitted_icc(panel: Panel, metric: str, form: tuple[int, bool], resampling: Resampling) -> Inference:
    fit, (model, is_averaged) = panel.variance_fit(metric), form
    if isinstance(fit, NoFit):
        return UNDEFINED
    n_averaged = fit.ratings_per_unit if is_averaged else 1
    return fit.infer(lambda variances: variances.icc(model, n_averaged), resampling, panel.are_coders_sampled)


def _with_f_interval(statistic: Statistic, form: tuple[int, bool], lowest: float, conf_level: float) -> Inference:
    point = infer([statistic], pooled, NO_INTERVAL)
    if np.isnan(point.estimate[0]):
        return point
    lower, upper = np.clip(icc_interval(statistic, *form, conf_level), lowest, 1)
    return replace(point, lower=np.minimum(lower, point.estimate), upper=np.maximum(upper, point.estimate))


def _as_gwet_linearises_alpha(result: Inference, n_ratings: int) -> Inference:
    """That is without alpha's correction of (n - 1) / n."""
    stretch = n_ratings / (n_ratings - 1)
    lower = result.estimate + (result.lower - result.estimate) * stretch
    upper = result.estimate + (result.upper - result.estimate) * stretch
    error = result.standard_error * stretch
    return replace(result, lower=np.maximum(lower, -1), upper=np.minimum(upper, 1), standard_error=error)


def _with_chance_fixed(statistic: Statistic) -> Statistic:
    """The Wald error treats expected disagreement as known."""

    def compute(sums: Array) -> Array:
        return np.column_stack([statistic.compute(sums)[:, 0], np.full(len(sums), statistic.parts[0, 1])])

    return replace(statistic, compute=compute)
