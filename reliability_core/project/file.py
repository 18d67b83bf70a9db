"""The project file: a zip of ``project.json`` and the sheets as they were uploaded. See docs/project-file.md."""

import io
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from reliability_core.about import __version__
from reliability_core.data.errors import InputError
from reliability_core.data.reading import Reading
from reliability_core.meeting.decisions import Decision
from reliability_core.project.migrations import from_version_1, with_item_name_kept
from reliability_core.project.saving import PathLike, zipped
from reliability_core.project.settings import Settings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.sheets.files import PROJECT_SUFFIX, SourceFile, require_unpacked_size

VERSION, MANIFEST = 2, "project.json"
Members = Callable[[str], bytes]  # from a path in the zip, or in a folder, to its bytes


class StoredSheet(msgspec.Struct):
    name: str
    sha256: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]


class StoredStudy(msgspec.Struct):
    sheets: list[StoredSheet]
    options: dict[str, Any]
    reading: Reading | None


class Stamp(msgspec.Struct):
    """What every version begins with."""

    format: Literal["intercoder-project"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class Manifest(Stamp):
    written_by: str
    study: StoredStudy
    earlier: StoredStudy | None
    settings: Settings
    decisions: tuple[Decision, ...]


class NewerVersion(InputError):
    pass


def is_project_path(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and str(path).lower().endswith(PROJECT_SUFFIX)


def sheets_of(project: ProjectState) -> dict[str, bytes]:
    """Each sheet under its checksum, so that no name from a user becomes a path."""
    return {file.checksum: file.data for study in (project.study, project.earlier) if study for file in study.files}


def manifest_bytes(project: ProjectState) -> bytes:
    if not project.study.files:
        raise InputError(
            "A project file holds files, and these ratings came from none. Save them as CSV and read that."
        )
    manifest = Manifest(
        format="intercoder-project",
        version=VERSION,
        written_by=f"Intercoder {__version__}",
        study=_stored(project.study),
        earlier=_stored(project.earlier) if project.earlier else None,
        settings=project.settings,
        decisions=project.decisions,
    )
    # The json module, unlike msgspec, also writes a file name that is no valid Unicode.
    return json.dumps(msgspec.to_builtins(manifest), indent=1).encode()


def _stored(study: Study) -> StoredStudy:
    sheets = [StoredSheet(file.name, file.checksum) for file in study.files]
    return StoredStudy(sheets, dict(study.options), None if study.refusal else study.ratings.reading)


def project_bytes(project: ProjectState) -> bytes:
    sheets = {f"sheets/{checksum}": data for checksum, data in sheets_of(project).items()}
    return zipped({MANIFEST: manifest_bytes(project), **sheets})


def open_project_file(path: PathLike) -> ProjectState:
    try:
        return read_project(str(path), Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"“{path}” cannot be opened: {error.strerror}. Check its name and folder.") from None


def read_project(name: str, data: bytes) -> ProjectState:
    def member(path: str) -> bytes:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require_unpacked_size(name, sum(entry.file_size for entry in archive.infolist()))
            return archive.read(path)

    return load_project(name, member)


def load_project(name: str, member: Members) -> ProjectState:
    try:
        manifest = _manifest(name, json.loads(member(MANIFEST)))
        earlier = _study(manifest.earlier, member) if manifest.earlier else None
        project = ProjectState(_study(manifest.study, member), manifest.settings.checked(), manifest.decisions, earlier)
        return with_item_name_kept(project)
    except NewerVersion:
        raise
    except Exception as error:  # zip, zlib and JSON each have errors of their own
        cause = str(error)[:160]
        raise InputError(f"“{name}” is damaged, or is not a project file ({cause}). Use another copy.") from None


def _manifest(name: str, content: Any) -> Manifest:
    version = msgspec.convert(content, Stamp).version
    if version > VERSION:
        raise NewerVersion(
            f"“{name}” was saved by a newer Intercoder (format {version}; this one reads up to {VERSION}). "
            "Update Intercoder to open it."
        )
    if version == 1:
        content = from_version_1(content)
    return msgspec.convert(content, Manifest, strict=False)


def _study(stored: StoredStudy, member: Members) -> Study:
    files = []
    for sheet in stored.sheets:
        file = SourceFile(sheet.name, member(f"sheets/{sheet.sha256}"))
        if file.checksum != sheet.sha256:
            raise ValueError(f"the sheet {sheet.name} does not match its checksum")
        files.append(file)
    return Study(tuple(files), stored.options, stored.reading)
