"""A class codes with a vague instruction, sees how it did, gets a definition, and codes again."""

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, remembered
from pages.ui.rooms import open_room
from pages.ui.server import workspace
from reliability_core.project.state import ProjectState
from reliability_core.room.events import Opened
from reliability_core.room.record import Way
from reliability_core.room.state import Room
from reliability_core.teaching import classroom
from reliability_core.teaching.exercises import N_CLASSMATES, Exercise, add_classmates, exercises, start_round

ORIGIN = "The texts were written for this lesson."


def offer_a_class() -> None:
    show.answer(
        "How well does your own class agree?",
        "Students code short texts on their phones with a vague instruction, see how well they agree, get a proper "
        f"definition, and code as many again. It takes about twenty minutes. {ORIGIN}",
    )
    store, sets = workspace().planning, exercises()
    titles = {"options": list(sets), "format_func": lambda name: sets[name].title}
    lesson = remembered(st.radio, "Question", "class lesson", next(iter(sets)), store, **titles)
    with st.container(horizontal=True):
        button("Open a room", _open, lesson, False, type="primary", icon=":material/sensors:")
        button(f"Try it with {N_CLASSMATES} simulated classmates", _open, lesson, True)
    show.note("The room gets a study of its own. Devices are sent the lesson's texts, and nothing of your data.")


def _open(lesson: str, is_simulated: bool) -> None:
    name = f"Class{' (simulated)' if is_simulated else ''}: {exercises()[lesson].title}"
    workspace().start(ProjectState(name=name).with_settings(hide_names=True), example=True)
    open_room(Opened(Way.CLASS, sends_texts=True, lesson=lesson), add_classmates if is_simulated else None)


def instruction(room: Room) -> None:
    """Before and during a round."""
    exercise = exercises()[room.opening.lesson]
    if room.current is None:
        show.answer(exercise.title, f"Start once everyone is in. Latecomers can still join. {ORIGIN}")
        button("Start the first round", start_round, room, 1, type="primary")
        return
    if room.current == 0:
        show.answer(exercise.vague, f"Code alone, and do not confer. {ORIGIN}")
    else:
        _definition(exercise)
    button("End the round and show the results", classroom.end_round, room, room.current, type="primary")


def _definition(exercise: Exercise) -> None:
    show.answer(exercise.title)
    show.sentence(exercise.definition, "takeaway")
    for label, meaning in exercise.labels.items():
        show.sentence(f"{label}: {meaning}")


def results(room: Room, ballot: int) -> None:
    lead = st.container()
    if ballot == 0:
        button("Give the definition, and start the second round", start_round, room, 2, type="primary")
    rounds = workspace().analysis.cached(classroom.revealed_results, room, room.turn)
    record = room.record()
    with lead:
        show.answer(*classroom.headline(rounds, record.is_simulated))
    if len(rounds) > 1:
        show.chart(classroom.change_chart(rounds), "class change", height=190)
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(classroom.heatmap(rounds[-1]), "class heatmap", height=330)
        show.note("What any two students said of one text in the latest round. Off the diagonal, they disagreed.")
    with right:
        show.chart(spread := classroom.kappa_spread(rounds), "class kappas", height=330)
        show.note(spread.description)
    if len(split := classroom.most_split_texts(record, ballot)):
        show.heading(split.title)
        show.table(split)
