"""Sheets with the options stated for them, and the ratings or the refusal that they give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from reliability_core.data.errors import InputError
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading
from reliability_core.meeting.review import Reviewer
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.options import meaning_options, plain
from reliability_core.sheets.read import Reader, narrowed, restated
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
        given = options.pop("reading", None)
        if given is not None:
            reading = restated(Reading.of(given), options)
            object.__setattr__(self, "reading", reading)
            options = meaning_options(reading)
        object.__setattr__(self, "options", plain(options))

    @property
    def files(self) -> tuple[SourceFile, ...]:
        """The sources, if all of them are files."""
        if isinstance(self.source, tuple | list) and all(isinstance(part, SourceFile) for part in self.source):
            return tuple(self.source)
        return ()

    @cached_property
    def _outcome(self) -> tuple[Reader, Ratings | InputError]:
        reader = Reader(())
        try:
            if isinstance(self.source, Ratings):
                return reader, narrowed(self.source, self.options)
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

    @cached_property
    def reviewer(self) -> Reviewer:
        return Reviewer(self.ratings)
