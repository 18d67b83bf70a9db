"""The reading rules, one by one."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import reliability_core as rc
from reliability_core.data.labels import near_misses
from tests.studies import SAMPLES, by_first_choices, cells, long, question_on, wide


def log_of(ratings):
    return "\n".join(map(str, ratings.log))


def labels_by(ratings, coder):
    frame = ratings.to_frame()
    return frame.label[frame.coder == coder].tolist()


def test_ids_are_text_and_match_across_spellings(write):
    ana = write("ana.csv", "id,label\n007,a\n8.0,b\n12345678901234567891,a\n12345678901234567892,b\n")
    luis = write("luis.csv", "ID,Label\n12345678901234567892,b\n7,a\n8,b\n12345678901234567891,a\n")
    result = rc.agreement([ana, luis])
    assert (result.n_units, result.point("percent_agreement")) == (4, 1)


def test_a_sheet_that_holds_7_and_007_keeps_them_apart(write):
    assert list(rc.read_ratings(write("a.csv", "id,x,y\n7,a,a\n007,b,b\n")).units) == ["7", "007"]


def test_an_id_may_span_columns(write):
    sheet = wide(40).drop(columns="id")
    sheet.insert(0, "segment", np.arange(40) % 4)
    sheet.insert(0, "interview", [f"i{number // 4}" for number in range(40)])
    ratings = rc.read_ratings(write("a.csv", sheet.to_csv(index=False)))
    assert (len(ratings.units), ratings.coders, ratings.grouping_columns) == (
        40,
        ("ana", "luis", "bea"),
        ["interview", "segment"],
    )


def test_a_repeated_id_is_refused_until_settled(write):
    path = write("a.csv", "id,ana,luis\nd1,a,a\nd2,a,b\nd3,b,b\nd2,b,b\n")
    with pytest.raises(rc.InputError, match=r"a\.csv.*d2.*rows 3 and 5"):
        rc.read_ratings(path)
    assert labels_by(rc.read_ratings(path, duplicates="first"), "ana") == ["a", "a", "b"]
    assert sorted(labels_by(rc.read_ratings(path, duplicates="last"), "ana")) == ["a", "b", "b"]


def test_matching_by_position_needs_the_users_word(write):
    paths = [write(f"{name}.csv", "label\na\nb\na\n") for name in ("ana", "luis")]
    with pytest.raises(rc.InputError, match="position"):
        rc.read_ratings(paths)
    assert len(rc.read_ratings(paths, by_position=True).units) == 3


def test_spellings_of_one_label_merge_and_are_logged(write):
    ratings = rc.read_ratings(write("a.csv", "id,x,y\n1,Caf\u00e9, CAFE\u0301 \n2,Caf\u00e9,1.0\n3,1,1\n4,1.1,1.10\n"))
    assert set(ratings.item().scale.labels) == {"Caf\u00e9", "1", "1.1", "1.10"}
    assert "as “Café”" in log_of(ratings)


def test_near_misses_are_offered_and_never_merged_unasked():
    sheet = wide(labels=("positive", "negative"))
    sheet.loc[3, "ana"] = "postive"
    ratings = rc.read_ratings(sheet)
    assert "postive" in ratings.item().scale.labels
    assert "may be a slip for “positive”" in log_of(ratings)
    assert len(rc.read_ratings(sheet, merge={"postive": "positive"}).item().scale) == 2


def test_yes_and_no_in_any_language(write):
    result = rc.agreement(write("a.csv", "id,a,b,c,d\n1,1,TRUE,sim,y\n2,0,FALSE,não,n\n3,1,true,Sim,Y\n"))
    assert result.point("percent_agreement") == 1


def test_missing_values_and_labels_that_only_look_missing(write):
    marks = ["", " ", "NA", "NaN", "#N/A", ".", "#", "None", "null", "N/A"]
    path = write("a.csv", "id,x,y\n" + "".join(f"u{number},a,{mark}\n" for number, mark in enumerate(marks)))
    ratings = rc.read_ratings(path)
    assert labels_by(ratings, "y") == ["None", "null", "N/A"]
    assert "“None” (1 cell) counts as a label" in log_of(ratings)
    assert labels_by(rc.read_ratings(path, missing=["none", "NULL"]), "y") == ["N/A"]


def test_ticks_mean_no_where_empty_but_not_in_a_dataframe(write):
    ticks = "id,cost,time,fear\n1,x,,\n2,,x,\n3,x,x,\n"
    other = write("luis.csv", "id,cost,time,fear\n1,1,0,0\n2,0,1,0\n3,1,1,0\n")
    result = rc.agreement([write("ana.csv", ticks), other])
    assert result.rows("percent_agreement")[["estimate", "n_units"]].to_numpy().tolist() == [[1, 3]] * 4
    frame = pd.DataFrame({"id": [1, 2, 3], "cost": [1, np.nan, 1], "time": [np.nan, 1, 1]})
    assert len(labels_by(rc.read_ratings({"ana": frame, "luis": other}), "ana")) == 4


def test_ticks_that_stop_early_are_asked_about(write):
    rows = [
        f"{number},{'x' if number < 20 and number % 2 else ''},{'x' if number < 20 else ''}" for number in range(200)
    ]
    paths = [write(f"{name}.csv", "\n".join(["id,cost,time", *rows])) for name in ("ana", "luis")]
    assert "stop at row" in question_on(dict(zip("ab", paths, strict=True))).text


def test_decimal_commas_count_on_ordered_scales_only(write):
    path = write("a.csv", "id;x;y\n1;1,5;1.50\n2;2,25;2.25\n3;4;4,0\n")
    assert rc.agreement(path, level="interval").point("krippendorff") == 1
    assert rc.agreement(path, level="nominal").point("percent_agreement") < 1


def test_words_are_never_ordered_by_the_alphabet():
    sheet = wide()
    with pytest.raises(rc.InputError, match="no order"):
        rc.agreement(sheet, level="ordinal")
    order = ["low", "mid", "high"]
    categorical = sheet.astype(dict.fromkeys(["ana", "luis", "bea"], pd.CategoricalDtype(order, ordered=True)))
    numbers = sheet.replace({label: str(score) for score, label in enumerate(order)})
    alphas = [
        rc.agreement(source, level="ordinal", **options).point("krippendorff")
        for source, options in ((sheet, {"labels": order}), (categorical, {}), (numbers, {}))
    ]
    assert alphas == pytest.approx([alphas[0]] * 3)


def test_text_notes_dates_and_derived_columns_are_context(write):
    sheet = wide(30)
    sheet = sheet.assign(
        text=[f"A longer passage of text, the one with number {number}." for number in range(30)],
        notes=["unsure"] + [""] * 29,
        date="2024-03-01",
        majority=sheet.ana,
        agree=sheet.ana == sheet.luis,
    )
    ratings = rc.read_ratings(write("a.csv", sheet.to_csv()))
    assert (ratings.team, ratings.text_column) == (("ana", "luis", "bea"), "text")


def test_titles_merged_headers_gaps_and_totals(tmp_path):
    ratings = long(coders=("ana", "luis"), labels=("0", "1"), n=30, kappa=0.8)
    table = ratings.pivot(index="id", columns=["coder", "item"], values="label").sort_index(axis=1)
    book = openpyxl.Workbook()
    rows = [[None, id, *map(int, values)] for id, values in table.iterrows()]
    header = [[None, None, "ana", None, "luis", None], [None, "id", *table.columns.get_level_values(1)]]
    for row in [["Coding, second round"], [], *header, *rows[:10], [], *rows[10:], [None, "Total", 9, 9, 9, 9]]:
        book.active.append(row)
    book.active.merge_cells("C3:D3")
    book.active.merge_cells("E3:F3")
    book.save(tmp_path / "a.xlsx")
    read = rc.read_ratings(tmp_path / "a.xlsx")
    assert cells(read) == cells(ratings)
    assert all(words in log_of(read) for words in ("rows 1 and 36: above or below the table", "1 empty row"))


@pytest.mark.parametrize("line", ["-,-,-", "---,---,---", ",(1-5),(1-5)"])
def test_a_line_under_the_header_is_no_unit(line, write):
    assert len(rc.read_ratings(write("a.csv", f"id,ana,luis\n{line}\n1,1,2\n2,2,2\n3,1,1\n")).units) == 3
    assert len(rc.read_ratings(write("b.csv", "ana,luis\n-,-\n+,-\n-,+\n+,+\n")).units) == 4


def test_a_slip_in_a_coders_name_is_pointed_out():
    ratings = long(coders=("marianne", "luis"))
    ratings.loc[ratings.index[:1], "coder"] = "mariane"
    assert "“mariane” may be a slip for “marianne”" in log_of(rc.read_ratings(ratings))


def test_a_codebook_gives_order_and_definitions_and_names_the_stray_cell(write):
    codebook = write("book.csv", "label,definition\nlow,Little\nmid,Some\nhigh,Much\n")
    ratings = rc.read_ratings(write("a.csv", "id,x,y\n1,high,low\n2,mid,huge\n"), codebook=codebook)
    scale = ratings.item().scale
    assert (scale.declared, scale.definitions["mid"]) == (("low", "mid", "high"), "Some")
    assert "“huge” (“a.csv”, column “y”, row 3) is not among the listed labels" in log_of(ratings)


def test_a_late_accent_is_decoded(write):
    text = "id,x,y\n" + "".join(f"{number},sem,com\n" for number in range(30_000)) + "99999,não,ação\n"
    assert {"não", "ação"} <= set(rc.read_ratings(write("a.csv", text)).item().scale.labels)


@pytest.mark.parametrize(
    ("stated", "targets"),
    [(["0.9", "0.1", "0.2", ""], ("yes",)), (["0.9", "0.9", "0.8", ""], ()), (["0.1", "0.9", "0.8", ""], ("no",))],
)
def test_what_a_probability_is_of_whatever_refusals_stand_beside_it(stated, targets):
    sheet = pd.DataFrame(
        {"id": list("abcd"), "ana": ["yes", "no", "no", "no"], "gpt": ["yes", "no", "no", "I cannot say"]}
    )
    (given,) = rc.read_ratings(sheet.assign(gpt_prob=stated)).item().probabilities.values()
    assert given.labels == targets


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252"),
        lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
        lambda frame: f"Our study, 2024\nCoded in spring\n\n{frame.to_csv(index=False)}".encode("utf-8-sig"),
        lambda frame: frame.to_csv(index=False).upper().encode(),
    ],
)
@pytest.mark.parametrize("name", ["themes", "rubric", "krippendorff2011"])
def test_the_samples_saved_in_other_ways(name, save, write):
    project = rc.load_sample(name)
    frames = {file.name: pd.read_csv(SAMPLES / name / file.name, dtype=str) for file in project.study.files}
    again = rc.read_ratings([write(file, save(frame)) for file, frame in frames.items()])
    folded = [{tuple(map(str.lower, cell)) for cell in cells(each)} for each in (again, project.study.ratings)]
    assert folded[0] == folded[1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no ratings"),
        (b"id,ana\n1,a\n2,b\n", "only one coder"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        (b"PK\x03\x04 damaged", "a.csv"),
        (b'id,ana,luis\n1,a,b\n2,"a,b\n3,a,a\n', "quotation mark"),
        (b"id,ana,luis\n1,a,b\n2,a,b,c\n3,a,a\n4,b,b\n", "row 3"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_file(content, words, write, command):
    outcome = command("agreement", write("a.csv", content))
    (message,) = (line for line in outcome.err.splitlines() if line.startswith("intercoder: "))
    assert outcome.status == 2
    assert words in message
    assert "a.csv" in message


def test_an_item_with_perfect_agreement_stays_an_item(write):
    ratings = pd.concat([long(["clarity"], kappa=1), long(["tone"])])
    sheet = ratings.pivot(index=["id", "coder"], columns="item", values="label").reset_index()
    sheet.insert(2, "platform", sheet["id"].map(lambda id: ("web", "print", "radio")[int(id[1:]) % 3]))
    assert cells(by_first_choices(write("a.csv", sheet.to_csv(index=False)))) == cells(ratings)


def test_numbered_items_beside_numbered_ids_are_no_grid_of_coders():
    ratings = long(items="123456", labels=("1", "2", "3", "4"), n=8).assign(id=lambda frame: frame["id"].str[-1])
    sheet = ratings.pivot(index=["id", "item"], columns="coder", values="label").reset_index()
    assert cells(rc.read_ratings(sheet)) == cells(ratings)


def test_a_column_that_names_the_one_model_is_no_coder_column():
    assert rc.read_ratings(wide().assign(model="gpt-4o")).coders == ("ana", "luis", "bea")


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_a_mark_that_may_part_thousands_is_a_question_with_both_answers(mark, other, write):
    path = write("a.csv", f"id;x;y\n1;950;3{mark}523\n2;1{mark}020;980\n")
    readings = [rc.read_ratings(path, **each.options) for each in question_on(path, level="interval").choices]
    assert [each.item().scale.scores.tolist() for each in readings] == [[950, 980, 1020, 3523], [1.02, 3.523, 950, 980]]
    plain = write("b.csv", f"id;x;y\n1;950;3{mark}523{other}5\n2;1{mark}020;980\n")
    assert rc.read_ratings(plain, level="interval").item().scale.scores.tolist() == [950, 980, 1020, 3523.5]


def test_a_sharp_s_is_a_double_s():
    assert rc.agreement(pd.DataFrame({"a": ["größer", "klein"], "b": ["GRÖSSER", "KLEIN"]})).point("krippendorff") == 1


@pytest.mark.parametrize(
    ("rare", "common", "is_slip"),
    [
        ("Fiar", "Fair", True),
        ("negitive", "negative", True),
        ("Strongly disagree", "Strongly agree", False),
        ("atypical", "typical", False),
        ("lost", "cost", False),
        ("Type B", "Type A", False),
        ("level 2", "level 1", False),
    ],
)
def test_what_is_a_slip(rare, common, is_slip):
    assert near_misses([rare, common], [1, 30]) == ([(rare, common)] if is_slip else [])


def test_layouts_to_ask_for_are_not_read_as_a_column_per_coder(write):
    sheet = wide()
    lookalikes = {
        "counts": pd.crosstab(*(sheet.melt("id")[name] for name in ("id", "value"))),
        "crosstab": pd.crosstab(sheet.ana, sheet.luis),
        "transposed": sheet.set_index("id").T,
    }
    for layout, frame in lookalikes.items():
        path = write("a.csv", frame.rename_axis(index=None).to_csv())
        assert question_on(path).choices[0].options == {"layout": layout}
    many_coders = wide(6, [f"rater{number}" for number in range(40)])
    assert len(rc.read_ratings(many_coders).coders) == 40


def test_a_spreadsheet_error_is_not_a_label(write):
    assert labels_by(rc.read_ratings(write("a.csv", "id,x,y\n1,a,#REF!\n2,b,#DIV/0!\n3,a,a\n")), "y") == ["a"]


@pytest.mark.parametrize(
    ("headers", "item"),
    [
        (("tone", "tone"), "tone"),
        (("label", "tone"), "tone"),
        (("ana", "tone"), "tone"),
        (("ana", "ben"), "(unnamed)"),
        (("label", "rating"), "(unnamed)"),
    ],
)
def test_the_only_item_is_named_as_any_sheet_names_it_and_never_after_a_coder(headers, item, write):
    paths = [
        write(f"{coder}.csv", f"id,{header}\nd1,good\nd2,bad\nd3,{last}\n")
        for coder, header, last in zip(("ana", "ben"), headers, ("good", "bad"), strict=True)
    ]
    assert list(rc.read_ratings(paths).items) == [item]
