"""Files that arrive, two tabs, restarts, and taking things back."""

import io

import pandas as pd
import pytest

from pages.ui import server
from reliability_core.output.views.studies import decisions_frame
from tests.pages.conftest import Dashboard
from tests.studies import cells, long, measurements, wide


def read(dashboard):
    return dashboard.work.project.study.ratings


def decided(dashboard):
    return dashboard.work.project.review[["label", "note"]].to_numpy().tolist()


def first_answer(dashboard):
    return dashboard.app.button(key="arrival 0").label


@pytest.fixture
def meeting(dashboard):
    return dashboard.upload(codes=wide()).go("meeting").click("Start deciding")


def restarted(dashboard):
    server._browsers.clear()
    return Dashboard(beside=dashboard)


@pytest.mark.parametrize("page", ["data", "agreement", "reference", "model", "meeting", "report"])
def test_after_a_restart_every_page_offers_the_saved_study(meeting, page):
    again = restarted(meeting.click("low")).go(page)
    assert "codes.csv, with 1 decision. Last changed on" in again.text
    assert decided(again.click("Resume")) == [["low", ""]]


def test_a_study_is_renamed_and_deleted_for_good(meeting, data_folder):
    other = Dashboard(beside=meeting).go("agreement")
    meeting.go("data", "Studies").widget("text_input", "Name of the study").set_value("Pilot")
    assert "Pilot" in meeting.click("Save the name").text
    meeting.click("Yes, delete it")
    assert "deleted" in other.set("toggle", "Hide coders' names", True).refusal
    assert not list(data_folder.glob("*/*/*"))


def test_a_failed_save_gives_a_standing_warning(dashboard, data_folder):
    data_folder.write_text("A file is in the folder's place.")
    dashboard.upload(codes=wide())
    for page in ("agreement", "learn"):
        assert "cannot be saved" in dashboard.go(page).app.warning[0].value
    assert dashboard.app.main.get("download_button")[0].label == "Save project"


def test_corrections_reach_another_study_only_if_the_user_says_so(dashboard):
    dashboard.upload(codes=wide(labels=("1", "2", "9"))).go("data", "Labels")
    dashboard.set("multiselect", "Labels that mean", ["9"]).go("data", "Sheets").click("Remove this file")
    other = wide(labels=("1", "2", "9"), seed=1)
    assert "“9” means “not coded”" in dashboard.upload(other=other).text
    assert first_answer(dashboard).startswith("Start a new study")
    assert len(read(dashboard.click("Go on with this study"))) < 180
    assert len(read(dashboard.click("Undo").upload(other=other).click("Start a new study"))) == 180


def test_other_texts_under_the_same_ids_suggest_a_new_study(dashboard):
    dashboard.upload(first=wide().assign(text=[f"The first study's sentence number {n}." for n in range(60)]))
    dashboard.upload(second=wide(seed=1).assign(text=[f"Quite another passage, the {n}th one." for n in range(60)]))
    assert first_answer(dashboard).startswith("Start a new study")
    assert [file.name for file in dashboard.click("Cancel").work.project.study.files] == ["first.csv"]


def test_a_replacement_without_its_titles_keeps_its_header(dashboard):
    plain = wide().to_csv(index=False).encode()
    dashboard.upload(codes=b"Pilot,,,\nMay,,,\n" + plain).set("toggle", "Correct rows", True)
    dashboard.set("multiselect", "Header rows", [1]).set("multiselect", "Header rows", [3])
    before = cells(read(dashboard))
    assert cells(read(dashboard.replace(codes=plain))) == before


def test_new_and_missing_columns_are_asked_about(dashboard):
    dashboard.upload(codes=wide()).upload(codes=wide().rename(columns={"bea": "tom"}))
    assert "would bring 1 column: “tom”. A replacement would lack 1 column: “bea”." in dashboard.text
    assert read(dashboard.click("Replace “codes.csv”, and take no ratings")).coders == ("ana", "luis")


