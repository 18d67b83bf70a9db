"""Of the columns of a wide sheet that might hold ratings, the ones that are coders."""

from collections import defaultdict
from itertools import combinations

from reliability_core.errors import InputError, Remedy
from reliability_core.labels import name_key
from reliability_core.sheets import vocabulary
from reliability_core.sheets.derived import derived_columns
from reliability_core.sheets.evidence import FEWEST_ROWS, Agreement, Sample, mean_agreement, translation
from reliability_core.sheets.profile import kin_groups
from reliability_core.sheets.roles import Reading, is_context
from reliability_core.wording import quoted

ROWS_TO_CALL_CHANCE, COMPARED_COLUMNS, MOST_COLUMNS_CHECKED = 20, 5, 100


def keep_coder_columns(reading: Reading) -> None:
    """The coders are the columns on the scale that most looks rated, less those that only describe the ratings."""
    sheet, options = reading.sheet, reading.options
    if options.columns is not None:
        return
    asked_keys = set(map(name_key, options.named_coders))
    asked = {name for name in reading.columns if asked_keys and name_key(name) in asked_keys}
    offered = [name for name in reading.columns if name in asked or not is_context(sheet, name)]
    names = [name for name in offered if sheet.profiles[name].n_filled]
    if len(names) > 2 and len(sheet.rows) >= FEWEST_ROWS:
        names = _Choice(reading, names, asked).coders()
    reading.columns = names
    _settle_unticked(reading, [name for name in offered if not sheet.profiles[name].n_filled])


class _Choice:
    def __init__(self, reading: Reading, names: list[str], asked: set[str]) -> None:
        self.reading, self.sheet, self.names, self.asked = reading, reading.sheet, names, asked
        self.family = _family(names)
        self.samples: dict[str, Sample] = {}

    def coders(self) -> list[str]:
        sheet = self.sheet
        spared = {name for name in self.names if self.is_named(name) or name in vocabulary.REFERENCE_NAME}
        derived = derived_columns({name: sheet.columns[name] for name in self.names}, spared, of_coders=True)
        for name, what in derived.items():
            sheet.note(f"“{name}” gives the {what} of the columns before it, so it is not read as a coder.", check=True)
        names = [name for name in self.names if name not in derived]
        groups = kin_groups({name: sheet.profiles[name] for name in names}, self.reading.options.split)
        if len(names) <= 2 or len(groups[0]) == 1:
            return [name for name in names if name in self.asked or not self.describes_a_coder(name)]
        shared = [group for group in groups if len(group) > 1]
        scale = max(shared, key=self.likeness) if len(shared) > 1 else shared[0]
        is_checked = len(names) <= MOST_COLUMNS_CHECKED
        kept = [name for name in scale if name in self.asked or not (is_checked and self.is_bystander(name, scale))]
        kept = kept if len(kept) > 1 else scale
        others = [name for name in names if name not in scale and self.is_coder_off_scale(name, kept)]
        return [name for name in names if name in kept or name in others]

    def sample(self, name: str) -> Sample:
        if name not in self.samples:
            self.samples[name] = Sample.of(self.sheet.columns[name])
        return self.samples[name]

    def among(self, names: list[str]) -> Agreement:
        return mean_agreement(list(combinations(map(self.sample, names[:COMPARED_COLUMNS]), 2)))

    def between(self, name: str, others: list[str]) -> Agreement:
        return mean_agreement([(self.sample(name), self.sample(other)) for other in others[:COMPARED_COLUMNS]])

    def is_named(self, name: str) -> bool:
        return name in self.asked or name in self.family or name in vocabulary.CODER_NAME

    def owner(self, name: str) -> str | None:
        """The column whose name this one extends with a word, as gpt_tokens does gpt."""
        words = vocabulary.words(name)
        if words[-1:].isdigit() or " " not in words or len(self.names) > MOST_COLUMNS_CHECKED:
            return None
        others = (other for other in self.names if vocabulary.words(other) != words)
        return next((other for other in others if f" {vocabulary.words(other)} " in f" {words} "), None)

    def describes_a_coder(self, name: str) -> bool:
        owner = self.owner(name)
        return owner is not None and not self.between(name, [owner]).is_beyond_chance

    def likeness(self, group: list[str]) -> tuple[int, ...]:
        """Names count first, then agreement, then words over numbers, and only then size."""
        own = [name for name in group if not self.owner(name)]
        return (
            sum(name in self.asked for name in group),
            sum(name in self.family for name in own) > 1,
            len(own) > 1,
            self.among(group).is_beyond_chance,
            sum(map(self.is_named, own)),
            not any(self.sheet.profiles[name].is_numeric or self.sheet.profiles[name].is_yes_no for name in group),
            len(group),
        )

    def is_bystander(self, name: str, scale: list[str]) -> bool:
        """Agreeing only by chance makes a careless coder, unless the names say that this column is something else."""
        owner, family = self.owner(name), [other for other in scale if other in self.family]
        is_outsider = len(family) > 1 and not self.is_named(name) and name not in vocabulary.REFERENCE_NAME
        is_fact = name in vocabulary.ATTRIBUTE and not all(other in vocabulary.ATTRIBUTE for other in scale)
        if name in self.family or not (is_outsider or is_fact or (owner and not self.is_model_variant(name))):
            return False
        coders = family if len(family) > 1 else [other for other in scale if other != name and not self.owner(other)]
        found, own = self.between(name, [owner] if owner else coders), self.among(coders)
        is_far_below = found.strength < 0.6 * own.strength or not own.is_beyond_chance
        if found.n < ROWS_TO_CALL_CHANCE or found.is_beyond_chance or not is_far_below:
            return False
        self.sheet.note(f"“{name}” agrees with the coders only by chance, so it is read as context.", check=not owner)
        return True

    def is_model_variant(self, name: str) -> bool:
        """gpt_fewshot beside gpt is a coder however badly it does; gpt_confidence is not."""
        return name in vocabulary.MODEL_NAME and name not in vocabulary.ATTRIBUTE

    def is_coder_off_scale(self, name: str, coders: list[str]) -> bool:
        if name in self.asked or name in self.family:
            return True
        order, profile = list(self.sheet.columns), self.sheet.profiles[name]
        is_placed = order.index(coders[0]) < order.index(name) <= order.index(coders[-1]) + 1
        if self.owner(name) or name in vocabulary.ATTRIBUTE or not (is_placed or self.is_named(name)):
            return False
        own, first = self.sample(name), self.sample(coders[0])
        if profile.n_distinct == 1 and set(own.labels) - {""} <= set(first.labels):
            if profile.is_numeric and not self.is_named(name):
                self.ask(name, coders, f"always holds “{profile.texts[0]}”, which is one of the coders' labels", {})
            return True
        partners, found = translation(own, first)
        if found.is_beyond_chance and found.strength > max(0.4, 0.7 * self.among(coders).strength):
            if self.reading.options.merge:
                return True
            spelled = dict(zip(first.labels, self.sheet.columns[coders[0]].cells(_sampled(self.reading)), strict=True))
            texts = zip(self.sheet.columns[name].cells(_sampled(self.reading)), own.labels, strict=True)
            merge = {text: spelled[partners[label]] for text, label in texts if label in partners}
            self.ask(name, coders, f"follows the coders' ratings, but in other labels ({quoted(merge, 3)})", merge)
        if profile.is_numeric and self.sheet.profiles[coders[0]].is_varied:
            found = self.between(name, coders)
            if found.is_beyond_chance and found.strength > max(0.7, 0.9 * self.among(coders).strength):
                self.ask(name, coders, "follows the coders' scores, but over another range", {})
        return name in vocabulary.MODEL_NAME and profile.n_distinct > 1 and not profile.is_numeric

    def ask(self, name: str, coders: list[str], why: str, merge: dict[str, str]) -> None:
        table = self.sheet.name
        both = [other for other in self.names if other == name or other in coders]
        # Labels are merged for all tables, so that remedy cannot be for one alone.
        as_coder = Remedy(f"“{name}” is a coder", {"columns": both}, table)
        if merge:
            as_coder = Remedy(f"“{name}” is a coder: merge its labels with the others'", {"merge": merge})
        raise InputError(
            f"“{table}”: the column “{name}” {why}. Say whether it is a coder with --columns"
            + (", and match its labels with --merge." if merge else "."),
            [as_coder, Remedy(f"“{name}” is not a coder", {"columns": coders}, table)],
        )


