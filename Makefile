# Needs only make and Python 3.11 or later. Name another interpreter with `make PYTHON=python3.12 ...`.
PYTHON ?= python3
CORES ?= all
ARGUMENTS ?=
BENCHMARKS ?= sweep command workflow dlmra dlmra_ml bayes paper_b planning
BIN := .venv/bin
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

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# Speeds are stated for one core, so BLAS gets one thread.
bench: $(READY)
	set -e; for name in $(BENCHMARKS); do echo "## $$name"; OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$name; done

setup: $(READY)

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("netcourse needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src scripts
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.lock
