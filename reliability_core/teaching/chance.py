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
LUCK, MOST_DIGITS = 0.1, 12
CLOSE = 0.05  # coefficients that differ by less nearly coincide
PARADOX_METRICS = {"cohen_kappa": "Cohen's kappa", "krippendorff": "Krippendorff's alpha", "gwet_ac": "Gwet's AC1"}


def guessing(yes_percent: int, n_units: int, seed: int) -> Lesson:
    table = nominal_table(n_units, 2, (100 - yes_percent, yes_percent), 0, np.random.default_rng(seed))
    result = Agreement(ratings_of_table(table, NO_YES))
    rows = [interval_row("Agreement", result, "percent_agreement"), interval_row("Kappa", result, "cohen_kappa")]
    marks = [(0, "chance"), (1, "perfect")]
    chart = Intervals("Two coders who guess", "Estimate with 95% interval", pd.DataFrame(rows), marks=marks)
    agreement, kappa = result.point("percent_agreement"), result.point("cohen_kappa")
    takeaway = f"Neither coder read a word, yet they agree on {percent(agreement)} of the units. "
    if np.isnan(kappa):
        takeaway += "Both gave one label throughout, so kappa is undefined. Try more units."
    else:
        takeaway += f"Kappa takes away what guessing gives, and is {decimal(kappa)}."
    if abs(kappa) > LUCK:
        takeaway += " That it is not zero is luck: try another pair, or more units."
    return Lesson(chart, takeaway, result.ratings)


def _two_by_two(both_yes: int, first_only: int, second_only: int, both_no: int) -> Agreement:
    counts = (both_yes, first_only, second_only, both_no)
    if not sum(counts):
        raise InputError("The table is empty. Put a count in at least one cell.")
    return Agreement(ratings_of_table(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0), NO_YES[::-1]))


def by_hand(both_yes: int, first_only: int, second_only: int, both_no: int) -> Lesson:
    result = _two_by_two(both_yes, first_only, second_only, both_no)
    n = result.n_units
    first_yes, second_yes = both_yes + first_only, both_yes + second_only
    first_no, second_no = n - first_yes, n - second_yes
    observed, kappa = result.point("percent_agreement"), result.point("cohen_kappa")
    chance = (first_yes * second_yes + first_no * second_no) / n**2
    digits = _digits_that_add_up(observed, chance, kappa)
    shown_observed, shown_chance = f"{observed:.{digits}f}", f"{chance:.{digits}f}"
    formulas = (
        rf"\text{{observed}} = \frac{{{both_yes} + {both_no}}}{{{n}}} = {shown_observed}",
        rf"\text{{chance}} = \frac{{{first_yes} \times {second_yes} + {first_no} \times {second_no}}}{{{n}^2}}"
        f" = {shown_chance}",
        rf"\kappa = \frac{{{shown_observed} - {shown_chance}}}{{1 - {shown_chance}}} = \text{{{decimal(kappa)}}}",
    )
    chart = Heatmap("The 2 × 2 table", result.confusion(*result.ratings.coders))
    return Lesson(chart, _by_hand_takeaway(observed, chance, kappa, digits), result.ratings, formulas)


def _digits_that_add_up(observed: float, chance: float, kappa: float) -> int:
    """As few as give the printed kappa when the reader does the sum."""
    for digits in range(3, MOST_DIGITS):
        shown_observed, shown_chance = round(observed, digits), round(chance, digits)
        if np.isnan(kappa):
            return digits
        if shown_chance < 1 and decimal((shown_observed - shown_chance) / (1 - shown_chance)) == decimal(kappa):
            return digits
    return MOST_DIGITS


def _by_hand_takeaway(observed: float, chance: float, kappa: float, digits: int) -> str:
    if np.isnan(kappa):
        return "Both coders always give one label, so chance leaves no room to do better, and kappa is undefined."
    shares = (
        f"The coders agree on {observed:.{digits - 2}%}, and their totals alone would give {chance:.{digits - 2}%}."
    )
    called = f"{decimal(kappa)}, called {LANDIS_KOCH.name_of(round(kappa, 3))}"
    if round(kappa, 3) < 0:
        return f"{shares} They do worse than chance, so kappa is below zero: {called}."
    return f"{shares} Kappa is the share of the remaining way that they went: {called}."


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
    why = _why_they_differ(studies[yes_percent], kappa, alpha, ac1)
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


def _why_they_differ(study: Agreement, kappa: float, alpha: float, ac1: float) -> str:
    indices = study.indices.iloc[0]
    if np.isnan(kappa):
        return "Every rating is the same label, so chance predicts it all, and kappa and alpha are undefined."
    if study.point("percent_agreement") == 1:
        return "The coders never differ, so all three are 1, however rare a label is."
    if np.ptp([kappa, alpha, ac1]) < CLOSE:
        return "The three nearly coincide."
    reasons = []
    if ac1 - alpha >= CLOSE / 2:
        reasons.append(
            f"“{indices.commonest_label}” is {percent(indices.commonest_share)} of the ratings, so alpha expects more "
            "agreement by chance than AC1 does."
        )
    if kappa - alpha >= CLOSE / 2:
        reasons.append(
            f"The coders' shares of “yes” differ by {100 * indices.bias_index:.0f} points. Kappa rewards that bias, "
            "and alpha does not."
        )
    return " ".join(reasons) or "The three are close."
