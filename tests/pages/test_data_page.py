"""Questions, roles and corrections by hand, and taking each of them back."""

import numpy as np
import pandas as pd

import reliability_core as rc
from tests.studies import cells, long, wide


def read(dashboard):
    return dashboard.work.project.study.ratings


def by_hand(dashboard):
    return dashboard.set("toggle", "Correct rows, cells and names", True)


def test_an_answer_and_a_role_can_be_undone(dashboard):
    sheet = wide(coders=("rater1", "rater2")).assign(Page=wide(seed=5).ana)
    assert "“Page” holds the coders' labels" in dashboard.upload(codes=sheet).text
    assert "2 coders, 1 item and 60 units" in dashboard.click("Not a rating").text
    assert "3 coders" in dashboard.set("selectbox", "Role of Page", "rating").text
    assert "References: Page" in dashboard.set("selectbox", "Role of Page", "reference").text
    assert "a reference of their own, “Page”" in dashboard.go("reference").text
    dashboard.go("data").click("Undo").click("Undo")
    assert "Not read as ratings: “Page”" in dashboard.text
    assert "What is it?" in dashboard.click("Undo").text


def test_undo_brings_back_a_removed_file_and_the_choice_of_coders(dashboard):
    sheet = wide()
    dashboard.upload(**{coder: sheet[["id", coder]] for coder in ("ana", "luis", "bea")})
    dashboard.go("agreement").set("multiselect", "Coders", ["ana", "bea"]).go("data").click("Remove this file")
    assert dashboard.work.analysis.coders == ("luis", "bea")
    assert dashboard.click("Undo").work.analysis.coders == ("ana", "bea")


def test_columns_that_no_choice_fits(dashboard):
    ratings = long(coders=("ana", "luis"))
    sheet = ratings.pivot(index="id", columns=["coder", "item"], values="label")
    meanings = dict(zip(["north", "south", "east", "west"], sheet.columns, strict=True))
    by_hand(dashboard.upload(codes=sheet.set_axis(meanings, axis=1).reset_index()))
    for column, (coder, item) in meanings.items():
        dashboard.widget("multiselect", "These columns hold").set_value([column])
        dashboard.widget("text_input", "By coder").set_value(coder)
        dashboard.widget("text_input", "On item").set_value(item)
        dashboard.click("Set")
    assert cells(read(dashboard)) == cells(ratings)


def test_a_row_filter_and_the_last_row(dashboard):
    sheet = wide().assign(use=np.repeat(["pilot", "main"], [10, 50]))
    by_hand(dashboard.upload(codes=sheet)).set("selectbox", "Keep rows by", "use")
    dashboard.set("multiselect", "Its values", ["main"]).set("number_input", "Last row", 51)
    assert list(read(dashboard).units) == list(sheet["id"][10:50])
    assert "rows 2, 3, 4" in dashboard.text


def test_a_role_holds_for_sheets_that_are_alike_and_for_one_added_later(dashboard):
    sheets = sheets_by_coder(long())
    bea = sheets.pop("bea")
    dashboard.upload(**sheets).set("selectbox", "Role of frame", "context").add(bea=bea)
    assert (list(read(dashboard).items), len(read(dashboard).coders)) == (["tone"], 3)


def test_an_answer_about_one_sheet_is_not_forced_on_another(dashboard):
    sheet = wide(coders=("north", "south"), kappa=0.1)
    model = pd.DataFrame({"id": sheet["id"], "label": sheet.north})
    dashboard.upload(codes=sheet).click("The columns").add(gpt=model)
    assert (read(dashboard).coders, read(dashboard).models) == (("north", "south", "gpt"), ("gpt",))


def test_a_stray_mark_among_ticks_can_be_repaired(dashboard):
    clean = wide(coders=("ana", "luis"), labels=("", "x"))
    stray = clean.copy()
    stray.loc[clean.index[clean.ana == "x"][0], "ana"] = "x?"
    dashboard.upload(codes=stray).click("“x?” is a tick")
    expected = rc.agreement(clean.replace({"": "no"})).point("cohen_kappa")
    assert dashboard.work.analysis.agreement().point("cohen_kappa") == expected


def sheets_by_coder(ratings, **context):
    by_coder = ratings.groupby("coder")
    return {
        coder: own.pivot(index="id", columns="item", values="label").reset_index().assign(**context)
        for coder, own in by_coder
    }


def rename(dashboard, old, new):
    dashboard.go("data", "Coders").widget("selectbox", "Coder").set_value(old)
    dashboard.widget("text_input", "New name").set_value(new)
    return dashboard.click("Rename")


def test_a_further_coder_joins_those_that_were_chosen(dashboard):
    sheet = wide(coders=("north", "south")).merge(wide(coders=("east", "west"), labels=("eco", "pol", "soc"), seed=1))
    dashboard.upload(codes=sheet).click("The columns “north”").set("selectbox", "Role of east", "rating")
    assert read(dashboard).coders == ("north", "south", "east")


def test_a_renamed_coder_stays_chosen_and_can_become_a_reference(dashboard):
    dashboard.upload(codes=wide()).go("agreement").set("multiselect", "Coders", ["ana", "luis"])
    assert rename(dashboard, "ana", "Anna").work.analysis.coders == ("Anna", "luis")
    assert "References: Anna" in dashboard.set("selectbox", "Role of ana", "reference").text
    dashboard.set("multiselect", "These are final", ["bea"])
    assert [dashboard.widget("selectbox", f"Role of {name}").value for name in ("ana", "bea")] == [
        "rating",
        "reference",
    ]


def test_a_role_for_one_sheet_alone(dashboard):
    dashboard.upload(**sheets_by_coder(long())).set("checkbox", "Correct 3 sheets", False)
    dashboard.set("selectbox", "Role of frame", "context")
    assert {name: len(item.coders) for name, item in read(dashboard).items.items()} == {"frame": 2, "tone": 3}
    assert "References: ana" in dashboard.set("selectbox", "Role of tone", "reference").text


def test_a_filter_reaches_a_sheet_that_is_added_and_a_last_row_does_not_cut_a_replacement(dashboard):
    sheets = sheets_by_coder(long(), year=np.repeat([2020, 2021], [10, 50]))
    by_hand(dashboard.upload(ana=sheets["ana"][:40], bea=sheets["bea"])).set("selectbox", "Keep rows by", "year")
    dashboard.set("multiselect", "Its values", ["2021"]).set("number_input", "Last row", 31)
    dashboard.add(luis=sheets["luis"]).replace(ana=sheets["ana"])
    assert (len(read(dashboard).units), len(read(dashboard))) == (50, 300)
    dashboard.replace(ana=sheets["ana"].drop(columns="year"))
    assert "no column “year”" in dashboard.refusal
    assert not dashboard.set("selectbox", "Keep rows by", "").refusal
