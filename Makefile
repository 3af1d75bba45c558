BIN = .venv/bin

.PHONY: test lint ci

test: $(BIN)/pytest
	$(BIN)/pytest

lint: $(BIN)/pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

ci:
	bash .ci/run

# `make benchmark-checking DATA=DIR` runs benchmarks/checking.py; docs/figures.md lists them all.
benchmark-%: $(BIN)/pytest
	$(BIN)/python -m benchmarks.$* $(if $(DATA),--data "$(DATA)")

$(BIN)/pytest:
	python3 -m venv .venv && $(BIN)/pip install -q -e '.[dev]'
