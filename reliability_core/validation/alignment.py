"""Line up a model's answers with a reference and with the humans, keeping its failures in view."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.labels import yes_or_no
from reliability_core.data.ratings import Item, Probabilities
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.pairs import two_coder_panel

FAILED = "(no usable answer)"
# A single word such as "decline" may be a label, so a refusal is a sentence or the name of a fault.
REFUSAL = re.compile(
    r"^(?=\S+\s+\S).*\b(sorry|cannot|can.?t|unable|refus\w*|as an ai|not able|won.?t|error)\b"
    r"|^\W*(sorry|error|timeout|refused|refusal|null|n/a)\W*$",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class Answers:
    """One model on one item. The arrays run over all units and hold codes on ``item.scale``, or -1."""

    item: Item  # the humans' ratings
    model: Array  # with failures as wrong labels
    truth: Array
    refused: Array
    unlisted: Array
    blank: Array  # coded by a human or the reference, but not by the model
    wrong: Array  # the label that stands for a failure on each unit
    probabilities: Probabilities | None
    soft_truth: Probabilities | None

    @cached_property
    def scored(self) -> Array:
        return np.flatnonzero((self.model >= 0) & (self.truth >= 0))

    @cached_property
    def panel(self) -> Panel:
        """For the coefficients: the reference as the first coder and the model as the second."""
        return self.panel_on(self.scored)

    def panel_on(self, units: Array, weight: str = "unweighted") -> Panel:
        return two_coder_panel(self.item, self.truth[units], self._against_the_reference[units], units, weight)

    @cached_property
    def panel_as_answered(self) -> Panel:
        """For precision and recall, where a failure is no claim of any label."""
        if self._against_the_reference is self.model:
            return self.panel
        return two_coder_panel(self.item, self.truth[self.scored], self.model[self.scored], self.scored)

    @property
    def paired_scores(self) -> tuple[Array, Array]:
        """The reference's and the model's."""
        return self.item.scale.scores[self.truth[self.scored]], self.item.scale.scores[self.model[self.scored]]

    @property
    def is_ordered(self) -> bool:
        return self.item.scale.level != "nominal" and self.item.scale.is_ordered

    @property
    def yes_label(self) -> str | None:
        """The label for yes, on a yes/no item."""
        labels = [label for label in self.item.scale.labels if label != FAILED]
        sides = yes_or_no(labels) or []
        return labels[sides.index(True)] if any(sides) else None

    @cached_property
    def judged(self) -> Array:
        return (self.truth >= 0) | is_used(self.item.unit, len(self.truth))

    @property
    def was_asked(self) -> bool:
        """A model that answered most of the humans' units was given them all; one that answered few, a sample."""
        return bool(2 * self.blank.sum() <= self.judged.sum())

    @cached_property
    def skips_hard_units(self) -> bool:
        """Whether the humans agree clearly less (one-sided 1%) on the units that the model left blank."""
        item = self.item.pairable()
        units = np.flatnonzero(item.ratings_per_unit)
        agreement = np.bincount(item.unit, item.share_matching())[units] / item.ratings_per_unit[units]
        skipped, answered = agreement[self.blank[units]], agreement[~self.blank[units]]
        if min(len(skipped), len(answered)) < 2:
            return False
        return bool(
            answered.mean() - skipped.mean() > 2.33 * agreement.std() * np.sqrt(1 / len(skipped) + 1 / len(answered))
        )

    @cached_property
    def as_one_of_the_coders(self) -> Array:
        return self._with_failures_against(self.item.unit, self.item.label)

    @cached_property
    def _against_the_reference(self) -> Array:
        units = np.flatnonzero(self.truth >= 0)
        return self._with_failures_against(units, self.truth[units])

    def _with_failures_against(self, unit: Array, label: Array) -> Array:
        """``model`` with each failure as a real label that these ratings make wrong.

        A label of its own would lower chance agreement, so that failing would score better than answering wrongly.
        """
        failed, scale = (self.refused | self.unlisted | self.blank) & (self.model >= 0), self.item.scale
        n_real = len(scale) - (FAILED in scale.labels[-1:])
        if n_real < 2 or not failed.any():
            return self.model
        if self.is_ordered:
            return np.where(failed, _farthest(scale.scores, unit, label, len(failed)), self.model)
        answers, fewest = self.model.copy(), np.full(len(failed), np.inf)
        commonest = np.argsort(-np.bincount(label, minlength=n_real), kind="stable")
        for candidate in commonest[: np.bincount(unit).max(initial=0) + 1]:
            votes = np.bincount(unit[label == candidate], minlength=len(failed))
            is_rarer = failed & (votes < fewest)
            answers[is_rarer], fewest[is_rarer] = candidate, votes[is_rarer]
        return answers

    def with_model_as(self, coder: int) -> Item:
        """The humans' ratings and the model's as one item."""
        item, units = self.item, np.flatnonzero((self.model >= 0) & self.judged)
        return item.with_coder(coder, units, self.as_one_of_the_coders[units])

    def with_blanks_wrong(self) -> "Answers":
        if not self.blank.any():
            return self
        return _with_failure_label(replace(self, model=np.where(self.blank, self.wrong, self.model)))


