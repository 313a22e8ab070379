.DEFAULT_GOAL := help
.PHONY: help setup env chat talk phone run inspect train tune validate test test-all test-rasa test-live \
	lint bench bench-faults bench-voice demo-shopify demo-stripe demo-phone drill-connectors reset \
	installed with-rasa with-speech with-phone with-pipecat for-engine

BIN := .venv/bin
# Where there is no uv, or one before 0.9, which can't read our lock, one is put in the checkout.
OWN_UV := .tools/bin/uv
UV := $(shell uv --version 2>/dev/null | grep -qv '^uv 0\.[0-8]\.' && command -v uv || echo $(OWN_UV))
NEEDS_UV := $(filter $(OWN_UV),$(UV))
# --inexact keeps the extras that another target has installed.
SYNC := $(UV) sync --locked --inexact --compile-bytecode --quiet
LICENSED := $(BIN)/python -c "from recourse import settings as s; s.load_env_file(); \
	raise SystemExit(not s.Settings.from_env().rasa_license)" 2>/dev/null

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-17s %s\n", $$1, $$2}' Makefile

setup: installed ## Install Recourse into .venv, and train understanding
	@$(BIN)/python -c "from recourse import settings as s; from recourse.understanding import readers; \
		s.load_env_file(); print('Ready:', readers.warm_up(s.Settings.from_env()))"
	@command -v recourse >/dev/null || echo "To use the recourse command: . .venv/bin/activate"

env: ## Write .env from .env.example, unless there is one
	@if [ -e .env ]; then echo ".env is already there, and was left alone."; \
	else (umask 077 && cp .env.example .env) && echo "Wrote .env."; fi

chat: installed ## Talk to the assistant in the terminal, on fresh demo data
	@$(BIN)/recourse chat $(ARGS)

talk: with-speech ## Talk to it through a microphone, in a browser
	@exec $(BIN)/recourse talk $(ARGS)

phone: with-phone ## Answer a Twilio number (see docs/telephone.md)
	@exec $(BIN)/recourse phone $(ARGS)

run: for-engine ## Serve the chat, REST and the desk: on Rasa Pro with RASA_LICENSE, else built-in
	@exec $(BIN)/recourse run $(ARGS)

demo-shopify: installed ## Talk to it in the terminal, on a stand-in for Shopify
	@$(BIN)/python -m stand_ins shopify $(ARGS)

demo-stripe: installed ## Talk to it in the terminal, on a stand-in for Stripe Issuing
	@$(BIN)/python -m stand_ins stripe $(ARGS)

demo-phone: with-phone ## Ring it from the terminal, through a stand-in for Twilio
	@$(BIN)/python -m stand_ins.twilio $(ARGS)

inspect: for-engine ## Open Rasa's Inspector, with voice (needs RASA_LICENSE)
	@exec $(BIN)/recourse inspect $(ARGS)

train: for-engine ## Train understanding and, with RASA_LICENSE, the Rasa model
	@$(BIN)/recourse train

tune: installed ## Tune the shipped encoder on data/ again (needs PyTorch; 40 minutes)
	@$(UV) run --locked --with torch --with transformers --with onnx \
		python -m recourse.understanding.learning.tuning $(ARGS)

validate: with-rasa ## Check the flows, domain and gate (no licence needed)
	@$(BIN)/recourse validate

test: validate setup ## Validate, then run every test that needs no browser or speech model
	@echo "Tests marked browser or speech are deselected here; make test-all runs them."
	$(BIN)/pytest -n auto -m "not browser and not speech" $(ARGS)

# Speech runs in real time, so its tests have the machine to themselves.
test-all: validate setup with-speech ## Also run the tests in Chromium and through local speech
	$(BIN)/pytest -n auto -m "not speech" $(ARGS)
	$(BIN)/pytest -m speech $(ARGS)

test-rasa: for-engine ## Run the conversation tests on Rasa, and compare (needs RASA_LICENSE)
	@$(BIN)/recourse test-rasa

test-live: setup ## Run the conversation tests with your ANTHROPIC_API_KEY (billed)
	$(BIN)/pytest tests/test_conversations.py --live $(ARGS)

lint: with-rasa with-speech ## Run ruff, mypy and the import rules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup ## Measure REST turns against a floor and under load, and the desk at scale
	$(BIN)/python -m bench.turns $(ARGS)

bench-faults: installed ## Check the five promises in 100,000 simulated histories
	$(BIN)/python -m bench.faults $(ARGS)

bench-voice: setup with-phone with-pipecat ## Speak whole calls to the page, a line and Pipecat
	$(BIN)/python -m bench.voice $(ARGS)

drill-connectors: setup ## File through each connector with lost replies, late writes and kills
	$(BIN)/python -m bench.connectors $(ARGS)

reset: installed ## Forget the demo's filings; imported data is never touched
	@$(BIN)/recourse reset

installed: $(NEEDS_UV)
	@[ -x $(BIN)/recourse ] || echo "Installing into .venv ..." >&2
	@$(SYNC)
	@$(BIN)/python -m compileall -q actions lib recourse

with-rasa: installed
	@[ -x $(BIN)/rasa ] || echo "Installing rasa-pro (about 900 MB) ..." >&2
	@$(SYNC) --extra rasa

with-speech: installed
	@$(SYNC) --extra speech

with-phone: installed
	@$(SYNC) --extra phone

with-pipecat: installed
	@[ -d .venv-pipecat ] || echo "Installing Pipecat into .venv-pipecat (about 500 MB) ..." >&2
	@UV_PROJECT_ENVIRONMENT=.venv-pipecat $(SYNC) --only-group pipecat --python $(BIN)/python

for-engine: installed
	@if $(LICENSED); then $(MAKE) --no-print-directory with-rasa; fi

$(OWN_UV):
	@echo "Installing uv into .tools ..." >&2
	@python3 -m venv .tools && .tools/bin/pip install --quiet --disable-pip-version-check uv \
		|| { echo "That needs Python's venv module (python3-venv on Debian), or uv on PATH." >&2; exit 1; }
