PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The tools that assay is compared with need Python 3.12, so they have an environment of their own.
PEERS_VENV ?= $(VENV)/peers
PEERS_PYTHON ?= $(shell for python in $(PYTHON) python3.12 ~/.pyenv/versions/3.12*/bin/python; do \
	"$$python" -V 2>/dev/null | grep -q ' 3\.12\.' && echo "$$python" && break; done)

TRINO ?= $(VENV)/trino
NEWEST ?= $(VENV)/newest
WITHOUT_DBT = tests/examples tests/io/test_commands.py tests/io/test_macros.py tests/io/test_session.py \
	tests/sampling/test_golden.py tests/checks/test_command.py tests/rollups/test_commands.py tests/ablation/test_commands.py

export DO_NOT_TRACK = 1

.PHONY: demo docs test test-engines test-newest test-peers bench lint tools

demo: $(VENV)/has-ml
	$(BIN)/assay audit examples/diamonds/diamonds.parquet --target log_price --estimator Ridge

test: $(VENV)/has-test
	$(BIN)/pytest -n auto --dist loadfile

# Needs PostgreSQL 15+, Java 17+ and, for Trino, micromamba. ENGINES=duckdb,postgres and AREAS=sampling narrow the run.
test-engines: $(VENV)/has-engines $(if $(findstring trino,$(or $(ENGINES),trino)),$(TRINO)/bin/trino-server)
	TRINO=$(abspath $(TRINO)) $(BIN)/pytest -n 2 --dist loadgroup -m engines tests/engines

# The library and the command on the newest Python that they allow, where dbt does not run yet.
test-newest: $(NEWEST)/has-ml
	$(NEWEST)/bin/pytest -n auto --dist loadfile $(WITHOUT_DBT)

test-peers: $(PEERS_VENV)/has-peers
	for script in tests/peers/[a-z]*.py; do \
		$(PEERS_VENV)/bin/python -m "tests.peers.$$(basename "$$script" .py)" || exit 1; done

bench: $(PEERS_VENV)/has-peers
	$(PEERS_VENV)/bin/python -m benchmarks $(ARGS)

# The manual as a site, in build/docs. A broken link is an error.
docs: $(VENV)/has-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs --doctree-dir build/doctrees . build/docs

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# All that lint and the tests install. With -j, the downloads run side by side.
tools: $(VENV)/has-engines $(TRINO)/bin/trino-server $(NEWEST)/has-ml

$(TRINO)/bin/trino-server: | $(BIN)/pip
	micromamba create --yes --quiet --prefix $(abspath $(TRINO)) --channel conda-forge trino-server=434

$(NEWEST)/bin/pip: | $(BIN)/pip
	micromamba create --yes --quiet --prefix $(abspath $(NEWEST)) --channel conda-forge python=3.14 pip

$(NEWEST)/has-ml: pyproject.toml | $(NEWEST)/bin/pip
	$(NEWEST)/bin/pip install --quiet --editable '.[ml]' pandas polars pytest pytest-xdist statsmodels
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(PEERS_VENV)/has-peers: pyproject.toml
	$(or $(PEERS_PYTHON),$(error Python 3.12 was not found. Set PEERS_PYTHON to it)) -m venv $(PEERS_VENV)
	$(PEERS_VENV)/bin/pip install --quiet --editable '.[peers]'
	@touch $@

# An empty file records that an extra of pyproject.toml is installed.
$(VENV)/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