def test_a_corrected_sheet_replaces_its_original_and_keeps_the_coder(dashboard):
    own = {coder: wide()[["id", coder]].rename(columns={coder: "label"}) for coder in ("ana", "luis", "bea")}
    dashboard.upload(ana=own["ana"], luis=own["luis"]).upload(ana_corrected=own["bea"])
    assert first_answer(dashboard).startswith("Replace “ana.csv”")
    ratings = read(dashboard.click("Replace"))
    assert (ratings.coders, ratings.sources) == (("ana", "luis"), ("ana_corrected.csv", "luis.csv"))


def test_two_files_of_one_name_can_be_two_coders(dashboard):
    first, second = (wide()[["id", coder]].rename(columns={coder: "label"}) for coder in ("ana", "luis"))
    assert len(read(dashboard.upload(codes=first).add(codes=second)).coders) == 2


def test_the_level_of_stars_is_not_that_of_measurements_in_their_place(dashboard):
    dashboard.upload(codes=wide(labels=("1", "2", "3"))).click("Codes for categories")
    assert "What do they stand for" in dashboard.replace(codes=measurements()).text


def test_removing_an_ordinal_item_keeps_the_others_levels_and_forgetting_is_undone(dashboard):
    sheet = long(labels=("1", "2", "3")).pivot(index=["id", "coder"], columns="item", values="label").reset_index()
    dashboard.upload(codes=sheet).click("An ordered scale").set("selectbox", "Role of frame", "context")
    assert read(dashboard).item().scale.level == "ordinal"
    assert len(read(dashboard.click("Forget all corrections")).items) == 2
    assert read(dashboard.click("Undo")).item().scale.level == "ordinal"
    assert len(read(dashboard.click("Redo")).items) == 2


def test_deciding_skipping_undoing_and_redoing(meeting):
    meeting.widget("text_input", "Note").set_value("clear case")
    meeting.click("low").click("Skip").click("mid").click("high").click("Undo")
    assert decided(meeting) == [["low", "clear case"], ["mid", ""]]
    assert "(4 of" in meeting.text
    assert "Decided: high" in meeting.click("Redo").text


def test_a_note_on_an_undecided_unit_is_saved(meeting):
    again = restarted(meeting.set("text_input", "Note", "hm")).click("Resume").go("meeting", "Decide")
    assert (again.widget("text_input", "Note").value, decided(again)) == ("hm", [])


def test_undo_takes_back_a_note_or_a_removal_and_nothing_else(meeting):
    meeting.click("low").click("mid").click("Back").set("text_input", "Note", "one").set("text_input", "Note", "two")
    assert meeting.click("Undo").widget("text_input", "Note").value == "one"
    assert decided(meeting.click("Remove this decision")) == [["low", ""]]
    assert decided(meeting.click("Undo")) == [["low", ""], ["mid", "one"]]


def test_a_decision_in_another_tab_stands(meeting):
    second, third = (Dashboard(beside=meeting).go("meeting", "Decide") for _ in range(2))
    second.click("mid")
    assert decided(meeting.set("text_input", "Note", "hm")) == [["mid", "hm"]]
    assert "had just been decided as “mid”" in third.click("low").refusal
    assert decided(third) == [["mid", "hm"]]


def test_the_same_decision_twice_moves_on_without_a_complaint(meeting):
    Dashboard(beside=meeting).go("meeting", "Decide").click("mid")
    assert "(2 of" in meeting.click("mid").text
    assert (meeting.refusal, len(meeting.work.project.decisions)) == ("", 1)


def test_a_lesson_in_another_tab_gets_no_decision(meeting):
    lessons = Dashboard(beside=meeting).go("learn").click("Analyse it").go("learn").click("Analyse it")
    assert decided(meeting.click("low")) == [["low", ""]]
    assert decided(lessons) == []
    assert lessons.click("Back to your own work").work.current is meeting.work.current


