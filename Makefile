# make play         set up and play against nexus
# make test         set up everything and run the tests
# make lint         ruff, cython-lint, mypy, stubtest, the import contracts, Biome and tsc (need npm)
# make wheel-check  install from a wheel, and use each command
# make site         the board as a static site, in build/site (needs micromamba, or CONDA=conda)
# make windows-check  cross-build the Windows wheel, and test it under Wine (needs the same)
# make sanitize     the fuzzers, on a bounds-checked build under AddressSanitizer (GCC);
#                   FUZZ=50 makes them run 50 times as long

VENV ?= .venv
BIN := $(VENV)/bin
# A Python for the environment is looked for outside it, since the one inside may be the trouble.
OUTSIDE := PATH="$(PATH)"
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
PYTHON ?= $(firstword $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; \
	do $(OUTSIDE) $$name $(NEW_ENOUGH) && echo $$name; done; true) python3)
SOUND := $(shell $(BIN)/python $(NEW_ENOUGH) && $(BIN)/python -c 'import pip' 2>/dev/null && echo yes)
export PATH := $(abspath $(BIN)):$(PATH)
PACKAGES := search nn catan colonist_bridge
NATIVE := $(shell find $(PACKAGES) -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
STUBS := $(shell find $(PACKAGES) -name '*.pyi')

.PHONY: play test lint site wheel-check windows-check sanitize build clean venv

play: build
	$(BIN)/python -m catan.play

test: build $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist worksteal

lint: build $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h,$(NATIVE))
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --ignore-missing-stub \
		--ignore-disjoint-bases --allowlist .ci/stubtest-allowlist $(subst /,.,$(STUBS:.pyi=))
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings
	npx --yes --package typescript@7.1.2 tsc

wheel-check: build $(VENV)/.dev
	$(BIN)/python -m tests.wheel_check

windows-check: build
	CONDA=$(CONDA) $(BIN)/python -m tests.windows_check $(TESTS)

CONDA ?= micromamba
TOOLCHAIN := build/toolchain
# Without the columns that tracebacks underline, the site's bytecode is 1 MB smaller.
site: build $(TOOLCHAIN)/bin/emcc
	$(TOOLCHAIN)/bin/python -X no_debug_ranges -m tools.site $(BIN)/python

# Python has Pyodide's version, since the site is made of its headers and its bytecode.
$(TOOLCHAIN)/bin/emcc:
	@command -v $(CONDA) >/dev/null || { \
		echo "The site's compiler comes from conda-forge: install micromamba, or name another"; \
		echo "installer, as in make site CONDA=conda."; exit 1; } >&2
	$(CONDA) create --yes --quiet --prefix $(abspath $(TOOLCHAIN)) --override-channels \
		--channel conda-forge emscripten=4.0.9 python=3.14 pip nodejs

# The checked build goes into a copy of the tree, beside a link to the recordings.
CHECKED := build/sanitize/tree
FUZZED := tests/catan/engine tests/catan/agent tests/catan/analysis/records/test_fuzz.py \
	tests/colonist_bridge/files/test_fuzz.py tests/search/test_mcts.py tests/search/test_python_game.py \
	tests/nn/inference/test_native.py tests/nn/model/test_checkpoint.py
sanitize: $(VENV)/.dev
	mkdir -p $(CHECKED)
	ln -sfn $(abspath ../shared) $(CHECKED)/../shared
	git ls-files | tar -c -T - | tar -x -C $(CHECKED)
	cd $(CHECKED) && NEXUS_CHECKED=1 CFLAGS=-fsanitize=address LDFLAGS=-fsanitize=address \
		$(abspath $(BIN))/python setup.py -q build_ext -i
	cd $(CHECKED) && LD_PRELOAD=$$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
		PYTHONMALLOC=malloc $(abspath $(BIN))/python -m pytest --timeout 0 $(FUZZED)

build: $(VENV)/.built

venv:
	@$(OUTSIDE) $(PYTHON) $(NEW_ENOUGH) || { \
		found=$$($(OUTSIDE) $(PYTHON) --version 2>/dev/null || echo missing); \
		echo "Catan Nexus needs Python 3.11 or later, and $(PYTHON) is $$found."; \
		echo "Install a newer one and run this again, or name it: make PYTHON=/path/to/python"; \
		exit 1; } >&2
	@test ! -f $(VENV)/pyvenv.cfg || rm -r $(VENV)
	@$(OUTSIDE) $(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml setup.py $(if $(SOUND),,venv)
	@$(CC) --version >/dev/null 2>&1 || { \
		echo "Catan Nexus needs a C compiler, or a wheel: see docs/install.md."; exit 1; } >&2
	$(BIN)/python -m pip install --quiet --upgrade pip "setuptools>=77" "Cython>=3.1"
	@echo "Compiling. This takes a few minutes, once."
	$(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	touch $@ $(VENV)/.built

$(VENV)/.built: $(NATIVE) | $(VENV)/.installed
	test $@ -nt $(firstword $(shell ls -t $(NATIVE))) || $(BIN)/python setup.py -q build_ext -i
	touch $@

# Named, not given as a path, so that pip adds the extras without compiling again.
$(VENV)/.dev: $(VENV)/.installed constraints.txt
	$(BIN)/python -m pip install --quiet --constraint constraints.txt "catan-nexus[dev]"
	touch $@

clean:
	rm -rf build dist $(VENV)/.installed $(VENV)/.built
	find $(PACKAGES) -name '*.so' -delete
