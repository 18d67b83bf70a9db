"""Installed away from the checkout, the command serves the same dashboard."""

import shutil
import socket
import subprocess
import sys

import pytest

from reliability_core.cli import running
from tests.browser.test_rooms import Host
from tests.studies import ROOT


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy(route, own_server, visit, browser, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "tests"))
    (source / ".streamlit" / "secrets.toml").write_text("key = 1")
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Copy"],
        ):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, package)
    shutil.rmtree(source)
    assert {path.name for path in target.iterdir() if path.suffix != ".dist-info"} == {"bin", "reliability_core"}
    assert not list(target.rglob("secrets.toml"))

    where = [sys.executable, "-c", "from reliability_core.about import DASHBOARD; print(DASHBOARD)"]
    assert str(target) in subprocess.check_output(where, cwd=tmp_path, env={"PYTHONPATH": str(target)}, text=True)
    server = own_server(
        command=(target / "bin" / "intercoder", "--no-browser", "--port"), cwd=tmp_path, PYTHONPATH=str(target)
    )
    visitor = visit(f"{server.url}/agreement")
    assert "nothing to analyse" in visitor.answer
    visitor.go("Data")
    visitor.click("Diagnoses")
    visitor.click("See the agreement")
    assert "0.433" in visitor.answer
    assert all(url.startswith((server.url, "data:", "blob:")) for url in visitor.requests)
    visitor.go("Data")
    visitor.tab("Studies")
    visitor.click("Essay rubric")
    visitor.go("Meeting")
    visitor.tab("Room")
    (host := Host(visitor)).click("Open a room", "Scan this")
    assert len(host.phones(browser)) == 3
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", server.port), timeout=2)


def test_a_second_launch_finds_the_first_and_not_one_that_has_ended(own_server, command):
    server = own_server()
    own_server().kill()
    assert f"already running, at {server.url}" in command("dashboard", "--no-browser").out
    server.kill()
    assert running.port() is None
