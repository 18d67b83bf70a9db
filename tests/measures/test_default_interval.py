"""The default interval is neither too narrow nor needlessly wide. The full study is in ``benchmarks/``."""

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from benchmarks.coverage_held_out import Cell, simulate_study, true_value
from reliability_core.planning.simulate import ordinal_table
from tests.studies import measurements


def width(sheet, metric="krippendorff", **options):
    row = rc.agreement(sheet, metrics=metric, **options).metrics.iloc[0]
    return row.ci_upper - row.ci_lower


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("seed", range(3))
def test_declaring_unused_labels_hardly_widens_it(level, seed):
    scores = 8 + ordinal_table(40, 2, (1, 2, 3, 2, 1), 0.85, np.random.default_rng(seed))
    sheet = pd.DataFrame(scores, columns=["ana", "luis"])
    declared = width(sheet, level=level, labels=range(21))
    assert declared < 1.3 * width(sheet, level=level)
    assert declared < 2 * width(sheet, level=level, interval="analytic")


@pytest.mark.parametrize("metric", ["krippendorff", "icc_1_1", "icc_3_1"])
@pytest.mark.parametrize("error", [0.05, 0.5])
def test_precise_measurements_keep_a_narrow_one(metric, error):
    sizes = measurements(error=error)
    assert width(sizes, metric, level="interval") < 2 * width(sizes, metric, level="interval", interval="analytic")


@pytest.mark.parametrize("coders", [2, 4])
def test_icc_2_1_covers_when_raters_differ(coders):
    cell, rng = Cell("rater effects", "icc_2_1", 150, coders, 0.7), np.random.default_rng(11)
    _, lower, upper = np.array([simulate_study(cell, cell.n, rng)("bayes") for _ in range(200)]).T
    assert np.mean((lower <= true_value(cell)) & (true_value(cell) <= upper)) >= 0.9


def test_heavy_tails_do_not_push_good_agreement_below_chance():
    skewed = np.exp((measurements(coders=("ana", "luis")).set_index("id") - 50) / 8)
    assert rc.agreement(skewed, level="interval", metrics="icc_2_1").metrics.ci_lower.item() > -0.1
