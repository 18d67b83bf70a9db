"""The sample studies in ``sample_data``, and empty templates in their layouts."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from reliability_core.about import DASHBOARD
from reliability_core.data.errors import require_choice
from reliability_core.output.writers.csv_file import csv_bytes
from reliability_core.project.saving import zipped
from reliability_core.project.state import Project
from reliability_core.project.study import Settings, Study
from reliability_core.sheets.files import SourceFile

TEMPLATE_ROWS = 12


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    files: tuple[str, ...]
    reading: dict[str, Any] = field(default_factory=dict)
    earlier: tuple[str, ...] = ()
    settings: Settings = Settings()


SAMPLES = {
    "themes": Sample(
        "Survey themes (simulated)",
        "Three coders' own sheets and two models with probabilities, on five yes/no themes in open answers.",
        ("coder_a.csv", "coder_b.csv", "coder_c.csv", "model_large.csv", "model_small.csv", "codebook.csv"),
        settings=Settings(random_sample=True),
    ),
    "rubric": Sample(
        "Essay rubric (simulated)",
        "Four raters score essays on an ordered rubric, in two rounds with a meeting between them.",
        ("round_2.csv", "codebook.csv"),
        earlier=("round_1.csv", "codebook.csv"),
    ),
    "fleiss1971": Sample(
        "Diagnoses (Fleiss, 1971)",
        "Six diagnoses for each of 30 patients, as counts. Psychological Bulletin, 76(5), 378–382.",
        ("diagnoses.csv",),
        {"layout": "counts"},
    ),
    "krippendorff2011": Sample(
        "Gaps (Krippendorff, 2011)",
        "Four observers and twelve units, with missing ratings. From “Computing Krippendorff's alpha-reliability”.",
        ("observers.csv",),
    ),
}


def load_sample(name: str) -> Project:
    """One of ``themes``, ``rubric``, ``fleiss1971`` and ``krippendorff2011``."""
    require_choice("sample", name, SAMPLES)
    sample, folder = SAMPLES[name], DASHBOARD / "sample_data" / name
    later, earlier = (
        Study(tuple(SourceFile.open(folder / file) for file in files), sample.reading)
        for files in (sample.files, sample.earlier)
    )
    return Project(later, sample.settings, earlier=earlier if sample.earlier else None)


def template(name: str) -> bytes:
    """A zip of the sample's sheets with their headers and a few ids, and its codebook."""
    files = {}
    for file in load_sample(name).study.files:
        header, *rows = file.tables()[0].rows(slice(TEMPLATE_ROWS + 1))
        frame = pd.DataFrame(rows, columns=header)
        frame[frame.columns[1:].drop("rater", errors="ignore")] = ""
        files[file.name] = file.data if file.name == "codebook.csv" else csv_bytes(frame)
    return zipped(files)
