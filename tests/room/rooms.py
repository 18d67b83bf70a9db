"""Rooms to test, and scripted devices in them."""

import httpx

from reliability_core.room.record import Ballot, Prompt, Unit

TEXTS = {"u1": "secret one", "u2": "secret two", "u3": "secret three"}
TONE = Prompt("tone", ("low", "mid", "high"), "ordinal", "How warm?", {"low": "Cold"})


def ballot(*ids, prompts=(TONE,)):
    return Ballot(tuple(Unit(id, TEXTS[id]) for id in ids), prompts)


class Device:
    """It keeps all that it was told in ``heard``."""

    def __init__(self, room, name=None):
        self.link, self.client, self.heard = (
            room.link,
            httpx.Client(trust_env=False, headers={"connection": "close"}),
            "",
        )
        self.page = self.client.get(self.link)
        if name:
            assert self.post("join", name=name).status_code == 200

    def post(self, path, **body):
        response = self.client.post(f"{self.link}/{path}", json=body)
        self.heard += response.text
        return response

    @property
    def screen(self):
        return self.post("screen").json()

    def vote(self, label, ballot=None, prompt=0):
        screen = self.screen
        ballot = screen["ballot"] if ballot is None else ballot
        return self.post("vote", ballot=ballot, place=screen["place"], prompt=prompt, label=label)


def code_all(room, name, label_of):
    """``label_of`` takes a unit and a prompt."""
    room.join(name, name)
    person, asked = room.person_of(name), room.ballots[room.current]
    for place, unit in enumerate(room.order_of(person, room.current)):
        for number, prompt in enumerate(asked.prompts):
            room.vote(person, room.current, place, number, label_of(asked.units[unit], prompt))
