# docs/native.md describes the targets and what set-up installs.

MAKEFLAGS += --no-print-directory
FUZZTIME ?= 10s
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

# The question reaches the shell as an environment variable, so that neither
# make nor the shell reads its quotes, dollars or backticks.
override Q := $(or $(value Q),How fast does a satellite go at 420 km?)
export Q
MAKEOVERRIDES :=

# Prefixes that set things up, then leave cgo's variables or $python to the command that follows.
SETUP := CGO_ENABLED=0 go run ./cmd/flangeway-setup
NATIVE := vars=$$($(SETUP)) && eval "$$vars" &&
PYTHON = python=$$(CGO_ENABLED=0 go run ./cmd/flangeway-setup/internal/venv scripts/requirements/$(1).txt) &&

.PHONY: run build test lint bench record fuzz env setup setup-cuda go

run: build
	@bin/generate -- "$$Q"

build: setup
	@$(NATIVE) go build -tags native -o bin/ ./cmd/flangeway ./cmd/flangeway-setup ./examples/...

test: setup
	CGO_ENABLED=0 go test ./...
	CGO_ENABLED=0 go test ./constraint -no-cache
	@echo go test -tags native ./...
	@$(NATIVE) go test -tags native ./...

lint: setup
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "gofmt would change: $$files" >&2; exit 1; }
	go vet ./...
	go run $(STATICCHECK) ./...
	@echo go vet and staticcheck with -tags native
	@$(NATIVE) go vet -tags native ./... && go run $(STATICCHECK) -tags native ./...
	@$(call PYTHON,lint) export RUFF_NO_CACHE=true && config=scripts/pyproject.toml && \
		"$$python" -m ruff check --config $$config && "$$python" -m ruff format --check --config $$config $$(find . -name '*.py') && \
		for source in scripts $$(find decode -name '*.py'); do "$$python" -m mypy --config-file $$config $$source || exit; done

bench: build
	@$(NATIVE) $(call PYTHON,peer) go run -tags native ./internal/bench/generation -python "$$python"

record: go
	@$(call PYTHON,peer) save() { file=decode/torch/testdata/$$1.jsonl && shift && \
			lines=$$("$$python" "$$@") && printf '%s\n' "$$lines" > $$file; } && \
		save smollm2 scripts/record_logits.py smollm2 && \
		save distilgpt2 scripts/record_logits.py distilgpt2 && \
		save families scripts/record_families.py

fuzz: go
	@for package in $$(go list ./...); do \
		tests=$$(go test -list '^Fuzz' $$package) || exit; \
		for target in $$(echo "$$tests" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$package || exit; \
		done; \
	done

env: go
	@$(SETUP)

# Compiling gotch here, and not as part of a later command, lets us say why it takes so long.
setup: go
	@$(NATIVE) gotch=github.com/sugarme/gotch/libtch && \
	if [ "$$(go list -f '{{.Stale}}' $$gotch)" != false ]; then \
		echo "setup: compiling gotch (about two minutes, once)" >&2 && go build $$gotch; \
	fi

setup-cuda:
	@FLANGEWAY_CUDA=1 $(MAKE) setup

include mk/*.mk

go:
	@command -v go >/dev/null || { echo "setup: missing prerequisite: Go 1.26 or later" >&2; exit 1; }
