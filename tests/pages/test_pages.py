import re

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from pages.ui import server
from pages.ui.frame import PAGES
from pages.ui.text import literal
from pages.ui.workspace import Browser
from reliability_core.data.wording import decimal
from reliability_core.project.samples import SAMPLES
from reliability_core.project.shelf import Shelf
from tests.pages.conftest import Dashboard
from tests.studies import AWKWARD, long, measurements, wide

RANDOM = np.random.default_rng(0)
STUDIES = {
    "two coders": {"codes": wide(coders=("ana", "luis"))},
    "one human and a model": {"codes": wide(coders=("ana", "gpt"), missing=0.1)},
    "awkward text": {"codes": long(AWKWARD[2:4], coders=(*AWKWARD[:3], "gpt"), labels=AWKWARD)},
    "one label": {"codes": wide(coders=("ana", "luis", "gpt"), labels=("yes",))},
    "two units": {"codes": wide(2, ("ana", "luis", "gpt"))},
    "measurements": {
        "codes": pd.DataFrame(
            (RANDOM.normal(size=(80, 4)) + RANDOM.normal(size=(80, 1))).round(3), columns=["ana", "luis", "bea", "gpt"]
        )
    },
}


def every_view(dashboard):
    """Each page and each of its tabs."""
    for page in PAGES:
        yield dashboard.go(page)
        for title in [tab.label for tab in dashboard.app.tabs][1:]:
            yield dashboard.go(page, title)


def test_with_no_data_each_page_says_what_to_do(dashboard):
    for page in ("agreement", "reference", "model", "meeting", "report"):
        assert "Add your coding sheets" in dashboard.go(page).text


@pytest.mark.parametrize("name", SAMPLES)
def test_every_view_of_every_sample(dashboard, name):
    for view in every_view(dashboard.click(SAMPLES[name].title)):
        assert not view.refusal or "does not say who" in view.refusal
        assert not re.search(r"\b(nan|NaN|None|n_units|ci_lower)\b(?! given)", view.text)


@pytest.mark.parametrize("name", STUDIES)
def test_every_view_of_unusual_studies(dashboard, name):
    dashboard.upload(**STUDIES[name])
    if name == "measurements":
        dashboard.go("data", "Labels").set("selectbox", "Level", "interval")
    assert [view.refusal for view in every_view(dashboard) if view.refusal] == []


def test_choices_hold_on_every_page(dashboard):
    sheet = wide()
    dashboard.upload(codes=sheet).go("agreement").set("multiselect", "Coders", ["ana", "bea"])
    result = rc.agreement(sheet, coders=["ana", "bea"])
    assert f"Cohen's kappa is {decimal(result.point('cohen_kappa'))}" in dashboard.text
    assert decimal(result.point("krippendorff")) in dashboard.go("reference").text
    assert dashboard.go("report").app.code[0].value.startswith("Two coders")


def test_bad_input_leaves_what_was_loaded(dashboard):
    sheet = wide()
    dashboard.upload(ana=sheet[["id", "ana"]])
    assert "only one coder" in dashboard.refusal
    dashboard.upload(**{"luis": sheet[["id", "luis"]], "broken.xlsx": b"PK\x03\x04"})
    assert "broken.xlsx" in dashboard.refusal
    assert "Read 120 ratings" in dashboard.click("Add ").text
    dashboard.add(bea=pd.concat([sheet, sheet[:1].assign(bea="other")])[["id", "bea"]])
    assert "“u000” is repeated" in dashboard.text
    assert "question about your sheets" in dashboard.go("agreement").text
    dashboard.go("data")
    assert "Read 180 ratings" in dashboard.click("Keep the first").text


def test_corrections_on_the_data_page(dashboard):
    sheet = wide(labels=("little", "middling", "plenty"))
    untidy = sheet.copy()
    untidy.loc[untidy.index[untidy.ana == "middling"][0], "ana"] = "midling"
    untidy.loc[0, "bea"], sheet.loc[0, "bea"] = "skip", None
    dashboard.upload(codes=untidy).go("data", "Labels").click("Merge “midling”")
    dashboard.set("multiselect", "Labels that mean", ["skip"]).set("selectbox", "Level", "ordinal")
    assert "no order" in dashboard.refusal
    dashboard.widget("multiselect", "Labels from lowest").set_value(order := ["little", "middling", "plenty"])
    dashboard.click("Set the order").go("data", "Coders").widget("text_input", "New name").set_value("Anna")
    dashboard.click("Rename").set("multiselect", "These coders are models", ["bea"])
    assert "Humans: Anna and luis. Models: bea." in dashboard.text
    expected = rc.agreement(sheet, coders=["ana", "luis"], level="ordinal", labels=order).point("krippendorff")
    assert f"(ordinal) is {decimal(expected)}" in dashboard.go("agreement").text


