"""Lessons on practice: intervals, weights, collapsing coders, and the choice of a coefficient."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array
from reliability_core.data.attach import attach
from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.data.wording import counted, decimal, percent, sentence_case
from reliability_core.measures.coefficients.bands import LANDIS_KOCH
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.engine.intervals import INTERVALS, Resampling
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import Intervals, Plot, Series
from reliability_core.planning.simulate import nominal_table, ordinal_table, ratings_of_table, score_table, with_gaps
from reliability_core.reference.collapse import collapse
from reliability_core.teaching.lesson import NO_YES, Lesson, interval_row

GRADES = ("very low", "low", "medium", "high", "very high")
WRONG_ORDERS = {
    "alphabetical": tuple(sorted(GRADES)),
    "two swapped": ("very low", "medium", "low", "high", "very high"),
    "reversed": GRADES[::-1],
}
UNITS, FLATTERS_FROM = 300, 0.02


def hundred_studies(interval: str, n_units: int, kappa: float, yes_percent: int) -> Lesson:
    rng, shares = np.random.default_rng(0), (100 - yes_percent, yes_percent)
    studies = [ratings_of_table(nominal_table(n_units, 2, shares, kappa, rng), NO_YES) for _ in range(100)]
    results = [Agreement(each, resampling=Resampling(interval)) for each in studies]
    _, lower, upper = np.array([each.inference("cohen_kappa")[0] for each in results]).T
    holds, misses = (lower <= kappa) & (kappa <= upper), (lower > kappa) | (upper < kappa)
    series = []
    for name, kind, which in (("Holds the true kappa", "line", holds), ("Misses it", "both", misses)):
        heights = np.column_stack([lower, upper, np.full(100, np.nan)])[which].ravel()
        series.append(Series(name, np.repeat(np.flatnonzero(which) + 1, 3), heights, kind))
    n_undefined = 100 - holds.sum() - misses.sum()
    takeaway = (
        f"With {n_units} units a study, {holds.sum()} of {100 - n_undefined} intervals by the {INTERVALS[interval]} "
        f"hold the true kappa of {kappa:g}. “95%” promises that about 95 in 100 do, not that yours does."
    )
    if n_undefined:
        takeaway += f" In {counted(n_undefined, 'study', 'studies')}, one label never came up and kappa was undefined."
    chart = Plot(
        "A hundred studies",
        "Study",
        "95% interval of kappa",
        series,
        takeaway,
        y_marks=[(kappa, "truth")],
        x_range=(0, 110),
    )
    return Lesson(chart, takeaway, studies[0])


def near_misses(closeness: float, wrong_order: str) -> Lesson:
    table = ordinal_table(UNITS, 2, (1, 2, 3, 2, 1), closeness, np.random.default_rng(0))
    order = WRONG_ORDERS[wrong_order]
    right = ratings_of_table(table, GRADES, "ordinal")
    wrong = replace(right, items={UNNAMED_ITEM: right.item().rescaled(labels=order)})
    rows = [
        interval_row(sentence_case(weight), Agreement(ratings, weight=weight), "cohen_kappa", series=name)
        for name, ratings in (("Right order", right), (sentence_case(wrong_order), wrong))
        for weight in ("unweighted", "linear", "squared")
    ]
    chart = Intervals("Weights on an ordered scale", "Cohen's kappa", pd.DataFrame(rows), LANDIS_KOCH)
    plain, _, squared, _, _, misordered = map(decimal, chart.rows.estimate)
    effect = "stays the same, since every distance does" if wrong_order == "reversed" else f"is {misordered}"
    takeaway = (
        f"Counting every miss alike, kappa is {plain}. With partial credit for near misses (squared weights) it is "
        f"{squared}. In the order {' < '.join(order)}, it {effect}."
    )
    return Lesson(chart, takeaway, right)


def collapsing(n_coders: int, hard_percent: int) -> Lesson:
    """Everyone, the model too, is right on 97% of the easy units and on 65% of the hard ones."""
    rng = np.random.default_rng(0)
    truth, is_hard = rng.random((UNITS, 1)) < 0.5, rng.random((UNITS, 1)) < hard_percent / 100
    table = np.where(rng.random((UNITS, n_coders + 1)) < np.where(is_hard, 0.65, 0.97), truth, ~truth).astype(int)
    ratings = ratings_of_table(table, NO_YES, coders=["model", *(f"coder {number + 1}" for number in range(n_coders))])
    team, model = ratings.select(ratings.coders[1:]), ratings.select(["model"])
    results = {"one coder": Agreement(ratings.select(ratings.coders[:2]))}
    for method in ("majority", "unanimous"):
        results[method] = Agreement(attach(model, collapse(team, method).as_ratings(method)))
    rows = [
        interval_row(f"{sentence_case(name)} ({each.n_units} units)", each, "cohen_kappa")
        for name, each in results.items()
    ]
    majority, unanimous = results["majority"], results["unanimous"]
    against_majority, against_unanimous = majority.point("cohen_kappa"), unanimous.point("cohen_kappa")
    takeaway = (
        f"Of {UNITS} units, majority keeps {majority.n_units}, unanimous keeps {unanimous.n_units}, and soft keeps all "
        f"as shares. The same model scores {decimal(against_majority)} against the majority and "
        f"{decimal(against_unanimous)} against the unanimous reference."
    )
    is_kept = np.ptp(table[:, 1:], axis=1) == 0
    takeaway += " " + _what_unanimity_did(is_hard[:, 0], is_kept, n_coders, against_unanimous - against_majority)
    chart = Intervals("One model, three references", "The model's kappa", pd.DataFrame(rows), LANDIS_KOCH)
    return Lesson(chart, takeaway, ratings)


def _what_unanimity_did(is_hard: Array, is_kept: Array, n_coders: int, gain: float) -> str:
    if n_coders == 2:
        return "With two coders the two are the same reference: both drop every unit on which the coders differ."
    if is_hard.all() or not is_hard.any():
        kind = "hard" if is_hard.all() else "easy"
        return f"Every unit is {kind} here, so unanimity cannot pick out easier ones. It only keeps surer labels."
    shares = (
        f"Hard units are {percent(is_hard.mean())} of all, and {percent(is_hard[is_kept].mean())} of those that it "
        "keeps"
    )
    return (
        f"{shares}, which flatters the model."
        if gain > FLATTERS_FROM
        else f"{shares}; here that does not raise the score much."
    )


def which_coefficient(n_coders: int, level: str, has_gaps: bool, is_lopsided: bool) -> Lesson:
    rng, shares = np.random.default_rng(0), (30, 1, 1) if is_lopsided else (1, 1, 1)
    labels: tuple[str, ...] = ("topic A", "topic B", "topic C") if level == "nominal" else GRADES[1:4]
    if level == "interval":
        table = np.clip(50 + 15 * score_table(UNITS, n_coders, 0.7, rng), 0, 99).astype(int)
        labels = tuple(str(score + 1) for score in range(100))
    else:
        table = (nominal_table if level == "nominal" else ordinal_table)(UNITS, n_coders, shares, 0.7, rng)
    result = Agreement(ratings_of_table(with_gaps(table, 0.25 if has_gaps else 0, rng), labels, level))
    metric, reason = result.recommendation
    others = (
        ["icc_2_1", "krippendorff"]
        if level == "interval"
        else ["percent_agreement", "fleiss_kappa", "krippendorff", "gwet_ac"]
    )
    rows = [interval_row(sentence_case(METRICS[name].title), result, name) for name in dict.fromkeys([metric, *others])]
    takeaway = (
        f"Use {result.title(metric)}: {reason}. On simulated data like yours it is {decimal(result.point(metric))}."
    )
    if is_lopsided and level != "interval":
        takeaway += f" One label dominates, so give its prevalence too, and AC1 ({decimal(result.point('gwet_ac'))})."
    chart = Intervals("The recommended coefficient, and others", "Estimate with 95% interval", pd.DataFrame(rows))
    return Lesson(chart, takeaway, result.ratings)
