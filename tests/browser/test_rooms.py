"""Each way of using a room, with a host, three phones, a reload and a killed server."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import reliability_core as rc
from reliability_core.data.wording import decimal
from reliability_core.output.views.headline import figure
from reliability_core.room.events import Opened
from reliability_core.room.journal import Journal
from reliability_core.room.record import Prompt, Way
from reliability_core.room.server import serve
from reliability_core.room.state import Room
from reliability_core.teaching.exercises import exercises
from tests.room.rooms import TONE, ballot
from tests.studies import wide

NAMES = ["Ana", "<i>Luis", "Gemma"]
DOUBLE_TAP_MS = 400
expect.set_options(timeout=45_000)


class Phone:
    def __init__(self, browser, link, name, code=None):
        self.page = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
        self.name, self.requests = name, []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(link)
        if code:
            self.type("The code on the screen", code)
        self.type("Your name", name)
        expect(self.page.locator("#name")).to_have_text(name)

    def type(self, label, text):
        self.page.get_by_label(label).fill(text)
        self.page.keyboard.press("Enter")

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def tap(self, label):
        self.page.locator("fieldset button").filter(has_text=re.compile(f"^{label}")).first.tap()


class Host:
    """The page redraws by itself while a room is open, so each step waits for what it should show."""

    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)

    def click(self, name, then):
        self.visitor.button(name).click()
        self.sees(then)

    def phones(self, browser):
        link = self.page.locator(".st-key-room-link code").inner_text()
        code = self.page.locator(".room-code").inner_text()
        by_code = Phone(browser, link.rsplit("/", 1)[0], NAMES[0], code)
        return [by_code, *(Phone(browser, link, name) for name in NAMES[1:])]

    def reopen_after(self, server, meanwhile):
        server.kill()
        meanwhile()
        server.start()
        self.visitor.open(server.url)
        self.click("Reopen the room", "Scan this")


def alpha_of(rows, **options):
    sheet = pd.DataFrame(rows, columns=["id", "coder", "label"]).to_csv(index=False).encode()
    result = rc.agreement(rc.SourceFile("votes.csv", sheet), kinds={"Gemma": "human"}, **options)
    return result, result.item_rows("krippendorff")[0]


@pytest.fixture
def sheet(write):
    return write(
        "codes.csv", wide().assign(text=[f"The passage with number {n}." for n in range(60)]).to_csv(index=False)
    )


def test_together(own_server, visit, browser, sheet):
    visitor = visit((server := own_server()).url)
    visitor.upload(sheet)
    visitor.go("Meeting")
    visitor.tab("Room")
    (host := Host(visitor)).click("Open a room", "Scan this")
    phones, rows = host.phones(browser), []
    host.click("Start voting", "0 of 3 have voted")
    for number, labels in enumerate([("low", "low", "mid"), ("high", "high", "high"), ("mid", "mid", "low")], 1):
        id = visitor.answer.split()[1]
        for phone, label in zip(phones, labels, strict=True):
            phone.sees(f"Unit {number}")
            phone.page.wait_for_timeout(DOUBLE_TAP_MS)
            if (number, phone) == (2, phones[1]):
                host.reopen_after(server, lambda: (phones[1].tap("high"), phones[1].sees("Your vote is kept")))
                host.click("Go on voting", id)
            else:
                phone.tap(label)
            phone.sees(f"Your vote is in: {label}")
            rows.append((id, phone.name, label))
        phones[0].page.reload()
        expect(phones[0].page.locator("[aria-pressed=true]")).to_have_text(labels[0])
        host.sees("3 of 3 have voted")
        assert "Given by" not in visitor.text
        host.click("Reveal", f"Room: {labels.count(labels[0])} of 3")
        phones[2].sees(f"You voted “{labels[2]}”")
        host.click(labels[0], "0 of 3 have voted")
    host.sees(figure(*alpha_of(rows)))
    assert "passage" not in phones[0].page.content()
    assert len({url.split("/")[2] for phone in phones for url in phone.requests}) == 1
    host.click("is open", "Scan this")
    visitor.button("Close the room").click()
    host.click("Yes, close it", "9 votes by 3 people")
    phones[0].sees("The room has closed")
    votes = pd.read_csv(io.BytesIO(visitor.download("Votes (CSV)")))
    assert sorted(votes[["id", "coder", "label"]].itertuples(index=False, name=None)) == sorted(rows)


def code_texts(phones, label_of, places, n_texts):
    rows = []
    for place in places:
        for phone in phones:
            phone.sees(f"Text {place} of {n_texts}")
        phones[0].page.wait_for_timeout(DOUBLE_TAP_MS)
        for index, phone in enumerate(phones):
            text = phone.page.locator("blockquote").inner_text()
            id, label = label_of(text, index)
            phone.tap(label)
            rows.append((id, phone.name, label))
    return rows


def test_at_their_own_pace(own_server, visit, browser, sheet):
    def label_of(text, index):
        number = int(text.strip(".").split()[-1])
        return f"u{number:03}", ("low", "mid", "high")[(number + (index == 2 and number % 2)) % 3]

    visitor = visit((server := own_server()).url)
    visitor.upload(sheet)
    visitor.go("Meeting")
    visitor.tab("Room")
    visitor.flip("At their own pace")
    visitor.fill("Units to draw at random", "8")
    visitor.flip("Send the texts and definitions to the devices")
    assert "not encrypted" in visitor.text
    (host := Host(visitor)).click("Open a room", "Scan this")
    phones = host.phones(browser)
    rows = code_texts(phones, label_of, range(1, 4), 8)
    host.sees("Gemma: 3 of 8")
    host.reopen_after(server, lambda: phones[0].sees("No connection"))
    phones[1].page.reload()
    rows += code_texts(phones, label_of, range(4, 9), 8)
    assert len({tuple(id for id, name, _ in rows if name == each) for each in NAMES}) > 1
    host.sees("3 of 3 have finished")
    visitor.button("Finish the round").click()
    host.click("Yes, finish it", figure(*alpha_of(rows)))
    visitor.go("Meeting")
    visitor.tab("Rounds")
    host.sees("went from")


def test_a_class(own_server, visit, browser):
    exercise = exercises()["complaints"]

    def label_of(text, index):
        number, known = next((n, each) for n, each in enumerate(exercise.first + exercise.second) if each.text == text)
        is_misread = known.rival and (number + index) % (2 if number < 15 else 7) == 0
        return f"t{number:02}", known.rival if is_misread else known.label

    visitor = visit(f"{(server := own_server()).url}/learn?lesson=Class")
    (host := Host(visitor)).click("Open a room", "Scan this")
    phones = host.phones(browser)
    host.click("Start the first round", exercise.vague)
    first = code_texts(phones, label_of, range(1, 16), 15)
    host.sees("3 of 3 have finished")
    host.click("End the round", figure(*alpha_of(first)))
    phones[0].sees("Your mean kappa")
    host.click("Give the definition", exercise.definition)
    second = code_texts(phones, label_of, range(1, 6), 15)
    host.sees("Gemma: 5 of 15")
    host.reopen_after(server, lambda: phones[0].sees("No connection"))
    phones[2].page.reload()
    second += code_texts(phones, label_of, range(6, 16), 15)
    host.sees("3 of 3 have finished")
    before, after = (decimal(alpha_of(rows)[1].estimate) for rows in (first, second))
    host.click("End the round", f"went from {before} to {after}")


def test_a_hosted_dashboard_serves_the_room_itself(own_server, visit, browser, data_folder):
    server = own_server(STREAMLIT_SERVER_ALLOWED_HOSTS="127.0.0.1 class.example")
    host = Host(visit(f"{server.url}/learn?lesson=Class"))
    host.click("Open a room", "Scan this")
    phones = host.phones(browser)
    host.click("Start the first round", "0 of 3 have finished")
    phones[0].sees("Text 1 of 15")
    assert phones[0].page.url.startswith(f"{server.url}/join/")
    assert not data_folder.exists()


def test_going_on_keeps_typed_numbers_and_waits_for_the_connection(browser):
    room = Room.opened(Journal(None), Opened(Way.OWN_PACE))
    room.ask(ballot("u1", "u2", "u3", prompts=(Prompt("size", ()), TONE)))
    serve(room, "127.0.0.1")
    phone = Phone(browser, room.link, "Ana")
    phone.page.get_by_label("A number").fill("7,5")
    phone.page.context.set_offline(True)
    phone.page.get_by_role("button", name="Next").tap()
    phone.sees("Your vote is kept")
    assert phone.page.evaluate("document.querySelector('main').inert")
    phone.page.context.set_offline(False)
    phone.sees("(2 of 3)")
    room.end()
    assert [vote.label for vote in room.record().votes] == ["7.5"]
