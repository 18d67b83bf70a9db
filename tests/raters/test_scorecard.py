import io

import docx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from tests.raters.essays import calibration
from tests.studies import measurements

ESSAYS = calibration()
RATERS = ["Ana", "Luis", "Bea", "Omar"]


def test_each_row_matches_a_plain_calculation():
    rows = rc.scorecard(ESSAYS, reference="gold", occasion_col="week")
    assert len(rows) == 24
    for row in rows.itertuples():
        own, gold = ESSAYS[ESSAYS.week == int(row.occasion)][[row.coder, "gold"]].to_numpy().T
        kappa = cohen_kappa_score(own, gold, labels=range(1, 7), weights="quadratic")
        expected = len(own), np.mean(own == gold), np.mean(abs(own - gold) <= 1), kappa, np.mean(own - gold)
        assert (row.n, row.exact, row.within_tolerance, row.kappa, row.bias) == pytest.approx(expected)
        wilson = binomtest(int(sum(own == gold)), len(own)).proportion_ci(method="wilsoncc")
        assert (row.exact_lower, row.exact_upper) == pytest.approx(tuple(wilson))


def test_drift_and_harshness_are_flagged_and_accurate_raters_are_not():
    rows = rc.scorecard(ESSAYS, occasion_col="week", by_occasion=False, pass_mark=0.7).set_index("coder")
    assert rows.lean.to_dict() == {"Ana": "", "Luis": "", "Bea": "lower", "Omar": ""}
    assert rows.bias_trend.to_dict() == {"Ana": "", "Luis": "", "Bea": "", "Omar": "rising"}
    assert rows.passed.tolist() == [True, True, False, False]


@pytest.mark.parametrize("raters", [RATERS[:3], RATERS])
def test_without_gold_one_harsh_rater_makes_nobody_lenient(raters):
    rows = rc.scorecard(ESSAYS[["essay", *raters]]).set_index("coder")
    assert rows.lean[:3].tolist() == ["", "", "lower"]
    others = ESSAYS[raters[1:]]
    assert rows.bias["Ana"] == pytest.approx((ESSAYS.Ana - others.median(axis=1)).mean())
    assert rows.exact["Ana"] == pytest.approx(others.eq(ESSAYS.Ana, axis=0).to_numpy().mean())


def test_against_decisions_only_the_decided_units_count():
    project = rc.load_sample("rubric").decide("E01", "style", "advanced").decide("E02", "style", "beginning")
    given = project.study.ratings.to_frame().query("item == 'style' and coder == 'rater_1'").set_index("id").label
    row = rc.scorecard(project, against="decisions").iloc[0]
    assert (row.n, row.exact) == (2, np.mean([given["E01"] == "advanced", given["E02"] == "beginning"]))
    with pytest.raises(rc.InputError, match="no decisions"):
        rc.scorecard(ESSAYS, occasion_col="week", against="decisions")


def test_unordered_labels_get_no_bias_and_a_plain_kappa():
    words = ESSAYS[["Ana", "gold"]].map(lambda score: "abcdef"[score - 1])
    (row,) = rc.scorecard(words, reference="gold").itertuples()
    assert row.kappa == pytest.approx(cohen_kappa_score(words.Ana, words.gold))
    assert np.isnan([row.bias, row.within_tolerance]).all()


@pytest.mark.parametrize("choices", [{"reference": "Luis"}, {"against": "others"}])
def test_a_page_has_the_raters_misses_and_no_other_name(choices):
    page = docx.Document(io.BytesIO(rc.scorecard_pages(ESSAYS, occasion_col="week", **choices)["Ana.docx"]))
    assert not any(name in page.element.xml for name in RATERS[1:])
    if "reference" in choices:
        assert {row.cells[0].text for row in page.tables[-1].rows[1:]} == set(ESSAYS.essay[ESSAYS.Ana != ESSAYS.Luis])


def test_the_command_gives_the_same_rows_and_writes_the_pages(command, write, tmp_path):
    path = write("essays.csv", ESSAYS.to_csv(index=False))
    flags = "--occasion-col", "week", "--table", "occasions", "--tolerance", 0, "--pages", tmp_path / "pages"
    printed = pd.DataFrame(command("scorecard", path, *flags, "--format", "json").json)
    expected = rc.scorecard(path, occasion_col="week", tolerance=0)
    pd.testing.assert_frame_equal(printed.drop(columns="passed"), expected.drop(columns="passed"), check_dtype=False)
    assert printed.exact.equals(printed.within_tolerance)
    assert sorted(each.stem for each in (tmp_path / "pages").iterdir()) == sorted(RATERS)


def test_without_gold_one_drifting_rater_makes_nobody_else_drift():
    rows = rc.scorecard(ESSAYS[["essay", "week", "Ana", "Luis", "Omar"]], occasion_col="week", by_occasion=False)
    assert rows.bias_trend.tolist() == ["", "", "rising"]


def test_measurements_fail_no_pass_mark_on_exact_agreement():
    assert rc.scorecard(measurements(), pass_mark=0.7).passed.isna().all()
    assert rc.scorecard(measurements(), pass_mark=0.7, pass_on="kappa").passed.all()
