"""Google Forms: a row for each response. A quiz adds its score, and a score and feedback for each question."""

import re

from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.tools.export import Export, Exports, Preset, Tool, context

POINTS = re.compile(r"([\d.,]+|--) / \d+")


def _quiz_columns(export: Export) -> list[str]:
    totals = [name for name in export.names[1:3] if name.lower() in ("score", "total score")]
    totals = [name for name in totals if all(map(POINTS.fullmatch, export.cells(name).used_texts(20)))]
    questions = [name for name in export.names if export.has(f"{name} [Score]", f"{name} [Feedback]")]
    return totals + [f"{name} [{part}]" for name in questions for part in ("Score", "Feedback")]


def _address(export: Export) -> str | None:
    return next(filter(export.has, ("Email Address", "Username")), None)


def wrote(export: Export) -> bool:
    """Without a quiz or addresses, the responses are a plain sheet."""
    return export.has("Timestamp") and bool(_address(export) or _quiz_columns(export))


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    roles, address = context(_quiz_columns(export)), _address(export)
    if address and 1 < len(export.values(address)) <= len(export.cells(address)) / 3:
        roles |= {address: "coder", "Timestamp": "context"}
    return Preset(roles)


TOOL = Tool("Google Forms", wrote, preset)
