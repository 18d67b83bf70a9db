"""Every metric in the registry goes through the same tests."""

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.engine.intervals import INTERVALS
from tests.studies import wide

pytestmark = pytest.mark.parametrize("metric", METRICS)
FIGURES = ["estimate", "ci_lower", "ci_upper"]


@pytest.fixture(params=[0, 1])
def sheet(request, metric):
    coders = ("ana", "luis") if metric == "cohen_kappa" else ("ana", "luis", "bea")
    return wide(40, coders, ("1", "2", "3", "4"), missing=0.15 * request.param, seed=request.param)


def figures(sheet, metric, **options):
    return rc.agreement(sheet, metrics=metric, bootstrap=200, **options).metrics[FIGURES].iloc[0].tolist()


def test_row_order(sheet, metric):
    assert figures(sheet.sample(frac=1, random_state=1), metric) == pytest.approx(figures(sheet, metric))


def test_coder_order(sheet, metric):
    assert figures(sheet[["id", *sheet.columns[:0:-1]]], metric) == pytest.approx(figures(sheet, metric))


def test_label_renaming(sheet, metric):
    names = {"1": "zero", "2": "few", "3": "some", "4": "all"}
    renamed = figures(sheet.replace(names), metric, labels=list(names.values()))
    assert renamed == pytest.approx(figures(sheet, metric, labels=list(names)))


def test_text_against_numbers(sheet, metric):
    assert figures(sheet.set_index("id").astype(float), metric) == pytest.approx(figures(sheet, metric))


def test_added_empty_rows(sheet, metric):
    padded = pd.concat([pd.DataFrame({"id": ["e1", "e2"]}), sheet])
    assert figures(padded, metric) == pytest.approx(figures(sheet, metric))


def test_perfect_agreement_is_one_with_some_doubt_left(sheet, metric):
    value, lower, upper = figures(sheet.assign(**dict.fromkeys(sheet.columns[1:], sheet.ana)), metric)
    assert (value, upper) == pytest.approx((1, 1))
    assert 0.5 < lower < 1


def test_one_label_is_undefined_with_a_reason(sheet, metric):
    sheet = sheet.assign(**dict.fromkeys(sheet.columns[1:], "1"))
    if metric == "adjacent_agreement":
        with pytest.raises(rc.InputError, match="3 to 12 points"):
            rc.agreement(sheet, metrics=metric)
        return
    row = rc.agreement(sheet, metrics=metric).metrics.iloc[0]
    if metric.startswith(("percent", "exact")):
        assert row.estimate == 1
    else:
        assert row[FIGURES].isna().all()
        assert row.note.startswith("Undefined: ")


@pytest.mark.parametrize("interval", INTERVALS)
def test_intervals_are_seeded_labelled_and_in_range(sheet, metric, interval):
    first, again = (rc.agreement(sheet, metrics=metric, interval=interval, bootstrap=200).metrics for _ in range(2))
    pd.testing.assert_frame_equal(first, again)
    assert METRICS[metric].lowest <= first.ci_lower[0] <= first.estimate[0] <= first.ci_upper[0] <= 1
    assert first.interval[0] == ("pivot" if "by REML" in first.note[0] else interval)
    assert np.isnan(rc.agreement(sheet, metrics=metric, bootstrap=0).metrics.ci_lower[0])
