"""From whatever Python or the command is given to a project."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from reliability_core.data.attach import attach
from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import quoted
from reliability_core.project.corrections.files import REFERENCE_SHEET, with_codebook, with_reference_sheet
from reliability_core.project.corrections.options import corrected
from reliability_core.project.file import is_project_path, open_project_file
from reliability_core.project.settings import DEFAULTS, Settings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.sheets.label_lists import are_label_lists, is_label_list, label_lists_as_sheet, names_a_file
from reliability_core.sheets.options import combined, meaning_options
from reliability_core.sheets.sources import Source, opened_if_files

Options = Mapping[str, Any]


def project_of(
    source: Source | ProjectState,
    options: Options | None = None,
    choices: Options | None = None,
    *,
    reads_only_chosen: bool = False,
) -> ProjectState:
    """Sheets, a project or a project file, with reading ``options`` and ``choices`` of settings on top.

    ``options`` may hold a ``codebook``, and the choice of ``reference`` may be a sheet. With ``reads_only_chosen``,
    other coders than the chosen ones need not even be readable.
    """
    options, choices = dict(options or {}), dict(choices or {})
    codebook = options.pop("codebook", None)
    sheet = choices.pop("reference") if is_sheet(choices.get("reference")) else None

    saved = _saved_project(source)
    project = (saved or ProjectState()).with_settings(**choices)
    if saved:
        study = corrected(saved.study, options)
    else:
        study = _new_study(source, _with_named(options, project.settings, reads_only_chosen))
    if codebook is not None:
        study = with_codebook(study, codebook)
    if options.get("reading") is not None and not isinstance(study.source, Ratings):
        study = Study(study.source, options)  # a saved reading covers the codebook too
    if sheet is not None:
        study = _with_reference(study, sheet, options)
        project = project.with_settings(reference=REFERENCE_SHEET)
    return replace(project, study=study)


def passages_project(source: Source | ProjectState, options: Options, choices: Options) -> ProjectState:
    """Sheets are read as marked passages, even where all coders marked the same ones."""
    saved = _saved_project(source)
    return project_of(saved or source, options if saved else {**options, "layout": "passages"}, choices)


def is_sheet(reference: Any) -> bool:
    """Rather than a coder's name."""
    if isinstance(reference, str):
        return names_a_file(reference)
    return not isinstance(reference, int | None)


def _saved_project(source: Any) -> ProjectState | None:
    if isinstance(source, list | tuple) and len(source) == 1 and is_project_path(source[0]):
        source = source[0]
    if is_project_path(source):
        return open_project_file(source)
    return source if isinstance(source, ProjectState) else None


def _new_study(source: Any, options: Options) -> Study:
    if are_label_lists(source):
        return Study(*label_lists_as_sheet(source, options))
    return Study(opened_if_files(source), options)


def _with_named(options: Options, settings: Settings, reads_only_chosen: bool) -> Options:
    """What the user names is a coder or an item, whatever it looks like."""
    if settings == DEFAULTS:
        return options
    named = [*(settings.coders or ()), *(settings.models or ())]
    if settings.reference is not None:
        named.append(settings.reference)
    stated = {"known_coders": named, "items": settings.items, "coders": settings.coders if reads_only_chosen else None}
    return {name: value for name, value in stated.items() if value} | dict(options)


def _with_reference(study: Study, sheet: Source, options: Options) -> Study:
    """Among files the sheet is one more, so that the project can be saved with it."""
    is_saved = options.get("reading") is not None
    if study.files and not is_saved and not isinstance(sheet, Ratings) and not is_label_list(sheet):
        return with_reference_sheet(study, sheet)
    if is_saved and study.reading and REFERENCE_SHEET in study.reading.references:
        return Study(with_reference_sheet(study, sheet).source, options)
    coding = sheet if isinstance(sheet, Ratings) else _read_by_itself(sheet, study, options)
    if len(coding.coders) > 1:
        raise InputError(
            f"A reference sheet holds one coding, but this has {quoted(coding.coders)}. Collapse it first."
        )
    if coding.reading.numbers_rows and not (
        study.ratings.reading.numbers_rows and len(coding.units) == len(study.ratings.units)
    ):
        raise InputError("The reference has no ids to match its labels to the units by. Give it an id column.")
    both = attach(study.ratings, coding.rename_coders({coding.coders[0]: REFERENCE_SHEET}))
    return Study(replace(both, references=(*both.references, REFERENCE_SHEET)))


def _read_by_itself(sheet: Any, study: Study, options: Options) -> Ratings:
    """With the study's merges, and with the answers to earlier questions about this sheet."""
    meaning = meaning_options(study.ratings.reading)
    own = {"merge": meaning.get("merge"), "missing": meaning.get("missing")}
    own |= {name: options.get(name) for name in ("duplicates", "tables")}
    if is_label_list(sheet):
        sheet = pd.Series(sheet)
    try:
        return Study(sheet if isinstance(sheet, str | os.PathLike) else {REFERENCE_SHEET: sheet}, own).ratings
    except Question as question:
        answers = ({name: each.options.get(name) for name in ("duplicates", "tables")} for each in question.choices)
        choices = [
            Choice(each.caption, combined(options, own)) for each, own in zip(question.choices, answers, strict=True)
        ]
        raise Question(question.text, choices, question.table, question.columns) from None
