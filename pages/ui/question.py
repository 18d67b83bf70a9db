"""A question of the reader's, with a button for each choice."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.text import literal
from reliability_core.data.errors import LevelQuestion, Question
from reliability_core.project.corrections.options import answered, with_levels
from reliability_core.project.study import Study


def ask(question: Question, study: Study, take: Callable[[Study], None]) -> None:
    answer = with_levels if isinstance(question, LevelQuestion) else answered
    with st.container(key="question", gap="small"):
        show.sentence(question.text, "answer")
        with st.container(horizontal=True, gap="xsmall"):
            for number, choice in enumerate(question.choices):
                # The text is in the key, so that a double click cannot answer the next question too.
                looks: dict[str, Any] = {
                    "key": f"choice {number} {question.text}",
                    "type": "secondary" if number else "primary",
                }
                button(literal(choice.caption), take, answer(study, choice), wrap=True, **looks)
        if isinstance(question, LevelQuestion):
            st.caption("You can change this later, and set it item by item, under Labels on the Data page.")
