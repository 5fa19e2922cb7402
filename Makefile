PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint vm-test programs

demo: $(VENV)/installed
	$(BIN)/companion demo --out demo

# Each core has a worker, so idle BLAS threads would spin on the others' time. The many child
# processes start sooner from compiled code.
test: $(VENV)/installed-dev programs
	$(BIN)/python -m compileall -q companion
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.check_scripts

# A benchmark of an hour or two, which needs root and is no part of CI. See docs/pi.md.
vm-test: $(VENV)/installed-dev
	$(BIN)/python -m tests.soaks.vm $(VM_OPTIONS)

# What the tests run. Without one of them its tests skip, except in CI.
programs:
	@PATH="$$PATH:/usr/games"; \
	for program in gnubg chromium shellcheck systemd-analyze; do \
		command -v $$program >/dev/null || missing="$$missing $${program%-analyze}"; \
	done; \
	[ -z "$$missing" ] || { \
		as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		command -v apt-get >/dev/null && $$as_root apt-get update -q && \
		$$as_root apt-get install -qy --no-install-recommends $$missing; \
	} || echo "Could not install:$$missing"

node_modules/installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	$(BIN)/pip install -q --no-deps picamera2==0.3.31
	touch $@
