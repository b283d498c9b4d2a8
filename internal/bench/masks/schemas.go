package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// benchSchemas replays MaskBench through the fast engines, and a sample of it through all.
func benchSchemas(engines []engine) error {
	w, size, err := loadMaskBench(*match, *schemas)
	if err != nil {
		return err
	}
	fmt.Printf("\nA peer has %v for a schema.\n", *limit)
	var last *round
	fast := slices.DeleteFunc(slices.Clone(engines), func(e engine) bool { return e.slow })
	if len(fast) > 0 {
		if last, err = play(w, fast, *cpuProfile); err != nil {
			return err
		}
		last.print(os.Stdout, size)
		last.runs[0].printSlowest(os.Stdout, w, *slowest)
	}
	if len(fast) < len(engines) {
		w.cases = corpus.Sample(w.cases, *sample, *seed)
		if last, err = play(w, engines, ""); err != nil {
			return err
		}
		last.print(os.Stdout, size)
	}
	if *svg == "" {
		return nil
	}
	return os.WriteFile(*svg, last.draw(), 0o644)
}
