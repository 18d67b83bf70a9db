import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from tests.studies import estimate, wide

FIRST = wide()
SECOND = FIRST.where(wide(seed=1) != "low", wide(seed=2)).assign(id=FIRST.id)


def on_occasions(*frames):
    stacked = pd.concat(frame.assign(session=number) for number, frame in enumerate(frames, 1))
    return rc.agreement(stacked, occasion_col="session")


def test_a_case_that_is_read_again_counts_once_and_narrows_no_interval():
    once, thrice = rc.agreement(FIRST).row("fleiss_kappa"), on_occasions(FIRST, FIRST, FIRST).row("fleiss_kappa")
    assert (thrice.n_units, thrice.estimate) == pytest.approx((60, once.estimate))
    assert thrice.ci_upper - thrice.ci_lower == pytest.approx(once.ci_upper - once.ci_lower, rel=0.15)


def test_each_occasion_and_each_coder_match_the_separate_sheets():
    result = on_occasions(FIRST, SECOND)
    apart = [rc.agreement(frame) for frame in (FIRST, SECOND)]
    assert rc.by_occasion(result).estimate.tolist() == pytest.approx([estimate(each, "krippendorff") for each in apart])
    coders = ["ana", "luis", "bea"]
    expected = [cohen_kappa_score(FIRST[coders].melt().value, SECOND[coders].melt().value)]
    expected += [cohen_kappa_score(FIRST[coder], SECOND[coder]) for coder in coders]
    within = rc.within_coders(result)
    assert (within.estimate.tolist(), set(within.n_units)) == (pytest.approx(expected), {60})
    pd.testing.assert_frame_equal(rc.compare_rounds(*map(result.at_occasion, (1, 2))), rc.compare_rounds(*apart))


def test_a_coding_without_occasions_is_not_compared_with_itself():
    result = rc.load_sample("readers").with_settings(coders=["reader_1", "reader_2", "gold"]).agreement()
    assert set(rc.within_coders(result).coder) == {"(all coders)", "reader_1", "reader_2"}


def test_one_coders_test_and_retest():
    sheet = pd.concat([FIRST.assign(session=1), SECOND.assign(session=2)]).assign(rater="ana")
    with pytest.raises(rc.InputError, match="on the same occasion"):
        rc.agreement(sheet[["id", "session", "rater", "luis"]], occasion_col="session", label_col="luis")
    ratings = rc.read_ratings(sheet[["id", "session", "rater", "luis"]], occasion_col="session", label_col="luis")
    assert rc.within_coders(ratings).estimate[0] == pytest.approx(cohen_kappa_score(FIRST.luis, SECOND.luis))


def test_a_decision_stays_with_its_unit_when_a_second_occasion_arrives():
    project = rc.Project(rc.Study(FIRST)).decide("u003", None, "low")
    both = rc.Study(pd.concat([FIRST.assign(session=1), SECOND.assign(session=2)]), {"occasion_col": "session"})
    review = project.with_study(both).review
    assert (both.ratings.units[review.unit[0]], review.status[0]) == ("u003 | 1", "current")
