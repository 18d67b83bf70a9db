"""What each subcommand does. Imports wait until needed, so that a small job starts quickly."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.cli.asking import settled
from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, listing, printable
from reliability_core.measures.checks import require_listed_labels
from reliability_core.output.document import Table
from reliability_core.output.views.reading import not_counted
from reliability_core.output.writers.csv_file import csv_bytes, csv_text
from reliability_core.project.corrections import REFERENCE_SHEET, corrected, with_codebook, with_reference_sheet
from reliability_core.project.file import is_project_path, open_project
from reliability_core.project.saving import require_not_an_input, save_file, zipped
from reliability_core.project.state import Project
from reliability_core.project.study import Settings, Study
from reliability_core.reference.collapse import compare_methods
from reliability_core.sheets.options import FIELDS, combined
from reliability_core.sheets.sources import open_files
from reliability_core.validation.validate import require_apart

CHOICES = {field.name for field in fields(Settings)}
READING_OPTIONS = FIELDS.keys() - CHOICES


def run(arguments: Namespace) -> None:
    for output in filter(None, [arguments.output, getattr(arguments, "save_reading", None)]):
        require_not_an_input(output, _inputs(arguments))
    {"agreement": _agreement, "reference": _reference, "validate": _validate, "report": _report, "sample": _sample}[
        arguments.command
    ](arguments)


def _inputs(arguments: Namespace) -> list[str]:
    return [*arguments.files, *filter(None, [arguments.codebook, getattr(arguments, "reference", None)])]


def _tell(notes: Iterable[object]) -> None:
    for note in filter(None, notes):
        print(printable(str(note)), file=sys.stderr)


def _project(arguments: Namespace) -> Project:
    """The sheets or the saved project, with the options given on top."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    settings = {name: value for name, value in given.items() if name in CHOICES}
    flags = {name: value for name, value in given.items() if name in READING_OPTIONS}
    options = combined(given.get("reading", {}), flags)
    if _is_project(arguments):
        project = open_project(arguments.files[0])
    else:
        project = Project(Study(open_files(arguments.files)))
        options = options if "reading" in options else _named_by_the_user(arguments) | options
    study = with_codebook(project.study, arguments.codebook) if arguments.codebook else project.study
    if Path(settings.get("reference", "")).is_file():
        study, settings["reference"] = with_reference_sheet(study, settings["reference"]), REFERENCE_SHEET
    project = replace(project, study=settled(corrected(study, options))).with_settings(**settings)
    ratings = project.study.ratings
    _tell(["The reading log is left out, because it names the coders."] if project.settings.hide_names else ratings.log)
    if arguments.save_reading:
        save_file(arguments.save_reading, ratings.reading.to_json())
    return project


def _named_by_the_user(arguments: Namespace) -> dict[str, Any]:
    """What the user names is a coder or an item, whatever it looks like."""
    given = {name: value for name, value in vars(arguments).items() if value}
    named = [*given.get("coders", ()), *given.get("models", ()), *filter(None, [given.get("reference")])]
    options = {"known_coders": named, "items": given.get("items")}
    if arguments.command in ("agreement", "reference"):  # here nobody else matters
        options["coders"] = given.get("coders")
    return {name: value for name, value in options.items() if value}


def _is_project(arguments: Namespace) -> bool:
    return len(arguments.files) == 1 and is_project_path(arguments.files[0])


def _write(frame: pd.DataFrame, arguments: Namespace, ratings: Ratings, readable: pd.DataFrame | None = None) -> None:
    """A printed table ends with what was left out. Formats for programs leave that to standard error."""
    notes = not_counted(ratings)
    suffix = Path(arguments.output or "").suffix.lower().lstrip(".")
    format = arguments.format or {"": "table", "txt": "table"}.get(suffix, suffix)
    require_choice("output format", format, ("table", "csv", "json", "xlsx"))
    if format == "xlsx":
        from reliability_core.output.writers.excel import frame_workbook

        content = frame_workbook(arguments.table.capitalize(), frame)
    elif format == "json":
        plain = frame.replace([np.inf, -np.inf], np.nan).astype(object)
        records = plain.where(plain.notna(), None).to_dict("records")
        content = f"{json.dumps(records, indent=1, ensure_ascii=False)}\n".encode()
    elif format == "csv":
        content = csv_bytes(frame) if arguments.output else csv_text(frame).encode()
    else:
        lines = [Table("", "", frame if readable is None else readable).text(), *map(printable, notes)]
        content, notes = "".join(f"{line}\n" for line in lines).encode(), []
    _tell(notes)
    if arguments.output:
        save_file(arguments.output, content)
    else:
        _write_out(content)


