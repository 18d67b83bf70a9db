"""A study that is being worked on. Each change is checked against what its author saw, and saved before it shows."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from reliability_core.data.errors import InputError
from reliability_core.data.wording import counted
from reliability_core.meeting.decisions import Decision
from reliability_core.project.analysis import Analysis
from reliability_core.project.autosave import Autosave
from reliability_core.project.file import checked_sheet, project_from, refusing_damage
from reliability_core.project.history import (
    Changed,
    Decided,
    Event,
    Held,
    History,
    Redone,
    Renamed,
    Setup,
    Track,
    Undone,
)
from reliability_core.project.state import ProjectState
from reliability_core.project.stored import (
    VERSION,
    StoredSheet,
    StoredStudy,
    files_of,
    manifest_of,
    restored_study,
    stored_study,
)
from reliability_core.project.study import Study
from reliability_core.room.events import Opened
from reliability_core.room.journal import Journal
from reliability_core.room.record import RoomRecord
from reliability_core.room.state import Room
from reliability_core.sheets.files import SourceFile


class Seen(NamedTuple):
    """Who makes a change, and the revision that they were shown."""

    author: str
    revision: int


class Subject(Enum):
    """What a change is about. Two authors get in each other's way only on the same subject."""

    SHEETS = auto()
    LABEL = auto()  # these two go with an item and an id
    NOTE = auto()


class Conflict(InputError):
    pass


