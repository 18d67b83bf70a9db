"""What workbooks and statistical files hold beside plain values."""

import io
import subprocess
import sys

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableColumn, TableRow
from odf.text import P

import reliability_core as rc
from reliability_core.output.writers.excel import new_workbook, write_frame
from tests.studies import cells, question_on, wide

SHEET = wide()


def workbook(path, change):
    SHEET.to_excel(path, index=False)
    book = openpyxl.load_workbook(path)
    change(book.active)
    book.save(path)
    return path


def test_a_hidden_column_is_asked_about(tmp_path):
    path = workbook(tmp_path / "a.xlsx", lambda sheet: setattr(sheet.column_dimensions["D"], "hidden", True))
    without, with_it = (rc.read_ratings(path, **choice.options) for choice in question_on(path).choices)
    assert (without.coders, with_it.coders) == (("ana", "luis"), ("ana", "luis", "bea"))


def test_a_hidden_worksheet_is_asked_about(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx", engine="openpyxl") as book:
        for coder in ("ana", "luis", "bea"):
            SHEET[["id", coder]].rename(columns={coder: "tone"}).to_excel(book, sheet_name=coder, index=False)
        book.sheets["bea"].sheet_state = "hidden"
    without, with_it = (rc.read_ratings(path, **choice.options) for choice in question_on(path).choices)
    assert (without.coders, with_it.coders) == (("ana", "luis"), ("ana", "luis", "bea"))


def test_a_formula_with_no_value_gets_advice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", lambda sheet: sheet.cell(5, 4, "=B5"))
    assert "“bea”" in question_on(path).text
    assert "recalculate" in question_on(path).text


def test_cells_merged_across_count_for_each_coder_and_a_title_does_not(tmp_path):
    def merge(sheet):
        sheet.insert_rows(1)
        sheet["A1"] = "Second round"
        for span in ("A1:D1", "B3:D3", "B20:C21"):
            sheet.merge_cells(span)

    expected = SHEET.copy()
    expected.iloc[0, 1:], expected.iloc[17:19, 1:3] = SHEET.ana[0], SHEET.ana[17]
    assert cells(rc.read_ratings(workbook(tmp_path / "a.xlsx", merge))) == cells(rc.read_ratings(expected))


def test_merged_cells_and_hidden_columns_in_open_document(tmp_path):
    book, table = OpenDocumentSpreadsheet(), Table(name="Codes")
    table.addElement(TableColumn(numbercolumnsrepeated=3))
    table.addElement(TableColumn(visibility="collapse"))
    for number, values in enumerate([SHEET.columns, *SHEET.to_numpy()]):
        table.addElement(row := TableRow())
        for place, value in enumerate(values):
            spans = {"numberrowsspanned": 2, "numbercolumnsspanned": 2} if (number, place) == (9, 1) else {}
            cell = TableCell(valuetype="string", **spans)
            cell.addElement(P(text=value))
            row.addElement(CoveredTableCell() if number in (9, 10) and place in (1, 2) and not spans else cell)
    book.spreadsheet.addElement(table)
    book.save(path := tmp_path / "a.ods")
    expected = SHEET.drop(columns="bea")
    expected.iloc[8:10, 1:] = SHEET.ana[8]
    assert cells(rc.read_ratings(path, **question_on(path).choices[0].options)) == cells(rc.read_ratings(expected))


def test_html_saved_as_xls_is_named(write):
    with pytest.raises(rc.InputError, match="HTML"):
        rc.read_ratings(write("a.xls", SHEET.to_html().encode()))


def test_a_float_column_beside_a_double_one(tmp_path):
    scores = wide(coders=("ana", "luis"), labels=(0.1, 0.2, 1.7)).astype({"ana": float, "luis": float})
    scores.astype({"ana": "float32"}).to_stata(path := tmp_path / "a.dta", write_index=False)
    assert pyreadstat.read_dta(path)[1].readstat_variable_types["ana"] == "float"
    assert cells(rc.read_ratings(path)) == cells(rc.read_ratings(scores.astype({"ana": "float32"})))
    assert cells(rc.read_ratings(path)) == cells(rc.read_ratings(scores))


def test_one_word_on_different_codes_is_asked_about(tmp_path):
    codes = pd.DataFrame({"id": range(20), "ana": [1, 2] * 10, "luis": [2, 1] * 10})
    words = {"ana": {1: "good", 2: "bad"}, "luis": {1: "bad", 2: "good"}}
    pyreadstat.write_sav(codes, path := tmp_path / "a.sav", variable_value_labels=words)
    results = [rc.agreement(path, **choice.options) for choice in question_on(path).choices]
    assert [result.point("krippendorff") for result in results] == pytest.approx([1, -0.95])


def test_a_note_merged_across_is_nobodys_agreement(tmp_path):
    def merge(sheet):
        sheet["B9"] = "audio missing"
        sheet.merge_cells("B9:D9")

    ratings = rc.read_ratings(workbook(tmp_path / "a.xlsx", merge)).to_frame()
    assert (ratings.label == "audio missing").sum() == 1


def test_a_cross_table_gives_its_own_order(write):
    table = b",never,often,always\nnever,9,,-\nseldom,2,3,\noften,1,8,2\nalways,,1,7\n"
    ratings = rc.read_ratings(write("a.csv", table), layout="crosstab", level="ordinal")
    assert ratings.item().scale.labels == ("never", "seldom", "often", "always")
    assert len(ratings.units) == 33


def test_a_text_too_long_for_a_cell_says_so():
    with new_workbook(buffer := io.BytesIO()) as book:
        write_frame(book, book.add_worksheet(), pd.DataFrame({"text": ["a" * 32_767, "😀" * 20_000]}))
    whole, cut = pd.read_excel(buffer, engine="openpyxl").text
    assert whole == "a" * 32_767
    assert cut.startswith("[Cut to fit")
    assert len(cut.encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_a_message(write):
    arguments = ["agreement", write("a.csv", SHEET.to_csv(index=False).encode())]
    code = "import sys; from reliability_core.cli import main; sys.exit(main())"
    with open("/dev/full", "w") as full:
        run = subprocess.run([sys.executable, "-c", code, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "Traceback" in run.stderr, "cannot be written" in run.stderr) == (2, False, True)
