"""Simulated studies saved in untidy ways, each with its right result or refusal."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[f"{case['folder']}-{number}" for number, case in enumerate(CASES)])
def test_case_through_the_command(case, command, monkeypatch):
    monkeypatch.chdir(FOLDER / case["folder"])
    outcome = command("agreement", *case["args"], "--format", "json")
    if "refusal_mentions" in case:
        assert (outcome.status, outcome.out) == (2, "")
        for words in case["refusal_mentions"]:
            assert words.lower() in outcome.err.lower()
    for expected in case.get("expect", ()):
        wanted = {name: value for name, value in expected.items() if name != "estimate"}
        found = [row["estimate"] for row in outcome.json if wanted.items() <= row.items()]
        assert pytest.approx(expected["estimate"], abs=1e-9) in found
