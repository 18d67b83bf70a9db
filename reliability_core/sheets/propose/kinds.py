"""Which coders are models or references. A coder is human unless two signs say otherwise."""

import numpy as np

from reliability_core.data.labels import name_key
from reliability_core.sheets.apply.runs import Gathered
from reliability_core.sheets.options import ReadOptions, by_name
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.doubts import Doubt, ask_together
from reliability_core.sheets.propose.vocabulary import Sign, coder_sign

HUMAN, MODEL, REFERENCE = "human", "model", "reference"
MEANINGS = {HUMAN: "a person who coded", MODEL: "a model", REFERENCE: "a final coding, kept as a reference"}
LARGEST_TEAM = 12  # in a crowd, an odd name means nothing


def settle_kinds(gathered: Gathered, options: ReadOptions, may_ask: bool) -> dict[str, str]:
    """The kind of each coder about whom there is something to say."""
    stated = dict.fromkeys(options.references or (), REFERENCE) | dict.fromkeys(options.models or (), MODEL)
    stated = {name_key(name): kind for name, kind in (stated | options.kinds).items()}
    in_columns, flagged = _coders_of_columns(gathered, options)
    kinds, doubts = {}, []
    for name in gathered.coders:
        verdict: str | Doubt | None = stated.get(name_key(name))
        if options.references is None and name_key(name) in flagged:
            verdict = verdict or REFERENCE
        elif options.references is None and name_key(name) not in in_columns:
            verdict = verdict or _as_reference(name, gathered.coders)
        if options.models is None and vocabulary.may_be_no_person(name):
            verdict = verdict or _as_model(name, gathered)
        if isinstance(verdict, str):
            kinds[name] = verdict
        elif verdict and may_ask and name_key(name) not in options.named_coders:
            doubts.append(verdict)
    if doubts:
        raise ask_together(doubts, MEANINGS)
    return kinds


def _coders_of_columns(gathered: Gathered, options: ReadOptions) -> tuple[set[str], set[str]]:
    """The coders whose columns have been judged already, and those found to be references."""
    judged, flagged = set(), set()
    for table in (kept.reading for kept in gathered.kept):
        for column in table.rating_columns:
            coder = column.coder or ""
            key = name_key(by_name(options.rename, coder) or coder)
            if column.is_reference:
                flagged.add(key)
            if table.layout not in ("sheets", "applied"):
                judged.add(key)
    return judged, flagged


def _as_reference(name: str, everyone: list[str]) -> str | Doubt | None:
    """For a coder who is a sheet, or a value in a column."""
    if vocabulary.may_be_no_person(name) and (name in vocabulary.GOLD or name in vocabulary.ONLY_SETTLED):
        return REFERENCE
    if not 2 < len(everyone) <= LARGEST_TEAM:
        return None
    others = [other for other in everyone if other != name]
    if name in vocabulary.SETTLED and not any(other in vocabulary.SETTLED for other in others):
        return Doubt(name, "is named like a final coding", (REFERENCE, HUMAN))
    is_series = all(coder_sign(other) is Sign.STRONG and other in vocabulary.WHO for other in others)
    if (is_series and not coder_sign(name)) or name in vocabulary.ASIDE or name in vocabulary.ADDS_UP:
        return Doubt(name, "is not named like the other coders", (REFERENCE, HUMAN))
    return None


def _as_model(name: str, gathered: Gathered) -> str | Doubt | None:
    """No person is called gpt, but some are called Claude."""
    if name in vocabulary.MODEL:
        return MODEL
    if name not in vocabulary.MAYBE_MODEL:
        return None
    code = gathered.coders.index(name)
    stated = (values[run.coder == code] for run in gathered.runs for values in run.probabilities.values())
    n_models = sum(other in vocabulary.MODEL for other in gathered.coders)
    if any(np.isfinite(values).any() for values in stated) or n_models == len(gathered.coders) - 1 > 1:
        return MODEL
    is_among_people = not n_models and any(map(vocabulary.is_person, gathered.coders))
    return Doubt(name, "may be a person or a model", (HUMAN, MODEL) if is_among_people else (MODEL, HUMAN))
