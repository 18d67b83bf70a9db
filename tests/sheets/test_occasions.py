"""Every way of writing the same reader study gives the same ratings."""

import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.data.occasions import in_order_of_time
from tests.studies import by_first_choices, question_on, wide

READERS = ("R1", "R2", "R3")
READS = {f"read{n}": wide(40, READERS, seed=n) for n in (1, 2)}
STACKED = pd.concat(frame.assign(session=name) for name, frame in READS.items())[["id", "session", *READERS]]
LONG = STACKED.melt(["id", "session"], var_name="rater", value_name="label")
GOLD = wide(40, ("gold",), seed=9)
EXPECTED = set(LONG.itertuples(index=False, name=None))


def headed(pattern):
    parts = [
        frame.set_index("id").rename(columns=lambda name, read=read: pattern.format(name, read))
        for read, frame in READS.items()
    ]
    return pd.concat(parts, axis=1).reset_index()


def files(**frames):
    return [rc.SourceFile(f"{name}.csv", frame.to_csv(index=False).encode()) for name, frame in frames.items()]


def read(ratings, coders=READERS):
    rows = ratings.select(coders).to_frame()
    return set(rows[["id", "occasion", "coder", "label"]].itertuples(index=False, name=None))


SOURCES = {
    "long": files(codes=LONG),
    "shuffled": files(codes=LONG.sample(frac=1, random_state=0)[["session", "rater", "label", "id"]]),
    "column per coder": files(codes=STACKED),
    "coder first": files(codes=headed("{}_{}")),
    "occasion first": files(codes=headed("{1} {0}")),
    "file per coder": files(**{name: own.drop(columns="rater") for name, own in LONG.groupby("rater")}),
    "file per occasion": files(**READS),
    "gold column": files(codes=headed("{}_{}").merge(GOLD)),
    "gold file": files(codes=LONG, gold=GOLD.rename(columns={"gold": "label"})),
    "gold file, readers": files(
        codes=LONG.rename(columns={"rater": "reader"}), gold=GOLD.rename(columns={"gold": "label"})
    ),
    "gold rows": files(codes=pd.concat([LONG, GOLD.melt("id", var_name="rater", value_name="label")])),
}


@pytest.mark.parametrize("name", SOURCES)
def test_the_first_choices_read_all_occasions(name):
    ratings = by_first_choices(SOURCES[name])
    assert read(ratings) == EXPECTED
    assert ratings.size_in_words == "3 coders, 1 item, 40 units on 2 occasions"
    assert read(rc.read_ratings(SOURCES[name], reading=ratings.reading.to_dict())) == EXPECTED
    if "gold" in name:
        assert read(ratings, ["gold"]) == {(id, read, "gold", label) for id, label in GOLD.to_numpy() for read in READS}
        assert ratings.references == ratings.occasions.undated_coders == ("gold",)


@pytest.mark.parametrize("name", ["long", "shuffled", "column per coder", "file per coder", "gold file", "gold rows"])
def test_a_stated_column_needs_no_question(name):
    assert read(rc.read_ratings(SOURCES[name], occasion_col="session")) == EXPECTED


@pytest.mark.parametrize(
    "frame",
    [
        LONG[(LONG.session == "read1") | (LONG.id < "u004")],
        LONG[(LONG.session == "read1") | (LONG.rater == "R1")][["session", "id", "rater", "label"]],
        LONG.replace({"read1": "2026-03-02", "read2": "2026-04-13"}).rename(columns={"session": "date"}),
        headed("{}_{}").drop(columns=["R2_read2", "R3_read2"]),
        headed("{} ({})").rename(columns=lambda name: name.replace("read1", "1st read").replace("read2", "2nd read")),
        headed("{}_{}").rename(columns=lambda name: name.replace("_read1", "").replace("read2", "retest")),
    ],
    ids=["some cases", "one reader", "dates", "one column", "ordinals", "retest"],
)
def test_second_reads_are_never_further_cases_or_coders(frame):
    assert by_first_choices(files(codes=frame)).size_in_words == "3 coders, 1 item, 40 units on 2 occasions"


def test_a_header_may_name_a_coder_an_item_and_an_occasion():
    ratings = by_first_choices(files(codes=headed("{}_tone_{}").merge(headed("{}_frame_{}"))))
    assert (tuple(ratings.items), read(ratings)) == (("tone", "frame"), EXPECTED)


def test_context_holds_on_every_occasion_and_ids_stay_plain_where_none_recurs():
    texts = headed("{}_{}").assign(text=[f"What the scan number {n} showed." for n in range(40)])
    assert by_first_choices(files(codes=texts)).context.text.notna().all()
    weekly = READS["read1"].assign(week=[1 + n // 10 for n in range(40)])
    assert list(rc.read_ratings(weekly, occasion_col="week").units) == list(weekly.id)


def test_a_missing_occasion_or_column_is_named():
    gap = LONG.assign(session=LONG.session.where(LONG.index != 5))
    assert "“session” is empty" in question_on(files(codes=gap), occasion_col="session").text
    with pytest.raises(rc.InputError, match="sesion"):
        rc.read_ratings(LONG, occasion_col="sesion")


@pytest.mark.parametrize(
    "names",
    [
        ["week 2", "Week 10"],
        ["pre", "post"],
        ["2023-12-01", "2024-03-10"],
        ["9", "10"],
        ["9/14/2026", "10/5/2026"],
        ["1st read", "2nd read"],
    ],
)
def test_occasions_are_put_in_the_order_of_time(names):
    assert in_order_of_time(names[::-1]) == names
    assert in_order_of_time(["12/1/2023", "3/10/2024"]) == ["12/1/2023", "3/10/2024"]
    assert in_order_of_time(["12/1/2024", "3/10/2024"]) is None


def test_a_sheet_whose_only_column_is_gold_is_a_reference():
    assert by_first_choices(files(codes=LONG, key=GOLD)).references == ("key",)
