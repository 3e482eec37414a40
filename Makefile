PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow bench lint translations setup

demo: .venv/.runtime
	$(BIN)/python manage.py serve --demo

test: lint
	$(BIN)/pytest --numprocesses auto -m "not slow and not browser"

test-slow: setup
	$(BIN)/pytest --numprocesses auto -m "slow or browser"

bench: setup
	$(BIN)/python -m benchmarks.portal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --lint templates
	$(BIN)/lint-imports
	$(BIN)/mypy

translations: setup
	$(BIN)/python tests/languages/catalogues.py

setup: .venv/.tools

.venv/.runtime: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@

.venv/.tools: .venv/.runtime tests/requirements.txt
	$(BIN)/pip install --quiet --requirement tests/requirements.txt
	touch $@
