package main

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/test/languages"
)

func benchCounts(engines []engine) error {
	if !slices.Contains(engines, library) {
		return nil
	}
	w, err := loadLanguages(languages.Counted())
	if err != nil || len(w.cases) == 0 {
		return err
	}
	usual, err := maskBenchMean()
	if err != nil {
		return err
	}
	fmt.Printf("\n## Counted repeats\n\nSteps in µs, each the median of %d processes. MaskBench's mean is %.2f.\n", *starts, usual/1e3)
	columns := []string{"Step mean", "p50", "p99", "p99.9", "max", "Mean / MaskBench's"}
	return printMedians(w, columns, func(o outcome) []float64 {
		steps := newDistribution(o.steps...)
		return slices.Concat(steps.stepFigures(), steps.tailFigures(), []float64{steps.mean() / usual})
	})
}

// maskBenchMean returns the library's mean step, in nanoseconds.
func maskBenchMean() (float64, error) {
	w, _, err := loadMaskBench("", *schemas)
	if err != nil {
		return 0, err
	}
	r, err := play(w, []engine{library}, "")
	if err != nil {
		return 0, err
	}
	return r.timings()[0].steps.mean(), nil
}
