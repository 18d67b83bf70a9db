"""Every result of a project, with the defaults that Python, the command and the pages share."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from reliability_core.data.caching import Cache
from reliability_core.data.errors import InputError, LevelQuestion
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading
from reliability_core.data.scale import Numbers
from reliability_core.measures.checks import has_overlap, require_overlap
from reliability_core.measures.coefficients.registry import METRICS
from reliability_core.measures.coefficients.weights import weight_name
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.logarithms import with_logarithms
from reliability_core.measures.result import Agreement, measure
from reliability_core.meeting.decisions import apply_decisions
from reliability_core.project.aliases import Aliases, aliases_for, under_aliases
from reliability_core.project.levels import implied_level, level_question, with_level, with_levels_of
from reliability_core.project.models import ask_about_siblings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.reference.collapse import Reference, collapse
from reliability_core.reference.votes import usual_method
from reliability_core.validation.result import Scoring, Validation
from reliability_core.validation.validate import require_apart, validate

Names = tuple[str, ...]


class Analysis:
    """Results are kept by what they were computed from, so a change of one choice computes only what depends on it.

    ``cached(function, *arguments)`` does the same for any other function of them.
    """

    def __init__(self, project: ProjectState, cache: Cache | None = None) -> None:
        self.project = project
        self.study = project.study
        self.settings = project.settings
        self._cache = cache or Cache()
        self.cached = self._cache.call

    def of(self, project: ProjectState) -> Analysis:
        """The analysis of a changed project, with the results that still hold."""
        return Analysis(project, self._cache if project.study is self.study else None)

    def with_settings(self, **changes: Any) -> Analysis:
        return self.of(self.project.with_settings(**changes))

    # Who is who

    @cached_property
    def models(self) -> Names:
        return self.study.ratings.models if self.settings.models is None else self._as_read(self.settings.models)

    @property
    def usual_coders(self) -> Names:
        """The team without the chosen models, if that leaves two."""
        team = self.study.ratings.team
        others = tuple(coder for coder in team if coder not in self.models)
        return others if len(others) > 1 else team

    @cached_property
    def coders(self) -> Names:
        return self.usual_coders if self.settings.coders is None else self._as_read(self.settings.coders)

    @cached_property
    def humans(self) -> Names:
        """The chosen coders whom the models are compared with."""
        others = {*self.models, *self.study.ratings.models, *self.study.ratings.references}
        return tuple(coder for coder in self.coders if coder not in others)

    def _as_read(self, coders: Iterable[str]) -> Names:
        ratings = self.study.ratings
        return tuple(ratings.coders[code] for code in ratings.coder_codes(coders))

    @cached_property
    def aliases(self) -> Aliases:
        if not self.settings.hide_names:
            return {}
        if self.study.spans:
            return aliases_for(self.study.spans.humans)
        earlier = self.project.earlier
        others = earlier.ratings.humans if earlier and not earlier.refusal else ()
        return aliases_for(self.study.ratings.humans, others)

    def shown(self, coder: str) -> str:
        return self.aliases.get(coder, coder)

    def in_shown_order(self, coders: Iterable[str]) -> list[str]:
        """The order of the columns would give hidden names away."""
        return sorted(coders, key=self.shown) if self.settings.hide_names else list(coders)

    # The ratings, under the names that are shown

    @cached_property
    def ratings(self) -> Ratings:
        """Of the chosen coders and items."""
        return self.of_coders(self.coders)

    @cached_property
    def everything(self) -> Ratings:
        return self._selection(self.study, self.study.ratings.coders, None)

    def of_coders(self, coders: Names) -> Ratings:
        """Of these coders, on the chosen items."""
        return self._selection(self.study, coders, self.settings.items)

    def _selection(self, study: Study, coders: Names, items: Names | None) -> Ratings:
        level = implied_level(self.settings)
        return self.cached(_select, study.ratings, self.in_shown_order(coders), items, level, self.aliases)

    @property
    def reading(self) -> Reading:
        """The study's, with the levels that the choices imply, so that it gives the same figures without them."""
        reading = self.study.ratings.reading
        for name, item in self.everything.items.items():
            if item.scale.is_level_stated and not self.study.ratings.items[name].scale.is_level_stated:
                reading = reading.with_rules(name, level=item.scale.level)
        return reading

    def level_question(self, asked: Sequence[Numbers] = tuple(Numbers)) -> LevelQuestion | None:
        """By the humans' labels, where there are any: a model may answer anything."""
        return level_question(self.of_coders(self.humans or self.coders), asked)

    def require_levels(self, asked: Sequence[Numbers] = tuple(Numbers)) -> None:
        if question := self.level_question(asked):
            raise question

    def require_comparable(self) -> None:
        """Refuse sheets on which no choice of coders would give a figure."""
        if not self.is_retest:
            require_overlap(self.everything)
        team = self._selection(self.study, self.study.ratings.humans or self.study.ratings.team, None)
        for item in team.items.values():
            if item.scale.level != "nominal":
                item.rescaled().scale.require_order(item.name)

    # Agreement

    def agreement(self) -> Agreement:
        self.require_levels([Numbers.MANY])
        return self._measure(self.ratings, self.group)

    @property
    def is_retest(self) -> bool:
        """Whether the chosen coders can be compared with themselves only."""
        return self.ratings.repeated_subjects is not None and not has_overlap(self.ratings)

    def agreement_or_retest(self) -> Agreement:
        """For ``within_coders``, which needs no two coders on one unit."""
        if not self.is_retest:
            return self.agreement()
        self.require_levels([Numbers.MANY])
        plain = self.cached(Agreement, self.ratings, weight=self.settings.weight)
        return self.cached(Agreement.resampled, plain, self.resampling, self.group)

    def earlier_agreement(self) -> Agreement:
        """Among the earlier round's team, without those whom the user left out of the later one."""
        earlier = self.project.earlier
        if earlier is None:
            raise InputError("This project has no earlier round. Add its sheets on the Meeting page.")
        team = earlier.ratings.team
        left_out = set(self.study.ratings.coders) - set(self.coders)
        coders = tuple(coder for coder in team if coder not in left_out)
        group = self.group if self.group in earlier.ratings.context else None
        ratings = self._selection(earlier, coders if len(coders) > 1 else team, None)
        return self._measure(self.cached(with_levels_of, ratings, self.everything), group)

    def _measure(self, ratings: Ratings, group: str | None) -> Agreement:
        if self.settings.logarithms:
            ratings = self.cached(with_logarithms, ratings)
        plain = self.cached(measure, ratings, self.settings.weight, self.settings.tolerance)
        return self.cached(Agreement.resampled, plain, self.resampling, group)

    @property
    def group(self) -> str | None:
        return self.settings.group or self.study.ratings.usual_group

    @property
    def resampling(self) -> Resampling:
        settings = self.settings
        return self.cached(Resampling, settings.interval, settings.conf_level, settings.bootstrap, settings.seed)

    @property
    def metric(self) -> str:
        """The coefficient to report: the one chosen where it applies, or else the one recommended."""
        result, chosen = self.agreement(), self.settings.metric
        if chosen and chosen in result.available_metrics:
            return chosen
        recommended = result.recommendation.metric
        return self.icc if METRICS[recommended].icc_form else recommended

    @property
    def icc(self) -> str:
        """The form for measurements, even where other items keep the study from reporting it."""
        chosen = self.settings.metric or ""
        return chosen if chosen in METRICS and METRICS[chosen].icc_form else self.settings.icc

    # The reference

    @property
    def voters(self) -> Names:
        """A model votes only if the user chose it, or if there is no human."""
        return self.coders if self.settings.coders is not None else self.humans or self.coders

    @property
    def method(self) -> str | None:
        """The collapse method chosen, or else the usual one, if that is the same for all items."""
        usual = set(map(usual_method, self.ratings.items.values()))
        return self.settings.method or (usual.pop() if len(usual) == 1 else None)

    def votes(self, coders: Names | None = None) -> Reference:
        """These coders, or the voters, collapsed."""
        if self.settings.method is None:
            self.require_levels([Numbers.MANY])
        ratings = self.of_coders(coders or self.voters)
        return self.cached(collapse, ratings, self.settings.method, self.settings.target)

    def reference(self, coders: Names | None = None) -> Reference:
        """The votes, with the team's decisions in their place."""
        if not self.project.has_decisions:
            return self.votes(coders)
        return self.cached(_with_decisions, self.votes(coders), self.project)

    # Models

    @property
    def can_validate(self) -> bool:
        return bool(self.models and (self.humans or self.settings.reference or self.study.ratings.references))

    @property
    def has_team(self) -> bool:
        """With one human and some models there is no agreement among coders to report, only the models' scores."""
        return len(self.humans) > 1 or not self.can_validate

    @property
    def collapses_humans(self) -> bool:
        """Whether models are scored against the collapsed humans, not against one coder."""
        return self._collapses(self.humans)

    def _collapses(self, humans: Names) -> bool:
        if self.settings.reference is not None or not humans:
            return False
        return len(humans) > 1 or self.project.has_decisions or self.settings.method == "soft"

    def validation(self, humans: Sequence[str] | None = None) -> Validation:
        """Whoever ``humans`` names counts as one, even under a model's name."""
        if self.study.ratings.anonymous:
            raise InputError("The sheet does not say who gave which rating, so there is no model to score.")
        if not self.models:
            raise InputError("No model is chosen. Name the coder to score.", see=["model"])
        self.require_levels([Numbers.MANY])
        team = self.humans if humans is None else self._as_read(humans)
        if humans is None and self.settings.coders is None:
            ask_about_siblings(self.study, self.models, team)
        require_apart(self.models, team)
        settings = self.settings
        weight = "linear" if weight_name(settings.weight) == "linear" else "squared"
        return self.cached(
            validate,
            self.of_coders(self.study.ratings.coders),
            [self.shown(model) for model in self.models],
            [self.shown(human) for human in self.in_shown_order(team)],
            self.reference(team) if self._collapses(team) else self.shown(self._reference_coder(team)),
            Scoring(settings.margin, weight, settings.blanks_wrong, settings.logarithms),
            self.resampling,
            self.group,
        )

    def _reference_coder(self, humans: Names) -> str:
        if self.settings.reference is not None:
            return self._as_read([self.settings.reference])[0]
        ratings = self.study.ratings
        for coder in (*humans, *ratings.references):
            if coder not in self.models:
                return coder
        message = f"{self.everything.origin} has no human coder to compare with. Add one, or name them."
        raise InputError(message, see=["humans"])


def _select(
    ratings: Ratings, coders: Sequence[str], items: Names | None, level: str | None, aliases: Aliases
) -> Ratings:
    return under_aliases(with_level(ratings.select(coders, items), level), aliases)


def _with_decisions(votes: Reference, project: ProjectState) -> Reference:
    return apply_decisions(votes, project.review)