def _write_out(content: bytes) -> None:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with --output.")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):  # a reader such as head has had enough
            raise InputError(f"The result cannot be written: {error.strerror}. Name a file with --output.") from None


def _agreement(arguments: Namespace) -> None:
    project = _project(arguments)
    ratings = project.study.ratings
    if project.settings.coders is None and not _is_project(arguments):
        project = project.with_settings(coders=ratings.independent)
        if others := [project.shown(coder) for coder in ratings.independent if coder not in ratings.team]:
            _tell([f"These figures count {listing(others)} among the coders. For the humans alone, use --coders."])
    result = project.agreement()
    result = replace(result, requested=arguments.metrics) if arguments.metrics else result
    for panel in result.panels.values() if arguments.labels else ():
        require_listed_labels(panel.item)
    if arguments.table == "confusion":
        is_pair = len(coders := result.ratings.coders) == 2 and not ratings.anonymous
        counts = result.confusion(*coders) if is_pair else result.confusion_among_all()
        _write(counts.reset_index(allow_duplicates=True), arguments, project.ratings)
    elif arguments.table != "metrics":
        _write(getattr(result, arguments.table), arguments, project.ratings)
    else:
        rows = result.breakdown(arguments.by) if arguments.by else result.metrics
        _write(rows, arguments, project.ratings, rows.drop(columns="note"))
        if arguments.format in (None, "table"):
            _tell(f"{row.item}, {row.metric}: {row.note}" for row in rows.itertuples() if row.note)


def _reference(arguments: Namespace) -> None:
    from reliability_core.output.views.reference import ceiling

    project = _project(arguments)
    _tell(ceiling(project.agreement()))
    reference = project.reference()
    _tell(reference.notes())
    if arguments.table == "methods":
        _write(compare_methods(project.ratings, project.settings.target), arguments, project.ratings)
    elif arguments.table == "blanks":
        _write(reference.blanks()[["id", "item"]], arguments, project.ratings)
    else:
        _write(reference.to_frame(), arguments, project.ratings)


def _validate(arguments: Namespace) -> None:
    from reliability_core.output.views.model import model_verdict

    project = _project(arguments)
    require_apart(project.models, project.coders if arguments.coders else ())
    result, settings = project.validation(), project.settings
    tests = {model: result.alt_test(model, epsilon=settings.epsilon) for model in result.models}
    if arguments.table == "alt-test":
        frame = pd.concat(test.to_frame().assign(model=model) for model, test in tests.items())
    elif arguments.table == "prevalence":
        is_random = settings.random_sample
        frame = pd.concat(result.prevalence(model, random_sample=is_random).assign(model=model) for model in tests)
    else:
        frame = getattr(result, arguments.table)
    _write(frame, arguments, result.ratings)
    _tell([f"Reference: {result.reference_description}.", *result.notes])
    _tell(" ".join([*model_verdict(result, model), str(test)]) for model, test in tests.items())


def _report(arguments: Namespace) -> None:
    from reliability_core.output.report import report

    report(_project(arguments)).save(arguments.output, arguments.part)
    _tell([f"Wrote {arguments.output}."])


def _sample(arguments: Namespace) -> None:
    from reliability_core.output.writers.coding_sheets import coding_workbooks
    from reliability_core.planning.draw import draw_sample

    options = {
        name: getattr(arguments, name) for name in ("overlap", "by", "least_certain", "id_col", "text_col", "seed")
    }
    draw = draw_sample(arguments.files[0], arguments.n, arguments.coders, **options)
    files = coding_workbooks(draw, arguments.codebook or dict.fromkeys(arguments.items, arguments.labels))
    output = Path(arguments.output)
    if output.suffix.lower() == ".zip":
        save_file(output, zipped(files))
    else:
        if existing := [name for name in files if (output / name).exists()]:
            raise InputError(f"“{output / existing[0]}” exists, and may hold someone's coding. Choose another folder.")
        try:
            output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The folder “{output}” cannot be made: {error.strerror}. Choose another.") from None
        for name, content in files.items():
            save_file(output / name, content)
    _tell(
        [
            f"Wrote {counted(len(files), 'workbook')} to {output}. "
            f"Every coder has {draw.n_shared:,} of the {arguments.n:,} units."
        ]
    )
