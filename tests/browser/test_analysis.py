"""From sheets to figures, in Chromium."""

import io
import zipfile

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.data.wording import decimal
from tests.planning.test_planning import fill_in
from tests.studies import AWKWARD, SAMPLES, long, wide


def test_the_stance_study_through_four_pages(study_data, visitor):
    path = study_data / "real" / "stance_gpt" / "coded_units_gpt_nshot.csv"
    visitor.upload(path)
    visitor.click("See the agreement")
    assert "8 coders" in visitor.text
    assert "Krippendorff's alpha is 0.711 (95% CI 0." in visitor.answer
    visitor.go("Reference")
    sheet = pd.read_csv(io.BytesIO(visitor.download("Reference sheet")), keep_default_na=False, na_values="")
    with pytest.warns(rc.ReferenceWarning):
        assert sheet.human_label.equals(rc.coder_reference(path).human_label)
    visitor.go("Model")
    visitor.choose("Model", "GPT-16shot")
    visitor.tab("Scores and errors")
    result = rc.validate_sample(path, model="GPT-16shot")
    assert decimal(result.scores.set_index("metric").estimate["cohen_kappa"]) in visitor.text
    visitor.click_cell(0, 1)
    assert f"{result.confusion().iloc[0, 1]} units with" in visitor.text


def test_the_topics_study_with_the_probability_of_the_answer(study_data, visitor, tmp_path):
    ratings, stated = (
        pd.read_csv(study_data / "tidy" / f"topics_gpt_logprobs{part}.csv", keep_default_na=False)
        for part in ("", ".probs")
    )
    ratings.merge(stated, how="left").to_csv(path := tmp_path / "topics.csv", index=False)
    visitor.upload(path)
    visitor.go("Model")
    assert rc.validate_sample(path, model="gpt-4o").verdicts.verdict.iloc[-1] in visitor.answer
    visitor.tab("Probabilities")
    assert "Calibration" in visitor.text


@pytest.mark.parametrize(
    ("pattern", "figures"),
    [
        ("brighter_afrikaans/*.csv", ["0.470"]),
        ("fose_survey/*.xlsx", ["0.935", "0.913", "0.975"]),
    ],
)
def test_real_studies_need_no_corrections(study_data, visitor, pattern, figures):
    visitor.upload(*sorted((study_data / "real").glob(pattern)))
    visitor.click("See the agreement")
    assert all(figure in visitor.text for figure in figures)


def test_one_answer_settles_the_level_of_all_numbers(study_data, visitor):
    visitor.upload(study_data / "real" / "ecosent" / "icr_data.csv")
    visitor.click("Codes for categories")
    visitor.click("See the agreement")
    assert "0.642" in visitor.text


def test_the_copy_button_copies_the_paragraph(visitor, write):
    visitor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.upload(write("codes.csv", wide().to_csv(index=False)))
    visitor.go("Report")
    paragraph = visitor.page.locator(".st-key-paragraph")
    paragraph.hover()
    paragraph.get_by_role("button").click()
    assert visitor.page.evaluate("navigator.clipboard.readText()") == rc.report(wide()).paragraph


def test_two_workbooks_to_a_paragraph_in_three_actions(visitor, tmp_path):
    sheet = wide(coders=("ana", "luis"))
    for coder in ("ana", "luis"):
        sheet[["id", coder]].rename(columns={coder: "label"}).to_excel(tmp_path / f"{coder}.xlsx", index=False)
    visitor.upload(tmp_path / "ana.xlsx", tmp_path / "luis.xlsx")
    visitor.click("See the agreement")
    heatmap = visitor.page.locator(".heatmaplayer image").first.bounding_box()
    assert "Cohen's kappa is" in visitor.answer
    assert heatmap["y"] + heatmap["height"] < 720
    visitor.act(visitor.page.get_by_role("link", name="Get the paragraph").click)
    assert rc.report(sheet).paragraph in visitor.text
    assert zipfile.is_zipfile(io.BytesIO(visitor.download("Word")))


def test_a_click_on_a_cell_leads_to_its_units_in_the_meeting(visitor, write):
    sheet = wide(200, ("ana", "luis"))
    visitor.upload(write("codes.csv", sheet.to_csv(index=False)))
    visitor.go("Agreement")
    visitor.click_cell(1, 2)
    n_units = ((sheet.ana == "low") & (sheet.luis == "mid")).sum()
    assert f"{n_units} units with “low” from ana and “mid” from luis" in visitor.text
    visitor.click("Decide these in the meeting")
    assert f"0 of {n_units} decided" in visitor.text


