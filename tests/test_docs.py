"""The manual's examples run, and its links lead somewhere."""

import doctest
import glob
import re
import shlex
import shutil

import pytest

from tests.studies import ROOT, SAMPLES

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
RELEASED = ROOT / "tests" / "fixtures" / "released_examples.md"
LAYOUTS = re.findall(r"^### (.+?)\n(.+?)(?=^##)", PAGES["layouts.md"].read_text("utf-8"), re.M | re.S)


def blocks(path, language):
    return "\n".join(re.findall(rf"```{language}\n(.+?)```", path.read_text("utf-8"), re.S))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")
@pytest.mark.parametrize("path", [PAGES["README.md"], RELEASED], ids=["README", "released"])
def test_python_examples_run(path, checkout, capsys):
    exec(blocks(path, "python"), {})
    assert "0." in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::reliability_core.ReferenceWarning")
def test_each_call_in_the_manual_prints_what_is_shown(checkout):
    examples = doctest.DocTestParser().get_doctest(blocks(PAGES["api.md"], "pycon"), {}, "api.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (outcome.failed, outcome.attempted > 30) == (0, True)


@pytest.mark.parametrize("path", [PAGES["README.md"], PAGES["api.md"], RELEASED], ids=["README", "api", "released"])
def test_command_examples_run(path, checkout, command):
    lines = [shlex.split(line)[1:] for line in blocks(path, "console").splitlines() if line]
    assert lines
    for words in lines:
        outcome = command(*(each for word in words for each in (sorted(glob.glob(word)) if "*" in word else [word])))
        assert outcome.status == 0, outcome.err


@pytest.mark.parametrize(("title", "text"), LAYOUTS, ids=[title for title, _ in LAYOUTS])
def test_each_layout_shown_gives_two_agreements_in_three(title, text, write, command):
    paths = []
    for coder, table in zip(("ana", "luis"), re.findall(r"(?:^\|.*\n)+", text, re.M), strict=False):
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines() if "---" not in line]
        paths.append(write(f"{coder}.csv", "".join(",".join(row) + "\n" for row in rows if any(row))))
    options = shlex.split(" ".join(re.findall(r"`(--.+?)`", text)))
    first = command("agreement", *paths, *options, "--format", "json").json[0]
    assert (first["n_coders"], first["n_units"], first["estimate"]) == (2, 3, pytest.approx(2 / 3))


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((\S+?)\)", PAGES[page].read_text("utf-8"))
    ):
        if target.startswith("https://"):
            continue
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            assert anchor in [
                title.lower().replace(" ", "-") for title in re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
            ]
