"""A question of the reader's, with a button for each choice."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import show
from pages.ui.controls import button
from pages.ui.text import literal
from reliability_core.data.errors import Question
from reliability_core.project.corrections.options import answered
from reliability_core.project.study import Study


def ask(question: Question, study: Study, take: Callable[[Study], None]) -> None:
    with st.container(key="question", gap="small"):
        show.sentence(question.text, "answer")
        with st.container(horizontal=True, gap="xsmall"):
            for number, choice in enumerate(question.choices):
                # The text is in the key, so that a double click cannot answer the next question too.
                looks: dict[str, Any] = {
                    "key": f"choice {number} {question.text}",
                    "type": "secondary" if number else "primary",
                }
                button(literal(choice.caption), take, answered(study, choice), wrap=True, **looks)
