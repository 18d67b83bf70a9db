"""Qualtrics: a row for each response, below one or two further rows of header."""

import re

from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose.vocabulary import CODER_COLUMN, MAYBE_CODER_COLUMN, words
from reliability_core.sheets.tools.export import Export, Exports, Preset, Tool, context

OWN = re.compile(
    r"(start|end|recorded) ?date|status|ip ?address|progress|duration.*|finished|response ?id|recipient.+|"
    r"q (recaptcha|relevant|ballot|url|total duration|data policy|duplicate|lang|unanswered|straightlining).*|"
    r"external ?reference|location ?(lat|long)itude|distribution ?channel|user ?language|sc \d+|q \d.* do( .+)?|"
    r".+ ((first|last) click|page submit|click count)|q \d.* (browser|version|operating system|resolution)"
)
NO_RESPONSE = {"Survey Preview", "Survey Test", "Spam", "1", "2", "8"}  # by their words and by their codes


def wrote(export: Export) -> bool:
    return export.has("StartDate", "EndDate", "ResponseId")


def preset(export: Export, exports: Exports, stated: ReadOptions) -> Preset:
    starts = export.cells("StartDate").cells(slice(5))
    n_described = next((place for place, cell in enumerate(starts) if cell[:1].isdigit()), 0)
    options = ReadOptions(first_row=export.n_above + n_described + 1)
    statuses = set(export.cells("Status").cells(slice(n_described, None))) if export.has("Status") else set()
    if statuses & NO_RESPONSE and statuses - NO_RESPONSE - {""}:
        options = options.but(where={"Status": tuple(sorted(statuses - NO_RESPONSE))})
    roles = context([name for name in export.names if OWN.fullmatch(words(name))])
    for name in (name for name in export.names if n_described and name not in roles):
        cells = export.cells(name)
        wording, answers = cells.cells([0])[0], cells.take(slice(n_described, None))
        asks_who = wording in CODER_COLUMN or wording in MAYBE_CODER_COLUMN
        if asks_who and 1 < len(answers.used_texts()) <= len(answers) / 3:  # a response for each rating
            return Preset(roles | {name: "coder"}, options)
    return Preset(roles, options)


TOOL = Tool("Qualtrics", wrote, preset)
