import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.project.corrections.meaning import with_coder_renamed
from reliability_core.project.corrections.options import answered
from reliability_core.project.saving import zipped
from tests.studies import wide

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version1.intercoder"


def members():
    with zipfile.ZipFile(VERSION_1) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_file_of_each_version_opens_whole(version):
    project = rc.open_project(VERSION_1.with_stem(f"version{version}"))
    assert (project.analysis.coders, project.settings.method, project.settings.seed) == (
        ("rater_1", "rater_2", "third"),
        "median",
        7,
    )
    assert project.review[["id", "item", "label", "note", "status"]].to_numpy().tolist() == [
        ["E01", "style", "developing", "Uneven, as in the anchor essay.", "current"],
        ["E02", "thesis", "advanced", "", "current"],
    ]
    assert project.agreement().point("krippendorff") == pytest.approx(0.8062511)
    assert project.earlier_agreement().point("krippendorff") == pytest.approx(0.6043508)


def test_a_file_of_version_4_has_its_votes():
    (room,) = rc.open_project(VERSION_1.with_stem("version4")).rooms
    votes = [(room.people[vote.person].name, vote.label, vote.at.year) for vote in room.votes]
    assert votes == [("Simulated 1", "developing", 2027), ("Simulated 2", "advanced", 2027)]
    assert room.ballots[0].is_about("E01", "style")


def test_it_reopens_to_the_same_numbers_in_the_api_and_the_command(tmp_path, command):
    project = rc.load_sample("themes").with_settings(
        interval="bca", items=["cost", "time"], weight={"no": {"no": 1, "yes": 0.2}, "yes": {"no": 0.2, "yes": 1}}
    )
    project = project.decide(project.analysis.ratings.units[0], "cost", "yes", "=note")
    rc.save_project(project, path := tmp_path / "study.intercoder")
    again = rc.open_project(path)
    pd.testing.assert_frame_equal(again.validation().scores, project.validation().scores)
    pd.testing.assert_frame_equal(again.reference().to_frame(), project.reference().to_frame())
    pd.testing.assert_frame_equal(
        pd.DataFrame(command("agreement", path, "--format", "json").json), project.agreement().metrics
    )
    assert pd.read_csv(io.StringIO(command("reference", path, "--format", "csv").out)).source[0] == "decision"


def test_newer_and_damaged_files_are_refused(write):
    files = members()
    newer = json.dumps(json.loads(files["project.json"]) | {"version": 99}).encode()
    sheet = next(name for name in files if name.startswith("sheets/"))
    for content, words in (
        (zipped(files | {"project.json": newer}), "newer Intercoder"),
        (zipped(files | {sheet: files[sheet][:-9]}), "checksum"),
        (VERSION_1.read_bytes()[:900], "damaged"),
    ):
        with pytest.raises(rc.InputError, match=words):
            rc.open_project(write("a.intercoder", content))


def test_a_saved_study_does_not_depend_on_the_proposer(tmp_path, monkeypatch):
    sheet = wide(coders=("rater1", "rater2")).assign(Page=wide(seed=5).ana).to_csv(index=False)
    project = rc.Project(rc.Study([rc.SourceFile("a.csv", sheet.encode())], {"roles": {"Page": "rating"}}))
    rc.save_project(project, path := tmp_path / "study.intercoder")
    monkeypatch.delattr("reliability_core.sheets.propose.proposer.Proposer.propose")
    study = rc.open_project(path).study
    assert study.ratings.reading == project.study.ratings.reading
    assert with_coder_renamed(study, "Page", "Pia").ratings.coders == ("rater1", "rater2", "Pia")


def test_a_version_1_file_with_a_doubt_asks_and_loses_nothing(tmp_path):
    sheet = wide(coders=("rater1", "rater2")).assign(Page=wide(seed=5).ana).to_csv(index=False).encode()
    checksum = rc.SourceFile("a.csv", sheet).checksum
    decision = {"id": "u001", "item": "label", "label": "low", "note": "Kept.", "ratings": {}}
    content = json.loads(members()["project.json"]) | {
        "earlier": None,
        "decisions": [decision],
        "settings": {"seed": 3},
    }
    content["study"] = {"sheets": [{"name": "a.csv", "sha256": checksum}], "reading": {"missing": ["mid"]}}
    path = tmp_path / "old.intercoder"
    path.write_bytes(zipped({"project.json": json.dumps(content).encode(), f"sheets/{checksum}": sheet}))
    rc.save_project(rc.open_project(path), path)  # with the question still open
    project = rc.open_project(path)
    project = project.with_study(answered(project.study, project.study.refusal.choices[0]))
    assert (project.review.note.tolist(), project.settings.seed) == (["Kept."], 3)
    assert project.analysis.ratings.item().scale.labels == ("high", "low")


def test_version_1_files_from_other_hands_give_their_figures(study_data):
    folder = study_data.parent / "projects-v1"
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        project = rc.open_project(folder / name)
        assert project.agreement().point("krippendorff") == pytest.approx(expected["alpha"])
        assert sorted(project.review.note) == sorted(expected["notes"])


def test_stored_work_keeps_an_item_that_was_named_after_a_coders_column():
    project = rc.open_project(VERSION_1.with_stem("version1-item-named-after-a-coder"))
    assert project.review[["item", "note", "status"]].to_numpy().tolist() == [["ana", "n", "current"]]
    assert project.agreement().point("cohen_kappa") == pytest.approx(0.5982143)
