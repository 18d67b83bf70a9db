"""Lessons on chance: guessing coders, kappa by hand, and the kappa paradox."""

import numpy as np
import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.wording import decimal, percent
from reliability_core.measures.coefficients.bands import LANDIS_KOCH
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import Heatmap, Intervals, Plot, Series
from reliability_core.planning.simulate import nominal_table, ratings_of_table
from reliability_core.teaching.lesson import NO_YES, Lesson, interval_row

# Feinstein and Cicchetti (1990), as the arguments of ``paradox``.
PARADOX_TABLES = {"1a": (85, 47, 60), "1b": (85, 94, 67), "2a": (60, 75, 38), "2b": (60, 42, 88)}
PARADOX_METRICS = {"cohen_kappa": "Cohen's kappa", "krippendorff": "Krippendorff's alpha", "gwet_ac": "Gwet's AC1"}


def guessing(yes_percent: int, n_units: int, seed: int) -> Lesson:
    table = nominal_table(n_units, 2, (100 - yes_percent, yes_percent), 0, np.random.default_rng(seed))
    result = Agreement(ratings_of_table(table, NO_YES))
    rows = [interval_row("Agreement", result, "percent_agreement"), interval_row("Kappa", result, "cohen_kappa")]
    marks = [(0, "chance"), (1, "perfect")]
    chart = Intervals("Two coders who guess", "Estimate with 95% interval", pd.DataFrame(rows), marks=marks)
    takeaway = (
        f"Neither coder read a word, yet they agree on {percent(result.point('percent_agreement'))} of the units. "
        f"Kappa takes away what guessing gives, and is {decimal(result.point('cohen_kappa'))}."
    )
    if abs(result.point("cohen_kappa")) > 0.1:
        takeaway += " That it is not zero is luck: try another pair, or more units."
    return Lesson(chart, takeaway, result.ratings)


def _two_by_two(both_yes: int, first_only: int, second_only: int, both_no: int) -> Agreement:
    counts = (both_yes, first_only, second_only, both_no)
    if not sum(counts):
        raise InputError("The table is empty. Put a count in at least one cell.")
    return Agreement(ratings_of_table(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0), NO_YES[::-1]))


def by_hand(both_yes: int, first_only: int, second_only: int, both_no: int) -> Lesson:
    result = _two_by_two(both_yes, first_only, second_only, both_no)
    table = result.confusion(*result.ratings.coders)
    n, (first_yes, first_no), (second_yes, second_no) = result.n_units, table.sum(axis=1), table.sum()
    observed, kappa = result.point("percent_agreement"), result.point("cohen_kappa")
    chance = (first_yes * second_yes + first_no * second_no) / n**2
    formulas = (
        rf"\text{{observed}} = \frac{{{both_yes} + {both_no}}}{{{n}}} = {decimal(observed)}",
        rf"\text{{chance}} = \frac{{{first_yes} \times {second_yes} + {first_no} \times {second_no}}}{{{n}^2}}"
        f" = {decimal(chance)}",
        rf"\kappa = \frac{{{decimal(observed)} - {decimal(chance)}}}{{1 - {decimal(chance)}}}"
        rf" = \text{{{decimal(kappa)}}}",
    )
    takeaway = "Both coders always give one label, so chance leaves no room to do better, and kappa is undefined."
    if not np.isnan(kappa):
        takeaway = (
            f"The coders agree on {percent(observed)}, and their totals alone would give {percent(chance)}. Kappa is "
            f"the share of the remaining way that they went: {decimal(kappa)}, called {LANDIS_KOCH.name_of(kappa)}."
        )
    return Lesson(Heatmap("The 2 × 2 table", table), takeaway, result.ratings, formulas)


def paradox(n_agreed: int, yes_percent: int, one_way_percent: int) -> Lesson:
    """Of 100 units: the agreements, the share of those that are yes, and the share of disagreements one way round."""

    def study(yes: int) -> Agreement:
        both_yes, first_only = round(n_agreed * yes / 100), round((100 - n_agreed) * one_way_percent / 100)
        return _two_by_two(both_yes, first_only, 100 - n_agreed - first_only, n_agreed - both_yes)

    studies = {yes: study(yes) for yes in sorted({*range(0, 101, 10), 2, 5, 95, 98, yes_percent})}
    series = [
        Series(title, list(studies), [each.point(metric) for each in studies.values()])
        for metric, title in PARADOX_METRICS.items()
    ]
    kappa, alpha, ac1 = (studies[yes_percent].point(metric) for metric in PARADOX_METRICS)
    why = "With labels this even, and coders who lean alike, the three nearly coincide."
    if kappa - alpha > 0.02:
        why = "The coders lean opposite ways. Kappa rewards that bias, and alpha does not."
    elif not ac1 - kappa < 0.05:
        why = "One label dominates, so kappa and alpha expect much agreement by chance, and AC1 expects little."
    takeaway = f"At {n_agreed}% agreement, kappa is {decimal(kappa)}, alpha {decimal(alpha)} and AC1 {decimal(ac1)}."
    axes = "Prevalence: agreements that are “yes” (%)", "Coefficient"
    chart = Plot(
        "The kappa paradox",
        *axes,
        series,
        takeaway,
        x_marks=[(yes_percent, "now")],
        x_range=(-2, 102),
        y_range=(-0.4, 1.05),
    )
    return Lesson(chart, f"{takeaway} {why}", studies[yes_percent].ratings)