def test_users_text_stays_text_and_nothing_leaves_the_computer(visitor, server, write):
    ratings = long(AWKWARD[2:4], coders=(*AWKWARD[2:4], "gpt ![x](y)"), labels=AWKWARD).assign(
        text="![x](y) <img src=y>"
    )
    visitor.upload(write("![x](y).csv", ratings.to_csv(index=False)))
    for page in ("Data", "Agreement", "Reference", "Model", "Meeting", "Report"):
        if page != "Data":
            visitor.go(page)
        for tab in visitor.page.get_by_role("tab").all_inner_texts():
            visitor.tab(tab)
            assert visitor.page.get_by_test_id("stMain").locator("img, b, .katex").count() == 0, (page, tab)
        assert "![x](y)" in visitor.text or page in ("Meeting", "Model")
    assert [
        url for url in visitor.requests if not url.startswith((server.url, "blob:", "data:")) or url.endswith("/y")
    ] == []


def test_the_html_report_draws_its_figures_with_no_request(browser, tmp_path):
    rc.report(rc.load_sample("themes")).save(path := tmp_path / "report.html")
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function("[...document.querySelectorAll('.chart')].every((each) => each.querySelector('.main-svg'))")
    assert page.locator(".chart").count() >= 3
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [path.as_uri()]


def test_drawn_workbooks_come_back_with_the_expected_kappa(visitor, write):
    visitor.go("Plan")
    visitor.tab("Draw the sample")
    visitor.upload(SAMPLES / "themes" / "model_large.csv")
    visitor.fill("Units to draw", "50")
    books = zipfile.ZipFile(io.BytesIO(visitor.download("Workbooks")))
    ids = sorted(pd.read_excel(io.BytesIO(books.read("coder 1.xlsx")), engine="openpyxl")["id"])
    said_yes = {"coder 1.xlsx": ids[:25], "coder 2.xlsx": ids[5:30]}  # 20, 5, 5 and 20: kappa is 0.6
    paths = [
        write(name, fill_in(books.read(name), lambda id, _, own=own: "yes" if id in own else "no"))
        for name, own in said_yes.items()
    ]
    visitor.go("Data")
    visitor.upload(*paths)
    visitor.click("See the agreement")
    assert "Cohen's kappa is 0.600" in visitor.answer


def test_a_lessons_settings_travel_in_its_url(visitor, visit):
    visitor.go("Learn")
    visitor.act(visitor.page.get_by_text("Paradox", exact=True).click)
    visitor.click("2b")
    assert "kappa is 0.259" in visitor.text
    assert "kappa is 0.259" in visit(visitor.page.url).text


@pytest.mark.parametrize(
    ("folder", "item", "alpha"),
    [
        ("scheel", "is_replication_new", "0.855"),
        ("gwstance", None, "0.368"),
        ("gsn-judges", "Informativeness", "0.736"),
    ],
)
def test_published_sheets_go_from_upload_to_their_figures(study_data, visitor, folder, item, alpha):
    visitor.upload(*sorted((study_data / "wild" / folder).iterdir()))
    assert visitor.page.locator(".sheet-column").count() > 5
    while (first_choice := visitor.page.locator(".st-key-question button").locator("visible=true")).count():
        visitor.act(first_choice.first.click)
    visitor.click("See the agreement")
    assert visitor.page.locator(".heatmaplayer image").count()
    visitor.tab("All coefficients")
    if item:
        visitor.choose("Item", item, box=-1)
    assert alpha in visitor.text


def test_a_role_is_changed_above_its_column_and_taken_back(visitor, tmp_path):
    wide().to_csv(path := tmp_path / "codes.csv", index=False)
    visitor.upload(path)
    visitor.choose("Role of bea", "Context")
    assert "2 coders" in visitor.answer
    visitor.click("Undo")
    assert "3 coders" in visitor.answer


def test_band_names_lie_within_a_single_items_chart(visitor, write):
    visitor.upload(write("codes.csv", wide(coders=("ana", "luis")).to_csv(index=False)))
    visitor.go("Agreement")
    chart = visitor.page.locator(".js-plotly-plot").first
    frame, names = chart.bounding_box(), [name.bounding_box() for name in chart.locator(".annotation-text").all()]
    assert len(names) >= 3
    for name in names:
        assert name["y"] >= frame["y"]
        assert frame["x"] <= name["x"] <= frame["x"] + frame["width"] - name["width"]
