"""What many labels cost. Run: python -m benchmarks.many_labels"""

import pandas as pd

import reliability_core as rc
from benchmarks import studies
from benchmarks.timing import header, ratio, seconds


def excel_report(n_labels: int) -> float:
    items = {f"item{seed}": studies.wide(2000, 3, seed=100 + seed, n_labels=n_labels).stack() for seed in range(12)}
    sheet = pd.DataFrame(items).reset_index(names=["id", "coder"])
    ratings = rc.read_ratings(sheet, id_col="id", coder_col="coder", level="nominal")
    return seconds(lambda: rc.report(ratings).to_bytes("xlsx"))


def plan(n_labels: int) -> float:
    return seconds(lambda: rc.plan_study(0.7, [1] * n_labels))


if __name__ == "__main__":
    header("Job", "Intercoder", "Compared with", "Time as a multiple", "Target")
    ratio("Excel report, 12 items of 400 labels, 2,000 x 3", excel_report(400), "5 labels", excel_report(5), 3)
    ratio("Plan with 25 labels", plan(25), "3 labels", plan(3), 4)
