"""Sheets with the options stated for them, and the ratings or the refusal that they give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from reliability_core.data.errors import Choice, InputError, MarkedPassages, Question
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading
from reliability_core.data.spans import Spans
from reliability_core.meeting.review import Reviewer
from reliability_core.sheets.files import SourceFile
from reliability_core.sheets.options import ReadOptions, combined, meaning_options, plain
from reliability_core.sheets.read import Reader, narrowed, restated
from reliability_core.sheets.sources import Source
from reliability_core.spans.cutting import cut_into
from reliability_core.spans.reading.read import read_spans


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
    def _reader(self) -> Reader:
        return Reader(() if isinstance(self.source, Ratings | Spans) else self.source)

    @cached_property
    def _passages(self) -> Spans | InputError | None:
        if isinstance(self.source, Spans):
            return self.source
        if isinstance(self.source, Ratings) or self.reading or self.keeping:
            return None
        try:
            return read_spans(self._reader.opened, ReadOptions.of(self.options))
        except Question as question:
            choices = [Choice(each.caption, combined(self.options, each.options)) for each in question.choices]
            return Question(question.text, choices, question.table)
        except InputError as error:
            return error

    @property
    def spans(self) -> Spans | None:
        """The marked passages, if that is what the files hold."""
        return self._passages if isinstance(self._passages, Spans) else None

    @property
    def holds_passages(self) -> bool:
        """Even if they cannot be read."""
        return self._passages is not None

    @property
    def is_marked(self) -> bool:
        """Whether it holds passages that have not been cut into units."""
        return isinstance(self.refusal, MarkedPassages)

    @cached_property
    def _outcome(self) -> tuple[Reader, Ratings | InputError]:
        reader = Reader(())
        try:
            if isinstance(self.source, Ratings):
                return reader, narrowed(self.source, self.options)
            if self._passages is not None:
                return reader, self._cut(self._passages)
            reader = self._reader
            return reader, reader.replay(self.reading) if self.reading else reader.read(self.options, self.keeping)
        except InputError as error:
            return reader, error

    def _cut(self, spans: Spans | InputError) -> Ratings:
        if isinstance(spans, InputError):
            raise spans
        options = ReadOptions.of(self.options)
        if options.cut is None:
            raise MarkedPassages(
                "These are passages that each coder marked, not ratings of fixed units. Measure them as they are, with "
                "span_agreement() or “intercoder spans”, or cut them into sentences or paragraphs.",
                see=["cut"],
            )
        return cut_into(spans, options.cut).select(options.coders)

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
