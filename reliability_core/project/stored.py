"""A project as plain values, in which a checksum stands for each sheet. See docs/project-file.md."""

import json
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

import msgspec

from reliability_core.about import __version__
from reliability_core.data.reading import Reading
from reliability_core.meeting.decisions import Decision
from reliability_core.project.settings import Settings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.room.record import RoomRecord
from reliability_core.sheets.files import SourceFile

VERSION = 4


class StoredSheet(msgspec.Struct, frozen=True):
    name: str
    sha256: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]


class StoredStudy(msgspec.Struct, frozen=True):
    sheets: list[StoredSheet]
    options: dict[str, Any]
    reading: Reading | None


class Stamp(msgspec.Struct, frozen=True):
    """What every version begins with."""

    format: Literal["intercoder-project"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class Manifest(Stamp, frozen=True):
    written_by: str
    study: StoredStudy
    earlier: StoredStudy | None
    settings: Settings
    decisions: tuple[Decision, ...]
    name: str = ""
    rooms: tuple[RoomRecord, ...] = ()


FileOf = Callable[[StoredSheet], SourceFile]


def stored_study(study: Study) -> StoredStudy:
    sheets = [StoredSheet(file.name, file.checksum) for file in study.files]
    return StoredStudy(sheets, dict(study.options), None if study.refusal or study.spans else study.ratings.reading)


def restored_study(stored: StoredStudy, file_of: FileOf) -> Study:
    return Study(tuple(map(file_of, stored.sheets)), stored.options, stored.reading)


def manifest_of(project: ProjectState) -> Manifest:
    return Manifest(
        format="intercoder-project",
        version=VERSION,
        written_by=f"Intercoder {__version__}",
        study=stored_study(project.study),
        earlier=stored_study(project.earlier) if project.earlier else None,
        settings=project.settings,
        decisions=project.decisions,
        name=project.name,
        rooms=project.rooms,
    )


def files_of(project: ProjectState) -> Iterator[SourceFile]:
    yield from project.study.files
    yield from project.earlier.files if project.earlier else ()


def json_bytes(value: msgspec.Struct, indent: int | None = None) -> bytes:
    # The json module, unlike msgspec, also writes a file name that is no valid Unicode.
    return json.dumps(msgspec.to_builtins(value), indent=indent).encode()
