"""Studies with their choices and decisions."""

from dataclasses import fields
from functools import cached_property
from typing import Literal, Unpack

from reliability_core.output.notebook import (
    AgreementResult,
    ValidationResult,
    presented_agreement,
    presented_validation,
)
from reliability_core.project.analysis import Analysis
from reliability_core.project.file import open_project_file, project_bytes
from reliability_core.project.opening import project_of
from reliability_core.project.samples import sample_project
from reliability_core.project.saving import PathLike, save_file
from reliability_core.project.state import ProjectState
from reliability_core.reference.collapse import Reference
from reliability_core.sheets.keywords import ReadingKeywords


class Project(ProjectState):
    """A study with its choices and decisions. It is immutable: ``with_settings`` and ``decide`` give a new one.

    Parameters
    ----------
    study
        The sheets with their reading options, as in ``Study([SourceFile.open(path)], {"level": "ordinal"})``.

    Examples
    --------
    >>> project = load_sample("rubric").decide("E01", "style", "developing", note="Uneven throughout.")
    >>> project.reference().to_frame().query("source == 'decision'").note.tolist()
    ['Uneven throughout.']
    """

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self)

    @property
    def metric(self) -> str:
        """The coefficient to report."""
        return self.analysis.metric

    def with_options(self, **options: Unpack[ReadingKeywords]) -> Project:
        """With further reading options, such as ``level``, or those of a choice."""
        return _as_project(self.with_study(project_of(self, options).study))

    def agreement(self) -> AgreementResult:
        """Among the chosen coders, on their original ratings."""
        return presented_agreement(self.analysis.agreement())

    def earlier_agreement(self) -> AgreementResult:
        """The same for the earlier round."""
        return presented_agreement(self.analysis.earlier_agreement())

    def reference(self) -> Reference:
        """The coders collapsed, with the team's decisions in the place of their votes. See ``to_frame()``."""
        return self.analysis.reference()

    def validation(self) -> ValidationResult:
        """The models against the humans."""
        return presented_validation(self.analysis.validation())


def load_sample(
    name: Literal["themes", "rubric", "readers", "interviews", "fleiss1971", "krippendorff2011"],
) -> Project:
    """A sample study.

    Parameters
    ----------
    name
        ``fleiss1971`` and ``krippendorff2011`` are published tables. The others are simulated.

    Returns
    -------
    Its project.

    Examples
    --------
    >>> load_sample("krippendorff2011").study.ratings
    Ratings(41 ratings: 12 units, 1 item, 4 coders)
    """
    return _as_project(sample_project(name))


def open_project(path: PathLike) -> Project:
    """Open a project that Python, the command or the dashboard saved.

    Parameters
    ----------
    path
        A ``.intercoder`` file of this or any earlier release.

    Returns
    -------
    The sheets, their reading, the choices and the decisions. ``save_project`` has an example.
    """
    return _as_project(open_project_file(path))


def save_project(project: ProjectState, path: PathLike) -> None:
    """Write a project, with its sheets, as one file. It is written whole or not at all.

    Parameters
    ----------
    project
        One that was made from files.
    path
        Its name should end in ``.intercoder``.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_project(load_sample("rubric").with_settings(seed=7), f"{folder}/study.intercoder")
    ...     open_project(f"{folder}/study.intercoder").settings.seed
    7
    """
    save_file(path, project_bytes(project))


def _as_project(state: ProjectState) -> Project:
    return Project(*(getattr(state, field.name) for field in fields(state)))
