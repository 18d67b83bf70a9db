"""The project file: a zip of ``project.json`` and the sheets as they were uploaded. See docs/project-file.md."""

import io
import json
import os
import zipfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from reliability_core.about import __version__
from reliability_core.data.errors import InputError
from reliability_core.data.reading import Reading
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.meeting.decisions import Decision
from reliability_core.project.saving import PathLike, save_file, zipped
from reliability_core.project.state import Project
from reliability_core.project.study import Settings, Study
from reliability_core.sheets.files import PROJECT_SUFFIX, SourceFile, require_unpacked_size

FORMAT, VERSION, MANIFEST = "intercoder-project", 2, "project.json"


def is_project_path(path: object) -> bool:
    return isinstance(path, str | os.PathLike) and str(path).lower().endswith(PROJECT_SUFFIX)


def sheets_of(project: Project) -> dict[str, bytes]:
    """Each sheet under its checksum, so that no name from a user becomes a path."""
    return {file.checksum: file.data for study in (project.study, project.earlier) if study for file in study.files}


def manifest(project: Project) -> bytes:
    def entry(study: Study) -> dict[str, Any]:
        return {
            "sheets": [{"name": file.name, "sha256": file.checksum} for file in study.files],
            "options": study.options,
            "reading": None if study.refusal else study.ratings.reading.to_dict(),
        }

    if not project.study.files:
        raise InputError(
            "A project file holds files, and these ratings came from none. Save them as CSV and read that."
        )
    content = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"Intercoder {__version__}",
        "study": entry(project.study),
        "earlier": project.earlier and entry(project.earlier),
        "settings": asdict(project.settings),
        "decisions": [vars(decision) for decision in project.decisions],
    }
    return json.dumps(content, indent=1).encode()


def project_bytes(project: Project) -> bytes:
    return zipped(
        {MANIFEST: manifest(project), **{f"sheets/{name}": data for name, data in sheets_of(project).items()}}
    )


def save_project(project: Project, path: PathLike) -> None:
    save_file(path, project_bytes(project))


def open_project(path: PathLike) -> Project:
    """The sheets, their readings, the settings and the decisions of a saved project."""
    try:
        return read_project(str(path), Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"“{path}” cannot be opened: {error.strerror}. Check its name and folder.") from None


def read_project(name: str, data: bytes) -> Project:
    def member(path: str) -> bytes:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require_unpacked_size(name, sum(entry.file_size for entry in archive.infolist()))
            return archive.read(path)

    return load_project(name, member)


def load_project(name: str, member: Callable[[str], bytes]) -> Project:
    """From any store that gives the manifest and the sheets by their paths."""
    try:
        content = json.loads(member(MANIFEST))
        if content["format"] != FORMAT or content["version"] < 1:
            raise ValueError("it is of another kind")
        if content["version"] > VERSION:
            raise InputError(
                f"“{name}” was saved by a newer Intercoder (format {content['version']}; this one reads up to "
                f"{VERSION}). Update Intercoder to open it."
            )
        if content["version"] == 1:
            content = _from_version_1(content)
        return Project(
            _study(content["study"], member),
            _settings(content["settings"]),
            tuple(map(_decision, content["decisions"])),
            content["earlier"] and _study(content["earlier"], member),
        )
    except Exception as error:  # zip, zlib and JSON each have errors of their own
        if isinstance(error, InputError) and name in str(error):
            raise
        raise InputError(
            f"“{name}” is damaged, or is not a project file ({str(error)[:120]}). Use another copy."
        ) from None


def _study(entry: dict[str, Any], member: Callable[[str], bytes]) -> Study:
    files = []
    for sheet in entry["sheets"]:
        files.append(SourceFile(str(sheet["name"]), member(f"sheets/{bytes.fromhex(sheet['sha256']).hex()}")))
        if files[-1].checksum != sheet["sha256"]:
            raise ValueError(f"the sheet {sheet['name']} does not match its checksum")
    reading = None if entry["reading"] is None else Reading.of(dict(entry["reading"]))
    return Study(tuple(files), dict(entry["options"]), reading)


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 stored only the options, under the name "reading". The sheets are read afresh with those."""
    studies = {name: content[name] for name in ("study", "earlier") if content[name]}
    return content | {name: entry | {"options": entry["reading"], "reading": None} for name, entry in studies.items()}


def _settings(entry: dict[str, Any]) -> Settings:
    settings = Settings().changed(**entry)
    Resampling(settings.interval, settings.conf_level, settings.bootstrap, settings.seed)
    for name in ("metric", "group", "method", "target", "reference"):
        if not isinstance(getattr(settings, name), str | None):
            raise TypeError(f"the setting {name} is not text")
    return settings.changed(margin=float(settings.margin), epsilon=float(settings.epsilon))


def _decision(entry: dict[str, Any]) -> Decision:
    decision = Decision(**entry)
    if not all(
        isinstance(text, str)
        for text in (decision.id, decision.item, decision.label, decision.note, *decision.ratings.values())
    ):
        raise TypeError("a decision is not text")
    return decision
