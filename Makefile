# docs/development.md describes the targets, and docs/install.md what set-up installs.

MAKEFLAGS += --no-print-directory
FUZZTIME ?= 10s
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2
# Modules of their own, so that users do not get their dependencies.
MODULES := internal/test/peers examples/mcp

# The question reaches the shell as an environment variable, so that neither
# make nor the shell reads its quotes, dollars or backticks.
override Q := $(or $(value Q),How fast does a satellite go at 420 km?)
export Q
MAKEOVERRIDES :=

# Prefixes that set things up, then leave cgo's variables, $packages or $python to the command that follows.
SETUP := CGO_ENABLED=0 go run ./cmd/flangeway-setup
NATIVE := vars=$$($(SETUP)) && eval "$$vars" &&
TAGGED := packages=$$(scripts/native_packages.sh) &&
PYTHON = python=$$(CGO_ENABLED=0 go run ./cmd/flangeway-setup/internal/venv scripts/requirements/$(1).txt) &&

.PHONY: run build test test-pure test-native lint lint-pure lint-native bench record fuzz env setup setup-cuda go

run: build
	@bin/generate -- "$$Q"

build: setup
	@$(NATIVE) go build -tags native -o bin/ ./cmd/flangeway ./cmd/flangeway-setup ./examples/...

test: test-pure test-native test-c test-python

# The tests leave go vet to make lint, which runs all of its checks.
test-pure: go
	CGO_ENABLED=0 go test -vet=off ./...
	CGO_ENABLED=0 go test -vet=off ./constraint -no-cache
	for module in $(MODULES); do CGO_ENABLED=0 go -C $$module test -vet=off ./... || exit; done

test-native: setup
	@echo go test -tags native, for the packages that the tag changes
	@$(NATIVE) $(TAGGED) go test -vet=off -tags native $$packages

lint: lint-pure lint-native

# Without cgo, the linters use the packages that test-pure compiles.
lint-pure: go
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "gofmt would change: $$files" >&2; exit 1; }
	CGO_ENABLED=0 go vet ./...
	CGO_ENABLED=0 go run $(STATICCHECK) ./...
	export CGO_ENABLED=0; for module in $(MODULES); do go -C $$module vet ./... && go -C $$module run $(STATICCHECK) ./... || exit; done
	@$(call PYTHON,lint) export RUFF_NO_CACHE=true && config=scripts/pyproject.toml && \
		"$$python" -m ruff check --config $$config && "$$python" -m ruff format --check --config $$config $$(find . -name '*.py') && \
		for source in scripts python/src python/setup.py $$(find decode -name '*.py'); do "$$python" -m mypy --config-file $$config $$source || exit; done

# -exec gives cgo to staticcheck's work only, so that staticcheck itself is not built a second time.
lint-native: setup
	@echo go vet and staticcheck with -tags native, for the packages that the tag changes and for the C library
	@$(NATIVE) $(TAGGED) go vet -tags native $$packages ./capi && \
		CGO_ENABLED=0 go run -exec 'env CGO_ENABLED=1' $(STATICCHECK) -tags native $$packages ./capi

bench: build
	@$(NATIVE) $(call PYTHON,peer) go run -tags native ./internal/bench/generation -python "$$python"

record: go
	@$(call PYTHON,peer) save() { file=decode/torch/testdata/$$1.jsonl && shift && \
			lines=$$("$$python" "$$@") && printf '%s\n' "$$lines" > $$file; } && \
		save smollm2 scripts/record_logits.py smollm2 && \
		save distilgpt2 scripts/record_logits.py distilgpt2 && \
		save families scripts/record_families.py

fuzz: go
	@packages=$$(go list ./...) && for package in $$packages; do \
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
