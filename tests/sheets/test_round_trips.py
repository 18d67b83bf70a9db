"""Random ratings, written in each layout and format, read back the same."""

import io
import json
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlwt

import reliability_core as rc
from tests.studies import cells, long, wide

LABELS = [("low", "mid", "high"), ("1", "2", "3", "4"), ("ação", "não sei", "é, talvez"), ("None", "A", "B")]


def spread(frame, index, columns):
    return frame.pivot(index=index, columns=columns, values="label").reset_index().rename_axis(columns=None)


def compound(frame):
    return {"codes": spread(frame.assign(name=frame.coder + "_" + frame["item"]), "id", "name")}


LAYOUTS = {
    "a row per rating": lambda f: {"codes": f.sample(frac=1, random_state=0)},
    "a row per unit and coder": lambda f: {"codes": spread(f, ["id", "coder"], "item")},
    "a row per unit and item": lambda f: {"codes": spread(f, ["id", "item"], "coder")},
    "a sheet per coder": lambda f: {coder: spread(own, "id", "item") for coder, own in f.groupby("coder")},
    "coder_item columns": compound,
}


def delimited(separator, encoding, line_end):
    def save(frame, path):
        frame.to_csv(path, sep=separator, encoding=encoding, lineterminator=line_end, index=False)

    return save


