"""What a coder's columns of probabilities are the probabilities of."""

from itertools import permutations

import numpy as np

from reliability_core.data.errors import InputError
from reliability_core.data.labels import find_label, label_key, number, yes_or_no
from reliability_core.data.reading import ProbabilityReading
from reliability_core.data.wording import quoted
from reliability_core.sheets.apply.runs import Run
from reliability_core.sheets.propose import vocabulary


def probability_readings(item: str, runs: list[Run], coders: list[str]) -> list[ProbabilityReading]:
    found = []
    for run in (run for run in runs if run.probabilities):
        labels = list(dict.fromkeys(text for each in runs for text in each.cells.used_texts()))
        is_given = ~np.isnan(np.stack(list(run.probabilities.values()))).all(0)
        for coder in np.unique(run.coder[is_given]):
            own = run.take(np.flatnonzero(is_given & (run.coder == coder)))
            found.append(ProbabilityReading(coders[coder], item, *_columns_and_labels(own, labels)))
    return list(dict.fromkeys(found))


def _columns_and_labels(run: Run, labels: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    first = next(iter(run.probabilities))
    if run.table.expansion == "shares":
        targets = tuple(run.cells.used_texts())
        if len(targets) > 1:
            raise InputError(f"“{run.table.name}” has several targets for one item: {quoted(targets)}. Keep one.")
        return (first,), targets
    named = {header: label for header in run.probabilities if (label := _label_in(header, run, labels))}
    if named:
        return tuple(named), tuple(named.values())
    # The chosen one of two answers is never the less likely, so low values must be the probability of the other.
    two = _two_answers(labels)
    given = np.array([find_label(two, text) for text in run.cells.texts.to_pylist()])[run.cells.codes]
    for answer, other in permutations(range(len(two)), 2):
        values = run.probabilities[first][given == answer]
        if 2 * (values < 0.5).sum() > len(values):
            return (first,), (two[other],)
    return (first,), ()


def _two_answers(labels: list[str]) -> list[str]:
    """The two labels of a binary item, whatever refusals stand beside them."""
    distinct = list({label_key(label): label for label in labels}.values())
    sides = {side[0]: label for label in distinct[:30] if (side := yes_or_no([label]))}
    if len(sides) == 2 and sum(np.isfinite(number(label)) for label in distinct) <= 2:
        return [sides[False], sides[True]]
    return distinct if len(distinct) == 2 else []


def _label_in(header: str, run: Run, labels: list[str]) -> str | None:
    """What is left of the header once the words for probability and the rating column's name are gone."""
    rest = vocabulary.beyond(header, run.header).split()
    rest = [word for word in rest if word not in vocabulary.PROBABILITY and word not in ("of", "is")]
    if not rest:
        return None
    text = ("-" if header.endswith(f"_-{rest[-1]}") else "") + " ".join(rest)
    code = find_label(labels, text)
    if code is None:
        code = find_label([vocabulary.words(label) for label in labels[:1000]], text)
    if code is None:  # a label that nobody chose still takes its share of the probability
        return text if len(run.probabilities) > 1 else None
    return labels[code]
