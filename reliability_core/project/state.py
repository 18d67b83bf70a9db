"""A project: the sheets, how they are read, the choices made and the decisions taken. Pages and command share it."""

import zlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from reliability_core.data.errors import InputError
from reliability_core.data.labels import name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading
from reliability_core.measures.checks import require_overlap
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.result import Agreement, measure
from reliability_core.meeting.decisions import Decision, apply_decisions, decide, review_decisions, with_merges
from reliability_core.project.study import Settings, Study
from reliability_core.reference.collapse import Reference, collapse
from reliability_core.validation.result import Validation
from reliability_core.validation.validate import validate_sample

T = TypeVar("T")
RESULTS_KEPT = 60


@dataclass(frozen=True, eq=False)
class Project:
    """Immutable. Copies made with ``replace`` share their results, so nothing is computed twice."""

    study: Study = field(default_factory=Study)
    settings: Settings = field(default_factory=Settings)
    decisions: tuple[Decision, ...] = ()
    earlier: Study | None = None
    _kept: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict, repr=False)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        result = self._kept.pop(key, None)
        self._kept[key] = result = make() if result is None else result
        if len(self._kept) > RESULTS_KEPT:
            self._kept.popitem(last=False)
        return result

    def with_settings(self, **changes: Any) -> "Project":
        return replace(self, settings=self.settings.changed(**changes))

    def with_study(self, study: Study) -> "Project":
        """Other sheets or another reading. Decisions stay; choices of what is no longer there are taken back."""
        project = replace(self, study=study, _kept=OrderedDict())
        if study.refusal:
            return project
        ratings, settings = study.ratings, self._settings_renamed_for(study.ratings)
        changes: dict[str, Any] = {}
        for name, known in (("coders", ratings.coders), ("items", ratings.items), ("models", ratings.coders)):
            chosen = getattr(settings, name)
            changes[name] = chosen if chosen and all(each in known for each in chosen) else None
        changes["reference"] = settings.reference if settings.reference in ratings.coders else None
        changes["group"] = settings.group if settings.group in ratings.context else None
        has_target = any(settings.target in item.scale.labels[:2] for item in ratings.items.values())
        return project.with_settings(**changes, target=settings.target if has_target else None)

    def _settings_renamed_for(self, new: Ratings) -> Settings:
        """A chosen coder stays chosen under another name."""
        settings, old = self.settings, None if self.study.refusal else self.study.ratings
        if old is None or old.reading.rename == new.reading.rename or len(old.coders) != len(new.coders):
            return settings
        names = dict(zip(old.coders, new.coders, strict=True))
        chosen = {"coders": settings.coders, "models": settings.models}
        changes = {name: own and [names.get(coder, coder) for coder in own] for name, own in chosen.items()}
        return settings.changed(**changes, reference=names.get(settings.reference or "", settings.reference))

    def decide(self, id: object, item: str | None, label: object, note: str = "") -> "Project":
        return replace(self, decisions=(*self.decisions, decide(self.study.ratings, id, item, label, note)))

    def undo(self) -> "Project":
        return replace(self, decisions=self.decisions[:-1])

    @property
    def last_decided(self) -> tuple[str, int]:
        """The item and the unit's position of the decision that ``undo`` takes back."""
        row = review_decisions(self.study.ratings, self.decisions[-1:]).iloc[0]
        return row["item"], row.unit

    def withdraw(self, id: str, item: str) -> "Project":
        """Without any decision on this unit and item."""
        kept = (each for each in self.decisions if (each.id, name_key(each.item)) != (id, name_key(item)))
        return replace(self, decisions=tuple(kept))

    @cached_property
    def _merged_decisions(self) -> list[Decision]:
        reading = self.study.ratings.reading
        return [with_merges(each, dict(reading.rules(each.item).merge)) for each in self.decisions]

    @cached_property
    def review(self) -> pd.DataFrame:
        """The decisions that hold, and whether their ratings have changed since."""
        return review_decisions(self.study.ratings, self._merged_decisions)

    def label_decided(self, item: str, unit: int) -> str | None:
        return next(iter(self.review.label[(self.review.unit == unit) & (self.review["item"] == item)]), None)

    @cached_property
    def shown_names(self) -> dict[str, str]:
        """With names hidden, a letter for each human, in an order that follows neither names nor columns."""
        if not self.settings.hide_names:
            return {}
        studies = [study for study in (self.study, self.earlier) if study and not study.refusal]
        humans = {coder for study in studies for coder in study.ratings.humans}
        salt = "\n".join(sorted(self.study.ratings.humans)[:30])
        order = sorted(humans, key=lambda name: (zlib.crc32(f"{name}\n{salt}".encode()), name))
        return {name: f"Coder {_letters(number)}" for number, name in enumerate(order)}

    def shown(self, coder: str) -> str:
        return self.shown_names.get(coder, coder)

    def in_shown_order(self, coders: Iterable[str]) -> list[str]:
        """The order of the columns would give hidden names away."""
        return sorted(coders, key=self.shown) if self.settings.hide_names else list(coders)

    def _named(self, ratings: Ratings) -> Ratings:
        if not self.settings.hide_names:
            return ratings
        ledger = replace(ratings.ledger, lines=(), hides_names=True)
        return replace(ratings.rename_coders(self.shown_names), log=(), sources=(), reading=Reading(), ledger=ledger)

    @property
    def usual_coders(self) -> tuple[str, ...]:
        """The team without the chosen models, if that leaves two."""
        team = self.study.ratings.team
        others = tuple(coder for coder in team if coder not in self.models)
        return others if len(others) > 1 else team

    @property
    def coders(self) -> tuple[str, ...]:
        return self.usual_coders if self.settings.coders is None else self._as_read(self.settings.coders)

    def _as_read(self, coders: tuple[str, ...]) -> tuple[str, ...]:
        ratings = self.study.ratings
        return tuple(ratings.coders[code] for code in ratings.coder_codes(coders))

    @cached_property
    def models(self) -> tuple[str, ...]:
        return self.study.ratings.models if self.settings.models is None else self._as_read(self.settings.models)

    @property
    def humans(self) -> tuple[str, ...]:
        """The chosen coders whom the models are compared with."""
        others = {*self.models, *self.study.ratings.models, *self.study.ratings.references}
        return tuple(coder for coder in self.coders if coder not in others)

    @property
    def can_validate(self) -> bool:
        return bool(self.models and (self.humans or self.settings.reference or self.study.ratings.references))

    def _selection(self, study: Study, coders: tuple[str, ...], items: tuple[str, ...] | None) -> Ratings:
        def make() -> Ratings:
            return self._named(study.ratings.select(self.in_shown_order(coders), items))

        return self.once(("ratings", study, coders, items, tuple(self.shown_names.items())), make)

    @property
    def ratings(self) -> Ratings:
        """The chosen coders and items, under the names that are shown."""
        return self._selection(self.study, self.coders, self.settings.items)

    @property
    def everything(self) -> Ratings:
        """All coders and items, under the names that are shown."""
        return self._selection(self.study, self.study.ratings.coders, None)

    def require_comparable(self) -> None:
        """Refuse sheets on which no choice of coders would give a figure."""
        require_overlap(self.everything)
        team = self._selection(self.study, self.study.ratings.team, None)
        for item in team.items.values():
            if item.scale.level != "nominal":
                item.rescaled().scale.require_order(item.name)

    def _measure(self, ratings: Ratings, is_grouped: bool = True) -> Agreement:
        settings = self.settings
        plain = self.once(("patterns", ratings, repr(settings.weight)), lambda: measure(ratings, None, settings.weight))
        *how, group = settings.intervals.values()
        group = group if is_grouped else None
        return self.once(("agreement", plain, *how, group), lambda: plain.resampled(Resampling(*how), group))

    def agreement(self) -> Agreement:
        return self._measure(self.ratings)

    def earlier_agreement(self) -> Agreement:
        if self.earlier is None:
            raise InputError("This project has no earlier round. Add its sheets on the Meeting page.")
        ratings = self.earlier.ratings
        coders = tuple(
            coder for coder in ratings.team if coder in self.coders or coder not in self.study.ratings.coders
        )
        selection = self._selection(self.earlier, coders if len(coders) > 1 else ratings.team, None)
        return self._measure(selection, self.settings.group in ratings.context)

    @property
    def metric(self) -> str:
        """The coefficient to report: the one chosen where it applies, or else the one recommended."""
        result, chosen = self.agreement(), self.settings.metric
        return chosen if chosen and chosen in result.available_metrics else result.recommendation[0]

    @property
    def method(self) -> str:
        """The collapse method chosen, or else the majority; for measurements, which seldom repeat, the median."""
        scales = [item.scale for item in self.ratings.items.values()]
        is_measured = any(scale.is_continuous for scale in scales) and all(scale.is_ordered for scale in scales)
        return self.settings.method or ("median" if is_measured else "majority")

    def votes(self, coders: tuple[str, ...] | None = None) -> Reference:
        """These coders, or the chosen ones, collapsed."""
        ratings = self._selection(self.study, coders or self.coders, self.settings.items)
        how = self.method, self.settings.target
        return self.once(("votes", ratings, *how), lambda: collapse(ratings, *how))

    def reference(self, coders: tuple[str, ...] | None = None) -> Reference:
        """The votes, with the team's decisions in their place."""
        votes = self.votes(coders)

        def overlaid() -> tuple[Reference, object]:
            # Holding on to the decisions keeps their ids, which are the key, from being reused.
            return apply_decisions(votes, self.study.ratings, self._merged_decisions), self.decisions

        return self.once(("reference", votes, tuple(map(id, self.decisions))), overlaid)[0]

    @property
    def collapses_humans(self) -> bool:
        """Whether models are scored against the collapsed humans, not against one coder."""
        is_more_than_one = len(self.humans) > 1 or self.decisions or self.method == "soft"
        return bool(self.settings.reference is None and self.humans and is_more_than_one)

    def validation(self) -> Validation:
        settings = self.settings
        named = settings.reference and self.shown(settings.reference)
        keywords = {
            "model": tuple(map(self.shown, self.models)),
            "humans": tuple(map(self.shown, self.in_shown_order(self.humans))),
            "reference": self.reference(self.humans) if self.collapses_humans else named,
            "items": settings.items,
            "weight": "linear" if weight_name(settings.weight) == "linear" else "squared",
            **{name: getattr(settings, name) for name in ("margin", "blanks_wrong")},
            **settings.intervals,
        }
        key = ("validation", self.study, settings.hide_names, *keywords.values())
        return self.once(key, lambda: validate_sample(self._named(self.study.ratings), **keywords))


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
