"""A room's events in SQLite. Each is on disk when ``append`` returns."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from reliability_core.data.errors import InputError
from reliability_core.room.events import Event


class NotSaved(InputError):
    pass


class Journal:
    """Without a ``path``, as on a hosted server, it stays in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        with self._refusing("opened"):
            if path:
                path.touch(0o600)
            self._database = sqlite3.connect(path or ":memory:", timeout=0, check_same_thread=False)
            weakref.finalize(self, self._database.close)  # a hosted study is simply forgotten
            # The exclusive lock keeps a second Intercoder from running the same room.
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                "CREATE TABLE IF NOT EXISTS events (event BLOB NOT NULL);"
            )

    def events(self) -> list[Event]:
        decoder = msgspec.json.Decoder(Event)
        with self._refusing("read"):
            return [decoder.decode(row) for (row,) in self._database.execute("SELECT event FROM events ORDER BY rowid")]

    def append(self, *events: Event) -> None:
        rows = [(msgspec.json.encode(event),) for event in events]
        with self._refusing("written"), self._database:
            self._database.executemany("INSERT INTO events VALUES (?)", rows)

    def close(self) -> None:
        self._database.close()

    def delete(self) -> None:
        self.close()
        if self.path:
            with suppress(OSError):  # a file that stays is deleted when its study is next opened
                self.path.unlink()

    @contextmanager
    def _refusing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise NotSaved("This study's room is in use by another Intercoder. Stop that one first.") from None
            raise NotSaved(f"The room's file, “{self.path}”, cannot be {verb}: {error}.") from None
