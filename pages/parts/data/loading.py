"""The ways in: uploads, a pasted table, samples, project files and saved work."""

from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, uploader
from pages.ui.server import workspace
from pages.ui.workspace import OpenStudy
from reliability_core.data.errors import InputError
from reliability_core.output.views.reading import describe_project
from reliability_core.output.writers.templates import template
from reliability_core.project.autosave import Autosave, saves_in
from reliability_core.project.corrections.files import pasted_file, readable
from reliability_core.project.file import is_project_path, read_project
from reliability_core.project.samples import SAMPLES, sample_project
from reliability_core.sheets.files import SourceFile

FORMATS = "Coding sheets (Excel, CSV, SPSS, Stata, JSON, Parquet or a zip), a codebook, or a saved project"


def add_files() -> None:
    work = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        is_adding = work.project.study.files and not work.current.example
        uploader("Add sheets. One with the same name replaces the old." if is_adding else FORMATS, "sheets", receive)
        with st.popover("Paste a table"), st.form("paste", clear_on_submit=True, border=False):
            st.text_area("Cells copied from a spreadsheet, with their header", key="pasted", width=420)
            button("Read the table", _paste, widget=st.form_submit_button)


def _paste() -> None:
    receive([pasted_file(workspace().project.study, st.session_state.pasted)])


def receive(files: list[SourceFile]) -> None:
    work = workspace()
    sheets, refusals = readable([file for file in files if not is_project_path(file.name)])
    for file in files:
        try:
            if is_project_path(file.name):
                work.open(OpenStudy(read_project(file.name, file.data)))
        except InputError as error:
            refusals.append(error)
    if sheets:
        work.add(sheets)
    work.refusal = " ".join(map(str, refusals))


def samples() -> None:
    show.heading("Or try a sample")
    for column, (name, sample) in zip(st.columns(len(SAMPLES), border=True), SAMPLES.items(), strict=True):
        with column:
            button(sample.title, _open_sample, name, key=f"sample {name}", width="stretch", wrap=True)
            show.note(sample.description)
            build = partial(template, name)
            show.download("Empty template", build, f"{name}-template.zip", key=f"template {name}", type="tertiary")


def _open_sample(name: str) -> None:
    workspace().open(OpenStudy(sample_project(name), SAMPLES[name].title))


def saved_work() -> None:
    work = workspace()
    for number, opened in enumerate(reversed(work.set_aside)):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            show.sentence(f"Set aside: {describe_project(opened.project, work.project.settings.hide_names)}")
            button("Go back to it", work.open, opened, key=f"back {number}")
            button("Close it", work.set_aside.remove, opened, key=f"close {number}")
    in_use = [opened.save for opened in (work.current, *work.set_aside)]
    for save in saves_in(work.folder) if work.folder else ():
        if save not in in_use:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                show.sentence(f"Sheets and decisions were saved on {save.saved_at:%d %B %Y at %H:%M}, in {save.path}.")
                button("Resume", _resume, save, key=f"resume {save.path.name}", type="primary")
                delete_button(save)


def delete_button(save: Autosave) -> None:
    with st.popover("Delete the saved copy", key=f"ask {save.path.name}"):
        button("Yes, delete it from this computer", workspace().delete, save, key=f"delete {save.path.name}")


def _resume(save: Autosave) -> None:
    workspace().open(OpenStudy(save.read(), save=save))


def other_data() -> None:
    button("Start with other sheets", workspace().open, OpenStudy(), help="The work in hand is set aside, not lost.")
    saved_work()
    samples()
