import pytest

import reliability_core as rc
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
    [(2, "nominal", "Cohen"), (4, "nominal", "alpha"), (2, "ordinal", "(ordinal)"), (3, "interval", "(interval)")],
)
def test_the_advice_and_its_data_hold_on_the_analysis_pages(n_coders, level, name):
    lesson = practice.which_coefficient(n_coders, level, True, False)
    project = rc.Project(lesson.study())
    assert name in lesson.takeaway.split(":")[0]
    assert project.agreement().point(project.metric) == pytest.approx(lesson.chart.rows.estimate[0])
