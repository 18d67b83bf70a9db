PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmarks

run: .venv/installed
	$(BIN)/intercoder $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: .venv/installed-benchmark
	for name in peers reading files scaling browser decisions classroom room reml passages many_labels; do $(BIN)/python -m benchmarks.$$name || exit 1; done

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit("Intercoder needs Python 3.14 or later." if sys.version_info < (3, 14) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable .
	$(BIN)/python -m compileall -q reliability_core pages
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --editable '.[$*]'
	touch $@
