"""What a lesson shows for its current settings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reliability_core.data.csv_file import csv_bytes
from reliability_core.data.ratings import Ratings
from reliability_core.measures.result import Agreement
from reliability_core.output.charts.specs import Chart
from reliability_core.project.study import Study
from reliability_core.sheets.files import SourceFile

NO_YES = ("no", "yes")


@dataclass(frozen=True, eq=False)
class Lesson:
    chart: Chart
    takeaway: str
    ratings: Ratings  # simulated
    formulas: tuple[str, ...] = ()  # LaTeX

    def study(self) -> Study:
        """The simulated ratings as a sheet with a column per coder."""
        item, units = self.ratings.item(), self.ratings.units
        labels = np.array([*item.scale.labels, ""])
        columns = {name: labels[item.labels_by(code, len(units))] for code, name in enumerate(self.ratings.coders)}
        file = SourceFile("simulated.csv", csv_bytes(pd.DataFrame({"id": units, **columns})))
        scale = {"level": item.scale.level, "labels": None if item.scale.is_continuous else list(item.scale.labels)}
        return Study((file,), {"columns": list(columns), **scale})


def interval_row(name: str, result: Agreement, metric: str, **more: str) -> dict[str, object]:
    return dict(zip(("estimate", "ci_lower", "ci_upper"), result.inference(metric)[0], strict=True), name=name, **more)
