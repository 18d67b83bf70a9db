"""One description of a report, from which every format is written."""

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from reliability_core.data.errors import InputError, require_choice
from reliability_core.output import sections
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table
from reliability_core.output.text import reproduce
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.model_paragraph import validation_texts
from reliability_core.output.text.paragraph import reference_text, reliability_text
from reliability_core.output.writers.csv_file import csv_bytes
from reliability_core.output.writers.latex import latex, latex_table
from reliability_core.output.writers.markdown import markdown, markdown_table
from reliability_core.project.corrections import REFERENCE_SHEET, corrected, with_codebook, with_reference_sheet
from reliability_core.project.file import is_project_path, open_project, project_bytes
from reliability_core.project.saving import save_file, zipped
from reliability_core.project.state import Project
from reliability_core.project.study import Settings, Study
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.read import warn_of_left_out
from reliability_core.sheets.sources import Source, open_files

TITLE = "Intercoder reliability"
FORMATS = ("docx", "html", "xlsx", "md", "tex", "csv", "svg", "png", "bib", "txt", "zip")


def report(source: Source, *, codebook: Source = None, **choices: Any) -> "Report":
    """A report on some sheets, a ``Project`` or a project file.

    The keywords are the fields of ``Settings`` (``coders``, ``metric``, ``models``, ``method`` ...) and the options
    of ``read_ratings``. As in ``validate_sample``, ``model`` names models, and ``reference`` may be a sheet.
    """
    choices = {{"model": "models", "humans": "coders"}.get(name, name): value for name, value in choices.items()}
    settings = {field.name: choices.pop(field.name) for field in fields(Settings) if field.name in choices}
    parts = source if isinstance(source, list | tuple) else [source]
    reference = settings.get("reference")
    paths = [part for part in (*parts, codebook, reference) if isinstance(part, str | os.PathLike)]
    project = open_project(source) if is_project_path(source) else source
    if not isinstance(project, Project):
        files = open_files(parts)
        project = Project(Study(files if all(isinstance(part, SourceFile) for part in files) else source))
    study = project.study if codebook is None else with_codebook(project.study, codebook)
    if not isinstance(reference, str | None) or os.path.isfile(reference or ""):
        study, settings["reference"] = with_reference_sheet(study, reference), REFERENCE_SHEET
    project = replace(project, study=corrected(study, choices)).with_settings(**settings)
    warn_of_left_out(project.everything)
    if len(project.coders) == 1:  # one human can be compared only with the models
        project = project.with_settings(coders=dict.fromkeys([*project.coders, *project.models]))
    if project.settings.metric not in (None, project.metric):
        require_choice("metric for these ratings", project.settings.metric, project.agreement().available_metrics)
    return Report(project, tuple(paths))


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    project: Project
    inputs: tuple[Any, ...] = ()  # paths that ``save`` refuses to overwrite

    @cached_property
    def _text(self) -> tuple[list[str], Citations]:
        project, cite = self.project, Citations()
        paragraphs = [reliability_text(project, cite)]
        if project.can_validate and project.collapses_humans:
            paragraphs.append(reference_text(project.reference(project.humans), cite))
        elif project.decisions or (not project.can_validate and (project.settings.method or len(project.coders) > 2)):
            paragraphs.append(reference_text(project.reference(), cite))
        if project.can_validate:
            paragraphs += validation_texts(project, project.validation(), cite)
        return [*paragraphs, *filter(None, [project.everything.ledger.left_out_sentence])], cite

    @property
    def paragraph(self) -> str:
        return "\n\n".join(self._text[0])

    @property
    def references(self) -> list[str]:
        return self._text[1].references

    @property
    def bibtex(self) -> str:
        return self._text[1].bibtex

    @property
    def snippet(self) -> str:
        return reproduce.snippet(self.project)

    @property
    def commands(self) -> list[str]:
        return reproduce.commands(self.project)

    @cached_property
    def blocks(self) -> list[Block]:
        project = self.project
        blocks: list[Block] = [
            Heading("Methods"),
            *map(Paragraph, self._text[0]),
            Heading("Agreement among the coders"),
        ]
        blocks += sections.agreement_blocks(project.agreement(), project.metric) + sections.rounds_blocks(project)
        if project.can_validate:
            blocks.append(Heading("Model against humans"))
            blocks += sections.model_blocks(
                project.validation(), project.settings.epsilon, project.settings.random_sample
            )
        blocks += [Heading("References"), *(Paragraph(text, is_reference=True) for text in self.references)]
        needs = f"the project file, {reproduce.PROJECT_NAME}" if reproduce.needs_project_file(project) else "the data"
        blocks += [Heading("Reproducing these figures"), reproduce.record_table(project)]
        blocks += [Paragraph(f"In Python, in the folder that holds {needs}:"), Code(self.snippet)]
        if self.commands:
            blocks += [Paragraph(reproduce.commands_lead(project)), Code("\n".join(self.commands))]
        return blocks

    @cached_property
    def tables(self) -> dict[str, Table]:
        printed = [block for block in self.blocks if isinstance(block, Table)]
        return {table.name: table for table in [*printed, *sections.data_tables(self.project)]}

    @property
    def charts(self) -> dict[str, Any]:
        return {block.name: block.chart for block in self.blocks if isinstance(block, Figure)}

    def to_bytes(self, format: str, part: str | None = None) -> bytes:
        """In one of ``FORMATS``. ``part`` names one of ``tables`` (csv, md, tex) or ``charts`` (svg, png)."""
        require_choice("report format", format, FORMATS)
        if format in ("svg", "png"):
            from reliability_core.output.charts.images import to_image

            require_choice("figure", part or "intervals", self.charts)
            return to_image(self.charts[part or "intervals"], format)
        if format == "csv" or (part and format in ("md", "tex")):
            require_choice("table", part or "results", self.tables)
            table = self.tables[part or "results"]
            return (
                csv_bytes(table.frame)
                if format == "csv"
                else (markdown_table if format == "md" else latex_table)(table).encode()
            )
        if part:
            raise InputError(f"A .{format} file holds the whole report. Single parts come as csv, md, tex, svg or png.")
        return self._whole(format)

    def _whole(self, format: str) -> bytes:
        if format == "docx":
            from reliability_core.output.writers.word import word_document

            return word_document(TITLE, self.blocks)
        if format == "html":
            from reliability_core.output.writers.web_page import web_page

            return web_page(TITLE, self.blocks).encode()
        if format == "xlsx":
            from reliability_core.output.writers.excel import report_workbook

            return report_workbook([*self._text[0], *self.references], list(self.tables.values()))
        if format == "zip":
            return self._archive()
        if format in ("md", "tex"):
            return (markdown if format == "md" else latex)(TITLE, self.blocks).encode()
        return (
            self.bibtex if format == "bib" else "\n\n".join([self.paragraph, "References", *self.references]) + "\n"
        ).encode()

    def _archive(self) -> bytes:
        files = {f"report.{format}": self.to_bytes(format) for format in ("docx", "html", "xlsx", "md", "tex", "bib")}
        for name, table in self.tables.items():
            formats = ("csv",) if table.is_data else ("csv", "md", "tex")
            files |= {f"tables/{name}.{format}": self.to_bytes(format, name) for format in formats}
        for name in self.charts:
            files |= {f"figures/{name}.{format}": self.to_bytes(format, name) for format in ("svg", "png")}
        if not reproduce.needs_project_file(self.project):
            files[reproduce.READING_NAME] = self.project.study.ratings.reading.to_json()
        return zipped(files)

    def save(self, path: str | os.PathLike[str], part: str | None = None) -> None:
        """Write the format that the suffix names; ``.intercoder`` writes the project."""
        content = (
            project_bytes(self.project)
            if is_project_path(path)
            else self.to_bytes(Path(path).suffix.lower().lstrip("."), part)
        )
        save_file(path, content, self.inputs)

    def __repr__(self) -> str:
        return self.paragraph
