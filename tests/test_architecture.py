import ast
import subprocess
import sys

import reliability_core as rc
from tests.studies import ROOT, SAMPLES

# Each layer may import those before it.
LAYERS = [
    "about presentable data",
    "sheets",
    "measures",
    "reference planning",
    "validation meeting",
    "project output",
    "teaching cli __init__ __main__",
]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


def test_imports_run_one_way_and_the_core_never_imports_streamlit():
    for path in (ROOT / "reliability_core").rglob("*.py"):
        own = path.relative_to(ROOT / "reliability_core").parts[0].removesuffix(".py")
        for package, *inside in (name.split(".") for name in imports(path)):
            assert package not in ("streamlit", "pages", "app"), path
            if package == "reliability_core" and inside:
                assert RANKS[inside[0]] <= RANKS[own], f"{path} imports {inside[0]}"


def test_every_public_name_loads():
    assert all(callable(getattr(rc, name)) for name in rc.__all__)


def test_the_simulated_samples_come_from_their_script(tmp_path):
    subprocess.run([sys.executable, SAMPLES / "simulate.py", tmp_path], check=True)
    written = {path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.glob("*/*.csv")}
    assert len(written) == 9
    assert written == {name: (SAMPLES / name).read_bytes() for name in written}
