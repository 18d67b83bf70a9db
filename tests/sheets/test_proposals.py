"""Untidy sheets give the tidy sheet's ratings, or a question whose first choice does."""

import warnings

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import reliability_core as rc
from reliability_core.sheets.files import SourceFile
from tests.studies import by_first_choices, question_on

N = 60
IDS = [f"d{number}" for number in range(N)]
WORDS, SCORES, CODERS = ["good", "fair", "bad"], [1, 2, 3, 4, 5], ("ana", "luis", "bea")


def coded(labels=SCORES, coders=CODERS, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.choice(labels, N)
    columns = {coder: np.where(rng.random(N) < 0.75, truth, rng.choice(labels, N)) for coder in coders}
    return pd.DataFrame(columns, index=pd.Index(IDS, name="id"))


def noise(labels=SCORES, seed=99):
    return np.random.default_rng(seed).choice(labels, N)


def study(items=("clarity", "depth", "style"), coders=CODERS):
    return {item: coded(coders=coders, seed=seed) for seed, item in enumerate(items)}


def sheet_of(items, coder):
    return pd.DataFrame({item: frame[coder] for item, frame in items.items()})


def alphas(source, **options):
    return rc.agreement(source, **options).rows("krippendorff").estimate.round(9).tolist()


def tidy_alphas(items):
    return alphas(pd.concat(items, names=["item"]).reset_index(), layout="wide", id_col="id", item_col="item")


def answered(source, words):
    question = question_on(source)
    assert words in question.text
    return question.choices[0].options


@pytest.mark.parametrize(
    ("labels", "coders", "extra"),
    [
        (WORDS, CODERS[:2], lambda _: {name: noise(range(40), len(name)) for name in ("likes", "shares", "replies")}),
        (SCORES, CODERS, lambda _: {"ana_confidence": noise()}),
        (WORDS, ("ana", "gpt"), lambda _: {"gpt_tokens": noise(range(300)), "model_version": "4o"}),
        (SCORES, CODERS, lambda frame: {"m": frame.mean(axis=1).round(2), "s": frame.std(axis=1).round(2)}),
        (SCORES, CODERS, lambda frame: {"punten": frame.sum(axis=1)}),
        ([0, 1], CODERS[:2], lambda frame: {"gelijk": (frame.ana == frame.luis) * 1}),
        (WORDS, ("J.P.", "M.S.", "N.K."), lambda _: {}),
    ],
)
def test_columns_beside_the_coders_are_context(labels, coders, extra):
    frame = coded(labels, coders)
    assert rc.read_ratings(frame.assign(**extra(frame))).coders == coders


@pytest.mark.parametrize("name", ["floor", "difficulty", "Page", "is_reply"])
def test_a_column_with_the_coders_labels_is_asked_about_and_named(name):
    frame = coded(coders=("rater1", "rater2")).assign(**{name: noise()})
    assert question_on(frame).columns == (name,)
    with pytest.warns(rc.ReadingWarning, match=name):
        result = rc.agreement(frame, **answered(frame, name))
    assert result.ratings.coders == ("rater1", "rater2")
    assert name in str(result)
    assert name in rc.report(frame, roles={name: "context"}, level="nominal").paragraph


@pytest.mark.parametrize("name", ["final", "Consensus", "besluit"])
def test_a_final_column_is_kept_as_a_reference(name):
    frame = coded(WORDS)
    with_final = frame.assign(**{name: frame.mode(axis=1)[0]})
    ratings = by_first_choices(with_final, most=int(name == "besluit"))
    assert (ratings.references, ratings.humans) == ((name,), CODERS)
    assert alphas(ratings) == alphas(frame)
    assert rc.validate_sample(ratings, model="ana", reference=name).reference_description == name


def test_a_final_column_that_does_not_follow_the_coders_is_asked_about():
    assert question_on(coded().assign(final=noise())).columns == ("final",)


def test_careless_coders_are_still_coders():
    assert len(rc.read_ratings(coded().assign(tom=noise())).coders) == 4
    assert rc.read_ratings(coded().assign(ana=noise(seed=7), luis=noise())).coders == CODERS


def test_a_coder_with_other_spellings_is_not_dropped():
    frame = coded(WORDS)
    short = frame.assign(bea=frame.bea.str[:2])
    with pytest.raises(rc.InputError, match="no label in common"):
        rc.agreement(short)
    assert alphas(short, merge={word[:2]: word for word in WORDS}) == alphas(frame)


def test_a_coder_with_one_score_is_not_dropped():
    assert rc.read_ratings(coded(range(9)).assign(bea=3)).coders == CODERS


@pytest.mark.parametrize(("name", "models"), [("gpt-4o", 1), ("claude-3", 1), ("Robert", 0), ("Albert", 0)])
def test_coders_are_human_unless_two_signs_say_otherwise(name, models):
    assert len(rc.read_ratings(coded(coders=("ana", name))).models) == models


def test_claude_is_asked_about_unless_it_comes_with_probabilities():
    frame = coded(WORDS, ("ana", "Claude"))
    assert [choice.options["kinds"]["Claude"] for choice in question_on(frame).choices] == ["human", "model"]
    assert rc.read_ratings(frame.assign(Claude_prob=0.8)).models == ("Claude",)


@pytest.mark.parametrize("mark", ["-", "?", "99"])
def test_a_placeholder_is_asked_about(mark):
    frame = coded().astype(object)
    marked, blank = frame.copy(), frame.copy()
    marked.iloc[:9, 0], blank.iloc[:9, 0] = mark, None
    assert alphas(marked, **answered(marked, mark)) == alphas(blank)
    assert mark in rc.read_ratings(marked, missing=[]).item().scale.labels


def test_named_columns_of_a_dataframe_get_no_question():
    frame = coded(coders=("Claude", "final", "cost")).assign(Page=noise(), cost=noise(["a; b", "b; a", "a", "-"]))
    with warnings.catch_warnings(action="error"):
        assert rc.read_ratings(frame, coders=["Claude", "cost"]).coders == ("Claude", "cost")


@pytest.mark.parametrize("total", ["sum", "mean"])
def test_a_last_row_of_totals_is_left_out(total):
    frame = coded()
    assert alphas(pd.concat([frame, frame.agg(total).round(2).to_frame("Gesamt").T])) == alphas(frame)


def test_shuffled_numbers_before_scores_are_ids_but_ranks_are_not():
    frame = coded(range(70)).reset_index(drop=True)
    frame.insert(0, "Proband", np.random.default_rng(0).permutation(N) + 1)
    assert rc.read_ratings(frame).coders == CODERS
    assert rc.read_ratings(pd.DataFrame({"a": SCORES, "b": [5, 4, 3, 1, 2]})).coders == ("a", "b")


@pytest.mark.parametrize("endings", [("1", "2"), ("A", "B"), ("", "_2"), ("", ".1")])
def test_names_that_run_together(endings):
    items = study(coders=endings)
    columns = {item + coder: frame[coder] for item, frame in items.items() for coder in endings}
    items = {item: frame.set_axis(CODERS[:2], axis=1) for item, frame in items.items()}
    assert alphas(pd.DataFrame(columns)) == tidy_alphas(items)


def test_columns_that_end_in_the_name_of_their_file():
    items = study()
    assert alphas({coder: sheet_of(items, coder).add_suffix(f"_{coder}") for coder in CODERS}) == tidy_alphas(items)


def test_items_named_like_context():
    items = study(("tone", "length", "source"))
    sheets = {coder: sheet_of(items, coder).assign(year=noise(), initials=coder) for coder in CODERS}
    assert alphas(sheets, **answered(sheets, "“year” is the same for every coder")) == tidy_alphas(items)


def test_a_row_counter_gives_way_to_the_real_id():
    items, sheets = study(), {}
    for coder in CODERS:
        sheets[coder] = sheet_of(items, coder).sample(frac=1, random_state=ord(coder[0])).reset_index(names="post")
        sheets[coder].insert(0, "Nr", range(1, N + 1))
    assert alphas(sheets) == tidy_alphas(items)


def test_ids_match_across_coders_in_a_long_sheet():
    rows = coded().reset_index().melt("id", var_name="coder", value_name="nota")
    assert alphas(rows.assign(id=rows.id.where(rows.coder != "ana", rows.id.str.upper()))) == alphas(coded())


def test_a_number_that_repeats_for_every_id_raises_the_question():
    rows = coded(coders=(1, 2, 3)).set_axis(range(N)).reset_index().melt("index").set_axis(list("abc"), axis=1)
    assert alphas(rows, **answered(rows, "Who are the coders")) == alphas(coded())


def test_a_model_that_was_rated_is_part_of_the_unit():
    frame = coded().reset_index(drop=True)
    keys = pd.DataFrame({"prompt_id": np.arange(N) // 2, "model": ["gpt", "llama"] * (N // 2)})
    assert alphas(keys.join(frame)) == alphas(frame)


def test_batches_of_the_same_coders():
    paths = [SourceFile(f"batch{n}.csv", coded()[n::2].to_csv().encode()) for n in (0, 1)]
    assert alphas(paths) == alphas(coded())


def test_an_extra_worksheet_is_asked_about(tmp_path):
    frame = coded()
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        frame.to_excel(book, sheet_name="Coding")
        frame[frame.ana != frame.luis].to_excel(book, sheet_name="Disagreements")
    assert answered(tmp_path / "a.xlsx", "Which worksheets") == {"worksheet": ["Coding"]}
    assert alphas(tmp_path / "a.xlsx", worksheet="coding") == alphas(frame)


def test_qualtrics_header_rows(write):
    extra = '\nUnit,First,Second,Third\n"{""ImportId"":""id""}",a,b,c\n'
    assert alphas(write("a.csv", coded().to_csv().replace("\n", extra, 1))) == alphas(coded())


def test_value_labels_on_one_coder_hold_for_all(tmp_path):
    labels = {"ana": dict(zip(SCORES, "abcde", strict=True))}
    pyreadstat.write_sav(coded().astype(float).reset_index(), tmp_path / "a.sav", variable_value_labels=labels)
    assert alphas(tmp_path / "a.sav") == alphas(coded())


def test_single_precision_matches_double():
    frame = coded([0.1, 0.2, 0.3])
    assert alphas(frame.astype({"ana": "float32"}), level="nominal") == alphas(frame, level="nominal")


@pytest.mark.parametrize("labels", [["0", "1", "x"], ["T", "F", "N"]])
def test_a_third_answer_is_not_merged(labels):
    assert alphas(coded(labels)) == alphas(coded(WORDS))


def test_stray_quotes_are_refused(write):
    text = coded().to_csv().replace("d10,", '"d10,').replace("d20,", 'd20",')
    with pytest.raises(rc.InputError, match="takes in the next 10 rows"):
        rc.read_ratings(write("a.csv", text))


def test_numbered_coders_above_words_are_a_header(write):
    assert rc.read_ratings(write("a.csv", coded(WORDS, ("101", "102")).to_csv(index=False))).coders == ("101", "102")


def test_a_long_template_without_ids_adds_nothing(write):
    rows = coded().reset_index().melt("id", var_name="coder", value_name="label").assign(item="tone")
    blank = rows[:5].assign(id="", label="", coder="tom")
    paths = [write(f"{name}.csv", each.to_csv(index=False)) for name, each in (("a", rows), ("b", blank))]
    assert alphas(paths, id_col="id", item_col="item") == alphas(coded())


def test_copies_and_unrelated_files_are_asked_about(write):
    items = study()
    paths = [write(f"{coder}.csv", sheet_of(items, coder).to_csv()) for coder in CODERS]
    copied = [*paths, write("ana (1).csv", paths[0].read_text())]
    assert alphas(copied, **answered(copied, "named like a version")) == tidy_alphas(items)
    mixed = [*paths, write("other.csv", coded(WORDS, ("tom", "eva")).rename(index=lambda unit: f"x{unit}").to_csv())]
    assert alphas(mixed, **answered(mixed, "shares no ids and no coders")) == tidy_alphas(items)


def test_a_known_coder_alone_keeps_its_name():
    frame = coded(WORDS, ["gpt"]).assign(gpt_prob=0.75).reset_index()
    assert rc.read_ratings(frame, known_coders=["gpt"]).coders == ("gpt",)


def test_the_implied_no_takes_the_case_of_yes(write):
    assert set(rc.read_ratings(write("a.csv", coded(["Yes", ""]).to_csv())).item().scale.labels) == {"Yes", "No"}


def test_survey_answers_are_the_text_and_no_coder(study_data):
    paths = sorted((study_data / "real" / "fose_survey").glob("*.xlsx"))
    assert rc.read_ratings(paths).text_column
    with pytest.raises(rc.InputError, match="only one coder"):
        rc.agreement(paths[0])


def test_labelled_codes_keep_their_spacing(tmp_path):
    frame, names = coded([0, 1, 2, 5, 10]), dict(zip([0, 1, 2, 5, 10], "abcde", strict=True))
    labels = dict.fromkeys(CODERS, names)
    pyreadstat.write_sav(frame.astype(float).reset_index(), tmp_path / "a.sav", variable_value_labels=labels)
    assert alphas(tmp_path / "a.sav", level="interval") == alphas(frame, level="interval")
