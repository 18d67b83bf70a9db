import json

import pandas as pd
import pytest

import reliability_core as rc
from tests.sheets import exports
from tests.spans.files import MARKED, TEXT, brat, qdpx, table, zipped

CODERS = ("ana", "luis")


def passages(source, **options):
    frame = rc.read_spans(source, **options).to_frame()
    return sorted(frame[["coder", "start", "end", "code"]].itertuples(index=False, name=None))


def of(coder):
    return [row for row in MARKED if row[0] == coder]


def lines(records):
    return "\n".join(map(json.dumps, records))


def label_studio():
    def result(_, start, end, code):
        value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [code]}
        return {"value": value, "from_name": "label", "to_name": "text", "type": "labels"}

    annotations = [{"completed_by": name, "result": [result(*row) for row in of(name)]} for name in CODERS]
    return {"export.json": json.dumps([{"id": 1, "data": {"text": TEXT}, "annotations": annotations}])}


def prodigy(name):
    spans = [{"start": start, "end": end, "label": code} for _, start, end, code in of(name)]
    return {"text": TEXT, "_input_hash": 1, "_view_id": "ner_manual", "_annotator_id": name, "spans": spans}


EXPORTS = {
    "one sheet": {"all.csv": table().to_csv(index=False), "d1.txt": TEXT},
    "a sheet each": {f"{name}.csv": table(of(name)).drop(columns="coder").to_csv(index=False) for name in CODERS},
    "brat": {"study.zip": zipped(brat())},
    "one project": {"all.qdpx": qdpx()},
    "a project each": {f"{name}.qdpx": qdpx(of(name)) for name in CODERS},
    "Label Studio": label_studio(),
    "Prodigy": {"ner.jsonl": lines(map(prodigy, CODERS))},
    "doccano": {
        f"{name}.jsonl": lines([{"id": 1, "text": TEXT, "label": [row[1:] for row in of(name)]}]) for name in CODERS
    },
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_every_export_gives_the_same_passages(write, kind):
    assert passages([write(name, content) for name, content in EXPORTS[kind].items()]) == sorted(MARKED)


def test_passages_are_never_read_as_ratings():
    with pytest.raises(rc.InputError, match="passages that each coder marked"):
        rc.agreement(table())


def test_passages_that_were_cut_beforehand_are_ordinary_units():
    rows = [(coder, 10 * n, 10 * n + 9, "abc"[n % len(coder) % 3]) for coder in CODERS for n in range(12)]
    assert len(rc.read_ratings(table(rows), roles={"end": "context"}).units) == 12


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("unit", ["utf-32-le", "utf-16-le"])
def test_quotes_settle_how_offsets_count_line_ends_and_emoji(write, newline, unit):
    text = newline.join(["Well 😀😀", "", "fares rose", "and 🚌 buses are late"])
    starts = {
        words: len(text[: text.index(words)].encode(unit)) // len("a".encode(unit)) for words in ("fares", "buses")
    }
    rows = [(coder, start, start + 5, "cost") for coder in CODERS for start in starts.values()]
    sheet = table(rows).assign(quote=[*starts] * 2)
    spans = rc.read_spans([write("all.csv", sheet.to_csv(index=False)), write("d1.txt", text.encode())])
    assert [spans.quote(0, row.start, row.end) for row in spans.rows.itertuples()] == [*starts] * 2


@pytest.mark.parametrize(
    "change",
    [
        {"study/luis/d1.txt": TEXT.replace("new", "old")},
        {"study/luis/d1.ann": "T1\ttime 0 600\t\n"},
        {"study/luis/d1.ann": "T1\ttime 20 27\tThe bus\n"},
    ],
    ids=["copies differ", "past the text", "another quote"],
)
def test_what_does_not_fit_the_text_is_refused_by_the_documents_name(write, change):
    with pytest.raises(rc.InputError, match="“d1”"):
        rc.read_spans(write("study.zip", zipped(brat() | change)))


def test_a_project_brings_its_tree_and_counts_what_is_no_text(write):
    picture = "<PictureSource><PictureSelection><Coding/></PictureSelection></PictureSource>"
    with pytest.warns(UserWarning, match="1 coding of an image"):
        spans = rc.read_spans(write("all.qdpx", qdpx(more=picture)))
    assert spans.tree.parents == {"time": "burden", "cost": "burden"}


def test_xml_entities_are_refused(write):
    with pytest.raises(rc.InputError, match="XML entities"):
        rc.read_spans(write("all.qdpx", qdpx(head='<!DOCTYPE p [<!ENTITY a "aaaa">]>')))


def test_no_path_leads_out_of_a_project(write):
    beside = write("beside.txt", TEXT)
    for path in (f"absolute://{beside}", "relative://../beside.txt"):
        assert not rc.read_spans(write("all.qdpx", qdpx(path=path))).texts


def test_a_document_that_one_coder_has_is_left_out_unless_all_read_it():
    sheet = pd.concat([table(), table(of("ana"), "d2")])
    with pytest.warns(UserWarning, match="“d2”"):
        assert rc.span_agreement(sheet).n_documents == 1
    assert rc.span_agreement(sheet, all_documents=True).n_documents == 2


def test_cutting_gives_ordinary_units(write):
    path = write("study.zip", zipped(brat()))
    ratings = rc.read_ratings(path, cut="sentences")
    assert list(ratings.context.text) == ["The bus is late.", "Fares went up again.", "I like the new seats."]
    by_hand = pd.DataFrame({"ana": ["yes", "no", "no"], "luis": ["yes", "yes", "no"]})
    assert rc.agreement(ratings, items="time").point("cohen_kappa") == rc.agreement(by_hand).point("cohen_kappa")
    assert len(rc.read_ratings(path, cut="paragraphs").units) == 2
    with pytest.raises(rc.InputError, match="needs the texts"):
        rc.read_ratings(table(), cut="sentences")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["brat", "doccano/AliceInWonderland.jsonl", "nvivo/one_coder.qdpx"])
