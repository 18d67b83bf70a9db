"""Nothing is lost, and nothing is shared."""

import io
import socket

import pandas as pd
import pytest

from tests.studies import wide


def start_meeting(visitor, write):
    visitor.upload(write("codes.csv", wide().to_csv(index=False)))
    visitor.go("Meeting")
    visitor.click("Start deciding")


def test_ten_decisions_survive_a_refresh_a_crash_and_another_browser(own_server, visit, write, data_folder):
    server = own_server()
    visitor = visit(server.url)
    start_meeting(visitor, write)
    visitor.page.get_by_label("Note").fill("ação, “clear”")
    visitor.click("mid")
    for key in "123123121":
        visitor.press(key)
    visitor.refresh()
    assert "10 of" in visitor.text
    assert "saved on this computer" in visitor.page.get_by_test_id("stSidebar").inner_text()

    stranger = visit(visitor.page.url)
    assert "nothing to analyse" in stranger.answer
    assert "intercoder_browser" not in visitor.page.evaluate("document.cookie")

    server.kill()
    server.start()
    stranger.open(server.url)
    assert "Resume" not in stranger.text
    visitor.open(server.url)
    visitor.click("Resume")
    visitor.go("Reference")
    sheet = visitor.download("Reference sheet")
    decided = pd.read_csv(io.BytesIO(sheet)).query("source == 'decision'")
    assert decided.human_label.value_counts().to_dict() == {"high": 4, "low": 3, "mid": 3}
    assert decided.note.dropna().tolist() == ["ação, “clear”"]

    newcomer = visit(server.url)
    newcomer.upload(write("study.intercoder", visitor.download("Save project")))
    newcomer.go("Reference")
    assert newcomer.download("Reference sheet") == sheet

    visitor.click("Studies")
    before = len(list(data_folder.glob("*/*/project.json")))
    visitor.button("Delete").click()
    visitor.click("Yes, delete it")
    assert len(list(data_folder.glob("*/*/project.json"))) == before - 1


def test_keys_work_after_a_tab_a_switch_and_a_note(visitor, write):
    visitor.upload(write("codes.csv", wide(labels=("0", "1")).to_csv(index=False)))
    visitor.go("Meeting")
    visitor.tab("Decide")
    visitor.press("ArrowRight")
    assert "(2 of" in visitor.answer
    visitor.flip("Hide the labels at first")
    visitor.press("v")
    assert "Given by" in visitor.text
    visitor.fill("Note", "why")
    visitor.press("0")
    sheet = pd.read_csv(io.BytesIO(visitor.download("Reference sheet")))
    assert sheet.query("source == 'decision'")[["human_label", "note"]].to_numpy().tolist() == [[0, "why"]]


def test_eight_defined_labels_fit_one_screen_and_keys_reach_the_note(visitor, write):
    labels = [f"theme {letter}" for letter in "abcdefgh"]
    definition = "The speaker describes this theme in their own words, or gives a clear example of it from daily life."
    sheet = wide(labels=labels).assign(text=[f"Passage {n}. " + "Some more of what was said. " * 20 for n in range(60)])
    codebook = pd.DataFrame({"item": "label", "label": labels, "definition": definition})
    visitor.upload(write("codes.csv", sheet.to_csv(index=False)), write("codebook.csv", codebook.to_csv(index=False)))
    visitor.go("Meeting")
    visitor.click("Start deciding")
    assert visitor.text.count(definition) == 8
    for part in (visitor.button("theme h"), visitor.button("Undo"), visitor.page.get_by_label("Note")):
        box = part.bounding_box()
        assert box["y"] + box["height"] < 720
    visitor.page.keyboard.press("n")
    visitor.page.keyboard.type("unclear")
    visitor.press("Enter")
    visitor.page.wait_for_function("document.activeElement === document.body")
    visitor.press("1")
    decisions = pd.read_csv(io.BytesIO(visitor.download("Decisions")))
    assert decisions[["decision", "note"]].to_numpy().tolist() == [["theme a", "unclear"]]


def test_back_returns_to_the_lesson_and_a_refresh_to_the_tabs_own_study(visitor, server, write):
    start_meeting(visitor, write)
    first, visitor.page = visitor.page, visitor.context.new_page()
    visitor.open(f"{server.url}/learn?lesson=Paradox&agreed=77")
    visitor.click("Analyse it")
    visitor.page.go_back()
    visitor.page.get_by_text("At 77% agreement").first.wait_for()
    visitor.page = first
    visitor.refresh()
    assert "lesson" not in visitor.text
    assert "(1 of" in visitor.answer


def test_on_a_phone_the_verdict_has_the_full_width(visitor, write):
    visitor.upload(write("codes.csv", wide().to_csv(index=False)))
    visitor.go("Agreement")
    visitor.page.set_viewport_size({"width": 390, "height": 800})
    visitor.refresh()
    assert visitor.page.locator(".answer").first.bounding_box()["width"] > 300


def test_a_hosted_server_writes_nothing_and_frees_idle_workspaces(own_server, visit, write, data_folder):
    server = own_server(STREAMLIT_SERVER_ALLOWED_HOSTS="127.0.0.1 class.example", INTERCODER_IDLE_MINUTES="0.2")
    visitor = visit(server.url)
    start_meeting(visitor, write)
    visitor.press("1")
    assert "1 of" in visitor.text
    assert "stores nothing" in visitor.text
    assert not data_folder.exists()
    visitor.page.wait_for_timeout(15_000)
    visitor.refresh()
    assert "nothing to analyse" in visitor.answer


def test_the_server_listens_on_one_loopback_address_only(server):
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", server.port), timeout=2)
