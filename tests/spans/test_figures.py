import itertools
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import reliability_core as rc
from reliability_core.output.views.passages import verdict
from reliability_core.output.views.side_by_side import places_in, side_by_side
from tests.spans.files import MARKED, TEXT, brat, qdpx, table, zipped

LENGTH = 80


def random_passages(seed, n_documents=3, coders=("a", "b", "c")):
    """A coder's passages may overlap each other."""
    rng = np.random.default_rng(seed)
    rows = [
        (f"d{document}", coder, code, start, start + rng.integers(1, 20))
        for document, coder, code in itertools.product(range(n_documents), coders, "xy")
        for start in rng.choice(LENGTH - 20, rng.integers(1, 4), replace=False)
    ]
    return pd.DataFrame(rows, columns=["document", "coder", "code", "start", "end"])


def characters(rows, coder, code):
    marked = np.zeros((rows.document.nunique(), LENGTH), bool)
    for row in rows[(rows.coder == coder) & (rows.code == code)].itertuples():
        marked[int(row.document[1:]), row.start : row.end] = True
    return marked.ravel()


@pytest.mark.parametrize("seed", range(10))
def test_character_kappa_is_scikit_learns_on_arrays(seed):
    rows = random_passages(seed)
    arrays = pd.DataFrame({coder: characters(rows, coder, "x") for coder in "abc"})
    of_two, of_three = (rc.span_agreement(rows, lengths=LENGTH, coders=list(own)) for own in ("ab", "abc"))
    assert of_two.point("character_kappa", "x") == pytest.approx(cohen_kappa_score(arrays.a, arrays.b))
    conger = rc.agreement(arrays, coders=list("abc"), bootstrap=0).point("conger_kappa")
    assert of_three.point("character_kappa", "x") == pytest.approx(conger)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_the_rows_changes_no_figure(seed):
    rows = random_passages(seed, 6)
    one, other = (rc.span_agreement(own, lengths=LENGTH).metrics for own in (rows, rows.sample(frac=1, random_state=1)))
    pd.testing.assert_frame_equal(one, other)
    assert (one.ci_lower <= one.estimate).all() and (one.estimate <= one.ci_upper).all()


def test_the_published_values(study_data):
    for name, expected in json.loads((study_data / "spans/expected.json").read_text()).items():
        rows = pd.read_csv(study_data / "spans" / name)
        rows[["start", "end"]] -= expected["begin"]
        result = rc.span_agreement(rows, lengths=expected["length"])
        for code, alpha in expected["unitizing_alpha"].items():
            assert result.point("unitizing_alpha", code) == pytest.approx(alpha, abs=1e-7)
        if "span_f1" in expected:
            assert result.point("span_f1") == pytest.approx(expected["span_f1"], abs=1e-7)
            assert rc.span_agreement(study_data / "spans/brat").point("span_f1") == pytest.approx(expected["span_f1"])


def test_each_disagreement_has_its_kind_and_its_cell():
    result = rc.span_agreement(table())
    assert list(result.disagreements.kind) == ["another boundary", "another code", "missed"]
    cells = result.confusion("ana", "luis").stack()
    assert set(cells[cells > 0].index) == {("time", "time"), ("cost", "time"), ("not marked", "comfort")}
    assert (result.point("span_f1"), result.point("overlap_f1")) == (0, pytest.approx(2 / 5))
    assert rc.span_agreement(table(), overlap=0.7).point("overlap_f1") == 0


def test_without_lengths_or_enough_documents_the_reason_is_given():
    rows = rc.span_agreement(table()).metrics.set_index(["item", "metric"]).loc["(overall)"]
    assert "text or length" in rows.note["character_kappa"] and np.isnan(rows.estimate["character_kappa"])
    assert "no interval from 1 document" in rows.note["span_f1"] and np.isnan(rows.ci_lower["span_f1"])


def test_a_parent_is_marked_wherever_a_child_is(write):
    result = rc.span_agreement(write("all.qdpx", qdpx()))
    assert result.point("overlap_f1", "burden") == 1
    assert result.point("overlap_f1", "cost") == 0


def test_the_viewer_puts_disagreements_first_and_keeps_text_as_text(write):
    text = TEXT.replace("bus", "<b>")
    rows = [("ana", 0, 16, "<i>"), ("luis", 0, 16, "<i>"), MARKED[-1]]
    result = rc.span_agreement(write("study.zip", zipped(brat(rows, text))))
    shown = side_by_side(result, 0, [0, 1], places_in(result, 0, [0, 1]))
    assert shown.index("Missed") < shown.index("The same")
    assert "The &lt;b&gt; is late" in shown and "<i>" not in shown


def test_the_command_and_the_report_give_pythons_figure(write, command):
    path = write("study.zip", zipped(brat(documents=[f"d{n}" for n in range(6)])))
    figure = f"{rc.span_agreement(path).point('character_kappa'):.3f}"
    assert figure in command("spans", path).out
    assert figure in rc.report(path).paragraph
    assert "cut into sentences" in rc.report(path, cut="sentences").paragraph


def test_only_codes_below_the_overall_figure_are_called_weakest():
    lead, detail = verdict(rc.span_agreement(table()), "overlap_f1")
    assert "0.400" in lead and "Weakest: comfort (0.000) and cost (0.000)." in detail
    rows = [(coder, 20 * n, 20 * n + 9, code) for coder in ("ana", "luis") for n, code in enumerate("abc")]
    assert "Weakest: a (0.000)." in verdict(rc.span_agreement(table(rows[1:])), "span_f1")[1]
