"""Nothing changes who is read without a question, and a reading accounts for every cell. All seeded."""

import csv
import io

import numpy as np
import pytest

import reliability_core as rc
from reliability_core.data.ledger import Use
from tests.studies import by_first_choices, long

NAMES = [
    *("ana", "luis", "maria", "Robert", "Okafor", "Lindqvist", "Xiaoyu", "Page", "Day", "Young", "Love", "Wright"),
    *("rater1", "rater2", "coder_b", "R3", "MS", "ID", "A", "gpt-4o", "Claude", "expert", "Dr Mean"),
]
CONTEXT = ["year", "site", "difficulty", "stars", "floor", "verified", "batch", "length", "genre", "is_reply"]
LABELS = [("low", "mid", "high"), ("0", "1"), ("1", "2", "3", "4", "5"), ("include", "exclude")]
LAYOUTS = ["a column per coder", "item and coder in the header", "a column names the coder", "a file per coder"]
each_study = pytest.mark.parametrize(("layout", "seed"), [(layout, seed) for layout in LAYOUTS for seed in range(25)])


def simulated(layout, seed):
    rng = np.random.default_rng(seed)
    coders = list(map(str, rng.choice(NAMES, rng.integers(2, 5), replace=False)))
    items = ("tone",) if layout == LAYOUTS[0] else ("tone", "frame")
    study = {"n": int(rng.integers(30, 80)), "labels": LABELS[seed % 4], "missing": 0.05 * (seed % 3), "seed": seed}
    return long(items, coders=coders, **study), coders, rng


def files_of(ratings, layout, context=None):
    def spread(frame, index, columns):
        sheet = frame.pivot(index=index, columns=columns, values="label").reset_index()
        for name, (place, by_id) in (context or {}).items():
            sheet.insert(min(place, sheet.shape[1]), name, sheet["id"].map(by_id))
        return sheet.to_csv(index=False).encode()

    if layout == LAYOUTS[3]:
        return [rc.SourceFile(f"{coder}.csv", spread(own, "id", "item")) for coder, own in ratings.groupby("coder")]
    if layout == LAYOUTS[2]:
        return [rc.SourceFile("codes.csv", spread(ratings, ["id", "coder"], "item"))]
    header = ratings.coder if layout == LAYOUTS[0] else ratings["item"] + "_" + ratings.coder
    return [rc.SourceFile("codes.csv", spread(ratings.assign(header=header), "id", "header"))]


def assert_all_are_read_or_it_asks(files, ratings):
    try:
        read = rc.read_ratings(files)
    except rc.Question:
        return
    assert (set(read.coders), read.references, len(read)) == (set(ratings.coder), (), len(ratings))


@each_study
def test_renaming_coders(layout, seed):
    ratings, coders, rng = simulated(layout, seed)
    for _ in range(3):
        names = dict(zip(coders, map(str, rng.choice(NAMES, len(coders), replace=False)), strict=True))
        renamed = ratings.assign(coder=ratings.coder.map(names))
        assert_all_are_read_or_it_asks(files_of(renamed, layout), renamed)


@each_study
def test_replacing_a_coders_labels_with_noise(layout, seed):
    ratings, coders, rng = simulated(layout, seed)
    for coder in coders:
        noisy = ratings.assign(label=ratings.label.where(ratings.coder != coder, rng.permutation(ratings.label)))
        assert_all_are_read_or_it_asks(files_of(noisy, layout), noisy)


@each_study
def test_adding_a_context_column(layout, seed):
    ratings, _, rng = simulated(layout, seed)
    ids = ratings["id"].unique()
    for values in (ratings.label.unique(), range(2001, 2020), ("web", "print"), ("0", "1")):
        by_id = dict(zip(ids, rng.choice(list(values), len(ids)), strict=True))
        context = {str(rng.choice(CONTEXT)): (int(rng.choice([1, 2, 99])), by_id)}
        assert_all_are_read_or_it_asks(files_of(ratings, layout, context), ratings)


@each_study
def test_a_saved_reading_replays_and_its_ledger_adds_up(layout, seed, tmp_path):
    ratings, _, _ = simulated(layout, seed)
    files = files_of(ratings.replace({"label": {"mid": "NA"}}), layout, {"site": (1, lambda id: id[-1] + "th")})
    files = [rc.SourceFile(file.name, b"Our coding\n\n" + file.data) for file in files]
    read = by_first_choices(files, most=4)
    read.reading.save(tmp_path / "reading.json")
    again = rc.read_ratings(files, reading=tmp_path / "reading.json")
    assert (again.reading, again.models, again.references) == (read.reading, read.models, read.references)
    assert again.to_frame().equals(read.to_frame())
    n_written = sum(bool(cell) for file in files for row in csv.reader(io.StringIO(file.data.decode())) for cell in row)
    assert sum(line.cells for line in read.ledger.lines) == read.ledger.n_cells == n_written
    assert read.ledger.cells(Use.RATING) == len(read)


def test_a_reading_is_frozen_and_refuses_sheets_that_it_was_not_made_for(write):
    text = "id,ana,luis\n" + "".join(f"u{n},{n % 3},{n % 3}\n" for n in range(20))
    reading = rc.read_ratings(write("a.csv", text + "Total,19,19\n")).reading
    assert hash(reading) == hash(rc.Reading.of(reading.to_dict()))
    with pytest.raises(AttributeError):
        reading.models = ("ana",)
    for other, words in ((text + "u20,1,1\nTotal,20,20\n", "rows"), (text.replace("luis", "bea") + "x,1,1\n", "bea")):
        with pytest.raises(rc.InputError, match=words):
            rc.read_ratings(write("a.csv", other), reading=reading)
