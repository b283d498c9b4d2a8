# The C library and the Python package. They need a C compiler, and the wheel needs Python's headers.
#
#   c-library            writes bin/libflangeway.so and bin/flangeway.h
#   wheel                writes one wheel to dist/
#   test-c, test-python  are part of make test
#   test-processors      the logits processors; it installs PyTorch, 6 GB
#   bench-python         times the package beside llguidance; DATA and SCHEMAS are as for bench-masks
#   bench-sglang         compares SGLang's three backends on SCHEMAS=100 of MaskBench

.PHONY: c-library wheel test-c test-python test-processors bench-python bench-sglang

C_WARNINGS := -Wall -Wextra -Werror
PYTEST = scripts/with_wheel.sh "$(1)" -m pytest -q -p no:cacheprovider

# The header that Go writes beside the library is of its own functions, which only entry.c calls.
c-library: go
	CGO_ENABLED=1 go build -buildmode=c-shared -trimpath -o bin/libflangeway.so \
		-ldflags '-extldflags=-Wl,-soname,libflangeway.so,--version-script=$(CURDIR)/capi/exports.map' ./capi
	rm bin/libflangeway.h && cp capi/flangeway.h bin/

wheel: go
	@rm -rf dist/flangeway-*.whl python/build
	@$(call PYTHON,wheel) python3 -m pip --python "$$python" wheel --quiet --disable-pip-version-check \
		--no-deps --no-build-isolation --wheel-dir dist ./python
	@rm -rf python/build python/src/*.egg-info && ls dist/flangeway-*.whl

test-c: c-library
	$(CC) -std=c11 -pedantic $(C_WARNINGS) -pthread -o bin/test-c capi/testdata/test.c -Ibin -Lbin -lflangeway
	LD_LIBRARY_PATH=bin bin/test-c
	sed -n '/^```c$$/,/^```$$/{/^```/!p;}' docs/c.md | $(CC) $(C_WARNINGS) -o bin/test-c -x c - -Ibin -Lbin -lflangeway
	LD_LIBRARY_PATH=bin bin/test-c | grep -q 'mask was 0x5$$' && rm bin/test-c
	CGO_ENABLED=1 go test -vet=off -trimpath ./capi

test-python: wheel
	@$(call PYTHON,wheel) $(call PYTEST,$$python) python/tests/binding

test-processors: wheel
	@$(call PYTHON,peer) $(call PYTEST,$$python) python/tests/test_transformers.py python/tests/test_vllm_steps.py

LLAMA3 = "$$(go mod download github.com/daulet/tokenizers && go list -m -f '{{.Dir}}' github.com/daulet/tokenizers)/test/data/Meta-Llama-3-8B-Instruct.json"

bench-python: wheel
	@$(call PYTHON,masks) CGO_ENABLED=0 scripts/with_wheel.sh go run ./internal/bench/masks -python "$$python" -data '$(DATA)' \
			-engines flangeway-python,llguidance $(SCHEMAS:%=-schemas %) && \
		scripts/with_wheel.sh "$$python" scripts/bench_binding.py '$(DATA)' $(LLAMA3)

bench-sglang: wheel
	@$(SERVER) sglang=$$(scripts/install_on_cpu.sh "$$cache" sglang) && \
		scripts/with_wheel.sh "$$sglang" scripts/bench_sglang.py '$(DATA)' $(or $(SCHEMAS),100)
