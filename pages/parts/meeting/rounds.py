"""An earlier round beside the one that is loaded."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, uploader
from pages.ui.question import ask
from pages.ui.server import workspace
from reliability_core.data.errors import Question
from reliability_core.meeting.rounds import compare_rounds, intra_coder
from reliability_core.output.views import meeting as views
from reliability_core.output.views.agreement import coefficients_table
from reliability_core.project.corrections.files import as_earlier_round, with_files
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile


def _set_earlier(study: Study | None) -> None:
    workspace().change(partial(replace, earlier=study))


def _receive(files: list[SourceFile]) -> None:
    project = workspace().project
    _set_earlier(with_files(project.earlier, files) if project.earlier else as_earlier_round(project.study, files))


def rounds() -> None:
    analysis = workspace().analysis
    if (earlier := analysis.project.earlier) is None:
        show.answer(
            "Did agreement improve?", "The loaded sheets are the later round. Add an earlier one to see the change."
        )
        uploader("Sheets of the earlier round", "earlier", _receive)
        return
    lead = st.container()
    uploader("More sheets of the earlier round. One with the same name replaces the old.", "earlier", _receive)
    button("Remove the earlier round", _set_earlier, None, icon=":material/delete:", help="Undo is on the Data page.")
    with lead, show.refusals():
        if earlier.refusal and analysis.settings.hide_names:
            show.answer("The earlier round's sheets need your attention.", "Show the coders' names to see why.")
            return
        if isinstance(earlier.refusal, Question):
            ask(earlier.refusal, earlier, _set_earlier)
            return
        before, now, metric = analysis.earlier_agreement(), analysis.agreement(), analysis.metric
        rows = analysis.cached(compare_rounds, before, now, metric)
        show.answer(views.rounds_sentence(now, metric, rows))
        show.chart(views.rounds_chart(now, rows), "rounds chart")
        show.table(views.rounds_table(now, rows))
        if len(own := analysis.cached(intra_coder, before, now)):
            show.heading("Each coder against themselves")
            show.table(coefficients_table(now, own, with_notes=False))