def test_a_layout_can_be_corrected(dashboard):
    dashboard.upload(codes=b",yes,no\nyes,40,9\nno,6,45\n")
    assert "Who are the coders" in dashboard.text
    dashboard.click("A cross table")
    assert "kappa is 0.700" in dashboard.go("agreement").text


def test_a_pasted_table(dashboard):
    dashboard.widget("text_area", "Cells copied").set_value(wide().to_csv(index=False, sep="\t"))
    assert "Read 180 ratings" in dashboard.click("Read the table").text


def test_hidden_names_are_on_no_page(dashboard):
    dashboard.click(SAMPLES["themes"].title).set("toggle", "Hide coders' names", True)
    for view in every_view(dashboard):
        assert not re.search("coder_[abc]", " ".join(str(getattr(each, "proto", "")) for each in view.app._tree))


def test_samples_and_lessons_never_replace_the_users_own_data(dashboard):
    dashboard.upload(codes=wide()).go("learn").click("Analyse it")
    assert dashboard.work.project.study.files[0].name == "simulated.csv"
    dashboard.go("data", "Studies").click(SAMPLES["rubric"].title).click("Back to your own work")
    assert "Read 180 ratings" in dashboard.text


def test_an_impossible_collapse_method_is_not_kept(dashboard):
    assert (
        "exactly two labels"
        in dashboard.upload(codes=wide()).go("reference").set("segmented_control", "Collapse", "soft").refusal
    )
    assert not dashboard.go("report").refusal


def test_two_sessions_share_nothing(dashboard):
    dashboard.upload(codes=wide())
    assert "nothing to analyse" in Dashboard().go("agreement").text


def test_only_hosted_workspaces_are_freed_when_idle(monkeypatch, tmp_path):
    kept = {"local": Browser(Shelf(tmp_path), last_used=-1e9), "busy": Browser(Shelf(None))}
    monkeypatch.setattr(server, "_browsers", kept | {"idle": Browser(Shelf(None), last_used=-1e9)})
    server.free_idle_workspaces()
    assert server._browsers == kept


@pytest.mark.parametrize(
    "word", [*AWKWARD[:3], "![x](y)", "$5_a", ":smile:", "www.x.org", "a@b.org", "_a_", "#", "1.", "a`b", "*"]
)
def test_markup_is_kept_literal(word):
    assert re.fullmatch(rf"(`+) {re.escape(word)} \1", literal(word))


def test_plain_sentences_stay_plain():
    sentence = "“coder_a.csv”, row 3: it holds -1 (not 50%), which isn't a count."
    assert literal(sentence) == sentence


def test_one_human_and_a_model_that_refuses_lead_to_the_model_page(dashboard):
    sizes = measurements(coders=("ana", "gpt")).astype(str)
    sizes.loc[0, "gpt"] = "I cannot answer"
    dashboard.upload(codes=sizes).click("Measurements")
    assert not dashboard.refusal
    assert dashboard.widget("button", "Score the model")
    assert "It takes two humans" in dashboard.go("agreement").text
    assert not dashboard.refusal


def test_a_slip_is_merged_from_the_top_of_the_data_page(dashboard):
    sheet = wide(labels=("access", "price", "safety"))
    clean = rc.agreement(sheet).point("krippendorff")
    sheet.loc[sheet.index[sheet.ana == "access"][0], "ana"] = "acess"
    dashboard.upload(codes=sheet).click("Is “acess”")
    assert dashboard.work.analysis.agreement().point("krippendorff") == pytest.approx(clean)


def test_models_alone_are_not_sent_to_be_scored_against_humans(dashboard):
    dashboard.upload(codes=wide(coders=("gpt", "gemini")))
    assert "All of these coders are models" in dashboard.go("agreement").text
    assert dashboard.go("report").app.code[0].value.startswith("Two models coded")
