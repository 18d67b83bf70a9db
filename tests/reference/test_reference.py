import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.reference.collapse import collapse, compare_methods
from tests.studies import wide

pytestmark = pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")


def sheets(**labels):
    return {
        coder: pd.DataFrame({"id": [str(n + 1) for n in range(len(own))], "item": "q", "human_label": own})
        for coder, own in labels.items()
    }


THREE = sheets(ana=["YES", "NO", "YES"], luis=["YES", "YES", "NO"], bea=["YES", "NO", "NO"])


def test_majority():
    assert rc.coder_reference(THREE).to_dict("list") == {
        "id": ["1", "2", "3"],
        "item": ["q"] * 3,
        "human_label": ["YES", "NO", "NO"],
        "n_coders": [3, 3, 3],
        "n_agree": [3, 2, 2],
    }


def test_ties_stay_blank_and_are_named_and_one_coder_is_a_majority():
    with pytest.warns(rc.ReferenceWarning, match="tie leaves 1 of 3 rows blank: 2"):
        sheet = rc.coder_reference(sheets(ana=["a", "a", "b"], luis=["a", "b"]))
    assert (sheet.human_label.fillna("").tolist(), sheet.n_coders.tolist()) == (["a", "", "b"], [2, 2, 1])


def test_unanimous_warns_that_what_survives_is_easier():
    with pytest.warns(rc.ReferenceWarning, match="easier"):
        assert rc.coder_reference(THREE, "unanimous").human_label.notna().tolist() == [True, False, False]


def test_soft_is_the_smoothed_share_of_the_target():
    sheet = rc.coder_reference(THREE, "soft", target="yes")
    assert (sheet.human_prop.tolist(), sheet.n_target.tolist(), set(sheet.human_target)) == (
        [0.8, 0.4, 0.4],
        [3, 1, 1],
        {"YES"},
    )
    with pytest.raises(rc.InputError, match="exactly two labels"):
        rc.coder_reference(wide(), "soft")
    with pytest.raises(rc.InputError, match="no label “maybe”"):
        rc.coder_reference(THREE, "soft", target="maybe")


def test_a_median_between_two_labels_is_a_tie():
    scores = pd.DataFrame({"a": [1, 1, 2], "b": [2, 2, 2], "c": [10, 3, 2], "d": [None, 4, 9]})
    assert rc.coder_reference(scores, "median").human_label.fillna("").tolist() == ["2", "", "2"]


def test_models_do_not_vote_unless_named():
    sheet = wide(coders=("ana", "luis", "gpt"))
    assert set(rc.coder_reference(sheet).n_coders) == {2}
    assert set(rc.coder_reference(sheet, coders=["ana", "luis", "gpt"]).n_coders) == {3}


def test_dawid_skene_finds_the_coder_who_swaps_labels():
    sheet = wide(600, ("a", "b", "c", "d"), kappa=0.7)
    sheet["d"] = sheet.d.replace({"low": "high", "high": "low"})
    reference = collapse(rc.read_ratings(sheet), "dawid_skene")
    errors = reference.items["(unnamed)"].model.confusion("d")
    assert errors.idxmax(axis=1).to_dict() == {"high": "low", "low": "high", "mid": "mid"}
    assert np.allclose(errors.sum(axis=1), 1)
    assert np.allclose(reference.to_frame().filter(like="posterior_").sum(axis=1), 1)


def test_dawid_skene_gives_crowd_kits_labels_on_the_anaesthesia_table(study_data):
    sheet = rc.coder_reference(study_data / "classic" / "dawid_skene1979_anaesthesia.csv", "dawid_skene")
    # From crowd-kit 1.4.2: DawidSkene(n_iter=100).fit_predict
    assert "".join(sheet.human_label) == "142222132243121111222222112111131224233111212"


def test_the_methods_side_by_side():
    rows = compare_methods(rc.read_ratings(THREE)).set_index("method")
    assert rows.kept.dropna().to_dict() == {"majority": 3, "unanimous": 1, "soft": 3, "dawid_skene": 3}
    assert "ordered" in rows.note["median"]


@pytest.mark.parametrize("method", ["majority", "soft", "dawid_skene"])
def test_a_reference_sheet_reads_back_as_one_coder(method, write, command, tmp_path):
    path = write("team.csv", wide(labels=("no", "yes")).to_csv(index=False))
    assert command("reference", path, "--method", method, "-o", tmp_path / "ref.csv").status == 0
    ratings = rc.read_ratings([path, tmp_path / "ref.csv"])
    assert (list(ratings.items), ratings.references, ratings.team) == (["(unnamed)"], ("ref",), ("ana", "luis", "bea"))