def test_real_exports_are_read_with_passages_that_start_at_words(study_data, name):
    spans = rc.read_spans(study_data / "spans" / name)
    before = [spans.quote(row.document, max(row.start - 1, 0), row.start + 1) for row in spans.rows.itertuples()]
    assert sum(len(pair) == 2 and pair.isalpha() for pair in before) < len(before) / 10


def answering(source, *captions):
    options = {}
    for caption in captions:
        with pytest.raises(rc.Question) as asked:
            rc.read_spans(source, **options)
        options = next(choice.options for choice in asked.value.choices if choice.caption.startswith(caption))
    return rc.read_spans(source, **options)


TWO_DOCUMENTS = pd.concat([table(), table(document="d2")], ignore_index=True)


@pytest.mark.parametrize(
    ("sheet", "answers"),
    [
        (TWO_DOCUMENTS.rename(columns={"document": "Respondent"}), ["“Respondent”"]),
        (TWO_DOCUMENTS.rename(columns={"coder": "Who"}), ["“Who”"]),
        (TWO_DOCUMENTS.rename(columns={"document": "video"}).reset_index(names="id"), ["“video”"]),
        (TWO_DOCUMENTS.assign(theme=list("ab") * 5), ["“code”"]),
        (pd.DataFrame({"source": ["web"] * 10, "type": "text"}).join(TWO_DOCUMENTS), []),
    ],
)
def test_a_column_that_may_tell_passages_apart_is_asked_about(sheet, answers):
    assert answering(sheet, *answers).to_frame().equals(rc.read_spans(TWO_DOCUMENTS).to_frame())


def test_a_sheet_for_each_document(write):
    sheets = [write(f"{name}.csv", table().drop(columns="document").to_csv(index=False)) for name in ("d1", "d2")]
    assert list(rc.read_spans(sheets).documents) == ["d1", "d2"]


@pytest.mark.parametrize("mark", ["; ", "\n"])
def test_several_codes_on_a_passage_match_in_any_order(mark):
    sheet = table([("ana", 0, 9, f"cost{mark}time"), ("luis", 0, 9, f"time{mark}cost")])
    assert rc.span_agreement(answering(sheet, "Several")).point("span_f1") == 1


def test_nearly_the_same_passages_are_asked_about():
    rows = [(coder, 10 * n, 10 * n + 9, "ab"[n % 2]) for coder in CODERS for n in range(30)]
    with pytest.raises(rc.Question, match="nearly the same passages"):
        rc.agreement(table(rows[1:]))


def test_files_are_no_coders_where_the_rows_name_them(write):
    parts = {"one": MARKED[:1], "two": MARKED[1:2], "three": MARKED[2:]}
    assert passages([write(f"{name}.csv", table(own).to_csv(index=False)) for name, own in parts.items()]) == MARKED


def test_files_of_one_name_go_by_their_folders(write):
    files = {f"{name}/codes.csv": table(of(name)).drop(columns="coder").to_csv(index=False) for name in CODERS}
    assert passages(write("study.zip", zipped(files))) == MARKED


def test_numbers_of_paragraphs_are_refused():
    with pytest.raises(rc.InputError, match="end where they start"):
        rc.read_spans(table([("ana", 3, 3, "a"), ("luis", 4, 4, "a"), ("luis", 5, 7, "a")]))


def test_a_file_that_is_left_out_is_warned_of(write):
    with pytest.warns(rc.ReadingWarning, match="other.csv"):
        rc.read_spans([write("all.qdpx", qdpx()), write("other.csv", "first,last\n1,2\n")])


