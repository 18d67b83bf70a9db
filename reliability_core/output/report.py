"""One description of a report, from which every format is written."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.errors import InputError, require_choice
from reliability_core.output import sections
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table
from reliability_core.output.rater_sections import rater_blocks, scorecard_blocks
from reliability_core.output.text import reproduce
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.model_paragraph import validation_texts
from reliability_core.output.text.paragraph import lone_coder_text, reliability_text
from reliability_core.output.text.passage_paragraph import passages_text
from reliability_core.output.text.rater_paragraphs import scorecard_text
from reliability_core.output.text.reference_paragraph import reference_text
from reliability_core.output.views.passages import result_blocks
from reliability_core.output.views.reading import log_table
from reliability_core.output.writers.latex import latex, latex_table
from reliability_core.output.writers.markdown import markdown, markdown_table
from reliability_core.project.analysis import Analysis
from reliability_core.project.file import is_project_path, project_bytes
from reliability_core.project.passages import passage_agreement, passage_metric, spans_of
from reliability_core.project.saving import save_file, zipped
from reliability_core.project.scoring import reported_scorecard
from reliability_core.raters.scorecard import Scorecard

TITLE = "Intercoder reliability"
MODEL_ON_OCCASIONS = (
    "In the figures for models, a unit is counted once for each of its occasions; the intervals draw it whole."
)
FORMATS = ("docx", "html", "xlsx", "md", "tex", "csv", "svg", "png", "bib", "txt", "zip")


def checked_report(analysis: Analysis, inputs: tuple[Any, ...] = ()) -> Report:
    """A coefficient that was asked for and does not apply is refused, not replaced."""
    if analysis.study.is_marked:
        if analysis.settings.metric is not None:
            require_choice(
                "metric for these passages", analysis.settings.metric, passage_agreement(analysis).available_metrics
            )
        passage_agreement(analysis)
        return PassageReport(analysis, inputs)
    analysis.require_levels()
    if analysis.settings.metric is not None and analysis.has_team:
        require_choice("metric for these ratings", analysis.settings.metric, analysis.agreement().available_metrics)
    if analysis.can_validate:
        analysis.validation()  # so that a question about the humans comes now
    return Report(analysis, inputs)


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What ``report`` returns."""

    analysis: Analysis
    inputs: tuple[Any, ...] = ()  # paths that ``save`` refuses to overwrite

    @cached_property
    def _scorecard(self) -> Scorecard | None:
        return reported_scorecard(self.analysis)

    @cached_property
    def _text(self) -> tuple[list[str], Citations]:
        analysis, cite = self.analysis, Citations()
        paragraphs = [reliability_text(analysis, cite) if analysis.has_team else lone_coder_text(analysis, cite)]
        if self._scorecard:
            paragraphs.append(scorecard_text(self._scorecard))
        if analysis.can_validate and analysis.collapses_humans:
            paragraphs.append(reference_text(analysis.reference(analysis.humans), cite))
        elif analysis.project.has_decisions or (analysis.settings.method and len(analysis.voters) > 1):
            paragraphs.append(reference_text(analysis.reference(), cite))
        if analysis.can_validate:
            paragraphs += validation_texts(analysis.validation(), analysis.settings, cite)
            if analysis.everything.repeated_subjects is not None:
                paragraphs.append(MODEL_ON_OCCASIONS)
        if left_out := analysis.everything.ledger.left_out_sentence:
            paragraphs.append(left_out)
        return paragraphs, cite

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
        return reproduce.snippet(self.analysis)

    @property
    def commands(self) -> list[str]:
        return reproduce.commands(self.analysis)

    @cached_property
    def blocks(self) -> list[Block]:
        analysis, settings = self.analysis, self.analysis.settings
        blocks: list[Block] = [Heading("Methods"), *map(Paragraph, self._text[0])]
        if analysis.has_team:
            blocks.append(Heading("Agreement among the coders"))
            blocks += sections.agreement_blocks(analysis.agreement(), analysis.metric)
            blocks += rater_blocks(analysis) + sections.rounds_blocks(analysis)
        if self._scorecard:
            blocks += scorecard_blocks(self._scorecard)
        if analysis.can_validate:
            blocks.append(Heading("Model against humans"))
            blocks += sections.model_blocks(analysis.validation(), settings.epsilon, settings.random_sample)
        return blocks + self._closing_blocks

    @property
    def _closing_blocks(self) -> list[Block]:
        analysis = self.analysis
        blocks: list[Block] = [Heading("References"), *(Paragraph(text, is_reference=True) for text in self.references)]
        needs = f"the project file, {reproduce.PROJECT_NAME}" if reproduce.needs_project_file(analysis) else "the data"
        blocks += [Heading("Reproducing these figures"), reproduce.record_table(analysis)]
        blocks += [Paragraph(f"In Python, in the folder that holds {needs}:"), Code(self.snippet)]
        if self.commands:
            blocks += [Paragraph(reproduce.commands_lead(analysis)), Code("\n".join(self.commands))]
        return blocks

    @cached_property
    def tables(self) -> dict[str, Table]:
        printed = [block for block in self.blocks if isinstance(block, Table)]
        return {table.name: table for table in [*printed, *self._data_tables()]}

    def _data_tables(self) -> list[Table]:
        return sections.data_tables(self.analysis)

    @property
    def charts(self) -> dict[str, Any]:
        return {block.name: block.chart for block in self.blocks if isinstance(block, Figure)}

    def to_bytes(self, format: str, part: str | None = None) -> bytes:
        """In one of ``FORMATS``. ``part`` names one of ``tables`` (csv, md, tex) or ``charts`` (svg, png)."""
        require_choice("report format", format, FORMATS)
        if format in ("svg", "png"):
            from reliability_core.output.charts.images import to_image

            part = part or next(iter(self.charts))
            require_choice("figure", part, self.charts)
            return to_image(self.charts[part], format)
        if format == "csv" or (part and format in ("md", "tex")):
            part = part or next(iter(self.tables))
            require_choice("table", part, self.tables)
            table = self.tables[part]
            if format == "csv":
                return csv_bytes(table.frame)
            return (markdown_table(table) if format == "md" else latex_table(table)).encode()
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
        if format == "md":
            return markdown(TITLE, self.blocks).encode()
        if format == "tex":
            return latex(TITLE, self.blocks).encode()
        if format == "bib":
            return self.bibtex.encode()
        return "\n\n".join([self.paragraph, "References", *self.references]).encode() + b"\n"

    def _archive(self) -> bytes:
        files = {f"report.{format}": self.to_bytes(format) for format in ("docx", "html", "xlsx", "md", "tex", "bib")}
        for name, table in self.tables.items():
            formats = ("csv",) if table.is_data else ("csv", "md", "tex")
            files |= {f"tables/{name}.{format}": self.to_bytes(format, name) for format in formats}
        for name in self.charts:
            files |= {f"figures/{name}.{format}": self.to_bytes(format, name) for format in ("svg", "png")}
        if not reproduce.needs_project_file(self.analysis):
            files[reproduce.READING_NAME] = self.analysis.reading.to_json()
        return zipped(files)

    def save(self, path: str | os.PathLike[str], part: str | None = None) -> None:
        """Write the format that the suffix names; ``.intercoder`` writes the project."""
        if is_project_path(path):
            content = project_bytes(self.analysis.project)
        else:
            content = self.to_bytes(Path(path).suffix.lower().lstrip("."), part)
        save_file(path, content, self.inputs)

    def __repr__(self) -> str:
        return self.paragraph


class PassageReport(Report):
    """On marked passages that have not been cut into units."""

    @cached_property
    def _text(self) -> tuple[list[str], Citations]:
        cite = Citations()
        return [passages_text(self.analysis, cite)], cite

    @property
    def snippet(self) -> str:
        return reproduce.passages_snippet(self.analysis)

    @property
    def commands(self) -> list[str]:
        return [f"intercoder spans {reproduce.PROJECT_NAME}"] if self.analysis.study.files else []

    @cached_property
    def blocks(self) -> list[Block]:
        results = result_blocks(passage_agreement(self.analysis), passage_metric(self.analysis))
        return [Heading("Methods"), Paragraph(self.paragraph), Heading("Agreement"), *results, *self._closing_blocks]

    def _data_tables(self) -> list[Table]:
        result = passage_agreement(self.analysis)
        return [
            Table.of("coefficients", "Coefficients", result.metrics, is_data=True),
            Table.of("disagreements", "Disagreements", result.disagreements, is_data=True),
            log_table(spans_of(self.analysis).log, self.analysis.settings.hide_names),
        ]


def report_of(analysis: Analysis) -> Report:
    return PassageReport(analysis) if analysis.study.is_marked else Report(analysis)
