# Every target makes the environment that it needs. Choose the Python with `make PYTHON=python3.13`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: verify prove test lint docs bench mutate wheel clean

verify: $(VENV)/.core  ## Verify every clause. ARGS="--seed 7" passes options on.
	$(BIN)/dicespec verify $(ARGS)

prove: $(VENV)/.core  ## Verify, and add the exhaustive proofs.
	$(BIN)/dicespec verify --prove $(ARGS)

test: $(VENV)/.test  ## Run the test suite.
	$(BIN)/pytest -n auto $(ARGS)

lint: $(VENV)/.lint $(VENV)/.test  ## Check style, types and the direction of imports.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.docs  ## Build the manual in build/docs.
	$(BIN)/sphinx-build -W --keep-going -q -b html docs build/docs

clean:
	rm -rf $(VENV) build dist

$(VENV)/.core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.%: $(VENV)/.core
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
