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
#   STRICT=1      fail if the recorded counts are for another input, and so cannot be compared

DATA ?= ../shared/data

.PHONY: conformance

# Run from its own folder, a test prints as it goes and is never cached.
conformance: go
	@cd internal/test/conformance && CGO_ENABLED=0 ../../../scripts/test_named.sh '^TestConformance$$' -timeout 0 -args \
		-data '$(abspath $(DATA))' -match '$(value MATCH)' $(if $(RECORD),-record) $(if $(STRICT),-strict) -tokenizer '$(abspath $(TOKENIZER))' \
		$(PARTS:%=-parts %) $(SAMPLE:%=-sample %) $(WALKS:%=-walks %) $(SEED:%=-seed %)
