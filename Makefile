PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST := .venv/lowest
SITE := _build/site
PYODIDE := page-checker/node_modules/.package-lock.json
WHEELS := _build/wheels
FOR_PYODIDE := --python-version 3.14 --python-platform wasm32-pyemscripten_2026_0 --only-binary :all:

# Every chapter and test worker imports the same libraries, and should not have to compile them again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book site site-japanese site-checker site-pdf browser
.PHONY: test lab lint test-browser test-installation test-lowest mutants fuzz lock

book: $(INSTALLED)
	$(BIN)/jupyter-book build .

# All that is published. The checker in the page needs npm, and the PDFs need Chromium.
site: $(PYODIDE) browser book
	rm -rf $(SITE)
	cp -R _build/html $(SITE)
	$(MAKE) --no-print-directory --jobs 2 site-japanese site-checker site-pdf
	@echo
	@echo 'The site is in $(SITE). Its checker needs a web server, so run this and open http://127.0.0.1:8000'
	@echo '    $(BIN)/python -m http.server --bind 127.0.0.1 --directory $(SITE)'

site-japanese:
	$(BIN)/dpmath book --language ja --out $(SITE) --cache _build/cache
	$(BIN)/dpmath pdf $(SITE)/ja

site-checker: $(PYODIDE)
	$(BIN)/uv pip sync --quiet $(FOR_PYODIDE) --python $(BIN)/python --target $(WHEELS) page-checker/requirements.txt
	node page-checker/pack.mjs $(WHEELS) $(SITE)/checker

site-pdf:
	$(BIN)/dpmath pdf $(SITE)

browser: $(INSTALLED)
	@command -v chromium >/dev/null || $(BIN)/playwright install --only-shell chromium || \
		{ echo 'The site needs Chromium, such as the package "chromium". "make book" does not.' >&2; exit 1; }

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

test-browser: site
	$(BIN)/pytest -n auto --dist loadgroup -m browser tests/browser

test-installation: $(INSTALLED)
	$(BIN)/pytest -m installation tests/test_installation.py

# The docstring examples, and a job for each library, with every dependency at its declared lower bound.
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[book,lab,pdf]'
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
	DPMATH_FUZZ_DOCUMENTS=3000 $(BIN)/pytest -q tests/proofreader/test_fuzzing.py

# Run this after changing the dependencies in pyproject.toml.
lock: | $(BIN)/uv
	echo '-e .[book,lab,dev]' | $(BIN)/uv pip compile - --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' --output-file requirements.txt
	$(BIN)/uv pip compile --group page --quiet $(FOR_PYODIDE) \
		--no-annotate --custom-compile-command 'make lock' --output-file page-checker/requirements.txt

$(PYODIDE): page-checker/package-lock.json
	@command -v npm >/dev/null || { echo 'The site needs Node.js, with npm. "make book" does not.' >&2; exit 1; }
	cd page-checker && npm ci --loglevel error

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

$(INSTALLED): requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.txt
	touch $@
