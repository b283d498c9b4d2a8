# make conformance checks the library against MaskBench and the JSON Schema Test Suite.
#
#   DATA=folder   holds the two archives, or clones of the two repositories
#   PARTS=list    some of maskbench,suite,walks,masks,finish
#   MATCH=regexp  only the cases whose names match
#   SAMPLE=n      only n of MaskBench's schemas
#   WALKS=n       walks for each schema and set of options
#   SEED=n        of the sample and the walks
#   TOKENIZER=file  a tokenizer.json whose masks to check too
#   RECORD=1      write the counts to internal/test/conformance/counts.json, unless one is worse

DATA ?= ../shared/data

.PHONY: conformance

# Run from its own folder, a test prints as it goes and is never cached.
conformance: go
	@cd internal/test/conformance && CGO_ENABLED=0 go test -run '^TestConformance$$' -timeout 0 -args \
		-data '$(abspath $(DATA))' -match '$(value MATCH)' $(if $(RECORD),-record) -tokenizer '$(abspath $(TOKENIZER))' \
		$(PARTS:%=-parts %) $(SAMPLE:%=-sample %) $(WALKS:%=-walks %) $(SEED:%=-seed %)
