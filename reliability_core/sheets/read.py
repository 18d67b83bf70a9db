"""Bytes to tables, tables to a ``Reading``, and that to ``Ratings``."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reliability_core.data.errors import Choice, InputError, Question, UnknownItems
from reliability_core.data.labels import item_phrase, name_key
from reliability_core.data.ratings import Ratings
from reliability_core.data.reading import Reading, TableReading
from reliability_core.data.wording import listing, quoted
from reliability_core.sheets.apply.assemble import assemble
from reliability_core.sheets.apply.runs import gather
from reliability_core.sheets.files import Parsing
from reliability_core.sheets.formats.table import Table
from reliability_core.sheets.options import ReadOptions, combined
from reliability_core.sheets.propose.proposer import Proposer
from reliability_core.sheets.sources import Source, open_source, tables_of, with_own_names

AFTER_READING = {"coders", "known_coders", "items", "level", "levels", "labels"}
MOST_QUESTIONS_AHEAD = 12


def _after_reading(given: Mapping[str, Any]) -> ReadOptions:
    given = {name: value for name, value in given.items() if value is not None and value is not False}
    if others := given.keys() - AFTER_READING:
        raise InputError(f"The reading is already settled, so {quoted(others)} cannot apply. Read the sheets afresh.")
    return ReadOptions.of(given)


def restated(reading: Reading, given: Mapping[str, Any]) -> Reading:
    """A reading with fewer coders or items, or with other scales."""
    options = _after_reading(given)
    for stated in options.item_readings():
        for own in (stated, *reading.items) if not stated.name else (stated,):
            own = reading.own_rules(own.name)
            reading = reading.with_rules(own.name, level=stated.level or own.level, labels=stated.labels or own.labels)
    return reading.but(
        only_coders=options.coders or reading.only_coders, only_items=options.items or reading.only_items
    )


def narrowed(source: Ratings, given: Mapping[str, Any]) -> Ratings:
    """Ratings that are already read, with fewer coders or items, or on other scales."""
    options = _after_reading(given)
    _require_known_items(source, options)
    ratings, stated = source.select(options.coders, options.items), Reading(items=options.item_readings())
    if not stated.items:
        return ratings
    items = {}
    for name, item in ratings.items.items():
        rules = stated.rules(name)
        items[name] = item.rescaled(rules.level, rules.labels or None)
    return replace(ratings, items=items)


def _require_known_items(ratings: Ratings, options: ReadOptions) -> None:
    known = set(map(name_key, ratings.items))
    orders = options.labels if isinstance(options.labels, dict) else {}
    stated = {"levels": list(options.levels), "labels": list(orders)}
    unknown = {option: [name for name in own if name_key(name) not in known] for option, own in stated.items()}
    names = list(dict.fromkeys([*unknown["levels"], *unknown["labels"]]))
    if names and options.items is None:
        items = listing(list(map(item_phrase, ratings.items)), 20)
        text = f"A level or an order is set for {quoted(names)}, but there is only {items}. Is that a slip?"
        forgotten = {option: dict.fromkeys(own) for option, own in unknown.items() if own}
        raise UnknownItems(text, [Choice(f"Forget it for {quoted(names)}", forgotten)], columns=names)


class Reader:
    """Keeps the tables, and what it has understood of each, for a page to show beside a question or a refusal."""

    def __init__(self, source: Source) -> None:
        self.opened = with_own_names(open_source(source))
        self.tables: dict[str, Table] = {}
        self.draft: dict[str, TableReading] = {}

    def read(self, given: Mapping[str, Any], keeping: Reading | None = None) -> Ratings:
        """``keeping`` is an earlier reading, whose rows and columns hold."""
        try:
            return self._attempt(given, keeping)
        except Question as question:
            raise self._with_outcomes(question, given) from None

    def replay(self, reading: Reading) -> Ratings:
        reading = self._fitted(reading)
        self.draft = {table.name: table for table in reading.tables}
        return assemble(gather(self.tables, reading.tables, reading.rename), reading)

    def _fitted(self, reading: Reading) -> Reading:
        """Parse the files as the reading says. The reading of a single table fits another of any name."""
        parsings = {table.name: Parsing(table.encoding, table.delimiter, table.records) for table in reading.tables}
        only = next(iter(parsings.values())) if len(parsings) == 1 else Parsing()
        self.tables = tables_of(self.opened, lambda name: parsings.get(name, only))
        if len(self.tables) == len(reading.tables) == 1:
            return reading.for_table(next(iter(self.tables)))
        if differing := self.tables.keys() ^ parsings.keys():
            raise InputError(
                f"The sheets and the saved reading differ in {quoted(sorted(differing))}. Read them afresh."
            )
        return reading

    def _attempt(self, given: Mapping[str, Any], keeping: Reading | None = None) -> Ratings:
        options = ReadOptions.of(given)

        if keeping:
            keeping = self._fitted(keeping)
        else:
            self.tables = tables_of(self.opened, options.parsing_of)
        proposer = Proposer(self.tables, options)
        self.draft = proposer.draft
        reading, gathered = proposer.keeping(keeping.tables) if keeping else proposer.propose()
        ratings = assemble(gathered, reading)
        _require_known_items(ratings, options)
        return ratings

    def _with_outcomes(self, question: Question, given: Mapping[str, Any]) -> Question:
        """Each choice with the earlier answers, and with the size of what it would read."""
        choices, shown = [], None
        for choice in question.choices:
            options = combined(given, choice.options)
            size = self._size(options)
            shown = shown or (self.tables, self.draft)
            choices.append(Choice(f"{choice.caption} ({size})" if size else choice.caption, options))
        self.tables, self.draft = shown or (self.tables, self.draft)
        return type(question)(question.text, choices, question.table, question.columns)

    def _size(self, options: Mapping[str, Any]) -> str:
        """Of what would be read if any further questions got their likeliest answers."""
        for _ in range(MOST_QUESTIONS_AHEAD):
            try:
                ratings = self._attempt(options)
            except Question as question:
                options = combined(options, question.choices[0].options)
            except InputError:
                break
            else:
                return ratings.size_in_words
        return ""
