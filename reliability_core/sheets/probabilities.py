"""Work out what a coder's columns of probabilities are the probabilities of."""

from collections import defaultdict
from itertools import permutations

import numpy as np

from reliability_core.arrays import Array
from reliability_core.errors import InputError
from reliability_core.labels import find_label, yes_or_no
from reliability_core.ratings import Probabilities
from reliability_core.scale import Scale
from reliability_core.sheets import vocabulary
from reliability_core.sheets.roles import SOFT_COLUMN
from reliability_core.sheets.runs import Run
from reliability_core.wording import quoted


def read_probabilities(runs: list[Run], labels: list[Array], scale: Scale) -> dict[int, Probabilities]:
    """``labels`` holds each run's label codes, -1 where there is none."""
    found: dict[int, list[Probabilities]] = defaultdict(list)
    for run, label in zip(runs, labels, strict=True):
        if not run.probabilities:
            continue
        values = np.column_stack(list(run.probabilities.values()))
        given = ~np.isnan(values).all(1)
        for coder in np.unique(run.coder[given]):
            at = np.flatnonzero(given & (run.coder == coder))
            names, columns = _targets(run, at, label[at], values[at], scale)
            found[int(coder)].append(Probabilities(run.unit[at], names, values[at][:, columns]))
    return {coder: _joined(parts) for coder, parts in found.items()}


def _joined(parts: list[Probabilities]) -> Probabilities:
    alike = [part for part in parts if part.labels == parts[0].labels]
    units, first = np.unique(np.concatenate([part.unit for part in alike]), return_index=True)
    return Probabilities(units, parts[0].labels, np.concatenate([part.values for part in alike])[first])


def _targets(run: Run, at: Array, label: Array, values: Array, scale: Scale) -> tuple[tuple[str, ...], list[int]]:
    """The labels that the columns stand for (none: the chosen answer), and which columns to keep."""
    sheet, headers = run.reading.sheet, list(run.probabilities)
    if SOFT_COLUMN in headers:
        targets = set(run.cells.cells(at))
        if len(targets) > 1:
            raise InputError(f"“{sheet.name}” has several targets for “{run.item}”: {quoted(targets)}. Keep one.")
        return (targets.pop(),), [headers.index(SOFT_COLUMN)]
    named = {index: name for index, header in enumerate(headers) if (name := _label_in(header, run, scale))}
    if named:
        sheet.note(
            f"Read {quoted([headers[index] for index in named])} as the probabilities of {quoted(named.values())}."
        )
        return tuple(named.values()), list(named)
    # The chosen one of two answers is never the less likely, so low values must be the probability of the other.
    for answer, other in permutations(_two_answers(scale), 2):
        stated = values[(label == answer) & ~np.isnan(values[:, 0]), 0]
        if 2 * (stated < 0.5).sum() > len(stated):
            sheet.note(f"Read “{headers[0]}” as the probability of “{scale.labels[other]}” for “{run.item}”.")
            return (scale.labels[other],), [0]
    sheet.note(f"Read “{headers[0]}” as the probability of the answer given for “{run.item}”.")
    return (), [0]


def _two_answers(scale: Scale) -> tuple[int, ...]:
    """The two labels of a binary item, whatever refusals stand beside them."""
    if (scale.n_declared or len(scale)) == 2:
        return 0, 1
    sides = {side[0]: code for code, label in enumerate(scale.labels[:30]) if (side := yes_or_no([label]))}
    is_numbered = np.isfinite(scale.scores).sum() > 2
    return (sides[False], sides[True]) if len(sides) == 2 and not scale.n_declared and not is_numbered else ()


def _label_in(header: str, run: Run, scale: Scale) -> str | None:
    """What is left of the header once the words for probability and the rating column's name are gone."""
    rest = f" {vocabulary.words(header)} ".replace(f" {vocabulary.words(run.header)} ", " ", 1).split()
    rest = [word for word in rest if word not in vocabulary.PROBABILITY and word not in ("of", "is")]
    if not rest:
        return None
    text = ("-" if header.endswith(f"_-{rest[-1]}") else "") + " ".join(rest)
    code = find_label(scale.labels, text)
    if code is None:
        code = find_label([vocabulary.words(label) for label in scale.labels[:1000]], text)
    if code is None:  # a label that nobody chose still takes its share of the probability
        return text if len(run.probabilities) > 1 else None
    return scale.labels[code]
