"""Everything that one browser has loaded, chosen and decided."""

import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reliability_core.project.autosave import Autosave
from reliability_core.project.corrections import continued, with_files
from reliability_core.project.state import Project
from reliability_core.project.study import Settings, Study
from reliability_core.sheets.files import SourceFile


@dataclass(eq=False)
class Desk:
    """A project with the state of its pages."""

    project: Project = field(default_factory=Project)
    example: str = ""  # the title of a sample or a lesson; empty for the user's own data
    save: Autosave | None = None
    view: dict[str, Any] = field(default_factory=dict)
    previous_study: Study | None = None
    corrections: list[tuple[Study, Settings]] = field(default_factory=list)  # the state before each, for undoing

    @property
    def holds_work(self) -> bool:
        return bool(self.project.decisions or (self.project.study.files and not self.example))


@dataclass(eq=False)
class Workspace:
    folder: Path | None  # None on a hosted server, which writes nothing
    desk: Desk = field(default_factory=Desk)
    set_aside: list[Desk] = field(default_factory=list)
    planning: dict[str, Any] = field(default_factory=dict)
    refusal: str = ""
    last_used: float = field(default_factory=time.monotonic)

    @property
    def project(self) -> Project:
        return self.desk.project

    @property
    def view(self) -> dict[str, Any]:
        return self.desk.view

    def update(self, project: Project) -> None:
        desk = self.desk
        desk.project = project
        if desk.save is None and project.decisions and self.folder:
            desk.save = Autosave(self.folder / secrets.token_hex(6))
        if desk.save and project.study.files:
            desk.save.write(project)

    def choose(self, **settings: Any) -> None:
        self.update(self.project.with_settings(**settings))

    def read(self, study: Study) -> None:
        if self.project.study.files and not self.project.study.refusal:
            self.desk.previous_study = self.project.study
        if self.project.study.files:
            # A copy, which holds no results.
            self.desk.corrections.append((replace(self.project.study), self.project.settings))
        self.update(self.project.with_study(study))

    def undo_correction(self) -> None:
        if self.desk.corrections:
            study, earlier = self.desk.corrections.pop()
            chosen = {
                name: getattr(earlier, name) for name in ("coders", "items", "models", "reference", "group", "target")
            }
            self.update(self.project.with_study(study).with_settings(**chosen))

    def add(self, files: list[SourceFile]) -> None:
        """Once all files were removed, the same study goes on with its choices, and another starts afresh."""
        desk = self.desk
        removed = None if desk.project.study.files else desk.previous_study
        if removed and not desk.example and (again := continued(removed, files)):
            self.read(again)
            return
        if removed and desk.project.decisions:
            desk.project = desk.project.with_study(removed)
        if removed or desk.example:
            self.open(Desk())
        self.read(with_files(self.project.study, files))

    def open(self, desk: Desk) -> None:
        """The work in hand is set aside, never replaced."""
        kept = [*self.set_aside, self.desk] if self.desk.holds_work else self.set_aside
        self.set_aside, self.desk = [each for each in kept if each is not desk], desk

    def delete(self, save: Autosave) -> None:
        save.delete()
        for desk in (self.desk, *self.set_aside):
            desk.save = None if desk.save == save else desk.save
