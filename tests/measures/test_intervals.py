import numpy as np
import pandas as pd
import pytest
from scipy import stats

import reliability_core as rc
from benchmarks.coverage import Cell, run_cell
from tests.studies import long, wide

PAIR = ("ana", "luis")


def ends(source, metric="cohen_kappa", **options):
    return rc.agreement(source, metrics=metric, **options).metrics[["ci_lower", "ci_upper"]].iloc[0].tolist()


def kappa(first, second):
    chance = sum(np.mean(first == label) * np.mean(second == label) for label in np.unique(first))
    return (np.mean(first == second) - chance) / (1 - chance)


def test_thirty_agreements_out_of_thirty_leave_doubt():
    sheet = pd.DataFrame(dict.fromkeys(PAIR, ["yes"] * 13 + ["no"] * 17))
    assert ends(sheet, bootstrap=20_000) == pytest.approx([0.77, 1], abs=0.03)
    assert ends(sheet, interval="percentile") == ends(sheet, interval="wald") == [1, 1]


def test_wald_is_the_simple_formula():
    sheet = wide(coders=PAIR)
    value, observed = kappa(sheet.ana, sheet.luis), np.mean(sheet.ana == sheet.luis)
    error = np.sqrt(observed * (1 - observed) / 60) * (1 - value) / (1 - observed)
    assert ends(sheet, interval="wald", conf_level=0.9) == pytest.approx(stats.norm.interval(0.9, value, error))


@pytest.mark.parametrize("interval", ["percentile", "bca"])
def test_bootstraps_match_scipy(interval):
    sheet = wide(50, PAIR, kappa=0.75)
    columns = [pd.Categorical(sheet[coder]).codes for coder in PAIR]
    expected = stats.bootstrap(columns, kappa, paired=True, vectorized=False, n_resamples=6000, method=interval, rng=0)
    assert ends(sheet, interval=interval, bootstrap=20_000) == pytest.approx(
        tuple(expected.confidence_interval), abs=0.015
    )


def test_undefined_draws_are_counted():
    sheet = pd.DataFrame(dict.fromkeys(PAIR, ["yes"] + ["no"] * 9))
    assert "draws were undefined" in rc.agreement(sheet, metrics="cohen_kappa", interval="percentile").metrics.note[0]


def test_copies_of_a_unit_add_nothing_when_resampled_as_a_group():
    sheet = wide(100, PAIR).rename(columns={"id": "group"})
    copies = pd.concat([sheet] * 9, ignore_index=True).reset_index(names="id")
    width = np.ptp(ends(sheet.drop(columns="group")))
    assert np.ptp(ends(copies, group="group")) == pytest.approx(width, rel=0.15)
    assert np.ptp(ends(copies)) == pytest.approx(width / 3, rel=0.15)


def test_several_items_resample_whole_units():
    one = long(["tone"], n=300, coders=PAIR)
    copies = pd.concat([one.assign(item=name) for name in "abcd"])
    overall = rc.agreement(copies).row("cohen_kappa", "(overall)")
    assert overall.ci_upper - overall.ci_lower == pytest.approx(np.ptp(ends(one)), rel=0.1)


def test_many_distinct_patterns_agree_with_the_formula():
    scores = np.random.default_rng(0).normal(size=(20_000, 3)) + np.random.default_rng(1).normal(size=(20_000, 1))
    drawn, formula = (ends(scores, "krippendorff", level="interval", interval=name) for name in ("bayes", "analytic"))
    assert drawn == pytest.approx(formula, abs=0.0015)


def test_a_difference_is_paired():
    sheet = wide(400).assign(bea=lambda frame: frame.luis.where(frame.index >= 20, frame.ana))
    first, second = (rc.agreement(sheet, coders=["ana", other]) for other in ("luis", "bea"))
    row = rc.difference(first, second).iloc[0]
    assert row.difference == pytest.approx(kappa(sheet.ana, sheet.bea) - kappa(sheet.ana, sheet.luis))
    assert row.ci_upper - row.ci_lower < np.ptp(ends(sheet[list(PAIR)])) / 2


def test_the_probability_of_clearing_a_threshold_follows_the_interval():
    result = rc.agreement(wide(500, PAIR), bootstrap=4000)
    row = result.row("cohen_kappa")
    chances = [result.probability_above(getattr(row, name)) for name in ("ci_lower", "estimate", "ci_upper")]
    assert chances == pytest.approx([0.975, 0.5, 0.025], abs=0.05)


def test_the_default_holds_on_a_rare_theme_where_the_others_miss():
    row = run_cell(Cell("nominal", "cohen_kappa", "95/5", 30, 2, 0.9), 300)
    assert row["bayes"] > 0.9
    assert max(row["percentile"], row["wald"], row["analytic"]) < 0.6
