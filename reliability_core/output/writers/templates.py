"""Empty sheets in the layout of a sample."""

import pandas as pd

from reliability_core.data.csv_file import csv_bytes
from reliability_core.project.samples import sample_project
from reliability_core.project.saving import zipped

TEMPLATE_ROWS = 12


def template(name: str) -> bytes:
    """A zip of the sample's sheets with their headers and a few ids, and its codebook."""
    files = {}
    for file in sample_project(name).study.files:
        header, *rows = file.tables()[0].rows(slice(TEMPLATE_ROWS + 1))
        frame = pd.DataFrame(rows, columns=header)
        frame[frame.columns[1:].drop(["session", "rater", "coder"], errors="ignore")] = ""
        files[file.name] = file.data if file.name == "codebook.csv" else csv_bytes(frame)
    return zipped(files)
