"""Everything that happens in a room. Its state follows from these alone."""

import secrets
from datetime import datetime
from functools import partial

import msgspec

from reliability_core.meeting.decisions import now
from reliability_core.room.record import Ballot, Status, Vote, Way

CODE_LENGTH = 6
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another


def _short_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Tagged(msgspec.Struct, frozen=True, tag_field="event", tag=str.lower):
    pass


class Opened(Tagged, frozen=True):
    """The first event. ``key`` is the secret part of the link."""

    way: Way
    sends_texts: bool = False
    lesson: str = ""
    id: str = msgspec.field(default_factory=partial(secrets.token_hex, 6))
    key: str = msgspec.field(default_factory=partial(secrets.token_urlsafe, 16))
    code: str = msgspec.field(default_factory=_short_code)
    at: datetime = msgspec.field(default_factory=now)


class Placed(Tagged, frozen=True):
    """Where the room's own server listens, so that it is reopened where the devices look for it."""

    address: str
    port: int


class Joined(Tagged, frozen=True):
    """``device`` is a checksum of the device's token, and empty for a simulated person."""

    name: str
    device: str


class Marked(Tagged, frozen=True):
    person: int
    status: Status


class Locked(Tagged, frozen=True):
    is_locked: bool


class Asked(Tagged, frozen=True):
    ballot: Ballot


class Shown(Tagged, frozen=True):
    """An earlier ballot is the current one again, or none is."""

    ballot: int | None


class Voted(Tagged, frozen=True):
    vote: Vote


class Revealed(Tagged, frozen=True):
    ballot: int


class Told(Tagged, frozen=True):
    """Sentences for each person's eyes only."""

    ballot: int
    sentences: dict[int, tuple[str, ...]]


Event = Opened | Placed | Joined | Marked | Locked | Asked | Shown | Voted | Revealed | Told
