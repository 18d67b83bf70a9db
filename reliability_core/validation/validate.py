"""Check that some models can be scored against a reference, and set up their ``Validation``."""

from collections.abc import Sequence

from reliability_core.data.attach import attach
from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, listing, quoted
from reliability_core.measures.checks import require_overlap, require_shared_labels
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.logarithms import with_logarithms
from reliability_core.measures.result import drawing_whole
from reliability_core.reference.collapse import Reference
from reliability_core.validation.result import Scoring, Validation

COLLAPSED_TO = {"dawid_skene": "Dawid-Skene label", "soft": "soft share", "unanimous": "unanimous label"}


def validate(
    ratings: Ratings,
    models: Sequence[str],
    humans: Sequence[str],
    reference: str | Reference,
    scoring: Scoring,
    resampling: Resampling,
    group: str | None,
) -> Validation:
    """``reference`` is one of the coders, or the humans collapsed."""
    if isinstance(reference, str):
        if reference in models:
            raise InputError(f"“{reference}” cannot be scored against itself. Choose another reference.")
        name = description = reference
        is_of_unknown_origin = reference not in ratings.humans
    else:
        name, description = _free_name(ratings), _described(reference)
        is_of_unknown_origin = bool(reference.n_decided)
        ratings = attach(ratings, reference.as_ratings(name))
    for model in models:
        _require_comparable(ratings.select([name, model]))

    scored_humans = [model for model in models if model in ratings.humans]
    cautions = []
    if scored_humans and is_of_unknown_origin:
        cautions.append(f"If {quoted(scored_humans)} helped to form this reference, the scores flatter.")
    if scoring.logarithms and any(item.scale.is_measured for item in ratings.items.values()):
        ratings = with_logarithms(ratings)
        cautions.append("Measurements were compared as their logarithms.")
    resampling = drawing_whole(resampling, ratings, group)
    result = Validation(ratings, list(models), list(humans), name, description, resampling, scoring, cautions)
    result.require_answers()
    return result


def require_apart(models: Sequence[str], humans: Sequence[str]) -> None:
    if both := [coder for coder in humans if coder in models]:
        raise InputError(
            f"{quoted(both)} would help to form the reference and be scored against it, which flatters. "
            "Leave it out of the humans."
        )


def _require_comparable(reference_and_model: Ratings) -> None:
    items = reference_and_model.items.values()
    if any(0 in item.coders for item in items):  # a soft reference, or one of ties only, has no labels
        require_overlap(reference_and_model)
    for item in items:
        require_shared_labels(item, reference_and_model)


def _free_name(ratings: Ratings) -> str:
    taken = set(map(name_key, ratings.coders))
    name = "reference"
    while name_key(name) in taken:
        name += "′"
    return name


def _described(reference: Reference) -> str:
    kind = listing([COLLAPSED_TO.get(method, method) for method in reference.methods], last="or")
    description = f"the {kind} of {listing(reference.ratings.coders, 8)}"
    if len(reference.ratings.coders) == 1 and "soft" not in reference.methods:
        description = reference.ratings.coders[0]
    elif len(reference.methods) > 1:
        description += ", according to the item's level"
    if reference.n_decided:
        description += f", with {counted(reference.n_decided, 'decision')}"
    return description
