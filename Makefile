PYTHON ?= python$(shell cat .python-version)
IMAGE ?= examples/living_room.json
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

# These reach the shell as variables, so that spaces, quotes and dollar signs in them stay text.
export MWQA_IMAGE := $(value IMAGE)
export MWQA_QUESTION := $(value QUESTION)
unexport IMAGE QUESTION

.PHONY: setup prolog demo repl serve test test-lowest wheel-test lint data eval train bench

setup: prolog .venv/.has-core

prolog:
	@sh scripts/install-prolog.sh

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.has-core: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	@touch $@

.venv/.has-%: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable '.[$*]'
	@touch $@

demo: setup
ifeq ($(value QUESTION),)
	@$(BIN)/mwqa ask -- "$$MWQA_IMAGE" "Which room is this?" "What is the largest object?" "Is there a table?" \
		"What is on the table?" "How many chairs are there?" "What colour is the wall?" "What colour is the piano?"
else
	@$(BIN)/mwqa ask -- "$$MWQA_IMAGE" "$$MWQA_QUESTION"
endif

repl: setup
	@$(BIN)/mwqa repl -- "$$MWQA_IMAGE"

serve: prolog .venv/.has-serve .venv/.has-diagrams
	@$(BIN)/mwqa serve

test: prolog .venv/.has-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests with each library at the lowest version that pyproject.toml allows, in an environment of their own.
test-lowest: prolog | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable '.[dev]'
	.venv/lowest/bin/pytest

wheel-test: prolog | $(BIN)/uv
	sh scripts/test-wheel.sh

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

data: .venv/.has-eval
	$(BIN)/mwqa data

# With the data sets, some parts train a model.
eval: prolog .venv/.has-$(if $(wildcard $(or $(MWQA_DATA),data)/nyu),train,eval)
	$(BIN)/mwqa eval

train: prolog .venv/.has-train
	$(BIN)/python -m worlds.training
	$(BIN)/python -m qa.experiments.recipes.neighbours
	$(BIN)/python -m qa.experiments.recipes
	$(BIN)/python -m worlds.training.diagrams.wordnet
	$(BIN)/python -m worlds.training.diagrams
	$(BIN)/python -m qa.experiments.recipes.foodwebs

bench: prolog .venv/.has-bench
	$(BIN)/python -m bench
