# Checks that take longer than make test, and the record of the exported API.

.PHONY: test-race test-adoption memory soak api

# The detector needs everything compiled again, which is quicker without a debugger's tables.
RACE := -race -gcflags=all=-dwarf=false

# The tests against an oracle use one goroutine, and take far too long under the detector.
# So of the grammars' tests only those run that share a grammar, which their names must say.
test-race: go
	CGO_ENABLED=1 go test -vet=off $(RACE) ./cmd/flangeway ./cmd/flangeway-setup/... ./decode/... ./engines/... ./examples/... ./tool \
		./internal/plumbing/...
	CGO_ENABLED=1 scripts/test_named.sh Goroutines $(RACE) ./grammar ./constraint

test-adoption: setup
	scripts/test_adoption.sh

memory: setup
	CGO_ENABLED=0 go run ./internal/bench/memory schemas
	@$(NATIVE) go run -tags native ./internal/bench/memory generations

soak: go
	CGO_ENABLED=0 go run ./internal/bench/memory soak

# Writes additions to api.txt. With BREAK=1 it also writes what has changed or gone.
api: setup
	@$(NATIVE) scripts/test_named.sh '^TestAPIIsAsRecorded$$' -tags native -count 1 ./internal/test/contract \
		-args -record $(if $(BREAK),-break)
