# make profile compares configurations on the astronomy questions, and writes docs/profile.svg.
# docs/profile.md has the method.
#
#   SET=name       tuning or held-out
#   QUESTIONS=35   how many of the set; 0 is all
#   SAMPLES=2      of each question
#   PLOT=file      where to write the plot

.PHONY: profile

QUESTIONS ?= 35
SAMPLES ?= 2
PLOT ?= docs/profile.svg

profile: build
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	CGO_ENABLED=0 go run ./internal/bench/accuracy -export "$$dir" -count $(QUESTIONS) $(SET:%=-set %) && \
	bin/flangeway profile --spec "$$dir/catalog.json" --hide-grammar "$$dir/questions.jsonl" --svg '$(PLOT)' \
		--temperature 0.7 --seed 1 --samples $(SAMPLES) --model HuggingFaceTB/SmolLM2-135M-Instruct \
		-c 'name=135M' \
		-c 'name=135M float32,precision=float32' \
		-c 'name=135M forced off,forced=off' \
		-c 'name=135M grammar off,grammar=off' \
		-c 'name=360M,model=HuggingFaceTB/SmolLM2-360M-Instruct'
