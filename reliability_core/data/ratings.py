"""The one data shape: integer-coded (unit, item, coder, label) ratings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reliability_core.data.arrays import Array, count_codes, count_distinct, is_used, ratio
from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.labels import is_unnamed, name_key, numbers
from reliability_core.data.ledger import Ledger
from reliability_core.data.occasions import Occasions
from reliability_core.data.reading import Reading, Role
from reliability_core.data.scale import MOST_POINTS, Numbers, Scale, build_scale, level_for_order
from reliability_core.data.wording import counted, quoted

NEARLY_ALL = 0.8  # of the ratings: a model may refuse that often


class LogEntry(NamedTuple):
    """One thing that the reader did. ``check`` marks what the user should look at."""

    source: str
    message: str
    check: bool = False

    @property
    def where(self) -> str:
        return "" if is_unnamed(self.source) else self.source

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


@dataclass(frozen=True, eq=False)
class Probabilities:
    """One coder's probabilities on one item. ``values`` has a column per label, or one for the chosen answer."""

    unit: Array
    labels: tuple[str, ...]  # empty where only the chosen answer's probability is known
    values: Array


@dataclass(frozen=True, eq=False)
class Item:
    """The ratings of one item: parallel arrays of codes, with at most one entry per unit and coder."""

    name: str
    scale: Scale
    unit: Array
    coder: Array
    label: Array
    probabilities: Mapping[int, Probabilities] = field(default_factory=dict)
    definition: str = ""
    read_codes: Array | None = None  # each coder's code as read, where a selection has changed it

    def __post_init__(self) -> None:
        for codes in (self.unit, self.coder, self.label):
            codes.flags.writeable = False

    @cached_property
    def coders(self) -> Array:
        """The codes of the coders who rated this item."""
        size = int(self.coder.max(initial=0)) + 1
        if is_used(self.coder[:: 1 + len(self.coder) // 1000], size).all():  # a glance usually finds them all
            return np.arange(size)
        return np.flatnonzero(is_used(self.coder, size))

    @cached_property
    def as_table(self) -> Array | None:
        """The labels as (coders, units), where they already lie so: one coder after another, each with all units."""
        n_units = int(self.unit[-1]) + 1 if len(self.unit) else 0
        if not n_units or len(self.unit) != n_units * (int(self.coder[-1]) + 1):
            return None
        unit, coder = self.unit.reshape(-1, n_units), self.coder.reshape(-1, n_units)
        has_all_units = (unit == np.arange(n_units, dtype=unit.dtype)).all()
        is_in_turn = (coder == np.arange(len(coder), dtype=coder.dtype)[:, None]).all()
        return self.label.reshape(unit.shape) if has_all_units and is_in_turn else None

    @cached_property
    def ratings_per_unit(self) -> Array:
        if self.as_table is not None:
            return np.full(self.as_table.shape[1], len(self.as_table))
        return np.bincount(self.unit)

    @cached_property
    def label_counts(self) -> Array:
        return count_codes(self.label, len(self.scale))

    @cached_property
    def numbers_in_use(self) -> Array:
        """The codes of the labels that are numbers, and that some coder gave."""
        return np.flatnonzero(np.isfinite(numbers(self.scale.labels)) & (self.label_counts > 0))

    @cached_property
    def unsettled_numbers(self) -> Numbers | None:
        """Two values give the same figures at every level. A stray word does not make the rest categories."""
        if self.scale.is_level_stated or len(self.scale) < 3 or len(self.numbers_in_use) < 3:
            return None
        if self.label_counts[self.numbers_in_use].sum() < NEARLY_ALL * len(self.label):
            return None
        has_decimals = (numbers(self.scale.labels)[self.numbers_in_use] % 1).any()
        return Numbers.MANY if has_decimals or len(self.numbers_in_use) > MOST_POINTS else Numbers.FEW

    def codes_as_read(self, coders: Array) -> Array:
        return coders if self.read_codes is None else self.read_codes.take(coders, mode="clip")

    def where(self, keep: Array) -> Item:
        if keep.all():
            return self
        at = np.flatnonzero(keep)
        return replace(self, unit=self.unit[at], coder=self.coder[at], label=self.label[at])

    def of_coders(self, coders: Sequence[int] | Array) -> Item:
        size = max(int(self.coder.max(initial=0)), *coders, 0) + 1
        return self.where(is_used(np.asarray(coders, int), size)[self.coder])

    def with_coder(self, coder: int, units: Array, labels: Array) -> Item:
        coders = np.append(self.coder, np.full(len(units), coder, np.int32))
        return replace(self, unit=np.append(self.unit, units), coder=coders, label=np.append(self.label, labels))

    def pairable(self) -> Item:
        """Without the units that only one coder rated."""
        alone = self.ratings_per_unit == 1
        return self.where(~alone[self.unit]) if alone.any() else self

    def others_matching(self) -> Array:
        """For each rating, how many other coders gave its unit the same label."""
        cell = pd.factorize(self.unit.astype(np.int64) * len(self.scale) + self.label)[0]
        return np.bincount(cell)[cell] - 1

    def share_matching(self) -> Array:
        return ratio(self.others_matching(), self.ratings_per_unit[self.unit] - 1)

    def labels_by(self, coder: int, n_units: int) -> Array:
        """One coder's label for every unit, -1 where there is none."""
        labels = np.full(n_units, -1, np.int32)
        own = np.flatnonzero(self.coder == coder)
        labels[self.unit[own]] = self.label[own]
        return labels

    def rescaled(self, level: str | None = None, labels: Sequence[object] | None = None) -> Item:
        """On a scale of the labels in use (and those declared), at ``level`` and in the order of ``labels``."""
        used = self.label_counts > 0
        is_stated = self.scale.is_level_stated or level is not None or labels is not None
        if level is None:
            level = self.scale.level if self.scale.is_level_stated else level_for_order(labels or ())
        is_same = (level, is_stated) == (self.scale.level, self.scale.is_level_stated) and labels is None
        if is_same and used[self.scale.n_declared :].all():
            return self
        observed = [label for label, in_use in zip(self.scale.labels, used, strict=True) if in_use]
        scale, codes = build_scale(self.name, observed, level, self.scale.declared if labels is None else labels)
        scale = replace(scale, definitions=self.scale.definitions, is_level_stated=is_stated)
        if self.scale.is_logarithmic:
            scale = replace(scale, scores=np.log(scale.scores), is_logarithmic=True)
        recode = np.zeros(len(used), np.int32)
        recode[used] = codes
        return replace(self, scale=scale, label=recode[self.label])


@dataclass(frozen=True, eq=False)
class Ratings:
    """Immutable ratings with their ids, scales and context. Memory follows the number of ratings."""

    units: pd.Index
    coders: tuple[str, ...]
    items: Mapping[str, Item]
    context: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row per unit, or no columns
    log: tuple[LogEntry, ...] = ()
    sources: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    references: tuple[str, ...] = ()  # final and gold codings, which are left out of agreement unless asked for
    anonymous: bool = False  # nobody knows which coder gave which rating
    selected_for_errors: bool = False  # the units are a model's least certain, not a random draw
    text_column: str | None = None
    occasions: Occasions | None = None
    code_sets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by question: its yes/no items' codes
    usual_group: str | None = None  # the context column that is drawn whole, unless the user names another
    stated_parents: Mapping[str, str] = field(default_factory=dict)  # a codebook's
    reading: Reading = Reading()  # how the sheets were read
    ledger: Ledger = Ledger()  # what became of their cells

    def __len__(self) -> int:
        return sum(len(item.label) for item in self.items.values())

    def __repr__(self) -> str:
        sizes = [self.units_in_words, counted(len(self.items), "item"), counted(len(self.coders), "coder")]
        return f"Ratings({counted(len(self), 'rating')}: {', '.join(sizes)})"

    @property
    def humans(self) -> tuple[str, ...]:
        others = {*self.models, *self.references}
        return tuple(coder for coder in self.coders if coder not in others)

    @property
    def independent(self) -> tuple[str, ...]:
        """The coders who are no reference, if there are two."""
        own = tuple(coder for coder in self.coders if coder not in self.references)
        return own if len(own) > 1 else self.coders

    @cached_property
    def team(self) -> tuple[str, ...]:
        """The humans, if there are two."""
        return self.humans if len(self.humans) > 1 else self.independent

    @property
    def origin(self) -> str:
        return quoted(self.sources) if self.sources else "the data"

    @property
    def size_in_words(self) -> str:
        n_coders = len(self.coders) - len(self.references)
        return f"{counted(n_coders, 'coder')}, {counted(len(self.items), 'item')}, {self.units_in_words}"

    @property
    def units_in_words(self) -> str:
        if self.occasions is None:
            return counted(len(self.units), "unit")
        return f"{counted(len(self.occasions.subjects), 'unit')} on {counted(len(self.occasions.names), 'occasion')}"

    @property
    def repeated_subjects(self) -> Array | None:
        """Each unit's subject, where some are rated on several occasions."""
        return self.occasions.subject_of_unit if self.occasions and self.occasions.recur else None

    def count_subjects(self, units: list[Array]) -> int:
        subjects = self.repeated_subjects
        return count_distinct(units if subjects is None else [subjects[own] for own in units])

    def require_occasions(self) -> Occasions:
        if self.occasions is None:
            raise InputError(f"{self.origin} has no occasions. Name the column of sessions.", see=["occasion_col"])
        return self.occasions

    def at_occasion(self, name: object) -> Ratings:
        """The ratings of one occasion, under the subjects' own ids."""
        occasions = self.require_occasions()
        is_then, subject = occasions.of_unit == occasions.code_of(name), occasions.subject_of_unit
        items = {
            name: replace(item, unit=subject[item.unit], probabilities={})
            for name, item in self.on_units(is_then).items.items()
        }
        context = self.context[is_then].set_axis(subject[is_then]).reindex(range(len(occasions.subjects)))
        return replace(self, units=occasions.subjects, items=items, context=context, occasions=None)

    def coder_codes(self, coders: Iterable[object]) -> list[int]:
        return positions("coder", [coders] if isinstance(coders, str) else coders, self.coders)

    def item(self, name: str | None = None) -> Item:
        if name is None and len(self.items) > 1:
            raise InputError(f"There are several items. Name one of {quoted(self.items, 10, 'or')}.")
        names = tuple(self.items)
        return self.items[names[0 if name is None else positions("item", [name], names)[0]]]

    def select(self, coders: Iterable[object] | None = None, items: Iterable[object] | None = None) -> Ratings:
        """Only these coders and items. Units keep their codes, so selections of one study line up."""
        chosen = self.items
        if items is not None:
            names = tuple(self.items)
            wanted = positions("item", [items] if isinstance(items, str) else items, names)
            chosen = {names[code]: self.items[names[code]] for code in wanted}
        codes = list(range(len(self.coders))) if coders is None else self.coder_codes(coders)
        if codes == list(range(len(self.coders))):
            return replace(self, items=chosen)
        recode = np.full(len(self.coders), -1, np.int32)
        recode[codes] = np.arange(len(codes))
        kept = {name: _with_coders(item, recode) for name, item in chosen.items()}
        return self._with_coder_names({self.coders[code]: self.coders[code] for code in codes}, items=kept)

    def rename_coders(self, names: Mapping[str, str]) -> Ratings:
        return self._with_coder_names({coder: names.get(coder, coder) for coder in self.coders})

    def _with_coder_names(self, names: Mapping[str, str], **changes: Any) -> Ratings:
        for role in ("models", "references"):
            changes[role] = tuple(names[coder] for coder in getattr(self, role) if coder in names)
        if self.occasions:
            undated = tuple(names[coder] for coder in self.occasions.undated_coders if coder in names)
            changes["occasions"] = replace(self.occasions, undated_coders=undated)
        return replace(self, coders=tuple(names.values()), **changes)

    def on_units(self, keep: Array) -> Ratings:
        """Only the ratings of the units where ``keep`` is true."""
        return replace(self, items={name: item.where(keep[item.unit]) for name, item in self.items.items()})

    def context_codes(self, column: str) -> tuple[Array, pd.Index]:
        """Each unit's code in a context column (-1 where it is empty), and the values that the codes stand for."""
        if not len(self.context.columns):
            raise InputError(f"There is no context column “{column}”: {self.origin} has only ids and ratings.")
        name = self.context.columns[positions("context column", [column], tuple(self.context.columns))[0]]
        codes, values = pd.factorize(self.context[name].astype("str"), sort=True)
        return codes, values

    @cached_property
    def grouping_columns(self) -> list[str]:
        """The context columns whose values recur, such as a site or an interview."""
        counts = {name: (values.nunique(), values.count()) for name, values in self.context.items()}
        return [
            name for name, (n_values, n_units) in counts.items() if 1 < n_values < n_units and name != self.text_column
        ]

    @cached_property
    def nesting_column(self) -> str | None:
        """The first of several id columns, such as the interview of each segment, if its values recur."""
        ids = next((table.named(Role.ID) for table in self.reading.tables if table.rating_columns), [])
        return ids[0] if len(ids) > 1 and ids[0] in self.grouping_columns else None

    def texts(self, units: Array) -> Array:
        if self.text_column is None:
            return np.full(len(units), "", object)
        return self.context[self.text_column].iloc[units].astype("str").fillna("").to_numpy(object)

    def to_frame(self) -> pd.DataFrame:
        """A row per rating: ``id``, ``item``, ``coder``, ``label``, and ``occasion`` if there are any."""
        coders = pd.Index(self.coders)
        parts = []
        for item in self.items.values():
            order = np.lexsort((item.coder, item.unit))
            columns = {
                "id": self.units[item.unit[order]].astype("str"),
                "item": item.name,
                "coder": coders[item.coder[order]],
                "label": pd.Index(item.scale.labels, dtype="str")[item.label[order]],
            }
            if self.occasions:
                columns["id"] = self.occasions.subjects[self.occasions.subject_of_unit[item.unit[order]]]
                columns["occasion"] = pd.Index(self.occasions.names)[self.occasions.of_unit[item.unit[order]]]
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)


def _with_coders(item: Item, recode: Array) -> Item:
    coder = recode[item.coder]
    at = np.flatnonzero(coder >= 0)
    probabilities = {int(recode[code]): given for code, given in item.probabilities.items() if recode[code] >= 0}
    kept = replace(item, unit=item.unit[at], coder=coder[at], label=item.label[at], probabilities=probabilities)
    return replace(kept, read_codes=item.codes_as_read(np.argsort(recode)[(recode < 0).sum() :]))


def positions(what: str, wanted: Iterable[object], names: Collection[str]) -> list[int]:
    exact = {name: code for code, name in enumerate(names)}
    loose: dict[str, int] = {}
    codes = []
    for name in map(str, wanted):
        if name not in exact:
            loose = loose or {name_key(known): code for known, code in exact.items()}
            if name_key(name) not in loose:
                require_choice(what, name, names)
        codes.append(exact[name] if name in exact else loose[name_key(name)])
    return list(dict.fromkeys(codes))
