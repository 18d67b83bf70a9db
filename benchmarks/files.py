"""Start-up and validation against their floors. Run: python -m benchmarks.files"""

import sys
import tempfile
from pathlib import Path

import reliability_core as rc
from benchmarks import studies
from benchmarks.timing import INTERCODER, header, process, ratio, seconds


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
        "reading and `agreement` with all pairs of humans",
        floor,
        3,
    )


def main() -> None:
    header("Job", "Intercoder", "Compared with", "Time as a multiple", "Target")
    with tempfile.TemporaryDirectory() as folder:
        for part in (start_up, validation):
            part(Path(folder))


if __name__ == "__main__":
    main()
