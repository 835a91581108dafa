# Needs only make and some Python 3, which installs uv. uv finds the Python of .python-version, or downloads it.
PYTHON ?= python3
CORES ?= all
ARGUMENTS ?=
BENCHMARKS ?= sweep command report workflow dlmra dlmra_ml bayes artefacts drugs measured lotka_volterra paper_a_causes paper_b planning
BIN := .venv/bin
UV := .tools/bin/uv
INTERPRETER := .venv/python-$(shell cat .python-version)
READY := .venv/ready

.PHONY: paper quick test test-slow test-slurm test-full lint bench setup lock

paper: $(READY)
	$(BIN)/snakemake --quiet reason --cores $(CORES) $(ARGUMENTS)
	$(BIN)/snakemake --quiet all --report results/report.html --report-stylesheet workflow/report/report.css $(ARGUMENTS)
	@echo "Open results/report.html for every figure and table, and results/scorecard.html for the verdicts."
	@cat results/missing.txt

quick: $(READY)
	$(BIN)/snakemake --cores $(CORES) --configfile config/quick.yaml

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slurm: $(READY)
	tests/workflow/with-slurm $(BIN)/pytest -m slurm

test-full: test test-slow test-slurm

test-slow: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "slow or browser or conda or install"

# Also needs Node.js 26, for the scripts of report.html.
lint: $(READY) node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	npm run --silent lint

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

# Speeds are stated for one core, so BLAS gets one thread.
bench: $(READY)
	set -e; for name in $(BENCHMARKS); do echo "## $$name"; OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$name; done

setup: $(READY)

# Outside the checkout, because pyenv reads .python-version too, and starts no Python here if it lacks that one.
$(UV):
	cd / && $(PYTHON) -m venv --clear "$(CURDIR)/.tools"
	.tools/bin/python -m pip install --quiet --constraint requirements.lock uv

$(INTERPRETER): | $(UV)
	$(UV) venv --quiet --clear --seed .venv
	touch $@

$(READY): requirements.lock pyproject.toml $(INTERPRETER) | $(UV)
	$(UV) pip install --quiet --python .venv --compile-bytecode --no-deps --requirement requirements.lock
	$(UV) pip install --quiet --python .venv --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src scripts
	touch $@

# After a change to the dependencies in pyproject.toml. ARGUMENTS=--upgrade moves every library to its latest release.
lock: | $(UV)
	$(UV) pip compile pyproject.toml --all-extras --universal --python-version $(shell cat .python-version) \
		--no-header --no-annotate --quiet --output-file requirements.lock $(ARGUMENTS)
