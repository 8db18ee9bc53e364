PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The tools that assay is compared with need Python 3.12, so they have an environment of their own.
PEERS_VENV ?= $(VENV)/peers
PEERS_PYTHON ?= $(shell for python in $(PYTHON) python3.12 ~/.pyenv/versions/3.12*/bin/python; do \
	"$$python" -V 2>/dev/null | grep -q ' 3\.12\.' && echo "$$python" && break; done)

export DO_NOT_TRACK = 1

.PHONY: demo test test-engines test-peers bench lint

demo: $(VENV)/has-ml
	$(BIN)/assay ablate examples/flights/study.yml

test: $(VENV)/has-test
	$(BIN)/pytest -n auto --dist loadfile

# Needs PostgreSQL 15+ and Java 17+. ENGINES=duckdb,postgres and AREAS=sampling narrow the run.
test-engines: $(VENV)/has-engines
	$(BIN)/pytest -m engines tests/engines

test-peers: $(PEERS_VENV)/has-peers
	for script in tests/peers/[a-z]*.py; do \
		$(PEERS_VENV)/bin/python -m "tests.peers.$$(basename "$$script" .py)" || exit 1; done

bench: $(PEERS_VENV)/has-peers
	$(PEERS_VENV)/bin/python -m benchmarks $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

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
