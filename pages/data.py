"""Add sheets, see how they were read, and correct that."""

import streamlit as st

from pages.parts import loading
from pages.parts.corrections import coders_section, labels_section
from pages.parts.sheet_controls import sheets_section
from pages.ui import frame, show
from pages.ui.controls import button, sections
from pages.ui.server import workspace
from pages.ui.text import literal
from reliability_core.corrections import corrected
from reliability_core.errors import InputError
from reliability_core.meeting.decisions import review_notes
from reliability_core.output.reading_views import log_table, summary
from reliability_core.wording import counted

MOST_CHECKS = 3
work = workspace()
project, study = work.project, work.project.study


def ways_out(refusal: InputError) -> None:
    show.refusal(refusal)
    with st.container(horizontal=True):
        for number, remedy in enumerate(refusal.remedies):
            settled = corrected(study, remedy.options, remedy.table)
            button(literal(remedy.caption), work.read, settled, key=f"remedy {number}", type="primary", wrap=True)
        if study.refusal and work.desk.previous_study:
            button("Go back to the last reading that worked", work.read, work.desk.previous_study)


def what_was_read() -> None:
    show.answer(*summary(project.everything))
    try:
        project.require_comparable()
    except InputError as error:
        ways_out(error)
    else:
        button("See the agreement", frame.go_to, "agreement", type="primary", icon=":material/arrow_forward:")
    checks = [entry for entry in project.everything.log if entry.check]
    more = [f"The log has {counted(len(checks) - MOST_CHECKS, 'more point')} to check."] * (len(checks) > MOST_CHECKS)
    show.warning(*review_notes(project.review), *checks[:MOST_CHECKS], *more)


if not study.files:
    show.answer(
        "Do your coders agree? Drop their sheets here.",
        "One sheet with a column per coder, a file per coder, or whatever you have. There is no need to tidy them.",
    )
    loading.saved_work()
    loading.add_files()
    loading.samples()
else:
    ways_out(study.refusal) if study.refusal else what_was_read()
    loading.add_files()
    parts = {} if project.settings.hide_names else {"Sheets": sheets_section}
    if not study.refusal:
        parts |= {"Coders": coders_section, "Labels": labels_section}
        parts["Log"] = lambda: show.table(log_table(study.ratings, project.settings.hide_names))
    sections("data", parts | {"Other data": loading.other_data})
    if project.settings.hide_names:
        show.note("The sheets are not shown while names are hidden.")
