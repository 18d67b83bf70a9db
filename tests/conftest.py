import json
import os
from pathlib import Path

import pytest

from reliability_core.cli import main


@pytest.fixture(scope="session")
def study_data():
    """Real studies and other programs' values, which the project may not redistribute."""
    folder = os.environ.get("INTERCODER_REFERENCE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("INTERCODER_REFERENCE_DATA does not name a folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERCODER_DATA_DIR", str(tmp_path / "saved"))
    return tmp_path / "saved"


@pytest.fixture(autouse=True, scope="session")
def rooms_on_loopback():
    os.environ["INTERCODER_ROOM_ADDRESS"] = "127.0.0.1"


@pytest.fixture
def write(tmp_path):
    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
