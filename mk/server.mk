# These test decode/remote against a real server, which they install once and run on loopback.
#
#   test-server    llama.cpp's, from conda-forge; needs micromamba
#   test-ollama    Ollama, likewise
#   test-sglang    SGLang on the CPU, with pip: 6 GB, and minutes for each run. It tests our plug-in too.
#   test-vllm      vLLM, likewise, and our logits processor

.PHONY: test-server test-ollama test-sglang test-vllm

# A prefix that leaves $cache. Set-up puts the interpreter at CACHE/venv/bin/python.
SERVER = $(call PYTHON,gguf) cache=$${python%/*/bin/python} &&
TEST_SERVER = CGO_ENABLED=0 scripts/test_named.sh '^$(1)$$' -count 1 -timeout $(2) ./decode/remote -args -python "$$python"

test-server: go
	@$(SERVER) bin=$$(scripts/install_conda.sh "$$cache" llama.cpp 9222) && \
		$(call TEST_SERVER,TestLlamaServer,8m) -llama-server "$$bin/llama-server"

test-ollama: go
	@$(SERVER) bin=$$(scripts/install_conda.sh "$$cache" ollama 0.24.0) && \
		$(call TEST_SERVER,TestOllamaServer,8m) -ollama "$$bin/ollama"

test-sglang: wheel
	@$(SERVER) sglang=$$(scripts/install_on_cpu.sh "$$cache" sglang) && \
		scripts/with_wheel.sh env $(call TEST_SERVER,TestSGLangServer,30m) -sglang "$$sglang" && \
		$(call PYTEST,$$sglang) python/tests/sglang_plugin

test-vllm: wheel
	@$(SERVER) vllm=$$(scripts/install_on_cpu.sh "$$cache" vllm) && \
		$(call TEST_SERVER,TestVLLMServer,30m) -vllm "$$vllm" && $(call PYTEST,$$vllm) python/tests/test_vllm.py
