"""A model that the user names may have siblings, which would otherwise count as humans."""

from collections.abc import Sequence

from reliability_core.data.errors import Choice, HumansQuestion
from reliability_core.data.wording import quoted
from reliability_core.project.study import Study
from reliability_core.sheets.propose.vocabulary import words


def ask_about_siblings(study: Study, models: Sequence[str], humans: Sequence[str]) -> None:
    """Where all coders form one series, as coder_a and coder_b do, the name says nothing."""
    stems = {_stem(model) for model in models if model in study.ratings.humans} - {""}
    stated = study.options.get("kinds", {})
    siblings = [human for human in humans if _stem(human) in stems and human not in stated]
    others = [human for human in humans if human not in siblings]
    if not siblings or not others:
        return
    choices = [
        Choice(f"The humans are {quoted(others)}", {"humans": others}),
        Choice(f"The humans include {quoted(siblings)}", {"humans": list(humans)}),
    ]
    raise HumansQuestion(f"The model's name is like that of {quoted(siblings)}. Who are the humans?", choices)


def _stem(name: str) -> str:
    return words(name).rpartition(" ")[0]
