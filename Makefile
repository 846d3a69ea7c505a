# Every target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile
QUICK_STUDIES := verify matches open-details advice outside berry luck gallery
SLOW_STUDIES := expert lookahead effort opening information hiding caution optimal

.PHONY: reproduce test slow-test lint results slow-results check-results

reproduce: .venv/installed
	$(BIN)/simbattle verify

test: .venv/installed-dev
	$(PYTEST) -m 'not slow'

slow-test: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

results: .venv/installed
	$(BIN)/simbattle replay --rules battlesweeper --game 0 --out results/replay.gif
	$(BIN)/simbattle odds --rules classic --shots "E5 miss, F6 hit, F7 sunk 2, C3 hit" --out results/gallery/odds.svg
	$(BIN)/simbattle replay --rules battlesweeper --shot 9 --theme dark --out results/gallery/moment.svg
	$(BIN)/simbattle replay --rules classic --out results/gallery/game.svg
	for study in $(QUICK_STUDIES); do $(BIN)/simbattle experiment experiments/$$study.toml || exit; done

slow-results: .venv/installed
	for study in $(SLOW_STUDIES); do $(BIN)/simbattle experiment experiments/$$study.toml || exit; done

check-results: .venv/installed
	for study in $(QUICK_STUDIES); do $(BIN)/simbattle experiment experiments/$$study.toml --check || exit; done

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("simbattle needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch .venv/installed $@
