# The targets of the GGUF runtime. They build llama.cpp from its source, which needs cmake and pip.
#
# make bench-llama times it beside llama.cpp's server. internal/bench/llama has the method.
#
#   DATA=folder    holds tasks/slots.jsonl.gz and tasks/receipts.jsonl.gz
#   MODEL=name     a SmolLM2 on the hub
#   QUANTISED=Q8_0 or Q4_0, or Q4_K_M

DATA ?= ../shared/data

# A prefix that leaves $library and $source, and makes programs load that library whatever else is set up.
LLAMA = folders=$$(CGO_ENABLED=0 go run ./cmd/flangeway-setup/internal/llama $(1)) && \
	source=$$(echo "$$folders" | head -n 1) && library=$$(echo "$$folders" | tail -n 1) && export FLANGEWAY_LLAMA="$$library" &&

.PHONY: test-llama test-runtimes cross bench-llama

test-llama: go
	@$(call LLAMA,library) $(call PYTHON,gguf) CGO_ENABLED=0 scripts/test_named.sh . -count 1 ./decode/llama -args \
		-source "$$source" -python "$$python"

# Both runtimes in one process.
test-runtimes: setup
	@$(call LLAMA,library) $(call PYTHON,gguf) $(NATIVE) scripts/test_named.sh '^TestBothRuntimes' -tags native -count 1 \
		./decode/local -args -python "$$python"

cross: go
	for platform in darwin/arm64 windows/amd64; do \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./cmd/... ./decode/... || exit; \
	done
	CGO_ENABLED=0 go build -tags nollama ./cmd/... ./decode/...

bench-llama: go
	@$(call LLAMA,server) $(call PYTHON,gguf) CGO_ENABLED=0 go run ./internal/bench/llama -server "$$library/llama-server" \
		-python "$$python" -data '$(DATA)' $(if $(MODEL),-model '$(MODEL)') $(QUANTISED:%=-quantised %)
