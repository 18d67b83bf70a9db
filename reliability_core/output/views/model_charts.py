"""A model against humans as charts."""

import numpy as np
import pandas as pd

from reliability_core.data.wording import decimal, listing, percent, sentence_case
from reliability_core.measures.coefficients.bands import LANDIS_KOCH
from reliability_core.output.charts.specs import Intervals, Plot, Series
from reliability_core.output.views.common import interval_chart, pool_phrase
from reliability_core.output.views.model import main_scores
from reliability_core.validation.gap import FEWEST_SHARED_UNITS
from reliability_core.validation.probability_scores import CHOSEN
from reliability_core.validation.result import Validation

MOST_PAIRS_DRAWN = 2000
SHARES = (-0.03, 1.03)  # an axis from 0 to 1, with room for the markers


def kappa_chart(result: Validation, model: str) -> Intervals:
    rows = main_scores(result, model)
    axis = f"Cohen's kappa with {percent(result.resampling.conf_level)} interval"
    return interval_chart(f"Kappa of {model} with the reference", axis, rows["item"], rows, bands=LANDIS_KOCH)


def ceiling_chart(result: Validation, model: str, item: str) -> Plot:
    pairs = result.pairs_of(model, item).dropna(subset="estimate")
    pairs = pairs[pairs.n_units >= FEWEST_SHARED_UNITS].nlargest(MOST_PAIRS_DRAWN, "n_units")
    gap = result.verdict(model, item).gap
    description = (
        f"Mean alpha is {decimal(gap.human_alpha)} between two humans and {decimal(gap.model_alpha)} "
        f"between {model} and a human."
    )
    scope = f", {pool_phrase(result.pools[item])}" if len(result.pools) > 1 else ""
    lowest = min(pairs.estimate.min(), 0) if len(pairs) else 0
    return Plot(
        f"Pairs of humans beside {model} with each human{scope}",
        x_title="Alpha of each pair",
        y_title="",
        series=[_row_of_pairs(pairs, "model and human", 0), _row_of_pairs(pairs, "two humans", 1)],
        description=description,
        x_range=(lowest + SHARES[0], SHARES[1]),
        y_range=(-0.6, 1.6),
        y_names=(f"{model} and a human", "Two humans"),
    )


def _row_of_pairs(pairs: pd.DataFrame, kind: str, height: int) -> Series:
    own = pairs[pairs.kind == kind]
    hover = [
        f"{each.coder_a} and {each.coder_b}: {decimal(each.estimate)} on {each.n_units:,} units"
        for each in own.itertuples()
    ]
    jitter = (np.arange(len(own)) % 5 - 2) * 0.09 if len(own) > 1 else np.zeros(len(own))
    return Series(kind, own.estimate, height + jitter, "points", hover)


def gap_chart(result: Validation, model: str) -> Intervals:
    rows = result.verdicts_of([model]).rename(columns={"gap": "estimate"})
    marks = [(-result.scoring.margin, "margin"), (0, "equal")]
    title = f"The gap between {model} and the humans"
    return interval_chart(title, "Gap in alpha: model minus humans", rows["item"], rows, marks=marks)


def calibration_chart(bins: pd.DataFrame) -> Plot:
    what = "the model's answer" if bins.label[0] == CHOSEN else f"“{bins.label[0]}”"
    hover = [
        f"{percent(row.stated)} stated, {percent(row.observed)} borne out, {row.n_units:,} units"
        for row in bins.itertuples()
    ]
    return Plot(
        "Calibration",
        x_title=f"Stated probability of {what}",
        y_title="Share borne out",
        series=[Series("Bins", bins.stated, bins.observed, "both", hover)],
        description=f"Calibration of {what}: {listing(hover, 10)}.",
        x_range=SHARES,
        y_range=SHARES,
        diagonal=(0, 1),
    )


def threshold_chart(rows: pd.DataFrame) -> Plot:
    best = rows.sort_values("f1", ascending=False).iloc[0]
    description = (
        f"Precision and recall for “{best.label}” by threshold. F1 is highest, {decimal(best.f1)}, "
        f"at {best.threshold:.2f}."
    )
    return Plot(
        "Precision and recall across thresholds",
        x_title=f"Say “{best.label}” from this probability",
        y_title="",
        series=[Series("Precision", rows.threshold, rows.precision), Series("Recall", rows.threshold, rows.recall)],
        description=description,
        y_range=SHARES,
    )


def prevalence_chart(rows: pd.DataFrame) -> Intervals:
    names = rows["item"] + ": " + rows.label if rows["item"].nunique() > 1 else rows.label
    rows = rows.assign(series=rows.share.map(sentence_case))
    return interval_chart("Prevalence in the corpus", "Share of units", names, rows)
