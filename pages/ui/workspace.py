"""What one tab shows: one of the browser's studies, as it was at some revision."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from reliability_core.project.analysis import Analysis
from reliability_core.project.corrections.stale_levels import without_stale_levels
from reliability_core.project.open_study import Conflict, OpenStudy, Seen
from reliability_core.project.shelf import Shelf
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study

View = dict[str, Any]


@dataclass(eq=False)
class Browser:
    """What its tabs share. A new tab starts from the study and the views that were shown last."""

    shelf: Shelf
    latest: str = ""
    latest_own: str = ""
    views: dict[str, View] = field(default_factory=dict)
    planning: View = field(default_factory=dict)
    last_used: float = field(default_factory=time.monotonic)


class Workspace:
    def __init__(self, browser: Browser, study: str) -> None:
        self.browser = browser
        self.shelf = browser.shelf
        self.planning = browser.planning
        self.refusal = ""
        self.notice = ""
        self.seen = Seen(secrets.token_hex(6), 0)
        self._study = study
        self._own = browser.latest_own
        self._views: dict[str, View] = {}
        self.begin_redraw()

    def begin_redraw(self) -> None:
        """Changes are checked against the study and the revision that this redraw shows."""
        if current := self.shelf.open_studies.get(self._study):
            current.keep()
        if current is None or current.is_closed:
            self.start()
        current = self.current
        self.seen = self.seen._replace(revision=current.history.revision)
        self.browser.latest, self.browser.views[current.id] = current.id, self.view
        if current.holds_work and not current.example:
            self._own = self.browser.latest_own = current.id

    @property
    def current(self) -> OpenStudy:
        if opened := self.shelf.open_studies.get(self._study):
            return opened
        raise Conflict("This study was deleted or closed in the meantime, so nothing was done.")

    @property
    def project(self) -> ProjectState:
        return self.current.project

    @property
    def analysis(self) -> Analysis:
        return self.current.analysis

    @property
    def view(self) -> View:
        if self._study not in self._views:
            self._views[self._study] = dict(self.browser.views.get(self._study, {}))
        return self._views[self._study]

    @property
    def own_work(self) -> str | None:
        """The user's study to go back to from a sample or a lesson."""
        return self._own if self.current.example and self._own in self.shelf.open_studies else None

    def open(self, id: str) -> None:
        self._study = self.shelf.open(id).id

    def start(self, project: ProjectState | None = None, example: bool = False) -> None:
        """A study of its own. The one in hand stays on the shelf."""
        self._study = self.shelf.add(project or ProjectState(), example).id

    def change(self, changed: Callable[[ProjectState], ProjectState]) -> None:
        self.current.change(self.seen, changed)

    def choose(self, **settings: Any) -> None:
        self.change(lambda project: project.with_settings(**settings))

    def read(self, study: Study, **settings: Any) -> None:
        study = without_stale_levels(study, self.project.study)
        self.change(lambda project: project.with_study(study).with_settings(**settings))