def line_up(item: Item, n_units: int, humans: list[int], reference: int | None, model: int) -> Answers:
    """A failure matches no label; on an ordered scale it is the label farthest from the reference's."""
    judges = [*humans, *([] if reference is None else [reference])]
    item = item.of_coders([*judges, model]).rescaled()
    scale, judged = item.scale, item.of_coders(judges)
    known = is_used(judged.label, len(scale))
    known[: scale.n_declared] = True
    is_refusal = ~known & np.array(
        [not own and bool(REFUSAL.search(text)) for own, text in zip(known, scale.labels, strict=True)], bool
    )
    is_unlisted = ~known & ~is_refusal
    if scale.level != "nominal":
        is_unlisted &= np.isnan(scale.scores)
    elif not scale.n_declared:  # with no codebook, a label that no human used may still be a real one
        sides = yes_or_no([scale.labels[code] for code in np.flatnonzero(known)[:31]]) or []
        is_unlisted &= len(set(sides)) == 2

    given = item.labels_by(model, n_units)
    refused, unlisted = (np.append(kind, False)[given] for kind in (is_refusal, is_unlisted))
    usable = np.flatnonzero(~is_refusal & ~is_unlisted)
    recode = np.full(len(scale) + 1, -1, np.int32)
    recode[usable] = np.arange(len(usable))
    labels, scores = tuple(scale.labels[code] for code in usable), scale.scores[usable]
    blank = is_used(judged.unit, n_units) & (given < 0)
    truth = np.full(n_units, -1) if reference is None else recode[item.labels_by(reference, n_units)]
    wrong = np.full(n_units, len(labels))
    if scale.level != "nominal" and len(labels):
        replace(scale, labels=labels, scores=scores).require_order(item.name)
        deciding = judged.where((truth[judged.unit] < 0) | (judged.coder == reference))
        wrong = _farthest(scores, deciding.unit, recode[deciding.label], n_units) if len(labels) > 1 else wrong
    scale = replace(scale, labels=labels, scores=scores, n_declared=len(labels))
    own = item.of_coders(humans)
    answers = np.where(refused | unlisted, wrong, recode[given])
    soft = None if reference is None or (truth >= 0).any() else item.probabilities.get(reference)
    probabilities = item.probabilities.get(model)
    result = Answers(
        replace(own, scale=scale, label=recode[own.label]),
        answers,
        truth,
        refused,
        unlisted,
        blank,
        wrong,
        probabilities,
        soft,
    )
    return _with_failure_label(result)


def _farthest(scores: Array, unit: Array, label: Array, n_units: int) -> Array:
    """For each unit, the end of the scale that is farther from the mean of these ratings."""
    above_middle = np.bincount(unit, scores[label] - (scores.min() + scores.max()) / 2, n_units)
    return np.where(above_middle > 0, scores.argmin(), scores.argmax())


def _with_failure_label(answers: Answers) -> Answers:
    scale = answers.item.scale
    if answers.model.max(initial=0) < len(scale):
        return answers
    scale = replace(
        scale, labels=(*scale.labels, FAILED), scores=np.append(scale.scores, np.nan), n_declared=len(scale) + 1
    )
    return replace(answers, item=replace(answers.item, scale=scale))
