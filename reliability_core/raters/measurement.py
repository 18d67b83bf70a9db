"""How far a measurement can be trusted, in its own units."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import count_distinct
from reliability_core.data.errors import InputError, require_choice, require_number
from reliability_core.measures.coefficients.registry import METRICS, Panel
from reliability_core.measures.coefficients.reml import NoFit
from reliability_core.measures.coefficients.variances import VarianceFit, Variances
from reliability_core.measures.engine.intervals import student
from reliability_core.measures.result import Agreement

Z_95 = 1.96  # as the literature rounds it
FEWEST_DIFFERENCES, MOST_PAIRS = 3, 1000
ICCS = [name for name, metric in METRICS.items() if metric.icc_form]
ERROR_COLUMNS = [
    *["item", "var_units", "var_coders", "var_error", "sem", "sem_lower", "sem_upper"],
    *["sdc", "sdc_lower", "sdc_upper", "coders_needed", "note"],
]


def measured_panels(result: Agreement) -> list[Panel]:
    panels = [] if result.ratings.anonymous else result.panels.values()
    return [panel for panel in panels if panel.scale.is_measured and panel.scale.is_ordered and panel.n_units]


def _require_measured(result: Agreement) -> list[Panel]:
    if panels := measured_panels(result):
        return panels
    raise InputError("This needs measurements by named coders. Set an item's level to interval.", see=["level"])


def measurement_error(result: Agreement, icc: str = "icc_2_1", target: float = 0.9) -> pd.DataFrame:
    """The variance due to units, coders and error, and what follows from them.

    Parameters
    ----------
    result
        From ``agreement``, with measurements.
    icc
        The form whose model is meant. Under ``icc_1_1``, the coders' variance is part of the error.
    target
        The reliability that the mean of several coders should reach.

    Returns
    -------
    A row for each item of measurements: ``var_units``, ``var_coders`` and ``var_error``; the standard error of
    measurement, ``sem``, and the smallest detectable change, ``sdc``, with intervals; and ``coders_needed``.

    Examples
    --------
    >>> import reliability_core as rc
    >>> (row,) = rc.measurement_error(rc.load_sample("readers").agreement()).itertuples()
    >>> round(row.sdc / row.sem, 2)
    2.77
    """
    require_choice("ICC", icc, ICCS)
    require_number("The reliability to reach", target, 0.01, 0.999)
    rows = []
    for panel in _require_measured(result):
        fit = panel.variance_fit(icc)
        figures = {"note": f"Undefined: {fit}."} if isinstance(fit, NoFit) else _figures(fit, icc, target, result)
        rows.append({"item": panel.item.name, **figures})
    return pd.DataFrame(rows, columns=ERROR_COLUMNS).astype({"coders_needed": "Int64"})


def standard_error_of_measurement(variances: Variances) -> float:
    return np.sqrt(variances.coders + variances.error)


def _figures(fit: VarianceFit, icc: str, target: float, result: Agreement) -> dict[str, object]:
    model, _ = METRICS[icc].icc_form or (2, False)
    units, coders, error = fit.variances
    figures: dict[str, object] = {"var_units": units, "var_coders": coders if model > 1 else np.nan, "var_error": error}
    sem = fit.infer(standard_error_of_measurement, result.resampling)[0]
    for suffix, value in zip(("", "_lower", "_upper"), sem, strict=True):
        figures |= {f"sem{suffix}": value, f"sdc{suffix}": Z_95 * math.sqrt(2) * value}
    return figures | {"coders_needed": coders_needed(float(fit.variances.icc(model)), target), "note": ""}


def coders_needed(single: float, target: float) -> int | None:
    """By Spearman and Brown's formula."""
    if not single > 0:
        return None
    return max(1, math.ceil(round(target * (1 - single) / (single * (1 - target)), 9)))


class Limits(NamedTuple):
    """Of the second coder's scores minus the first's."""

    n_units: int
    bias: float
    bias_lower: float
    bias_upper: float
    low: float
    low_lower: float
    low_upper: float
    high: float
    high_lower: float
    high_upper: float


def pair_limits(result: Agreement, first: str, second: str, item: str) -> Limits:
    """Bland and Altman (1999). A group, or a subject on all its occasions, is taken to say no more than one unit."""
    panel, units, one, other = result.paired_ratings(first, second, item)
    n_units, groups = result.ratings.count_subjects([units]), result.resampling.groups
    n_apart = len(units) if groups is None else count_distinct([groups[units]])
    if n_apart < FEWEST_DIFFERENCES:
        return Limits(n_units, *[np.nan] * 9)
    differences = panel.scores[other] - panel.scores[one]
    bias, spread = differences.mean(), differences.std(ddof=1)
    reach = student(result.resampling, n_apart - 1) * spread if result.resampling.bootstrap else np.nan
    of_bias = reach / math.sqrt(n_apart)
    of_limit = reach * math.sqrt(1 / n_apart + Z_95**2 / (2 * (n_apart - 1)))
    centres = ((bias, of_bias), (bias - Z_95 * spread, of_limit), (bias + Z_95 * spread, of_limit))
    return Limits(n_units, *(float(value) for at, half in centres for value in (at, at - half, at + half)))


def limits_of_agreement(result: Agreement) -> pd.DataFrame:
    """Bland-Altman limits for each pair of coders, with their intervals.

    Parameters
    ----------
    result
        From ``agreement``, with measurements.

    Returns
    -------
    A row for each item and pair: the ``bias`` of ``coder_b`` against ``coder_a``, and the limits ``low`` and ``high``
    that hold 95% of their differences, each with ``_lower`` and ``_upper``. Of very many pairs, it has the 1,000 who
    share most.

    Examples
    --------
    >>> import reliability_core as rc
    >>> result = rc.agreement([10.0, 12.5, 9.0, 14.0], [10.5, 12.5, 10.0, 14.5], level="interval")
    >>> rc.limits_of_agreement(result)[["bias", "low", "high"]].round(2).to_numpy().tolist()
    [[0.5, -0.3, 1.3]]
    """
    rows = []
    for panel in _require_measured(result):
        pairs = result.pair_estimates(panel.item.name, "exact_agreement").nlargest(MOST_PAIRS, "n_units").sort_index()
        for item, first, second in pairs[["item", "coder_a", "coder_b"]].to_numpy():
            rows.append((item, first, second, *pair_limits(result, first, second, item)))
    return pd.DataFrame(rows, columns=["item", "coder_a", "coder_b", *Limits._fields])
