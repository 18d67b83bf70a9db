"""What goes into the paper."""

from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import pick, sections
from pages.ui.server import workspace
from reliability_core.output.report import report_of
from reliability_core.output.text.reproduce import PROJECT_NAME, READING_NAME, needs_project_file, record_table

WHOLE = {"docx": "Word", "tex": "LaTeX", "html": "Web page", "xlsx": "Excel", "zip": "Everything (zip)"}
analysis = workspace().analysis
report = analysis.cached(report_of, analysis)
paragraph = report.paragraph


def text_to_copy(text: str, language: str | None = None) -> None:
    st.code(text, language, wrap_lines=True)


def formats(titles: dict[str, str], part: str | None = None) -> None:
    with st.container(horizontal=True):
        for suffix, title in titles.items():
            build, kind = partial(report.to_bytes, suffix, part), "primary" if suffix == "docx" else "secondary"
            show.download(title, build, f"{part or 'reliability'}.{suffix}", type=kind)


def references() -> None:
    text_to_copy("\n\n".join(report.references))
    formats({"bib": "BibTeX"})


def tables() -> None:
    name = pick("Table", list(report.tables), "table", format_func=lambda name: report.tables[name].title)
    formats({"csv": "CSV", "md": "Markdown", "tex": "LaTeX"}, name)
    show.table(report.tables[name])


def figures() -> None:
    name = pick(
        "Figure", list(report.charts), "figure", format_func=lambda name: f"{report.charts[name].title} ({name})"
    )
    formats({"svg": "SVG", "png": "PNG"}, name)
    show.chart(report.charts[name], "report figure")


def reproduce() -> None:
    needs = f"the saved project, {PROJECT_NAME}" if needs_project_file(analysis) else "your sheets"
    show.sentence(f"Either of these gives the same numbers, in a folder that holds {needs}.")
    text_to_copy(report.snippet, "python")
    text_to_copy("\n".join(report.commands), "bash")
    if not needs_project_file(analysis):
        why = "The commands need this beside your sheets. It says how they are read."
        show.download(READING_NAME, analysis.reading.to_json, READING_NAME, help=why)
    show.table(record_table(analysis))


show.answer(
    "Here is the text for your methods section.", "Copy it with the button in its corner, or download the whole report."
)
formats(WHOLE)
with st.container(key="paragraph"):
    text_to_copy(paragraph)
sections("report", {"References": references, "Tables": tables, "Figures": figures, "Reproduce": reproduce})
