"""Units of a study, or of a draw, as a room asks them."""

from collections.abc import Sequence

import numpy as np

from reliability_core.data.arrays import Array
from reliability_core.data.errors import InputError, require_number
from reliability_core.data.labels import MISSING
from reliability_core.data.ratings import Item, Ratings
from reliability_core.data.reading import DRAW_COLUMN, TARGETED_DRAW
from reliability_core.data.wording import counted, quoted
from reliability_core.meeting.decisions import unit_codes
from reliability_core.planning.draw import Draw
from reliability_core.project.analysis import Analysis
from reliability_core.room.limits import MAX_QUESTIONS
from reliability_core.room.record import Ballot, Prompt, Unit
from reliability_core.room.state import Room
from reliability_core.sheets.apply.codebook import Entry


def ask_about_unit(room: Room, analysis: Analysis, item: str, unit: int, attempt: int | None = None) -> None:
    """Unless a further ``attempt`` is wanted, a unit that was asked before comes back as it was, with its votes."""
    with room.lock:
        before = room.ballots_about(analysis.ratings.units[unit], item)
        if before and (attempt is None or attempt <= len(before)):
            room.show(before[-1])
        else:
            prompts = (_prompt(analysis.ratings.items[item]),)
            room.ask(Ballot(_units(analysis, np.array([unit])), prompts, len(before) + 1))


def unit_in_room(room: Room, ratings: Ratings) -> tuple[str, int] | None:
    """The item and the unit that the devices show."""
    if room.current is None:
        return None
    ballot = room.ballots[room.current]
    return ballot.prompts[0].item, int(unit_codes(ratings, [ballot.units[0].id])[0])


def sample_ballot(analysis: Analysis, n_units: int, seed: int) -> Ballot:
    """Units drawn at random, each with all the chosen items."""
    ratings = analysis.ratings
    require_number("The number of units", n_units, 1, len(ratings.units), whole=True)
    _require_few_enough(n_units, len(ratings.items))
    drawn = np.sort(np.random.default_rng(seed).choice(len(ratings.units), n_units, replace=False))
    return Ballot(_units(analysis, drawn), tuple(map(_prompt, ratings.items.values())))


def drawn_ballot(draw: Draw, codebook: Sequence[Entry]) -> Ballot:
    _require_few_enough(len(draw.units), len(codebook))
    context = {DRAW_COLUMN: TARGETED_DRAW} if draw.is_targeted else {}
    units = tuple(Unit(id, text, context) for id, text in zip(draw.units.id, draw.units.text, strict=True))
    prompts = [Prompt(each.name, tuple(each.labels), each.level, each.definition, each.labels) for each in codebook]
    return Ballot(units, tuple(map(_checked, prompts)))


def _require_few_enough(n_units: int, n_items: int) -> None:
    if n_units * n_items > MAX_QUESTIONS:
        raise InputError(
            f"{counted(n_units, 'unit')} with {counted(n_items, 'item')} make {n_units * n_items:,} answers a person, "
            f"past a room's limit of {MAX_QUESTIONS:,}. Hand out fewer units or items."
        )


def _units(analysis: Analysis, units: Array) -> tuple[Unit, ...]:
    ratings, group = analysis.ratings, analysis.group
    contexts = [{DRAW_COLUMN: TARGETED_DRAW} if ratings.selected_for_errors else {} for _ in units]
    if group:
        codes, values = ratings.context_codes(group)
        for context, code in zip(contexts, codes[units], strict=True):
            context[group] = values[code] if code >= 0 else ""
    return tuple(map(Unit, ratings.units[units].astype("str"), ratings.texts(units), contexts, strict=True))


def _prompt(item: Item) -> Prompt:
    scale = item.rescaled().scale
    is_any_number = (scale.is_measured or scale.is_continuous) and not scale.n_declared
    labels = () if is_any_number else scale.labels
    definitions = {label: text for label, text in scale.definitions.items() if label in labels}
    return _checked(Prompt(item.name, labels, scale.level, item.definition, definitions))


def _checked(prompt: Prompt) -> Prompt:
    if blank := [label for label in prompt.labels if label in MISSING]:
        raise InputError(f"The label {quoted(blank)} means not coded, so votes for it would be lost. Rename it.")
    return prompt
