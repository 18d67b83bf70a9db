from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.project.corrections.files import as_earlier_round
from reliability_core.project.corrections.meaning import with_coder_renamed, with_label_merged
from reliability_core.project.queue import meeting_queue
from tests.studies import long, wide

TEAM = ("ana", "luis", "bea", "rui")


def study_of(sheet):
    return rc.Study((rc.SourceFile("codes.csv", sheet.to_csv(index=False).encode()),))


def alpha(sheet, **options):
    return rc.agreement(sheet, **options).point("krippendorff")


def test_the_agenda():
    ratings = pd.concat([long(["easy"], kappa=0.9), long(["hard"], kappa=0.3)])
    result = rc.agreement(ratings)
    assert rc.weakest_items(result)["item"].tolist() == ["hard", "easy"]
    top = rc.confused_labels(result).iloc[0]
    merged = ratings[ratings["item"] == "hard"].replace({top.second: top["first"]})
    assert (top["item"], top.alpha_if_merged) == ("hard", pytest.approx(alpha(merged)))
    n_labels = ratings.groupby(["id", "item"]).label.nunique()
    ranked = n_labels[pd.MultiIndex.from_frame(rc.split_units(result)[["id", "item"]])]
    assert ranked.tolist() == sorted(n_labels[n_labels > 1], reverse=True)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_without_each_coder(level):
    sheet = wide(80, TEAM, ("1", "2", "3"), missing=0.3)
    expected = [alpha(sheet.drop(columns=coder), level=level) for coder in TEAM]
    assert rc.coder_summary(rc.agreement(sheet, level=level)).alpha_without.tolist() == pytest.approx(expected)


def test_severity_label_use_and_drift_single_out_the_right_coder():
    sheet = wide(400, TEAM, ("1", "2", "3"), kappa=0.9)
    sheet.loc[250:, "bea"] = "1"
    result = rc.agreement(sheet, level="ordinal")
    scores = sheet[list(TEAM)].astype(int)
    severity = (scores.bea - scores.drop(columns="bea").median(axis=1)).mean()
    assert rc.coder_summary(result).set_index("coder").severity["bea"] == pytest.approx(severity)
    assert rc.label_use(result).sort_values("difference").iloc[-1][["coder", "label", "is_clear"]].tolist() == [
        "bea",
        "1",
        True,
    ]
    assert set(rc.drift(result).query("coder == 'bea'").trend) == {"falling"}


def test_the_units_in_a_cell():
    sheet = wide()
    ratings, labels = rc.read_ratings(sheet), sheet.drop(columns="id")
    found = rc.units_in_cell(ratings, rc.Cell("label", ("low", "mid"), ("luis", "ana")))
    assert found.tolist() == sheet.index[(sheet.luis == "low") & (sheet.ana == "mid")].tolist()
    assert (
        rc.units_in_cell(ratings, rc.Cell("label", ("low", "low"))).tolist()
        == sheet.index[(labels == "low").sum(axis=1) > 1].tolist()
    )


@pytest.fixture
def project():
    sheet = pd.DataFrame({"id": ["007", "8", "9", "10"], "ana": list("aabb"), "luis": list("bbbc")})
    return rc.Project(study_of(sheet))


def test_decisions_overlay_the_reference_and_leave_the_figures_alone(project):
    decided = project.decide("007", None, "a").decide("7", None, "B", "why").decide("9", None, "c")
    sheet = decided.reference().to_frame().fillna("")
    assert sheet.human_label.tolist() == ["b", "", "c", ""]
    assert sheet.source.tolist() == ["decision", "unresolved", "decision", "unresolved"]
    assert (sheet.note[0], sheet.n_agree[2]) == ("why", 0)
    pd.testing.assert_frame_equal(rc.agreement(decided.study.ratings).metrics, project.agreement().metrics)
    assert project.decide("007", None, "a").reference().to_frame().human_label[0] == "a"
    assert decided.decide("007", "label", None).reference().n_decided == 1


def test_decisions_stay_with_their_ids_in_a_corrected_sheet(project):
    decided = project.decide("007", None, "a").decide("8", None, "a").decide("10", None, "c")
    corrected = pd.DataFrame({"id": [9, 8, 7], "ana": list("baa"), "luis": list("bab")})
    again = decided.with_study(study_of(corrected))
    assert again.review.status.tolist() == ["current", "ratings changed", "unit or item not in the data"]
    assert again.reference().to_frame().note.tolist() == ["", "[ratings changed since]", ""]
    queue = meeting_queue(again.analysis)
    assert [again.analysis.ratings.units[unit] for _, unit in queue.rows[queue.is_open]] == ["8"]


def test_decisions_follow_a_renamed_label_and_coder(project):
    study = with_coder_renamed(with_label_merged(project.study, "label", "a", "apt"), "ana", "Anna")
    renamed = project.decide("8", None, "a").with_study(study)
    assert (renamed.review.status[0], renamed.reference().to_frame().human_label[1]) == ("current", "apt")


def test_the_queue_goes_round_the_open_units(project):
    queue = meeting_queue(project.decide("8", None, "a").analysis)
    assert (len(queue), queue.next_open(), queue.next_open(0), queue.next_open(2)) == (3, 0, 2, 0)
    assert len(meeting_queue(project.analysis, cell=rc.Cell("(unnamed)", ("b", "c")))) == 1


def test_rounds_and_each_coder_against_themselves():
    before, after = wide(200, kappa=0.4), wide(200, kappa=0.9)
    earlier, later = rc.agreement(before), rc.agreement(after[::-1])
    change = rc.compare_rounds(earlier, later).iloc[0]
    assert (change.difference, change.n_shared) == pytest.approx((alpha(after) - alpha(before), 200))
    assert change.ci_lower > 0
    same = rc.compare_rounds(earlier, earlier).iloc[0]
    assert np.abs([same.ci_lower, same.ci_upper]).max() < 0.03
    twice = rc.agreement(pd.DataFrame({"first": before.luis, "second": after.luis})).point("cohen_kappa")
    assert rc.intra_coder(earlier, later).set_index("coder").estimate["luis"] == pytest.approx(twice)


def test_an_earlier_round_is_read_with_the_studys_codebook():
    sample = rc.load_sample("rubric")
    earlier = as_earlier_round(sample.study, sample.earlier.files[:1])
    assert replace(sample, earlier=earlier).earlier_agreement().point(
        "krippendorff"
    ) == sample.earlier_agreement().point("krippendorff")
