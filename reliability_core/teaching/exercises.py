"""Texts for a class to code twice: with a vague instruction, and then with a definition."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from reliability_core.meeting.decisions import now
from reliability_core.room.record import Ballot, Prompt, Unit, Vote
from reliability_core.room.state import Room

N_CLASSMATES = 12
# How often a simulated classmate takes a text's other reading, in each round, and how often they slip.
OTHER_READING, SLIP = (0.45, 0.03), 0.02


class Text(NamedTuple):
    text: str
    label: str  # by the definition
    rival: str = ""


class Exercise(msgspec.Struct, frozen=True):
    title: str
    item: str
    vague: str
    definition: str
    labels: dict[str, str]
    first: list[Text]
    second: list[Text]

    def texts(self, round: int) -> list[Text]:
        return self.first if round == 1 else self.second

    def ballot(self, round: int) -> Ballot:
        texts = enumerate(self.texts(round), 1)
        units = tuple(Unit(f"{'AB'[round - 1]}{number:02}", each.text) for number, each in texts)
        if round == 1:
            prompt = Prompt(self.item, tuple(self.labels), "nominal", self.vague)
        else:
            prompt = Prompt(self.item, tuple(self.labels), "nominal", self.definition, self.labels)
        return Ballot(units, (prompt,), attempt=round)


@cache
def exercises() -> dict[str, Exercise]:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, Exercise])


def add_classmates(room: Room) -> None:
    room.add_simulated_people(f"Simulated {number}" for number in range(1, N_CLASSMATES + 1))


def start_round(room: Room, round: int) -> None:
    """Simulated classmates answer at once."""
    exercise = exercises()[room.opening.lesson]
    with room.lock:
        if len(room.ballots) >= round:  # in another tab, or by a second click
            return
        ballot, rng = room.ask(exercise.ballot(round)), np.random.default_rng(round)
        room.add_simulated_votes(
            Vote(number, ballot, unit, 0, _simulated_label(exercise, text, round, rng), now())
            for number, person in enumerate(room.people)
            if person.is_simulated
            for unit, text in enumerate(exercise.texts(round))
        )


def _simulated_label(exercise: Exercise, text: Text, round: int, rng: np.random.Generator) -> str:
    if rng.random() < SLIP:
        return str(rng.choice(list(exercise.labels)))
    return text.rival if text.rival and rng.random() < OTHER_READING[round - 1] else text.label
