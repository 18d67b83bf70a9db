import pandas as pd
import pytest

from pages.ui import server
from reliability_core.room.record import Status
from tests.pages.conftest import Dashboard
from tests.room.rooms import code_all
from tests.studies import wide


@pytest.fixture
def host(dashboard):
    yield dashboard
    for browser in server._browsers.values():
        for opened in browser.shelf.with_rooms():
            opened.room.end()


def voting(host):
    host.upload(codes=wide()).go("meeting", "Room").click("Open a room").go("room").click("Start voting")
    return host.go("meeting").work.current.room


def everyone_codes(room):
    for name, step in (("Ana", 2), ("<b>Luis", 3)):
        code_all(room, name, lambda unit, prompt, step=step: prompt.labels[int(unit.id[-2:]) % step > 0])


def test_together_nothing_shows_before_the_reveal_and_the_room_follows_the_host(host):
    room = voting(host)
    code_all(room, "Ana", lambda *_: "low")
    assert "✓ Ana" in host.run().text
    assert "Given by" not in host.text
    assert host.widget("button", "low").disabled
    assert "Room: 1 of 1" in host.click("Reveal").text
    assert "Given by" in host.text
    host.click("Vote again")
    code_all(room, "Ana", lambda *_: "mid")
    assert "Room: 0 of 1, was 1" in host.click("Reveal").text
    host.click("mid")
    assert (host.work.project.review.label.tolist(), room.current) == (["mid"], 2)
    assert "Decided: mid" in host.click("Back").text
    assert room.current == 1


def test_a_second_tab_does_not_move_the_room(host):
    room = voting(host)
    other = Dashboard(beside=host).go("meeting", "Decide")
    host.click("Next")
    other.run()
    assert room.current == 1
    other.click("Ask the room")
    assert room.current == 0


def vote_and_go_on(host, room, *units):
    for labels in units:
        for name, label in zip("AB", labels, strict=True):
            code_all(room, name, lambda *_, label=label: label)
        host.run().click("Reveal").click("Next")


def test_renaming_a_label_keeps_the_votes_and_mixes_no_old_labels_with_new(host):
    room = voting(host)
    vote_and_go_on(host, room, ("low", "mid"), ("mid", "mid"))
    code_all(room, "A", lambda *_: "mid")
    host.go("data").replace(codes=wide().replace("mid", "medium")).go("meeting")
    assert "1 of 2 has voted" in host.click("Back").click("Next").text
    vote_and_go_on(host.click("Next"), room, ("low", "low"), ("medium", "medium"))
    assert "in the room is 1.000" in host.text
    assert "The votes on 2 units do not count" in host.text


def test_undo_takes_the_room_along_and_a_fresh_start_finds_it(host):
    room = voting(host)
    host.click("Reveal").click("low").click("Undo")
    assert room.current == 0
    heading = host.click("Next").click("Next").text.partition("(3 of")[0][-10:]
    host.work.view.clear()
    assert f"{heading}(3 of" in host.go("room").click("Go on voting").go("meeting").text
    assert room.current == 2


def test_any_units_can_be_chosen_by_id(host):
    room = voting(host)
    assert "no unit “x9”" in host.set("text_input", "Ids of units", "u003, x9").refusal
    assert "u003 (1 of 2)" in host.set("text_input", "Ids of units", "u003, u001").text
    host.click("Next")
    assert room.ballots[room.current].units[0].id == "u001"


@pytest.mark.parametrize("has_decided", [False, True])
def test_a_handout_becomes_a_round_and_pushes_nothing_out(host, has_decided):
    host.upload(codes=wide())
    if has_decided:
        host.go("meeting", "Decide").click("low")
    first = host.work.current
    host.go("meeting", "Room").set("radio", "How", "own pace").click("Open a room").go("room")
    assert "No two people" in host.click("Yes, finish it").refusal
    everyone_codes(first.room)
    assert "2 of 2 have finished" in host.run().text
    assert "went from" in host.click("Yes, finish it").go("meeting", "Rounds").text
    assert (host.work.current is not first, first.project.has_decisions) == (has_decided, has_decided)
    assert host.work.analysis.coders == ("<b>Luis", "Ana")
    assert len(first.project.rooms) == len(host.work.project.rooms) == 1
    latest = host.work.project
    assert host.go("meeting", "Room").click("Analyse as a round").work.project is latest


def test_a_draw_is_handed_out_from_plan(host):
    corpus = pd.DataFrame({"id": range(100, 130), "text": [f"A sentence about thing {n}." for n in range(30)]})
    host.go("plan", "Draw the sample").upload(corpus=corpus).click("Open a room").go("room")
    room = host.work.current.room
    assert not room.opening.sends_texts
    everyone_codes(room)
    room.mark(0, Status.AWAITED)
    host.run().click("Yes, finish it").go("agreement")
    assert host.work.analysis.agreement().n_units == 30
    assert "A sentence about" in host.go("meeting", "Decide").text


def test_a_teacher_tries_a_class_alone(host):
    host.upload(codes=wide()).go("learn")
    own = host.work.current
    host.app.session_state.lesson = "Class"
    host.run().click("Try it with").go("room").click("Start the first round")
    assert "The class's alpha is" in host.click("End the round").text
    assert "went from" in host.click("Give the definition").click("End the round").text
    assert "simulated" in host.text
    host.click("Yes, close it").go("data").click("This study's votes").go("room").click("Analyse as a round")
    assert "went from" in host.go("meeting", "Rounds").text
    assert not own.project.rooms


def test_an_idle_hosted_room_is_ended(host, monkeypatch):
    room = voting(host)
    host.work.shelf.folder = None
    monkeypatch.setenv("INTERCODER_IDLE_MINUTES", "0")
    server.free_idle_workspaces()
    assert room.is_ended
