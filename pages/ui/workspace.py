"""Everything that one browser has loaded, chosen and decided."""

import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reliability_core.project.analysis import Analysis
from reliability_core.project.autosave import Autosave
from reliability_core.project.corrections.files import continued, with_files
from reliability_core.project.settings import Settings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile


@dataclass(eq=False)
class OpenStudy:
    """A project with the state of its pages."""

    project: ProjectState = field(default_factory=ProjectState)
    example: str = ""  # the title of a sample or a lesson; empty for the user's own data
    save: Autosave | None = None
    view: dict[str, Any] = field(default_factory=dict)
    previous_study: Study | None = None
    corrections: list[tuple[Study, Settings]] = field(default_factory=list)  # the state before each, for undoing

    _analysis: Analysis | None = None

    @property
    def analysis(self) -> Analysis:
        if self._analysis is None:
            self._analysis = Analysis(self.project)
        elif self._analysis.project is not self.project:
            self._analysis = self._analysis.of(self.project)
        return self._analysis

    @property
    def holds_work(self) -> bool:
        return bool(self.project.decisions or (self.project.study.files and not self.example))


@dataclass(eq=False)
class Workspace:
    folder: Path | None  # None on a hosted server, which writes nothing
    current: OpenStudy = field(default_factory=OpenStudy)
    set_aside: list[OpenStudy] = field(default_factory=list)
    planning: dict[str, Any] = field(default_factory=dict)
    refusal: str = ""
    last_used: float = field(default_factory=time.monotonic)

    @property
    def project(self) -> ProjectState:
        return self.current.project

    @property
    def analysis(self) -> Analysis:
        return self.current.analysis

    @property
    def view(self) -> dict[str, Any]:
        return self.current.view

    def update(self, project: ProjectState) -> None:
        opened = self.current
        opened.project = project
        if opened.save is None and project.decisions and self.folder:
            opened.save = Autosave(self.folder / secrets.token_hex(6))
        if opened.save and project.study.files:
            opened.save.write(project)

    def choose(self, **settings: Any) -> None:
        self.update(self.project.with_settings(**settings))

    def read(self, study: Study, **settings: Any) -> None:
        if self.project.study.files and not self.project.study.refusal:
            self.current.previous_study = self.project.study
        if self.project.study.files:
            # A copy, which holds no results.
            self.current.corrections.append((replace(self.project.study), self.project.settings))
        self.update(self.project.with_study(study).with_settings(**settings))

    def undo_correction(self) -> None:
        if self.current.corrections:
            study, earlier = self.current.corrections.pop()
            chosen = {
                name: getattr(earlier, name) for name in ("coders", "items", "models", "reference", "group", "target")
            }
            self.update(self.project.with_study(study).with_settings(**chosen))

    def add(self, files: list[SourceFile]) -> None:
        """Once all files were removed, the same study goes on with its choices, and another starts afresh."""
        opened = self.current
        removed = None if opened.project.study.files else opened.previous_study
        if removed and not opened.example and (again := continued(removed, files)):
            self.read(again)
            return
        if removed and opened.project.decisions:
            opened.project = opened.project.with_study(removed)
        if removed or opened.example:
            self.open(OpenStudy())
        self.read(with_files(self.project.study, files))

    def open(self, opened: OpenStudy) -> None:
        """The work in hand is set aside, never replaced."""
        kept = [*self.set_aside, self.current] if self.current.holds_work else self.set_aside
        self.set_aside, self.current = [each for each in kept if each is not opened], opened

    def delete(self, save: Autosave) -> None:
        save.delete()
        for opened in (self.current, *self.set_aside):
            opened.save = None if opened.save == save else opened.save
