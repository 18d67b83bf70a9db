"""A study's folder: the project as it began, the events since then, and the sheets that they name."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reliability_core.about import data_folder
from reliability_core.data.errors import InputError
from reliability_core.project.file import EVENTS, MANIFEST, SHEETS, read_event, read_manifest, refusing_damage
from reliability_core.project.history import History
from reliability_core.project.saving import owner_only, write_whole
from reliability_core.project.stored import json_bytes

Fingerprint = dict[str, tuple[int, int]]  # each file's size, and when it was last changed


def folder_for(token: str) -> Path:
    """Named by a hash, so that the folder does not give away the browser's token."""
    return data_folder() / hashlib.sha256(token.encode()).hexdigest()[:24]


class Recovered(NamedTuple):
    history: History
    n_unreadable: int  # events from the first damaged one on


class Autosave:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._as_left: Fingerprint | None = None
        self._n_written = 0

    @property
    def exists(self) -> bool:
        return os.path.isfile(self.path / MANIFEST)

    @property
    def _mark_of_deletion(self) -> Path:
        """It tells a second server that the folder is not to be repaired."""
        return self.path.with_suffix(".deleted")

    @property
    def is_deleted(self) -> bool:
        return os.path.exists(self._mark_of_deletion)

    def fingerprint(self) -> Fingerprint:
        found = {}
        for path in (self.path / MANIFEST, self.path / EVENTS, *self.path.glob(f"{SHEETS}/[!.]*")):
            with suppress(OSError):
                status = path.stat()
                found[path.name] = status.st_size, status.st_mtime_ns
        return found

    @property
    def is_as_left(self) -> bool:
        return self.fingerprint() == self._as_left

    def saved_at(self, history: History | None = None) -> datetime:
        if history and history.events:
            return history.events[-1].at
        return datetime.fromtimestamp((self.path / MANIFEST).stat().st_mtime).astimezone()

    def member(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def read(self) -> Recovered:
        with refusing_damage(str(self.path)):
            history = History(read_manifest(str(self.path), self.member(MANIFEST)))
            has_events = history.start.version >= 3 or (self.path / EVENTS).exists()
            lines = self.member(EVENTS).splitlines(keepends=True) if has_events else []
        with suppress(ValueError):
            for line in lines:
                history.apply(read_event(line))
        # A last line without its end was cut off by a crash, before anyone saw the change.
        return Recovered(history, sum(line.endswith(b"\n") for line in lines[history.revision :]))

    def set_aside_events(self) -> Path:
        copy = self.path / f"damaged-{secrets.token_hex(3)}-{EVENTS}"
        write_whole(copy, self.member(EVENTS), private=True)
        return copy

    def write(self, history: History, sheets: Mapping[str, bytes]) -> None:
        """Only the new events, if the folder is as it was left. Sheets go first, so a crash leaves a whole study."""
        is_intact = self.is_as_left
        if is_intact and history.revision == self._n_written:
            return
        as_left, self._as_left = self._as_left or {}, None
        self.make_folders()
        for checksum, data in sheets.items():
            path = self.path / SHEETS / checksum
            is_there = checksum in as_left if is_intact else path.is_file() and path.read_bytes() == data
            if not is_there:
                write_whole(path, data, private=True)
        events = history.events[self._n_written :] if is_intact else history.events
        lines = b"".join(json_bytes(event) + b"\n" for event in events)
        if is_intact:
            self._append(lines)
        else:
            write_whole(self.path / EVENTS, lines, private=True)
            write_whole(self.path / MANIFEST, json_bytes(history.start, indent=1), private=True)
        self._as_left, self._n_written = self.fingerprint(), history.revision

    def make_folders(self) -> None:
        for folder in (self.path.parent, self.path, self.path / SHEETS):
            folder.mkdir(0o700, parents=True, exist_ok=True)

    def room_file(self, id: str) -> Path:
        return self.path / f"room-{id}.sqlite"

    def room_files(self) -> list[Path]:
        """Of rooms that have not been closed."""
        return sorted(self.path.glob(self.room_file("*").name))

    def _append(self, lines: bytes) -> None:
        with open(self.path / EVENTS, "ab", opener=owner_only) as file:
            file.write(lines)
            file.flush()
            os.fsync(file.fileno())

    def delete(self) -> None:
        try:
            if self.path.exists():
                shutil.rmtree(self.path)
                self._mark_of_deletion.touch(0o600)
        except OSError as error:
            raise InputError(f"“{self.path}” cannot be deleted: {error.strerror}. Delete it by hand.") from None
