PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP = $(BIN)/pip
DEMO := examples/harbour-fire
GIVING_WAY := OMP_NUM_THREADS=1 nice -n 5
SPEECH_MODEL ?= small

.PHONY: demo test test-kafka test-service test-training test-core lint schemas bench wheel kafka kafka-stop board radio

demo: $(VENV)/.base
	@$(BIN)/streamproc run $(DEMO).jsonl --roster $(DEMO).csv --format log

board: $(VENV)/.base
	@$(BIN)/python examples/board.py

radio: $(VENV)/.voice
	@$(BIN)/streamproc download $(SPEECH_MODEL) >/dev/null
	@$(BIN)/python examples/radio.py $(SPEECH_MODEL)

# The broker and browser tests mostly wait, so the others run beside them and give way.
test: $(VENV)/.test
	@$(MAKE) --no-print-directory --keep-going -j4 test-kafka test-service test-training test-core

test-kafka: $(VENV)/.test
	$(BIN)/pytest --quiet tests/runtime/kafka

test-service: $(VENV)/.test
	$(BIN)/pytest --quiet tests/web

test-training: $(VENV)/.test
	$(GIVING_WAY) $(BIN)/pytest --quiet tests/training

test-core: $(VENV)/.test
	$(GIVING_WAY) $(BIN)/pytest --quiet --ignore=tests/runtime/kafka --ignore=tests/web --ignore=tests/training

lint: $(VENV)/.test $(VENV)/.lint $(VENV)/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec deploy/compose.yaml
	$(BIN)/kubernetes-validate --strict deploy/kubernetes/*.yaml

schemas: $(VENV)/.base
	$(BIN)/python -m streamproc.contracts schemas

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/side_by_side.py

kafka: $(VENV)/.base
	@$(BIN)/python deploy/local/local_broker.py start

kafka-stop: $(VENV)/.base
	@$(BIN)/python deploy/local/local_broker.py stop

wheel: $(BIN)/python
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(PIP) install --quiet --editable .
	@touch $@

# One stamp for each extra of pyproject.toml.
$(VENV)/.test $(VENV)/.lint $(VENV)/.train $(VENV)/.bench $(VENV)/.voice: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(PIP) install --quiet --editable '.[$*]'
	@touch $@
