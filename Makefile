PYTHON ?= python3
BIN := .venv/bin

.PHONY: train test

train: .venv/.train
	$(BIN)/python train.py --config configs/base.yaml

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadgroup

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.train: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[train]"
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[train,dev]"
	touch $@
