"""Sheets with their reading options, and the choices that hold for every result on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.options import meaning_options, plain
from reliability_core.sheets.read import Reader, read_ratings, restated
from reliability_core.sheets.sources import Source


@dataclass(frozen=True, eq=False)
class Study:
    """Sources with the options stated for them. They are read once.

    A ``reading`` is followed as it is. ``keeping`` is one whose rows and columns hold, under other options.
    """

    source: Source = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    reading: Reading | None = None
    keeping: Reading | None = None

    def __post_init__(self) -> None:
        options = dict(self.options)
        if (given := options.pop("reading", None)) is not None:
            object.__setattr__(self, "reading", reading := restated(Reading.of(given), options))
            options = meaning_options(reading)
        object.__setattr__(self, "options", plain(options))

    @property
    def files(self) -> tuple[SourceFile, ...]:
        """The sources, if all of them are files."""
        is_files = isinstance(self.source, tuple | list) and all(isinstance(part, SourceFile) for part in self.source)
        return tuple(self.source) if is_files else ()

    @cached_property
    def _outcome(self) -> tuple[Reader, Ratings | InputError]:
        reader = Reader(())
        try:
            if isinstance(self.source, Ratings):
                return reader, read_ratings(self.source, **self.options)
            reader = Reader(self.source)
            return reader, reader.replay(self.reading) if self.reading else reader.read(self.options, self.keeping)
        except InputError as error:
            return reader, error

    @property
    def reader(self) -> Reader:
        return self._outcome[0]

    @property
    def refusal(self) -> InputError | None:
        return self._outcome[1] if isinstance(self._outcome[1], InputError) else None

    @property
    def ratings(self) -> Ratings:
        if isinstance(self._outcome[1], InputError):
            raise self._outcome[1]
        return self._outcome[1]


@dataclass(frozen=True)
class Settings:
    """Choices that hold for every result. None leaves a choice to the data."""

    coders: tuple[str, ...] | None = None
    items: tuple[str, ...] | None = None
    metric: str | None = None
    weight: Any = "unweighted"
    interval: str = "bayes"
    conf_level: float = 0.95
    bootstrap: int = 1000
    seed: int = 0
    group: str | None = None
    method: str | None = None
    target: str | None = None
    models: tuple[str, ...] | None = None
    reference: str | None = None
    margin: float = 0.1
    epsilon: float = 0.2
    blanks_wrong: bool | None = None
    random_sample: bool = False
    hide_names: bool = False

    def changed(self, **changes: Any) -> "Settings":
        for name, value in changes.items():
            require_choice("setting", name, [setting.name for setting in fields(self)])
            if name in ("coders", "items", "models") and value is not None:
                changes[name] = (value,) if isinstance(value, str) else tuple(map(str, value))
            else:
                changes[name] = plain(value)
        return replace(self, **changes)

    @property
    def intervals(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("interval", "conf_level", "bootstrap", "seed", "group")}
