"""The result of ``validate_sample``. Each table is computed when it is first asked for."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_distinct
from reliability_core.data.errors import MAX_LABELS, InputError, require_choice
from reliability_core.data.ratings import Ratings
from reliability_core.data.wording import counted, listing, quoted
from reliability_core.measures.engine.intervals import Resampling
from reliability_core.measures.per_label import cross_table
from reliability_core.measures.result import TARGETED_NOTE, Agreement, pool_names
from reliability_core.presentable import Presentable
from reliability_core.validation import probability_scores
from reliability_core.validation.alignment import Answers, line_up
from reliability_core.validation.annotator_test import AltTest, run_alt_test
from reliability_core.validation.failures import failure_counts, failure_notes
from reliability_core.validation.gap import MOST_PAIRS, Triples, find_triples, infer_gap
from reliability_core.validation.prevalence import prevalence_table
from reliability_core.validation.ranking import rank_models, repeated_runs
from reliability_core.validation.scores import item_scores, overall_scores
from reliability_core.validation.verdict import FALLS_SHORT, MATCHES, MORE_CODING, UNKNOWN, judge, rule

INTERVAL = ["estimate", "ci_lower", "ci_upper"]


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Presentable):
    ratings: Ratings  # with the reference among the coders
    models: list[str]
    humans: list[str]
    reference: str
    reference_description: str
    resampling: Resampling
    margin: float
    weight: str
    blanks_wrong: bool | None
    cautions: list[str]
    _kept: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    def _once(self, key: tuple[Any, ...], make: Any) -> Any:
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def answers(self, model: str | None = None, item: str | None = None) -> Answers:
        model, ratings = model or self.models[0], self.ratings
        require_choice("model", model, self.models)

        def make() -> Answers:
            reference, own = (ratings.coder_codes(name)[0] for name in (self.reference, model))
            found = line_up(ratings.item(item), len(ratings.units), ratings.coder_codes(self.humans), reference, own)
            return found.with_blanks_wrong() if self.blanks_wrong and (found.model >= 0).any() else found

        return self._once(("answers", model, ratings.item(item).name), make)

    @cached_property
    def pools(self) -> dict[str, list[str]]:
        """The items behind each row's ``item``: those that a model answered, then those of one level together."""
        codes = self.ratings.coder_codes(self.models)
        items = [item for item in self.ratings.items.values() if np.isin(codes, item.coders).any()]
        return pool_names({item.name: item.scale.level for item in items})

    @property
    def items(self) -> list[str]:
        return [name for name, own in self.pools.items() if len(own) == 1]

    def _pool(self, model: str | None, item: str | None) -> list[Answers]:
        names = self.items if item is None else self.pools.get(item) or [item]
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

    def scores_of(self, model: str, item: str) -> pd.DataFrame:
        def make() -> pd.DataFrame:
            pool = self._pool(model, item)
            rows = (
                item_scores(pool[0], self.weight, self.resampling)
                if len(pool) == 1
                else overall_scores(pool, self.resampling)
            )
            columns = ["model", "item", "metric", "label", *INTERVAL, "n_units"]
            return pd.DataFrame([(model, item, *row) for row in rows], columns=columns)

        return self._once(("scores", model, item), make)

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

    def pairs_of(self, model: str, item: str) -> pd.DataFrame:
        def make() -> pd.DataFrame:
            pool = self._pool(model, item)
            names = (*self.ratings.coders, model + " ")  # the model's lined-up answers sit under a code of their own
            items = {each.item.name: each.with_model_as(len(names) - 1) for each in pool}
            table = Agreement(Ratings(self.ratings.units, names, items)).pair_estimates(None, "krippendorff")
            with_model = table.coder_b == names[-1]
            kind = np.where(with_model, "model and human", "two humans")
            return table.assign(item=item, coder_b=table.coder_b.mask(with_model, model), kind=kind, model=model)

        return self._once(("pairs", model, item), make)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Alpha for each two humans, and for the model with each human, on the units that both saw."""
        return pd.concat(
            [self.pairs_of(model, item) for model in self.models for item in self.pools], ignore_index=True
        )

    def _gap(self, model: str, item: str, strict: bool) -> dict[str, Any]:
        def triples(answers: Answers) -> Triples:
            own = answers.with_blanks_wrong() if strict and answers.was_asked else answers
            return self._once(("triples", model, answers.item.name, own is answers), lambda: find_triples(own))

        def make() -> dict[str, Any]:
            found = [triples(answers) for answers in self._pool(model, item)]
            result = infer_gap(found, self.resampling)
            row = dict(zip(["gap", "ci_lower", "ci_upper"], result[0] if result else [np.nan] * 3, strict=True))
            row |= dict(
                zip(["model_alpha", "human_alpha"], result.estimate[1:] if result else [np.nan] * 2, strict=True)
            )
            n_units = count_distinct([statistic.units for each in found for statistic in each.statistics])
            is_cut = any(each.n_pairs_in_all > MOST_PAIRS for each in found)
            note = f"Uses the {MOST_PAIRS:,} pairs of humans who overlap most." if is_cut else ""
            n_pairs = len({pair for each in found for pair in each.pairs})
            return {"model": model, "item": item, **row, "n_units": n_units, "n_pairs": n_pairs, "note": note}

        return self._once(("gap", model, item, strict), make)

    @cached_property
    def gap(self) -> pd.DataFrame:
        """The model's mean alpha with the humans minus theirs with each other, on the units that it answered."""
        return pd.DataFrame([self._gap(model, item, False) for model in self.models for item in self.pools])

    def verdict(self, model: str, item: str) -> dict[str, Any]:
        pool, by_default = self._pool(model, item), self.blanks_wrong is None
        n_wrong = sum(int(each.blank.sum()) for each in pool if by_default and each.was_asked)
        row = self._gap(model, item, n_wrong > 0)
        verdict, reason = judge(
            row["gap"], row["ci_lower"], row["ci_upper"], row["human_alpha"], row["n_units"], self.margin
        )
        if verdict == UNKNOWN and not any(each.was_asked for each in pool):
            reason = reason.replace(MORE_CODING, "Run the model on more of the units that the humans have coded.")
        if n_wrong:
            reason += f" Its {counted(n_wrong, 'blank')} count as wrong here."
        if verdict == MATCHES and by_default and any(not each.was_asked and each.skips_hard_units for each in pool):
            verdict = UNKNOWN
            reason = "It answered a minority of the units, and the humans found those easier than the rest."
        if verdict == MATCHES and len(pool) > 1:
            short = [each.item.name for each in pool if self.verdict(model, each.item.name)["verdict"] == FALLS_SHORT]
            reason += f" It falls short on {listing(short)}." if short else ""
        return {"model": model, "item": item, "verdict": verdict, "reason": reason} | row

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Per model and item: matches the humans, falls short, or too little data to tell. See ``rule``."""
        return pd.DataFrame([self.verdict(model, item) for model in self.models for item in self.pools]).drop(
            columns="note"
        )

    @property
    def rule(self) -> str:
        return rule(self.margin)

    def failures_of(self, model: str) -> pd.DataFrame:
        return self._once(("failures", model), lambda: failure_counts(model, self._pool(model, None)))

    @cached_property
    def failures(self) -> pd.DataFrame:
        """Blank, refused and out-of-codebook answers, and kappa if the blanks count as wrong too."""
        return pd.concat([self.failures_of(model) for model in self.models], ignore_index=True)

    def notes_on(self, model: str) -> list[str]:
        """How failures and blanks in the reference entered the figures."""
        pool = self._pool(model, None)
        skipped = self.unanswered_items(model)
        notes = self._once(
            ("notes", model), lambda: failure_notes(model, pool, self.failures_of(model), self.blanks_wrong)
        )
        return [f"{model} has no answers at all for {quoted(skipped)}, which no figure covers."] * bool(skipped) + notes

    @property
    def notes(self) -> list[str]:
        targeted = [TARGETED_NOTE] if self.ratings.selected_for_errors else []
        return [*targeted, *self.cautions, *(note for model in self.models for note in self.notes_on(model))]

    def alt_test(
        self, model: str | None = None, item: str | None = None, epsilon: float = 0.2, scoring: str | None = None
    ) -> AltTest:
        """``scoring`` defaults to ``neg_rmse`` where every item is ordered, and to ``accuracy`` otherwise."""
        pool = self._pool(model, item)
        scoring = scoring or ("neg_rmse" if all(each.is_ordered for each in pool) else "accuracy")
        key = ("alt", model, item, epsilon, scoring)
        return self._once(key, lambda: run_alt_test(pool, self.ratings.coders, epsilon, scoring))

    def compare_models(self, item: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The ranking by alpha with the reference, and the paired difference of each two models."""
        return self._once(
            ("rank", item), lambda: rank_models({m: self._pool(m, item) for m in self.models}, self.resampling)
        )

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
        labels, units = answers.item.scale.labels, answers.scored
        if len(labels) > MAX_LABELS + 1:
            raise InputError(f"“{answers.item.name}” has too many different scores for a table. Plot them instead.")
        axes = pd.Index(labels, name=self.reference), pd.Index(labels, name=model or self.models[0])
        return pd.DataFrame(cross_table(answers.truth[units], answers.model[units], len(labels)), *axes)

    def units_in_cell(
        self, reference_label: str, model_label: str, model: str | None = None, item: str | None = None
    ) -> Array:
        answers = self.answers(model, item)
        truth, given = (answers.item.scale.code_of(label) for label in (reference_label, model_label))
        return np.flatnonzero((answers.truth == truth) & (answers.model == given))

    def calibration(self, model: str | None = None, item: str | None = None) -> pd.DataFrame:
        return probability_scores.calibration(self.answers(model, item))

    def thresholds(self, model: str | None = None, item: str | None = None) -> pd.DataFrame:
        return probability_scores.thresholds(self.answers(model, item))

    def n_model_only(self, model: str | None = None) -> int:
        """The most units on any item that the model coded and no human did."""
        return max(int(((each.model >= 0) & ~each.judged).sum()) for each in self._pool(model, None))

    def prevalence(self, model: str | None = None, *, random_sample: bool) -> pd.DataFrame:
        """Each label's share by the model, by the humans, and corrected. The humans' units must be a random draw."""
        if not random_sample or self.ratings.selected_for_errors:
            raise InputError(
                "Prevalence can be corrected only if the humans' units were drawn at random from the corpus."
            )
        return self._once(("prevalence", model), lambda: prevalence_table(self._pool(model, None), self.resampling))

    @cached_property
    def summary_items(self) -> list[str]:
        """The fewest rows that cover every item: the pooled ones, then the items outside them."""
        pooled = {name: own for name, own in self.pools.items() if len(own) > 1}
        return [*pooled, *(item for item in self.items if not any(item in own for own in pooled.values()))]

    @property
    def headline_item(self) -> str:
        return self.summary_items[0]

    def unanswered_items(self, model: str) -> list[str]:
        """Items that the humans or the reference coded, and the model never did."""
        own, judges = self.ratings.coder_codes(model)[0], self.ratings.coder_codes([*self.humans, self.reference])
        items = self.ratings.items.values()
        return [item.name for item in items if own not in item.coders and np.isin(judges, item.coders).any()]
