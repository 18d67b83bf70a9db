"""One word in a name, or one look of a column, never decides alone what is read."""

import numpy as np
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.project.corrections.options import corrected
from reliability_core.project.study import Study
from tests.sheets.test_proposals import WORDS, N, alphas, coded, noise, sheet_of, study
from tests.studies import by_first_choices, question_on

PAIR = ("ana", "luis")


def sheets(**items):
    return {coder: sheet_of(items, coder) for coder in PAIR}


def stacked(by_coder):
    return pd.concat(by_coder, names=["coder"]).reset_index()


@pytest.mark.parametrize("name", ["time_orientation", "certainty"])
def test_an_item_named_like_the_work_is_asked_about_unless_the_codebook_lists_it(name):
    source = sheets(tone=coded(WORDS), **{name: coded(["past", "now", "future"], seed=1)})
    assert name in question_on(source).text
    book = pd.DataFrame({"item": name, "label": ["past", "now", "future"], "definition": "When it happens."})
    assert list(rc.read_ratings(source, codebook=book).items) == ["tone", name]


def test_a_coder_whose_labels_are_merged_onto_the_others_is_read():
    frame = coded(WORDS, ("smith", "jones", "wu"))
    numbered = frame.assign(wu=frame.wu.map(WORDS.index))
    assert question_on(numbered).columns == ("wu",)
    assert alphas(numbered, merge=dict(enumerate(WORDS))) == alphas(frame)


def test_a_coder_with_a_narrow_range_is_asked_about():
    assert question_on(coded(coders=PAIR).assign(Okafor=noise([3, 4]))).columns == ("Okafor",)


def test_the_applied_code_is_not_simply_the_last_column():
    frame = stacked(sheets(theme=coded(WORDS))).assign(page=np.tile(noise(), 2))
    assert set(rc.read_ratings(frame, layout="applied").items) == set(WORDS)


def test_two_columns_of_labels_beside_the_item_are_asked_about():
    frame = (
        pd.concat(study(coders=PAIR), names=["variable"])
        .stack()
        .rename("code")
        .rename_axis(["variable", "id", "coder"])
    )
    assert question_on(frame.reset_index().assign(score=1)).columns == ("code", "score")


@pytest.mark.parametrize("extra", [{"year": noise(range(2000, 2020))}, {"people": 3}])
def test_other_numbers_beside_counts_are_not_counted(extra):
    good = noise(range(4))
    counts = pd.DataFrame({"id": coded().index, **extra, "good": good, "bad": 3 - good})
    assert len(rc.read_ratings(counts, layout="counts").to_frame()) == 3 * N


def test_the_numbers_of_raters_are_no_ratings():
    scores = coded(coders=("score1", "score2"))
    frame = scores.assign(rater1=noise(), rater2=noise() % 5 + 1)
    assert alphas(frame) == alphas(scores, layout="wide")


def test_codes_from_a_long_list_are_ratings():
    codes = coded([f"F{number}" for number in range(900)], ("Smith", "Jones"))
    assert rc.read_ratings(codes).coders == ("Smith", "Jones")
    source = sheets(tone=coded(WORDS), diagnosis=codes.set_axis(PAIR, axis=1))
    assert list(by_first_choices(source).items) == ["tone", "diagnosis"]


def test_ticks_in_either_case_are_compared_with_blanks(write):
    items = {name: coded(["x", ""], seed=seed) for seed, name in enumerate(["cost", "trust"])}
    items["cost"]["luis"] = items["cost"].luis.str.upper()
    files = [write(f"{coder}.csv", sheet.to_csv().encode()) for coder, sheet in sheets(**items).items()]
    assert list(rc.read_ratings(files).items) == ["cost", "trust"]


def test_one_tick_in_each_row_may_be_one_item(write):
    frame = coded(WORDS, PAIR)
    ticks = {coder: pd.get_dummies(frame[coder]).map({True: "x", False: ""}.get) for coder in PAIR}
    files = [write(f"{coder}.csv", sheet.to_csv().encode()) for coder, sheet in ticks.items()]
    as_one, apart = (rc.read_ratings(files, **choice.options) for choice in question_on(files).choices)
    assert alphas(as_one) == alphas(rc.read_ratings(files, reading=as_one.reading)) == alphas(frame)
    assert set(apart.items) == set(WORDS)


def test_each_coders_own_running_number_is_not_the_unit():
    items = {"rating": coded()}
    shuffled = {
        coder: sheet.sample(frac=1, random_state=seed).rename_axis("stimulus").reset_index().rename_axis("no")
        for seed, (coder, sheet) in enumerate(sheets(**items).items())
    }
    assert alphas(by_first_choices(stacked(shuffled))) == alphas(coded()[list(PAIR)])


def test_unlike_names_on_the_same_labels_are_not_merged_unasked():
    source = {"ana": sheet_of({"tone": coded([0, 1])}, "ana"), "luis": sheet_of({"urgent": coded([0, 1])}, "luis")}
    assert "same item" in question_on(source).text


@pytest.mark.parametrize("extra", [{"trained": ["yes"] * N + ["no"] * N}, {"rt": np.arange(2 * N) * 37 % 101 + 300}])
def test_columns_about_the_coder_are_not_pooled_unasked(extra):
    frame = stacked(sheets(tone=coded(WORDS))).assign(**extra)
    assert question_on(frame).columns == tuple(extra)


def test_a_sheet_named_like_a_guide_and_shaped_like_the_others_is_asked_about(write):
    names = ("ana", "luis", "gpt4_with_guidelines")
    files = [write(f"{name}.csv", coded(WORDS, names)[name].rename("tone").to_csv().encode()) for name in names]
    assert "guidelines" in question_on(files).text
    assert by_first_choices(files).coders == names


@pytest.mark.parametrize("row", ["Subtotal,95,91", "id,rater3,rater4"])
def test_a_subtotal_or_a_second_table_is_refused_by_its_row(write, row):
    lines = coded(coders=("rater1", "rater2")).to_csv().splitlines()
    with pytest.raises(rc.InputError, match="row 31"):
        rc.read_ratings(write("a.csv", "\n".join([*lines[:30], row, *lines[30:]]).encode()))


@pytest.mark.parametrize("row", ["Max,5,5", "Alpha trial,3,3"])
def test_a_last_row_that_may_be_a_figure_is_asked_about(write, row):
    path = write("a.csv", f"{coded(coders=PAIR).to_csv()}{row}".encode())
    assert "end of" in question_on(path).text


def test_a_correction_keeps_what_a_replayed_reading_left_out():
    source = sheets(**study(coders=PAIR))
    reading = rc.read_ratings(source, items=["depth"]).reading
    assert list(corrected(Study(source, {"reading": reading}), {"missing": ["zz"]}).ratings.items) == ["depth"]


def test_a_slip_in_the_levels_is_a_message(write, command):
    outcome = command("agreement", write("a.csv", coded().to_csv().encode()), "--levels", "tonee=ordinal")
    assert outcome.status == 2
    assert "tonee" in outcome.err
