"""The project file: a zip of ``project.json`` and the sheets as they were uploaded. See docs/project-file.md."""

import io
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from reliability_core.data.errors import InputError
from reliability_core.project.history import Event, History
from reliability_core.project.migrations import from_version_1, with_item_name_kept
from reliability_core.project.saving import PathLike, zipped
from reliability_core.project.state import ProjectState
from reliability_core.project.stored import (
    VERSION,
    FileOf,
    Manifest,
    Stamp,
    StoredSheet,
    files_of,
    json_bytes,
    manifest_of,
    restored_study,
)
from reliability_core.sheets.files import PROJECT_SUFFIX, SourceFile, require_unpacked_size

MANIFEST, EVENTS, SHEETS = "project.json", "events.jsonl", "sheets"
Members = Callable[[str], bytes]  # from a path in the zip, or in a folder, to its bytes


class NewerVersion(InputError):
    pass


def is_project_path(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and str(path).lower().endswith(PROJECT_SUFFIX)


def project_bytes(project: ProjectState) -> bytes:
    if not project.study.files and not project.rooms:
        raise InputError(
            "A project file holds files, and these ratings came from none. Save them as CSV and read that."
        )
    # Each sheet goes under its checksum, so that no name from a user becomes a path.
    sheets = {f"{SHEETS}/{file.checksum}": file.data for file in files_of(project)}
    return zipped({MANIFEST: json_bytes(manifest_of(project), indent=1), **sheets})


def open_project_file(path: PathLike) -> ProjectState:
    try:
        return read_project(str(path), Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"“{path}” cannot be opened: {error.strerror}. Check its name and folder.") from None


def read_project(name: str, data: bytes) -> ProjectState:
    with refusing_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        require_unpacked_size(name, sum(entry.file_size for entry in archive.infolist()))
        history = History(read_manifest(name, archive.read(MANIFEST)))
        if EVENTS in archive.namelist():  # a saved study's folder, zipped
            for line in archive.read(EVENTS).splitlines():
                history.apply(read_event(line))
        return project_from(history, partial(checked_sheet, archive.read))


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except NewerVersion:
        raise
    except Exception as error:  # zip, zlib and JSON each have errors of their own
        cause = str(error)[:160]
        raise InputError(f"“{name}” is damaged, or is not a project file ({cause}). Use another copy.") from None


def read_manifest(name: str, data: bytes) -> Manifest:
    content = json.loads(data)
    version = msgspec.convert(content, Stamp).version
    if version > VERSION:
        raise NewerVersion(
            f"“{name}” was saved by a newer Intercoder (format {version}; this one reads up to {VERSION}). "
            "Update Intercoder to open it."
        )
    if version == 1:
        content = from_version_1(content)
    return msgspec.convert(content, Manifest, strict=False)


def read_event(line: bytes) -> Event:
    return msgspec.convert(json.loads(line), Event, strict=False)


def checked_sheet(member: Members, sheet: StoredSheet) -> SourceFile:
    file = SourceFile(sheet.name, member(f"{SHEETS}/{sheet.sha256}"))
    if file.checksum != sheet.sha256:
        raise ValueError("a sheet does not match its checksum")
    return file


def project_from(history: History, file_of: FileOf) -> ProjectState:
    setup = history.setup
    project = ProjectState(
        study=restored_study(setup.study, file_of),
        settings=setup.settings.checked(),
        decisions=tuple(history.decisions),
        earlier=restored_study(setup.earlier, file_of) if setup.earlier else None,
        name=history.name,
        rooms=tuple(history.rooms),
    )
    return with_item_name_kept(project) if history.start.version < 3 else project
