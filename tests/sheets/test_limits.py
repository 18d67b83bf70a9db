"""Input past a limit is refused, in a process that could not hold it."""

import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.studies import ROOT

resource = pytest.importorskip("resource", reason="memory cannot be capped on this system")
CAP = 1536 * 1024**2


def refusal(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "reliability_core", "agreement", *map(str, arguments)],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
    )
    assert done.returncode == 2, done.stderr
    return done.stderr


def test_a_file_past_200_mb(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(3 * 1024**3)
    assert "limit of 200 MB" in refusal(tmp_path / "big.csv")


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.xlsx"])
def test_a_small_archive_that_unpacks_to_gigabytes(name, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if name.endswith("xlsx"):
            archive.writestr("[Content_Types].xml", "<Types/>")
        with archive.open(
            "xl/worksheets/sheet1.xml" if name.endswith("xlsx") else "a.csv", "w", force_zip64=True
        ) as member:
            for _ in range(2048):
                member.write(bytes(1024**2))
    assert "limit of 1 GB" in refusal(tmp_path / name)


def test_a_workbook_with_one_far_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "id", "x"
    book.save(tmp_path / "far.xlsx")
    assert "limit" in refusal(tmp_path / "far.xlsx")


def test_an_open_document_that_repeats_a_cell_endlessly(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="a">{row}</table:table></office:spreadsheet>'
        )
    assert "limit" in refusal(tmp_path / "a.ods")


def test_too_many_ratings(write):
    rows = (",".join("ab"[(number + row) % 2] for number in range(100)) + "\n" for row in range(2))
    path = write("a.csv", ",".join(f"coder{number}" for number in range(100)) + "\n" + "".join(rows) * 101_000)
    assert "limit of 20,000,000" in refusal(path)


@pytest.mark.parametrize("layout", ["counts", "crosstab"])
def test_counts_that_stand_for_too_many_ratings(layout, write):
    assert "limit of 20,000,000" in refusal(write("a.csv", "id,a,b\na,9000000000,1\nb,1,1\n"), "--layout", layout)


def test_too_many_coders(write):
    path = write("a.csv", "id,coder,label\n" + "".join(f"{number % 50},w{number},a\n" for number in range(10_001)))
    assert "limit of 10,000" in refusal(path)


def test_too_many_labels(write):
    path = write("a.csv", "id,ana,luis\n" + "".join(f"u{n},c{n % 1100},c{n % 1100}\n" for n in range(5000)))
    assert "limit of 1,000" in refusal(path)


def test_too_many_draws(write):
    assert "100,000" in refusal(write("a.csv", "id,a,b\n1,x,y\n2,y,y\n"), "--bootstrap", 100_001)
