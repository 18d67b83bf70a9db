"""From a source to ``Spans``, if it holds any."""

from collections.abc import Sequence
from dataclasses import replace

from reliability_core.data.errors import InputError
from reliability_core.data.spans import Spans
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.sources import Opened
from reliability_core.spans.reading.assemble import assemble
from reliability_core.spans.reading.find import Finder


def read_spans(opened: Sequence[Opened], options: ReadOptions) -> Spans | None:
    finder = Finder(opened, options)
    found = finder.marks()
    if finder.unopened and (found or finder.is_stated):
        raise finder.unopened[0]
    if found:
        spans = assemble(found, finder.companions(found), options, finder.log)
        if finder.sheets:
            first = finder.sheets[0]
            spans = replace(spans, headers=tuple(first.sheet.columns), roles=first.roles)
        return spans
    if finder.is_stated:
        raise InputError("No marked passages were found. A sheet of them needs the columns start, end and code.")
    return None
