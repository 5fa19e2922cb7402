PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint gnubg

demo: $(VENV)/installed
	$(BIN)/companion demo --out demo

test: $(VENV)/installed-dev gnubg
	$(BIN)/pytest -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests' oracle for match files. Without it those tests skip, except in CI.
gnubg:
	@PATH="$$PATH:/usr/games" command -v gnubg >/dev/null || { \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		command -v apt-get >/dev/null && $$as_root apt-get update -q && \
		$$as_root apt-get install -qy --no-install-recommends gnubg; \
	} || echo "GNU Backgammon could not be installed"

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	$(BIN)/pip install -q --no-deps picamera2==0.3.31
	touch $@
