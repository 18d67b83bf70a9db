"""Whatever the bytes, the readers give a result or an InputError. INTERCODER_FUZZ_EXAMPLES lengthens the search."""

import contextlib
import io
import json
import os
import zipfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import reliability_core as rc
from reliability_core.project.analysis import Analysis
from reliability_core.project.file import project_bytes, read_project
from reliability_core.project.saving import zipped
from reliability_core.sheets.options import FIELDS, LAYOUTS

EXAMPLES = int(os.environ.get("INTERCODER_FUZZ_EXAMPLES", 200))
bounded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
SEEDS = {
    f"{path.parent.name}{path.name}": path.read_bytes() for path in sorted(Path(__file__).parent.glob("cases/*/*"))
}
HEADERS = [
    "id",
    "coder",
    "item",
    "label",
    "ana",
    "luis",
    "gpt",
    "gpt_prob",
    "text",
    "a_x",
    "a_y",
    "b_x",
    "b_y",
    "",
    "n_coders",
]
HEADERS += ["human_prop", "human_target", "definition", "(overall)", "gold"]
CELLS = [
    "",
    "",
    "1",
    "2",
    "0",
    "0.5",
    "1,5",
    "-1",
    "1e99",
    "a",
    "b",
    "a;b",
    "yes",
    "no",
    "x",
    "NA",
    "Total",
    "=1",
    "é",
    '"',
    "\0",
]
tables = st.integers(1, 5).flatmap(
    lambda width: st.tuples(
        st.lists(st.sampled_from(HEADERS), min_size=width, max_size=width),
        st.lists(st.lists(st.sampled_from(CELLS), min_size=width, max_size=width), max_size=10),
        st.booleans(),
    )
)
options = st.fixed_dictionaries(
    {},
    optional={
        "layout": st.sampled_from(list(LAYOUTS)),
        "level": st.sampled_from(["ordinal", "interval", "ratio"]),
        "split": st.just(";"),
        "duplicates": st.just("last"),
        "header_row": st.integers(0, 3),
        "by_position": st.just(True),
        "blanks": st.sampled_from(["no", "missing"]),
    },
)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=6)), min_size=1, max_size=4)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.sampled_from(["", "a", "id", 0.5]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["id", "data", "annotations", "result", "value", "choices", "a"]), inner, max_size=4
        )
    ),
    max_leaves=12,
)


def analyse(project):
    with contextlib.suppress(rc.InputError):
        assert len(Analysis(project).agreement().metrics)
        assert rc.report(project).paragraph


def read(files, reading=None):
    """With the likeliest and the last answer to each question. A reading must add up, and replay."""
    files = tuple(rc.SourceFile(*file) for file in files)
    for which in (0, -1):
        study, asked = rc.Study(files, reading or {}), []
        while isinstance(study.refusal, rc.Question):
            assert len(asked) < 12, f"the answers settle nothing: {study.refusal}"
            asked.append(study.refusal.choices[which].options)
            study = rc.Study(files, asked[-1])
        if not study.refusal:
            ledger = study.ratings.ledger
            assert sum(line.cells for line in ledger.lines) == ledger.n_cells
            assert rc.read_ratings(files, reading=study.ratings.reading).to_frame().equals(study.ratings.to_frame())
        analyse(rc.Project(study))
        if not asked:
            break


def edited(data, changes):
    for place, length, insert in changes:
        at = int(place * len(data))
        data = data[:at] + insert + data[at + length :]
    return data


@bounded
@given(st.lists(tables, min_size=1, max_size=2), options)
def test_small_odd_tables(found, reading):
    def text(header, rows, is_numbered):
        rows = [["id", *header], *([str(n), *row] for n, row in enumerate(rows))] if is_numbered else [header, *rows]
        return "\n".join(map(",".join, rows)).encode()

    read([(f"sheet{number}.csv", text(*table)) for number, table in enumerate(found)], reading)


@bounded
@given(st.sampled_from(list(SEEDS)), edits)
def test_damaged_files(name, changes):
    read([(name, edited(SEEDS[name], changes))])


@bounded
@given(values)
def test_any_json(value):
    read([("a.json", json.dumps(value).encode())])


PROJECT = project_bytes(rc.load_sample("krippendorff2011").decide("6", None, "2", "note"))


@bounded
@given(edits)
def test_damaged_project_files(changes):
    with contextlib.suppress(rc.InputError):
        analyse(read_project("a.intercoder", edited(PROJECT, changes)))


@bounded
@given(st.data())
def test_project_files_with_a_wrong_value(data):
    with zipfile.ZipFile(io.BytesIO(PROJECT)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    content = json.loads(members["project.json"])
    options, reading = content["study"]["options"], content["study"]["reading"]
    table = reading["tables"][0]
    parts = [content, content["settings"], content["decisions"][0], content["study"], options]
    place = data.draw(st.sampled_from([*parts, reading, table, table["rows"], table["columns"][1]]))
    names = list(FIELDS) if place is options else list(place)
    place[data.draw(st.sampled_from(names))] = data.draw(values)
    with contextlib.suppress(rc.InputError):
        analyse(read_project("a.intercoder", zipped(members | {"project.json": json.dumps(content).encode()})))
