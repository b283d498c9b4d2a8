# make test-server tests decode/remote against llama.cpp's server, on loopback. It needs micromamba.

.PHONY: test-server

# Set-up puts the interpreter at CACHE/venv/bin/python.
test-server: go
	@$(call PYTHON,gguf) cache=$${python%/*/bin/python} && llama=$$(scripts/install_conda.sh "$$cache" llama.cpp 9222)/llama-server && \
		CGO_ENABLED=0 scripts/test_named.sh '^TestLlamaServer$$' -count 1 -timeout 5m ./decode/remote -args \
		-llama-server "$$llama" -python "$$python"
