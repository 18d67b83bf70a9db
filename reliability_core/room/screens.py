"""All that a device is ever told. Whatever is not put on a ``Screen`` here stays with the host."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from reliability_core.data.labels import UNNAMED_ITEM
from reliability_core.room.record import Ballot, Prompt, Status, Way
from reliability_core.room.state import Room

Stage = Literal["join", "removed", "waiting", "voting", "done", "revealed", "results", "ended"]
NO_VOTES = "You coded nothing in this round, so there is nothing to compare. Wait for the host."


class Option(msgspec.Struct, omit_defaults=True):
    label: str
    definition: str = ""
    n_votes: int | None = None


class Query(msgspec.Struct):
    title: str
    definition: str
    options: list[Option]
    own: str | None


class Screen(msgspec.Struct):
    """Where a ballot has several units, ``place`` is one of them, or ``n_units`` for the screen after the last."""

    stage: Stage
    turn: int
    name: str = ""
    heading: str = ""
    text: str = ""
    queries: list[Query] = []
    sentences: Sequence[str] = ()
    ballot: int | None = None
    is_own_pace: bool = False
    place: int = 0
    n_units: int = 0
    n_done: int = 0
    next_open: int = 0


def screen_of(room: Room, person: int | None, ballot: int | None = None, place: int | None = None) -> Screen:
    """``ballot`` and ``place`` say where the device was. They hold while that ballot is the current one."""
    with room.lock:
        if room.is_ended or person is None:
            return Screen("ended" if room.is_ended else "join", room.turn)
        screen = Screen("waiting", room.turn, room.people[person].name)
        if room.people[person].status is Status.REMOVED:
            screen.stage = "removed"
        elif room.current is None:
            pass
        elif room.opening.way is Way.TOGETHER:
            _together(screen, room, person, room.current)
        elif room.current in room.revealed:
            screen.stage = "results"
            screen.sentences = room.told.get(room.current, {}).get(person, [NO_VOTES])
        else:
            _own_pace(screen, room, person, room.current, place if ballot == room.current else None)
        return screen


def _together(screen: Screen, room: Room, person: int, number: int) -> None:
    ballot = room.ballots[number]
    screen.stage = "revealed" if number in room.revealed else "voting"
    screen.ballot = number
    screen.heading = f"Unit {unit_number(room, number)}" + (f", vote {ballot.attempt}" if ballot.attempt > 1 else "")
    _fill(screen, room, person, number, unit=0, names_items=room.opening.sends_texts)
    if number in room.revealed:
        spread, labels = room.spread(number), ballot.prompts[0].labels
        given = [label for label in labels if label in spread] if labels else sorted(spread, key=float)
        screen.queries[0].options = [Option(label, n_votes=spread[label]) for label in given]


def unit_number(room: Room, ballot: int) -> int:
    """Each unit and item gets a number as it comes up. An id may say more than the devices should know."""
    subjects = [(each.units[0].id, each.prompts[0].item) for each in room.ballots]
    return list(dict.fromkeys(subjects)).index(subjects[ballot]) + 1


def _own_pace(screen: Screen, room: Room, person: int, number: int, place: int | None) -> None:
    ballot, order = room.ballots[number], room.order_of(person, number)
    open_places = _open_places(room, person, number)
    screen.ballot, screen.is_own_pace = number, True
    screen.n_units, screen.n_done = len(order), len(order) - len(open_places)
    first_open = open_places[0] if open_places else len(order)
    screen.place = place if place is not None and 0 <= place <= len(order) else first_open
    if screen.place == len(order):
        screen.stage, screen.next_open = "done", first_open
        return
    screen.stage = "voting"
    screen.next_open = next((each for each in open_places if each > screen.place), len(order))
    screen.heading = _own_heading(room, ballot, order[screen.place], screen.place)
    _fill(screen, room, person, number, order[screen.place], names_items=True)


def _open_places(room: Room, person: int, number: int) -> list[int]:
    own, prompts = room.votes_of(person, number), range(len(room.ballots[number].prompts))
    order = room.order_of(person, number)
    return [place for place, unit in enumerate(order) if any((unit, prompt) not in own for prompt in prompts)]


def _own_heading(room: Room, ballot: Ballot, unit: int, place: int) -> str:
    """Without its text, a unit can be found only by its id."""
    count = f"{place + 1} of {len(ballot.units)}"
    if room.opening.sends_texts and ballot.units[unit].text:
        return f"Text {count}"
    return f"Unit {ballot.units[unit].id} ({count})"


def _fill(screen: Screen, room: Room, person: int, number: int, unit: int, names_items: bool) -> None:
    ballot, own, sends_texts = room.ballots[number], room.votes_of(person, number), room.opening.sends_texts
    screen.text = ballot.units[unit].text if sends_texts else ""
    for index, prompt in enumerate(ballot.prompts):
        vote = own.get((unit, index))
        title = prompt.item if names_items and prompt.item != UNNAMED_ITEM else ""
        definition = prompt.definition if sends_texts else ""
        screen.queries.append(Query(title, definition, _options(prompt, sends_texts), vote.label if vote else None))


def _options(prompt: Prompt, with_definitions: bool) -> list[Option]:
    definitions = prompt.definitions if with_definitions else {}
    return [Option(label, definitions.get(label, "")) for label in prompt.labels]
