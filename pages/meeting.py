"""A calibration meeting: what to discuss, who differs, and the team's decisions."""

import streamlit as st

from pages.parts.meeting.deciding import SHORTCUTS, decide
from pages.parts.meeting.room import offer_a_room
from pages.parts.meeting.rounds import rounds
from pages.parts.meeting.scorecard import scorecard
from pages.ui import show
from pages.ui.confusion import take_to_meeting
from pages.ui.controls import button, pick, pick_pool, sections
from pages.ui.server import workspace
from reliability_core.meeting.agenda import confused_labels, weakest_items
from reliability_core.meeting.coders import coder_summary, drift, label_use
from reliability_core.meeting.units import describe_units
from reliability_core.output.views import meeting as views
from reliability_core.output.views.headline import weakest_first
from reliability_core.project.queue import ranked_units

MOST_ON_AGENDA = 15
analysis = workspace().analysis
result = analysis.agreement()


def agenda() -> None:
    items = analysis.cached(weakest_items, result)
    confusions = analysis.cached(confused_labels, result)
    split = ranked_units(analysis)
    show.answer(*views.agenda_sentences(items, confusions, len(split)))
    if not len(split):
        return
    first = views.first_on_agenda(items)["item"] if len(items) > 1 else None
    button("Start deciding", take_to_meeting, None, first, type="primary", icon=":material/arrow_forward:")
    for table in (views.weakest_table(result, items), views.confusions_table(confusions)):
        if len(table.frame) and (table.name != "weakest" or len(items) > 1):
            show.heading(table.title)
            show.table(table)
    show.heading("The most split units")
    show.table(views.units_table(describe_units(result.ratings, split.head(MOST_ON_AGENDA))), len(split))


def coders() -> None:
    lead = st.container()
    item = pick_pool(result.pools.values(), "coders item")
    rows = analysis.cached(coder_summary, result, item)
    with lead:
        show.answer(views.coders_sentence(result, rows))
    show.table(views.coders_table(result, rows))
    left, right = st.columns(2, gap="large")
    with left:
        show.heading("Labels used more or less than by the others")
        own = pick("Item", [item] if item in result.panels else weakest_first(result, analysis.metric), "use item")
        show.table(views.label_use_table(analysis.cached(label_use, result, own)))
    with right:
        show.heading("Drift along the coding order")
        if len(stretches := analysis.cached(drift, result, item)):
            show.chart(chart := views.drift_chart(stretches), "drift")
            show.note(chart.description)
        else:
            show.note("It takes 25 shared units from a coder to look for drift.")


st.html(f"<script>{SHORTCUTS}</script>", unsafe_allow_javascript=True)
sections(
    "meeting",
    {
        "Agenda": agenda,
        "Decide": decide,
        "Room": offer_a_room,
        "Coders": coders,
        "Scorecard": scorecard,
        "Rounds": rounds,
    },
)
