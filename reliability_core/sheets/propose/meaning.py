"""What the cells mean: marks for "not coded", numbers with separators, lists of labels, ticks and probabilities."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import label_key, name_key, number, numbers, yes_or_no
from reliability_core.data.reading import Reading
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.cells import GROUPED_BY, is_grouped, relabelled
from reliability_core.sheets.apply.one_of import has_one_tick_each, only_ticks, ticked_texts
from reliability_core.sheets.apply.runs import Gathered, Run
from reliability_core.sheets.options import ReadOptions, by_name
from reliability_core.sheets.profile import FEW_ROWS, LIST_MARKS, MOST, SAMPLED_TEXTS, are_lists, parts_of
from reliability_core.sheets.propose.kinds import MODEL, REFERENCE, settle_kinds
from reliability_core.sheets.propose.pool import PooledSheet
from reliability_core.sheets.propose.probabilities import probability_readings
from reliability_core.sheets.propose.ticks import find_ticks

DASHES = frozenset({"-", "--", "–", "—", "?"})
OUT_OF_RANGE = frozenset({"99", "999", "-9", "-99", "-999"})
MOST_TEXTS = 20 * SAMPLED_TEXTS
IN_USUAL_ORDER = 0.95  # of the cells: with fewer, coders plainly list the same labels in any order
Texts = Counter[str]

MARKS_IN_RATINGS = f"{LIST_MARKS}\n"  # only there, as any text has lines


def complete(gathered: Gathered, members: Mapping[str, PooledSheet], options: ReadOptions) -> Reading:
    """The whole reading, around the tables that have been gathered."""
    may_ask = not all(member.is_fully_stated for member in members.values())
    reading = _as_stated(gathered, members, options, settle_kinds(gathered, options, may_ask))
    wanted = set(map(name_key, options.items or ()))
    chosen = {item: runs for item, runs in gathered.by_item.items() if name_key(item) in wanted} or gathered.by_item
    if options.value_labels is None:
        for runs in chosen.values():
            _ask_about_value_labels(runs)
    by_item = {item: relabelled(item, runs, reading, []) for item, runs in chosen.items()}
    texts = {item: _texts(runs) for item, runs in by_item.items()}
    if options.decimal is None:
        reading = _with_decimal_marks(reading, by_item, texts)
    splits = _stated_splits(by_item, texts, members)
    for item, marks in splits.items():
        reading = reading.with_rules(item, split=marks)
    plain = {item: runs for item, runs in by_item.items() if item not in splits and not runs[0].table.expansion}
    if may_ask:
        unsplit = {item: runs for item, runs in plain.items() if members[runs[0].table.name].options.split is None}
        _ask_about_lists(unsplit, texts)
    if may_ask and options.one_of is None and not options.items:
        _ask_about_one_tick({item: runs for item, runs in plain.items() if yes_or_no(texts[item])})
    plain = {item: runs for item, runs in plain.items() if item not in (options.one_of or ())}
    ticks = find_ticks(plain, gathered.coders, reading.models, members)
    if may_ask and options.missing is None:
        _ask_about_placeholders({item: runs for item, runs in plain.items() if not reading.rules(item).labels}, texts)
    probabilities = [
        each for item, runs in by_item.items() for each in probability_readings(item, runs, gathered.coders)
    ]
    return reading.but(ticks=ticks, probabilities=tuple(probabilities))


def _as_stated(
    gathered: Gathered, members: Mapping[str, PooledSheet], options: ReadOptions, kinds: Mapping[str, str]
) -> Reading:
    """Before any look at the cells."""
    return Reading(
        tuple(kept.reading for kept in gathered.kept),
        rename=tuple(options.rename.items()),
        models=tuple(coder for coder, kind in kinds.items() if kind == MODEL),
        references=tuple(coder for coder, kind in kinds.items() if kind == REFERENCE),
        missing=options.missing or (),
        value_labels=options.value_labels,
        one_of=options.one_of,
        items=options.item_readings(),
        uncoded_blanks=tuple(name for name, member in members.items() if member.options.blanks == "missing"),
        only_coders=options.coders,
        only_items=options.items,
    )


def _with_decimal_marks(reading: Reading, by_item: Mapping[str, list[Run]], texts: Mapping[str, Texts]) -> Reading:
    for item, runs in by_item.items():
        if decimal := _decimal_mark(runs, texts[item]):
            reading = reading.with_rules(item, decimal=decimal)
    return reading


def _texts(runs: list[Run]) -> Texts:
    """The item's texts with their counts. Of measurements, the first few thousand."""
    texts: Texts = Counter()
    for run in runs:
        if len(texts) < MOST_TEXTS:
            texts.update(run.cells.used_texts(MOST_TEXTS))
    return texts


def _about(text: str, choices: list[Choice], runs: list[Run]) -> Question:
    return Question(text, choices, runs[0].table.name, [run.header for run in runs])


def _ask_about_value_labels(runs: list[Run]) -> None:
    first: dict[str, tuple[str, Run]] = {}
    for run in runs:
        codes = {label_key(word): code for code, word in run.cells.words.items()}
        for word, code in codes.items() if len(codes) == len(run.cells.words) else ():
            other_code, other = first.setdefault(word, (code, run))
            if other_code != code:
                text = f"“{word}” is code {other_code} in “{other.header}”, and code {code} in “{run.header}”."
                choices = [Choice(f"The {each}", {"value_labels": each}) for each in ("words", "codes")]
                raise _about(f"{text} Which are compared?", choices, [other, run])


