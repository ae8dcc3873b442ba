# Every target makes the environment that it needs. ARGS="..." passes options on.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# OpenSpiel is never built from source, which needs a C++ toolchain.
INSTALL := -m pip install --quiet --disable-pip-version-check --only-binary open_spiel
NEWEST ?= python3.14
PYODIDE := pyodide-314.0.8
PORT ?= 8000
RULES_TESTS := tests/core tests/las_vegas tests/ricochet
NEWEST_TESTS := tests/docs/test_examples.py tests/adapters tests/conformance/test_adapters.py

.PHONY: verify properties prove test newest openspiel extras faults coverage lint docs site serve browser wheel peer mutate score bench clean

verify: $(VENV)/.core
	$(BIN)/dicespec verify $(ARGS)

properties: $(VENV)/.properties
	$(BIN)/pytest --quiet tests/properties $(ARGS)

prove: $(VENV)/.core
	$(BIN)/dicespec verify --prove $(ARGS)

test: $(VENV)/.test
	@$(MAKE) --silent openspiel 2> /dev/null \
		|| echo "OpenSpiel's tests are skipped: no wheel of it could be installed. 'make openspiel' says why."
	$(BIN)/pytest --quiet -n auto --dist worksteal $(ARGS)

# The manual's examples and the adapters, on the newest Python that the README claims.
newest: build/newest/.installed
	PATH="$(CURDIR)/build/newest/bin:$$PATH" pytest --quiet -n auto $(NEWEST_TESTS) $(ARGS)

openspiel: $(VENV)/.openspiel

# All that the other targets install, in one pass of pip, which is quicker.
extras: $(VENV)/.core
	$(BIN)/python $(INSTALL) --editable ".[browser,lint,mutate,openspiel,test]"
	@touch $(addprefix $(VENV)/.,browser docs lint mutate openspiel test)

faults: $(VENV)/.test
	$(BIN)/pytest --quiet -n auto -m faults tests/conformance $(ARGS)

coverage: $(VENV)/.test
	$(BIN)/pytest --quiet $(RULES_TESTS) --cov

lint: $(VENV)/.lint $(VENV)/.test $(VENV)/.mutate
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python tools/type_examples.py
	$(BIN)/lint-imports

docs: $(VENV)/.docs
	$(BIN)/sphinx-build -W --keep-going -q -b html docs build/docs
	@echo "The manual is at build/docs/index.html"

site: $(VENV)/.docs build/$(PYODIDE)/package
	$(BIN)/sphinx-build -W --keep-going -q -b html -d build/doctrees docs build/site
	$(BIN)/python tools/build_site.py build/site build/$(PYODIDE)/package

serve: site
	@echo "The table is at http://localhost:$(PORT)/table.html"
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site $(PORT)

# The table's tests, in the chromium on the PATH.
browser: site $(VENV)/.browser
	$(BIN)/pytest --quiet tests/browser $(ARGS)

wheel:
	PYTHON=$(PYTHON) bash tools/try-install.sh

mutate: $(VENV)/.mutate
	$(BIN)/python tools/mutate.py $(ARGS)

score: $(VENV)/.mutate
	$(BIN)/python tools/score.py $(ARGS)

bench: $(VENV)/.openspiel peer
	$(BIN)/python tests/benchmarks/bench.py build/lasvegas/bin/python

# The public `lasvegas` package pins NumPy 1, so it lives apart, and needs Python 3.11 or 3.12.
peer: build/lasvegas/.installed

clean:
	rm -rf $(VENV) build dist

build/lasvegas/.installed: examples/lasvegas/requirements.txt
	$(PYTHON) -m venv build/lasvegas
	build/lasvegas/bin/python $(INSTALL) --requirement $<
	@touch $@

build/$(PYODIDE)/package:
	mkdir -p $(@D)
	cd $(@D) && npm pack --silent $(subst -,@,$(PYODIDE)) && tar xzf $(PYODIDE).tgz

build/newest/.installed: pyproject.toml
	$(NEWEST) -m venv build/newest
	build/newest/bin/python $(INSTALL) --editable ".[openspiel,pettingzoo]" pytest pytest-xdist
	@touch $@

$(VENV)/.core: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("dicespec needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

# One stamp for each extra of pyproject.toml.
$(VENV)/.%: $(VENV)/.core
	$(BIN)/python $(INSTALL) --editable ".[$*]"
	@touch $@
