"""Whole commands at one size and at ten times it. Run: python -m benchmarks.scaling [WORD]"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import studies
from benchmarks.timing import INTERCODER, duration, header, process, row

TEAM_AND_MODEL = partial(studies.themes, coders=("ana", "luis", "bea", "gpt"))
# The input, its larger number of units, and the command.
JOBS = {
    "agreement, usual study": (studies.themes, 20_000, ["agreement"]),
    "agreement, all metrics, BCa": (studies.themes, 20_000, ["agreement", "--metrics", "all", "--interval", "bca"]),
    "agreement, 4,000 sparse coders": (studies.crowd, 400_000, ["agreement"]),
    "pairs, 4,000 sparse coders": (studies.crowd, 400_000, ["agreement", "--table", "pairs", "--format", "csv"]),
    "agreement, 200 themes": (partial(studies.themes, n_items=200), 2_500, ["agreement"]),
    "agreement, 500 labels": (lambda n: studies.with_ids(studies.wide(n, 5, n_labels=500)), 400_000, ["agreement"]),
    "agreement, continuous scores": (studies.scores, 500_000, ["agreement", "--level", "interval"]),
    "reference, usual study": (studies.themes, 20_000, ["reference", "--format", "csv"]),
    "Dawid-Skene, 4,000 sparse coders": (
        studies.crowd,
        400_000,
        ["reference", "--method", "dawid_skene", "--format", "csv"],
    ),
    "validate, usual study": (TEAM_AND_MODEL, 20_000, ["validate"]),
    "report as Word, usual study": (TEAM_AND_MODEL, 20_000, ["report", "-o", "{}/out.docx"]),
    "report as Excel, usual study": (TEAM_AND_MODEL, 20_000, ["report", "-o", "{}/out.xlsx"]),
    "sample of 500": (
        partial(studies.themes, coders=("gpt",)),
        200_000,
        ["sample", "-n", "500", "--coders", "a,b", "-o", "{}/out.zip"],
    ),
}


def main() -> None:
    header("Command", "Units", "Time", "Memory", "Time against a tenth", "Memory against a tenth")
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, n_units, (command, *options)) in JOBS.items():
            if not all(word in name for word in sys.argv[1:]):
                continue
            costs = []
            for size in (n_units // 10, n_units):
                make(size).to_csv(path := Path(folder) / "ratings.csv", index=False)
                costs.append(process(*INTERCODER, command, path, *(each.format(folder) for each in options)))
            (small_time, small_memory), (time, memory) = costs
            row(
                name,
                f"{n_units:,}",
                duration(time),
                f"{memory:,.0f} MB",
                f"{time / small_time:.1f}x",
                f"{memory / small_memory:.1f}x",
            )


if __name__ == "__main__":
    main()