def test_sentences_end_after_contractions_and_share_no_id_with_paragraphs(write):
    path = write("study.zip", zipped(brat(text="I said I can't. It was John's. Dr. J. Smith came. That is all, then.")))
    sentences, paragraphs = (rc.read_ratings(path, cut=size).units for size in ("sentences", "paragraphs"))
    assert len(sentences) == 4 and not set(sentences) & set(paragraphs)


def questioned(source, *captions):
    """The study that the pages would have, which are not told that these are passages."""
    study = rc.Study(source)
    for caption in captions:
        study = rc.Study(
            source, next(each.options for each in study.refusal.choices if each.caption.startswith(caption))
        )
    return study


@pytest.mark.parametrize(
    ("headers", "answers"),
    [
        ({"code": "Codes"}, []),
        ({"code": "Barrier"}, ["“Barrier”"]),
        ({"start": "Beginning"}, []),
        ({"start": "From", "end": "To"}, []),
        ({"document": "Media Title", "coder": "Excerpt Creator", "code": "Codes Applied"}, ["“Excerpt Creator”"]),
    ],
)
def test_a_quote_is_never_taken_for_the_id_of_a_unit(headers, answers):
    sheet = table().assign(Excerpt=[TEXT[start:end] for _, start, end, _ in MARKED])
    assert passages(questioned(sheet.rename(columns=headers), *answers).spans) == MARKED


def test_segments_with_a_column_per_coder_are_ratings():
    labels = ["low", "mid", "high"] * 5
    sheet = pd.DataFrame({"start": range(0, 150, 10), "end": range(10, 160, 10), "type": "talk"})
    assert not rc.Study(sheet.assign(coder_1=labels, coder_2=labels[::-1])).holds_passages


def test_fixed_segments_that_coders_shared_out_are_asked_about():
    team = ["ana", "luis", "bea", "ana"]
    rows = [(team[n % 3 + turn], 10 * n, 10 * n + 10, "ab"[(n + turn) % 3 > 0]) for n in range(30) for turn in (0, 1)]
    assert len(questioned(table(rows), "The units were fixed").ratings.units) == 30


def test_times_of_rating_are_asked_about():
    rows = [(n, coder, 100 * n + len(coder), 100 * n + 50, "ab"[n % 2]) for n in range(20) for coder in CODERS]
    study = rc.Study(pd.DataFrame(rows, columns=["id", "coder", "start", "end", "label"]))
    assert "one row for each “id”" in study.refusal.text


def test_a_second_column_of_codes_can_count_too():
    sheet = table().assign(**{"Second code": ["cost", "", "", "", ""]})
    assert passages(answering(sheet, "All of these")) == sorted([*MARKED, ("ana", 0, 16, "cost")])


def test_a_file_for_each_document_and_coder(write):
    groups = TWO_DOCUMENTS.groupby(["document", "coder"])[["start", "end", "code"]]
    files = [write(f"{document}_{coder}.csv", rows.to_csv(index=False)) for (document, coder), rows in groups]
    spans = answering(files, "“ana”")
    assert (spans.coders, list(spans.documents)) == (CODERS, ["d1", "d2"])


def test_a_document_that_is_named_once_is_filled_down():
    sheet = TWO_DOCUMENTS.assign(document=TWO_DOCUMENTS.document.mask(TWO_DOCUMENTS.document.duplicated(), ""))
    assert answering(sheet, "Each repeats").to_frame().equals(rc.read_spans(TWO_DOCUMENTS).to_frame())


def test_documents_match_whatever_their_case_and_ending_unless_a_coder_has_both():
    assert list(rc.read_spans(pd.concat([table(of("ana"), "D1"), table(of("luis"), "d1.txt")])).documents) == ["D1"]
    assert len(rc.read_spans(pd.concat([table(document="D1"), table(document="d1")])).documents) == 2


def test_lines_are_not_taken_for_characters():
    with pytest.raises(rc.InputError, match="does not count characters"):
        rc.read_spans(table().rename(columns={"start": "Line start", "end": "Line end"}))


@pytest.mark.parametrize("name", ["min.json", "export.csv"])
@pytest.mark.parametrize("step", [0, 1], ids=["alike", "differing"])
def test_choices_beside_the_passages_of_a_flat_export_are_not_lost(name, step):
    answers = {
        (task, coder): {"tone": {"choices": ["ab"[(task + step * coder * (task < 4)) % 2]]}}
        | {"marks": {"start": 0, "end": 2 + coder, "labels": ["X"]}}
        for task in range(1, 21)
        for coder in (1, 2)
    }
    files = [rc.SourceFile(name, exports.label_studio(answers)[name])]
    study = questioned(files) if step else questioned(files, "“tone”")
    assert (len(study.ratings), len(study.ratings.coders)) == (40, 2)
    assert len(rc.read_spans(files).rows) == 40
