PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST := .venv/lowest

.PHONY: book test lab lint test-browser test-installation test-lowest mutants fuzz lock

book: $(INSTALLED)
	$(BIN)/jupyter-book build .

test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadgroup

lab: $(INSTALLED)
	$(BIN)/dpmath notebooks notebooks
	$(BIN)/jupyter lab notebooks/index.ipynb

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

test-browser: book
	$(BIN)/pytest -n auto -m browser tests/browser

test-installation: $(INSTALLED)
	$(BIN)/pytest -m installation tests/test_installation.py

# The docstring examples, and a job for each library, with every dependency at its declared lower bound.
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[book,lab]'
	$(BIN)/uv pip install --quiet --python $(LOWEST) pytest pytest-xdist
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 NUMBA_CACHE_DIR=$(LOWEST)/numba \
		$(LOWEST)/bin/pytest -n auto -m '' tests/test_lowest.py dpmath

# Lies to the checker in every way that it knows; `make test` tries only a sample.
mutants: $(INSTALLED)
	$(BIN)/python -m tests.proof.mutants

# Long runs of both fuzzers: no false derivation may be accepted, and no true integral refuted.
fuzz: $(INSTALLED)
	$(BIN)/python -m tests.proof.fuzz_proofs
	$(BIN)/python -m tests.proof.fuzz_integrals

# Run this after changing the dependencies in pyproject.toml.
lock: | $(BIN)/uv
	echo '-e .[book,lab,dev]' | $(BIN)/uv pip compile - --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' --output-file requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

$(INSTALLED): requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt
	touch $@
