import reliability_core as rc
from tests.spans.files import brat, zipped


def test_zipped_brat_folders_go_from_upload_to_the_viewer_and_a_report(visitor, write):
    path = write("study.zip", zipped(brat(documents=[f"d{n}" for n in range(6)])))
    result = rc.span_agreement(path)
    visitor.upload(path)
    visitor.click("See the agreement")
    assert f"{result.point(result.recommendation.metric):.3f}" in visitor.answer
    visitor.tab("Side by side")
    for part in ("Another boundary", "Another code", "Missed", "not marked", "I like the new seats."):
        assert part in visitor.text
    visitor.go("Report")
    assert "marked 30 passages in 6 documents" in visitor.text
    assert visitor.download("Word").startswith(b"PK")
