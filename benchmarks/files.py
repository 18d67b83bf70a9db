"""Reading, start-up and validation against their floors. Run: python -m benchmarks.files"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook

import reliability_core as rc
from benchmarks import studies
from benchmarks.timing import INTERCODER, duration, header, process, row, seconds


def ratio(job: str, own: float, floor_name: str, floor: float, target: float) -> None:
    row(job, duration(own), floor_name, f"**{own / floor:.2f}x**", f"{target}x")


def reading(folder: Path) -> None:
    sheets = {
        "wide": studies.with_ids(studies.wide(200_000, 5)),
        "long": studies.crowd(200_000, 50),
        "a column per theme": studies.themes(12_500),
    }
    for name, frame in sheets.items():
        frame.to_csv(path := folder / "ratings.csv", index=False)
        own, floor = seconds(lambda: rc.read_ratings(path)), seconds(lambda: pd.read_csv(path, dtype=str))
        ratio(f"Read a million ratings, CSV, {name}", own, "`pandas.read_csv(dtype=str)`", floor, 2)
    sheets["wide"].to_excel(book := folder / "ratings.xlsx", index=False)
    floor = seconds(
        lambda: CalamineWorkbook.from_path(book).get_sheet_by_index(0, load_merged_cells=True).to_python(), 6
    )
    ratio("Read a million ratings, Excel", seconds(lambda: rc.read_ratings(book), 6), "calamine alone", floor, 1.5)


def start_up(folder: Path) -> None:
    studies.with_ids(studies.wide(50, 2)).to_csv(path := folder / "class.csv", index=False)
    runs = [
        (process(*INTERCODER, "agreement", path)[0], process(sys.executable, "-c", "import pandas")[0])
        for _ in range(15)
    ]
    own, floor = map(min, zip(*runs, strict=True))
    ratio("`intercoder agreement`, 50 units", own, '`python -c "import pandas"`', floor, 1.5)


def validation(folder: Path) -> None:
    models = [f"gpt_{number}" for number in range(6)]
    frame = studies.wide(10_000, [*(f"human{number}" for number in range(10)), *models])
    studies.with_ids(frame).to_csv(path := folder / "models.csv", index=False)

    def validate() -> object:
        result = rc.validate_sample(path, model=models)
        return (
            result.scores,
            result.ceiling,
            result.gap,
            result.verdicts,
            result.ranking,
            list(map(result.alt_test, models)),
        )

    floor = seconds(lambda: rc.agreement(path).pairs)
    ratio(
        "Six models against ten humans, 10,000 units",
        seconds(validate),
        "reading and `agreement` with all pairs",
        floor,
        3,
    )


def main() -> None:
    header("Job", "Intercoder", "Compared with", "Time as a multiple", "Target")
    with tempfile.TemporaryDirectory() as folder:
        for part in (reading, start_up, validation):
            part(Path(folder))


if __name__ == "__main__":
    main()
