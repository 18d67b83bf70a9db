import pytest

from tests.spans.files import MARKED, TEXT, brat, qdpx, table, zipped

PAGES = ["data", "agreement", "reference", "model", "meeting", "report", "plan"]


def test_other_pages_offer_to_cut_and_the_cut_can_be_taken_back(dashboard):
    dashboard.upload(**{"study.zip": zipped(brat())})
    assert "Read 5 passages: 2 coders, 3 codes, 1 document." in dashboard.text
    assert "no interval from 1 document" in dashboard.go("agreement").text
    assert "needs units that all coders share" in dashboard.go("meeting").text
    assert "Fares went up again." in dashboard.click("Cut into sentences").text
    dashboard.go("data").click("Back to the passages")
    assert "not marked" in viewer(dashboard)


def viewer(dashboard):
    dashboard.work.view["passages"] = "Side by side"
    return dashboard.go("agreement").text


@pytest.mark.parametrize("cut", [False, True])
def test_every_page_draws_and_hidden_names_stay_hidden(dashboard, cut):
    dashboard.upload(**{"all.qdpx": qdpx()}).set("toggle", "Hide coders' names", True)
    if cut:
        dashboard.click("Cut into sentences")
    for page in PAGES:
        assert "luis" not in dashboard.go(page).text
        assert not dashboard.refusal
    assert "luis" not in viewer(dashboard)


def test_a_text_and_a_second_coder_can_come_later(dashboard):
    dashboard.upload(ana=table(MARKED[:2]))
    assert "agreement needs two" in dashboard.refusal
    dashboard.add(luis=table(MARKED[2:]))
    assert "needs the texts" in dashboard.click("Cut into sentences").refusal
    dashboard.add(**{"d1.txt": TEXT.encode()})
    assert "Fares went up again." in viewer(dashboard)
    dashboard.go("data").replace(luis=table(MARKED[2:4]))
    assert "Read 4 passages" in dashboard.text


def test_another_column_can_be_taken_for_the_code(dashboard):
    dashboard.upload(all=table().assign(mood=["calm", "cross", "calm", "cross", "cross"]))
    assert "Codes: comfort, cost and time" in dashboard.text
    for column, codes in (("mood", "calm and cross"), ("code", "comfort, cost and time")):
        dashboard.go("data", "Columns").app.selectbox[2].set_value(column)
        assert f"Codes: {codes}" in dashboard.click("Read with these columns").text
        assert f"Codes: {codes}" in dashboard.add(**{f"{column}.txt": b"A note."}).text


def test_a_slip_among_the_codes_is_merged(dashboard):
    rows = [(coder, 20 * n, 20 * n + len(coder), "safety") for coder in ("ana", "luis") for n in range(5)]
    dashboard.upload(all=table([*rows, ("ana", 200, 210, "saftey")]))
    assert "1 code" in dashboard.click("Merge “saftey”").text


def test_the_choice_of_codes_outlasts_a_cut(dashboard):
    dashboard.upload(**{"all.qdpx": qdpx()}).go("agreement").set("multiselect", "Codes", ["time", "cost"])
    assert dashboard.click("Cut into sentences").work.project.settings.items == ("time", "cost")
