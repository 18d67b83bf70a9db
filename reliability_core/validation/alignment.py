"""Line up a model's answers with a reference and with the humans, keeping its failures in view."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reliability_core.data.arrays import Array, is_used
from reliability_core.data.labels import yes_or_no
from reliability_core.data.ratings import Item, Probabilities
from reliability_core.data.scale import Scale
from reliability_core.measures.coefficients.registry import Panel
from reliability_core.measures.pairs import two_coder_panel

FAILED = "(no usable answer)"
# A single word such as "decline" may be a label, so a refusal is a sentence or the name of a fault.
REFUSAL = re.compile(
    r"^(?=\S+\s+\S).*\b(sorry|cannot|can.?t|unable|refus\w*|as an ai|not able|won.?t|error)\b"
    r"|^\W*(sorry|error|timeout|refused|refusal|null|n/a)\W*$",
    re.IGNORECASE | re.DOTALL,
)
CLEARLY_EASIER = 2.33  # standard errors, for a one-sided test at 1%


@dataclass(frozen=True, eq=False)
class Answers:
    """One model on one item. The arrays run over all units and hold codes on ``item.scale``, or -1."""

    item: Item  # the humans' ratings
    model: Array  # a failure has the code after the last label
    truth: Array
    refused: Array
    unlisted: Array
    blank: Array  # coded by a human or the reference, but not by the model
    known_labels: Array  # those that a human gave or the codebook lists
    probabilities: Probabilities | None
    soft_truth: Probabilities | None

    @cached_property
    def failed(self) -> Array:
        return self.model == len(self.item.scale)

    @cached_property
    def scored(self) -> Array:
        return np.flatnonzero((self.model >= 0) & (self.truth >= 0))

    @cached_property
    def judged(self) -> Array:
        return (self.truth >= 0) | is_used(self.item.unit, len(self.truth))

    @property
    def is_ordered(self) -> bool:
        return self.item.scale.level != "nominal" and self.item.scale.is_ordered

    @cached_property
    def counts_matches(self) -> bool:
        """Exact matches mean nothing among many scores, or with a reference that lies between the coders' own."""
        scale = self.item.scale
        is_between = scale.is_measured and (scale.scores[self.truth[self.scored]] % 1).any()
        return not (scale.is_continuous or is_between)

    @property
    def yes_label(self) -> str | None:
        """The label for yes, on a yes/no item."""
        labels = [label for label in self.item.scale.labels if label != FAILED]
        sides = yes_or_no(labels) or []
        return labels[sides.index(True)] if any(sides) else None

    @cached_property
    def panel(self) -> Panel:
        """For the coefficients: the reference as the first coder and the model as the second."""
        return self.panel_on(self.scored)

    def panel_on(self, units: Array, weight: str = "unweighted") -> Panel:
        return two_coder_panel(self.item, self.truth[units], self.against_the_reference[units], units, weight)

    @cached_property
    def panel_as_answered(self) -> Panel:
        """For precision, recall and the heatmap, where a failure is no claim of any label."""
        scale = self.item.scale
        if not self.failed.any() or FAILED in scale.labels:
            return self.panel
        with_failure = Scale((*scale.labels, FAILED), np.append(scale.scores, np.nan))
        item = replace(self.item, scale=with_failure)
        return two_coder_panel(item, self.truth[self.scored], self.model[self.scored], self.scored)

    @property
    def paired_scores(self) -> tuple[Array, Array]:
        """The reference's and the model's, where it gave one."""
        units = self.scored[~self.failed[self.scored]]
        return self.item.scale.scores[self.truth[units]], self.item.scale.scores[self.model[units]]

    @property
    def was_asked(self) -> bool:
        """A model that answered most of the humans' units was given them all; one that answered few, a sample."""
        return bool(2 * self.blank.sum() <= self.judged.sum())

    @cached_property
    def skips_hard_units(self) -> bool:
        """Whether the humans agree clearly less on the units that the model left blank."""
        item = self.item.pairable()
        units = np.flatnonzero(item.ratings_per_unit)
        agreement = np.bincount(item.unit, item.share_matching())[units] / item.ratings_per_unit[units]
        skipped, answered = agreement[self.blank[units]], agreement[~self.blank[units]]
        if min(len(skipped), len(answered)) < 2:
            return False
        error = agreement.std() * np.sqrt(1 / len(skipped) + 1 / len(answered))
        return bool(answered.mean() - skipped.mean() > CLEARLY_EASIER * error)

    @cached_property
    def as_one_of_the_coders(self) -> Array:
        return self._with_failures_against(self.item.unit, self.item.label)

    @cached_property
    def against_the_reference(self) -> Array:
        units = np.flatnonzero(self.truth >= 0)
        return self._with_failures_against(units, self.truth[units])

    def _with_failures_against(self, unit: Array, label: Array) -> Array:
        """``model`` with each failure as a real label that these ratings make wrong.

        A label of its own would lower chance agreement, so that failing would score better than answering wrongly.
        """
        failed, scale = self.failed, self.item.scale
        if not failed.any():
            return self.model
        if self.is_ordered:
            return np.where(failed, _farthest(scale.scores, unit, label, len(failed)), self.model)
        answers = self.model.copy()
        fewest_votes = np.full(len(failed), np.inf)
        commonest = np.argsort(-np.bincount(label, minlength=len(scale)), kind="stable")
        for candidate in commonest[: np.bincount(unit).max(initial=0) + 1]:
            votes = np.bincount(unit[label == candidate], minlength=len(failed))
            is_rarer = failed & (votes < fewest_votes)
            answers[is_rarer] = candidate
            fewest_votes[is_rarer] = votes[is_rarer]
        return answers

    def with_model_as(self, coder: int) -> Item:
        """The humans' ratings and the model's as one item."""
        units = np.flatnonzero((self.model >= 0) & self.judged)
        return self.item.with_coder(coder, units, self.as_one_of_the_coders[units])

    def with_blanks_wrong(self) -> Answers:
        if not self.blank.any():
            return self
        return _with_a_wrong_label(replace(self, model=np.where(self.blank, len(self.item.scale), self.model)))

    def always_the_commonest(self) -> Answers:
        """A model that reads nothing, on the same units."""
        if not len(self.item.label):
            return self
        return replace(self, model=np.where(self.model >= 0, self.item.label_counts.argmax(), -1))


