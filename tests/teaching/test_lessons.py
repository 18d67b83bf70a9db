import itertools
import re

import numpy as np
import pytest

import reliability_core as rc
from reliability_core.data.wording import decimal
from reliability_core.teaching import chance, practice


@pytest.mark.parametrize(
    ("name", "counts"),
    {"1a": [40, 9, 6, 45], "1b": [80, 10, 5, 5], "2a": [45, 15, 25, 15], "2b": [25, 35, 5, 35]}.items(),
)
def test_the_presets_are_feinstein_and_cicchettis_tables(name, counts):
    result = rc.agreement(chance.paradox(*chance.PARADOX_TABLES[name]).ratings)
    assert result.confusion("coder 1", "coder 2").to_numpy().ravel().tolist() == counts


def test_kappa_by_hand_fills_in_its_numbers():
    assert r"\frac{0.850 - 0.780}{1 - 0.780} = \text{0.318}" in chance.by_hand(80, 10, 5, 5).formulas[2]
    assert "undefined" in chance.by_hand(9, 0, 0, 0).takeaway


def test_guessers_agree_often_with_a_kappa_near_zero():
    assert chance.guessing(10, 1000, 0).chart.rows.estimate.tolist() == pytest.approx([0.82, 0], abs=0.06)


def test_the_wald_interval_misses_more_often():
    misses = [len(practice.hundred_studies(name, 20, 0.9, 20).chart.series[1].x) // 3 for name in ("bayes", "wald")]
    assert misses[0] < 10 < 25 < misses[1]


def test_a_wrong_order_costs_weighted_kappa_only():
    right, wrong = practice.near_misses(0.8, "alphabetical").chart.rows.estimate.to_numpy().reshape(2, 3)
    assert right[0] == pytest.approx(wrong[0])
    assert wrong[2] < right[0] < right[1] < right[2]


def test_a_model_looks_better_against_a_unanimous_reference():
    one, majority, unanimous = practice.collapsing(5, 40).chart.rows.estimate
    assert one < majority < unanimous


@pytest.mark.parametrize(
    ("n_coders", "level", "name"),
    [(2, "nominal", "Cohen"), (4, "nominal", "alpha"), (2, "ordinal", "(ordinal)"), (3, "interval", "ICC(2,1)")],
)
def test_the_advice_and_its_data_hold_on_the_analysis_pages(n_coders, level, name):
    lesson = practice.which_coefficient(n_coders, level, True, False)
    project = rc.Project(lesson.study())
    assert name in lesson.takeaway.split(":")[0]
    assert project.agreement().point(project.metric) == pytest.approx(lesson.chart.rows.estimate[0])


@pytest.mark.parametrize("agreed", [50, 51, 85, 99, 100])
@pytest.mark.parametrize("bias", [0, 50, 100])
@pytest.mark.parametrize("prevalence", [0, 10, 50, 100])
def test_the_paradox_is_explained_by_what_its_figures_show(agreed, prevalence, bias):
    lesson = chance.paradox(agreed, prevalence, bias)
    result = rc.agreement(lesson.ratings, metrics=list(chance.PARADOX_METRICS), bootstrap=0)
    kappa, alpha, ac1 = map(result.point, chance.PARADOX_METRICS)
    holds = {
        "undefined": np.isnan(kappa),
        "all three are 1": kappa == alpha == ac1 == 1,
        "nearly coincide": np.ptp([kappa, alpha, ac1]) < 0.05,
        "alpha expects more": ac1 > alpha,
        "rewards that bias": kappa > alpha,
    }
    said = [claim for claim in holds if claim in lesson.takeaway]
    assert said
    assert all(holds[claim] for claim in said), lesson.takeaway


@pytest.mark.parametrize("counts", list(itertools.product([0, 10_000], [1, 10], [0, 5], [5, 10_000])))
def test_the_sum_by_hand_comes_out(counts):
    observed, expected, _, _, kappa = re.findall(r"-?\d+\.\d+|\b1\b", chance.by_hand(*counts).formulas[2])
    assert decimal((float(observed) - float(expected)) / (1 - float(expected))) == kappa


@pytest.mark.parametrize("coders", [2, 3, 9])
@pytest.mark.parametrize("hard", [0, 5, 40, 95, 100])
def test_unanimity_is_said_to_flatter_only_where_it_does(coders, hard):
    lesson = practice.collapsing(coders, hard)
    _, majority, unanimous = lesson.chart.rows.estimate
    assert ("flatters" in lesson.takeaway) == (coders > 2 and 0 < hard < 100 and unanimous > majority + 0.02)


@pytest.mark.parametrize("yes", [5, 50, 95])
@pytest.mark.parametrize("units", [50, 1000])
def test_guessing_gives_the_figures_that_it_draws(yes, units):
    for pair in range(21):
        lesson = chance.guessing(yes, units, pair)
        kappa = lesson.chart.rows.estimate[1]
        assert decimal(kappa) in lesson.takeaway
        assert ("luck" in lesson.takeaway) == (abs(kappa) > 0.1)
