"""Projects kept in the user's data folder: an unpacked project file each, so that a decision rewrites no sheet."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from reliability_core.data.errors import InputError
from reliability_core.project.file import MANIFEST, load_project, manifest_bytes, sheets_of
from reliability_core.project.saving import save_file
from reliability_core.project.state import ProjectState


def folder_for(token: str) -> Path:
    """Named by a hash, so that the folder does not give away the browser's token."""
    root = Path(os.environ.get("INTERCODER_DATA_DIR") or user_data_path("Intercoder", appauthor=False))
    return root / hashlib.sha256(token.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Autosave:
    path: Path

    @property
    def exists(self) -> bool:
        return (self.path / MANIFEST).is_file()

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp((self.path / MANIFEST).stat().st_mtime)

    def write(self, project: ProjectState) -> None:
        """Sheets first and the manifest last, so that a crash leaves the old project or the new."""
        sheets, folder = sheets_of(project), self.path / "sheets"
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(parents=True, exist_ok=True)
            present = {path.name for path in folder.iterdir()}
            for name in sheets.keys() - present:
                save_file(folder / name, sheets[name])
            save_file(self.path / MANIFEST, manifest_bytes(project))
            for name in present - sheets.keys():
                (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Nothing can be saved in “{self.path}”: {error.strerror}. Save the project.") from None

    def read(self) -> ProjectState:
        return load_project(str(self.path), lambda member: (self.path / member).read_bytes())

    def delete(self) -> None:
        try:
            shutil.rmtree(self.path)
        except OSError as error:
            raise InputError(f"“{self.path}” cannot be deleted: {error.strerror}. Delete it by hand.") from None


def saves_in(folder: Path) -> list[Autosave]:
    """The latest first."""
    saves = [Autosave(path.parent) for path in folder.glob(f"*/{MANIFEST}")]
    return sorted(saves, key=lambda save: save.saved_at, reverse=True)