def _decimal_mark(runs: list[Run], texts: Texts) -> str | None:
    """Where numbers have their thousands marked. With three digits after the only mark, nobody can tell."""
    for mark, other in GROUPED_BY.items():
        marked = [text for text in texts if mark in text and text[-1].isdigit() and text.lstrip("-−+")[:1].isdigit()]
        if not marked or not all(is_grouped(text, mark) for text in marked):
            continue
        if any(other in text or text.count(mark) > 1 for text in marked):
            return other
        has_hundreds = any(len(text) == 3 and text.isdigit() for text in texts)
        if mark == "," or has_hundreds:
            choices = [
                Choice(f"Thousands: it is {marked[0].replace(mark, '')}", {"decimal": other}),
                Choice(f"Decimals: it is a little over {marked[0].partition(mark)[0]}", {"decimal": mark}),
            ]
            raise _about(
                f"The ratings hold “{marked[0]}”. Does the “{mark}” mark thousands or decimals?", choices, runs
            )
    return None


def _stated_splits(
    by_item: Mapping[str, list[Run]], texts: Mapping[str, Texts], members: Mapping[str, PooledSheet]
) -> dict[str, tuple[str, ...]]:
    """The items whose cells hold several labels, each with the separators that the user or the format gives."""
    splits, for_all = {}, {}
    for item, runs in by_item.items():
        own = [members[run.table.name] for run in runs]
        marks = next(filter(None, (member.sheet.table.split or member.options.split for member in own)), ())
        if isinstance(marks, dict):
            marks = by_name(marks, item) or ()
        elif marks and own[0].options.split:
            for_all[item] = marks
        if any(mark in text for mark in marks for text in texts[item]):
            splits[item] = marks
    return splits or for_all


def _ask_about_lists(by_item: Mapping[str, list[Run]], texts: Mapping[str, Texts]) -> None:
    words = {item: [text for text in texts[item] if np.isnan(number(text))][:SAMPLED_TEXTS] for item in by_item}
    marks = {item: _marks_in(own) for item, own in words.items() if are_lists(own, MARKS_IN_RATINGS)}
    if not marks:
        return
    first = next(iter(marks))
    is_same_for_all = len(marks) == len(texts) and all(own == marks[first] for own in marks.values())
    choices = [
        Choice("Several labels: each becomes a yes/no item", {"split": marks[first] if is_same_for_all else marks}),
        Choice("One label: coders agree only if they wrote the same", {"split": []}),
    ]
    if 2 * sum(_are_sets(texts[item]) for item in marks) <= len(marks):
        choices.reverse()
    example = next(text for text in words[first] if len(parts_of(text, MARKS_IN_RATINGS)) > 1)
    text = f"Some cells hold several labels, such as {quoted([example])}. How do they count?"
    raise _about(text, choices, [run for item in marks for run in by_item[item]])


def _ask_about_one_tick(by_item: Mapping[str, list[Run]]) -> None:
    """Yes/no items of which every coder always ticks exactly one."""
    if len(by_item) < 3:
        return
    n_rows = sum(len(run.unit) for run in next(iter(by_item.values())))
    n_ticks = 0
    runs = [run for own in by_item.values() for run in own]
    for run in runs:
        n_ticks += run.cells.counts[ticked_texts(run)].sum()
        if n_ticks > n_rows:
            return
    ticks = list(map(only_ticks, runs))
    if n_ticks >= max(2 * FEW_ROWS, MOST * n_rows) and has_one_tick_each(ticks):
        choices = [
            Choice("The labels of one item", {"one_of": list(by_item)}),
            Choice("Each is a yes/no item", {"one_of": []}),
        ]
        raise _about(f"Nobody ticks more than one of {quoted(by_item)} for a unit. What are they?", choices, runs)


def _are_sets(texts: Texts) -> bool:
    """Whether lists are the rule, or often come in another order, which as one label would be a disagreement."""
    commonest = {frozenset(parts_of(text)): count for text, count in reversed(texts.most_common())}
    n_lists = sum(count for text, count in texts.items() if len(parts_of(text, MARKS_IN_RATINGS)) > 1)
    return n_lists > texts.total() / 3 or sum(commonest.values()) < IN_USUAL_ORDER * texts.total()


def _marks_in(texts: list[str]) -> list[str]:
    """The first mark that is used, and any other that joins labels which also stand apart."""
    first, *others = (mark for mark in MARKS_IN_RATINGS if any(mark in text for text in texts))
    parts = {label_key(part) for text in texts for part in parts_of(text, first)}
    joining = [mark for mark in others if any(mark in part and parts >= set(parts_of(part, mark)) for part in parts)]
    return [first, *joining]


def _ask_about_placeholders(by_item: Mapping[str, list[Run]], texts: Mapping[str, Texts]) -> None:
    """A dash, or a 99 among small numbers, is how many people write "not coded"."""
    found: dict[str, list[Run]] = {}
    for item, runs in by_item.items():
        marks = DASHES & texts[item].keys() if "+" not in texts[item] else set()
        if codes := OUT_OF_RANGE & texts[item].keys():
            others = np.abs(numbers(list(texts[item].keys() - codes)))
            marks |= {code for code in codes if not (others > abs(number(code)) / 2).any()}
        for mark in sorted(marks):
            found.setdefault(mark, []).extend(run for run in runs if mark in run.cells.used_texts())
    if found:
        choices = [Choice("Not coded", {"missing": list(found)}), Choice("A label like any other", {"missing": []})]
        runs = [run for own in found.values() for run in own]
        raise _about(f"Some ratings are {quoted(found, last='or')}. What does that mean?", choices, runs)
