"""Doubts of one kind are asked about together, so that one answer usually settles them all."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reliability_core.data.errors import Choice, Question
from reliability_core.data.wording import quoted, sentence_case

MOST_CHOICES, MOST_EXPLAINED = 6, 3
Answers = dict[str, str]


class Doubt(NamedTuple):
    name: str
    why: str  # the rest of a sentence that starts with the name
    answers: tuple[str, ...]  # the likeliest first


def ask_together(
    doubts: Sequence[Doubt],
    meanings: Mapping[str, str],
    headers: Mapping[str, Sequence[str]] | None = None,
    table: str = "",
    scope: Callable[..., dict[str, Any]] = dict,
) -> Question:
    """The answers are the roles of the ``headers`` behind each doubt or, without those, kinds of coder."""

    def options(answers: Answers) -> dict[str, Any]:
        if headers is None:
            return {"kinds": answers}
        return scope(roles={header: role for name, role in answers.items() for header in headers[name]})

    names_by_reason = defaultdict(list)
    for doubt in doubts:
        names_by_reason[doubt.why].append(doubt.name)
    sentences = []
    for why, names in list(names_by_reason.items())[:MOST_EXPLAINED]:
        subject = quoted(names) if len(names) == 1 else f"Each of {quoted(names)}"
        sentences.append(f"{subject} {why}.")
    sentences.append("What is it?" if len(doubts) == 1 else "What are they?")
    choices = [Choice(_caption(answers, meanings), options(answers)) for answers in _combinations(doubts)]
    columns = [header for doubt in doubts for header in (headers[doubt.name] if headers else [doubt.name])]
    return Question(" ".join(sentences), choices, table, columns)


def _combinations(doubts: Sequence[Doubt]) -> list[Answers]:
    """The likeliest answer for each, then the same answer for all, and then one answer changed."""
    likeliest = {doubt.name: doubt.answers[0] for doubt in doubts}
    offered = dict.fromkeys(answer for doubt in doubts for answer in doubt.answers)
    alike = [likeliest | {each.name: answer for each in doubts if answer in each.answers} for answer in offered]
    changed = [likeliest | {doubt.name: doubt.answers[1]} for doubt in doubts]
    distinct = {tuple(answers.values()): answers for answers in [likeliest, *alike, *changed]}
    return list(distinct.values())[:MOST_CHOICES]


def _caption(answers: Answers, meanings: Mapping[str, str]) -> str:
    if len(answers) == 1:
        return sentence_case(meanings[next(iter(answers.values()))])
    names_by_answer = defaultdict(list)
    for name, answer in answers.items():
        names_by_answer[answer].append(name)
    return "; ".join(f"{quoted(names, 4)}: {meanings[answer]}" for answer, names in names_by_answer.items())