def test_the_decisions_come_with_their_text_votes_note_and_time(dashboard):
    sheet = wide().assign(text=[f"The whole of sentence number {n}." for n in range(60)])
    dashboard.upload(codes=sheet).go("meeting", "Decide").set("text_input", "Note", "why").click("low")
    (row,) = decisions_frame(dashboard.work.analysis).itertuples()
    unit = sheet.set_index("id").loc[row.id]
    assert (row.text, row.decision, row.note) == (unit.text, "low", "why")
    assert row.ratings == f"ana: {unit.ana}; bea: {unit.bea}; luis: {unit.luis}"
    assert abs(pd.Timestamp(row.decided_at) - pd.Timestamp.now("UTC")) < pd.Timedelta(hours=1)


def test_hidden_names_are_in_no_message_about_files_and_no_list(dashboard):
    own = {coder: wide()[["id", coder]] for coder in ("luis", "bea")}
    dashboard.upload(**own).set("toggle", "Hide coders' names", True).go("data", "Studies")
    dashboard.upload(**{"luis_fixed": own["luis"][1:], "bea.xlsx": b"PK\x03\x04"})
    for answer in ("Replace", "New study", None):
        shown = " ".join(str(getattr(each, "proto", "")) for each in dashboard.app._tree)
        assert "luis" not in shown
        assert "bea." not in shown
        if answer:
            dashboard.click(answer)


def test_the_meeting_starts_with_the_item_that_the_agenda_names(dashboard):
    sheet = pd.concat([long(["easy"], kappa=0.8), long(["hard"], labels=("no", "yes"), kappa=0.2)])
    assert "Start with “hard”" in dashboard.upload(codes=sheet).go("meeting").text
    assert "hard: unit" in dashboard.click("Start deciding").text


def test_an_earlier_rounds_sheets_come_one_at_a_time(dashboard):
    earlier = wide(seed=2)
    dashboard.upload(codes=wide()).go("meeting", "Rounds")
    assert "went from" in dashboard.upload(ana=earlier[["id", "ana"]]).upload(luis=earlier[["id", "luis"]]).text


def test_compare_waits_for_the_second_coder(dashboard):
    dashboard.upload(codes=wide()).go("agreement", "Compare").app.multiselect(key="second coders").set_value(["ana"])
    assert not dashboard.run().refusal
    assert "one more coder" in dashboard.text


def test_without_ids_a_decision_follows_its_text(dashboard):
    sheet = wide().drop(columns="id").assign(text=[f"The whole of sentence number {n}." for n in range(60)])
    work = dashboard.upload(codes=sheet).work
    work.current.decide(work.seen, "17", "(unnamed)", "low")
    (row,) = decisions_frame(dashboard.run().replace(codes=sheet.drop(index=3)).work.analysis).itertuples()
    assert (row.id, row.text, row.status) == ("16", sheet.text[16], "current")


@pytest.mark.parametrize(("name", "answer"), [("topic", "Add "), ("tone_corrected", "Replace ")])
def test_decisions_hold_for_an_item_that_is_named_after_its_file(dashboard, name, answer):
    dashboard.upload(tone=wide()).go("meeting", "Decide").click("low").go("data")
    other = wide(labels=("no", "yes")) if name == "topic" else wide()[:59]
    assert dashboard.upload(**{name: other}).click(answer).work.project.review.status.tolist() == ["current"]


def test_corrections_follow_a_worksheet_into_a_csv_file(dashboard):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        wide().to_excel(writer, sheet_name="Data", index=False)
        pd.DataFrame({"About": ["Coded in May."]}).to_excel(writer, sheet_name="Notes", index=False)
    dashboard.upload(**{"codes.xlsx": book.getvalue()}).set("selectbox", "Role of bea", "context")
    assert read(dashboard.replace(codes_corrected=wide())).coders == ("ana", "luis")


def test_a_new_study_gets_every_file_that_was_dropped(dashboard):
    codebook = pd.DataFrame({"item": "label", "label": ["low", "mid", "high"], "definition": "As the word says."})
    dashboard.upload(codes=wide(), codebook=codebook).upload(other=wide(seed=1), codebook=codebook)
    assert len(dashboard.click("Start a new study").work.project.study.files) == 2
