"""All of one user's studies: those that are open, and those that are saved."""

import secrets
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reliability_core.data.errors import InputError
from reliability_core.meeting.decisions import now
from reliability_core.project.autosave import Autosave, Fingerprint
from reliability_core.project.file import MANIFEST
from reliability_core.project.history import History
from reliability_core.project.open_study import OpenStudy
from reliability_core.project.state import ProjectState

MOST_WITHOUT_WORK = 12  # samples, lessons and empty studies that are kept for the tabs that may still show them


class Entry(NamedTuple):
    id: str
    changed_at: datetime
    name: str = ""
    files: tuple[str, ...] = ()
    n_decided: int = 0
    hides_names: bool = False
    damage: str = ""  # why it cannot be opened


class Shelf:
    """Without a ``folder``, as on a hosted server, nothing is written."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.open_studies: dict[str, OpenStudy] = {}
        self._listed: dict[str, tuple[Fingerprint, Entry]] = {}
        self._interrupted = [path.name for path in folder.glob("*/") if Autosave(path).room_files()] if folder else []
        self._lock = threading.RLock()

    def add(self, project: ProjectState, example: bool = False) -> OpenStudy:
        id = secrets.token_hex(6)
        opened = OpenStudy(id, project, self._save(id), example)
        opened.keep()
        with self._lock:
            idle = [each for each in self.open_studies.values() if not each.holds_work]
            for each in idle[:-MOST_WITHOUT_WORK]:
                del self.open_studies[each.id]
            self.open_studies[id] = opened
        return opened

    def open(self, id: str) -> OpenStudy:
        with self._lock:
            if id not in self.open_studies:
                save = self._save(id)
                if save is None or not save.exists:
                    raise InputError("That study has been deleted.")
                self.open_studies[id] = OpenStudy.resumed(save)
            return self.open_studies[id]

    def delete(self, id: str) -> None:
        with self._lock:
            if id in self.open_studies:
                self.open_studies[id].close()
                del self.open_studies[id]
            elif save := self._save(id):
                save.delete()

    def entries(self) -> list[Entry]:
        """The latest first."""
        with self._lock:
            saves = [Autosave(path.parent) for path in self.folder.glob(f"*/{MANIFEST}")] if self.folder else []
            found = [self._saved_entry(save) for save in saves if save.path.name not in self.open_studies]
            found += [entry_of(opened) for opened in reversed(self.open_studies.values()) if opened.holds_work]
        return sorted(found, key=lambda entry: entry.changed_at, reverse=True)

    def with_rooms(self) -> list[OpenStudy]:
        """The studies whose room is open, or was when Intercoder stopped."""
        with self._lock:
            for id in self._interrupted:
                with suppress(InputError):  # the list of studies says what is wrong
                    self.open(id)
            self._interrupted = []
            return [opened for opened in self.open_studies.values() if opened.room]

    def _save(self, id: str) -> Autosave | None:
        return Autosave(self.folder / id) if self.folder else None

    def _saved_entry(self, save: Autosave) -> Entry:
        id, fingerprint = save.path.name, save.fingerprint()
        if id not in self._listed or self._listed[id][0] != fingerprint:
            try:
                history = save.read().history
                entry = _entry(id, history, save.saved_at(history))
            except InputError as error:
                entry = Entry(id, save.saved_at(), damage=str(error))
            self._listed[id] = fingerprint, entry
        return self._listed[id][1]


def entry_of(opened: OpenStudy) -> Entry:
    events = opened.history.events
    return _entry(opened.id, opened.history, events[-1].at if events else now())


def _entry(id: str, history: History, changed_at: datetime) -> Entry:
    files = tuple(sheet.name for sheet in history.setup.study.sheets)
    return Entry(id, changed_at, history.name, files, history.n_decided, history.setup.settings.hide_names)
