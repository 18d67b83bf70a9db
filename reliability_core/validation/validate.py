"""``validate_sample`` and ``alt_test``."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reliability_core.data.attach import attach
from reliability_core.data.errors import InputError, require_number
from reliability_core.data.labels import name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, listing, quoted
from reliability_core.measures.checks import require_overlap, require_shared_labels
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.result import group_codes
from reliability_core.reference.collapse import Reference, collapse
from reliability_core.sheets.options import meaning_options
from reliability_core.sheets.read import read_ratings
from reliability_core.sheets.sources import Source
from reliability_core.validation.annotator_test import AltTest
from reliability_core.validation.result import Validation

Names = str | Sequence[str]


def validate_sample(
    source: Source,
    *,
    model: Names,
    humans: Names | None = None,
    method: str = "majority",
    reference: Any = None,
    target: object = None,
    blanks_wrong: bool | None = None,
    margin: float = 0.1,
    weight: str = "squared",
    interval: str = "bayes",
    conf_level: float = 0.95,
    bootstrap: int = 1000,
    seed: int = 0,
    group: str | None = None,
    **reading: Any,
) -> Validation:
    """Score one or more models against a reference, and set them against the humans' own agreement.

    The reference is the humans collapsed by ``method``, unless ``reference`` names a coder or gives a reference
    sheet. Refusals and answers outside the codebook count as wrong. Blanks count as wrong everywhere with
    ``blanks_wrong=True``, nowhere with ``False`` (the model was not asked), and by default in the verdict.
    """
    resampling = Resampling(interval, conf_level, bootstrap, seed)
    require_number("The margin", margin, 0, 1)
    weight = "linear" if weight_name(weight) == "linear" else "squared"
    names = [model] if isinstance(model, str) else list(model)
    if not names:
        raise InputError("No model is chosen. Name the coder to score (--model).")
    if not isinstance(source, Ratings):
        reading = _naming_coders(reading, names, humans, reference)
    ratings = read_ratings(source, **reading)
    if ratings.anonymous:
        raise InputError("The sheet does not say who gave which rating, so there is no model to score.")
    models = [ratings.coders[code] for code in ratings.coder_codes(names)]
    team = _humans(ratings, models, humans)
    ratings, truth, description, notes = _with_reference(ratings, models, team, reference, method, target)
    for name in models:
        own = ratings.select([truth, name])
        if any(0 in item.coders for item in own.items.values()):  # a soft reference, or all ties, has no labels
            require_overlap(own)
        for item in own.items.values():
            require_shared_labels(item, own)
    resampling = replace(resampling, groups=group_codes(ratings, group))
    result = Validation(ratings, models, team, truth, description, resampling, margin, weight, blanks_wrong, notes)
    result.require_answers()
    return result


def _naming_coders(
    reading: dict[str, Any], models: Sequence[str], humans: Names | None, reference: Any
) -> dict[str, Any]:
    """Reading options in which the named columns are coders, whatever they look like."""
    named = [*models, *([humans] if isinstance(humans, str) else () if humans is None else humans)]
    named += [reference] if isinstance(reference, str) else []
    return {**reading, "known_coders": named}


def _humans(ratings: Ratings, models: list[str], stated: Names | None) -> list[str]:
    if stated is None:
        return [coder for coder in ratings.humans if coder not in models]
    humans = [ratings.coders[code] for code in ratings.coder_codes(stated)]
    require_apart(models, humans)
    return humans


def require_apart(models: Sequence[str], humans: Sequence[str]) -> None:
    if both := [coder for coder in humans if coder in models]:
        raise InputError(
            f"{quoted(both)} would help to form the reference and be scored against it, which flatters. "
            "Leave it out of the humans."
        )


def _with_reference(
    ratings: Ratings, models: list[str], humans: list[str], reference: Any, method: str, target: object
) -> tuple[Ratings, str, str, list[str]]:
    """The ratings with the reference among their coders, its name, its description, and cautions."""
    known = {name_key(coder): coder for coder in ratings.coders}
    if reference is None and not humans:
        reference = next((coder for coder in ratings.references if coder not in models), None)
        if reference is None:
            raise InputError(f"{ratings.origin} has no human coder to compare with. Add one, or name them (--humans).")
    if reference is None and len(humans) == 1 and method != "soft":
        reference = humans[0]
    scored_humans = [model for model in models if model in ratings.humans]
    caution = (
        [f"If {quoted(scored_humans)} helped to form this reference, the scores flatter."] if scored_humans else []
    )
    if isinstance(reference, str) and (name_key(reference) in known or "." not in reference):
        name = ratings.coders[ratings.coder_codes(reference)[0]]
        if name in models:
            raise InputError(f"“{name}” cannot be scored against itself. Choose another reference.")
        return ratings, name, name, [] if name in ratings.humans else caution
    name = "reference"
    while name_key(name) in known:
        name += "′"
    if reference is None:
        reference = collapse(ratings.select(humans), method, target)
    if not isinstance(reference, Reference):
        meaning = meaning_options(ratings.reading)
        relabelling = {name: meaning.get(name) for name in ("merge", "missing")}
        sheet = reference if isinstance(reference, Ratings) else read_ratings(reference, **relabelling)
        if len(sheet.coders) > 1:
            raise InputError(
                f"A reference sheet holds one coding, but this has {quoted(sheet.coders)}. Collapse it first."
            )
        return attach(ratings, sheet.rename_coders({sheet.coders[0]: name})), name, "the reference sheet", caution
    if both := [model for model in models if model in reference.ratings.coders]:
        raise InputError(f"{quoted(both)} helped to form this reference. Collapse the other coders alone.")
    kind = {"dawid_skene": "Dawid-Skene label", "soft": "soft share", "unanimous": "unanimous label"}
    description = f"the {kind.get(reference.method, reference.method)} of {listing(reference.ratings.coders, 8)}"
    if reference.n_decided:
        description += f", with {counted(reference.n_decided, 'decision')}"
    return attach(ratings, reference.as_ratings(name)), name, description, caution if reference.n_decided else []


def alt_test(
    source: Source,
    *,
    model: str,
    humans: Names | None = None,
    epsilon: float = 0.2,
    scoring: str = "accuracy",
    **reading: Any,
) -> AltTest:
    """The alternative annotator test over all items. ``scoring`` is ``accuracy`` or, for numbers, ``neg_rmse``."""
    if scoring == "neg_rmse":
        reading.setdefault("level", "interval")
    return validate_sample(source, model=model, humans=humans, bootstrap=0, **reading).alt_test(
        epsilon=epsilon, scoring=scoring
    )
