"""The sample studies in ``sample_data``."""

from dataclasses import dataclass, field
from typing import Any

from reliability_core.about import DASHBOARD
from reliability_core.data.errors import require_choice
from reliability_core.project.settings import Settings
from reliability_core.project.state import ProjectState
from reliability_core.project.study import Study
from reliability_core.sheets.sources import open_files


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
    "readers": Sample(
        "Reader study (simulated)",
        "Three of five readers size, grade and screen each scan in three sessions, beside a gold coding.",
        ("reads.csv", "gold.csv", "codebook.csv"),
        {"occasion_col": "session"},
    ),
    "interviews": Sample(
        "Interviews (simulated)",
        "Three coders mark passages of their own choosing in 24 short interviews.",
        ("passages.csv", "texts.csv"),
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
        {"level": "nominal"},
    ),
}


def sample_project(name: str) -> ProjectState:
    require_choice("sample", name, SAMPLES)
    sample = SAMPLES[name]

    def study_of(files: tuple[str, ...]) -> Study:
        return Study(open_files([DASHBOARD / "sample_data" / name / file for file in files]), sample.reading)

    return ProjectState(
        study_of(sample.files), sample.settings, earlier=study_of(sample.earlier) if sample.earlier else None
    )