def line_up(item: Item, n_units: int, humans: list[int], reference: int | None, model: int) -> Answers:
    judges = humans if reference is None else [*humans, reference]
    item = item.of_coders([*judges, model]).rescaled()
    judged = item.of_coders(judges)
    is_known = judged.label_counts > 0
    is_known[: item.scale.n_declared] = True
    is_usable = _usable_labels(item.scale, is_known)
    is_refusal = np.zeros(len(is_usable), bool)
    for code in np.flatnonzero(~is_usable):
        is_refusal[code] = bool(REFUSAL.search(item.scale.labels[code]))

    usable = np.flatnonzero(is_usable)
    labels = tuple(item.scale.labels[code] for code in usable)
    scale = replace(item.scale, labels=labels, scores=item.scale.scores[usable], n_declared=len(usable))
    if scale.level != "nominal":
        scale.require_order(item.name)
    # Each of these has a last entry for the code -1, which is no rating.
    recode = np.append(np.where(is_usable, np.cumsum(is_usable) - 1, len(usable)), -1).astype(np.int32)
    refuses = np.append(is_refusal, False)
    strays = np.append(~is_usable & ~is_refusal, False)

    given = item.labels_by(model, n_units)
    truth = np.full(n_units, -1) if reference is None else recode[item.labels_by(reference, n_units)]
    is_soft = reference is not None and not (truth >= 0).any()
    own = item.of_coders(humans)
    answers = Answers(
        item=replace(own, scale=scale, label=recode[own.label]),
        model=recode[given],
        truth=truth,
        refused=refuses[given],
        unlisted=strays[given],
        blank=is_used(judged.unit, n_units) & (given < 0),
        known_labels=np.flatnonzero(is_known[usable]),
        probabilities=item.probabilities.get(model),
        soft_truth=item.probabilities.get(reference) if is_soft and reference is not None else None,
    )
    return _with_a_wrong_label(answers)


def _usable_labels(scale: Scale, is_known: Array) -> Array:
    """An answer that no human gave and no codebook lists is outside the codebook, unless the scale implies it."""
    is_usable = is_known.copy()
    known = np.flatnonzero(is_usable)
    if not len(known):  # as against a soft reference alone
        return np.array([not REFUSAL.search(label) for label in scale.labels], bool)
    has_place = np.isfinite(scale.scores)
    if scale.is_measured or scale.is_continuous:
        return is_usable | has_place
    if scale.n_declared:
        return is_usable
    if scale.level == "ordinal":  # a step that the humans happened to skip
        is_step = np.nan_to_num(scale.scores) % 1 == 0
        lowest, highest = scale.scores[known].min(), scale.scores[known].max()
        return is_usable | (is_step & (lowest < scale.scores) & (scale.scores < highest))
    if len(known) == 1:  # yes, on a theme that no human found
        for code, label in enumerate(scale.labels):
            is_usable[code] |= len(set(yes_or_no([scale.labels[known[0]], label]) or ())) == 2
    return is_usable


def _farthest(scores: Array, unit: Array, label: Array, n_units: int) -> Array:
    """For each unit, the end of the scale that is farther from the mean of these ratings."""
    above_middle = np.bincount(unit, scores[label] - (scores.min() + scores.max()) / 2, n_units)
    return np.where(above_middle > 0, scores.argmin(), scores.argmax())


def _with_a_wrong_label(answers: Answers) -> Answers:
    """On a scale of one label no real one is wrong, so failures get their own."""
    scale = answers.item.scale
    if len(scale) > 1 or not answers.failed.any():
        return answers
    labels = (*scale.labels, FAILED)
    scale = Scale(labels, np.arange(float(len(labels))), scale.level, len(labels))
    return replace(answers, item=replace(answers.item, scale=scale))
