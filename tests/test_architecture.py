import ast
import graphlib
import subprocess
import sys

import reliability_core as rc
from tests.studies import ROOT, SAMPLES

# Each layer may import from the layers before it, and not from its neighbours in the same line.
LAYERS = [
    "about",
    "data",
    "sheets measures",
    "reference planning spans",
    "validation raters",
    "meeting",
    "room",
    "project",
    "output",
]
LAYERS += ["teaching api", "cli", "__init__ __main__"]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("reliability_core", "pages")
    for path in (ROOT / folder).rglob("*.py")
}


def nodes(module):
    return ast.walk(ast.parse(SOURCES[module].read_text("utf-8")))


def imports(module):
    """Also those inside functions, and those for type checkers."""
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in SOURCES else node.module


def layer(module):
    return [*module.split("."), "__init__"][1]


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imports(module)) & SOURCES.keys() for module in SOURCES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(SOURCES) > 100


def test_imports_run_one_way_and_the_core_never_imports_streamlit():
    for module in (name for name in SOURCES if name.startswith("reliability_core")):
        for name in imports(module):
            assert name.split(".")[0] not in ("streamlit", "pages", "app"), module
            if name in SOURCES and layer(name) != layer(module):
                assert RANKS[layer(name)] < RANKS[layer(module)], f"{module} imports {name}"


def test_nothing_is_imported_by_its_name_as_text_or_keyed_on_an_address():
    for module in SOURCES:
        called = {node.func.id for node in nodes(module) if isinstance(getattr(node, "func", None), ast.Name)}
        assert not called & {"__import__", "id"}, module
        assert "importlib" not in set(imports(module)), module


def test_every_public_name_loads():
    assert all(callable(getattr(rc, name)) for name in rc.__all__ if name != "__version__")


def test_the_simulated_samples_come_from_their_script(tmp_path):
    subprocess.run([sys.executable, SAMPLES / "simulate.py", tmp_path], check=True)
    written = {path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.glob("*/*.csv")}
    assert len(written) == 14
    assert written == {name: (SAMPLES / name).read_bytes() for name in written}
