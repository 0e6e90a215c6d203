PYTHON ?= python3
# The model to download and measure. `none` skips both the download and the llama.cpp build.
MODEL ?= small
export MODEL
# Where `make install` links the command.
BINDIR ?= $(HOME)/.local/bin

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check

.PHONY: install link runtime demo test lint bench eval docs

# Fetches model $(1). Everything else works without one, so a failure is only reported.
pull = $(if $(filter none,$(MODEL)),,@test -f .venv/llm && $(BIN)/truthdeck model pull "$(1)" \
	|| echo "==> Going on without a model. The Chat pane says what is missing.")

install: link runtime
	$(call pull,$(MODEL))

# Agents' hooks run this clone's .venv, so they keep working after `git pull && make install`.
link: .venv/installed
	@test -L "$(BINDIR)/truthdeck" || test ! -e "$(BINDIR)/truthdeck" \
		|| { echo "==> $(BINDIR)/truthdeck is another file. Remove it, or set BINDIR."; exit 1; }
	@mkdir -p "$(BINDIR)" && ln -sfn "$$PWD/$(BIN)/truthdeck" "$(BINDIR)/truthdeck"
	@echo "==> Linked $(BINDIR)/truthdeck to this clone, which must stay where it is."
	@test "$$(command -v truthdeck)" -ef $(BIN)/truthdeck \
		|| echo '==> Add this to your shell profile: export PATH="$(BINDIR):$$PATH"'

runtime: .venv/installed
ifneq ($(MODEL),none)
	@$(MAKE) --no-print-directory .venv/llm || echo "==> Going on without llama.cpp."
endif

# The Chat pane downloads the model, so the workbench opens without waiting for it.
demo: runtime
	@$(BIN)/truthdeck demo $(if $(filter-out small,$(MODEL)),--model "$(MODEL)")

test: runtime .venv/dev
	$(call pull,tiny)
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

# mypy reads the types of llama-cpp-python.
lint: .venv/dev .venv/llm
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiled first, as an installed package is, even if PYTHONDONTWRITEBYTECODE is set.
bench: runtime .venv/dev
	$(call pull,$(MODEL))
	$(BIN)/python -m compileall -q cli core tui
	$(BIN)/python tests/bench/run.py $(ONLY)

# Renews the default model's shipped gate result. Any other MODEL is only measured.
eval: runtime
	$(call pull,$(MODEL))
ifeq ($(MODEL),small)
	$(call pull,tiny)
	$(BIN)/truthdeck model gate-default --fresh
else
	$(BIN)/truthdeck model eval "$(MODEL)" --split all
endif

# The generated parts of the docs: the key tables and the screenshot.
docs: .venv/dev
	$(BIN)/python tests/support/make_docs.py

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	@echo "==> Installing truthdeck into .venv"
	$(PYTHON) -m venv .venv
	$(PIP) install -e .
	@$(BIN)/python -m compileall -q cli core tui
	@touch $@

# mypy cannot follow the package mapping in pyproject.toml, so it gets a link named truthdeck.
.venv/dev: .venv/installed
	@echo "==> Installing the development tools"
	$(PIP) install -e '.[dev]'
	@mkdir -p .venv/mypy && ln -sfn ../.. .venv/mypy/truthdeck
	@touch $@

# Leaving out the parts of llama.cpp that text chat never loads cuts the build to about a third.
.venv/llm: .venv/installed
	@echo "==> Building llama.cpp. This takes a few minutes, once; MODEL=none skips it."
	@rm -f $@; lean=$$(mktemp) && echo 'set(LLAMA_BUILD_COMMON OFF)' > "$$lean"; { \
		CMAKE_ARGS="-DLLAVA_BUILD=OFF -DCMAKE_PROJECT_INCLUDE=$$lean $$CMAKE_ARGS" \
			$(PIP) install --verbose -e '.[llm]' 2>&1 && touch $@; rm -f "$$lean"; \
	} | tee $@.log | while read -r step rest; do \
		case "$$step" in \[[0-9]*/[0-9]*\]) printf '\r    compiling %s' "$$step";; esac; \
	done; echo
	@test -f $@ || { tail -n 15 $@.log; echo "==> The build failed. Its log is $@.log."; exit 1; }