def save_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, values in enumerate([frame.columns, *frame.fillna("").to_numpy()]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(path)


FORMATS = {
    "csv": delimited(",", "utf-8", "\n"),
    "windows.csv": delimited(";", "cp1252", "\r\n"),
    "mac.csv": delimited(",", "utf-8-sig", "\r"),
    "tsv": delimited("\t", "utf-8", "\n"),
    "txt": delimited("\t", "utf-16", "\r\n"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "xlsm": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "xls": save_xls,
    "parquet": lambda frame, path: frame.to_parquet(path, index=False),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "sav": lambda frame, path: pyreadstat.write_sav(frame.fillna(""), str(path)),
    "dta": lambda frame, path: pyreadstat.write_dta(frame.fillna(""), str(path)),
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_in_each_format(layout, format, tmp_path):
    seed = list(FORMATS).index(format) + 20 * list(LAYOUTS).index(layout)
    for labels in (LABELS[seed % 4], LABELS[2]):
        ratings = long(n=20 + seed % 30, labels=labels, missing=0.1, kappa=0.8, seed=seed)
        sheets = LAYOUTS[layout](ratings)
        paths = [tmp_path / f"{name}.{format.split('.')[-1]}" for name in sheets]
        for path, frame in zip(paths, sheets.values(), strict=True):
            FORMATS[format](frame, path)
        assert cells(rc.read_ratings(paths)) == cells(ratings)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("by", ["coder", "item"])
def test_a_worksheet_per_coder_or_item(by, seed, tmp_path):
    ratings = long(labels=LABELS[seed % 4], missing=0.1, seed=seed)
    with pd.ExcelWriter(tmp_path / "study.xlsx") as book:
        pd.DataFrame({"How to code": ["Read each text twice."]}).to_excel(book, sheet_name="Instructions", index=False)
        for name, own in ratings.groupby(by):
            spread(own, "id", {"coder": "item", "item": "coder"}[by]).to_excel(book, sheet_name=name, index=False)
    assert cells(rc.read_ratings(tmp_path / "study.xlsx")) == cells(ratings)


@pytest.mark.parametrize("seed", range(4))
def test_layouts_of_one_item(seed, write):
    ratings = long(items=["(unnamed)"], labels=LABELS[seed], missing=0.1, seed=seed)
    sheet = spread(ratings, "id", "coder")
    turned = sheet.set_index("id").T.rename_axis("coder").reset_index()
    assert cells(rc.read_ratings(write("wide.csv", sheet.to_csv(index=False)))) == cells(ratings)
    assert cells(rc.read_ratings(write("rows.csv", turned.to_csv(index=False)), layout="transposed")) == cells(ratings)

    counts = pd.crosstab(ratings["id"], ratings.label).to_csv()
    metrics = ["krippendorff", "fleiss_kappa", "percent_agreement"]
    from_counts = rc.agreement(write("counts.csv", counts), layout="counts", metrics=metrics).metrics
    assert from_counts.estimate.tolist() == pytest.approx(
        rc.agreement(sheet, metrics=metrics).metrics.estimate.tolist()
    )

    crossed = rc.agreement(write("cross.csv", pd.crosstab(sheet.ana, sheet.luis).to_csv()), layout="crosstab")
    assert crossed.point("cohen_kappa") == pytest.approx(rc.agreement(sheet[["ana", "luis"]]).point("cohen_kappa"))


@pytest.mark.parametrize("seed", range(4))
def test_files_of_bare_digits(seed, write):
    ratings = long(coders=("a", "b"), labels=LABELS[1], seed=seed)
    pairs = [spread(own, "id", "coder").drop(columns="id") for _, own in ratings.groupby("item")]
    kappas = [rc.agreement(pair).point("cohen_kappa") for pair in pairs]
    recal2 = write("recal2.csv", pd.concat(pairs, axis=1).to_csv(index=False, header=False))
    assert rc.agreement(recal2, layout="pairs").rows("cohen_kappa").estimate[:2].tolist() == pytest.approx(kappas)
    recal3 = write("recal3.csv", pairs[0].to_csv(index=False, header=False))
    assert rc.agreement(recal3).point("cohen_kappa") == pytest.approx(kappas[0])


@pytest.mark.parametrize("seed", range(4))
def test_layouts_that_hold_only_the_codes_applied(seed, write):
    ratings = long(items=("cost", "time", "fear"), labels=("no", "yes"), seed=seed)
    applied = ratings[ratings.label == "yes"]
    joined = applied.groupby(["id", "coder"])["item"].agg("; ".join).unstack().reindex(ratings["id"].unique())
    assert cells(rc.read_ratings(write("cells.csv", joined.to_csv()), split=";")) == cells(ratings)
    listed = write("list.csv", applied[["id", "coder", "item"]].rename(columns={"item": "code"}).to_csv(index=False))
    assert cells(rc.read_ratings(listed, layout="applied")) == cells(ratings[ratings["id"].isin(applied["id"])])


def test_a_zip_of_sheets(write):
    ratings, archive = long(), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__MACOSX/._ana.csv", b"\0\5")
        for coder, own in ratings.groupby("coder"):
            zipped.writestr(f"coding/{coder}.csv", spread(own, "id", "item").to_csv(index=False))
    assert cells(rc.read_ratings(write("all.zip", archive.getvalue()))) == cells(ratings)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_and_declared_missing_values(suffix, tmp_path):
    absent = 9.0 if suffix == "sav" else "a"
    frame = pd.DataFrame({"id": [1.0, 2, 3, 4], "ana": [1, 2, 3, absent], "luis": [1.0, 3, 3, 2]})
    names = {1: "low", 2: "mid", 3: "high"}
    declared = {"missing_ranges" if suffix == "sav" else "missing_user_values": {"ana": [absent]}}
    save = pyreadstat.write_sav if suffix == "sav" else pyreadstat.write_dta
    save(frame, str(tmp_path / f"a.{suffix}"), variable_value_labels={"ana": names, "luis": names}, **declared)
    ratings = rc.read_ratings(tmp_path / f"a.{suffix}", level="ordinal")
    assert ratings.item().scale.labels == ("low", "mid", "high")
    assert ratings.to_frame().query("coder == 'ana'").label.tolist() == ["low", "mid", "high"]


def test_label_studio_exports(write):
    ratings = long(items=["sentiment"], coders=("1", "2"), n=12).assign(
        id=lambda frame: frame["id"].str[1:].astype(int) + 1
    )
    tasks = [
        {
            "id": id,
            "data": {"text": f"Some words about number {id}."},
            "annotations": [
                {
                    "completed_by": int(row.coder),
                    "result": [{"from_name": "sentiment", "type": "choices", "value": {"choices": [row.label]}}],
                }
                for row in own.itertuples()
            ],
        }
        for id, own in ratings.groupby("id")
    ]
    flat = ratings.assign(
        annotation_id=range(len(ratings)), lead_time=3.5, created_at="2024-01-01T10:00:00Z", text="Words"
    )
    flat = flat.drop(columns="item").rename(columns={"coder": "annotator", "label": "sentiment"})
    expected = rc.agreement(ratings).point("cohen_kappa")
    for path in (write("export.json", json.dumps(tasks)), write("export.csv", flat.to_csv(index=False))):
        result = rc.agreement(path)
        assert (list(result.panels), result.point("cohen_kappa")) == (["sentiment"], pytest.approx(expected))


@pytest.mark.parametrize("labels", [("y", "n"), ("none", "some", "all")])
@pytest.mark.parametrize("totals", [None, "Total"])
def test_a_cross_tables_label_is_no_total_unless_it_adds_up(write, labels, totals):
    sheet = wide(coders=("ana", "luis"), labels=labels)
    counts = pd.crosstab(sheet.ana, sheet.luis, margins=bool(totals), margins_name="Total")
    crossed = rc.agreement(write("cross.csv", counts.to_csv()), layout="crosstab")
    assert crossed.point("cohen_kappa") == pytest.approx(rc.agreement(sheet.ana, sheet.luis).point("cohen_kappa"))
