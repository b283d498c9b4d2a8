# make accuracy scores a model's specs for labelled astronomy questions. docs/specs.md has the method.
#
#   MODEL=name    a model's folder or hub name
#   SET=name      tuning or held-out
#   UNFORCED=1    ask the model for forced tokens too
#   MISSES=1      list the wrong answers

.PHONY: accuracy

accuracy: setup
	@$(NATIVE) go run -tags native ./internal/bench/accuracy $(if $(MODEL),-model '$(MODEL)') \
		$(SET:%=-set %) $(if $(UNFORCED),-unforced) $(if $(MISSES),-misses)
