import re

from tests.studies import wide


def test_two_coders_sheets_reach_a_kappa_a_heatmap_and_a_paragraph_in_three_actions(visitor, write):
    sheet, seen = wide(), []
    paths = [
        write(f"{name}.csv", sheet[["id", name]].to_csv(index=False, header=["id", "tone"])) for name in ("ana", "luis")
    ]
    visitor.upload(*paths)
    seen.append(visitor.text)
    visitor.click("See the agreement")
    seen.append(visitor.text)
    assert visitor.answer.startswith("Cohen's kappa is")
    assert visitor.page.locator(".heatmaplayer image").count() == 1
    visitor.act(visitor.page.get_by_text("Get the paragraph for a paper").click)
    seen.append(visitor.text)
    assert "Two coders" in visitor.text
    assert not re.search(r"\b(room|marked|passage|occasion)s?\b", " ".join(seen), re.I)