class OpenStudy:
    """``example`` marks a sample or a lesson's data, which is saved only once the user has worked on it."""

    def __init__(self, id: str, project: ProjectState, save: Autosave | None = None, example: bool = False) -> None:
        self.id = id
        self.project = project
        self.save = save
        self.example = example
        self.history = History(manifest_of(project))
        self.save_failure = ""  # why the latest changes are in memory only
        self.damage = ""  # what could not be read from the save
        self._sheets = {file.checksum: file.data for file in files_of(project)}
        self._last_changes: dict[Hashable, Seen] = {}
        self._taken_over_at = 0
        self.room: Room | None = None  # one that has not been closed
        self.is_closed = False
        self._analysis = Analysis(project)
        self._lock = threading.RLock()

    @classmethod
    def resumed(cls, save: Autosave) -> OpenStudy:
        opened = cls(save.path.name, ProjectState(), save)
        opened._load(save)
        opened._resume_room(save)
        return opened

    def _load(self, save: Autosave) -> None:
        history, n_unreadable = save.read()
        with refusing_damage(str(save.path)):
            project = project_from(history, partial(checked_sheet, save.member))
            if n_unreadable:
                lost = f"The save was damaged, and its last {counted(n_unreadable, 'change')} cannot be read."
                self.damage = f"{lost} They are kept as text in “{save.set_aside_events()}”."
        for checksum in history.checksums():
            with suppress(OSError, ValueError):  # only undoing needs these, and says so if one is gone
                self._sheets[checksum] = checked_sheet(save.member, StoredSheet("", checksum)).data
        self.project = project
        self.history = history if history.start.version >= 3 else History(manifest_of(project))
        self.history.start = msgspec.structs.replace(self.history.start, version=VERSION)

    @property
    def analysis(self) -> Analysis:
        with self._lock:
            if self._analysis.project is not self.project:
                self._analysis = self._analysis.of(self.project)
            return self._analysis

    @property
    def holds_work(self) -> bool:
        history = self.history
        if self.is_closed:
            return False
        if history.decisions or history.undone_decisions or history.rooms or self.room:
            return True
        return not self.example and bool(self._sheets)

    # Saving

    def keep(self) -> None:
        """Bring the save up to date, and repair it. If another server has gone further with it, follow that."""
        with self._lock:
            if self.save and self.save.is_deleted:
                self.is_closed = True
            if self.is_closed or not self.save or not (self.holds_work or self.save.exists):
                return
            if not self.save.is_as_left:
                with suppress(InputError):
                    self._follow(self.save)
            try:
                self.save.write(self.history, self._sheets)
                self.save_failure = ""
            except OSError as error:
                self.save_failure = error.strerror or str(error)

    def _follow(self, save: Autosave) -> None:
        theirs, ours = save.read().history, self.history
        if theirs.revision > ours.revision and not self.save_failure:
            self._load(save)
            self._taken_over_at = theirs.revision

    def close(self) -> None:
        """For good: nothing is changed or written afterwards."""
        with self._lock:
            if self.room:
                self.room.end()
                self.room.journal.delete()
                self.room = None
            if self.save:
                self.save.delete()
            self.is_closed = True

    # Changes

    def change(self, seen: Seen, changed: Callable[[ProjectState], ProjectState]) -> None:
        """Other sheets, another reading or other choices."""
        with self._lock:
            self._require_current(seen, Subject.SHEETS, "The sheets were")
            old, new = self.project, changed(self.project)
            study = UNSET if new.study is old.study else stored_study(new.study)
            earlier: StoredStudy | UnsetType | None = UNSET
            if new.earlier is not old.earlier:
                earlier = stored_study(new.earlier) if new.earlier else None
            settings = UNSET if new.settings == old.settings else new.settings
            self._sheets |= {file.checksum: file.data for file in files_of(new)}
            subjects = [] if study is earlier is UNSET else [Subject.SHEETS]
            self._record(seen, Changed(study, earlier, settings), new, Track.SETUP, *subjects)

    def decide(self, seen: Seen, id: str, item: str, label: str | None) -> None:
        """None removes the decision. The note stays."""
        with self._lock:
            self._require_current(seen, Subject.SHEETS, "The sheets were")
            self._require_current(seen, (Subject.LABEL, item, id), f"The decision on unit {id} was")
            before = self.project.standing_on(id, item)
            project = self.project.decide(id, item, label, before.decision.note if before else "")
            self._record(seen, Decided(project.decisions[-1]), project, Track.DECISIONS, (Subject.LABEL, item, id))

    def note(self, seen: Seen, id: str, item: str, note: str) -> None:
        """The decision stays, whoever made it."""
        with self._lock:
            before = self.project.standing_on(id, item)
            if note == (before.decision.note if before else ""):
                return
            try:
                self._require_current(seen, Subject.SHEETS, "The sheets were")
                self._require_current(seen, (Subject.NOTE, item, id), f"The note on unit {id} was")
            except Conflict as conflict:
                raise Conflict(f"{conflict} Your note was: {note}") from None
            project = self.project.with_note(id, item, note)
            self._record(seen, Decided(project.decisions[-1]), project, Track.DECISIONS, (Subject.NOTE, item, id))

    def rename(self, name: str) -> None:
        with self._lock:
            self.keep()
            self._record(Seen("", 0), Renamed(name), replace(self.project, name=name))

    def walk_decisions(self, seen: Seen, step: type[Undone | Redone]) -> Decision | None:
        """Gives the decision that was undone or redone, if there was one."""
        with self._lock:
            self._require_current(seen, Track.DECISIONS, "The decisions were")
            waiting = self.history.decisions if step is Undone else self.history.undone_decisions
            if not waiting:
                return None
            decision, made = waiting[-1], self.project.decisions
            project = replace(self.project, decisions=made[:-1] if step is Undone else (*made, decision))
            subjects = [(subject, decision.item, decision.id) for subject in (Subject.LABEL, Subject.NOTE)]
            self._record(seen, step(Track.DECISIONS), project, Track.DECISIONS, *subjects)
            return decision

    def walk_setup(self, seen: Seen, step: type[Undone | Redone]) -> None:
        with self._lock:
            self._require_current(seen, Track.SETUP, "The study was")
            waiting = self.history.setups[:-1] if step is Undone else self.history.undone_setups
            if waiting:
                self._record(seen, step(Track.SETUP), self._with_setup(waiting[-1]), Track.SETUP, Subject.SHEETS)

    def _require_current(self, seen: Seen, subject: Hashable, what: str) -> None:
        self.keep()
        last = self._last_changes.get(subject, seen)
        if self._taken_over_at > seen.revision or (last.revision > seen.revision and last.author != seen.author):
            raise Conflict(f"{what} changed in another tab, so nothing was done. Look again, and repeat it if need be.")

    def _record(self, seen: Seen, event: Event, project: ProjectState, *subjects: Hashable) -> None:
        if self.is_closed:
            raise Conflict("This study was deleted in another tab, so nothing was done.")
        self.history.apply(event)
        self._last_changes |= dict.fromkeys(subjects, Seen(seen.author, self.history.revision))
        self.keep()
        self.project = project

    # Rooms

    def start_room(self, opening: Opened) -> Room:
        with self._lock:
            if self.room:
                raise Conflict("This study has a room already. Close it first.")
            if self.save:
                with suppress(OSError):  # the journal says what is wrong
                    self.save.make_folders()
            self.room = Room.opened(Journal(self.save.room_file(opening.id) if self.save else None), opening)
            self.keep()
            return self.room

    def close_room(self, room: Room) -> RoomRecord:
        """Its votes move from its own file into the study."""
        room.end()
        with self._lock:
            record = room.record()
            if self.room is room:
                self.keep()
                if record.votes:
                    self._record(Seen("", 0), Held(record), self.project_with_votes)
                self.room = None
                if self.save_failure:
                    room.journal.close()
                else:
                    room.journal.delete()
            return record

    @property
    def project_with_votes(self) -> ProjectState:
        """With those of an open room too."""
        project, room = self.project, self.room
        return replace(project, rooms=(*project.rooms, room.record())) if room else project

    def _resume_room(self, save: Autosave) -> None:
        for path in save.room_files():
            try:
                room = Room.resumed(Journal(path))
            except InputError as error:
                self.damage = f"{self.damage} {error}".strip()
                continue
            if any(held.id == room.opening.id for held in self.project.rooms):
                room.journal.delete()
            else:
                self.room = room

    # Earlier states

    def last_sheets(self) -> Study | None:
        """As they were before the last of them was removed."""
        had_sheets = (setup.study for setup in reversed(self.history.setups) if setup.study.sheets)
        stored = next(had_sheets, None)
        return restored_study(stored, self._file) if stored else None

    def _with_setup(self, setup: Setup) -> ProjectState:
        """What is the same is not read again."""
        current, project = self.history.setup, self.project
        changes: dict[str, Any] = {"settings": setup.hiding_names(current.settings.hide_names).settings}
        for part in ("study", "earlier"):
            stored: StoredStudy | None = getattr(setup, part)
            if stored != getattr(current, part):
                changes[part] = stored and restored_study(stored, self._file)
        return replace(project, **changes)

    def _file(self, sheet: StoredSheet) -> SourceFile:
        for file in files_of(self.project):
            if (file.name, file.checksum) == (sheet.name, sheet.sha256):
                return file  # which is parsed already
        if sheet.sha256 not in self._sheets:
            raise InputError("An earlier sheet is missing from the save. Upload it again.")
        return SourceFile(sheet.name, self._sheets[sheet.sha256])
