PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo install test lint lock

demo: install
	m6a-predict --genome examples/genome.fa.gz --annotation examples/genes.gtf.gz --mode full \
		--output demo/sites.tsv.gz --summary demo/run.json
	m6a-report --predictions demo/sites.tsv.gz --annotation examples/genes.gtf.gz --summary demo/run.json --outdir demo/report
	@echo "Open demo/report/index.html, or read the table demo/sites.tsv.gz"

install: .venv/installed

test: .venv/installed-dev
	pytest -n 2

lint: .venv/installed-dev
	ruff check .
	ruff format --check .
	mypy

# uv.lock names the registry it was made with, so only the pins are kept.
lock: $(BIN)/uv
	uv export -q --no-emit-project --no-hashes --no-header --no-annotate --no-dev -o requirements.txt
	uv export -q --no-emit-project --no-hashes --no-header --no-annotate --only-dev -o requirements-dev.txt
	rm uv.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q uv

.venv/installed: requirements.txt pyproject.toml $(wildcard bin/*) | $(BIN)/uv
	$(BIN)/uv pip install -q --python .venv --compile-bytecode -r requirements.txt -e . --reinstall-package m6aflow
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/uv pip install -q --python .venv -r requirements-dev.txt
	touch $@

-include tests/nextflow/nextflow.mk containers/containers.mk
