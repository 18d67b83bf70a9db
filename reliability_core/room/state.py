"""A live room. The host's page and the devices' server call it from different threads."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.meeting.decisions import now
from reliability_core.room import events
from reliability_core.room.answers import checked_label, checked_name
from reliability_core.room.journal import Journal, NotSaved
from reliability_core.room.limits import MAX_PEOPLE
from reliability_core.room.record import Ballot, Person, RoomRecord, Status, Vote

OwnVotes = dict[tuple[int, int], Vote]  # by unit and prompt


class Late(InputError):
    pass


class Room:
    """Each change is in the journal before anyone sees it."""

    def __init__(self, journal: Journal, opening: events.Opened) -> None:
        self.journal = journal
        self.opening = opening
        self.people: list[Person] = []
        self.ballots: list[Ballot] = []
        self.current: int | None = None
        self.revealed: set[int] = set()
        self.told: dict[int, Mapping[int, Sequence[str]]] = {}
        self.place: events.Placed | None = None
        self.is_locked = False
        self.is_ended = False
        self.turn = 0  # counts the host's changes, after which devices look again
        self.entrance = ""  # the address for the short code, while the room is served
        self.served_at = self.last_active = time.monotonic()
        self.stoppers: list[Callable[[], object]] = []
        self.lock = threading.RLock()
        self._named: dict[str, int] = {}
        self._devices: dict[str, int] = {}
        self._votes: list[dict[int, OwnVotes]] = []  # by ballot and person
        self._orders: dict[tuple[int, int], list[int]] = {}

    @classmethod
    def opened(cls, journal: Journal, opening: events.Opened) -> Room:
        journal.append(opening)
        return cls(journal, opening)

    @classmethod
    def resumed(cls, journal: Journal) -> Room:
        past = journal.events()
        if not past or not isinstance(past[0], events.Opened):
            raise NotSaved(f"The room's file, “{journal.path}”, is empty or damaged.")
        room = cls(journal, past[0])
        for event in past[1:]:
            room._apply(event)
        return room

    # What is known

    @property
    def link(self) -> str:
        return f"{self.entrance}/{self.opening.key}"

    @property
    def present(self) -> dict[int, Person]:
        return {number: person for number, person in enumerate(self.people) if person.status is not Status.REMOVED}

    def person_of(self, device: str) -> int | None:
        return self._devices.get(device)

    def votes_of(self, person: int, ballot: int) -> OwnVotes:
        return self._votes[ballot].get(person, {})

    def order_of(self, person: int, ballot: int) -> list[int]:
        """Each person has the units in an order of their own, which is the same after a restart."""
        if (person, ballot) not in self._orders:
            n_units = len(self.ballots[ballot].units)
            shuffler = random.Random(f"{self.opening.id} {person} {ballot}")
            self._orders[person, ballot] = shuffler.sample(range(n_units), n_units)
        return self._orders[person, ballot]

    def ballots_about(self, id: str, item: str) -> list[int]:
        return [number for number, ballot in enumerate(self.ballots) if ballot.is_about(id, item)]

    def spread(self, ballot: int) -> Counter[str]:
        """How many gave each label. It is empty until the reveal."""
        with self.lock:
            people = self.present if ballot in self.revealed else {}
            return Counter(vote.label for person in people for vote in self.votes_of(person, ballot).values())

    def record(self) -> RoomRecord:
        with self.lock:
            votes = tuple(vote for by_person in self._votes for own in by_person.values() for vote in own.values())
            people, ballots, revealed = tuple(self.people), tuple(self.ballots), tuple(sorted(self.revealed))
        return RoomRecord(self.opening.id, self.opening.way, self.opening.at, people, ballots, revealed, votes)

    # What devices do

    def join(self, device: str, typed_name: str) -> None:
        with self.lock:
            if device in self._devices:
                return
            name = checked_name(typed_name)
            namesake = self._named.get(name_key(name))
            if namesake is None or self.people[namesake].status is not Status.AWAITED:
                self._require_free_place(name)
            self._happen(events.Joined(name, device))

    def _require_free_place(self, name: str) -> None:
        if self.is_locked:
            raise InputError("The room is locked. Ask the host to let you in.")
        if name_key(name) in self._named:
            raise InputError(
                f"“{name}” is taken. Add an initial. If it is you on another device, ask the host to let you rejoin."
            )
        if len(self.present) >= MAX_PEOPLE:
            raise InputError(f"The room is full: it takes {MAX_PEOPLE} people.")

    def vote(self, person: int, ballot: int, place: int, prompt: int, given: str) -> None:
        """``place`` is the unit's position in this person's order. Until the reveal, a vote can be changed."""
        with self.lock:
            if self.people[person].status is Status.REMOVED:
                raise InputError("The host has removed you from this room.")
            asked = self.ballots[ballot] if 0 <= ballot < len(self.ballots) else Ballot((), ())
            if not (0 <= place < len(asked.units) and 0 <= prompt < len(asked.prompts)):
                raise InputError("That was not asked in this room.")
            label = checked_label(asked.prompts[prompt], given)
            unit = self.order_of(person, ballot)[place]
            before = self.votes_of(person, ballot).get((unit, prompt))
            if before and before.label == label:
                return  # sent twice
            if self.is_ended or ballot != self.current or ballot in self.revealed:
                raise Late(f"Your vote for “{label}” came after the voting had closed, so it was not counted.")
            self._happen(events.Voted(Vote(person, ballot, unit, prompt, label, now())))

    # What the host does

    def ask(self, ballot: Ballot) -> int:
        """Gives its number."""
        with self.lock:
            self._happen(events.Asked(ballot))
            return len(self.ballots) - 1

    def show(self, ballot: int | None) -> None:
        if ballot != self.current:
            self._happen(events.Shown(ballot))

    def reveal(self, ballot: int) -> None:
        self._happen(events.Revealed(ballot))

    def tell(self, ballot: int, sentences: dict[int, tuple[str, ...]]) -> None:
        self._happen(events.Told(ballot, sentences))

    def mark(self, person: int, status: Status) -> None:
        self._happen(events.Marked(person, status))

    def set_locked(self, is_locked: bool) -> None:
        self._happen(events.Locked(is_locked))

    def settle_at(self, address: str, port: int) -> None:
        self._happen(events.Placed(address, port))

    def add_simulated_people(self, names: Iterable[str]) -> None:
        self._happen(*(events.Joined(name, device="") for name in names))

    def add_simulated_votes(self, votes: Iterable[Vote]) -> None:
        self._happen(*map(events.Voted, votes))

    def end(self) -> None:
        """No vote is taken afterwards, and the room is no longer served."""
        with self.lock:
            self.is_ended = True
        self.stop_serving()

    def stop_serving(self) -> None:
        self.turn += 1  # so that no device is left waiting
        while self.stoppers:
            self.stoppers.pop()()
        self.entrance = ""

    def _happen(self, *happening: events.Event) -> None:
        with self.lock:
            if self.is_ended:
                raise Late("The room is closed.")
            self.journal.append(*happening)
            for event in happening:
                self._apply(event)
            self.last_active = time.monotonic()

    def _apply(self, event: events.Event) -> None:
        match event:
            case events.Voted(vote=vote):
                self._votes[vote.ballot].setdefault(vote.person, {})[vote.unit, vote.prompt] = vote
            case events.Joined(name=name, device=device):
                self._seat(name, device)
            case events.Marked(person=person, status=status):
                self.people[person] = replace(self.people[person], status=status)
            case events.Locked(is_locked=is_locked):
                self.is_locked = is_locked
            case events.Asked(ballot=ballot):
                self._votes.append({})
                self.ballots.append(ballot)
                self.current = len(self.ballots) - 1
            case events.Shown(ballot=number):
                self.current = number
            case events.Revealed(ballot=number):
                self.revealed.add(number)
            case events.Told(ballot=number, sentences=sentences):
                self.told[number] = sentences
            case events.Placed():
                self.place = event
        if not isinstance(event, events.Voted | events.Joined):
            self.turn += 1

    def _seat(self, name: str, device: str) -> None:
        person = self._named.setdefault(name_key(name), len(self.people))
        if person == len(self.people):
            self.people.append(Person(name, is_simulated=not device))
        else:  # on another device, and no longer on the old one
            self.people[person] = replace(self.people[person], status=Status.PRESENT)
            self._devices = {known: owner for known, owner in self._devices.items() if owner != person}
        if device:
            self._devices[device] = person
