"""What devices can do and learn, over a real server on loopback."""

import sqlite3

import httpx
import psutil
import pytest

from reliability_core.data.errors import InputError
from reliability_core.room import limits, state
from reliability_core.room.events import Opened
from reliability_core.room.journal import Journal
from reliability_core.room.record import Prompt, Status, Way
from reliability_core.room.server import serve
from reliability_core.room.state import Room
from tests.room.rooms import Device, ballot


@pytest.fixture
def served(tmp_path):
    rooms = []

    def open_room(way=Way.TOGETHER, sends_texts=False):
        rooms.append(room := Room.opened(Journal(tmp_path / "room.sqlite"), Opened(way, sends_texts)))
        serve(room, "127.0.0.1")
        return room

    yield open_room
    for room in rooms:
        room.end()


def test_the_page_is_light_and_nothing_else_is_served(served):
    room = served()
    page = Device(room).page
    assert len(page.content) < 50_000
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "http" not in page.text
    for path in ("wrong-key", "_stcore/health", f"{room.opening.key}/reveal"):
        assert httpx.get(f"{room.entrance}/{path}", trust_env=False).status_code == 404


def test_together_a_device_learns_no_text_id_or_vote_before_the_reveal(served):
    room = served()
    ana, luis = Device(room, "Ana"), Device(room, "Luis")
    number = room.ask(ballot("u2"))
    ana.vote("high")
    assert luis.screen["heading"] == "Unit 1"
    assert not any(word in luis.heard for word in ("secret", "u2", "Ana", "n_votes", "Cold", "tone"))
    assert luis.screen["queries"][0]["own"] is None
    room.reveal(number)
    assert luis.screen["queries"][0]["options"] == [{"label": "high", "n_votes": 1}]
    assert "Ana" not in luis.heard


@pytest.mark.parametrize("sends_texts", [False, True])
def test_texts_go_to_devices_only_if_the_host_chose_that(served, sends_texts):
    room = served(Way.OWN_PACE, sends_texts)
    room.ask(ballot("u1", "u2"))
    assert ("secret" in Device(room, "Ana").screen["text"]) is sends_texts


def test_a_vote_sent_twice_counts_once_and_a_late_one_is_told_so(served):
    room = served()
    ana, luis = Device(room, "Ana"), Device(room, "Luis")
    number = room.ask(ballot("u1"))
    assert [ana.vote(label).status_code for label in ("low", "mid", "mid")] == [200] * 3
    room.reveal(number)
    assert ana.vote("mid").status_code == 200
    assert "after the voting had closed" in luis.vote("low").json()["message"]
    room.ask(ballot("u2"))
    assert "not counted" in luis.vote("low", number).json()["message"]
    assert [vote.label for vote in room.record().votes] == ["mid"]


def test_nobody_votes_as_another_until_the_host_lets_them_rejoin(served):
    room = served()
    ana, other = Device(room, "Ana"), Device(room)
    room.ask(ballot("u1"))
    assert "is taken" in other.post("join", name=" ANA\u200b").json()["message"]
    assert other.vote("low", 0).status_code == 403
    ana.vote("mid")
    room.mark(0, Status.AWAITED)
    other.post("join", name="ana")
    assert other.screen["queries"][0]["own"] == "mid"
    assert ana.screen["stage"] == "join"


def test_the_host_removes_a_person_and_locks_the_room(served):
    room = served()
    ana = Device(room, "Ana")
    number = room.ask(ballot("u1"))
    ana.vote("low")
    room.mark(0, Status.REMOVED)
    room.set_locked(True)
    assert "removed" in ana.vote("mid", number).json()["message"]
    assert "locked" in Device(room).post("join", name="Ana B").json()["message"]
    room.reveal(number)
    assert not room.spread(number)


def test_another_item_of_the_same_unit_has_another_heading(served):
    room = served()
    room.ask(ballot("u1"))
    room.ask(ballot("u1", prompts=(Prompt("size", ()),)))
    assert Device(room, "Ana").screen["heading"] == "Unit 2"


def test_wrong_codes_are_limited(served):
    room = served()

    def enter(code):
        return httpx.post(f"{room.entrance}/code", json={"code": code}, trust_env=False)

    assert enter(f" {room.opening.code.lower()}").json() == {"key": room.opening.key}
    most = limits.WRONG_CODES_OF_AN_ADDRESS.times
    assert [enter("000000").status_code for _ in range(most + 1)] == [404] * most + [429]
    assert enter(room.opening.code).status_code == 429


def test_input_past_the_limits_is_refused(served, monkeypatch):
    room = served()
    ana = Device(room, "Ana")
    room.ask(ballot("u1"))
    assert "at most 40" in Device(room).post("join", name="x" * 41).json()["message"]
    assert ana.post("join", name="x" * limits.MAX_REQUEST_BYTES).status_code == 413
    assert ana.post("vote", label=[]).status_code == 400
    assert "none of the labels" in ana.vote("huge").json()["message"]
    assert "not asked" in ana.vote("low", ballot=-1).json()["message"]
    monkeypatch.setattr(state, "MAX_PEOPLE", 1)
    assert "full" in Device(room).post("join", name="Luis").json()["message"]
    assert 429 in [ana.post("screen").status_code for _ in range(2 * limits.REQUESTS_OF_A_PERSON.times + 1)]


@pytest.mark.parametrize(
    ("typed", "kept"), [("3,5", "3.5"), (" 012,00 ", "12"), ("100", "100"), ("-0", "0"), ("1,250", None), ("1e9", None)]
)
def test_a_measurement_is_one_plain_number(served, typed, kept):
    room = served()
    room.ask(ballot("u1", prompts=(Prompt("size", (), "interval"),)))
    Device(room, "Ana").vote(typed)
    assert [vote.label for vote in room.record().votes] == ([kept] if kept else [])


def test_a_vote_that_cannot_be_written_is_not_acknowledged(served):
    room = served()
    ana = Device(room, "Ana")
    room.ask(ballot("u1"))
    room.journal._database = sqlite3.connect(":memory:", check_same_thread=False)  # it lacks the table
    assert ana.vote("low").status_code == 503
    assert not room.record().votes


def test_a_reopened_room_has_its_people_votes_orders_and_address(served):
    room = served(Way.OWN_PACE)
    room.ask(ballot("u1", "u2", "u3"))
    ana = Device(room, "Ana")
    ana.vote("low")
    before = ana.screen | {"turn": 0}
    with pytest.raises(InputError, match="in use by another"):
        Journal(room.journal.path)
    room.stop_serving()
    room.journal.close()
    again = Room.resumed(Journal(room.journal.path))
    serve(again, "127.0.0.1")
    assert ana.screen | {"turn": 0} == before
    assert again.record() == room.record()
    again.end()


def test_a_closed_room_no_longer_listens(served):
    room = served()
    listeners = [each for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN]
    assert [tuple(each.laddr) for each in listeners] == [("127.0.0.1", room.place.port)]
    room.end()
    assert all(each.status != psutil.CONN_LISTEN for each in psutil.Process().net_connections())
