"""Intercoder's computations: read coding sheets, measure agreement, build references and validate models."""

from importlib import import_module
from typing import Any

from reliability_core.about import __version__ as __version__

# Loaded on first use, so that the command starts quickly.
_HOMES = {
    "InputError": "data.errors",
    "Question": "data.errors",
    "ReadingWarning": "data.errors",
    "ReferenceWarning": "data.errors",
    "Reading": "data.reading",
    "Ratings": "data.ratings",
    "read_ratings": "sheets.read",
    "SourceFile": "sheets.files",
    "agreement": "measures.result",
    "Agreement": "measures.result",
    "difference": "measures.difference",
    "coder_reference": "reference.collapse",
    "collapse": "reference.collapse",
    "code_agreement": "validation.themes",
    "validate_sample": "validation.validate",
    "alt_test": "validation.validate",
    "weakest_items": "meeting.agenda",
    "confused_labels": "meeting.agenda",
    "split_units": "meeting.agenda",
    "Cell": "meeting.units",
    "units_in_cell": "meeting.units",
    "coder_summary": "meeting.coders",
    "label_use": "meeting.coders",
    "drift": "meeting.coders",
    "decide": "meeting.decisions",
    "apply_decisions": "meeting.decisions",
    "review_decisions": "meeting.decisions",
    "compare_rounds": "meeting.rounds",
    "intra_coder": "meeting.rounds",
    "plan_study": "planning.sample_size",
    "draw_sample": "planning.draw",
    "coding_workbooks": "output.writers.coding_sheets",
    "report": "output.report",
    "Project": "project.state",
    "Study": "project.study",
    "load_sample": "project.samples",
    "open_project": "project.file",
    "save_project": "project.file",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
