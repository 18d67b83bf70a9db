from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from tests.measures.incomplete_designs import incomplete
from tests.studies import estimate, measurements

LME4 = pd.read_csv(Path(__file__).parents[1] / "measures" / "lme4_values.csv")
COLUMNS = {"id_col": "id", "coder_col": "rater", "label_col": "score", "level": "interval"}


@pytest.mark.parametrize("known", list(LME4.itertuples()), ids=list(LME4.design))
def test_variances_and_iccs_match_lme4(known):
    frame = incomplete(known.design)
    result = rc.agreement(frame, **COLUMNS)
    crossed, one_way = (rc.measurement_error(result, icc).iloc[0] for icc in ("icc_2_1", "icc_1_1"))
    found = [crossed.var_units, crossed.var_coders, crossed.var_error, one_way.var_units, one_way.var_error]
    assert found == pytest.approx(known[3:], abs=1e-4, rel=0)
    noise, k = known.coders + known.error, 1 / (1 / frame.id.value_counts()).mean()
    iccs = {
        "icc_2_1": known.units / (known.units + noise),
        "icc_2_k": known.units / (known.units + noise / k),
        "icc_3_1": known.units / (known.units + known.error),
        "icc_1_1": known.one_way_units / (known.one_way_units + known.one_way_error),
    }
    assert {name: estimate(result, name) for name in iccs} == pytest.approx(iccs, abs=1e-6)
    assert (crossed["sem"], crossed.sdc) == pytest.approx(np.sqrt(noise) * np.array([1, 1.96 * 2**0.5]), abs=1e-5)
    assert result.recommendation.metric == "icc_2_1"


def test_on_complete_data_the_variances_give_the_released_icc():
    sheet = measurements().assign(bea=lambda frame: frame.bea + 3)
    result = rc.agreement(sheet, level="interval")
    row = rc.measurement_error(result, target=0.95).iloc[0]
    single = row.var_units / (row.var_units + row.var_coders + row.var_error)
    assert single == pytest.approx(estimate(result, "icc_2_1"))
    reached = [k * single / (1 + (k - 1) * single) for k in (row.coders_needed - 1, row.coders_needed)]
    assert reached[0] < 0.95 <= reached[1]


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e5, 1e9)])
def test_the_fit_does_not_depend_on_the_unit_or_on_the_order_of_the_rows(scale, shift):
    frame = incomplete("two of five")
    moved = frame.assign(score=frame.score * scale + shift).sample(frac=1, random_state=0)
    found = [rc.agreement(each, metrics="icc_2_1", **COLUMNS).inference("icc_2_1")[0] for each in (frame, moved)]
    assert found[1] == pytest.approx(found[0], abs=1e-5)


TWO_OF_FIVE = incomplete("two of five")


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (TWO_OF_FIVE.head(8), "fewer than 5 units"),
        (TWO_OF_FIVE.assign(rater=[f"r{n}" for n in range(120)]), "overlap too little"),
        (TWO_OF_FIVE.assign(score=TWO_OF_FIVE.id + TWO_OF_FIVE.rater.str[1].astype(int)), "does not converge"),
    ],
)
def test_a_design_that_cannot_be_fitted_gets_a_reason_and_no_number(frame, reason):
    result = rc.agreement(frame, **COLUMNS)
    row = result.row("icc_2_1")
    assert not row.is_defined
    assert reason in row.note
    assert reason in rc.measurement_error(result).note[0]
    assert result.recommendation.metric == "krippendorff"


def test_a_change_between_rounds_uses_the_same_fitted_icc():
    earlier, later = (rc.agreement(incomplete(name), **COLUMNS) for name in ("one to six of twelve", "two of five"))
    (row,) = rc.compare_rounds(earlier, later, "icc_2_1").itertuples()
    assert (row.earlier, row.later) == (estimate(earlier, "icc_2_1"), estimate(later, "icc_2_1"))
    assert 0 < row.ci_lower < row.difference < row.ci_upper


def test_limits_match_bland_and_altman_1986():
    wright = [494, 395, 516, 434, 476, 557, 413, 442, 650, 433, 417, 656, 267, 478, 178, 423, 427]
    mini = [512, 430, 520, 428, 500, 600, 364, 380, 658, 445, 432, 626, 260, 477, 259, 350, 451]
    (row,) = rc.limits_of_agreement(rc.agreement({"mini": mini, "wright": wright}, level="interval")).itertuples()
    assert (row.bias, (row.high - row.bias) / 1.96) == pytest.approx((-2.1, 38.8), abs=0.05)
    assert (row.bias_lower, row.bias_upper) == pytest.approx((-22.0, 17.8), abs=0.1)
    assert row.high_upper - row.high == pytest.approx(2.12 * 16.3, rel=0.01)


def test_limits_without_intervals_keep_their_estimates():
    rows = rc.limits_of_agreement(rc.agreement(measurements(), level="interval", bootstrap=0))
    assert (rows.high.notna().all(), rows.high_upper.isna().all()) == (True, True)


def test_a_tolerance_allows_for_floating_point():
    sheet = {"ana": [1.0, 2.0, 3.0, 4.0], "luis": [1.1, 2.2, 3.0, 3.9], "bea": [1.2, 2.2, 3.0, None]}
    result = rc.agreement(sheet, tolerance=0.1, metrics=["percent_agreement", "exact_agreement", "percent_unanimous"])
    assert result.metrics.estimate.tolist() == pytest.approx([(2 / 3 + 1 / 3 + 1 + 1) / 4, (1 / 3 + 1) / 4, 1 / 2])
    assert result.title("percent_agreement") == "percent agreement within 0.1"
    with pytest.raises(rc.InputError, match="needs ordered labels"):
        rc.agreement(list("abc"), list("abb"), tolerance=1)


def test_ordered_scales_report_exact_and_adjacent_agreement():
    report = rc.report({"ana": [10, 20, 30, 40], "luis": [10, 30, 10, 40]}, level="ordinal")
    assert "Exact agreement was 50% (" in report.paragraph
    assert "agreement within 10 was 75% (" in report.paragraph


def test_screening_gives_conflicts_and_specific_agreement():
    pairs = [("Include", "Include")] * 15 + [("Include", "Exclude")] * 6 + [("Exclude", "Include")] * 4
    sheet = pd.DataFrame(pairs + [("Exclude", "Exclude")] * 75, columns=["ana", "luis"])
    (row,) = rc.screening(rc.agreement(sheet)).itertuples()
    assert (row.n_conflicts, row.positive, row.negative) == pytest.approx((10, 30 / 40, 150 / 160))
    report = rc.report(sheet)
    assert "There were 10 conflicts in 100 units (10%). Positive agreement (on including) was 75%" in report.paragraph
    assert report.tables["conflicts"].frame.Id.tolist() == [str(number) for number in range(16, 26)]
    assert "conflict" not in rc.report(sheet.replace({"Include": "warm", "Exclude": "cold"})).paragraph
