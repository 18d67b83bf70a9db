"""Tables to standard output or a file, and notes to standard error."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reliability_core.cli import progress
from reliability_core.data.csv_file import csv_bytes, csv_text
from reliability_core.data.errors import InputError, require_choice
from reliability_core.data.wording import printable
from reliability_core.output.document import Table
from reliability_core.output.views.common import without_unnamed_item
from reliability_core.project.saving import save_file


@progress.paused()
def tell(*notes: object) -> None:
    for note in filter(None, notes):
        print(printable(str(note)), file=sys.stderr)


def write_table(
    frame: pd.DataFrame, arguments: Namespace, notes: Sequence[str], readable: pd.DataFrame | None = None
) -> None:
    """A printed table ends with what was left out. Formats for programs leave that to standard error."""
    format = output_format(arguments)
    if format == "table":
        shown = without_unnamed_item(frame if readable is None else readable)
        lines = [Table.of("", "", shown).text(), *map(printable, notes)]
        content = "".join(f"{line}\n" for line in lines).encode()
    else:
        content = _for_programs(frame, format, arguments)
        tell(*notes)
    if arguments.output:
        save_file(arguments.output, content)
    else:
        _write_out(content)


def output_format(arguments: Namespace) -> str:
    suffix = Path(arguments.output or "").suffix.lower().lstrip(".")
    format = arguments.format or ("table" if suffix in ("", "txt") else suffix)
    require_choice("output format", format, ("table", "csv", "json", "xlsx"))
    return format


def _for_programs(frame: pd.DataFrame, format: str, arguments: Namespace) -> bytes:
    if format == "xlsx":
        from reliability_core.output.writers.excel import frame_workbook

        return frame_workbook(arguments.table.capitalize(), frame)
    if format == "csv":
        return csv_bytes(frame) if arguments.output else csv_text(frame).encode()
    plain = frame.replace([np.inf, -np.inf], np.nan).astype(object)
    records = plain.where(plain.notna(), None).to_dict("records")
    return f"{json.dumps(records, indent=1, ensure_ascii=False)}\n".encode()


@progress.paused()
def _write_out(content: bytes) -> None:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with --output.")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):  # a reader such as head has had enough
            raise InputError(f"The result cannot be written: {error.strerror}. Name a file with --output.") from None
