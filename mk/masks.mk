# make bench-masks times the library's masks beside its peers'. internal/bench/masks has the method.
#
#   PARTS=list    some of schemas,grammars,counts,compositions,growth
#   DATA=folder   holds MaskBench's archive, or a clone of its repository
#   ENGINES=list  some of flangeway,llguidance,xgrammar,glrmask-masks,glrmask-compile
#   MATCH=regexp  only the schemas and grammars whose names match
#   SCHEMAS=n     only n schemas
#   SAMPLE=n      how many of them the slow peers replay
#   STARTS=n      how many processes a median is taken over
#   SEED=n        of the samples and the order
#   LIMIT=5s      a peer's time limit for one schema
#   SLOWEST=n     list the first engine's n slowest schemas and steps
#   SVG=file      where to draw the curves

DATA ?= ../shared/data
MASK_PARTS := schemas,grammars,counts,compositions,growth

# Only the standard run redraws the documentation's chart.
SVG ?= $(if $(ENGINES)$(value MATCH)$(SCHEMAS)$(SAMPLE)$(SEED)$(LIMIT),,docs/mask-latency.svg)

.PHONY: bench-masks

bench-masks: go
	@$(call PYTHON,masks) CGO_ENABLED=0 go run ./internal/bench/masks -python "$$python" \
		-parts $(or $(PARTS),$(MASK_PARTS)) -data '$(DATA)' -engines $(or $(ENGINES),all) -match '$(value MATCH)' -svg '$(SVG)' \
		$(SCHEMAS:%=-schemas %) $(SAMPLE:%=-sample %) $(SEED:%=-seed %) $(LIMIT:%=-limit %) \
		$(STARTS:%=-starts %) $(SLOWEST:%=-slowest %)
