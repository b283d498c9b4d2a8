# make prove-servers gives XGrammar and llguidance what vLLM and SGLang are sent. See docs/server-grammars.md.
#
#   DATA=folder   holds MaskBench's archive, or a clone of its repository
#   MATCH=regexp  only the schemas whose names match
#   SAMPLE=n      only n of them

DATA ?= ../shared/data

.PHONY: prove-servers

prove-servers: go
	@$(call PYTHON,masks) cd decode/remote/internal/translate && CGO_ENABLED=0 ../../../../scripts/test_named.sh '^TestProof$$' -timeout 0 \
		-args -python "$$python" -data '$(abspath $(DATA))' -match '$(value MATCH)' $(SAMPLE:%=-sample %)
