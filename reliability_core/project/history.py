"""Every change to a study is an event. Its state, and what can be undone, follow from the events alone."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from reliability_core.meeting.decisions import Decision, now
from reliability_core.project.settings import Settings
from reliability_core.project.stored import Manifest, StoredStudy
from reliability_core.room.record import RoomRecord


class Track(StrEnum):
    """Each is undone by itself, so that taking back a correction costs no decision."""

    SETUP = "setup"
    DECISIONS = "decisions"


class Dated(msgspec.Struct, frozen=True, kw_only=True, tag_field="event", tag=str.lower):
    at: datetime = msgspec.field(default_factory=now)


class Changed(Dated, frozen=True):
    """Other sheets, another reading or other choices. What is unset stays."""

    study: StoredStudy | UnsetType = UNSET
    earlier: StoredStudy | UnsetType | None = UNSET
    settings: Settings | UnsetType = UNSET


class Decided(Dated, frozen=True):
    decision: Decision


class Renamed(Dated, frozen=True):
    name: str


class Held(Dated, frozen=True):
    """A room has closed. Its votes cannot be undone."""

    room: RoomRecord


class Undone(Dated, frozen=True):
    track: Track


class Redone(Dated, frozen=True):
    track: Track


Event = Changed | Decided | Renamed | Held | Undone | Redone


class Setup(NamedTuple):
    study: StoredStudy
    earlier: StoredStudy | None
    settings: Settings

    def hiding_names(self, hide_names: bool) -> Setup:
        return self._replace(settings=msgspec.structs.replace(self.settings, hide_names=hide_names))


@dataclass(eq=False)
class History:
    """On each track, the last entry that is ``done`` is the latest, and the last ``undone`` is the next to redo."""

    start: Manifest
    events: list[Event] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.name = self.start.name
        self.setups = [Setup(self.start.study, self.start.earlier, self.start.settings)]
        self.undone_setups: list[Setup] = []
        self.decisions = list(self.start.decisions)
        self.undone_decisions: list[Decision] = []
        self.rooms = list(self.start.rooms)
        self._hides_names = self.start.settings.hide_names

    @property
    def revision(self) -> int:
        return len(self.events)

    @property
    def setup(self) -> Setup:
        """Undoing never shows names that were hidden."""
        return self.setups[-1].hiding_names(self._hides_names)

    @property
    def n_decided(self) -> int:
        labels = {(each.id, each.item): each.label for each in self.decisions}
        return sum(label is not None for label in labels.values())

    def can_undo(self, track: Track) -> bool:
        return len(self.setups) > 1 if track is Track.SETUP else bool(self.decisions)

    def can_redo(self, track: Track) -> bool:
        return bool(self.undone_setups if track is Track.SETUP else self.undone_decisions)

    def apply(self, event: Event) -> None:
        match event:
            case Changed():
                self._change(event)
            case Decided(decision=decision):
                self.decisions.append(decision)
                self.undone_decisions.clear()
            case Renamed(name=name):
                self.name = name
            case Held(room=room):
                self.rooms.append(room)
            case Undone(track=Track.SETUP) if self.can_undo(Track.SETUP):
                self.undone_setups.append(self.setups.pop())
            case Undone(track=Track.DECISIONS) if self.decisions:
                self.undone_decisions.append(self.decisions.pop())
            case Redone(track=Track.SETUP) if self.undone_setups:
                self.setups.append(self.undone_setups.pop())
            case Redone(track=Track.DECISIONS) if self.undone_decisions:
                self.decisions.append(self.undone_decisions.pop())
        self.events.append(event)

    def _change(self, event: Changed) -> None:
        changes = {part: value for part in Setup._fields if (value := getattr(event, part)) is not UNSET}
        changed = self.setup._replace(**changes)
        self._hides_names = changed.settings.hide_names
        if changed != self.setup:
            self.setups.append(changed)
            self.undone_setups.clear()

    def checksums(self) -> set[str]:
        """Of every sheet that the study has had."""
        studies: list[object] = [self.start.study, self.start.earlier]
        for event in self.events:
            if isinstance(event, Changed):
                studies += [event.study, event.earlier]
        return {sheet.sha256 for study in studies if isinstance(study, StoredStudy) for sheet in study.sheets}
