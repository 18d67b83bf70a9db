"""The command's questions: put to the user at a terminal, and otherwise printed with the flags that answer them."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reliability_core.cli import progress
from reliability_core.cli.flags import flags_for
from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.wording import printable
from reliability_core.project.corrections.options import answered
from reliability_core.project.study import Study
from reliability_core.sheets.options import plain

Options = Mapping[str, Any]


def settled(study: Study) -> Study:
    while isinstance(question := study.refusal, Question):
        study = answered(study, ask(question, partial(_added_by, study)))
    return study


@progress.paused()
def ask(question: Question, to_add: Callable[[Options], Options] = dict) -> Choice:
    """``to_add`` gives those of a choice's options that the command does not have yet."""
    listed = [
        f"  {number}. {choice.caption}\n       {flags_for(to_add(choice.options))}"
        for number, choice in enumerate(question.choices, 1)
    ]
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("\n".join([f"{question.text} Add the flags of one choice:", *listed]))
    print(printable("\n".join([question.text, *listed])), file=sys.stderr)
    return question.choices[_ask_for_number(len(listed)) - 1]


def _added_by(study: Study, options: Options) -> Options:
    changes = _changes(study.options, plain(options))
    own = changes.get("tables", {})
    # What holds for every table needs no table's name.
    if own and own.keys() >= study.reader.tables.keys() and not study.options.get("tables"):
        first, *others = own.values()
        if all(other == first for other in others) and "skip" not in first:
            return {name: value for name, value in changes.items() if name != "tables"} | first
    return changes


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    changes = dict.fromkeys(old.keys() - new.keys())
    for name, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(name), dict):
            value = _changes(old[name], value) or old[name]
        if value != old.get(name):
            changes[name] = value
    return changes


def _ask_for_number(most: int) -> int:
    while True:
        print(f"Your choice (1 to {most}): ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not answer:
            raise InputError("The question was not answered.")
        if answer.strip() in map(str, range(1, most + 1)):
            return int(answer)
