"""Draw units from a corpus, and write a blind workbook for each coder."""

from functools import partial
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button, remembered, uploader
from pages.ui.rooms import asks_to_send_texts, open_room
from pages.ui.server import workspace
from reliability_core.data.errors import InputError
from reliability_core.data.wording import counted, listing, names_in
from reliability_core.output.views.plan import draw_summary
from reliability_core.output.views.room import IDS_ONLY
from reliability_core.output.writers.coding_sheets import coding_workbooks
from reliability_core.planning.draw import Draw, draw_sample, guess_columns, read_codebook
from reliability_core.project.rooms.ballots import drawn_ballot
from reliability_core.project.saving import zipped
from reliability_core.project.state import ProjectState
from reliability_core.room.events import Opened
from reliability_core.room.record import Way
from reliability_core.sheets.apply.codebook import Entry
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.first_sheet import first_sheet
from reliability_core.sheets.sheet import Sheet

WAYS = ("At random", "In proportion to a column", "The model's least certain units, to find errors")


def _only(files: list[SourceFile]) -> SourceFile:
    if len(files) > 1:
        raise InputError(f"This takes one file, not {len(files)}. Choose one.")
    return files[0]


def draw_the_sample() -> None:
    planning = workspace().planning
    lead = st.container()
    left, right = st.columns(2, gap="large")
    with left:
        caption = "The corpus, or a model's output: a row per unit, with its id and text"
        uploader(caption, "corpus", lambda files: planning.update(corpus=first_sheet(_only(files))))
    if (corpus := planning.get("corpus")) is None:
        with lead:
            show.answer(
                "Upload a corpus, and get a blind workbook for each coder.", "Filled in, they upload as they are."
            )
        return
    with left:
        show.note(f"{corpus.name}: {counted(len(corpus.rows), 'unit')}.")
        options = _which_units(corpus)
    with right:
        codebook = _what_to_code()
        options |= _for_whom()
    with lead:
        draw = workspace().analysis.cached(draw_sample, corpus, **options)
        entries = read_codebook(codebook)
        show.answer(*draw_summary(draw))
        if not draw.units.text.any():
            show.warning("The workbooks will hold ids but no text. Choose the text to code, if the corpus has it.")
        with st.container(horizontal=True):
            show.download(
                "Workbooks (zip)", lambda: zipped(coding_workbooks(draw, codebook)), "workbooks.zip", type="primary"
            )
            with st.popover("Or hand it out in a room"):
                _room_form(draw, entries)


def _room_form(draw: Draw, entries: list[Entry]) -> None:
    show.sentence("Everyone who joins codes all of these units on a phone or laptop, in an order of their own.")
    sends_texts = asks_to_send_texts("draw texts", IDS_ONLY)
    is_next_round = bool(workspace().project.study.files) and remembered(
        st.checkbox, "This is the next round of the loaded study", "draw next", False
    )
    button("Open a room", _hand_out, draw, entries, sends_texts, is_next_round, type="primary")


def _hand_out(draw: Draw, entries: list[Entry], sends_texts: bool, is_next_round: bool) -> None:
    ballot = drawn_ballot(draw, entries)
    if not is_next_round:
        workspace().start(ProjectState(name=f"Sample of {counted(len(draw.units), 'unit')}"))
    open_room(Opened(Way.OWN_PACE, sends_texts), lambda room: room.ask(ballot))


def _which_units(corpus: Sheet) -> dict[str, Any]:
    keep, names = partial(remembered, store=workspace().planning), list(corpus.columns)
    ids, text, probabilities = workspace().analysis.cached(guess_columns, corpus)
    with st.container(horizontal=True):
        options = {"id_col": keep(st.multiselect, "Id columns", "draw ids", ids, options=names)}
        options["text_col"] = keep(st.selectbox, "Text to code", "draw text", text, options=names, index=None)
    with st.container(horizontal=True):
        options["n"] = keep(
            st.number_input,
            "Units to draw",
            "draw n",
            min(workspace().planning.get("planned") or 100, len(corpus.rows)),
            min_value=1,
        )
        options["seed"] = keep(
            st.number_input, "Seed", "draw seed", 0, min_value=0, help="The same seed gives the same draw."
        )
    way = WAYS.index(keep(st.radio, "Draw", "draw way", WAYS[0], options=WAYS))
    if way == 1:
        options["by"] = keep(st.selectbox, "Column", "draw by", names[-1], options=names)
    elif way == 2:
        likeliest = (probabilities or names)[-1]
        options["least_certain"] = keep(st.selectbox, "Column of probabilities", "draw least", likeliest, options=names)
    return options


def _what_to_code() -> Any:
    planning = workspace().planning

    def receive(files: list[SourceFile]) -> None:
        read_codebook(_only(files))
        planning["codebook"] = files[0]

    uploader("A codebook with the columns item, label and definition (optional)", "codebook", receive)
    if file := planning.get("codebook"):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(f"{file.name}: {listing([entry.name for entry in read_codebook(file)])}.")
            st.button("Remove it", on_click=planning.pop, args=("codebook", None), type="tertiary")
        return file
    with st.container(horizontal=True):
        items = remembered(
            st.text_input, "Items to code", "draw items", "label", planning, help="With commas between them."
        )
        labels = remembered(st.text_input, "Their labels", "draw labels", "no, yes", planning)
    return dict.fromkeys(names_in(items), names_in(labels))


def _for_whom() -> dict[str, Any]:
    keep = partial(remembered, store=workspace().planning)
    coders = keep(st.text_input, "Coders, with commas between them", "draw coders", "coder 1, coder 2")
    looks = {
        "min_value": 0.0,
        "max_value": 1.0,
        "step": 0.05,
        "format": "percent",
        "help": "The rest go to one coder each.",
    }
    return {
        "coders": names_in(coders),
        "overlap": keep(st.slider, "Units that every coder gets", "overlap", 1.0, **looks),
    }
