# Checks that take longer than make test, and the record of the exported API.

.PHONY: test-race test-adoption memory api

# The tests against an oracle use one goroutine, and take far too long under the detector.
# So of the grammars' tests only those run that share a grammar, which their names must say.
test-race: go
	CGO_ENABLED=1 go test -race ./cmd/... ./decode/... ./engines/... ./examples/... ./tool
	CGO_ENABLED=1 go test -race -run Goroutines ./grammar ./constraint

test-adoption: setup
	scripts/test_adoption.sh

memory: setup
	CGO_ENABLED=0 go run ./internal/bench/memory schemas
	@$(NATIVE) go run -tags native ./internal/bench/memory generations

# Writes additions to api.txt. With BREAK=1 it also writes what has changed or gone.
api: setup
	@$(NATIVE) go test -tags native ./internal/test/contract -count 1 -run '^TestAPIIsAsRecorded$$' -args -record $(if $(BREAK),-break)
