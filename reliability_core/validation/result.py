"""The result of ``validate_sample``. Each table is computed when it is first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.data.caching import cached_method
from reliability_core.data.errors import MAX_LABELS, InputError, require_choice
from reliability_core.data.labels import item_phrase
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import quoted, sentence_case
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.per_label import cross_table
from reliability_core.measures.pools import ItemPool, covering, pools_of
from reliability_core.measures.result import TARGETED_NOTE, Agreement
from reliability_core.validation import probability_scores
from reliability_core.validation.alignment import Answers, line_up
from reliability_core.validation.annotator_test import AltTest, run_alt_test
from reliability_core.validation.failures import failure_counts, failure_notes
from reliability_core.validation.gap import MOST_PAIRS, Triples, find_triples, infer_gap
from reliability_core.validation.prevalence import prevalence_table
from reliability_core.validation.ranking import rank_models, repeated_runs
from reliability_core.validation.scores import item_scores, overall_scores
from reliability_core.validation.verdict import MATCHES, UNKNOWN, Gap, Verdict, judge, rule

INTERVAL = ["estimate", "ci_lower", "ci_upper"]


@dataclass(frozen=True)
class Scoring:
    margin: float
    weight: str
    blanks_wrong: bool | None
    logarithms: bool


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    ratings: Ratings  # with the reference among the coders
    models: list[str]
    humans: list[str]
    reference: str
    reference_description: str
    resampling: Resampling
    scoring: Scoring
    cautions: list[str]

    def answers(self, model: str | None = None, item: str | None = None) -> Answers:
        model = model or self.models[0]
        require_choice("model", model, self.models)
        return self._answers(model, self.ratings.item(item).name)

    @cached_method
    def _answers(self, model: str, item: str) -> Answers:
        ratings = self.ratings
        reference, own = ratings.coder_codes([self.reference, model])
        found = line_up(ratings.items[item], len(ratings.units), ratings.coder_codes(self.humans), reference, own)
        return found.with_blanks_wrong() if self.scoring.blanks_wrong and (found.model >= 0).any() else found

    @cached_property
    def pools(self) -> dict[str, ItemPool]:
        """What each row's ``item`` stands for. Only items that a model answered count."""
        codes = self.ratings.coder_codes(self.models)
        return pools_of(item for item in self.ratings.items.values() if np.isin(codes, item.coders).any())

    @property
    def items(self) -> list[str]:
        return [name for name, pool in self.pools.items() if not pool.is_pooled]

    def _pool(self, model: str | None, item: str | None) -> list[Answers]:
        if item is None:
            return [self.answers(model, name) for name in self.items]
        names = self.pools[item].items if item in self.pools else [item]
        return [self.answers(model, name) for name in names]

    def require_answers(self) -> None:
        for model in self.models:
            items = self._pool(model, None)
            if items and all(each.soft_truth is not None and each.probabilities is None for each in items):
                raise InputError(
                    "A soft reference is scored by the Brier score, which needs probabilities, "
                    f"and “{model}” has none. "
                    "Add a column of them, or use the majority."
                )
        if not self.items:
            raise InputError(f"{quoted(self.models)} answered none of the chosen items. Choose other items.")

    @cached_method
    def scores_of(self, model: str, item: str) -> pd.DataFrame:
        pool = self._pool(model, item)
        if len(pool) == 1:
            rows = item_scores(pool[0], self.scoring.weight, self.resampling)
        else:
            rows = overall_scores(pool, self.resampling)
        columns = ["model", "item", "metric", "label", *INTERVAL, "n_units"]
        return pd.DataFrame([(model, item, *row) for row in rows], columns=columns)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row per model, item and score. ``label`` is a label, ``(macro)``, ``(weighted)`` or empty."""
        tables = [self.scores_of(model, item) for model in self.models for item in self.pools]
        return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)

    @cached_property
    def human_agreement(self) -> Agreement:
        return Agreement(self.ratings.select(self.humans, self.items), ["krippendorff"], resampling=self.resampling)

    @cached_property
    def ceiling(self) -> pd.DataFrame:
        """Alpha among all the humans, per item and overall. ``pairs`` has each pair's."""
        return self.human_agreement.metrics

    @cached_method
    def pairs_of(self, model: str, item: str) -> pd.DataFrame:
        lined_up = model + " "  # the model's answers, with its failures as wrong labels, are a further coder's
        names = (*self.ratings.coders, lined_up)
        items = {each.item.name: each.with_model_as(len(names) - 1) for each in self._pool(model, item)}
        table = Agreement(Ratings(self.ratings.units, names, items)).pair_estimates(None, "krippendorff")
        with_model = table.coder_b == lined_up
        kind = np.where(with_model, "model and human", "two humans")
        return table.assign(item=item, coder_b=table.coder_b.mask(with_model, model), kind=kind, model=model)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Alpha for each two humans, and for the model with each human, on the units that both saw."""
        return pd.concat(
            [self.pairs_of(model, item) for model in self.models for item in self.pools], ignore_index=True
        )

    @cached_method
    def _triples(self, model: str, item: str, blanks_wrong: bool) -> Triples:
        answers = self.answers(model, item)
        return find_triples(answers.with_blanks_wrong() if blanks_wrong else answers)

    @cached_method
    def _gap(self, model: str, item: str, blanks_wrong: bool) -> Gap:
        found = [
            self._triples(model, each.item.name, blanks_wrong and each.was_asked and bool(each.blank.any()))
            for each in self._pool(model, item)
        ]
        figures = infer_gap(found, self.resampling)
        n_units = count_distinct([statistic.units for each in found for statistic in each.statistics])
        n_pairs = len({pair for each in found for pair in each.pairs})
        is_cut = any(each.n_pairs_in_all > MOST_PAIRS for each in found)
        note = f"Uses the {MOST_PAIRS:,} pairs of humans who overlap most." if is_cut else ""
        without = {self.ratings.coders[code]: figure for code, figure in figures.without.items()}
        alphas = figures.model_alpha, figures.human_alpha
        return Gap(model, item, *figures.gap, *alphas, n_units, n_pairs, note, without)

    @cached_property
    def gap(self) -> pd.DataFrame:
        """The model's mean alpha with the humans minus theirs with each other, on the units that it answered."""
        return pd.DataFrame([vars(self._gap(model, item, False)) for model in self.models for item in self.pools]).drop(
            columns="without"
        )

    @cached_method
    def verdict(self, model: str, item: str) -> Verdict:
        pool = self._pool(model, item)
        by_default = self.scoring.blanks_wrong is None
        n_wrong = sum(int(each.blank.sum()) for each in pool if by_default and each.was_asked)
        verdict = judge(self._gap(model, item, n_wrong > 0), self.scoring.margin, any(each.was_asked for each in pool))
        if n_wrong:
            verdict = replace(verdict, grounds=f"{verdict.grounds} Here its blanks ({n_wrong:,}) count as wrong.")
        is_sampled = by_default and any(not each.was_asked and each.skips_hard_units for each in pool)
        if verdict.outcome == MATCHES and is_sampled:
            grounds = "It answered a minority of the units, and the humans found those easier than the rest."
            return Verdict(UNKNOWN, grounds, verdict.gap)
        if verdict.outcome != UNKNOWN and self._depends_on_the_level(model, item, verdict.outcome):
            grounds = "That depends on whether the numbers are categories or an ordered scale. Set their level."
            return Verdict(UNKNOWN, grounds, verdict.gap)
        return verdict

    @cached_property
    def unsettled_items(self) -> list[str]:
        """Those with a few whole numbers, which are scored as categories until a level is stated."""
        judges = self.ratings.select([*self.humans, self.reference], self.items)
        return [
            name for name, item in judges.items.items() if item.unsettled_numbers and item.rescaled().scale.is_ordered
        ]

    @cached_property
    def _if_ordered(self) -> Validation:
        ordered = {name: self.ratings.items[name].rescaled("ordinal") for name in self.unsettled_items}
        return replace(self, ratings=replace(self.ratings, items={**self.ratings.items, **ordered}))

    def _depends_on_the_level(self, model: str, item: str, outcome: str) -> bool:
        if set(self.pools[item].items).isdisjoint(self.unsettled_items):
            return False
        return item not in self._if_ordered.pools or self._if_ordered.verdict(model, item).outcome != outcome

    def items_that(self, outcome: str, model: str) -> list[str]:
        return [item for item in self.items if self.verdict(model, item).outcome == outcome]

    def verdicts_of(self, models: list[str]) -> pd.DataFrame:
        verdicts = [self.verdict(model, item) for model in models for item in self.pools]
        table = pd.DataFrame([vars(each.gap) for each in verdicts]).drop(columns=["note", "without"])
        table.insert(2, "verdict", [each.outcome for each in verdicts])
        table.insert(3, "reason", [each.reason for each in verdicts])
        return table

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Per model and item: matches the humans, falls short, or too little data to tell. See ``rule``."""
        return self.verdicts_of(self.models)

    @property
    def rule(self) -> str:
        return rule(self.scoring.margin)

    @cached_method
    def failures_of(self, model: str) -> pd.DataFrame:
        return failure_counts(model, self._pool(model, None))

    @cached_property
    def failures(self) -> pd.DataFrame:
        """Blank, refused and out-of-codebook answers, and kappa if the blanks count as wrong too."""
        return pd.concat([self.failures_of(model) for model in self.models], ignore_index=True)

    @cached_method
    def notes_on(self, model: str) -> list[str]:
        """How failures and blanks in the reference entered the figures."""
        notes = failure_notes(model, self._pool(model, None), self.failures_of(model), self.scoring.blanks_wrong)
        if skipped := self.unanswered_items(model):
            notes.insert(0, f"{model} has no answers at all for {quoted(skipped)}, which no figure covers.")
        return notes

    @property
    def notes(self) -> list[str]:
        general = [TARGETED_NOTE] if self.ratings.selected_for_errors else []
        if self.unsettled_items:
            general.append("Numbers are scored as categories here. If they are an ordered scale, set their level.")
        return [*general, *self.cautions, *(note for model in self.models for note in self.notes_on(model))]

    @cached_method
    def alt_test(
        self, model: str | None = None, item: str | None = None, epsilon: float = 0.2, scoring: str | None = None
    ) -> AltTest:
        """``scoring`` defaults to ``neg_rmse`` where every item is ordered, and to ``accuracy`` otherwise."""
        pool = self._pool(model, item)
        scoring = scoring or ("neg_rmse" if all(each.is_ordered for each in pool) else "accuracy")
        return run_alt_test(pool, self.ratings.coders, epsilon, scoring)

    @cached_method
    def compare_models(self, item: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The ranking by alpha with the reference, and the paired difference of each two models."""
        return rank_models({model: self._pool(model, item) for model in self.models}, self.resampling)

    @property
    def ranking(self) -> pd.DataFrame:
        return self.compare_models()[0]

    @property
    def differences(self) -> pd.DataFrame:
        return self.compare_models()[1]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Alpha among the repeated runs of each model, told by names such as ``gpt_run1`` and ``gpt_run2``."""
        tables = [
            Agreement(
                self.ratings.select(own, self.items), ["krippendorff"], resampling=self.resampling
            ).metrics.assign(model=name)
            for name, own in repeated_runs(self.models).items()
        ]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def confusion(self, model: str | None = None, item: str | None = None) -> pd.DataFrame:
        """The reference in rows and the model in columns."""
        answers = self.answers(model, item)
        as_answered = answers.panel_as_answered.item
        labels = as_answered.scale.labels
        if len(labels) > MAX_LABELS + 1:
            raise InputError(
                f"{sentence_case(item_phrase(answers.item.name))} has too many different scores for a table. Plot "
                "them instead."
            )
        axes = pd.Index(labels, name=self.reference), pd.Index(labels, name=model or self.models[0])
        truth, given = np.split(as_answered.label, 2)
        return pd.DataFrame(cross_table(truth, given, len(labels)), *axes)

    def units_in_cell(
        self, reference_label: str, model_label: str, model: str | None = None, item: str | None = None
    ) -> Array:
        answers = self.answers(model, item)
        scale = answers.panel_as_answered.scale
        truth, given = scale.code_of(reference_label), scale.code_of(model_label)
        return np.flatnonzero((answers.truth == truth) & (answers.model == given))

    def calibration(self, model: str | None = None, item: str | None = None) -> pd.DataFrame:
        return probability_scores.calibration(self.answers(model, item))

    def thresholds(self, model: str | None = None, item: str | None = None) -> pd.DataFrame:
        return probability_scores.thresholds(self.answers(model, item))

    def n_model_only(self, model: str | None = None) -> int:
        """The most units on any item that the model coded and no human did."""
        return max(int(((each.model >= 0) & ~each.judged).sum()) for each in self._pool(model, None))

    @cached_method
    def prevalence(self, model: str | None = None, *, random_sample: bool) -> pd.DataFrame:
        """Each label's share by the model, by the humans, and corrected. The humans' units must be a random draw."""
        if not random_sample or self.ratings.selected_for_errors:
            raise InputError(
                "Prevalence can be corrected only if the humans' units were drawn at random from the corpus."
            )
        return prevalence_table(self._pool(model, None), self.resampling)

    @cached_property
    def summary_items(self) -> list[str]:
        return covering(self.pools)

    def unanswered_items(self, model: str) -> list[str]:
        """Items that the humans or the reference coded, and the model never did."""
        own, judges = self.ratings.coder_codes(model)[0], self.ratings.coder_codes([*self.humans, self.reference])
        items = self.ratings.items.values()
        return [item.name for item in items if own not in item.coders and np.isin(judges, item.coders).any()]
