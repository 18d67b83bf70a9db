"""What is saved of a project: its sheets with their reading, the choices, the decisions and the votes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import msgspec
import pandas as pd

from reliability_core.data.labels import name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.spans import Spans
from reliability_core.meeting.decisions import Decision, decide, unit_codes
from reliability_core.meeting.review import Reviewed, Standing, review_table
from reliability_core.project.settings import Settings
from reliability_core.project.study import Study
from reliability_core.room.record import RoomRecord


@dataclass(frozen=True, eq=False)
class ProjectState:
    """Immutable: each change gives a new one. Results come from an ``Analysis`` of it."""

    study: Study = field(default_factory=Study)
    settings: Settings = field(default_factory=Settings)
    decisions: tuple[Decision, ...] = ()
    earlier: Study | None = None
    name: str = ""
    rooms: tuple[RoomRecord, ...] = ()

    def with_settings(self, **changes: Any) -> Self:
        """With other choices, such as ``coders``, ``metric``, ``method`` or ``conf_level``."""
        return replace(self, settings=self.settings.changed(**changes))

    def with_study(self, study: Study) -> Self:
        """Other sheets or another reading. Decisions stay; choices of what is no longer there are taken back."""
        if study.spans and study.is_marked:
            return replace(self, study=study, settings=_fitted_to_passages(self.settings, study.spans))
        if study.refusal:
            return replace(self, study=study)
        settings = self.settings
        if not self.study.refusal:
            settings = _following_renames(settings, self.study.ratings, study.ratings)
        return replace(self, study=study, settings=_fitted(settings, study.ratings))

    def decide(self, id: object, item: str | None, label: object, note: str = "") -> Self:
        """With the team's label for one unit, or with None for no decision. An only ``item`` may be None."""
        return replace(self, decisions=(*self.decisions, decide(self.study.ratings, id, item, label, note)))

    def with_note(self, id: object, item: str | None, note: str) -> Self:
        """With another note on one unit, decided or not. A decision keeps its label and its time."""
        before = self.standing_on(id, item)
        if before is None:
            return self.decide(id, item, None, note)
        return replace(self, decisions=(*self.decisions, msgspec.structs.replace(before.decision, note=note)))

    @cached_property
    def standing(self) -> Standing:
        return self.study.reviewer.standing(self.decisions)

    def standing_on(self, id: object, item: str | None) -> Reviewed | None:
        ratings = self.study.ratings
        return self.standing.get((ratings.item(item).name, int(unit_codes(ratings, [str(id)])[0])))

    @cached_property
    def review(self) -> pd.DataFrame:
        """The decisions that hold, in today's labels, and whether their ratings have changed since."""
        return review_table(self.standing.values())

    @property
    def has_decisions(self) -> bool:
        return bool(self.decisions) and len(self.review) > 0


def _following_renames(settings: Settings, old: Ratings, new: Ratings) -> Settings:
    """A chosen coder stays chosen under another name."""
    if old.reading.rename == new.reading.rename or len(old.coders) != len(new.coders):
        return settings
    names = dict(zip(old.coders, new.coders, strict=True))
    return settings.changed(
        coders=settings.coders and [names.get(coder, coder) for coder in settings.coders],
        models=settings.models and [names.get(coder, coder) for coder in settings.models],
        reference=settings.reference and names.get(settings.reference, settings.reference),
    )


def _if_all_among(chosen: tuple[str, ...] | None, known: Any) -> tuple[str, ...] | None:
    return chosen if chosen and set(map(name_key, chosen)) <= set(map(name_key, known)) else None


def _fitted_to_passages(settings: Settings, spans: Spans) -> Settings:
    coders = _if_all_among(settings.coders, spans.coders)
    codes = _if_all_among(settings.items, spans.tree.in_order(spans.codes))
    return settings.changed(coders=coders, items=codes)


def _fitted(settings: Settings, ratings: Ratings) -> Settings:
    has_target = any(settings.target in item.scale.labels[:2] for item in ratings.items.values())
    return settings.changed(
        coders=_if_all_among(settings.coders, ratings.coders),
        items=_if_all_among(settings.items, ratings.items),
        models=_if_all_among(settings.models, ratings.coders),
        reference=settings.reference if settings.reference in ratings.coders else None,
        group=settings.group if settings.group in ratings.context else None,
        target=settings.target if has_target else None,
    )
