"""One metric on one item, or pooled over several, as a row of results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.data.wording import counted, sentence_case
from reliability_core.measures.coefficients.intraclass import icc_interval
from reliability_core.measures.coefficients.registry import METRICS, Panel, obstacle
from reliability_core.measures.engine.intervals import FORMULAS, Inference, Resampling, infer
from reliability_core.measures.engine.statistic import Statistic, pooled

COLUMNS = [
    *["item", "metric", "estimate", "ci_lower", "ci_upper", "interpretation"],
    *["n_units", "n_coders", "interval", "note"],
]
_NAN = np.full(1, np.nan)
UNDEFINED = Inference(_NAN, _NAN, _NAN, _NAN, np.zeros((0, 1)))


def statistics_for(metric: str, panels: Sequence[Panel]) -> list[Statistic]:
    """The metric's statistic for each panel that has the units for it."""
    usable = [panel for panel in panels if panel.n_units and not obstacle(metric, panel)]
    if METRICS[metric].complete_units:
        usable = [panel for panel in usable if len(panel.complete_patterns.units) > 1]
    return [panel.statistic(metric) for panel in usable]


def estimate(metric: str, panels: Sequence[Panel], resampling: Resampling) -> Inference:
    spec, statistics = METRICS[metric], statistics_for(metric, panels)
    if not statistics:
        return UNDEFINED
    if spec.icc_form and resampling.interval in FORMULAS and resampling.bootstrap and resampling.groups is None:
        point = infer(statistics, pooled, Resampling(bootstrap=0))
        if np.isnan(point.estimate[0]):
            return point
        ends = np.clip(icc_interval(statistics[0], *spec.icc_form, resampling.conf_level), spec.lowest, 1)
        return replace(point, lower=np.minimum(ends[:1], point.estimate), upper=np.maximum(ends[1:], point.estimate))
    if resampling.interval == "wald" and not spec.complete_units:
        statistics = [_with_chance_fixed(statistic) for statistic in statistics]
    n_rare = panels[0].n_rare if len(panels) == 1 and resampling.interval == "bayes" and resampling.bootstrap else None
    result = infer(
        statistics, pooled, resampling, (spec.lowest, 1.0), 1 / len(statistics), metric != "cohen_kappa", n_rare
    )
    if metric == "krippendorff" and resampling.interval == "analytic" and len(panels) == 1:
        # Gwet linearises alpha without its (n - 1) / n correction.
        n_ratings = len(panels[0].pairable.label)
        error = result.standard_error * n_ratings / (n_ratings - 1)
        lower, upper = (
            result.estimate + (end - result.estimate) * n_ratings / (n_ratings - 1) for end in _ends(result)
        )
        return replace(result, lower=np.maximum(lower, -1), upper=np.minimum(upper, 1), standard_error=error)
    return result


def _ends(result: Inference) -> tuple[Array, Array]:
    return result.lower, result.upper


def _with_chance_fixed(statistic: Statistic) -> Statistic:
    """The Wald error treats expected disagreement as known."""

    def compute(sums: Array) -> Array:
        return np.column_stack([statistic.compute(sums)[:, 0], np.full(len(sums), statistic.parts[0, 1])])

    return replace(statistic, compute=compute)


def metric_row(name: str, metric: str, panels: Sequence[Panel], result: Inference, how: Resampling) -> dict[str, Any]:
    spec, (value, lower, upper) = METRICS[metric], result[0]
    n_units = panels[0].n_units
    if len(panels) > 1:
        n_units = count_distinct([panel.pairable.unit for panel in panels])
    notes = []
    if reason := obstacle(metric, panels[0]):
        notes.append(f"Does not apply: {reason}.")
    elif spec.complete_units and n_units:
        complete = len(panels[0].complete_patterns.units)
        if complete < n_units:
            notes.append(f"Uses the {counted(complete, 'unit')} that every coder rated, of {n_units:,}.")
        n_units = complete
    if np.isnan(value) and not reason:
        notes.append(f"Undefined: {_why_undefined(panels, n_units, spec.complete_units)}.")
    if result.undefined_draws:
        notes.append(f"{result.undefined_draws:,} of {len(result.draws):,} draws were undefined and left out.")
    if span := spec.bands.span(lower, upper):
        notes.append(sentence_case(f"the interval spans {span}."))
    n_coders = count_distinct([panel.item.coders for panel in panels]) or panels[0].n_coders
    values = [name, metric, value, lower, upper, spec.bands.interpret(value), n_units, n_coders]
    return dict(zip(COLUMNS, [*values, how.interval if how.bootstrap else "none", " ".join(notes)], strict=True))


def _why_undefined(panels: Sequence[Panel], n_units: int, needs_complete_units: bool) -> str:
    if needs_complete_units and n_units < 2:
        return "fewer than two units were rated by every coder"
    if not n_units:
        return "no unit was rated by two coders"
    used = {panel.scale.labels[code] for panel in panels for code in np.flatnonzero(panel.pairable.label_counts)[:2]}
    if len(used) == 1:
        return f"every rating is “{used.pop()}”, so chance alone predicts full agreement"
    return "the ratings vary too little between units to tell them apart"