def _sampled(reading: Reading) -> slice:
    return Sample.rows(len(reading.sheet.rows))


def _family(names: list[str]) -> set[str]:
    """Columns named as coders of one series: rater1 and rater2, or coder_a and coder_b."""
    by_stem = defaultdict(list)
    for name in names:
        stem, _, last = vocabulary.words(name).rpartition(" ")
        if stem in vocabulary.CODER_STEM and last not in vocabulary.ATTRIBUTE:
            by_stem[stem].append(name)
    return {name for series in by_stem.values() if len(series) > 1 for name in series}


def _settle_unticked(reading: Reading, empty: list[str]) -> None:
    """Beside coders who only tick, an empty column is a coder who ticked nothing, or one who has not started."""
    sheet, blanks = reading.sheet, reading.options.blanks
    if not empty or len(reading.columns) < 2 or sheet.table.in_memory or blanks == "missing":
        return
    if not all(sheet.profiles[name].is_yes_no and sheet.profiles[name].n_distinct == 1 for name in reading.columns):
        return
    if blanks is None:
        raise InputError(
            f"“{sheet.name}”: the coders only tick, and {quoted(empty)} has no ticks. Does that mean no throughout, or "
            "not coded? Say which with --blanks no, or leave it out with --columns.",
            [
                Remedy("It means no throughout", {"blanks": "no"}, sheet.name),
                Remedy(f"Leave out {quoted(empty)}", {"columns": reading.columns}, sheet.name),
            ],
        )
    reading.columns = [name for name in sheet.columns if name in reading.columns or name in empty]
