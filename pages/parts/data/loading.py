"""The ways in: uploads, a pasted table, samples, project files and saved work."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, uploader
from pages.ui.server import workspace
from pages.ui.studies import list_studies
from pages.ui.text import literal
from reliability_core.data.errors import InputError
from reliability_core.data.wording import counted
from reliability_core.output.writers.templates import template
from reliability_core.project.corrections.arrivals import Option, arrival
from reliability_core.project.corrections.files import pasted_file, readable, with_files
from reliability_core.project.corrections.stale_levels import without_stale_levels
from reliability_core.project.file import is_project_path, read_project
from reliability_core.project.samples import SAMPLES, sample_project
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile

SAMPLES_A_ROW = 3
FORMATS = "Coding sheets (Excel, CSV, SPSS, Stata, JSON, Parquet or a zip), a codebook, or a saved project"


def add_files() -> None:
    work = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        is_adding = work.project.study.files and not work.current.example
        uploader("More sheets, corrected ones, or another study's" if is_adding else FORMATS, "sheets", receive)
        with st.popover("Paste a table"), st.form("paste", clear_on_submit=True, border=False):
            st.text_area("Cells copied from a spreadsheet, with their header", key="pasted", width=420)
            button("Read the table", _paste, widget=st.form_submit_button)


def _paste() -> None:
    receive([pasted_file(workspace().project.study, st.session_state.pasted)])


def receive(files: list[SourceFile]) -> None:
    work = workspace()
    sheets, refusals = readable([file for file in files if not is_project_path(file.name)], work.project.study.files)
    for file in files:
        try:
            if is_project_path(file.name):
                work.start(read_project(file.name, file.data))
        except InputError as error:
            refusals.append(error)
    hides_names = work.project.settings.hide_names
    if sheets:
        _take(sheets)
    work.refusal = " ".join(map(str, refusals))
    if refusals and hides_names:
        work.refusal = f"{counted(len(refusals), 'file')} cannot be read. Show the coders' names to see why."


def _take(sheets: list[SourceFile]) -> None:
    work = workspace()
    present = work.project.study.files
    if work.current.example or not work.current.holds_work:
        _start(with_files(Study(), sheets))
    elif any(sheet not in present for sheet in sheets):
        work.view["arrived"] = sheets
    else:
        work.notice = "These very sheets are in the study already."


def _start(study: Study) -> None:
    work = workspace()
    work.start()
    work.read(study)


def waiting_files() -> list[SourceFile]:
    return workspace().view.get("arrived", [])


def ask_about_arrival() -> None:
    work = workspace()
    study, view = work.project.study, work.view
    before = study if study.files else work.current.last_sheets() or study
    asked = arrival(
        before,
        waiting_files(),
        was_emptied=not study.files,
        has_decisions=bool(work.project.decisions),
        hides_names=work.project.settings.hide_names,
    )

    def answer(option: Option) -> None:
        if "arrived" not in view:  # answered by the first click of two
            return
        if option.starts_a_study:
            _start(option.study)
        else:
            work.read(without_stale_levels(option.study, before))
            work.notice = "The study now has the new sheets. Undo takes that back."
        del view["arrived"]

    with st.container(key="question", gap="small"):
        show.answer(asked.question, " ".join(asked.findings))
        for number, option in enumerate(asked.options):
            kind = "secondary" if number else "primary"
            button(literal(option.caption), answer, option, key=f"arrival {number}", type=kind, wrap=True)
        button("Cancel", work.view.pop, "arrived", None, type="tertiary")


def samples() -> None:
    show.heading("Or try a sample")
    columns = [column for _ in range(0, len(SAMPLES), SAMPLES_A_ROW) for column in st.columns(SAMPLES_A_ROW)]
    for column, (name, sample) in zip(columns, SAMPLES.items(), strict=False):
        with column, st.container(border=True, height="stretch"):
            button(sample.title, _open_sample, name, key=f"sample {name}", width="stretch", wrap=True)
            show.note(sample.description)
            build = partial(template, name)
            show.download("Empty template", build, f"{name}-template.zip", key=f"template {name}", type="tertiary")


def _open_sample(name: str) -> None:
    workspace().start(replace(sample_project(name), name=SAMPLES[name].title), example=True)


def other_data() -> None:
    list_studies()
    samples()
